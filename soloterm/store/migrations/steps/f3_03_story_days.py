"""Scenes and entries carry their story day, things are set for a day, and counters tick."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=3,
    sql=(
        """CREATE TABLE due (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            day INTEGER NOT NULL, text VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_due_uid ON due (uid)",
        "CREATE INDEX ix_due_day ON due (day)",
        "ALTER TABLE scene ADD COLUMN story_day INTEGER",
        "ALTER TABLE entry ADD COLUMN story_day INTEGER",
        "ALTER TABLE counter ADD COLUMN every INTEGER",
        "ALTER TABLE counter ADD COLUMN tick INTEGER",
        "ALTER TABLE counter ADD COLUMN since INTEGER",
        # The undo history too.
        """UPDATE change SET
            old = json_set(old, '$.story_day', NULL), new = json_set(new, '$.story_day', NULL)
            WHERE tbl IN ('scene', 'entry')""",
        """UPDATE change SET
            old = json_set(old, '$.every', NULL, '$.tick', NULL, '$.since', NULL),
            new = json_set(new, '$.every', NULL, '$.tick', NULL, '$.since', NULL)
            WHERE tbl = 'counter'""",
    ),
)
