"""Dungeons in memory, a wanderer to explore them, and what must be true of any dungeon."""

import random
from collections import Counter
from dataclasses import replace

from soloterm.content.bundled import Bundled
from soloterm.features.dungeons import models
from soloterm.features.dungeons.rules import walking
from soloterm.features.dungeons.rules.model import WIDEST, Dungeon, Site
from soloterm.features.dungeons.views import whereabouts
from soloterm.rules.appearing import Monster
from soloterm.rules.dice.source import Dice
from soloterm.rules.maps.geometry import step

MONSTERS = (Monster("Rat", 0.5), Monster("Orc", 1), Monster("Ogre", 4), Monster("Dragon", 9))


class MemoryAtlas:
    def __init__(self):
        self.rooms = {}

    def room(self, number):
        return self.rooms[number]

    def near(self, level, rect):
        return [r for r in self.rooms.values() if r.level == level and r.bounds.overlaps(rect)]

    def any_unexplored(self):
        return any(room.unexplored for room in self.rooms.values())

    def save(self, room):
        self.rooms[room.number] = room


def new_site(using, seed=0, seek=""):
    dice = Dice(random.Random(seed))
    return Site(Dungeon("Test", using, seek), MemoryAtlas(), dice, Bundled(), MONSTERS)


def typed(site, *faces):
    """The site, ready to take these faces."""
    site.dice = Dice(random.Random(1), map(str, faces))
    site.outcomes = []
    return site


def explore(using, seed, size, seek=""):
    """Wander as a player might: on through a new exit, or back to a room that has one."""
    site = new_site(using, seed, seek)
    choice = random.Random(seed).choice
    walking.enter(site)
    while site.dungeon.size < size and site.atlas.any_unexplored():
        room = walking.here(site)
        if not room.unexplored or choice(range(4)) == 0:
            room = choice([each for each in site.atlas.rooms.values() if each.unexplored])
            walking.travel(site, room)
        walking.go(site, choice([way for way in room.exits if way.unexplored]))
    return site


def assert_sound(rooms):
    """Every room is reachable, none overlap, and exits agree from both sides."""
    by_number = {room.number: room for room in rooms}
    assert sorted(by_number) == list(range(1, len(rooms) + 1))

    reached, ahead = set(), [1]
    while ahead:
        number = ahead.pop()
        reached.add(number)
        ahead += {way.to for way in by_number[number].exits if way.to} - reached
    assert reached == set(by_number)

    floors = [(room.level, at) for room in rooms for at in room.floor.squares()]
    floors += [(r.level, at) for r in rooms for way in r.exits for at in way.path[:-1]]
    assert len(floors) == len(set(floors))
    walls = {
        (room.level, at)
        for room in rooms
        for at in room.floor.grown(1).squares()
        if room.kind != "area" and not room.floor.holds(at)
    }
    assert not walls & set(floors)

    ways = Counter((r.number, w.to, w.kind, w.at) for r in rooms for w in r.exits if w.to)
    assert ways == Counter({(b, a, kind, at): n for (a, b, kind, at), n in ways.items()})
    for room in rooms:
        assert max(room.bounds.width, room.bounds.height) <= WIDEST
        for way in room.all_exits:
            assert way.to != room.number
            if way.at:
                assert room.floor.holds(step(way.at, way.direction, -1))
                beyond = step(way.at, way.direction)
                if way.to:
                    assert by_number[way.to].floor.holds(beyond)
                else:
                    assert (room.level, beyond) not in walls


def put_in_room(game, *things, **fields):
    """Leave only these things in the party's room, with no trap."""
    with game.store.writing() as db:
        atlas = models.current(db)
        room = atlas.room(atlas.dungeon.here)
        atlas.save(replace(room, things=list(things), traps=[], **fields))


def way_on(game, rng):
    """Walk to a room with an unexplored exit, and return the line that takes it."""
    while not (room := game.view(whereabouts).room).unexplored:
        reopen = f"/dungeon {game.view(whereabouts).dungeon.name} seek:object"
        game.play(next((o.line for o in game.offers() if o.line.startswith("/go")), reopen))
    number, way = rng.choice([(n, way) for n, way in enumerate(room.exits, 1) if way.unexplored])
    if way.barred and not way.tried:
        game.play(f"/go {number}")
    return f"/go {number}"


def wander(game, size, rng):
    """Explore the current dungeon until it has this many rooms."""
    while game.view(whereabouts).dungeon.size < size:
        game.play(way_on(game, rng))
