"""Arithmetic over numbers and pools of dice: its bounds, and rolling it."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf, isinf

from soloterm.rules.dice.pool import Die, Pool
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal

MAX_TOTAL = 10**15

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "×": operator.mul,
    "÷": operator.floordiv,
}


@dataclass(frozen=True, slots=True)
class Operation:
    """Two terms and the sign between them."""

    left: "Term"
    sign: str
    right: "Term"


@dataclass(frozen=True, slots=True)
class Negative:
    """A term with a minus before it."""

    term: "Term"


Term = int | Pool | Operation | Negative


def pools(term: Term) -> Iterator[Pool]:
    """Every pool in the term, from left to right."""
    if isinstance(term, Pool):
        yield term
    elif isinstance(term, Negative):
        yield from pools(term.term)
    elif isinstance(term, Operation):
        yield from pools(term.left)
        yield from pools(term.right)


def bounds(term: Term) -> tuple[float, float]:
    """The lowest and highest totals. Refuses a term that could divide by zero or grow too big."""
    if isinstance(term, int):
        return term, term
    if isinstance(term, Pool):
        return term.bounds()
    if isinstance(term, Negative):
        low, high = bounds(term.term)
        return -high, -low
    (a, b), (c, d) = bounds(term.left), bounds(term.right)
    if term.sign == "+":
        ends = [a + c, b + d]
    elif term.sign == "-":
        ends = [a - d, b - c]
    elif term.sign == "×":
        ends = [x * y if x and y else 0 for x in (a, b) for y in (c, d)]
    elif c <= 0 <= d:
        raise Refusal(f"That {'divides' if c == d else 'could divide'} by zero.")
    else:
        ends = [
            (inf if x * y > 0 else -inf) if isinf(x) else x // y for x in (a, b) for y in (c, d)
        ]
    for end in ends:
        if not isinf(end):
            _check_size(end)
    return min(ends), max(ends)


def evaluate(term: Term, dice: Dice, purpose: str, rolled: list[Die]) -> tuple[int, str]:
    """The total and its working. Each die is added to `rolled`."""
    if isinstance(term, int):
        return term, str(term)
    if isinstance(term, Pool):
        handful = term.roll(dice, purpose)
        rolled += handful
        total = sum(term.score(die.value) for die in handful if die.kept)
        return total, ", ".join(die.working for die in handful)
    if isinstance(term, Negative):
        total, working = evaluate(term.term, dice, purpose, rolled)
        return -total, "-" + _grouped(working, "+-,")
    left, before = evaluate(term.left, dice, purpose, rolled)
    right, after = evaluate(term.right, dice, purpose, rolled)
    total = OPERATIONS[term.sign](left, right)
    _check_size(total)
    if term.sign in "×÷":
        before, after = _grouped(before, "+-,"), _grouped(after, "+-,×÷")
    elif term.sign == "-":
        after = _grouped(after, "+-,")
    return total, f"{before} {term.sign} {after}"


def _grouped(working: str, looser: str) -> str:
    """Square brackets (round ones mean dropped) if a looser sign stands outside any brackets."""
    depth = 0
    for place, mark in enumerate(working):
        depth += {"[": 1, "]": -1}.get(mark, 0)
        if not depth and mark in looser and (mark != "-" or working[place + 1] == " "):
            return f"[{working}]"
    return working


def _check_size(total: float) -> None:
    if abs(total) > MAX_TOTAL:
        raise Refusal(f"That total is too big: the limit is {MAX_TOTAL:,}.")
