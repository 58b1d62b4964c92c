"""A hero's or a foe's sheet. Campaign files hold its fields by name, so never rename one."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic_core import core_schema

from soloterm.rules.codec import from_json, to_json

T = TypeVar("T")
Status = Literal["up", "unconscious", "down", "dead", "fled", "surrendered"]
HIRELING = "hireling"
"""The key on the sheet of someone who works for a wage, and so takes no XP."""


class OwnState(dict[Any, Any]):
    """`state[Luck]` is the one `Luck` kept here, which starts from its defaults.

    A kind is a dataclass whose fields all have defaults. Campaign files hold it under its class
    name, so never rename one. A stored kind stays as plain values until it is first asked for.
    """

    if TYPE_CHECKING:

        def __getitem__(self, kind: type[T]) -> T: ...

    def __missing__(self, kind: type[T]) -> T:
        stored = self.get(kind.__name__)
        self[kind] = value = kind() if stored is None else from_json(kind, json.dumps(stored))
        self.pop(kind.__name__, None)
        return value

    def as_stored(self) -> dict[str, Any]:
        """Plain values by class name, without the kinds that hold only their defaults."""
        plain = {}
        for kind, value in self.items():
            if isinstance(kind, str):
                plain[kind] = value
            else:
                plain[kind.__name__] = json.loads(to_json(value))
        return {name: plain[name] for name in sorted(plain) if plain[name]}

    def check(self, kinds: Iterable[type]) -> None:
        """Read all that is stored now. Raises `ValueError` for what none of `kinds` can hold."""
        known = {kind.__name__: kind for kind in kinds}
        for name, stored in self.as_stored().items():
            if name not in known:
                raise ValueError(f"no rules keep a {name}")
            from_json(known[name], json.dumps(stored))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OwnState) and self.as_stored() == other.as_stored()

    def __ne__(self, other: object) -> bool:
        return not self == other

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        return core_schema.no_info_after_validator_function(
            cls,
            handler(dict[str, dict[str, Any]]),
            serialization=core_schema.plain_serializer_function_ser_schema(cls.as_stored),
        )


@dataclass(frozen=True, slots=True)
class Stat:
    """A key that takes a whole number from `low` to `high`. Setting it rubs out `replaces`."""

    low: int
    high: int
    replaces: str = ""
    also_spelt: str = ""


@dataclass(frozen=True, slots=True)
class Condition:
    """Something that lasts through the bearer's turn in round `until`, or until it is lifted."""

    name: str
    until: int | None = None
    rounds: int | None = None
    """How many rounds it was given for."""


@dataclass(frozen=True, slots=True)
class Bounds:
    """How far a meter goes."""

    most: int
    least: int = 0

    def nearest(self, value: int) -> int:
        return max(self.least, min(self.most, value))


@dataclass(slots=True)
class Sheet:
    """Anyone who can fight. With no `max_hp`, damage is only counted and nobody falls."""

    name: str
    max_hp: int | None = None
    hp_dice: str = ""
    hp_from_hd: bool = False
    lost: int = 0
    status: Status = "up"
    stats: dict[str, int | str] = field(default_factory=dict)
    conditions: list[Condition] = field(default_factory=list)
    gear: dict[str, int] = field(default_factory=dict)
    buried: bool = False
    state: OwnState = field(default_factory=OwnState)
    meters: dict[str, Bounds] = field(default_factory=dict)
    """The stats that are meters. Their values are in `stats`."""
    lists: dict[str, list[str]] = field(default_factory=dict)
    groups: dict[str, str] = field(default_factory=dict)
    """The heading that the player has put each stat under."""
    scores: list[str] = field(default_factory=list)
    pins: list[str] | None = None
    """None until the player chooses."""
    handle: str = ""
    """What a hero went by in their last fight."""
    kind: str = ""
    """Empty for a hero or a foe. Any other kind, such as a crew, stays out of fights."""

    @property
    def hp(self) -> int | None:
        return None if self.max_hp is None else self.max_hp - self.lost

    @property
    def health_in_words(self) -> str:
        """`3/8 HP, up`."""
        hp = f"{self.lost} taken" if self.hp is None else f"{self.hp}/{self.max_hp} HP"
        return f"{hp}, {self.status}"

    @property
    def hit_dice(self) -> int:
        """Whole Hit Dice: 3 for `3+1`, and 1 when the sheet has none."""
        return int(self.text("hd", "1").replace("-", "+").partition("+")[0])

    @property
    def hit_dice_modifier(self) -> str:
        """`+1` for `3+1`."""
        return self.text("hd").lstrip("0123456789")

    def number(self, key: str, default: int = 0) -> int:
        value = self.stats.get(key)
        return value if isinstance(value, int) else default

    def text(self, key: str, default: str = "") -> str:
        return str(self.stats.get(key, default))
