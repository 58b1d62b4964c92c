"""Starting a campaign and coming back to one, with Pilot."""

from soloterm.store import shelf
from tests.support.playing import play
from tests.support.screen import SMALL, on_screen


async def test_coming_back_shows_the_recap_and_the_last_line(game):
    play(game, "/scene Mill", "/goal mend it", "# Find Tom", "! it is cut", "The last line.")
    async with on_screen(game, SMALL) as player:
        for words in ("last played today", "Mill — mend it", "Find Tom", "The last line."):
            assert words in player.text
        await player.play("On.")
        assert "The story so far" not in player.text


async def test_a_new_campaign_is_one_screen_and_joins_the_list(game):
    async with on_screen(game, SMALL, "/campaigns") as player:
        await player.press("down", "enter", *"../Salt: Road", "right", "down", "enter")
        assert "../Salt: Road · Scene 1" in player.text
        new = next(each for each in shelf.campaigns() if each.title == "../Salt: Road")
        assert (new.path.name, new.path.parent.name, new.rules) == (
            "salt-road.solo",
            "campaigns",
            "solus",
        )
        await player.press("ctrl+o", *"test", "enter")
        assert player.app.game.path == game.path
    player.app.game.close()
