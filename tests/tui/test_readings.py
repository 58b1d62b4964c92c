"""Seeing how a line is read, reading it the other way, and starting a line afresh."""

import pytest

from soloterm.store.models import journal
from tests.support.playing import entries, play, texts
from tests.support.screen import SMALL, on_screen


@pytest.mark.parametrize(
    ("refused", "keys", "line"),
    [
        ("/zzz", "/undo", "/undo"),
        ("/zzz hp:8", "/10", "/zzz hp:8/10"),
        ("/zzz notes", "/day.md", "/zzz notes/day.md"),
        ("/zzz", " more", "/zzz more"),
        ("/zzz", ["backspace", "/"], "/zz/"),
        ("/zzz", ["/", "backspace"], "/zzz"),
        ("/zzz", ["/", "escape", "up", "up"], "/zzz"),
    ],
)
async def test_a_new_command_replaces_a_refused_one_that_can_also_be_mended(
    game, refused, keys, line
):
    async with on_screen(game, SMALL) as player:
        await player.play(refused)
        await player.press(*keys)
        assert player.prompt == line


async def test_typing_the_command_that_an_offer_began_gives_one_command(game):
    play(game, "/scene Mill", "/end")
    async with on_screen(game, SMALL) as player:
        assert "open the next scene ___" in player.text
        await player.press("ctrl+t", *"/scene Under the Hill", "enter")
        assert game.view(lambda db: journal.last_scene(db).title) == "Under the Hill"
        player.app.follow("/import as:journal ")
        await player.type("/home/me/diary.md")
        assert player.prompt == "/import as:journal /home/me/diary.md"


async def test_ctrl_u_clears_a_line_that_has_wrapped(game):
    async with on_screen(game, SMALL) as player:
        await player.paste("word " * 40)
        await player.press("ctrl+u")
        assert player.prompt == ""


async def test_the_last_question_becomes_story_and_then_a_question_again(game):
    async with on_screen(game, SMALL) as player:
        await player.play("Will you come? [3,3]")
        await player.press("ctrl+l")
        assert texts(game, "turn") == ["Will you come?"]
        await player.press("ctrl+l")
        assert [entry.kind for entry in entries(game)] == ["ask"]


async def test_the_last_request_becomes_story_and_then_a_request_again(game):
    async with on_screen(game, SMALL) as player:
        await player.play("2d6 goblins")
        await player.press("ctrl+l")
        assert [(entry.kind, entry.text) for entry in entries(game)] == [("text", "2d6 goblins")]
        await player.press("ctrl+l")
        assert [entry.kind for entry in entries(game)] == ["roll"]


async def test_the_line_being_typed_is_flipped_and_the_preview_names_the_key(game):
    game.play("/foe Orc hp:12")
    async with on_screen(game, SMALL) as player:
        await player.type("Orc takes 3")
        assert "12 → 9" in player.text and "^L read as story" in player.text
        await player.press("ctrl+l")
        assert player.prompt == "/write Orc takes 3" and "¶ Write" in player.text
        await player.press("ctrl+l")
        assert player.prompt == "Orc takes 3"
        await player.press("ctrl+u", *"Rain falls.", "ctrl+l")
        assert "only one way" in player.text and player.prompt == "Rain falls."


async def test_story_that_may_be_a_request_has_no_tick(game):
    game.play("/hero Mira hp:9")
    async with on_screen(game, SMALL) as player:
        await player.play("Mira takes 2 from the dart")
        assert "¶ Written as story" in player.text and "9/9" in player.text
        await player.press("ctrl+l")
        assert "7/9" in player.text


@pytest.mark.parametrize("no_colour", [False, True])
async def test_each_part_of_a_request_has_a_look_of_its_own(game, monkeypatch, no_colour):
    monkeypatch.setenv("NO_COLOR", "1") if no_colour else monkeypatch.delenv("NO_COLOR", False)
    game.play("/foe Orc hp:12")
    async with on_screen(game, SMALL) as player:
        await player.type("Orc takes 3")
        looks = {each.text: each.style for each in player.app.main.prompt.render_line(0)}
        assert len({looks["Orc"], looks["takes"], looks["3"]}) == 3


async def test_clearing_a_refused_command_does_not_bring_back_the_offer_that_it_replaced(game):
    play(game, "/scene Mill", "/end")
    async with on_screen(game, SMALL) as player:
        await player.press("ctrl+t", *"/zzz", "enter", "ctrl+u")
        assert player.prompt == ""
        await player.press("ctrl+t", "/", "backspace", *"/roll")
        assert player.prompt == "/roll"
