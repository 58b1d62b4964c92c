"""Damage, healing and conditions."""

from dataclasses import replace

from soloterm.rules.characters.sheet import Condition, Sheet, Status
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.systems import rules_of

MAX_CONDITIONS = 12
ROUNDS_IN_AN_HOUR = 600
OUTLASTS_A_FIGHT = 100
"""A condition that is given for this many rounds, or more, does not end with the fight."""


def hurt(fight: Fight, unit: Combatant, amount: int, report: Report) -> None:
    """Take HP or Wounds off."""
    sheet = unit.sheet
    if sheet.status == "dead":
        raise Refusal(f"{sheet.name} is already dead.")
    before, system = sheet.status, rules_of(fight)
    soaked = system.soak(sheet, amount)
    sheet.lost += amount - soaked
    settle(fight, sheet, unit.hero)
    if report.is_read:
        if before == "up" and not unit.up:
            unit.fell_in = fight.round
        spared = f" ({soaked} absorbed)" if soaked else ""
        _tell(fight, sheet, f"takes {system.harm(amount)}{spared}", before, report)


def heal(fight: Fight, unit: Combatant, amount: int, report: Report) -> None:
    """Give HP or Wounds back, up to full health."""
    sheet = unit.sheet
    if sheet.status == "dead":
        raise Refusal(f"{sheet.name} is dead. To bring them back, give them hp: with /hero.")
    before, healed = sheet.status, min(amount, sheet.lost)
    sheet.lost -= healed
    settle(fight, sheet, unit.hero)
    _tell(fight, sheet, f"recovers {healed}", before, report)


def settle(fight: Fight, sheet: Sheet, hero: bool) -> None:
    """Work the status out from the HP."""
    if sheet.max_hp is None or sheet.lost < sheet.max_hp:
        if sheet.status not in ("fled", "surrendered"):
            sheet.status = "up"
    else:
        rules_of(fight).fall(sheet, sheet.max_hp, hero)


def health_of(sheet: Sheet) -> str:
    """`3/8`, or the damage so far for a sheet with no HP."""
    if sheet.max_hp is None:
        return f"{sheet.lost} taken" if sheet.lost else ""
    return f"{sheet.hp}/{sheet.max_hp}"


def rounds_left(condition: Condition, fight: Fight, unit: Combatant) -> int | None:
    """How many more of its bearer's turns a condition covers.

    A turn under way counts, unless the condition was put on during it.
    """
    if condition.until is None:
        return None
    this_round = 1 if fight.live and not unit.finished else 0
    left = max(1, condition.until - fight.round + this_round)
    return min(left, condition.rounds or left)


def afflict(sheet: Sheet, name: str, until: int | None, rounds: int | None = None) -> None:
    """Add a condition, in place of one of the same name."""
    others = [held for held in sheet.conditions if held.name.casefold() != name.casefold()]
    if len(others) >= MAX_CONDITIONS:
        raise Refusal(f"{sheet.name} has {MAX_CONDITIONS} conditions, the limit. Lift one first.")
    sheet.conditions = [*others, Condition(name, until, rounds)]


def last_round(fight: Fight, unit: Combatant, rounds: int) -> int:
    """The round in which a condition put on now has lasted that many of its bearer's turns."""
    turn_to_come = fight.live and not unit.finished and unit.handle not in fight.acting
    return fight.round + rounds - 1 if turn_to_come else fight.round + rounds


def expire(fight: Fight, unit: Combatant, report: Report) -> None:
    """Lift the conditions whose time is up."""
    for condition in tuple(unit.sheet.conditions):
        if condition.until is not None and condition.until <= fight.round:
            unit.sheet.conditions.remove(condition)
            report.say(f"{unit.name} is no longer {condition.name}")


def pass_rounds(sheet: Sheet, rounds: int) -> list[str]:
    """Count down the conditions outside a fight, and give the names of those that end."""
    over = [held for held in sheet.conditions if held.until is not None and held.until <= rounds]
    sheet.conditions = [
        held if held.until is None else replace(held, until=held.until - rounds)
        for held in sheet.conditions
        if held not in over
    ]
    return [held.name for held in over]


def _tell(fight: Fight, sheet: Sheet, change: str, before: Status, report: Report) -> None:
    line = f"{sheet.name} {change} · {health_of(sheet) or 'unhurt'}"
    if sheet.status != before:
        line += f" · {sheet.status}"
    line = " · ".join([line, *rules_of(fight).health_marks(sheet)])
    report.health_line = len(report.lines)
    report.say(line, sheet.status if sheet.status in ("unconscious", "dead") else "")
