"""Where the party stands, and entering a hex: the land grows, and its feature is rolled."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer
from soloterm.features.dungeons import models as dungeons
from soloterm.features.overland import models as regions
from soloterm.features.overland.models import StoredRegion
from soloterm.features.overland.rules import hexes, lands
from soloterm.features.overland.rules.hexes import DIRECTION_NAMES, DIRECTIONS, At, Direction, Hex
from soloterm.features.overland.views import reminder
from soloterm.features.towns.whereabouts import has_delved
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either, name_key, quoted
from soloterm.rules.tables.rolling import draw
from soloterm.rules.text import MAX_NAME, shorten, unmarked
from soloterm.store.models import lists, settings
from soloterm.store.models.fields import fields_of, set_field
from soloterm.store.models.lists import Element
from soloterm.store.models.story_time import now
from soloterm.story.generators import making
from soloterm.story.generators.catalogue import supplied


def open_land(play: Play) -> Hex | None:
    """The party's hex, unless it is in a dungeon or has no map."""
    region = regions.current(play.db)
    if region is None:
        return None
    atlas = dungeons.current(play.db)
    return None if atlas and atlas.dungeon.here else region.get(region.here)


def refuse_underground(play: Play) -> None:
    """The party cannot move on the map from inside a dungeon."""
    atlas = dungeons.current(play.db) if regions.current_map(play.db) else None
    if atlas and atlas.dungeon.here:
        raise Refusal("You are inside a dungeon. /leave takes you out.")


NO_REGION = "There is no map of the land yet. /region NAME starts one."
_TRIES_FOR_A_NEW_NAME = 20


@dataclass(frozen=True)
class Arrival:
    """What the party finds in a hex. `told` says so in a sentence or two, and may be empty."""

    hex: Hex
    is_new: bool
    told: str
    offers: Sequence[Offer] = ()
    remembered: Sequence[str] = ()
    """Lines for the reply alone, on what was settled here before."""


def no_region(play: Play) -> str | None:
    if chart := regions.current_chart(play.db):
        return f"That needs a map of the land, and {chart.name} is a {chart.row.kind}."
    return None if regions.current(play.db) else NO_REGION


def current(play: Play) -> StoredRegion:
    region = regions.current(play.db)
    if region is None:
        raise Refusal(NO_REGION)
    return region


def party_hex(play: Play) -> Hex:
    return current(play).party_hex


def direction_in(typed: str) -> Direction | None:
    """The direction that `ne`, `north-east` or `North East` means."""
    key = name_key(typed).replace("-", "").replace(" ", "")
    fits = (each for each, name in DIRECTION_NAMES.items() if key in (each, name.replace("-", "")))
    return next(fits, None)


def place_names(play: Play, _: str = "") -> list[str]:
    region = regions.current(play.db)
    return [each.name for each in region.landmarks().values() if each.name] if region else []


def is_a_name(play: Play, typed: str) -> bool:
    """Whether this is a place's whole name, which wins over a hex with a letter such as K2."""
    return typed[:1].isalpha() and name_key(typed) in map(name_key, place_names(play))


def place_meant(play: Play, typed: str) -> At:
    """The hex that a direction, coordinates or a name means. It may be an unknown one."""
    region, typed = current(play), unmarked(typed)
    if side := direction_in(typed):
        return hexes.within_limit(region.here.step(side))
    if (at := hexes.read_one(typed, region.row.numbers)) and not is_a_name(play, typed):
        return at
    if name_key(typed) in ("", "here"):
        return region.here
    named = [each for each in region.landmarks().values() if each.name]
    named.sort(key=lambda each: each.at.distance(region.here))
    if not any(name_key(each.name) == name_key(typed) for each in named):
        if name_key(typed) in ("e", "w", "east", "west"):
            raise Refusal(f"A hex has no side to the east or west. Choose {either(DIRECTIONS)}.")
        place = lists.with_alias(play.db, typed)
        if known := next((each for each in named if place and each.place == place.uid), None):
            return known.at
    try:
        return choose(typed, named, lambda each: each.name, "place on this map").at
    except Refusal as refusal:
        example = region.label(region.here.step("se"))
        raise Refusal(
            f"{refusal} Or give a hex, such as {example}, or {either(DIRECTIONS)}."
        ) from None


def hex_at(play: Play, region: StoredRegion, at: At) -> Hex:
    """The hex there. An unknown one, as at the edge of a published map, is rolled now."""
    if found := region.get(hexes.within_limit(at)):
        return found
    known = region.around(at)
    found = lands.hex_found(at, region.party_hex, known, play.dice, play.tables)
    lands.join_up(found, known)
    region.save(found)
    return found


def enter(play: Play, region: StoredRegion, at: At) -> Arrival:
    """Put the party in a hex. It records nothing in the journal, and takes no time."""
    here = hex_at(play, region, at)
    is_new = not here.visited
    remembered = [] if is_new else reminder(play.db, region, here)
    here.visited = now(play.db).day
    region.move_to(at)
    if region.row.grows:
        _grow(play, region, here)
    if is_new:
        settle(play, region, here)
    elif here.place:
        _make_place(play, here)
    region.save(here)
    text = here.text if is_new or (here.feature and not here.name) else ""
    told = " ".join(filter(None, [here.name and f"{here.name}.", text]))
    is_home = here.feature == "settlement" and has_delved(play)
    return Arrival(here, is_new, told, [] if is_home else way_in(play, here), remembered)


def _grow(play: Play, region: StoredRegion, here: Hex) -> None:
    known = region.around(here.at, lands.REACH)
    new = lands.neighbours_found(here, known, play.dice, play.tables)
    if new:
        before = {at: deepcopy([each.roads, each.rivers]) for at, each in known.items()}
        known |= {each.at: each for each in new}
        lands.Surveyor(here.at, known, play.dice).lay(new)
        for at, each in known.items():
            if before.get(at) != [each.roads, each.rivers]:
                region.save(each)


def settle(play: Play, region: StoredRegion, here: Hex) -> None:
    """Find out what the feature is. What the player has written of a hex is left to stand."""
    is_written = bool(here.name or here.text or (here.notes and not region.row.grows))
    if here.feature == "settlement" and not is_written and "settlement" in supplied(play.db):
        unseen = replace(play, dice=play.dice.unseen(), offers=[])
        here.name, is_written = making.generate(unseen, "settlement").name, True
    if here.feature in ("settlement", "dungeon") and not here.name:
        here.name = _new_name(play, region, here)
    if here.feature == "settlement":
        _make_place(play, here)
    if is_written or not (here.feature or region.row.grows):
        return
    if here.feature == "new-region":
        here.text = f"The land changes: from here it is {hexes.land_in_words(here.land)}."
    elif here.feature == "settlement":
        if settings.preset(play.db).settings.get("rations") == "off":
            return  # our markets and inns would be out of place in a game with no such things
        drawn = draw(play.tables, "overland/settlement", play.dice.unseen())
        here.text, place = drawn.text, lists.with_uid(play.db, here.place)
        if place and drawn.id in _SIZES and "size" not in fields_of(play.db, place.id):
            set_field(play.db, place.id, "size", drawn.id)
    elif here.feature:
        kind = "entrance" if here.feature == "dungeon" else here.feature
        ground = next(name for name, terrains in _GROUNDS.items() if here.terrain in terrains)
        here.text = _rolled(play, f"overland/{kind}-{ground}")
    else:
        here.text = _rolled(play, f"overland/scenery-{here.terrain}")


_SIZES = ("hamlet", "village", "town")
_GROUNDS = {
    "open": ("plains", "farmland", "moor"),
    "wooded": ("forest", "jungle"),
    "high": ("hills", "mountains"),
    "barren": ("desert", "tundra"),
    "wet": ("swamp",),
    "water": ("water",),
}
"""Terrains that are alike share their tables of features."""


def _rolled(play: Play, table_id: str) -> str:
    return draw(play.tables, table_id, play.dice.unseen()).text


def _new_name(play: Play, region: StoredRegion, here: Hex) -> str:
    """A name that nothing else has. When the table runs out, the hex's number tells it apart."""
    is_town = here.feature == "settlement"
    on_the_map = {name_key(each.name) for each in region.landmarks().values()}
    for _ in range(_TRIES_FOR_A_NEW_NAME):
        rolled = _rolled(play, "soloterm/settlement" if is_town else "overland/dungeon-name")
        name = shorten(" ".join(unmarked(rolled).split()), MAX_NAME - 20)
        in_cast = lists.named(play.db, Element, name) or lists.with_alias(play.db, name)
        if not (name_key(name) in on_the_map or in_cast or dungeons.named(play.db, name)):
            return name
    return f"{name} {region.label(here.at)}"


def refuse_a_hero(play: Play, town: str) -> None:
    element = lists.named(play.db, Element, town)
    if element and element.hero:
        raise Refusal(f"{element.name} is a hero. Give the settlement another name.")


def _make_place(play: Play, town: Hex) -> None:
    """Bring a named settlement into the cast, or touch the place that it already is."""
    place = lists.with_uid(play.db, town.place) if town.place else None
    if place is None and town.name:
        place = lists.named(play.db, Element, town.name) or lists.with_alias(play.db, town.name)
        place = place or lists.add(play.db, Element, town.name)
        if place.kind == "npc":  # the kind that a mere @ mention gives
            place.kind = "place"
    if place:
        town.place, town.name = play.touch(place).uid, place.name


def dungeon_name(play: Play, of: Hex) -> str:
    """The name of the dungeon that is entered from a hex, begun or not. It may have none."""
    if of.dungeon and (atlas := dungeons.with_uid(play.db, of.dungeon)):
        return atlas.dungeon.name
    return of.name if of.feature == "dungeon" else ""


def way_in(play: Play, here: Hex) -> list[Offer]:
    """The offer to enter a hex's dungeon, if it has one."""
    name = dungeon_name(play, here)
    return [Offer(f"/dungeon {quoted(name)}", f"enter {name}")] if name else []
