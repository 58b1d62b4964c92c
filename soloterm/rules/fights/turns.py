"""Whose turn it is: by initiative, or in a yoma fight by Energy."""

from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health, roster, script, yoma
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.sheet import Sheet, Status
from soloterm.rules.fights.state import BREATH, Combatant, Fight


def begin(fight: Fight, heroes: list[Sheet], dice: Dice, report: Report) -> None:
    """Start with every hero who is up. Initiative is rolled for heroes, then foes, as added."""
    if fight.live:
        raise Refusal("A fight is already under way. /foe adds to it, and /endfight ends it.")
    for sheet in heroes:
        if sheet.status == "up":
            roster.add_hero(fight, sheet, dice)
    if not any(unit.up for unit in fight.combatants):
        raise Refusal("There is nobody to fight. Add someone with /hero NAME or /foe NAME.")
    fight.round = 1
    roster.enter(fight, fight.combatants[:], dice)
    if fight.system != "yoma":
        order = ", ".join(f"{unit.name} ({unit.initiative})" for unit in fight.combatants)
        report.say(f"Initiative: {order}")
    report.say("Round 1")
    _next_turn(fight, report)


def end_turn(fight: Fight, report: Report) -> None:
    """Pass the turn on. A breath in which nothing was spent gives up the rest of the round."""
    yoma.refuse_if_waiting(fight)
    for handle in fight.acting:
        unit = fight[handle]
        unit.intent, unit.attacked = None, False
        if fight.system != "yoma":
            unit.finished = True
            health.expire(fight, unit, report)
        elif fight.breath == 0:
            unit.finished = True
            if unit.hero and unit.up:
                report.say(f"{unit.name} holds {unit.energy} Energy until the round ends")
    _next_turn(fight, report)


def withdraw(fight: Fight, unit: Combatant, status: Status, report: Report) -> None:
    """Someone flees or surrenders, which ends their turn."""
    if not unit.up:
        raise Refusal(f"{unit.name} is out of the fight already ({unit.sheet.status}).")
    unit.sheet.status = status
    report.say(f"{unit.name} {'flees' if status == 'fled' else 'surrenders'}")
    unit.finished = unit.finished or unit.handle in fight.acting
    _step_out(fight, unit, report)


def rejoin(unit: Combatant, report: Report) -> None:
    """Someone who fled or surrendered fights again."""
    if unit.sheet.status not in ("fled", "surrendered"):
        raise Refusal(f"{unit.name} has neither fled nor surrendered.")
    unit.sheet.status = "up"
    report.say(f"{unit.name} rejoins the fight")


def remove(fight: Fight, unit: Combatant, report: Report) -> None:
    """Take someone off the tracker. If it was their turn, the next in order acts."""
    fight.combatants.remove(unit)
    if unit.hero and unit.sheet.status in ("fled", "surrendered"):
        unit.sheet.status = "up"
    for other in fight.combatants:
        other.opponent = "" if other.opponent == unit.handle else other.opponent
        other.hurt_by = "" if other.hurt_by == unit.handle else other.hurt_by
    fight.threat = "" if fight.threat == unit.handle else fight.threat
    report.say(f"{unit.name} leaves the fight" if fight.live else f"{unit.name} is gone")
    _step_out(fight, unit, report)


def _step_out(fight: Fight, unit: Combatant, report: Report) -> None:
    unit.intent, unit.attacked = None, False
    if fight.waiting and unit.handle in (fight.waiting.attacker, fight.waiting.target):
        fight.waiting = None
    if unit.handle in fight.acting:
        fight.acting.remove(unit.handle)
        if not fight.acting:
            _next_turn(fight, report, new_round=not fight.decided)


def _next_turn(fight: Fight, report: Report, new_round: bool = True) -> None:
    fight.acting, fight.breath, fight.amendable = [], 0, None
    unit = _due(fight)
    if unit is None and new_round and _can_go_on(fight):
        _next_round(fight, report)
        unit = _due(fight)
    if unit is None:
        return
    unit.fumbled = False
    fight.acting = [unit.handle]
    if fight.shared_turns and fight.system != "yoma" and not unit.hero:
        kin = roster.group_of(fight, unit.group)
        fight.acting = [other.handle for other in kin if other.up and not other.finished]


def _can_go_on(fight: Fight) -> bool:
    """A new round needs someone up. Yoma have nothing to spend Energy on without a hero."""
    foes_alone = fight.system != "yoma" and fight.first_standing(hero=False)
    return bool(fight.first_standing(hero=True) or foes_alone)


def _due(fight: Fight) -> Combatant | None:
    """The next in order, or in a yoma fight the one with most Energy who can spend any."""
    due = None
    for unit in fight.combatants:
        if unit.finished or unit.sheet.status != "up":
            continue
        if fight.system != "yoma":
            return unit
        ahead = due is None or (unit.energy, unit.hero) > (due.energy, due.hero)
        if ahead and _can_spend(fight, unit):
            due = unit
    return due


def _can_spend(fight: Fight, unit: Combatant) -> bool:
    if unit.hero:
        return unit.energy > 0
    return script.choose(fight, unit, min(BREATH, unit.energy)) is not None


def _next_round(fight: Fight, report: Report) -> None:
    for unit in fight.combatants:
        health.expire(fight, unit, report)
        unit.finished = False
        if fight.system == "yoma":
            yoma.refill(unit)
    fight.round += 1
    report.say(f"Round {fight.round}")
