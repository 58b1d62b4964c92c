"""Experience and levels for old-school heroes. Every figure is ours."""

from typing import NamedTuple

from soloterm.rules.characters.sheet import Sheet

XP_PER_HIT_DIE = 25
LAST_DOUBLING = 9
"""The XP needed doubles with each level up to this one. Each later level costs as much again."""


class Advancement(NamedTuple):
    """The XP that a class needs for second level, and the sides of its hit die."""

    second_level: int
    hit_die: int


ANY_OTHER = Advancement(1000, 6)
CLASSES = {
    Advancement(1000, 8): ("fighter", "fighting-man", "warrior", "paladin", "ranger", "barbarian"),
    Advancement(1100, 8): ("dwarf",),
    Advancement(900, 6): ("cleric", "priest", "druid"),
    Advancement(800, 4): ("thief", "rogue"),
    Advancement(1200, 4): ("magic-user", "mu", "mage", "wizard", "illusionist"),
}


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))


def advancement(sheet: Sheet) -> Advancement:
    calling = _letters(sheet.text("class"))
    fitting = (found for found, names in CLASSES.items() if calling in map(_letters, names))
    return next(fitting, ANY_OTHER)


def next_level(sheet: Sheet) -> int:
    return sheet.number("level", 1) + 1


def first_spell(sheet: Sheet) -> str:
    """The spell that the next level brings to a cleric, who has none at first level."""
    has_spells = sheet.lists.get("spells") or sheet.text("spells")
    return "Cure light wounds" if is_of_class(sheet, "cleric") and not has_spells else ""


def is_of_class(sheet: Sheet, name: str) -> bool:
    """Whether a hero has this class, by any of its names. A priest is a cleric."""
    fitting = next((names for names in CLASSES.values() if name in names), (name,))
    return _letters(sheet.text("class")) in map(_letters, fitting)


def xp_needed(sheet: Sheet) -> int:
    """The total that brings a hero to their next level."""
    level = next_level(sheet)
    doubled = advancement(sheet).second_level << max(0, min(level, LAST_DOUBLING) - 2)
    return doubled * (1 + max(0, level - LAST_DOUBLING))


def can_gain_a_level(sheet: Sheet) -> bool:
    return sheet.status != "dead" and sheet.number("xp") >= xp_needed(sheet)


def xp_for_beating(foe: Sheet) -> int:
    return XP_PER_HIT_DIE * max(1, foe.hit_dice)
