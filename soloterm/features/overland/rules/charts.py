"""Charts: maps of places that are joined by passages, such as a sector of space.

A chart is a fixed block of hexes, of which only those with a place are stored. A place in the ring
just outside the block is an exit, which leads off the chart.
"""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import combinations, product

from soloterm.features.overland.rules.hexes import At, label
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal

LAND = "land"
COLUMNS, ROWS = 7, 5
NUMBERS = "even-low"
EXIT, WAYPOINT, SETTLEMENT = "exit", "waypoint", "settlement"
SIDES = ("north", "east", "south", "west")
MOST_SETTLEMENTS = 8

Passage = tuple[At, At]


@dataclass(frozen=True)
class ChartKind:
    """One kind of chart, as `chart_kinds.toml` declares it."""

    noun: str
    ground: str
    """The terrain of each of its hexes."""
    body: str
    """The generator of what a settlement stands on or circles, such as a planet."""
    body_field: str
    """The field that says what sort of body it is."""
    zones: dict[str, list[int]]
    """The settlements and passages in each part of the world, unless a game gives its own."""
    usual_zone: str
    signs: dict[str, str]
    """The symbol of each kind of place."""
    words: dict[str, list[str]]
    bodiless: list[str] = field(default_factory=list)
    """A settlement with one of these locations has no body."""
    on_arrival: list[str] = field(default_factory=list)
    """The fields of a settlement that are offered to be rolled when the ship comes there."""
    colours: dict[str, str] = field(default_factory=dict)

    def colour_of(self, description: str) -> str:
        words = re.findall(r"[a-z]+", description.lower())
        return next((self.colours[word] for word in words if word in self.colours), "")


@cache
def kinds() -> dict[str, ChartKind]:
    text = files(__package__).joinpath("chart_kinds.toml").read_text(encoding="utf-8")
    return {key: ChartKind(**declared) for key, declared in tomllib.loads(text).items()}


def at_place(column: int, row: int) -> At:
    """The hex in this column and row, both counted from 0."""
    return At(column, row - column // 2)


def row_of(at: At) -> int:
    return at.r + at.q // 2


HEXES = tuple(at_place(column, row) for column, row in product(range(COLUMNS), range(ROWS)))


def side_of(at: At) -> str:
    """The side beyond which a hex lies, or nothing for one that is on the chart."""
    beyond = (row_of(at) < 0, at.q >= COLUMNS, row_of(at) >= ROWS, at.q < 0)
    return next((side for side, is_out in zip(SIDES, beyond, strict=True) if is_out), "")


def opposite(side: str) -> str:
    return SIDES[(SIDES.index(side) + 2) % 4]


def exit_towards(side: str, start: At) -> At:
    """The exit on one side that is level with a hex."""
    column, row = min(max(start.q, 0), COLUMNS - 1), min(max(row_of(start), 0), ROWS - 1)
    places = (column, -1), (COLUMNS, row), (column, ROWS), (-1, row)
    return at_place(*places[SIDES.index(side)])


def point(at: At) -> complex:
    """The middle of a hex, where neighbours are 1 apart."""
    return complex(at.q * 3**0.5 / 2, at.r + at.q / 2)


def _clearance(at: At, passage: Passage) -> float:
    """How far a hex is from the straight line of a passage."""
    start, end = map(point, passage)
    along = min(max(((point(at) - start) / (end - start)).real, 0), 1)
    return abs(point(at) - start - along * (end - start))


def free_hex(taken: Collection[At], passages: Iterable[Passage], dice: Dice) -> At:
    """An empty hex, chosen among those that have most room and lie on no line between places."""
    lines = [*passages, *(combinations(taken, 2) if len(taken) <= MOST_SETTLEMENTS else ())]

    def room(at: At) -> tuple[int, bool, bool]:
        gap = min((at.distance(other) for other in taken), default=3)
        is_clear = all(_clearance(at, each) > 0.8 for each in lines)
        hides_none = all(_clearance(a, (at, b)) > 0.8 for a in taken for b in taken if a != b)
        is_inland = 0 < at.q < COLUMNS - 1
        return min(gap, 2) + (is_clear and hides_none), gap >= 3, is_inland

    rooms = {at: room(at) for at in HEXES if at not in taken}
    if not rooms:
        raise Refusal(f"All {len(HEXES)} hexes of this chart are taken. /sector starts another.")
    return dice.pick([at for at, each in rooms.items() if each == max(rooms.values())])


def first_passages(places: list[At], count: int, closed: str = "") -> list[Passage]:
    """Join the first place to its nearest neighbours, and lead the last of several off the chart.

    No passage leaves by the `closed` side.
    """
    joined, passages = places[:1], list[Passage]()
    while len(passages) < max(count - 1, min(count, 1)) and len(joined) < len(places):
        pairs = [(old, new) for old in joined for new in places if new not in joined]
        passages.append(min(pairs, key=lambda pair: abs(point(pair[0]) - point(pair[1]))))
        joined.append(passages[-1][1])
    ways_out = [(at, exit_towards(side, at)) for at in joined for side in SIDES if side != closed]

    def fitness(way: Passage) -> tuple[bool, float]:
        is_clear = all(_clearance(at, way) > 0.8 for at in places if at != way[0])
        return not is_clear, abs(abs(point(way[0]) - point(way[1])) - 2)

    return (
        [*passages, min(ways_out, key=fitness)] if ways_out and len(passages) < count else passages
    )


@dataclass(frozen=True, slots=True)
class Site:
    """A place on a chart, with what the campaign knows of it now."""

    at: At
    feature: str
    name: str
    visited: bool = False
    place: str = ""
    """The uid of its element."""
    traits: tuple[str, ...] = ()
    """Such as `Orbital` and `population hundreds`."""
    star: str = ""
    body: str = ""
    body_uid: str = ""
    body_type: str = ""
    notes: tuple[str, ...] = ()
    beyond: str = ""
    """The name of the chart that an exit leads to."""

    @property
    def label(self) -> str:
        return label(self.at, NUMBERS)

    @property
    def facts(self) -> list[str]:
        """Such as `Orbital`, `Kell, ice world` and `dim red star`."""
        body = ", ".join(filter(None, [self.body, self.body_type.lower()]))
        if self.feature == EXIT:
            return [f"leads to {self.beyond}" if self.beyond else "leads off the chart"]
        own = self.traits if self.feature == SETTLEMENT and self.traits else (self.feature,)
        return list(filter(None, [*own, body, self.star[:1].lower() + self.star[1:]]))


@dataclass(frozen=True, slots=True)
class Trail:
    """An expedition that is under way, with the boxes of its progress."""

    start: At
    goal: At
    boxes: int


@dataclass(frozen=True)
class Chart:
    name: str
    kind: ChartKind
    zone: str
    trouble: str
    here: At
    sites: Mapping[At, Site]
    passages: list[Passage]
    trails: list[Trail] = field(default_factory=list)
    waylaid_for: At | None = None
    """Where the ship was bound when something stopped it."""

    def neighbours(self, at: At) -> list[At]:
        return [b if a == at else a for a, b in self.passages if at in (a, b)]

    def routes(self) -> dict[At, list[At]]:
        """For each place that passages lead to, the stops on the way, with the nearest first."""
        found: dict[At, list[At]] = {self.here: []}
        waiting = [self.here]
        for at in waiting:
            for onward in self.neighbours(at):
                if onward not in found:
                    found[onward] = [*found[at], onward]
                    waiting.append(onward)
        del found[self.here]
        return found

    def in_order(self) -> list[Site]:
        """From west to east, with the exits last."""
        return sorted(self.sites.values(), key=lambda site: (site.feature == EXIT, site.at))

    def name_of(self, at: At) -> str:
        """What a sentence calls a hex: `Bleakhold`, `the east exit` or `hex 0304`."""
        site = self.sites.get(at)
        if side := side_of(at):
            return site.beyond if site and site.beyond else f"the {side} exit"
        return site.name if site else f"hex {label(at, NUMBERS)}"

    def way_to(self, at: At) -> str:
        """How the ship could get there, in a few words."""
        if at == self.here:
            return "you are here"
        if at == self.waylaid_for:
            return "waylaid on the way"
        if route := self.routes().get(at):
            return "by passage" if len(route) == 1 else f"by {len(route)} passages"
        trail = next((each for each in self.trails if each.goal == at), None)
        return f"expedition {trail.boxes}/10" if trail else "no passage"
