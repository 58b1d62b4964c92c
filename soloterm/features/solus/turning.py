"""A cleric turns the undead. The numbers are those of the original game, which Solus adds to."""

from collections.abc import Iterator
from dataclasses import dataclass

from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health, turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.names import name_key

_KINDS = ("skeleton", "zombie", "ghoul", "wight", "wraith", "mumm", "spect", "vampire")
"""How the name of each kind of undead starts, from the weakest to the strongest."""
_HARDEST, _LEAST_ROLLED, _LEAST_SURVIVED = 11, 7, 3


@dataclass(slots=True)
class Turner:
    has_tried: bool = False


def rank_by_name(name: str) -> int:
    """From 1 for a skeleton to 8 for a vampire, or 0 for anything else."""
    words = name_key(name).replace("-", " ").split()
    ranks = (n for n, kind in enumerate(_KINDS, 1) for word in words if word.startswith(kind))
    return 0 if "spectator" in words else max(ranks, default=0)


def _rank(unit: Combatant) -> int:
    return unit.sheet.number("undead", rank_by_name(unit.name))


def _is_cleric(unit: Combatant) -> bool:
    return name_key(unit.sheet.text("class")) in ("cleric", "priest", "priestess")


def _within_power(fight: Fight, cleric: Combatant) -> list[tuple[int, Combatant]]:
    """The undead that this cleric could turn, weakest first, each with the total that it needs."""
    level = cleric.sheet.number("level", 1)
    undead = (unit for unit in fight.side(hero=not cleric.hero) if unit.up and _rank(unit))
    needed = ((_LEAST_ROLLED + 2 * (_rank(unit) - level), unit) for unit in undead)
    return sorted((pair for pair in needed if pair[0] <= _HARDEST), key=lambda pair: pair[0])


def _is_due(fight: Fight, unit: Combatant) -> bool:
    return not unit.attacked and (unit.handle in fight.acting or turns.is_about_to_act(fight, unit))


def ready_clerics(fight: Fight) -> Iterator[Combatant]:
    """The heroes whose turn it is, or is about to be, and who could turn some undead."""
    for unit in filter(_is_cleric, fight.side(hero=True)):
        can_try = unit.up and not unit.state[Turner].has_tried and _is_due(fight, unit)
        if can_try and _within_power(fight, unit):
            yield unit


def who_turns(fight: Fight, named: Combatant | None) -> Combatant:
    """The cleric named, or else the one best placed to try. Refuses if they cannot."""
    clerics = [unit for unit in ([named] if named else fight.side(hero=True)) if _is_cleric(unit)]
    if not clerics:
        who = f"{named.name} is not one" if named else "there is none in this fight"
        raise Refusal(f"Only a cleric can turn the undead, and {who}.")
    cleric = min(
        clerics, key=lambda unit: (not unit.up, unit.state[Turner].has_tried, unit.attacked)
    )
    cleric = next((unit for unit in ready_clerics(fight) if unit in clerics), cleric)
    if not cleric.up:
        raise Refusal(f"{cleric.name} is {cleric.sheet.status}, and cannot turn the undead.")
    if cleric.state[Turner].has_tried:
        raise Refusal(f"{cleric.name} has already tried to turn the undead in this fight.")
    if not any(unit.up and _rank(unit) for unit in fight.side(hero=not cleric.hero)):
        raise Refusal("No foe here is undead. /foe NAME undead:1 marks one as weak as a skeleton.")
    if not _within_power(fight, cleric):
        raise Refusal(f"These undead are too strong for {cleric.name} to turn at this level.")
    return cleric


def needs(fight: Fight, cleric: Combatant) -> str:
    """Such as `needs 7 or 9`."""
    totals = sorted({need for need, _ in _within_power(fight, cleric) if need >= _LEAST_ROLLED})
    return f"needs {' or '.join(map(str, totals))}" if totals else "needs no roll"


def turn(fight: Fight, cleric: Combatant, dice: Dice, report: Report) -> None:
    """2d6 against each kind's number, and then 2d6 for how many go. It spends the attack."""
    if turns.is_about_to_act(fight, cleric):
        turns.end_turn(fight, report, dice)
    undead, working, total = _within_power(fight, cleric), needs(fight, cleric), _LEAST_ROLLED - 1
    if undead[-1][0] >= _LEAST_ROLLED:
        report.total = sum(dice.roll(6, f"{cleric.name}'s turning") for _ in range(2))
        working, total = f"2d6: {report.total}, {working}", max(total, report.total)
    cleric.state[Turner].has_tried = True
    cleric.attacked = not cleric.finished or cleric.handle in fight.acting
    beaten = [(need, unit) for need, unit in undead if need <= total]
    if not beaten:
        report.say(f"{cleric.name} fails to turn the undead · {working}")
        return
    most = sum(dice.roll(6, "how many are turned") for _ in range(2))
    report.say(f"{cleric.name} turns the undead · {working} → up to {most} of them")
    for need, unit in beaten[:most]:
        if need < _LEAST_SURVIVED and unit.sheet.hp:
            health.hurt(fight, unit, unit.sheet.hp, report)
        else:
            turns.withdraw(fight, unit, "fled", report, dice)
