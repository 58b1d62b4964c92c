"""A monster as a foe: its sheet, its XP, its style of tactics, and the words of its traits."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from soloterm.features.d20.heroes.classes import short_name
from soloterm.features.d20.rules import effects
from soloterm.features.d20.rules.kept import Explained, StatBlock
from soloterm.features.d20.shapes import CONDITIONS, SCORES, Monster, Spell, Trait
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight

_XP_BELOW_1 = {"0": 10, "1/8": 25, "1/4": 50, "1/2": 100}
_XP_FROM_1 = (
    200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10000, 11500, 13000,
    15000, 18000, 20000, 22000, 25000, 33000, 41000, 50000, 62000, 75000, 90000, 105000, 120000,
    135000, 155000,
)  # fmt: skip
XP_BY_CHALLENGE = _XP_BELOW_1 | {str(cr): xp for cr, xp in enumerate(_XP_FROM_1, 1)}
_SOURCES = {
    "ac": ("ac", "aac", "dex"),
    "bonus": ("bonus", "str", "dex"),
    "damage": ("damage", "weapon"),
}
_PLAYED_TRAITS = (
    *("Pack Tactics", "Magic Resistance", "Magic Weapons", "Undead Fortitude", "Blood Frenzy"),
    *("Reckless", "Evasion", "Legendary Resistance", "Regeneration", "Relentless", "Brave"),
    *("Martial Advantage", "Sneak Attack", "Gnome Cunning", "Fey Ancestry", "Dark Devotion"),
)


def xp_of(monster: Monster) -> int:
    return XP_BY_CHALLENGE.get(monster.cr, 0) if monster.xp is None else monster.xp


def foe_xp(sheet: Sheet) -> int | None:
    """The XP on a foe's sheet, or else that of its `cr`."""
    return sheet.number("xp") if "xp" in sheet.stats else XP_BY_CHALLENGE.get(sheet.text("cr"))


def challenge_of(monster: Monster) -> Fraction:
    return Fraction(monster.cr) if monster.cr in XP_BY_CHALLENGE else Fraction(0)


def style_of(monster: Monster) -> str:
    """Its own style of tactics, or else one that follows from its type, wits and training."""
    scores = dict(zip(SCORES, monster.scores, strict=False))
    wits, is_nimble = scores.get("int", 10), scores.get("dex", 10) > scores.get("str", 10)
    if monster.style:
        return monster.style
    if monster.type in ("undead", "construct", "ooze", "plant") and wits <= 6:
        return "mindless"
    if "swarm" in monster.type:
        return "mindless"
    if challenge_of(monster) <= Fraction(1, 4) and monster.size.lower() in ("tiny", "small"):
        return "cowardly"
    if is_nimble and "stealth" in monster.skills:
        return "sneaky"
    is_trained = (
        monster.casting or monster.alignment.lower().startswith("lawful") or monster.ac >= 16
    )
    is_a_soldier = monster.type.startswith(("humanoid", "celestial", "fiend", "fey", "undead"))
    return "disciplined" if wits >= 10 and is_trained and is_a_soldier else "brute"


def sheet_of(monster: Monster, spells: Iterable[Spell] = ()) -> Sheet:
    """A new foe. Its figures are ordinary stats, so that the player can change any of them."""
    stats: dict[str, int | str] = {"ac": monster.ac, "cr": monster.cr, "xp": xp_of(monster)}
    stats |= {"type": monster.type, "style": style_of(monster)}
    stats |= dict(zip(SCORES, monster.scores, strict=False))
    stats |= {} if monster.initiative is None else {"init": monster.initiative}
    stats |= {f"{score}_save": bonus for score, bonus in monster.saves.items()}
    stats |= {short_name(skill).replace(" ", "_"): n for skill, n in monster.skills.items()}
    defences = {
        "resist": monster.resistances,
        "immune": (*monster.immunities, *monster.condition_immunities),
        "vulnerable": monster.vulnerabilities,
    }
    for key, entries in defences.items():
        stats[key] = ", ".join(entry.replace(",", "") for entry in entries)
    sheet = Sheet(monster.name, max(1, monster.hp))
    sheet.stats = {key: value for key, value in stats.items() if value != ""}
    playable = (s for s in spells if s.action.is_played and s.action.cost != "long")
    brief = tuple(replace(s, action=replace(s.action, text=""), credit="") for s in playable)
    sheet.state[StatBlock] = StatBlock(replace(monster, about=""), brief)
    return sheet


def guessed_keys(sheet: Sheet) -> list[str]:
    """The figures of a foe with no stat block that nothing on its sheet gives."""
    if sheet.state[StatBlock].monster or "class" in sheet.stats:
        return []
    lacking = [key for key, sources in _SOURCES.items() if sheet.stats.keys().isdisjoint(sources)]
    return ["hp"] * (sheet.hp_from_hd and "hd" not in sheet.stats) + lacking


def spell_names(monster: Monster) -> list[str]:
    casting = monster.casting
    return [*dict.fromkeys([*casting.spells, *casting.innate])] if casting else []


def is_a_condition(word: str) -> bool:
    return effects.spelt(word) in CONDITIONS


def rises_again(sheet: Sheet) -> bool:
    """Whether it regenerates even from 0 HP, as a troll does, which only acid and fire stop."""
    regeneration = effects.trait(sheet, "Regeneration")
    return regeneration is not None and set(regeneration.types) == {"acid", "fire"}


def is_played(trait: Trait) -> bool:
    needs_a_figure = trait.name.startswith(("Regeneration", "Relentless", "Martial", "Sneak"))
    has_its_figure = bool(trait.amount or trait.dice) or not needs_a_figure
    return trait.name.startswith(_PLAYED_TRAITS) and has_its_figure


def is_first_time(fight: Fight, unit: Combatant, about: str) -> bool:
    """Whether this has yet to be explained in this fight, for this kind of combatant."""
    names, name = fight.state[Explained].names, f"{unit.group or unit.name}: {about}"
    if name in names:
        return False
    names += [name] * fight.live
    return True


def show_traits(fight: Fight, unit: Combatant, moment: str, report: Report) -> None:
    """Show the traits that the player has to rule on now: whole at first, and then by name."""
    monster = unit.sheet.state[StatBlock].monster
    for trait in monster.traits if monster and report.is_read else ():
        if trait.when == moment and not is_played(trait):
            if is_first_time(fight, unit, trait.name):
                report.say(f"Yours to rule, {unit.name}'s {trait.name}: {trait.text}")
            elif moment in ("death", "hurt"):
                report.say(f"Yours to rule: {unit.name}'s {trait.name}")
