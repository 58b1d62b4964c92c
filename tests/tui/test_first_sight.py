"""What a new player sees at 80x24: /begin, the blank page, hints, help and the palette."""

from soloterm.store.models import settings
from tests.support.screen import on_screen

SMALL = (80, 24)


async def test_a_d20_player_gets_d20_fights_from_plain_words(game):
    async with on_screen(game, SMALL) as player:
        await player.press("ctrl+t", "down")
        assert "▸ D&D 5e or another d20 game" in player.text
        await player.press("enter", "left", "enter", "enter")
        assert game.view(settings.setting, "fights") == "d20"


async def test_the_last_choice_brings_in_a_campaign(game):
    async with on_screen(game, SMALL) as player:
        await player.press("ctrl+t", "up", "enter")
        assert player.prompt == "/import as:journal "


async def test_ironsworn_is_not_told_to_roll_dice(game):
    async with on_screen(game, SMALL) as player:
        assert "d20+3" in player.text and "2d6+1" in player.text
        await player.play("/set rules ironsworn")
        assert "d20+3" not in player.text and "2d6+1" not in player.text


async def test_a_hint_goes_after_three_lines_and_gives_way_to_an_offer(game):
    async with on_screen(game, SMALL) as player:
        shown = []
        for number in range(4):
            await player.play(f"Rain, day {number}.")
            shown.append("/goal find" in player.text)
        assert shown == [True, True, True, False]
        assert "Hint  Ask the oracle" in player.text
        await player.play("/end")
        assert "open the next scene" in player.text and "Hint" not in player.text


async def test_the_first_page_of_help_fits(game):
    async with on_screen(game, SMALL) as player:
        await player.press("f1")
        assert "takes back anything" in player.text and "more lines" not in player.text


async def test_a_search_of_the_palette_says_how_to_get_another_games_command(game):
    async with on_screen(game, SMALL) as player:
        await player.press("ctrl+p", "b")
        assert "/burn" not in player.text
        await player.press(*"urn")
        assert "▸ /burn" in player.text and "/set rules ironsworn" in player.text


async def test_a_reading_leaves_the_answers_offers_standing(game):
    game.play("/set rules yoma")
    async with on_screen(game) as player:
        assert "2d10+2 vs 12" in player.text
        await player.play("/encounter [7,5]", "= it hangs from the bridge")
        assert "/foe Ogumo" in [offer.line for offer in player.app.status.offers]


async def test_a_scene_test_is_no_step_of_the_scene(game):
    async with on_screen(game) as player:
        await player.play("/set altered on", "/scene The Ferry [2]", "/objective [4]")
        assert "▶ Goal" in player.text


async def test_a_bare_command_that_needs_more_gives_an_example(game):
    async with on_screen(game) as player:
        await player.play("/hero")
        assert "NAME is missing. For example: /hero Brand" in player.text
