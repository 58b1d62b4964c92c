"""Entries get an order of their own, at first that of their numbers, and scenes can move."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=2,
    sql=(
        "ALTER TABLE entry ADD COLUMN position INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE scene ADD COLUMN moves INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX entry_retconned ON entry (retconned) WHERE retconned IS NOT NULL",
        "DROP INDEX entry_played",
        "DROP INDEX entry_fields",
        "UPDATE entry SET position = id",
        # The undo history too. For one plain column, SQL is far quicker than reshaping each row.
        """UPDATE change SET old = json_set(old, '$.position', json_extract(old, '$.id')),
            new = json_set(new, '$.position', json_extract(new, '$.id')) WHERE tbl = 'entry'""",
        "CREATE INDEX entry_played ON entry (scene, position, id)",
        "CREATE INDEX entry_fields ON entry (scene, field, position, id)",
    ),
)
