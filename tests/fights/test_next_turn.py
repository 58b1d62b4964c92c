"""One key ends a turn and plays the next."""

import pytest

from soloterm.rules.errors import Refusal
from tests.support.fights import figure, offered, turn
from tests.support.playing import play

PLAY_ON = "/done then:play"


def keys_for_a_round(game):
    """Take the first offer, as Ctrl+T does, until the same turn comes in the next round."""
    number, name = turn(game)
    keys, told = 0, ""
    while turn(game) != (number + 1, name):
        told += game.play(offered(game)[0]).text
        keys += 1
        assert keys < 30
    return keys, told


def test_three_heroes_against_four_foes_take_seven_keys(game):
    play(game, "/set rules solus", *(f"/hero {name} hp:99" for name in ("Al", "Bo", "Cy")))
    play(game, "/foe Husk count:4 hp:99 style:brute", "/fight [20,10,1,15,14,5,4]", "/attack")
    for _ in range(3):
        keys, told = keys_for_a_round(game)
        assert keys == 7
        assert all(told.count(f"{name} attacks") == 1 for name in ("Al", "Bo", "Cy"))


def test_a_yoma_round_against_two_foes_takes_nine_keys(game):
    play(game, "/set rules yoma", "/hero Kaede hp:5 energy:11 defense:99")
    play(game, "/foe Husk count:2 hp:99 energy:10", "/fight")
    keys, told = keys_for_a_round(game)
    assert keys == 9
    assert (told.count("Kaede attacks"), told.count("attacks Kaede")) == (5, 10)


def test_the_offer_names_the_attack_and_plain_done_leaves_the_choice(game):
    play(game, "/set rules solus", "/hero Al hp:9", "/hero Bo hp:9", "/foe Husk hp:9")
    play(game, "/fight [20,19,1]", "/attack [1]")
    assert game.offers()[0].label.startswith("next: Bo attacks Husk")
    assert offered(game)[:2] == [PLAY_ON, "/done"]
    assert game.play(f"{PLAY_ON} [20,4]").outcomes == ["hit"]
    assert figure(game, "Husk").hp == 5
    game.play("/undo")
    assert game.play("/done").text == "Bo to act"


def test_yoma_stop_at_a_hit_that_waits(game):
    play(game, "/set rules yoma", "/hero Kaede hp:5 energy:11", "/foe Husk count:2 hp:9")
    play(game, "/fight", "/attack [1,2]", f"{PLAY_ON} [1,2,1,2,6,5]")
    assert (turn(game)[1], offered(game)[0]) == ("Husk 2", "/defend Parry")
    with pytest.raises(Refusal, match="waiting"):
        game.play(PLAY_ON)


def test_yoma_do_not_play_on_for_ever_against_a_hero_with_no_energy(game):
    play(game, "/set rules yoma", "/hero Kaede energy:0 defense:99", "/foe Husk", "/fight", PLAY_ON)
    assert turn(game)[0] == 3


def test_a_free_attack_never_makes_its_damage_the_first_offer(game):
    play(game, "/hero Al hp:9 damage:1d6", "/foe Husk hp:9 style:mindless", "/fight [20,1]")
    for line in ("/attack [1]", f"{PLAY_ON} [1,1]"):
        first, second = game.play(line).offers
        assert first.line == PLAY_ON and second.line.startswith("/damage")
