"""Reading and editing in the Journal pane, with Pilot."""

import pytest

from tests.support.playing import play, texts
from tests.support.screen import SMALL, on_screen


@pytest.fixture
def long_game(game):
    for scene in range(1, 7):
        play(game, f"/scene Part {scene}", *(f"Line {scene}.{n}." for n in range(1, 13)))
    return game


async def test_scrolling_reaches_every_line_and_comes_back(long_game):
    async with on_screen(long_game, SMALL) as player:
        await player.press("escape")
        seen = player.text
        for _ in range(12):
            await player.press("pageup")
            seen += player.text
        assert all(text in seen for text in texts(long_game))
        assert "Scene 1 — Part 1" in player.text
        await player.play("The newest.")
        assert "The newest." in player.text


async def test_the_selection_stays_in_view(long_game):
    async with on_screen(long_game, SMALL) as player:
        await player.press("f2", *["up"] * 30)
        assert "Line 4.8." in player.text and "entry 44" in player.text
        await player.press(*["down"] * 21)
        assert "Line 6.3." in player.text


async def test_deleting_a_selected_scene_names_it_and_undo_restores_it(long_game):
    async with on_screen(long_game, SMALL) as player:
        await player.play("/scenes 2")
        await player.press("right", "right", "right", "delete")
        assert "Delete scene 5 “Part 5” and its 12 entries" in player.text
        await player.press("enter")
        assert "Line 5.1." not in texts(long_game) and "Line 2.1." in texts(long_game)
        await player.press("ctrl+z")
        assert len(texts(long_game)) == 72


async def test_find_jumps_to_an_entry_that_can_be_edited_and_moved(long_game):
    async with on_screen(long_game, SMALL) as player:
        await player.press(*"/find 2.7", "enter", "enter", "enter", "enter", *"More.", "ctrl+s")
        await player.press("m", *"fixed", "enter")
        assert texts(long_game, "fixed") == ["Line 2.7.\nMore."]
        assert "More." in player.text


async def test_the_editor_asks_before_discarding_and_survives_a_restart(game):
    game.play("Rain.")
    async with on_screen(game) as player:
        await player.press(*"/edit", "enter", *" Hail.", "escape")
        assert "Esc again" in player.text
    async with on_screen(game) as player:
        assert "Rain. Hail." in player.text and texts(game) == ["Rain."]
        await player.press("ctrl+s")
        assert texts(game) == ["Rain. Hail."]


async def test_an_entry_can_be_copied(game):
    game.play("@Ann waits.")
    async with on_screen(game) as player:
        await player.press("f2", "c")
        assert player.app.clipboard == "Ann waits."
