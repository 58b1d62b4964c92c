"""Attacks by d20 against armour class, and the heroic mode's smaller damage."""

from soloterm.rules.dice.notation import Roll, parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Report, plus
from soloterm.rules.fights.state import Combatant, Fight

TO_HIT = 20

_SIXTHS_OF_LEVEL = {
    **dict.fromkeys(("fighter", "fightingman", "warrior", "paladin", "ranger", "barbarian"), 6),
    **dict.fromkeys(("dwarf", "elf", "halfling"), 6),
    **dict.fromkeys(("cleric", "thief", "priest", "druid", "rogue"), 4),
    **dict.fromkeys(("magicuser", "mu", "mage", "wizard", "illusionist"), 3),
}


def combat_bonus(unit: Combatant) -> int:
    """The sheet's own bonus, or else one from class and level, or a monster's Hit Dice."""
    sheet = unit.sheet
    if "bonus" in sheet.stats:
        return sheet.number("bonus")
    if not unit.hero and ("hd" in sheet.stats or "class" not in sheet.stats):
        return sheet.hit_dice
    calling = "".join(filter(str.isalpha, sheet.text("class").casefold()))
    return sheet.number("level") * _SIXTHS_OF_LEVEL.get(calling, 0) // 6


def heroic_damage(roll: Roll) -> int:
    """Convert each die. A modifier goes on the highest die first."""
    faces = sorted(roll.kept) or [0]
    faces[-1] += roll.total - sum(faces)
    return sum(0 if face <= 1 else 1 if face <= 5 else 2 if face <= 9 else 4 for face in faces)


def attack(
    fight: Fight,
    attacker: Combatant,
    target: Combatant,
    dice: Dice,
    report: Report,
    bonus: int | None = None,
    damage: str | None = None,
) -> None:
    """The d20, and on a hit the damage dice."""
    bonus = combat_bonus(attacker) if bonus is None else bonus
    armour = target.sheet.armour_class
    face = dice.roll(20, f"{attacker.name}'s attack")
    report.total = face + bonus + armour
    line = f"{attacker.name} attacks {target.name} · {face}{plus(bonus)} + AC {armour}"
    if report.total < TO_HIT:
        report.say(f"{line} = {report.total} → miss", "miss")
        return
    notation = damage or attacker.sheet.text("damage", "1d6")
    roll = parse(notation).roll(dice, f"{attacker.name}'s damage")
    amount = heroic_damage(roll) if fight.heroic else max(0, roll.total)
    converted = f" (heroic: {amount})" if fight.heroic else ""
    report.say(f"{line} = {report.total} → hit · {notation}: {roll.working}{converted}", "hit")
    if amount:
        target.hurt_by = attacker.handle
    health.hurt(target.sheet, amount, fight.system, target.hero, report)
