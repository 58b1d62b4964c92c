"""Regions in the readable exports: each map in sheets that fit a page, and the key to its sites."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from statistics import median_low

from rich.cells import cell_len

from soloterm.export.contents import FEATURE_PAGES, FeaturePages, Links, Section, Subject
from soloterm.export.lonelog import note_values, said, tag_text
from soloterm.export.markdown import bullets, one_line, paragraphs
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.export.pages import as_sentences, with_legend
from soloterm.features.overland import models as regions
from soloterm.features.overland.export import hex_shapes
from soloterm.features.overland.export.charts import all_charts
from soloterm.features.overland.export.hex_shapes import HEIGHT, WIDTH, Curve, centre, wobble
from soloterm.features.overland.rules import hexes as numbering
from soloterm.features.overland.rules.drawing import draw_region
from soloterm.features.overland.rules.hexes import At, Hex
from soloterm.rules.text import unmarked
from soloterm.store.campaign import Db

SHEET_COLUMNS, SHEET_ROWS = 22, 22


@dataclass(frozen=True, slots=True)
class Site:
    """A hex that the key lists. `dungeon` is the number of its dungeon in the book, from 1."""

    hex: Hex
    place: Subject | None
    dungeon: int | None
    dungeon_name: str

    @property
    def name(self) -> str:
        return self.place.name if self.place else self.hex.name or self.dungeon_name

    @property
    def traits(self) -> str:
        """`settlement · forest · not visited`."""
        feature = feature_words(self.hex.feature)
        unvisited = "" if self.hex.visited else "not visited"
        return " · ".join(filter(None, [feature, self.hex.terrain, unvisited]))

    @property
    def sentences(self) -> list[str]:
        return as_sentences(line.strip() for line in (self.hex.text, *self.hex.notes))


@dataclass(frozen=True, slots=True)
class Region:
    name: str
    here: At
    hexes: dict[At, Hex]
    sites: dict[At, Site]
    numbers: str = "off"

    def label(self, at: At) -> str:
        """As in play: `2,-1`, or `0301` on a map with printed numbers."""
        return numbering.label(at, self.numbers)

    def key(self) -> list[Site]:
        """Named hexes first, and each group from west to east."""
        return sorted(self.sites.values(), key=lambda site: (not site.name, site.hex.at))

    def sheets(self) -> list[dict[At, Hex]]:
        """The map cut into even parts, from the north-west. A part with no hex is left out."""
        columns = _bands({at: at.q for at in self.hexes}, SHEET_COLUMNS)
        rows = _bands({at: at.r + at.q // 2 for at in self.hexes}, SHEET_ROWS)
        sheets: dict[tuple[int, int], dict[At, Hex]] = defaultdict(dict)
        for at in sorted(self.hexes):
            sheets[rows[at], columns[at]][at] = self.hexes[at]
        return [sheets[part] for part in sorted(sheets)]

    def sheet_title(self, number: int, sheet: dict[At, Hex]) -> str:
        middle = At(*(median_low(axis) for axis in zip(*sheet, strict=True)))
        return f"Sheet {number}, around {self.label(middle)}"


def all_regions(db: Db, places: dict[str, Subject]) -> list[Region]:
    """`places` has the book's elements by their uids."""
    known = dungeons.every(db)
    entered = [each for each in known if each.dungeon.size]  # only these have a map in the book
    numbered: dict[str, tuple[int | None, str]] = {e.uid: (None, e.dungeon.name) for e in known}
    numbered |= {each.uid: (n, each.dungeon.name) for n, each in enumerate(entered, start=1)}
    gathered = []
    for stored in (each for each in regions.every(db) if each.is_land):
        hexes, sites = stored.hexes(), {}
        for at, each in hexes.items():
            site = Site(each, places.get(each.place), *numbered.get(each.dungeon, (None, "")))
            if site.name or each.feature or site.sentences:
                sites[at] = site
                hexes[at] = replace(each, name=site.name)  # its place may have been renamed
        gathered.append(Region(stored.name, stored.here, hexes, sites, stored.row.numbers))
    return gathered


def feature_words(feature: str) -> str:
    return "new land" if feature == "new-region" else feature


def _bands(positions: dict[At, int], widest: int) -> dict[At, int]:
    """Cut the positions into as few equal bands as fit in `widest`, and give each hex's band."""
    first = min(positions.values(), default=0)
    span = max(positions.values(), default=0) - first + 1
    width = ceil(span / ceil(span / widest))
    return {at: (position - first) // width for at, position in positions.items()}


_MARGIN, _COMPASS = 22, 116
_LETTER_WIDTH, _LINE_HEIGHT = 8.4, 16
_LETTERS_IN_A_LINE = 14


@dataclass(frozen=True, slots=True)
class Box:
    middle: complex
    width: float
    height: float

    def overlaps(self, other: "Box") -> bool:
        gap = self.middle - other.middle
        return (
            abs(gap.real) < (self.width + other.width) / 2
            and abs(gap.imag) < (self.height + other.height) / 2
        )

    def points(self) -> list[complex]:
        """Points that cover the box, so that no terrain symbol is drawn under a name."""
        half = int(self.width / 2) - 4
        rows = range(-int(self.height - _LINE_HEIGHT) // 2, int(self.height) // 2, _LINE_HEIGHT)
        return [self.middle + complex(x, y) for x in range(-half, half + 1, 8) for y in rows]


@dataclass(frozen=True, slots=True)
class Label:
    site: Site
    lines: list[str]
    box: Box


class Drawing:
    """Everything drawn on one sheet. `xy` and `path` measure points from the sheet's top left."""

    def __init__(self, region: Region, sheet: dict[At, Hex]) -> None:
        self._region, self._sheet = region, sheet
        self.sites = [region.sites[at] for at in sheet if at in region.sites]
        self.marks = [(site, mark) for site in self.sites if (mark := hex_shapes.mark_of(site.hex))]
        self._marked = {site.hex.at for site, _ in self.marks}
        beside_the_mark = 22 - 4j if region.here in self._marked else 0
        self.party = centre(region.here) + beside_the_mark if region.here in sheet else None
        self.labels = self._labels()
        self.washes: dict[tuple[str, bool], list[Curve]] = defaultdict(list)
        """The outlines of the hexes, by their terrain and whether they have been visited."""
        self.lines: dict[str, list[Curve]] = defaultdict(list)
        self.symbols: dict[bool, list[tuple[str, complex]]] = {False: [], True: []}
        """The symbols, by whether their hex has been visited. Lower ones are drawn in front."""
        under_names = [point for label in self.labels for point in label.box.points()]
        for each in sheet.values():
            self._draw(each, [p for p in under_names if abs(p - centre(each.at)) < WIDTH / 2])
        for placed in self.symbols.values():
            placed.sort(key=lambda symbol: symbol[1].imag)
        self._frame()

    def xy(self, point: complex) -> tuple[int, int]:
        return round(point.real - self._origin.real), round(point.imag - self._origin.imag)

    def path(self, curves: list[Curve]) -> str:
        return hex_shapes.svg_path(curves, self._origin)

    def _labels(self) -> list[Label]:
        """Place the names. If they do not all fit, hexes with a symbol keep theirs first."""
        taken = [Box(centre(at), 36, 28) for at in self._marked]
        if self.party is not None:
            taken.append(Box(self.party - 8j, 20, 30))
        placed = []
        for site in sorted(self.sites, key=lambda site: site.hex.at not in self._marked):
            at = site.hex.at
            # A long name is cut short here. The key gives it in full.
            rows = textwrap.wrap(site.name, _LETTERS_IN_A_LINE, max_lines=3, placeholder="…")
            if rows and (box := _free_place(rows, centre(at), at in self._marked, taken)):
                taken.append(box)
                placed.append(Label(site, rows, box))
        return placed

    def _draw(self, each: Hex, taken: list[complex]) -> None:
        at, is_visited = each.at, bool(each.visited)
        outline = hex_shapes.outline_of(at)
        self.washes[hex_shapes.ground(each.terrain), is_visited] += outline
        if at == self._region.here:
            self.lines["here"] = outline
        if each.terrain == "water":
            for curve, beyond in zip(outline, at.neighbours().values(), strict=True):
                if self._region.hexes.get(beyond, each).terrain != "water":
                    self.lines["shore"].append(curve)
        for kind, curves in self._courses(each).items():
            if curves:
                self.lines[kind] += curves
                taken += [point for curve in curves for point in hex_shapes.points_on(curve)]
        if at in self._marked and each.terrain == "water":
            self.symbols[is_visited].append(("island", centre(at)))
        if at in self._marked:
            taken += [centre(at) + offset for offset in (-9, 9, -9j, 5j)]
        if self.party is not None and at == self._region.here:
            taken += [self.party, self.party - 14j]
        if at in self._region.sites:
            taken.append(centre(at) - 27j)  # its coordinates
        self.symbols[is_visited] += hex_shapes.symbols(each, taken)

    def _courses(self, each: Hex) -> dict[str, list[Curve]]:
        """Roads lead to a hex's mark. A river keeps to one side of them, and ends at a shore."""
        at = each.at
        junction = 6j if at in self._marked else 5 * wobble(*at, "road") - 3
        bend = -14 + 10j if at in self._marked else 9 * wobble(*at, "river") + 3
        trails = [side for side in each.trails if side not in each.roads]
        return {
            "river": hex_shapes.course(at, [] if each.terrain == "water" else each.rivers, bend, 7),
            "road": hex_shapes.course(at, each.roads, junction, -6),
            "trail": hex_shapes.course(at, trails, junction, -6),
        }

    def _frame(self) -> None:
        """Size the sheet. The compass takes an empty corner, or else room is made for it."""
        boxes = [Box(centre(at), WIDTH, HEIGHT) for at in self._sheet]
        boxes += [label.box for label in self.labels]
        left = min(box.middle.real - box.width / 2 for box in boxes) - _MARGIN
        right = max(box.middle.real + box.width / 2 for box in boxes) + _MARGIN
        top = min(box.middle.imag - box.height / 2 for box in boxes) - _MARGIN
        bottom = max(box.middle.imag + box.height / 2 for box in boxes) + _MARGIN
        inset = _COMPASS / 2
        corners = [
            Box(complex(x, y), _COMPASS - 16, _COMPASS - 16)
            for y in (top + inset, bottom - inset)
            for x in (right - inset, left + inset)
        ]
        empty = [corner for corner in corners if not any(map(corner.overlaps, boxes))]
        if not empty:
            right += _COMPASS - _MARGIN
        self.compass = empty[0].middle if empty else complex(right - inset, top + inset)
        self._origin = complex(round(left), round(top))
        self.width, self.height = round(right - left), round(bottom - top)


def _free_place(lines: list[str], at: complex, beside_a_mark: bool, taken: list[Box]) -> Box | None:
    """The first free place for a name: on the spot, then below, above and to either side."""
    width, height = max(map(cell_len, lines)) * _LETTER_WIDTH, len(lines) * _LINE_HEIGHT
    down, across = (15 + height / 2) * 1j, 22 + width / 2
    offsets = [down, -down - 8j, across, -across]
    if not beside_a_mark:
        offsets.insert(0, 0)
    for offset in offsets:
        box = Box(at + offset, width, height)
        if not any(box.overlaps(other) for other in taken):
            return box
    return None


def _markdown(region: Region, links: Links) -> Iterator[str]:
    sheets = region.sheets()
    for number, sheet in enumerate(sheets, start=1):
        if len(sheets) > 1:
            yield f"### {region.sheet_title(number, sheet)}"
        yield with_legend(draw_region(sheet, region.here))
    yield f"The party is at {region.label(region.here)}."
    yield bullets(_key_item(site, region.label(site.hex.at), links) for site in region.key())


def _key_item(site: Site, label: str, links: Links) -> str:
    name = links.link(site.place, site.name) if site.place else one_line(site.name)
    head = " ".join(filter(None, [f"**{label}**", name]))
    told = " ".join(map(links.linked, site.sentences))
    way_in = f"Leads to {links.section_link(f'dungeon-{site.dungeon}')}." if site.dungeon else ""
    return paragraphs(f"{head} · {one_line(site.traits)}\n{told} {way_in}")


def _lonelog(region: Region) -> Iterator[str]:
    """The region, and then each hex with a name: `[L:Brack|region:The Fens|hex:2,1|swamp]`.

    A tag needs a name, so a note on any other hex is `(hex: The Fens 2,1, a cairn)`.
    """
    yield f"[L:{tag_text(region.name)}|Hexes {len(region.hexes)}|party:{region.label(region.here)}]"
    for site in region.key():
        at, notes = region.label(site.hex.at), filter(None, [site.hex.text, *site.hex.notes])
        if site.name:
            values = [f"region:{tag_text(region.name)}", f"hex:{at}", tag_text(site.hex.terrain)]
            yield f"[L:{'|'.join([tag_text(site.name), *values, *note_values(notes)])}]"
        else:
            yield from (f"(hex: {said(f'{region.name} {at}, {unmarked(n)}')})" for n in notes)


@FEATURE_PAGES.add
class RegionPages(FeaturePages):
    # The templates use these.
    drawing = Drawing
    shapes = hex_shapes
    feature_words = staticmethod(feature_words)

    def __init__(self, db: Db, elements: dict[str, Subject]) -> None:
        self.regions = all_regions(db, elements)
        self.charts = all_charts(db, elements)

    def sections(self) -> Iterator[Section]:
        for number, each in enumerate(self.regions, start=1):
            writers = partial(_markdown, each), partial(_lonelog, each)
            yield Section("maps", f"region-{number}", each.name, *writers, "Regions")
        for page in self.charts:
            yield Section(
                "maps", page.anchor, page.chart.name, page.markdown, page.lonelog, "Regions"
            )
