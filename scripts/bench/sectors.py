"""Setting a course and loading the offers, in a campaign of one sector and in one of 50."""

import tempfile
import time
from pathlib import Path
from statistics import median

from soloterm.game import Game

SIZES = (1, 50)
LINES = 30


def line_time(sectors):
    with (
        tempfile.TemporaryDirectory() as folder,
        Game.create(Path(folder) / "sectors.solo", rules="ironsworn", seed=1) as game,
    ):
        game.play("/hero Kira 3 2 2 1 1")
        for number in range(sectors):
            game.play(f"/sector Gulf{number} region:terminus start:Home{number}")
        game.play("/chart Far")
        game.play("/passage Far")
        times = []
        for number in range(LINES):
            goal = f"Home{sectors - 1}" if number % 2 else "Far"
            start = time.perf_counter()
            game.play(f"/travel to:{goal} [6,1,2]")
            times.append(time.perf_counter() - start)
        return median(times) * 1000


def measure(sizes=SIZES):
    small, large = map(line_time, sizes)
    result = f"{large:.1f} ms against {small:.1f} ms: {large / small:.2f} times"
    return [(f"a course with {sizes[1]} sectors, against {sizes[0]}", result, "at most 1.5 times")]
