"""Each line of the notes on a thread or an element becomes a row."""

from collections.abc import Iterator
from functools import partial

from soloterm.store.migrations.step import Reshape, Source, Step, Values


def _reshapes(_: Source) -> dict[str, Reshape]:
    ids: dict[tuple[str, int, int], int] = {}

    def listed(table: str, row: Values) -> Iterator[tuple[str, Values]]:
        note = row.pop("note")
        yield table, row
        owner = {"thread": None, "element": None, table: row["id"]}
        for position, text in enumerate(note.split("\n") if note else []):
            number = ids.setdefault((table, row["id"], position), len(ids) + 1)
            yield "note", {"id": number, **owner, "position": position, "text": text}

    return {table: partial(listed, table) for table in ("thread", "element")}


_LISTED = """id INTEGER NOT NULL PRIMARY KEY, name VARCHAR NOT NULL, "key" VARCHAR NOT NULL UNIQUE,
    status VARCHAR NOT NULL, touched INTEGER NOT NULL, position INTEGER NOT NULL"""

STEP = Step(
    format=2,
    sql=(
        "DROP TABLE thread",
        "DROP TABLE element",
        f"CREATE TABLE thread ({_LISTED})",
        f"CREATE TABLE element ({_LISTED}, kind VARCHAR NOT NULL, stance VARCHAR NOT NULL)",
        "CREATE INDEX ix_thread_position ON thread (position)",
        "CREATE INDEX ix_element_position ON element (position)",
        """CREATE TABLE note (id INTEGER NOT NULL PRIMARY KEY,
            thread INTEGER REFERENCES thread (id) ON DELETE CASCADE,
            element INTEGER REFERENCES element (id) ON DELETE CASCADE,
            position INTEGER NOT NULL, text VARCHAR NOT NULL)""",
        "CREATE INDEX ix_note_thread ON note (thread)",
        "CREATE INDEX ix_note_element ON note (element)",
    ),
    reshapes=_reshapes,
)
