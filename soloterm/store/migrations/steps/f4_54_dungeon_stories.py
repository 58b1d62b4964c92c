"""A dungeon gains a theme, what a rumour has promised in it, and the rumour's thread."""

from soloterm.store.migrations.step import Step

STEP = Step(
    format=4,
    sql=(
        "ALTER TABLE dungeon ADD COLUMN story VARCHAR NOT NULL DEFAULT '{}'",
        "ALTER TABLE dungeon ADD COLUMN thread VARCHAR NOT NULL DEFAULT ''",
    ),
)
