"""Drawing cards, playing and discarding them, and shuffling them back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from soloterm.engine.arguments import Args, Option, Text, unquoted
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.relevance import RELEVANCE, Hide
from soloterm.engine.reply import Offer, Page, Reply, shown
from soloterm.rules.answer import Answer
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either, quoted
from soloterm.rules.piles import Drawn, Piles, read_card
from soloterm.rules.tables.decks import Deck
from soloterm.rules.text import counted, shorten
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.story.decks.views import YOURS, Cards, every_deck, piles_in_play
from soloterm.story.party.commands import lookup

MOST_DRAWN = 60


def _deck_names(play: Play, _: str) -> list[str]:
    return list(every_deck(play.db))


class DrawArgs(Args):
    text: Annotated[str, Text("DECK N", _deck_names, limit=400)] = ""
    who: lookup.Who = ""
    hand: bool = False
    card: Annotated[str, Option("CARD")] = ""
    reversed: bool | None = None
    shuffle: Literal["yes", "no", "discards"] = "no"


@dataclass(frozen=True)
class _Draw:
    """What a /draw line asks for. With no `hands`, the cards go to the table."""

    deck: Deck
    count: int
    hands: list[str]
    label: str


def _hands(play: Play, who: str) -> list[str]:
    party = Party.of(play.db)
    if not (who or party.heroes):
        return [YOURS]
    return [party.stored_heroes.row_of(sheet).uid for sheet in lookup.heroes_meant(party, who)]


def _read(play: Play, cards: Cards, args: DrawArgs) -> _Draw:
    text, _, label = args.text.partition(":")
    if "[" in text:
        raise Refusal("Type a real card as [QS], or by its name as [T:Death] or card:Death.")
    numbers = [word for word in text.split() if re.fullmatch(r"[-+]?[0-9]{1,9}", word)]
    name = " ".join(word for word in text.split() if word not in numbers)
    if len(numbers) > 1 or not all(1 <= int(number) <= MOST_DRAWN for number in numbers):
        raise Refusal(f"Give one number of cards, from 1 to {MOST_DRAWN}.")
    name = {"card": "cards", "jokers": "cards+jokers"}.get(name.casefold(), name)
    deck = choose(name, cards.decks.values(), lambda each: each.id, "deck") if name else cards.usual
    hands = _hands(play, args.who) if args.who or args.hand else []
    count = int(numbers[0]) if numbers else int(args.shuffle == "no" or bool(hands or args.card))
    if args.card and count * max(1, len(hands)) > 1:
        raise Refusal(
            "card: draws one named card, so it cannot be used for several cards or several hands."
        )
    return _Draw(deck, count, hands, label.strip())


def _shuffle(piles: Piles, what: str) -> None:
    for pile in {"yes": [*piles.in_play, piles.discards], "discards": [piles.discards]}[what]:
        pile.clear()


def _preview_draw(play: Play, args: DrawArgs) -> str:
    cards = Cards(play.db)
    asked = _read(play, cards, args)
    deck, piles, said = asked.deck, cards.piles(asked.deck), []
    if args.shuffle != "no":
        _shuffle(piles, args.shuffle)
        said.append(f"Shuffle {'every card' if args.shuffle == 'yes' else 'the discards'} back")
    if asked.count:
        what = read_card(deck, args.card).name(deck) if args.card else counted(asked.count, "card")
        said.append(f"Draw {what} to {', '.join(map(cards.hand_name, asked.hands)) or 'the table'}")
    return " · ".join([*said, f"the {deck.id} deck has {len(piles.left(deck))} left"])


def _answer(drawn: Sequence[tuple[Deck, Drawn]], *notes: str) -> Answer:
    meanings = [(card.name(deck), card.meaning(deck)) for deck, card in drawn]
    lines = [text if len(drawn) == 1 else f"{name}: {text}" for name, text in meanings if text]
    names = ", ".join(name for name, _ in meanings)
    return Answer(names, note="\n".join(filter(None, [*lines, *notes])))


@action(
    "draw",
    also="deal",
    search="card deck tarot shuffle",
    example="/draw tarot 3",
    rolls=True,
    preview=_preview_draw,
    for_games=True,
)
def draw(play: Play, args: DrawArgs) -> Reply:
    """Draw cards to the table, or with who: or hand:yes to a hand.

    The decks are cards, cards+jokers, tarot, major-arcana and your game's own. Without a name, it
    is the deck that you drew from last. shuffle:yes gathers every card again, and shuffle:discards
    only the discards. card: takes one card by name, wherever it is. A label may follow a colon.
    """
    cards = Cards(play.db)
    asked = _read(play, cards, args)
    deck, piles = asked.deck, cards.piles(asked.deck)
    if args.shuffle != "no":
        _shuffle(piles, args.shuffle)
    if not asked.count:
        cards.save(deck)
        return Reply(f"The {deck.id} deck is shuffled, with {len(piles.left(deck))} cards in it.")
    reversals, replies = deck.reversible if args.reversed is None else args.reversed, []
    places = {cards.hand_name(key): piles.hands.setdefault(key, []) for key in asked.hands}
    for place, pile in (places or {"": piles.table}).items():
        if args.card:
            drawn, shuffled = [read_card(deck, args.card)], False
            piles.take(deck, drawn[0].face, [piles.table, piles.discards, *piles.hands.values()])
            pile += drawn
        else:
            drawn, shuffled = piles.draw(deck, [pile] * asked.count, play.dice, reversals)
        note = "Cards were shuffled back into the deck." if shuffled else ""
        answer = _answer([(deck, card) for card in drawn], note)
        how = f"{deck.id}, to {place}" if place else deck.id
        replies.append(_record(play, asked.label or "Draw", how, answer))
    cards.save(deck)
    again = f"/draw {deck.id}" + (
        f" who:{quoted(args.who)}" if args.who else " hand:yes" * args.hand
    )
    again += "" if args.reversed is None else f" reversed:{'yes' if args.reversed else 'no'}"
    offers = [Offer(again, f"draw another, of {len(piles.left(deck))} left")]
    offers += [Offer("/play ", "play a card")] if asked.hands else []
    return replace(replies[-1], text="\n".join(each.text for each in replies), offers=offers)


def _record(play: Play, text: str, how: str, answer: Answer) -> Reply:
    """The answer names the cards, so the entry's working leaves their faces out."""
    return play.record(
        Part.ORACLE, text, kind="draw", working=how, answer=answer.text, detail=answer.note
    )


@dataclass(frozen=True)
class _Held:
    """A card in play. One on the table has no `hand`."""

    deck: Deck
    piles: Piles
    hand: str | None
    card: Drawn

    @property
    def pile(self) -> list[Drawn]:
        return self.piles.table if self.hand is None else self.piles.hands[self.hand]

    @property
    def name(self) -> str:
        return self.deck.card(self.card.face).name


def _held(cards: Cards) -> list[_Held]:
    return [
        _Held(deck, piles, hand, card)
        for deck, piles in cards.in_use()
        for hand, pile in (*piles.hands.items(), (None, piles.table))
        for card in pile
    ]


def _card_names(play: Play, _: str) -> list[str]:
    return [each.name for each in _held(Cards(play.db))]


class PlayArgs(Args):
    text: Annotated[str, Text("CARDS", _card_names, limit=1000)]
    who: lookup.Who = ""


class DiscardArgs(PlayArgs):
    shuffle: bool = False


def _meant(play: Play, cards: Cards, args: PlayArgs, from_table: bool) -> list[_Held]:
    """The cards named. `table`, `hand` and `all` name whole piles."""
    among = [each for each in _held(cards) if from_table or each.hand is not None]
    if args.who:
        hands = _hands(play, args.who)
        among = [each for each in among if each.hand in hands]
    text = unquoted(args.text.strip())
    if text.casefold() in ("all", "table", "hand"):
        if text.casefold() != "all":
            wanted = [YOURS, *_hands(play, args.who)] if text.casefold() == "hand" else [None]
            among = [each for each in among if each.hand in wanted]
        if among:
            return among
    if not among:
        raise Refusal("There is no card there. /draw hand:yes draws one to a hand.")
    is_one = any(each.deck.face_for(text) for each in among)
    are_faces = all(any(each.deck.face_for(word) for each in among) for word in text.split())
    meant = []
    for typed in [text] if is_one else text.split() if are_faces else text.split(","):
        meant.append(_one(typed.strip(), among))
        among.remove(meant[-1])
    return meant


def _one(typed: str, among: list[_Held]) -> _Held:
    fitting = [
        each
        for each in among
        if any(each.deck.cards[n - 1].face == each.card.face for n in each.deck.named(typed))
    ]
    if not fitting:
        name = choose(typed, dict.fromkeys(each.name for each in among), str, "card in play")
        fitting = [each for each in among if each.name == name]
    if len(names := list(dict.fromkeys(each.name for each in fitting))) > 1:
        raise Refusal(f"“{shorten(typed, 30)}” could be {either(names)}.")
    if len({each.hand for each in fitting} - {None}) > 1:
        raise Refusal(f"More than one hand holds {names[0]}. Say whose with who:.")
    return fitting[0]


def _preview_play(play: Play, args: PlayArgs) -> str:
    meant = _meant(play, Cards(play.db), args, from_table=False)
    return f"Play {', '.join(each.name for each in meant)} to the table"


@action("play", example="/play QS", preview=_preview_play, for_games=True)
def play_cards(play: Play, args: PlayArgs) -> Reply:
    """Play cards from a hand to the table. Put commas between their names."""
    cards = Cards(play.db)
    meant = _meant(play, cards, args, from_table=False)
    for each in meant:
        each.pile.remove(each.card)
        each.piles.table.append(each.card)
    hands = dict.fromkeys(cards.hand_name(each.hand or YOURS) for each in meant)
    cards.save(meant[-1].deck)
    answer = _answer([(each.deck, each.card) for each in meant])
    reply = _record(play, "Play", f"from {', '.join(hands)}", answer)
    return replace(reply, offers=[Offer("/discard table", "clear the table")])


def _preview_discard(play: Play, args: DiscardArgs) -> str:
    names = ", ".join(each.name for each in _meant(play, Cards(play.db), args, from_table=True))
    return f"Shuffle {names} back" if args.shuffle else f"Discard {names}"


@action("discard", example="/discard table", preview=_preview_discard, for_games=True)
def discard(play: Play, args: DiscardArgs) -> Reply:
    """Discard cards from a hand or the table, by name or as “hand”, “table” or “all”.

    With shuffle:yes they go back into their deck instead.
    """
    cards = Cards(play.db)
    meant = _meant(play, cards, args, from_table=True)
    for each in meant:
        each.pile.remove(each.card)
        each.piles.discards += [] if args.shuffle else [each.card]
    cards.save(meant[-1].deck)
    names = ", ".join(each.name for each in meant)
    return Reply(f"{'Shuffled back' if args.shuffle else 'Discarded'}: {names}.")


@action("cards", also="hand hands deck decks", example="/cards", writes=False, for_games=True)
def show_cards(play: Play, _: Args) -> Reply:
    """Show each hand, the table and the discards, and how many cards each deck has left."""
    cards, parts = Cards(play.db), []
    for deck, piles in cards.in_use():
        named = {cards.hand_name(key): hand for key, hand in piles.hands.items()}
        lines = [f"# {deck.id} · {len(piles.left(deck))} of {len(deck.cards)} left"]
        lines += [
            f"{title[0].upper()}{title[1:]}: {', '.join(card.name(deck) for card in pile)}"
            for title, pile in (named | {"table": piles.table, "discards": piles.discards}).items()
            if pile
        ]
        parts.append("\n".join(lines))
    nothing = f"No card is out. /draw takes {either(list(cards.decks), 20)}."
    return shown(Page("Cards", "\n\n".join(parts) or nothing))


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide]:
    if not piles_in_play(play.db):
        yield Hide(["/play", "/discard", "/cards"])
