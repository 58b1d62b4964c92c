import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.store import backups
from tests.support.exporting import run
from tests.support.playing import dump, play, refused, texts


def story(path):
    with Game.open(path) as game:
        return texts(game)


def reasons(game):
    return [backup.reason for backup in backups.backups_of(game.path)]


def scribble_on_the_journal(path):
    """Spoil a page that opening the file does not read."""
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'entry'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def test_restore_brings_back_the_backup_and_keeps_what_it_replaces(game):
    game.play("Rain.")
    assert "Backed up to" in run("backup", game.path).stdout
    game.play("Hail.")
    game.close()
    kept = run("restore", game.path).stdout.split("kept in ")[1].strip()
    assert (story(game.path), story(kept)) == (["Rain."], ["Rain.", "Hail."])
    assert "1  " in run("restore", game.path, "--list").stdout
    run("restore", game.path, "--from", "1")
    assert story(game.path) == ["Rain.", "Hail."]
    assert [path.name for path in game.path.parent.iterdir()] == ["test.solo"]


def test_restore_passes_over_a_damaged_backup_and_one_that_would_change_nothing(game):
    for line in ("Rain.", "Hail.", "Sun."):
        play(game, line, "/backup")
    scribble_on_the_journal(backups.backups_of(game.path)[1].path)
    game.close()
    run("restore", game.path)
    assert story(game.path) == ["Rain."]


@pytest.mark.parametrize(
    "harm", [os.unlink, lambda p: os.truncate(p, 5000), scribble_on_the_journal]
)
def test_a_lost_or_damaged_campaign_is_noticed_and_restored(game, harm):
    play(game, "Rain.", "/backup")
    game.close()
    assert "is sound: 1 scene" in run("check", game.path).stdout
    harm(game.path)
    assert run("check", game.path).exit_code == 2
    assert run("restore", game.path).exit_code == 0
    assert story(game.path) == ["Rain."]
    assert ("before-restore" in reasons(game)) == (harm is not os.unlink)


def test_check_reads_the_values_too(game):
    game.play("/hero Kaede hp:5")
    with closing(sqlite3.connect(game.path)) as db:
        db.executescript("UPDATE hero SET sheet = '{'")
    assert "cannot be read" in run("check", game.path).stderr


def test_nothing_is_restored_from_nothing_or_from_a_stranger(game, tmp_path):
    before = dump(game.path)
    (tmp_path / "notes.txt").write_text("Notes. " * 30)
    assert "no sound backup" in run("restore", game.path).stderr
    assert "neither a file" in run("restore", game.path, "--from", "9").stderr
    assert "not a soloterm" in run("restore", game.path, "--from", tmp_path / "notes.txt").stderr
    assert dump(game.path) == before


def test_a_backup_never_overwrites(game):
    assert "already exists" in refused(game, "/backup test.solo")
    assert "already exists" in run("backup", game.path, "-o", game.path).stderr


def test_an_automatic_backup_waits_for_a_change_and_for_its_time(game):
    backups.automatic(game.path)
    backups.automatic(game.path)
    assert reasons(game) == ["automatic"]
    run("do", game.path, "Rain.")
    assert reasons(game) == ["automatic"]
    backups.automatic(game.path)
    assert story(backups.backups_of(game.path)[0].path) == ["Rain."]


def test_rotation_thins_out_old_automatic_backups_and_no_others(game, monkeypatch):
    start = datetime(2030, 1, 15, 12).astimezone()
    moments = [start + timedelta(days=30 * month) for month in range(14)]
    moments += [moments[-1] + timedelta(days=day) for day in range(1, 9)]
    moments += [moments[-1] + timedelta(minutes=minute) for minute in range(1, 8)]

    class Clock(datetime):
        now = staticmethod(lambda _: moment.astimezone(UTC))

    monkeypatch.setattr(backups, "datetime", Clock)
    for moment in moments:
        play(game, "Rain.", *["/backup", "Hail."] * (moment == start))
        backups.automatic(game.path)
    kept = {each.taken for each in backups.backups_of(game.path) if each.reason == "automatic"}
    assert kept == {*moments[2:13], *moments[15:21], *moments[-5:]}
    assert reasons(game)[-1] == "manual"


def test_a_damaged_campaign_does_not_push_out_sound_backups(game):
    game.play("Rain.")
    scribble_on_the_journal(game.path)
    with pytest.raises(Refusal, match="damaged"):
        backups.automatic(game.path)
    assert reasons(game) == []


def test_clearing_the_history_leaves_no_trace_of_deleted_text(game, tmp_path):
    secret = "The butler poisoned everyone. " * 400
    game.run(game.understand(secret), secret, typed=True)
    play(game, "/delete 1", "Rain.")
    before = dump(game.path)
    shared = tmp_path / "shared.solo"
    run("backup", game.path, "-o", shared, "--no-history")
    assert "confirm:yes" in game.play("/clearhistory").text
    assert b"butler" in game.path.read_bytes()
    game.play("/clearhistory confirm:yes")
    for path in (game.path, shared):
        assert b"butler" not in path.read_bytes()
        assert dump(path) == before
    assert "nothing to undo" in refused(game, "/undo")
    play(game, "Hail.", "/undo")
    assert dump(game.path) == before
