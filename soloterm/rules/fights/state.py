"""A fight as it stands. Campaign files hold these fields by name: add, but never rename."""

from dataclasses import dataclass, field
from typing import Literal

from soloterm.rules.fights.sheet import Condition, Sheet, Technique
from soloterm.rules.names import quoted

System = Literal["free", "old-school", "yoma"]

MAX_COMBATANTS = 40
BREATH = 5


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
    had_allies: bool = False
    tactic: Intent | None = None
    intent: Intent | None = None
    energy: int = 0
    stance: str = ""
    fumbled: bool = False
    reserved: list[str] = field(default_factory=list)
    used: dict[str, int] = field(default_factory=dict)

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


@dataclass(slots=True)
class Blow:
    """One yoma attack roll."""

    attacker: str
    target: str
    technique: Technique
    faces: tuple[int, int]
    bonus: int
    defense: int
    defended: bool = False

    @property
    def total(self) -> int:
        return self.faces[0] + self.faces[1] + self.bonus


@dataclass(slots=True)
class Amendable:
    """A hero's attack that Fate can still change, and what there was before it fell."""

    blow: Blow
    fumbled: bool
    lost: int
    reserved: list[str]
    conditions: list[Condition]


@dataclass(slots=True)
class Fight:
    """Combatants in turn order. In round 0 the foes are only gathering."""

    system: System = "free"
    heroic: bool = False
    shared_turns: bool = False
    tactics: str = "style"
    round: int = 0
    combatants: list[Combatant] = field(default_factory=list)
    acting: list[str] = field(default_factory=list)
    breath: int = 0
    threat: str = ""
    waiting: Blow | None = None
    amendable: Amendable | None = None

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
        unit = self.find(handle)
        if unit is None:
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

    def beaten(self, hero: bool) -> bool:
        """Whether a side took part and has nobody left."""
        return self.first_standing(hero) is None and bool(self.side(hero))

    @property
    def decided(self) -> bool:
        return self.beaten(True) or self.beaten(False) or not self.combatants
