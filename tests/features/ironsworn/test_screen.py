import json
import subprocess
import sys

import pytest

from soloterm.features.ironsworn.views import iron_party
from soloterm.tui.sheet_text import signed_bar
from tests.support.ironsworn import SALTMARSH, campaign
from tests.support.screen import LARGE, SMALL, on_screen

METERS = ("momentum", "health", "spirit", "supply")


def kira(game):
    return game.view(iron_party).heroes[0]


@pytest.mark.parametrize(
    ("value", "drawn"),
    [(-6, "━━━│┄┄┄┄┄"), (-1, "┄┄━│┄┄┄┄┄"), (0, "┄┄┄│┄┄┄┄┄"), (1, "┄┄┄│━┄┄┄┄"), (10, "┄┄┄│━━━━━")],
)
def test_momentum_fills_either_way_from_zero(value, drawn):
    assert signed_bar(value, -6, 10, 9).plain == drawn


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_meters_and_impacts_are_always_listed(iron, size):
    iron.play("/condition Kira wounded")
    iron.play("/dungeon Barrow")
    for number in range(8):
        iron.play(f"/foe Eel {number} rank:epic")
    async with on_screen(iron, size) as player:
        for key in ("escape", "f3", "f4", "f5"):
            await player.press(key)
            body = "\n".join(line for line in player.text.splitlines()[:-4])
            assert all(word in body for word in (*METERS, "+2/9", "reset", "wounded")), body


async def test_a_companions_meter_stays_in_sight_however_a_fight_is_scrolled(iron):
    iron.play("/asset otter")
    for number in range(8):
        iron.play(f"/foe Eel {number} rank:epic")
    async with on_screen(iron, SMALL) as player:
        for keys in (["escape"], ["f4", "end"], ["escape"], ["f3"]):
            await player.press(*keys)
            assert "momentum" in player.text and "Otter health" in player.text


async def test_a_long_outcome_leaves_its_roll_in_the_journal(tmp_path):
    def lengthened(part):
        for outcome in ("strong_hit", "weak_hit", "miss"):
            if "text" in part.get(outcome, ()):
                part[outcome]["text"] += " The tide turns." * 60 + " Finis."
        return part

    book = tmp_path / "long.json"
    book.write_text(json.dumps(json.loads(SALTMARSH.read_bytes(), object_hook=lengthened)))
    with campaign(tmp_path, book) as game:
        async with on_screen(game, SMALL) as player:
            await player.play("/make face danger edge")
            assert "+edge · " in player.text and "more lines · PgDn" in player.text
            await player.press("pagedown", "pagedown")
            assert "Finis." in player.text and "PgDn" not in player.text


async def test_a_fight_comes_forward_and_its_rows_have_keys(iron):
    async with on_screen(iron, SMALL) as player:
        await player.play("/foe wrecker", "/position bad-spot", "The fog closes in.")
        for words in ("[Combat]", "in a bad spot", "dangerous", "· Strike from the fog"):
            assert words in player.text
        assert "next turn" not in player.text
        await player.press("f4", "p", "down", "-", "down", "down", "down", "down", "+")
        assert "in control" in player.text
        assert "■■□□□□□□□□  2" in player.text
        assert kira(iron).figure.stats["momentum"] == 1
        await player.press("r")
        assert "Take Decisive Action" in player.text


async def test_the_pane_and_the_sheet_change_cards_legacies_and_xp(iron):
    iron.play("/asset otter")
    full = kira(iron).cards[0].meters[0].value
    async with on_screen(iron, LARGE) as player:
        await player.press("f4", "end", "+", "up", "+", "up", "up", "up", "-")
        hero = kira(iron)
        assert (hero.figure.xp, hero.legacies[-1].ticks) == (1, 1)
        assert hero.cards[0].meters[0].value == full - 1
        await player.press("home", "enter")
        assert "Legacies" in player.text
        assert "hp" not in player.text.split()
        await player.press("tab", "tab", "down", "+")
        assert kira(iron).cards[0].meters[0].value == full
        await player.press("enter")
        assert hero.cards[0].abilities[0][:20] in player.text
        await player.press("escape")
        assert "Legacies ─" in player.text


async def test_an_empty_party_is_told_of_stats_and_not_of_hp(tmp_path):
    with campaign(tmp_path, hero="") as game:
        async with on_screen(game) as player:
            await player.press("f4")
            assert "/hero Kira 3 2 2 1 1" in player.text
            assert "hp:" not in player.text


def test_the_screen_of_another_game_loads_no_book_schema():
    check = (
        "import sys, soloterm.tui.app;"
        "assert 'soloterm.features.ironsworn.rules.schema' not in sys.modules;"
        "assert 'soloterm.features.ironsworn.views' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


async def test_a_line_typed_into_an_open_list_is_played_and_takes_no_row(iron):
    async with on_screen(iron, SMALL) as player:
        await player.play("/moves", "/vow Face the danger in the barrow epic")
        assert "epic vow" in player.text
