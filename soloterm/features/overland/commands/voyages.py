"""/travel on a chart: a course along passages, or an expedition to a place that has none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Annotated

from soloterm.engine.arguments import AnyName, Args, Choice, Option
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import instead_of, offering, topic
from soloterm.engine.relevance import RELEVANCE, Hide, Lead
from soloterm.engine.reply import Item, Listing, Offer, Preview, Reply, shown
from soloterm.engine.voyages import CHART_KEEPERS, ChartHere, ChartKeeper, navigator
from soloterm.features.dungeons.commands import current_room
from soloterm.features.overland import models as regions
from soloterm.features.overland.commands import camp, charting
from soloterm.features.overland.commands.charting import on_a_chart, place_names, word_for
from soloterm.features.overland.models import VOYAGE, Route, StoredRegion, Voyage
from soloterm.features.overland.rules import charts
from soloterm.features.overland.rules.charts import EXIT, Chart
from soloterm.features.overland.rules.hexes import At
from soloterm.features.overland.views import chart_of
from soloterm.rules.codec import from_json, to_json
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, name_key, quoted
from soloterm.rules.text import shorten
from soloterm.store.campaign import Db
from soloterm.store.models import journal, lists
from soloterm.store.models.fields import fields_of
from soloterm.store.models.journal import Part
from soloterm.story.generators.catalogue import generators
from soloterm.story.generators.making import label
from soloterm.story.party.commands.lookup import hero_names

_ADDS = re.compile(r"(?:^|\s+)((?:\+\S+|-\d+)(?:\s+(?:\+\S+|-\d+))*)$")
_RANKS = ("troublesome", "dangerous", "formidable", "extreme", "epic")
_MOST_OFFERED = 3
_LATELY = 4
"""After this many entries, the story has moved on from an arrival."""


class VoyageArgs(Args):
    words: Annotated[str, AnyName("[PLACE] [+N] [+ASSET]", place_names)] = ""
    to: Annotated[str, Option("PLACE", place_names)] = ""
    expedition: bool = False
    rank: Annotated[str, Choice("RANK", lambda *_: _RANKS)] = ""
    roll: bool = True
    who: Annotated[str, Option("HERO", hero_names)] = ""


@dataclass(frozen=True)
class Trip:
    """What a line asks for. `stops` is empty if no passages lead to the goal."""

    region: StoredRegion
    chart: Chart
    goal: At
    stops: list[At]
    adds: str

    @property
    def there(self) -> str:
        return self.chart.name_of(self.goal)

    @property
    def way(self) -> str:
        """`Tether, by way of Candle`."""
        passed = " and ".join(self.chart.name_of(at) for at in self.stops[:-1])
        return f"{self.there}, by way of {passed}" if passed else self.there

    @property
    def route(self) -> Route:
        return Route(self.region.row.uid, self.chart.here, self.goal)

    @property
    def line(self) -> str:
        return f"/travel to:{word_for(self.chart, self.goal)}"


def _trip(play: Play, args: VoyageArgs) -> Trip | None:
    if reason := camp.in_a_fight(play):
        raise Refusal(reason)
    if not current_room.outside(play):
        raise Refusal("You are inside a dungeon. /leave takes you out.")
    region, adds = charting.current(play), _ADDS.search(args.words)
    typed = f"{args.to} {_ADDS.sub('', args.words)}".strip()
    if not typed:
        return None
    chart = chart_of(play.db, region)
    goal = charting.place_meant(play, chart, typed)
    if goal == chart.here and not chart.sites[goal].beyond:
        raise Refusal(f"The ship is already at {chart.name_of(goal)}.")
    trip = Trip(region, chart, goal, chart.routes().get(goal, []), adds[1] if adds else "")
    if (args.rank or args.expedition) and not navigator(play.db).has_moves:
        raise Refusal("This game has no rules for an expedition. /travel to:PLACE goes there.")
    if trip.adds and not _needs_a_roll(play, trip, args):
        raise Refusal(f"This journey makes no roll now, so leave out {shorten(trip.adds)}.")
    return trip


def _unspent_course(play: Play) -> bool:
    """Whether the player has just rolled for a course without saying where it leads."""
    last = navigator(play.db).last_course(play)
    return last is not None and last.entry != (VOYAGE.get(play.db) or Voyage()).spent


def _goes_at_once(play: Play, trip: Trip, args: VoyageArgs) -> bool:
    if args.rank or args.expedition:
        return False
    is_free = not args.roll or not navigator(play.db).has_moves
    is_rolled = trip.goal == trip.chart.waylaid_for or (trip.stops and _unspent_course(play))
    return bool(is_free or is_rolled or trip.goal == trip.chart.here)


def _needs_a_roll(play: Play, trip: Trip, args: VoyageArgs) -> bool:
    return bool(trip.stops) and not (
        args.rank or args.expedition or _goes_at_once(play, trip, args)
    )


def _preview(play: Play, args: VoyageArgs) -> str | Preview:
    trip = _trip(play, args)
    if trip is None:
        return "Travel · name a place, or press Enter to choose one"
    if _goes_at_once(play, trip, args):
        is_rolled = args.roll and navigator(play.db).has_moves and trip.stops
        return f"Go to {trip.way} · {'by the course already set' if is_rolled else 'no roll'}"
    if _needs_a_roll(play, trip, args):
        return navigator(play.db).preview_course(play, trip.way, trip.adds, args.who)
    if any(trail.goal == trip.goal for trail in trip.chart.trails):
        return f"An expedition to {trip.there} is under way · {trip.chart.way_to(trip.goal)}"
    if args.rank or args.expedition:
        rank = choose(args.rank, _RANKS, str, "rank") if args.rank.isalpha() else args.rank
        return f"Begin an expedition to {trip.there} · {rank or 'Enter asks for its rank'}"
    return f"No passage leads to {trip.there} · Enter offers an expedition"


@instead_of("travel", when=on_a_chart, preview=_preview)
def voyage(play: Play, args: VoyageArgs) -> Reply:
    """Set a course for a place on the chart. With no place, list them.

    Where passages lead there, Ironsworn rolls Set a Course, to which you can add +1 or +ASSET.
    Elsewhere it offers an expedition, which `rank:` begins. `roll:no` goes there with no move.
    """
    trip = _trip(play, args)
    if trip is None:
        return _list_places(play)
    if _goes_at_once(play, trip, args):
        is_rolled = args.roll and trip.stops and _unspent_course(play)
        return _fly(play, trip) if is_rolled else _arrive(play, trip.region, trip.goal)
    if not _needs_a_roll(play, trip, args):
        return _expedition(play, trip, args)
    rules = navigator(play.db)
    reply = rules.set_course(play, trip.way, trip.adds, args.who)
    rolled = rules.last_course(play)
    assert rolled, "the move has just been made"
    if rolled.arrives:
        reply.text += f"\n{_fly(play, trip).text}"
    else:
        VOYAGE.set(play.db, Voyage(rolled.entry, trip.route))
    return reply


def _fly(play: Play, trip: Trip) -> Reply:
    """Arrive by the roll that has just been made."""
    reply, route = _arrive(play, trip.region, trip.goal), trip.route
    VOYAGE.set(play.db, replace(VOYAGE.get(play.db) or Voyage(), flown=route))
    return reply


def _list_places(play: Play) -> Reply:
    chart = chart_of(play.db, charting.current(play))
    routes = chart.routes()
    items = [
        Item(
            site.name,
            chart.way_to(site.at),
            "\n".join([*site.facts, *site.notes]),
            f"/travel to:{word_for(chart, site.at)}",
        )
        for site in sorted(chart.in_order(), key=lambda site: site.at not in routes)
        if site.at != chart.here or site.beyond
    ]
    if not items:
        raise Refusal("Nothing else is charted here. /chart NAME adds a place.")
    return shown(Listing("Where to?", items, "go there", asks=True))


def _arrive(play: Play, region: StoredRegion, goal: At, how: str = "") -> Reply:
    """Move the ship, and write that in the journal. An exit leads on to the next chart."""
    charting.move_ship(play, region, goal)
    there = chart_of(play.db, region).name_of(goal)
    if beyond := regions.with_uid(play.db, region.party_hex.beyond):
        gates = [at for at, each in beyond.hexes().items() if each.beyond == region.row.uid]
        charting.move_ship(play, beyond, gates[0] if gates else beyond.here)
        said = f"Crossed into {beyond.name}{how}."
    else:
        said = f"Arrived at {there}{how}."
    reply = play.record(Part.TURN, said, kind="room")
    reply.pane = "map"
    return reply


def _expedition(play: Play, trip: Trip, args: VoyageArgs) -> Reply:
    rules, region = navigator(play.db), trip.region
    under_way = rules.expeditions(play)
    for each in under_way:
        route = from_json(Route, each.route)
        if (route.chart, route.goal) == (region.row.uid, trip.goal):
            said = (
                f"“{each.name}” is under way, at {each.boxes} of 10. Finishing it takes you there."
            )
            return Reply(said, offers=each.offers, pane="map")
    if not (args.rank or args.expedition):
        offers = [
            Offer(f"{trip.line} expedition:yes", f"begin an expedition to {trip.there}"),
            Offer(f"{trip.line} roll:no", "go there with no move"),
        ]
        said = f"No passage leads to {trip.there}. An expedition can chart one."
        return Reply(said, offers=offers, pane="map")
    taken = {each.name for each in under_way}
    names = (f"Passage to {trip.there}" + (f" {n}" if n > 1 else "") for n in count(1))
    name = next(each for each in names if each not in taken)
    if not args.rank:
        return rules.ask_for_a_rank(trip.line)
    rank = rules.begin_expedition(play, name, to_json(trip.route), args.rank)
    charting.site_at(region, trip.goal)
    charting.move_ship(play, region, region.here)
    reply = play.record(
        Part.TURN, f"Set out for {trip.there}. The expedition is {rank}.", kind="room"
    )
    reply.pane = "map"
    return reply


@CHART_KEEPERS.add
class Charts(ChartKeeper):
    def here(self, db: Db) -> ChartHere | None:
        region = regions.current_chart(db)
        return ChartHere(region.name, region.row.zone, region.party_hex.name) if region else None

    def after_a_reroll(self, play: Play) -> None:
        kept, last = VOYAGE.get(play.db) or Voyage(), navigator(play.db).last_course(play)
        if not (kept.flown and last and last.entry == kept.spent) or last.arrives:
            return
        if region := regions.with_uid(play.db, kept.flown.chart):
            charting.move_ship(play, region, kept.flown.start)
            VOYAGE.set(play.db, Voyage(last.entry, kept.flown))
            there = chart_of(play.db, region).name_of(kept.flown.goal)
            said = f"The ship is waylaid before it reaches {there}, after all."
            play.remarks.append(play.record(Part.TURN, said).text)

    def end_expedition(self, play: Play, name: str, route: str) -> Reply | None:
        if not route:
            return _offer_a_passage(play, name)
        way = from_json(Route, route)
        region = regions.with_uid(play.db, way.chart)
        if region is None:
            return None
        charting.set_passage(region, way.start, way.goal)
        start = chart_of(play.db, region).name_of(way.start)
        return _arrive(play, region, way.goal, f", and charted the passage from {start}")


def _offer_a_passage(play: Play, name: str) -> Reply | None:
    """An expedition that was begun by hand may be a survey, so its passage is only offered."""
    region = regions.current_chart(play.db)
    if region is None:
        return None
    chart, words = chart_of(play.db, region), f" {name_key(name)} "
    for site in chart.in_order():
        is_named = any(f" {name_key(each)} " in words for each in (site.name, site.body) if each)
        if is_named and site.at not in (chart.here, *chart.neighbours(chart.here)):
            word = word_for(chart, site.at)
            offers = [
                Offer(f"/passage {word}", f"chart the passage to {site.name}"),
                Offer(f"/travel to:{word} roll:no", f"arrive at {site.name}"),
            ]
            return Reply("", offers=offers)
    return None


@offering(Rank.UNDER_WAY)
def _on_a_course(play: Play) -> Iterator[Offer]:
    """After a roll for a course that has not yet moved the ship, offer the arrival."""
    region = regions.current_chart(play.db)
    if region is None or not ((VOYAGE.get(play.db) or Voyage()).waylaid or _unspent_course(play)):
        return
    chart, last = chart_of(play.db, region), navigator(play.db).last_course(play)
    goals = list(chart.routes())[:_MOST_OFFERED] if _unspent_course(play) else []
    verb = "arrive at" if last and last.arrives else "push on to"
    for goal in dict.fromkeys(filter(None, [chart.waylaid_for, *goals])):
        yield Offer(f"/travel to:{word_for(chart, goal)}", f"{verb} {chart.name_of(goal)}")


def _has_just_come(play: Play) -> bool:
    lately = journal.latest(play.db, scene=play.scene_number(), count=_LATELY)
    return any(entry.kind == "room" for entry in lately)


@offering(Rank.NEXT_STEP)
def _where_the_ship_is(play: Play) -> Iterator[Offer]:
    """Offer the moves of an expedition from here, and what is rolled on coming to a place."""
    region = regions.current_chart(play.db)
    if region is None:
        return
    for each in reversed(navigator(play.db).expeditions(play)):
        route = from_json(Route, each.route)
        if (route.chart, route.start) == (region.row.uid, region.here):
            yield from each.offers
            return
    here, kind = region.party_hex, charting.kind_of(region)
    if here.feature == EXIT and not here.beyond:
        yield Offer("/sector new", f"chart the next {kind.noun}")
    elif here.feature == EXIT:
        chart = chart_of(play.db, region)
        for at in chart.neighbours(here.at)[:1]:
            yield Offer(f"/travel to:{word_for(chart, at)}", f"go on to {chart.name_of(at)}")
    if here.feature == charts.SETTLEMENT and here.place and _has_just_come(play):
        town = lists.with_uid(play.db, here.place)
        had = fields_of(play.db, town.id) if town else {}
        known = generators(play.db).get(charts.SETTLEMENT)
        for key in kind.on_arrival:
            if town and known and key in known.fields and "first-look" in had and key not in had:
                line = f"/generate {quoted(town.name)} again:{key}"
                yield Offer(line, f"roll {town.name}'s {label(key)}")


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide | Lead]:
    if on_a_chart(play):
        yield Lead(["/travel", "/map", "/sector", "/chart", "/passage", "sectors"])
        yield Hide([*camp.OF_THE_LAND, "/town", "/rumour"])
    else:
        yield Hide(["/chart", "/passage"])


@topic("sectors")
def _sectors(_: Play) -> str:
    """Sectors: settlements, passages, setting a course, and expeditions."""
    return f"""\
/sector rolls a chart of settlements, with their planets and stars, and the passages between \
them. Its region decides how many there are. /sector new rolls another, and /map fills the \
screen with it.

# Travel
/travel to:PLACE follows passages. In Ironsworn it rolls Set a Course once for the whole way, and \
you can add +1 or an asset's ability to the line. On a hit the ship arrives. On a miss it is \
waylaid, and you are offered to push on once you have paid the price.

A place with no passage offers an expedition, which is a track. When you finish it, the ship \
arrives and the new passage is charted. roll:no goes anywhere with no move.

An arrow on the border is an exit. Travel there to chart the next sector.

# Changing the chart
| /chart NAME              puts a place in an empty hex, or at:0403
| /passage PLACE to:PLACE  draws a passage, and /passage east an exit
| /hex PLACE note:TEXT     also takes name: feature: here:yes remove:yes

A chart has {charts.COLUMNS} columns of {charts.ROWS} hexes. \
Hex 0403 is the third of the fourth column."""
