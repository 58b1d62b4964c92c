"""Long campaigns to measure, with facts, elements, threads, fights and undo history in proportion.

A scene is about 20 entries, and there is an element for every 50, with an alias, two fields and a
relation. A party of four moves about a hex map. Up to 2,000 entries are played line by line, and
more are copies of those. Set SOLOTERM_BENCH_CACHE to a folder to keep the campaigns between runs.
"""

import os
import random
import re
import shutil
import sqlite3
from contextlib import closing
from functools import cache
from hashlib import sha256
from itertools import accumulate, count
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from soloterm.content.bundled import Bundled
from soloterm.game import Game
from soloterm.store import files, schema
from tests.support.ironsworn import SALTMARSH
from tests.support.overland import hexes, wandered

LAST_LINE = "The lantern gutters."
RARE_WORD = "quicksilver"
HERO = "Brand"
PARTY = (HERO, "Kessa", "Odo", "Wren")
STRANGERS = ("Ysolde", "Quillon", "Marrec", "Ottoline", "Zebedee", "Ferelith")
"""Names that the story mentions, but that are nobody's yet."""
PLAYED = 2_000
LARGEST = 100_000
_ENTRIES_TO_AN_ELEMENT = 50
_HEXES = 500
_TO_IRONSWORN = (
    "/set rules ironsworn",
    f'/import "{SALTMARSH}"',
    *(f"/hero {name} edge:3 heart:2 iron:2 shadow:1 wits:1" for name in reversed(PARTY)),
    "/vow Find the ferryman rank:dangerous",
)
_FOR_THIS_RUN = TemporaryDirectory()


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
        yield from (f'/scene "{words(2, 4)}"', f"/goal {words(4, 9)}")
        for _ in range(4):
            yield from (f"Is the {words(3, 7)}?", f"= {words(3, 10)}")
            yield from (f"The {words(8, 40)}.", f"Then @{name} {words(5, 25)}.")
        yield from (f"What {words(2, 5)}??", f"d20+3 vs 15 # {words(2, 3)}", "2d6")
        yield from (f"! {name} {words(4, 10)}", f"! the {words(4, 10)}", f"> {words(4, 9)}")
        yield f"Then {HERO} {words(5, 15)}."
        if number % 15 == 0:
            yield f"Word comes of {STRANGERS[number // 15 % len(STRANGERS)]} and her kin."
        if number % 2 == 0:
            yield from (f"{HERO} -2", f"{HERO} +2")
        if number % 3 == 0:
            yield f"# Thread {number} end"
        if number % 3 == 0 and number > 24:
            yield f"/resolve Thread {number - 24} end"
        if number % 5 == 0:
            yield from ("/foe Goblin count:3", "/fight", *["/done"] * 4, "g1 -9", "/endfight")


def _play(path, entries):
    writer = Writer(1)
    with Game.create(path, "The Long Road", seed=1) as game:
        game.store._raw.execute("PRAGMA synchronous = OFF")
        for name in PARTY:
            game.play(f"/hero {name} hp:12")
        wandered(game, _HEXES)
        land = list(hexes(game))
        game.play(f"A drop of {RARE_WORD}, sold by {' and '.join(STRANGERS)}.")
        written = people = 0
        for number in count(1):
            lines = [f"/hex {land[number]} here:yes"]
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
        tables += ("alias", "elementfield", "relation", "changeline")
        size = {name: db.execute(f"SELECT max(id) FROM {name}").fetchone()[0] for name in tables}
        size |= {"number": size["scene"], "touched": size["scene"]}
        size |= {"source": size["element"], "target": size["element"], "after": size["entry"]}
        db.execute("PRAGMA cache_size = -200000")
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
                    if (table, column) == ("element", "hero")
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
def _cache_folder():
    """Its name changes with this file and with the tables, so no outdated campaign is measured."""
    with closing(files.in_memory()) as raw:
        schema.create(raw)
        tables = sorted(sql for (sql,) in raw.execute("SELECT sql FROM sqlite_master") if sql)
    recipe = sha256(Path(__file__).read_bytes() + SALTMARSH.read_bytes() + repr(tables).encode())
    root = os.environ.get("SOLOTERM_BENCH_CACHE") or _FOR_THIS_RUN.name
    folder = Path(root, recipe.hexdigest()[:12])
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _built(entries, ironsworn=False):
    path = _cache_folder() / f"{entries}{'-ironsworn' if ironsworn else ''}.solo"
    if path.exists():
        return path
    with TemporaryDirectory(dir=path.parent) as folder:  # an interrupted build leaves no campaign
        draft = Path(folder, path.name)
        if ironsworn:
            shutil.copy(_built(entries), draft)
        elif entries <= PLAYED:
            _play(draft, entries)
        else:
            _repeat(shutil.copy(_built(PLAYED), draft), entries // PLAYED)
        with Game.open(draft) as game:
            for line in _TO_IRONSWORN if ironsworn else ():
                game.play(line)
            game.play(LAST_LINE)
        return draft.rename(path)


def campaign(entries, folder, ironsworn=False):
    """A copy, in `folder`, of a campaign of that many entries, which may now play by Ironsworn."""
    own = mkdtemp(dir=folder)  # beside another copy, the app would offer to merge the two
    return Path(shutil.copy(_built(entries, ironsworn), own))
