"""Asset cards: the browser, `/asset`, the numbers on cards as meters, and `/find`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated

from pydantic import ConfigDict, Field

from soloterm.engine.arguments import AnyName, Args, Option, unquoted
from soloterm.engine.lookups import LOOKUPS, Findable
from soloterm.engine.meters import METERS, Amount, Meter
from soloterm.engine.play import Play
from soloterm.engine.registry import action, finder
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.features.ironsworn.commands import plays_ironsworn
from soloterm.features.ironsworn.commands.move_reading import move_offer, was_just_made
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules.assets import usable
from soloterm.features.ironsworn.rules.book import Books
from soloterm.features.ironsworn.rules.book_text import without_markup
from soloterm.features.ironsworn.rules.cards import (
    RARITY,
    Card,
    CardField,
    add_rarity,
    asset_price,
    cards_of,
    disable,
    enable,
    field_called,
    rarities_for,
    starting_cards_left,
    typed_key,
    upgrade_price,
    write_field,
)
from soloterm.features.ironsworn.rules.hero import IronswornSheet
from soloterm.features.ironsworn.rules.schema import Asset, Rarity
from soloterm.features.ironsworn.views import ability_text, card_view, cards
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, name_key, nearest, quoted
from soloterm.rules.text import plain, shorten
from soloterm.store.models.fights import Party
from soloterm.store.search import holds_all
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.counters import Reason
from soloterm.story.party.commands.fight_replies import noted


def assets_by_name(books: Books) -> dict[str, Asset]:
    """The assets by name. If two books share a name, the earlier one's gets its book's title."""
    last = {name_key(asset.name): asset for asset in books.assets.values()}
    return {
        a.name if last[name_key(a.name)] is a else f"{a.name} ({a.source.title})": a
        for a in books.assets.values()
    }


def _price_in_words(xp: int) -> str:
    return f"{xp} XP" if xp else "free"


def _line(name: str, words: str, who: str) -> str:
    return " ".join(filter(None, ["/asset", quoted(name), who and f"who:{quoted(who)}", words]))


def _ability(card: Card, place: int) -> str:
    dot = "●" if place in card.held.abilities else "○"
    return f"{dot} {ability_text(card.asset.abilities[place])}"


def card_text(card: Card, cost: str = "") -> str:
    """Everything on a card, with its title on the first line."""
    asset = card.asset
    if not asset.abilities:
        return f"{card.title}\nIts book is not in this campaign. /import it to read the card."
    view = card_view(card)
    notes = [asset.category, "shared" if asset.shared else "", cost, *map(str, view.meters)]
    notes += [*view.ticked, *(f"{label}: {words}" for label, words in view.options)]
    page = f", page {asset.source.page}" if asset.source.page else ""
    parts = [
        f"{card.title}\n" + " · ".join(filter(None, notes)),
        without_markup(asset.requirement),
        *(_ability(card, place) for place in range(len(asset.abilities))),
        asset.source.credit + page,
    ]
    return "\n\n".join(filter(None, parts))


def _rarity_item(rarity: Rarity, who: str) -> Item:
    cost = _price_in_words(rarity.xp_cost)
    text = f"# {rarity.name}\nRarity · {cost}\n\n{without_markup(rarity.description)}"
    line = _line(rarity.name, "", who)
    return Item(rarity.name, f"rarity, {cost}", f"{text}\n\n{rarity.source.credit}", line)


@LOOKUPS.add
def _cards_to_look_up(play: Play) -> list[Findable]:
    def written_out(name: str) -> Item:
        asset = assets[name]
        return Item(name, asset.category, "# " + card_text(Card.new(asset)), _line(name, "", ""))

    assets = assets_by_name(in_use(play.db))
    return [Findable(name, partial(written_out, name), "take or open") for name in assets]


def browser(books: Books, sheet: Sheet | None, held: Sequence[Card], who: str) -> Listing:
    """The cards that are held, the rarities for them, and then all others by category."""
    items = [
        Item(
            f"● {card.title}",
            card.asset.category,
            "# " + card_text(card),
            _line(card.name, "", who),
        )
        for card in held
    ]
    for card in held:
        if not card.rarity:
            items += [_rarity_item(each, who) for each in rarities_for(books, card)]
    taken = {name_key(card.name) for card in held}
    others = [pair for pair in assets_by_name(books).items() if name_key(pair[1].name) not in taken]
    for name, asset in sorted(others, key=lambda pair: (pair[1].category, pair[0])):
        cost = _price_in_words(asset_price(books, sheet, asset)) if sheet else ""
        items.append(
            Item(
                name, asset.category, "# " + card_text(Card.new(asset), cost), _line(name, "", who)
            )
        )
    title = f"Assets · {sheet.name} has {sheet.number('xp')} XP" if sheet else "Assets"
    if sheet and (left := starting_cards_left(books, sheet)):
        title += f", and {left} more to choose free"
    return Listing(title, items, verb="take or open")


def _field_rows(field: CardField) -> Iterator[tuple[str, str, str]]:
    """Each row's label and note, and the words that it adds to `/asset NAME`."""
    key = typed_key(field.key)
    if field.is_a_number:
        for change in ("-1", "+1"):
            yield str(field), change, f"{key}:{change}"
    elif field.is_a_box and field.value:
        yield f"■ {field.label}", "clear", f"{key}:no"
    elif field.is_a_box:
        yield f"□ {field.label}", "tick", f"{key}:yes"
    elif field.choices:
        for choice_key, choice in field.choices.items():
            label = choice.label or choice_key
            dot = "●" if choice_key == field.value else "○"
            yield f"{dot} {label}", field.label, f"{key}:{quoted(typed_key(label))}"
    else:
        yield f"{field.label}: {field.value or '…'}", "write", f"{key}:"


def card_page(books: Books, sheet: Sheet, card: Card, who: str) -> Listing:
    whole = "# " + card_text(card)
    items = [Item(card.title, card_view(card).dots, whole)]
    for place, ability in enumerate(card.asset.abilities):
        label, text = ability.name or f"Ability {place + 1}", _ability(card, place)
        if place in card.held.abilities:
            items.append(Item(f"● {label}", "enabled", text))
        else:
            cost = _price_in_words(upgrade_price(card))
            items.append(Item(f"○ {label}", cost, text, _line(card.name, str(place + 1), who)))
    for each in card.fields.values():
        for label, note, words in _field_rows(each):
            items.append(Item(label, note, whole, _line(card.name, words, who)))
    for rarity in rarities_for(books, card):
        item = _rarity_item(rarity, who)
        items.append(Item(f"● {item.label}", "rarity", item.detail) if card.rarity else item)
    items.append(Item("Give it up", "", whole, _line(card.name, "off", who), muted=True))
    if card.asset.abilities and not card.held.abilities:
        return Listing(f"{card.title} · choose its first ability", items, selected=1)
    return Listing(f"{card.title} · {sheet.name} has {sheet.number('xp')} XP", items)


_ENDING = re.compile(r"(.+?)(?: (\d{1,3})| ([-+]\d+))?( off)?", re.IGNORECASE)


@dataclass
class AssetRequest:
    """What an /asset line asks for. `change`, such as `-1`, is for the card's first number."""

    name: str
    ability: int | None = None
    change: str = ""
    off: bool = False
    cost: int | None = None
    values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class AssetResult:
    """The result of an /asset line. `said` is empty if the line only asks to see the card."""

    card: Card
    said: str = ""
    is_new: bool = False
    losses: Mapping[str, int] = field(default_factory=dict)
    """Each meter that the line lowers, with the part of the loss that it could not take."""


def names(books: Books, held: list[Card]) -> dict[str, Card | Asset | Rarity]:
    """Everything that an /asset line can name. A held card also answers to its given name."""
    found: dict[str, Card | Asset | Rarity] = {card.name: card for card in reversed(held)}
    by_key = {name_key(card.name): card for card in reversed(held)}
    for name, asset in assets_by_name(books).items():
        found.setdefault(name, by_key.get(name_key(asset.name), asset))
    for card in held:
        if card.given_name:
            found.setdefault(card.given_name, card)
    return {rarity.name: rarity for rarity in books.rarities.values()} | found


def _read_ending(request: AssetRequest, known: Mapping[str, object]) -> None:
    """Take `2`, `-1` or `off` from the end of the name, unless it is part of it."""
    found = _ENDING.fullmatch(request.name.replace("−", "-"))
    if found is None or name_key(request.name) in map(name_key, known):
        return
    if found[2] and request.ability is not None:
        raise Refusal("Name one ability at a time.")
    request.name, request.change, request.off = unquoted(found[1]), found[3] or "", bool(found[4])
    if found[2]:
        request.ability = int(found[2])


def _meant(books: Books, held: list[Card], request: AssetRequest) -> Card | Asset | Rarity:
    known = names(books, held)
    if not known:
        raise Refusal(f"There is no card called {request.name}, and no book to take one from.")
    _read_ending(request, known)
    key = name_key(request.name)
    begun = [c for c in held if any(name_key(n).startswith(key) for n in (c.name, c.given_name))]
    if len(begun) == 1 and key not in map(name_key, known):
        return begun[0]
    if not any(plain(key) in plain(name_key(name)) for name in known):
        near = nearest(request.name, list(known), 60)
        hint = f"Did you mean {near}?" if near else "/asset lists them."
        raise Refusal(f"No asset is called “{shorten(request.name)}”. {hint}")
    return known[choose(request.name, known, str, "asset")]


def _pay(sheet: Sheet, cost: int, what: str, line: str) -> str:
    has = sheet.number("xp")
    if not cost:
        return "free"
    if cost > has:
        raise Refusal(
            f"{what} costs {cost} XP, and {sheet.name} has {has}. To take it free: {line} cost:0"
        )
    sheet.stats["xp"] = has - cost
    return f"{cost} XP, {has - cost} left"


def _give_up(heroes: list[Sheet], card: Card, request: AssetRequest) -> AssetResult:
    if request.values or request.change:
        raise Refusal("“off” gives up a card or an ability, and takes nothing else.")
    if request.ability is not None:
        disable(card, request.ability)
        return AssetResult(card, card_view(card).brief)
    for owner in heroes:
        cards = owner.state[IronswornSheet].assets
        if any(held is card.held for held in cards):
            cards.remove(card.held)
            return AssetResult(card, f"{owner.name} gives up {card.title}")
    raise Refusal(f"Nobody has {card.name}.")


def _fill_in(card: Card, request: AssetRequest) -> list[str]:
    """Write the line's values on the card, and describe any that its summary does not show."""
    if request.change:
        meter = next((each for each in card.fields.values() if each.is_a_number), None)
        if meter is None:
            raise Refusal(f"{card.name} has no meter.")
        write_field(card, meter, request.change)
    said = []
    for key, typed in request.values.items():
        if key == RARITY:
            if typed.lower() not in ("off", "no"):
                raise Refusal("Buy a rarity by its name: /asset NAME. rarity:off parts with it.")
            card.held.values.pop(RARITY, None)
            said.append("no rarity")
            continue
        target = field_called(card, key)
        write_field(card, target, typed)
        if not (target.is_a_number or target.is_a_box or target.key == "name"):
            said.append(f"{target.label}: {card.fields[target.key].spelt or 'none'}")
    return said


def _card_for(books: Books, held: list[Card], rarity: Rarity) -> Card:
    for card in held:
        if rarity in rarities_for(books, card):
            return card
    needed = books.assets.get(rarity.asset)
    if needed is None:
        raise Refusal(f"{rarity.name} goes with a card that is in none of this campaign's books.")
    raise Refusal(f"{rarity.name} goes with {needed.name}. Take that: /asset {quoted(needed.name)}")


def carry_out(
    books: Books, heroes: list[Sheet], sheet: Sheet, request: AssetRequest
) -> AssetResult:
    """Change the sheets as the line asks."""
    held = usable(books, sheet, heroes)
    meant = _meant(books, held, request)
    bought, cost = [], 0
    if isinstance(meant, Rarity):
        card = _card_for(books, held, meant)
        if request.off:
            request.off, request.values = False, {RARITY: "off"}
        elif card.rarity != meant.name:
            bought, cost = [meant.name], add_rarity(card, meant)
    elif isinstance(meant, Card):
        card = meant
    elif request.off or any(
        v.startswith(("+", "-")) for v in (request.change, *request.values.values())
    ):
        raise Refusal(f"{sheet.name} does not have {meant.name}.")
    else:
        card, bought, cost = Card.new(meant), [meant.name], asset_price(books, sheet, meant)
        sheet.state[IronswornSheet].assets.append(card.held)
    if request.off:
        return _give_up(heroes, card, request)
    if request.ability is not None:
        cost += enable(card, request.ability)
        bought.append(f"ability {request.ability}" + ("" if bought else f" of {card.name}"))
    first = next((key for key, each in card.fields.items() if each.is_a_number), None)
    typed = {field_called(card, k).key: v for k, v in request.values.items() if k != RARITY}
    was = card.fields
    remarks = _fill_in(card, request)
    losses = {
        key: max(0, was[key].control.min - int(was[key].value) - int(change))
        for key, change in (({first: request.change} if first else {}) | typed).items()
        if was[key].is_a_number and change.startswith("-")
    }
    brief = " · ".join([card_view(card).brief, *remarks])
    if not bought:
        return AssetResult(card, brief if request.values or request.change else "", losses=losses)
    what = " and ".join(bought)
    words = ["/asset", quoted(meant.name), str(request.ability or "")]
    if len(heroes) > 1:
        words.append(f"who:{quoted(sheet.name)}")
    cost = cost if request.cost is None else request.cost
    paid = _pay(sheet, cost, what[0].upper() + what[1:], " ".join(filter(None, words)))
    if bought == [card.name]:
        return AssetResult(card, f"{sheet.name} takes {brief} · {paid}", is_new=True)
    return AssetResult(card, f"{sheet.name} takes {what} · {paid} · {brief}")


def _names(play: Play, _: str) -> list[str]:
    held = [c.name for h in Party.of(play.db).heroes for c in h.state[IronswornSheet].assets]
    return list(dict.fromkeys([*held, *(asset.name for asset in in_use(play.db).assets.values())]))


class AssetArgs(Args):
    model_config = ConfigDict(extra="allow")

    card: Annotated[str, AnyName("NAME", choices=_names)] = ""
    ability: int | None = None
    cost: int | None = Field(default=None, ge=0)
    who: Annotated[str, Option("HERO", lookup.hero_names)] = ""
    reason: Reason = ""

    def request(self) -> AssetRequest:
        return AssetRequest(self.card, self.ability, cost=self.cost, values=self.model_extra or {})


def _no_cards(play: Play) -> str | None:
    if not plays_ironsworn(play):
        return "Asset cards are for Ironsworn and Starforged: /set rules ironsworn"
    if _names(play, ""):
        return None
    return "Asset cards come from the game's Datasworn file: /import starforged.json"


def _preview(play: Play, args: AssetArgs) -> str:
    if not args.card:
        return "Browse the asset cards"
    party = Party.of(play.db)
    heroes, sheet = deepcopy((party.heroes, lookup.hero(party, args.who)))
    done = carry_out(in_use(play.db), heroes, sheet, args.request())
    return done.said or f"Open {done.card.title}"


@action(
    "asset", also="assets", search="card", example="/asset", unavailable=_no_cards, preview=_preview
)
def asset(play: Play, args: AssetArgs) -> Reply:
    """Browse Ironsworn's asset cards, or take, open, upgrade or fill in the one named.

    A card costs 3 XP after the first three, and an ability 2: /asset otter 2. cost:0 makes it free.
    Set what is on it: /asset otter name:Pip health:-1 out-of-action:yes. Short form: Pip -1
    “off” gives up a card, or after a number that ability. A rarity is bought by its name.
    """
    books, party = in_use(play.db), lookup.party_of(play)
    if not args.card and (args.model_extra or args.ability is not None):
        raise Refusal("NAME is missing: say which card.")
    if not args.card and not party.heroes:
        return shown(browser(books, None, [], ""))
    sheet = lookup.hero(party, args.who)
    who = sheet.name if len(party.heroes) > 1 else ""
    if not args.card:
        return shown(browser(books, sheet, usable(books, sheet, party.heroes), who))
    done = carry_out(books, party.heroes, sheet, args.request())
    if not done.said:
        return Reply(card_text(done.card), show=card_page(books, sheet, done.card, who))
    play.reason = args.reason
    for key, excess in done.losses.items():
        _after_a_loss(play, sheet, done.card, key, excess)
    reply = noted(party, done.said)
    if done.is_new and not done.card.held.abilities and done.card.asset.abilities:
        reply.text += f"\nChoose its first ability, free: /asset {quoted(done.card.name)} N"
        reply.show = card_page(books, sheet, done.card, who)
    return reply


_SUFFER_MOVES = {
    "health": ("companion_takes_a_hit", "companion_endure_harm"),
    "integrity": ("withstand_damage",),
}


def _after_a_loss(play: Play, sheet: Sheet, card: Card, key: str, excess: int) -> None:
    """Harm that a companion or a vehicle cannot take comes off momentum, and its move follows."""
    if key not in _SUFFER_MOVES or card.asset.category.casefold() == "ritual":
        return
    if excess:
        play.remarks.append(f"The other {excess} comes off momentum.")
        line = f"/count momentum -{excess} who:{quoted(sheet.name)}"
        play.offers.append(Offer(line, f"-{excess} momentum"))
    move = next(filter(None, map(in_use(play.db).move_by_key, _SUFFER_MOVES[key])), None)
    if move and not was_just_made(play, move):
        play.offers.append(move_offer(play, move, sheet, card))


@dataclass(eq=False)
class CardNumber(Meter):
    """A number on a card: the field `key` of the hero's card at this `place`."""

    place: int = 0
    key: str = ""

    @property
    def _card(self) -> Card:
        held = Party.of(self.play.db).hero_named(self.owner).state[IronswornSheet].assets
        return Card.of(in_use(self.play.db), held[self.place])

    @property
    def value(self) -> int:
        return int(self._card.fields[self.key].value)

    def _write(self, card: Card, amount: Amount) -> str:
        typed = str(amount.number) if amount.sets else f"{amount.number:+}"
        write_field(card, card.fields[self.key], typed)
        return card_view(card).brief

    def preview(self, amount: Amount) -> str:
        return self._write(Card(deepcopy(self._card.held), self._card.asset), amount)

    def change(self, amount: Amount) -> Reply:
        party, excess = (
            lookup.party_of(self.play),
            self.after(amount) - amount.applied_to(self.value),
        )
        said = self._write(self._card, amount)
        if amount.number < 0 and not amount.sets:
            _after_a_loss(self.play, party.hero_named(self.owner), self._card, self.key, excess)
        return noted(party, said)


@METERS.add
def _numbers_on_cards(play: Play) -> Iterator[CardNumber]:
    """`Otter health`. A card's first number also goes by `Otter`, and by the name given to it."""
    party = Party.of(play.db)
    for sheet in party.heroes:
        uid = party.stored_heroes.row_of(sheet).uid
        for place, card in enumerate(cards_of(in_use(play.db), sheet)):
            titles = [title for title in (card.name, card.given_name) if title]
            numbers = [each for each in card.fields.values() if each.is_a_number]
            for number in numbers:
                label = number.key.replace("_", " ")
                name, *others = [f"{title}{gap}{label}" for title in titles for gap in " ."]
                yield CardNumber(
                    play,
                    f"{uid} {card.held.id} {number.key}",
                    name,
                    sheet.name,
                    least=number.control.min,
                    most=number.most,
                    other_names=[*others, label, *(titles if number is numbers[0] else ())],
                    gives_way=True,
                    place=place,
                    key=number.key,
                )


@finder
def _cards(play: Play, needles: Sequence[str]) -> Iterator[Item]:
    for sheet in Party.of(play.db).heroes:
        for card in cards(play.db, sheet.name):
            words = [card.brief, card.category, *card.abilities, *(v for _, v in card.options)]
            if holds_all(" ".join(words), needles):
                line = f"/asset {quoted(card.name)} who:{quoted(sheet.name)}"
                yield Item(f"{sheet.name} — {card.brief}", "asset", then=line)
