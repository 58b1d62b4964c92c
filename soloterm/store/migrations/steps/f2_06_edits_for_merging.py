"""The campaign starts to keep what merging needs: its edits, and the revisions it has been at."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=2,
    sql=(
        """CREATE TABLE edit (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, uid VARCHAR NOT NULL,
            "row" VARCHAR NOT NULL, field VARCHAR NOT NULL, "before" VARCHAR NOT NULL)""",
        """CREATE TABLE twin (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            first VARCHAR NOT NULL, second VARCHAR NOT NULL)""",
        """CREATE TABLE merged (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            revision INTEGER NOT NULL)""",
        *(f"CREATE UNIQUE INDEX ix_{t}_uid ON {t} (uid)" for t in ("edit", "twin", "merged")),
        "CREATE TABLE revision(id INTEGER PRIMARY KEY)",
        "INSERT INTO revision SELECT value FROM desk WHERE key = 'revision' AND value != '0'",
    ),
)
