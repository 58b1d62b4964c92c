"""/generate from Starforged's tables, in a new campaign and in one with many elements."""

import tempfile
import time
from pathlib import Path
from statistics import median

from soloterm.game import Game
from tests.support.samples import SAMPLES

LINES = ("/generate settlement", "/generate planet", "/generate Hulk again:zone", "/launch")
_BOOK = SAMPLES / "datasworn" / "starforged-0.2.0.json"


def measure(sizes=(0, 2000)):
    """There are no rows without the book."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for size in sizes if _BOOK.exists() else ():
            with Game.create(Path(folder) / f"{size}.solo", rules="ironsworn", seed=1) as game:
                game.play(f"/import {_BOOK}")
                for start in range(0, size, 100):
                    game.play(" ".join(f"@Name{number}" for number in range(start, start + 100)))
                game.play("/generate derelict Hulk")
                for line in LINES:
                    times = []
                    for _ in range(5):
                        began = time.perf_counter()
                        game.play(line)
                        times.append(time.perf_counter() - began)
                    took = f"{median(times) * 1000:.0f} ms"
                    rows.append((f"{line}, {size:,} elements", took, "50 ms"))
    return rows
