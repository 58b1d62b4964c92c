"""One window never undoes, deletes or saves over what another has done, unasked."""

import json

import pytest

from soloterm.game import Game
from soloterm.store import drafts
from tests.support.playing import play, texts
from tests.support.screen import on_screen


def elsewhere(game, *lines):
    with Game.open(game.path) as other:
        play(other, *lines)


async def test_an_editor_never_saves_over_the_entry_that_took_its_number(game):
    game.play("Rain.")
    async with on_screen(game) as player:
        await player.play("/edit")
        elsewhere(game, "/undo", "! a fact")
        await player.press(*" Hail.", "ctrl+s")
        assert texts(game) == ["a fact"] and player.prompt == "Rain. Hail."
        await player.press("enter")
    assert texts(game) == ["a fact", "Rain. Hail."]


async def test_two_changes_to_one_entry_are_both_shown(game):
    game.play("Rain.")
    async with on_screen(game) as player:
        await player.play("/edit")
        elsewhere(game, "/edit 1 Snow.")
        await player.press(*" Hail.", "ctrl+s")
        assert texts(game) == ["Snow."] and "Not saved yet" in player.text
        await player.press("ctrl+s")
    assert texts(game) == ["Rain. Hail.\nSnow."]


@pytest.mark.parametrize(
    ("setup", "note"), [("@Ann waits.", "/note Ann"), ("/dungeon Crypt", "/roomnote")]
)
async def test_a_note_added_meanwhile_is_merged_in(game, setup, note):
    play(game, setup, f"{note} first")
    async with on_screen(game) as player:
        await player.play(note)
        elsewhere(game, f"{note} theirs")
        await player.press(*" and mine", "ctrl+s")
    assert game.play(note).text == "first and mine\ntheirs"


async def test_room_notes_never_land_in_another_dungeon(game):
    game.play("/dungeon Crypt")
    async with on_screen(game) as player:
        await player.play("/roomnote")
        elsewhere(game, "/undo", "/dungeon Mine")
        await player.press(*"mine", "ctrl+s")
        assert player.prompt == "mine"
    assert game.play("/roomnote").text == ""


async def test_a_table_changed_meanwhile_is_not_overwritten(game):
    game.play("/savetable Road: mud; toll")
    async with on_screen(game) as player:
        await player.play("/edittable Road")
        elsewhere(game, "/savetable replacing:Road Road: ice; toll")
        await player.press("x", "ctrl+s")
        assert "Not saved yet" in player.text
    assert "ice" in game.play("/edittable Road").text


@pytest.mark.parametrize(
    ("there", "after"), [("Rain.", "Rain. Hail."), ("Snow.", "Snow."), ("! a fact", "a fact")]
)
async def test_a_draft_from_format_1_saves_only_where_nothing_is_lost(game, there, after):
    game.play(there)
    old = {
        "title": "Turn, scene 1",
        "text": "Rain. Hail.",
        "action": "edit",
        "values": {"entry": 1},
    }
    game.save_drafts({drafts.draft_key("old", "editor"): json.dumps(old)})
    async with on_screen(game) as player:
        await player.press("ctrl+s")
        assert texts(game) == [after] and "Rain. Hail." in player.text


async def test_undo_asks_before_taking_another_windows_step_and_no_other(game):
    play(game, "First.", "Second.")
    async with on_screen(game) as player:
        await player.play("Mine.")
        elsewhere(game, "Theirs.")
        await player.press("ctrl+z", "ctrl+z")
        assert "Undo “Theirs.”?" in player.text and texts(game)[-1] == "Theirs."
        await player.press("ctrl+t")
        assert texts(game) == ["First.", "Second.", "Mine."]
        await player.press("ctrl+z", "ctrl+z", "ctrl+z")
        assert texts(game) == []


@pytest.mark.parametrize("keys", [["f2", "delete"], ["f2"], [*"/find Rain", "enter"]])
async def test_a_number_that_was_reused_is_refused(game, keys):
    game.play("Rain.")
    async with on_screen(game) as player:
        await player.press(*keys)
        elsewhere(game, "/undo", "Theirs.")
        await player.press("enter")
        if keys == ["f2"] and player.app.main.overlay:  # the pane had already caught up
            assert player.app.main.editor.field.text == "Theirs."
        else:
            assert "has changed since" in player.text
    assert texts(game) == ["Theirs."]
