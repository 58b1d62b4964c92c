"""What a reader of journals is, and what a game can add to the readers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from re import Match
from typing import ClassVar

from soloterm.importers.journals.found import FoundEntry, FoundJournal, FoundTrack, Leftovers
from soloterm.importers.journals.notes import Note, Notes
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.features import Hook
from soloterm.rules.progress import Progress
from soloterm.store.campaign import Db


@dataclass(frozen=True)
class Reader:
    recognises: Callable[[Notes], bool]
    """True if the notes are clearly a journal in this reader's format."""
    read: Callable[[Notes, Progress], FoundJournal]
    has_campaigns: bool = False
    """True if the format can hold several campaigns, of which the player chooses one."""


class GameJournals:
    """Reads one game's moves and ranked tracks, which would otherwise be rolls and counters."""

    readers: ClassVar[Mapping[str, Reader]] = {}
    """The readers for tools that play only this game, by the name that `as:` takes."""
    other_titles: ClassVar[Mapping[str, str]] = {}
    """Maps each other name of the game to its preset's title. Both are in lower case."""

    def rolled_move(self, rolled: str, action: str) -> FoundEntry | None:
        """The move that a Lonelog roll is. `action` is the text of the line before it."""
        return None

    def exported_action(self, entry: FoundEntry) -> None:
        """Fill in an action from soloterm's own Lonelog export, if it names a move."""

    def exported_move(self, entry: FoundEntry) -> bool:
        """Fill in an entry from a Markdown export and return True, if it is a move."""
        return False

    def amends(self, last: FoundEntry, move: FoundEntry) -> bool:
        """If the move only changes the result of the `last` entry, change that and return True."""
        return False

    def take_verdict(self, entry: FoundEntry, verdict: str) -> None:
        """Apply the result that the player wrote for a roll, such as `weak hit`, or ""."""

    def finish(self, entry: FoundEntry) -> None:
        """Fill in the parts of an entry that the log left out."""

    def tagged_track(self, found: FoundJournal, name: str, said: list[str]) -> FoundTrack | None:
        """The ranked track that a Lonelog tag with these values names, which may be new."""
        return None

    def change_track(self, track: FoundTrack, numbers: list[Match[str]], words: list[str]) -> None:
        """Apply a Lonelog tag's numbers, and its words other than a status, to a track."""

    def exported_track(self, name: str, standing: str) -> FoundTrack | None:
        """The track that a line of a Markdown export shows."""
        return None

    def hero_in(self, note: Note, name: str) -> Sheet | None:
        """The sheet in a hero's note, if the note is one of this game's character sheets."""
        return None

    def sheet_lines(self, sheet: Sheet) -> list[str]:
        """What the game keeps on a sheet, in words."""
        return []

    def prepare(self, db: Db, found: FoundJournal, leftovers: Leftovers) -> None:
        """Leave in `found.tracks` only those that the campaign can take."""

    def write(self, db: Db, found: FoundJournal) -> None:
        """Store `found.tracks`. The heroes and the threads are stored already."""


GAME_JOURNALS: Hook[type[GameJournals]] = Hook("importers")


@cache
def games() -> list[GameJournals]:
    return [kind() for kind in GAME_JOURNALS.all()]
