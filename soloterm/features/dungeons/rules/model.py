"""What a dungeon is made of, and its rooms and exits in words.

Campaign files hold these fields by name, so you may add a field but never rename one.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

from soloterm.rules.appearing import Group, Monster
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.source import Dice
from soloterm.rules.maps.geometry import COMPASS, OPPOSITE, Rect, Square
from soloterm.rules.tables.model import Tables

WIDEST = 18
"""No room's bounds span more squares than this, so an index can find the rooms near a place."""

BARS = ("locked", "stuck", "portcullis", "living")
"""The kinds of door that stop the party until the player says they are through."""


PROMISED, ENEMIES, SECRET = "promise", "enemies", "secret"
"""The ids of things: what a rumour spoke of, and two results of an area's dice."""


@dataclass(slots=True)
class Exit:
    """One way from a room. The room at its other end has a twin of it."""

    direction: str  # of the compass, or down, up, portal or tunnel
    kind: str = "open"  # or the id of a door type
    text: str = ""
    at: Square | None = None  # its square of wall, in a dungeon drawn to scale
    to: int | None = None
    out: bool = False  # it leaves the dungeon
    tried: bool = False  # the party has been told what bars it
    passed: bool = False
    behind: str = ""  # room, corridor or stairs, where that is known beforehand
    path: list[Square] = field(default_factory=list)  # a loop's squares, ending at its far area

    @property
    def unexplored(self) -> bool:
        return self.to is None and not self.out

    @property
    def barred(self) -> bool:
        return self.kind in BARS and not self.passed

    @property
    def looks(self) -> str:
        """Its kind, as far as the party can tell."""
        return "door" if self.kind == "trapped" and not (self.tried or self.passed) else self.kind


@dataclass(slots=True)
class Thing:
    """Something that waits in a room until the room is cleared."""

    kind: str  # monster, npc, treasure, object, clue, special or goal
    text: str
    name: str = ""
    id: str = ""
    met: str = ""  # for a monster: peaceful, hostile or beaten
    survivors: list[Sheet] = field(default_factory=list)  # of its last fight
    count: int = 1  # of a monster, how many were first met; of a hoard, its shares of coin
    gold: int = 0  # for a treasure: its worth, apart from the coins that lie with it
    item: str = ""  # for a treasure or an object: what goes into a pack
    worth: int = 0  # what that item sells for
    is_useful: bool = False  # the item does something, so the party may rather keep it

    @property
    def told(self) -> str:
        return f"{self.text} ({self.met})" if self.met else self.text

    @staticmethod
    def monster(group: Group) -> "Thing":
        return Thing("monster", group.text, group.name, count=group.count)

    @property
    def group(self) -> Group:
        """A monster, as the commands for meetings and fights know it."""
        is_hostile = self.met == "hostile" or (not self.met and self.id in (ENEMIES, PROMISED))
        return Group(self.name, self.count, self.text, is_hostile, self.survivors)


@dataclass(slots=True)
class Trap:
    """A trap. It stays in its room for good, and is on the map once known."""

    name: str
    text: str
    known: bool = False


@dataclass(slots=True)
class Room:
    """A room or corridor, measured in 10-foot squares; or an area, which is one square."""

    number: int
    kind: str  # area, room or corridor
    level: int
    floor: Rect
    name: str = ""
    text: str = ""
    exits: list[Exit] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)
    traps: list[Trap] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cleared: bool = False
    found_from: int | None = None
    secrets: list[Exit] = field(default_factory=list)  # doors that join `exits` when found
    searched: bool = False
    this_visit: str = ""  # cleared or restocked, since the party last left the dungeon
    arrivals: list[Thing] = field(default_factory=list)  # restocked, and not yet seen
    times_looted: int = 0  # tells a merge that both copies took the same treasure

    @property
    def all_exits(self) -> list[Exit]:
        """Those that the party knows of, and the secret doors."""
        return [*self.exits, *self.secrets]

    @property
    def bounds(self) -> Rect:
        """Its floor, and the loops that start from it."""
        return Rect.around([*self.floor.corners, *(at for way in self.exits for at in way.path)])

    @property
    def unexplored(self) -> bool:
        return any(way.unexplored for way in self.exits)

    def follows_from(self, earlier: "Room") -> bool:
        """Whether this is the same room, with all that was found, done and noted in `earlier`."""
        is_emptier = self.cleared or self.times_looted > earlier.times_looted
        return earlier._facts(not is_emptier) <= self._facts(not is_emptier)

    def _facts(self, with_things: bool) -> set[object]:
        facts: set[object] = {(self.kind, self.level, self.floor, self.name, self.text)}
        facts.update(self.notes, range(self.times_looted))
        states: list[tuple[object, Mapping[str, object]]] = [
            ("room", {"cleared": self.cleared, "searched": self.searched}),
            *(((trap.name, trap.text), {"known": trap.known}) for trap in self.traps),
        ]
        for way in self.all_exits:
            done = {"tried": way.tried, "passed": way.passed, "found": way in self.exits}
            states.append(((way.direction, way.at), {"to": way.to, **done}))
        for thing in [*self.things, *self.arrivals] if with_things else []:
            states.append(((thing.kind, thing.text), {"met": thing.met}))
        for what, state in states:
            facts.update([what], ((what, key, value) for key, value in state.items() if value))
        return facts

    def leads_to(self, other: "Room") -> bool:
        return any(way.to == other.number for way in self.all_exits)


@dataclass(frozen=True, slots=True)
class Promise:
    """What a rumour says that a dungeon holds. `found` is what the party sees on reaching it."""

    kind: Literal["treasure", "foe", "person", "answer"]
    found: str
    name: str = ""
    worth: int = 0  # of a treasure
    foe: str = ""  # the creature of the bestiary that a foe fights as


@dataclass(slots=True)
class Story:
    """What a dungeon is, and why the party has come."""

    theme: str = ""
    is_guess: bool = False  # only the dungeon's name suggested the theme
    promise: Promise | None = None
    due: int = 0  # the promise is in the first room with this number or a higher one
    room: int = 0  # where the promise turned up


@dataclass(slots=True)
class Dungeon:
    """A dungeon, apart from its rooms."""

    name: str
    using: str  # the id of its generator
    seek: str = ""  # location, encounter or object, until it is found
    volatile: bool = False
    size: int = 0
    here: int | None = None
    trail: list[int] = field(default_factory=list)
    left_on: int = 1  # the story's day when the party last came out
    days_away: int = 0  # before the party last went in
    story: Story = field(default_factory=Story)


class Atlas(Protocol):
    """One dungeon's rooms. Asked twice for a room, it hands out the same object."""

    def room(self, number: int) -> Room: ...

    def near(self, level: int, rect: Rect) -> list[Room]:
        """The rooms whose bounds overlap `rect`, in order of number."""

    def any_unexplored(self) -> bool: ...

    def save(self, room: Room) -> None: ...


@dataclass(frozen=True, slots=True)
class World:
    """Where a campaign's themed rooms, dwellers and finds come from."""

    folder: str = "dungeons"  # of `data/`
    rooms_that_fit: Container[str] = ()  # the ordinary rooms that suit this dungeon's theme
    replaced: Container[str] = ()  # the ids of the tables whose stand-ins must be left as they are


@dataclass(slots=True)
class Site:
    """A dungeon with all it takes to roll more of it, and the outcome ids rolled so far."""

    dungeon: Dungeon
    atlas: Atlas
    dice: Dice
    tables: Tables
    monsters: Sequence[Monster]
    outcomes: list[str] = field(default_factory=list)
    heroes: int = 1  # how many are up, which sets how many monsters appear
    world: World = World()

    def new_room(self, kind: str, level: int, floor: Rect) -> Room:
        self.dungeon.size += 1
        return Room(self.dungeon.size, kind, level, floor)

    def join(self, room: Room, way: Exit, other: Room, arriving: str = "") -> None:
        """Make an exit of `room` lead to `other`, and give `other` its twin."""
        way.to, way.behind = other.number, ""
        direction = OPPOSITE.get(arriving or way.direction, way.direction)
        twins = other.secrets if way in room.secrets else other.exits
        twins.append(replace(way, direction=direction, to=room.number, path=[]))
        self.atlas.save(room)
        self.atlas.save(other)

    def add_exit(self, room: Room, way: Exit, to: Room | None = None, arriving: str = "") -> None:
        room.exits.append(way)
        if to:
            self.join(room, way, to, arriving)


def number_exits(room: Room) -> None:
    """Put a new room's exits in order: the ways on, clockwise from north, then the way in."""
    order = list(COMPASS)
    way_in, *others = room.exits
    others.sort(
        key=lambda way: (
            not way.unexplored,
            order.index(way.direction) if way.direction in order else len(order),
            way.at or (0, 0),
        )
    )
    room.exits = [*others, way_in]


@dataclass(frozen=True, slots=True)
class Generator:
    """Rolls a dungeon one room at a time."""

    id: str
    """What `/set dungeons` and `using:` call it. Campaign files hold it."""
    first: Callable[[Site], Room]
    beyond: Callable[[Site, Room, Exit], Room]
    hide_passage: Callable[[Site, Room], None]
    fewest_rooms: int = 0
    """With fewer rooms than this, a dungeon that has no way on gains a hidden passage."""


FEET = 10
DOOR_NAMES = {
    "door": "door",
    "arch": "archway",
    "locked": "locked door",
    "stuck": "stuck door",
    "portcullis": "portcullis",
    "secret": "secret door",
    "living": "living door",
    "trapped": "trapped door",
}
_OPENED = {"locked": "unlocked door", "stuck": "forced door", "portcullis": "raised portcullis"}
_BEHIND = {"room": "to a room", "corridor": "to a corridor", "stairs": "to stairs"}


def title(room: Room) -> str:
    if room.name == "Corridor":
        return f"Corridor {room.number}"
    return f"Room {room.number}, {room.name}"


def size(room: Room) -> str:
    """A room's size in feet. An area has none."""
    width, height = room.floor.width * FEET, room.floor.height * FEET
    sizes = {"room": f"{width}×{height} ft", "corridor": f"{max(width, height)} ft"}
    return sizes.get(room.kind, "")


def exit_parts(way: Exit) -> tuple[str, str]:
    """What closes an exit, and where it leads. Either may be empty."""
    door = (way.passed and _OPENED.get(way.kind)) or DOOR_NAMES.get(way.looks, "")
    leads = "way out" if way.out else f"to {way.to}" if way.to else _BEHIND.get(way.behind, "")
    return door, leads


def exit_words(way: Exit) -> str:
    """Such as `north, locked door` or `west to 4`."""
    return " ".join(filter(None, (way.direction, *exit_parts(way))))


def exit_list(room: Room, numbers: Iterable[int] = ()) -> str:
    """A room's exits by number: all of them, unless some are named."""
    chosen = numbers or range(1, len(room.exits) + 1)
    return ", ".join(f"{number} {exit_words(room.exits[number - 1])}" for number in chosen)


def contents(room: Room, between: str = " ") -> str:
    """What is still in a room, in a sentence each."""
    traps = [f"Known trap: {trap.name}" if trap.known else "A trap" for trap in room.traps]
    # A special that names its room has been named already, by the title.
    things = [
        thing.told.removeprefix(f"{room.name}: ") if thing.kind == "special" else thing.told
        for thing in room.things
    ]
    phrases = things + traps
    if room.cleared:
        phrases.append("Cleared")
    return between.join(
        phrase if phrase.endswith((".", "!", "?")) else f"{phrase}." for phrase in phrases
    )
