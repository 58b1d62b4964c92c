"""Each hero gets an element, and the old names that links hold become aliases."""

import json
from collections.abc import Iterator

from soloterm.store import plain_rows
from soloterm.store.migrations.step import Reshape, Source, Step, Values


def _elements_ever(source: Source) -> list[tuple[int, str]]:
    """The id and key of every element, and of every one that undo or redo could bring back."""
    changes = source.raw.execute("SELECT old, new FROM change WHERE tbl = 'element'")
    images = [json.loads(image) for change in changes for image in change if image]
    live = source.raw.execute('SELECT id, "key" FROM element').fetchall()
    return [*live, *((image["id"], image["key"]) for image in images)]


def _element(source: Source, number: int, hero: Values) -> Values:
    return {
        **{"id": number, "uid": source.uid("hero's element", hero["id"]), "hero": hero["id"]},
        **{"name": hero["name"], "key": hero["key"], "kind": "hero", "stance": ""},
        **{"status": "active", "touched": 0, "position": 0},
    }


def _reshapes(source: Source) -> dict[str, Reshape]:
    elements = _elements_ever(source)
    last, taken = max((number for number, _ in elements), default=0), {key for _, key in elements}

    def hero(row: Values) -> Iterator[tuple[str, Values]]:
        yield "hero", row
        if row["key"] not in taken:
            yield "element", _element(source, last + row["id"], row)

    return {"hero": hero}


def _join_namesakes(source: Source) -> None:
    """An element that has a hero's name becomes the hero's, and keeps all that it had."""
    raw = source.raw
    raw.execute(
        'UPDATE element SET hero = (SELECT id FROM hero WHERE hero."key" = element."key")'
        " WHERE hero IS NULL"
    )
    query = 'SELECT id, name, "key" FROM hero WHERE "key" NOT IN (SELECT "key" FROM element)'
    for number, name, key in raw.execute(query).fetchall():
        free = max((used for used, _ in _elements_ever(source)), default=0) + 1
        row = _element(source, free, {"id": number, "name": name, "key": key})
        raw.execute(plain_rows.insertion("element", tuple(row)), tuple(row.values()))


def _keep_old_names(source: Source) -> None:
    query = """SELECT link."key", element, entry.text || ' ' || entry.reading
        FROM link JOIN entry ON entry.id = link.entry
        WHERE link."key" NOT IN (SELECT "key" FROM element)
        GROUP BY link."key" HAVING count(DISTINCT element) = 1 ORDER BY min(link.id)"""
    for number, (key, element, text) in enumerate(source.raw.execute(query).fetchall(), 1):
        # A key has lost its capitals, which the entry still has.
        start = max(text.lower().find(key), 0)
        spelt = text[start : start + len(key)]
        name = spelt if spelt.casefold() == key else key
        source.raw.execute(
            'INSERT INTO alias(id, uid, element, name, "key") VALUES(?, ?, ?, ?, ?)',
            (number, source.uid("alias", number), element, name, key),
        )


def _finish(source: Source) -> None:
    _join_namesakes(source)
    _keep_old_names(source)


STEP = Step(
    format=2,
    sql=(
        "ALTER TABLE element ADD COLUMN hero INTEGER REFERENCES hero (id) ON DELETE SET NULL",
        "CREATE INDEX ix_element_hero ON element (hero) WHERE hero IS NOT NULL",
        """CREATE TABLE alias (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            name VARCHAR NOT NULL, "key" VARCHAR NOT NULL UNIQUE,
            element INTEGER NOT NULL REFERENCES element (id) ON DELETE CASCADE)""",
        "CREATE UNIQUE INDEX ix_alias_uid ON alias (uid)",
        "CREATE INDEX ix_alias_element ON alias (element)",
    ),
    reshapes=_reshapes,
    finish=_finish,
)
