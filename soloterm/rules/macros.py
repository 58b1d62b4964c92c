"""Macros: saved lines with blanks, and the roll that compares one total with several."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod

from soloterm.rules.checks import Check
from soloterm.rules.dice.notation import Expression, parse, split_roll
from soloterm.rules.dice.source import Dice
from soloterm.rules.dice.spread import spread
from soloterm.rules.errors import Refusal
from soloterm.rules.records import RollRecord
from soloterm.rules.text import percent

MAX_SCORES = 200

_BLANK = re.compile(r"\{([^{}]+)\}")
_NUMBER = re.compile(r"[-+]?\d+")
_SUM = re.compile(r"(?i)[-+(]*(\d|d[\d%]|df\b).*")
_DIE = r"\d*d[\d%][^\s,]*"
_CONTEST = re.compile(
    rf"(?P<action>.{{1,200}}?)(?: cap (?P<cap>\d{{1,6}}))?"
    rf" vs (?P<challenges>{_DIE}(?:(?:, ?| ){_DIE}){{0,9}})"
    r"(?: (?P<label>.+))?",
    re.IGNORECASE,
)

Values = Mapping[str, int | str]


def _unknown(what: str, values: Values) -> Refusal:
    known = ", ".join(name for name in values if "." not in name) or "none"
    return Refusal(f"No sheet or counter has a value for {what}. There are: {known}.")


def expand(line: str, words: Sequence[str], values: Values) -> str:
    """Fill `{edge}` from the values, and `{1}` from the words typed after the macro's name.

    A word that names a value stands for it, and `{2=0}` is 0 unless the second is a number.
    Words that no blank takes go on the end of the line.
    """
    taken = 0

    def fill(blank: re.Match[str]) -> str:
        nonlocal taken
        key, has_default, default = (part.strip() for part in blank[1].partition("="))
        if re.fullmatch("[1-9]", key):
            if int(key) <= len(words):
                word = words[int(key) - 1]
                value = str(values.get(word.casefold(), word))
                is_added = line[: blank.start()].endswith(("+", "-")) and not has_default
                if is_added and not _SUM.fullmatch(value):
                    raise _unknown(f"“{word[:30]}”", values)
                if _NUMBER.fullmatch(value) or not _NUMBER.fullmatch(default):
                    taken = max(taken, int(key))
                    return value
            if not has_default:
                raise Refusal(f"This macro needs a word after its name to fill {{{key}}}: {line}")
        elif key.casefold() in values:
            return str(values[key.casefold()])
        elif not has_default:
            raise _unknown(f"{{{key}}}", values)
        return default

    filled = re.sub(r"\+([-+]\d)", r"\1", _BLANK.sub(fill, line))
    filled = re.sub(r"(?<=\d)\+0(?= |$)", "", filled)
    return " ".join([filled, *words[taken:]])


@dataclass(frozen=True, slots=True)
class Contest:
    """An action roll against challenge dice, such as `1d6+2 vs 1d10, 1d10`."""

    action: Expression
    challenges: tuple[Expression, ...]
    cap: int | None = None
    label: str = ""

    @property
    def _record(self) -> RollRecord:
        challenges = tuple(die.text for die in self.challenges)
        return RollRecord(self.action.text, challenges=challenges, cap=self.cap)

    def __str__(self) -> str:
        return self._record.notation

    def odds(self) -> dict[str, Fraction]:
        """The chance of each outcome, best first; none if it is too much work to count."""
        scores, *others = (spread(e.term) for e in (self.action, *self.challenges))
        challenges = [weights for weights in others if weights]
        if not scores or len(challenges) < len(others) or len(scores) > MAX_SCORES:
            return {}
        every = none = Fraction(0)
        for total, weight in scores.items():
            score = total if self.cap is None else min(self.cap, total)
            beats = [
                Fraction(sum(w for t, w in weights.items() if t < score), sum(weights.values()))
                for weights in challenges
            ]
            share = Fraction(weight, sum(scores.values()))
            every += share * prod(beats)
            none += share * prod(1 - chance for chance in beats)
        if len(challenges) == 1:
            return {"hit": every, "miss": none}
        return {"strong-hit": every, "weak-hit": 1 - every - none, "miss": none}

    def preview(self) -> str:
        odds = (f"{percent(p)} {outcome.replace('-', ' ')}" for outcome, p in self.odds().items())
        return " · ".join(filter(None, [f"Roll {self}", *odds, self.label]))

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
        verdict = outcome.replace("-", " ") + (", with a match" if match else "")
        return Check(
            f"{self} · {rolled.working} vs {', '.join(map(str, totals))}",
            replace(self._record, verdict=verdict),
            score,
            (outcome, "match") if match else (outcome,),
        )


def read_contest(line: str) -> Contest | None:
    """The contest that a roll's line asks for, if its target is dice."""
    found = _CONTEST.fullmatch(" ".join(line.split()))
    if found is None:
        return None
    challenges = tuple(map(parse, re.split("[, ]+", found["challenges"])))
    cap = int(found["cap"]) if found["cap"] else None
    action = split_roll(found["action"], insist=True)
    if action is None or action.target:
        return None
    label = " ".join(filter(None, [action.label, found["label"]]))
    return Contest(action.expression, challenges, cap, label)
