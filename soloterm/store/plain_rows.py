"""Reads a campaign's rows as plain values, and loads such rows into an empty campaign.

It goes by the tables that the database has, so it serves every format.
"""

import sqlite3
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, cast

from sqlmodel import Session

from soloterm.rules.errors import Refusal
from soloterm.rules.text import clean, shorten
from soloterm.store.merging import Values
from soloterm.store.models.journal import folded_text
from soloterm.store.rows import Row, new_uid

UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, RecursionError)
"""What reading a stored value raises, if soloterm did not write it."""

_NOT_THE_STORY = ("step", "change", "desk", "typed", "revision")
DERIVED = "folded"
_KINDS = {"BOOLEAN": bool, "INTEGER": int}
_KIND_WORDS = {bool: "true or false", int: "a whole number", str: "text"}


class _Column(NamedTuple):
    kind: type
    required: bool


def story_tables(raw: sqlite3.Connection) -> list[str]:
    """Every table but the undo history and the drafts."""
    names = raw.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")
    return [name for (name,) in names if name not in _NOT_THE_STORY and "sqlite_" not in name]


def _columns(raw: sqlite3.Connection, table: str) -> dict[str, _Column]:
    """A table's columns, sorted by name, because a migration may change the table's own order."""
    found = raw.execute('SELECT name, type, "notnull" FROM pragma_table_info(?)', (table,))
    return {
        name: _Column(_KINDS.get(kind, str), bool(required))
        for name, kind, required in sorted(found)
        if name != DERIVED
    }


def stored_rows(raw: sqlite3.Connection, table: str) -> Iterator[Values]:
    """A table's rows, with 0 and 1 for false and true, as the undo history has them."""
    columns = _columns(raw, table)
    listed = ",".join(f'"{name}"' for name in columns)
    for values in raw.execute(f'SELECT {listed} FROM "{table}" ORDER BY id'):
        yield dict(zip(columns, values, strict=True))


def rows_of(raw: sqlite3.Connection, table: str) -> Iterator[Values]:
    switches = [name for name, column in _columns(raw, table).items() if column.kind is bool]
    for row in stored_rows(raw, table):
        yield row | {name: bool(row[name]) for name in switches}


@cache
def insertion(table: str, columns: tuple[str, ...]) -> str:
    """The SQL that inserts one row."""
    listed = ",".join(f'"{name}"' for name in columns)
    return f'INSERT INTO "{table}"({listed}) VALUES({",".join("?" * len(columns))})'


def raw_of(db: Session) -> sqlite3.Connection:
    return cast(sqlite3.Connection, db.connection().connection.driver_connection)


def _with_derived(table: str, row: Values) -> Values:
    if table != "entry" or "text" not in row:
        return row
    return row | {DERIVED: folded_text(row["text"], row["reading"], row["answer"], row["detail"])}


def insert(db: Session, table: str, row: Values) -> int:
    """Add a row under a new id, and return that."""
    row = _with_derived(table, row) | {"id": None}
    return raw_of(db).execute(insertion(table, tuple(row)), tuple(row.values())).lastrowid or 0


@cache
def _defaults(kind: type[Row]) -> Values:
    fields = kind.model_fields.items()
    return {name: f.default for name, f in fields if not (f.is_required() or f.default_factory)}


def add_row(db: Session, kind: type[Row], /, **values: object) -> int:
    """Add a row many times faster than `db.add`, and return its id. The session is not told."""
    return insert(db, str(kind.__tablename__), _defaults(kind) | {"uid": new_uid()} | values)


def update(db: Session, table: str, number: int, values: Values) -> None:
    values = _with_derived(table, values) | {"id": number}
    changes = ",".join(f'"{name}" = :{name}' for name in values if name != "id")
    raw_of(db).execute(f'UPDATE "{table}" SET {changes} WHERE id = :id', values)


def delete(db: Session, table: str, number: int) -> None:
    raw_of(db).execute(f'DELETE FROM "{table}" WHERE id = ?', (number,))


def load(raw: sqlite3.Connection, records: dict[str, Any]) -> None:
    """Fill an empty campaign. Refuses a row that does not fit its table."""
    tables = story_tables(raw)
    if unknown := records.keys() - set(tables):
        raise Refusal(f"records.{shorten(min(unknown), 30)} is no part of a campaign")
    with raw:
        raw.execute("BEGIN")
        for table in tables:
            _load_table(raw, table, records.get(table))
    if orphan := raw.execute("PRAGMA foreign_key_check").fetchone():
        raise Refusal(f"records.{orphan[0]} refers to a missing row")


def _load_table(raw: sqlite3.Connection, table: str, rows: Any) -> None:
    if not isinstance(rows, list):
        raise Refusal(f"records.{table} is missing, or is not a list")
    columns = _columns(raw, table)
    for place, given in enumerate(rows):
        row = _with_derived(table, _checked(given, columns, f"records.{table}[{place}]"))
        try:
            raw.execute(insertion(table, tuple(row)), tuple(row.values()))
        except sqlite3.IntegrityError:
            raise Refusal(f"records.{table} repeats a row") from None


def _checked(row: Any, columns: dict[str, _Column], where: str) -> Values:
    if not isinstance(row, dict):
        raise Refusal(f"{where} is not an object")
    if odd := row.keys() ^ columns.keys():
        key = min(odd)
        raise Refusal(f"{where}.{shorten(key, 30)} is {'missing' if key in columns else 'unknown'}")
    for key, value in row.items():
        kind, required = columns[key]
        fits = type(value) is kind and not (isinstance(value, int) and abs(value) >= 2**62)
        if not fits and (value is not None or required):
            raise Refusal(f"{where}.{key} should be {_KIND_WORDS[kind]}")
    return {key: clean(value) if isinstance(value, str) else value for key, value in row.items()}
