"""What happens in a dungeon's rooms: clearing, traps, restocking, names and notes."""

from typing import Annotated

from soloterm.actions.arguments import Args, Name, Option, Text
from soloterm.actions.commands.dungeons import current_room
from soloterm.actions.play import Play
from soloterm.actions.registry import action
from soloterm.actions.reply import Editor, Item, Listing, Offer, Page, Reply, ShowMap, shown
from soloterm.rules.dungeons import stocking, traps, walking
from soloterm.rules.dungeons.describing import contents, exit_list, size, title
from soloterm.rules.dungeons.drawing import signs
from soloterm.rules.dungeons.drawing.maps import draw_level
from soloterm.rules.dungeons.model import Room
from soloterm.rules.errors import Refusal
from soloterm.rules.text import counted, percent, shorten, unmarked
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part


class RoomArgs(Args):
    room: Annotated[str, Name(choices=current_room.room_names)] = ""


@action("clear", example="/clear", unavailable=current_room.no_dungeon)
def clear(play: Play, args: RoomArgs) -> Reply:
    """Mark this room, or another, as cleared: its monsters are gone and its treasure taken."""
    atlas = current_room.current(play)
    room = current_room.room_meant(atlas, args.room)
    if room.cleared:
        raise Refusal(f"Room {room.number} is already cleared.")
    with current_room.exploring(play, atlas) as site:
        gone = "; ".join(thing.text for thing in stocking.clear(site, room))
    reply = play.record(Part.TURN, f"Cleared {title(room)}", kind="room", detail=gone)
    reply.pane = "map"
    return reply


class TrapArgs(Args):
    contact: bool = False


def _party(play: Play) -> dict[str, int]:
    """Who may notice a trap, and at what modifier."""
    up = [hero for hero in Party.of(play.db).heroes if hero.status == "up"]
    return {hero.name: hero.number("notice") for hero in up} or {"the party": 0}


def _trap_odds(play: Play, args: TrapArgs) -> str:
    if args.contact:
        return f"Touch the trap · {traps.TRIGGERS_ON}-in-6 to set it off"
    here = current_room.room_meant(current_room.current(play), "").traps
    if here and all(each.known for each in here):
        return "The trap here is known, so nothing is rolled · contact:yes to touch it"
    chance = percent(traps.chance_noticed(_party(play).values()))
    return f"Trap · {chance} that someone notices · if not, {traps.TRIGGERS_ON}-in-6 to set it off"


@action("trap", example="/trap", rolls=True, unavailable=current_room.outside, preview=_trap_odds)
def trap(play: Play, args: TrapArgs) -> Reply:
    """Roll for each hero to notice this room's trap, and if nobody does, for its trigger.

    It is then known for good. `contact:yes` rolls the trigger alone, for a trap that someone
    touches anyway. In a room with no trap, this puts one there.
    """
    with current_room.exploring(play, current_room.current(play)) as site:
        room = walking.here(site)
        if not room.traps:
            room.traps.append(traps.new_trap(play.tables, play.dice.unseen()))
        found = next((each for each in room.traps if not each.known), room.traps[-1])
        if found.known and not args.contact:
            said = f"You know this trap, and can avoid it. {found.name}: {found.text}"
            return Reply(said, offers=[Offer("/trap contact:yes", "touch it anyway")], pane="map")
        brush = traps.meet_trap({} if args.contact else _party(play), play.dice)
        found.known = True
        site.atlas.save(room)
    answer = (
        "It goes off"
        if brush.triggered
        else "It does not go off"
        if args.contact
        else "Nobody notices, but it does not go off"
    )
    reply = play.record(
        Part.TURN,
        f"Trap in room {room.number}",
        kind="room",
        working=play.unrecorded_faces(),
        answer=f"Noticed by {', '.join(brush.noticed_by)}" if brush.noticed_by else answer,
        detail=f"{found.name}: {found.text}",
        outcomes=brush.outcomes,
    )
    reply.pane = "map"
    if brush.triggered and "damage" in found.text.lower() and Party.of(play.db).heroes:
        reply.offers = [Offer("/damage ", "apply any damage")]
    return reply


class RestockArgs(RoomArgs):
    volatile: bool | None = None


@action("restock", example="/restock", rolls=True, unavailable=current_room.no_dungeon)
def restock(play: Play, args: RestockArgs) -> Reply:
    """Roll for what has moved into one cleared room, or into each of them.

    In a volatile place, or after a long absence, `volatile:yes` keeps the lower of two d20.
    """
    atlas = current_room.current(play)
    rooms = [current_room.room_meant(atlas, args.room)] if args.room else atlas.cleared()
    if not rooms or not rooms[0].cleared:
        which = f"Room {rooms[0].number} is not" if rooms else "No room is"
        raise Refusal(f"{which} cleared, so there is nothing to restock. /clear marks a room.")
    volatile = atlas.dungeon.volatile if args.volatile is None else args.volatile
    with current_room.exploring(play, atlas) as site:
        rolled = [(room, stocking.restock(site, room, volatile)) for room in rooms]
    refilled = [(room, drawn) for room, drawn in rolled if not room.cleared]
    single = rolled[0][1] if len(rolled) == 1 else None
    reply = play.record(
        Part.TURN,
        f"Restock {title(rooms[0]) if single else counted(len(rooms), 'room')}",
        kind="room",
        working=("volatile · " if volatile else "") + shorten(play.unrecorded_faces(), 80),
        answer=single.text if single else f"{counted(len(refilled), 'room')} refilled",
        detail="\n".join(f"{title(room)}: {contents(room)}" for room, _ in refilled),
        outcomes=site.outcomes,
        total=single.total if single else None,
    )
    reply.pane = "map"
    return reply


class RoomNameArgs(Args):
    name: Annotated[str, Name()]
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
        return Reply(notes, show=Editor(f"Notes on {title(room)}", notes, "roomnote", values, uid))
    room.notes = [*([] if args.replace else room.notes), *args.text.strip().splitlines()]
    play.mention(args.text)
    atlas.save(room)
    return Reply(f"Noted on {title(room)}: {args.text}", pane="map")


def _marks(room: Room, here: bool) -> str:
    marks = signs.marks(room, here)
    if room.unexplored:
        marks.append(signs.UNEXPLORED)
    return "".join(sign.text for sign in dict.fromkeys(marks))


def _in_full(room: Room) -> str:
    measure = " · ".join(filter(None, [f"Level {room.level}", size(room)]))
    parts = [measure, room.text, contents(room), "\n".join(room.notes)]
    return "\n\n".join([*filter(None, parts), f"Exits: {exit_list(room)}."])


@action("room", example="/room", writes=False, unavailable=current_room.no_dungeon)
def show_room(play: Play, args: RoomArgs) -> Reply:
    """Show all that is known of this room, or another."""
    room = current_room.room_meant(current_room.current(play), args.room)
    return shown(Page(title(room), _in_full(room)))


@action("rooms", example="/rooms", writes=False, unavailable=current_room.no_dungeon)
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


@action("map", example="/map", writes=False, unavailable=current_room.no_dungeon)
def show_map(play: Play, args: MapArgs) -> Reply:
    """Fill the screen with the map, at the party's level or another."""
    atlas = current_room.current(play)
    here = atlas.dungeon.here
    level = atlas.room(here or 1).level if args.level is None else args.level
    rooms = atlas.on_level(level)
    if not rooms:
        raise Refusal(f"You know nothing of level {level}. The deepest is {atlas.deepest()}.")
    picture = draw_level(rooms, here)
    legend = "  ".join(f"{sign.text} {sign.meaning}" for sign in picture.legend)
    lines = [f"{atlas.dungeon.name} · level {level}", picture.text.strip("\n"), "", legend]
    return Reply("\n".join(lines), show=ShowMap(level))
