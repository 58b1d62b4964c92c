"""Macros of several lines, as typed and as stored.

A player types `&&` between lines, and a line break is stored. A macro from format 1 cannot hold a
line break, so any `&&` in one stays the text that it was.
"""

import re

from soloterm.rules.errors import Refusal

MAX_LINES = 20


def stored(typed: str) -> str:
    r"""What `Macro.line` holds for a macro as it is typed. `\&&` is the text `&&`."""
    lines = [line.strip().replace(r"\&&", "&&") for line in re.split(r"(?<!\\)&&", typed)]
    if not all(lines):
        raise Refusal(r"&& needs a line on each side. For the marks themselves, type \&&.")
    if len(lines) > MAX_LINES:
        raise Refusal(f"That is {len(lines)} lines; the limit for a macro is {MAX_LINES}.")
    return "\n".join(lines)


def as_typed(line: str) -> str:
    """What a player would type to make the stored macro."""
    return line.replace("&&", r"\&&").replace("\n", " && ")
