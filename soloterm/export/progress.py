"""Saying how far a long export has got."""

from collections.abc import Iterator

from soloterm.rules.progress import Progress
from soloterm.store.areas import journal
from soloterm.store.areas.journal import Entry
from soloterm.store.campaign import Db


def counting(db: Db, progress: Progress) -> Iterator[Entry]:
    """The whole journal in the order played."""
    total = sum(entries for *_, entries in journal.play_days(db))
    for done, entry in enumerate(journal.all_entries(db)):
        if done % 500 == 0:
            progress("Reading the journal", done, total)
        yield entry
