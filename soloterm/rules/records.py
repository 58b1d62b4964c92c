"""What a journal entry means, kept beside its words so that nothing has to parse them.

Campaign files hold a record under its name, such as `roll/1`. To change what a field means, add
a class with the next number and keep the old one.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeVar

from soloterm.rules.features import load_all
from soloterm.rules.fights.report import FightResult, Line


class Record:
    """The base of every record. A feature declares its own in its `records` part."""

    is_action: ClassVar[bool] = False
    """True if its entry is an action under a game's rules, even when no dice were rolled."""
    can_be_amended: ClassVar[bool] = False
    """True if its entry counts as the last roll, which /amend and /reroll change."""

    def only_names_a_rule(self, text: str) -> bool:
        """True if the entry's text tells nothing of the story, so that a story leaves it out."""
        return False


R = TypeVar("R", bound=Record)

RECORD_TYPES: dict[str, type[Record]] = {}


def record_type(name: str) -> Callable[[type[R]], type[R]]:
    """Declare a dataclass as a record, under its versioned name."""

    def declare(kind: type[R]) -> type[R]:
        assert name not in RECORD_TYPES, f"the record {name} is declared twice"
        RECORD_TYPES[name] = kind
        return kind

    return declare


def record_class(name: str) -> type[Record]:
    """The class of a stored record, whether or not its feature has been loaded yet."""
    if name not in RECORD_TYPES:
        load_all("records")
    return RECORD_TYPES[name]


@record_type("question/1")
@dataclass(frozen=True)
class QuestionRecord(Record):
    """A yes/no question. `odds` is an id, such as `very-likely`."""

    odds: str


@record_type("table/1")
@dataclass(frozen=True)
class TableRecord(Record):
    """A roll on a table. `dice` includes any modifier."""

    dice: str


@record_type("roll/1")
@dataclass(frozen=True)
class RollRecord(Record):
    """A roll of `dice`, perhaps against a `target` number or against `challenges`."""

    dice: str
    comparison: Literal["vs", "under"] = "vs"
    target: int | None = None
    challenges: tuple[str, ...] = ()
    """Dice that the total had to beat."""
    cap: int | None = None
    verdict: str = ""
    """The result in words without the total, such as `success`."""
    hero: str = ""
    """The uid of the hero whose roll it was, where the rules need to know."""
    amendments: tuple[str, ...] = ()
    """The ids of the amendments that it has had, such as `reroll`."""

    can_be_amended = True

    @property
    def rolled(self) -> str:
        """`1d6+2 cap 10`."""
        return self.dice if self.cap is None else f"{self.dice} cap {self.cap}"

    @property
    def against(self) -> str:
        """`vs 15`, `vs 1d10, 1d10`, or nothing."""
        aim = ", ".join(self.challenges) if self.target is None else self.target
        return "" if aim == "" else f"{self.comparison} {aim}"

    @property
    def notation(self) -> str:
        """`d20+3 vs 15`."""
        return f"{self.rolled} {self.against}".strip()


@dataclass(frozen=True)
class Attempt:
    """The numbers with which a game's check is rolled."""

    given: dict[str, int]
    """The inputs, and the game's counters."""
    added: dict[str, int] = field(default_factory=dict)
    """What the amendments have added to each input or `let` name."""
    amendments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Thrown:
    """A pool as it fell. Each die is its faces, of which only an exploding die has several."""

    die: str
    dice: tuple[tuple[int, ...], ...]
    dropped: tuple[int, ...] = ()
    """The places, from 0, of the dice that do not count."""


@record_type("check/1")
@dataclass(frozen=True)
class CheckRecord(Record):
    """A game's check, as it stands after any amendments."""

    game: str
    check: str
    attempt: Attempt
    pools: dict[str, Thrown]
    outcomes: tuple[str, ...]
    """The row's outcome, and then those of the flags."""
    who: str = ""
    """The name of the hero or foe who made it."""
    hero: str = ""
    """The uid of the hero who made it."""
    keys: dict[str, str] = field(default_factory=dict)
    """For each input that was read from the roller's sheet, the key."""
    paid: dict[str, int] = field(default_factory=dict)
    """By how much the check's own `change` has moved each meter."""

    is_action = can_be_amended = True


@dataclass(frozen=True)
class Foe:
    """A foe, or a hero, as a fight left them. `status` is a sheet's, such as `dead` or `fled`."""

    name: str
    hp: int | None
    max_hp: int | None
    status: str
    kind: str = ""
    """What it is one of, such as `Orc`. It is empty for someone with a name of their own."""
    lost: int = 0
    """How much health they lost in this fight."""
    hurt_by: str = ""
    """The name of the last one to hurt them."""
    fell_in: int = 0
    """The round in which a wound last put them down, if one did."""


@record_type("fight/1")
@dataclass(frozen=True)
class FightRecord(Record):
    """A finished fight, with its log. Earlier releases saved only `foes` and `lines`."""

    foes: tuple[Foe, ...]
    lines: tuple[Line, ...]
    heroes: tuple[Foe, ...] = ()
    rounds: int = 0
    result: FightResult = "undecided"
    summary: str = ""
    """The entry's text as the app wrote it. Any other text is the player's own account."""
