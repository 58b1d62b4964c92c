"""Help on the screen, with Pilot."""

from tests.support.playing import texts
from tests.support.screen import on_screen


async def test_a_line_too_long_for_the_help_preview_ends_in_an_ellipsis(game):
    async with on_screen(game, (80, 24)) as player:
        await player.press("f1", *"fights")
        row = next(row for row in player.text.splitlines() if "g2 -3" in row)
        assert "hurts the" in row and "…" in row


async def test_the_chosen_topic_has_its_whole_summary_in_a_narrow_window(game):
    (_, second, *_) = game.play("/help").show.items
    async with on_screen(game, (80, 24)) as player:
        await player.press("f1")
        assert second.note not in player.text
        await player.press("down")
        assert second.note in player.text


async def test_a_line_typed_over_a_page_closes_it_and_is_played(game):
    game.play("/hero Brand hp:9")
    async with on_screen(game, (80, 24)) as player:
        await player.play("/help oracles", "Rain falls.", "/sheet Brand", "/scene The ford")
        await player.play("/help saving")
        await player.paste("Pasted.")
        await player.press("enter")
        assert "The ford" in player.text
    assert texts(game, "turn") == ["Rain falls.", "Pasted."]
