"""Playing lines in tests, and comparing campaigns."""

import sqlite3
from contextlib import closing

import pytest

from soloterm.rules.errors import Refusal
from soloterm.store.models.journal import Part, all_entries
from soloterm.store.models.lists import listed
from soloterm.store.plain_rows import raw_of, rows_of, story_tables

UNTRACKED = {"step", "change", "desk", "typed", "revision", "edit", "sqlite_sequence"}


def play(game, *lines):
    """Play each line, and return the last reply."""
    return [game.play(line) for line in lines][-1]


def story_rows(db):
    """Every row of the story, by its table, as an export has it."""
    raw = raw_of(db)
    return {table: list(rows_of(raw, table)) for table in story_tables(raw)}


def dump(path):
    """Every row of the story, read without soloterm."""
    with closing(sqlite3.connect(path)) as db:
        names = {
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'")
        }
        db.row_factory = sqlite3.Row
        return {
            name: list(map(dict, db.execute(f'SELECT * FROM "{name}" ORDER BY id')))
            for name in sorted(names - UNTRACKED)
        }


def refused(game, line):
    """Check that the line is refused and changes nothing, and return the message."""
    before = dump(game.path)
    with pytest.raises(Refusal) as caught:
        game.play(line)
    assert dump(game.path) == before
    return str(caught.value)


def entries(game, field=None):
    """The journal's entries in the order played, or those of one field."""
    found = game.view(lambda db: list(all_entries(db)))
    return [entry for entry in found if field is None or entry.field == Part[field.upper()]]


def texts(game, field=None):
    return [entry.text for entry in entries(game, field)]


def statuses(game, kind):
    """The status of each thread or element, by name."""
    return game.view(lambda db: {item.name: item.status for item in listed(db, kind)})
