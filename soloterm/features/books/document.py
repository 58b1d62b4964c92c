"""A book as a list of sections, whichever kind of file it came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from soloterm.rules.names import name_key

Use = Literal["rules", "adventure"]
Kind = Literal["prose", "item", "boxed", "table", "lines"]


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Some words of a section, with no markup.

    An `item` is one entry of a list, and keeps its number but not its bullet. A `boxed` paragraph
    is set apart in the book, as text to read aloud is. `lines` keep their line breaks.
    """

    text: str
    kind: Kind = "prose"
    bold: tuple[str, ...] = ()
    """The phrases that the book prints in bold. An adventure marks its foes in that way."""
    rows: tuple[tuple[str, ...], ...] = ()
    """A table's cells, with the header first. Its `text` has a line for each row."""

    @property
    def markdown(self) -> str:
        if self.rows:
            header, *rest = ([cell.replace("|", "\\|") for cell in row] for row in self.rows)
            return "\n".join(f"| {' | '.join(r)} |" for r in (header, ["---"] * len(header), *rest))
        text, rest_of_it = "", self.text
        for phrase in self.bold:
            before, found, after = rest_of_it.partition(phrase)
            if found:
                text, rest_of_it = f"{text}{before}**{phrase}**", after
        is_a_bullet = self.kind == "item" and not self.text[:1].isdigit()
        return "- " * is_a_bullet + text + rest_of_it


def table(rows: list[list[str]]) -> Paragraph:
    """The paragraph for a table. Short rows are filled out with empty cells."""
    width = max(map(len, rows))
    cells = tuple((*row, *[""] * (width - len(row))) for row in rows)
    return Paragraph("\n".join(" · ".join(filter(None, row)) for row in cells), "table", rows=cells)


@dataclass(slots=True)
class Section:
    """A heading, and what stands between it and the next heading of any level."""

    title: str
    level: int
    """1 is a chapter, and a higher number lies within the last section with a lower one."""
    paragraphs: list[Paragraph] = field(default_factory=list)
    page: str = ""
    """The number that is printed on its first page, if the book is a PDF."""
    tables: list[str] = field(default_factory=list)
    """The names of the random tables that the import of a rulebook found here."""

    @property
    def text(self) -> str:
        return "\n".join(paragraph.text for paragraph in self.paragraphs)

    @property
    def markdown(self) -> str:
        """The section in the form that the readers of tables and stat blocks take."""
        heading = f"{'#' * min(self.level, 6)} {self.title}"
        return "\n\n".join([heading, *(paragraph.markdown for paragraph in self.paragraphs)])


@dataclass(slots=True)
class Book:
    """The sections are in the book's order, and a section's place in the list is its address."""

    title: str
    sections: list[Section]
    file: str = ""
    """The name of the file that it was read from."""
    pages: int = 0
    remarks: list[str] = field(default_factory=list)
    """A sentence for each part of the file that was not read. None quotes the book."""
    index: list[tuple[str, str, str]] = field(default_factory=list)
    """For a rulebook, what a search reads of each section. It is made once, at the import."""
    is_scattered: bool = False
    """Most of its pages are maps with text strewn over them, as a one-page dungeon is."""

    @property
    def key(self) -> str:
        return name_key(self.title)

    def above(self, index: int) -> list[int]:
        """The sections that hold this one, with the outermost first."""
        found, level = [], self.sections[index].level
        for earlier in range(index - 1, -1, -1):
            if self.sections[earlier].level < level:
                found.append(earlier)
                level = self.sections[earlier].level
            if level <= 1:
                break
        return found[::-1]

    def within(self, index: int) -> Iterator[int]:
        """The sections that this one holds, at any depth."""
        for later in range(index + 1, len(self.sections)):
            if self.sections[later].level <= self.sections[index].level:
                return
            yield later
