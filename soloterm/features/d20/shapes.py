"""One shape for all that a combatant can do, and the monsters, spells and items that hold it.

Campaign files hold these fields by name: add, but never rename. Dice are in soloterm's notation,
such as `2d6+3`. In a spell, the word `mod` stands for the caster's modifier: `1d8+mod`.
"""

from dataclasses import dataclass, field
from typing import Literal

SCORES = ("str", "dex", "con", "int", "wis", "cha")
DAMAGE_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic"),
    *("piercing", "poison", "psychic", "radiant", "slashing", "thunder"),
)
CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated"),
    *("invisible", "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned"),
    "unconscious",
)
ANY_NUMBER = 0
"""The `targets` of an area, where the player says who is inside it."""

Cost = Literal["action", "bonus", "reaction", "legendary", "free", "hit", "long"]
"""`hit` is added to a weapon's hit, as Sneak Attack is. `long` takes a minute or more."""
Edge = Literal["", "advantage", "disadvantage"]


@dataclass(frozen=True, slots=True)
class Damage:
    """With no `type`, damage that is added to a hit has the weapon's type."""

    dice: str
    type: str = ""


@dataclass(frozen=True, slots=True)
class Effect:
    """Something that stays on its target: one of `CONDITIONS`, or a state such as `blessed`."""

    name: str
    rounds: int | None = None
    """A minute is 10. With none, it lasts as long as its spell, or else until it is lifted."""
    until: Literal["", "user-start", "user-end", "target-start", "target-end"] = ""
    """It ends at the start or the end of the next turn of whoever caused it, or of its bearer."""
    save_ends: bool = False
    """Its bearer repeats the save at the end of each of their turns."""
    damage_ends: bool = False
    escape_dc: int | None = None
    """The DC of the check that ends it, as for a grapple or a web."""
    once: bool = False
    """It ends after the first roll that it changes."""
    on_user: bool = False
    """It goes on whoever acts, and not on the target."""
    attack_bonus: str = ""
    """Dice or a number for its bearer's attack rolls, such as `1d4` or `-1d4`."""
    save_bonus: str = ""
    check_bonus: str = ""
    ac_bonus: int = 0
    base_ac: int = 0
    """Its bearer's AC is at least this and their dex, as under Mage Armor."""
    attacks_with: Edge = ""
    attacked_with: Edge = ""
    save_advantage: tuple[str, ...] = ()
    """The scores whose saves have advantage."""
    weapon_damage: Damage | None = None
    """Added to its bearer's weapon hits."""
    melee_only: bool = False
    """Whether `weapon_damage` is only for melee hits, as in a Rage."""
    marked_damage: Damage | None = None
    """Added when whoever caused it hits its bearer with a weapon, as under Hunter's Mark."""
    turn_damage: Damage | None = None
    """Its bearer takes this at the start of each of their turns."""
    resists: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Save:
    """A saving throw, and what a failure brings. With no `dc`, it is the user's spell DC."""

    score: str
    dc: int | None = None
    damage: tuple[Damage, ...] = ()
    half: bool = False
    """Whether a success still takes half of the damage."""
    effects: tuple[Effect, ...] = ()
    never: tuple[str, ...] = ()
    """The types of creature and the races that need not make it, as `elf` against a ghoul."""


@dataclass(frozen=True, slots=True)
class Growth:
    """What each `every` slot levels above its own add. A cantrip grows at levels 5, 11 and 17."""

    dice: str = ""
    """Added to its first damage, or else to its healing, temporary HP or `hp_pool`."""
    targets: int = 0
    repeats: int = 0
    every: int = 1
    most: int | None = None
    """How many times it can grow."""


@dataclass(frozen=True, slots=True)
class Action:
    """A weapon's attack, a spell's working, a class feature, or one of a monster's actions.

    For each target, the `attack` is rolled if there is one. Unless that misses, the target gets
    the `damage`, `heal`, `temp_hp` and `effects`, and then makes the `save` if there is one.
    """

    name: str
    text: str = ""
    """Its own words, whole."""
    unplayed: str = ""
    """The words that no field here says. They are shown to the player when it takes effect."""
    cost: Cost = "action"
    aim: Literal["enemy", "ally", "self"] = "enemy"
    targets: int = 1
    repeats: int = 1
    """Darts, rays or beams, which are shared among the targets."""
    only: tuple[str, ...] = ()
    """The types of creature that it affects, such as `humanoid`, if not all."""
    never: tuple[str, ...] = ()
    """The types of creature that it does not affect."""
    against: tuple[str, ...] = ()
    """A foe chooses it only if its target has one of these conditions, as a Stomp needs `prone`."""
    attack: Literal["", "melee", "ranged"] = ""
    bonus: int | None = None
    """The whole bonus to hit. With none, it is the user's spell attack bonus."""
    properties: tuple[str, ...] = ()
    """The rules read `spell` (it is no weapon), `magical`, `silvered`, `adamantine`, `finesse`.

    With `shared`, the targets share its healing, which raises nobody above half of their HP.
    """
    damage: tuple[Damage, ...] = ()
    weakened: str = ""
    """The dice of its first damage once its user is down to half of their HP, as for a swarm."""
    half_on_miss: bool = False
    heal: str = ""
    temp_hp: str = ""
    effects: tuple[Effect, ...] = ()
    save: Save | None = None
    cures: tuple[str, ...] = ()
    """The conditions that it lifts. `dying` makes a hero stable."""
    hp_pool: str = ""
    """Dice for how many HP of creatures get its `effects`, weakest first, as with Sleep."""
    extra_action: bool = False
    """It gives its user another action this turn, as Action Surge does."""
    needs: Literal["", "sneak", "melee"] = ""
    """What kind of hit a `hit` action can be added to. `sneak` is also only once in a turn."""
    recharge: int = 0
    """Once used, it comes back on a d6 of this or more."""
    uses: int = 0
    """How often a monster can use it in a day or between rests, if there is a limit."""
    meter: str = ""
    """The meter on a hero's sheet from which each use takes `points`."""
    points: int = 1
    """Also the cost of a legendary action. With 0, it heals by the points that are chosen."""
    slot: int = 0
    """The lowest level of spell slot that it spends. A spell's own level fills this in."""
    grows: Growth | None = None
    same_as: str = ""
    """The monster's action that this one makes, as a legendary Tail Attack makes a Tail."""

    @property
    def is_played(self) -> bool:
        """Whether it has anything that the rules can roll or apply."""
        rolled = self.attack or self.save or self.damage or self.heal or self.temp_hp
        return bool(rolled or self.effects or self.cures or self.extra_action or self.same_as)

    @property
    def plays_in_full(self) -> bool:
        return self.is_played and not self.unplayed


@dataclass(frozen=True, slots=True)
class Spell:
    """A spell. Level 0 is a cantrip. Its `text` is in its `action`."""

    name: str
    level: int
    action: Action
    concentration: bool = False
    ritual: bool = False
    rounds: int | None = None
    """How long it lasts: 10 for a minute, 600 for an hour."""
    again: Cost | None = None
    """What it costs to repeat its action with no slot while it lasts, as Spiritual Weapon can."""
    school: str = ""
    classes: tuple[str, ...] = ()
    casting_time: str = ""
    range: str = ""
    components: str = ""
    duration: str = ""
    credit: str = ""


@dataclass(frozen=True, slots=True)
class Trait:
    """Something that is always true of a monster.

    The rules play these by name: Pack Tactics, Magic Resistance, Magic Weapons, Undead Fortitude,
    Blood Frenzy, Reckless, Evasion, Legendary Resistance (`amount` a day), Regeneration (`amount`
    HP, stopped by the damage `types`), Relentless (up to `amount` damage), and Martial Advantage
    and Sneak Attack (`dice`). Any other shows its `text` at the moment that `when` names, or with
    none as the monster is added.
    """

    name: str
    text: str = ""
    when: Literal["", "turn", "attack", "hurt", "death"] = ""
    amount: int = 0
    dice: str = ""
    types: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Casting:
    """A monster's spellcasting, by the names of its spells."""

    dc: int = 10
    bonus: int = 0
    modifier: int = 0
    level: int = 1
    slots: tuple[int, ...] = ()
    """How many it has of each level, from the first."""
    spells: tuple[str, ...] = ()
    """Its cantrips, and the spells that spend slots."""
    innate: dict[str, int] = field(default_factory=dict)
    """The spells that need no slot, with their uses in a day. 0 is at will."""


@dataclass(frozen=True, slots=True)
class Monster:
    """A stat block.

    A resistance, immunity or vulnerability is a damage type. It can be followed by `nonmagical`,
    and then by `nonsilvered` or `nonadamantine`: `slashing nonmagical nonsilvered`. Any other
    words are shown to the player when the monster is hurt.
    """

    name: str
    ac: int = 10
    hp: int = 1
    hp_dice: str = ""
    scores: tuple[int, ...] = (10, 10, 10, 10, 10, 10)
    """In the order of `SCORES`."""
    cr: str = "0"
    """`1/4` or `5`."""
    xp: int | None = None
    """With none, it follows from `cr`."""
    size: str = ""
    type: str = ""
    """In lower case, such as `undead` or `humanoid`."""
    alignment: str = ""
    speed: str = ""
    senses: str = ""
    languages: str = ""
    initiative: int | None = None
    saves: dict[str, int] = field(default_factory=dict)
    """The whole bonus of each save that it is trained in, by score."""
    skills: dict[str, int] = field(default_factory=dict)
    resistances: tuple[str, ...] = ()
    immunities: tuple[str, ...] = ()
    vulnerabilities: tuple[str, ...] = ()
    condition_immunities: tuple[str, ...] = ()
    traits: tuple[Trait, ...] = ()
    actions: tuple[Action, ...] = ()
    """All of them but Multiattack: bonus actions, reactions and legendary actions too."""
    multiattack: tuple[tuple[str, ...], ...] = ()
    """Each way to make it, as the names of its actions: `(("Bite", "Claw", "Claw"),)`."""
    multiattack_text: str = ""
    legendary_actions: int = 0
    """How many it can take in a round."""
    casting: Casting | None = None
    style: str = ""
    """Its tactics style. With none, one follows from what it is."""
    about: str = ""
    missing: tuple[str, ...] = ()
    """The parts of its stat block that could not be read."""
    credit: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    """A weapon, armour, a shield, or anything else that a hero carries."""

    name: str
    kind: Literal["weapon", "armor", "shield", "gear"] = "gear"
    category: str = ""
    """`simple` or `martial` for a weapon, and `light`, `medium` or `heavy` for armour."""
    damage: Damage | None = None
    """A weapon's dice, without its wielder's modifier."""
    two_handed: str = ""
    """A versatile weapon's dice in both hands."""
    ranged: bool = False
    properties: tuple[str, ...] = ()
    """In lower case, such as `finesse`, `light`, `thrown`, `two-handed` and `magical`."""
    ac: int = 0
    """Armour's base AC, or what a shield or a ring adds."""
    most_dex: int | None = None
    """The most dex that armour lets its wearer add: 2 for medium, and 0 for heavy."""
    strength: int = 0
    noisy: bool = False
    """Whether it gives disadvantage on Stealth."""
    plus: int = 0
    """A magic weapon's or armour's bonus."""
    action: Action | None = None
    """What using it does, as for a potion."""
    used_up: bool = False
    copper: int = 0
    """Its price in copper pieces."""
    pounds: float = 0
    rarity: str = ""
    text: str = ""
    credit: str = ""


@dataclass(frozen=True, slots=True)
class Passage:
    """Words that are only there to be read, such as a class feature or a condition."""

    name: str
    kind: str = ""
    text: str = ""
    credit: str = ""
