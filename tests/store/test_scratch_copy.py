"""The copy in which a campaign is verified."""

import sqlite3
from contextlib import closing

from soloterm.store import files


def copied_by(game):
    """The copy's journal mode, which tells one in memory, and its entries."""
    game.play("The mill is silent.")
    with closing(files.connect(game.path)) as raw, closing(files.scratch_copy(raw)) as copy:
        (mode,) = copy.execute("PRAGMA journal_mode").fetchone()
        return mode, copy.execute("SELECT text FROM entry").fetchall()


def test_it_is_kept_out_of_memory(game):
    assert copied_by(game) == ("delete", [("The mill is silent.",)])


def test_it_is_in_memory_when_the_disk_has_no_room(game, monkeypatch):
    connect = sqlite3.connect

    def with_no_room(name, **options):
        raw = connect(name, **options)
        if name == "":
            raw.execute("PRAGMA max_page_count = 1")
        return raw

    monkeypatch.setattr(sqlite3, "connect", with_no_room)
    assert copied_by(game) == ("memory", [("The mill is silent.",)])
