"""To be replaced."""

from soloterm.content.journal_import.formats import Reader
from soloterm.content.journal_import.found import FoundEntry, FoundJournal, FoundScene

READER = Reader(
    lambda notes: False,
    lambda notes, _: FoundJournal(
        "notes", scenes=[FoundScene(n.name, entries=[FoundEntry(n.body)]) for n in notes.notes]
    ),
)
