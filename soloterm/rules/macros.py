"""Macros: saved lines with blanks, and the roll that compares one total with several."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal

_BLANK = re.compile(r"\{([^{}]+)\}")

Values = Mapping[str, int | str]


def expand(line: str, words: Sequence[str], values: Values) -> str:
    """Fill `{edge}` from the values, and `{1}` from the words typed after the macro's name.

    A word that names a value stands for it, and `{2=0}` is 0 when there is no second word.
    Words that no blank takes go on the end of the line.
    """
    taken = 0

    def fill(blank: re.Match[str]) -> str:
        nonlocal taken
        key, has_default, default = (part.strip() for part in blank[1].partition("="))
        if re.fullmatch("[1-9]", key):
            taken = max(taken, int(key))
            if int(key) <= len(words):
                word = words[int(key) - 1]
                return str(values.get(word.casefold(), word))
            if not has_default:
                raise Refusal(f"This macro needs a word after its name to fill {{{key}}}: {line}")
        elif key.casefold() in values:
            return str(values[key.casefold()])
        elif not has_default:
            known = ", ".join(name for name in values if "." not in name) or "none"
            raise Refusal(f"No sheet or counter has a value for {{{key}}}. There are: {known}.")
        return default

    filled = _BLANK.sub(fill, line)
    return " ".join([filled, *words[taken:]])


@dataclass(frozen=True, slots=True)
class Contest:
    """A score against challenge dice."""

    score: int
    text: str
    outcomes: tuple[str, ...]


def contest(action: str, challenges: Sequence[str], dice: Dice, cap: int | None = None) -> Contest:
    """Roll the action, then each challenge. The score must beat a challenge: a tie loses.

    Beating all is a strong hit, some a weak hit, none a miss. Equal challenges are a match.
    """
    expressions = [parse(challenge) for challenge in challenges]
    rolled = parse(action).roll(dice, "the action")
    score = rolled.total if cap is None else min(cap, rolled.total)
    totals = [expression.roll(dice, "the challenge").total for expression in expressions]
    beaten = sum(score > total for total in totals)
    outcome = "strong-hit" if beaten == len(totals) else "weak-hit" if beaten else "miss"
    if len(totals) == 1 and beaten:
        outcome = "hit"
    match = len(totals) > 1 and len(set(totals)) == 1
    working = rolled.working if rolled.working == str(score) else f"{rolled.working} = {score}"
    return Contest(
        score,
        f"{working} against {', '.join(map(str, totals))} → "
        f"{outcome.replace('-', ' ').capitalize()}{', with a match' if match else ''}",
        (outcome, "match") if match else (outcome,),
    )
