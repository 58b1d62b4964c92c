"""The oracle of Konsei Reiyotan."""

from soloterm.rules.dice.source import Dice
from soloterm.rules.oracles.model import THREE_ODDS, Counters, Oracle, Outcome, Result


def _roll(lean: int, dice: Dice, _: Counters) -> Result:
    first, second = dice.roll(10, "the answer"), dice.roll(10, "the answer")
    total = first + second + 2 * lean
    if first == second:
        return Result("good-twist" if total >= 11 else "bad-twist", total=total)
    for least, answer in ((15, "yes-and"), (11, "yes"), (7, "no-but")):
        if total >= least:
            return Result(answer, total=total)
    return Result("no", total=total)


TWIST = Oracle(
    id="twist",
    source="Konsei Reiyotan",
    help="2d10, +2 if likely, -2 if unlikely: 15+ is yes, and; 11+ yes; 7+ no, but; less is no. "
    "Doubles are a twist instead, good at 11+.",
    odds=THREE_ODDS,
    outcomes={
        "good-twist": Outcome("Good twist", yes=True, note="Yes, and more than you hoped."),
        "yes-and": Outcome("Yes, and", yes=True),
        "yes": Outcome("Yes", yes=True),
        "no-but": Outcome("No, but"),
        "no": Outcome("No"),
        "bad-twist": Outcome("Bad twist", note="No, and worse than you feared."),
    },
    roll=_roll,
    order=30,
)
