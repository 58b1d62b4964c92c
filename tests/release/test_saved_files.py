"""Every released format opens whole. The files in `formats/` stand for players' own.

Each was written by the release whose format starts its name. Never rewrite one.
"""

import json
import shutil

import pytest

from soloterm.game import Game
from soloterm.store import schema
from tests.support.exporting import exported, run
from tests.support.fixture import FOLDER, holds, shape, stored_shapes
from tests.support.playing import dump, play

each_format = pytest.mark.parametrize("number", range(1, schema.FORMAT + 1))
each_file = pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.solo")))

NEXT_MOVES = {
    "1-one-page": ("/act edge [6,1,2]", ["strong-hit"], "/done [1]", ["reckless"]),
    "1-solus": ("/sneak who:Brand [10]", ["success"], "/attack g1 by:Brand [12,1]", ["hit"]),
    "1-yoma": ("/luck [1,2]", [], "/defend", ["hit"]),
}
"""A macro and a move in the live fight, each with the outcomes that it starts with."""


def saved_summary(name):
    saved = json.loads((FOLDER / f"{name}.json").read_text("utf-8"))
    return {key: saved[key] for key in saved.keys() - {"version", "soloterm", "records"}}


def opened(name, folder):
    return shutil.copy(FOLDER / f"{name}.solo", folder)


def restored(name, folder):
    done = run("new", folder / "x.solo", "--from", FOLDER / f"{name}.json")
    assert done.exit_code == 0, done.stderr
    return folder / "x.solo"


each_way = pytest.mark.parametrize("way", [opened, restored])


@each_file
@each_way
def test_a_saved_campaign_or_export_is_whole(name, way, tmp_path, game):
    path = way(name, tmp_path)
    assert holds(json.loads(exported(path, "json")), saved_summary(name))
    assert shape(path) == shape(game.path), "a change to the tables needs a migration"
    assert run("check", path).exit_code == 0
    for readable in ("markdown", "html", "lonelog"):
        assert saved_summary(name)["heroes"][0]["name"] in exported(path, readable)


@each_file
def test_a_campaign_and_its_export_become_the_same_rows(name, tmp_path):
    path = opened(name, tmp_path)
    Game.open(path).close()
    assert dump(restored(name, tmp_path)) == dump(path)


@each_format
@each_way
def test_the_full_campaign_of_each_format_plays_on(number, way, tmp_path):
    with Game.open(way(number, tmp_path)) as old:
        assert "North" in play(old, "/endfight", "/back", "/luck", "/table winds [1]").text
        assert "sluice" in old.play("Did the Guild pay?").related[0]


@pytest.mark.parametrize("name", NEXT_MOVES)
@each_way
def test_a_live_fight_a_macro_and_a_dungeon_play_on(name, way, tmp_path):
    macro, rolled, move, fought = NEXT_MOVES[name]
    with Game.open(way(name, tmp_path), seed=1) as old:
        assert list(old.play(macro).outcomes) == rolled
        assert list(old.play(move).outcomes[:1]) == fought
        assert "Room 1" in old.play("/room").text


def test_the_json_in_columns_has_the_shapes_of_this_format():
    """An earlier release would refuse a field that it does not know, or misread a default."""
    pinned = json.loads((FOLDER / f"{schema.FORMAT}.shapes.json").read_text("utf-8"))
    shapes = stored_shapes()
    assert {name: shapes.get(name) for name in pinned} == pinned, "it needs a new format"


def test_the_newest_fixture_has_a_row_in_every_table():
    assert all(dump(FOLDER / f"{schema.FORMAT}.solo").values())


@each_format
def test_the_last_line_of_each_format_can_still_be_undone(number, tmp_path):
    with Game.open(opened(number, tmp_path)) as old:
        assert "Undid" in old.play("/undo").text
