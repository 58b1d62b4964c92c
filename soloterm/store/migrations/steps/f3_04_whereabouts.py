"""An entry knows its hex, a thread its region, and a dungeon how long the party was away."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=3,
    sql=(
        "ALTER TABLE entry ADD COLUMN hex INTEGER REFERENCES hex (id) ON DELETE SET NULL",
        "CREATE INDEX entry_hex ON entry (hex, field) WHERE hex IS NOT NULL",
        "ALTER TABLE thread ADD COLUMN region VARCHAR NOT NULL DEFAULT ''",
        "ALTER TABLE dungeon ADD COLUMN left_on INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE dungeon ADD COLUMN days_away INTEGER NOT NULL DEFAULT 0",
        # The undo history too.
        """UPDATE change SET old = json_set(old, '$.hex', NULL), new = json_set(new, '$.hex', NULL)
            WHERE tbl = 'entry'""",
        """UPDATE change SET
            old = json_set(old, '$.region', ''), new = json_set(new, '$.region', '')
            WHERE tbl = 'thread'""",
        """UPDATE change SET
            old = json_set(old, '$.left_on', 1, '$.days_away', 0),
            new = json_set(new, '$.left_on', 1, '$.days_away', 0)
            WHERE tbl = 'dungeon'""",
    ),
)
