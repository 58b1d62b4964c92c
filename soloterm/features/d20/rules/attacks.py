"""Attack rolls."""

from dataclasses import replace
from fractions import Fraction

from soloterm.features.d20.rules.dying import CONCENTRATING, DeathSaves, summed, temporary_hp
from soloterm.features.d20.rules.numbers import armour_class, attack_bonus, damage_dice
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.pool import Pool
from soloterm.rules.dice.source import Dice
from soloterm.rules.dice.terms import Negative, Operation, Term
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Attack, Fight

_HELPLESS = ("paralysed", "paralyzed", "petrified", "stunned", "unconscious")
CANNOT_ATTACK = ("incapacitated", *_HELPLESS)
_ATTACKS_WELL = ("invisible",)
_ATTACKS_BADLY = ("blinded", "poisoned", "prone", "restrained")
_EASY_TO_HIT = ("blinded", "restrained", *_HELPLESS)
_HARD_TO_HIT = ("dodging", "invisible")


def held(sheet: Sheet, *names: str) -> list[str]:
    """Those of these conditions that the sheet has."""
    return [each.name for each in sheet.conditions if each.name.casefold() in names]


def helping(attack: Attack) -> list[str]:
    """The conditions that give an attack advantage."""
    return held(attack.attacker.sheet, *_ATTACKS_WELL) + held(attack.target.sheet, *_EASY_TO_HIT)


def hindering(attack: Attack) -> list[str]:
    """The conditions that give it disadvantage."""
    return held(attack.attacker.sheet, *_ATTACKS_BADLY) + held(attack.target.sheet, *_HARD_TO_HIT)


def roll_attack(fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
    """The d20, or two of them, and on a hit the damage dice."""
    attacker, target = attack.attacker, attack.target
    bonus, armour = _bonus_for(attack), armour_class(target.sheet)
    face, shown = _roll_d20(attack, dice)
    report.total = face + bonus
    working = f"{summed(shown, bonus, report.total)} vs AC {armour}{_causes(attack)}"
    if not _hits(face, bonus, armour):
        report.add(attack.line(working, "miss", " · natural 1" if face == 1 else ""), "miss")
        return
    critical = face == 20
    damage = parse(_damage_for(attack))
    if critical:
        damage = replace(damage, term=_dice_twice(damage.term))
    rolled = damage.roll(dice, f"{attacker.name}'s damage")
    amount = max(0, rolled.total)
    detail = f" · {damage.text}{', dice twice' if critical else ''}: {rolled.working}"
    report.add(attack.line(working, "critical hit" if critical else "hit", detail), "hit")
    if critical:
        report.outcomes.append("critical")
        if target.sheet.status == "unconscious" and amount > temporary_hp(target.sheet):
            target.sheet.state[DeathSaves].failures += 1  # the damage fails a second
    if amount:
        target.hurt_by = attacker.handle
    health.hurt(fight, target, amount, report)
    if amount and target.up and held(target.sheet, CONCENTRATING):
        needed = max(10, amount // 2)
        report.say(f"{target.name} needs a con save of {needed} to keep concentrating")


def hit_chance(attack: Attack) -> Fraction:
    bonus, armour = _bonus_for(attack), armour_class(attack.target.sheet)
    once = Fraction(sum(_hits(face, bonus, armour) for face in range(1, 21)), 20)
    return {"advantage": 1 - (1 - once) ** 2, "disadvantage": once**2}.get(_edge(attack), once)


def describe_attack(attack: Attack) -> str:
    """`+5 vs AC 13 with advantage, for 1d8+3`."""
    edge = f" with {_edge(attack)}" if _edge(attack) else ""
    armour = armour_class(attack.target.sheet)
    return (
        f"{_bonus_for(attack):+} vs AC {armour}{edge}{_causes(attack)}, for {_damage_for(attack)}"
    )


def _hits(face: int, bonus: int, armour: int) -> bool:
    return face == 20 or (face != 1 and face + bonus >= armour)


def _edge(attack: Attack) -> str:
    """`advantage`, `disadvantage`, or nothing where there is neither or both."""
    is_fallen = attack.target.sheet.status == "unconscious"
    advantage = attack.advantage or is_fallen or bool(helping(attack))
    if advantage == (attack.disadvantage or bool(hindering(attack))):
        return ""
    return "advantage" if advantage else "disadvantage"


def _causes(attack: Attack) -> str:
    """` (restrained)`: the conditions that bear on an attack."""
    parts = [", ".join(dict.fromkeys([*helping(attack), *hindering(attack)]))]
    if not (attack.advantage or attack.disadvantage):
        if held(attack.target.sheet, "prone"):
            parts.append("target prone: add adv within 5 feet, or else dis")
        if held(attack.attacker.sheet, "frightened"):
            parts.append("frightened: add dis if the cause is in sight")
    return f" ({'; '.join(filter(None, parts))})" if any(parts) else ""


def _roll_d20(attack: Attack, dice: Dice) -> tuple[int, str]:
    """The face that counts, and the faces as the log shows them."""
    purpose, edge = f"{attack.attacker.name}'s attack", _edge(attack)
    if not edge:
        face = dice.roll(20, purpose)
        return face, str(face)
    rolled = parse("2d20kh1" if edge == "advantage" else "2d20kl1").roll(dice, purpose)
    return rolled.total, rolled.working


def _bonus_for(attack: Attack) -> int:
    return attack_bonus(attack.attacker) if attack.bonus is None else attack.bonus


def _damage_for(attack: Attack) -> str:
    return attack.damage or damage_dice(attack.attacker.sheet)


def _dice_twice(term: Term) -> Term:
    """The same sum with each handful of dice rolled twice, and its plain numbers once."""
    if isinstance(term, Pool):
        return Operation(term, "+", term)
    if isinstance(term, Negative):
        return Negative(_dice_twice(term.term))
    if isinstance(term, Operation):
        return Operation(_dice_twice(term.left), term.sign, _dice_twice(term.right))
    return term
