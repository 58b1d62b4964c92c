"""Remembering, within one transaction, the answers to queries that one line asks many times."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlmodel import Session

P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[Session, P], T]


def _remembered(
    query: Query[P, T], answers_in: Callable[[Session], dict[object, T]]
) -> Query[P, T]:
    @wraps(query)
    def remembered(db: Session, /, *args: P.args, **keys: P.kwargs) -> T:
        answers, key = answers_in(db), (query, *args, *keys.items())
        if key not in answers:
            answers[key] = query(db, *args, **keys)
        return answers[key]

    return remembered


def until_changed(query: Query[P, T]) -> Query[P, T]:
    """Keep a query's answer until its transaction ends or changes any row.

    This halves the processor time of a line. Keeping answers from one line to the next would save
    only another half millisecond.
    """

    def answers_in(db: Session) -> dict[object, T]:
        db.flush()
        rows_changed = db.info["raw"].total_changes
        if db.info.get("rows changed") != rows_changed:
            db.info.update({"rows changed": rows_changed, "answers": {}})
        answers: dict[object, T] = db.info["answers"]
        return answers

    return _remembered(query, answers_in)


def ask_sqlite(db: Session, sql: str) -> list[Any]:
    """Ask SQLite directly. For a small query that every line asks, SQLAlchemy is most of the cost.

    Use it under `until_changed`, which first writes any pending changes.
    """
    rows: list[Any] = db.info["raw"].execute(sql).fetchall()
    return rows


def one_per_transaction(load: Query[P, T]) -> Query[P, T]:
    """Give every caller the same object, such as the party, so that each sees the others' edits."""
    loader: Query[P, T] = _remembered(
        load, lambda db: db.info.setdefault("objects", {}).setdefault(loader, {})
    )

    return loader


def reload_objects(db: Session, only: object = None) -> None:
    """Load every `one_per_transaction` object, or `only` that one, again when it is next used.

    Call this after changing its rows by other means, as undo and merging do.
    """
    objects = db.info.get("objects", {})
    (objects.get(only, {}) if only else objects).clear()
