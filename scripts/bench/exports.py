"""Exporting and checking a long campaign, and restoring it from JSON."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from scripts.bench.campaigns import LARGEST, PLAYED, campaign
from soloterm.archive.restore import restore
from soloterm.export.formats import FORMATS
from soloterm.game import Game

BASELINE = """
import json, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
rows = {name: db.execute(f'SELECT * FROM "{name}"').fetchall() for (name,) in tables}
with open(sys.argv[2], "w") as file:
    file.write(json.dumps(rows))
"""
"""Reads every row with sqlite3 and dumps it as JSON."""

MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
"""A small parent for a measured process, whose peak would otherwise start at the bench's own."""


def cost(*arguments):
    """The processor seconds and the peak megabytes of a new Python process."""
    command = [sys.executable, "-c", MEASURED, sys.executable, *arguments]
    seconds, peak = map(float, subprocess.check_output(command).split())
    return seconds, peak / 1e6


def against_the_baseline(path):
    """Each subcommand from start to finish, and the JSON export from within the game."""
    baseline, _ = cost("-c", BASELINE, path, path.with_name("rows"))
    commands = {"check": ("check", path)}
    for name in FORMATS:
        output = path.with_name(name)
        commands[f"export --format {name}"] = "export", path, "--format", name, "-o", output
    commands["do /export json"] = "do", path, f'/export json "{path.with_name("again")}"'
    yield f"Read every row and dump it, {LARGEST:,} entries", f"{baseline:.1f} s", "the baseline"
    for what, arguments in commands.items():
        seconds, peak = cost("-m", "soloterm", *arguments)
        yield (
            f"soloterm {what}",
            f"{seconds:.1f} s, {seconds / baseline:.1f}× the baseline; peak {peak:.0f} MB",
            "8×" + "; 250 MB" * ("json" in what),
        )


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
        compared = list(against_the_baseline(campaign(LARGEST, Path(name))))
    return compared + [
        (
            f"{what}, {LARGEST:,} entries",
            f"{long:.1f} s, {long / short:.1f}× the time for {PLAYED:,}"
            + f"; longest pause {pause * 1e3:.0f} ms" * what.startswith("Export"),
            f"linear: about {LARGEST // PLAYED}×",
        )
        for what, ((short, _), (long, pause)) in times.items()
    ]
