"""Importing 5e content, and the lines that look among it afterwards."""

from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.bench.imports import seconds
from soloterm.game import Game
from tests.features.d20.test_reading import MARKDOWN
from tests.support.samples import SAMPLES

DATABASE = SAMPLES / "5e"


def measure(counts=(30, 300, 3000)):
    rows = []
    with TemporaryDirectory() as name, Game.create(Path(name) / "d20.solo") as game:
        game.play("/set rules d20")
        if DATABASE.exists():
            files = [DATABASE / f"5e-SRD-{kind}.json" for kind in ("Monsters", "Spells")]
            took = sum(seconds(game.play, f"/import {file}") for file in files)
            rows.append(("Import 334 monsters and 319 spells", f"{took:.2f} s", "under 3 s"))
        for count in counts:
            book = Path(name) / "eels.md"
            blocks = (MARKDOWN.replace("Fen Eel", f"Eel {n} of {count}") for n in range(count))
            book.write_text("\n".join(blocks), encoding="utf-8")
            took = seconds(game.play, f"/import {book}")
            rows.append((f"Import {count:,} stat blocks in Markdown", f"{took:.2f} s", "linear"))
            took = min(seconds(game.preview, f"/foe eel {n} of {count}") for n in range(5))
            rows.append(("Preview /foe after that", f"{took * 1e3:.0f} ms", ""))
        took = min(seconds(game.preview, MARKDOWN + " " * n) for n in range(5))
        rows.append(("Preview a pasted stat block", f"{took * 1e3:.0f} ms", ""))
    return rows
