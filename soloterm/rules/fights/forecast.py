"""Plays a fight out many times, by the rules that play it for real."""

import pickle
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean

from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Fight
from soloterm.rules.fights.system import FightSystem
from soloterm.rules.fights.systems import rules_of, systems

RUNS = 1000
MAX_ROUNDS = 100
MAX_EFFORT = 4_000_000
"""Turns times combatants, over all runs: a vast fight gets fewer runs instead of a long wait."""


@dataclass(frozen=True, slots=True)
class Cost:
    """What the fight does to one hero: mean HP or Wounds lost, and the chances of worse."""

    name: str
    lost: float
    falls: float
    dies: float


@dataclass(frozen=True, slots=True)
class Forecast:
    """`rounds` is the median length from here, and `usually` holds the middle four fifths."""

    runs: int
    wins: float
    undecided: float
    rounds: int
    usually: tuple[int, int]
    costs: tuple[Cost, ...]
    assumed: str


class _QuickDice(Dice):
    """Dice that keep no record, as nobody reads a forecast's faces."""

    def roll(self, sides: int, purpose: str = "") -> int:
        return self.below(sides) + 1

    def below(self, count: int) -> int:
        return int(self._rng.random() * count)


def _party(fight: Fight, heroes: list[Sheet]) -> list[Sheet]:
    """The heroes who are up, and in the fight or about to be."""
    party = [unit.sheet for unit in fight.side(hero=True)] if fight.live else heroes
    return [sheet for sheet in party if sheet.status == "up"]


def _check(fight: Fight, party: list[Sheet]) -> None:
    """Refuse a fight that cannot be played out."""
    if not rules_of(fight).judges_hits:
        others = ", or ".join(name for name, system in systems().items() if system.judges_hits)
        raise Refusal(f"A {fight.system} fight has no rules to play out. Try /set fights {others}.")
    if not party or not fight.standing(hero=False):
        raise Refusal("A forecast needs a hero and a foe who are up. Add them with /hero and /foe.")
    for sheet in party:
        if not rules_of(fight).can_fall(sheet):
            raise Refusal(f"{sheet.name} has no HP to lose. Give some with /hero and hp:N.")


def forecast(
    fight: Fight,
    heroes: list[Sheet],
    rng: random.Random,
    progress: Callable[[int], None] = lambda done: None,
) -> Forecast:
    """Play copies of the fight from where it stands. `heroes` join one that has yet to begin."""
    party = _party(fight, heroes)
    _check(fight, party)
    start = pickle.dumps((replace(fight, game_rules=None), party))  # together, to share the sheets
    played: list[Fight] = []
    endings: list[list[Sheet]] = []
    effort = 0
    while len(played) < RUNS and effort * rules_of(fight).forecast_turn_cost < MAX_EFFORT:
        copy, sheets = pickle.loads(start)
        copy.game_rules = fight.game_rules
        effort += play_out(copy, sheets, _QuickDice(rng)) * (len(copy.combatants) + 10)
        played.append(copy)
        endings.append(sheets)
        if len(played) % 100 == 0:
            progress(len(played))
    lengths = sorted(run.round - max(1, fight.round) + 1 for run in played)
    system = rules_of(fight)
    return Forecast(
        runs=len(played),
        wins=fmean(run.beaten(hero=False) for run in played),
        undecided=fmean(not run.decided for run in played),
        rounds=lengths[len(lengths) // 2],
        usually=(lengths[len(lengths) // 10], lengths[len(lengths) * 9 // 10]),
        costs=tuple(
            _cost(system, hero, [run[place] for run in endings]) for place, hero in enumerate(party)
        ),
        assumed=f"{system.forecast_assumes} {system.forecast_ignores}",
    )


def play_out(fight: Fight, heroes: list[Sheet], dice: Dice) -> int:
    """Play until one side is beaten or the rounds run out. Returns the number of turns."""
    report = Report(is_read=False)
    if not fight.live:
        turns.begin(fight, heroes, dice, report)
    last, taken = fight.round + MAX_ROUNDS, 0
    system = rules_of(fight)
    while True:
        system.play_turn(fight, dice, report)
        taken += 1
        if fight.decided or fight.round >= last:
            system.play_aftermath(fight, dice, report)
            return taken
        turns.end_turn(fight, report, dice)


def _cost(system: FightSystem, hero: Sheet, ends: list[Sheet]) -> Cost:
    return Cost(
        hero.name,
        lost=fmean(system.harm_taken(sheet) - system.harm_taken(hero) for sheet in ends),
        falls=fmean(sheet.status != "up" for sheet in ends),
        dies=fmean(sheet.status == "dead" for sheet in ends),
    )
