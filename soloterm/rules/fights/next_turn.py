"""Ending a turn and playing the next in one step, so that a turn costs one key."""

from soloterm.rules.dice.source import Dice
from soloterm.rules.fights import attacks, foes, turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Attack, Combatant, Fight
from soloterm.rules.fights.systems import system_named
from soloterm.rules.tables.model import Tables


def play(fight: Fight, dice: Dice, tables: Tables, report: Report) -> Attack | None:
    """Play the turn that has just begun. Returns the attack made, unless a script made it."""
    foes.act(fight, dice, tables, report)
    if fight.tactics == "script":
        _play_scripted_foes(fight, dice, tables, report)
        return None
    if system_named(fight.system).is_waiting(fight):
        return None
    for unit in map(fight.__getitem__, fight.acting):
        if target := plain_target(fight, unit):
            attack = Attack(unit, target)
            attacks.roll(fight, attack, dice, report)
            return attack
    return None


def plain_target(fight: Fight, unit: Combatant) -> Combatant | None:
    """Whom a turn would simply attack. A hero who has Energy to share out is left to choose."""
    system = system_named(fight.system)
    attacks_now = system.by_initiative if unit.hero else unit.intent and unit.intent.target
    if attacks_now and unit.up and system.can_attack(fight, unit):
        return fight.target_of(unit)
    return None


def next_by_initiative(fight: Fight) -> Combatant | None:
    """Who follows those now acting, in this round or at the top of the next."""
    system = system_named(fight.system)
    able = [unit for unit in fight.combatants if unit.up or system.is_dying(unit.sheet)]
    to_come = [unit for unit in able if not unit.finished and unit.handle not in fight.acting]
    return next(iter(to_come or able), None)


def _play_scripted_foes(fight: Fight, dice: Dice, tables: Tables, report: Report) -> None:
    """Go on until the player has a choice: a hero's turn, or a hit that could be turned."""
    system = system_named(fight.system)
    last_round = fight.round + 1  # heroes with no Energy never get a turn to stop at
    while fight.active and not fight.active.hero and fight.round <= last_round:
        if system.is_waiting(fight):
            system.answer_if_forced(fight, report)
            if system.is_waiting(fight):
                return
        elif fight.decided:
            return
        else:
            turns.end_turn(fight, report)
        foes.act(fight, dice, tables, report)
