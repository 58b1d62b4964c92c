"""A campaign keeps hex maps."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=3,
    sql=(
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
    ),
)
