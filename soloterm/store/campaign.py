"""One open campaign file, and the transactions on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, NullPool, exc
from sqlmodel import Session, create_engine

from soloterm.rules.errors import Refusal
from soloterm.store import history, schema

Db = Session
"""An open transaction, for the layers that may not import sqlmodel."""


def _connect(raw: sqlite3.Connection) -> Connection:
    # The default rollback journal keeps a campaign in one file, whole between transactions.
    for pragma in ("foreign_keys=ON", "recursive_triggers=ON", "temp_store=MEMORY"):
        raw.execute(f"PRAGMA {pragma}")
    raw.execute("PRAGMA synchronous=FULL")
    return create_engine("sqlite://", creator=lambda: raw, poolclass=NullPool).connect()


def _open(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, isolation_level=None)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Turn a failure of the file into a message."""
    try:
        yield
    except (sqlite3.Error, exc.DBAPIError, OSError) as error:
        if isinstance(error, exc.IntegrityError | exc.ProgrammingError):
            raise
        raise Refusal(f"{path.name} cannot be used: {getattr(error, 'orig', error)}.") from error


class Store:
    """A campaign file. `changed` names the tables that the last write touched."""

    def __init__(self, path: Path, raw: sqlite3.Connection) -> None:
        self.path = path
        self.changed: frozenset[str] = frozenset()
        self._raw = raw
        self._connection = _connect(raw)
        with self._transaction("BEGIN"):
            self._version = self._pragma("data_version")
            if self._pragma("application_id") != schema.APPLICATION_ID:
                raise Refusal(f"{path.name} is not a soloterm campaign.")
            history.watch(self._connection)

    @classmethod
    def open(cls, path: Path) -> Self:
        path = path.resolve()
        if not path.exists():
            raise Refusal(f"There is no campaign at {path}. Start one with: soloterm new FILE")
        with _explained(path):
            return cls(path, _open(path))

    @classmethod
    def create(cls, path: Path) -> Self:
        """A new, empty campaign. Never overwrites."""
        path = path.resolve()
        if path.exists():
            raise Refusal(f"{path} already exists, and is left as it is.")
        with _explained(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(exist_ok=False)
            with _connect(_open(path)) as connection, connection.begin():
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                schema.create(connection)
        return cls.open(path)

    def snapshot(self) -> Self:
        """A copy in memory, for long reading that must not hold the file."""
        copy = sqlite3.connect(":memory:", isolation_level=None)
        with _explained(self.path):
            self._raw.backup(copy)
        return type(self)(self.path, copy)

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def reading(self) -> Iterator[Db]:
        """A consistent look at the campaign. Nothing done in it is kept."""
        with self._transaction("BEGIN", keep=False) as db:
            yield db

    @contextmanager
    def writing(self, label: str | None) -> Iterator[Db]:
        """All or nothing, and on disk when it ends. With a `label` it is one undo step."""
        with self._transaction("BEGIN IMMEDIATE") as db:
            yield db
            db.flush()
            changed = history.close_step(self._connection, label)
        self.changed = changed

    def changed_elsewhere(self) -> bool:
        """Whether another window or program has written to the file since the last call."""
        with self.reading():
            seen, self._version = self._version, self._pragma("data_version")
        return seen != self._version

    @contextmanager
    def _transaction(self, begin: str, keep: bool = True) -> Iterator[Db]:
        with (
            _explained(self.path),
            self._connection.begin() as transaction,
            Session(self._connection) as db,
        ):
            self._connection.exec_driver_sql(begin)
            yield db
            if not keep:
                transaction.rollback()

    def _pragma(self, name: str) -> int:
        return int(self._connection.exec_driver_sql(f"PRAGMA {name}").scalar_one())
