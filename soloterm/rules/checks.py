"""A roll that a player asks for, judged against its target if it has one."""

from dataclasses import dataclass

from soloterm.rules.dice.notation import RollLine
from soloterm.rules.dice.source import Dice


@dataclass(frozen=True, slots=True)
class Check:
    """`working` reads `d20+3 vs 15 · 14 + 3`, and `answer` reads `17, success`."""

    working: str
    answer: str
    total: int
    outcomes: tuple[str, ...]


def check(line: RollLine, dice: Dice, doubles: bool = False) -> Check:
    """With `doubles`, a matching 2d10 against a `vs` target is also a critical or a fumble."""
    first = len(dice.faces)
    roll = line.expression.roll(dice, line.label)
    dice.drop(first + index for index in roll.dropped)
    asked, answer = line.expression.text, str(roll.total)
    outcomes: tuple[str, ...] = ()
    if line.target:
        met = line.target.met(roll.total)
        outcomes = ("success",) if met else ("failure",)
        if doubles and roll.is_double and line.target.kind == "vs":
            outcomes += ("critical",) if met else ("fumble",)
        asked, answer = f"{asked} {line.target}", f"{answer}, {outcomes[-1]}"
    working = asked if roll.working == str(roll.total) else f"{asked} · {roll.working}"
    return Check(working, answer, roll.total, outcomes)
