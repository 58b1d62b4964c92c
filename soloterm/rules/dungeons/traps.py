"""Noticing traps and setting them off."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from soloterm.rules.dice.source import Dice
from soloterm.rules.dungeons.model import Trap
from soloterm.rules.dungeons.stocking import named
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw

TRIGGERS_ON = 2


@dataclass(frozen=True, slots=True)
class Brush:
    """How a meeting with a trap went."""

    noticed_by: tuple[str, ...]
    triggered: bool

    @property
    def outcomes(self) -> list[str]:
        return ["noticed"] if self.noticed_by else ["triggered"] if self.triggered else []


def new_trap(tables: Tables, dice: Dice) -> Trap:
    return Trap(*named(draw(tables, "solus/trap", dice).text, "Trap"))


def notice_chance(modifier: int) -> int:
    """A hero's chance in 6."""
    return min(6, max(1, 1 + modifier))


def chance_noticed(modifiers: Iterable[int]) -> Fraction:
    """The chance that at least one hero notices."""
    return Fraction(1) - prod(Fraction(6 - notice_chance(each), 6) for each in modifiers)


def meet_trap(party: Mapping[str, int], dice: Dice) -> Brush:
    """A d6 for each hero, given with their modifier; if nobody notices, the d6 for contact."""
    noticed_by = tuple(
        name
        for name, modifier in party.items()
        if dice.roll(6, f"{name} to notice the trap") <= notice_chance(modifier)
    )
    return Brush(noticed_by, not noticed_by and dice.roll(6, "the trigger") <= TRIGGERS_ON)
