"""Saying how far a long export has got."""

from collections.abc import Callable, Iterator

from soloterm.store.areas import journal
from soloterm.store.areas.journal import Entry
from soloterm.store.campaign import Db

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is done, and how much there is."""


def quietly(doing: str, done: int, total: int) -> None:
    """The progress of an export that nobody is watching."""


def counting(db: Db, progress: Progress) -> Iterator[Entry]:
    """The whole journal in the order played."""
    total = sum(entries for *_, entries in journal.play_days(db))
    for done, entry in enumerate(journal.all_entries(db)):
        if done % 500 == 0:
            progress("Reading the journal", done, total)
        yield entry
