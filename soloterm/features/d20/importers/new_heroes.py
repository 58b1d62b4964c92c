"""Makes a hero of a character sheet, by the same words that a player would give to /hero."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from soloterm.engine import parser
from soloterm.engine.play import Play
from soloterm.engine.registry import Call
from soloterm.features.d20 import models
from soloterm.features.d20.bundled import Thing
from soloterm.features.d20.heroes.classes import SCORES, TOP_LEVEL
from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.importers.character_sheets import Character
from soloterm.features.d20.shapes import Spell
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key
from soloterm.rules.text import shorten
from soloterm.story.party.commands.lookup import party_of

_SMALL_COINS = {"ep": "electrum pieces", "sp": "silver pieces", "cp": "copper pieces"}
_GOLD_IN_PLATINUM = 10


def words_for(hero: Character) -> tuple[dict[str, str], list[str]]:
    """The options for /hero, and remarks. A number is written only if the rules give another."""
    if len(hero.classes) > 1:
        raise Refusal(
            f"{hero.name} has several classes ({', '.join(hero.classes)}), and a sheet here "
            "follows one. Write only the main class, with the whole level, and import it again."
        )
    level = hero.numbers.get("level", 1)
    if not 0 < level <= TOP_LEVEL:
        raise Refusal(f"{hero.name} has level {level}, and levels run from 1 to {TOP_LEVEL}.")
    stats: dict[str, int | str] = {"class": hero.classes[0], "level": level}
    stats |= {key: shorten(value, 40) for key, value in hero.words.items()} | hero.scores
    gear = {name.replace(",", ""): count for name, count in hero.gear.items() if count}
    gear |= {name: hero.coins[coin] for coin, name in _SMALL_COINS.items() if hero.coins.get(coin)}
    sheet = Sheet(hero.name, stats=stats, gear=gear, lists={"feats": hero.feats})
    sheet.lists |= {"spells": list(dict.fromkeys(hero.spells)), **_training(hero, Figures(sheet))}
    figures = Figures(sheet)
    written = {
        **{skill: (bonus, figures.skill(skill)) for skill, bonus in hero.skills.items()},
        **{f"{key}_save": (bonus, figures.save(key)) for key, bonus in hero.saves.items()},
        "ac": (hero.numbers.get("ac"), figures.armour_class),
        "dc": (hero.numbers.get("dc"), figures.dc),
    }
    differing = {key: pair for key, pair in written.items() if pair[0] not in (None, pair[1])}
    most = hero.numbers.get("max hp") or hero.numbers.get("hp") or figures.hit_points()
    now = min(most, hero.numbers.get("current hp", hero.numbers.get("hp", most)))
    words = {key: str(value) for key, value in stats.items()}
    words |= {key: str(own) for key, (own, _) in differing.items()}
    words |= {key: ", ".join(names) for key, names in sheet.lists.items() if names}
    words |= {"hp": str(most) if now == most else f"{now}/{most}"}
    words |= {"xp": str(hero.numbers["xp"])} if "xp" in hero.numbers else {}
    words |= {"gear": ", ".join(f"{name} x{n}" for name, n in gear.items())} if gear else {}
    remarks = [
        f"The sheet's {key.replace('_', ' ')} of {own} is kept, though the rules give {ours}."
        for key, (own, ours) in differing.items()
    ]
    return words, [*remarks, *_gaps(hero, figures)]


def _training(hero: Character, untrained: Figures) -> dict[str, list[str]]:
    """The skills, expertise and saves that the sheet names, or that its bonuses show."""
    skills, expertise, saves = [], list(hero.expertise), []
    for skill, bonus in hero.skills.items():
        own = replace(untrained.sheet, stats={**untrained.sheet.stats, skill: bonus or 0})
        times = 1 if bonus is None else Figures(own).training(skill)
        skills += [skill] * bool(times)
        expertise += [skill] * (times > 1 and skill not in expertise)
    for score, bonus in hero.saves.items():
        is_trained = bonus is None or bonus >= untrained.save(score) + untrained.proficiency
        saves += [score] * (is_trained and not untrained.is_proficient_in_save(score))
    return {"skills": skills, "expertise": expertise, "saves": saves}


def _gaps(hero: Character, figures: Figures) -> list[str]:
    missing = [key.upper() for key in SCORES if key not in hero.scores]
    missing += ["the level"] * ("level" not in hero.numbers)
    missing += ["hit points"] * hero.numbers.keys().isdisjoint(("hp", "max hp"))
    remarks = [f"The sheet does not give {', '.join(missing)}."] if missing else []
    slots = list(figures.hero_class.slots(figures.level).values()) if figures.hero_class else []
    if hero.slots and not all(str(count) in re.findall("[0-9]+", hero.slots) for count in slots):
        remarks.append(
            f"Spell slots follow the class, and not the sheet's “{shorten(hero.slots, 40)}”."
        )
    if hero.unread:
        remarks.append(f"Not read: {shorten(', '.join(hero.unread), 300)}.")
    return remarks


def gold_of(hero: Character) -> int:
    return hero.coins.get("gp", 0) + _GOLD_IN_PLATINUM * hero.coins.get("pp", 0)


def unknown_spells(play: Play, names: Iterable[str], also_imported: Sequence[Thing]) -> list[str]:
    coming = {name_key(thing.name) for thing in also_imported if isinstance(thing, Spell)}
    return [
        name
        for name in dict.fromkeys(names)
        if coming.isdisjoint((name_key(name), name_key(name.partition("'s ")[2])))
        and not models.find(play.db, Spell, name, keep_copy=False)
    ]


def add_hero(play: Play, hero: Character, also_imported: Sequence[Thing]) -> list[str]:
    """Add the hero to the party, and their gold to its purse. Returns the lines of a report."""
    if play.setting("fights") != "d20":
        raise Refusal(
            f"{hero.name} is a 5e character, and this campaign has no d20 fights. Type /set fights "
            "d20 first, or add as:journal to keep the sheet as a note."
        )
    if not hero.name:
        raise Refusal("The character sheet has no name. Put the name on its first line.")
    if any(name_key(each.name) == name_key(hero.name) for each in party_of(play).heroes):
        raise Refusal(f"{hero.name} is in the party already. Change them with /hero.")
    words, remarks = words_for(hero)
    lines = [parser.perform(play, Call("hero", {"name": hero.name, **words})).text, *remarks]
    if gold := gold_of(hero):
        lines.append(parser.perform(play, parser.read(play, f"/count gold +{gold}")).text)
    if unknown := unknown_spells(play, hero.spells, also_imported):
        lines.append(f"These spells have no rules until you import them: {', '.join(unknown)}.")
    return lines
