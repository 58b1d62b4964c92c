"""A player's words: made safe, folded for searching, and read for @ links."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple, SupportsFloat

MAX_TEXT = 100_000
MAX_NAME = 200

UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
"""The scripts in which no space need follow a word, as ranges for a pattern's `[...]`.

They include Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han and Hangul.
"""

_BREAKS = re.compile("\r\n?|[\x85\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SURROGATES = re.compile("[\ud800-\udfff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_NOT_A_LETTER = re.compile(r"[^\w\s]")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    | {"’": "'", "‘": "'", "“": '"', "”": '"'}
)
_MENTION = re.compile(r"""(?<![^\s(\[{"“‘'«「、。—–])[@＠](?:["“]([^"”\n]+)["”]|(\w[^\s@＠]*))""")
_NAME_ENDS = re.compile(r"""[,;:!?？！，。、…—–"“”()\[\]{}」»]|\.\.|--""")


def clean(text: str) -> str:
    """`text` with plain line breaks, and nothing that a terminal would obey."""
    return _SURROGATES.sub("\ufffd", _CONTROLS.sub("", _BREAKS.sub("\n", text)))


def plain(text: str) -> str:
    """`text` without case or accents."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


def unspaced_characters(text: str) -> list[str]:
    """The characters of `text` that belong to a script without spaces."""
    return [] if text.isascii() else re.findall(f"[{UNSPACED}]", text)


def fold(text: str) -> str:
    """`plain` text with a space on each side of every word and mark.

    Entries are stored with their folded text, so a change here needs a migration.
    """
    spaced = _NOT_A_LETTER.sub(lambda m: m[0] if _is_mark(m[0]) else f" {m[0]} ", plain(text))
    return f" {' '.join(spaced.split())} "


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def single_spaced(text: str) -> str:
    """`text` on one line, with one space between its words."""
    return " ".join(text.split())


def shorten(text: str, length: int = 60) -> str:
    """`text` on one line of at most `length` characters."""
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def counted(count: int, one: str, many: str = "") -> str:
    """`1 entry`, `2 entries`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def in_a_sentence(items: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def first_few(lines: Sequence[str], most: int) -> list[str]:
    """At most `most` of the lines, and then one that counts the rest."""
    return [*lines[:most], f"and {len(lines) - most:,} more"] if len(lines) > most else [*lines]


def percent(chance: SupportsFloat) -> str:
    """A chance as a whole percentage, which is never 0% or 100% unless it is certain."""
    share = float(chance)
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}"


class Mention(NamedTuple):
    """An @ link, and the span of text that it takes up."""

    name: str
    start: int
    end: int


def mentions(text: str) -> Iterator[Mention]:
    """Each `@Name` or `@"Two Words"`, without trailing punctuation or `'s`."""
    for found in _MENTION.finditer(text):
        if found[1]:
            name, end = " ".join(found[1].split()), found.end()
        else:
            name = _trimmed(_NAME_ENDS.split(found[2])[0])
            name = _trimmed(re.sub("['’][sS]$", "", name))
            end = found.start(2) + len(name)
        if 0 < len(name) <= MAX_NAME:
            yield Mention(name, found.start(), end)


def _trimmed(name: str) -> str:
    end = len(name)
    while end and not (name[end - 1].isalnum() or _is_mark(name[end - 1])):
        end -= 1
    return name[:end]


def unmarked(text: str) -> str:
    """`text` as a reader wants it: each @ link is just the name."""
    parts, position = [], 0
    for mention in mentions(text):
        parts += [text[position : mention.start], mention.name]
        position = mention.end
    return "".join(parts) + text[position:]
