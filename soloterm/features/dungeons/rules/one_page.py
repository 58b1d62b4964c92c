"""The One Page dungeon, which calls its rooms areas. It rolls five d6 for each, or four in 1.6.

Each area has one square of a lattice, and each open exit keeps the next square free.
"""

from collections import deque
from dataclasses import replace
from functools import partial
from itertools import count

from soloterm.features.dungeons.rules import stocking, theming
from soloterm.features.dungeons.rules.hidden import new_trap
from soloterm.features.dungeons.rules.model import (
    ENEMIES,
    SECRET,
    Exit,
    Generator,
    Room,
    Site,
    Thing,
)
from soloterm.features.dungeons.rules.stocking import monster, roll_for_goal
from soloterm.rules.appearing import meet_one
from soloterm.rules.maps.geometry import COMPASS, Rect, Square, step
from soloterm.rules.tables.rolling import Drawn, draw

LONGEST_LOOP = 3


class Lattice:
    """The squares around one place, and which of them are taken or kept for an exit."""

    def __init__(self, site: Site, level: int, at: Square) -> None:
        self.site = site
        self.at = at
        rooms = site.atlas.near(level, Rect(*at, *at).grown(LONGEST_LOOP + 1))
        self.areas = {room.floor.centre: room for room in rooms}
        self.taken = {at, *self.areas}
        for square, room in self.areas.items():
            for way in room.exits:
                if way.direction in COMPASS:
                    self.taken.update([step(square, way.direction), *way.path])

    def space_round(self, square: Square) -> int:
        return sum(step(square, side) not in self.taken for side in COMPASS)

    def open_exit(self, room: Room, way: Exit) -> None:
        """Add `way` on a free side. With none free, join a neighbour, or else make it stairs."""
        free = [side for side in _spare(room) if step(self.at, side) not in self.taken]
        if free:
            roomy = [side for side in free if self.space_round(step(self.at, side)) >= 2]
            way.direction = self.site.dice.pick(roomy or free)
            self.taken.add(step(self.at, way.direction))
        elif way.out:
            way.direction = "up"
        elif way.kind == "open" and self._loop(room):
            return
        room.exits.append(way)

    def join_known(self, room: Room) -> None:
        """Add an exit to a known area: on the map if a way can be found, or else under it."""
        if not self._loop(room):
            others = [other for other in self.areas.values() if other is not room]
            known = [other for other in others if not room.leads_to(other)] or others
            other = self.site.dice.pick(known or [self.site.atlas.room(room.number - 1)])
            self.site.add_exit(room, Exit("tunnel"), other)

    def _loop(self, room: Room) -> bool:
        """Join the nearest area that free squares lead to, preferring a new neighbour."""
        routes: list[tuple[Room, str, str, list[Square]]] = []
        ahead: deque[tuple[str, str, list[Square]]] = deque((s, s, []) for s in _spare(room))
        seen = set(self.taken)
        while ahead:
            first, heading, path = ahead.popleft()
            square = step(path[-1] if path else self.at, heading)
            if square in self.areas and square != self.at:
                routes.append((self.areas[square], first, heading, path))
            elif square not in seen and len(path) < LONGEST_LOOP:
                seen.add(square)
                ahead.extend((first, side, [*path, square]) for side in COMPASS)
        if not routes:
            return False
        other, first, heading, path = min(routes, key=lambda route: room.leads_to(route[0]))
        self.taken.update(path)
        loop = [*path, other.floor.centre] if path else []
        self.site.add_exit(room, Exit(first, path=loop), other, heading)
        return True


def _spare(room: Room) -> list[str]:
    used = {way.direction for way in room.exits}
    return [side for side in COMPASS if side not in used]


def place_beyond(site: Site, room: Room, way: Exit) -> tuple[int, Square]:
    """The level and square of the area that an unexplored exit leads to."""
    at = room.floor.centre
    if way.direction in COMPASS:
        return room.level, step(at, way.direction)
    below = (
        (level, square)
        for level in count(room.level + 1)
        for square in (at, *(step(at, side, 3) for side in COMPASS))
    )
    return next(
        (level, to) for level, to in below if not site.atlas.near(level, Rect(*to, *to).grown(1))
    )


COLUMNS = ("location", "encounter", "object", "special")
_TABLES = {column: f"one-page/{column}" for column in COLUMNS}
WAY_OUT_ON = 4
WAYS_ON = {"dead-end": 0, "two-exits": 1, "three-exits": 2, "loop": 1, "maybe-out": 1}
_EARNS_GOAL = {"location": "specialised", "encounter": "unique", "object": "rare"}
_KINDS = {"encounter": "npc", "object": "object", "special": "special"}

_TABLES_1_6 = {column: f"one-page-1.6/{column}" for column in ("location", "encounter", "object")}


def first(site: Site, tables: dict[str, str] = _TABLES) -> Room:
    """The entrance: no exits die, and three exits, one of them the way out."""
    room = site.new_room("area", 1, Rect(0, 0, 0, 0))
    room.exits.append(Exit("south", out=True))
    if furnish(site, room, tables):
        roll_for_goal(site, room)
    lattice = Lattice(site, 1, (0, 0))
    for _ in range(2):
        lattice.open_exit(room, Exit("down"))
    return room


def beyond(
    site: Site,
    origin: Room,
    way: Exit,
    tables: dict[str, str] = _TABLES,
    exits_table: str = "one-page/exits",
) -> Room:
    """The area that an unexplored exit leads to."""
    level, at = place_beyond(site, origin, way)
    room = site.new_room("area", level, Rect(*at, *at))
    site.join(origin, way, room)
    earned = furnish(site, room, tables)
    exits = draw(site.tables, exits_table, site.dice)
    if earned:
        roll_for_goal(site, room)
    lattice = Lattice(site, level, at)
    if exits.id == "loop":
        lattice.join_known(room)
    for _ in range(WAYS_ON[exits.id]):
        lattice.open_exit(room, Exit("down"))
    if exits.id == "maybe-out":
        out = site.dice.roll(6, "a way out") >= WAY_OUT_ON
        lattice.open_exit(room, Exit("down", out=out))
        if out:
            site.outcomes.append("way-out")
    return room


def hide_passage(site: Site, room: Room) -> None:
    Lattice(site, room.level, room.floor.centre).open_exit(room, Exit("down", "secret"))


def furnish(site: Site, room: Room, tables: dict[str, str]) -> bool:
    """Roll the table of each column, and say whether they earn the goal d6."""
    rolled = {column: draw(site.tables, table, site.dice) for column, table in tables.items()}
    site.outcomes += [drawn.id for drawn in rolled.values() if drawn.id != "none"]
    location = rolled["location"]
    names = f"one-page/{location.id}-name"
    row = draw(site.tables, names, site.dice.unseen()).text
    if location.id != "transitional" and theming.chooses_rooms(site, names):
        row = theming.fitting_room(site, room, row, location.id)
    room.name, _, described = row.partition(": ")
    is_the_players = tables["location"] in site.world.replaced or names in site.world.replaced
    room.text = f"{location.text} {described}".strip() if is_the_players else described
    for column, kind in _KINDS.items():
        if column in rolled and rolled[column].id != "none":
            _put(site, room, kind, rolled[column], tables[column] in site.world.replaced)
    seek = site.dungeon.seek
    return bool(seek) and rolled[seek].id == _EARNS_GOAL[seek]


def _put(site: Site, room: Room, kind: str, drawn: Drawn, in_own_words: bool) -> None:
    """Add what one column stands for. The row of a player's stand-in is left in its own words."""
    if drawn.id == "trap":
        room.traps.append(new_trap(site.tables, site.dice.unseen()))
    elif drawn.id == ENEMIES:
        room.things.append(replace(monster(site, room.level, drawn.text), id=ENEMIES))
    elif drawn.id == "unique":
        label = drawn.text if in_own_words else "One of a kind"
        met = meet_one(site.monsters, room.level, site.dice, label)
        quirk = theming.draw_row(site, "found-quirk").text
        room.things.append(Thing.monster(replace(met, text=f"{met.text}, {quirk}")))
    elif in_own_words:
        kinds = {"treasure": "treasure", "rare": "treasure", "obstacle": "special"}
        room.things.append(Thing(kinds.get(drawn.id, kind), drawn.text))
    else:
        room.things.append(_in_particular(site, room, drawn))


def _in_particular(site: Site, room: Room, drawn: Drawn) -> Thing:
    """The very stranger, clue, tool or other thing that a column's row stands for."""
    match drawn.id:
        case "npc":
            name = draw(site.tables, "soloterm/name", site.dice.unseen()).text
            who = theming.draw_row(site, "found-stranger").text
            return Thing("npc", f"Stranger: {name}, {who}", name)
        case "clue":
            return stocking.new_find(site, "clue", "clue", "Clue")
        case "tool":
            return stocking.new_find(site, "tool", "object", "Tool")
        case "treasure":
            return stocking.treasure(site, site.dice.unseen())
        case "secret":
            return Thing("special", drawn.text, id=SECRET)
        case "enhanced" if any(thing.id == ENEMIES for thing in room.things):
            return stocking.new_find(site, "advantage", "clue", "Worse than usual")
        case "rare":
            return stocking.new_find(site, "rarity", "treasure", "Rare find")
        case "enhanced" if stocking.takeable(room):
            return stocking.new_find(site, "rarity", "treasure", "Rare find")
    return Thing("special", f"Obstacle: {theming.draw_row(site, 'found-obstacle').text}")


def first_1_6(site: Site) -> Room:
    """One Page 1.6 also rolls a look and a use for the whole dungeon."""
    room = first(site, _TABLES_1_6)
    looks, use = (
        draw(site.tables, f"one-page-1.6/{table}", site.dice).text.lower()
        for table in ("details", "actions")
    )
    room.text += f" The whole place looks {looks}, and is used to {use}."
    return room


_beyond_1_6 = partial(beyond, tables=_TABLES_1_6, exits_table="one-page-1.6/exits")
ONE_PAGE = Generator("areas", first, beyond, hide_passage)
ONE_PAGE_1_6 = Generator("areas-1.6", first_1_6, _beyond_1_6, hide_passage)
