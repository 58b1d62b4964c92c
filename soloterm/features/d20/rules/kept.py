"""What d20 fights keep on a sheet, a combatant or a fight.

Campaign files hold these classes and their fields by name: add, but never rename.
"""

from dataclasses import dataclass, field

from soloterm.features.d20.shapes import Action, Effect, Monster, Spell


@dataclass(slots=True)
class StatBlock:
    """A foe's monster, and those of its spells that the rules can play. A hero's imported ones."""

    monster: Monster | None = None
    spells: tuple[Spell, ...] = ()


@dataclass(frozen=True, slots=True)
class Held:
    """An effect on its bearer. It counts for as long as the sheet has the condition of its name."""

    effect: Effect
    origin: str = ""
    """The name of the action that caused it."""
    by: str = ""
    """The handle of whoever caused it, or their name if they were in no fight."""
    casting: str = ""
    """The `id` of the `Running` spell that it ends with."""
    score: str = ""
    dc: int = 0
    """The save that ends it, if the effect lets its bearer repeat one."""
    magical: bool = False
    rounds: int | None = None
    is_new: bool = False
    """It began during the kind of turn whose end would lift it, so it lasts until the next one."""


@dataclass(frozen=True, slots=True)
class Running:
    """A spell that its caster concentrates on, or can repeat."""

    name: str
    id: str
    concentration: bool = False
    rounds: int | None = None
    until: int | None = None
    """The round in which it ends, as its caster's turn begins."""
    again: Action | None = None
    needs_bearer: bool = False
    """It ends once nobody has any of its effects."""


@dataclass(slots=True)
class Lasting:
    """On any sheet: the effects on it, its own spells, and the DC of each save that it owes."""

    held: list[Held] = field(default_factory=list)
    running: list[Running] = field(default_factory=list)
    concentration_saves: list[int] = field(default_factory=list)


@dataclass(slots=True)
class BeastShape:
    """On a druid's sheet: the beast whose shape they took, which counts while that lasts."""

    beast: Monster | None = None
    hp: int = 0


@dataclass(slots=True)
class ExtraAttacks:
    """How many more attacks a combatant has in the turn under way."""

    left: int = 0


@dataclass(slots=True)
class Turn:
    """On a combatant: what it has used since its turn last began, and what a foe means to do."""

    plan: list[str] = field(default_factory=list)
    """The names of the actions that a foe has yet to take."""
    is_planned: bool = False
    caught: list[str] = field(default_factory=list)
    """The handles of the heroes who stand in the area of its planned action."""
    bonus: bool = False
    reaction: bool = False
    attacked: bool = False
    """Whether it took the Attack action, which some bonus attacks need."""
    more_actions: int = 0
    legendary: int = 0
    added: list[str] = field(default_factory=list)
    """What happens only once in a turn, and has: its Sneak Attack, or a spell that it stands in."""
    was_hurt: bool = False
    """Whether an enemy has hurt it in the turn under way, whoever's turn that is."""
    burnt: bool = False
    """Whether it took damage that stops its regeneration."""


@dataclass(slots=True)
class Uses:
    """On a foe: how often it has used each limited action, trait, spell and level of slot."""

    counts: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Hit:
    """An attack roll that hit. `attacker` and `target` are handles."""

    attacker: str
    target: str
    action: Action
    total: int
    critical: bool = False
    edge: str = ""
    alone: bool = False
    casting: str = ""


@dataclass(slots=True)
class Hits:
    """On a fight: a hit that its target may answer, and the last one, which may be added to."""

    waiting: Hit | None = None
    last: Hit | None = None


@dataclass(slots=True)
class Explained:
    """On a fight: the traits and actions whose words have been shown, as `Ghast: Stench`."""

    names: list[str] = field(default_factory=list)


KEPT = (StatBlock, Lasting, BeastShape, ExtraAttacks, Turn, Uses, Hits, Explained)
