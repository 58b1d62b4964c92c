"""A sheet of character cells on which lines meet properly."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, split_graphemes

from soloterm.rules.maps.geometry import COMPASS, OPPOSITE, Rect, Square, step

_ARMS = {"north": 1, "east": 2, "south": 4, "west": 8}
_SQUARE = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
_ROUND = _SQUARE.translate(str.maketrans("└┌┘┐", "╰╭╯╮"))


class Run(NamedTuple):
    """Text in one style. The role says what it is; the screen or the export gives it a colour."""

    text: str
    role: str


class Sign(NamedTuple):
    """A symbol, and what the legend says of it."""

    text: str
    role: str
    meaning: str


NOTE = Sign("¶", "quiet", "note")


@dataclass(frozen=True, slots=True)
class Picture:
    """A map, and the signs that show on it."""

    rows: list[list[Run]]
    legend: list[Sign]

    @property
    def text(self) -> str:
        return "\n".join("".join(run.text for run in row).rstrip() for row in self.rows)

    def captioned(self, title: str) -> str:
        """As plain text, between a title and the legend."""
        legend = "  ".join(f"{sign.text} {sign.meaning}" for sign in self.legend)
        return "\n".join([title, self.text.strip("\n"), "", legend])


class Canvas:
    """The cells of one viewport. What is drawn outside it is left out."""

    def __init__(self, view: Rect, rounded: bool = False) -> None:
        self.view = view
        self.signs: set[Sign] = set()
        self._glyphs = _ROUND if rounded else _SQUARE
        self._arms: dict[Square, int] = defaultdict(int)
        self._roles: dict[Square, str] = {}
        self._text: dict[Square, Run] = {}

    def line(self, start: Square, end: Square, role: str) -> None:
        """A straight line, which joins any that it meets."""
        span = Rect.around([start, end])
        forward = "east" if span.width > 1 else "south"
        for cell in span.squares():
            self._roles[cell] = role
            if cell != span.corners[0]:
                self._arms[cell] |= _ARMS[OPPOSITE[forward]]
            if cell != span.corners[1]:
                self._arms[cell] |= _ARMS[forward]

    def box(self, rect: Rect, role: str) -> None:
        for x in (rect.left, rect.right):
            self.line((x, rect.top), (x, rect.bottom), role)
        for y in (rect.top, rect.bottom):
            self.line((rect.left, y), (rect.right, y), role)

    def rub_out(self, cell: Square) -> None:
        """Take the lines from a cell, and the ends of those that reach into it."""
        self._arms[cell] = 0
        for side in COMPASS:
            self._arms[step(cell, side)] &= ~_ARMS[OPPOSITE[side]]

    def write(self, cell: Square, text: str, role: str) -> None:
        """Text, one character to a cell, over any lines."""
        for offset, character in enumerate(text):
            self._text[cell[0] + offset, cell[1]] = Run(character, role)

    def glyph(self, cell: Square, glyph: str, width: int, role: str) -> None:
        """One glyph of any width. Cut by the viewport's edge, it is left out."""
        cells = [step(cell, "east", offset) for offset in range(width)]
        if all(map(self.view.holds, cells)):
            self._text.update({each: Run(glyph if each == cell else "", role) for each in cells})

    def name(self, centre: Square, name: str, most: int, role: str = "name") -> None:
        """A name, centred and cut to fit. Glyphs may be two cells wide, or several characters."""
        glyphs = [(name[start:end], wide) for start, end, wide in split_graphemes(name)[0] if wide]
        if cell_len(name) > most:
            while sum(width for _, width in glyphs) >= most:
                glyphs.pop()
            glyphs.append(("…", 1))
        x = centre[0] - sum(width for _, width in glyphs) // 2
        for glyph, width in glyphs:
            self.glyph((x, centre[1]), glyph, width, role)
            x += width

    def sign(self, cell: Square, sign: Sign, text: str = "") -> None:
        """Draw a symbol, and put it in the legend if it shows."""
        self.write(cell, text or sign.text, sign.role)
        if self.view.holds(cell):
            self.signs.add(sign)

    def lines(self) -> list[tuple[Square, str]]:
        """Each cell that a line runs through, and its glyph."""
        return [(cell, self._glyphs[arms]) for cell, arms in self._arms.items() if arms]

    def rows(self) -> list[list[Run]]:
        rows = []
        for y in range(self.view.top, self.view.bottom + 1):
            cells = (self._cell((x, y)) for x in range(self.view.left, self.view.right + 1))
            runs = groupby(cells, key=lambda cell: cell.role)
            rows.append([Run("".join(cell.text for cell in run), role) for role, run in runs])
        return rows

    def _cell(self, cell: Square) -> Run:
        if cell in self._text:
            return self._text[cell]
        arms = self._arms.get(cell)
        return Run(self._glyphs[arms], self._roles[cell]) if arms else _BLANK


_BLANK = Run(" ", "")
