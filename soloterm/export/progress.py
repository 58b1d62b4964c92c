"""Saying how far a long export has got."""

from collections.abc import Iterator

from soloterm.rules.progress import Progress
from soloterm.store.campaign import Db
from soloterm.store.models import journal
from soloterm.store.models.journal import Entry


def counting(db: Db, progress: Progress) -> Iterator[Entry]:
    """The whole journal in the order played."""
    total = sum(entries for *_, entries in journal.play_days(db))
    for done, entry in enumerate(journal.all_entries(db)):
        if done % 500 == 0:
            progress("Reading the journal", done, total)
        yield entry
