"""The parts of format 4 that only add tables and columns."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=4,
    sql=(
        # A campaign remembers what each journal gave, so that the next import can see changes.
        """CREATE TABLE importedjournal (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            source VARCHAR NOT NULL UNIQUE, gave VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_importedjournal_uid ON importedjournal (uid)",
        # An edit notes how far it moved a number, so that a merge can take both copies' changes.
        "ALTER TABLE edit ADD COLUMN amount INTEGER",
        # A table remembers what its file gave, so that importing it again can tell an edit.
        "ALTER TABLE owntable ADD COLUMN as_imported VARCHAR NOT NULL DEFAULT ''",
        # A dungeon gains a theme, what a rumour has promised in it, and the rumour's thread.
        "ALTER TABLE dungeon ADD COLUMN story VARCHAR NOT NULL DEFAULT '{}'",
        "ALTER TABLE dungeon ADD COLUMN thread VARCHAR NOT NULL DEFAULT ''",
        # Something due can come round again, such as every 7 days.
        "ALTER TABLE due ADD COLUMN every INTEGER",
        "ALTER TABLE due ADD COLUMN unit VARCHAR",
        "ALTER TABLE due ADD COLUMN since INTEGER",
        # A campaign and the library keep the monsters, spells and items of d20 games.
        """CREATE TABLE d20entry (id INTEGER NOT NULL PRIMARY KEY, uid VARCHAR NOT NULL,
            "key" VARCHAR NOT NULL UNIQUE, kind VARCHAR NOT NULL, name VARCHAR NOT NULL,
            data VARCHAR NOT NULL)""",
        "CREATE UNIQUE INDEX ix_d20entry_uid ON d20entry (uid)",
        # A map can be a sector, which lies in one part of the world and has a trouble.
        "ALTER TABLE region ADD COLUMN kind VARCHAR NOT NULL DEFAULT 'land'",
        "ALTER TABLE region ADD COLUMN zone VARCHAR NOT NULL DEFAULT ''",
        "ALTER TABLE region ADD COLUMN trouble VARCHAR NOT NULL DEFAULT ''",
    ),
)
