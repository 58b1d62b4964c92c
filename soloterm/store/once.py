"""Queries that many parts of one line ask, such as which scene it is."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from sqlmodel import Session

P = ParamSpec("P")
T = TypeVar("T")


def once(query: Callable[Concatenate[Session, P], T]) -> Callable[Concatenate[Session, P], T]:
    """Keep a query's answer until its transaction ends or changes a row."""

    @wraps(query)
    def remembered(db: Session, /, *args: P.args, **keys: P.kwargs) -> T:
        db.flush()
        key = query, db.connection().connection.total_changes, *args, *keys.items()
        if key not in db.info:
            db.info[key] = query(db, *args, **keys)
        answer: T = db.info[key]
        return answer

    return remembered
