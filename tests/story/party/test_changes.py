"""The record of change, and the short forms that make one."""

import asyncio
import shutil

import pytest

from soloterm.archive.dump import summary
from soloterm.game import Game
from tests.support.exporting import exported
from tests.support.playing import dump, play, refused, texts
from tests.support.screen import on_screen


@pytest.fixture
def game(game):
    play(game, "/hero Pip hp:8", "/count gold 10", "/clock Alarm 1/6", "/scene The Mill", "Rain.")
    return game


def recorded(game):
    """All but the fixture's own."""
    scenes = game.view(summary)["scenes"]
    return [tuple(change.values()) for scene in scenes for change in scene["changes"]][2:]


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("gold +40 the idol", [("gold", 10, 50, "the idol")]),
        ("Gold −1d6 dice [4]", [("gold", 10, 6, "dice")]),
        ("Alarm +9", [("Alarm", 1, 6, "")]),
        ("Pip -1d6 the fall [3]", [("Pip hp", 8, 5, "the fall")]),
        ("Pip.hp -3", [("Pip hp", 8, 5, "")]),
        ("Pip.xp +50", [("Pip xp", 0, 50, "")]),
        ("Pip +1", []),
        ("/count gold -5 room 12", [("gold", 10, 5, "room 12")]),
        ("/count room 2 traps 5", [("room 2 traps", None, 5, "")]),
        ("/count gold off", [("gold", 10, None, "")]),
        ("/clock Alarm 2/6 a shout", [("Alarm", 1, 2, "a shout")]),
        ("/damage Pip 3 fell 10 feet", [("Pip hp", 8, 5, "fell 10 feet")]),
        ('/gear Pip rope reason:"a gift"', [("Pip rope", 0, 1, "a gift")]),
        ("/condition Pip sick reason:eels", [("Pip condition", None, "sick", "eels")]),
        ("/hero Pip hp:8/10", [("Pip max hp", 8, 10, "")]),
        ("/hero Pip status:dead", [("Pip hp", 8, 0, ""), ("Pip status", "up", "dead", "")]),
    ],
)
def test_a_line_records_what_it_changed_and_undo_takes_that_back(game, line, changes):
    before = dump(game.path)
    game.play(line)
    assert (recorded(game), texts(game)) == (changes, ["Rain."])
    if changes:
        game.play("/undo")
        assert dump(game.path) == before
        game.play("/redo")
        assert recorded(game) == changes


@pytest.mark.parametrize("line", ["gold +40 the idol.", "silver -1.", "Pip - 3 days on", "Pip-3"])
def test_other_lines_stay_story(game, line):
    game.play(line)
    assert (recorded(game), texts(game)[-1]) == ([], line)


def test_previews_and_refusals(game):
    assert game.preview("gold +40 the idol").text == "gold 10 → 50 — the idol"
    assert game.preview("Pip.xp +5").text == "Pip xp 0 → 5"
    assert "limit is 300" in refused(game, "gold +1 " + "a" * 301)
    play(game, "/hero Ann Lee", "/hero Bo Lee")
    assert "Ann Lee or Bo Lee" in refused(game, "Lee -1")


def test_no_scene_is_opened_and_a_deleted_one_takes_its_changes(game):
    play(game, "/end", "gold -1")
    assert [(s["number"], s["title"]) for s in game.view(summary)["scenes"]] == [(1, "The Mill")]
    play(game, "/scene Two", "Sun.", "gold -2")
    before = dump(game.path)
    game.play("/delete scene:2")
    assert recorded(game) == [("gold", 10, 9, "")]
    game.play("/undo")
    assert dump(game.path) == before


def test_a_change_outlives_the_entry_before_it_and_follows_a_rename(game):
    play(game, "Snow.", "gold -1", "/delete", "/rename gold coin")
    assert texts(game) == ["Rain."]
    newest = game.play("/changes coin").show.items[0]
    assert (newest.label, newest.then.entry) == ("coin 10 → 9", 1)


def test_a_fight_keeps_its_own_log(game):
    play(game, "/foe Rat hp:3", "/fight", "Pip -1 a bite")
    assert recorded(game) == []
    assert "a bite" in game.view(summary)["fight"]["log"][-1]


def test_changes_merge_without_bringing_back_a_deleted_entry(game):
    with Game.open(shutil.copy(game.path, game.path.with_name("laptop.solo"))) as other:
        other.play("gold +1 theirs")
    play(game, "/delete", "Pip -1 ours", "/merge laptop.solo")
    assert recorded(game) == [("Pip hp", 8, 7, "ours"), ("gold", 10, 11, "theirs")]
    assert "Rain." not in texts(game)


@pytest.mark.parametrize("name", ["markdown", "html", "obsidian", "lonelog"])
def test_exports_have_them_unless_story_only(game, name):
    game.play("gold +40 the idol")
    assert "gold 10 → 50 — the idol" in str(exported(game.path, name))
    if name != "lonelog":
        assert "the idol" not in str(exported(game.path, name, story=True))


def test_the_journal_folds_a_run_in_order(game):
    async def look():
        async with on_screen(game) as player:
            await player.play("gold -1 toll")
            assert "· gold 10 → 9 — toll" in player.text
            await player.play("Pip -3", "gold -2", "gold -3")
            assert "▸ 2 earlier changes" in player.text and "10 → 9" not in player.text
            assert player.place_of("· gold 9 → 7")[1] + 1 == player.place_of("· gold 7 → 4")[1]
            await player.press("f2", "space")
            assert "earlier changes" not in player.text
            assert "· gold 10 → 9 — toll" in player.text and "→ 5/8" in player.text

    asyncio.run(look())
