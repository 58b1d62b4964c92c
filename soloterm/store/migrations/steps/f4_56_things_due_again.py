"""Something due can come round again, such as every 7 days."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=4,
    sql=(
        "ALTER TABLE due ADD COLUMN every INTEGER",
        "ALTER TABLE due ADD COLUMN unit VARCHAR",
        "ALTER TABLE due ADD COLUMN since INTEGER",
        # The undo history too.
        """UPDATE change SET
            old = json_set(old, '$.every', NULL, '$.unit', NULL, '$.since', NULL),
            new = json_set(new, '$.every', NULL, '$.unit', NULL, '$.since', NULL)
            WHERE tbl = 'due'""",
    ),
)
