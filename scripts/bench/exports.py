"""Exporting a long campaign, and restoring it from JSON."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from scripts.bench.campaigns import LARGEST, PLAYED, campaign
from soloterm.archive.restore import restore
from soloterm.export.formats import FORMATS
from soloterm.game import Game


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
    times = {}
    with TemporaryDirectory() as name:
        for entries in (PLAYED, LARGEST):
            path = campaign(entries, Path(name))
            for each in FORMATS:
                times.setdefault(f"Export {each}", []).append(watched(export, path, each))
            again = path.with_suffix(".json"), path.with_suffix(".again")
            times.setdefault("Restore from JSON", []).append(watched(restore, *again))
    return [
        (
            f"{what}, {LARGEST:,} entries",
            f"{long:.1f} s, {long / short:.1f}× the time for {PLAYED:,}"
            + f"; longest pause {pause * 1e3:.0f} ms" * what.startswith("Export"),
            f"linear: about {LARGEST // PLAYED}×",
        )
        for what, ((short, _), (long, pause)) in times.items()
    ]
