"""/travel, which crosses hexes watch by watch, and the offers for the next step of a journey."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from soloterm.engine.arguments import Args, Name, Option
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, offering, rereading
from soloterm.engine.reply import Offer, Reply
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.commands import current_room
from soloterm.features.overland import models as regions
from soloterm.features.overland.commands import camp, entering
from soloterm.features.overland.commands.entering import open_land, way_in
from soloterm.features.overland.commands.outing import (
    Outing,
    daylight_left,
    night_warning,
    roll_hex_event,
    tell_with_event,
)
from soloterm.features.overland.models import (
    COURSE,
    FATIGUE,
    HALF_WATCH,
    RATIONS,
    WEATHER,
    Course,
    HalfWatch,
    StoredRegion,
)
from soloterm.features.overland.records import Deed
from soloterm.features.overland.rules import hexes, journey
from soloterm.features.overland.rules.hexes import DIRECTION_NAMES, DIRECTIONS, At, Direction, Hex
from soloterm.features.overland.rules.journey import Cost, Path, Weather, lost_in_six
from soloterm.features.overland.views import known_weather
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either, name_key
from soloterm.rules.text import counted, shorten
from soloterm.store.models import journal
from soloterm.store.models.fights import Party
from soloterm.store.models.story_time import NOW, now
from soloterm.story.scenes.commands.scenes import FURTHER_TRAVEL_OFFERS, TRAVEL_OFFERS


@dataclass(frozen=True)
class Way:
    """The way into a neighbouring hex, and what it would take now."""

    direction: Direction
    ahead: Hex
    path: Path
    cost: Cost
    lost_in_six: int

    def deed(self, kind: str, *news: str) -> Deed:
        path = "" if self.path == "wild" else self.path
        name = DIRECTION_NAMES[self.direction]
        return Deed(kind, "", name, self.ahead.terrain, path, tuple(filter(None, news)))


def _here_and_now(play: Play, region: StoredRegion) -> HalfWatch:
    return HalfWatch(now(play.db).day, now(play.db).watch, region.here)


def way_to(play: Play, region: StoredRegion, direction: Direction, pushing: bool = False) -> Way:
    """Weather that is not yet rolled counts as fair, and an unknown hex as like this one."""
    here, course = region.party_hex, regions.current_course(play.db, region)
    at = here.at.step(direction)
    ahead, path = region.get(at) or Hex(at, here.terrain), journey.path_from(here, direction)
    if course.heading == direction and course.watches_needed:
        return Way(direction, ahead, path, Cost(course.watches_needed), 0)
    weather = known_weather(play.db) or Weather()
    cost = journey.cost_to_enter(ahead.terrain, weather, pushing, by_road=path == "road")
    if cost.is_half and HALF_WATCH.get(play.db) == _here_and_now(play, region):
        cost = Cost(0)
    if play.setting(FATIGUE) == "off":
        cost = replace(cost, fatigue=0)
    in_six = lost_in_six(path, ahead) if play.setting("lost") == "on" else 0
    return Way(direction, ahead, path, cost, in_six)


@dataclass
class March:
    """How one line travels. A party that is not `camping` walks on through the night."""

    outing: Outing
    region: StoredRegion
    camping: bool
    pushing: bool
    goal: At | None = None

    def cross(self, direction: Direction) -> None:
        """Try for the next hex. Only a camping party breaks off for what needs the player."""
        outing, play, start = self.outing, self.outing.play, self.region.here
        while self.region.here == start:
            is_dusk = not daylight_left(play) and way_to(play, self.region, direction).cost.watches
            if self.camping and is_dusk:
                camp.make_camp(outing)
            elif outing.weather().stops_travel:
                self._shelter(direction)
                return
            elif not self._walk(direction):
                return
            if self.camping and self._must_stop():
                return

    def _must_stop(self) -> bool:
        return self.outing.needs_player or (self.outing.is_short_of_food and self.goal is not None)

    def follow(self, steps: list[Direction]) -> None:
        """Walk a route until its end, or until something needs the player."""
        outing, region = self.outing, self.region
        # Save the goal first, in case the party is stopped before its first step.
        course = regions.current_course(outing.play.db, region)
        COURSE.set(
            outing.play.db, replace(course, region=region.row.uid, at=region.here, goal=self.goal)
        )
        last_day = now(outing.play.db).day + journey.MOST_DAYS_IN_A_LINE
        for direction in steps:
            start = region.here
            while region.here == start:
                if self._must_stop() or now(outing.play.db).day >= last_day:
                    return
                outing.offers.clear()  # they were for a hex that is now left behind
                self.cross(direction)

    def _walk(self, direction: Direction) -> bool:
        """Go as far as today allows. Returns whether the party kept to its way."""
        outing, play = self.outing, self.outing.play
        entering.hex_at(play, self.region, self.region.here.step(direction))  # rolls it, if unknown
        way = way_to(play, self.region, direction, self.pushing)
        if journey.gets_lost(way.lost_in_six, play.dice):
            self._keep_course(way.direction, was_lost=True)
            lost = Deed("lost", f"lost the way {DIRECTION_NAMES[way.direction]}")
            tell_with_event(outing, lost, self.region.party_hex.terrain)
            outing.spend(1)
            return False
        if not self._is_under_way(way.direction) and play.setting("weather") == "on":
            WEATHER.set(play.db, replace(outing.weather(), is_paid=True))
        toll = outing.tire("the weather wears you down") if way.cost.fatigue else ""
        today = daylight_left(play) if self.camping else now(play.db).watches_left
        if way.cost.watches > today:
            self._keep_course(way.direction, way.cost.watches - today)
            outing.tell(way.deed("set-out", toll))
            outing.spend(today)
        else:
            self._arrive(way, toll)
        return True

    def _arrive(self, way: Way, toll: str) -> None:
        outing = self.outing
        arrival = entering.enter(outing.play, self.region, way.ahead.at)
        self._keep_course(way.direction)
        outing.offers += arrival.offers
        if arrival.is_new and arrival.hex.feature:
            outing.needs_player = True
        deed = way.deed("arrived", arrival.told, toll)
        tell_with_event(outing, deed, arrival.hex.terrain)
        outing.lines += arrival.remembered
        roll_hex_event(outing)
        outing.spend(way.cost.watches)
        is_ahead = way.cost.is_half and now(outing.play.db).watch > 1
        HALF_WATCH.set(
            outing.play.db, _here_and_now(outing.play, self.region) if is_ahead else None
        )

    def _shelter(self, direction: Direction) -> None:
        """Being turned back costs a watch of daylight, once in the day."""
        outing, weather = self.outing, self.outing.weather()
        if weather.is_paid:
            raise Refusal("The weather stops all travel today. /camp waits it out.")
        WEATHER.set(outing.play.db, replace(weather, is_paid=True))
        if not self._is_under_way(direction):
            self._keep_course(direction)
        outing.tell(Deed("stopped", "the weather stops all travel"))
        if daylight_left(outing.play):
            outing.spend(1)
        outing.needs_player = True

    def _is_under_way(self, direction: Direction) -> bool:
        course = regions.current_course(self.outing.play.db, self.region)
        return course.heading == direction and course.watches_needed > 0

    def _keep_course(
        self, heading: Direction, watches_needed: int = 0, was_lost: bool = False
    ) -> None:
        """A party that has come to the place it was bound for keeps no heading."""
        here = self.region.here
        goal = None if self.goal == here else self.goal
        course = Course(self.region.row.uid, here, heading, watches_needed, was_lost, goal)
        if self.goal == here and self.region.party_hex.feature:
            course = Course()
        COURSE.set(self.outing.play.db, course)


CAMP = Offer("/camp", "camp")
_CHOOSE = Offer("/travel ", "choose a way")
_PACK = Offer("/count rations ", "pack rations")
_A_SHORT_TRIP = 4
"""How many hexes away a place may be, and still be offered."""
_LATELY = 8
"""After this many other entries, the story has moved on from the road."""


def name_of(region: StoredRegion, at: At) -> str:
    there = region.get(at)
    return there.name if there and there.name else region.label(at)


def go_on_to(region: StoredRegion, goal: At) -> Offer:
    return Offer(f"/travel to:{region.label(goal)}", f"go on to {name_of(region, goal)}")


def _keep_heading(play: Play, way: Way) -> Offer:
    """The offer to go on in the same direction. It says so if night will fall first."""
    line, label = f"/travel {way.direction}", f"go on {DIRECTION_NAMES[way.direction]}"
    is_in_time = way.cost.watches <= daylight_left(play)
    return Offer(line, label if is_in_time else f"{label}, camping on the way")


def _trip_to(region: StoredRegion, feature: str) -> list[Offer]:
    """To the nearest named place of this kind, if known hexes lead there."""
    here, near = region.here, region.around(region.here, _A_SHORT_TRIP)
    places = [at for at, each in near.items() if each.feature == feature and each.name]
    for at in sorted(places, key=lambda at: (at.distance(here), at)):
        if journey.quickest(here, at, near.get):
            return [Offer(f"/travel to:{region.label(at)}", f"go to {name_of(region, at)}")]
    return []


def _errands(play: Play, region: StoredRegion, here: Hex) -> list[Offer]:
    """Offer to go from a settlement to a dungeon, into it, or after a delve to a settlement."""
    if atlas := dungeons.with_uid(play.db, here.dungeon) if here.dungeon else None:
        home, enter = _trip_to(region, "settlement"), way_in(play, here)
        return [*home, *enter] if atlas.dungeon.left_on == now(play.db).day else [*enter, *home]
    return _trip_to(region, "dungeon") if here.feature == "settlement" else way_in(play, here)


def next_steps(play: Play) -> list[Offer]:
    """Offer a trip or a dungeon, then the next hex if the day has room for it, and then camp."""
    region, here = regions.current(play.db), open_land(play)
    if region is None or here is None:
        return []
    course, weather = regions.current_course(play.db, region), known_weather(play.db)
    rest = Offer("/camp", "stay the night") if camp.lodging(play) else CAMP
    if any(sheet.lost for sheet in Party.of(play.db).living):
        rest = Offer("/rest", f"{rest.label}, and heal")
    if not daylight_left(play) or (weather and weather.stops_travel):
        return [rest, *way_in(play, here)]
    food = []
    is_short = regions.rations(play.db) < max(camp.rations_needed(play), 1)
    if play.setting(RATIONS) == "on" and is_short:
        food.append(camp.FORAGE if NOW.get(play.db) and not camp.lodging(play) else _PACK)
    if course.goal:
        return [go_on_to(region, course.goal), *food, rest]
    is_passing = course.watches_needed or course.was_lost or (course.heading and camp.lodging(play))
    errands = [] if is_passing else _errands(play, region, here)
    if course.heading is None:
        return [*errands, _CHOOSE, *food, *([rest] if now(play.db).watch > 1 else [])]
    way = way_to(play, region, course.heading)
    onward = _keep_heading(play, way)
    # A party that has only been lost today has no reason to stop early.
    has_done_enough = now(play.db).watch > 1 and not course.was_lost
    if has_done_enough and way.cost.watches > daylight_left(play):
        forage = [camp.FORAGE] if play.setting(RATIONS) == "on" else []
        return [*errands, rest, *forage, onward]
    return [*errands, onward, *food, rest]


def _is_on_the_road(play: Play) -> bool:
    lately = journal.latest(play.db, scene=play.scene_number(), count=_LATELY)
    return any(entry.kind == regions.DAY_TOLD for entry in lately)


@offering(Rank.NEXT_STEP)
def _on_the_road(play: Play) -> Iterator[Offer]:
    if regions.current(play.db) and _is_on_the_road(play):
        yield from next_steps(play)


@offering(Rank.ROUTINE)
def _back_to_the_road(play: Play) -> Iterator[Offer]:
    if regions.current(play.db) and not _is_on_the_road(play):
        yield from next_steps(play)[:2]


@TRAVEL_OFFERS.add
def _in_a_scene_of_travel(play: Play, offers: list[Offer]) -> list[Offer]:
    return [*next_steps(play), *offers]


@FURTHER_TRAVEL_OFFERS.add
def _start_a_map(play: Play) -> list[Offer]:
    if regions.current_chart(play.db):
        return [Offer("/travel", "set a course")]
    return [] if regions.current(play.db) else [Offer("/region ", "travel on a hex map")]


class TravelArgs(Args):
    direction: Annotated[str, Name(choices=lambda *_: DIRECTIONS)] = ""
    to: Annotated[str, Option("PLACE", entering.place_names)] = ""
    camp: bool = True
    push: bool = False


@rereading("go")
def _go_overland(play: Play, words: str) -> str | None:
    """Outside a dungeon, `/go nw` and `/go to Gullwick` travel across the hex map."""
    if regions.current_map(play.db) is None or not current_room.outside(play):
        return None
    return f"/travel {words}"


@rereading("travel")
def _to_a_place(_: Play, words: str) -> str | None:
    return f"/travel to:{words[3:].lstrip()}" if words.startswith("to ") else None


def _region(play: Play, args: TravelArgs) -> StoredRegion:
    """The party's region, once the line is known to make sense."""
    if args.push and play.setting(FATIGUE) == "off":
        raise Refusal(
            "Pushing on costs a fatigue, and this campaign does not count fatigue. Type /set "
            "fatigue on first, or leave out push:yes."
        )
    return entering.current(play)


def _names_a_place(play: Play, region: StoredRegion, args: TravelArgs) -> bool:
    """Without `to:` it takes a whole name or a hex, so that a mistyped direction goes nowhere."""
    typed = args.direction
    if args.to or not typed or entering.direction_in(typed):
        return bool(args.to)
    is_named = name_key(typed) in map(name_key, entering.place_names(play))
    return is_named or hexes.read_one(typed, region.row.numbers) is not None


def _direction(typed: str) -> Direction:
    if direction := entering.direction_in(typed):
        return direction
    problem = f"“{shorten(typed)}” is no direction on a hex map." if typed else "Which way?"
    raise Refusal(f"{problem} Choose {either(DIRECTIONS)}, or to:PLACE.")


def _route(play: Play, region: StoredRegion, args: TravelArgs) -> tuple[At, list[Direction]]:
    """Where `to:` means, and each step of the way. A name of several words needs no quotes."""
    goal = entering.place_meant(play, f"{args.to} {args.direction}".strip())
    if goal == region.here:
        raise Refusal("You are there already.")
    steps = journey.quickest(region.here, goal, region.get)
    if not steps:
        there = name_of(region, goal)
        raise Refusal(f"No known hexes lead to {there}. Travel towards it a hex at a time.")
    return goal, steps


def _way_in_words(play: Play, way: Way, camping: bool) -> str:
    """The preview of one step. Its warning comes early, where a narrow window still shows it."""
    weather, watches = known_weather(play.db), way.cost.watches
    if weather and weather.stops_travel:
        return "The weather stops all travel today · /camp waits it out"
    camps = "camps on the way" if daylight_left(play) else "camps first"
    night = camps if camping else night_warning(play, watches)
    takes = "half a watch" if way.cost.is_half or not watches else ""
    parts = [
        f"{DIRECTION_NAMES[way.direction].capitalize()} into {way.ahead.terrain}",
        (takes or counted(watches, "watch", "watches")) + ("" if weather else " if fair"),
        night if watches > daylight_left(play) else "",
        f"lost {way.lost_in_six}-in-6" if way.lost_in_six else "no getting lost",
        f"weather +{way.cost.fatigue} fatigue" if way.cost.fatigue else "",
    ]
    return " · ".join(filter(None, parts))


def _preview(play: Play, args: TravelArgs) -> str:
    region = _region(play, args)
    if not args.to and not args.direction:
        return f"Travel · {either(DIRECTIONS)}, or to:PLACE"
    if not _names_a_place(play, region, args):
        way = way_to(play, region, _direction(args.direction), args.push)
        return _way_in_words(play, way, args.camp)
    goal, steps = _route(play, region, args)
    nights = "camping each night" if args.camp else "with no camp"
    return f"To {name_of(region, goal)} · {counted(len(steps), 'hex', 'hexes')} · {nights}"


@action(
    "travel",
    search="journey move walk",
    example="/travel ne",
    rolls=True,
    unavailable=camp.not_on_the_land,
    preview=_preview,
    for_games=True,
)
def travel(play: Play, args: TravelArgs) -> Reply:
    """Enter the next hex: n, ne, se, s, sw or nw. Or go to: a place, by known hexes.

    One line spends every watch that the hex needs. The party camps when night falls, unless
    `camp:no` marches through it for a fatigue. `to:` stops for whatever needs you.
    `push:yes` pays for bad weather with a fatigue instead of a watch. See /help travel.
    """
    region = _region(play, args)
    if not _names_a_place(play, region, args):
        direction, outing = _direction(args.direction), Outing(play)
        March(outing, region, args.camp, args.push).cross(direction)
        return _reply(outing)
    (goal, steps), outing = _route(play, region, args), Outing(play)
    March(outing, region, args.camp, args.push, goal).follow(steps)
    reply = _reply(outing)
    if region.here != goal:
        onward = go_on_to(region, goal)
        reply.offers = [*reply.offers, onward]
        reply.text += f" {onward.line} goes on."
    return reply


def _reply(outing: Outing) -> Reply:
    weather = known_weather(outing.play.db)
    if weather and weather.stops_travel:
        outing.offers.append(CAMP)
    return outing.reply("Travel")
