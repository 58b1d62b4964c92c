"""The command as Windows runs it: pipes in an old code page, and wildcards left to the program."""

import os
import subprocess
import sys

import click

from soloterm.cli import main
from tests.support.playing import texts


def piped(*args, text="", cwd=None):
    return subprocess.run(
        [sys.executable, "-m", "soloterm", *args],
        input=text,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        cwd=cwd,
    )


def test_all_three_pipes_are_utf_8(game):
    done = piped("do", game.path, text="The 退魔 waits.\r\n2d6 [3,4]\r\n/退魔\r\n")
    assert "The 退魔 waits." in done.stdout and "→ 7" in done.stdout
    assert (done.returncode, "/退魔" in done.stderr) == (2, True)
    assert texts(game)[0] == "The 退魔 waits."


def test_wildcards_stay_as_typed(tmp_path):
    (tmp_path / "ab").touch()
    assert "→ 70" in piped("roll", "2d6", "*", "10", "[3,4]", cwd=tmp_path).stdout


def test_click_is_told_to_expand_nothing(monkeypatch):
    monkeypatch.setattr(click.Group, "main", lambda _, **options: options)
    assert main() == {"windows_expand_args": False}
