"""What $EDITOR saves is kept, however it or the app ends. In a real pty."""

import signal
import sys

import pytest

from soloterm.store import editor_files
from tests.support.playing import texts
from tests.support.terminal import ENTER
from tests.tui.test_terminal import PATIENCE, running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the pty driver needs Linux")

SAVE_AND_WAIT = 'echo "Saved words." > "$1"; echo editing; read line'


def editor(tmp_path, script):
    file = tmp_path / "editor"
    file.write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)
    return {"VISUAL": str(file)}


def files_left(game):
    return list(game.view(editor_files.folder).glob("*"))


@pytest.mark.parametrize(
    ("ending", "keys", "finish"),
    [("hang-up", "Half", ENTER), ("kill", f"Rain.{ENTER}/edit{ENTER}", "\x13")],
)
def test_saved_text_comes_back_after_the_app_ends(game, tmp_path, ending, keys, finish):
    with running(game.path, env=editor(tmp_path, SAVE_AND_WAIT)) as terminal:
        terminal.send(f"{keys}\x07")
        terminal.wait_for("editing", PATIENCE)
        if ending == "kill":
            terminal.send_signal(signal.SIGKILL)
        terminal.hang_up()
        terminal.process.wait(PATIENCE)
    with running(game.path) as terminal:
        terminal.wait_for("Saved words.", PATIENCE)
        terminal.send(f"{finish}\x11")
        terminal.process.wait(PATIENCE)
    assert texts(game) == ["Saved words."] and not files_left(game)


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ('echo "Saved words." > "$1"; exit 1', "› Saved words."),
        (r'printf "Caf\351 noir" > "$1"', "› Caf\ufffd noir"),
        (r'printf "\357\273\277From Notepad\r\n" > "$1"', "› From Notepad"),
    ],
)
def test_saved_text_comes_back_at_once(game, tmp_path, script, shown):
    with running(game.path, env=editor(tmp_path, script)) as terminal:
        terminal.send("Half\x07")
        terminal.wait_for(shown, PATIENCE)
    assert not files_left(game)


def test_an_editor_with_a_window_of_its_own_is_waited_for(game, tmp_path):
    with running(game.path, env=editor(tmp_path, "true")) as terminal:
        terminal.send("Half\x07")
        terminal.wait_for("press Enter here", PATIENCE)
        files_left(game)[0].write_text("Saved later.")
        terminal.send(ENTER)
        terminal.wait_for("› Saved later.", PATIENCE)


def test_clearing_the_history_leaves_no_file(game):
    editor_files.write(game.view(editor_files.folder), "A secret.")
    game.play("/clearhistory confirm:yes")
    assert not files_left(game)
