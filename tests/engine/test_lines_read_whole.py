"""No part of a line is dropped in silence: its odds, its second amount, or the rest of a name."""

import pytest

from soloterm.game import Game
from tests.support.playing import play, refused

PARTY = ("/hero Mara hp:9 gold:30 dex:+2", "/hero Tobin hp:8 gold:10", "/hero Brom str:16 gold:8")


@pytest.fixture(scope="module")
def looking(tmp_path_factory):
    """A party on a map, which tests only preview."""
    with Game.create(tmp_path_factory.mktemp("whole") / "a.solo", rules="solus", seed=1) as game:
        play(game, *PARTY, "/region Karn terrain:plains,plains,plains")
        yield game


@pytest.mark.parametrize(
    "line", ["Is there a trap (2 in 6)?", "2-in-6 chance of a monster?", "Is it wet? two in six"]
)
def test_a_stated_chance_is_rolled_exactly(game, line):
    answers = [game.play(f"{line} [{face}]").outcomes for face in range(1, 7)]
    assert [list(each) for each in answers] == [["yes"]] * 2 + [["no"]] * 4


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("30% chance of rain?", "30% yes"),
        ("/ask 1 in 8 chance of rain", "1 in 8"),
        ("Do 1 in 10 survive?", "even"),
        ("Is it a trap (7 in 6)?", "not a chance that a die can roll"),
        ("/ask Is it a trap (1 in 6)? odds:likely", "exact chance"),
        ("Mara spends 40 gold", "below zero: there was only 30"),
        ("we travel east", "/travel ne or /travel se"),
        ("/save Brom poison", "saving throw"),
    ],
)
def test_the_preview_says_how_a_line_is_read(looking, line, said):
    assert said in looking.preview(line).text


@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("Mara spends 2 gold on bread and 3 on ale", ""),
        ("Mara spends 2 gold, and three on ale", ""),
        ("Mara spends 2 gold and Tobin spends 3", ""),
        ("Brom rolls str", "/roll d20 under str who:Brom"),
        ("Mara rolls dex", "/roll d20+dex who:Mara"),
        ("Brom rolls dex", ""),
        ("Tobin pays the guard 2 gold", "/count gold -2 who:Tobin"),
        ("Mara buys a rope for 3 gold", '/count gold -3 reason:"a rope" who:Mara'),
        ("we each gain 10 gold", "/count gold +10 who:all"),
        ("Brom drops 5 gold", "/count gold -5 who:Brom"),
        ("Mara hp 12 gold 30", "/hero Mara hp 12 gold 30"),
        ("Mara takes 2 steps 3", ""),
        ("Brom saves vs poison", "/roll d20 who:Brom # save vs poison"),
    ],
)
def test_an_offer_does_all_that_the_line_says(looking, line, offer):
    said = looking.preview(line)
    assert (said.command, said.other_reading) == ("write", offer)


def test_a_gift_is_offered_in_two_halves_and_overspending_is_remarked(game):
    play(game, *PARTY)
    given = game.play(game.play("Mara gives Tobin 5 gold").offers[0].line)
    assert given.text == "Mara · gold 25"
    assert game.play(given.offers[0].line).text == "Tobin · gold 15"
    assert "below zero: there was only 25" in game.play("Mara spends 40 gold").text


def test_a_new_name_is_taken_whole(game):
    play(game, *PARTY)
    assert "“Old Hesk” is taken as one" in game.play("We meet @Old Hesk, a ferryman").text
    for line in ("I give @Jory Mara's sword", "To @Wren I bow", 'We tell @"Col" Tuesday'):
        assert game.play(line).text == f"Story: {line}"


def test_an_either_or_question_says_what_its_answer_means(game):
    assert "the first" in game.play("Is it a man or a woman?").text
    for line in ("Is it locked or not?", "Is there food or water?"):
        assert "the first" not in game.play(line).text


def test_commands_that_are_guessed_at(game):
    said = game.play("/hero Sister Ysa, cleric, 6 hp, AC 14, wis 15, 10 gp").text
    assert said.startswith("Sister Ysa · 6/6 · gold 10")
    assert game.play("/hero Brom fighter level 1 hp 9").text.startswith("Brom · 9/9 · level 1")
    assert "note sword" in game.play("/hero Odo thief level 1 hp 4 save 12 sword").text
    assert game.play("/weather").command == "table"
    assert "/retire" in refused(game, "/remove Ysa")
    assert "/load" in game.play("/open").text
    play(game, "/region Karn terrain:plains,plains,plains", "/travel n")
    assert "Today's weather is already rolled" in game.play("/weather").text
    play(game, "/foe Orc hp:3", "/fight")
    assert game.play("/end fight").command == "endfight"
