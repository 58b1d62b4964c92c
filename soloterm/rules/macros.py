"""Macros: saved lines with blanks, and the roll that compares one total with several."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from soloterm.rules.checks import Check
from soloterm.rules.dice.notation import Expression, parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal

_BLANK = re.compile(r"\{([^{}]+)\}")
_DIE = r"\d*d[\d%][^\s,]*"
_CONTEST = re.compile(
    rf"(?P<action>.{{1,200}}?)(?: cap (?P<cap>\d{{1,6}}))?"
    rf" vs (?P<challenges>{_DIE}(?:, ?{_DIE}){{0,9}})"
    r"(?: (?P<label>.+))?",
    re.IGNORECASE,
)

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
    """An action roll against challenge dice, such as `1d6+2 vs 1d10, 1d10`."""

    action: Expression
    challenges: tuple[Expression, ...]
    cap: int | None = None
    label: str = ""

    def __str__(self) -> str:
        cap = "" if self.cap is None else f" cap {self.cap}"
        return f"{self.action.text}{cap} vs {', '.join(die.text for die in self.challenges)}"

    def roll(self, dice: Dice) -> Check:
        """The score must beat a challenge, so a tie loses.

        Beating all is a strong hit, some a weak hit, and none a miss. Equal challenges are a match.
        """
        rolled = self.action.roll(dice, "the action")
        score = rolled.total if self.cap is None else min(self.cap, rolled.total)
        totals = [challenge.roll(dice, "the challenge").total for challenge in self.challenges]
        beaten = sum(score > total for total in totals)
        best = "strong-hit" if len(totals) > 1 else "hit"
        outcome = best if beaten == len(totals) else "weak-hit" if beaten else "miss"
        match = len(totals) > 1 and len(set(totals)) == 1
        return Check(
            f"{self} · {rolled.working} vs {', '.join(map(str, totals))}",
            f"{score}, {outcome.replace('-', ' ')}{', with a match' if match else ''}",
            score,
            (outcome, "match") if match else (outcome,),
        )


def read_contest(line: str) -> Contest | None:
    """The contest that a roll's line asks for, if its target is dice."""
    found = _CONTEST.fullmatch(" ".join(line.split()))
    if found is None:
        return None
    challenges = tuple(map(parse, re.split(", ?", found["challenges"])))
    cap = int(found["cap"]) if found["cap"] else None
    return Contest(parse(found["action"]), challenges, cap, found["label"] or "")
