"""Clicks, the wheel and dragging."""

from soloterm.store.models import journal
from tests.support.playing import play, texts
from tests.support.screen import SMALL, on_screen


async def test_offers_completions_footer_keys_and_tabs_can_be_clicked(game):
    play(game, "/hero Pip hp:8", "/scene Mill", "/end")
    async with on_screen(game, SMALL) as player:
        await player.press("escape")
        await player.click("Party")
        assert "[Party]" in player.text
        await player.click("open the next scene")
        assert player.prompt == "/scene "
        await player.click("Esc clear")
        await player.type("/her")
        await player.click("/hero")
        assert player.prompt == "/hero "
        await player.press("escape")
        await player.click("F1 help")
        assert player.app.main.overlay
        await player.click("Esc close")
        await player.click("^Z undo")
        assert not game.view(lambda db: journal.last_scene(db).ended)


async def test_a_row_is_selected_and_its_footer_keys_work(game):
    play(game, "/hero Pip hp:8", "/hero Odo hp:8")
    async with on_screen(game) as player:
        await player.press("escape")
        await player.click("│ Odo ")
        await player.click("- hurt", times=2)
        assert "6/8" in next(row for row in player.text.split("\n") if "┃ Odo" in row)


async def test_a_click_finds_its_row_in_a_list_that_showed_only_the_newest(game):
    play(game, *(f"/element Guard{letter}" for letter in "abcdefghijklmnopqrst"))
    async with on_screen(game, SMALL) as player:
        await player.press("escape")
        await player.click("Lists")
        await player.click("Guards", times=2)
        assert "╭─ Guards ─" in player.text


async def test_a_name_leads_from_the_journal_to_a_dossier_and_on_to_the_next(game):
    play(game, '@"Old Tom" sleeps.', "@Ann waits.", "! 退魔 Ann owes Old Tom a boat")
    async with on_screen(game, SMALL) as player:
        await player.press("escape")
        await player.click("Ann owes")
        assert "╭─ Ann ─" in player.text
        await player.click("Old Tom a boat")
        assert "Ann › Old Tom" in player.text


async def test_rows_of_a_list_and_of_a_sheet_can_be_clicked(game):
    game.play("/hero Pip hp:8 luck:3")
    async with on_screen(game) as player:
        await player.play("/theme")
        await player.click("light", times=2)
        assert player.app.theme == "light" and not player.app.main.active
        await player.play("/sheet Pip")
        await player.click("luck", times=2)
        assert "luck › 3" in player.text


async def test_a_click_places_the_cursor_in_the_line_of_a_sheet_or_a_dossier(game):
    play(game, "/hero Pip hp:8 luck:35", "/element Ann")
    async with on_screen(game, SMALL) as player:
        await player.play("/sheet Pip")
        await player.click("luck", times=2)
        await player.click("5▏")
        assert "luck › 3▏5" in player.text
        await player.press("escape", "escape")
        await player.play("/about Ann")
        await player.press("a")
        await player.type("退魔 old net")
        await player.click("old net")
        assert "› 退魔 ▏old net" in player.text
        await player.click("net")
        await player.type("red ")
        assert "› 退魔 old red ▏net" in player.text
        await player.click("Also called")
        assert "› ▏退魔 old red net" in player.text


async def test_a_click_beside_a_card_closes_it_but_never_an_editor(game):
    game.play("Rain falls.")
    async with on_screen(game) as player:
        await player.play("/theme")
        await player.click((1, 5))
        assert not player.app.main.overlay
        await player.press("escape")
        await player.click("falls", times=2)
        await player.click((0, 5))
        await player.click("falls")
        await player.press(*"still ", "ctrl+s")
        assert texts(game) == ["Rain still falls."]


async def test_the_wheel_scrolls_what_is_under_it(game):
    play(game, *(f"Line {number}." for number in range(30)))
    async with on_screen(game, SMALL) as player:
        await player.press("escape")
        await player.wheel("Line 29", -20)
        assert "Line 0." in player.text and "Line 29." not in player.text
        await player.press("ctrl+p")
        await player.wheel((5, 8), 3)
        assert " 4 of " in player.text


async def test_a_click_places_the_cursor_and_a_drag_selects_in_the_prompt(game):
    async with on_screen(game, SMALL) as player:
        await player.press(*"The 退魔 gate creaks", "f3")
        await player.click("gate creaks")
        await player.type("old ")
        await player.drag("old gate", "gate creaks")
        await player.type("new ")
        assert player.prompt == "The 退魔 new gate creaks"


async def test_a_drag_copies_the_words_without_the_margin_or_the_next_pane(game):
    play(game, "Rain falls.", "! the sluice is cut")
    async with on_screen(game, SMALL) as player:
        await player.press("escape")
        x, y = player.place_of("sluice")
        await player.drag((x + 5, y), "falls")
        assert player.app.clipboard == "falls.\nthe sluice"
        assert not player.app.main.active
