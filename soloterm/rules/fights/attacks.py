"""One attack, by whichever rules the fight uses."""

from dataclasses import dataclass, replace
from fractions import Fraction

from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import old_school, yoma
from soloterm.rules.fights.report import Report, plus
from soloterm.rules.fights.sheet import BASIC_ATTACK, Technique
from soloterm.rules.fights.state import Combatant, Fight


@dataclass(frozen=True, slots=True)
class Attack:
    """Who attacks whom, and anything that stands in for the sheet's figures this once."""

    attacker: Combatant
    target: Combatant
    technique: Technique = BASIC_ATTACK
    bonus: int | None = None
    cost: int | None = None
    damage: str | None = None


def roll(fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
    attacker, target = attack.attacker, attack.target
    if attacker is target:
        raise Refusal(f"{attacker.name} would be attacking themselves. Name the attacker: by:NAME.")
    if not attacker.up:
        raise Refusal(f"{attacker.name} cannot attack ({attacker.sheet.status}). /done moves on.")
    if target.sheet.status in ("down", "dead", "fled"):
        raise Refusal(f"{target.name} is out of the fight ({target.sheet.status}).")
    if fight.system == "yoma":
        cost = attack.technique.cost if attack.cost is None else attack.cost
        technique = replace(attack.technique, cost=cost)
        yoma.attack(fight, attacker, target, technique, dice, report, attack.bonus)
    elif fight.system == "old-school":
        old_school.attack(fight, attacker, target, dice, report, attack.bonus, attack.damage)
    else:
        _free(attack, dice, report)
    attacker.opponent = target.handle
    attacker.attacked = attacker.handle in fight.acting


def chance(fight: Fight, attack: Attack) -> Fraction | None:
    """The exact chance to hit, before any defence. A free fight leaves hits to the player."""
    if fight.system == "yoma":
        bonus = yoma.bonus_of(attack.attacker, attack.technique, attack.bonus)
        need = yoma.defense_of(attack.target) - bonus
        return Fraction(sum(a + b >= need for a in range(1, 11) for b in range(1, 11)), 100)
    if fight.system == "old-school":
        bonus = old_school.combat_bonus(attack.attacker) if attack.bonus is None else attack.bonus
        need = old_school.TO_HIT - bonus - attack.target.sheet.armour_class
        return Fraction(sum(face >= need for face in range(1, 21)), 20)
    return None


def _free(attack: Attack, dice: Dice, report: Report) -> None:
    """Roll the sheet's `attack` dice, or a d20 and its bonus, for the player to judge."""
    sheet = attack.attacker.sheet
    notation = sheet.text("attack", "1d20")
    bonus = attack.bonus
    if bonus is None:
        figured = "attack" not in sheet.stats and not {"bonus", "hd"}.isdisjoint(sheet.stats)
        bonus = old_school.combat_bonus(attack.attacker) if figured else 0
    rolled = parse(notation).roll(dice, f"{sheet.name}'s attack")
    report.total = rolled.total + bonus
    working = f"{rolled.working}{plus(bonus)}"
    total = "" if working == str(report.total) else f" = {report.total}"
    report.say(f"{sheet.name} attacks {attack.target.name} · {notation}: {working}{total}")
