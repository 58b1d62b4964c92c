"""Exact odds for any procedure, by playing it once for every way its dice can fall."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from fractions import Fraction
from math import prod
from typing import TypeVar

from soloterm.rules.dice.source import Dice

H = TypeVar("H", bound=Hashable)


class _Scripted(Dice):
    """Follows a path of choices, then takes the first choice at each further fork."""

    def __init__(self, path: list[int]) -> None:
        super().__init__()
        self.path = path
        self.widths: list[int] = []

    def below(self, count: int) -> int:
        if len(self.widths) == len(self.path):
            self.path.append(0)
        self.widths.append(count)
        return self.path[len(self.widths) - 1]


def exact_odds(procedure: Callable[[Dice], H]) -> dict[H, Fraction]:
    """The chance of each result. The procedure must end after a bounded number of dice."""
    odds: dict[H, Fraction] = defaultdict(Fraction)
    path: list[int] = []
    while True:
        dice = _Scripted(path)
        result = procedure(dice)
        odds[result] += Fraction(1, prod(dice.widths))
        while path and path[-1] + 1 == dice.widths[len(path) - 1]:
            path.pop()
        if not path:
            return dict(odds)
        path[-1] += 1
