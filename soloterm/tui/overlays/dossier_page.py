"""Laying out a dossier. Only the rows that show are wrapped, however many there are."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from rich.cells import cell_len
from rich.text import Text

from soloterm.story.lists.views.dossier import Detail, Dossier, Section
from soloterm.tui.marks import marked
from soloterm.tui.styled_text import (
    clipped,
    line,
    linked,
    list_row,
    name_link,
    to_width,
    with_names,
    wrap,
)

_TWO_COLUMNS_FROM = 110
_WHO = (
    Section.HEAD,
    Section.SHEET,
    Section.TRACK,
    Section.MAP,
    Section.ALIASES,
    Section.FIELDS,
    Section.UNROLLED,
    Section.RELATIONS,
    Section.NOTES,
)
"""The sections on the left of a wide window. The others, about the story, go on the right."""


class DossierPage:
    def __init__(self, dossier: Dossier, names_in: Callable[[str], list[str]]) -> None:
        """`names_in` finds the words of a text that name someone."""
        self._names_in = cache(names_in)
        self.selected = 0
        self._tops: dict[int, int] = {}  # each column's top row, by the column's first row
        self.show(dossier)

    def show(self, dossier: Dossier) -> None:
        """Show the dossier as it now is. The selection stays on its row, if that is still there."""
        rows = [Detail(Section.HEAD, "", dossier.label), *dossier.details]
        if self.selected and self.chosen in rows:
            self.selected = rows.index(self.chosen)
        self.dossier, self._rows = dossier, rows
        self._names_in.cache_clear()
        self._counts = Counter(row.section for row in rows)
        self._label_widths: dict[Section, int] = {}
        for row in rows:
            widest = self._label_widths.get(row.section, 0)
            self._label_widths[row.section] = min(max(widest, cell_len(row.label)), 18)
        self.move(0)

    @property
    def chosen(self) -> Detail:
        return self._rows[self.selected]

    def move(self, by: int) -> None:
        self.selected = max(0, min(self.selected + by, len(self._rows) - 1))

    def to_next_section(self) -> int:
        """How far it is to the next section, or from the last one back to the top."""
        later = enumerate(self._rows[self.selected :])
        return next((by for by, row in later if row.section != self.chosen.section), -self.selected)

    def draw(self, width: int, height: int) -> list[Text]:
        count = len(self._rows)
        if width < _TWO_COLUMNS_FROM:
            return self._column(range(count), width, height)
        split, left = sum(self._counts[section] for section in _WHO), width * 3 // 8
        right = self._column(range(split, count), width - left - 3, height)
        if split == count:
            right[0] = line(("Nothing in the journal names this yet.", "quiet"))
        sides = zip(self._column(range(split), left, height), right, strict=True)
        return [
            line(
                marked(to_width(who, left), column="who"),
                (" │ ", "rule"),
                marked(story, column="story"),
            )
            for who, story in sides
        ]

    def _column(self, rows: range, width: int, height: int) -> list[Text]:
        top = max(min(self._tops.get(rows.start, 0), rows.stop - 1), rows.start)
        if self.selected in rows:
            top = max(min(top, self.selected), self.selected - height)
            while top < self.selected and self._height(top, width, height) >= height:
                top += 1
        self._tops[rows.start] = top
        lines: list[Text] = []
        for index in range(top, rows.stop):
            row = self._lay_out(index, width, height, first=index == top)
            if len(lines) + len(row) >= height:
                lines += [line()] * (height - 1 - len(lines))
                lines.append(line((f"  ↓ {rows.stop - index:,} more", "quiet")))
                break
            lines += row
        return lines + [line()] * (height - len(lines))

    def _height(self, top: int, width: int, height: int) -> int:
        """The lines from the row `top` to the end of the selected one."""
        rows = range(top, self.selected + 1)
        return sum(len(self._lay_out(index, width, height, first=index == top)) for index in rows)

    def _lay_out(self, index: int, width: int, height: int, first: bool) -> list[Text]:
        """A row's lines, under its section's heading if it opens the section or the column."""
        row, selected = self._rows[index], index == self.selected
        lead = line(("▸ " if selected else "  ", "key"))
        if column := self._label_widths[row.section]:
            label = row.label if row.scene is None else row.label.rjust(column)
            lead = line(lead, to_width(line((label, "quiet")), column), "  ")
        most = max(height - 3, 1) if selected else 3
        lines = clipped(wrap(self._words(row, most * width), width, lead), most, width)
        lines = [list_row(each, width, index, selected) for each in lines]
        if row.section is Section.HEAD or not (
            first or self._rows[index - 1].section != row.section
        ):
            return lines
        count = self._counts[row.section]
        title = line(
            (row.section.value, "heading"), (f" {count:,} " if count > 3 else " ", "quiet")
        )
        heading = line(title, ("─" * (width - title.cell_len), "rule"))
        return [heading, *lines] if first else [line(), heading, *lines]

    def _words(self, row: Detail, longest: int) -> Text:
        if row.section is Section.HEAD:
            return line((self.dossier.name, "heading"), "  ", (row.text, "soft"))
        if row.relation:
            source, words, target = row.relation
            if source == self.dossier.name:
                return line((f"{words} ", "ink"), name_link(target))
            return line(name_link(source), (f" {words} {target}", "ink"))
        said = linked(row.text[:longest], "soft" if row.section is Section.SCENES else "ink")
        said = with_names(said, self._names_in(row.text[:longest]))
        return line(said, (" → ", "quiet"), (row.answer, "strong")) if row.answer else said
