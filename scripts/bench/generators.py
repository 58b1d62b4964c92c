"""/generate, in a new campaign and in one with many elements."""

import tempfile
from pathlib import Path
from statistics import median

from scripts.bench.imports import seconds
from soloterm.game import Game

LINES = ("/generate npc", "/generate settlement", "/generate Hanne again:look", "/generate party")


def add_elements(game, count):
    for start in range(0, count, 100):
        game.play(" ".join(f"@Name{number}" for number in range(start, start + 100)))


def median_time(game, line):
    return f"{median(seconds(game.play, line) for _ in range(5)) * 1000:.0f} ms"


def measure(sizes=(0, 2000)):
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for size in sizes:
            with Game.create(Path(folder) / f"{size}.solo", rules="solus", seed=1) as game:
                add_elements(game, size)
                game.play("/generate npc Hanne")
                for line in LINES:
                    target = "200 ms" if "party" in line else "50 ms"
                    rows.append((f"{line}, {size:,} elements", median_time(game, line), target))
    return rows
