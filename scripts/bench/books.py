"""Importing a two-column PDF, and looking things up in it."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.bench.imports import seconds
from soloterm.game import Game
from tests.support.pdfs import BOLD, column, pdf, text

SYLLABLES = ["ka", "ren", "mo", "til", "sa", "ur", "en", "dol", "vi", "th"]


def _page(number, rng):
    drawn = [text(300, 775, str(number), 8)]
    for x in (50, 320):
        for y in (50, 290, 530):
            words = ["".join(rng.choices(SYLLABLES, k=rng.randint(1, 3))) for _ in range(140)]
            drawn.append(text(x, y, " ".join(words[:2]).title(), 14, BOLD))
            drawn += column(x, y + 16, " ".join(words) + ".")
    return drawn


def measure(sizes=(30, 300, 600)):
    rows, rng = [], random.Random(1)
    with TemporaryDirectory() as name, Game.create(Path(name) / "books.solo") as game:
        for pages in sizes:
            path = Path(name) / "rules.pdf"
            path.write_bytes(pdf([_page(number, rng) for number in range(1, pages + 1)]))
            took = seconds(game.play, f"/import {path} as:rules")
            rows.append((f"Import a PDF of {pages} pages", f"{took:.2f} s", "300 in under 5 s"))
            game.play("/lookup mo")  # the first search reads the book from the library
            took = max(seconds(game.play, f"/lookup {words}") for words in ("k", "karen til", "ur"))
            rows.append((f"/lookup in {pages} pages", f"{took * 1e3:.0f} ms", "under 40 ms"))
    return rows
