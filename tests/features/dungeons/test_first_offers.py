"""The first offer in a dungeon weighs the party's state, and never asks a settled question."""

import pytest

from soloterm.features.dungeons.rules.model import Exit, Thing
from tests.support.dungeons import put_in_room
from tests.support.playing import play

EMPTY_AREA = "[3,3,3,3,2]"


def first(game, *lines):
    return play(game, *lines).every_offer[0].line


def inside(game, *lines):
    setup = "/set rules solus", "/set wandering off", "/hero Ash hp:9", "/hero Bo hp:9"
    play(game, *setup, *lines, "/dungeon Deep using:areas [3,3,3,3]", f"/go 1 {EMPTY_AREA}")


def monster(name, count=1):
    return Thing("monster", f"Monster: {name}", name, count=count)


@pytest.mark.parametrize("line", ["/damage Bo 20", "/count torches 0"])
def test_a_party_in_trouble_is_offered_the_whole_way_out(game, line):
    inside(game)
    game.play(line)
    assert game.offers()[0].line == "/leave"
    put_in_room(game, monster("Orc"))
    assert game.offers()[0].label.startswith("retreat")


def test_a_hurt_party_rests_once_and_then_leaves(game):
    inside(game)
    play(game, "/set rules one-page", "/damage Ash 8", "/damage Bo 8")
    assert game.offers()[0].line == "/rest short"
    play(game, "/rest short", "/hero Ash hp:1/9")
    assert game.offers()[0].line == "/leave"


def test_trouble_that_the_party_went_in_with_comes_second(game):
    inside(game, "/count torches 0")
    assert [offer.line for offer in game.offers()[:2]] == ["/go 1", "/leave"]


def test_a_laden_party_heads_home_after_a_few_rooms(game):
    inside(game)
    put_in_room(game, Thing("treasure", "Treasure: a chest", gold=900))
    firsts = [first(game, line) for line in ["/loot", *[f"/go 1 {EMPTY_AREA}"] * 3]]
    assert firsts == ["/go 1", "/go 1", "/go 1", "/leave"]


def test_an_animal_is_fought_or_fled_and_never_parleyed_with(game):
    inside(game)
    put_in_room(game, monster("Feral Dog"))
    assert [offer.line for offer in game.offers()[:2]] == ["/foe Feral Dog", "/back"]
    assert first(game, "/react [2,2]") == "/foe Feral Dog"


def test_an_outmatched_party_slips_away(game):
    inside(game)
    put_in_room(game, monster("Wolf", 4))
    assert game.offers()[0].line == "/go room:1"
    assert first(game, "/go room:1") == "/go 2"


def test_a_room_that_was_fled_from_is_not_offered_again(game):
    inside(game)
    put_in_room(game, monster("Orc"))
    assert first(game, "/foe Orc", "/fight", "/flee all", "/endfight") == "/back"
    assert first(game, "/back", "/go 2 [3,3,3,3,1]") == "/leave"


def test_a_door_that_holds_is_left_until_the_next_delve(game):
    inside(game)
    put_in_room(game, exits=[Exit("north", "locked"), Exit("south", to=1)])
    question = first(game, "/go 1")
    assert first(game, f"{question} [5]") == "/go room:1"
    assert first(game, "/go room:1", "/go 2 [3,3,3,3,1]") == "/leave"
    assert first(game, "/leave", "/dungeon Deep") == "/go room:2"
    assert first(game, "/go room:2") == question
    assert first(game, f"{question} [1]", "/go room:1", "/go room:2") == "/go 1"


def test_monsters_that_let_the_party_by_are_not_provoked_with_more_talk(game):
    inside(game)
    put_in_room(game, monster("Orc"))
    assert [offer.line for offer in game.play("/react [3,4]").offers] == ["/go 1", "/parley"]


def test_stairs_down_wait_for_a_higher_level_or_the_last_exit(game):
    inside(game)
    put_in_room(game, exits=[Exit("down"), Exit("south", to=1)])
    assert [offer.line for offer in game.offers()[:2]] == ["/go room:1", "/go 1"]
    game.play("/hero Ash level:2")
    assert game.offers()[0].line == "/go 1"
    assert first(game, "/undo", "/go room:1", "/go 2 [3,3,3,3,1]") == "/go room:2"
    assert first(game, "/go room:2") == "/go 1"
