"""Keeping the answers to queries that many parts of one line ask, such as which scene it is."""

import sqlite3
from collections.abc import Callable, Set
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlmodel import Session

P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[Session, P], T]


class LastingAnswers:
    """The answers that outlive a transaction, by the tables that they were read from.

    The store tells it when a transaction begins and what a commit changed. Any other write, by
    this connection or by another program, makes it forget them all.
    """

    def __init__(self, raw: sqlite3.Connection) -> None:
        self.raw = raw
        self._answers: dict[frozenset[str], dict[object, Any]] = {}
        self._rows_changed = raw.total_changes
        self._file_version: int | None = None
        self._has_checked_file = False

    def begin(self) -> None:
        if self._rows_changed != self.raw.total_changes:
            self._answers.clear()
        self._rows_changed, self._has_checked_file = self.raw.total_changes, False

    def committed(self, changed: Set[str]) -> None:
        self._answers = {read: each for read, each in self._answers.items() if not read & changed}
        self._rows_changed = self.raw.total_changes

    def read_from(self, tables: frozenset[str]) -> dict[object, Any] | None:
        """None once this transaction has written, since it may yet be rolled back."""
        if self._rows_changed != self.raw.total_changes:
            return None
        if not self._has_checked_file:
            (version,) = self.raw.execute("PRAGMA data_version").fetchone()
            if version != self._file_version:
                self._answers.clear()
            self._file_version, self._has_checked_file = version, True
        return self._answers.setdefault(tables, {})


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
    lasting: LastingAnswers = db.info["lasting"]
    return lasting.raw.total_changes


def until_changed(query: Query[P, T]) -> Query[P, T]:
    """Keep a query's answer until its transaction ends or changes any row."""
    return _cached(query, _rows_changed)


def per_transaction(query: Query[P, T]) -> Query[P, T]:
    """Keep a query's answer until its transaction ends. Whatever outdates it calls `forget`."""
    return _cached(query, lambda db: 0)


def until_written(*tables: str) -> Callable[[Query[P, T]], Query[P, T]]:
    """Keep a query's answer from line to line, until one of the tables that it reads changes.

    The answer must hold no row of a table, and nobody may change it.
    """
    read = frozenset(tables)

    def decorate(query: Query[P, T]) -> Query[P, T]:
        for_now = until_changed(query)

        @wraps(query)
        def cached(db: Session, /, *args: P.args, **keys: P.kwargs) -> T:
            db.flush()
            answers, key = db.info["lasting"].read_from(read), (query, *args, *keys.items())
            if answers is None:
                return for_now(db, *args, **keys)
            if key not in answers:
                answers[key] = query(db, *args, **keys)
            answer: T = answers[key]
            return answer

        return cached

    return decorate


def forget(db: Session, query: object) -> None:
    _answers(db, query).clear()


def forget_everything(db: Session) -> None:
    db.info.pop("answers", None)
