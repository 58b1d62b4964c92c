"""Dice notation: expressions such as `2d20kh1+3`, and lines such as `d20+3 vs 15 climb`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from math import isinf
from typing import Literal

from soloterm.rules.dice.grammar import MAX_DICE, MAX_LENGTH, NotDice, read_number, read_term
from soloterm.rules.dice.pool import Die
from soloterm.rules.dice.source import Dice
from soloterm.rules.dice.spread import spread
from soloterm.rules.dice.terms import Term, bounds, evaluate, pools
from soloterm.rules.errors import Refusal

MAX_THROWS = 5_000

_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/", "≥": ">=", "≤": "<="})
_COMMENT = re.compile(r"#|//")
_DIE = r"[0-9]*d(?:[0-9]+|%|f)"
_STARTS_WITH_DIE = re.compile(rf"[(\s]*{_DIE}", re.IGNORECASE)
_WORD_LIKE_DIE = re.compile(rf"\(*{_DIE}[-'’]?[^\W\d][^\d+*/]*", re.IGNORECASE)
_NOTATION_WORD = re.compile(r"(?:[-+*/()<>=!%0-9dfkrx]|[kd][hl]|ro|min|max)+")
_UNFINISHED = re.compile(r"[+*/<>=)]|-\s*(?:\(|$)")
_TARGET = re.compile(
    r"(?<!\S)(vs|under)\.?\s*(?:(?:dc|tn)\s*)?([-−+]?[0-9]+)[,:;]?(?!\S)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Roll:
    """A rolled expression. `dropped` holds the places of dropped and rerolled faces."""

    total: int
    working: str
    kept: tuple[int, ...]
    dropped: tuple[int, ...]
    is_double: bool
    """Whether the dice that count are two d10s that match."""


@dataclass(frozen=True, slots=True)
class Expression:
    """Notation that is known to be rollable. A bound is None where explosions leave it open."""

    text: str
    minimum: int | None
    maximum: int | None
    term: Term

    def roll(self, dice: Dice, purpose: str = "") -> Roll:
        first = len(dice.faces)
        rolled: list[Die] = []
        total, working = evaluate(self.term, dice, purpose, rolled)
        kept = [die for die in rolled if die.kept]
        dropped = [
            face for die in rolled for face in die.rerolled + ([] if die.kept else die.faces)
        ]
        return Roll(
            total,
            working,
            tuple(die.value for die in kept),
            tuple(sorted(face - first for face in dropped)),
            [die.sides for die in kept] == [10, 10] and kept[0].value == kept[1].value,
        )

    def totals(self) -> list[int]:
        """Every possible total, in order; for exploding dice, all but the one-in-a-million."""
        weights = spread(self.term)
        if weights is None:
            raise Refusal(f"{self.text} has too many possible totals to list. Use fewer dice.")
        return sorted(total for total, weight in weights.items() if weight)


@dataclass(frozen=True, slots=True)
class Target:
    """`vs` is met by the number or more, `under` by the number or less."""

    kind: Literal["vs", "under"]
    number: int

    def met(self, total: int) -> bool:
        return total >= self.number if self.kind == "vs" else total <= self.number

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"


@dataclass(frozen=True, slots=True)
class RollLine:
    """A line that rolls: its dice, what they are for, and the number to reach."""

    expression: Expression
    label: str = ""
    target: Target | None = None


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    """Read an expression or a plain number. A comment after `#` or `//` is ignored."""
    written = _plain(_COMMENT.split(text, maxsplit=1)[0])
    if not written:
        raise NotDice("There are no dice to roll. Try 2d6+1 or 4d6kh3.")
    term = read_term(written)
    if (count := sum(pool.count for pool in pools(term))) > MAX_DICE:
        raise Refusal(f"Cannot roll {count:,} dice: roll from 1 to {MAX_DICE:,} at once.")
    if sum(pool.throws() for pool in pools(term)) > MAX_THROWS:
        raise Refusal(
            f"That would reroll or explode too often: the limit is {MAX_THROWS:,} throws."
        )
    low, high = (None if isinf(end) else int(end) for end in bounds(term))
    return Expression(written.replace(" ", "").replace("df", "dF"), low, high, term)


def split_roll(line: str, insist: bool = False) -> RollLine | None:
    """The roll that a line asks for, or None for prose. With `insist`, never None."""
    line = line.strip()
    if not (insist or _STARTS_WITH_DIE.match(line)):
        return None
    head = _COMMENT.split(line, maxsplit=1)[0]
    try:
        expression, end = _longest_expression(head)
    except NotDice:
        if not insist and _WORD_LIKE_DIE.fullmatch(head.split()[0]):
            return None
        raise
    if _UNFINISHED.match(_plain(head[end:])):
        parse(head)  # says what is wrong
    return RollLine(expression, *_label_and_target(line[end:].lstrip(",:;").strip()))


def _plain(text: str) -> str:
    return " ".join(text.translate(_SIGNS).lower().split())


def _longest_expression(head: str) -> tuple[Expression, int]:
    """The most whole words from the start that make an expression, and where they end."""
    ends = []
    for word in re.finditer(r"\S+", head):
        bare = word[0].rstrip(",:;")
        if not _NOTATION_WORD.fullmatch(_plain(bare)):
            break
        ends.append(word.start() + len(bare))
        if bare != word[0] or ends[-1] > 2 * MAX_LENGTH:
            break
    for end in reversed(ends):
        try:
            return parse(head[:end]), end
        except NotDice:
            continue
    return parse(head), len(head)


def _label_and_target(rest: str) -> tuple[str, Target | None]:
    target = None
    for found in () if _COMMENT.match(rest) else _TARGET.finditer(rest):
        kind: Literal["vs", "under"] = "under" if found[1].lower() == "under" else "vs"
        before, after = rest[: found.start()].strip(), rest[found.end() :].strip()
        if kind == "under" and before and after and not _COMMENT.match(after):
            continue  # "hide under 3 blankets"
        target = Target(kind, read_number(found[2].replace("−", "-")))
        rest = f"{before.rstrip(',:;')} {_unmarked(after)}".strip()
        break
    return _unmarked(rest), target


def _unmarked(label: str) -> str:
    return re.sub(r"^(?:#|//|[-–—]\s)\s*", "", label)
