"""The three yes/no oracles, and their exact odds."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from soloterm.rules.answer import Answer
from soloterm.rules.dice.enumeration import exact_odds
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal

ODDS = ("very-unlikely", "unlikely", "even", "likely", "very-likely")

_WORDS = {
    "good-twist": "Good twist",
    "yes-and": "Yes, and",
    "yes": "Yes",
    "yes-but": "Yes, but",
    "no-but": "No, but",
    "no": "No",
    "no-and": "No, and",
    "bad-twist": "Bad twist",
}
_YES = ("good-twist", "yes-and", "yes", "yes-but")


Procedure = Callable[[int, Dice], Answer]
"""Answers a question that leans from -2 (very unlikely) to 2 (very likely)."""

ORACLES: dict[str, Procedure] = {}


def yes_no(name: str) -> Callable[[Procedure], Procedure]:
    """Declare a yes/no oracle."""
    return lambda procedure: ORACLES.setdefault(name, procedure)


def _answer(outcome: str, total: int | None = None, note: str = "") -> Answer:
    return Answer(_WORDS[outcome], (outcome,), total, note)


@yes_no("one-page")
def _one_page(lean: int, dice: Dice) -> Answer:
    answer = "yes" if dice.roll(6, "the answer") + lean >= 4 else "no"
    return _answer(answer + {1: "-but", 6: "-and"}.get(dice.roll(6, "“and” or “but”"), ""))


@yes_no("ladder")
def _ladder(lean: int, dice: Dice) -> Answer:
    face = dice.roll(6, "the answer")
    outcome = "yes" if face <= 3 + lean else "no"
    if face == 6 and dice.roll(6, "a random event") <= 2:
        return Answer(_WORDS[outcome], (outcome, "random-event"))
    return _answer(outcome)


@yes_no("twist")
def _twist(lean: int, dice: Dice) -> Answer:
    first, second = dice.roll(10, "the answer"), dice.roll(10, "the answer")
    total = first + second + 2 * lean
    if first != second:
        outcome = (
            "yes-and" if total >= 15 else "yes" if total >= 11 else "no-but" if total >= 7 else "no"
        )
        return _answer(outcome, total)
    if total >= 11:
        return _answer("good-twist", total, "Yes, and more than you hoped.")
    return _answer("bad-twist", total, "No, and worse than you feared.")


def odds_on_offer(oracle: str) -> tuple[str, ...]:
    """The odds that this oracle can be asked at, least likely first."""
    if oracle not in ORACLES:
        raise Refusal(f"There is no oracle {oracle[:40]}. Choose from {', '.join(ORACLES)}.")
    return ODDS if oracle == "ladder" else ODDS[1:-1]


def ask(oracle: str, odds: str, dice: Dice) -> Answer:
    """Answer a yes/no question. After the outcome `random-event`, the caller runs the event."""
    offered = odds_on_offer(oracle)
    if odds not in offered:
        raise Refusal(
            f"The {oracle} oracle has no {odds[:40].replace('-', ' ')} odds. "
            f"It offers {', '.join(offered[:-1])} and {offered[-1]}."
        )
    return ORACLES[oracle](ODDS.index(odds) - ODDS.index("even"), dice)


@cache
def outcome_odds(oracle: str, odds: str) -> dict[str, Fraction]:
    """The chance of each outcome, best first. `random-event` comes on top of a `no`."""
    chances: dict[str, Fraction] = defaultdict(Fraction)
    for outcomes, chance in exact_odds(lambda dice: ask(oracle, odds, dice).outcomes).items():
        for outcome in outcomes:
            chances[outcome] += chance
    return {
        outcome: chances[outcome] for outcome in (*_WORDS, "random-event") if outcome in chances
    }


def yes_chance(oracle: str, odds: str) -> Fraction:
    """The chance of any kind of yes."""
    chances = outcome_odds(oracle, odds)
    return sum((chances[outcome] for outcome in _YES if outcome in chances), Fraction())
