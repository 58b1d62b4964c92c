"""Answers to open questions: a card, or a pair of prompts."""

from soloterm.rules.answer import Answer
from soloterm.rules.dice.source import Dice
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw, read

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

DECK = tuple(rank + suit for suit in _SUITS for rank in _RANKS)


def draw_card(deck: list[str], dice: Dice, tables: Tables) -> Answer:
    """Take a card out of `deck`, refilling it first if empty. A typed number rolls dice instead."""
    if not deck:
        deck.extend(DECK)
    if (dice.next_typed() or "").isdecimal():
        card = _card_by_dice(dice)
    else:
        card = dice.card(deck, "an open question")
        if card in deck:
            deck.remove(card)
    rank, suit = card[:-1], card[-1]
    action = read(tables, "one-page/ranks", list(_RANKS).index(rank) + 1, dice)
    manner = read(tables, "one-page/suits", list(_SUITS).index(suit) + 1, dice)
    name, outcome = _RANKS[rank]
    note = f"{name} of {_SUITS[suit]}" + ("" if deck else ", the last card: the deck is reshuffled")
    return Answer(f"{action.text} · {manner.text}", (outcome, _SUITS[suit]), note=note)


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
