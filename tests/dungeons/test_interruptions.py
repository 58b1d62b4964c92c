"""What monsters, fights and unlooted treasure mean for the other work in a room."""

import pytest

from soloterm.rules.dungeons.model import Thing
from soloterm.store.models import dungeons
from tests.support.playing import play, refused

HOARD = Thing("treasure", "Treasure: a cup")


def room_with(game, *things):
    play(game, "/hero Ash hp:8", "/dungeon Barrow using:rooms")
    with game.store.writing() as db:
        atlas = dungeons.current(db)
        room = atlas.room(1)
        room.things, room.traps = list(things), []
        atlas.save(room)


def orc(met):
    return Thing("monster", "Monster: Orc", "Orc", met=met)


@pytest.mark.parametrize("things", [[HOARD], [orc("")]])
def test_clearing_says_when_treasure_goes_unlooted(game, things):
    room_with(game, *things)
    assert ("unlooted" in game.play("/clear").text) == (HOARD in things)


@pytest.mark.parametrize("line", ["/loot", "/search"])
def test_a_hostile_monster_stops_slow_work(game, line):
    room_with(game, HOARD, orc("hostile"))
    assert "hostile Orc" in refused(game, line)
    assert "Room 1" in game.play(f"{line} anyway:yes").text


@pytest.mark.parametrize("line", ["/loot", "/search"])
@pytest.mark.parametrize("met", ["", "peaceful", "beaten"])
def test_any_other_does_not_but_an_unmet_one_is_pointed_out(game, line, met):
    room_with(game, HOARD, orc(met))
    assert ("not dealt with: Orc" in game.play(line).text) == (met == "")


def test_a_trap_waits_for_the_end_of_a_fight(game):
    room_with(game)
    play(game, "/foe Orc hp:50", "/fight")
    assert "/endfight" in refused(game, "/trap")


@pytest.mark.parametrize(("faces", "is_set"), [("1", True), ("6,6", True), ("6,1", False)])
def test_only_a_sprung_trap_reads_as_sprung(game, faces, is_set):
    room_with(game)
    assert ("still set. If it goes off:" in game.play(f"/trap [{faces}]").text) == is_set
