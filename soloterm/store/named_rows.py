"""Rows that a player finds by name, such as heroes, counters and macros."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, TypeVar, cast

from sqlalchemy import bindparam
from sqlmodel import Field, Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from soloterm.rules.names import name_key
from soloterm.store.query_cache import until_changed
from soloterm.store.rows import Row


class Named(Row):
    """A row with a unique name. `key` is the `name_key` of the name."""

    name: str
    key: str = Field(unique=True)


R = TypeVar("R", bound=Row)
N = TypeVar("N", bound=Named)


@cache
def _query_by(kind: type[R], column: str) -> SelectOfScalar[R]:
    return select(kind).where(getattr(kind, column) == bindparam("value"))


@until_changed
def _first(db: Session, kind: type[Row], column: str, value: str) -> Row | None:
    return db.exec(_query_by(kind, column), params={"value": value}).first()


def row_with(db: Session, kind: type[R], column: Literal["key", "uid"], value: str) -> R | None:
    """The row that has this key or uid. One line may ask often, so the answer is remembered."""
    return cast("R | None", _first(db, kind, column, value))


def named(db: Session, kind: type[N], name: str) -> N | None:
    return row_with(db, kind, "key", name_key(name))


def named_or_new(db: Session, kind: type[N], name: str) -> N:
    row = named(db, kind, name) or kind(name=name, key=name_key(name))
    db.add(row)
    return row


def every(db: Session, kind: type[N]) -> Sequence[N]:
    return db.exec(select(kind).order_by(col(kind.id))).all()
