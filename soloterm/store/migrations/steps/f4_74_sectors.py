"""A map can be a sector, which lies in one part of the world and has a trouble."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=4,
    sql=(
        "ALTER TABLE region ADD COLUMN kind VARCHAR NOT NULL DEFAULT 'land'",
        "ALTER TABLE region ADD COLUMN zone VARCHAR NOT NULL DEFAULT ''",
        "ALTER TABLE region ADD COLUMN trouble VARCHAR NOT NULL DEFAULT ''",
        # The undo history too.
        """UPDATE change SET
            old = json_set(old, '$.kind', 'land', '$.zone', '', '$.trouble', ''),
            new = json_set(new, '$.kind', 'land', '$.zone', '', '$.trouble', '')
            WHERE tbl = 'region'""",
    ),
)
