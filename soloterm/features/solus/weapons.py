"""An old-school attack with a weapon from the hero's pack, which deals that weapon's damage."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from soloterm.engine.arguments import Option
from soloterm.engine.phrases import SLOTS, Name, phrasebook
from soloterm.engine.play import Play
from soloterm.engine.registry import instead_of, rereading
from soloterm.engine.reply import Reply
from soloterm.features.solus.spells import is_old_school
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.state import Attack
from soloterm.rules.names import choose, name_key, quoted
from soloterm.store.models import settings
from soloterm.story.fights.commands import fights
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.lookup import party_of

USUAL_DAMAGE = "1d6"
BURNING_OIL = "1d8"


def _is_oil(item: str) -> bool:
    return item.lower() in ("oil", "oil flask", "oil flasks", "flask of oil", "flasks of oil")


def _listed_damage(play: Play) -> dict[str, str]:
    """The damage of each weapon for which the game's town gives one."""
    goods = settings.preset(play.db).data.get("town", {}).get("goods", {})
    sets = {name: good.get("set", {}) for name, good in goods.items() if isinstance(good, dict)}
    return {name_key(name): each["damage"] for name, each in sets.items() if "damage" in each}


def _weapons(play: Play, sheet: Sheet) -> list[str]:
    known = {*phrasebook().spellings["weapon"]["weapon"], *_listed_damage(play)}
    return [
        item
        for item in sheet.gear
        if _is_oil(item) or known & {name_key(item), *name_key(item).split()[-1:]}
    ]


def _party_weapons(play: Play, _: str = "") -> list[str]:
    carried = (item for sheet in party_of(play).living for item in _weapons(play, sheet))
    return list(dict.fromkeys(carried))


@SLOTS.add
def wielded(play: Play) -> Iterator[Name]:
    """The weapons that the party carries, by their whole names and last words."""
    for item in _party_weapons(play) if is_old_school(play) else ():
        yield from (Name(typed, typed) for typed in {item.lower(), item.lower().split()[-1]})


class WeaponArgs(fights.AttackArgs):
    weapon: Annotated[str, Option("WEAPON", _party_weapons)] = Field("", alias="with")


@rereading("attack")
def _weapon_in_words(play: Play, words: str) -> str | None:
    """`g3 with her sling` is `g3 with:sling`."""
    found = re.fullmatch(
        r"(?i)(?:(.+) )?with (?:(?:an?|my|his|her|their|the) )?([^:\[]+?)( \w+:.+| \[.+)?", words
    )
    if not (found and is_old_school(play)):
        return None
    is_carried = any(name_key(found[2]) in name_key(each) for each in _party_weapons(play))
    if not is_carried or lookup.exactly(party_of(play).fight.combatants, words):
        return None
    return f"/attack {found[1] or ''} with:{quoted(found[2])}{found[3] or ''}"


def _aimed(play: Play, args: WeaponArgs) -> Attack:
    """A weapon with no listed damage deals the sheet's, unless that belongs to another weapon."""
    attack = fights.aimed(play, party_of(play).fight, args, args.weapon)
    sheet, listed = attack.attacker.sheet, _listed_damage(play)
    carried = _weapons(play, sheet)
    if _is_oil(args.weapon) and not any(map(_is_oil, carried)):
        raise Refusal(f"{sheet.name} has no oil. Name a hero who has some with by:NAME.")
    if not (args.weapon and carried):
        return attack
    weapon = choose(args.weapon, carried, str, f"weapon of {sheet.name}'s")
    if _is_oil(weapon):
        return replace(attack, using=weapon, damage=attack.damage or BURNING_OIL)
    is_anothers = sheet.text("damage") in (listed.get(name_key(each)) for each in carried)
    damage = listed.get(name_key(weapon)) or (USUAL_DAMAGE if is_anothers else None)
    return replace(attack, using=weapon, damage=attack.damage or damage)


def _preview(play: Play, args: WeaponArgs) -> str:
    return fights.preview_aimed(play, args, lambda: _aimed(play, args))


@instead_of("attack", when=is_old_school, preview=_preview)
def attack(play: Play, args: WeaponArgs) -> Reply:
    """Roll an attack, by whoever's turn it is or by:NAME. With no target, it is the last one.

    with: names a weapon in the hero's pack, and rolls that weapon's damage. bonus: and damage:
    replace the sheet's numbers for this one attack, and take any sum, such as bonus:5+1d4.
    """
    aimed = _aimed(play, args)
    if _is_oil(aimed.using):
        gear = aimed.attacker.sheet.gear
        gear[aimed.using] -= 1
        if not gear[aimed.using]:
            del gear[aimed.using]
    return fights.roll_attack(play, party_of(play), aimed)
