"""A fight as it stands. Campaign files hold these fields by name: add, but never rename."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from soloterm.rules.characters.sheet import OwnState, Sheet
from soloterm.rules.fights.report import Line
from soloterm.rules.names import quoted

DEFAULT = "free"
"""The name of the fight system that suits any game."""
GAME = "game"
"""The setting for a game file's own fights. A fight by them has the system `game:ID`."""
MAX_COMBATANTS = 40
MAX_COST = 5
"""The most that one attack can cost, in a system where attacks spend points."""
GRAB = "grab"
LEAVES_BY_CHOICE = (GRAB, "lose-interest")
"""The moves on which a foe goes away without having been beaten."""


@dataclass(slots=True)
class Intent:
    """What a foe means to do this turn. `target` is whom it would attack, if anyone."""

    move: str
    text: str
    target: str = ""


@dataclass(slots=True)
class Combatant:
    """A sheet in a fight. Others refer to it by its handle, which never changes in mid-fight."""

    sheet: Sheet
    handle: str
    hero: bool = False
    group: str = ""
    initiative: int = 0
    finished: bool = False
    attacked: bool = False
    lost_before: int = 0
    opponent: str = ""
    hurt_by: str = ""
    fell_in: int = 0
    had_allies: bool = False
    tactic: Intent | None = None
    intent: Intent | None = None
    state: OwnState = field(default_factory=OwnState)

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def stem(self) -> str:
        """The handle without its number: `g` for `g2`."""
        return self.handle.rstrip("0123456789")

    @property
    def up(self) -> bool:
        return self.sheet.status == "up"

    @property
    def left_by_choice(self) -> bool:
        """Whether it ran off with its prize or wandered away. `tactic` keeps that last move."""
        last_move = self.tactic.move if self.tactic else ""
        return self.sheet.status == "fled" and last_move in LEAVES_BY_CHOICE


@dataclass(slots=True)
class Attack:
    """Who attacks whom, and anything that stands in for the sheet's figures this once.

    `using` names one of the attacker's abilities. `options` are the game's own words for how it is
    made, and a game's rules leave in `offers` the line and label of each thing that follows.
    """

    attacker: Combatant
    target: Combatant
    using: str = ""
    bonus: int | None = None
    cost: int | None = None
    damage: str | None = None
    advantage: bool = False
    disadvantage: bool = False
    options: frozenset[str] = frozenset()
    amendments: tuple[str, ...] = ()
    """The ids of the amendments that were chosen before the roll."""
    harm: int | None = None
    """Damage that a system has rolled, and leaves to the tracker to deal."""
    offers: list[tuple[str, str]] = field(default_factory=list)
    rolled: dict[str, Any] = field(default_factory=dict)
    """A game's checks as they fell, by their role: `attack` or `defence`."""
    held: dict[str, Any] = field(default_factory=dict)
    """By role, the attempt and the dice that stand when an amended attack is made again."""
    faces: dict[str, list[int]] = field(default_factory=dict)
    """The dice that fell after the checks, such as damage, which stand then too."""

    def line(self, working: str, result: str = "", detail: str = "") -> Line:
        """How the log tells it."""
        using = f" with {self.using}" if self.using else ""
        subject = f"{self.attacker.name} attacks {self.target.name}{using}"
        return Line(subject, working, result, detail, "attack")


@dataclass(slots=True)
class Help:
    """The answer to a call for help. `foe` is still to come, in `round` once that is known."""

    foe: Sheet | None = None
    round: int = 0


@dataclass(slots=True)
class Fight:
    """Combatants in turn order. In round 0 the foes are only gathering.

    `last_answer` is the uid of the journal's latest roll or answer as of the fight's last line.
    `called_for_help` is only in fights that an earlier release saved. `stood_with` is the health
    that the heroes had left when the player last chose not to run.
    """

    system: str = DEFAULT
    shared_turns: bool = False
    tactics: str = "style"
    round: int = 0
    combatants: list[Combatant] = field(default_factory=list)
    acting: list[str] = field(default_factory=list)
    threat: str = ""
    last_answer: str = ""
    called_for_help: str = ""
    help: Help | None = None
    stood_with: int | None = None
    state: OwnState = field(default_factory=OwnState)
    game_rules: Annotated[Any, SkipJsonSchema(), Field(exclude=True)] = field(
        default=None, compare=False, repr=False
    )
    """The `FightSystem` of the game that `system` names. It is looked up, and never saved."""
    party: Annotated[Any, SkipJsonSchema(), Field(exclude=True)] = field(
        default=(), compare=False, repr=False
    )
    """The sheets of all the heroes, in the fight or not. They are not saved with it either."""

    def has_moved_on_from(self, answer_uid: str) -> bool:
        """Whether the fight has had a line since this roll or answer in the journal."""
        return answer_uid == self.last_answer

    @property
    def live(self) -> bool:
        return self.round > 0

    @property
    def active(self) -> Combatant | None:
        return self.find(self.acting[0]) if self.acting else None

    def find(self, handle: str) -> Combatant | None:
        for unit in self.combatants:
            if unit.handle == handle:
                return unit
        return None

    def __getitem__(self, handle: str) -> Combatant:
        if (unit := self.find(handle)) is None:
            raise KeyError(handle)
        return unit

    def side(self, hero: bool) -> list[Combatant]:
        return [unit for unit in self.combatants if unit.hero == hero]

    def address(self, unit: Combatant) -> str:
        """The word that picks a combatant out: its handle, unless that is someone else's name."""
        shadowed = any(o is not unit and o.name.casefold() == unit.handle for o in self.combatants)
        return quoted(unit.name) if shadowed else unit.handle

    def standing(self, hero: bool) -> list[Combatant]:
        """Those of one side who still fight."""
        return [u for u in self.combatants if u.hero == hero and u.sheet.status == "up"]

    def first_standing(self, hero: bool) -> Combatant | None:
        for unit in self.combatants:
            if unit.hero == hero and unit.sheet.status == "up":
                return unit
        return None

    def foes_overcome(self) -> list[Sheet]:
        """The foes that earn XP: those that fell, surrendered or were put to flight."""
        return [u.sheet for u in self.side(hero=False) if not (u.up or u.left_by_choice)]

    def weakest_foe(self) -> Combatant:
        return min(self.standing(hero=False), key=lambda unit: unit.sheet.hp or 0)

    def target_of(self, unit: Combatant) -> Combatant | None:
        """Whom a unit would attack: its move's target, its last opponent, or the first enemy."""
        handles = (unit.intent.target if unit.intent else "", unit.opponent)
        likely = [*filter(None, map(self.find, handles)), *self.standing(not unit.hero)]
        return next((other for other in likely if other.up), None)

    def beaten(self, hero: bool) -> bool:
        """Whether a side took part and has nobody left."""
        return self.first_standing(hero) is None and bool(self.side(hero))

    @property
    def decided(self) -> bool:
        return self.beaten(True) or self.beaten(False) or not self.combatants
