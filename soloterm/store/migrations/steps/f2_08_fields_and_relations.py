"""Elements get fields, and relations to each other."""

from soloterm.store.migrations.step import Step

_ELEMENT = "INTEGER NOT NULL REFERENCES element (id) ON DELETE CASCADE"

STEP = Step(
    format=2,
    sql=(
        f"""CREATE TABLE elementfield (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            element {_ELEMENT}, "key" VARCHAR NOT NULL, value VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_elementfield_uid ON elementfield (uid)",
        "CREATE INDEX ix_elementfield_element ON elementfield (element)",
        f"""CREATE TABLE relation (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            source {_ELEMENT}, words VARCHAR NOT NULL, target {_ELEMENT})""",
        "CREATE UNIQUE INDEX ix_relation_uid ON relation (uid)",
        "CREATE INDEX ix_relation_source ON relation (source)",
        "CREATE INDEX ix_relation_target ON relation (target)",
    ),
)
