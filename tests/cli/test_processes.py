"""Real processes: killed at any moment, and sharing one file."""

import json
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from tests.support.exporting import run
from tests.support.playing import texts


def playing(path, name, count):
    lines = [f"{name} {number}." for number in range(count)]
    command = [sys.executable, "-m", "soloterm", "do", path, "--json", *lines]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True), lines


def test_a_kill_at_any_moment_loses_no_confirmed_line(game):
    rng = random.Random(1)
    for name in "ABCDE":
        process, lines = playing(game.path, name, 2000)
        with process:
            confirmed = [process.stdout.readline() for _ in range(5)]
            time.sleep(rng.random() / 20)
            process.kill()
            confirmed += [line for line in process.stdout if line.endswith("\n")]
        assert run("check", game.path).exit_code == 0
        saved = [text for text in texts(game) if text.startswith(name)]
        assert [json.loads(line)["text"] for line in confirmed] == lines[: len(confirmed)]
        assert saved in (lines[: len(confirmed)], lines[: len(confirmed) + 1])


def test_a_kill_in_the_middle_of_a_commit_is_rolled_back(game):
    game.play("Rain.")
    game.close()
    half_written = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]);"
        "db.execute('PRAGMA cache_size = 1');"
        "db.execute('UPDATE entry SET text = hex(zeroblob(500000))'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", half_written, game.path], check=True)
    assert len(list(game.path.parent.iterdir())) == 2
    assert "Rain." in run("export", game.path).stdout
    assert len(list(game.path.parent.iterdir())) == 1


def test_three_writers_at_once_lose_nothing(game):
    scripts = [playing(game.path, name, 60) for name in "AB"]
    scripts[0][0].stdout.readline()
    for number in range(30):
        game.play(f"C {number}.")
    for process, lines in scripts:
        process.communicate()
        assert process.returncode == 0
        assert [text for text in texts(game) if text[0] == lines[0][0]] == lines
    assert len(texts(game)) == 150


def test_an_export_sees_damage_to_the_state_that_commands_keep(game):
    game.play("/table weather")
    game.close()
    with closing(sqlite3.connect(game.path)) as db, db:
        assert db.execute("UPDATE state SET value = '7' WHERE key = 'drawn'").rowcount
    command = [sys.executable, "-m", "soloterm", "export", game.path]
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, b"damaged" in done.stderr) == (2, True)
