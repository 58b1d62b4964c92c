"""The next step in a dungeon, one key away."""

from collections.abc import Iterator
from itertools import islice

from soloterm.engine.phrases import SLOTS, Name
from soloterm.engine.play import NEW_ENTRY, Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import offering
from soloterm.engine.reply import Offer
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.commands import current_room, pressing
from soloterm.features.dungeons.models import StoredAtlas
from soloterm.features.dungeons.rules import hidden, stocking
from soloterm.features.dungeons.rules.model import DOOR_NAMES, Exit, Room, exit_words
from soloterm.store.campaign import Db
from soloterm.store.models import journal
from soloterm.store.models.journal import Entry
from soloterm.story.fights.commands.foes import heroes_up, offer_to_face

LIVING_DOOR = "the door"


def whether_through(way: Exit) -> str:
    return f"Do we get through the {way.direction} {DOOR_NAMES[way.looks]}?"


def _holds_out(way: Exit) -> bool:
    return way.barred and way.tried


def _way_won(play: Play, room: Room) -> int | None:
    """The exit that has barred the party or been tried again, unless the dice last said no."""
    barred = current_room.BARRED.get(play.db)
    tries = {whether_through(way): n for n, way in enumerate(room.exits, 1) if _holds_out(way)}
    for entry in journal.latest(play.db, count=12) if tries else ():
        if entry.kind in ("ask", "roll", "check", "fate", "reaction", "room"):
            return (
                None if entry.went_badly else tries.get(entry.text, barred.exit if barred else None)
            )
    return None


def _taking(room: Room, way: Exit) -> str:
    if way.tried:
        return f"get through {exit_words(way)}"
    if way.direction == "down":
        return f"go down to level {room.level + 1}"
    return f"explore {exit_words(way)}"


@NEW_ENTRY.add
def _note_a_doors_answer(db: Db, entry: Entry) -> None:
    """Remember whether the party gets through a door, so that it is not asked twice in a delve."""
    atlas = dungeons.current(db) if entry.kind in ("ask", "reaction") else None
    if atlas is None or atlas.dungeon.here is None:
        return
    room, barred = atlas.room(atlas.dungeon.here), current_room.BARRED.get(db)
    doors = [(n, way) for n, way in enumerate(room.exits, 1) if _holds_out(way)]
    if entry.kind == "ask":
        meant = [n for n, way in doors if entry.text == whether_through(way)]
    else:
        living = [n for n, way in doors if way.kind == "living"]
        meant = [n for n in living if barred and barred.exit == n and not stocking.threats_in(room)]
    for number in meant:
        pressing.settle_door(db, room, number, opens=not entry.went_badly)


def _ways(play: Play, atlas: StoredAtlas, room: Room) -> Iterator[Offer]:
    """The unexplored exits, but for doors that have held. With none, another room, or out.

    Before it leaves for want of a way on, the party is offered to break such a door.
    Stairs down wait until nothing else is left, unless a hero is of a higher level than this one.
    """
    won, settled = _way_won(play, room), pressing.delve(play).doors
    untried, doubtful, stairs, held = [], [], [], []
    is_ready = any(hero.number("level", 1) > room.level for hero in heroes_up(play))
    for number, way in enumerate(room.exits, 1):
        opens = settled.get(pressing.door_key(room, number))
        taking = Offer(f"/go {number}", _taking(room, way))
        if (number == won and opens is not False) or (opens and way.barred):
            yield taking
        elif way.unexplored and way.direction == "down" and not is_ready:
            stairs.append(taking)
        elif way.unexplored and not _holds_out(way):
            untried.append((way.tried or way.barred, taking))
        elif way.unexplored and opens is None:
            doubtful.append(Offer(whether_through(way), f"try {exit_words(way)}"))
        elif way.unexplored:
            held.append(Offer(taking.line, f"break through {exit_words(way)}, which is noisy"))
    yield from (offer for _, offer in sorted(untried, key=lambda pair: pair[0]))
    yield from doubtful
    other = None if untried else pressing.elsewhere(play, atlas, room, not_down=bool(stairs))
    yield from filter(None, [other, *stairs])
    if not (untried or doubtful or stairs or other):
        yield from held
        why = "no way on is open today" if atlas.any_unexplored() else "every exit is explored"
        yield Offer("/leave", f"leave: {why}")


@offering(Rank.UNDER_WAY)
def _ways_on(play: Play) -> Iterator[Offer]:
    atlas = dungeons.current(play.db)
    if atlas and atlas.dungeon.here:
        first_of_each: dict[str, Offer] = {}
        for offer in next_steps(play, atlas, atlas.room(atlas.dungeon.here)):
            first_of_each.setdefault(offer.line, offer)
        yield from first_of_each.values()
    elif atlas:
        yield from pressing.closing_the_thread(atlas)


def next_steps(play: Play, atlas: StoredAtlas, room: Room) -> Iterator[Offer]:
    """What makes sense in the party's room, the most pressing first."""
    yield from pressing.offers(play, atlas, room)
    if stocking.threats_in(room):
        yield from islice(_ways(play, atlas, room), 1)
        return
    has_a_secret = hidden.has_a_secret(room)
    may_hide_something = (room.kind != "area" or has_a_secret) and not room.searched
    is_a_bare_dead_end = len(room.exits) == 1 and not room.things
    if may_hide_something and (has_a_secret or is_a_bare_dead_end):
        yield _search_offer(room)
    ways = _ways(play, atlas, room)
    yield from islice(ways, 1)
    yield from pressing.going_home(play)
    if any(thing.id == "oracle" for thing in room.things):
        yield Offer("? ", "put a question to it")
    yield from pressing.stealing(room)
    yield from ways
    yield from (offer_to_face(play, monster.group) for monster in stocking.monsters_in(room))
    if stocking.is_due_for_restocking(room):
        yield Offer(f"/restock {room.number}", "restock this room")
    # Only the player can say that such a room is dealt with.
    if not (stocking.is_dealt_with(room) or room.cleared or stocking.takeable(room)):
        yield Offer("/clear", "mark the room cleared")
    if may_hide_something:
        yield _search_offer(room)


def _search_offer(room: Room) -> Offer:
    return Offer("/search", f"search for {'the secret' if room.kind == 'area' else 'secret doors'}")


@SLOTS.add
def dungeon(play: Play) -> Iterator[Name]:
    """The dungeons that the party knows or has heard of, while it is outside them."""
    for name in dungeons.names(play.db) if current_room.outside(play) else ():
        yield Name(name.removeprefix("The "), name)


@SLOTS.add
def find(play: Play) -> Iterator[Name]:
    """The things in the party's room that can be taken, by their whole names and last words."""
    room = current_room.party_room(play)
    for thing in stocking.takeable(room) if room else ():
        for typed in {thing.item, *thing.item.split()[-1:]} - {""}:
            yield Name(typed, "")
