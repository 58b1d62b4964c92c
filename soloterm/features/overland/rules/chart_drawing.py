r"""A chart as rows of styled text, stretched to the room that it is given.

Bleakhold
@⌂●──────╮     ·
     ·    ╲
           ⌂ Tether
"""

from collections.abc import Iterator
from itertools import pairwise, product

from rich.cells import cell_len

from soloterm.features.overland.rules.charts import COLUMNS, EXIT, HEXES, ROWS, Chart, Site, side_of
from soloterm.features.overland.rules.hexes import At
from soloterm.rules.maps.canvas import Canvas, Picture, Sign
from soloterm.rules.maps.geometry import Rect, Square

SHIP = Sign("@", "party", "your ship")
PASSAGE = Sign("─", "lane", "passage")
EXPEDITION = Sign("•", "special", "expedition")
_ARROWS = {"north": "↑", "east": "→", "south": "↓", "west": "←"}
_STROKES = {(1, 0): "─", (0, 1): "│", (1, 1): "╲", (1, -1): "╱"}
_ROLES = {"settlement": "treasure", "star": "field", "hazard": "danger", "waypoint": "you"}
_HALF_ROWS = 2 * ROWS - 1
_WIDEST_COLUMN, _TALLEST_HALF_ROW = 12, 3
_LONGEST_NAME = 22
LEAST_HEIGHT = _HALF_ROWS + 3


class Frame:
    """Where each hex falls in a block of cells. Exits stand on the block's border."""

    def __init__(self, width: int, height: int) -> None:
        self.view = Rect(0, 0, width - 1, height - 1)
        self._down = min((height - 3) / _HALF_ROWS, _TALLEST_HALF_ROW)
        self._down = int(self._down) or max(self._down, 0)
        self._across = max(
            min((width - 5) // (COLUMNS - 1), int(self._down * 7), _WIDEST_COLUMN), 2
        )
        self._left = (width - 1 - self._across * (COLUMNS - 1)) // 2
        self._top = int(height - 1 - self._down * _HALF_ROWS) // 2

    def cell_of(self, at: At) -> Square:
        x, y = self._left + at.q * self._across, self._top + round((2 * at.r + at.q) * self._down)
        return min(max(x, 0), self.view.right), min(max(y, 0), self.view.bottom)

    def nearest(self, cell: Square, among: list[At]) -> At:
        def gap(at: At) -> int:
            x, y = self.cell_of(at)
            return (x - cell[0]) ** 2 + 4 * (y - cell[1]) ** 2

        return min(among, key=gap)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _paths(start: Square, end: Square) -> Iterator[list[Square]]:
    """Lines of one slanting run between two straight ones. The slant is first put in the middle."""
    wide, tall = abs(end[0] - start[0]), abs(end[1] - start[1])
    slant = _sign(end[0] - start[0]), _sign(end[1] - start[1])
    straight, spare = (slant[0], 0) if wide > tall else (0, slant[1]), abs(wide - tall)
    for before in (spare // 2, spare, 0):
        steps = [straight] * before + [slant] * min(wide, tall) + [straight] * (spare - before)
        cells = [start]
        for x, y in steps:
            cells.append((cells[-1][0] + x, cells[-1][1] + y))
        yield cells


def _strokes(cells: list[Square]) -> Iterator[tuple[Square, str]]:
    """The glyph of each cell between the ends. Where a level run meets a slant, it has a corner."""
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(cells)]
    for cell, (into, out) in zip(cells[1:], pairwise(steps), strict=False):
        if bool(into[1]) != bool(out[1]):
            level, slant = ((-into[0], 0), out) if out[1] else (out, (0, -into[1]))
            yield cell, {(-1, 1): "╮", (-1, -1): "╯", (1, 1): "╭", (1, -1): "╰"}[level[0], slant[1]]
        else:
            x, y = out if out[0] else into
            yield cell, _STROKES[(x, y) if x > 0 or (x, y) == (0, 1) else (-x, -y)]


def sign_of(chart: Chart, site: Site) -> Sign:
    if site.feature == EXIT:
        return Sign(_ARROWS[side_of(site.at)], "lane", "exit")
    text = chart.kind.signs.get(site.feature, "○")
    role = "water" if site.feature == chart.kind.body else _ROLES.get(site.feature, "oddity")
    return Sign(text, role, site.feature)


def _marks(chart: Chart, site: Site) -> dict[int, Sign]:
    """The symbols of a place, by how far to the right of its middle they stand."""
    marks, kind = {0: sign_of(chart, site)}, chart.kind
    if site.body:
        marks[1] = Sign(kind.signs[kind.body], "water", kind.body)
    if site.star and "star" in kind.signs and site.feature != "star":
        marks[len(marks)] = Sign(kind.signs["star"], "field", "star")
    if site.at == chart.here:
        marks[1 if side_of(site.at) == "west" else -1] = SHIP
    return marks


def _room_for(
    length: int, marks: list[Square], view: Rect, taken: set[Square], lines: set[Square]
) -> Square | None:
    """The first cell of a name: under its marks, over them or beside them.

    It never touches what is `taken`, and crosses one of the `lines` only if it must.
    """
    (left, y), (right, _) = min(marks), max(marks)
    middle = (left + right + 1 - length) // 2
    shifts = sorted(range(left - length, right + 2), key=lambda x: abs(x - middle))
    near, far = shifts[: length // 2 + 1], shifts[length // 2 + 1 :]
    places = [(x, row) for x in near for row in (y + 1, y - 1)]
    places += [(right + 2, y), (left - length - 1, y)]
    places += [(x, row) for x in far for row in (y + 1, y - 1)]
    for crossings, (x, row) in product((0, 1), places):
        cells = {(each, row) for each in range(x - 1, x + length + 1)}
        fits = view.holds((x, row)) and view.holds((x + length - 1, row))
        if fits and not cells & taken and len(cells & lines) <= crossings:
            return x, row
    return None


def draw_chart(chart: Chart, frame: Frame, chosen: At | None = None) -> Picture:
    canvas, taken = Canvas(frame.view), set[Square]()
    marks = {
        at: {(frame.cell_of(at)[0] + by, frame.cell_of(at)[1]): sign for by, sign in signs.items()}
        for at, site in chart.sites.items()
        if (signs := _marks(chart, site))
    }
    for at in HEXES:
        canvas.write(frame.cell_of(at), "·", "floor")
    lines = [(PASSAGE, *ends) for ends in chart.passages]
    for sign, start, end in [*lines, *((EXPEDITION, t.start, t.goal) for t in chart.trails)]:
        others = {cell for at in marks if at not in (start, end) for cell in marks[at]}
        near_others = {(x + by, y) for x, y in others for by in range(-3, 4)}
        paths = _paths(frame.cell_of(start), frame.cell_of(end))
        near_lines = {(x + by, y) for x, y in taken for by in (-1, 0, 1)}
        path = min(paths, key=lambda way: 4 * len(near_others & {*way}) + len(near_lines & {*way}))
        for cell, glyph in _strokes(path):
            if sign is PASSAGE or cell not in taken:
                canvas.sign(cell, sign, glyph if sign is PASSAGE else "")
        taken.update(path)
    on_lines, taken = taken, set()
    for cells in marks.values():
        taken.update(cells)
        for cell, sign in cells.items():
            canvas.sign(cell, sign)
    for site in sorted(chart.in_order(), key=lambda site: site.at != chosen):
        is_quiet = site.feature == EXIT and site.at != chosen
        name = site.beyond if is_quiet else site.beyond or site.name
        for length in range(min(cell_len(name), _LONGEST_NAME), min(cell_len(name), 4) - 1, -1):
            if length and (
                first := _room_for(length, list(marks[site.at]), frame.view, taken, on_lines)
            ):
                role = "cursor" if site.at == chosen else "quiet" if is_quiet else "name"
                for beside in {(first[0] - 1, first[1]), (first[0] + length, first[1])} - on_lines:
                    canvas.write(beside, " ", "")
                canvas.name((first[0] + length // 2, first[1]), name, length, role)
                taken.update((first[0] + by, first[1]) for by in range(length))
                break
    shown = {sign.meaning: sign for sign in sorted(canvas.signs)}
    order = [SHIP.meaning, *chart.kind.signs, PASSAGE.meaning, EXPEDITION.meaning, EXIT]
    return Picture(canvas.rows(), [shown[meaning] for meaning in order if meaning in shown])


def draw_whole(chart: Chart) -> Picture:
    """The chart as a script or a text export shows it."""
    return draw_chart(chart, Frame(66, 2 * _HALF_ROWS + 5))
