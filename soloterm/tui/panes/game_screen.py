"""What a game may show in place of the usual party, sheet and advice for beginners."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from rich.text import Text

from soloterm.game import Game
from soloterm.rules.features import Hook
from soloterm.store.campaign import Db
from soloterm.store.models.features_in_use import features_in_use
from soloterm.story.party.views.party import sample_roll
from soloterm.tui.keys import Key
from soloterm.tui.layout import Placements
from soloterm.tui.panes.pane import Row
from soloterm.tui.styled_text import line


@dataclass(frozen=True, slots=True)
class Entry:
    """One row of an open sheet. `key` is a stat or an item, and is empty in an empty list.

    A game's own row is `drawn`: it brings its `label`, `value` and `keys` with it.
    """

    kind: Literal["health", "stat", "listed", "gear", "technique", "drawn"]
    heading: str
    key: str = ""
    label: Text = field(default_factory=line, compare=False)
    value: Text = field(default_factory=line, compare=False)
    keys: Mapping[str, Key] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True)
class OwnParty:
    """A game's own picture of the heroes and their foes, for the Combat pane."""

    in_a_fight: bool
    rows: Callable[[int, int], list[Row]]
    """The pane's rows, for a width and a height."""
    vitals: Callable[[int], list[Text]]
    """The meters for the strip under the header, for a width."""
    counters: Sequence[str] = ()
    """The names of the counters that its rows show, which the pane then does not list."""


@dataclass(frozen=True, slots=True)
class Summary:
    """What matters most of a hero or a foe. With these, the Combat pane is a table."""

    columns: Mapping[str, str]
    """By heading, the short values that stand before the HP. Each is in place of its pin."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Short names for the pinned meters."""
    notes: Sequence[str] = ()
    """Short phrases for between fights, the most useful first."""
    hidden: Sequence[str] = ()
    """The lists that are left to the sheet. Any other shows if there is room."""


class GameScreen:
    """The usual screen. A feature adds a subclass to `GAME_SCREENS` to change some of it."""

    TABLES: ClassVar[frozenset[str]] = frozenset()
    """The feature's tables that the Combat pane, the lists or the Journal may show."""

    def party(self, db: Db) -> OwnParty | None:
        """What the Combat pane shows while the turn tracker is empty, if not the usual party."""
        return None

    def placements(self, db: Db, usual: Placements) -> Placements:
        """Where each pane goes in this game."""
        return usual

    def summaries(self, db: Db) -> Mapping[str, Summary]:
        """By name, one for each hero and each foe, or else none at all."""
        return {}

    def sheet_entries(self, db: Db, hero_name: str, usual: list[Entry]) -> list[Entry]:
        return usual

    def first_roll(self, db: Db) -> tuple[str, str]:
        """For the blank page: a line to try, and what it does."""
        return sample_roll(db), "rolls dice"

    def roll_advice(self, db: Db) -> str:
        """How to roll, for the empty Oracle pane."""
        return "`2d6+1` rolls."


GAME_SCREENS: Hook[type[GameScreen]] = Hook("screen")


def game_screen(game: Game) -> GameScreen:
    return next(iter(GAME_SCREENS.of(game.view(features_in_use))), GameScreen)()
