"""How many of a creature turn up, and reading words such as `2d4 goblins`."""

import re
from collections.abc import Iterable

from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.text import fold

FULL_PARTY = 4
"""A number appearing is written for this many heroes."""
MOST_APPEARING = 20

_PLURALS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("men", "man"))
_NUMBERED = re.compile(r"([1-9][0-9]?|[1-9]?d[1-9][0-9]?(?:[+-][0-9])?) (.+)")


def number_appearing(appearing: str, heroes: int, dice: Dice) -> int:
    """Roll it, and scale it to the party, to the nearest. What comes alone always does."""
    if appearing == "1":
        return 1
    rolled = parse(appearing).roll(dice, "the number appearing").total
    scaled = (rolled * heroes + FULL_PARTY // 2) // FULL_PARTY
    return max(1, min(scaled, MOST_APPEARING))


def split_number(text: str) -> tuple[str, str]:
    """The number or dice that some words start with, if any, and the rest."""
    found = _NUMBERED.fullmatch(text)
    return (found[1], found[2]) if found else ("", text)


def singular(name: str, known: Iterable[str]) -> str | None:
    """The known name that this is, or is the plural of."""
    by_fold = {fold(each): each for each in known}
    guesses = (fold(re.sub(f"(?i){plural}$", single, name)) for plural, single in _PLURALS)
    return next((by_fold[guess] for guess in guesses if guess in by_fold), None)
