"""A player's own words, made safe to stand in Lonelog."""

import re

from soloterm.export.markdown import emphasised, paragraphs

# The notation has no escapes. In a fence, a player's own symbols become look-alikes; in prose,
# Markdown's backslash hides them from a Lonelog reader and not from the eye.
_SYMBOL = re.compile(r"[-=]>|(?<!\S)[@?]|(?:(?<!\S)(?:d|tbl|gen)|\[\\?#?\w+):")
_LOOK_ALIKES = {"->": "→", "=>": "⇒", "@": "＠", "?": "？"}
_IN_A_TAG = str.maketrans("[]|>→:,", "()¦››꞉‚")


def said(text: str) -> str:
    """On one line, for inside a fence."""
    return _SYMBOL.sub(lambda m: _LOOK_ALIKES.get(m[0], m[0][:-1] + "꞉"), " ".join(text.split()))


def hidden(escaped: str) -> str:
    """Markdown for outside a fence, with a backslash in each of Lonelog's symbols."""
    return _SYMBOL.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", escaped)


def prose(text: str) -> str:
    return re.sub(r"(?m)^\(", r"\\(", hidden(paragraphs(emphasised(text))))


def tag_text(text: str) -> str:
    return list_item(text).replace("‚", ",")


def list_item(text: str) -> str:
    """Like `tag_text`, but a comma does not end it."""
    return said(text.translate(_IN_A_TAG))
