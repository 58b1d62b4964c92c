"""A campaign keeps the game files that its player imports."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=2,
    sql=(
        """CREATE TABLE owngame (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            "key" VARCHAR NOT NULL UNIQUE, text VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_owngame_uid ON owngame (uid)",
    ),
)
