"""A campaign keeps Datasworn books and ranked tracks, and records the changes to a track."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=3,
    sql=(
        """CREATE TABLE book (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            "key" VARCHAR NOT NULL UNIQUE, digest VARCHAR NOT NULL, text VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_book_uid ON book (uid)",
        """CREATE TABLE track (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            name VARCHAR NOT NULL, "key" VARCHAR NOT NULL UNIQUE, kind VARCHAR NOT NULL,
            rank VARCHAR NOT NULL, ticks INTEGER NOT NULL, cleared INTEGER NOT NULL,
            status VARCHAR NOT NULL, about VARCHAR NOT NULL,
            thread INTEGER REFERENCES thread (id) ON DELETE SET NULL,
            hero INTEGER REFERENCES hero (id) ON DELETE SET NULL)""",
        "CREATE UNIQUE INDEX ix_track_uid ON track (uid)",
        "ALTER TABLE changeline ADD COLUMN track INTEGER REFERENCES track (id) ON DELETE SET NULL",
        "CREATE INDEX changeline_track ON changeline (track)",
        # The undo history too.
        """UPDATE change SET
            old = json_set(old, '$.track', NULL), new = json_set(new, '$.track', NULL)
            WHERE tbl = 'changeline'""",
    ),
)
