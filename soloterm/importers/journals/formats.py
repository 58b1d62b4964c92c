"""Decides whether a file or a folder is a journal or tables, and picks the journal's reader."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from soloterm.importers.journals import notes_reader, soloterm_reader
from soloterm.importers.journals.found import FoundJournal
from soloterm.importers.journals.lonelog import log
from soloterm.importers.journals.notes import SUFFIXES, Notes, read_notes
from soloterm.importers.journals.readers import Reader, games
from soloterm.importers.journals.subject_notes import kind_of
from soloterm.importers.tables.building import Built, Kind
from soloterm.importers.tables.raw_tables import NoTables
from soloterm.importers.tables.reading import Found, Source, read_unanswered
from soloterm.rules.errors import Refusal
from soloterm.rules.progress import Progress, quietly

_FEWEST_ROWS = 4
"""A list with fewer rows than this, in a page of prose, is probably not a table."""
_SOME_PROSE, _MUCH_PROSE = 300, 2_000
_A_PARAGRAPH = 200
"""These three lengths are in characters."""


def _readers() -> dict[str, Reader]:
    """Every reader of journals by name, in the order in which they are tried."""
    return {
        **{name: each for game in games() for name, each in game.readers.items()},
        "soloterm": soloterm_reader.READER,
        "lonelog": log.READER,
        "notes": notes_reader.READER,
    }


def reader(name: str) -> Reader:
    if name not in _readers():
        raise Refusal(f"This copy of soloterm has no reader for {name}.")
    return _readers()[name]


def recognised(notes: Notes) -> str | None:
    return next((name for name, each in _readers().items() if each.recognises(notes)), None)


def read_journal(notes: Notes, read_as: str = "", progress: Progress = quietly) -> FoundJournal:
    """Read the notes as a journal. If no reader recognises them, they are read as plain notes."""
    if not any(note.body.strip() or note.properties for note in notes.notes):
        said = f"There are no notes in {notes.name}. They are read from .md and .txt files."
        raise Refusal(" ".join([said, *notes.passed_over[:3]]))
    chosen = reader(read_as or recognised(notes) or "notes")
    if notes.campaign and not chosen.has_campaigns:
        raise Refusal(f"{notes.name} is read as one journal, so there is no campaign to choose.")
    found = chosen.read(notes, progress)
    found.title = found.title or notes.name
    found.remarks[:0] = [*notes.passed_over, *(note.fault for note in notes.notes if note.fault)]
    return found


@dataclass(frozen=True)
class AJournal:
    notes: Notes
    tables: int = 0
    """How many tables the same files hold."""


@dataclass(frozen=True)
class Tables:
    found: Found
    may_be_a_journal: bool = False


def journal_or_tables(path: Path, progress: Progress) -> AJournal | Tables:
    """Decide what a path holds. Notes that a reader recognises, or mere prose, are a journal."""
    notes = _notes_in(path, progress)
    if notes is None:
        return Tables(read_unanswered(path, progress))
    if recognised(notes) or _has_a_games_sheet(notes):
        with suppress(Refusal):
            return AJournal(notes, _rolled_tables(read_unanswered(path, progress)))
        return AJournal(notes)
    try:
        found = read_unanswered(path, progress)
    except Refusal as refusal:
        if isinstance(refusal, NoTables) and _prose_outside(Found(), notes):
            return AJournal(notes)
        raise Refusal(f"{refusal} If it is a journal, add as:journal") from None
    rolled = _rolled_tables(found)
    rows = [row.text for table in found.tables for row in table.rows]
    in_rows, prose = sum(map(len, rows)), _prose_outside(found, notes)
    if rolled:
        is_mostly_prose = prose > max(_MUCH_PROSE, 2 * in_rows)
        if is_mostly_prose and len(notes.notes) > 3 * len(found.sources):
            return AJournal(notes, rolled)
        return Tables(found, is_mostly_prose)
    least_prose = _SOME_PROSE if len(rows) >= _FEWEST_ROWS else 40
    if prose > max(least_prose, 2 * in_rows) or in_rows > _A_PARAGRAPH * len(rows):
        return AJournal(notes)
    return Tables(
        found, prose > max(_MUCH_PROSE, in_rows) or 2 * in_rows > _A_PARAGRAPH * len(rows)
    )


def _has_a_games_sheet(notes: Notes) -> bool:
    """A character sheet is full of tables and lists, and none of them is there to be rolled on."""
    heroes = (note for note in notes.notes if kind_of(note)[0] == "hero")
    return any(game.hero_in(note, note.title) for note in heroes for game in games())


def _notes_in(path: Path, progress: Progress) -> Notes | None:
    """The notes at a path, or None. With None, the table reader goes on to report any fault."""
    if os.path.isdir(path) or path.suffix.lower() in SUFFIXES:  # noqa: PTH112
        with suppress(Refusal):
            notes = read_notes(path, progress)
            written = [note for note in notes.notes if note.body.strip() or note.properties]
            return notes if written else None
    return None


def _is_rolled(source: Source, built: Built) -> bool:
    """True if a table was clearly written for dice, unlike a list or the dated lines of a story."""
    table = built.table
    if Path(source.name).suffix.lower() not in SUFFIXES:
        return True
    faults = sum(1 for _, kind, _ in built.remarks if kind in (Kind.GAP, Kind.OVERLAP))
    is_long_or_ranged = len(table.rows) >= _FEWEST_ROWS or any(r.min != r.max for r in table.rows)
    return not table.bare and is_long_or_ranged and 2 * faults <= len(table.rows)


def _rolled_tables(found: Found) -> int:
    books = sum(1 for source in found.sources if source.book and not source.built)
    return books + sum(_is_rolled(each, built) for each in found.sources for built in each.built)


def _prose_outside(found: Found, notes: Notes) -> int:
    """Count the characters of prose that are outside the tables."""
    rows = {(each.name, line) for each in found.sources for b in each.built for line in b.lines}
    total = 0
    for note in notes.notes:
        name = note.path.as_posix()
        for number, line in enumerate(note.body.split("\n"), note.first_line):
            if (name, number) not in rows and _is_prose(line.strip()):
                total += len(line.strip())
    return total


def _is_prose(line: str) -> bool:
    """True if a line looks like a sentence, and is not a heading or a row of a table."""
    is_a_sentence = line.endswith((".", "!", "?", "。", "”", '"')) or line.count(" ") > 6
    return is_a_sentence and not line.startswith(("#", "|"))
