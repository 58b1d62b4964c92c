"""A damaged campaign is named as damaged, and can be restored or rescued."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from soloterm.archive import check
from soloterm.game import Game
from soloterm.store import backups, files, parts
from soloterm.store.errors import Damaged
from tests.support.damage import change, played, zero_page
from tests.support.exporting import run
from tests.support.playing import dump, play, texts

FORMATS = Path(__file__).parents[1] / "release" / "formats"
HARMS = {
    "text": lambda path: change(path, b"textThe miller", b"textThe \xffiller"),
    "schema": lambda path: change(path, b"CREATE TABLE entry", b"CREATE T\xffBLE entry"),
    "column": lambda path: change(path, b"retconned INTEGER", b"retconnet INTEGER"),
    "header": lambda path: change(path, b"SQLite format", b"SQLite f\xffrmat"),
    "page": lambda path: zero_page(path, "entry"),
    "value": lambda path: change(path, b'{"roll/1"', b'{"rolk/1"'),
    "sheet": lambda path: change(path, b'Kaede","', b'Kaede";"'),
}


def story(path):
    with Game.open(path) as game:
        return texts(game)


@pytest.mark.parametrize("harm", HARMS)
def test_damage_is_named_and_both_ways_on_work(game, harm):
    path = played(game)
    whole, words = dump(path), story(path)
    run("do", path, "/help")
    HARMS[harm](path)
    damaged = path.read_bytes()
    for command in (["do", path, "Hail."], ["check", path], ["export", path], ["backup", path]):
        said = run(*command).stderr
        assert "damaged" in said and "soloterm restore" in said and "soloterm rescue" in said
    assert "Lost: " in run("rescue", path).stdout
    assert story(path.with_name("test-rescued.solo")) == words
    assert path.read_bytes() == damaged
    assert run("restore", path).exit_code == 0
    assert dump(path) == whole


@pytest.mark.parametrize("seed", range(int(os.environ.get("DAMAGE_SEEDS", "12"))))
def test_random_damage_leaves_a_campaign_that_plays_or_is_named(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "mill.solo"
    data = bytearray((FORMATS / f"{rng.choice([1, 2, 2])}.solo").read_bytes())
    used = [place for place, byte in enumerate(data) if byte]
    if seed % 3 == 0:
        start = rng.randrange(0, len(data), 4096)
        data[start : start + 4096] = bytes(4096)
    elif seed % 12 == 1:
        del data[rng.randrange(len(data)) :]
    else:
        for place in rng.sample(used, rng.choice([1, 5])):
            data[place] = rng.choice([0xFF, rng.randrange(256)])
    path.write_bytes(data)
    result = run("do", path, "Hail.")
    if result.exit_code:
        assert "soloterm rescue" in result.stderr
        assert path.read_bytes() == data
        rescued = run("rescue", path, "-o", tmp_path / "new.solo")
        if "Nothing in mill.solo can be read" in rescued.stderr:
            return
        assert "Lost: " in rescued.stdout, rescued.stderr
        path = tmp_path / "new.solo"
    for command in (["check", path], ["export", path]):
        assert run(*command).stderr == ""


def test_with_no_history_a_rescue_keeps_the_rest_of_a_garbled_entry(game):
    play(game, "The miller lies.", "/clearhistory confirm:yes")
    game.close()
    HARMS["text"](game.path)
    assert "or no dice: journal entries (1)" in run("rescue", game.path).stdout
    assert story(game.path.with_name("test-rescued.solo")) == ["The \ufffdiller lies."]
    assert "already exists" in run("rescue", game.path, "-o", game.path).stderr


@pytest.mark.parametrize("harm", ["text", "value"])
def test_damage_never_becomes_a_backup(game, harm):
    path = played(game)
    sound = check.back_up(path)
    with Game.open(path) as again:
        again.play("Hail.")
    HARMS[harm](path)
    with pytest.raises(Damaged, match=r"test\.solo"):
        check.back_up(path)
    assert [backup.path for backup in backups.backups_of(path)] == [sound]


def test_backups_follow_a_move_and_are_found_once_the_file_is_gone(game, tmp_path):
    play(game, "Rain.", "/backup")
    game.close()
    moved = game.path.rename(tmp_path / "moved.solo")
    assert len(backups.backups_of(moved)) == 1
    backups.automatic(moved)
    moved.unlink()
    run("restore", moved)
    assert story(moved) == ["Rain."]


def test_a_copy_never_takes_its_originals_backups(game, tmp_path):
    play(game, "Rain.", "/backup")
    game.close()
    copy = Path(shutil.copy(game.path, tmp_path / "copy.solo"))
    assert backups.backups_of(copy) == []
    own = backups.automatic(copy)
    game.path.unlink()
    assert [backup.path for backup in backups.backups_of(copy)] == [own]
    assert [backup.reason for backup in backups.backups_of(game.path)] == ["manual"]


def test_two_spellings_of_one_file_share_their_backups(game):
    play(game, "Rain.", "/backup")
    game.close()
    other = game.path.with_name("Test.solo")
    if not other.exists():
        os.link(game.path, other)  # as on a disk that ignores case
    backups.automatic(other)
    assert backups.folder_of(other) == backups.folder_of(game.path)


def test_backups_from_before_there_were_labels_are_found(game):
    play(game, "Rain.", "/backup")
    game.close()
    (backups.folder_of(game.path) / "campaign.json").unlink()
    game.path.unlink()
    run("restore", game.path)
    assert story(game.path) == ["Rain."]


@pytest.mark.parametrize("command", ["restore", "export"])
def test_what_a_killed_writer_left_is_swept_up(game, tmp_path, command):
    play(game, "Rain.", "/backup")
    game.close()
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        left, live = tmp_path / f".soloterm-{ended.pid}-ab.part", parts.beside(game.path)
    left.touch()
    live.touch()
    run(command, game.path, *(["-o", tmp_path / "out.md"] if command == "export" else []))
    assert list(tmp_path.glob("*.part")) == [live]


def test_a_line_and_a_backup_are_flushed_as_a_power_cut_requires(game, monkeypatch):
    raw, flushed = game.store._raw, []
    assert (files.pragma(raw, "synchronous"), files.pragma(raw, "fullfsync")) == (3, 1)
    monkeypatch.setattr(parts, "flush_folder", flushed.append)
    game.play("/backup")
    assert flushed == [backups.folder_of(game.path)]


def test_restoring_an_open_campaign_on_windows_says_to_close_it(game, monkeypatch):
    game.play("/backup")
    replace = Path.replace

    def refuse(part, target):
        if target != game.path:
            return replace(part, target)
        error = PermissionError(13, "Access is denied")
        error.winerror = 5
        raise error

    monkeypatch.setattr(Path, "replace", refuse)
    assert "close it first" in run("restore", game.path).stderr


def test_a_table_that_a_later_step_adds_is_inspected_too(game):
    with closing(sqlite3.connect(game.path)) as db:
        db.executescript("CREATE TABLE more(words TEXT); INSERT INTO more VALUES(x'ff' || '')")
    assert "damaged text" in run("check", game.path).stderr


def test_restoring_from_a_copy_in_the_home_folder(game, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    path = played(game)
    shutil.copy(path, tmp_path / "kept.solo")
    assert run("restore", path, "--from", "~/kept.solo").exit_code == 0
