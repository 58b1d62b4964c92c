"""The panes, the overlays and the layout, with Pilot."""

import pytest
from rich.cells import cell_len
from textual.geometry import Size

from soloterm.content.preferences import THEMES, preferences_file, read_preferences
from soloterm.store import shelf
from soloterm.store.areas.lists import Element, Thread
from soloterm.tui.keymap import BINDABLE, SHORTCUTS
from soloterm.tui.layout import Wishes, arrange
from soloterm.tui.pane_discovery import pane_classes
from tests.support.playing import dump, play, statuses, texts
from tests.support.screen import LARGE, SMALL, on_screen


@pytest.fixture
def long_game(game):
    for scene in range(1, 7):
        play(game, f"/scene Part {scene}", *(f"Line {scene}.{n}." for n in range(1, 13)))
    return game


async def test_five_panes_show_together_and_say_what_to_type(game):
    async with on_screen(game, (120, 36)) as player:
        for words in (
            "Scene 1",
            "Oracle",
            "Journal",
            "Threads and Elements",
            "Combat",
            "/hero",
            "@Miller",
            "Is the gate open?",
        ):
            assert words in player.text


@pytest.mark.parametrize("size", [(80, 24), (119, 50), (120, 30), (140, 40), (300, 90)])
@pytest.mark.parametrize("forward", ["scene", "lists", "combat", "map"])
@pytest.mark.parametrize("crowded", [0, 99])
def test_parts_fill_the_window_and_never_overlap(size, forward, crowded):
    wishes = Wishes(forward, "", {"combat": crowded, "map": crowded}, crowded, crowded, crowded)
    panes = sorted(pane_classes(), key=lambda pane: pane.PLACEMENT.order)
    regions = arrange(Size(*size), wishes, {pane.NAME: pane.PLACEMENT for pane in panes})
    del regions["overlay"]
    assert sum(region.area for region in regions.values()) == size[0] * size[1]
    assert all(Size(*size).region.contains_region(region) for region in regions.values())
    assert not any(a.overlaps(b) for a in regions.values() for b in regions.values() if a is not b)


async def test_borders_hold_through_wide_text_and_resizing(game):
    wide = "退魔師の物語" * 12
    async with on_screen(game) as player:
        await player.play(f"/scene {wide}", f"/goal {wide}", f"# {wide}", f"@{wide}?")
        for width, height in ((80, 24), (121, 37), (60, 15), (81, 25)):
            await player.pilot.resize_terminal(width, height)
            await player.settle()
            rows = player.text.split("\n")
            assert {cell_len(row) for row in rows} == {width}
            assert ("A little more room" in player.text) == (width < 80)
            assert width < 80 or all(row[-1] in "│╮╯" for row in rows[1 : height - 6])


async def test_scrolling_reaches_every_line_and_comes_back(long_game):
    async with on_screen(long_game, SMALL) as player:
        await player.press("escape")
        seen = player.text
        for _ in range(7):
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


async def test_the_lists_are_worked_by_keyboard_and_mouse(game):
    play(game, "# Alpha", "# Beta", "@Ann waits.")
    async with on_screen(game, LARGE) as player:
        await player.press("f3", "right", "x", "enter")
        assert player.app.main.active.NAME == "lists"
        assert list(statuses(game, Thread).items()) == [("Beta", "active"), ("Alpha", "resolved")]
        await player.press("escape")
        row = next(y for y, text in enumerate(player.text.split("\n")) if text.startswith("│ Ann"))
        await player.pilot.click(offset=(3, row))
        await player.press("delete")
        assert statuses(game, Element) == {"Ann": "pruned"}


async def test_coming_back_shows_the_recap_and_the_last_line(game):
    play(game, "/scene Mill", "/goal mend it", "# Find Tom", "! it is cut", "The last line.")
    async with on_screen(game, SMALL) as player:
        for words in ("last played today", "Mill — mend it", "Find Tom", "The last line."):
            assert words in player.text
        await player.play("On.")
        assert "The story so far" not in player.text


async def test_writing_mode_gives_the_journal_the_screen(game):
    async with on_screen(game) as player:
        await player.press("f6", *"Rain.", "enter")
        assert "Rain." in player.text and "Threads" not in player.text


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


async def test_an_entry_can_be_copied(game):
    game.play("@Ann waits.")
    async with on_screen(game) as player:
        await player.press("f2", "c")
        assert player.app.clipboard == "Ann waits."


async def test_a_line_too_long_for_the_help_preview_ends_in_an_ellipsis(game):
    async with on_screen(game, (80, 24)) as player:
        await player.press("f1", *"fights")
        row = next(row for row in player.text.splitlines() if "g2 -3" in row)
        assert "damage, by" in row and "…" in row
