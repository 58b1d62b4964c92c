"""A change line knows whether it is about gear or a stat, so that it can be told in words."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=4,
    sql=(
        "ALTER TABLE changeline ADD COLUMN kind VARCHAR NOT NULL DEFAULT ''",
        # The undo history too.
        """UPDATE change SET old = json_set(old, '$.kind', ''), new = json_set(new, '$.kind', '')
            WHERE tbl = 'changeline'""",
    ),
)
