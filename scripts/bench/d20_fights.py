"""A d20 fight's lines, small and large, with the bundled monsters and with hundreds imported."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from soloterm.features.d20 import bundled, models
from soloterm.features.d20.shapes import Monster
from soloterm.game import Game

PARTY = ("/hero Mira wizard 3", "/hero Brand fighter 3", "/hero Odo cleric 3")
SIZES = ((4, 0), (30, 400))
"""How many goblins fight, and how many further monsters the library holds."""


def _milliseconds(work, *args):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work(*args)
        times.append(time.perf_counter() - start)
    return f"{median(times) * 1000:.1f} ms"


def measure(sizes=SIZES):
    rows = []
    for goblins, imported in sizes:
        with (
            tempfile.TemporaryDirectory() as folder,
            Game.create(Path(folder) / "d20.solo", rules="d20", seed=1) as game,
        ):
            orcs = [
                replace(bundled.every(Monster)["orc"], name=f"Orc {n}") for n in range(imported)
            ]
            game.view(lambda db, orcs=orcs: models.keep(db, orcs))
            for line in PARTY:
                game.play(line)
            what = f"{imported} imported monsters"
            rows.append((f"/encounter, {what}", _milliseconds(game.play, "/encounter"), "20 ms"))
            game.play(f"/foe goblin count:{goblins} hp:999")
            game.play("/fight [20]")
            what, line = f"{goblins} goblins", "/cast burning hands by:Mira free:yes"
            rows.append(
                (f"previewing a spell on {what}", _milliseconds(game.preview, line), "20 ms")
            )
            rows.append((f"casting it on {what}", _milliseconds(game.play, line), "50 ms"))
            rows.append((f"the offers among {what}", _milliseconds(game.offers), "20 ms"))
    return rows
