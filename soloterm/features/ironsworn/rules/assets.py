"""What a hero's cards and impacts do to moves. `party` adds the cards that other heroes share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from soloterm.features.ironsworn.rules import assets
from soloterm.features.ironsworn.rules.book import Books
from soloterm.features.ironsworn.rules.book_text import fits, last_part, linked_ids, without_markup
from soloterm.features.ironsworn.rules.cards import Card, cards_of
from soloterm.features.ironsworn.rules.hero import HeldAsset
from soloterm.features.ironsworn.rules.schema import (
    Ability,
    Condition,
    Enhancement,
    Impact,
    Move,
    RollOption,
)
from soloterm.rules.characters.sheet import Sheet


@dataclass(frozen=True)
class Touch:
    """An ability that bears on a move. `conditions` may bring further ways to roll it."""

    card: HeldAsset
    title: str
    text: str
    conditions: tuple[Condition, ...]
    names_the_move: bool
    """False for an ability that bears on any move of the kind."""


def usable(books: Books, sheet: Sheet, party: Sequence[Sheet] = ()) -> list[Card]:
    """The hero's own cards, then those that the others share."""
    others = (card for other in party if other is not sheet for card in cards_of(books, other))
    return [*cards_of(books, sheet), *(card for card in others if card.asset.shared)]


def _working(books: Books, sheet: Sheet, party: Sequence[Sheet]) -> list[Card]:
    return [card for card in usable(books, sheet, party) if not card.is_disabled]


def _means(pattern: str, move: Move) -> bool:
    if any(fits(pattern, known) for known in (move.id, *move.replaces)):
        return True
    if pattern.startswith("move:"):
        # Some files put a move under the wrong heading, so its own key is enough.
        return last_part(pattern) == last_part(move.id)
    # The id of an asset's move has dots where other ids have slashes.
    return fits(pattern.replace(".", "/"), move.id.replace(".", "/"))


def _bears_on(enhancement: Enhancement, move: Move) -> bool:
    if not enhancement.enhances:
        return enhancement.roll_type in (None, move.roll_type)
    return any(
        _means(pattern, move)
        for pattern in enhancement.enhances
        if last_part(pattern) != "*" or enhancement.roll_type in (None, move.roll_type)
    )


def touch_of(card: Card, ability: Ability, move: Move) -> Touch | None:
    """How one of a card's abilities bears on a move, if it does."""
    fitting = [each for each in ability.enhance_moves if _bears_on(each, move)]
    named = any(each.enhances for each in fitting)
    if not ability.enhance_moves and not ability.moves:
        # The published files leave `enhance_moves` out of a few that plainly add to a move.
        named = any(_means(linked, move) for linked in linked_ids(ability.text))
    if not (fitting or named):
        return None
    conditions = tuple(c for each in fitting for c in each.trigger.conditions)
    title = f"{card.title}: {ability.name}" if ability.name else card.title
    return Touch(card.held, title, without_markup(ability.text), conditions, named)


def _touches(card: Card, move: Move) -> Iterator[Touch]:
    chosen = [Ability(text=c.label, enhance_moves=c.enhance_moves) for c in card.choices_made]
    return filter(None, (touch_of(card, each, move) for each in [*card.enabled, *chosen]))


def touching(books: Books, sheet: Sheet, move: Move, party: Sequence[Sheet] = ()) -> list[Touch]:
    """The enabled abilities that bear on a move, with those that name it first."""
    found = [touch for card in _working(books, sheet, party) for touch in _touches(card, move)]
    return sorted(found, key=lambda touch: not touch.names_the_move)


def own_moves(
    books: Books, sheet: Sheet, party: Sequence[Sheet] = ()
) -> list[tuple[HeldAsset, Move]]:
    """The moves inside enabled abilities."""
    return [
        (card.held, move)
        for card in _working(books, sheet, party)
        for ability in card.enabled
        for move in ability.moves.values()
    ]


def roll_values(
    books: Books,
    sheet: Sheet,
    option: RollOption,
    card: HeldAsset | None = None,
    party: Sequence[Sheet] = (),
) -> list[tuple[str, int]]:
    """Each label and number that an option can stand for. `card` is the one that brings it."""
    cards = usable(books, sheet, party)
    if option.using == "attached_asset_control":
        hosts = [each for each in cards if card and each.takes(card.id)]
        cards = hosts or [each for each in cards if each.asset.shared]
    elif option.assets:
        cards = [each for each in cards if any(fits(p, each.held.id) for p in option.assets)]
    elif card:
        cards = [Card.of(books, card)]
    found = []
    for each in cards:
        field = each.fields.get(option.control or option.option)
        if field and field.is_a_number:
            found.append((f"{each.name} {field.key.replace('_', ' ')}", int(field.value)))
        elif field and field.chosen:
            key = field.chosen.stat or field.chosen.condition_meter
            value = sheet.number(key) if key else field.chosen.value
            found.append((f"{each.name} {key or field.spelt}", value))
    return found


def card_impacts(books: Books, sheet: Sheet, party: Sequence[Sheet] = ()) -> list[str]:
    """The impacts on the hero's cards, each of which lowers momentum's limit."""
    return [impact for card in usable(books, sheet, party) for impact in card.impacts]


MOST_MOMENTUM = 10
BEST_RESET = 2

IMPACTS_WITH_NO_BOOK = (
    Impact(label="wounded", prevents_recovery=("health",)),
    Impact(label="shaken", prevents_recovery=("spirit",)),
    Impact(label="unprepared", prevents_recovery=("supply",), shared=True),
    *(Impact(label=each) for each in ("permanently harmed", "traumatized", "doomed", "tormented")),
    *(Impact(label=each) for each in ("indebted", "battered", "cursed", "encumbered", "maimed")),
    Impact(label="corrupted"),
)


def known_impacts(books: Books) -> dict[str, Impact]:
    """The impacts of the books in use, by their names in lower case."""
    declared = {
        (impact.label or key.replace("_", " ")).casefold(): impact
        for group in books.rules.impacts.values()
        for key, impact in group.contents.items()
    }
    return declared or {impact.label: impact for impact in IMPACTS_WITH_NO_BOOK}


def marked_impacts(books: Books, sheet: Sheet, party: Sequence[Sheet] = ()) -> list[str]:
    """The impacts on the hero and on their cards. Any other condition costs no momentum."""
    names = known_impacts(books)
    own = [held.name.casefold() for held in sheet.conditions if held.name.casefold() in names]
    return [*own, *assets.card_impacts(books, sheet, party)]


def most_momentum(books: Books, sheet: Sheet, party: Sequence[Sheet] = ()) -> int:
    return max(0, MOST_MOMENTUM - len(marked_impacts(books, sheet, party)))


def momentum_reset(books: Books, sheet: Sheet, party: Sequence[Sheet] = ()) -> int:
    """Where momentum goes after a burn. `reset` on the sheet is where it goes with no impacts."""
    own = sheet.stats.get("reset")
    return max(
        0, (own if isinstance(own, int) else BEST_RESET) - len(marked_impacts(books, sheet, party))
    )


def preventing_recovery(books: Books, sheet: Sheet, meter: str) -> str:
    """The impact that keeps this meter from rising, if the hero has it."""
    held = {condition.name.casefold() for condition in sheet.conditions}
    stopping = (name for name, it in known_impacts(books).items() if meter in it.prevents_recovery)
    return next((name for name in stopping if name in held), "")
