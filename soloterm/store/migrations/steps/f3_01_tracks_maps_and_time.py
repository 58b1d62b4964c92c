"""Format 3, which adds tables and columns for Ironsworn, hex maps and the days of the story."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=3,
    sql=(
        # A campaign keeps Datasworn books and ranked tracks, and records the changes to a track.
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
        # A campaign keeps hex maps.
        """CREATE TABLE region (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            name VARCHAR NOT NULL, "key" VARCHAR NOT NULL UNIQUE,
            q INTEGER NOT NULL, r INTEGER NOT NULL,
            grows BOOLEAN NOT NULL, numbers VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_region_uid ON region (uid)",
        """CREATE TABLE hex (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            region INTEGER NOT NULL REFERENCES region (id) ON DELETE CASCADE,
            q INTEGER NOT NULL, r INTEGER NOT NULL, data VARCHAR NOT NULL,
            terrain VARCHAR NOT NULL, landmark BOOLEAN NOT NULL)""",
        "CREATE UNIQUE INDEX ix_hex_uid ON hex (uid)",
        "CREATE UNIQUE INDEX hex_place ON hex (region, q, r)",
        "CREATE INDEX hex_landmark ON hex (region, landmark)",
        # Scenes and entries carry their story day, things are set for a day, and counters tick.
        """CREATE TABLE due (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            day INTEGER NOT NULL, text VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_due_uid ON due (uid)",
        "CREATE INDEX ix_due_day ON due (day)",
        "ALTER TABLE scene ADD COLUMN story_day INTEGER",
        "ALTER TABLE entry ADD COLUMN story_day INTEGER",
        "ALTER TABLE counter ADD COLUMN every INTEGER",
        "ALTER TABLE counter ADD COLUMN tick INTEGER",
        "ALTER TABLE counter ADD COLUMN since INTEGER",
        # An entry knows its hex, a thread its region, and a dungeon how long the party was away.
        "ALTER TABLE entry ADD COLUMN hex INTEGER REFERENCES hex (id) ON DELETE SET NULL",
        "CREATE INDEX entry_hex ON entry (hex, field) WHERE hex IS NOT NULL",
        "ALTER TABLE thread ADD COLUMN region VARCHAR NOT NULL DEFAULT ''",
        "ALTER TABLE dungeon ADD COLUMN left_on INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE dungeon ADD COLUMN days_away INTEGER NOT NULL DEFAULT 0",
        # A table of the player's may draw without repeats.
        "ALTER TABLE owntable ADD COLUMN no_repeats BOOLEAN NOT NULL DEFAULT 0",
    ),
)
