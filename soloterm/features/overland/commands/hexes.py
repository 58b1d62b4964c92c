"""/hex: looking at a hex, and setting the terrain, name, notes, feature and ways of hexes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import Annotated

from soloterm.engine.arguments import Args, Choice, Name, Option
from soloterm.engine.play import Play
from soloterm.engine.registry import action, finder
from soloterm.engine.reply import Item, Offer, Page, Reply
from soloterm.features.dungeons import models as dungeons
from soloterm.features.overland import models as regions
from soloterm.features.overland.commands import entering
from soloterm.features.overland.commands.entering import refuse_underground
from soloterm.features.overland.models import StoredRegion
from soloterm.features.overland.rules import hexes
from soloterm.features.overland.rules.hexes import At, Direction, Hex, Way
from soloterm.features.overland.rules.lands import join_up, land_beyond, set_side, terrain_meant
from soloterm.features.overland.views import settled
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either
from soloterm.rules.text import shorten, unmarked
from soloterm.store.models import lists
from soloterm.store.models.lists import Element
from soloterm.store.search import holds_all
from soloterm.story.lists.commands.lists import refuse_if_taken
from soloterm.story.time.views import date_in_words

MOST_NOTES = 50
MAX_NOTE = 2_000

Side = tuple[At, Direction, bool]
"""One side of a hex, and whether a way is to cross it."""


def _is_off(typed: str) -> bool:
    return typed.lower() in ("", "off", "none")


def _sides_meant(way: Way, typed: str, places: Sequence[At], region: StoredRegion) -> list[Side]:
    """`n,se` draws, `-n` rubs out one side, `off` all, and `along` joins the hexes in order."""
    if _is_off(typed):
        return [(at, side, False) for at in places for side in hexes.DIRECTIONS]
    if typed.lower() == "along":
        if len(places) < 2:
            raise Refusal(f"{way}:along joins several hexes: list them in order.")
        return [(at, _side_to(at, onward, region), True) for at, onward in pairwise(places)]
    found = []
    for word in re.findall(r"[^\s,]+", typed) or [typed]:
        side = entering.direction_in(word)
        if side is None:
            choices = either([*hexes.DIRECTIONS, "along", "off"])
            raise Refusal(f"{way}: cannot be “{shorten(word)}”. Choose {choices}.")
        found += [(at, side, not word.startswith("-")) for at in places]
    return found


def _side_to(at: At, onward: At, region: StoredRegion) -> Direction:
    for side, neighbour in at.neighbours().items():
        if neighbour == onward:
            return side
    raise Refusal(
        f"{region.label(at)} and {region.label(onward)} do not touch. List every hex on the way."
    )


def _set_feature(play: Play, of: Hex, feature: str) -> None:
    """A place or a dungeon that the hex no longer holds stays in the campaign, off the map."""
    if feature == of.feature:
        return
    if of.feature in ("settlement", "dungeon") and of.text:
        of.name = ""  # it was rolled with the text
    of.place = of.place if feature == "settlement" else ""
    of.dungeon = of.dungeon if feature == "dungeon" or of.feature != "dungeon" else ""
    of.feature, of.text = feature, ""
    if feature == "new-region":
        of.land = land_beyond(of.land, play.tables, play.dice)


def _set_name(play: Play, of: Hex, name: str) -> None:
    """A settlement's place is renamed with it, unless the name is that of another place."""
    place = lists.with_uid(play.db, of.place) if of.place else None
    if of.feature == "settlement" or place:
        entering.refuse_a_hero(play, name)
    other = lists.named(play.db, Element, name)
    if isinstance(place, Element) and name and other in (None, place):
        refuse_if_taken(play, name, place)
        lists.rename(play.db, place, name)
    else:
        of.place = ""
    atlas = dungeons.with_uid(play.db, of.dungeon) if of.dungeon else None
    if atlas and name and of.feature == "dungeon":
        namesake = dungeons.named(play.db, name)
        if namesake and namesake.uid != atlas.uid:
            raise Refusal(f"Another dungeon is called {name}.")
        atlas.dungeon.name = name
        atlas.keep()
    of.name = name


def add_note(play: Play, of: Hex, note: str) -> None:
    if note.lower() in ("", "off"):
        of.notes.clear()
    elif len(of.notes) >= MOST_NOTES:
        raise Refusal(f'A hex holds {MOST_NOTES} notes at most. note:"" removes them.')
    else:
        play.mention(note)
        of.notes.append(note)


_SHORT_REPLY = 3
"""A hex with more lines than this to tell opens as a page."""
_SIDES = Option("SIDES", lambda *_: [*hexes.DIRECTIONS, "along", "off"])


def _places(play: Play, _: str) -> list[str]:
    return [*entering.place_names(play), *hexes.DIRECTIONS]


class HexArgs(Args):
    where: Annotated[str, Name("HEX", _places, limit=5_000)] = ""
    terrain: Annotated[str | None, Choice("TERRAIN", lambda *_: hexes.TERRAINS)] = None
    name: Annotated[str | None, Option("NAME")] = None
    note: Annotated[str | None, Option("TEXT", limit=MAX_NOTE)] = None
    feature: Annotated[str | None, Choice("FEATURE", lambda *_: [*hexes.FEATURES, "off"])] = None
    road: Annotated[str | None, _SIDES] = None
    trail: Annotated[str | None, _SIDES] = None
    river: Annotated[str | None, _SIDES] = None
    here: bool = False
    remove: bool = False

    @property
    def changes(self) -> list[str]:
        return [key for key, value in self if key != "where" and value not in (None, False)]


def _meant(play: Play, args: HexArgs) -> list[At]:
    region = entering.current(play)
    places = hexes.read_several(args.where, region.row.numbers)
    if places is None or entering.is_a_name(play, args.where):
        return [entering.place_meant(play, args.where)]
    if len(places) > 1 and (args.name or args.here):
        raise Refusal(f"{'name:' if args.name else 'here:'} is for one hex, not {len(places)}.")
    return places


def _feature_meant(typed: str) -> str:
    if typed.lower() in ("town", "village", "city"):
        return "settlement"
    return "" if _is_off(typed) else choose(typed, hexes.FEATURES, str, "feature")


def _ways_meant(args: HexArgs, places: Sequence[At], region: StoredRegion) -> dict[Way, list[Side]]:
    given = zip(hexes.WAYS, (args.road, args.trail, args.river), strict=True)
    return {
        way: _sides_meant(way, typed, places, region) for way, typed in given if typed is not None
    }


def _which(region: StoredRegion, places: Sequence[At]) -> str:
    return f"hex {region.label(places[0])}" if len(places) == 1 else f"{len(places):,} hexes"


def _preview(play: Play, args: HexArgs) -> str:
    region, places = entering.current(play), _meant(play, args)
    which = _which(region, places)
    if not args.changes:
        found = region.get(places[0]) if len(places) == 1 else None
        return (
            f"Look at {which} · {hexes.summary(found) if found else 'terrain: name: note: road:'}"
        )
    if args.remove:
        return f"Remove {which}"
    _ways_meant(args, places, region)
    _feature_meant(args.feature or "")
    words = {key: key for key in args.changes} | {"here": "the party goes there"}
    if args.terrain is not None:
        words["terrain"] = terrain_meant(args.terrain)
    return f"Set {which} · {', '.join(words[key] for key in args.changes)}"


@action(
    "hex",
    example='/hex 2,1 terrain:forest name:"Old Wood" road:n,se',
    rolls=True,
    unavailable=entering.no_region,
    preview=_preview,
)
def hex_(play: Play, args: HexArgs) -> Reply:
    """Look at a hex, or set its terrain, name, notes, feature, roads, trails and rivers.

    HEX is a direction, a name, `Q,R`, or a printed number such as `0304` or `C04`; without it, the
    party's. Give several with spaces between, or a block as `0101-0408`. An unknown hex is made.

    `road:n,se` draws a road across those sides, `road:-n` removes one, and `road:along` joins the
    hexes that you list. `off` or `""` removes a name, notes, a feature, a road, a trail or a river.
    `here:yes` puts the party there, and takes no time.
    """
    region, places = entering.current(play), _meant(play, args)
    if not args.changes:
        return _look(play, region, places)
    is_axial = args.where == str(places[0])
    if hexes.is_printed(args.where) and not is_axial and not entering.is_a_name(play, args.where):
        _show_as_typed(play, region, args.where)
    if args.here:
        refuse_underground(play)
    wanted = {each for at in places for each in (at, *at.neighbours().values())}
    known = {at: found for at in wanted if (found := region.get_in_blocks(at))}
    if args.remove:
        return _remove(region, places, known, args)
    here = region.party_hex
    terrain = here.land[0] if here.land else here.terrain
    new = [Hex(at, terrain, land=here.land) for at in places if at not in known]
    for each in new:
        known[each.at] = each
        join_up(each, known)
    if new and args.terrain is None:
        made = _which(region, [each.at for each in new])
        play.remarks.append(f"Made {made} as {terrain}. terrain: changes that.")
    for at in places:
        _change(play, region, known[at], args)
    for way, sides in _ways_meant(args, places, region).items():
        for at, side, on in sides:
            set_side(known[at], way, side, known, on)
    for each in known.values():
        region.save(each)
    offers = entering.enter(play, region, places[0]).offers if args.here else ()
    if len(places) > 1:
        said = f"Set {_which(region, places)}. {region.name} has {region.size:,}."
        return Reply(said, pane="map")
    return Reply(_in_full(play, region, known[places[0]]), offers=offers, pane="map")


def _show_as_typed(play: Play, region: StoredRegion, printed: str) -> None:
    """A map that is entered by printed numbers, or by lettered columns, is shown that way too."""
    before = region.row.numbers
    after = "even-low" if before == "off" else before
    if printed[0].isalpha():
        after = hexes.LETTERS + after.removeprefix(hexes.LETTERS)
    if after != before:
        region.row.numbers = after
        shown = "lettered columns" if printed[0].isalpha() else "printed numbers"
        play.remarks.append(f"Hexes now show by {shown}. /region numbers:{before} goes back.")


def _change(play: Play, region: StoredRegion, changed: Hex, args: HexArgs) -> None:
    if args.terrain is not None:
        terrain = terrain_meant(args.terrain)
        if terrain != changed.terrain and not changed.feature:
            changed.text = ""  # it was the scenery of the old terrain
        changed.terrain = terrain
    if args.feature is not None:
        _set_feature(play, changed, _feature_meant(args.feature))
    if args.name is not None:
        _set_name(play, changed, "" if _is_off(args.name) else unmarked(args.name))
    if args.note is not None:
        add_note(play, changed, args.note)
    if changed.visited and changed.feature and (args.feature or args.name):
        entering.settle(play, region, changed)


def _remove(
    region: StoredRegion, places: Sequence[At], known: dict[At, Hex], args: HexArgs
) -> Reply:
    if args.changes != ["remove"]:
        raise Refusal("remove:yes deletes the hex, so leave out the other options.")
    if region.here in places:
        raise Refusal(
            f"The party is in {region.label(region.here)}. Move it first: /hex HEX here:yes."
        )
    gone = [at for at in places if at in known]
    if not gone:
        raise Refusal(f"The map does not have {_which(region, places)}.")
    for at in gone:
        removed = known.pop(at)
        for way, side in product(hexes.WAYS, hexes.DIRECTIONS):
            set_side(removed, way, side, known, on=False)
        region.remove(at)
    for each in known.values():
        region.save(each)
    return Reply(f"Removed {_which(region, gone)}.", pane="map")


def _look(play: Play, region: StoredRegion, places: Sequence[At]) -> Reply:
    if len(places) > 1:
        raise Refusal("Say what to set in those hexes, such as terrain:forest.")
    at = places[0]
    found = region.get(at)
    if found is None:
        label = region.label(at)
        offer = Offer(f"/hex {label} terrain:", "give it a terrain")
        away = hexes.hexes_away(region.here, at)
        return Reply(f"{label} · unknown · {away}", offers=[offer], pane="map")
    offers = [] if at == region.here else [Offer(f"/travel to:{region.label(at)}", "travel there")]
    text = _in_full(play, region, found)
    heading, *lines = text.splitlines()
    page = Page(heading, "\n".join(lines)) if len(lines) > _SHORT_REPLY else None
    return Reply(text, offers=offers, show=page, pane="map")


def _in_full(play: Play, region: StoredRegion, shown: Hex) -> str:
    heading = [
        region.label(shown.at),
        hexes.summary(shown),
        hexes.hexes_away(region.here, shown.at),
    ]
    if shown.at != region.here:
        day = shown.visited
        heading.append(f"last here {date_in_words(play.db, day)}" if day else "not yet visited")
    about = " ".join(filter(None, [shown.text, hexes.ways_in_words(shown)]))
    known = settled(play.db, region, shown)
    notes = [f"Note: {note}" for note in known.notes]
    notes += [f"Fixed: {fact}" for fact in known.facts]
    notes += [f"Asked: {answer}" for answer in known.answers]
    return "\n".join(filter(None, [" · ".join(heading), about, *notes]))


@finder
def _hexes(play: Play, needles: Sequence[str]) -> Iterator[Item]:
    now = regions.current_map(play.db)
    for region in regions.every(play.db):
        if holds_all(region.name, needles):
            yield Item(region.name, "region", then="/region")
        for found in region.that_may_hold(needles):
            parts = [unmarked(part) for part in (*found.notes, found.text) if part]
            if holds_all(" ".join([found.name, *parts]), needles):
                fitting = (part for part in parts if any(holds_all(part, [n]) for n in needles))
                where = region.label(found.at)
                title = f"{found.name} ({where})" if found.name else f"Hex {where}"
                label = " — ".join(filter(None, [title, next(fitting, "")]))
                then = f"/hex {where}" if region is now else "/region"
                yield Item(label, region.name, "\n\n".join(parts), then)
