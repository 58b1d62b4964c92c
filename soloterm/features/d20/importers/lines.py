"""Turns Markdown, Homebrewery's markup, HTML tables or text from a PDF into plain lines."""

import html
import re
import unicodedata
from dataclasses import dataclass

from soloterm.importers.source_text import wiki_link_parts, without_colours
from soloterm.rules.text import clean

LONGEST_LINE = 8_000

_COMMENT = re.compile(r"<!--.{0,4000}?-->", re.DOTALL)
_HTML_ROW = re.compile(r"<tr\b[^<>]*>(.{0,4000}?)</tr>", re.DOTALL | re.IGNORECASE)
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>]*>", re.IGNORECASE)
_HTML_BOLD = re.compile(r"</?(?:b|strong)>", re.IGNORECASE)
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]]*)\]\]")
_LINK = re.compile(r"(!?)\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)")
_DICE_ROLLER = re.compile(r"`dice: ?([^`|]*)[^`]*`(?: \(`?([^()`]*)`?\))?")
_MARGIN = re.compile(r"[\s>]*(?:\[![\w-]+\][-+]?\s*)?")
_BULLET = re.compile(r"(?:[-*+]\s+|[•●▪◦]\s*)")
_NO_WORDS = re.compile(r"[-=_*:|\s}]*|\{\{[\w,:-]*|\\(?:page|column)\w*|(?:```|~~~).*|\^[\w-]+")
_BOLD_START = re.compile(r"([*_]{2,3})([^*_]{1,90})[*_]{1,3}")
_PLAIN_MARKS = str.maketrans(
    {"−": "-", "–": "-", "‑": "-", "‐": "-", "’": "'", "\xad": "", "\u200b": "", "\ufeff": ""}
    | {"½": "1/2", "¼": "1/4", "⅛": "1/8"}
)


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    level: int = 0
    """The level of a Markdown heading, or 0."""
    bold: str = ""
    """The bold words that it starts with."""
    is_listed: bool = False
    after_gap: bool = False

    @property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in self.text.removeprefix("|").removesuffix("|").split("|")]


def plain_words(text: str) -> str:
    """One line of text without its links, emphasis and typographic marks."""
    if "[" in text:
        text = without_colours(text)
        text = _WIKI_LINK.sub(_label_of, text)
        text = _LINK.sub(lambda link: "" if link[1] else link[2], text)
    if "`" in text:
        text = _DICE_ROLLER.sub(lambda dice: dice[2] or dice[1], text)
    if "<" in text or "&" in text:
        text = html.unescape(_TAG.sub("", text))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS))
    return " ".join(clean(re.sub(r"[*_`\\]|::", "", text)).split())


def _label_of(link: re.Match[str]) -> str:
    page, place, label = wiki_link_parts(link[1])
    return "" if link[0].startswith("!") else label or place or page.rpartition("/")[2]


def paragraphs(text: str) -> str:
    """Like `plain_words`, for text of several lines."""
    return "\n".join(line.text for line in lines_of(text))


def _as_a_markdown_row(row: re.Match[str]) -> str:
    cells = re.sub(r"(?i)<t[dh]\b[^<>]*>", "|", " ".join(row[1].split()))
    return cells + "|" + "\n" * row[0].count("\n")


def lines_of(text: str, first: int = 1) -> list[Line]:
    """The lines that have words. `first` is the number of the text's first line in its file."""
    text = without_colours(text)
    if "<" in text:
        text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
        text = _HTML_ROW.sub(_as_a_markdown_row, text)
        text = _HTML_BOLD.sub("**", _HTML_HEADING.sub(lambda tag: "#" * int(tag[1]) + " ", text))
    lines: list[Line] = []
    after_gap = True
    for number, whole in enumerate(text.split("\n"), first):
        if lines and not after_gap and re.fullmatch(r"={3,}\s*", whole):
            lines[-1] = Line(lines[-1].number, lines[-1].text, level=1, after_gap=True)
        is_a_row = whole.lstrip().startswith("|")
        for part in [_BREAK.sub(" ", whole)] if is_a_row else _BREAK.split(whole):
            line = _line(number, part[:LONGEST_LINE], after_gap)
            lines += [line] if line else []
            after_gap = line is None
    return lines


def _line(number: int, written: str, after_gap: bool) -> Line | None:
    written = _MARGIN.sub("", written.replace("&emsp;", " "), count=1).rstrip()
    if _NO_WORDS.fullmatch(written):
        return None
    level = len(written) - len(written.lstrip("#"))
    bullet = _BULLET.match(written)
    written = written[bullet.end() :] if bullet else written.strip("#") if level else written
    bold = _BOLD_START.match(written)
    text = plain_words(written)
    if not text:
        return None
    return Line(number, text, level, plain_words(bold[2]) if bold else "", bool(bullet), after_gap)
