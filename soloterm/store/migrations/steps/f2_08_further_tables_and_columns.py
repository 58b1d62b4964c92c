"""The rest of format 2, which only adds tables and columns."""

from soloterm.store.migrations.step import Step

_ELEMENT = "INTEGER NOT NULL REFERENCES element (id) ON DELETE CASCADE"

STEP = Step(
    format=2,
    sql=(
        # Elements get fields, and relations to each other.
        f"""CREATE TABLE elementfield (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            element {_ELEMENT}, "key" VARCHAR NOT NULL, value VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_elementfield_uid ON elementfield (uid)",
        "CREATE INDEX ix_elementfield_element ON elementfield (element)",
        f"""CREATE TABLE relation (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            source {_ELEMENT}, words VARCHAR NOT NULL, target {_ELEMENT})""",
        "CREATE UNIQUE INDEX ix_relation_uid ON relation (uid)",
        "CREATE INDEX ix_relation_source ON relation (source)",
        "CREATE INDEX ix_relation_target ON relation (target)",
        # The journal starts to record changes to heroes and counters.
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
        # Entries get an order of their own, at first that of their numbers, and scenes can move.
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
        # A campaign keeps the game files that its player imports.
        """CREATE TABLE owngame (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            "key" VARCHAR NOT NULL UNIQUE, text VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_owngame_uid ON owngame (uid)",
        # Threads and elements get a weight for random picks, and a thread can have a progress
        # track.
        "ALTER TABLE thread ADD COLUMN weight INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE element ADD COLUMN weight INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE thread ADD COLUMN track_size INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE thread ADD COLUMN progress INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE thread ADD COLUMN flashpoint_phase INTEGER NOT NULL DEFAULT 0",
    ),
)
