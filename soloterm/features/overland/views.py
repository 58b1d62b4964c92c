"""The map and the journey as plain data, and what the story has settled in each hex."""

from collections.abc import Iterator
from dataclasses import dataclass

from soloterm.engine.voyages import navigator
from soloterm.features.overland import models as regions
from soloterm.features.overland.models import (
    FATIGUE,
    RATIONS,
    VOYAGE,
    WEATHER,
    Course,
    Route,
    StoredRegion,
    Voyage,
)
from soloterm.features.overland.rules import charts
from soloterm.features.overland.rules.charts import Chart, Site, Trail
from soloterm.features.overland.rules.hexes import DIRECTION_NAMES, DIRECTIONS, At, Hex, label
from soloterm.features.overland.rules.journey import Weather
from soloterm.rules.codec import from_json
from soloterm.rules.games.generators import head
from soloterm.rules.text import counted, shorten, unmarked
from soloterm.store import cast
from soloterm.store.campaign import Db
from soloterm.store.models import journal, lists, settings
from soloterm.store.models.journal import Entry, Part
from soloterm.store.models.lists import Listed
from soloterm.store.models.notes import notes_on
from soloterm.store.models.story_time import now
from soloterm.story.lists.views.dossier import DETAILS, Detail, Section
from soloterm.story.time.views import date_in_words


@dataclass(frozen=True, slots=True)
class Position:
    """Where the party is, when, and how its journey stands."""

    region: str
    numbering: str
    here: At
    date: str
    watch: str
    weather: str
    """Empty if weather is switched off, or has not been rolled today."""
    course: Course
    fatigue: int | None
    rations: int | None
    """This and `fatigue` are None if their setting is off."""


def known_weather(db: Db) -> Weather | None:
    """Today's weather, if it has been rolled. With weather switched off, it is always fair."""
    if settings.setting(db, "weather") == "off":
        return Weather()
    weather = WEATHER.get(db)
    return weather if weather and weather.day == now(db).day else None


def _counted(db: Db, name: str) -> int | None:
    """The counter and the setting that switches it off have the same name."""
    if settings.setting(db, name) == "off":
        return None
    return regions.rations(db) if name == RATIONS else regions.counter_value(db, name)


def position(db: Db) -> Position | None:
    region, weather, time = regions.current(db), known_weather(db) or Weather(), now(db)
    if region is None:
        return None
    place = region.name, region.row.numbers, region.here
    day = date_in_words(db, time.day), time.watch_name, weather.words
    supplies = _counted(db, FATIGUE), _counted(db, RATIONS)
    return Position(*place, *day, regions.current_course(db, region), *supplies)


def hexes_within(db: Db, corners: list[At]) -> dict[At, Hex]:
    region = regions.current(db)
    return region.within(corners) if region else {}


def one_hex(db: Db, at: At) -> Hex | None:
    return hexes_within(db, [at]).get(at)


def places(db: Db) -> list[Hex]:
    """The hexes with a name, a place or a dungeon, the nearest first."""
    region = regions.current(db)
    if region is None:
        return []
    return sorted(region.landmarks().values(), key=lambda each: each.at.distance(region.here))


_BRIEF_LINES = 2
_BRIEF_WIDTH = 110
_RECENT = 30
"""How many entries that name its place are looked through on arrival."""


@dataclass(frozen=True, slots=True)
class Settled:
    """What the story has established about a hex. Each list has the oldest first."""

    facts: list[str]
    answers: list[str]
    notes: list[str]
    """The notes on the hex, and then the notes on its place in the cast."""


def settled(db: Db, region: StoredRegion, place: Hex, count: int | None = None) -> Settled:
    """With a `count`, only that many of the newest entries of each sort are read."""
    hex_id = region.id_of(place.at) or 0
    facts = {entry.id: entry for entry in journal.settled_in(db, hex_id, Part.FIXED, count)}
    notes = list(place.notes)
    if element := lists.with_uid(db, place.place) if place.place else None:
        for entry in cast.entries_naming(db, element.id, count=count):
            if entry.field == Part.FIXED and entry.retconned is None:
                facts[entry.id] = entry
        notes += notes_on(db, element).splitlines()
    return Settled(
        [unmarked(facts[number].line) for number in sorted(facts)],
        [_answered(entry) for entry in journal.settled_in(db, hex_id, Part.ORACLE, count)][::-1],
        [unmarked(note) for note in notes],
    )


def _answered(entry: Entry) -> str:
    answer = " — ".join(filter(None, [entry.answer, entry.reading]))
    return unmarked(" → ".join(filter(None, [entry.text, answer])))


def reminder(db: Db, region: StoredRegion, place: Hex) -> list[str]:
    """The few lines that greet a party that comes back: the newest facts first."""
    known = settled(db, region, place, _RECENT)
    every = [*known.facts[::-1], *known.notes[::-1], *known.answers[::-1]]
    if not (every or place.name):
        return []
    more = " /hex has all that was settled." if len(every) > _BRIEF_LINES else ""
    lines = [f"Settled here: {shorten(text, _BRIEF_WIDTH)}" for text in every[:_BRIEF_LINES]]
    return [f"Last here {date_in_words(db, place.visited)}.{more}", *lines]


def how_far(region: StoredRegion, place: Hex) -> str:
    """The distance in a straight line, and the nearest direction: `2 hexes north-east`."""
    here, at = region.here, place.at
    if at == here:
        return "you are here"

    def squared_gap(q: int, r: int) -> int:
        return (at.q - q) ** 2 + (at.q - q) * (at.r - r) + (at.r - r) ** 2

    heading = min(DIRECTIONS, key=lambda direction: squared_gap(*here.step(direction)))
    return f"{counted(here.distance(at), 'hex', 'hexes')} {DIRECTION_NAMES[heading]}"


@DETAILS.add
def _in_a_dossier(db: Db, item: Listed) -> Iterator[Detail]:
    if found := regions.locate(db, item.uid):
        region, place = found
        can_go = region is regions.current(db) and place.at != region.here
        travel = f"/travel to:{region.label(place.at)}" if can_go else ""
        parts = [f"{region.name} {region.label(place.at)}", place.terrain]
        if region is regions.current(db):
            parts.append(how_far(region, place))
        yield Detail(Section.MAP, "", " · ".join(parts), travel=travel)
    if found := regions.charted(db, item.uid):
        chart = chart_of(db, found[0])
        site, is_current = chart.sites[found[1].at], found[0] is regions.current_chart(db)
        parts = [f"{chart.name} {site.label}", chart.way_to(site.at) if is_current else ""]
        travel = f"/travel to:{site.label}" if is_current and site.at != chart.here else ""
        yield Detail(Section.MAP, "", " · ".join(filter(None, parts)), travel=travel)
        if item.uid == site.body_uid:
            yield Detail(Section.MAP, site.feature, site.name, leads_to=(site.name, site.place))
        elif site.body:
            yield Detail(
                Section.MAP, chart.kind.body, site.body, leads_to=(site.body, site.body_uid)
            )


def _site(db: Db, of: Hex, body_field: str, known: dict[str, tuple[str, dict[str, str]]]) -> Site:
    (_, fields), (body, of_body) = known.get(of.place, ("", {})), known.get(of.body, ("", {}))
    beyond = regions.with_uid(db, of.beyond) if of.beyond else None
    side, people = charts.side_of(of.at), head(fields.get("population", "")).lower()
    unnamed = f"{side.capitalize()} exit" if side else f"Hex {label(of.at, charts.NUMBERS)}"
    traits = [head(fields.get("location", "")), people and f"population {people}"]
    return Site(
        of.at,
        of.feature,
        of.name or unnamed,
        bool(of.visited),
        of.place if of.place in known else "",
        tuple(filter(None, traits)),
        head(fields.get("type" if of.feature == "star" else "star", "")),
        body,
        of.body if body else "",
        head((of_body or fields).get(body_field, "")),
        tuple(of.notes),
        beyond.name if beyond else "",
    )


def chart_of(db: Db, region: StoredRegion) -> Chart:
    kind, hexes, row = charts.kinds()[region.row.kind], region.hexes(), region.row
    uids = [uid for each in hexes.values() for uid in (each.place, each.body) if uid]
    known = regions.with_fields(db, uids)
    sites = {at: _site(db, each, kind.body_field, known) for at, each in hexes.items()}
    ends = {(min(at, end), max(at, end)) for at, each in hexes.items() for end in each.passages}
    routes = [(from_json(Route, each.route), each.boxes) for each in navigator(db).expeditions()]
    trails = [Trail(way.start, way.goal, boxes) for way, boxes in routes if way.chart == row.uid]
    way = (VOYAGE.get(db) or Voyage()).waylaid
    goal = way.goal if way and way.chart == row.uid and way.goal in hexes else None
    passages = sorted(pair for pair in ends if set(pair) <= hexes.keys())
    return Chart(row.name, kind, row.zone, row.trouble, region.here, sites, passages, trails, goal)


def current_chart(db: Db) -> Chart | None:
    region = regions.current_chart(db)
    return chart_of(db, region) if region else None
