import signal
import sys
from pathlib import Path

import pytest

from tests.support.fights import figure, tracker, turn
from tests.support.playing import play
from tests.support.screen import LARGE, SMALL, on_screen
from tests.support.terminal import ENTER, Terminal


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_a_fight_by_keyboard_to_its_end(game, size):
    game.play("/set fights old-school")
    async with on_screen(game, size) as player:
        await player.play("/hero Brand hp:20 ac:2 bonus:20 damage:9 init:9")
        await player.play("/foe Skeleton count:2 hp:5 init:1", "/fight")
        assert all(text in player.text for text in ("round 1", "s2 Skeleton 2", "20/20"))
        await player.press("ctrl+t")
        assert "down" in player.text
        await player.play("/done [1]")
        assert "Attacks the nearest" in player.text
        await player.press("ctrl+t", "ctrl+n")
        assert "Skeleton 2 attacks Brand" in " ".join(tracker(game).log)
        assert turn(game) == (2, "Brand")
        await player.press("ctrl+t", "ctrl+t")
        assert "Victory in 2 rounds" in player.text


async def test_the_pane_hurts_reorders_and_removes(game):
    play(game, "/hero Ash hp:5 init:9", "/foe [/] Imp count:2 hp:5 init:1", "/fight")
    async with on_screen(game, SMALL) as player:
        await player.press("f4", "down", "down", "-", "-", "+", "left")
        assert [(each.name, each.hp) for each in tracker(game).combatants] == [
            ("Ash", 5),
            ("[/] Imp 2", 4),
            ("[/] Imp 1", 5),
        ]
        await player.press("delete", "c")
        assert player.prompt == "/condition i1 "
        await player.play("prone 2")
        assert ("prone 2" in player.text, len(tracker(game).combatants)) == (True, 2)


async def test_the_party_is_one_key_away_and_counters_turn(game):
    play(game, "/hero Kira hp:3/8 edge:2", "/gear rope", "/clock Alarm 2/6")
    async with on_screen(game, SMALL) as player:
        await player.press("f4", "+", "down", "+")
        assert all(text in player.text for text in ("4/8", "edge 2", "rope", "●●●○○○ 3/6"))


async def test_the_acting_one_stays_in_view_in_a_crowd(game):
    play(game, "/foe Many-Legged Horror count:39 hp:100 init:9", "/hero Ash hp:5 init:1", "/fight")
    play(game, *["/done"] * 30)
    async with on_screen(game, SMALL) as player:
        await player.press("ctrl+n")
        (row,) = [line for line in player.text.split("\n") if "▶" in line]
        assert "m32" in row and "… 32" in row


async def test_a_forecast_opens_as_a_page(game):
    play(game, "/set fights yoma", "/hero Kaede hp:5 bonus:9", "/foe Gaki")
    async with on_screen(game, SMALL) as player:
        await player.play("/forecast")
        await player.wait_for("% to win")
        assert figure(game, "Gaki").hp == 1


@pytest.mark.skipif(sys.platform != "linux", reason="the pty driver needs Linux")
def test_a_killed_process_loses_nothing_of_the_fight(game):
    play(game, "/hero Ash init:30", "/foe Goblin count:3 hp:6", "/fight [3,2,1]")
    lines = ["/done", "/rename g2 Snag", "/foe Snag style:brute", "g2 -2", "/condition g2 prone 2"]
    command = [str(Path(sys.executable).with_name("soloterm")), str(game.path)]
    with Terminal(command, SMALL) as terminal:
        terminal.wait_for("F1 help", 60)
        terminal.send("".join(line + ENTER for line in lines))
        terminal.wait_for("Snag is prone", 60)
        terminal.send_signal(signal.SIGKILL)
        terminal.process.wait(60)
    snag = figure(game, "Snag")
    assert (snag.hp, snag.stats["style"], snag.marks) == (4, "brute", ("prone 2",))
    assert turn(game) == (1, "Goblin 1")


async def test_temporary_hp_show_once_and_the_armour_class_shares_the_heros_row(game):
    play(game, "/set fights d20", "/hero Mira hp:10 ac:18", "/temp Mira 5", "/scene")
    async with on_screen(game, SMALL) as player:
        await player.press("f4")
        assert "+5 temp" in player.text
        assert "temp 5" not in player.text
        await player.press("escape")
        await player.play("/foe Imp hp:5", "/fight [20,1]")
        (row,) = [row for row in player.text.splitlines() if " 18 ━" in row]
        assert "Mira" in row
        assert "10/10" in row
