"""Moving through a dungeon. Only an unexplored exit rolls anything."""

from dataclasses import dataclass
from functools import cache

from soloterm.features.dungeons.rules import model, promises, stocking
from soloterm.features.dungeons.rules.hidden import new_trap, reveal_secrets
from soloterm.features.dungeons.rules.model import PROMISED, Exit, Generator, Room, Site
from soloterm.features.dungeons.rules.one_page import ONE_PAGE, ONE_PAGE_1_6
from soloterm.rules.errors import Refusal
from soloterm.rules.features import choices_for

LONGEST_TRAIL = 50


@dataclass(frozen=True, slots=True)
class Move:
    """Where the party stands after a move, and what it met on the way."""

    room: Room
    new: bool = False
    barred_by: Exit | None = None
    hidden_passage: bool = False


@cache
def generators() -> dict[str, Generator]:
    """Every generator, by id."""
    others = (feature.load("dungeon_generator") for feature in choices_for("dungeons").values())
    found = [ONE_PAGE, ONE_PAGE_1_6, *(each.GENERATOR for each in others if each)]
    return {generator.id: generator for generator in found}


def here(site: Site) -> Room:
    if site.dungeon.here is None:
        raise Refusal(f"You are outside {site.dungeon.name}.")
    return site.atlas.room(site.dungeon.here)


def enter(site: Site) -> Move:
    """Start in room 1, which is rolled on the first visit."""
    new = site.dungeon.size == 0
    room = generators()[site.dungeon.using].first(site) if new else site.atlas.room(1)
    if new:
        model.number_exits(room)
        site.atlas.save(room)
    leave(site)
    site.dungeon.here = 1
    return Move(room, new, hidden_passage=keep_open(site, room))


def find_exit(room: Room, wanted: str) -> Exit:
    """The exit with this number or direction."""
    word = wanted.casefold()
    numbered = dict(enumerate(room.exits, 1))
    found = [
        number
        for number, way in numbered.items()
        if word == str(number)
        or (word and way.direction.startswith(word))
        or (word == "out" and way.out)
    ]
    if len(found) == 1:
        return numbered[found[0]]
    if found:
        raise Refusal(f"More than one exit leads that way. Choose: {model.exit_list(room, found)}.")
    raise Refusal(f"Room {room.number} has no exit {wanted[:40]}. Exits: {model.exit_list(room)}.")


def go(site: Site, way: Exit) -> Move:
    """Take any exit but a way out. A barred or trapped one stops the party the first time."""
    origin = here(site)
    if way.barred and not way.tried:
        way.tried = True
        site.outcomes.append(way.kind)
        site.atlas.save(origin)
        return Move(origin, barred_by=way)
    if way.kind == "trapped" and not (way.tried or way.passed):
        return _stop_at_trap(site, origin, way)
    way.passed = True
    new = way.to is None
    if way.to is None:
        room = generators()[site.dungeon.using].beyond(site, origin, way)
        room.found_from = origin.number
        promises.place(site, room)
        model.number_exits(room)
    else:
        room = site.atlas.room(way.to)
        for twin in room.exits:
            twin.passed |= twin.to == origin.number and twin.at == way.at
    site.atlas.save(origin)
    site.atlas.save(room)
    travel(site, room)
    return Move(room, new, hidden_passage=new and keep_open(site, room))


def _stop_at_trap(site: Site, room: Room, way: Exit) -> Move:
    """Put a door's trap on this side of it, to be noticed or set off before anyone is through."""
    way.tried = True
    room.traps.append(new_trap(site.tables, site.dice.unseen()))
    site.outcomes.append("trapped")
    site.atlas.save(room)
    if way.to:
        other = site.atlas.room(way.to)
        for twin in other.exits:
            twin.tried |= twin.at == way.at
        site.atlas.save(other)
    return Move(room, barred_by=way)


def travel(site: Site, room: Room) -> Move:
    """Go straight to a known room. The party has walked to each before, so no door stops them."""
    origin = here(site)
    _pass_through(site, origin)
    site.dungeon.trail = [*site.dungeon.trail, origin.number][-LONGEST_TRAIL:]
    site.dungeon.here = room.number
    return Move(room)


def first_stop(site: Site, goal: Room) -> Room:
    """The first room on the way to a known one that something has moved into, or else that one.

    The way is the one by which the rooms were found. A room is always found from an earlier one.
    """
    back, on = [here(site)], [goal]
    while back[-1].number != on[-1].number:
        later = back if back[-1].number > on[-1].number else on
        later.append(site.atlas.room(later[-1].found_from or 1))
    way = [*back, *reversed(on[:-1])][1:]
    return next((room for room in way if room.arrivals), goal)


def room_behind_party(site: Site) -> int | None:
    """Where going back leads: along the trail, and after that towards the entrance."""
    return site.dungeon.trail[-1] if site.dungeon.trail else here(site).found_from


def _is_far(site: Site, number: int) -> bool:
    return all(way.to != number for way in here(site).exits)


def back(site: Site) -> Move:
    number = room_behind_party(site)
    if number is None:
        raise Refusal("This is where you came in. /leave takes you outside.")
    stop = first_stop(site, site.atlas.room(number)) if _is_far(site, number) else None
    trail = site.dungeon.trail[: None if stop and stop.number != number else -1]
    move = travel(site, stop or site.atlas.room(number))
    site.dungeon.trail = trail
    return move


def leave(site: Site) -> None:
    if site.dungeon.here is not None:
        _pass_through(site, here(site))
    site.dungeon.here, site.dungeon.trail = None, []


def keep_open(site: Site, room: Room) -> bool:
    """Add a hidden passage if an unfinished dungeon has no unexplored exit. True if it did."""
    dungeon = site.dungeon
    generator = generators()[dungeon.using]
    is_owed = dungeon.story.promise and not dungeon.story.room
    unfinished = is_owed or dungeon.seek or dungeon.size < generator.fewest_rooms
    if not unfinished or site.atlas.any_unexplored():
        return False
    reveal_secrets(site, room)
    if not room.unexplored:
        generator.hide_passage(site, room)
    site.atlas.save(room)
    site.outcomes.append("hidden-passage")
    return True


def _pass_through(site: Site, room: Room) -> None:
    """A room that is left has no unknown traps, and is cleared if only the beaten remain.

    A person whom the party came for goes along with it, and so does an answer.
    """
    along = [each for each in room.things if each.id == PROMISED and each.kind in ("npc", "goal")]
    if along and not stocking.threats_in(room):
        room.things = [thing for thing in room.things if thing not in along]
        room.notes += [f"Found here: {thing.name or thing.text}" for thing in along]
        site.atlas.save(room)
    if stocking.removable(room) and stocking.is_dealt_with(room):
        stocking.clear(site, room)
    for trap in room.traps:
        if not trap.known:
            trap.known = True
            site.atlas.save(room)
