"""Exporting a long campaign, and restoring it from JSON."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from soloterm.export.formats import FORMATS
from soloterm.export.restoring import restore
from soloterm.game import Game
from tests.support.exporting import exported, play_a_full_campaign


def lengthened(sample, entries):
    """The sample's export with its scenes played again and again, and new elements each time."""
    document = json.loads(sample)
    records = document["records"]
    once = {table: list(records[table]) for table in ("scene", "entry", "element", "link")}
    for lap in range(1, entries // len(once["entry"])):
        step = {table: lap * max(row["id"] for row in rows) for table, rows in once.items()}
        for table, rows in once.items():
            for row in rows:
                moves = step | {"id": step[table], "number": step["scene"]}
                again = {
                    key: value + moves[key] if key in moves else value for key, value in row.items()
                }
                if table == "element":
                    again |= {key: f"{row[key]} {lap}" for key in ("name", "key")}
                records[table].append(again)
    return json.dumps({key: document[key] for key in ("format", "version", "records")})


def watched(work, *args):
    """The seconds that work takes in a thread, and the longest that it holds up this one."""
    with ThreadPoolExecutor(1) as pool:
        start = last = perf_counter()
        job, longest = pool.submit(work, *args), 0
        while not job.done():
            sleep(0.01)
            longest, last = max(longest, perf_counter() - last), perf_counter()
        job.result()
    return last - start, longest


def export(path, name):
    with Game.open(path) as game:
        game.play(f"/export {name}")


def measure():
    with TemporaryDirectory() as name:
        folder = Path(name)
        with Game.create(folder / "sample.solo", rules="yoma", seed=3) as game:
            play_a_full_campaign(game)
        sample = exported(game.path, "json")
        times = {}
        for entries in (6_000, 60_000):
            source, path = folder / "source.json", folder / f"{entries}.solo"
            source.write_text(lengthened(sample, entries))
            times.setdefault("Restore from JSON", []).append(watched(restore, source, path))
            for each in FORMATS:
                times.setdefault(f"Export {each}", []).append(watched(export, path, each))
    return [
        (
            f"{what}, 60,000 entries",
            f"{long:.1f} s, {long / short:.1f}× the time for 6,000"
            + f"; longest pause {pause * 1e3:.0f} ms" * what.startswith("Export"),
            "linear: about 10×",
        )
        for what, ((short, _), (long, pause)) in times.items()
    ]
