"""/buy, /sell and /give, which move gear and coin."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from soloterm.engine.arguments import Args, Option, Text, unquoted
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.features.dungeons.commands import rumours
from soloterm.features.dungeons.commands.finds import worth_of
from soloterm.features.towns.commands import services
from soloterm.features.towns.commands.paying import (
    coins,
    funds,
    pay,
    prices,
    refuse_beyond_the_purse,
)
from soloterm.features.towns.rules import after_trading, can_use, is_spare, same_item, some
from soloterm.features.towns.whereabouts import ground, not_at_large
from soloterm.rules.characters import upkeep
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.systems import rules_of
from soloterm.rules.games.town_schema import Good, Price
from soloterm.rules.names import choose, either, name_key, nearest, quoted
from soloterm.rules.text import MAX_NAME, shorten, unmarked
from soloterm.store import named_rows
from soloterm.store.models.counters import MAX_COUNT, Counter
from soloterm.store.models.journal import Part
from soloterm.story.fights.commands import sharing
from soloterm.story.party.commands import lookup, purse
from soloterm.story.party.commands.gear import MAX_GEAR
from soloterm.story.party.commands.lookup import party_of
from soloterm.story.party.commands.party_state import PACKED, UNSOLD
from soloterm.story.party.views.party import sheet_layout

SUPPLIES, HEALING, TREASURE = "supplies", "healing", "treasure"
MOST_AT_ONCE = 10_000
_ALL_TREASURE = (TREASURE, "treasures", "loot", "valuables", "all")
_COUNT = r"[x×]? ?([-+]?[0-9][0-9,]{0,12}) ?[x×]?"
_A_LENGTH = r"(?i)^(?:an? )?[0-9]+ ?(?:['’]|-?(?:ft\.?|feet|foot)) (?:of )?"


@dataclass(frozen=True)
class Deal:
    """Some of one item, and what they come to. With no `sheet`, they are in the party's counter."""

    item: str
    count: int
    coin: int
    sheet: Sheet | None
    is_loot: bool = False


class TradeArgs(Args):
    price: int | None = Field(default=None, ge=0, le=1_000_000)
    who: lookup.Who = ""


def _item_and_count(text: str, known: list[str]) -> tuple[str, int | None]:
    """Read `6 torches`, `torches 6` and `a rope`. A known name keeps a number that is its own."""
    text = " ".join(unmarked(text).split())
    if unquoted(text) != text or same_item(text, known):
        return unquoted(text), None
    count, text = None, re.sub(_A_LENGTH, "", text)
    if found := re.fullmatch(rf"{_COUNT} (?P<item>.+)", text) or re.fullmatch(
        rf"(?=.+ {_COUNT}$)(?P<item>.+?) {_COUNT}", text
    ):
        text, count = found["item"], int(found[1].replace(",", ""))
        if not 1 <= count <= MOST_AT_ONCE:
            raise Refusal(f"The number must be from 1 to {MOST_AT_ONCE:,}, not {count:,}.")
    if not same_item(text, known):
        text = re.sub(r"(?i)^(an?|the|some|more|my|our) (?=\S)", "", text)
    return unquoted(text), count


def _carried_and_count(play: Play, text: str) -> tuple[str, int | None, bool]:
    """A carried item, any number given, and whether all are meant, as by `all` or a plural."""
    carried = _carried(play)
    rest = text if same_item(text, carried) else re.sub(r"(?i)^all (?:of )?(?=\S)", "", text)
    typed, count = _item_and_count(rest, carried)
    return typed, count, rest != text or bool(re.search(r"(?i)[^su]s$", typed))


def _with_hero(play: Play, text: str, who: str) -> tuple[str, str]:
    """The words for the item, and the hero of `rope for Brand`, `Brand's rope` and the like."""
    party, (before, _, last) = party_of(play), text.rpartition(" for ")
    if who or not text:
        return text, who
    if before and lookup.heroes_spelt_out(party, unquoted(last)):
        return before, unquoted(last)
    partly = [each.name for each in party.heroes if name_key(last) in name_key(each.name).split()]
    if before and len(partly) == 1:
        return before, partly[0]
    for name in map(lookup.name_of, party.heroes):
        owned = rf"(?i){re.escape(name)}['’]s (.+)|(.+?) (?:to )?{re.escape(name)}"
        if (found := re.fullmatch(owned, text)) and not same_item(text, _carried(play)):
            return found[1] or found[2], name
    first, rest = lookup.lead_name(text, map(lookup.name_of, party.heroes))
    is_a_name = rest and name_key(first) != "all" and lookup.heroes_spelt_out(party, first)
    return (rest, first) if is_a_name else (text, "")


def _refuse_with_no_market(play: Play, args: TradeArgs) -> None:
    """A price of the player's own can be struck anywhere, as with a pedlar."""
    land = ground(play)
    if args.price is None:
        reason = not_at_large(play)
        if not reason and land.is_mapped and not land.settlement():
            reason = "There is no settlement in this hex."
        if reason:
            raise Refusal(f"{reason} To trade with someone here, give price:N.")


def counter_for(play: Play, item: str) -> Counter | None:
    """The party's counter of this item, if it keeps one. A clock is not a stock of anything."""
    counter = named_rows.named(play.db, Counter, item)
    return counter if counter and not counter.size and counter.key != purse.coin(play) else None


def _stock(play: Play, item: str) -> int:
    counter, living = counter_for(play, item), party_of(play).living
    packed = sum(sheet.gear.get(same_item(item, sheet.gear), 0) for sheet in living)
    return packed + (max(0, counter.value) if counter else 0)


def _carrier(play: Play, item: str, good: Good) -> Sheet | None:
    """Supplies join the party's counter, or a pack that has some. The first hero takes the rest."""
    party = party_of(play)
    if counter_for(play, item):
        return None
    is_a_supply = good.keep or good.keep_each
    holding = (each for each in party.living if is_a_supply and same_item(item, each.gear))
    able = (each for each in party.living if good.not_for and can_use(each, good))
    return next(holding, None) or next(able, None) or lookup.hero(party)


def shortfall(play: Play, share: float = 1) -> list[Deal]:
    """What would top up each supply of which the party has less than this share of a full stock."""
    heroes, deals = len(party_of(play).living), []
    for item, good in prices(play).goods.items() if heroes else ():
        full = good.keep + good.keep_each * heroes
        if full and (has := _stock(play, item)) < full * share:
            deals.append(Deal(item, full - has, good.of(full - has), _carrier(play, item, good)))
    return deals


def _on_sale(play: Play, _: str) -> list[str]:
    return [SUPPLIES, HEALING, *prices(play).goods]


class BuyArgs(TradeArgs):
    text: Annotated[str, Text("ITEM N", _on_sale, limit=MAX_NAME)] = ""
    credit: bool = False


def _good_meant(play: Play, typed: str, price: int | None) -> tuple[str, Good]:
    goods = prices(play).goods
    name = same_item(typed, goods)
    if price is not None:
        listed = goods[name] if name else Good(price=price)
        return name or typed, listed.model_copy(update={"price": price})
    words = name_key(typed).replace("armor", "armour")
    if not name and any(f" {words}" in f" {name_key(each)}" for each in goods):
        name = choose(words, goods, str, "good")
    if not name:
        like = nearest(typed, list(goods), 70, name_key)
        hint = f"Did you mean {like}?" if like else f"Choose {either(list(goods), 6)}."
        raise Refusal(
            f"“{shorten(typed)}” is not for sale. {hint} "
            "/buy lists the goods, and price:N buys anything else.",
            word=typed,
        )
    return name, goods[name]


def _supplies(play: Play, args: BuyArgs) -> list[Deal]:
    if args.price is not None or args.who:
        raise Refusal("Supplies are for the whole party, at the listed prices. Name one instead.")
    lookup.hero(party_of(play))  # refuses if there is nobody
    deals = shortfall(play)
    if not deals:
        raise Refusal("The party has all the supplies that it needs. To buy more, name them.")
    if not args.credit:
        cost = sum(deal.coin for deal in deals)
        refuse_beyond_the_purse(play, cost, "Supplies", otherwise="credit:yes buys them on trust.")
    return deals


def _purchases(play: Play, args: BuyArgs, text: str, who: str) -> list[Deal]:
    if name_key(text) == SUPPLIES:
        return _supplies(play, args)
    if args.credit:
        raise Refusal("Only /buy supplies can be had on credit.")
    typed, count = _item_and_count(text, list(prices(play).goods))
    item, good = _good_meant(play, typed, args.price)
    count, party = count or good.lot, party_of(play)
    if good.price:  # a price that is rounded up to a whole coin buys all that the coin is worth
        count = good.of(count) * good.lot // good.price
    buyers = list[Sheet | None](lookup.heroes_meant(party, who)) if who else []
    if dead := next((each for each in buyers if each and each.status == "dead"), None):
        raise Refusal(f"{dead.name} is dead. Buy it for someone else.")
    deals = [Deal(item, count, good.of(count), each) for each in buyers]
    deals = deals or [Deal(item, count, good.of(count), _carrier(play, item, good))]
    for sheet in filter(None, (deal.sheet for deal in deals)):
        if not can_use(sheet, good):
            raise Refusal(
                f"{sheet.name} is a {sheet.text('class')}, and cannot use {item}. "
                "Buy it for someone else with who:NAME."
            )
    has = funds(play, _payer(deals))
    most = has * good.lot // good.price if good.price else 0
    otherwise = f"That buys {most:,}." if most and len(deals) == 1 else "/buy lists the prices."
    what = some(count * len(deals), item)
    cost = sum(deal.coin for deal in deals)
    refuse_beyond_the_purse(play, cost, f"Buying {what}", _payer(deals), otherwise)
    return deals


def _payer(deals: list[Deal]) -> Sheet | None:
    return deals[0].sheet if len(deals) == 1 else None


def _listed(deals: list[Deal]) -> str:
    counts: dict[str, int] = {}
    for deal in deals:
        counts[deal.item] = counts.get(deal.item, 0) + deal.count
    return ", ".join(some(count, item) for item, count in counts.items())


def _fee(play: Play, args: BuyArgs) -> Price:
    return prices(play).healing if args.price is None else Price(price=args.price)


def _is_healing(play: Play, text: str) -> bool:
    return name_key(text) in (HEALING, "healer", "heal") and not same_item(text, prices(play).goods)


def _preview_buy(play: Play, args: BuyArgs) -> str:
    if not args.text:
        return f"List the goods · the party has {coins(play, funds(play))}"
    _refuse_with_no_market(play, args)
    text, who = _with_hero(play, args.text, args.who)
    if _is_healing(play, text):
        ill, cost = services.patients(play, who, _fee(play, args))
        return f"Heal {services.names_of(ill)} · {cost:,} of {coins(play, funds(play))}"
    deals = _purchases(play, args, text, who)
    cost, payer = sum(deal.coin for deal in deals), _payer(deals)
    whose = f" for {payer.name}" if payer else ""
    return f"Buy {_listed(deals)}{whose} · {cost:,} of {coins(play, funds(play, payer))}"


@action(
    "buy",
    also="shop purchase",
    search="market goods prices store supplies healer",
    example="/buy torches 6 who:Brand",
    preview=_preview_buy,
    for_games=True,
    gives_way=True,
)
def buy(play: Play, args: BuyArgs) -> Reply:
    """Buy gear with the party's coin. With no item, list the goods and their prices.

    “supplies” tops up light and food, on trust with `credit:yes`. “healing” pays the healer.
    `price:N` takes the place of the listed price, and buys things that are not on the list.
    """
    if not args.text:
        return shown(_shop(play, args.who))
    _refuse_with_no_market(play, args)
    text, who = _with_hero(play, args.text, args.who)
    if _is_healing(play, text):
        return services.heal(play, who, _fee(play, args))
    deals = _purchases(play, args, text, who)
    cost, payer = sum(deal.coin for deal in deals), _payer(deals)
    effects = [line for deal in deals for line in _move(play, deal, deal.count)]
    left = pay(play, cost, payer)
    party_of(play).save()
    said = (
        f"{payer.name + ' buys' if payer else 'Bought'} {_listed(deals)} for {coins(play, cost)}."
    )
    lines = [f"{play.record(Part.TURN, said).text} {left}", *effects]
    return Reply("\n".join(lines), total=cost, pane="combat")


def _shop(play: Play, who: str) -> Listing:
    buyer, has = f" who:{quoted(who)}" if who else "", funds(play)
    items = []
    if wanted := shortfall(play):
        cost = sum(deal.coin for deal in wanted)
        items.append(Item("Supplies", coins(play, cost), _listed(wanted), f"/buy {SUPPLIES}"))
    for name, good in prices(play).goods.items():
        does = [f"{key} {value}" for key, value in good.set.items()]
        does += [f"{key} {amount:+}" for key, amount in good.change.items()]
        detail = f"The party has {_stock(play, name) or 'none'}."
        detail += f"\n\nCarried, it gives {', '.join(does)}." if does else ""
        detail += f"\n\nIt cannot be used with {either(good.not_with)}." if good.not_with else ""
        detail += f"\n\nNo {either(good.not_for)} can use it." if good.not_for else ""
        line = f"/buy {quoted(name)}{buyer}"
        if not who and len(party_of(play).living) > 1 and not (good.keep or good.keep_each):
            line += " who:"
        label, note = some(good.lot, name), coins(play, good.price)
        items.append(Item(label, note, detail, line, muted=good.price > has))
    return Listing(f"For sale · the party has {coins(play, has)}", items, "buy")


def _move(play: Play, deal: Deal, change: int) -> Iterator[str]:
    """Put an item in a pack or a counter, or take it out. Say what that does to the sheet."""
    sheet = deal.sheet
    if sheet is None:
        counter = named_rows.named_or_new(play.db, Counter, deal.item)
        counter.value = min(MAX_COUNT, counter.value + change)
        return
    before, item = dict(sheet.gear), same_item(deal.item, sheet.gear) or deal.item
    sheet.gear[item] = sheet.gear.get(item, 0) + change
    if not sheet.gear[item]:
        del sheet.gear[item]
    if len(sheet.gear) > MAX_GEAR:
        raise Refusal(f"A sheet holds at most {MAX_GEAR} items. Buy it for someone else.")
    if sheet.status != "dead":
        yield from _equip(play, sheet, before)


def _equip(play: Play, sheet: Sheet, carried: Mapping[str, int]) -> Iterator[str]:
    sure, unsure = after_trading(prices(play), sheet, carried)
    if sure:
        upkeep.write(sheet, sheet_layout(play.db), sure, rules_of(party_of(play).fight).stats)
        values = ", ".join(
            f"{key} {value}" if value else f"no {key}" for key, value in sure.items()
        )
        yield f"{sheet.name} now has {values}."
    for key, value in unsure.items():
        line = f"/hero {quoted(sheet.name)} {key}:{value}"
        play.offers.append(Offer(line, f"give {sheet.name} {key} {value}"))
        yield f"{sheet.name} keeps {key} {sheet.text(key)}. By the gear alone it would be {value}."


@PACKED.add
def equip_a_find(play: Play, sheet: Sheet, carried: dict[str, int]) -> list[str]:
    return list(_equip(play, sheet, carried))


def treasure(play: Play, sheets: list[Sheet] | None = None) -> list[Deal]:
    """The loot that is only worth money, in these packs or in everyone's, the dead's too."""
    return [
        Deal(item, count, worth.gold * count, sheet, is_loot=True)
        for sheet in sheets or party_of(play).heroes
        for item, count in sheet.gear.items()
        if (worth := worth_of(play, item)) and not worth.is_useful
    ]


@UNSOLD.add
def unsold(play: Play) -> int:
    return sum(deal.coin for deal in treasure(play))


def _carried(play: Play, _: str = "") -> list[str]:
    packed = [item for sheet in party_of(play).heroes for item in sheet.gear]
    counted = [name for name in prices(play).goods if counter_for(play, name)]
    return list(dict.fromkeys([*packed, *counted]))


class SellArgs(TradeArgs):
    text: Annotated[str, Text("ITEM N", lambda p, _: [TREASURE, *_carried(p)], limit=MAX_NAME)] = ""


def _offer_for(play: Play, item: str, count: int, sheet: Sheet | None) -> Deal | None:
    """What the trader pays: all that loot is worth, and half the price of a listed good."""
    if worth := worth_of(play, item):
        return Deal(item, count, worth.gold * count, sheet, is_loot=True)
    good = prices(play).goods.get(same_item(item, prices(play).goods))
    return Deal(item, count, count * good.price // (2 * good.lot), sheet) if good else None


def _holders(play: Play, typed: str, who: str) -> tuple[str, list[tuple[Sheet | None, int]]]:
    """The item that is meant, and each pack or counter that has some, with how many."""
    party = party_of(play)
    sheets = lookup.heroes_meant(party, who) if who else party.heroes
    known = list(dict.fromkeys(i for each in sheets for i in each.gear)) if who else _carried(play)
    item = same_item(typed, known) or choose(typed, known, str, "carried item")
    held: list[tuple[Sheet | None, int]] = [(s, s.gear[item]) for s in sheets if item in s.gear]
    if not who and (counter := counter_for(play, item)) and counter.value > 0:
        held.append((None, counter.value))
    if not held:
        raise Refusal(f"The party has no {item}.")
    return item, held


def _sales(play: Play, args: SellArgs) -> list[Deal]:
    _refuse_with_no_market(play, args)
    text, who = _with_hero(play, args.text, args.who)
    typed, count, is_all = _carried_and_count(play, text)
    if name_key(typed) in _ALL_TREASURE and not same_item(typed, _carried(play)):
        if args.price is not None or count:
            raise Refusal("To give a price or a number, name one item.")
        if deals := treasure(play, lookup.heroes_meant(party_of(play), who) if who else None):
            return deals
        raise Refusal("There is no treasure to sell. /sell lists what else the trader would buy.")
    item, held = _holders(play, typed, who)
    has = sum(number for _, number in held)
    worth = worth_of(play, item)
    sells_all = is_all or (worth and not worth.is_useful)
    count = count or (has if sells_all else 1)
    if count > has:
        raise Refusal(f"There {'is' if has == 1 else 'are'} only {has:,} to sell: {item}.")
    if len(spare := [each for each in held if _can_spare(play, each[0], item)]) == count == 1:
        held = spare
    if len(held) > 1 and count < has and not worth and _matters_to_a_sheet(play, item):
        names = either([sheet.name for sheet, _ in held if sheet])
        raise Refusal(f"Whose {item}? Add who: with {names}.")
    deals = []
    for sheet, number in held:
        if part := min(number, count - sum(deal.count for deal in deals)):
            deals.append(_sale(play, item, part, sheet, args.price))
    if args.price is None and not any(deal.coin for deal in deals):
        raise Refusal(
            f"Used gear fetches half price, which for {some(count, item)} is less than "
            f"{coins(play, 1)}. {'Sell more at once, or give' if count < has else 'Give'} price:N."
        )
    return deals


def _can_spare(play: Play, sheet: Sheet | None, item: str) -> bool:
    return bool(sheet and _matters_to_a_sheet(play, item) and is_spare(prices(play), sheet, item))


def _matters_to_a_sheet(play: Play, item: str) -> bool:
    good = prices(play).goods.get(same_item(item, prices(play).goods))
    return bool(good and (good.set or good.change))


def _sale(play: Play, item: str, count: int, sheet: Sheet | None, price: int | None) -> Deal:
    """An unlisted thing that is sold at the player's price counts as loot, and earns XP."""
    listed = _offer_for(play, item, count, sheet)
    if price is not None:
        return Deal(item, count, price * count, sheet, listed is None or listed.is_loot)
    if listed is None:
        raise Refusal(f"The list has no price for {item}. Say what each fetches with price:N.")
    return listed


def _preview_sell(play: Play, args: SellArgs) -> str:
    if not args.text:
        return "List what the party could sell"
    deals = _sales(play, args)
    return f"Sell for {coins(play, sum(deal.coin for deal in deals))} · {_listed(deals)}"


@action(
    "sell",
    search="market fence trade pawn loot",
    example="/sell treasure",
    preview=_preview_sell,
    for_games=True,
    gives_way=True,
)
def sell(play: Play, args: SellArgs) -> Reply:
    """Sell loot for what it is worth, or used gear for half its price. With no item, list both.

    “treasure” sells all the loot that has no other use. Coin from loot counts towards XP at the
    next /share. `price:N` is what each one fetches, in place of the listed price.
    """
    if not args.text:
        return _what_would_sell(play)
    deals = _sales(play, args)
    effects = [line for deal in deals for line in _move(play, deal, -deal.count)]
    total, loot = sum(deal.coin for deal in deals), sum(d.coin for d in deals if d.is_loot)
    if loot:
        purse.add_loot(play, loot)
    held = purse.change(play, total - loot).value
    party_of(play).save()
    if play.setting("towns") == "on" and not not_at_large(play):
        sharing.settle_without_xp(play)
    told = play.record(Part.TURN, _sale_in_words(play, deals)).text
    lines = [f"{told} The purse holds {coins(play, held)}.", *effects]
    return Reply("\n".join(lines), total=total, pane="combat")


def _sale_in_words(play: Play, deals: list[Deal]) -> str:
    """What a rumour sent the party to fetch is handed over for a reward, and the rest is sold."""
    prizes = rumours.promised_treasures(play) if any(deal.is_loot for deal in deals) else ()
    fetched = [deal for deal in deals if deal.item in prizes]
    said = [
        f"Handed over the {deal.item}, for a reward of {coins(play, deal.coin)}."
        for deal in fetched
    ]
    if sold := [deal for deal in deals if deal not in fetched]:
        said.append(f"Sold {_listed(sold)} for {coins(play, sum(deal.coin for deal in sold))}.")
    return " ".join(said)


def _what_would_sell(play: Play) -> Reply:
    items = []
    if loot := treasure(play):
        items.append(
            Item("All treasure", coins(play, unsold(play)), _listed(loot), "/sell treasure")
        )
    for sheet in party_of(play).heroes:
        for item, count in sheet.gear.items():
            if (deal := _offer_for(play, item, count, sheet)) and deal.coin:
                line = f"/sell {quoted(item)} {count} who:{quoted(sheet.name)}"
                kind = "It is loot, so its price counts towards XP." if deal.is_loot else ""
                detail = f"{sheet.name} carries it. {kind}".strip()
                note = f"{coins(play, deal.coin)} · {sheet.name}"
                items.append(Item(some(count, item), note, detail, line))
    if not items:
        return Reply("The party carries nothing that has a price. /sell ITEM price:N names one.")
    return shown(Listing("To sell", items, "sell"))


class GiveArgs(Args):
    text: Annotated[str, Text("ITEM to HERO", _carried, limit=MAX_NAME)]
    by: Annotated[str, Option("HERO", lookup.hero_names)] = ""


def _gift(play: Play, args: GiveArgs) -> tuple[str, int, Sheet, Sheet]:
    """The item, how many, who has it and who is to get it."""
    words, to, name = args.text.rpartition(" to ")
    if not to:
        words, name = _with_hero(play, args.text, "")
    if not name:
        raise Refusal("Say what goes to whom, as in /give rope to Brand.")
    taker = lookup.hero(party_of(play), unquoted(name))
    words, by = _with_hero(play, words, args.by)
    typed, count, is_all = _carried_and_count(play, words)
    item, held = _holders(play, typed, by)
    givers = [sheet for sheet, _ in held if sheet and sheet is not taker]
    if not givers:
        raise Refusal(f"Nobody else has {item} in their pack.")
    givers = [each for each in givers if _can_spare(play, each, item)] or givers
    if len(givers) > 1:
        raise Refusal(f"Whose {item}? Add by: with {either([each.name for each in givers])}.")
    count = count or (givers[0].gear[item] if is_all else 1)
    if count > givers[0].gear[item]:
        raise Refusal(f"{givers[0].name} has only {some(givers[0].gear[item], item)}.")
    return item, count, givers[0], taker


def _gift_in_words(play: Play, args: GiveArgs) -> str:
    item, count, giver, taker = _gift(play, args)
    return f"{giver.name} gives {some(count, item)} to {taker.name}"


@action(
    "give",
    search="hand pass swap gear",
    example="/give rope to Brand",
    preview=_gift_in_words,
    for_games=True,
    gives_way=True,
)
def give(play: Play, args: GiveArgs) -> Reply:
    """Move an item from one hero's pack to another's. Armour and weapons change both sheets.

    A plural with no number, such as “arrows”, means all of them. If several heroes have the item,
    by:NAME says whose it is.
    """
    said, (item, count, giver, taker) = _gift_in_words(play, args), _gift(play, args)
    effects = [*_move(play, Deal(item, count, 0, giver), -count)]
    effects += _move(play, Deal(item, count, 0, taker), count)
    party_of(play).save()
    return Reply("\n".join([play.record(Part.TURN, f"{said}.").text, *effects]), pane="combat")
