"""Every row of the story as plain values, out of a campaign and into an empty one."""

from typing import Any

from sqlalchemy import Boolean, Integer, Table, exc
from sqlmodel import Session, SQLModel

from soloterm.rules.errors import Refusal
from soloterm.rules.text import clean, shorten
from soloterm.store.areas.journal import folded_text

Record = dict[str, Any]

_DERIVED = "folded"
_KINDS = {bool: "true or false", int: "a whole number", str: "text"}


def dump(db: Session) -> dict[str, list[Record]]:
    """The rows of every table that undo tracks, so not the history or the drafts."""
    records = {}
    for name, table in sorted(SQLModel.metadata.tables.items()):
        columns = [column for column in table.c if column.name != _DERIVED]
        query = table.select().with_only_columns(*columns).order_by(table.c.id)
        records[name] = [dict(row) for row in db.connection().execute(query).mappings()]
    return records


def load(db: Session, records: dict[str, Any]) -> None:
    """Fill an empty campaign. Refuses a row that does not fit its table."""
    if unknown := records.keys() - SQLModel.metadata.tables.keys():
        raise Refusal(f"records.{shorten(min(unknown), 30)} is no part of a campaign")
    for table in SQLModel.metadata.sorted_tables:
        rows = records.get(table.name)
        if not isinstance(rows, list):
            raise Refusal(f"records.{table.name} is missing, or is not a list")
        kinds = _kinds_of(table)
        checked = [
            _checked(row, table, kinds, f"records.{table.name}[{place}]")
            for place, row in enumerate(rows)
        ]
        if table.name == "entry":
            for row in checked:
                row[_DERIVED] = folded_text(
                    row["text"], row["reading"], row["answer"], row["detail"]
                )
        try:
            if checked:
                db.connection().execute(table.insert(), checked)
        except exc.IntegrityError as error:
            cause = "repeats a row" if "UNIQUE" in str(error.orig) else "refers to a missing row"
            raise Refusal(f"records.{table.name} {cause}") from None


def _kinds_of(table: Table) -> dict[str, type]:
    return {
        column.name: bool
        if isinstance(kind, Boolean)
        else int
        if isinstance(kind, Integer)
        else str
        for column in table.c
        for kind in [column.type]
        if column.name != _DERIVED
    }


def _checked(row: Any, table: Table, kinds: dict[str, type], where: str) -> Record:
    if not isinstance(row, dict):
        raise Refusal(f"{where} is not an object")
    if odd := row.keys() ^ kinds.keys():
        key = min(odd)
        raise Refusal(f"{where}.{shorten(key, 30)} is {'missing' if key in kinds else 'unknown'}")
    for key, value in row.items():
        fits = type(value) is kinds[key] and not (isinstance(value, int) and abs(value) >= 2**62)
        if not fits and not (value is None and table.c[key].nullable):
            raise Refusal(f"{where}.{key} should be {_KINDS[kinds[key]]}")
    return {key: clean(value) if isinstance(value, str) else value for key, value in row.items()}
