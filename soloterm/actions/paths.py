"""Paths as players type them, or drop them on a terminal."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from soloterm.actions.play import Play
from soloterm.content.table_import.limits import MOST_FILES


def typed_path(typed: str) -> Path:
    """The path, without the quotes or backslashes that a terminal puts round a dropped file."""
    unescaped = re.sub(r"\\([ ()'&])", r"\1", typed)
    spellings = [typed, re.sub(r"""^(["'])(.*)\1$|^"(.*)$""", r"\2\3", typed), unescaped]
    paths = [Path(os.path.expanduser(spelling)) for spelling in spellings]  # noqa: PTH111
    return next(filter(os.path.lexists, paths), paths[1])


def completions(play: Play, typed: str) -> Iterator[str]:
    """The folders and table files in the folder typed so far."""
    from soloterm.content.table_import.formats import READERS

    if typed in ("~", ".."):
        yield typed + os.sep
        return
    start = os.path.split(typed)[1]
    folder = typed.removesuffix(start)
    with suppress(OSError, ValueError):
        entries = islice(typed_path(folder or ".").iterdir(), 4 * MOST_FILES)
        for entry in sorted(e for e in entries if e.name.casefold().startswith(start.casefold())):
            if not entry.name.isprintable() or (entry.name.startswith(".") and not start):
                continue
            if entry.is_dir():
                yield folder + entry.name + os.sep
            elif entry.suffix.lower() in READERS:
                yield folder + entry.name
