"""One attack, by whichever rules the fight uses."""

from fractions import Fraction

from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Attack, Fight
from soloterm.rules.fights.systems import system_named


def roll(fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
    attacker, target = attack.attacker, attack.target
    if attacker is target:
        raise Refusal(f"{attacker.name} would be attacking themselves. Name the attacker: by:NAME.")
    if not attacker.up:
        raise Refusal(f"{attacker.name} cannot attack ({attacker.sheet.status}). /done moves on.")
    if target.sheet.status in ("down", "dead", "fled"):
        raise Refusal(f"{target.name} is out of the fight ({target.sheet.status}).")
    system_named(fight.system).attack(fight, attack, dice, report)
    attacker.opponent = target.handle
    attacker.attacked = attacker.handle in fight.acting


def chance(fight: Fight, attack: Attack) -> Fraction | None:
    """The exact chance to hit, before a hero's answer. None if the system does not say."""
    return system_named(fight.system).chance(fight, attack)
