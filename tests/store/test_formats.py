"""Every released format opens whole. The files in `formats/` stand for players' own.

Never rewrite one. `python -m tests.support.fixture` adds those of a new format.
"""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.store import backups, schema
from tests.support.exporting import exported, run
from tests.support.fixture import FOLDER, holds
from tests.support.playing import dump, play, refused, texts

each_format = pytest.mark.parametrize("number", range(1, schema.current_format() + 1))


def shape(path):
    """The version, and each table's columns, indexes and foreign keys."""
    query = """SELECT t.name, c.name, c.type, c."notnull"
            FROM sqlite_master t, pragma_table_info(t.name) c
        UNION SELECT t.name, i."unique", c.seqno, c.name
            FROM sqlite_master t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
        UNION SELECT t.name, k."from", k."table", k.on_delete
            FROM sqlite_master t, pragma_foreign_key_list(t.name) k"""
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone(), set(db.execute(query))


def saved_summary(number):
    saved = json.loads((FOLDER / f"{number}.json").read_text("utf-8"))
    return {key: saved[key] for key in saved.keys() - {"version", "soloterm", "records"}}


@each_format
def test_a_saved_campaign_opens_whole_and_plays_on(number, tmp_path, game):
    path = shutil.copy(FOLDER / f"{number}.solo", tmp_path)
    assert holds(json.loads(exported(path, "json")), saved_summary(number))
    assert shape(path) == shape(game.path), "a change to the tables needs a migration"
    assert all(dump(path).values()), "the fixture has a row in every table"
    assert run("check", path).exit_code == 0
    with Game.open(path) as old:
        assert "North" in play(old, "/endfight", "/back", "/luck", "/table winds [1]").text
        assert "sluice" in old.play("Did the Guild pay?").related[0]


@each_format
def test_a_saved_export_restores(number, tmp_path):
    assert run("new", tmp_path / "x.solo", "--from", FOLDER / f"{number}.json").exit_code == 0
    assert holds(json.loads(exported(tmp_path / "x.solo", "json")), saved_summary(number))


def test_the_newest_fixture_can_still_be_undone(tmp_path):
    with Game.open(shutil.copy(FOLDER / f"{schema.current_format()}.solo", tmp_path)) as old:
        assert "Undid" in old.play("/undo").text


def shout(raw):
    raw.execute("UPDATE entry SET text = upper(text)")


def add_a_table(raw):
    raw.execute("CREATE TABLE later(id INTEGER PRIMARY KEY)")


@pytest.fixture
def old(game):
    """A campaign that the steps in `schema.MIGRATIONS` will find out of date."""
    game.play("Rain.")
    game.close()
    return game.path


def test_migrations_run_once_after_a_backup_and_clear_the_history(old, monkeypatch):
    before, version = dump(old), schema.current_format()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, add_a_table, shout])
    for _ in range(2):
        with Game.open(old) as game:
            assert texts(game) == ["RAIN."]
            assert "nothing to undo" in refused(game, "/undo")
    assert shape(old)[0] == (version + 2,)
    (backup,) = backups.backups_of(old)
    assert (backup.reason, dump(backup.path)) == ("before-upgrade", before)


@pytest.mark.parametrize("fault", ["SELECT nothing FROM nowhere", "DELETE FROM scene"])
def test_a_failed_migration_changes_nothing(old, monkeypatch, fault):
    before = old.read_bytes()
    steps = [*schema.MIGRATIONS, add_a_table, lambda raw: raw.execute(fault)]
    monkeypatch.setattr(schema, "MIGRATIONS", steps)
    with pytest.raises(Refusal, match=r"test\.solo.*left as it is"):
        Game.open(old)
    assert old.read_bytes() == before


def test_only_reading_an_old_campaign_does_not_migrate_its_file(old, monkeypatch):
    before = old.read_bytes()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, shout])
    assert "RAIN" in run("export", old).stdout
    assert run("check", old).exit_code == 0
    assert old.read_bytes() == before
