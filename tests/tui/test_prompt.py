"""Typing, with Pilot."""

import string

import pytest

from soloterm.game import Game
from soloterm.store.models.lists import Thread
from tests.support.mill import AWKWARD
from tests.support.playing import dump, entries, play, statuses, texts
from tests.support.screen import LARGE, SMALL, on_screen

PRINTABLE = "a" + string.ascii_letters + string.digits + string.punctuation + " é退z"


async def test_bad_input_stays_in_the_prompt_to_be_mended(game):
    async with on_screen(game, SMALL) as player:
        before = dump(game.path)
        await player.play("Is it? [6,7]")
        assert "A d6 cannot show 7" in player.text
        assert (player.prompt, dump(game.path)) == ("Is it? [6,7]", before)
        await player.press("backspace", "backspace", "6", "]", "enter")
        assert player.prompt == "" and "Yes, and" in player.text


async def test_the_preview_gives_odds_and_what_is_settled(game):
    play(game, "! an Ogumo nests in the mill", "/scene Two")
    async with on_screen(game, SMALL) as player:
        await player.type("Is anything alive in the mill?+")
        assert "Ask · likely · 67% yes" in player.text
        await player.wait_for("Already settled, scene 1: an Ogumo nests in the mill")


async def test_history_outlives_a_restart_and_never_eats_the_draft(game):
    async with on_screen(game) as player:
        await player.play("One.", "Two.")
    async with on_screen(game) as player:
        await player.press(*"Half", "up", "up")
        assert player.prompt == "One."
        await player.press("down", "down")
        assert player.prompt == "Half"


async def test_tab_completes_and_cycles(game):
    async with on_screen(game) as player:
        await player.press(*"/set oracle ", "tab", "tab")
        assert player.prompt == "/set oracle ladder "


async def test_a_shortcut_borrows_the_prompt_and_gives_it_back(game):
    game.play("The wheel turns.")
    async with on_screen(game) as player:
        await player.press(*"Half a thought", "ctrl+f", *"wheel", "enter")
        assert "1 match" in player.text
        await player.press("enter", "escape")
        assert player.prompt == "Half a thought"


async def test_every_printable_character_is_text_in_every_field(game):
    async with on_screen(game) as player:
        await player.play(PRINTABLE)
        await player.press("f2", "enter", *PRINTABLE, "ctrl+s")
        assert texts(game) == [PRINTABLE * 2]
        await player.press("ctrl+p", *PRINTABLE)
        assert player.app.main.picker.typed == PRINTABLE


async def test_a_draft_survives_another_pane_and_a_quit(game):
    async with on_screen(game) as player:
        await player.press(*"Half a para", "ctrl+j", *"graph", "f3", "ctrl+q")
    async with on_screen(game) as player:
        assert player.prompt == "Half a para\ngraph"


async def test_manual_dice_ask_one_at_a_time(game):
    game.play("/set dice manual")
    async with on_screen(game, SMALL) as player:
        await player.play("Is it?")
        assert "Roll a d6 for the answer" in player.text
        await player.play("9")
        assert "cannot show 9" in player.text
        await player.press("escape")
        assert (player.prompt, entries(game)) == ("Is it?", [])
        await player.play("", "5", "")
        faces = entries(game)[0].faces
        assert (faces[0].value, faces[0].typed, faces[1].typed) == (5, True, False)
        assert "typed 5" in player.text


async def test_one_key_takes_next_as_the_goal_and_one_undoes_it(game):
    async with on_screen(game, SMALL) as player:
        await player.play("> who fed it?", "/scene Two")
        await player.press("ctrl+t")
        assert texts(game, "goal") == ["who fed it?"]
        await player.press("ctrl+z")
        assert "Undid: /goal who fed it?" in player.text


async def test_the_palette_finds_a_command_even_misspelt(game):
    async with on_screen(game, SMALL) as player:
        await player.press("ctrl+p", *"thraed", "enter", *"Find Tom", "enter")
        assert statuses(game, Thread) == {"Find Tom": "active"}


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_a_players_text_is_never_markup(game, size):
    play(game, *(f"{mark} {AWKWARD}" for mark in ("/set title", "/scene", "/element", "!")))
    async with on_screen(game, size) as player:
        assert player.text.count(AWKWARD) >= 4
        for line in ("/find kira", "/about kira", "/note kira", "/campaigns"):
            await player.press("escape", *line, "enter")
            assert "[/]" in "\n".join(player.text.split("\n")[1:]), line


async def test_an_unexpected_error_is_logged_and_play_goes_on(game, monkeypatch, own_home):
    async with on_screen(game) as player:
        with monkeypatch.context() as broken:
            broken.setattr(Game, "run", lambda *_, **__: 1 / 0)
            await player.play("Rain.")
        assert "Something went wrong" in player.text and player.prompt == "Rain."
        assert "ZeroDivisionError" in next(own_home.rglob("errors.log")).read_text()
        player.app.errors.clear()
        await player.press("enter")
        assert texts(game) == ["Rain."]


async def test_another_windows_line_shows_up(game):
    async with on_screen(game) as player:
        with Game.open(game.path) as other:
            other.play("A knock from elsewhere.")
        await player.wait_for("A knock from elsewhere.")


async def test_a_long_question_that_is_settled_still_shows_its_answer(game):
    game.play(f"Is the miller {'very ' * 30}honest? [6,1]")
    async with on_screen(game, SMALL) as player:
        await player.type("Did the miller lie?")
        await player.wait_for("… → Yes, but")


async def test_undo_brings_back_deleted_words_before_it_touches_the_story(game):
    async with on_screen(game) as player:
        await player.play("One.")
        await player.press(*"Two three four", "ctrl+w", "ctrl+w", "ctrl+z")
        assert (player.prompt, texts(game)) == ("Two three four", ["One."])
        await player.press("ctrl+z")
        assert (player.prompt, texts(game)) == ("Two three four", [])


async def test_words_typed_in_place_of_a_real_die_are_kept(game):
    game.play("/set dice manual")
    async with on_screen(game) as player:
        await player.play("Is it dead?", "The silk goes slack.")
        await player.press("escape")
        await player.play("", "4 4")
        assert player.prompt == "The silk goes slack."


async def test_an_offer_that_is_hidden_by_typing_is_not_taken(game):
    async with on_screen(game) as player:
        await player.play("/table npc")
        before = dump(game.path)
        await player.press(*"The ship hums", "ctrl+t")
        assert (player.prompt, dump(game.path)) == ("The ship hums", before)


async def test_escape_clears_a_question_but_no_prose_and_first_only_the_recap(game):
    game.play("One.")
    async with on_screen(game) as player:
        await player.press(*"Is it over?++", "escape")
        assert player.prompt == "Is it over?++"
        await player.press("escape")
        assert player.prompt == ""
        await player.press(*"She waits. Is it over?", "escape")
        assert player.prompt == "She waits. Is it over?"
        await player.wait_for("Ctrl+U clears the line")
        await player.press("ctrl+u")
        assert player.prompt == ""


async def test_prose_typed_into_a_pane_by_mistake_changes_nothing(game):
    play(game, "/dungeon Mine", "# Find the bell", "! Maren is the last ringer")
    before = dump(game.path)
    async with on_screen(game) as player:
        for pane, words in (("f2", "rain falls"), ("f3", "xylophones"), ("f5", "can we?")):
            await player.press(pane)
            assert "Esc comes back here" in player.text
            await player.press(*words, "enter", "escape")
            assert dump(game.path) == before


async def test_tab_starts_at_the_offer_that_it_is_shown_beside(game):
    play(game, "/set rules solus", "/hero Brand", "/foe Orc")
    async with on_screen(game) as player:
        await player.press("tab")
        assert player.prompt == "/forecast"
        await player.press("tab")
        assert player.prompt == "/fight"


async def test_real_dice_show_the_faces_given_so_far(game):
    game.play("/set dice manual")
    async with on_screen(game, SMALL) as player:
        await player.play("Is he awake?", "4")
        assert "Is he awake? [4]" in player.text
