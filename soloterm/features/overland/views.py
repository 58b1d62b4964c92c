"""The map and the journey as plain data, and what the story has settled in each hex."""

from collections.abc import Iterator
from dataclasses import dataclass

from soloterm.features.overland import models as regions
from soloterm.features.overland.models import FATIGUE, RATIONS, WEATHER, Course, StoredRegion
from soloterm.features.overland.rules.hexes import DIRECTION_NAMES, DIRECTIONS, At, Hex
from soloterm.features.overland.rules.journey import Weather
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
