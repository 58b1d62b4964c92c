"""`make bench`, or `python -m scripts.bench screen exports` for some parts. Prints Markdown."""

import os
import sys
from importlib import import_module

from tests.support.home import temporary_home

PARTS = (
    "screen",
    "commands",
    "names",
    "previews",
    "world",
    "already_settled",
    "checks",
    "offers",
    "moves",
    "forecast",
    "generators",
    "worlds",
    "d20_heroes",
    "d20_fights",
    "dungeons",
    "overland",
    "towns",
    "adventures",
    "sectors",
    "imports",
    "stat_blocks",
    "books",
    "journals",
    "exports",
    "merging",
)

with temporary_home():
    os.environ.pop("NO_COLOR", None)
    print("| measure | result | target |\n|---|---|---|", flush=True)
    for part in sys.argv[1:] or PARTS:
        for row in import_module(f"scripts.bench.{part}").measure():
            print(f"| {' | '.join(row)} |", flush=True)
