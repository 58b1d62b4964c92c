"""A campaign and the library keep the monsters, spells and items of d20 games."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=4,
    sql=(
        """CREATE TABLE d20entry (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            "key" VARCHAR NOT NULL UNIQUE, kind VARCHAR NOT NULL, name VARCHAR NOT NULL,
            data VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_d20entry_uid ON d20entry (uid)",
    ),
)
