"""The journal starts to record changes to heroes and counters."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=2,
    sql=(
        """CREATE TABLE changeline (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            scene INTEGER NOT NULL REFERENCES scene (id) ON DELETE CASCADE,
            "after" INTEGER REFERENCES entry (id) ON DELETE SET NULL,
            hero INTEGER REFERENCES hero (id) ON DELETE SET NULL,
            counter INTEGER REFERENCES counter (id) ON DELETE SET NULL,
            subject VARCHAR NOT NULL, aspect VARCHAR NOT NULL, was VARCHAR NOT NULL,
            now VARCHAR NOT NULL, most INTEGER, reason VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_changeline_uid ON changeline (uid)",
        'CREATE INDEX changeline_scene ON changeline (scene, "after")',
        'CREATE INDEX changeline_after ON changeline ("after")',
        "CREATE INDEX changeline_hero ON changeline (hero)",
        "CREATE INDEX changeline_counter ON changeline (counter)",
    ),
)
