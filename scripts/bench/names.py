"""Reading a line for names, and finding someone's past mentions, in a short and a long campaign."""

import tempfile
import timeit
from functools import partial
from statistics import median

from scripts.bench.campaigns import campaign
from soloterm.game import Game
from soloterm.store import cast


def _milliseconds(work):
    return f"{1000 * median(timeit.repeat(work, number=1, repeat=9)):.1f} ms"


def measure():
    rows = []
    for entries in (100, 100_000):
        with tempfile.TemporaryDirectory() as folder, Game.open(campaign(entries, folder)) as game:
            game.play("/alias Person2 the ferryman")
            (element,) = game.view(cast.everyone).called("Person2")
            preview = _milliseconds(partial(game.preview, "Then Person2 greets Brand."))
            mentions = _milliseconds(partial(game.view, cast.entries_naming, element))
        rows.append((f"previewing a line with names, {entries:,} entries", preview, "no growth"))
        rows.append((f"someone's past mentions, {entries:,} entries", mentions, "about 70 ms"))
    return rows
