"""/generate from Starforged's tables, in a new campaign and in one with many elements."""

import tempfile
from pathlib import Path

from scripts.bench.generators import add_elements, median_time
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
                add_elements(game, size)
                game.play("/generate derelict Hulk")
                for line in LINES:
                    rows.append((f"{line}, {size:,} elements", median_time(game, line), "50 ms"))
    return rows
