"""Reads lower-case dice notation into terms, within stated limits."""

import re
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Literal

from soloterm.rules.dice.pool import Condition, Pool
from soloterm.rules.dice.terms import Negative, Operation, Term
from soloterm.rules.errors import Refusal

if TYPE_CHECKING:
    from lark import Lark

MAX_LENGTH = 300
MAX_NESTING = 20
MAX_DIGITS = 9
MAX_DICE = 1_000
MAX_SIDES = 1_000_000

_COMPARISON = r"(<=|>=|<>|<|>|=) *(-?[0-9]+)"
_DICE = r"(?:([0-9]+) *)?d *([0-9]+|%|f)"
_GRAMMAR = rf"""
?sum: product | sum ADD product -> operation
?product: signed | product MULTIPLY signed -> operation
?signed: atom | ADD atom -> signed
?atom: NUMBER -> number | DICE MODIFIER* -> pool | "(" sum ")"

ADD: "+" | "-"
MULTIPLY: "*" | "x" | "/"
NUMBER: /[0-9]+/
DICE.2: /{_DICE}/
MODIFIER: /(kh|kl|dh|dl)( *[0-9]+)?|k[0-9]+|(min|max) *-?[0-9]+/
        | /(!!|!|ro|r)( *{_COMPARISON}|[0-9]+)?/
        | /f[0-9]+|(f *)?{_COMPARISON}/
%ignore " "
"""
_PLAIN = re.compile(rf"{_DICE}(?: *([+-]) *([0-9]+))?|([0-9]+)")
_MODIFIER = re.compile(r"([a-z!]*) *([<>=]*) *(-?[0-9]+)?")


class NotDice(Refusal):
    """The text is not notation at all, as opposed to a roll that cannot be made."""


def read_term(text: str) -> Term:
    """The term that `text` spells."""
    depths = accumulate({"(": 1, ")": -1}.get(mark, 0) for mark in text)
    if max(depths, default=0) > MAX_NESTING:
        raise Refusal(f"Too many nested brackets: the limit is {MAX_NESTING}.")
    if len(text) > MAX_LENGTH:
        if text.isdecimal():
            return read_number(text)
        raise Refusal(f"That roll is too long: the limit is {MAX_LENGTH} characters.")
    if plain := _PLAIN.fullmatch(text):  # most rolls, which need not wait for lark to load
        count, sides, sign, bonus, number = plain.groups()
        if number:
            return read_number(number)
        pool = _handful(count, sides)
        return Operation(pool, sign, read_number(bonus)) if sign else pool

    from lark import UnexpectedInput, UnexpectedToken

    try:
        term: Term = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        if text.count("(") != text.count(")"):
            cause = "its brackets do not match"
        elif isinstance(error, UnexpectedToken) and error.token.type == "$END":
            cause = "it ends too soon"
        else:
            cause = f"“{text[error.pos_in_stream :][:20]}” is not dice notation"
        raise NotDice(f"Cannot roll “{text[:40]}”: {cause}. Try 2d6+1 or 4d6kh3.") from None
    return term


def read_number(digits: str) -> int:
    """A whole number of a size that a roll may hold."""
    if len(digits.lstrip("+-")) > MAX_DIGITS:
        raise Refusal(f"That number is too big: the limit is {MAX_DIGITS} digits.")
    return int(digits)


@cache
def _parser() -> "Lark":
    from lark import Lark, Transformer, v_args

    @v_args(inline=True)
    class Build(Transformer[str, Term]):
        def number(self, digits: str) -> Term:
            return read_number(digits)

        def pool(self, dice: str, *modifiers: str) -> Term:
            return _modified(_handful(*re.findall(_DICE, dice)[0]), modifiers)

        def signed(self, sign: str, term: Term) -> Term:
            return Negative(term) if sign == "-" else term

        def operation(self, left: Term, sign: str, right: Term) -> Term:
            return Operation(left, {"*": "×", "x": "×", "/": "÷"}.get(sign, str(sign)), right)

    return Lark(_GRAMMAR, start="sum", parser="lalr", transformer=Build())


def _handful(count: str | None, faces: str) -> Pool:
    number = read_number(count or "1")
    if not 1 <= number <= MAX_DICE:
        raise Refusal(f"Cannot roll {number:,} dice: roll from 1 to {MAX_DICE:,} at once.")
    sides: int | Literal["F"] = "F" if faces == "f" else 100 if faces == "%" else read_number(faces)
    if sides != "F" and not 1 <= sides <= MAX_SIDES:
        raise Refusal(f"A die cannot have {sides:,} sides: it has from 1 to {MAX_SIDES:,}.")
    return Pool(number, sides)


def _modified(pool: Pool, modifiers: tuple[str, ...]) -> Pool:
    lowest, highest = pool.faces()[0][0], pool.faces()[-1][-1]
    seen = set()
    for modifier in modifiers:
        name, sign, digits = _MODIFIER.findall(modifier)[0]
        number = read_number(digits) if digits else highest if "!" in name else lowest
        condition = Condition(sign or "=", number)
        kind = {"ro": "r", "!!": "!", "k": "kh"}.get(name, name)
        if kind in seen:
            raise Refusal(f"{modifier} repeats a modifier: give each kind once.")
        seen.add(kind)
        if kind == "r":
            pool = replace(pool, reroll=condition, once=name == "ro")
        elif kind == "!":
            pool = replace(pool, explode=condition, compound=name == "!!")
        elif kind == "min":
            pool = replace(pool, least=number)
        elif kind == "max":
            pool = replace(pool, most=number)
        elif kind == "f":
            pool = replace(pool, failure=condition)
        elif kind == "":
            pool = replace(pool, success=condition)
        else:
            pool = _cut(pool, kind, number if digits else 1)
    return _checked(pool)


def _cut(pool: Pool, kind: str, number: int) -> Pool:
    have = len(pool.window(pool.count))
    verb, limit = ("keep", have) if kind.startswith("k") else ("drop", have - 1)
    if not 1 <= number <= limit:
        way_out = f"{verb} from 1 to {limit}" if limit else "roll more dice"
        raise Refusal(
            f"Cannot {verb} {number} of {have} {'dice' if have > 1 else 'die'}: {way_out}."
        )
    return replace(pool, cuts=(*pool.cuts, (kind, number)))


def _checked(pool: Pool) -> Pool:
    if pool.failure and not pool.success:
        raise Refusal("Failures are counted against successes: write both, as in 5d10>=7f<3.")
    if pool.least is not None and pool.most is not None and pool.least > pool.most:
        raise Refusal(f"min{pool.least} is above max{pool.most}.")
    if pool.explode and pool.sides == "F":
        raise Refusal("Fudge dice cannot explode.")
    if pool.explode and not any(pool.explodes(run[0]) for run in pool.standing()):
        return replace(pool, explode=None, compound=False)
    return pool
