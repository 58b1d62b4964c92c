"""The oracle of Solus."""

from soloterm.rules.dice.source import Dice
from soloterm.rules.oracles.model import FIVE_ODDS, Counters, Oracle, Outcome, Result


def _roll(lean: int, dice: Dice, _: Counters) -> Result:
    face = dice.roll(6, "the answer")
    answer = "yes" if face <= 3 + lean else "no"
    if face == 6 and dice.roll(6, "a random event") <= 2:
        return Result(answer, flags=("random-event",))
    return Result(answer)


LADDER = Oracle(
    id="ladder",
    source="Solus",
    help="One d6, and low is yes: 3 or less at even odds, one more or fewer for each step. "
    "After a 6, a second d6 of 1-2 brings a random event.",
    odds=FIVE_ODDS,
    outcomes={
        "yes": Outcome("Yes", yes=True),
        "no": Outcome("No"),
        "random-event": Outcome("A random event"),
    },
    roll=_roll,
    order=20,
)
