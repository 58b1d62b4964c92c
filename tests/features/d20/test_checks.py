"""Ability checks and saving throws: who rolls, and all that counts."""

import pytest

from tests.support.fights import figure
from tests.support.playing import play, refused


@pytest.fixture
def game(game):
    play(game, "/set rules d20", "/hero Brand fighter 3", "/hero Pip rogue 3 8 16 14 12 13 10")
    return game


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("/check stealth vs 12 [10]", 17),
        ("/check Pip dex save vs 13 [10]", 15),
        ("/check DC 13 Dexterity saving throw who:Pip [10]", 15),
        ("/check Pip dex [10]", 13),
        ("/check sleight of hand +2 : the key [10]", 17),
        ("/check perc [10]", 13),
        ("/check Brand str (intimidation) [10]", 14),
        ("/check Brand stealth [15,4]", 5),
        ("/check Brand stealth with advantage [15]", 16),
        ("/check athletics adv [3,12]", 16),
        ("Pip dex save DC 13 [10]", 15),
        ("d20+dex save vs 13 who:Pip [10]", 15),
        ("/roll Brand athletics [10]", 14),
        ("Pip makes a dex save [10]", 15),
        ("roll stealth [10]", 17),
        ("perception check dc 12 [10]", 13),
    ],
)
def test_totals(game, line, total):
    assert game.play(line).total == total


def test_conditions_count_and_are_named(game):
    play(game, "/condition Pip poisoned", "/condition Brand paralysed")
    assert "49% success" in game.preview("/check Pip stealth vs 14").text
    assert "(poisoned)" in game.play("/check Pip stealth").text
    assert "Not counted: poisoned" in game.play("d20+stealth who:Pip").text
    failed = game.play("/check Brand dex save vs 2")
    assert (list(failed.outcomes), failed.faces) == (["failure"], [])


def test_exhaustion_hinders_checks_and_then_saves(game):
    game.play("/condition Pip exhaustion 2")
    assert [len(game.play(f"/check Pip {x}").faces) for x in ("dex", "dex save")] == [2, 1]
    game.play("/condition Pip exhaustion")
    assert len(game.play("/check Pip dex save").faces) == 2


def test_reliable_talent_and_luck(game):
    game.play("/hero Pip level:11")
    assert game.play("/check Pip stealth [2]").total == 10 + 3 + 8
    game.play("/hero Pip race:halfling")
    assert game.play("/check Pip con save [1,9]").total == 11


@pytest.mark.parametrize(("words", "outcome"), [("18", "failure"), ("vs 18 +1", "success")])
def test_a_bare_number_is_the_dc_and_a_signed_one_a_bonus(game, words, outcome):
    assert list(game.play(f"/check stealth {words} [10]").outcomes) == [outcome]


def test_a_loosely_worded_save_is_offered_as_a_save(game):
    offer = game.play("Pip quickly tries a dex save").offers[0]
    assert game.play(f"{offer.line} [10]").total == 15


def test_the_unconscious_make_saves_and_no_checks(game):
    game.play("Pip -24")
    assert "Pip is unconscious, and does not roll" in game.play("/check all stealth").text
    assert "makes no check" in refused(game, "/check Pip stealth")
    assert game.play("/check Pip con save [10]").total == 12


def test_a_missing_score_is_named(game):
    game.play("/hero Odo hp:4")
    assert "“dex”, which stealth reads, is not" in refused(game, "/check Odo stealth")


def test_a_group_check(game):
    said = game.play("/check all athletics vs 12 [8,8]").text
    assert "1 of 2 succeed, so as a group check it succeeds" in said


def test_a_check_can_be_rerolled(game):
    game.play("/check Pip dex save vs 13 [2]")
    assert game.play("/reroll [12]").total == 17


def test_a_foes_save_stands_in_the_fights_log(game):
    play(game, "/foe Ape hp:9 dex:14", "/fight", "/check foes dex save vs 13 [11]")
    assert "Ape: dex save" in game.play("/log").text
    assert figure(game, "Ape").hp == 9


@pytest.mark.parametrize(
    ("line", "cause"), [("stealth save", "uses a score"), ("per", "perception"), ("juggling", "")]
)
def test_refusals(game, line, cause):
    assert cause in refused(game, f"/check {line}")
