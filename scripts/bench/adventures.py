"""A move in a gamebook, early in a short book and deep in a long one."""

import tempfile
import time
from pathlib import Path
from statistics import median

from soloterm.game import Game

SIZES = (30, 400)
LINES = 20


def line_time(passages):
    with (
        tempfile.TemporaryDirectory() as folder,
        Game.create(Path(folder) / "book.solo", seed=1) as game,
    ):
        book = Path(folder) / "corridors.md"
        text = "The corridor goes on. " * 20
        book.write_text(
            "".join(
                f"## {n}\n\n{text}If you dare, turn to {n + 1}. Or else turn to 1.\n\n"
                for n in range(1, passages + 1)
            ),
            encoding="utf-8",
        )
        game.play(f'/import "{book}" as:adventure')
        game.play("/adventure corridors")
        times = []
        for number in range(2, passages):
            start = time.perf_counter()
            game.play(f"/go {number}")
            times.append(time.perf_counter() - start)
        return median(times[-LINES:]) * 1000


def measure(sizes=SIZES):
    small, large = map(line_time, sizes)
    result = f"{large:.1f} ms against {small:.1f} ms: {large / small:.2f} times"
    return [(f"a move after {sizes[1]} passages, against {sizes[0]}", result, "at most 3 times")]
