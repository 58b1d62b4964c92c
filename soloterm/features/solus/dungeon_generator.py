"""The Solus generator: rooms and corridors to scale, and the doors between them.

A wall is one square thick, and neighbours share it. Every unexplored door keeps a porch of clear
ground behind it, which a new floor must either leave alone or take in, joining the door. So there
is always space for something behind a door.
"""

import re
from collections.abc import Iterator
from itertools import count

from soloterm.features.dungeons.rules import stocking, theming
from soloterm.features.dungeons.rules.hidden import new_trap
from soloterm.features.dungeons.rules.model import Exit, Generator, Room, Site, Thing
from soloterm.rules.dice.source import Dice
from soloterm.rules.maps.geometry import COMPASS, OPPOSITE, Rect, Square, sideways, step
from soloterm.rules.tables.rolling import Drawn, draw

PORCH_DEPTH = 3
_OUTSIDE_DEPTH = 6
_SHORTEST_CORRIDOR = 3


def porch(door: Square, direction: str, depth: int = PORCH_DEPTH) -> Rect:
    left, right = sideways(direction)
    return Rect.around(
        [step(step(door, direction), left), step(step(door, direction, depth), right)]
    )


class Ground:
    """The rooms and doors within reach of one place."""

    def __init__(self, site: Site, level: int, reach: Rect) -> None:
        self.site = site
        self.rooms = site.atlas.near(level, reach.grown(_OUTSIDE_DEPTH + PORCH_DEPTH + 3))
        self._survey()

    def _survey(self) -> None:
        self._walls = [room.floor.grown(1) for room in self.rooms]
        self._porches = [
            (
                room,
                way,
                step(way.at, way.direction),
                porch(way.at, way.direction, _OUTSIDE_DEPTH if way.out else PORCH_DEPTH).grown(1),
            )
            for room in self.rooms
            for way in room.all_exits
            if way.at and way.to is None
        ]

    def fits(self, floor: Rect, entry: Exit | None = None) -> bool:
        """Whether a floor can lie here. Entered by a door, it may take in other rooms' doors."""
        if any(floor.overlaps(walls) for walls in self._walls):
            return False
        joined = set()
        for room, way, inside, kept in self._porches:
            if floor.overlaps(kept):
                if not entry or way.out or not floor.holds(inside) or room.number in joined:
                    return False
                joined.add(room.number)
        return True

    def room_behind(self, door: Square, entry: Exit, width: int, height: int) -> Rect:
        """A floor of this size behind a door, or the largest that fits."""
        sizes = [(w, h) for w in range(1, width + 1) for h in range(1, height + 1)]
        sizes.sort(key=lambda size: (-size[0] * size[1], abs(size[0] - size[1])))
        options = (
            [floor for floor in _floors(door, entry.direction, *size) if self.fits(floor, entry)]
            for size in sizes
        )
        floors = next(filter(None, options))
        flaws = {floor: self._flaws(floor) for floor in floors}
        return self.site.dice.pick([f for f in floors if flaws[f] == min(flaws.values())])

    def _flaws(self, floor: Rect) -> int:
        """How many walls would run beside another instead of sharing it."""
        near, beside = floor.grown(1), floor.grown(2)
        return sum(beside.overlaps(walls) and not near.overlaps(walls) for walls in self._walls)

    def corridor_behind(
        self, door: Square, entry: Exit, length: int, may_turn: bool
    ) -> tuple[Rect, str]:
        """A corridor's floor and heading. It may turn along the wall, and stops where it must."""
        start = step(door, entry.direction)
        runs = {}
        for heading in (entry.direction, *(sideways(entry.direction) if may_turn else ())):
            floors = (Rect.around([start, step(start, heading, n)]) for n in range(length)[::-1])
            runs[heading] = next(floor for floor in floors if self.fits(floor, entry))
        lengths = {heading: floor.width * floor.height for heading, floor in runs.items()}
        ahead = runs[entry.direction]
        arrives = self._room_across(ahead.edge(entry.direction)[0], entry.direction)
        if arrives and lengths[entry.direction] >= _SHORTEST_CORRIDOR:
            return ahead, entry.direction
        longest = [heading for heading in runs if lengths[heading] == max(lengths.values())]
        if entry.direction in longest:
            longest.append(entry.direction)  # straight on is twice as likely as a turn
        heading = self.site.dice.pick(longest)
        return runs[heading], heading

    def build(self, room: Room) -> None:
        """Put a new room on the ground, and join every door that now opens into it."""
        for other, way, inside, _ in self._porches:
            if way.unexplored and room.floor.holds(inside):
                self.site.join(other, way, room)
        if not any(other is room for other in self.rooms):
            self.rooms.append(room)
        self._survey()

    def add_door(
        self, room: Room, spots: list[tuple[Square, str]], may_join: bool = True
    ) -> Exit | None:
        """Open a wall beside one of these floor squares, if there is ground or a room beyond."""
        used = {way.direction for way in room.all_exits}
        options: list[tuple[Exit, Room | None]] = []
        for square, side in spots:
            door = step(square, side)
            if any(way.at and Rect(*door, *door).grown(1).holds(way.at) for way in room.all_exits
                   if way.direction == side):  # fmt: skip
                continue
            other = self._room_across(square, side)
            if self.fits(porch(door, side)) or (may_join and other and not room.leads_to(other)):
                options.append((Exit(side, at=door), other))
        if not options:
            return None
        fresh = [option for option in options if option[0].direction not in used]
        way, other = self.site.dice.pick(fresh or options)
        room.exits.append(way)
        way.to = other.number if other else None
        self._survey()
        return way

    def _room_across(self, square: Square, side: str) -> Room | None:
        beyond = step(square, side, 2)
        return next((room for room in self.rooms if room.floor.holds(beyond)), None)


def wall_spots(floor: Rect) -> list[tuple[Square, str]]:
    """Where a room may have doors: along each side, and off the corners of a long one."""
    spots = []
    for side in COMPASS:
        edge = floor.edge(side)
        spots += [(square, side) for square in (edge[1:-1] or edge)]
    return spots


def _floors(door: Square, direction: str, width: int, height: int) -> Iterator[Rect]:
    """Each way that a floor of this size can lie against a door."""
    inside = step(door, direction)
    across = sideways(direction)[0]
    span, depth = (width, height) if direction in ("north", "south") else (height, width)
    for shift in range(span):
        corner = step(inside, OPPOSITE[across], shift)
        yield Rect.around([corner, step(step(corner, across, span - 1), direction, depth - 1)])


def landing(site: Site, above: Room, width: int, height: int) -> tuple[int, Rect]:
    """Find clear ground for the foot of a stair: right below it, else nearby, else deeper."""
    centre = above.floor.centre
    corners = [centre, *(step(centre, side, far) for far in (8, 16) for side in COMPASS)]
    floors = [Rect(x, y, x + width - 1, y + height - 1) for x, y in corners]
    places = ((level, floor) for level in count(above.level + 1) for floor in floors)
    return next(
        (level, floor) for level, floor in places if Ground(site, level, floor).fits(floor.grown(2))
    )


MOST_DOORS = 8
MAP_ROOM_REACH = 30
_GOAL_CONTENTS = {"location": "special", "encounter": "monster", "object": "treasure"}


def first(site: Site) -> Room:
    """The entrance: the way out is to the south, and it has two doors or more."""
    width, height = room_size(site.dice)
    room = site.new_room("room", 1, Rect(0, 0, width - 1, height - 1))
    room.exits.append(Exit("south", at=(room.floor.centre[0], height), out=True))
    _furnish(site, _build(site, room), room, fewest_doors=2)
    return room


def beyond(site: Site, origin: Room, way: Exit) -> Room:
    """Whatever an unexplored exit leads to."""
    if way.at is None:
        room = site.new_room("room", *landing(site, origin, *room_size(site.dice)))
        site.join(origin, way, room)
        _furnish(site, _build(site, room), room, fewest_doors=1)
        return room
    behind = way.behind or _behind(site, origin, site.dice)
    if behind == "corridor":
        return _corridor(site, origin, way, way.at)
    size = (2, 2) if behind == "stairs" else room_size(site.dice)
    ground = Ground(site, origin.level, Rect(*way.at, *way.at).grown(max(size)))
    room = site.new_room("room", origin.level, ground.room_behind(way.at, way, *size))
    site.join(origin, way, room)
    ground.build(room)
    if behind == "stairs":
        stairs = draw(site.tables, "solus/stairs", site.dice.unseen())
        room.name, room.text = stocking.named(stairs.text, "Stairhead")
        _add_stairs(site, room)
    else:
        _furnish(site, ground, room)
    return room


def hide_passage(site: Site, room: Room) -> None:
    ground = Ground(site, room.level, room.floor)
    way = ground.add_door(room, wall_spots(room.floor), may_join=False)
    if way:
        way.kind = "secret"
    else:
        room.exits.append(Exit("down", "secret"))


def room_size(dice: Dice) -> tuple[int, int]:
    """A d6 for each side, then another for each side that showed a 6."""
    sides = {name: dice.roll(6, f"the room's {name}") for name in ("width", "length")}
    width, length = (
        side + (dice.roll(6, f"more {name}") if side == 6 else 0) for name, side in sides.items()
    )
    return width, length


def _build(site: Site, room: Room) -> Ground:
    ground = Ground(site, room.level, room.floor)
    ground.build(room)
    return ground


def _behind(site: Site, room: Room, dice: Dice) -> str:
    return draw(site.tables, f"solus/behind-{room.kind}", dice).id


def _furnish(site: Site, ground: Ground, room: Room, fewest_doors: int = 0) -> None:
    site.outcomes.append("room")
    counted = re.search(r"\d{1,3}", draw(site.tables, "solus/door-count", site.dice).text)
    doors = min(MOST_DOORS, max(fewest_doors, int(counted[0]) if counted else 0))
    contents = draw(site.tables, "solus/contents", site.dice)
    # A theme that was only guessed from the name does not overrule a player's own dice.
    stands = site.dungeon.story.is_guess and site.dice.is_the_players
    feature = draw(site.tables, "solus/feature", site.dice).text
    if theming.chooses_rooms(site, "solus/feature") and not stands:
        feature = theming.fitting_room(site, room, feature)
    room.name, room.text = stocking.named(feature, "Room")
    for _ in range(doors):
        _hang_door(site, room, ground.add_door(room, wall_spots(room.floor)))
    _stock(site, room, contents)


def _corridor(site: Site, origin: Room, way: Exit, door: Square) -> Room:
    site.outcomes.append("corridor")
    faces = [site.dice.roll(6, "the corridor's length") for _ in range(3)]
    ground = Ground(site, origin.level, Rect(*door, *door).grown(sum(faces)))
    floor, heading = ground.corridor_behind(door, way, sum(faces), origin.kind == "room")
    room = site.new_room("corridor", origin.level, floor)
    room.name = "Corridor"
    room.text = draw(site.tables, "solus/corridor", site.dice.unseen()).text
    site.join(origin, way, room)
    ground.build(room)

    start = step(door, way.direction)
    squares = [step(start, heading, n) for n in range(floor.width * floor.height)]
    sides = [[(square, side) for side in sideways(heading)] for square in squares]
    end = ground.add_door(room, [(squares[-1], heading)]) or ground.add_door(room, sides[-1])
    if end:
        end.kind = "arch"
        _finish_door(site, room, end)
    if len(set(faces)) == 2:
        branch = ground.add_door(room, [spot for pair in sides[1:] for spot in pair])
        if branch:
            branch.behind = "corridor"
            _finish_door(site, room, branch)
            site.outcomes.append("branch")
    doors = [site.dice.roll(6, f"a door in square {n}") == 1 for n in range(1, len(squares) + 1)]
    for spots, has_door in zip(sides, doors, strict=True):
        if has_door:
            _hang_door(site, room, ground.add_door(room, spots))
    if len(set(faces)) == 1:
        _stock(site, room, draw(site.tables, "solus/triple", site.dice))
    return room


def _hang_door(site: Site, room: Room, way: Exit | None) -> None:
    """Roll the type of a door, if there was a place for it."""
    if way:
        drawn = draw(site.tables, "solus/door", site.dice)
        way.kind, way.text = drawn.id, drawn.text
        if way.kind == "secret":
            room.exits.remove(way)
            room.secrets.append(way)
        _finish_door(site, room, way)


def _finish_door(site: Site, room: Room, way: Exit) -> None:
    """A door in a shared wall shows from the other side too."""
    if way.to:
        site.join(room, way, site.atlas.room(way.to))


def _stock(site: Site, room: Room, contents: Drawn) -> None:
    found = stocking.contents_of(contents)
    if "stairs" in found:
        _add_stairs(site, room)
        return
    site.outcomes += found
    if "special" in found:
        _add_special(site, room)
    if "trap" in found:
        room.traps.append(new_trap(site.tables, site.dice))
    if "monster" in found:
        room.things.append(stocking.monster(site, room.level))
    if "treasure" in found:
        room.things.append(stocking.treasure(site, site.dice))
    if _GOAL_CONTENTS.get(site.dungeon.seek) in found:
        stocking.roll_for_goal(site, room)


def _add_stairs(site: Site, room: Room) -> None:
    site.outcomes.append("stairs")
    room.exits.append(Exit("down"))


def _add_special(site: Site, room: Room) -> None:
    drawn = draw(site.tables, "solus/special", site.dice)
    room.things.append(
        Thing("special", drawn.text, stocking.named(drawn.text, "Special")[0], drawn.id)
    )
    if room.kind == "room":  # the special is what the room is, in place of its feature
        room.name, room.text = room.things[-1].name, ""
    if drawn.id == "stairs":
        _add_stairs(site, room)
    elif drawn.id == "way-out":
        room.exits.append(Exit("tunnel", out=True))
    elif drawn.id == "portal":
        earlier = range(1, room.number)
        far = site.atlas.room(site.dice.pick(earlier)) if earlier else None
        site.add_exit(room, Exit("portal"), far if far and not room.leads_to(far) else None)
    elif drawn.id == "map-room":
        for other in site.atlas.near(room.level, room.floor.grown(MAP_ROOM_REACH)):
            for way in other.exits:
                if way.unexplored and way.direction in COMPASS and not way.behind:
                    way.behind = _behind(site, other, site.dice.unseen())
            site.atlas.save(other)


GENERATOR = Generator("rooms", first, beyond, hide_passage, fewest_rooms=12)
