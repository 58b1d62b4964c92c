"""The classes, races and features in `data/d20/`, and what each level brings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Literal

from soloterm.content.data_files import read_data
from soloterm.rules.formulas import BUILT_IN, Formulas

TOP_LEVEL = 20
SCORES = ("str", "dex", "con", "int", "wis", "cha")
_SKILLS_BY_SCORE = {
    "str": ("athletics",),
    "dex": ("acrobatics", "sleight", "stealth", "tools"),
    "int": ("arcana", "history", "investigation", "nature", "religion"),
    "wis": ("animals", "insight", "medicine", "perception", "survival"),
    "cha": ("deception", "intimidation", "performance", "persuasion"),
}
SKILLS = {skill: score for score, skills in _SKILLS_BY_SCORE.items() for skill in skills}
"""Each skill's score. `tools` is thieves' tools, which are rolled as a skill is."""
LONG_NAMES = {
    "strength": "str",
    "dexterity": "dex",
    "constitution": "con",
    "intelligence": "int",
    "wisdom": "wis",
    "charisma": "cha",
    "sleight of hand": "sleight",
    "animal handling": "animals",
    "thieves tools": "tools",
}
STYLES = ("archery", "defense", "dueling", "great weapon", "protection", "two weapon")
_OLDER_CLASS_NAMES = {"thief": "rogue", "magic user": "wizard", "mage": "wizard"}


@lru_cache(maxsize=2048)
def plain(name: str) -> str:
    """What the spellings of one name share, such as `half orc` for `Half-Orc`."""
    words = re.sub(r"[\s_-]+", " ", re.sub("['’]", "", name.casefold())).strip()
    return words.replace("armor", "armour").replace("defence", "defense").replace("duell", "duel")


def short_name(name: str) -> str:
    """The key for a score or a skill, however it is spelt."""
    return LONG_NAMES.get(plain(name), plain(name))


def up_to(level: int, by_level: Mapping[str, Sequence[str]]) -> list[str]:
    return [name for at, names in by_level.items() if int(at) <= level for name in names]


@dataclass(frozen=True, eq=False)
class Feature:
    """One entry of `features.toml`, which explains the fields."""

    name: str
    text: str = ""
    counted: bool = False
    uses: str = ""
    meter: str = ""
    spends: str = ""
    short: str = ""
    short_rest: bool = False
    cost: Literal["action", "bonus", "reaction", "free"] = "free"

    @property
    def key(self) -> str:
        """The key of its meter."""
        return self.meter or plain(self.name).replace(" ", "_")


@dataclass(frozen=True, eq=False)
class HeroClass:
    """One class of `classes.toml`, which explains the fields."""

    name: str
    hit_die: int
    saves: Sequence[str]
    trained: Sequence[str]
    subclass: str
    features: Mapping[str, Sequence[str]]
    subclass_features: Mapping[str, Sequence[str]]
    usual: Mapping[str, Any]
    subclass_spells: Mapping[str, Sequence[str]] = field(default_factory=dict)
    casting: Literal["", "full", "half", "pact"] = ""
    spell_score: str = ""
    cantrips: Mapping[str, int] = field(default_factory=dict)
    known: Sequence[int] = ()
    improvements: Sequence[int] = (4, 8, 12, 16, 19)
    """The levels that bring an Ability Score Improvement."""
    expertise: Sequence[int] = ()
    """The levels that each bring expertise in two skills."""

    @property
    def subclass_level(self) -> int:
        return min(map(int, self.subclass_features))

    def is_own_subclass(self, typed: str) -> bool:
        """Whether a name such as `Circle of the Land` means the subclass that the SRD gives."""
        return self.subclass[:5] in plain(typed) or (self.name, typed) == ("wizard", "evoker")

    def slots(self, level: int) -> dict[int, int]:
        """How many spell slots it has of each spell level."""
        if self.casting == "pact":
            count = 1 + (level >= 2) + (level >= 11) + (level >= 17)
            arcana = {spell: 1 for spell in range(6, 10) if level >= 2 * spell - 1}
            return {min(5, (level + 1) // 2): count, **arcana}
        if not self.casting or (self.casting == "half" and level < 2):
            return {}
        as_full = level if self.casting == "full" else (level + 1) // 2
        return dict(enumerate(_data()["levels"]["slots"][as_full - 1], 1))

    def cantrips_known(self, level: int) -> int:
        return max((count for at, count in self.cantrips.items() if int(at) <= level), default=0)

    def spells_ready(self, level: int, modifier: int) -> int:
        """How many spells it knows or prepares, apart from cantrips."""
        if not self.slots(level):
            return 0
        if self.known:
            return self.known[level - 1]
        return max(1, modifier + (level // 2 if self.casting == "half" else level))


@dataclass(frozen=True, eq=False)
class Race:
    name: str = ""
    scores: Mapping[str, int] = field(default_factory=dict)
    speed: int = 30
    trained: Sequence[str] = ()
    skills: Sequence[str] = ()
    features: Sequence[str] = ()


def _data() -> dict[str, Any]:
    return read_data("d20/classes.toml")


@cache
def classes() -> dict[str, HeroClass]:
    return {name: HeroClass(name, **fields) for name, fields in _data()["classes"].items()}


@cache
def races() -> dict[str, Race]:
    found: dict[str, Race] = {}
    for name, fields in _data()["races"].items():
        base = found.get(fields.get("like"), Race())
        found[name] = Race(
            name,
            fields["scores"],
            fields.get("speed", base.speed),
            (*base.trained, *fields.get("trained", ())),
            (*base.skills, *fields.get("skills", ())),
            (*base.features, *fields.get("features", ())),
        )
    return found


@cache
def features() -> dict[str, Feature]:
    """Every feature, by its plain name."""
    listed = read_data("d20/features.toml")["features"].items()
    return {plain(name): Feature(name, **fields) for name, fields in listed}


def class_named(typed: str) -> HeroClass | None:
    name = plain(typed)
    return classes().get(_OLDER_CLASS_NAMES.get(name, name)) if name else None


def race_named(typed: str) -> Race:
    """The race, or for a kind that the SRD lacks, such as a wood elf, what all elves have."""
    name = plain(typed)
    found = name and (races().get(name) or races().get(name.rpartition(" ")[2]))
    return found or Race()


@lru_cache(maxsize=256)
def features_of(
    calling: str, level: int, subclass: str, race: str, feats: tuple[str, ...]
) -> dict[str, Feature]:
    """All that such a hero has, by plain name. A feat that is not in the SRD has only its name."""
    names: list[str] = []
    if found := class_named(calling):
        names += up_to(level, found.features)
        if found.is_own_subclass(subclass):
            names += up_to(level, found.subclass_features)
    names += [*race_named(race).features, *feats]
    return {plain(name): features().get(plain(name)) or Feature(name) for name in names}


@lru_cache(maxsize=512)
def uses_of(feature: Feature, calling: str, level: int, cha: int) -> int:
    names = {"level": level, "cha": cha, "cleric": int(calling == "cleric")}
    return Formulas(BUILT_IN).value(feature.uses, names)


def xp_for_level(level: int) -> int:
    needed: int = _data()["levels"]["xp"][level - 1]
    return needed
