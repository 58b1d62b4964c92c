"""A town's beds, its healer, its people for hire and its rumours."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Annotated, get_args

from pydantic import Field

from soloterm.engine import parser
from soloterm.engine.arguments import AnyName, Args
from soloterm.engine.play import Play
from soloterm.engine.registry import Call, action, rereading
from soloterm.engine.reply import Item, Listing, Reply, shown
from soloterm.features.dungeons.commands import rumours
from soloterm.features.towns.commands.paying import (
    coins,
    funds,
    pay,
    prices,
    refuse_beyond_the_purse,
)
from soloterm.features.towns.rules import same_item, some
from soloterm.features.towns.whereabouts import ground, not_at_large, town_here
from soloterm.rules.characters.sheet import HIRELING, Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.games.town_schema import Post, Price
from soloterm.rules.names import choose, name_key, quoted
from soloterm.rules.text import counted, in_a_sentence
from soloterm.store.models.fields import fields_of, set_field
from soloterm.store.models.journal import Part
from soloterm.store.models.lists import Element
from soloterm.story.fights.commands import resting
from soloterm.story.fights.commands.resting import SHELTER_PREVIEWS, SHELTERS, Rest
from soloterm.story.generators import making
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.lookup import party_of
from soloterm.story.party.commands.party import hand_back

MOST_NIGHTS = 14
MOST_HIRELINGS = 4
MOST_LEADS = 5
_TERMS = "The wage is due now, and after each delve. A hireling takes no XP. /retire lets one go."


def not_in_town(play: Play) -> str | None:
    if town_here(play):
        return None
    return not_at_large(play) or "The party is not in a town. /town takes it to one."


def holder(play: Play, post: str) -> str:
    """The name of this town's innkeeper, trader or healer, or else words such as `The healer`."""
    place = town_here(play)
    name = fields_of(play.db, place.id).get(post, "") if place else ""
    person = making.element_called(play, name) if name else None
    return person.name if person else name or f"The {post}"


def _deal_with(play: Play, post: str) -> str:
    """Like `holder`, and the person counts as met in this scene."""
    name = holder(play, post)
    if person := making.element_called(play, name):
        play.touch(person)
    return name


def new_person(play: Play, trade: str, home: Element) -> making.Made:
    """Someone who lives in a town. Their dice take no typed faces."""
    person = making.generate(replace(play, dice=play.dice.unseen()), "npc", given={"trade": trade})
    set_field(play.db, person.element.id, "home", home.name)
    return person


def at_the_inn(play: Play, place: Element) -> str:
    inn = fields_of(play.db, place.id).get("inn", "the inn")
    return f"at {'the' + inn[3:] if inn.startswith('The ') else inn}"


def _nights_to_recover(play: Play, rest: Rest) -> int:
    sheets, nights = deepcopy(rest.sheets), 0
    while nights < MOST_NIGHTS:
        gains = [resting.healing(play, rest, sheet) for sheet in sheets]
        if not any(gains):
            break
        for sheet, gain in zip(sheets, gains, strict=True):
            sheet.lost -= gain
        nights += 1
    return max(1, nights)


def _plan_the_stay(play: Play, rest: Rest, place: Element) -> int:
    """Fill in how long the party stays and where, and return what that costs."""
    rules = prices(play)
    rest.in_a_bed, rest.where = True, at_the_inn(play, place)
    rest.nights = _nights_to_recover(play, rest)
    cost = rules.bed.of(rest.nights * len(party_of(play).living))
    if cost <= funds(play):
        return cost
    rest.in_a_bed, rest.where = False, rules.stable
    rest.nights = _nights_to_recover(play, rest)
    return 0


@SHELTER_PREVIEWS.add
def _preview_stay(play: Play, rest: Rest) -> str:
    place = None if rest.is_short else town_here(play)
    if place is None:
        return ""
    cost = _plan_the_stay(play, rest, place)
    price = coins(play, cost) if rest.in_a_bed else "free, as the party cannot pay for beds"
    return f"Stay {counted(rest.nights, 'night')} {rest.where} · {price}"


@SHELTERS.add
def _stay_in_town(play: Play, rest: Rest) -> bool:
    place = None if rest.is_short else town_here(play)
    if place is None:
        return False
    if cost := _plan_the_stay(play, rest, place):
        keeper = _deal_with(play, "innkeeper")
        play.remarks.append(f"{keeper} takes {coins(play, cost)} for the beds. {pay(play, cost)}")
    ground(play).after_a_night_indoors()
    rest.passed.text = "\n".join(resting.pass_nights(play, rest.nights))
    return True


def ailing(play: Play) -> list[Sheet]:
    return [sheet for sheet in party_of(play).living if sheet.lost or sheet.conditions]


def patients(play: Play, who: str, fee: Price) -> tuple[list[Sheet], int]:
    """Those whom the healer would treat, and the fee for them all."""
    sheets = lookup.heroes_meant(party_of(play), who or "all")
    if dead := next((sheet for sheet in sheets if sheet.status == "dead"), None):
        raise Refusal(f"{dead.name} is dead, and past the healer's help.")
    ill = [sheet for sheet in sheets if sheet in ailing(play)]
    if not ill:
        raise Refusal(f"{sheets[0].name} needs no healing." if who else "Nobody needs healing.")
    cost = fee.of(len(ill))
    otherwise = "who:NAME heals one hero, and /rest is cheaper."
    refuse_beyond_the_purse(play, cost, f"Healing {names_of(ill)}", otherwise=otherwise)
    return ill, cost


def names_of(sheets: list[Sheet]) -> str:
    return in_a_sentence([sheet.name for sheet in sheets])


def heal(play: Play, who: str, fee: Price) -> Reply:
    ill, cost = patients(play, who, fee)
    for sheet in ill:
        resting.mend(play, sheet, sheet.lost)
        sheet.conditions = []
    left = pay(play, cost)
    party_of(play).save()
    said = f"{_deal_with(play, 'healer')} heals {names_of(ill)}, for {coins(play, cost)}."
    return Reply(f"{play.record(Part.TURN, said).text} {left}", total=cost, pane="combat")


@rereading("heal")
def _at_the_healers(play: Play, words: str) -> str | None:
    return "/buy healing" if not words and town_here(play) else None


@rereading("talk")
def _with_a_townsman(play: Play, words: str) -> str | None:
    """In a town, `/talk to Agnes` meets her. With no name, it goes on with a parley."""
    name = words.removeprefix("to ").removeprefix("with ")
    if not town_here(play) or not name[:1].isalpha():
        return None
    people = {post: holder(play, post) for post in get_args(Post)}
    for post, person in people.items():
        if name_key(name) in (post, f"the {post}", name_key(person), *name_key(person).split()):
            return f"/react {quoted(person)}"
    return None


def hirelings(play: Play) -> list[Sheet]:
    return [sheet for sheet in party_of(play).living if HIRELING in sheet.stats]


def for_hire(play: Play) -> Iterator[Item]:
    for kind, terms in prices(play).hirelings.items():
        figures = " · ".join(f"{key} {value}" for key, value in terms.sheet.items())
        about = f"The {kind} {terms.about}." if terms.about else ""
        detail = [about, figures, _TERMS]
        wage = coins(play, terms.wage)
        yield Item(
            f"Hire: {kind}", wage, "\n\n".join(filter(None, detail)), f"/hire {quoted(kind)}"
        )


class HireArgs(Args):
    kind: Annotated[str, AnyName(choices=lambda play, _: prices(play).hirelings)] = ""
    count: int = Field(default=1, ge=1, le=MOST_HIRELINGS)


@rereading("hire")
def _number_as_count(_: Play, words: str) -> str | None:
    found = re.fullmatch(r"([0-9]{1,3}) ([^:]+)", words)
    return f"/hire {found[2]} count:{found[1]}" if found else None


def _kind_to_hire(play: Play, args: HireArgs) -> str:
    kinds = prices(play).hirelings
    called = (kind for kind, terms in kinds.items() if same_item(args.kind, terms.also))
    kind = same_item(args.kind, kinds) or next(called, "")
    kind = kind or choose(args.kind, kinds, str, "kind of hireling")
    if len(hirelings(play)) + args.count > MOST_HIRELINGS:
        raise Refusal(f"A party takes at most {MOST_HIRELINGS} hirelings. /retire one first.")
    refuse_beyond_the_purse(play, kinds[kind].wage * args.count, f"The {some(args.count, kind)}")
    return kind


def _preview_hire(play: Play, args: HireArgs) -> str:
    if not args.kind:
        return "See who is for hire"
    kind = _kind_to_hire(play, args)
    wage = coins(play, prices(play).hirelings[kind].wage * args.count)
    who = f"a {kind}" if args.count == 1 else some(args.count, kind)
    return f"Hire {who} · {wage} now, and again after each delve"


@action(
    "hire",
    also="recruit",
    search="hireling retainer henchman mercenary",
    example="/hire porter",
    rolls=True,
    unavailable=not_in_town,
    preview=_preview_hire,
    for_games=True,
    gives_way=True,
)
def hire(play: Play, args: HireArgs) -> Reply:
    """Hire someone in town, who joins the party. With no word, list those who are for hire.

    The wage is paid now, and again on coming home from each delve. A hireling takes no XP, and
    leaves if the party cannot pay. /retire lets one go.
    """
    if not args.kind:
        return shown(Listing("For hire", list(for_hire(play)), "hire"))
    kind = _kind_to_hire(play, args)
    hired = [_hire_one(play, kind) for _ in range(args.count)]
    wages = prices(play).hirelings[kind].wage * args.count
    return Reply("\n".join(hired), total=wages, pane="combat")


def _hire_one(play: Play, kind: str) -> str:
    place = town_here(play)
    assert place, "the command is unavailable outside a town"
    terms, person = prices(play).hirelings[kind], new_person(play, kind, place)
    left = pay(play, terms.wage)
    words = {"name": person.name, **terms.sheet, HIRELING: kind, "wage": str(terms.wage)}
    sheet = parser.perform(play, Call("hero", words)).text.partition("\n")[0]
    who = ", ".join(filter(None, [person.name, person.fields.get("look")]))
    told = play.record(Part.TURN, f"Hired a {kind} for {coins(play, terms.wage)}: {who}.").text
    return f"{told}\n{sheet}\n{left}"


def pay_wages(play: Play) -> list[str]:
    """Pay each hireling for the next delve. One who cannot be paid leaves the party."""
    party, lines = party_of(play), []
    play.reason = "wages"
    for sheet in hirelings(play):
        wage = sheet.number("wage")
        if wage <= funds(play):
            pay(play, wage)
            lines.append(f"{sheet.name} is paid {coins(play, wage)}, and stays on.")
        else:
            party.heroes.remove(sheet)
            lines.append(f"{sheet.name} cannot be paid {coins(play, wage)}, and leaves the party.")
            lines += filter(None, [hand_back(party, sheet)])
    party.save()
    return [play.record(Part.TURN, " ".join(lines)).text] if lines else []


def _preview_rumour(play: Play, _: Args) -> str:
    if town_here(play) is None:
        return "Roll on the Rumour table · in a /town, a rumour leads to a dungeon"
    _refuse_too_many_leads(play)
    return f"Ask {holder(play, 'innkeeper')} for news · opens a thread, and names its dungeon"


def _refuse_too_many_leads(play: Play) -> None:
    if len(rumours.open_leads(play)) >= MOST_LEADS:
        raise Refusal(
            f"{MOST_LEADS} rumours are waiting to be followed, and /town lists them. "
            "Follow one, or close its thread with /resolve."
        )


@action(
    "rumour",
    also="rumor rumours rumors",
    search="gossip news quest job lead",
    example="/rumour",
    rolls=True,
    preview=_preview_rumour,
    for_games=True,
    gives_way=True,
)
def rumour(play: Play, _: Args) -> Reply:
    """Hear of a dungeon in town. The rumour opens a thread, and what it promises is in there.

    With a hex map, the dungeon is put on it. Outside a town, this rolls on the Rumour table.
    """
    if town_here(play) is None:
        return parser.perform(play, Call("table", {"name": "rumour"}))
    _refuse_too_many_leads(play)
    land = ground(play)
    heard = rumours.invent(play, land.unheard_of_dungeon())
    atlas = rumours.foretell(play, heard)
    where = land.place(atlas)
    said = f"{_deal_with(play, 'innkeeper')} has heard this: {heard.text}"
    detail = "\n".join(filter(None, [where, f"New thread: {heard.goal}"]))
    reply = play.record(Part.TURN, said, detail=detail)
    reply.asked, reply.headline, reply.pane = "Rumour", heard.place, "map" if where else "lists"
    return reply
