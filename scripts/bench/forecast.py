"""A forecast of one hero against four foes, under each set of rules."""

import tempfile
import time
from pathlib import Path
from statistics import median

from soloterm.game import Game

FIGHTS = {
    "solus": ["/hero Brand hp:24 ac:2 class:fighter level:4 damage:1d8", "/foe Orc count:4"],
    "yoma": ["/hero Kaede hp:8 defense:15 energy:11 bonus:3 fate:2", "/foe Kappa count:4"],
}


def measure():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for rules, lines in FIGHTS.items():
            with Game.create(Path(folder) / f"{rules}.solo", rules=rules, seed=1) as game:
                for line in lines:
                    game.play(line)
                times = []
                for _ in range(3):
                    start = time.perf_counter()
                    game.play("/forecast")
                    times.append(time.perf_counter() - start)
            what = f"/forecast, one hero against four foes, {rules}"
            rows.append((what, f"{median(times):.2f} s", "about 1 s"))
    return rows
