"""A d20 hero's sheet, checks and rests, for a small party and for a large one of high level."""

import tempfile
import time
from pathlib import Path
from statistics import median

from soloterm.features.d20.heroes.classes import classes
from soloterm.game import Game

LINES = ("/check stealth vs 12", "/hero H0 con:+1", "/rest short", "/rest")


def _milliseconds(game, line):
    times = []
    for _ in range(5):
        start = time.process_time()
        game.play(line)
        game.offers()
        times.append(time.process_time() - start)
    return f"{median(times) * 1000:.0f} ms"


def measure():
    rows = []
    for count, level in ((3, 3), (12, 20)):
        with tempfile.TemporaryDirectory() as folder, Game.create(Path(folder) / "a.solo") as game:
            game.play("/set rules d20")
            for number, calling in enumerate(list(classes())[:count]):
                game.play(f"/hero H{number} class:{calling} level:{level}")
            party = f"{count} d20 heroes of level {level}"
            rows += [(f"`{x}`, {party}", _milliseconds(game, x), "under 100 ms") for x in LINES]
    return rows
