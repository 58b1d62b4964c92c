"""What the dungeon commands share: finding the party, naming a room, and telling of a move."""

from collections.abc import Iterator
from contextlib import contextmanager

from soloterm.actions.play import Play
from soloterm.actions.reply import Offer, Reply
from soloterm.content.bestiary import bestiary
from soloterm.rules.dungeons.describing import contents, exit_list, size, title
from soloterm.rules.dungeons.model import Monster, Room, Site, Thing
from soloterm.rules.dungeons.walking import Move
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, quoted
from soloterm.store.areas import dungeons
from soloterm.store.areas.dungeons import StoredAtlas
from soloterm.store.areas.journal import Part

_NONE_YET = "There is no dungeon yet. Start one with /dungeon NAME."


def no_dungeon(play: Play) -> str | None:
    return None if dungeons.current(play.db) else _NONE_YET


def outside(play: Play) -> str | None:
    atlas = dungeons.current(play.db)
    if atlas and not atlas.dungeon.here:
        return f"You are outside. /dungeon {quoted(atlas.dungeon.name)} takes you back in."
    return None if atlas else _NONE_YET


def current(play: Play) -> StoredAtlas:
    atlas = dungeons.current(play.db)
    if atlas is None:
        raise Refusal(_NONE_YET)
    return atlas


@contextmanager
def exploring(play: Play, atlas: StoredAtlas) -> Iterator[Site]:
    """A dungeon to play in, saved afterwards. Its monsters suit the campaign's fight rules."""
    family = "yoma" if play.setting("fights") == "yoma" else "old-school"
    monsters = [Monster(b.name, b.hd) for b in bestiary().values() if b.family == family]
    yield Site(atlas.dungeon, atlas, play.dice, play.tables, monsters)
    atlas.keep()


def room_meant(atlas: StoredAtlas, typed: str) -> Room:
    """The room with this number or name; with neither, the party's."""
    dungeon = atlas.dungeon
    typed = typed or str(dungeon.here or "")
    if not typed:
        raise Refusal(f"You are outside {dungeon.name}, so say which room.")
    if not typed.isdecimal():
        return choose(typed, reversed(atlas.rooms()), lambda room: room.name, "room")
    if not 1 <= int(typed) <= dungeon.size:
        raise Refusal(f"{dungeon.name} has no room {typed[:20]}. The last is {dungeon.size}.")
    return atlas.room(int(typed))


def room_names(play: Play, _: str) -> list[str]:
    atlas = dungeons.current(play.db)
    return sorted({room.name for room in atlas.rooms()}) if atlas else []


def tell(play: Play, site: Site, move: Move) -> Reply:
    """A new room is an entry in the journal. A known one is only a reminder."""
    room = move.room
    news = [
        *(["The door you came through is trapped."] if move.door_trap else []),
        *(["A hidden passage turns up."] if move.hidden_passage else []),
    ]
    exits = " ".join([*news, f"Exits: {exit_list(room)}."])
    if move.new:
        reply = play.record(
            Part.TURN,
            title(room),
            kind="room",
            working=size(room) or play.unrecorded_faces(),
            detail="\n".join(filter(None, [room.text, contents(room), exits])),
            outcomes=site.outcomes,
        )
    else:
        known = " · ".join(filter(None, [title(room), contents(room), *room.notes]))
        reply = Reply(f"{known}\n{exits}", site.outcomes)
    reply.asked, reply.headline, reply.pane = site.dungeon.name, title(room), "map"
    reply.offers = [*trap_offers(room), *(o for t in room.things for o in _offers_for(t, move.new))]
    return reply


def trap_offers(room: Room) -> list[Offer]:
    unknown = any(not trap.known for trap in room.traps)
    return [Offer("/trap", "roll to notice the trap")] if unknown else []


def foe_offer(monster: Thing) -> Offer:
    return Offer(f"/foe {monster.name}", f"face the {monster.name}")


def _offers_for(thing: Thing, new: bool) -> list[Offer]:
    react = Offer(f"/react {thing.name}".strip(), "roll a reaction")
    if thing.kind == "monster":
        return [react, foe_offer(thing)]
    if not new:
        return []
    if thing.id == "faction":
        line = f"/element {quoted(thing.name)} kind:faction"
        return [react, Offer(line, f"keep {thing.name} as a faction")]
    if thing.id == "oracle":
        return [Offer("? ", "put a question to it")]
    return [react] if thing.kind == "npc" or thing.id == "sentient" else []
