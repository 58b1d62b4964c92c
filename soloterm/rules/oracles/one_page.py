"""The oracle of One Page Solo Engine."""

from soloterm.rules.dice.source import Dice
from soloterm.rules.oracles.model import THREE_ODDS, Counters, Oracle, Outcome, Result


def _roll(lean: int, dice: Dice, _: Counters) -> Result:
    answer = "yes" if dice.roll(6, "the answer") + lean >= 4 else "no"
    return Result(answer + {1: "-but", 6: "-and"}.get(dice.roll(6, "“and” or “but”"), ""))


ONE_PAGE = Oracle(
    id="one-page",
    source="One Page Solo Engine",
    help="A d6 answers: yes on 3+ if likely, 4+ if even, 5+ if unlikely. "
    "A second d6 adds “but” on a 1 and “and” on a 6.",
    odds=THREE_ODDS,
    outcomes={
        "yes-and": Outcome("Yes, and", yes=True),
        "yes": Outcome("Yes", yes=True),
        "yes-but": Outcome("Yes, but", yes=True),
        "no-but": Outcome("No, but"),
        "no": Outcome("No"),
        "no-and": Outcome("No, and"),
    },
    roll=_roll,
    order=10,
)
