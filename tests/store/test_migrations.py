"""Bringing a campaign up from an earlier format."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.store import backups, schema
from soloterm.store.migrations import running
from soloterm.store.migrations.step import Step
from tests.support.exporting import exported, run
from tests.support.fixture import FOLDER, shape
from tests.support.playing import dump, play, texts

NEXT = schema.FORMAT + 1
ADD_A_TABLE = Step(NEXT, sql=("CREATE TABLE later(id INTEGER PRIMARY KEY)",))
ADD_A_COLUMN = Step(NEXT, sql=("ALTER TABLE entry ADD COLUMN mood VARCHAR NOT NULL DEFAULT ''",))
SHOUT = Step(
    NEXT, reshapes=lambda _: {"entry": lambda row: [("entry", row | {"text": row["text"].upper()})]}
)


@pytest.fixture
def old(game):
    """A campaign that `next_release` will find out of date."""
    game.play("Rain.")
    game.close()
    return game.path


@pytest.fixture
def next_release(monkeypatch):
    def with_steps(*steps):
        known = running.all_steps() | {f"step {n}": step for n, step in enumerate(steps)}
        monkeypatch.setattr(running, "all_steps", lambda: known)
        monkeypatch.setattr(schema, "FORMAT", NEXT)

    return with_steps


def test_the_steps_are_named_for_their_formats_and_lead_to_the_current_one():
    steps = running.all_steps()
    assert all(name.startswith(f"f{step.format}_") for name, step in steps.items())
    formats = [step.format for step in steps.values()]
    assert formats == sorted(formats) and formats[-1] == schema.FORMAT


def test_migrations_run_once_after_a_backup(old, next_release):
    before = dump(old)
    next_release(ADD_A_TABLE, SHOUT)
    for _ in range(2):
        with Game.open(old) as game:
            assert texts(game) == ["RAIN."]
    assert shape(old)[0] == (NEXT,)
    (backup,) = backups.backups_of(old)
    assert (backup.reason, dump(backup.path)) == ("before-upgrade", before)


@pytest.mark.parametrize(
    ("step", "text"), [(ADD_A_TABLE, "Rain."), (ADD_A_COLUMN, "Rain."), (SHOUT, "RAIN.")]
)
def test_the_undo_history_survives_a_step(old, next_release, step, text):
    next_release(step)
    with Game.open(old) as game:
        assert game.play("/undo").text == "Undid: Rain."
        assert texts(game) == []
        game.play("/redo")
        assert texts(game) == [text]


def test_history_from_before_a_column_was_added_can_be_undone(game):
    play(game, "Rain.", "/edit 1 Snow.")
    with closing(sqlite3.connect(game.path)) as db, db:
        lacking = "json_remove({0}, '$.record')"
        db.execute(
            f"UPDATE change SET old = {lacking.format('old')}, new = {lacking.format('new')}"
        )
    play(game, "/undo", "/undo", "/redo")
    assert texts(game) == ["Rain."]


def test_an_export_restores_in_a_release_that_has_more_tables(old, next_release, tmp_path):
    (tmp_path / "old.json").write_text(exported(old, "json"), "utf-8")
    next_release(ADD_A_TABLE)
    assert run("new", tmp_path / "new.solo", "--from", tmp_path / "old.json").exit_code == 0
    assert dump(tmp_path / "new.solo") == dump(old) | {"later": []}


@pytest.mark.parametrize("fault", ["SELECT nothing FROM nowhere", "DELETE FROM scene"])
def test_a_failed_migration_changes_nothing(old, next_release, fault):
    before = old.read_bytes()
    next_release(ADD_A_TABLE, Step(NEXT, sql=(fault,)))
    with pytest.raises(Refusal, match=r"test\.solo.*left as it is"):
        Game.open(old)
    assert old.read_bytes() == before


def test_only_reading_an_old_campaign_does_not_migrate_its_file(old, next_release):
    before = old.read_bytes()
    next_release(SHOUT)
    assert "RAIN" in run("export", old).stdout
    assert run("check", old).exit_code == 0
    assert old.read_bytes() == before


def test_a_migration_tells_its_progress_to_the_end(tmp_path):
    told = []
    path = shutil.copy(FOLDER / "1.solo", tmp_path)
    Game.open(path, progress=lambda _, done, total: told.append(done / total)).close()
    assert told == sorted(told) and (told[0], told[-1]) == (0, 1) and len(set(told)) > 3


KILLED_HALFWAY = """
import os, sys
from pathlib import Path
from soloterm.store import files
from soloterm.store.migrations.running import migrate

raw = files.connect(Path(sys.argv[1]))
raw.execute("PRAGMA cache_size = 1")  # so that half-done work reaches the file, as in a long one
migrate(raw, Path(sys.argv[1]), lambda _, done, total: done / total > 0.6 and os._exit(9))
"""


def test_a_kill_in_the_middle_of_a_migration_loses_nothing(tmp_path):
    path, twin = (shutil.copy(FOLDER / "1.solo", tmp_path / name) for name in ("a.solo", "b.solo"))
    assert subprocess.run([sys.executable, "-c", KILLED_HALFWAY, path]).returncode == 9
    assert path.read_bytes() != twin.read_bytes()
    for each in (path, twin):
        Game.open(each).close()
    assert dump(path) == dump(twin)


def test_equal_copies_get_equal_uids_and_other_campaigns_get_others(tmp_path):
    def uids(source, name):
        Game.open(shutil.copy(FOLDER / source, tmp_path / name)).close()
        return [row["uid"] for rows in dump(tmp_path / name).values() for row in rows]

    first = uids("1.solo", "a.solo")
    assert first == uids("1.solo", "b.solo") and len(set(first)) == len(first)
    assert set(first).isdisjoint(uids("1-yoma.solo", "c.solo"))
