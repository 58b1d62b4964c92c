"""Long campaigns to measure, with facts, elements, threads, fights and undo history in proportion.

A scene is about 20 entries, and there is an element for every 50, with an alias, two fields and a
relation. Up to 5,000 entries are played line by line, and more are copies of those.
"""

import random
import re
import shutil
import sqlite3
from contextlib import closing
from functools import cache
from itertools import accumulate, count
from pathlib import Path
from tempfile import TemporaryDirectory

from soloterm.content.bundled import Bundled
from soloterm.game import Game

LAST_LINE = "The lantern gutters."
RARE_WORD = "quicksilver"
HERO = "Brand"
STRANGERS = ("Ysolde", "Quillon", "Marrec", "Ottoline", "Zebedee", "Ferelith")
"""Names that the story mentions, but that are nobody's yet."""
PLAYED = 5_000
LARGEST = 100_000
_ENTRIES_TO_AN_ELEMENT = 50
_FOLDER = TemporaryDirectory()


class Writer:
    """Words from the bundled tables, as unevenly frequent as a real writer's."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        text = " ".join(row.text for table in Bundled().all() for row in table.rows)
        self._words = list(dict.fromkeys(re.findall("[a-z]{3,}", text.lower())))
        self._words = [word for word in self._words if word != RARE_WORD]
        random.Random(0).shuffle(self._words)
        self._weights = list(accumulate(1 / (rank + 10) for rank in range(len(self._words))))

    def words(self, fewest, most):
        size = self.rng.randint(fewest, most)
        return " ".join(self.rng.choices(self._words, cum_weights=self._weights, k=size))

    def person(self, number):
        name, word = f"Person{number}", self.words
        yield f'/element {name} home:{word(1, 1)} trade:"{word(1, 3)}"'
        yield f"/alias {name} Nickname{number}"
        yield f"/relate {name} knows {f'Person{number - 1}' if number > 1 else HERO}"

    def scene(self, number, person):
        words, name = self.words, f"Person{person}"
        yield from (f"/scene {words(2, 4)}", f"/goal {words(4, 9)}")
        for _ in range(4):
            yield from (f"Is the {words(3, 7)}?", f"= {words(3, 10)}")
            yield from (f"The {words(8, 40)}.", f"Then @{name} {words(5, 25)}.")
        yield from (f"What {words(2, 5)}??", f"d20+3 vs 15 {words(2, 3)}", "2d6")
        yield from (f"! {name} {words(4, 10)}", f"! the {words(4, 10)}", f"> {words(4, 9)}")
        yield f"Then {HERO} {words(5, 15)}."
        if number % 40 == 0:
            yield f"Word comes of {STRANGERS[number // 40 % len(STRANGERS)]} and her kin."
        if number % 3 == 0:
            yield f"# Thread {number} end"
        if number % 3 == 0 and number > 24:
            yield f"/resolve Thread {number - 24} end"
        if number % 5 == 0:
            yield from ("/foe Goblin count:3", "/fight", *["/done"] * 4, "g1 -9", "/endfight")


def _play(path, entries):
    writer = Writer(1)
    with Game.create(path, "The Long Road", seed=1) as game:
        game.play(f"/hero {HERO} hp:12")
        game.play(f"A drop of {RARE_WORD}, sold by {' and '.join(STRANGERS)}.")
        written = people = 0
        for number in count(1):
            lines = []
            if people <= written // _ENTRIES_TO_AN_ELEMENT:
                people += 1
                lines += writer.person(people)
            for line in (*lines, *writer.scene(number, people)):
                game.run(game.understand(line), line, typed=True)
            written = game.store._raw.execute("SELECT max(id) FROM entry").fetchone()[0]
            if written >= entries:
                break


def _repeat(path, times):
    with closing(sqlite3.connect(path)) as db, db:
        tables = ("scene", "entry", "element", "thread", "link", "step", "change")
        tables += ("alias", "elementfield", "relation")
        size = {name: db.execute(f"SELECT max(id) FROM {name}").fetchone()[0] for name in tables}
        size |= {"number": size["scene"], "touched": size["scene"]}
        size |= {"source": size["element"], "target": size["element"]}
        db.execute("UPDATE scene SET ended = 1")
        for lap in range(1, times):
            for table in tables:
                moves = size | dict.fromkeys(["id", "position"], size[table])
                values = [
                    f"{column} + {moves[column] * lap}"
                    if column in moves
                    else f"{column} || ' {lap}'"
                    if column in ("name", "key", "uid")
                    and (table, column) != ("elementfield", "key")
                    else "NULL"
                    if column == "hero"
                    else column
                    for _, column, *_ in db.execute(f"PRAGMA table_info({table})")
                ]
                rows = f"SELECT {','.join(values)} FROM {table} WHERE id <= {size[table]}"
                db.execute(f"INSERT INTO {table} {rows}")
        db.execute("UPDATE scene SET ended = 0 WHERE id = ?", (size["scene"] * times,))
        db.execute(
            "UPDATE thread SET status = 'resolved' WHERE id <= ?", (size["thread"] * (times - 1),)
        )


@cache
def _built(entries):
    path = Path(_FOLDER.name) / f"{entries}.solo"
    if entries <= PLAYED:
        _play(path, entries)
    else:
        _repeat(shutil.copy(_built(PLAYED), path), entries // PLAYED)
    with Game.open(path) as game:
        game.play(LAST_LINE)
    return path


def campaign(entries, folder):
    """A copy, in `folder`, of a campaign of that many entries."""
    return Path(shutil.copy(_built(entries), folder))
