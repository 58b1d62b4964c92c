"""A table of the player's may draw without repeats."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=3,
    sql=(
        "ALTER TABLE owntable ADD COLUMN no_repeats BOOLEAN NOT NULL DEFAULT 0",
        # The undo history too.
        """UPDATE change SET
            old = json_set(old, '$.no_repeats', 0), new = json_set(new, '$.no_repeats', 0)
            WHERE tbl = 'owntable'""",
    ),
)
