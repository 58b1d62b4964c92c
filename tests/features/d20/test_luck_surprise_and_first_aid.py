"""A halfling monk and her friends: luck, the Open Hand, surprise, first aid and unknown foes."""

import pytest

from tests.support.fights import figure, offered
from tests.support.playing import play, refused


@pytest.fixture
def game(game):
    play(
        game,
        "/set rules d20",
        "/hero Korra half-orc barbarian 3 17 14 16 8 12 10",
        "/hero Tam halfling monk 3 10 17 13 10 15 8",
        "/hero Vesper tiefling warlock 3 8 14 14 11 8 17",
    )
    return game


def labels(game):
    return [offer.label for offer in game.offers()]


def test_a_death_save_is_a_saving_throw(game):
    game.play("/damage Tam 21")
    assert "1 saved, 0 failed" in game.play("/deathsave Tam [1,12]").text
    game.play("/condition Tam blessed")
    assert "8 + 2 = 10 (blessed) → success" in game.play("/deathsave Tam [8,2]").text
    assert "2 saved, 2 failed" in game.play("/deathsave Tam [1,1,4]").text


def test_initiative_and_first_aid_are_ability_checks(game):
    play(game, "/hero Korra exhaustion:1", "/foe ogre")
    said = game.play("/fight [18,3,1,10,9,2]").text
    assert "Tam (13)" in said and "Korra (5)" in said
    game.play("/damage Vesper 24")
    assert "(exhaustion) → failure" in game.play("/stabilise Vesper by:Korra [18,3]").text


def test_after_a_fight_first_aid_and_death_saves_take_turns(game):
    game.play("/damage Tam 21")
    assert labels(game)[0] == "Korra tends Tam, 60%"
    game.play(f"{offered(game)[0]} [2]")
    assert offered(game)[0] == "/deathsave Tam"
    game.play("/deathsave Tam [12]")
    assert offered(game)[0] == "/stabilise Tam by:Korra"


def test_the_odds_for_the_next_hero_are_those_of_their_turn(game):
    play(game, "/foe ogre", "/fight [20,15,10,2]", "/act rage", "/attack o recklessly [2,2]")
    play(game, "/done", "/done", "/done", "/attack Vesper [2]")
    assert "next: Korra attacks Ogre, 75%" in labels(game)
    assert "75% to hit" in game.preview("/attack ogre").text
    assert "94% to hit" in game.preview("/attack ogre recklessly").text
    assert "Korra's turn begins" in game.play("/attack ogre recklessly [2,2]").text
    play(game, "/damage Tam 21", "/heal Tam 5")
    assert "next: Tam attacks Ogre, 79%" in labels(game)


def test_a_foe_that_is_laid_prone_by_hand_gets_up(game):
    play(game, "/foe ogre", "/fight [20,3,2,15]", "/condition o prone")
    assert "Ogre stands up" in game.play("/done").text


@pytest.mark.parametrize("line", ["/act open hand o", "/act flurry of blows o prone"])
def test_the_open_hand_knocks_prone(game, line):
    play(game, "/foe ogre", "/fight [3,20,2,4]", "/attack o [2]")
    said = game.play(f"{line} [15,2,12,2,3]").text
    assert "11 vs DC 12 → failure" in said and "Ogre is prone" in said
    assert "(target prone)" in said and "2 left" in said


def test_the_surprised_lose_their_first_turn(game):
    game.play("/foe ogre")
    assert "/condition foes surprised" in refused(game, "/fight surprise")
    game.play("/condition foes surprised")
    assert "Ogre is surprised" in game.play("/fight [5,4,3,20]").text
    assert not any(line.startswith("/attack") for line in offered(game))
    assert "no longer surprised" in game.play("/done").text


def test_groups_can_be_listed_as_targets(game):
    play(game, "/foe 2 wolves, an ogre, a goblin", "/fight [3,4,20,2,2,2,2]")
    said = game.play("/cast burning hands on the wolves and the ogre anyway:yes").text
    assert all(f"{name}'s dex save" in said for name in ("Wolf 1", "Wolf 2", "Ogre"))
    assert "Goblin" not in said


def test_a_potion_can_be_drunk(game):
    play(game, "/gear Korra potion of healing", "Korra -9", "/act drink a potion [1,1]")
    assert figure(game, "Korra").hp == 30


def test_a_hero_a_skill_and_a_dc_make_a_check(game):
    assert "d20+2 vs 13" in game.play("Korra intimidation 13").text
    assert game.preview("Korra intimidation 13 years ago").command == "write"


def test_a_foe_in_no_book_is_offered_with_room_for_its_figures(game):
    assert "like:" in refused(game, "/fight beholder")
    assert game.play("/react Beholder [5,1]").offers[0].line == "/foe Beholder "


def test_the_other_words_after_fight_keep_their_meaning(game):
    play(game, "/fight 2 goblins", "/fight start")
    assert "breaks off" in game.play("/fight end").text


def test_the_oni_is_that_of_5e(game):
    said = game.play("/foe Oni").text
    assert "110/110" in said and "old-school" not in said
