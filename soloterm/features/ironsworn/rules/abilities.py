"""What an ability does to a roll: its add, its preset die, its reroll, and what it then gives.

Most abilities say so in regular words, which `english.py` reads. The rest of the official books'
abilities are in `abilities.toml`, whose head explains the notation.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from soloterm.features.ironsworn.rules import assets, effects, english
from soloterm.features.ironsworn.rules.book_text import last_part
from soloterm.features.ironsworn.rules.cards import Card, typed_key
from soloterm.features.ironsworn.rules.effects import Consequence, Option
from soloterm.features.ironsworn.rules.move_lines import Roller
from soloterm.features.ironsworn.rules.rolls import RARITY_DIE
from soloterm.features.ironsworn.rules.schema import Move

FOCUS = "focus"
"""The use that makes a roll of Classic's Sojourn its second roll."""
_ANY_OF_A_KIND = {"action": ("action_roll",), "progress": ("progress_roll", "special_track")}


@dataclass(frozen=True)
class Use:
    """One way to use an ability. A number is written as digits, or as the name of a meter."""

    moves: tuple[str, ...] = ()
    label: str = ""
    add: str = ""
    preset: str = ""
    reroll: str = ""
    boost: str = ""
    below: str = ""
    upgrades: str = ""
    needs: Option = ()
    counts: tuple[tuple[str, str], ...] = ()
    before: bool = False
    rolled: bool = False
    improves: bool = False
    third: str = ""
    gives: tuple[Consequence, ...] = ()

    @property
    def costs(self) -> list[Consequence]:
        """What follows from the use whatever the result."""
        return [c for c in self.gives if not any(e.kind in ("if", "unless") for e in c.effects)]

    @property
    def must_be_declared(self) -> bool:
        return bool(self.add or self.before or self.third)

    @property
    def changes_the_dice(self) -> bool:
        return bool(self.reroll or self.boost or self.preset or self.improves)

    @property
    def is_free(self) -> bool:
        """Whether what it gives comes with no choice and at no risk."""
        return not (
            self.must_be_declared
            or self.preset
            or self.boost
            or self.needs
            or self.counts
            or self.costs
        )


@cache
def use_written(written: str) -> Use:
    said: dict[str, Any] = {}
    gives = []
    for clause in map(str.strip, written.split(";")):
        word, _, rest = clause.partition(" ")
        if word in ("label", "add", "preset", "reroll", "boost", "below", "upgrades", "third"):
            said[word] = rest
        elif word in ("before", "rolled"):
            said[word] = True
        elif word == "improve":
            said |= {"improves": True, "counts": (("miss", rest), ("weak-hit", rest))}
        elif word == "for":
            said["moves"] = tuple(rest.split())
        elif word == "needs":
            said[word] = tuple(map(effects.effect, rest.split(", ")))
        elif word == "count":
            said["counts"] = (tuple(rest.split(" as ")),)
        else:
            gives.append(clause)
    return Use(**said, gives=effects.consequences("; ".join(gives), "gives"))


@cache
def uses_written(card_id: str, place: int, text: str) -> tuple[Use, ...]:
    """The uses of a card's ability, from our table or else from its words."""
    book, key = card_id.partition(":")[2].partition("/")[0], last_part(card_id)
    written = effects.table("abilities").get(book, {}).get(f"{key}-{place + 1}")
    return tuple(map(use_written, english.ability(text) if written is None else written))


@dataclass(frozen=True)
class Ability:
    """A use that fits one move. It has no `card` if the move or the rules grant it."""

    id: str
    word: str
    """What the player types for it, as in `+ace`."""
    title: str
    use: Use
    names_the_move: bool
    card: Card | None = None
    stats: tuple[str, ...] = ()
    """If there are any, the roll must be made with one of these."""

    def fits(self, stat: str) -> bool:
        return not self.stats or stat in self.stats

    @property
    def is_automatic(self) -> bool:
        """Whether what it gives is offered without the player's asking for it."""
        return self.use.is_free and (self.names_the_move or bool(self.stats))

    @property
    def can_be_declared(self) -> bool:
        use = self.use
        is_worth_it = bool(use.gives) and use.is_free and not self.is_automatic
        return use.must_be_declared or bool(use.preset) or is_worth_it

    @property
    def can_pay(self) -> bool:
        """Whether the card has the ammo, the ticked box or the room on a clock that is needed."""
        fields = self.card.fields if self.card else {}
        spent = (e for cost in self.use.costs for e in cost.effects if e.kind in ("own", "untick"))
        return all(
            fields[e.key].value != (fields[e.key].most if e.kind == "own" and e.amount > 0 else 0)
            for e in spent
            if e.key in fields
        )


def number_meant(written: str, roller: Roller, card: Card | None) -> int:
    """A meter is looked for on this card, then on the sheet, then on the hero's other cards."""
    if written.lstrip("-").isdecimal() or not written:
        return int(written or 0)
    if card and written in card.fields:
        return int(card.fields[written].value)
    if written in roller.sheet.stats:
        return roller.sheet.number(written)
    others = assets.usable(roller.books, roller.sheet, roller.party)
    others.sort(key=lambda other: not (card and other.takes(card.held.id)))
    return next((int(c.fields[written].value) for c in others if written in c.fields), 0)


def _fitting(use: Use, move: Move, touch: assets.Touch | None) -> tuple[bool, Sequence[str]] | None:
    """Whether the use names the move, and the stats that it asks for. None if it does not fit."""
    if move.roll_type != "action_roll" and (use.preset or use.reroll == "action"):
        return None
    if not use.moves:
        return (touch.names_the_move, ()) if touch else None
    stats = [
        each.partition("+")[2] for each in use.moves if each.split("+")[0] == last_part(move.id)
    ]
    if stats:
        return True, stats if all(stats) else ()
    return (
        (False, ()) if any(move.roll_type in _ANY_OF_A_KIND.get(m, ()) for m in use.moves) else None
    )


def _on_a_card(roller: Roller, card: Card, move: Move) -> Iterator[Ability]:
    uses = {
        place: uses_written(card.asset.id, place, "" if ability.moves else ability.text)
        for place, ability in enumerate(card.asset.abilities)
        if place in card.held.abilities
    }
    upgraded = {use.upgrades for some in uses.values() for use in some}
    for place, some in uses.items():
        touch = assets.touch_of(card, card.asset.abilities[place], move) if some else None
        for number, use in enumerate(some if str(place + 1) not in upgraded else ()):
            if fit := _fitting(use, move, touch):
                title = f"{card.name} ({use.label})" if use.label else card.name
                key = f"{card.held.id} {place + 1}.{number + 1}"
                ways = roller.ways_of(touch) if touch and use.rolled else []
                stats = tuple(way.label for way in ways) or tuple(fit[1])
                yield Ability(key, typed_key(card.name), title, use, fit[0], card, stats)


def for_move(roller: Roller, move: Move) -> list[Ability]:
    """The uses that fit a move, with those that name it first. Each has a word of its own."""
    cards = [
        c for c in assets.usable(roller.books, roller.sheet, roller.party) if not c.is_disabled
    ]
    found = [ability for card in cards for ability in _on_a_card(roller, card, move)]
    if move.roll_type == "action_roll" and any(card.rarity for card in cards):
        use = use_written("before; ?die 6: momentum +1; ?hit, ?die 5: momentum +1")
        found.append(Ability(RARITY_DIE, RARITY_DIE, "Rarity die", use, False))
    for word, written in (effects.entry_for(move.id) or {}).get("uses", {}).items():
        found.append(Ability(word, word, word.capitalize(), use_written(written), True))
    found.sort(key=lambda ability: not ability.names_the_move)
    words = [ability.word for ability in found]
    return [
        replace(each, word=f"{each.word}{count}") if count > 1 else each
        for place, each in enumerate(found)
        for count in [words[: place + 1].count(each.word)]
    ]


def connection_aid() -> Ability:
    """Starforged's add for a connection who helps in their role."""
    use = use_written("add 1; ?hit: momentum +1")
    return Ability("connection", "connection", "Connection", use, False)
