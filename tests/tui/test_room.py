"""Entries stand apart, nothing is told twice, and no hero is out of sight."""

import pytest

from soloterm.story.journal.views import START, Passage
from soloterm.tui.passage_text import passage_lines
from soloterm.tui.sheet_text import beneath
from soloterm.tui.styled_text import line, wrap_phrases
from tests.support.screen import LARGE, SMALL, on_screen

HEROES = "Brand", "Odo", "Wren", "Ansa"


def test_a_line_breaks_between_phrases():
    working = line(("d20+2 vs 10 · dex 14 gives +2 · 4 + 2", "quiet"), (" → 6, failure", "bad"))
    lines = wrap_phrases(working, 24)
    assert [each.plain for each in lines] == [
        "d20+2 vs 10 ·",
        "dex 14 gives +2 · 4 + 2",
        "→ 6, failure",
    ]
    assert [span.style for span in lines[-1].spans] == ["bad"]
    assert [each.plain for each in wrap_phrases(line("a long phrase · b"), 8)] == [
        "a long",
        "phrase ·",
        "b",
    ]


def test_an_item_keeps_its_count():
    lines = beneath("chain mail, rations ×12", "soft", 0, 20, 4)
    assert [each.plain for each in lines] == ["chain mail,", "rations ×12"]


@pytest.mark.parametrize(
    ("reading", "shown"),
    [
        ("no, but he lies", "No, but he lies"),
        ("but he lies", "No, but he lies"),
        ("butter melts", "No, but — butter melts"),
    ],
)
def test_a_reading_does_not_repeat_its_answer(reading, shown):
    passage = Passage(START, "Is he honest?", "Oracle", "ask", "even", "No, but", reading)
    assert passage_lines(passage, 60, None, False)[-1].plain.strip() == shown


async def test_entries_stand_apart_in_a_short_window(game):
    for told in ("/goal get in", "Rain falls.", "A dog barks.", "! it is late", "! it is cold"):
        game.play(told)
    async with on_screen(game, SMALL) as player:
        await player.press("escape")
        words = "get in", "Rain falls.", "A dog barks.", "it is late", "it is cold"
        rows = [player.place_of(each)[1] for each in words]
        assert [row - rows[0] for row in rows] == [0, 1, 3, 4, 5]


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_a_blow_is_told_once(game, size):
    for told in ("/hero Pip hp:20 init:20", "/foe Orc hp:30 init:1", "/fight"):
        game.play(told)
    async with on_screen(game, size) as player:
        await player.play("/damage Orc 7")
        assert player.text.count("Orc takes 7 damage") == 1
        await player.play("/done then:play [1]")
        assert player.text.count("Orc · ") == 1
        await player.press("f6")  # writing mode has no log, so the reply is shown
        await player.play("/damage Orc 2")
        assert "✓ Orc takes 2 damage" in player.text
        await player.press("f4")  # a zoomed pane shares only a tall window with the log
        assert ("─ Fight ─" in player.text) == (size == LARGE)


async def test_a_hex_map_leaves_room_for_every_hero(game):
    for name in HEROES:
        game.play(f"/hero {name} hp:9 ac:5")
    game.play("/count gold 120")
    async with on_screen(game, LARGE) as player:
        await player.play("/region The Marches start:Brackwater")
        side = "\n".join(row[100:] for row in player.text.split("\n"))
        party, land = side.partition("Party")[2].split("The Marches", 1)
        assert all(words in party for words in (*HEROES, "gold")) and "@" in land
