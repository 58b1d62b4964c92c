"""A hero's or a foe's sheet. Campaign files hold these fields by name: add, but never rename."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["up", "unconscious", "down", "dead", "fled", "surrendered"]
TechniqueKind = Literal["stance", "limited", "attack", "defence"]

DEFAULTS = {"level": 1, "ac": 9, "defense": 11, "energy": 10, "critical": 2}
"""What the rules assume of a sheet that does not say. Any other number is 0."""


@dataclass(frozen=True, slots=True)
class Technique:
    """A yoma technique. `bonus` adds to attack rolls, or for a defence to Defense."""

    name: str
    kind: TechniqueKind = "attack"
    cost: int = 2
    bonus: int = 0
    wounds: int = 1
    defense: int = 0
    uses: int | None = None
    per: Literal["round", "fight"] = "fight"
    condition: str = ""


BASIC_ATTACK = Technique("attack")
PARRY = Technique("Parry", "defence", cost=1, bonus=2)


@dataclass(frozen=True, slots=True)
class Condition:
    """Something that lasts through the bearer's turn in round `until`, or until it is lifted."""

    name: str
    until: int | None = None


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
    techniques: list[Technique] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    gear: dict[str, int] = field(default_factory=dict)
    fate_spent: int = 0
    bindable: int = 0
    buried: bool = False

    @property
    def hp(self) -> int | None:
        return None if self.max_hp is None else self.max_hp - self.lost

    @property
    def fate_left(self) -> int:
        return max(0, max(1, self.number("fate")) - self.fate_spent)

    @property
    def armour_class(self) -> int:
        """Descending AC, whichever way it was given."""
        return 19 - self.number("aac") if "aac" in self.stats else self.number("ac")

    @property
    def hit_dice(self) -> int:
        """Whole Hit Dice: 3 for `3+1`, and 1 when the sheet has none."""
        return int(self.text("hd", "1").replace("-", "+").partition("+")[0])

    def number(self, key: str) -> int:
        value = self.stats.get(key)
        return value if isinstance(value, int) else DEFAULTS.get(key, 0)

    def text(self, key: str, default: str = "") -> str:
        return str(self.stats.get(key, default))

    def technique(self, name: str) -> Technique | None:
        """The technique of that exact name. Everyone can parry."""
        for technique in self.techniques:
            if technique.name == name:
                return technique
        return PARRY if name == PARRY.name else None
