"""A dungeon's rooms: restocking, clearing, naming, noting, showing and finding them."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from soloterm.engine.arguments import Args, Name, Option, Text, Title
from soloterm.engine.play import Play
from soloterm.engine.registry import action, finder
from soloterm.engine.reply import Editor, Item, Listing, Page, Reply, ShowMap, shown
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.commands import current_room
from soloterm.features.dungeons.models import DungeonRow, RoomRow, StoredAtlas
from soloterm.features.dungeons.rules import stocking
from soloterm.features.dungeons.rules.drawing import UNEXPLORED, draw_level, marks_in
from soloterm.features.dungeons.rules.model import Room, contents, exit_list, size, title
from soloterm.rules.codec import from_json
from soloterm.rules.errors import Refusal
from soloterm.rules.text import counted, unmarked
from soloterm.store.models.journal import Part
from soloterm.store.search import holds_all, roughly


class RoomArgs(Args):
    room: Annotated[str, Name(choices=current_room.room_names)] = ""


class RestockArgs(RoomArgs):
    volatile: bool | None = None


def _rooms_to_roll(play: Play, atlas: StoredAtlas, typed: str) -> list[Room]:
    """The room named, or those that are due. Only a name or typed faces force a second roll."""
    rooms = [current_room.room_meant(atlas, typed)] if typed else atlas.cleared()
    if not rooms or not rooms[0].cleared:
        which = f"Room {rooms[0].number} is not" if rooms else "No room is"
        raise Refusal(f"{which} cleared, so there is nothing to restock. /clear marks a room.")
    if unrolled := [room for room in rooms if room.this_visit != "restocked"]:
        return [room for room in unrolled if stocking.is_due_for_restocking(room)] or unrolled
    if not typed and play.dice.next_typed() is None:
        raise Refusal(
            "The cleared rooms have been restocked since you last left. "
            f"To force a reroll, name one: /restock {rooms[0].number}"
        )
    return rooms


@action("restock", example="/restock", rolls=True, unavailable=current_room.no_dungeon)
def restock(play: Play, args: RestockArgs) -> Reply:
    """Roll for what has moved into the cleared rooms, once for each absence.

    You find out on entering each. Name a room to roll for it alone, or to force a reroll. In a
    volatile place, or after a long absence, `volatile:yes` keeps the lower of two d20. Once the
    campaign keeps time, 7 days away do that by themselves, unless you say `volatile:no`.
    """
    atlas = current_room.current(play)
    rooms = _rooms_to_roll(play, atlas, args.room)
    away = current_room.long_absence(play, atlas.dungeon) if args.volatile is None else ""
    volatile = atlas.dungeon.volatile or bool(away) if args.volatile is None else args.volatile
    forced = {"restocked": "a forced reroll", "cleared": "forced, with no absence"}
    remarks = [forced.get(rooms[0].this_visit, ""), "volatile" if volatile else "", away]
    with current_room.exploring(play, atlas) as site:
        rolled = [(room, stocking.restock_room(site, room, volatile)) for room in rooms]
    seen = [
        f"{title(room)}: {drawn.text if room.cleared else contents(room)}"
        for room, drawn in rolled
        if room.number == atlas.dungeon.here
    ]
    alone = len(rooms) == 1
    is_secret = not (alone and seen)
    if is_secret:
        play.leave_faces_out()
    unseen = "You will see the others on entering" if seen else "You will find out on entering"
    reply = play.record(
        Part.TURN,
        f"Restock {title(rooms[0]) if alone else counted(len(rooms), 'room')}",
        kind="room",
        working=" · ".join(filter(None, remarks)),
        answer=unseen if is_secret else rolled[0][1].text,
        detail="" if alone and rooms[0].cleared else "\n".join(seen),
        outcomes=site.outcomes,
        total=None if is_secret else rolled[0][1].total,
    )
    reply.first_drawn = len(play.dice.faces) if is_secret else 0
    reply.pane = "map"
    return reply


@action("clear", example="/clear", unavailable=current_room.no_dungeon)
def clear(play: Play, args: RoomArgs) -> Reply:
    """Mark this room, or another, as cleared: its monsters are gone. Any treasure stays."""
    atlas = current_room.current(play)
    room = current_room.room_meant(atlas, args.room)
    if room.cleared:
        raise Refusal(f"Room {room.number} is already cleared.")
    if stocking.takeable(room):
        play.remarks.append(f"What there is to take still lies in room {room.number}, for /loot.")
    with current_room.exploring(play, atlas) as site:
        gone = "; ".join(thing.text for thing in stocking.clear(site, room))
    reply = play.record(Part.TURN, f"Cleared {title(room)}", kind="room", detail=gone)
    reply.pane = "map"
    return reply


class RoomNameArgs(Args):
    name: Annotated[str, Title()]
    room: Annotated[str, Option("ROOM", current_room.room_names)] = ""


@action("roomname", example="/roomname Rat nest", unavailable=current_room.no_dungeon)
def roomname(play: Play, args: RoomNameArgs) -> Reply:
    """Name this room, or another."""
    atlas = current_room.current(play)
    room = current_room.room_meant(atlas, args.room)
    play.mention(args.name)
    room.name = unmarked(args.name)
    atlas.save(room)
    return Reply(f"Room {room.number} is now {room.name}.", pane="map")


class RoomNoteArgs(Args):
    text: Annotated[str | None, Text()] = None
    room: Annotated[str, Option("ROOM", current_room.room_names)] = ""
    replace: bool = False


@action("roomnote", example="/roomnote rope left here", unavailable=current_room.no_dungeon)
def roomnote(play: Play, args: RoomNoteArgs) -> Reply:
    """Add a line to the notes on this room or another, or with no text edit them all."""
    atlas = current_room.current(play)
    room = current_room.room_meant(atlas, args.room)
    if args.text is None:
        notes = "\n".join(room.notes)
        values = {"room": str(room.number), "replace": True}
        uid = atlas.uid_of(room)
        editor = Editor(f"Notes on {title(room)}", notes, "roomnote", values, uid)
        return Reply(notes, show=editor)
    room.notes = [*([] if args.replace else room.notes), *args.text.strip().splitlines()]
    play.mention(args.text)
    atlas.save(room)
    return Reply(f"Noted on {title(room)}: {args.text}", pane="map")


def _marks(room: Room, here: bool) -> str:
    marks = marks_in(room, here)
    if room.unexplored:
        marks.append(UNEXPLORED)
    return "".join(sign.text for sign in dict.fromkeys(marks))


def _in_full(room: Room) -> str:
    measure = " · ".join(filter(None, [f"Level {room.level}", size(room)]))
    parts = [measure, room.text, contents(room), "\n".join(room.notes)]
    return "\n\n".join([*filter(None, parts), f"Exits: {exit_list(room)}."])


@action(
    "room",
    also="look l",
    search="exits where",
    example="/room",
    writes=False,
    unavailable=current_room.no_dungeon,
)
def show_room(play: Play, args: RoomArgs) -> Reply:
    """Show all that is known of this room, or another."""
    room = current_room.room_meant(current_room.current(play), args.room)
    return shown(Page(title(room), _in_full(room)))


@action("rooms", example="/rooms", writes=False, unavailable=current_room.no_dungeon, prefer="/map")
def list_rooms(play: Play, _: Args) -> Reply:
    """List the known rooms, and go to one."""
    atlas = current_room.current(play)
    here = atlas.dungeon.here
    items = [
        Item(
            title(room),
            " ".join([_marks(room, room.number == here), *(t.name for t in room.things)]).strip(),
            _in_full(room),
            f"/go room:{room.number}" if here not in (None, room.number) else None,
            muted=room.cleared,
        )
        for room in atlas.rooms()
    ]
    return shown(Listing(atlas.dungeon.name, items, "go there", selected=(here or 1) - 1))


class MapArgs(Args):
    level: int | None = None


@action(
    "map",
    also="m",
    search="world",
    example="/map",
    writes=False,
    unavailable=current_room.no_dungeon,
)
def show_map(play: Play, args: MapArgs) -> Reply:
    """Fill the screen with the map: the land, or the party's level of a dungeon or another."""
    atlas = current_room.current(play)
    here = atlas.dungeon.here
    level = atlas.room(here or 1).level if args.level is None else args.level
    rooms = atlas.on_level(level)
    if not rooms:
        raise Refusal(f"You know nothing of level {level}. The deepest is {atlas.deepest()}.")
    drawn = draw_level(rooms, here).captioned(f"{atlas.dungeon.name} · level {level}")
    return Reply(drawn, show=ShowMap("dungeon", level))


@finder
def _rooms(play: Play, needles: Sequence[str]) -> Iterator[Item]:
    for atlas in dungeons.every(play.db):
        if holds_all(atlas.dungeon.name, needles):
            yield Item(atlas.dungeon.name, "dungeon", then="/dungeons")
    for dungeon, data in roughly(play.db, RoomRow.dungeon, RoomRow.data, needles):
        room = from_json(Room, data)
        # A trap that nobody has found stays hidden.
        parts = list(filter(None, [*room.notes, contents(room), room.text]))
        if holds_all(" ".join([room.name, *parts]), needles):
            fitting = (part for part in parts if any(holds_all(part, [each]) for each in needles))
            label = " — ".join(filter(None, [title(room), unmarked(next(fitting, ""))]))
            yield Item(label, play.db.get_one(DungeonRow, dungeon).name, "\n\n".join(parts))
