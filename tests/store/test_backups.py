import os
import re
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from soloterm.export.formats import FORMATS
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.store import backups, drafts, recent
from soloterm.store.plain_rows import raw_of
from tests.support.exporting import exported, run
from tests.support.playing import dump, play, refused, texts
from tests.support.systems import WINDOWS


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


def test_a_deleted_campaign_is_listed_and_a_new_one_does_not_take_its_backups():
    assert "No campaign has a backup" in run("restore").stdout
    path = recent.free_path("Mill").resolve()
    with Game.create(path) as game:
        play(game, "Rain.", "/backup")
    path.unlink()
    assert f"{path}  (missing)" in run("restore").stdout
    assert recent.free_path("Mill").name == "mill-2.solo"
    run("restore", path)
    assert story(path) == ["Rain."]
    assert "missing" not in run("restore").stdout


def test_importing_a_campaign_names_the_commands_that_take_one(game):
    assert "Use /open" in refused(game, f"/import {game.path}")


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


def test_only_the_last_three_backups_from_before_a_merge_are_kept(game, tmp_path):
    play(game, "/backup other.solo", "/backup")
    for number in range(5):
        run("do", tmp_path / "other.solo", f"Rain {number}.")
        assert run("merge", game.path, tmp_path / "other.solo").exit_code == 0
    kept = [each.path for each in backups.backups_of(game.path) if each.reason == "before-merge"]
    assert [story(path)[-1] for path in kept] == ["Rain 3.", "Rain 2.", "Rain 1."]
    assert reasons(game).count("manual") == 1


def test_rotation_spares_the_new_backup_when_a_wrong_clock_makes_it_look_oldest(game, monkeypatch):
    class Clock(datetime):
        now = staticmethod(lambda _: moment)

    monkeypatch.setattr(backups, "datetime", Clock)
    monkeypatch.setitem(backups.KEPT, backups.AUTOMATIC, {"%Y": 1})
    for year in (2040, 2001):
        moment = datetime(year, 6, 1, tzinfo=UTC)
        game.play(f"Rain in {year}.")
        newest = backups.automatic(game.path)
    assert story(newest) == ["Rain in 2040.", "Rain in 2001."]


@pytest.mark.skipif(WINDOWS, reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_every_copy_of_a_campaign_has_its_permissions(game, tmp_path, mode):
    game.path.chmod(mode)
    play(game, "Rain.", "/backup", "/backup copy.solo", "Hail.", "/export json")
    game.close()
    backups.automatic(game.path)
    run("backup", game.path, "-o", tmp_path / "shared.solo", "--no-history")
    run("rescue", game.path, "-o", tmp_path / "rescued.solo")
    run("restore", game.path)
    os.truncate(game.path, 5000)
    run("restore", game.path)
    game.path.unlink()
    run("restore", game.path)
    made = [*tmp_path.glob("*.*"), *(each.path for each in backups.backups_of(game.path))]
    assert len(made) == 9
    assert {path.stat().st_mode & 0o777 for path in made} == {mode}


def test_of_two_copies_the_one_written_later_has_the_greater_revision(game, tmp_path, monkeypatch):
    game.play("/backup other.solo")
    now = time.time_ns() + 10**9
    monkeypatch.setattr(drafts, "time", SimpleNamespace(time_ns=lambda: now))
    monkeypatch.setattr(drafts, "_last_reading", 0)
    with Game.open(tmp_path / "other.solo") as other:
        revisions = []
        for each in [game, other] * 10:
            each.play("Rain.")
            revisions.append(each.view(lambda db: drafts.revision(raw_of(db))))
    assert revisions == sorted(set(revisions))


@pytest.mark.parametrize("before", [[], ["/foe Orc hp:3", "/fight"]])
def test_a_rubbed_out_value_is_in_no_export_and_no_copy_made_for_sharing(game, tmp_path, before):
    play(game, "/hero Pip hp:5 pin:471147 gold:10", "/hero Pip secret:arsonist", "gold +5 wages")
    play(game, "/hero Pip secret:poisoner", *before)
    whole = dump(game.path)
    game.play('/hero Pip secret:"" pin:"" gold:""')
    run("backup", game.path, "-o", tmp_path / "shared.solo", "--no-history")
    shared = [str(exported(game.path, name)) for name in FORMATS]
    for text in [*shared, (tmp_path / "shared.solo").read_bytes().decode("latin-1")]:
        assert not re.search("arsonist|poisoner", text)
        assert "wages" in text
    for text in shared:
        # Merging needs to know how far each number moved, which the JSON's `edit` records hold.
        assert not re.search("471,?147", re.sub(r'"amount": -?\d+', "", text))
    game.play("/undo")
    assert dump(game.path) == whole
