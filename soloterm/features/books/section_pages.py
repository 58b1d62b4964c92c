"""A section as a page to read, and the dice that it names."""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from soloterm.features.books.document import Paragraph

_DICE = re.compile(
    r"(?<![\w/.-])((?:[1-9]\d?)?[dD](?:100|[1-9]\d|[2-9]|%))"
    r"((?: ?[-+−–] ?(?:\d{0,2}d\d{1,3}|\d{1,3})(?![\w%]))*)(?: ?[×x] ?(\d{1,3}(?:,?000)?))?(?!\w)"
)
_WIDEST_CELL = 22
_WIDEST_TABLE = 74


def dice_in(text: str) -> list[str]:
    """Each different roll that a text names, as /roll takes it."""
    rolls = []
    for dice, added, times in _DICE.findall(text):
        roll = re.sub("[−–]", "-", dice.lower() + added.replace(" ", ""))
        roll = roll.removeprefix("1") if roll.startswith("1d") else roll
        rolls.append(roll + f"*{times.replace(',', '')}" * bool(times and not added))
    return list(dict.fromkeys(rolls))


def page_text(paragraphs: Sequence[Paragraph]) -> str:
    """The paragraphs in the form of `Page.text`. The items of a list have no gaps between them."""
    text, was_listed = "", False
    for paragraph in paragraphs:
        is_a_figure = paragraph.bold and len(paragraph.text) < 90  # such as “Speed 30 ft.”
        is_listed = bool(is_a_figure) or paragraph.kind == "item"
        text += ("\n" if is_listed and was_listed else "\n\n") + "\n".join(_lines(paragraph))
        was_listed = is_listed
    return text.lstrip("\n")


def _lines(paragraph: Paragraph) -> Iterator[str]:
    if paragraph.rows:
        yield from _table_lines(paragraph.rows)
    elif paragraph.kind == "lines":
        yield from (f"| {line}" for line in paragraph.text.split("\n"))
    elif paragraph.kind == "item":
        numbered = re.match(r"(\d{1,3}[.)]) (.*)", paragraph.text, re.DOTALL)
        mark, words = (f"{numbered[1]:>3}", numbered[2]) if numbered else ("•", paragraph.text)
        yield f"{mark}  {' '.join(words.split())}"
    else:
        for line in paragraph.text.split("\n"):
            is_like_a_mark = line.startswith(("# ", "| "))
            yield f"»  {line}" if paragraph.kind == "boxed" else " " * is_like_a_mark + line


def _table_lines(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Columns where they fit. Otherwise each row is a line, with its cells named by the header."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    if sum(widths[:-1]) + 2 * len(widths) + min(widths[-1], _WIDEST_CELL) <= _WIDEST_TABLE:
        for row in rows:
            cells = (c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True))
            yield f"| {'  '.join(cells).rstrip()}"
        return
    header, *body = rows
    for row in body or rows:
        named = zip(header if body else [""] * len(row), row, strict=True)
        yield "•  " + " · ".join(
            f"{name}: {cell}" if name else cell for name, cell in named if cell
        )
