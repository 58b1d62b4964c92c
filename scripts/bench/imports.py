"""Importing tables, and finding one among many."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from soloterm.game import Game
from tests.support.samples import SAMPLES

STARFORGED = SAMPLES / "datasworn" / "starforged-0.2.0.json"


def datasworn(tables):
    """A file of that many tables, each of 20 rows."""
    rows = [{"roll": {"min": n, "max": n}, "text": f"Result number {n}"} for n in range(1, 21)]
    table = {"type": "oracle_rollable", "dice": "1d20", "rows": rows}
    oracles = [{"_id": f"set/{n}", "name": f"Oracle {n}", **table} for n in range(tables)]
    return json.dumps({"oracles": oracles}, indent=1)


def seconds(work, *args):
    start = perf_counter()
    work(*args)
    return perf_counter() - start


def measure():
    rows = []
    with TemporaryDirectory() as name:
        folder = Path(name)
        if STARFORGED.exists():
            with Game.create(folder / "starforged.solo") as game:
                took = seconds(game.play, f"/import {STARFORGED}")
            rows.append(("Import Starforged (2.5 MB, 267 tables)", f"{took:.2f} s", "progress"))
        for count in (300, 1200, 4800):
            (folder / "set.json").write_text(datasworn(count))
            with Game.create(folder / f"{count}.solo") as game:
                took = seconds(game.play, f"/import {folder / 'set.json'}")
                result = f"{took:.2f} s, {took / count / 20 * 1e6:.0f} µs a row"
                rows.append((f"Import {count:,} tables, {count * 20:,} rows", result, "linear"))
                if count == 300:
                    took = seconds(game.play, "/tables")
                    rows.append(("List 300 tables for the browser", f"{took * 1e3:.0f} ms", ""))
                    took = min(seconds(game.preview, f"/table orac 25{n}") for n in range(5))
                    rows.append(("Preview /table among 300", f"{took * 1e3:.0f} ms", ""))
    return rows
