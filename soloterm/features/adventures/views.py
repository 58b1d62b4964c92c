"""What a campaign remembers of its adventures. It holds nothing that the player has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from soloterm.features.adventures.rules.leads import Lead, Way
from soloterm.features.adventures.rules.parts import Kind, Role
from soloterm.rules.text import counted
from soloterm.store.campaign import Db
from soloterm.store.models.state import State
from soloterm.store.query_cache import until_changed
from soloterm.story.scenes.views import RECAP_LINES


@dataclass
class Seen:
    """A part that has been entered."""

    title: str
    key: str
    """What /go takes to return to it."""
    role: Role
    came_from: str = ""
    """The address of the part from which it was first entered."""
    visits: int = 0
    shown: int = 0
    """How many of its steps have been shown."""
    unread: int = 0
    """How many of the referee's paragraphs are still hidden."""
    has_fled: bool = False
    """The heroes ran from a fight here, so its treasure is not theirs for the taking."""
    ways: list[Way] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)


@dataclass
class Adventure:
    """One book in play. Parts are known by their addresses."""

    title: str
    book: str
    kind: Kind
    chapter: str = ""
    seen: dict[str, Seen] = field(default_factory=dict)
    trail: list[str] = field(default_factory=list)
    """The latest parts walked through, ending with the one where the heroes are."""
    onward: str = ""
    """What a bare /go does, in words, or nothing once there is nowhere to go."""
    following: str = ""
    """The address of the part that a bare /go enters in a module."""
    dice: str = ""
    """The dice that move along a track of prompts."""

    @property
    def here(self) -> Seen:
        return self.seen[self.trail[-1]]

    @property
    def is_over(self) -> bool:
        has_a_way_on = any(not way.is_an_aside for way in self.ways_on())
        return not (self.onward or self.here.unread or has_a_way_on)

    def ways_on(self) -> list[Way]:
        """The ways from here. A gamebook may return to a passage, so it keeps those it has seen."""
        if self.kind == "module":
            return [way for way in self.here.ways if way.address not in self.seen]
        return sorted(self.here.ways, key=self._times_taken)

    def listed_ways(self) -> list[Way]:
        """The ways in the order of their offers. The one with no key follows the book's order."""
        ways = self.ways_on()
        exits = [way for way in (*ways, *self.ways_left()[:3]) if way.is_an_exit and way.address]
        is_named = any(way.address == self.following for way in exits)
        is_sent_on = is_named or (self.kind == "cards" and bool(exits))
        onward = [Way("", self.onward, self.following)] if self.onward and not is_sent_on else []
        others = sorted((w for w in ways if not w.is_an_exit), key=lambda way: way.is_an_aside)
        return [*exits, *onward, *others]

    def _times_taken(self, way: Way) -> int:
        return self.seen[way.address].visits if way.address in self.seen else 0

    def ways_left(self) -> list[Way]:
        """The exits that were passed by in a module's other parts, the latest first."""
        has_ended = self.here.role == "ending" or (self.here.role == "notes" and not self.onward)
        parts = reversed(self.seen.values()) if self.kind == "module" and not has_ended else ()
        taken = {*self.seen, *(way.address for way in self.here.ways)}
        ways = (way for part in parts for way in part.ways if way.is_an_exit)
        return list({way.address: way for way in ways if way.address not in taken}.values())


@dataclass
class Adventures:
    begun: dict[str, Adventure] = field(default_factory=dict)
    """By title."""
    current: str = ""
    """The title of the one that is being played. It is empty after /leave."""


def _in_words(kept: Adventures) -> str:
    each = (f"{a.title}, at {a.here.title}" for a in kept.begun.values())
    return "; ".join(each)


ADVENTURES = State("adventures", Adventures, called="the way through an adventure", words=_in_words)


@until_changed
def adventures(db: Db) -> Adventures:
    """For reading only. To change one, take a copy from `ADVENTURES.get`."""
    return ADVENTURES.get(db) or Adventures()


def current(db: Db) -> Adventure | None:
    kept = adventures(db)
    return kept.begun.get(kept.current)


@dataclass(frozen=True, slots=True)
class Stop:
    """One line of the way walked. `branch` draws the lines that lead to it."""

    branch: str
    part: Seen
    is_here: bool


def way_walked(adventure: Adventure) -> list[Stop]:
    """Every part seen, each under the one that led to it. Only a side trip is indented."""
    after: dict[str, list[str]] = {}
    for address, part in adventure.seen.items():
        after.setdefault(part.came_from, []).append(address)
    stops, waiting = [], [(address, "", "") for address in reversed(after.get("", []))]
    while waiting:
        address, branch, indent = waiting.pop()
        stops.append(Stop(branch, adventure.seen[address], address == adventure.trail[-1]))
        if following := after.get(address):
            *side_trips, last = following
            waiting.append((last, indent, indent))
            waiting += [(each, f"{indent}├─", f"{indent}│ ") for each in reversed(side_trips)]
    return stops


@RECAP_LINES.add
def _in_the_recap(db: Db) -> Iterator[tuple[str, str]]:
    if (adventure := current(db)) and not adventure.is_over:
        seen = counted(len(adventure.seen), "part")
        yield "Book", f"{adventure.title}: at {adventure.here.title}, with {seen} seen."
