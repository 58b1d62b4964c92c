"""The offers that come before walking on: traps, monsters, spoils, and turning back."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer
from soloterm.features.dungeons.models import StoredAtlas
from soloterm.features.dungeons.rules import promises, stocking
from soloterm.features.dungeons.rules.model import PROMISED, Room, Thing
from soloterm.rules.names import quoted
from soloterm.rules.text import shorten
from soloterm.store.campaign import Db
from soloterm.store.models.state import State
from soloterm.story.fights.commands import foes, resting
from soloterm.story.party.commands.party_state import PartyState, party_state

NOTICE = Offer("/trap", "roll to notice the trap")
ROOMS_IN_A_SHORT_DELVE = 5
"""Until it has seen this many new rooms, treasure alone does not send the party home."""


@dataclass(frozen=True)
class Delve:
    """What has been settled since the party went in. It is forgotten when the party leaves."""

    trouble: str = ""
    """The reason to turn back that the party already had at the entrance."""
    lost: int = 0
    """The health that the party had already lost then."""
    rooms: int = 0
    """How many rooms it knew then."""
    doors: dict[str, bool] = field(default_factory=dict)
    """Whether the party gets through a barred exit, by `door_key`."""
    fled: tuple[int, ...] = ()
    """The rooms where the party gave up a fight."""
    seen: tuple[str, ...] = ()
    """The uids of the threads and elements that have turned up."""
    has_rested: bool = False
    has_its_prize: bool = False
    """The promise was met before this delve, so it is no reason to go home."""


DELVE = State("delve", Delve, passing=True)


def delve(play: Play) -> Delve:
    return DELVE.get(play.db) or Delve()


def begin_delve(play: Play, atlas: StoredAtlas) -> None:
    state, met = party_state(play), promises.is_met(atlas.dungeon.story, atlas)
    begun = Delve(state.reason_to_turn_back, _lost(state), atlas.dungeon.size, has_its_prize=met)
    DELVE.set(play.db, begun)


def _lost(state: PartyState) -> int:
    return sum(sheet.lost for sheet in state.wounded)


def door_key(room: Room, number: int) -> str:
    return f"{room.number}/{number}"


def settle_door(db: Db, room: Room, number: int, opens: bool) -> None:
    now = DELVE.get(db) or Delve()
    DELVE.set(db, replace(now, doors=now.doors | {door_key(room, number): opens}))


def _has_a_way_on(room: Room, now: Delve, not_down: bool) -> bool:
    ways = ((n, w) for n, w in enumerate(room.exits, 1) if not (not_down and w.direction == "down"))
    return any(way.unexplored and now.doors.get(door_key(room, n), True) for n, way in ways)


def _is_too_strong(play: Play, monster: Thing) -> bool:
    return monster.id != PROMISED and foes.outmatches(play, monster.group)


def elsewhere(
    play: Play, atlas: StoredAtlas, here: Room, only_safe: bool = False, not_down: bool = False
) -> Offer | None:
    """The offer of a known room that has more to do. One without monsters is preferred."""
    now, story = delve(play), atlas.dungeon.story
    guarded = None
    is_waiting = story.room not in (0, here.number, *now.fled) and not only_safe
    if is_waiting and not promises.is_met(story, atlas):
        threats = stocking.threats_in(atlas.room(story.room))
        label = f"back to room {story.room}, for what you came for"
        if fought := next((each for each in threats if each.survivors), None):
            label = f"back to room {story.room}, to face the {fought.name} again"
        guarded = Offer(f"/go room:{story.room}", label)
        if not any(_is_too_strong(play, m) for m in threats):
            return guarded
    for room in atlas.with_unexplored_exits():
        if room.number not in (here.number, *now.fled) and _has_a_way_on(room, now, not_down):
            label = f"back to room {room.number}, which has a way on"
            if not stocking.threats_in(room):
                return Offer(f"/go room:{room.number}", label)
            guarded = guarded or Offer(f"/go room:{room.number}", f"{label} past its monsters")
    return None if only_safe or not_down else guarded


def _turning_back(play: Play, atlas: StoredAtlas, is_safe: bool) -> Iterator[Offer]:
    """A rest or the way out, if the party is worse off than it chose to be at the entrance."""
    state, now = party_state(play), delve(play)
    if atlas.dungeon.size - now.rooms < ROOMS_IN_A_SHORT_DELVE:
        state = replace(state, is_laden=False)
    reason = state.reason_to_turn_back
    if reason and (reason != now.trouble or _lost(state) > now.lost):
        if is_safe and not now.has_rested and _needs_only_a_rest(play, state):
            yield Offer("/rest short", "rest for an hour: the party is hurt")
        yield Offer("/leave", f"{'head home' if is_safe else 'retreat'}: {reason}")
    elif is_safe and not now.has_its_prize and promises.is_met(atlas.dungeon.story, atlas):
        yield Offer("/leave", "head home: you have what you came for")


def going_home(play: Play) -> Iterator[Offer]:
    """The way out, for any reason at all. It follows the ways on, unless it has come first."""
    if reason := party_state(play).reason_to_turn_back:
        yield Offer("/leave", f"head home: {reason}")


def _needs_only_a_rest(play: Play, state: PartyState) -> bool:
    if not state.is_hurt or state.fallen or state.is_unlit or state.is_laden:
        return False
    hurt = resting.helped_by_a_short_rest(play)
    return any(resting.healing(play, resting.Rest(hurt, is_short=True), each) for each in hurt)


def _facing(play: Play, atlas: StoredAtlas, room: Room) -> Iterator[Offer]:
    """How to deal with monsters. A party that has fled, or is outmatched, goes another way."""
    threats = stocking.threats_in(room)
    if room.number in delve(play).fled:
        yield elsewhere(play, atlas, room) or Offer("/leave", "retreat: there is no other way on")
    for monster in threats:
        talks = not (foes.is_mindless(monster.name) or foes.is_animal(monster.name))
        if talks and not monster.met:
            yield reaction(monster)
        if _is_too_strong(play, monster) and (away := elsewhere(play, atlas, room, only_safe=True)):
            yield Offer(away.line, f"slip away from the {monster.name}: you are outmatched")
        yield foes.offer_to_face(play, monster.group)
        if not talks and atlas.dungeon.trail:
            yield Offer("/back", "flee the way you came")


def reaction(thing: Thing) -> Offer:
    return Offer(f"/react {thing.name}".strip(), "roll a reaction")


def stealing(room: Room) -> Iterator[Offer]:
    for keeper in stocking.keepers_in(room)[:1]:
        yield Offer("/loot", f"take the treasure, and anger the {keeper.name}")


def closing_the_thread(atlas: StoredAtlas) -> Iterator[Offer]:
    thread = atlas.thread if promises.is_met(atlas.dungeon.story, atlas) else None
    if thread and thread.status == "active":
        yield Offer(f"/resolve {quoted(thread.name)}", f"close “{shorten(thread.name, 40)}”")


def offers(play: Play, atlas: StoredAtlas, room: Room) -> list[Offer]:
    """What the party should do in its room before it explores any further."""
    found = [NOTICE] if any(not trap.known for trap in room.traps) else []
    if stocking.threats_in(room):
        return [*found, *_turning_back(play, atlas, is_safe=False), *_facing(play, atlas, room)]
    if stocking.keepers_in(room):
        is_what_they_came_for = any(each.id == PROMISED for each in stocking.hoards_in(room))
        found += stealing(room) if is_what_they_came_for else ()
    elif stocking.hoards_in(room):
        found.append(Offer("/loot", "take the treasure"))
    elif tools := stocking.takeable(room):
        found.append(Offer("/loot", f"take the {tools[0].item}"))
    return [*found, *closing_the_thread(atlas), *_turning_back(play, atlas, is_safe=True)]
