"""Styling and wrapping text. It is always a `Text`, so a player's words are never markup."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from soloterm.engine.reply import page_lines
from soloterm.rules import emphasis
from soloterm.rules.text import clean, mentions
from soloterm.tui.marks import mark, marked

Run = str | tuple[str, str] | Text
"""Plain text, text with a role (a style name from the theme), or a finished `Text`."""

_MEASURE = Console(width=80, color_system=None)
_BETWEEN_PHRASES = re.compile(r"(?<= ·) | (?=[→—] )|\n")
BETWEEN_ITEMS = re.compile(r"(?<=[,·]) ")
_GLUE = "\u2800"
"""Stands for a space at which no line may break. It is one cell wide, and is not white space."""


def line(*runs: Run) -> Text:
    """Runs joined into one piece of text."""
    joined = Text(end="", tab_size=4)
    for run in runs:
        if isinstance(run, Text):
            joined.append_text(run)
        else:
            words, role = (run, None) if isinstance(run, str) else run
            joined.append(clean(words).replace("\t", "    "), role)
    return joined


def name_link(name: str) -> Text:
    """A name that a click follows to its dossier."""
    return marked(line((name, "link")), name=name)


def with_names(words: Text, names: Iterable[str]) -> Text:
    """`words`, in which these plain names have become links, as @ names are."""
    for name in names:
        pattern = rf"(?<![A-Za-zÀ-ɏ]){re.escape(name)}(?![A-Za-zÀ-ɏ])"
        for found in re.finditer(pattern, words.plain):
            words.stylize("link", *found.span())
            words.stylize_before(mark(name=name), *found.span())
    return words


def linked(words: str, role: str = "ink") -> Text:
    """A player's words, with each @ link shown as a highlighted name."""
    runs: list[Run] = []
    position = 0
    for mention in mentions(words):
        runs += [(words[position : mention.start], role), name_link(mention.name)]
        position = mention.end
    return line(*runs, (words[position:], role))


def emphasised(text: Text, in_italics: bool = False) -> Text:
    """`text` with *starred* words in italics, or upright if the text itself is in italics."""
    marks = emphasis.marks(text.plain)
    if not marks:
        return text
    styled = text.copy()
    for opening, closing in emphasis.pairs(text.plain):
        if opening.italic:
            styled.stylize("not italic" if in_italics else "italic", opening.end, closing.start)
        if opening.bold:
            styled.stylize("bold", opening.end, closing.start)
    pieces = styled.divide(edge for mark in marks for edge in (mark.start, mark.end))
    return line(*list(pieces)[::2])


def wrap(text: Text, width: int, first: Run = "", rest: Run | None = None) -> list[Text]:
    """Lines of at most `width` cells, led by `first` and then by `rest` or as many spaces."""
    lead = line(first)
    hang = line(" " * lead.cell_len if rest is None else rest)
    lines = text.wrap(_MEASURE, max(width - lead.cell_len, 2), overflow="fold")
    if len(lines) > 1 and hang.cell_len > lead.cell_len:
        lines = text.wrap(_MEASURE, max(width - hang.cell_len, 2), overflow="fold")
    for wrapped in lines:
        wrapped.rstrip()
    return [line(hang if index else lead, wrapped) for index, wrapped in enumerate(lines)]


def wrap_phrases(
    text: Text,
    width: int,
    first: Run = "",
    rest: Run | None = None,
    between: re.Pattern[str] = _BETWEEN_PHRASES,
) -> list[Text]:
    """As `wrap`, but a line breaks `between` phrases if it can, so that a sum stays whole."""
    words, room = text.plain, width - line(first if rest is None else rest).cell_len
    if text.cell_len <= width - line(first).cell_len or _GLUE in words:
        return wrap(text, width, first, rest)
    gaps = [*between.findall(words), ""]
    phrases = (
        phrase.replace(" ", _GLUE) if cell_len(phrase) <= room else phrase
        for phrase in between.split(words)
    )
    glued = text.copy()
    glued.plain = "".join(phrase + gap for phrase, gap in zip(phrases, gaps, strict=True))
    lines = wrap(glued, width, first, rest)
    for each in lines:
        each.plain = each.plain.replace(_GLUE, " ")
    return lines


def to_width(text: Text, width: int) -> Text:
    """One line of exactly `width` cells, cut with an ellipsis or padded."""
    fitted = text[: max(width, 0) * 2 + 1]
    fitted.plain = fitted.plain.replace("\n", " ")
    fitted.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return fitted


def spread(left: Text, right: Text, width: int) -> Text:
    """`left` and `right` at the two ends of a line. `left` is cut first."""
    if not right:
        return to_width(left, width)
    right = to_width(right, min(right.cell_len, max(width // 2, width - left.cell_len - 1)))
    return line(to_width(left, width - right.cell_len - 1), " ", right)


def centred(text: Text, width: int) -> Text:
    return line(" " * max((width - text.cell_len) // 2, 0), text)


def unfinished(text: Text, width: int, more: Run = "") -> Text:
    """Cut a line after a whole word, and add an ellipsis and `more`. One long word is split."""
    after, kept = line(more), text.copy()
    kept.truncate(max(width - after.cell_len - 1, 1), overflow="crop")
    head, gap = kept.plain, text.plain.rfind(" ", 0, len(kept) + 1)
    if len(kept) < len(text) and gap > len(kept) // 2:
        head = text.plain[:gap].rstrip(" ·,")
    kept = kept[: len(head.rstrip(" …"))]
    kept.append("…", kept.spans[-1].style if kept.spans else None)
    return line(kept, after)


def cut(text: Text, width: int) -> Text:
    """One line of at most `width` cells, cut after a word and with an ellipsis if it must be."""
    text = text[: max(width, 0) * 2 + 1]
    text.plain = text.plain.replace("\n", " ")
    return text if text.cell_len <= width else unfinished(text, width)


def clipped(lines: list[Text], most: int, width: int, more: Run = "") -> list[Text]:
    """At most `most` lines. If some are left out, the last ends in an ellipsis and then `more`."""
    if len(lines) <= most:
        return lines
    if most <= 0:
        return []
    return [*lines[: most - 1], unfinished(lines[most - 1], width, more)]


def packed(parts: Iterable[Text], width: int, indent: int = 0) -> list[Text]:
    """As many parts to a line as fit, each kept whole unless it is wider than a line."""
    lines: list[Text] = []
    for part in parts:
        if lines and lines[-1].cell_len + 2 + part.cell_len <= width:
            lines[-1] = line(lines[-1], "  ", part)
        else:
            lines += clipped(wrap(part, width, " " * indent), 2, width)
    return lines


def chosen(text: Text, width: int) -> Text:
    """A line drawn as the selection."""
    fitted = to_width(text, width)
    fitted.stylize("chosen")
    return fitted


def list_row(text: Text, width: int, number: int, is_selected: bool) -> Text:
    """A line of a row that a click can select."""
    padded = line(text, " " * (width - text.cell_len))
    return marked(chosen(text, width) if is_selected else padded, row=number)


class KeyHint(NamedTuple):
    """A key as it is shown, what it does, and the name by which a click presses it."""

    spelt: str
    label: str
    key: str
    opposite: str = ""
    """The other key of a pair such as ↑↓, which is the first character of `spelt`."""

    @property
    def text(self) -> Text:
        text = marked(line((self.spelt, "key"), (f" {self.label}", "quiet")), key=self.key)
        if self.opposite:
            text.stylize(mark(key=self.opposite), 0, 1)
        return text


def hints(keys: Iterable[KeyHint], width: int) -> Text:
    """As many keys as fit on a line."""
    return _hints(tuple(keys), width).copy()


@lru_cache(maxsize=8)  # the footer asks after every key
def _hints(keys: tuple[KeyHint, ...], width: int) -> Text:
    shown = line()
    for text in (key.text for key in keys):
        if shown.cell_len + text.cell_len <= width:
            shown = line(shown, text, "  ")
    return shown


def _table_row(written: str, column: int, widest: int | None) -> list[Text]:
    """A row of a table. If it is wider than `widest`, it wraps under its second column."""
    first, rest = line((written[:column], "link")), line((written[column:], "soft"))
    whole = line(first, rest)
    if widest is None or whole.cell_len <= widest:
        return [whole]
    if 0 < first.cell_len <= widest * 2 // 3:
        return wrap(rest, widest, first)
    return wrap(whole, widest - 4, "", "    ")


def page(text: str, width: int, widest: int | None = None) -> list[Text]:
    """`Page.text`, wrapped. A line with a double space is indented to that point.

    A `| ` line may run past `width`, as far as `widest`.
    """
    lines = []
    for kind, written in page_lines(text):
        indent = len(written) - len(written.lstrip())
        gap = written.find("  ", indent)
        column = len(written) - len(written[gap:].lstrip()) if gap > 0 else 0
        if kind == "heading":
            lines += wrap(line((written, "heading")), width)
        elif kind == "row":
            lines += _table_row(written, indent or column, widest)
        elif 0 < column <= min(16, width // 2):
            lines += wrap(line(written[column:]), width, (written[:column], "quiet"))
        else:
            lines += wrap(line(written), width)
    return lines
