import re

import pytest


@pytest.fixture
def game(game):
    game.play("/set rules one-page-1.6")
    return game


@pytest.mark.parametrize(
    ("line", "outcomes"),
    [
        ("What is it?? [8S]", ["reveal", "spades"]),
        ("/event [KH,AC]", ["transform", "hearts", "the-heroes", "clubs"]),
        ("/scene [2,4]", ["obstacle", "expected"]),
        ("/scene [2,5,4,1]", ["obstacle", "altered", "extra-complication", "hostiles"]),
        ("/scene [6,6,5,1]", ["no-complication", "altered", "extra-pacing", "omen"]),
        ("/pacing [6,2C,3D]", ["random-event", "seek", "clubs", "allies", "diamonds"]),
        ("/failure [5]", ["unwelcome-truth"]),
        ("/how-much [4]", ["average"]),
    ],
)
def test_faces_give_outcomes(game, line, outcomes):
    assert list(game.play(line).outcomes) == outcomes


def test_a_joker_reshuffles_and_adds_an_event(game):
    reply = game.play("What is it?? [joker,2C,3D,4H]")
    assert reply.outcomes[0] == "joker"
    assert "Random event" in reply.text


def test_an_npc_has_five_parts(game):
    text = game.play("/npc [7H,10S,4,QD,1,9C]").text
    for words in ("Merchant", "to avenge", "a quirk", "Exotic", "Far less", "Rumours"):
        assert words in text


def test_a_start_is_a_hook_an_event_and_a_scene(game):
    text = game.play("/start [6,5,3,2C,3D,2,1]").text
    assert re.search(r"Rescue an ally\. In the way: a (horde|swarm|mob) .+\. To gain: \w", text)
    for words in ("Seek", "blocks the way"):
        assert words in text


def offered(game):
    return [offer.line for offer in game.offers()]


def test_a_blank_page_offers_a_start_which_makes_one_scene(game):
    assert offered(game) == ["/start"]
    assert "Scene 1\n" in game.play("/start [6,5,3,2C,3D,2,1]").text
    assert "/start" not in offered(game)
    assert game.play("/scene").text.startswith("Scene 2")


def test_a_failed_roll_offers_a_failure_move_in_this_game_only(game):
    for line, offers in [
        ("d20 vs 12 [15]", []),
        ("Is it dry? [1,3]", []),
        ("d20 vs 12 [3]", ["/failure"]),
        ("/failure [3]", []),
        ("d20 vs 12 [3]", ["/failure"]),
        ("/set rules one-page", []),
    ]:
        game.play(line)
        assert offered(game) == offers, line


def test_the_help_on_the_loop_has_this_games_scene_test(game):
    text = game.play("/help loop").text
    assert "Something blocks the way" in text
    assert "roll >= 5" in text
    assert "On a 6" not in text
    game.play("/set rules one-page")
    assert "On a 6" in game.play("/help loop").text
    game.play("/set altered off")
    assert "On a 6" not in game.play("/help loop").text


def test_dungeon_areas(game):
    first = game.play("/dungeon Barrow [2,5,3,4,11]")
    assert "looks old, and is used to protect" in first.text
    assert {"transitional", "obstacle", "clue"} <= set(first.outcomes)
    assert {"working", "rare"} <= set(game.play("/go 1 [4,1,6,1]").outcomes)
