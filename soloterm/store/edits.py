"""Noting which fields each line changes, for every table at once."""

import json
import sqlite3
from collections.abc import Iterator, Sequence

from soloterm.store.history import Change
from soloterm.store.models.merges import BOOKKEEPING
from soloterm.store.rows import new_uid
from soloterm.store.table_shapes import FieldPath, TableShape, fingerprint, table_shapes

Mark = tuple[str, str, str]
"""An `Edit`: its row, its field and the value before."""

WAS_THERE, WAS_GONE = "there", "gone"


def field_mark(shape: TableShape, uid: str, path: FieldPath, before: object) -> Mark:
    return uid, fingerprint(path), "" if shape.refers(path) else fingerprint(before)


def _marks(change: Change) -> Iterator[Mark]:
    if change.old and change.new:
        shape, old = table_shapes()[change.table], json.loads(change.old)
        before, after = shape.fields(old), shape.fields(json.loads(change.new))
        for path in before | after:
            if before.get(path) != after.get(path):
                yield field_mark(shape, old["uid"], path, before.get(path))
    elif change.old:
        yield json.loads(change.old)["uid"], "", WAS_THERE
    elif change.new and change.replayed:
        yield json.loads(change.new)["uid"], "", WAS_GONE


def add_marks(raw: sqlite3.Connection, marks: Sequence[Mark]) -> None:
    raw.executemany(
        'INSERT INTO edit(uid, "row", field, "before") VALUES(?, ?, ?, ?)',
        [(new_uid(), *mark) for mark in marks],
    )


def note_edits(raw: sqlite3.Connection, changes: Sequence[Change]) -> None:
    """A merge brings its own edits, and undoing it takes them back as if it had never been."""
    if not any(change.table in BOOKKEEPING for change in changes):
        add_marks(raw, [mark for change in changes for mark in _marks(change)])
