"""The action roll and the progress roll, and how the journal describes them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from typing import Literal

from soloterm.features.ironsworn.records import MoveRecord
from soloterm.features.ironsworn.rules import rolls

Result = Literal["strong-hit", "weak-hit", "miss"]
RESULTS: tuple[Result, ...] = ("strong-hit", "weak-hit", "miss")
RARITY_DIE = "rarity"
"""The id of the ability that rolls Delve's rarity die in place of the action die."""
MOST_SCORE = 10


@dataclass(frozen=True, slots=True)
class Challenge:
    first: int
    second: int

    @property
    def is_a_match(self) -> bool:
        return self.first == self.second

    def result(self, score: int, worsened: bool = False) -> Result:
        """The result. A tie loses, and a `worsened` hit is one step lower unless it is a match."""
        beaten = sum(score > die for die in (self.first, self.second))
        if worsened and beaten and not self.is_a_match:
            beaten -= 1
        return RESULTS[2 - beaten]


def is_cancelled(action_die: int, momentum: int) -> bool:
    """Negative momentum cancels an action die of the same size."""
    return action_die == -momentum


def action_score(action_die: int, bonus: int, momentum: int = 0) -> int:
    """The action die plus `bonus`, which is the stat with any adds."""
    return min(MOST_SCORE, bonus + (0 if is_cancelled(action_die, momentum) else action_die))


def result_named(result: str) -> Result:
    return RESULTS[RESULTS.index(result)] if result in RESULTS else "miss"


_CERTAIN = {result: Fraction(result == "strong-hit") for result in RESULTS}


def _is_a_rarity_six(record: MoveRecord) -> bool:
    return RARITY_DIE in record.abilities and record.action_die == 6


def result_of(record: MoveRecord, score: int) -> Result:
    """The result of this score against the roll's challenge dice."""
    if _is_a_rarity_six(record):
        return "strong-hit"
    result = Challenge(*record.challenge).result(score, record.is_worsened)
    return result_named(record.counted_as.get(result, result))


def with_action_die(record: MoveRecord, die: int, momentum: int) -> MoveRecord:
    return replace(record, action_die=die, cancelled=is_cancelled(die, momentum))


def _score(record: MoveRecord) -> int:
    die = 0 if record.cancelled else record.action_die or 0
    total = min(MOST_SCORE, die + record.value + record.adds)
    return max(0, total) if record.action_die is None else total


def scored(record: MoveRecord) -> MoveRecord:
    """The roll with the score and the result that its dice and adds come to."""
    return replace(record, score=_score(record), result=result_of(record, _score(record)))


def two_of_three(dice: Sequence[int], keep: str) -> tuple[int, ...]:
    """The dice with the two that count first: the `highest`, or else a match or the lowest."""
    if keep == "highest":
        return tuple(sorted(dice, reverse=True))
    return tuple(sorted(dice, key=lambda die: (dice.count(die) == 1, die)))


@lru_cache(maxsize=512)  # a preview asks again after every key
def _odds(
    scores: tuple[int, ...],
    held: tuple[int | None, ...] = (None, None),
    worsened: bool = False,
    keep: str = "",
) -> dict[Result, Fraction]:
    """The chances when each score is as likely, and each challenge die not `held` is rolled."""
    thrown = product(*([die] if die else range(1, 11) for die in held))
    pairs = Counter(two_of_three(dice, keep)[:2] if keep else dice for dice in thrown)
    counts: Counter[Result] = Counter()
    for score, (pair, times) in product(scores, pairs.items()):
        counts[Challenge(*pair).result(score, worsened)] += times
    return {result: Fraction(counts[result], counts.total()) for result in RESULTS}


def action_odds(
    bonus: int, momentum: int = 0, preset: int = 0, keep: str = ""
) -> dict[Result, Fraction]:
    """`keep` is given for a roll with three challenge dice."""
    scores = (action_score(face, bonus, momentum) for face in ([preset] if preset else range(1, 7)))
    return _odds(tuple(scores), (None,) * (3 if keep else 2), False, keep)


def rarity_odds(
    bonus: int, momentum: int = 0, preset: int = 0, keep: str = ""
) -> dict[Result, Fraction]:
    """The same for a rarity die, whose 6 is a strong hit whatever the challenge dice show."""
    faces = [preset] if preset else range(1, 7)
    return _average([_CERTAIN if n == 6 else action_odds(bonus, momentum, n, keep) for n in faces])


def _average(each: Sequence[Mapping[Result, Fraction]]) -> dict[Result, Fraction]:
    return {
        result: sum((odds[result] for odds in each), Fraction()) / len(each) for result in RESULTS
    }


def progress_odds(boxes: int, worsened: bool = False) -> dict[Result, Fraction]:
    return _odds((boxes,), (None, None), worsened)


def recounted(
    odds: Mapping[Result, Fraction], counted_as: Mapping[str, str]
) -> dict[Result, Fraction]:
    return {
        result: sum((p for r, p in odds.items() if counted_as.get(r, r) == result), Fraction())
        for result in RESULTS
    }


def rerolls_allowed(record: MoveRecord, rule: str) -> list[tuple[int, ...]]:
    """The sets of dice that an ability's rule can reroll, as places, the smallest first."""
    first = 0 if record.action_die is None else 1
    every, pair = tuple(range(first + 2)), (first, first + 1)
    allowed: dict[str, list[tuple[int, ...]]] = {
        "any": [some for size in (1, 2, 3) for some in combinations(every, size)],
        "all": [every],
        "action": [(0,)],
        "challenge": [pair[:1], pair[1:]],
        "challenges": [pair[:1], pair[1:], pair],
        "both": [pair],
        "ten": [(at,) for at, die in zip(pair, record.challenge, strict=True) if die == 10],
    }
    return allowed.get(rule, [()])


def odds_again(record: MoveRecord, places: Sequence[int], momentum: int) -> dict[Result, Fraction]:
    """The chances after rerolling the dice at these places."""
    first, thrown = 0 if record.action_die is None else 1, [record]
    if first and 0 in places:
        thrown = [with_action_die(record, die, momentum) for die in range(1, 7)]
    held = tuple(None if at in places else die for at, die in enumerate(record.challenge, first))
    return _average(
        [
            _CERTAIN
            if _is_a_rarity_six(each)
            else recounted(_odds((_score(each),), held, record.is_worsened), record.counted_as)
            for each in thrown
        ]
    )


def worth(odds: Mapping[Result, Fraction]) -> Fraction:
    """How good these chances are on average, where a strong hit is worth two weak hits."""
    return 2 * odds.get("strong-hit", Fraction()) + odds.get("weak-hit", Fraction())


def in_words(result: str) -> str:
    """`Strong hit`."""
    return result.replace("-", " ").capitalize()


def score_working(record: MoveRecord) -> str:
    """`+edge · 4+2+1=7` for an action roll, and `The marsh · 6` for a progress roll."""
    die, adds = record.action_die, f"{record.adds:+}" if record.adds else ""
    if die is None:
        working = f"{record.value}{adds}={record.score}" if adds else str(record.score)
        return " · ".join(filter(None, [record.using, working]))
    counted = 0 if record.cancelled else die
    total = counted + record.value + record.adds
    working = f"{counted}{record.value:+}{adds}={total}"
    if total != record.score:
        working += f", capped at {record.score}"
    if record.cancelled:
        working = f"momentum {-die} cancels the {die} · {working}"
    return f"+{record.using} · {working}" if record.using else working


def working_of(record: MoveRecord) -> str:
    """`+edge · 4+2=6 vs 3, 9`."""
    working = f"{score_working(record)} vs {', '.join(map(str, record.challenge))}"
    if record.set_aside:
        working += f" ({record.set_aside} set aside)"
    if record.counted_as and len(record.challenge) == 2:
        rolled = Challenge(*record.challenge).result(record.score or 0, record.is_worsened)
        if rolled in record.counted_as:
            working += f" · a {in_words(rolled).lower()}, which the ability changes"
    return working


def burn_working(record: MoveRecord) -> str:
    """What follows the working once momentum has been burned."""
    return f" → {rolls.in_words(record.result_unburned)} · burned {record.burned} momentum"


def answer_of(record: MoveRecord) -> str:
    """`Strong hit with a match`."""
    answer = rolls.in_words(record.result)
    return f"{answer} with a match" if record.is_a_match else answer


def outcomes_of(record: MoveRecord) -> list[str]:
    if record.is_a_match:
        return [record.result, "match"]
    return [record.result] if record.result else []
