"""Starting a hex map, and what belongs on it: threads, elements, entries and dungeons."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from soloterm.engine.arguments import Args, Option, Title
from soloterm.engine.play import NEW_ENTRY, Play
from soloterm.engine.registry import action, instead_of
from soloterm.engine.reply import Item, Listing, Offer, Reply, ShowMap, shown
from soloterm.engine.voyages import navigator
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.commands import current_room, rumours
from soloterm.features.dungeons.commands.dungeons import (
    LANDS,
    DungeonArgs,
    Land,
    dungeon,
    name_meant,
    what_entering_does,
)
from soloterm.features.dungeons.commands.rooms import MapArgs, show_map
from soloterm.features.dungeons.models import StoredAtlas
from soloterm.features.overland import models as regions
from soloterm.features.overland.commands import charting, entering
from soloterm.features.overland.commands.entering import current, refuse_underground
from soloterm.features.overland.models import RegionRow, StoredRegion
from soloterm.features.overland.rules import charts, hexes
from soloterm.features.overland.rules.charts import LAND
from soloterm.features.overland.rules.drawing import draw_region
from soloterm.features.overland.rules.hexes import TERRAINS, At, Hex, Numbering
from soloterm.features.overland.rules.lands import Surveyor, read_land, roll_land
from soloterm.features.overland.views import chart_of, how_far
from soloterm.features.towns.whereabouts import ground, last_town
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either, name_key, namesake, quoted
from soloterm.rules.text import counted, unmarked
from soloterm.store import named_rows
from soloterm.store.campaign import Db
from soloterm.store.models import games, settings
from soloterm.store.models.journal import Entry, Part
from soloterm.store.models.lists import Element, Listed, Thread
from soloterm.store.models.story_time import now
from soloterm.store.picking import FAVOURS, Candidate
from soloterm.story.lists.commands.lists import ThreadArgs, thread
from soloterm.story.lists.commands.renaming import RENAMINGS, Named, Renaming

_NO_TOWN = ("", "no", "none", "off", "wild")
_ENTER_HEXES = Offer(
    "/hex ",
    "enter the map's hexes",
    "/hex 0101-0408 terrain:forest fills a block, and here:yes places you",
)
_LEFT_OUT = {"weather": "off", "lost": "off", "events": "none", "rations": "off", "fatigue": "off"}


def _region_names(play: Play, _: str) -> list[str]:
    return [region.name for region in regions.every(play.db)]


def _lands(_: Play, typed: str) -> list[str]:
    """Completes the terrain after the last comma."""
    before = typed[: typed.rfind(",") + 1]
    return [before + terrain for terrain in TERRAINS]


def _usual_kind(play: Play) -> str:
    """The kind of map that the player has set, or else that the game asks for."""
    chosen = play.setting("map")
    return (navigator(play.db).map_kind() or LAND) if chosen == "auto" else chosen


def _kind_of_chart(play: Play) -> str:
    return "sector" if _usual_kind(play) == LAND else _usual_kind(play)


def _zones(play: Play, _: str) -> list[str]:
    return [name.lower() for name in charting.zones(play, _kind_of_chart(play))]


class RegionArgs(Args):
    name: Annotated[str, Title(choices=_region_names)] = ""
    terrain: Annotated[str | None, Option("COMMON,UNCOMMON,RARE", _lands)] = None
    start: Annotated[str | None, Option("TOWN")] = None
    grow: bool | None = None
    numbers: Numbering | None = None
    kind: Literal["land", "sector", "sea"] | None = None
    region: Annotated[str | None, Option("REGION", _zones)] = None
    settlements: Annotated[int | None, Field(ge=0, le=charts.MOST_SETTLEMENTS)] = None
    trouble: Annotated[str | None, Option("TEXT", limit=300)] = None
    remove: bool = False

    @property
    def changes_something(self) -> bool:
        return bool(self.model_fields_set - {"name", "remove"})


_ONLY_FOR_LAND = ("terrain", "grow", "numbers")
_ONLY_FOR_CHARTS = ("region", "settlements", "trouble")


def _size(region: StoredRegion) -> str:
    return counted(region.size, *(("hex", "hexes") if region.is_land else ("place", "places")))


def _kind_meant(play: Play, args: RegionArgs, usual: str) -> str:
    """The kind of map that the line names or would start. Another kind's options are refused."""
    name = unmarked(args.name)
    is_new = name or args.region or args.settlements is not None or args.kind
    known = regions.named(play.db, name) if is_new else regions.current_map(play.db)
    if known and args.kind not in (None, known.row.kind):
        raise Refusal(f"{known.name} is already a map of {known.row.kind}. Choose another name.")
    is_of_land = any(getattr(args, key) is not None for key in _ONLY_FOR_LAND)
    kind = known.row.kind if known else args.kind or (LAND if is_of_land else usual)
    foreign = _ONLY_FOR_CHARTS if kind == LAND else _ONLY_FOR_LAND
    if given := [f"{key}:" for key in foreign if getattr(args, key) is not None]:
        owner = "a sector, which /sector starts" if kind == LAND else "a map of land"
        raise Refusal(f"{either(given)} is only for {owner}.")
    return kind


def _chart_meant(play: Play, kind: str, args: RegionArgs) -> tuple[StoredRegion | None, RegionArgs]:
    """The chart that the line is about, or else the line for a new one.

    `new` and a region's name, as in `/sector outlands`, are no names: they ask for a rolled one.
    """
    name = unmarked(args.name)
    if not (name or args.region or args.kind or args.start or args.settlements is not None):
        return regions.current_chart(play.db), args
    if known := regions.named(play.db, name):
        return known, args
    zones = {name_key(zone) for zone in charting.zones(play, kind)}
    *before, last = name.lower().split() or [""]
    if last in zones and set(before) <= {"new", "in", "the"}:
        return None, args.model_copy(update={"name": "", "region": args.region or last})
    return None, args.model_copy(update={"name": "" if name.lower() == "new" else name})


def _preview_chart(play: Play, kind: str, args: RegionArgs) -> str:
    known, args = _chart_meant(play, kind, args)
    noun = charts.kinds()[kind].noun
    if known and not (args.name or args.changes_something):
        return f"List the maps · /sector new rolls another {noun}"
    if known:
        return (
            f"{'Change' if args.changes_something else 'Return to'} {known.name} · {_size(known)}"
        )
    if not (args.name or args.region):
        return f"Roll a {noun} · Enter asks for its region"
    zone = charting.zone_meant(play, kind, args.region or "")
    size = charting.size_of(play, kind, zone, args.settlements)
    if like := namesake(args.name, _region_names(play, "")) if args.name else None:
        return f"Roll a new {noun}, not {like} · Tab completes that name"
    return f"Roll a {noun} in the {zone} · {charting.size_in_words(size)} · region:"


def _play_chart(play: Play, kind: str, args: RegionArgs) -> Reply:
    known, args = _chart_meant(play, kind, args)
    if known:
        is_asked = args.name or args.changes_something
        return _return_to_chart(play, known, args) if is_asked else _list(play)
    refuse_underground(play)
    if not (args.name or args.region):
        given = args.model_dump(exclude_none=True, exclude={"name", "remove"})
        options = (f"{key}:{quoted(str(value))}" for key, value in given.items())
        return charting.ask_for_the_zone(play, kind, " ".join(["/sector", *options]))
    zone, home = charting.zone_meant(play, kind, args.region or ""), unmarked(args.start or "")
    return charting.start(play, kind, args.name, zone, args.settlements, home, args.trouble)


def _return_to_chart(play: Play, known: StoredRegion, args: RegionArgs) -> Reply:
    if args.start is not None or args.settlements is not None:
        raise Refusal(f"{known.name} is already begun. /chart NAME adds a place to it.")
    if args.region is not None:
        known.row.zone = charting.zone_meant(play, known.row.kind, args.region)
    if args.trouble is not None:
        known.row.trouble = unmarked(args.trouble)
    there = chart_of(play.db, known).name_of(known.here)
    if known is regions.current_chart(play.db) or args.changes_something:
        trouble = known.row.trouble and f"trouble: {known.row.trouble}"
        parts = [known.name, known.row.zone, _size(known), trouble]
        return Reply(" · ".join(filter(None, parts)), pane="map")
    refuse_underground(play)
    charting.move_ship(play, known, known.here)
    reply = play.record(Part.TURN, f"Returned to {known.name}, at {there}.", kind="room")
    reply.pane = "map"
    return reply


def _preview(play: Play, args: RegionArgs, usual: str = "") -> str:
    kind = _kind_meant(play, args, usual or _usual_kind(play))
    if (kind != LAND or (usual and not args.name)) and not args.remove:
        return _preview_chart(play, usual if kind == LAND else kind, args)
    land = hexes.land_in_words(read_land(args.terrain)) if args.terrain is not None else ""
    known = regions.named(play.db, unmarked(args.name))
    if args.remove:
        return f"Remove the map of {_to_remove(play, args).name}"
    if not args.name:
        return "/region NAME starts a hex map · alone, it lists them"
    if known:
        verb = "Change" if args.changes_something else "Return to"
        return f"{verb} {known.name} · {_size(known)} known"
    if like := namesake(args.name, _region_names(play, "")):
        return f"Start a new map, not {like} · Tab completes that name"
    return f"Start a hex map · {land or 'terrain:forest,hills,swamp start:TOWN grow:no'}"


@action(
    "region",
    also="hexcrawl hexmap",
    search="wilderness overland",
    example="/region The Marches terrain:forest,hills,swamp",
    rolls=True,
    preview=_preview,
)
def region(play: Play, args: RegionArgs) -> Reply:
    """Start a hex map of the land, or return to one. With no name, list them.

    `terrain` gives the common, uncommon and rare terrain, which are otherwise rolled. You begin in
    a settlement: `start` names it, and `start:wild` begins without one.

    `grow:no` is for a published map, which /hex enters: no hex is rolled until you walk into it,
    and hexes show by printed numbers such as 0304. `numbers` says which columns sit lower.
    `remove:yes` deletes a map. In a game that is played in space, this is /sector, and `kind:land`
    asks for land.
    """
    return _play(play, args, _kind_meant(play, args, _usual_kind(play)))


@action(
    "sector",
    search="space starmap galaxy",
    example="/sector region:outlands",
    preview=lambda play, args: _preview(play, args, _kind_of_chart(play)),
)
def sector(play: Play, args: RegionArgs) -> Reply:
    """Roll a sector, with its settlements, planets, stars and passages, or return to one.

    Its `region` decides how many settlements and passages it has, unless you give `settlements`.
    With no name, one is rolled: `/sector new` makes another. `start` names the settlement where
    the ship is, and `trouble` gives the sector's trouble. See /help sectors.
    """
    kind = _kind_meant(play, args, _kind_of_chart(play))
    return _play(play, args, _kind_of_chart(play) if kind == LAND and not args.name else kind)


def _play(play: Play, args: RegionArgs, kind: str) -> Reply:
    name = unmarked(args.name)
    if args.remove:
        gone = _to_remove(play, args)
        said = f"Removed the map of {gone.name}, with its {_size(gone)}. /undo brings it back."
        regions.delete(play.db, gone)
        return Reply(said, pane="map")
    if kind != LAND:
        return _play_chart(play, kind, args)
    if not name:
        return _return(play, current(play), args) if args.changes_something else _list(play)
    known = regions.named(play.db, name)
    return _return(play, known, args) if known else _start(play, name, args)


def _to_remove(play: Play, args: RegionArgs) -> StoredRegion:
    if found := regions.named(play.db, unmarked(args.name)):
        return found
    raise Refusal("Give the whole name of the map to remove. /region lists them.")


def _list(play: Play) -> Reply:
    now = regions.current_map(play.db)
    items = [
        Item(
            each.name,
            f"{_size(each)} · you are here" if each is now else _size(each),
            then=f"/region {quoted(each.name)}",
        )
        for each in regions.every(play.db)
    ]
    return shown(Listing("Regions", items, "go there")) if items else Reply(entering.NO_REGION)


def _leave_out_what_the_game_lacks(play: Play) -> None:
    """An imported game gets only the rules of travel that its file or its player asks for.

    This is settled with the first map, so that a campaign which already travels keeps its rules.
    """
    game = settings.preset(play.db)
    if game.id not in games.own(play.db) or regions.rations(play.db):
        return
    unasked = [k for k in _LEFT_OUT if k not in game.settings and not settings.chosen(play.db, k)]
    for key in unasked:
        settings.choose(play.db, key, _LEFT_OUT[key])
    if unasked:
        play.remarks.append(
            f"{game.title} does not ask for the rules of {either(unasked, 5)}, so they are off. "
            f"/set {unasked[0]} on turns one on."
        )


def _start(play: Play, name: str, args: RegionArgs) -> Reply:
    refuse_underground(play)
    is_rolled = args.terrain is None
    land = roll_land(play.tables, play.dice) if is_rolled else read_land(args.terrain or "")
    is_the_first = not any(each.is_land for each in regions.every(play.db))
    home = last_town(play) if is_the_first and args.grow is not False else None
    if is_the_first:
        _leave_out_what_the_game_lacks(play)
    new = regions.add(play.db, name)
    new.row.grows = args.grow is not False
    new.row.numbers = args.numbers or ("off" if new.row.grows else "even-low")
    new.make_current()
    first = Hex(At(0, 0), land[0], land=land)
    has_town = new.row.grows if args.start is None else name_key(args.start) not in _NO_TOWN
    if has_town:
        first.feature, first.name = (
            "settlement",
            unmarked(args.start or (home.name if home else "")),
        )
        first.terrain = next((terrain for terrain in land if terrain != "water"), "plains")
        entering.refuse_a_hero(play, first.name)
        if new.row.grows:
            Surveyor(first.at, {}, play.dice).lead_out(first)
    new.save(first)
    arrival = entering.enter(play, new, first.at)
    opening = f"Came to {name}."
    if new.row.grows or not is_rolled:
        opening = f"Came to {name}: {hexes.land_in_words(land)}."
    said = " ".join(filter(None, [opening, arrival.told, hexes.ways_in_words(first)]))
    sites = "\n".join(_place_rumoured_dungeons(play)) if home else ""
    reply = play.record(Part.TURN, said, kind="room", detail=sites)
    if not new.row.grows:
        reply.text += f"\n{_ENTER_HEXES.hint}"
        reply.offers = [_ENTER_HEXES]
    reply.pane = "map"
    return reply


def _place_rumoured_dungeons(play: Play) -> Iterator[str]:
    """Give a site to each dungeon that was heard of before there was a map, and say where."""
    for atlas in rumours.open_leads(play):
        if where := ground(play).place(atlas):
            yield f"{atlas.dungeon.name}: {where}"


def _return(play: Play, known: StoredRegion, args: RegionArgs) -> Reply:
    if args.start is not None:
        raise Refusal(f"{known.name} is already begun. /hex PLACE here:yes moves the party.")
    has_moved = known is not regions.current(play.db)
    if has_moved:
        refuse_underground(play)
    known.make_current()
    known = current(play)
    here, changes = known.party_hex, []
    if args.terrain is not None:
        here.land = read_land(args.terrain)
        # The hexes in sight take the land too, since the next new ones are rolled from them.
        for each in known.around(here.at).values():
            each.land = here.land
            known.save(each)
        changes.append(f"New land from here is {hexes.land_in_words(here.land)}.")
    if args.numbers:
        known.row.numbers = args.numbers
    if args.grow is not None:
        known.row.grows = args.grow
        changes.append(f"Hexes are rolled as you {'see' if args.grow else 'enter'} them.")
    if has_moved or args.grow:
        entering.enter(play, known, known.here)
    where = f"{known.label(here.at)} · {hexes.summary(here)}"
    if has_moved:
        reply = play.record(Part.TURN, f"Returned to {known.name}, at {where}.", kind="room")
    else:
        reply = Reply(f"{known.name} · {_size(known)} known · you are at {where}")
    reply.text, reply.pane = "\n".join([reply.text, *changes]), "map"
    return reply


def _rename(play: Play, known: StoredRegion, new: str) -> Reply:
    if named_rows.named(play.db, RegionRow, new) not in (None, known.row):
        raise Refusal(f"The name “{new}” is taken.")
    said = f"{known.name} is now {new}."
    regions.follow_region(play.db, known.name, new)
    known.row.name, known.row.key = new, name_key(new)
    return Reply(said, pane="map")


@RENAMINGS.add
class RegionRenaming(Renaming):
    def named(self) -> Iterator[Named]:
        for region in regions.every(self.play.db):
            yield Named(region.name, partial(_rename, self.play, region))

    def follow_merge(self, item: Listed, into: Listed) -> None:
        if isinstance(item, Element):
            regions.follow_merge(self.play.db, item.uid, into.uid)


class PlacedThreadArgs(ThreadArgs):
    region: Annotated[str | None, Option("REGION", _region_names)] = None


def _region_meant(play: Play, typed: str) -> str:
    return choose(typed, _region_names(play, ""), str, "region") if typed else ""


def _preview_thread(play: Play, args: PlacedThreadArgs) -> str:
    if args.region:
        return f"Open a thread in {_region_meant(play, args.region)}"
    return "Open a thread"


@instead_of(
    "thread", when=lambda play: regions.current_map(play.db) is not None, preview=_preview_thread
)
def placed_thread(play: Play, args: PlacedThreadArgs) -> Reply:
    """Open a thread: a goal or a plot to follow. Short form: #

    `region:` puts it in a region, where random events favour it, and `region:""` takes it out.
    """
    reply = thread(play, args)
    if args.region is not None:
        opened = play.bring_in(Thread, " ".join(unmarked(args.text).split()))
        opened.region = _region_meant(play, args.region)
        reply.text += f" · in {opened.region or 'no region'}"
    return reply


@NEW_ENTRY.add
def _where_it_happened(db: Db, entry: Entry) -> None:
    entry.hex = regions.party_hex_id(db)


@FAVOURS.add
def _nearby(db: Db, items: Sequence[Candidate]) -> dict[str, int]:
    """The weight of each thread or element by uid, which is higher if it is near the party."""
    region = regions.current_map(db)
    if region is None:
        return {}
    landmarks = region.landmarks().values()
    places = {each.place: each.at for each in landmarks if each.place}
    homes = {name_key(each.name): each.at for each in landmarks if each.name}
    homes |= {key: places[uid] for key, uid in regions.keys_of_places(db, places)}
    found, here, key = {}, region.here, region.row.key
    for item in items:
        home = places.get(item.uid) or homes.get(name_key(item.home))
        found[item.uid] = hexes.nearness(name_key(item.region) == key, home, here)
    return found


def _dungeon_names(play: Play, _: str) -> list[str]:
    return [*dungeons.names(play.db), *OnTheMap(play).unbegun()]


class EntranceArgs(DungeonArgs):
    name: Annotated[str, Title(choices=_dungeon_names)] = ""
    anyway: bool = False


def _is_unentered(place: Hex) -> bool:
    return place.feature == "dungeon" and not place.dungeon


def _with_name(play: Play, args: EntranceArgs) -> EntranceArgs:
    name = name_meant(play, args.name) or entering.dungeon_name(play, entering.party_hex(play))
    if not name:
        raise Refusal("This hex has no dungeon. /dungeon NAME begins one here.")
    return args.model_copy(update={"name": name})


def _elsewhere(play: Play, name: str) -> tuple[StoredRegion, Hex] | None:
    """Where the dungeon of this name lies, if the party would have to travel to it."""
    region, key = current(play), name_key(name)
    if key == name_key(entering.dungeon_name(play, entering.party_hex(play))):
        return None
    if atlas := dungeons.named(play.db, name):
        return None if atlas.dungeon.here else regions.locate(play.db, atlas.uid)
    for each in region.landmarks().values():
        if _is_unentered(each) and name_key(each.name) == key:
            return region, each
    return None


def _lies(play: Play, region: StoredRegion, place: Hex) -> str:
    is_this_map = region is current(play)
    where = how_far(region, place) if is_this_map else f"in {region.name}"
    return f"{entering.dungeon_name(play, place)} lies {where}, at {region.label(place.at)}"


def _too_far(play: Play, region: StoredRegion, place: Hex) -> Reply:
    name = entering.dungeon_name(play, place)
    goal = quoted(name) if place.name == name else region.label(place.at)
    go = Offer(f"/travel to:{goal}", "travel there")
    if region is not current(play):
        go = Offer(f"/region {quoted(region.name)}", f"return to {region.name}")
    jump = Offer(f"/dungeon {quoted(name)} anyway:yes", "be there at once")
    said = f"{_lies(play, region, place)}. {go.line} leads there; anyway:yes skips the journey."
    return Reply(said, offers=[go, jump], pane="map")


def _preview_entrance(play: Play, args: EntranceArgs) -> str:
    args = _with_name(play, args)
    far = _elsewhere(play, unmarked(args.name))
    if far and not args.anyway:
        return f"{_lies(play, *far)} · anyway:yes skips the journey"
    return what_entering_does(play, args)


@instead_of(
    "dungeon", when=lambda play: regions.current(play.db) is not None, preview=_preview_entrance
)
def enter_from_hex(play: Play, args: EntranceArgs) -> Reply:
    """Enter this hex's dungeon, or begin one here.

    One that lies elsewhere needs a journey, which `anyway:yes` skips. `theme` chooses fitting
    rooms and dwellers, `seek` sets a goal to find, and `volatile` makes every
    restocking roll the worse of two.
    """
    play.mention(args.name)
    args = _with_name(play, args)
    name = unmarked(args.name)
    if far := _elsewhere(play, name):
        region, place = far
        if not args.anyway:
            return _too_far(play, region, place)
        entering.enter(play, region, place.at)
        region.make_current()
    reply = dungeon(play, args)
    _put_on_the_map(play, name)
    return reply


def _put_on_the_map(play: Play, name: str) -> None:
    """A dungeon that has no hex yet takes the party's, unless another has it."""
    atlas, here = dungeons.named(play.db, name), entering.party_hex(play)
    if atlas is None or regions.locate(play.db, atlas.uid):
        return
    if here.dungeon and (other := dungeons.with_uid(play.db, here.dungeon)):
        play.remarks.append(f"This hex has {other.dungeon.name}, so {name} is on no map.")
        return
    here.dungeon, here.feature = atlas.uid, here.feature or "dungeon"
    if here.feature == "dungeon" or not here.name:
        here.name = atlas.dungeon.name
    current(play).save(here)


@LANDS.add
class OnTheMap(Land):
    def come_out(self) -> str:
        region = regions.current(self.play.db)
        if not (region and (outside := region.get(region.here))):
            return ""
        outside.visited = now(self.play.db).day
        region.save(outside)
        return f"You come out at {region.label(outside.at)}, in the {outside.terrain}."

    def unbegun(self) -> list[str]:
        region = regions.current(self.play.db)
        sites = region.landmarks().values() if region else ()
        return [each.name for each in sites if each.name and _is_unentered(each)]

    def follow_rename(self, atlas: StoredAtlas, new: str) -> None:
        if found := regions.locate(self.play.db, atlas.uid):
            region, entrance = found
            if entrance.name == atlas.dungeon.name and not entrance.place:
                entrance.name = new
                region.save(entrance)


_REACH = 4
"""The hexes on each side of the party that fit on 80 columns, for a map that is printed."""


@instead_of("map", when=lambda play: regions.current(play.db) is not None)
def show_land(play: Play, args: MapArgs) -> Reply:
    """Fill the screen with the map: the land, or the party's level of a dungeon or another."""
    region = regions.current(play.db)
    if region is None or args.level is not None or not current_room.outside(play):
        return show_map(play, args)
    picture = draw_region(region.around(region.here, _REACH), region.here)
    return Reply(picture.captioned(region.name), show=ShowMap("land"))
