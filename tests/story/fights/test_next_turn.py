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


def test_a_yoma_round_against_two_foes_takes_eight_keys(game):
    play(game, "/set rules yoma", "/hero Kaede hp:5 energy:11 defense:99")
    play(game, "/foe Husk count:2 hp:99 energy:10", "/fight")
    keys, told = keys_for_a_round(game)
    assert keys == 8
    assert (told.count("Kaede attacks"), told.count("attacks Kaede")) == (5, 10)


def test_the_offer_names_the_attack_and_plain_done_leaves_the_choice(game):
    play(game, "/set rules solus", "/hero Al hp:9", "/hero Bo hp:9", "/foe Husk hp:9")
    play(game, "/fight [20,19,1]", "/attack [1]")
    assert game.offers()[0].label.startswith("next: Bo attacks Husk")
    assert offered(game) == [PLAY_ON]
    assert game.play(f"{PLAY_ON} [20,4]").outcomes == ["hit"]
    assert figure(game, "Husk").hp == 5
    game.play("/undo")
    assert game.play("/done").text == "Bo to act"


def test_yoma_stop_at_a_hit_that_waits(game):
    play(game, "/set rules yoma", "/hero Kaede hp:5 energy:11", "/foe Husk count:2 hp:9")
    play(game, "/fight", "/attack [1,2]", f"{PLAY_ON} [1,2,1,2,6,5]")
    assert (turn(game)[1], offered(game)[0]) == ("Husk 2", "/defend Parry then:play")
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


@pytest.fixture
def hunt(game):
    """Kaede has spent a breath, and the Husk's is next."""
    play(game, "/set rules yoma", "/hero Kaede hp:5 energy:11", "/foe Husk hp:9", "/fight")
    game.play("/attack [1,2]")
    return game


@pytest.mark.parametrize("answer", ["/defend", "/take"])
def test_the_answer_to_a_hit_plays_on_to_the_heros_breath(hunt, answer):
    hunt.play(f"{PLAY_ON} [6,5]")
    line = next(line for line in offered(hunt) if line.startswith(answer))
    hunt.play(f"{line} [1,2]")
    assert turn(hunt) == (1, "Kaede")


def test_playing_on_takes_a_hit_that_nothing_could_turn(hunt):
    reply = hunt.play(f"{PLAY_ON} [9,8,9,7]")
    assert (turn(hunt)[1], figure(hunt, "Kaede").hp) == ("Kaede", 3)
    assert reply.text.startswith("Now: Kaede 3/5 · Kaede's breath: 5 of 9 Energy to spend\nHusk")


def test_playing_on_stops_at_a_felling_blow_while_there_is_fate(hunt):
    play(hunt, "k -4", f"{PLAY_ON} [9,8]")
    assert offered(hunt)[:2] == ["/fate save then:play", "/take then:play"]
    hunt.play("/fate save then:play [9,8]")
    assert (figure(hunt, "Kaede").status, offered(hunt)[0]) == ("down", "/endfight")


def test_moving_a_die_does_not_play_on(hunt):
    with pytest.raises(Refusal, match="only with /fate save"):
        hunt.play("/fate 1 +1 then:play")


def test_the_offer_says_when_it_would_pass_the_round(hunt):
    assert hunt.offers()[-1].label == "play on"
    hunt.play(f"{PLAY_ON} [1,2,1,2]")
    assert hunt.offers()[-1].label == "pass the round"


def test_fate_is_the_second_offer_however_many_techniques_there_are(hunt):
    play(hunt, "/technique Kaede Cut cost:1", "/technique Kaede Jab cost:1", "/attack [4,6]")
    assert offered(hunt)[1] == "/fate 1 +1"
