"""The tables of format 1, from which every later format is built."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=1,
    sql=(
        """CREATE TABLE owntable (id INTEGER NOT NULL, "key" VARCHAR NOT NULL, name VARCHAR NOT
            NULL, section VARCHAR NOT NULL, dice VARCHAR NOT NULL, bare BOOLEAN NOT NULL, origin
            VARCHAR NOT NULL, credit VARCHAR NOT NULL, about VARCHAR NOT NULL, aliases VARCHAR
            NOT NULL, rows VARCHAR NOT NULL, PRIMARY KEY (id), UNIQUE ("key"))""",
        """CREATE TABLE memo (id INTEGER NOT NULL, "key" VARCHAR NOT NULL, value VARCHAR NOT
            NULL, PRIMARY KEY (id), UNIQUE ("key"))""",
        """CREATE TABLE dungeon (id INTEGER NOT NULL, name VARCHAR NOT NULL, "key" VARCHAR NOT
            NULL, generator VARCHAR NOT NULL, seek VARCHAR NOT NULL, volatile BOOLEAN NOT NULL,
            size INTEGER NOT NULL, here INTEGER, trail VARCHAR NOT NULL, PRIMARY KEY (id),
            UNIQUE ("key"))""",
        """CREATE TABLE scene (id INTEGER NOT NULL, number INTEGER NOT NULL, title VARCHAR NOT
            NULL, objective VARCHAR NOT NULL, ended BOOLEAN NOT NULL, day VARCHAR NOT NULL,
            PRIMARY KEY (id), UNIQUE (number))""",
        """CREATE TABLE thread (id INTEGER NOT NULL, name VARCHAR NOT NULL, "key" VARCHAR NOT
            NULL, status VARCHAR NOT NULL, note VARCHAR NOT NULL, touched INTEGER NOT NULL,
            position INTEGER NOT NULL, PRIMARY KEY (id), UNIQUE ("key"))""",
        """CREATE TABLE element (id INTEGER NOT NULL, name VARCHAR NOT NULL, "key" VARCHAR NOT
            NULL, status VARCHAR NOT NULL, note VARCHAR NOT NULL, touched INTEGER NOT NULL,
            position INTEGER NOT NULL, kind VARCHAR NOT NULL, stance VARCHAR NOT NULL, PRIMARY
            KEY (id), UNIQUE ("key"))""",
        "CREATE TABLE hero (id INTEGER NOT NULL, sheet VARCHAR NOT NULL, PRIMARY KEY (id))",
        """CREATE TABLE tracker (id INTEGER NOT NULL, fight VARCHAR NOT NULL, last_answer
            INTEGER NOT NULL, PRIMARY KEY (id))""",
        "CREATE TABLE fightline (id INTEGER NOT NULL, text VARCHAR NOT NULL, PRIMARY KEY (id))",
        """CREATE TABLE savedfoe (id INTEGER NOT NULL, name VARCHAR NOT NULL, "key" VARCHAR NOT
            NULL, sheet VARCHAR NOT NULL, PRIMARY KEY (id), UNIQUE ("key"))""",
        """CREATE TABLE counter (id INTEGER NOT NULL, name VARCHAR NOT NULL, "key" VARCHAR NOT
            NULL, value INTEGER NOT NULL, size INTEGER, PRIMARY KEY (id), UNIQUE ("key"))""",
        """CREATE TABLE macro (id INTEGER NOT NULL, name VARCHAR NOT NULL, "key" VARCHAR NOT
            NULL, line VARCHAR NOT NULL, PRIMARY KEY (id), UNIQUE ("key"))""",
        """CREATE TABLE standin (id INTEGER NOT NULL, bundled VARCHAR NOT NULL, own INTEGER NOT
            NULL, PRIMARY KEY (id), UNIQUE (bundled), FOREIGN KEY(own) REFERENCES owntable (id)
            ON DELETE CASCADE)""",
        """CREATE TABLE room (id INTEGER NOT NULL, dungeon INTEGER NOT NULL, number INTEGER NOT
            NULL, data VARCHAR NOT NULL, level INTEGER NOT NULL, west INTEGER NOT NULL, north
            INTEGER NOT NULL, east INTEGER NOT NULL, south INTEGER NOT NULL, unexplored BOOLEAN
            NOT NULL, cleared BOOLEAN NOT NULL, PRIMARY KEY (id), FOREIGN KEY(dungeon)
            REFERENCES dungeon (id))""",
        """CREATE TABLE entry (id INTEGER NOT NULL, scene INTEGER NOT NULL, field INTEGER NOT
            NULL, kind VARCHAR NOT NULL, text VARCHAR NOT NULL, working VARCHAR NOT NULL, answer
            VARCHAR NOT NULL, reading VARCHAR NOT NULL, detail VARCHAR NOT NULL, dice VARCHAR
            NOT NULL, outcomes VARCHAR NOT NULL, total INTEGER, retconned INTEGER, day VARCHAR
            NOT NULL, folded VARCHAR NOT NULL, PRIMARY KEY (id), FOREIGN KEY(scene) REFERENCES
            scene (number))""",
        """CREATE TABLE link (id INTEGER NOT NULL, entry INTEGER NOT NULL, element INTEGER NOT
            NULL, "key" VARCHAR NOT NULL, PRIMARY KEY (id), FOREIGN KEY(entry) REFERENCES entry
            (id) ON DELETE CASCADE, FOREIGN KEY(element) REFERENCES element (id) ON DELETE
            CASCADE)""",
        """CREATE TABLE step(id INTEGER PRIMARY KEY, label TEXT NOT NULL, undone INTEGER NOT
            NULL DEFAULT 0)""",
        """CREATE TABLE change(id INTEGER PRIMARY KEY, step INTEGER NOT NULL REFERENCES step ON
            DELETE CASCADE, tbl TEXT NOT NULL, old TEXT, new TEXT)""",
        "CREATE TABLE desk(key TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE typed(id INTEGER PRIMARY KEY, line TEXT NOT NULL)",
        "CREATE INDEX ix_thread_position ON thread (position)",
        "CREATE INDEX ix_element_position ON element (position)",
        "CREATE INDEX ix_standin_own ON standin (own)",
        "CREATE INDEX room_cleared ON room (dungeon, cleared, number)",
        "CREATE UNIQUE INDEX room_number ON room (dungeon, number)",
        "CREATE INDEX room_place ON room (dungeon, level, west, north, east, south)",
        "CREATE INDEX room_unexplored ON room (dungeon, unexplored, number)",
        "CREATE INDEX entry_played ON entry (scene, id)",
        "CREATE INDEX entry_kind ON entry (kind, scene)",
        "CREATE INDEX entry_fields ON entry (scene, field, id)",
        "CREATE INDEX entry_field ON entry (field, id)",
        "CREATE INDEX ix_link_entry ON link (entry)",
        "CREATE INDEX ix_link_element ON link (element)",
        "CREATE INDEX step_undone ON step(undone, id)",
        "CREATE INDEX change_step ON change(step)",
        "INSERT INTO desk VALUES('revision', '0')",
    ),
)
