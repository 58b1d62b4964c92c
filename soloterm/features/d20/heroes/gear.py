"""Telling which of the things that a hero carries are weapons and armour."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from soloterm.content.data_files import read_data
from soloterm.features.d20.heroes.classes import plain
from soloterm.features.d20.shapes import Item

_PLUS = re.compile(r"\+([1-3])\b")
_KIND_OF_MAGIC = re.compile(r"(?:Weapon|Armor) \(([^),]+)\)")
_MAGIC_BONUS = re.compile(r"\+([1-3]) bonus to (?:attack and damage|AC(?! against))")
_PUT_AWAY = re.compile(r"\((?:stowed|packed|off)\)", re.IGNORECASE)
_NOT_THE_NAME = re.compile(r"\+[0-9]|\(.*?\)| (?:of|worth) .*")
_ALSO_OTHER_THINGS = ("padded", "leather", "hide", "splint", "plate", "scale", "studded", "chain")
"""These are armour only by themselves or before the word armour, so a silver plate is not."""


@dataclass(frozen=True)
class Weapon:
    """`base` is the SRD's name for it, and `name` is what the hero's gear calls it."""

    base: str
    kind: str
    dice: str
    type: str
    tags: Sequence[str] = ()
    versatile: str = ""
    name: str = ""
    plus: int = 0


@dataclass(frozen=True)
class Armour:
    """A suit of armour or a shield."""

    base: str
    kind: str
    ac: int
    noisy: bool = False
    strength: int = 0
    name: str = ""
    plus: int = 0

    def with_dex(self, dex: int) -> int:
        return self.ac + self.plus + {"light": dex, "medium": min(2, dex)}.get(self.kind, 0)


@dataclass(slots=True)
class OwnItems:
    """The imported items that a hero carries, by their names among the gear."""

    by_name: dict[str, Item] = field(default_factory=dict)


def from_item(item: Item, name: str) -> Weapon | Armour | None:
    """An imported weapon, armour or shield, if the import gave its figures."""
    like = recognise(item.name)
    base = like.base if like else plain(item.name)
    if item.kind == "weapon" and item.damage:
        tags, hurt = (*item.properties, *["ranged"] * item.ranged), item.damage
        kind = item.category or "simple"
        return Weapon(base, kind, hurt.dice, hurt.type, tags, item.two_handed, name, item.plus)
    if item.kind in ("armor", "shield") and item.ac:
        kind = "shield" if item.kind == "shield" else item.category
        return Armour(base, kind, item.ac, item.noisy, item.strength, name, item.plus)
    kind_of = _KIND_OF_MAGIC.match(item.text)
    if kind_of and (plain_one := like or recognise(kind_of[1])):
        bonus = _MAGIC_BONUS.search(item.text)
        plus = plain_one.plus or (int(bonus[1]) if bonus else 0)
        if isinstance(plain_one, Weapon):
            plain_one = replace(plain_one, tags=(*plain_one.tags, "magical"))
        return replace(plain_one, name=name, plus=plus)
    return None


@cache
def _known() -> dict[str, Weapon | Armour]:
    """Each thing by its names, which have no spaces so that `chainmail` is `chain mail`."""
    data = read_data("d20/gear.toml")
    known: dict[str, Weapon | Armour] = {}
    known |= {name: Weapon(name, **fields) for name, fields in data["weapons"].items()}
    known |= {name: Armour(name, **fields) for name, fields in data["armour"].items()}
    known |= {other: known[name] for other, name in data["other_names"].items()}
    return {name.replace(" ", ""): thing for name, thing in known.items()}


@lru_cache(maxsize=1024)
def recognise(item: str) -> Weapon | Armour | None:
    """What an item such as `+1 longsword` or `Crossbow, light` is, unless it is put away."""
    if _PUT_AWAY.search(item):
        return None
    head, _, tail = _NOT_THE_NAME.sub("", plain(item)).partition(",")
    words = f"{tail} {head}".split()
    says_armour = words[-1:] == ["armour"] or words[-2:] in (["plate", "mail"], ["splint", "mail"])
    words = words[:-1] if says_armour else words
    for start in range(len(words)):
        name = "".join(words[start:])
        found = _known().get(name) or _known().get(name.removesuffix("s"))
        if name.removesuffix("s") in _ALSO_OTHER_THINGS and not says_armour:
            found = None if start or name not in _ALSO_OTHER_THINGS[:-1] else found
        if found:
            plus = _PLUS.search(item)
            return replace(found, name=item, plus=int(plus[1]) if plus else 0)
    return None
