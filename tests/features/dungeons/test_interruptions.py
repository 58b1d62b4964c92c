"""What monsters, fights and unlooted treasure mean for the other work in a room."""

from dataclasses import replace

import pytest

from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.rules.model import Exit, Thing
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
def test_clearing_leaves_the_treasure_to_be_taken(game, things):
    room_with(game, *things)
    assert ("still lies in room 1" in game.play("/clear").text) == (HOARD in things)
    assert ("/loot" in offered(game)) == (HOARD in things)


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


SHRINE = Thing("special", "Shrine: It hums.", "Shrine")


def offered(game):
    return [offer.line for offer in game.offers()]


@pytest.mark.parametrize(
    ("things", "is_cleared"),
    [
        ([orc("beaten")], True),
        ([orc("beaten"), SHRINE], True),
        ([orc("beaten"), HOARD], False),
        ([orc("peaceful")], False),
        ([SHRINE], False),
        ([], False),
    ],
)
def test_leaving_clears_a_room_that_holds_only_the_beaten(game, things, is_cleared):
    room_with(game, *things)
    game.play("/leave")
    assert ("/restock" in game.play("/dungeon Barrow").text) == is_cleared


@pytest.mark.parametrize(
    "things", [[SHRINE], [HOARD], [orc("beaten")], [orc("hostile")], [orc("peaceful")]]
)
def test_clearing_is_offered_only_where_nothing_else_would_do_it(game, things):
    room_with(game, *things)
    assert ("/clear" in offered(game)) == (things == [orc("peaceful")])


def test_a_monster_leaves_room_for_one_way_past_it(game):
    room_with(game, orc(""))
    assert offered(game)[:3] == ["/react Orc", "/foe Orc", "/go 1"]
    assert not {"/go 2", "/search"} & set(offered(game))


def change_room(game, **fields):
    with game.store.writing() as db:
        atlas = dungeons.current(db)
        atlas.save(replace(atlas.room(1), **fields))


def test_a_special_that_names_its_room_is_named_once(game):
    room_with(game, SHRINE)
    change_room(game, name="Shrine")
    assert game.play("/room").text.count("Shrine") == 1


def test_stairs_say_which_level_they_lead_to(game):
    room_with(game)
    change_room(game, exits=[Exit("down")])
    assert "go down to level 2" in [offer.label for offer in game.offers()]
    assert "You are on level 2." in game.play("/go down").text


def test_taking_a_peaceful_monsters_hoard_is_not_offered_first_and_ends_the_peace(game):
    room_with(game, HOARD, orc("peaceful"))
    assert offered(game).index("/loot") > 0
    assert "ends the peace with the Orc" in game.play("/loot").text
    assert "hostile Orc" in refused(game, "/search")


def test_attacking_a_monster_of_the_room_starts_the_fight(game):
    room_with(game, orc(""))
    assert "Initiative" in game.play("/attack the orc").text


def test_a_lone_door_that_has_held_is_broken_before_the_party_goes_home(game):
    room_with(game)
    with game.store.writing() as db:
        atlas = dungeons.current(db)
        room = atlas.room(1)
        way = replace(next(each for each in room.exits if each.unexplored), kind="locked")
        room.exits, room.searched = [way], True
        atlas.save(room)
    question = game.play("/go 1").offers[0].line
    game.play(f"{question} [2,2]")
    assert [each.line for each in game.offers()][:2] == ["/go 1", "/leave"]
    assert game.offers()[0].label.startswith("break through")


@pytest.mark.parametrize("line", ["/leave", "/back"])
def test_a_restocked_room_stops_the_party_on_its_way_back(game, line):
    room_with(game)
    with game.store.writing() as db:
        atlas = dungeons.current(db)
        for number, arrivals in ((2, [orc("")]), (3, [])):
            room = replace(atlas.room(1), number=number, found_from=number - 1, exits=[])
            atlas.save(replace(room, things=[], arrivals=arrivals))
        atlas.dungeon.size, atlas.dungeon.here, atlas.dungeon.trail = 3, 3, [1]
        atlas.keep()
    assert "Orc" in game.play(line).text
    assert game.view(lambda db: dungeons.current(db).dungeon.here) == 2
    assert "Left Barrow" in game.play("/leave").text
