"""Rows that a player finds by name, such as heroes, counters and macros."""

from collections.abc import Sequence
from typing import TypeVar

from sqlmodel import Field, Session, col, select

from soloterm.rules.names import name_key
from soloterm.store.rows import Row


class Named(Row):
    """`key` is the `name_key` of the name."""

    name: str
    key: str = Field(unique=True)


N = TypeVar("N", bound=Named)


def named(db: Session, kind: type[N], name: str) -> N | None:
    return db.exec(select(kind).where(kind.key == name_key(name))).first()


def named_or_new(db: Session, kind: type[N], name: str) -> N:
    row = named(db, kind, name) or kind(name=name, key=name_key(name))
    db.add(row)
    return row


def every(db: Session, kind: type[N]) -> Sequence[N]:
    return db.exec(select(kind).order_by(col(kind.id))).all()
