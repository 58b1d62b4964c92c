"""Where a chart of places and passages meets a game's rules for travel.

The feature that draws charts and the games that roll for a journey never import each other. A game
adds a `Navigator`, and the feature that draws charts adds a `ChartKeeper`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer, Preview, Reply
from soloterm.rules.features import Hook
from soloterm.store.campaign import Db
from soloterm.store.models.features_in_use import features_in_use


@dataclass(frozen=True)
class Zone:
    """How many settlements and passages a new chart has, in one part of the game's world."""

    settlements: int
    passages: int


@dataclass(frozen=True)
class CourseRoll:
    """The roll for following known passages. `entry` is the uid of its entry in the journal."""

    entry: str
    arrives: bool


@dataclass(frozen=True)
class Expedition:
    """An open track for a journey with no passage. `route` is a text that the chart gave it."""

    name: str
    route: str
    boxes: int
    offers: Sequence[Offer] = ()


class Navigator:
    """A game's rules for maps. This one is for a game that has none, where travel needs no roll."""

    is_in_force = False
    has_moves = False
    """Whether the game rolls for a course, and keeps a track for an expedition."""

    def __init__(self, db: Db) -> None:
        self.db = db

    def map_kind(self) -> str:
        """The kind of map that the game's books ask for, if they do."""
        return ""

    def zones(self, kind: str) -> Mapping[str, Zone]:
        """The parts of the world in which a chart of this kind can lie, the usual one first."""
        return {}

    def roll_words(self, play: Play, kind: str, what: str) -> str:
        """A new chart's `name` or `trouble`, if the game has tables for it."""
        return ""

    def preview_course(self, play: Play, goal: str, adds: str, who: str) -> Preview:
        raise NotImplementedError

    def set_course(self, play: Play, goal: str, adds: str, who: str) -> Reply:
        raise NotImplementedError

    def last_course(self, play: Play) -> CourseRoll | None:
        """The newest move, if it was a roll for a course."""
        return None

    def expeditions(self, play: Play | None = None) -> list[Expedition]:
        """Those that are under way. Given a `play`, each comes with its next moves."""
        return []

    def ask_for_a_rank(self, line: str) -> Reply:
        """Ask how hard an expedition is, and then play `line` again with the answer."""
        raise NotImplementedError

    def begin_expedition(self, play: Play, name: str, route: str, rank: str) -> str:
        """Start its track, and give the rank's whole name."""
        raise NotImplementedError


@dataclass(frozen=True)
class ChartHere:
    """The chart that the heroes are on. `place` is the name of the place where they are."""

    name: str
    zone: str
    place: str


class ChartKeeper:
    """What a game may ask of the charts, and tell them."""

    def here(self, db: Db) -> ChartHere | None:
        raise NotImplementedError

    def end_expedition(self, play: Play, name: str, route: str) -> Reply | None:
        """An expedition has reached its end. One that the player began by hand has no `route`."""
        raise NotImplementedError

    def after_a_reroll(self, play: Play) -> None:
        """The last move has new dice, so a course that arrived may now be a miss."""
        raise NotImplementedError


NAVIGATORS: Hook[type[Navigator]] = Hook("commands")
CHART_KEEPERS: Hook[type[ChartKeeper]] = Hook("commands")


def navigator(db: Db) -> Navigator:
    each_game = (kind(db) for kind in NAVIGATORS.of(features_in_use(db)))
    return next((each for each in each_game if each.is_in_force), Navigator(db))


def chart_here(db: Db) -> ChartHere | None:
    found = (keeper().here(db) for keeper in CHART_KEEPERS.of(features_in_use(db)))
    return next(filter(None, found), None)


def end_expedition(play: Play, name: str, route: str) -> Reply | None:
    told = (each().end_expedition(play, name, route) for each in CHART_KEEPERS.of(play.features))
    return next(filter(None, told), None)


def after_a_reroll(play: Play) -> None:
    for keeper in CHART_KEEPERS.of(play.features):
        keeper().after_a_reroll(play)
