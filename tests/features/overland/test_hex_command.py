"""Looking at hexes, and entering a map by hand."""

import sqlite3
from contextlib import closing

import pytest

from soloterm.features.overland.rules.hexes import At, label, read_one
from tests.support.exporting import run
from tests.support.overland import hexes
from tests.support.playing import play, refused


@pytest.fixture
def blank(game):
    game.play("/region Wold terrain:plains grow:no")
    return game


@pytest.mark.parametrize(("numbering", "side"), [("even-low", "se"), ("odd-low", "ne")])
def test_printed_numbers_go_there_and_back(numbering, side):
    for typed in (f"{column:02}{row:02}" for column in range(6) for row in range(6)):
        assert label(read_one(typed, numbering), numbering) == typed
    assert read_one("0305", numbering).step(side) == read_one("0405", numbering)
    assert read_one("0305", numbering).step("s") == read_one("0306", numbering)


@pytest.mark.parametrize("typed", ["3,-1", "3, -1", "(3,−1)", "３,-１", "0401", "04.01"])
def test_a_hex_is_read_however_it_is_written(blank, typed):
    blank.play(f"/hex {typed} terrain:Woods")
    assert hexes(blank)[At(3, -1)].terrain == "forest"


def test_a_published_map_is_entered_in_a_few_lines_and_nothing_is_rolled(blank):
    play(blank, "/hex 0101-0404 terrain:hills", "/hex 0102,0103 0204 terrain:marsh")
    play(blank, "/hex 0101 0201 0302 road:along", "/hex 0302 feature:town name:Bree here:yes")
    known = hexes(blank)
    assert len(known) == 16
    assert sum(each.terrain == "swamp" for each in known.values()) == 3
    assert known[At(1, 0)].roads == ["se", "nw"]
    assert blank.play("/hex Bree").text.startswith("0302 · Bree · hills · a settlement")
    assert not any(each.text for each in known.values())
    blank.play("/hex 0404 here:yes")
    assert len(hexes(blank)) == 16


def test_a_way_is_drawn_and_rubbed_out_on_both_sides(blank):
    play(blank, "/hex road:n,south-east river:s", "/hex n terrain:moor", "/hex se terrain:moor")
    assert hexes(blank)[At(0, -1)].roads == ["s"]
    blank.play("/hex n road:-s")
    assert hexes(blank)[At(0, 0)].roads == ["se"]
    blank.play('/hex road:off river:""')
    assert not any(each.roads or each.rivers for each in hexes(blank).values())


def test_names_and_notes_are_shown_found_and_rubbed_out(blank):
    play(blank, '/hex 2,1 name:"Öld [b]Wood" note:"Owls, 100%"', "/hex old note:Second")
    assert "Note: Owls, 100%\nNote: Second" in blank.play("/hex 2,1").text
    for words in ("owls", "old wood"):
        assert [item.then for item in blank.play(f"/find {words}").show.items] == ["/hex 0303"]
    blank.play('/hex 2,1 name:"" note:off')
    assert (hexes(blank)[At(2, 1)].name, hexes(blank)[At(2, 1)].notes) == ("", [])


def test_a_removed_hex_takes_its_roads_with_it(blank):
    play(blank, "/hex s road:n", "/hex s remove:yes")
    assert [each.roads for each in hexes(blank).values()] == [[]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/hex terrain:lava", "Choose plains, farmland"),
        ("/hex feature:moat", "Choose structure, hazard"),
        ("/hex road:up", "Choose n, ne, se"),
        ("/hex east", "Choose n, ne, se"),
        ("/hex Atlantis", "No place on this map"),
        ("/hex 10000,0 terrain:moor", "-9999 to 9999"),
        ("/hex 0101-9999 terrain:moor", "2,500"),
        ("/hex 0101 0505 road:along", "do not touch"),
        ("/hex 0101 0102 name:Twins", "one hex"),
        ("/hex remove:yes", "Move it first"),
        pytest.param("/hex note:" + "x" * 2001, "limit is 2,000", id="long note"),
        ("/region Fen terrain:moor,moor,moor,moor", "up to three"),
        ("/region Fen remove:yes", "whole name"),
    ],
)
def test_bad_input_names_its_cause(blank, line, cause):
    assert cause in refused(blank, line)


def test_the_party_is_not_moved_from_inside_a_dungeon(blank):
    play(blank, "/region Fen", "/dungeon Pit", "/hex n note:Later")
    for line in ("/hex n here:yes", "/region Wold", "/region Moor"):
        assert "/leave" in refused(blank, line)


def test_check_reads_every_hex(blank):
    blank.play("/hex 5,5 terrain:moor")
    blank.close()
    assert run("check", blank.path).exit_code == 0
    with closing(sqlite3.connect(blank.path)) as db, db:
        db.execute("UPDATE hex SET data = replace(data, 'moor', 'lava')")
    assert "hex 5,5 of Wold" in run("check", blank.path).output


def test_columns_can_be_letters(game):
    play(game, "/region Karn grow:no", "/hex A01-c3 terrain:forest", "/hex AA02 terrain:hills")
    assert game.play("/hex A02").text.startswith("A02 · forest")
    assert game.play("/hex 2702").text.startswith("AA02 · hills")
    game.play("/hex b2 name:K2")
    assert game.play("/hex k2").text.startswith("B02 · K2")
