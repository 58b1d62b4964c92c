"""Hexes: where they lie, what they hold, and how they are numbered and described.

Hexes are flat-topped, in axial coordinates: `q` grows to the east, and `r` to the south. A printed
number such as `0304` is a column and then a row, and 0101 is 0,0. Every other printed column sits
half a hex lower: the even ones on most maps. Some maps letter their columns, so that `C04` is 0304.

Campaign files hold a `Hex` as JSON, so you may add a field to it but never rename one.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Literal, NamedTuple

from soloterm.rules.errors import Refusal
from soloterm.rules.text import counted, in_a_sentence, shorten

Direction = Literal["n", "ne", "se", "s", "sw", "nw"]
STEPS: dict[Direction, tuple[int, int]] = {
    "n": (0, -1),
    "ne": (1, -1),
    "se": (1, 0),
    "s": (0, 1),
    "sw": (-1, 1),
    "nw": (-1, 0),
}
DIRECTIONS = tuple(STEPS)
"""Clockwise from north."""
_NAMES = ("north", "north-east", "south-east", "south", "south-west", "north-west")
DIRECTION_NAMES = dict(zip(DIRECTIONS, _NAMES, strict=True))


def opposite(direction: Direction) -> Direction:
    return DIRECTIONS[(DIRECTIONS.index(direction) + 3) % 6]


class At(NamedTuple):
    """Where a hex is."""

    q: int
    r: int

    def step(self, direction: Direction) -> "At":
        dq, dr = STEPS[direction]
        return At(self.q + dq, self.r + dr)

    def neighbours(self) -> dict[Direction, "At"]:
        return {direction: self.step(direction) for direction in DIRECTIONS}

    def distance(self, other: "At") -> int:
        dq, dr = self.q - other.q, self.r - other.r
        return max(abs(dq), abs(dr), abs(dq + dr))

    def __str__(self) -> str:
        return f"{self.q},{self.r}"


IN_THE_REGION = 3
CLOSE_BY = 6
CLOSE_HEXES = 2


def nearness(in_region: bool, home: At | None, party: At) -> int:
    """The weight of a thread or element in a random pick. `home` is its hex, if it has one."""
    if home is None:
        return IN_THE_REGION if in_region else 1
    return CLOSE_BY if home.distance(party) <= CLOSE_HEXES else IN_THE_REGION


MOST_HEXES = 20_000
"""The most hexes that one region may have."""

Way = Literal["road", "trail", "river"]
WAYS: tuple[Way, ...] = ("road", "trail", "river")
Going = Literal["easy", "tough", "perilous"]
TERRAINS: dict[str, Going] = {
    "plains": "easy",
    "farmland": "easy",
    "moor": "easy",
    "forest": "tough",
    "hills": "tough",
    "desert": "tough",
    "tundra": "tough",
    "swamp": "perilous",
    "jungle": "perilous",
    "mountains": "perilous",
    "water": "perilous",
}
FEATURES = ("structure", "hazard", "settlement", "oddity", "new-region", "dungeon")


@dataclass(slots=True)
class Hex:
    """A road, trail or river is listed by the sides that it crosses, in both hexes."""

    at: At
    terrain: str
    feature: str = ""
    name: str = ""
    text: str = ""
    """What the feature turned out to be."""
    notes: list[str] = field(default_factory=list)
    roads: list[Direction] = field(default_factory=list)
    trails: list[Direction] = field(default_factory=list)
    rivers: list[Direction] = field(default_factory=list)
    land: tuple[str, ...] = ()
    """The common, uncommon and rare terrain here, which new neighbours take on."""
    visited: int = 0
    """The day that the party was last here, or 0 if it has only been seen."""
    explored: bool = False
    """The party has spent a watch searching it."""
    place: str = ""
    """The uid of the element that it is, such as a settlement."""
    dungeon: str = ""
    """The uid of the dungeon that is entered from it."""
    passages: list[At] = field(default_factory=list)
    """On a chart, the hexes that a passage joins it to. Both ends list each other."""
    body: str = ""
    """On a chart, the uid of the planet or island that the place stands on or circles."""
    beyond: str = ""
    """The uid of the chart that an exit leads to."""


def sides(of: Hex, way: Way) -> list[Direction]:
    return {"road": of.roads, "trail": of.trails, "river": of.rivers}[way]


Numbering = Literal["even-low", "odd-low", "letters-even-low", "letters-odd-low", "off"]
FURTHEST = 9_999
"""How far either coordinate may be from 0."""
MOST_AT_ONCE = 2_500

_AXIAL = re.compile(r"\(?([+-]?[0-9]+) ?, ?([+-]?[0-9]+)\)?")
_PRINTED = re.compile(r"([0-9]{2}(?=\.?[0-9]{2}$)|[A-Ca-c]?[A-Za-z])\.?([0-9]{1,2})")
LETTERS = "letters-"


def _column(printed: str) -> int:
    """The number of a column: 3 for `03` or `C`, and 27 for `AA`."""
    if printed.isdecimal():
        return int(printed)
    places = [ascii_uppercase.index(letter) + 1 for letter in printed.upper()]
    return sum(26**power * place for power, place in enumerate(reversed(places)))


def _letters(column: int) -> str:
    rounds, place = divmod(column - 1, 26)
    return (_letters(rounds) if rounds else "") + ascii_uppercase[place]


def _drop(q: int, numbering: str) -> int:
    """How many rows lower than its `r` a hex of this column is printed."""
    return (q + 1) // 2 if numbering.endswith("odd-low") else q // 2


def _printed_at(column: int, row: int, numbering: str) -> At:
    return At(column - 1, row - 1 - _drop(column - 1, numbering))


def label(at: At, numbering: str) -> str:
    """The printed number if the map has them and they reach this far, or else `Q,R`."""
    column, row = at.q + 1, at.r + 1 + _drop(at.q, numbering)
    if numbering.startswith(LETTERS):
        return f"{_letters(column)}{row:02}" if 1 <= column <= 99 and 0 <= row <= 99 else str(at)
    if numbering != "off" and 0 <= column <= 99 and 0 <= row <= 99:
        return f"{column:02}{row:02}"
    return str(at)


def within_limit(at: At) -> At:
    if max(abs(at.q), abs(at.r)) > FURTHEST:
        raise Refusal(
            f"{shorten(str(at), 30)} is off the map: each number runs from "
            f"-{FURTHEST} to {FURTHEST}."
        )
    return at


def _with_ascii_signs(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).replace("−", "-").replace("–", "-")


def is_printed(typed: str) -> bool:
    """Whether the text opens with a printed number."""
    first = re.split(r"[\s;-]", _with_ascii_signs(typed))[0]
    return all(_PRINTED.fullmatch(part) for part in first.rstrip(",").split(","))


def read_one(typed: str, numbering: str) -> At | None:
    """The hex that `3,-1`, `0304` or `C04` means, or None for any other text."""
    if found := _AXIAL.fullmatch(_with_ascii_signs(typed)):
        if is_printed(typed) and (numbering != "off" or "0" in (found[1][0], found[2][0])):
            return None  # a list of two printed numbers
        return within_limit(At(int(found[1]), int(found[2])))
    if found := _PRINTED.fullmatch(_with_ascii_signs(typed)):
        return _printed_at(_column(found[1]), int(found[2]), numbering)
    return None


def read_several(typed: str, numbering: str) -> list[At] | None:
    """Hexes with spaces between them. `0101-0304` is the whole block between two corners."""
    if one := read_one(typed, numbering):
        return [one]
    found: list[At] = []
    for word in _with_ascii_signs(typed).replace(";", " ").split():
        is_axial = read_one(word.rstrip(","), numbering) is not None
        for part in [word.rstrip(",")] if is_axial else filter(None, word.split(",")):
            one = read_one(part, numbering)
            more = [one] if one else _block(part, numbering)
            if not more:
                return None
            found += more
    if len(found) > MOST_AT_ONCE:
        raise Refusal(f"That is {len(found):,} hexes; the limit in one line is {MOST_AT_ONCE:,}.")
    return list(dict.fromkeys(found)) or None


def _block(typed: str, numbering: str) -> list[At]:
    start, _, end = typed.partition("-")
    first, last = _PRINTED.fullmatch(start), _PRINTED.fullmatch(end)
    if not (first and last):
        return []
    left, right = sorted([_column(first[1]), _column(last[1])])
    top, bottom = sorted([int(first[2]), int(last[2])])
    return [
        _printed_at(column, row, numbering)
        for column in range(left, right + 1)
        for row in range(top, bottom + 1)
    ]


FEATURE_NAMES = {
    "structure": "something built",
    "hazard": "a hazard",
    "settlement": "a settlement",
    "oddity": "a natural oddity",
    "new-region": "the edge of a new land",
    "dungeon": "a dungeon",
}


def land_in_words(land: Sequence[str]) -> str:
    """Such as `mostly forest, with hills and swamp`."""
    common, *others = dict.fromkeys(land)
    return f"mostly {common}, with {in_a_sentence(others)}" if others else f"all {common}"


def ways_in_words(of: Hex) -> str:
    """Such as `Road north and south. River south-east.`"""
    names = {way: [DIRECTION_NAMES[side] for side in sides(of, way)] for way in WAYS}
    return " ".join(f"{way.title()} {in_a_sentence(names[way])}." for way in WAYS if names[way])


def hexes_away(here: At, at: At) -> str:
    steps = at.distance(here)
    return f"{counted(steps, 'hex', 'hexes')} away" if steps else "you are here"


def summary(of: Hex) -> str:
    """Such as `Ashford · forest · a settlement`."""
    return " · ".join(filter(None, [of.name, of.terrain, FEATURE_NAMES.get(of.feature)]))
