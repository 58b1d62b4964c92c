"""Yes/no oracles and their odds, open questions, random events, and the rolls for a scene."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from soloterm.rules.answer import Answer
from soloterm.rules.dice.enumeration import exact_odds
from soloterm.rules.dice.source import Dice, read_card
from soloterm.rules.errors import Refusal
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw, read
from soloterm.rules.text import in_a_sentence

Counters = dict[str, int]
"""What an oracle remembers from one question to the next."""
_ANSWER = re.compile(r"\W*(yes|no)\b(?:\W+(and|but)\b)?", re.IGNORECASE)
_RANKS = {
    "A": ("Ace", "deceiving"),
    "2": ("Two", "seeking"),
    "3": ("Three", "opposing"),
    "4": ("Four", "communicating"),
    "5": ("Five", "moving"),
    "6": ("Six", "harming"),
    "7": ("Seven", "creating"),
    "8": ("Eight", "planning"),
    "9": ("Nine", "failing"),
    "10": ("Ten", "taking"),
    "J": ("Jack", "abandoning"),
    "Q": ("Queen", "assisting"),
    "K": ("King", "changing"),
}
_SUITS = {"C": "clubs", "D": "diamonds", "S": "spades", "H": "hearts"}
JOKER = "Joker"
OBJECTIVES = ("conflict", "exploration", "challenge", "social", "travel", "rest")


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a result reads, whether it counts as a yes, and a quieter second line."""

    words: str
    yes: bool = False
    note: str = ""


@dataclass(frozen=True, slots=True)
class Result:
    """The id of the answer, and of each flag that comes on top of it, such as `random-event`."""

    outcome: str
    flags: tuple[str, ...] = ()
    total: int | None = None


@dataclass(frozen=True, eq=False)
class Oracle:
    """A way to answer yes/no questions."""

    id: str
    source: str
    """The game that it follows."""
    help: str
    odds: Mapping[str, int]
    """The odds on offer, least likely first, each with its steps from even: its lean."""
    outcomes: Mapping[str, Outcome]
    """By id: the answers, best first, and then the flags."""
    roll: Callable[[int, Dice, Counters], Result]
    """Given the lean. It may change the counters, and must end after a bounded number of dice."""
    counters: Mapping[str, int] = field(default_factory=dict)
    """Each counter, and the value that it starts at."""
    order: int = 100
    """Its place in lists, lowest first."""
    game: str = ""
    """The id of the game that declares it, and keeps its counters."""

    def ask(self, odds: str, dice: Dice, counters: Counters) -> Answer:
        """Answer a question. The caller saves `counters`, and draws what follows."""
        if odds not in self.odds:
            raise Refusal(
                f"The {self.id} oracle has no {odds[:40].replace('-', ' ')} odds. "
                f"It offers {in_a_sentence(list(self.odds))}."
            )
        result = self.roll(self.odds[odds], dice, counters)
        ids = (result.outcome, *result.flags)
        note = " ".join(filter(None, (self.outcomes[each].note for each in ids)))
        return Answer(self.outcomes[result.outcome].words, ids, result.total, note)

    def chances(self, odds: str, counters: Counters) -> dict[str, Fraction]:
        """The chance of each outcome that the next question can have, best first."""
        found = _chances(self, odds, tuple(counters.items()))
        return {outcome: found[outcome] for outcome in self.outcomes if outcome in found}

    def yes_chance(self, odds: str, counters: Counters) -> Fraction:
        """The chance of any kind of yes."""
        chances = self.chances(odds, counters)
        return sum((chances[each] for each in chances if self.outcomes[each].yes), Fraction())


@lru_cache(maxsize=256)  # the preview asks on every keystroke
def _chances(
    oracle: Oracle, odds: str, counters: tuple[tuple[str, int], ...]
) -> dict[str, Fraction]:
    chances: dict[str, Fraction] = defaultdict(Fraction)
    every_way = exact_odds(lambda dice: oracle.ask(odds, dice, dict(counters)).outcomes)
    for outcomes, chance in every_way.items():
        for outcome in outcomes:
            chances[outcome] += chance
    return chances


class Oracles:
    """The yes/no oracles that a campaign can ask."""

    def __init__(self, oracles: Iterable[Oracle]) -> None:
        self.all = sorted(oracles, key=lambda oracle: (oracle.order, oracle.id))
        self.ids = [oracle.id for oracle in self.all]

    def choose(self, typed: str) -> Oracle:
        for oracle in self.all:
            if oracle.id == typed:
                return oracle
        raise Refusal(f"There is no oracle {typed[:40]}. Choose from {', '.join(self.ids)}.")

    def odds(self) -> list[str]:
        """The odds that any of them offers, most likely first."""
        leans = {odds: lean for oracle in self.all for odds, lean in oracle.odds.items()}
        return sorted(leans, key=lambda odds: -leans[odds])


def outcome_of(words: str) -> tuple[str, ...]:
    """The outcome id, such as `yes-but`, of a row that a player wrote. Other rows have none."""
    found = _ANSWER.match(words)
    return ("-".join(filter(None, found.groups())).lower(),) if found else ()


DECK = tuple(rank + suit for suit in _SUITS for rank in _RANKS)


def take_card(deck: list[str], dice: Dice, jokers: int = 0) -> str:
    """Take a card out of `deck`, refilling it first if empty. A typed number rolls dice instead.

    A joker reshuffles the deck, so the jokers are always in it and need no saving.
    """
    if not deck:
        deck.extend(DECK)
    if (dice.next_typed() or "").isdecimal():
        return _card_by_dice(dice)
    card = dice.card(
        deck + [JOKER] * jokers, "an open question", _or_joker if jokers else read_card
    )
    if card in deck:
        deck.remove(card)
    return card


def _or_joker(typed: str) -> str | None:
    return JOKER if typed.capitalize() == JOKER else read_card(typed)


def place_of(card: str) -> tuple[int, int, str]:
    """A card's rank from 1 to 13, its suit from 1 to 4, and its name."""
    rank, suit = card[:-1], card[-1]
    name = f"{_RANKS[rank][0]} of {_SUITS[suit]}"
    return list(_RANKS).index(rank) + 1, list(_SUITS).index(suit) + 1, name


def draw_card(deck: list[str], dice: Dice, tables: Tables) -> Answer:
    """A card's action and manner."""
    card = take_card(deck, dice)
    rank, suit, name = place_of(card)
    action = read(tables, "one-page/ranks", rank, dice)
    manner = read(tables, "one-page/suits", suit, dice)
    outcomes = (_RANKS[card[:-1]][1], _SUITS[card[-1]])
    note = name + ("" if deck else ", the last card: the deck is reshuffled")
    return Answer(f"{action.text} · {manner.text}", outcomes, note=note)


def _card_by_dice(dice: Dice) -> str:
    rank = dice.roll(12, "the card's rank")
    suit = dice.roll(4, "the card's suit")
    if rank == 12:
        rank += dice.roll(2, "queen or king") - 1
    return list(_RANKS)[rank - 1] + list(_SUITS)[suit - 1]


def draw_prompts(dice: Dice, tables: Tables) -> Answer:
    """A Situation, then a Descriptor."""
    situation = draw(tables, "soloterm/situations", dice)
    descriptor = draw(tables, "soloterm/descriptors", dice)
    return Answer(f"{situation.text} · {descriptor.text}")


@dataclass(frozen=True, slots=True)
class Event:
    """A random event, and the thread or element that it names, if any."""

    answer: Answer
    subject: str | None


def random_event(
    threads: Sequence[str], elements: Sequence[str], dice: Dice, tables: Tables
) -> Event:
    """Stir one of the active threads or elements, or call for a new one."""
    kind = draw(tables, "solus/events", dice)
    stirred = {"advance-thread": threads, "change-element": elements}.get(kind.id)
    if stirred is not None and not stirred:
        kind = read(tables, "solus/events", kind.total + 1, dice)  # each "new" row follows its kind
    subject = dice.pick(stirred) if stirred else None
    what = kind.text if subject is None else f"{kind.text}: {subject}"
    return Event(Answer(f"{what} — {draw_prompts(dice, tables).text}", (kind.id,)), subject)


def roll_objective(dice: Dice, tables: Tables) -> Answer:
    """What kind of scene this is."""
    face = dice.roll(6, "the scene's objective")
    return Answer(read(tables, "one-page/objectives", face, dice).text, (OBJECTIVES[face - 1],))


def alter_scene(objective: str, deck: list[str], dice: Dice, tables: Tables) -> Answer:
    """No outcomes if the scene starts as expected; otherwise `altered`, how, and what follows."""
    if dice.roll(6, "an altered scene") < 6:
        return Answer("As expected")
    how = draw(tables, "one-page/alterations", dice)
    if how.id == "interrupted":
        detail = draw_card(deck, dice, tables)
    elif how.id == "new-objective":
        detail = roll_objective(dice, tables)
        while detail.outcomes == (objective,):
            detail = roll_objective(dice, tables)
    elif how.id == "difficulty-changed":
        difficulty = draw(tables, "one-page/difficulty", dice)
        detail = Answer(difficulty.text, (difficulty.id,))
    else:
        return Answer(how.text, ("altered", how.id))
    outcomes = ("altered", how.id, *detail.outcomes)
    return Answer(f"{how.text} — {detail.text}", outcomes, note=detail.note)
