"""Buying a rope and loading the offers, in a campaign of one town and in one of 100."""

import tempfile
import time
from pathlib import Path
from statistics import median

from soloterm.game import Game

SIZES = (1, 100)
LINES = 30


def line_time(towns):
    with (
        tempfile.TemporaryDirectory() as folder,
        Game.create(Path(folder) / "towns.solo", rules="solus", seed=1) as game,
    ):
        for line in ("/generate party", *(f"/town Ford{n}" for n in range(towns)), "/rumour"):
            game.play(line)
        times = []
        for _ in range(LINES):
            start = time.perf_counter()
            game.play("/buy rope")
            times.append(time.perf_counter() - start)
        return median(times) * 1000


def measure(sizes=SIZES):
    small, large = map(line_time, sizes)
    result = f"{large:.1f} ms against {small:.1f} ms: {large / small:.2f} times"
    return [(f"a purchase with {sizes[1]} towns, against {sizes[0]}", result, "at most 1.5 times")]
