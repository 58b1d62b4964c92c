import random

import pytest

from soloterm.features.dungeons.views import all_dungeons, whereabouts
from soloterm.game import Game
from soloterm.story.scenes.views import recap_lines
from tests.support.dungeons import assert_sound, wander
from tests.support.playing import dump, play, refused

BARROW = "/dungeon Barrow [3,3,3,3]"
LOCKED = "/dungeon Vault using:rooms [4,4,1,1,3,4,1,1,4,5,4,5]"


def here(game):
    return game.view(whereabouts).room


@pytest.mark.parametrize("using", ["areas", "rooms"])
def test_a_saved_dungeon_is_sound_and_the_same_when_reopened(game, using):
    game.play(f"/dungeon Deep using:{using}")
    wander(game, 60, random.Random(2))
    [kept] = game.view(all_dungeons)
    assert len(kept.rooms) == 60
    assert_sound(kept.rooms)
    with Game.open(game.path) as again:
        assert again.view(all_dungeons) == [kept]
        for number in range(1, 60):
            assert again.play(f"/go room:{number}").faces == []


def test_a_new_area_is_a_short_entry_and_offers_its_monster(game):
    reply = play(game, BARROW.replace("Barrow", "Deep"), "/go 1 [1,1,5,3,2]")
    assert list(reply.outcomes) == ["living", "enemies", "treasure"]
    name = here(game).things[0].name
    assert [offer.line for offer in reply.offers] == [f"/react {name}", f"/foe {name}"]
    for offer in reply.offers:
        assert name in game.play(offer.line).text
    entries = len(dump(game.path)["entry"])
    assert name in play(game, "/back", "/go 1").text
    assert len(dump(game.path)["entry"]) == entries


def test_undo_takes_back_a_room(game):
    game.play(BARROW)
    before = dump(game.path)
    play(game, "/go 1 [3,3,3,3,5]", "/undo")
    assert dump(game.path) == before


def test_each_dungeon_is_kept_and_a_return_starts_in_room_one(game):
    play(game, BARROW, "/go 1 [3,3,3,3,2]", "/roomname Rat's [nest]", "/roomnote rope left here")
    play(game, "/dungeon Deep Two using:rooms")
    barrow, other = game.view(all_dungeons)
    assert (barrow.dungeon.here, other.dungeon.here) == (None, 1)
    assert game.play("/dungeon barrow").faces == []
    assert here(game).number == 1
    assert "rope left here" in game.play("/go room:rat").text
    assert here(game).name == "Rat's [nest]"
    assert "made of areas" in refused(game, "/dungeon Barrow using:rooms")


def test_back_retraces_the_trail(game):
    play(game, BARROW, "/go 1 [3,3,3,3,2]", "/go room:1", "/go 2 [3,3,3,3,2]")
    assert [game.play("/back") and here(game).number for _ in range(3)] == [1, 2, 1]
    assert "/leave" in refused(game, "/back")


def test_bad_input_is_refused(game):
    for line in ("/go 1", "/back", "/clear", "/trap", "/restock", "/leave", "/map", "/rooms"):
        assert "/dungeon NAME" in refused(game, line)
    game.play(BARROW)
    for line in ("/go 7", "/go up", "/go", "/go -1"):
        assert "3 south way out" in refused(game, line)
    assert "no room 2" in refused(game, "/go room:2")
    assert "level 9" in refused(game, "/map level:9")
    assert "cannot show 7" in refused(game, "/go 1 [7]")
    assert "Left Barrow" in game.play("/go south").text
    assert "/dungeon Barrow" in refused(game, "/go 1")


def test_a_locked_door_says_so_and_leaves_it_to_the_player(game):
    reply = play(game, LOCKED, "/go 1")
    assert "locked" in reply.text
    assert (list(reply.outcomes), reply.faces, here(game).number) == (["locked"], [], 1)
    assert [offer.line for offer in game.offers()[:2]] == ["/go 1", "/go 2"]
    play(game, *(offer.line for offer in reply.offers))
    assert here(game).number == 2
    assert "unlocked door to 1" in game.play("/room").text


@pytest.mark.parametrize(
    ("faces", "outcomes"),
    [("1,6", ["noticed"]), ("2,3", ["noticed"]), ("2,4,2", ["triggered"]), ("2,4,3", [])],
)
def test_a_trap_is_rolled_for_the_party_and_stays_known(game, faces, outcomes):
    play(game, "/hero Ash notice:-2", "/hero Bo notice:+2")
    assert game.play("/dungeon Barrow [3,3,3,1]").offers[0].line == "/trap"
    assert "^" not in game.play("/map").text
    assert "58%" in game.preview("/trap").text
    assert list(game.play(f"/trap [{faces}]").outcomes) == outcomes
    assert "^" in play(game, "/clear", "/leave", "/dungeon Barrow", "/map").text
    assert game.play("/trap").faces == []
    assert list(game.play("/trap contact:yes [2]").outcomes) == ["triggered"]


def test_restocking_is_offered_on_a_return_and_rolls_for_each_cleared_room(game):
    play(game, BARROW, "/go 1 [3,1,3,3,2]")
    assert "No room is cleared" in refused(game, "/restock")
    play(game, "/clear", "/go 1 [3,3,3,3,2]", "/clear 1", "/leave")
    assert game.play("/dungeon Barrow").offers[0].line == "/restock"
    assert "not cleared" in refused(game, "/restock 3")
    assert list(game.play("/restock [9,7]").outcomes) == ["nothing", "monster", "treasure"]
    assert list(game.play("/restock 1 volatile:yes [20,5]").outcomes) == ["treasure"]
    assert len(play(game, "/clear", "/dungeon Barrow volatile:yes", "/restock").faces) == 2


def test_seeking_in_a_closed_dungeon_opens_a_passage(game):
    play(game, BARROW, "/go 1 [3,3,3,3,1]", "/back", "/go 2 [3,3,3,3,1]")
    assert game.offers()[0].line == "/leave"
    assert "hidden-passage" in game.play("/dungeon Barrow seek:object").outcomes
    assert "goal-found" in game.play(f"{game.offers()[0].line} [3,3,6,3,1,4]").outcomes


def test_the_recap_names_the_room_and_a_dungeon_can_be_renamed(game):
    play(game, BARROW, "/roomname Porch", '/rename Barrow "Old Barrow"')
    recap = dict(game.view(recap_lines))
    assert recap["Dungeon"].startswith("Old Barrow")
    assert "Porch" in recap["Room"]


def test_manual_dice_ask_for_each_die_of_an_area_in_turn(game):
    play(game, BARROW, "/set dice manual")
    for count, wanted in enumerate(["location", "encounter", "object", "special", "exits"]):
        line = f"/go 1 [{','.join('3' * count)}]" if count else "/go 1"
        assert wanted in refused(game, line).lower()
    assert len(game.play("/go 1 [3,1,3,1,5]").faces) == 5


def test_an_areas_friendly_or_neutral_stranger_is_never_hostile(game):
    reply = play(game, BARROW, "/go 1 [1,5,3,3,2]")
    assert reply.offers[0].line.startswith("/react ")
    attitudes = [game.play(f"/react [{face},1]").outcomes[0] for face in range(1, 5)]
    assert attitudes == ["friendly", "friendly", "neutral", "neutral"]
    ladder = [game.play(f"/react using:ladder [{n},{n}]").outcomes[0] for n in range(1, 7)]
    assert ladder == ["uncertain"] * 4 + ["open", "friendly"]
    assert game.play("/react Miller [5,1]").outcomes[0] == "hostile"


def test_a_dead_end_is_not_one_for_ever(game):
    game.play("/dungeon Barrow")
    assert "A dead end." in game.play("/go 1 [3,3,3,3,1]").text
    assert "dead end" not in game.play("/room").text
