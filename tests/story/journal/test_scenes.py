"""The scene loop."""

import pytest

from soloterm.content.openings import openings
from soloterm.game import Game
from soloterm.store.models.lists import Element, Thread
from soloterm.story.scenes.views import recap_lines, scene_view
from tests.support.playing import entries, play, refused, statuses, texts


def offered(game):
    return [offer.line for offer in game.offers()]


def test_the_first_scene_is_scene_1_unless_lines_came_before(game):
    assert game.play("/scene One").text == "Scene 1 — One"
    play(game, "/undo", "It rains.")
    assert game.play("/scene Two").text == "Scene 2 — Two"
    assert entries(game)[0].scene == 1


def test_steps_guide_in_order_and_hints_stop_once_learnt(game):
    steps, hints = [], []
    for line in ("/scene A", "/goal win", "Is it?", "d6", "! so", "> on", "/scene B"):
        game.play(line)
        steps.append(game.view(scene_view).step)
        hints.append(bool(game.view(scene_view).hints))
    assert steps == ["Goal", "Oracle", "Check", "Record", "", "", "Goal"]
    assert hints == [True] * 5 + [False] * 2


def test_next_is_offered_as_the_goal_and_not_imposed(game):
    play(game, "> who fed it?", "/scene Two")
    assert offered(game)[0] == "/goal who fed it?"
    assert texts(game, "goal") == []
    play(game, offered(game)[0], "/goal find the feeder")
    assert texts(game, "goal") == ["find the feeder"]
    assert offered(game) == ["/objective"]


def test_an_ended_scene_takes_its_record_but_no_more_story(game):
    play(game, "It rains.", "/end", "! it rained", "> the flood")
    assert "No scene is open" in refused(game, "/end")
    game.play("Morning.")
    assert [entry.scene for entry in entries(game)] == [1, 1, 1, 2]


@pytest.mark.parametrize(
    ("faces", "outcomes"),
    [
        ("5", []),
        ("6,2", ["altered", "place-changed"]),
        ("6,1,QS", ["altered", "interrupted", "assisting", "spades"]),
    ],
)
def test_altered_scenes(game, faces, outcomes):
    assert list(play(game, "/set altered on", f"/scene Gate [{faces}]").outcomes) == outcomes
    assert len(entries(game)) == bool(outcomes)


def test_a_new_objective_differs_from_the_planned_one(game):
    play(game, "/set altered on", "/scene Gate objective:rest [6,4,6,5]")
    assert game.view(scene_view).objective == "travel"


@pytest.mark.parametrize(("face", "line"), [(2, "/dungeon "), (5, "/encounter"), (6, "/heal Pip ")])
def test_an_objective_offers_what_suits_it(game, face, line):
    play(game, "/hero Pip hp:2/5", "/hero Wren hp:5")
    assert game.play(f"/objective [{face}]").offers[0].line == line


@pytest.mark.parametrize("opening", openings().values(), ids=lambda opening: opening.id)
def test_an_opening_offers_each_question_once(tmp_path, opening):
    with Game.create(tmp_path / "a.solo", opening=opening.id) as game:
        assert texts(game) == [opening.goal, opening.premise]
        for question in opening.questions:
            assert offered(game)[0] == question
            assert game.play(question).faces
        assert offered(game) == []


def test_the_prune_is_offered_only_for_what_was_left_behind(game):
    play(game, "/scene 1", "# Find the carter", "@Miller and @Ann wait.", *["/scene"] * 3)
    assert "/prune" not in offered(game)
    play(game, "/scene 5", "Ann returns.", "# Mend the wheel")
    assert "Find the carter, Miller." in game.play("/end").text
    assert "/prune" in offered(game)
    game.play("/prune all:yes")
    assert statuses(game, Element) == {"Miller": "pruned", "Ann": "active"}
    assert statuses(game, Thread) == {"Find the carter": "pruned", "Mend the wheel": "active"}
    assert "/prune" not in offered(game)


def test_the_recap_says_where_the_story_stands(game):
    assert game.view(recap_lines) == []
    play(game, "/scene Mill", "/goal mend it", "# Find Tom", "! it is cut", "> who?", "/end")
    recap = dict(game.view(recap_lines))
    assert recap.pop("Played").startswith("today at")
    assert recap == {
        "Next": "who?",
        "Scene 1": "Mill — mend it",
        "Threads": "Find Tom",
        "Facts": "it is cut",
    }


def test_the_overview_dates_each_session(game, monkeypatch):
    for day, title in (("2025-03-01", "Mill"), ("2025-03-08", "Road")):
        monkeypatch.setattr("soloterm.engine.play.today", lambda day=day: day)
        play(game, f"/scene {title}", "@Ann walks.")
    text = game.play("/overview").text
    assert "Session 1 · Sat 1 Mar 2025 · 1 entry\n   1  Mill" in text
    assert "Session 2 · Sat 8 Mar 2025 · 1 entry\n   2  Road" in text


def test_the_hint_for_next_waits_until_something_has_happened(game):
    play(game, "/scene A", "/goal win", "Is it?", "d6", "! so", "/scene B")
    assert game.view(scene_view).hints == ()
    game.play("The door gives.")
    assert "where the story points" in game.view(scene_view).hints[0]


def test_the_recap_drops_a_next_that_has_been_followed(game):
    play(game, "> ask at the Heron", "/scene The Heron")
    assert ("Next", "ask at the Heron") in game.view(recap_lines)
    play(game, "/goal ask at the Heron", "/end")
    assert "Next" not in dict(game.view(recap_lines))


def test_scenes_three_to_five_each_open_with_advice(game):
    hints = []
    for number in range(1, 7):
        game.play(f"/scene Day {number}")
        hints.append("".join(game.view(scene_view).hints))
        game.play("We walk on.")
        assert number < 3 or game.view(scene_view).hints == ()
    assert "either way" in hints[2] and "leading" in hints[3] and "referee" in hints[4]
    assert hints[5] == ""
    assert "Ask leading questions" in game.play("/help advice").text
