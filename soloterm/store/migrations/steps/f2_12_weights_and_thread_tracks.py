"""Threads and elements get a weight for random picks, and a thread can have a progress track."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=2,
    sql=(
        "ALTER TABLE thread ADD COLUMN weight INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE element ADD COLUMN weight INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE thread ADD COLUMN track_size INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE thread ADD COLUMN progress INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE thread ADD COLUMN flashpoint_phase INTEGER NOT NULL DEFAULT 0",
        # The undo history too.
        """UPDATE change SET old = json_set(old, '$.weight', 0), new = json_set(new, '$.weight', 0)
            WHERE tbl IN ('thread', 'element')""",
        """UPDATE change SET
            old = json_set(old, '$.track_size', 0, '$.progress', 0, '$.flashpoint_phase', 0),
            new = json_set(new, '$.track_size', 0, '$.progress', 0, '$.flashpoint_phase', 0)
            WHERE tbl = 'thread'""",
    ),
)
