"""Kill a playing soloterm at random moments, and check that no confirmed line is lost.

Each player is forked from this process, which has loaded everything, so a kill is cheap. A line
is confirmed once `Game.play` has returned, which is when the screen would show it. POSIX only.
"""

import argparse
import os
import random
import signal
import sqlite3
import sys
import time
import traceback
from contextlib import closing
from itertools import count
from pathlib import Path

from soloterm.archive import check
from soloterm.game import Game
from soloterm.store import backups
from tests.support.home import temporary_home

KILLS_PER_CAMPAIGN = 50
LONGEST_LIFE = 0.04
"""Seconds from a player's first confirmed line to its kill."""


def play_until_killed(path, round_number, confirmations):
    rng = random.Random(round_number)
    with Game.open(path) as game:
        for number in count():
            line = f"Line {round_number}.{number} " + "rain " * rng.choice([1, 20, 2000]) + "ends."
            game.play(line)
            os.write(confirmations, f"{line}\n".encode())
            if rng.random() < 0.3:
                game.play(rng.choice(["2d6", "/scene Next", "/count gold +1"]))
            if rng.random() < 0.05:
                backups.automatic(path)


def kill_one(path, round_number, rng):
    """The lines that one player had confirmed when it was killed."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            play_until_killed(path, round_number, writing)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        said = pipe.readline()
        time.sleep(rng.uniform(0, LONGEST_LIFE))
        os.kill(child, signal.SIGKILL)
        said += pipe.read()
    if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
        sys.exit("A player failed before it was killed.")
    return said.split("\n")[:-1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, nargs="?", default=1000)
    kills, rng = parser.parse_args().kills, random.Random()
    total = mid_write = 0
    with temporary_home() as folder:
        for first in range(0, kills, KILLS_PER_CAMPAIGN):
            path, confirmed = Path(folder, f"{first}.solo").resolve(), set()
            with Game.create(path) as game:
                for line in ("/set altered off", "Rain.", "2d6", "/count gold 1", "/scene Next"):
                    game.play(line)
            for number in range(first, min(first + KILLS_PER_CAMPAIGN, kills)):
                confirmed.update(kill_one(path, number, rng))
                mid_write += Path(f"{path}-journal").exists()
                Game.open(path).close()
                with closing(sqlite3.connect(path)) as db:
                    saved = {text for (text,) in db.execute("SELECT text FROM entry")}
                if lost := confirmed - saved:
                    sys.exit(f"Kill {number + 1} lost {len(lost)} confirmed lines.")
            for file in (path, *(backup.path for backup in backups.backups_of(path))):
                check.verify(file)
            total += len(confirmed)
    print(f"{kills} kills, {mid_write} in mid-write: none of {total} confirmed lines was lost.")


if __name__ == "__main__":
    main()
