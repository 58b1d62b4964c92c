"""Charts in the readable exports: a picture of each, and the key to its places."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len

from soloterm.export.contents import Links, Subject
from soloterm.export.lonelog import note_values, tag_text
from soloterm.export.markdown import bullets, one_line, paragraphs
from soloterm.features.dungeons.export.pages import as_sentences, with_legend
from soloterm.features.overland import models as regions
from soloterm.features.overland.export.hex_shapes import CORNERS, centre, wobble
from soloterm.features.overland.rules import charts
from soloterm.features.overland.rules.chart_drawing import draw_whole
from soloterm.features.overland.rules.charts import EXIT, Chart, Site
from soloterm.features.overland.rules.hexes import At, label
from soloterm.features.overland.views import chart_of
from soloterm.rules.text import in_a_sentence, shorten
from soloterm.store.campaign import Db

_SCALE = 1.7
_ORIGIN = 150 + 125j
_WIDTH, _HEIGHT = 912, 786
_RIM = 34
"""How far from the picture's border an exit stands."""
_CLEAR_OF_A_PLACE = 30
_LETTER_WIDTH = 11
_SPECKS = 260


def _point(at: At) -> complex:
    point = _ORIGIN + _SCALE * centre(at)
    x, y = min(max(point.real, _RIM), _WIDTH - _RIM), min(max(point.imag, _RIM), _HEIGHT - _RIM)
    return complex(x, y)


def _xy(point: complex) -> str:
    return f"{point.real:.0f} {point.imag:.0f}"


@dataclass(frozen=True, slots=True)
class Mark:
    """A place as the picture shows it. Its name stands at `name_x` and `name_y` from its middle."""

    site: Site
    xy: str
    name: str
    name_x: int
    name_y: int
    body_colour: str
    star_colour: str
    turn: int
    """The angle at which an exit points, in degrees clockwise from north."""


@dataclass(frozen=True)
class ChartPage:
    chart: Chart
    anchor: str
    elements: dict[str, Subject]
    has_the_ship: bool

    width, height = _WIDTH, _HEIGHT

    def traits(self, site: Site) -> str:
        return " · ".join([*site.facts, *([] if site.visited else ["not visited"])])

    def sentences(self, site: Site) -> list[str]:
        ends = [self.chart.name_of(at) for at in self.chart.neighbours(site.at)]
        ways = [f"Joined by passage to {in_a_sentence(ends)}"] if ends else []
        return as_sentences([*ways, *site.notes])

    @property
    def summary(self) -> str:
        chart = self.chart
        trouble = [f"Its trouble: {chart.trouble}"] if chart.trouble else []
        ship = [f"The ship is at {chart.name_of(chart.here)}"] if self.has_the_ship else []
        return " ".join(as_sentences([f"A {chart.kind.noun} in the {chart.zone}", *trouble, *ship]))

    def markdown(self, links: Links) -> Iterator[str]:
        yield paragraphs(links.linked(self.summary))
        yield with_legend(draw_whole(self.chart))
        yield bullets(self._key_item(site, links) for site in self.chart.in_order())

    def _key_item(self, site: Site, links: Links) -> str:
        place = self.elements.get(site.place)
        name = links.link(place, site.name) if place else one_line(site.name)
        told = " ".join(map(links.linked, self.sentences(site)))
        return paragraphs(f"**{site.label}** {name} · {one_line(self.traits(site))}\n{told}")

    def lonelog(self) -> Iterator[str]:
        chart, name = self.chart, tag_text(self.chart.name)
        about = [chart.kind.noun, tag_text(chart.zone), f"party:{chart.sites[chart.here].label}"]
        yield f"[L:{'|'.join([name, *about, *note_values(filter(None, [chart.trouble]))])}]"
        for site in chart.in_order():
            if site.feature != EXIT:
                values = [f"region:{name}", f"hex:{site.label}", *note_values(self.sentences(site))]
                yield f"[L:{'|'.join([tag_text(site.name), *values])}]"

    # The rest is for the picture.

    def grid(self) -> str:
        corners = ([_point(at) + _SCALE * corner for corner in CORNERS] for at in charts.HEXES)
        return "".join(f"M{'L'.join(map(_xy, each))}z" for each in corners)

    def numbers(self) -> list[tuple[str, str]]:
        """The number of each hex, unless a name would cover it."""
        named = {m.site.at.step("s") if m.name_y > 0 else m.site.at for m in self.marks if m.name}
        free = (at for at in charts.HEXES if at not in named)
        return [(_xy(_point(at) - 47j), label(at, charts.NUMBERS)) for at in free]

    def specks(self, size: int) -> list[str]:
        """Far stars or waves, in three sizes. A chart of one name always gets the same ones."""
        spots = (
            complex(wobble(self.chart.name, n).real, wobble(n, "y", self.chart.name * 2).imag)
            for n in range(size, _SPECKS // (size + 1), 3)
        )
        return [_xy(complex((s.real + 1) * _WIDTH / 2, (s.imag + 1) * _HEIGHT / 2)) for s in spots]

    def _line(self, one: At, other: At) -> str:
        """A gentle arc that stops short of both places."""
        start, end = _point(one), _point(other)
        bend = (start + end) / 2 + (end - start) * 0.09j
        ends = [at + (bend - at) / abs(bend - at) * _CLEAR_OF_A_PLACE for at in (start, end)]
        return f"M{_xy(ends[0])}Q{_xy(bend)} {_xy(ends[1])}"

    def passages(self) -> str:
        return "".join(self._line(*ends) for ends in self.chart.passages)

    def trails(self) -> str:
        return "".join(self._line(each.start, each.goal) for each in self.chart.trails)

    @cached_property
    def marks(self) -> list[Mark]:
        return [self._mark(site) for site in self.chart.in_order()]

    def _mark(self, site: Site) -> Mark:
        """A name stands below its place, unless a line leaves that way and none leaves upwards."""
        chart, point, side = self.chart, _point(site.at), charts.side_of(site.at)
        trails = [
            end for t in chart.trails for end in (t.start, t.goal) if site.at in (t.start, t.goal)
        ]
        ways = [_point(at) - point for at in (*chart.neighbours(site.at), *trails) if at != site.at]
        slopes = [way.imag / abs(way) for way in ways] or [0]
        is_above = side == "south" or (not side and max(slopes) > 0.6 and min(slopes) > -0.6)
        name = shorten(site.beyond if side else site.name, 22)
        half = cell_len(name) * _LETTER_WIDTH // 2 + 12
        x = min(max(point.real, half), _WIDTH - half) - point.real
        y = -38 if is_above else 46
        if side in ("north", "south"):
            x, y = (half + 8) * (1 if point.real < _WIDTH / 2 else -1), 0
        colours = map(chart.kind.colour_of, (site.body_type, site.star))
        turn = 90 * charts.SIDES.index(side) if side else 0
        return Mark(site, _xy(point), name, round(x), y, next(colours), next(colours), turn)

    @property
    def ship(self) -> str:
        side = charts.side_of(self.chart.here)
        beside = {"": -38 - 14j, "west": 8 - 30j, "east": -8 - 30j}.get(side, -32 + 0j)
        return _xy(_point(self.chart.here) + beside)


def all_charts(db: Db, elements: dict[str, Subject]) -> list[ChartPage]:
    stored = [each for each in regions.every(db) if not each.is_land]
    return [
        ChartPage(chart_of(db, each), f"chart-{number}", elements, each is regions.current_map(db))
        for number, each in enumerate(stored, start=1)
    ]
