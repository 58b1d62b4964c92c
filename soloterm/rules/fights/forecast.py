"""Plays a fight out many times, by the rules that play it for real."""

import pickle
import random
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import fate, old_school, script, turns, yoma
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.sheet import Sheet
from soloterm.rules.fights.state import Combatant, Fight

RUNS = 1000
MAX_ROUNDS = 100
MAX_EFFORT = 4_000_000
"""Turns times combatants, over all runs: a vast fight gets fewer runs instead of a long wait."""

_ASSUMED = {
    "old-school": "Everyone attacks every turn: heroes the weakest foe, foes a hero at random.",
    "yoma": "Foes follow the script. Heroes do too, against the weakest foe; they defend when "
    "that turns a hit, and keep Fate for the last save.",
}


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


def _check(fight: Fight, heroes: list[Sheet]) -> None:
    """Refuse a fight that cannot be played out."""
    if fight.system == "free":
        raise Refusal("A free fight has no rules to play out. Try /set fights old-school, or yoma.")
    party = [unit.sheet for unit in fight.standing(hero=True)] if fight.live else heroes
    party = [sheet for sheet in party if sheet.status == "up"]
    if not party or not fight.standing(hero=False):
        raise Refusal("A forecast needs a hero and a foe who are up. Add them with /hero and /foe.")
    for sheet in party:
        if sheet.max_hp is None:
            raise Refusal(f"{sheet.name} has no HP to lose. Give some with /hero and hp:N.")


def forecast(
    fight: Fight,
    heroes: list[Sheet],
    rng: random.Random,
    progress: Callable[[int], None] = lambda done: None,
) -> Forecast:
    """Play copies of the fight from where it stands. `heroes` join one that has yet to begin."""
    _check(fight, heroes)
    start = pickle.dumps((fight, heroes))
    party = [unit.sheet for unit in fight.standing(hero=True)] if fight.live else heroes
    lost_before = {sheet.name: sheet.lost for sheet in party if sheet.status == "up"}
    played: list[Fight] = []
    effort = 0
    while len(played) < RUNS and effort < MAX_EFFORT:
        copy, sheets = pickle.loads(start)
        effort += play_out(copy, sheets, _QuickDice(rng)) * (len(copy.combatants) + 10)
        played.append(copy)
        if len(played) % 100 == 0:
            progress(len(played))
    lengths = sorted(run.round - max(1, fight.round) + 1 for run in played)
    return Forecast(
        runs=len(played),
        wins=fmean(run.beaten(hero=False) for run in played),
        undecided=fmean(not run.decided for run in played),
        rounds=lengths[len(lengths) // 2],
        usually=(lengths[len(lengths) // 10], lengths[len(lengths) * 9 // 10]),
        costs=tuple(_cost(name, lost, played) for name, lost in lost_before.items()),
        assumed=f"{_ASSUMED[fight.system]} Nobody flees or heals, and conditions do nothing.",
    )


def play_out(fight: Fight, heroes: list[Sheet], dice: Dice) -> int:
    """Play until one side is beaten or the rounds run out. Returns the number of turns."""
    report = Report()
    if not fight.live:
        turns.begin(fight, heroes, dice, report)
    last, taken = fight.round + MAX_ROUNDS, 0
    play_turn = _breath if fight.system == "yoma" else _turn
    while True:
        play_turn(fight, dice, report)
        taken += 1
        if fight.decided or fight.round >= last:
            return taken
        turns.end_turn(fight, report)


def _turn(fight: Fight, dice: Dice, report: Report) -> None:
    for unit in map(fight.__getitem__, fight.acting):
        if unit.up and not unit.attacked and (enemies := fight.standing(not unit.hero)):
            target = _weakest(enemies) if unit.hero else dice.pick(enemies)
            old_school.attack(fight, unit, target, dice, report)


def _breath(fight: Fight, dice: Dice, report: Report) -> None:
    script.run(fight, dice, report)
    while blow := fight.waiting:
        defences = yoma.answers(fight, blow)
        if defences and yoma.turns(blow, defences[0]):
            yoma.defend(fight, defences[0], report)
        elif yoma.can_save(fight, blow):
            fate.save(fight, report)
        else:
            yoma.take(fight, report)
        script.run(fight, dice, report)
    unit = fight.active
    while unit and unit.hero and unit.up:
        technique = script.choose(fight, unit, yoma.budget(fight, unit))
        if technique is None:
            return
        script.perform(fight, unit, technique, _weakest(fight.standing(hero=False)), dice, report)


def _weakest(units: list[Combatant]) -> Combatant:
    return min(units, key=lambda unit: unit.sheet.hp or 0)


def _cost(name: str, lost_before: int, played: list[Fight]) -> Cost:
    ends = [unit.sheet for run in played for unit in run.side(hero=True) if unit.name == name]
    return Cost(
        name,
        lost=fmean(sheet.lost - lost_before for sheet in ends),
        falls=fmean(sheet.status != "up" for sheet in ends),
        dies=fmean(sheet.status == "dead" for sheet in ends),
    )
