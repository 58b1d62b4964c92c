"""The figures that follow from a sheet: its modifiers, AC, attacks, saves and spellcasting."""

from soloterm.rules.characters import layout
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.state import Combatant

_SKILLS_BY_SCORE = {
    "str": ("athletics",),
    "dex": ("acrobatics", "sleight", "stealth"),
    "int": ("arcana", "history", "investigation", "nature", "religion"),
    "wis": ("animals", "insight", "medicine", "perception", "survival"),
    "cha": ("deception", "intimidation", "performance", "persuasion"),
}
SKILLS = {skill: score for score, skills in _SKILLS_BY_SCORE.items() for skill in skills}
PLAIN_WEAPON = "1d6"
MOST_ATTACKS = 10


def modifier(sheet: Sheet, score: str) -> int:
    """A missing score is 10."""
    return layout.modifier(sheet.number(score, 10))


def armour_class(sheet: Sheet) -> int:
    """Ascending AC, by either key. With no armour it is 10 and dex."""
    return sheet.number("aac", sheet.number("ac", 10 + modifier(sheet, "dex")))


def attack_bonus(unit: Combatant) -> int:
    """The sheet's own, or proficiency and the better of str and dex, or a monster's by Hit Dice."""
    sheet = unit.sheet
    if "bonus" in sheet.stats:
        return sheet.number("bonus")
    if not unit.hero and not _fighting_scores(sheet):
        return 3 + sheet.hit_dice // 2
    level = sheet.number("level", 1 if unit.hero else sheet.hit_dice)
    proficiency = 2 + (max(1, level) - 1) // 4
    return proficiency + _fighting_modifier(sheet)


def attacks_a_turn(sheet: Sheet) -> int:
    return max(1, min(MOST_ATTACKS, sheet.number("attacks")))


def damage_dice(sheet: Sheet) -> str:
    """The sheet's `damage` as written, or else its weapon's dice and the better of str and dex."""
    if "damage" in sheet.stats:
        return sheet.text("damage")
    return with_modifier(weapon_dice(sheet) or PLAIN_WEAPON, _fighting_modifier(sheet))


def weapon_dice(sheet: Sheet) -> str:
    """The sheet's `weapon`, if that is dice and not a name."""
    if "weapon" not in sheet.stats:
        return ""
    try:
        return parse(sheet.text("weapon")).text
    except Refusal:
        return ""


def with_modifier(dice: str, added: int) -> str:
    return f"{dice}{added:+}" if added else dice


def _fighting_scores(sheet: Sheet) -> list[str]:
    return [score for score in ("str", "dex") if score in sheet.stats]


def _fighting_modifier(sheet: Sheet) -> int:
    return max((modifier(sheet, score) for score in _fighting_scores(sheet)), default=0)
