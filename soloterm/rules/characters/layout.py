"""What a game says of its sheets: the `[sheet]` of a game file, or a fight system's layout."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    StringConstraints,
    model_validator,
)

from soloterm.rules.characters.sheet_code import NO_CODE, SheetCode
from soloterm.rules.features import choices_for

MAX_KEY = 40
MAX_GROUPS = 12
MAX_LISTS = 12
MAX_PINS = 12
MAX_METER = 999_999
MAX_NUMBERS = 100
KEY = r"^[^\W\d][\w-]*( [\w-]+)*$"
RATING = r"^d([2-9]|[1-9][0-9]{1,2}|1000)$"
USUAL_STEPS = (4, 6, 8, 10, 12)
HERO = "hero"
USUAL_KINDS = ("crew", "ship")
"""The kinds of sheet, besides a hero's, that every game has."""

Key = Annotated[str, StringConstraints(pattern=KEY, max_length=MAX_KEY, to_lower=True)]
Title = Annotated[str, StringConstraints(min_length=1, max_length=MAX_KEY)]
Sentence = Annotated[str, StringConstraints(min_length=1, max_length=300)]
Bound = Annotated[int, Field(ge=-MAX_METER, le=MAX_METER, strict=True)]
Formula = Annotated[str, StringConstraints(min_length=1, max_length=200)]
Amount = Bound | Formula
"""A whole number, or a formula that reads the sheet."""
Die = str | Annotated[int, Field(strict=True)]
"""A rating's die, such as `d8`, or 0 for one that has run out."""
Lookups = Mapping[str, Callable[..., int]]
if TYPE_CHECKING:
    RulesName = str
else:
    RulesName = Literal[("", *choices_for("sheet-rules"))]


def modifier(score: int) -> int:
    """What a score usually adds to a roll: 10 and 11 add nothing, and every two points add one."""
    return (score - 10) // 2


@lru_cache(maxsize=2_000)
def formula_name(key: str) -> str:
    """A key as a formula spells it. `Library Use` and `library-use` are both `library_use`."""
    return re.sub(r"[\s-]+", "_", key.strip().casefold())


def _short_for(key: str) -> BeforeValidator:
    """Lets a plain value stand for `{ key = the value }`."""
    return BeforeValidator(
        lambda given: {key: given} if isinstance(given, str | int) else given,
    )


class Part(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid", frozen=True)


def _check_order(*amounts: Any) -> None:
    numbers = [amount for amount in amounts if isinstance(amount, int)]
    if numbers != sorted(numbers):
        raise ValueError("it needs min, start and max in rising order")


class Meter(Part):
    """A number that is spent and regained, and shows as a bar."""

    max: Amount | None = Field(
        default=None,
        description="The most that the meter holds. A formula follows each change to the sheet. "
        "Without a max, the meter's first value is its most.",
    )
    min: Bound = Field(default=0, description="The least that the meter holds.")
    start: Amount | None = Field(
        default=None,
        description="A new sheet has this value, which may be rolled, as in 3d6. "
        "Without a start, the meter starts full.",
    )
    burden: bool = Field(
        default=False, description="The meter is worst when it is full, and is coloured so."
    )

    @model_validator(mode="after")
    def _starts_within_bounds(self) -> Self:
        if self.max is None and self.start is None:
            raise ValueError("a meter needs a max or a start")
        _check_order(self.min, self.start, self.max)
        return self


class Number(Part):
    """A plain number, such as an attribute or a skill."""

    default: Amount | None = Field(
        default=None, description="A sheet that lacks the key counts as having this value."
    )
    start: Amount | None = Field(
        default=None, description="A new sheet has this value, which may be rolled, as in 3d6 * 5."
    )
    min: Bound = Field(default=-MAX_METER, description="A lower value is refused.")
    max: Bound = Field(default=MAX_METER, description="A higher value is refused.")

    @model_validator(mode="after")
    def _starts_within_bounds(self) -> Self:
        _check_order(self.min, self.start, self.max)
        _check_order(self.min, self.default, self.max)
        return self


class Rating(Part):
    """A die that stands for a skill or a supply, and steps up and down."""

    default: Die | None = Field(
        default=None, description="A sheet that lacks the key counts as having this die."
    )
    start: Die | None = Field(default=None, description="A new sheet has this die.")
    steps: tuple[Annotated[int, Field(ge=0, le=1000, strict=True)], ...] = Field(
        default=USUAL_STEPS,
        min_length=2,
        max_length=20,
        description="These are the sides of each die that it can be, smallest first. "
        "A first step of 0 means that it can run out.",
    )

    @model_validator(mode="after")
    def _dice_are_steps(self) -> Self:
        if list(self.steps) != sorted(set(self.steps)) or 1 in self.steps:
            raise ValueError("steps are the sides of dice in rising order, such as [4, 6, 8]")
        dice = [f"d{sides}" if sides else 0 for sides in self.steps]
        for die in (self.default, self.start):
            if die is not None and die not in dice:
                written = ", ".join(f'"{each}"' if each else "0" for each in dice)
                raise ValueError(f"{die} is not among its steps, which are {written}")
        return self


class Slots(Part):
    """How much gear fits on a sheet. Each item takes one slot, unless the game says otherwise."""

    max: Amount = Field(description="The sheet has this many slots.")
    name: Key = Field(
        default="slots", description="The sheet shows the slots in use under this key."
    )
    sizes: dict[Key, Annotated[int, Field(ge=0, le=100, strict=True)]] = Field(
        default={},
        max_length=100,
        description="An item whose name holds one of these words takes that many slots.",
    )
    bundles: dict[Key, Annotated[int, Field(ge=1, le=10_000, strict=True)]] = Field(
        default={},
        max_length=100,
        description="This many of an item whose name holds the word are carried as one.",
    )


class Trigger(Part):
    """What happens while something is true of a sheet, as when a meter is full or empty."""

    when: Formula = Field(description="The trigger holds while this formula is true.")
    note: Sentence | None = Field(default=None, description="This is said when it begins to hold.")
    mark: Title | None = Field(
        default=None, description="This shows beside the name while it holds."
    )
    label: Sentence | None = Field(default=None, description="These are the words of its offer.")
    set: dict[Key, Amount] = Field(
        default={}, max_length=8, description="The offer gives each of these keys a new value."
    )
    line: Sentence | None = Field(
        default=None, description="The offer plays this line, in which {name} is whose sheet it is."
    )

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if self.set and self.line:
            raise ValueError("an offer has set or line, and not both")
        if bool(self.label) != bool(self.set or self.line):
            raise ValueError("an offer needs a label, and either set or line")
        if not (self.note or self.mark or self.label):
            raise ValueError("a trigger needs a note, a mark or an offer")
        return self


class Layout(Part):
    """One kind of sheet."""

    groups: dict[Title, tuple[Key, ...]] = Field(
        default={}, max_length=MAX_GROUPS, description="Each heading has these keys under it."
    )
    scores: tuple[Key, ...] = Field(
        default=(), max_length=30, description="A roll adds the modifier of each of these keys."
    )
    modifier: Formula | None = Field(
        default=None,
        description="This formula gives the modifier for a `score`. "
        "Without it, the modifier is (score - 10) // 2.",
    )
    skills: dict[Key, Key] = Field(
        default={},
        max_length=60,
        description="On a sheet that lacks one of these keys, a roll reads the key named for it.",
    )
    numbers: dict[Key, Annotated[Number, _short_for("default")]] = Field(
        default={},
        max_length=MAX_NUMBERS,
        description="These are the game's plain numbers. A bare value is the default.",
    )
    ratings: dict[Key, Annotated[Rating, _short_for("default")]] = Field(
        default={},
        max_length=60,
        description="These keys hold a die. A bare die is the default.",
    )
    meters: dict[Key, Meter] = Field(
        default={}, max_length=30, description="These numbers are spent and regained."
    )
    hp: Amount | None = Field(
        default=None,
        description="A new sheet has this many hit points. "
        "A formula with no dice follows each change to the sheet.",
    )
    slots: Slots | None = Field(default=None, description="Gear takes up slots.")
    derived: dict[Key, Formula] = Field(
        default={},
        max_length=30,
        description="Each of these values is always worked out from the rest of the sheet.",
    )
    triggers: tuple[Trigger, ...] = Field(
        default=(), max_length=20, description="These say what happens as the sheet changes."
    )
    lists: tuple[Key, ...] = Field(
        default=(), max_length=MAX_LISTS, description="Every sheet has these lists of words."
    )
    pins: tuple[Key, ...] = Field(
        default=(), max_length=MAX_PINS, description="These keys stay in sight, in a fight too."
    )
    _lookups: Callable[[], Lookups] = PrivateAttr(default_factory=lambda: dict)
    _code: SheetCode = PrivateAttr(default_factory=lambda: NO_CODE)

    @model_validator(mode="after")
    def _keys_have_one_meaning(self) -> Self:
        declared = [formula_name(key) for key in (*self.declared, *self.lists)]
        for key in (*declared, *self.scores):
            if key in ("hp", "gear", "name", "status"):
                raise ValueError(f"every sheet has {key} already")
            if declared.count(key) > 1:
                raise ValueError(f"{key} stands twice among the sheet's keys")
        for key in self.scores:
            if self.scores.count(key) > 1 or key in (*self.meters, *self.ratings, *self.lists):
                raise ValueError(f"{key} stands twice among the scores, meters, ratings and lists")
        grouped = [key for keys in self.groups.values() for key in keys]
        for key in grouped:
            if grouped.count(key) > 1:
                raise ValueError(f"{key} stands twice in the groups")
        return self

    @property
    def declared(self) -> list[str]:
        """The keys for which the game gives rules."""
        slots = [self.slots.name] if self.slots else []
        return [*self.numbers, *self.ratings, *self.meters, *slots, *self.derived]

    @property
    def burdens(self) -> list[str]:
        slots = [self.slots.name] if self.slots else []
        return [*slots, *(key for key, meter in self.meters.items() if meter.burden)]

    @property
    def keys(self) -> list[str]:
        """Every key that the game names, apart from its lists."""
        grouped = (key for keys in self.groups.values() for key in keys)
        named = [*self.declared, *self.scores, *self.skills, *grouped]
        return [key for key in dict.fromkeys(named) if key not in self.lists]

    @property
    def lookups(self) -> Lookups:
        """The game's lookups, which the sheet's formulas may call."""
        return self._lookups()

    @property
    def code(self) -> SheetCode:
        """What the game works out in Python."""
        return self._code


class SheetLayout(Layout):
    """The sheet of a hero or a foe."""

    rules: RulesName = Field(
        default="",
        description="These bundled rules tie the parts of the sheet together, "
        "as Ironsworn ties impacts to momentum.",
    )
    kinds: dict[Key, Layout] = Field(
        default={},
        max_length=8,
        description="These are sheets for what is no hero, such as a crew or a ship.",
    )

    @model_validator(mode="after")
    def _hero_is_no_kind(self) -> Self:
        if HERO in self.kinds:
            raise ValueError("a hero's sheet is [sheet] itself, so hero cannot be among the kinds")
        return self

    def of(self, kind: str) -> Layout:
        """The layout for a kind of sheet. A hero's and a foe's kind is empty."""
        return self.kinds.get(kind, PLAIN) if kind else self

    def use_lookups(self, load: Callable[[], Lookups]) -> Self:
        self._lookups = load
        for layout in self.kinds.values():
            layout._lookups = load
        return self

    def use_code(self, code: SheetCode) -> Self:
        self._code = code
        return self

    def over(self, base: "SheetLayout") -> "SheetLayout":
        """This layout, with whatever it leaves out taken from `base`."""
        left_out = {name: part for name, part in base if not getattr(self, name)}
        return self.model_copy(update=left_out).use_code(base.code)


PLAIN = SheetLayout.model_construct()
"""The layout of a game that has none."""
