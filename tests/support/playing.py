"""Playing lines in tests, and comparing campaigns."""

import sqlite3
from contextlib import closing

import pytest

from soloterm.rules.errors import Refusal

UNTRACKED = {"step", "change", "desk", "typed"}


def play(game, *lines):
    """Play each line, and return the last reply."""
    return [game.play(line) for line in lines][-1]


def dump(path):
    """Every row of the story, read without soloterm."""
    with closing(sqlite3.connect(path)) as db:
        names = {
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'")
        }
        return {
            name: db.execute(f'SELECT * FROM "{name}" ORDER BY id').fetchall()
            for name in sorted(names - UNTRACKED)
        }


def refused(game, line):
    """Check that the line is refused and changes nothing, and return the message."""
    before = dump(game.path)
    with pytest.raises(Refusal) as caught:
        game.play(line)
    assert dump(game.path) == before
    return str(caught.value)
