"""Where the panes go, with Pilot."""

import pytest
from rich.cells import cell_len
from textual.geometry import Size

from soloterm.tui.layout import LayoutNeeds, Placement, Slot, arrange
from soloterm.tui.main_screen import pane_classes
from tests.support.screen import SMALL, on_screen


async def test_all_five_panes_show_together_and_say_what_to_type(game):
    async with on_screen(game) as player:
        panes = "Scene 1", "Oracle", "Journal", "Threads and Elements"
        for words in (*panes, "@Miller", "Is the gate open?"):
            assert words in player.text
        assert "the turn order" in player.text and player.text.count("one-page") == 1
        await player.press("f4")
        assert "Combat" in player.text and "/hero" in player.text
        await player.play("/hero Pip hp:8")
        assert all(words in player.text for words in (*panes, "Party"))


async def test_a_tab_waits_until_its_pane_has_something_to_show(game):
    async with on_screen(game, SMALL) as player:

        def tabs():
            return player.text.splitlines()[0].split()[-3:]

        assert tabs()[1:] == ["[Scene]", "Lists"]
        await player.press("f5")
        assert tabs() == ["Scene", "Lists", "[Map]"] and "/dungeon" in player.text
        await player.play("/hero Pip hp:8")
        assert tabs() == ["Scene", "Lists", "[Party]"]


@pytest.mark.parametrize("size", [(80, 24), (119, 50), (120, 30), (140, 40), (300, 90)])
@pytest.mark.parametrize("forward", ["scene", "lists", "combat", "map"])
@pytest.mark.parametrize("crowded", [0, 99])
@pytest.mark.parametrize("added", [None, Slot.LEFT, Slot.RIGHT])
def test_parts_fill_the_window_and_never_overlap(size, forward, crowded, added):
    wishes = LayoutNeeds(
        forward,
        "",
        {"combat": crowded, "map": crowded},
        crowded,
        crowded,
        crowded,
        set() if crowded else {"map"},
    )
    panes = sorted(pane_classes(), key=lambda pane: pane.PLACEMENT.order)
    placements = {pane.NAME: pane.PLACEMENT for pane in panes}
    if added:
        placements["added"] = Placement(added, "Combat")
    regions = arrange(Size(*size), wishes, placements)
    assert all(region.height > 0 for region in regions.values())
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


async def test_writing_mode_gives_the_journal_the_screen(game):
    async with on_screen(game) as player:
        await player.press("f6", *"Rain.", "enter")
        assert "Rain." in player.text and "Threads" not in player.text


async def test_shift_tab_visits_every_pane_in_the_order_of_their_keys(game):
    game.play("/hero Pip hp:8")
    game.play("/dungeon Barrow")
    async with on_screen(game, SMALL) as player:
        visited = []
        for _ in player.app.main.panes:
            await player.press("shift+tab")
            visited.append(player.app.main.active.NAME)
        assert visited == ["journal", "lists", "combat", "map", "oracle", "scene"]
        assert "[Scene] Lists  Party  Map" in player.text
