"""All the rolls that one line asks for: reading them, their odds, and making them."""

from soloterm.rules.checks import Check, check, with_sources
from soloterm.rules.contests import Contest, read_contest
from soloterm.rules.dice.named_values import Names
from soloterm.rules.dice.notation import RollLine, read_roll
from soloterm.rules.dice.odds import chance
from soloterm.rules.dice.roll_lists import split_rolls
from soloterm.rules.dice.source import Dice
from soloterm.rules.dice.terms import pools
from soloterm.rules.text import percent, shorten

AnyRoll = RollLine | Contest


def read_rolls(text: str, names: Names) -> list[AnyRoll]:
    return [_read(part.strip(), names) for part in split_rolls(text)]


def _read(text: str, names: Names) -> AnyRoll:
    if contest := read_contest(text, names):
        return contest
    line = read_roll(text, names)
    if line.target and line.target.dice and line.target.kind == "vs":
        return Contest(line.expression, (line.target.dice,), None, line.label, line.sources)
    return line


def is_one_d100(rolls: list[AnyRoll]) -> bool:
    """Whether two typed faces could only be a pair of percentile dice."""
    only = rolls[0]
    if len(rolls) > 1 or isinstance(only, Contest) or (only.target and only.target.dice):
        return False
    thrown = [(pool.sides, pool.throws()) for pool in pools(only.expression.term)]
    return thrown == [(100, 1)]


def make(roll: AnyRoll, dice: Dice, doubles: bool = False) -> Check:
    return roll.roll(dice) if isinstance(roll, Contest) else check(roll, dice, doubles)


def prospects(roll: AnyRoll) -> str:
    """The chance of each outcome, or else the range of totals."""
    if isinstance(roll, Contest):
        odds = roll.odds().items()
        return " · ".join(f"{percent(p)} {outcome.replace('-', ' ')}" for outcome, p in odds)
    dice = roll.expression
    if roll.target and (success := chance(dice, roll.target)) is not None:
        return f"{percent(success)} success"
    if dice.minimum is None:
        return ""
    most = "or more" if dice.maximum is None else f"to {dice.maximum}"
    return f"{dice.minimum} {most}"


def describe(roll: AnyRoll) -> str:
    """`d20+2 vs 12 · Pip's dex 2 · 55% success · climb`."""
    if isinstance(roll, Contest):
        notation = str(roll)
    else:
        notation = f"{roll.expression.text} {roll.target or ''}".strip()
    parts = [with_sources(notation, roll.sources), prospects(roll), shorten(roll.label, 40)]
    return " · ".join(filter(None, parts))
