"""Keeping the answers to queries that many parts of one line ask, such as which scene it is."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlmodel import Session

P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[Session, P], T]


def _answers(db: Session, query: object) -> dict[object, Any]:
    answers: dict[object, Any] = db.info.setdefault("answers", {}).setdefault(query, {})
    return answers


def _cached(query: Query[P, T], version: Callable[[Session], int]) -> Query[P, T]:
    @wraps(query)
    def cached(db: Session, /, *args: P.args, **keys: P.kwargs) -> T:
        answers, key = _answers(db, cached), (version(db), *args, *keys.items())
        if key not in answers:
            answers[key] = query(db, *args, **keys)
        answer: T = answers[key]
        return answer

    return cached


def _rows_changed(db: Session) -> int:
    db.flush()
    return int(db.connection().connection.total_changes)


def until_changed(query: Query[P, T]) -> Query[P, T]:
    """Keep a query's answer until its transaction ends or changes any row."""
    return _cached(query, _rows_changed)


def per_transaction(query: Query[P, T]) -> Query[P, T]:
    """Keep a query's answer until its transaction ends. Whatever outdates it calls `forget`."""
    return _cached(query, lambda db: 0)


def forget(db: Session, query: object) -> None:
    _answers(db, query).clear()


def forget_everything(db: Session) -> None:
    db.info.pop("answers", None)
