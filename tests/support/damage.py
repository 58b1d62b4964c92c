"""Damaging a campaign's bytes."""

import sqlite3
from contextlib import closing

from tests.support.playing import play


def played(game):
    """The path of a short campaign, closed."""
    play(game, "The miller lies.", "2d6", "/hero Kaede hp:5", "/thread Find the wheel", "Rain.")
    game.close()
    return game.path


def change(path, old, new):
    data = path.read_bytes()
    assert old in data
    path.write_bytes(data.replace(old, new))


def zero_page(path, table):
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name=?", (table,)).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
