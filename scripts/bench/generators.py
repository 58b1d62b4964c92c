"""/generate, in a new campaign and in one with many elements."""

import tempfile
import time
from pathlib import Path
from statistics import median

from soloterm.game import Game

LINES = ("/generate npc", "/generate settlement", "/generate Hanne again:look", "/generate party")


def measure(sizes=(0, 2000)):
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for size in sizes:
            with Game.create(Path(folder) / f"{size}.solo", rules="solus", seed=1) as game:
                for start in range(0, size, 100):
                    game.play(" ".join(f"@Name{number}" for number in range(start, start + 100)))
                game.play("/generate npc Hanne")
                for line in LINES:
                    times = []
                    for _ in range(5):
                        began = time.perf_counter()
                        game.play(line)
                        times.append(time.perf_counter() - began)
                    target = "200 ms" if "party" in line else "50 ms"
                    rows.append(
                        (f"{line}, {size:,} elements", f"{median(times) * 1000:.0f} ms", target)
                    )
    return rows
