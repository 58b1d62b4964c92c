"""A handful of like dice with its modifiers, such as `4d6r1kh3`."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import Literal

from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal

D66 = 66

_COMPARE = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True, slots=True)
class Condition:
    """A test of one die, such as `>=7`."""

    sign: str
    number: int

    def __call__(self, value: float) -> bool:
        return bool(_COMPARE[self.sign](value, self.number))


@dataclass(slots=True)
class Die:
    """One die of a rolled pool. `faces` are its places among the faces that `Dice` recorded."""

    sides: int | str
    value: int
    working: str
    faces: list[int]
    rerolled: list[int] = field(default_factory=list)
    kept: bool = True


@dataclass(frozen=True, slots=True)
class Pool:
    """Modifiers apply in a fixed order: reroll, explode, min and max, keep and drop, count."""

    count: int
    sides: int | Literal["F"]
    reroll: Condition | None = None
    once: bool = False
    explode: Condition | None = None
    compound: bool = False
    least: int | None = None
    most: int | None = None
    cuts: tuple[tuple[str, int], ...] = ()
    success: Condition | None = None
    failure: Condition | None = None

    def faces(self) -> list[range]:
        """The faces of one die, in runs within which every modifier treats them alike."""
        if self.sides == D66:
            whole = [range(tens + 1, tens + 7) for tens in range(10, 70, 10)]
        else:
            whole = [range(-1, 2) if self.sides == "F" else range(1, self.sides + 1)]
        tests = (self.reroll, self.explode, self.success, self.failure)
        edges = {test.number + step for test in tests if test for step in (0, 1)}
        return [
            range(start, stop)
            for run in whole
            for start, stop in pairwise(
                sorted({run.start, run.stop, *(e for e in edges if e in run)})
            )
        ]

    def standing(self) -> list[range]:
        """The runs of faces that a die can be left showing after its rerolls."""
        return [run for run in self.faces() if self.once or not self.rerolls(run[0])]

    def rerolls(self, face: int) -> bool:
        return self.reroll is not None and self.reroll(face)

    def explodes(self, face: int) -> bool:
        return self.explode is not None and self.explode(face)

    def clamp(self, value: int) -> int:
        value = value if self.least is None else max(value, self.least)
        return value if self.most is None else min(value, self.most)

    def score(self, value: int) -> int:
        """What a kept die adds to the total: itself, or 1, 0 or -1 when counting successes."""
        if self.success is None:
            return value
        return 1 if self.success(value) else -1 if self.failure and self.failure(value) else 0

    def window(self, size: int) -> range:
        """The places that are kept among `size` dice sorted from highest to lowest."""
        kept = range(size)
        for cut, number in self.cuts:
            kept = {
                "kh": kept[:number],
                "kl": kept[-number:],
                "dh": kept[number:],
                "dl": kept[:-number],
            }[cut]
        return kept

    def throws(self) -> float:
        """How many dice an average roll throws. Refuses a roll that would never end."""
        if not self.standing():
            raise Refusal("That rerolls every face, so it would never end. Use ro to reroll once.")
        faces = sum(map(len, self.faces()))
        standing = sum(map(len, self.standing()))
        calm = sum(len(run) for run in self.standing() if not self.explodes(run[0]))
        if not calm:
            raise Refusal("That explodes on every face, so it would never end.")
        return self.count * (faces / standing) * (standing / calm) * (2 if self.once else 1)

    def bounds(self) -> tuple[float, float]:
        """The lowest and highest totals, infinite where explosions leave them open."""
        kept = len(self.window(self.count))
        scores = self._scores(self.standing())
        low: float = kept * min(scores)
        high: float = kept * max(scores)
        if self.explode is None:
            return low, high
        if self.compound:
            if self.success:
                return -kept if self.failure else 0, kept
            return low, inf if self.most is None else kept * self.most
        if any(cut in ("kh", "kl") for cut, _ in self.cuts):
            return low, high
        if not self.cuts:
            scores = self._scores([run for run in self.standing() if self.explodes(run[0])])
        return -inf if min(scores) < 0 else low, inf if max(scores) > 0 else high

    def _scores(self, runs: list[range]) -> list[int]:
        return [self.score(self.clamp(face)) for run in runs for face in (run[0], run[-1])]

    def roll(self, dice: Dice, purpose: str) -> list[Die]:
        """Throw the whole handful, then each die's rerolls and explosions from left to right."""
        handful = [self._throw(dice, purpose) for _ in range(self.count)]
        rolled = []
        for first in handful:
            chain = list(self._chain(first, dice, purpose))
            rolled += [self._compounded(chain)] if self.compound else chain
        for die in rolled:
            if (held := self.clamp(die.value)) != die.value:
                die.working += f"{'↑' if held > die.value else '↓'}{held}"
                die.value = held
        window = self.window(len(rolled))
        for place, die in enumerate(sorted(rolled, key=lambda die: -die.value)):
            die.kept = place in window
            if not die.kept:
                die.working = f"({die.working})"
            elif self.success:
                die.working += {1: "✓", 0: "", -1: "✗"}[self.score(die.value)]
        return rolled

    def _throw(self, dice: Dice, purpose: str) -> Die:
        first = len(dice.faces)
        if self.sides == "F":
            value = dice.fudge(purpose)
        elif self.sides == D66:
            value = 10 * dice.roll(6, purpose) + dice.roll(6, purpose)
        else:
            value = dice.roll(self.sides, purpose)
        return Die(self.sides, value, str(value), list(range(first, len(dice.faces))))

    def _chain(self, die: Die, dice: Dice, purpose: str) -> Iterator[Die]:
        while True:
            while self.rerolls(die.value) and not (self.once and die.rerolled):
                again = self._throw(dice, purpose)
                die.rerolled += die.faces
                die.value, die.faces = again.value, again.faces
                die.working += f"→{again.value}"
            yield die
            if not self.explodes(die.value):
                return
            die.working += "!"
            die = self._throw(dice, purpose)

    def _compounded(self, chain: list[Die]) -> Die:
        return Die(
            self.sides,
            sum(die.value for die in chain),
            "+".join(die.working for die in chain),
            [face for die in chain for face in die.faces],
            [face for die in chain for face in die.rerolled],
        )
