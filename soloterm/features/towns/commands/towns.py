"""/town, which brings the party to a settlement and shows what it has, and the help on towns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, get_args

from soloterm.engine.arguments import Args, Title
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, instead_of, topic
from soloterm.engine.relevance import RELEVANCE, Lead
from soloterm.engine.reply import Item, Listing, Reply, ShowDossier, shown
from soloterm.features.dungeons.commands import rumours
from soloterm.features.dungeons.commands.dungeons import LANDS, Land
from soloterm.features.towns.commands import services
from soloterm.features.towns.commands.paying import coins, funds, price_tag, prices
from soloterm.features.towns.whereabouts import (
    STAY,
    Stay,
    ground,
    has_delved,
    last_town,
    not_at_large,
    town_here,
)
from soloterm.rules.errors import Refusal
from soloterm.rules.games.town_schema import Post
from soloterm.rules.names import quoted, refuse_a_slip
from soloterm.rules.text import counted, unmarked
from soloterm.store.models import settings
from soloterm.store.models.fields import fields_of, names_with_field, set_field
from soloterm.store.models.journal import Part
from soloterm.store.models.lists import Element
from soloterm.story.fights.commands import sharing
from soloterm.story.generators import making

POSTS: tuple[Post, ...] = get_args(Post)


def _known_towns(play: Play, _: str) -> list[str]:
    return names_with_field(play.db, POSTS[0])


class TownArgs(Args):
    name: Annotated[str, Title(choices=_known_towns)] = ""


def _meant(play: Play, args: TownArgs) -> Element | None:
    """The town that the line means, if the campaign has it already."""
    land = ground(play)
    if not args.name:
        return land.settlement() if land.is_mapped else last_town(play)
    known = making.element_called(play, unmarked(args.name))
    if not known:
        refuse_a_slip(unmarked(args.name), _known_towns(play, ""), "town")
    is_a_person = known and known.kind == "npc" and fields_of(play.db, known.id)
    if known and (is_a_person or known.kind in ("hero", "item", "faction")):
        raise Refusal(f"{known.name} is not a place. Give the town another name.")
    here = land.settlement() if land.is_mapped else None
    if here and here is not known and not land.way_to_town(unmarked(args.name)):
        raise Refusal(f"This hex has {here.name}. To change its name, use /rename.")
    return known


def _preview(play: Play, args: TownArgs) -> str:
    known = _meant(play, args)
    if known and known is town_here(play):
        return f"Look round {known.name} · its people, goods, beds and rumours"
    if way := ground(play).way_to_town(unmarked(args.name)):
        return f"That takes a journey · {way[0].line}"
    if known:
        return f"Come {'back ' if _is_peopled(play, known) else ''}to {known.name}"
    return f"Come to a new town{f' called {args.name}' if args.name else ' · or give its name'}"


@action(
    "town",
    also="village home",
    search="settlement city inn tavern return",
    example="/town Hollymere",
    rolls=True,
    unavailable=not_at_large,
    preview=_preview,
    for_games=True,
)
def town(play: Play, args: TownArgs) -> Reply:
    """Come to a town, or look round the one that you are in. The first time, it is rolled.

    With no name, it is the settlement in this hex, or the last town that you were in. Ctrl+T then
    leads through selling, sharing XP, resting, supplies and the next rumour. See /help towns.
    """
    known, name = _meant(play, args), unmarked(args.name)
    if play.setting("towns") != "on":
        settings.choose(play.db, "towns", "on")
    if known and known is town_here(play):
        return shown(Listing(known.name, list(_sights(play, known)), "choose"))
    if way := ground(play).way_to_town(name):
        return Reply(f"That takes a journey. {way[0].line} sets out.", offers=way, pane="map")
    is_back, delved = bool(known and _is_peopled(play, known)), has_delved(play)
    if known and is_back:
        place = play.touch(known)
        reply = play.record(Part.TURN, f"Came back to {known.name}.", kind="town")
    else:
        place, reply = _first_visit(play, known.name if known else name)
    ground(play).found(place)
    STAY.set(play.db, Stay(place.uid))
    sharing.settle_without_xp(play)
    news = [*_bring_home(play, place), *services.pay_wages(play)] if delved else []
    return replace(reply, text="\n".join([reply.text, *news]))


def _bring_home(play: Play, place: Element) -> Iterator[str]:
    """Someone whom the party has rescued stays in the town."""
    person = rumours.person_found(play)
    if person and "home" not in fields_of(play.db, person.id):
        set_field(play.db, play.touch(person).id, "home", place.name)
        said = f"{person.name} has come back with the party, and is safe in {place.name}."
        yield play.record(Part.TURN, said, kind="town").text


def _is_peopled(play: Play, place: Element) -> bool:
    return any(post in fields_of(play.db, place.id) for post in POSTS)


def _first_visit(play: Play, name: str) -> tuple[Element, Reply]:
    """Roll what is not yet known of a town, and give it the people who will stay there."""
    place = making.generate(play, "settlement", name).element
    lines = [f"{making.label(key)}: {value}" for key, value in fields_of(play.db, place.id).items()]
    for post in POSTS:
        trade = prices(play).people.get(post, post)
        person = services.new_person(play, trade, place)
        set_field(play.db, place.id, post, person.name)
        lines.append(
            f"{post}: " + ", ".join(filter(None, [person.name, person.fields.get("look")]))
        )
    reply = play.record(Part.TURN, f"Came to {place.name}.", kind="town", detail="\n".join(lines))
    reply.asked, reply.headline, reply.pane = "Town", place.name, "lists"
    play.remarks.append("/town again lists all that you can do here.")
    return place, reply


def _sights(play: Play, place: Element) -> Iterator[Item]:
    """What can be done in a town, the dungeons that are talked of, and who lives there."""
    rules, facts = prices(play), fields_of(play.db, place.id)
    trader, keeper = (services.holder(play, post) for post in ("trader", "innkeeper"))
    has = f"The party has {coins(play, funds(play))}."
    yield Item("Buy", "", f"{trader} has the goods. {has}", "/buy")
    yield Item("Sell", "", f"{trader} pays half price for used gear.", "/sell")
    yield Item(
        "Rest",
        coins(play, rules.bed.price),
        f"{keeper} has beds {services.at_the_inn(play, place)}. The price buys "
        f"{counted(rules.bed.lot, 'night')} for one hero, and the party stays until all are well. "
        f"Those who cannot pay sleep {rules.stable}, and heal more slowly.",
        "/rest",
    )
    yield Item(
        "Healing",
        price_tag(play, rules.healing),
        f"{services.holder(play, 'healer')} heals every wound at once, and lifts conditions. "
        "The price is for each hero who needs it.",
        "/buy healing",
    )
    yield Item("Hear a rumour", "free", f"{keeper} hears of most things first.", "/rumour")
    yield from services.for_hire(play)
    for atlas in rumours.open_leads(play):
        for way in ground(play).way_to_dungeon(atlas)[:1]:
            yield Item(
                atlas.dungeon.name, "set out", goal.name if (goal := atlas.thread) else "", way.line
            )
    for post in POSTS:
        if person := making.element_called(play, facts.get(post, "")):
            yield Item(person.name, post, _described(play, person), ShowDossier(person.uid))
    yield Item(f"About {place.name}", "", _described(play, place), ShowDossier(place.uid))
    for name in _known_towns(play, ""):
        if name != place.name:
            yield Item(f"Go to {name}", "another town", then=f"/town {quoted(name)}")


def _described(play: Play, element: Element) -> str:
    facts = fields_of(play.db, element.id).items()
    return "\n".join(f"{making.label(key)}: {value}" for key, value in facts)


def _can_walk_out(play: Play) -> bool:
    return town_here(play) is not None and not ground(play).is_mapped


@instead_of("leave", when=_can_walk_out, preview=lambda *_: "Leave the town · /town comes back")
def leave(play: Play, _: Args) -> Reply:
    """Leave the town, so that the story can go elsewhere. /town comes back."""
    place = town_here(play)
    assert place, "it stands in for /leave only in a town"
    STAY.set(play.db, Stay(place.uid, has_left=True))
    return play.record(Part.TURN, f"Left {place.name}.")


@LANDS.add
class AwayFromHome(Land):
    def come_out(self) -> str:
        stay = STAY.get(self.play.db)
        STAY.set(self.play.db, Stay(stay.town if stay else "", has_delved=True))
        return ""


@topic("towns")
def _towns(play: Play) -> str:
    """Towns: buying, selling, beds, healing, hirelings, rumours and coming home."""
    rules = prices(play)
    width = max(map(len, rules.goods), default=0)
    goods = "\n".join(f"| {n:<{width}}  {price_tag(play, g)}" for n, g in rules.goods.items())
    return f"""\
/town brings the party to a town, and rolls it the first time. Type /town again to see its people \
and all that you can do there. The prices are soloterm's own.

| /buy rope              buys one; /buy torches 6 who:Brand buys several
| /buy supplies          tops up the party's light and food
| /buy healing           heals at once, for {price_tag(play, rules.healing)} a hero
| /sell treasure         sells the loot that has no other use
| /rest                  takes beds until everyone is well
| /hire                  lists the people who will come along for a wage
| /rumour                tells of a dungeon, and opens a thread

# Coming home
After a delve, Ctrl+T leads home. It then offers to sell, to share XP, to gain levels, to bury the \
dead, to rest and to buy supplies, and last to hear a rumour or to follow one.

# Prices
price:N overrules this list, and buys things that are not on it. Used gear sells for half.

{goods}"""


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Lead]:
    if town_here(play):
        yield Lead(["/town", "/buy", "/sell", "/rest", "/rumour", "/hire", "towns"], Rank.UNDER_WAY)
