"""Whose turn it is: by initiative, or as the fight's system decides."""

from soloterm.rules.characters.sheet import Sheet, Status
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health, roster
from soloterm.rules.fights.report import Line, Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.systems import system_named
from soloterm.rules.names import quoted


def begin(fight: Fight, heroes: list[Sheet], dice: Dice, report: Report) -> None:
    """Start with every hero who is up. Initiative is rolled for heroes, then foes, as added."""
    if fight.live:
        raise Refusal("A fight is already under way. /foe adds to it, and /endfight ends it.")
    for sheet in heroes:
        if sheet.status == "up":
            roster.add_hero(fight, sheet, dice, heroes)
    if not any(unit.up for unit in fight.combatants):
        raise Refusal("There is nobody to fight. Add someone with /hero NAME or /foe NAME.")
    fight.round = 1
    roster.enter(fight, fight.combatants[:], dice)
    for caution, name in _armour_cautions(fight).items():
        report.say(f"Note, for {name}: {caution}.")
    system = system_named(fight.system)
    for unit in fight.side(hero=True):
        if system.judges_hits and unit.sheet.max_hp is None:
            remedy = f"Give {system.health_unit} with /hero {quoted(unit.name)} hp:N"
            report.say(f"Note: {unit.name} cannot fall. {remedy}.")
    if system.by_initiative:
        order = ", ".join(f"{unit.name} ({unit.initiative})" for unit in fight.combatants)
        report.say(f"Initiative: {order}")
    report.add(Line("Round 1", kind="round"))
    _next_turn(fight, report)


def _armour_cautions(fight: Fight) -> dict[str, str]:
    """Each warning about AC, and whose it is. A sheet may have been written under other rules."""
    return {
        caution: unit.group or unit.name
        for unit in fight.combatants
        for key, caution in system_named(fight.system).cautions(unit.sheet)
        if key == "ac"
    }


def end_turn(fight: Fight, report: Report) -> None:
    """Pass the turn on."""
    system = system_named(fight.system)
    system.refuse_if_waiting(fight)
    for handle in fight.acting:
        unit = fight[handle]
        unit.intent, unit.attacked = None, False
        if system.by_initiative:
            unit.finished = True
            health.expire(fight, unit, report)
        system.end_turn(fight, unit, report)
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
    system_named(fight.system).step_out(fight, unit)
    if unit.handle in fight.acting:
        fight.acting.remove(unit.handle)
        if not fight.acting:
            _next_turn(fight, report, new_round=not fight.decided)


def _next_turn(fight: Fight, report: Report, new_round: bool = True) -> None:
    system, fight.acting = system_named(fight.system), []
    unit = system.due(fight)
    if unit is None and new_round and _can_go_on(fight):
        _next_round(fight, report)
        unit = system.due(fight)
    system.pass_turn(fight, unit)
    if unit is None:
        return
    fight.acting = [unit.handle]
    if fight.shared_turns and system.by_initiative and not unit.hero:
        kin = roster.group_of(fight, unit.group)
        fight.acting = [other.handle for other in kin if other.up and not other.finished]


def _can_go_on(fight: Fight) -> bool:
    """A new round needs someone up."""
    foes_alone = system_named(fight.system).foes_act_alone and fight.first_standing(hero=False)
    return bool(fight.first_standing(hero=True) or foes_alone)


def _next_round(fight: Fight, report: Report) -> None:
    system = system_named(fight.system)
    for unit in fight.combatants:
        health.expire(fight, unit, report)
        unit.finished = False
        system.new_round(unit)
    fight.round += 1
    report.add(Line(f"Round {fight.round}", kind="round"))
