"""The rules of a journey: its route, weather, watches, getting lost and foraging.

All but the route follow Cairn's second edition by Yochai Gal.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from soloterm.features.overland.rules.hexes import TERRAINS, At, Direction, Going, Hex, opposite
from soloterm.rules.dice.source import Dice
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw

MOST_DAYS_IN_A_LINE = 30
"""A longer journey stops there, and offers to go on."""

WATCHES_FOR: dict[Going, int] = {"easy": 1, "tough": 2, "perilous": 3}
_BY_ROAD: dict[Going, Going] = {"easy": "easy", "tough": "easy", "perilous": "tough"}
_A_STEP_WORSE: dict[Going, Going] = {"easy": "tough", "tough": "perilous", "perilous": "perilous"}

Path = Literal["road", "trail", "wild"]
_LOST_IN_SIX: dict[Path, int] = {"road": 0, "trail": 2, "wild": 3}
_FORAGING_DICE = (4, 6, 8, 10, 12)


@dataclass(frozen=True)
class Weather:
    """One day's weather. Campaign files hold it as JSON."""

    day: int = 0
    kind: str = "fair"
    """The outcome id of its row, which the rules act on."""
    words: str = ""
    stops_travel: bool = False
    is_paid: bool = False
    """The watch or the fatigue that it costs is due only once in the day."""


def roll_weather(day: int, season: str, last: Weather, dice: Dice, tables: Tables) -> Weather:
    """Extreme weather on two days running stops travel on the second."""
    row = draw(tables, f"overland/weather-{season}", dice)
    was_extreme = last.kind == "extreme" and last.day == day - 1
    return Weather(day, row.id, row.text, stops_travel=was_extreme and row.id == "extreme")


@dataclass(frozen=True)
class Cost:
    watches: int
    fatigue: int = 0
    is_half: bool = False
    """The hex takes only half of its watch, which leaves time for one more like it."""


def cost_to_enter(
    terrain: str, weather: Weather, pushing: bool = False, by_road: bool = False
) -> Cost:
    """Where bad weather costs a watch or a fatigue, a party that is `pushing` takes the fatigue.

    Ours: a road saves a watch, and where the going is easy already it saves half of one.
    """
    going = TERRAINS.get(terrain, "easy")
    if weather.kind in ("inclement", "extreme"):
        going = _A_STEP_WORSE[going]
    watches = WATCHES_FOR[_BY_ROAD[going] if by_road else going]
    if weather.is_paid or weather.kind in ("nice", "fair"):
        return Cost(watches, is_half=by_road and going == "easy")
    if weather.kind == "extreme":
        return Cost(watches + 1, fatigue=1)
    return Cost(watches, fatigue=1) if pushing else Cost(watches + 1)


def path_from(here: Hex, direction: Direction) -> Path:
    if direction in here.roads:
        return "road"
    return "trail" if direction in here.trails else "wild"


def lost_in_six(path: Path, ahead: Hex) -> int:
    """The chance of getting lost. The party never gets lost on the way to a visited hex."""
    return 0 if ahead.visited else _LOST_IN_SIX[path]


def gets_lost(in_six: int, dice: Dice) -> bool:
    """No die is rolled where there is no chance."""
    return in_six > 0 and dice.roll(6, f"getting lost, on {in_six} or less") <= in_six


def foraging_die(helpers: int) -> int:
    return _FORAGING_DICE[min(helpers, len(_FORAGING_DICE) - 1)]


@dataclass(frozen=True)
class Night:
    """What the party has when it wakes."""

    rations: int
    fatigue: int
    is_hungry: bool


def night_in_camp(mouths: int, rations: int, fatigue: int) -> Night:
    """A fed party sleeps off its fatigue. A hungry one eats what there is, and gains 1."""
    if rations >= mouths:
        return Night(rations - mouths, 0, is_hungry=False)
    return Night(0, fatigue + 1, is_hungry=True)


def quickest(start: At, goal: At, look: Callable[[At], Hex | None]) -> list[Direction] | None:
    """The steps from `start` to `goal`, or None if known hexes do not join them.

    This is an A* search, so it asks `look` only for hexes that could be on the way. Of two ways
    that are as quick, it takes the one with fewer steps where the party could get lost. It counts
    in half watches.
    """
    best = {start: (0, 0)}
    came_by: dict[At, Direction] = {}
    waiting = [(start.distance(goal), 0, 0, start)] if look(goal) else []
    while waiting:
        _, risks, watches, at = heapq.heappop(waiting)
        if at == goal:
            return _steps(goal, came_by)
        left = look(at)
        if left is None or (watches, risks) > best[at]:
            continue
        for side, onward in at.neighbours().items():
            if entered := look(onward):
                risk = 0 if entered.visited or side in left.roads else 1
                cost = cost_to_enter(entered.terrain, Weather(), by_road=side in left.roads)
                spent = watches + (1 if cost.is_half else 2 * cost.watches), risks + risk
                if onward not in best or spent < best[onward]:
                    best[onward], came_by[onward] = spent, side
                    at_least = spent[0] + onward.distance(goal)
                    heapq.heappush(waiting, (at_least, spent[1], spent[0], onward))
    return None


def _steps(at: At, came_by: dict[At, Direction]) -> list[Direction]:
    steps = []
    while at in came_by:
        steps.append(came_by[at])
        at = at.step(opposite(came_by[at]))
    return steps[::-1]
