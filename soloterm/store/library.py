"""The games, tables, foes and macros that a player keeps for all their campaigns.

The library is a campaign file with no story, so it is migrated like any other. A line borrows
what it looks up there, and a line that is played copies that into the campaign.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from sqlmodel import Session, select

from soloterm import folders
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.names import name_key
from soloterm.store import named_rows
from soloterm.store.campaign import Store
from soloterm.store.named_rows import N
from soloterm.store.rows import Row

R = TypeVar("R", bound=Row)
"""A table whose rows have a unique `key`, and no foreign key."""


@dataclass(frozen=True)
class Kept:
    """One item of the library, as /library lists it."""

    kind: str
    name: str
    row: Row | None
    detail: str
    use: str
    """The line that brings it into play."""

    @property
    def address(self) -> str:
        return f"{self.kind} {self.name}"


class Shelf(Protocol):
    """Library items that a feature keeps in files of its own. They have no `row`."""

    def every(self) -> list[Kept]: ...

    def called(self, typed: str) -> Kept | None: ...

    def forget(self, kept: Kept) -> None: ...


SHELVES: Hook[Callable[[], Shelf]] = Hook("models")


def path() -> Path:
    return folders.library_file()


def _copy(row: R) -> R:
    return type(row)(**row.model_dump(exclude={"id", "uid"}))


def _key(row: Row) -> str:
    return str(cast(Any, row).key)


def _with_key(db: Session, kind: type[R], key: str) -> R | None:
    return db.exec(select(kind).where(cast(Any, kind).key == key)).first()


def read(kind: type[R]) -> dict[str, R]:
    """The library's rows of one table, by key. Refuses a library that cannot be read."""
    with suppress(OSError):
        seen = path().stat()
        return cast(dict[str, R], _read(kind, path(), seen.st_mtime_ns, seen.st_size))
    return {}


@lru_cache(maxsize=8)  # previews look on every keystroke
def _read(kind: type[Row], file: Path, *_version: int) -> dict[str, Row]:
    with closing(Store.peek(file)) as store, store.reading() as db:
        return {_key(row): _copy(row) for row in db.exec(select(kind))}


def held(kind: type[R]) -> dict[str, R]:
    """Like `read`, but a damaged library counts as empty, so that play goes on."""
    with suppress(Refusal):
        return read(kind)
    return {}


def borrow(db: Session, kind: type[R], key: str) -> R | None:
    """The library's row with this key. `copy_borrowed` later copies it into the campaign."""
    row = held(kind).get(key)
    if row is not None:
        db.info.setdefault("borrowed", {})[kind, key] = row
    return row


def named(db: Session, kind: type[N], name: str) -> N | None:
    """The campaign's row of this name, or else the library's."""
    return named_rows.named(db, kind, name) or borrow(db, kind, name_key(name))


def every(db: Session, kind: type[N]) -> list[N]:
    """The campaign's rows, and then the library's rows that have other names."""
    own = named_rows.every(db, kind)
    taken = {row.key for row in own}
    return [*own, *(row for key, row in held(kind).items() if key not in taken)]


def copy_borrowed(db: Session) -> None:
    """Copy the library's rows that this line used into the campaign, to keep it complete."""
    for (kind, key), row in db.info.pop("borrowed", {}).items():
        if _with_key(db, kind, key) is None:
            db.add(_copy(row))


@contextmanager
def _writing() -> Iterator[Session]:
    try:
        if path().exists():
            with closing(Store.open(path())) as store, store.writing() as db:
                yield db
        else:
            with Store.creating(path()) as db:
                yield db
    finally:
        _read.cache_clear()


def keep(rows: Sequence[Row]) -> None:
    """Put a campaign's rows in the library, in place of any with the same keys."""
    with _writing() as db:
        _remove(db, rows)
        db.add_all(map(_copy, rows))


def forget(rows: Sequence[Row]) -> None:
    with _writing() as db:
        _remove(db, rows)


def _remove(db: Session, rows: Sequence[Row]) -> None:
    for kind in {type(row) for row in rows}:
        keys = {_key(row) for row in rows if type(row) is kind}
        for key in keys.intersection(db.exec(select(cast(Any, kind).key))):
            db.delete(_with_key(db, kind, key))
    db.flush()
