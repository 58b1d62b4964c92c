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
    for words in ("Rescue an ally, against a horde, for secrets", "Seek", "blocks the way"):
        assert words in text


def test_dungeon_areas(game):
    first = game.play("/dungeon Barrow [2,5,3,4,11]")
    assert "looks old, and is used to protect" in first.text
    assert {"transitional", "obstacle", "clue"} <= set(first.outcomes)
    assert {"working", "rare"} <= set(game.play("/go 1 [4,1,6,1]").outcomes)
