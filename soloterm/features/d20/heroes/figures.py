"""All that follows from a sheet's class, level, scores and gear.

    figures = Figures(sheet)
    figures.save("dex"), figures.armour_class, figures.slots()

It reads any sheet, with a class or without. A number that is written on the sheet always wins.
Make a new one after the sheet's class, level, scores or gear change.
"""

from collections.abc import Iterable
from functools import cached_property

from soloterm.features.d20.heroes import classes
from soloterm.features.d20.heroes.classes import SCORES, SKILLS, TOP_LEVEL, plain, short_name
from soloterm.features.d20.heroes.gear import Armour, OwnItems, Weapon, from_item, recognise
from soloterm.rules.characters.layout import modifier
from soloterm.rules.characters.sheet import Bounds, Sheet
from soloterm.rules.errors import Refusal

HIT_DICE = "hitdice"
EXHAUSTION = "exhaustion"
DEADLY_EXHAUSTION = 6
RAGING = "raging"
_BRACERS = "bracers of defense"
COUNTED_ITEMS = {_BRACERS, "ring of protection", "cloak of protection"}
"""The magic items, other than weapons and armour, that are part of the figures."""
_PROTECTING = COUNTED_ITEMS - {_BRACERS}
_RESISTED_BY_FEATURE = {"Dwarven Resilience": "poison", "Hellish Resistance": "fire"}


class Figures:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.hero_class = classes.class_named(sheet.text("class"))
        self.class_name = self.hero_class.name if self.hero_class else ""
        self.level = max(1, sheet.number("level", 1))
        self.class_level = min(self.level, TOP_LEVEL)
        self.proficiency = sheet.number("proficiency", 2 + (self.level - 1) // 4)

    def modifier(self, score: str) -> int:
        """A missing score is 10."""
        return modifier(self.sheet.number(score, 10))

    @property
    def exhaustion(self) -> int:
        return self.sheet.number(EXHAUSTION)

    def is_under(self, condition: str) -> bool:
        return any(plain(held.name) == plain(condition) for held in self.sheet.conditions)

    # Features

    @cached_property
    def race(self) -> classes.Race:
        return classes.race_named(self.sheet.text("race"))

    @cached_property
    def features(self) -> dict[str, classes.Feature]:
        """The features of the class, the subclass and the race, and those on the list `feats`."""
        sheet, feats = self.sheet, tuple(self.sheet.lists.get("feats", ()))
        return classes.features_of(
            self.class_name, self.class_level, sheet.text("subclass"), sheet.text("race"), feats
        )

    def has(self, feature: str) -> bool:
        return plain(feature) in self.features

    def has_style(self, style: str) -> bool:
        return style in plain(self.sheet.text("fighting"))

    @property
    def resistances(self) -> list[str]:
        """The damage types that a race or a rage halves."""
        found = [kind for feature, kind in _RESISTED_BY_FEATURE.items() if self.has(feature)]
        return found + ["bludgeoning", "piercing", "slashing"] * self.is_raging

    @property
    def is_raging(self) -> bool:
        """Whether a rage gives its benefits, which it does not in heavy armour."""
        return self.is_under(RAGING) and not (self.armour and self.armour.kind == "heavy")

    # Checks and saves

    def _listed(self, name: str) -> list[str]:
        return [short_name(each) for each in self.sheet.lists.get(name, ())]

    @cached_property
    def _training(self) -> dict[str, int]:
        trained = dict.fromkeys([*self.race.skills, *self._listed("skills")], 1)
        return trained | dict.fromkeys(self._listed("expertise"), 2)

    def training(self, skill: str) -> int:
        """How many times a skill adds proficiency. For a written bonus, as many as fit in it."""
        if isinstance(written := self.sheet.stats.get(skill), int):
            over = written - self.modifier(SKILLS[skill])
            return max(0, min(2, over // max(1, self.proficiency)))
        return self._training.get(skill, 0)

    def ability_check(self, score: str) -> int:
        """The bonus of a check that has no proficiency."""
        if self.has("Remarkable Athlete") and score in ("str", "dex", "con"):
            return self.modifier(score) + (self.proficiency + 1) // 2
        return self.modifier(score) + self.proficiency // 2 * self.has("Jack of All Trades")

    def skill(self, skill: str, score: str = "") -> int:
        """A skill's whole bonus, with its own score unless another is named."""
        own, score = SKILLS[skill], score or SKILLS[skill]
        if isinstance(written := self.sheet.stats.get(skill), int):
            return written - self.modifier(own) + self.modifier(score)
        if times := self.training(skill):
            return self.modifier(score) + times * self.proficiency
        return self.ability_check(score)

    def is_proficient_in_save(self, score: str) -> bool:
        by_class = self.hero_class.saves if self.hero_class else ()
        by_feature = self.has("Diamond Soul") or (score == "wis" and self.has("Slippery Mind"))
        return by_feature or score in (*by_class, *self._listed("saves"))

    def save(self, score: str) -> int:
        bonus = self.modifier(score) + self.proficiency * self.is_proficient_in_save(score)
        if self.has("Aura of Protection") and self.sheet.status == "up":
            bonus += max(1, self.modifier("cha"))
        return self.sheet.number(f"{score}_save", bonus + self._protection)

    @property
    def initiative(self) -> int:
        return self.sheet.number("init", self.ability_check("dex"))

    @property
    def passive_perception(self) -> int:
        return self.sheet.number("passive", 10 + self.skill("perception"))

    # Gear

    @cached_property
    def carried(self) -> list[Weapon | Armour]:
        """The weapons and armour among the gear, after any that `weapon:` names."""
        items = [self.sheet.text("weapon"), *self.sheet.gear]
        return [each for item in dict.fromkeys(items) if (each := self.recognise(item))]

    def recognise(self, item: str) -> Weapon | Armour | None:
        imported = self.sheet.state[OwnItems].by_name.get(item)
        return (from_item(imported, item) if imported else None) or recognise(item)

    @cached_property
    def _protection(self) -> int:
        return len(_PROTECTING.intersection(map(plain, self.sheet.gear)))

    def can_use(self, thing: Weapon | Armour) -> bool:
        """Whether the hero is proficient with it. Anyone without a class is."""
        if self.hero_class is None or (thing.kind == "heavy" and self.has("Heavy Armor Training")):
            return True
        listed = (each.removesuffix("s") for each in self._listed("proficiencies"))
        own = (each.removesuffix(" armour").removesuffix(" weapon") for each in listed)
        trained = {*self.hero_class.trained, *self.race.trained, *own}
        return thing.kind in trained or thing.base in trained

    def _wearable(self, kinds: Iterable[str]) -> list[Armour]:
        armour = (each for each in self.carried if isinstance(each, Armour))
        return [each for each in armour if each.kind in kinds and self.can_use(each)]

    @cached_property
    def shield(self) -> Armour | None:
        """The shield in use. There is none for a hero whose chosen weapon needs both hands."""
        weapons = [each for each in self.carried if isinstance(each, Weapon)]
        in_use = weapons[:1] if self.recognise(self.sheet.text("weapon")) else weapons
        if in_use and all("two-handed" in each.tags for each in in_use):
            return None
        return max(self._wearable(["shield"]), key=lambda each: each.plus, default=None)

    @cached_property
    def armour(self) -> Armour | None:
        """The best armour that the hero carries and can use, if it is better than none."""
        dex, suits = self.modifier("dex"), self._wearable(["light", "medium", "heavy"])
        best = max(suits, key=lambda each: (each.with_dex(dex), not each.noisy), default=None)
        return best if best and best.with_dex(dex) > self._unarmoured else None

    @property
    def _unarmoured(self) -> int:
        added = [3 * self.has("Draconic Resilience")]
        if self.has("Unarmored Defense") and self.class_name != "monk":
            added.append(self.modifier("con"))
        elif self.has("Unarmored Defense") and not self.shield:
            added.append(self.modifier("wis"))
        has_bracers = not self.shield and _BRACERS in map(plain, self.sheet.gear)
        return 10 + self.modifier("dex") + max(added) + 2 * has_bracers

    @property
    def armour_class_by_gear(self) -> int:
        total = self._unarmoured
        if self.armour:
            total = self.armour.with_dex(self.modifier("dex")) + self.has_style("defense")
        return total + (self.shield.with_dex(0) if self.shield else 0) + self._protection

    @property
    def armour_class(self) -> int:
        """Ascending AC, by either key, or else from gear."""
        written = self.sheet.stats.get("aac", self.sheet.stats.get("ac"))
        return written if isinstance(written, int) else self.armour_class_by_gear

    @property
    def speed(self) -> int:
        speed, armour = self.race.speed, self.armour
        if self.has("Fast Movement") and not (armour and armour.kind == "heavy"):
            speed += 10
        if self.has("Unarmored Movement") and not (armour or self.shield):
            speed += 10 + 5 * max(0, (self.class_level - 2) // 4)
        if armour and armour.strength > self.sheet.number("str", 10):
            speed -= 0 if "dwarf" in self.race.name else 10
        return 0 if self.exhaustion >= 5 else speed // 2 if self.exhaustion >= 2 else speed

    # Attacks and spells

    @property
    def attacks(self) -> int:
        """How many attacks the Attack action makes."""
        more = (self.level >= 11) + (self.level >= 20) if self.class_name == "fighter" else 0
        return max(1, self.sheet.number("attacks", 1 + self.has("Extra Attack") + more))

    @property
    def critical_from(self) -> int:
        """The lowest face on which a weapon attack is a critical hit."""
        usual = 20 - self.has("Improved Critical") - self.has("Superior Critical")
        return self.sheet.number("crit", usual)

    @property
    def spell_modifier(self) -> int:
        """By the class's score. Anyone else uses the best of int, wis and cha."""
        if self.class_name == "monk":
            return self.modifier("wis")
        if self.hero_class and self.hero_class.spell_score:
            return self.modifier(self.hero_class.spell_score)
        return max(map(self.modifier, ("int", "wis", "cha")))

    @property
    def dc(self) -> int:
        return self.sheet.number("dc", 8 + self.proficiency + self.spell_modifier)

    @property
    def spell_attack(self) -> int:
        return self.sheet.number("spell_attack", self.proficiency + self.spell_modifier)

    @property
    def granted_spells(self) -> list[str]:
        """The spells that a domain or an oath keeps always prepared."""
        own = self.hero_class
        if own is None or not own.is_own_subclass(self.sheet.text("subclass")):
            return []
        return classes.up_to(self.class_level, own.subclass_spells)

    @property
    def spells(self) -> list[str]:
        """The hero's spells. There are none while the list `spells` is empty."""
        listed = self.sheet.lists.get("spells", [])
        return list(
            {plain(s): s for s in [*listed, *self.granted_spells]}.values() if listed else ()
        )

    # Hit points and meters

    def hit_points(self, level: int | None = None) -> int:
        """A whole hit die at first level, and its average rounded up at each later one."""
        if self.hero_class is None:
            return 0
        die, con, level = self.hero_class.hit_die, self.modifier("con"), level or self.level
        return max(1, die + con) + (level - 1) * max(1, die // 2 + 1 + con) + level * self.toughness

    @property
    def toughness(self) -> int:
        """The HP that features add for each level."""
        return self.has("Draconic Resilience") + self.has("Dwarven Toughness")

    def slot_key(self, level: int) -> str:
        """`slots2`. A sheet that has a meter called just `slots` keeps its first level there."""
        is_plain = level == 1 and "slots" in self.sheet.meters and "slots1" not in self.sheet.meters
        return "slots" if is_plain else f"slots{level}"

    def meters(self) -> dict[str, int]:
        """The most that each meter of the class and the race holds."""
        found = {}
        if self.hero_class:
            slots = self.hero_class.slots(self.class_level).items()
            found = {HIT_DICE: self.level} | {self.slot_key(level): n for level, n in slots}
        cha = self.modifier("cha")
        for feature in self.features.values():
            if feature.uses:
                found[feature.key] = classes.uses_of(
                    feature, self.class_name, self.class_level, cha
                )
        return {key: most for key, most in found.items() if most}

    def left(self, key: str) -> int:
        """What a meter holds. One that the class gives and the sheet has yet to get is full."""
        return self.sheet.number(key) if key in self.sheet.stats else self.meters().get(key, 0)

    def spend(self, key: str, amount: int = 1) -> None:
        left, sheet = self.left(key), self.sheet
        if left < amount:
            has = f"only {left}" if left else "no"
            raise Refusal(f"{sheet.name} has {has} {key.replace('_', ' ')} left.")
        if key not in sheet.stats:
            sheet.meters[key] = Bounds(left)
        sheet.stats[key] = left - amount

    def slots(self) -> dict[int, int]:
        """The slots that are left, for each spell level at which the hero has any when rested."""
        held = self.meters() | self.sheet.stats
        keys = {level: self.slot_key(level) for level in range(1, 10)}
        return {level: self.left(key) for level, key in keys.items() if key in held}

    def spend_slot(self, level: int) -> None:
        if not self.slots().get(level):
            raise Refusal(f"{self.sheet.name} has no slot of level {level} left.")
        self.spend(self.slot_key(level))

    def shown(self) -> dict[str, int | str]:
        """The figures that a sheet shows and a roll can name, beside what is written on it."""
        found: dict[str, int | str] = {}
        if (self.hero_class or self.armour or self.shield) and "aac" not in self.sheet.stats:
            found["ac"] = self.armour_class
        for score in SCORES:
            if self.is_proficient_in_save(score) or self.save(score) != self.modifier(score):
                found[f"{score}_save"] = self.save(score)
        for skill, score in SKILLS.items():
            if (bonus := self.skill(skill)) != self.modifier(score):
                found[skill] = bonus
        if self.hero_class:
            found |= {"init": self.initiative, "proficiency": self.proficiency}
            found |= {"speed": self.speed, "passive": self.passive_perception}
            found |= {"attacks": self.attacks} if self.attacks > 1 else {}
            found |= {"crit": self.critical_from} if self.critical_from < 20 else {}
            found |= {"dc": self.dc} if self.has("Ki") else {}
            if self.hero_class.slots(self.class_level):
                found |= {"dc": self.dc, "spell_attack": self.spell_attack}
        return found
