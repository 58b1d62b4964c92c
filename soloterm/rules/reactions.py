"""Reaction rolls: whether someone whom the heroes meet is friendly or hostile."""

from collections.abc import Iterable
from typing import Literal

from soloterm.rules.answer import Answer
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw, read

PARLEY = {"hostile": -4, "uncertain": 0, "open": 4}
"""The bands that invite another roll, and the modifier that each gives it."""

STANCES = {"friendly": 2, "neutral": 0, "unfriendly": -2}

SITUATIONS = {
    "no-language": -1,
    "surprise": 1,
    "trade": 1,
    "background": 1,
    "stronger": 1,
    "weaker": -1,
}
_SITUATION_LIMIT = 2
_LEAST_PEACEFUL_TOTAL = 6
_LEAST_HOSTILE_FACE = 5
_ALREADY_HOSTILE = "They were hostile already, so the roll can give nothing better."
_ALREADY_PEACEFUL = "They mean you no harm, so the roll can give nothing worse."

Known = Literal["", "peaceful", "hostile"]
"""What the story has already said of someone. The dice then only say how they show it."""


def react_one_page(dice: Dice, tables: Tables, known: Known = "") -> Answer:
    """An attitude, then what they do about it. What is `known` of them limits the attitude."""
    face = dice.roll(4 if known == "peaceful" else 6, "their attitude")
    note = ""
    if known == "hostile" and face < _LEAST_HOSTILE_FACE:
        face, note = _LEAST_HOSTILE_FACE, _ALREADY_HOSTILE
    attitude = ("friendly", "neutral", "hostile")[(face - 1) // 2]
    words = read(tables, "one-page/attitudes", face, dice).text
    detail = draw(tables, f"one-page/{attitude}", dice)
    return Answer(f"{words} — {detail.text}", (attitude, detail.id), note=note)


def react_ladder(modifier: int, dice: Dice, tables: Tables, known: Known = "") -> Answer:
    """2d6 and the modifier, read in five bands. What is `known` of them limits the band."""
    total = dice.roll(6, "their reaction") + dice.roll(6, "their reaction") + modifier
    row, note = total, ""
    if known == "peaceful" and total < _LEAST_PEACEFUL_TOTAL:
        row, note = _LEAST_PEACEFUL_TOTAL, _ALREADY_PEACEFUL
    elif known == "hostile" and total >= _LEAST_PEACEFUL_TOTAL:
        row, note = _LEAST_PEACEFUL_TOTAL - 1, _ALREADY_HOSTILE
    band = read(tables, "solus/reactions", row, dice)
    return Answer(band.text, (band.id,), total, note=note)


def situation_modifier(situations: Iterable[str]) -> int:
    """What these situations add to a `ladder` reaction: each once, and at most 2 either way."""
    chosen = set(situations)
    if unknown := chosen - SITUATIONS.keys():
        raise Refusal(
            f"There is no situation {min(unknown)[:40]}. Choose from {', '.join(SITUATIONS)}."
        )
    total = sum(SITUATIONS[situation] for situation in chosen)
    return max(-_SITUATION_LIMIT, min(total, _SITUATION_LIMIT))
