"""Which creature is met, and how many of it. soloterm rolls these dice itself, in every mode."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw
from soloterm.rules.text import fold

FULL_PARTY = 4
"""A number appearing is written for this many heroes."""
MOST_APPEARING = 20

_PLURALS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("men", "man"))
_NUMBERED = re.compile(r"([1-9][0-9]?|[1-9]?d[1-9][0-9]?(?:[+-][0-9])?) (.+)")


def number_appearing(appearing: str, heroes: int, dice: Dice) -> int:
    """Roll how many appear, scaled to the party's size. A creature that comes alone stays alone."""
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


def likely_singular(name: str) -> str:
    """The singular of a name that nobody knows, by the commonest endings of English."""
    endings = (
        ("(?<!omb)ies", "y"),
        ("(?<=[al])ves", "f"),
        ("(?<=ss|ch|sh)es", ""),
        ("(?<![sui])s", ""),
    )
    guesses = (re.sub(f"{plural}$", single, name) for plural, single in endings)
    return next((guess for guess in guesses if guess and guess != name), name)


class Fit(NamedTuple):
    """A number of one creature that suits the party, and how hard that fight is."""

    number: int
    difficulty: str


class Monster(NamedTuple):
    """A creature that may be met, its Hit Dice, and the dice for its number appearing."""

    name: str
    hd: float
    appearing: str = "1"
    fits: tuple[Fit, ...] = ()
    """Where the game can rate a fight, these stand in for both the Hit Dice and `appearing`."""


@dataclass(frozen=True, slots=True)
class Group:
    """The creatures of one kind that the party has met. `text` is how the journal tells it."""

    name: str
    count: int = 1
    text: str = ""
    is_hostile: bool = False
    survivors: Sequence[Sheet] = ()
    """Those left standing by an earlier fight with the party."""


def meet(
    known: Sequence[Monster], depth: int, heroes: int, tables: Tables, dice: Dice, label: str
) -> Group:
    """Choose creatures from the player's table for this level, or else by their Hit Dice."""
    unseen = dice.unseen()
    table = tables.get(f"Level {depth} monsters")
    drawn = draw(tables, table.id, unseen) if table else None
    if drawn and drawn.text and not drawn.gap:
        met = from_row(drawn.text, known, heroes, unseen)
    else:
        met = _some(suiting(known, depth, dice), heroes, unseen)
    return replace(met, text=f"{label}: {met.text}")


def from_row(row: str, known: Sequence[Monster], heroes: int, dice: Dice) -> Group:
    """A table's row, such as `2d4 goblins: asleep`. With no number, a known foe's usual one."""
    words, _, about = row.partition(":")
    number, name = split_number(words.strip())
    usual = {each.name: each for each in known}
    name = singular(name, usual) or name
    kind = usual[name] if name in usual and not number else Monster(name, 0, number or "1")
    return _some(kind, heroes, dice, about)


def _some(kind: Monster, heroes: int, dice: Dice, about: str = "") -> Group:
    fit = dice.pick(kind.fits) if kind.fits else None
    count = fit.number if fit else number_appearing(kind.appearing, heroes, dice)
    text = numbered(kind.name, count) + (f" ({fit.difficulty})" if fit else "")
    if about:
        text += f", {about.strip()}"
    return Group(kind.name, count, text)


def meet_one(known: Sequence[Monster], depth: int, dice: Dice, label: str) -> Group:
    """A one-of-a-kind foe, which belongs three levels deeper, or is a hard fight by itself."""
    for difficulty in ("hard", "medium"):
        if alone := [each.name for each in known if Fit(1, difficulty) in each.fits]:
            name = dice.pick(alone)
            return Group(name, 1, f"{label}: {name} ({difficulty})")
    name = suiting(known, depth + 3, dice).name
    return Group(name, 1, f"{label}: {name}")


def suiting(known: Sequence[Monster], depth: int, dice: Dice) -> Monster:
    """A creature whose Hit Dice suit the depth, or the nearest that there is.

    Where the game can rate a fight, it is any creature that fits the party.
    """
    if fitting := [each for each in known if each.fits]:
        return dice.pick(fitting)
    misfit = {each: max(each.hd - depth - 1, depth - 2 - each.hd, 0) for each in known}
    least = min(misfit.values())
    return dice.pick([each for each in misfit if misfit[each] == least])


def numbered(name: str, count: int) -> str:
    return f"{name} ×{count}" if count > 1 else name
