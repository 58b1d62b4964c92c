"""The keys, the theme and the settings file, with Pilot."""

import pytest

from soloterm.content.preferences import THEMES, preferences_file, read_preferences
from soloterm.tui.keymap import BINDABLE, SHORTCUTS
from tests.support.playing import texts
from tests.support.screen import on_screen


def test_default_keys_are_ones_that_every_terminal_sends():
    keys = [shortcut.key for shortcut in SHORTCUTS.values()]
    assert set(keys) <= BINDABLE and len(set(keys)) == len(keys)
    assert not BINDABLE & {f"ctrl+{letter}" for letter in "acdehikmuvwx"}


def settings_file(text):
    preferences_file().parent.mkdir(parents=True)
    preferences_file().write_text(text, encoding="utf-8-sig")


async def test_keys_and_theme_come_from_the_settings_file(game):
    settings_file('# mine\r\ntheme = "Light"\r\n[keys]\r\nundo = "F9"\r\n')
    async with on_screen(game) as player:
        assert player.app.theme == "light" and "F9 undo" in player.text
        await player.press(*"Rain.", "enter", "f9")
        assert texts(game) == []
        for theme in THEMES:
            await player.play(f"/theme {theme}")
            assert player.app.theme == read_preferences().theme == theme
    assert "# mine" in preferences_file().read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[keys]\nundo = "x"', "cannot be x"),
        ('[keys]\nundo = "f1"', "both"),
        ("theme = ", "cannot be read"),
    ],
)
async def test_a_bad_settings_file_is_named_and_play_goes_on(game, text, cause):
    settings_file(text)
    async with on_screen(game, (240, 40)) as player:
        assert cause in player.text and "^Z undo" in player.text
