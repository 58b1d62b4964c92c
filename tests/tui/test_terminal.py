"""The installed command, in a real pty."""

import json
import re
import signal
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from soloterm.store import backups, drafts, recent
from tests.support.mill import OPENING_LINES, RESULTS
from tests.support.playing import dump, entries, play, texts
from tests.support.terminal import BACKSPACE, ENTER, Terminal

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the pty driver needs Linux")

SOLOTERM = str(Path(sys.executable).with_name("soloterm"))
QUIT, PATIENCE = "\x11", 60


@contextmanager
def running(*args, env=None):
    with Terminal([SOLOTERM, *map(str, args)], (80, 24), env) as terminal:
        terminal.wait_for(lambda text: "F1 help" in text or "Esc c" in text, PATIENCE)
        yield terminal


def test_forty_lines_in_one_burst_arrive_whole_and_in_order(game):
    lines = [f"Line {number} of the story." for number in range(40)]
    with running(game.path) as terminal:
        terminal.send("".join(f"{line[:4]}xy{BACKSPACE * 2}{line[4:]}{ENTER}" for line in lines))
        terminal.send(QUIT)
        assert terminal.process.wait(PATIENCE) == 0
    assert texts(game) == lines
    assert [path.name for path in game.path.parent.iterdir()] == [game.path.name]
    deadline = time.monotonic() + PATIENCE
    while backups.is_due(game.path) and time.monotonic() < deadline:  # it outlives the terminal
        time.sleep(0.05)
    assert dump(backups.backups_of(game.path)[0].path) == dump(game.path)


def test_quitting_is_one_key_and_names_what_could_be_pruned(game):
    play(game, "@Ann waits.", *["/scene"] * 5)
    with running(game.path) as terminal:
        terminal.send(f"On.{ENTER}{QUIT}")
        terminal.wait_for("Ann. /prune", PATIENCE)
        assert terminal.process.wait(PATIENCE) == 0


def test_a_paste_of_three_paragraphs_is_one_entry(game):
    story = "/scene is only a word.\n\nIs it?\n\n! The third paragraph ends"
    with running(game.path) as terminal:
        terminal.paste(story.replace("\n", "\r"))
        terminal.send(f" here.{ENTER}{QUIT}")
        terminal.process.wait(PATIENCE)
    assert texts(game, "turn") == [f"{story} here."]


def test_the_mill_typed_on_the_screen(game):
    game.play("/set rules yoma")
    with running(game.path) as terminal:
        terminal.send("".join(line + ENTER for line in OPENING_LINES))
        terminal.wait_for("Ogumo", PATIENCE)
    rolled = entries(game, "oracle")
    assert [(json.loads(entry.outcomes), entry.total) for entry in rolled] == RESULTS


def test_a_first_run_goes_straight_to_an_answer_and_the_next_opens_it():
    with running() as terminal:
        terminal.send(f"Is the gate open? [6,6]{ENTER}")
        terminal.wait_for("Yes, and", PATIENCE)
    assert len(recent.campaigns()) == 1
    with running() as terminal:
        terminal.wait_for("Is the gate open?", PATIENCE)
        terminal.send("\x0f")
        terminal.wait_for("New campaign", PATIENCE)


@pytest.mark.parametrize("ending", ["hang-up", "SIGTERM", "SIGKILL"])
def test_no_ending_loses_the_draft_or_the_editor(game, ending):
    with running(game.path) as terminal:
        terminal.send(f"Rain.{ENTER}Half a thought\x1bOQ{ENTER} And hail")
        terminal.wait_for("Rain. And hail", PATIENCE)
        if ending == "hang-up":
            terminal.hang_up()
        else:
            deadline = time.monotonic() + PATIENCE
            while ending == "SIGKILL" and "hail" not in str(game.view(drafts.every_draft)):
                assert time.monotonic() < deadline
                time.sleep(0.05)
            terminal.send_signal(signal.Signals[ending])
        terminal.process.wait(PATIENCE)
    with running(game.path) as terminal:
        terminal.wait_for("Rain. And hail", PATIENCE)
        terminal.send("\x13")
        terminal.wait_for("› Half a thought", PATIENCE)
    assert texts(game) == ["Rain. And hail"]


def test_the_players_own_editor(game, tmp_path):
    editor = tmp_path / "editor"
    editor.write_text(
        '#!/bin/sh\necho " and on." >> "$1"\ntr -d "\\n" < "$1" > "$1.x"\nmv "$1.x" "$1"\n'
    )
    editor.chmod(0o755)
    with running(game.path, env={"VISUAL": str(editor)}) as terminal:
        terminal.send("On\x07")
        terminal.wait_for("› On and on.", PATIENCE)


def test_no_color_means_no_colour(game):
    game.play("Is it? [6,6]")
    with running(game.path, env={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("Yes, and", PATIENCE)
    codes = {
        int(n)
        for found in re.findall(rb"\x1b\[([\d;]+)m", terminal.output)
        for n in found.split(b";")
    }
    assert codes and codes <= {0, 1, 2, 3, 4, 7, 9, 39, 49}


def test_escapes_stored_by_another_program_never_reach_the_terminal(game):
    game.play("/goal Rain.")
    with game.store.writing() as db:
        db.connection().exec_driver_sql("UPDATE entry SET text = 'a\x1b]0;owned\x07b'")
        drafts.put(db, drafts.draft_key("other", "prompt"), "c\x1b]0;owned\x07d")
    with running(game.path) as terminal:
        terminal.wait_for("a]0;ownedb", PATIENCE)
    assert b"\x1b]0;owned" not in terminal.output


def test_a_terminals_own_mouse_codes_click_scroll_and_drag_in_order_with_keys(game):
    play(game, *(f"Line {number}." for number in range(30)))

    def mouse(button, x, y, end="M"):
        return f"\x1b[<{button};{x + 1};{y + 1}{end}"

    with running(game.path) as terminal:
        click = mouse(0, 7, 22) + mouse(0, 7, 22, "m")
        terminal.send(f"The gate.{mouse(35, 7, 22)}{click}old {ENTER}")
        terminal.wait_for(lambda text: "The old gate." in text and "so far" not in text, PATIENCE)
        terminal.send(mouse(64, 10, 5) * 20)
        terminal.wait_for("Line 0.", PATIENCE)
        terminal.send(mouse(0, 9, 3) + mouse(32, 15, 3) + mouse(0, 15, 3, "m"))
        terminal.wait_for("copy: Line 0.", PATIENCE)
        terminal.send(mouse(0, 2, 23) + mouse(0, 2, 23, "m"))
        terminal.wait_for("Esc close", PATIENCE)
    assert texts(game)[-1] == "The old gate."
