"""Several rolls on one line: `d20+5, 1d8+3`, or `6 4d6k3` for six alike."""

import re

from soloterm.rules.dice.notation import COMMENT, starts_with_dice
from soloterm.rules.errors import Refusal

MAX_ROLLS = 20

_REPEATED = re.compile(r"([0-9]{1,9})\s+(?=\(*[0-9]+d[0-9%f])", re.IGNORECASE)
_ENDS_IN_CHALLENGES = re.compile(r" vs(?:[ ,]+[0-9]*d[0-9%][^\s,]*)+$", re.IGNORECASE)


def split_rolls(line: str) -> list[str]:
    """The text of each roll. The commas in `vs 1d10, 1d10` belong to one."""
    head = COMMENT.split(line, maxsplit=1)[0]
    rolls: list[str] = []
    start = dice_after_commas = 0
    for comma in re.finditer(r"[,;]\s*", head):
        if not starts_with_dice(head[comma.end() : comma.end() + 100]):
            continue
        dice_after_commas += 1
        _check_count(dice_after_commas)
        before = line[start : comma.start()]
        if not (comma[0].startswith(",") and _ENDS_IN_CHALLENGES.search(before)):
            rolls.append(before)
            start = comma.end()
    rolls.append(line[start:])
    if repeated := _REPEATED.match(line):
        _check_count(int(repeated[1]))
        rolls[:1] = [rolls[0][repeated.end() :]] * int(repeated[1])
    _check_count(len(rolls))
    return rolls


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_ROLLS:
        raise Refusal(f"A line makes from 1 to {MAX_ROLLS} rolls.")
