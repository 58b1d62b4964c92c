"""Bringing a campaign up from an earlier format."""

import sqlite3
from pathlib import Path

from soloterm.store import files, schema
from soloterm.store.files import Raw
from soloterm.store.trouble import FileTrouble, explained


def is_due(raw: Raw) -> bool:
    return files.pragma(raw, "user_version") < schema.current_format()


def migrate(raw: Raw, path: Path) -> None:
    """Run every step that the file lacks, in one transaction."""
    try:
        with explained(path), raw:
            raw.execute("BEGIN IMMEDIATE")
            # Read under the lock, since another window may have just done the work.
            if steps := schema.MIGRATIONS[files.pragma(raw, "user_version") - 1 :]:
                # The undo history holds rows in their old shape.
                raw.execute("DELETE FROM change")
                raw.execute("DELETE FROM step")
                for step in steps:
                    step(raw)
                files.inspect(raw, path)
                raw.execute(f"PRAGMA user_version = {schema.current_format()}")
    except sqlite3.Error as error:
        raise FileTrouble(
            f"{path.name} could not be brought up to this release's format ({error}), "
            "and is left as it is."
        ) from None
