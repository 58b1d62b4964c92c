"""One line of every command, with the offers after it, on a short campaign and on a long one.

The lines are in `commands.txt`. Each is played three times, with an undo between, and its time is
the least CPU time of the three. The very first time is also kept, since it loads what the line
needs. A command that the screen runs in the background is played once, and is listed apart.
"""

import gc
import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from scripts.bench.campaigns import LARGEST, campaign
from soloterm.engine.registry import action_named, registry
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from tests.support import undercroft
from tests.support.ironsworn import SALTMARSH

LINES = Path(__file__).with_suffix(".txt")
TARGET = 10
"""Milliseconds of CPU time. The screen needs the rest of four times a bare app's Enter."""
_TRIES = 3
_WORST = 10
_WHOLE_FILE = ("backup", "clearhistory")
"""Commands that copy or rewrite the whole file, and so are listed with the background ones."""
_FILES = {
    "tides.csv": "roll,result\n1-3,ebb\n4-6,flood\n",
    "mill.md": "# Mill\n\n## 1. Yard\n\n> The wheel is still.\n\nA rat hides here.\n\n"
    "## 2. Loft\n\n> Sacks lie about.\n\nOne of them holds a key.\n",
}


@dataclass
class Timing:
    """The milliseconds that a line took on each try, or else why it could not be played."""

    rules: str
    line: str
    tries: list[float]
    command: str = ""
    refusal: str = ""

    @property
    def best(self):
        return min(self.tries)

    @property
    def label(self):
        return f"`{self.line}` under {self.rules}"


def parts():
    """The rules and the lines of each part of `commands.txt`."""
    for part in re.split("^== ", LINES.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        rules, *lines = filter(None, part.splitlines())
        yield rules, lines


def _is_long_work(command):
    return action_named(command).slow or command in _WHOLE_FILE


def play_once(game, line):
    """Play a line as the screen does. Return its reply and its milliseconds."""
    began = time.process_time()
    reply = game.run(game.understand(line), line, typed=True, on_screen=True)
    game.offers()
    return reply, (time.process_time() - began) * 1000


def _timed(game, rules, written, line):
    timing = Timing(rules, written, [])
    while True:
        game._rng.seed(written)
        try:
            reply, took = play_once(game, line)
        except Refusal as refusal:
            timing.refusal = str(refusal).partition("\n")[0]
            return timing
        timing.command = reply.command
        timing.tries.append(took)
        is_once = _is_long_work(reply.command) or reply.command in ("undo", "redo")
        if is_once or len(timing.tries) == _TRIES:
            return timing
        if reply.changed:
            game.play("/undo")


def time_part(entries, rules, lines):
    with TemporaryDirectory() as folder, Game.open(campaign(entries, folder)) as game:
        for name, text in _FILES.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        copy = Path(folder, "copy.solo")
        if any("{copy}" in line for line in lines):
            shutil.copy(game.path, copy)
        sites = undercroft.written(Path(folder))
        blanks = {"folder": folder, "copy": copy, "book": SALTMARSH, "sites": sites}
        game.play(f"/set rules {rules}")
        gc.freeze()  # as the screen does, once it is up
        for written in lines:
            (last,) = game.store._raw.execute("SELECT max(id) FROM entry").fetchone()
            yield _timed(game, rules, written, written.format_map(blanks | {"last entry": last}))


def _every_line(entries):
    return [timing for part in parts() for timing in time_part(entries, *part)]


def _not_played(timings, entries):
    played = {timing.command for timing in timings if not timing.refusal}
    for timing in timings:
        if timing.refusal:
            yield f"{timing.label}, {entries:,} entries", f"refused: {timing.refusal}", "plays"
    if missing := [f"/{name}" for name in registry().actions if name not in played]:
        yield f"commands not played at {entries:,} entries", ", ".join(missing), "none"


def measure(sizes=(100, LARGEST)):
    short, long = map(_every_line, sizes)
    played = [(a, b) for a, b in zip(short, long, strict=True) if not (a.refusal or b.refusal)]
    played.sort(key=lambda pair: -pair[1].best)
    quick = [(a, b) for a, b in played if not _is_long_work(b.command)]
    both, target = f"{sizes[1]:,} entries, and {sizes[0]:,}", f"{TARGET} ms"
    middle = [median(pair[side].best for pair in quick) for side in (1, 0)]
    over = sum(b.best > TARGET for _, b in quick)
    yield f"the median line: {both}", "{:.1f} and {:.1f} ms".format(*middle), target
    yield f"lines over the target at {sizes[1]:,} entries", f"{over} of {len(quick)}", "none"
    for a, b in quick[:_WORST]:
        yield f"{b.label}: {both}", f"{b.best:.0f} and {a.best:.0f} ms", target
    for a, _ in sorted(quick, key=lambda pair: pair[0].best - pair[0].tries[0])[:_WORST]:
        yield f"{a.label}: its first use, and later", f"{a.tries[0]:.0f} and {a.best:.0f} ms", ""
    for a, b in played:
        if _is_long_work(b.command):
            yield f"{b.label}: {both}", f"{b.best / 1000:.2f} and {a.best / 1000:.2f} s", ""
    yield from _not_played(short, sizes[0])
    yield from _not_played(long, sizes[1])
