"""The campaign, each of its rows and each undo step get a uid."""

from collections.abc import Iterator
from functools import partial

from soloterm.store.migrations.step import Reshape, Source, Step, Values

_TABLES = (
    *("scene", "entry", "thread", "element", "link", "note", "setting", "state"),
    *("hero", "fight", "combatant", "fightline", "savedfoe", "counter", "macro"),
    *("dungeon", "room", "owntable", "standin", "step"),
)


def _reshapes(source: Source) -> dict[str, Reshape]:
    def with_uid(table: str, row: Values) -> Iterator[tuple[str, Values]]:
        yield table, row | {"uid": source.uid(table, row["id"])}

    return {table: partial(with_uid, table) for table in _TABLES}


def _name_the_campaign(source: Source) -> None:
    source.raw.execute("INSERT INTO identity VALUES (1, ?, 1)", (source.campaign_uid,))


STEP = Step(
    format=2,
    sql=(
        *(f"ALTER TABLE {table} ADD COLUMN uid VARCHAR NOT NULL DEFAULT ''" for table in _TABLES),
        """CREATE TABLE identity (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            first_format INTEGER NOT NULL)""",
        *(
            f"CREATE UNIQUE INDEX ix_{table}_uid ON {table} (uid)"
            for table in (*_TABLES, "identity")
            if table != "step"
        ),
    ),
    reshapes=_reshapes,
    finish=_name_the_campaign,
)
