"""Small things that play remembers between lines, such as the deck or a parley."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from sqlalchemy import bindparam
from sqlmodel import Field, Session, col, select

from soloterm.rules.codec import from_json, to_json
from soloterm.rules.dice.source import RecentRows
from soloterm.rules.features import load_all
from soloterm.store.merging import FieldPath, Merging, Values
from soloterm.store.query_cache import ask_sqlite, until_changed
from soloterm.store.rows import Row

T = TypeVar("T")
_UNDECLARED = Merging(one_field=True, quiet_row=True)
DECLARED: dict[str, "State[Any]"] = {}
"""Every state in the modules loaded so far, by key."""


def _merging_of(row: Values) -> Merging:
    declared = every_state().get(str(row["key"]))
    return declared.merging if declared else _UNDECLARED


class StateRow(Row, table=True):
    __tablename__ = "state"
    MERGING = Merging(
        json=("value",),
        whole=lambda path, value: isinstance(value, list),
        once_together=("value",),
        empty={"value": "{}"},
        for_row=_merging_of,
    )

    key: str = Field(unique=True)
    value: str


_BY_KEY = select(StateRow).where(col(StateRow.key) == bindparam("key"))


@until_changed
def _values(db: Session) -> dict[str, str]:
    return dict(ask_sqlite(db, "SELECT key, value FROM state"))


def every_state() -> dict[str, "State[Any]"]:
    """Every state by key. This loads the parts of each feature that may declare one."""
    load_all("models")
    load_all("commands")
    return DECLARED


class State(Generic[T]):
    """One dataclass kept under a key. It is undone and exported with the rest of the campaign.

    A new key needs no migration. A change to the dataclass of a released key does.

    The other arguments are for merging. If both copies changed a state, this copy's value stands.
    The player is told what the state is `called`, and both values in `words`, unless the state is
    `passing`, like the order of the deck. With `by_key` each field merges on its own. With `adds`
    each number also takes both changes, and `settle` then keeps it in bounds. With `pick`, such
    as `max`, that function chooses between the two values.
    """

    def __init__(
        self,
        key: str,
        shape: type[T],
        passing: bool = False,
        *,
        called: str = "",
        words: Callable[[T], str] | None = None,
        by_key: bool = False,
        adds: bool = False,
        settle: Callable[[T], T] | None = None,
        pick: Callable[[T, T], T] | None = None,
    ) -> None:
        assert key not in DECLARED, f"the state {key} is declared twice"
        self.key, self.shape, self._pick = key, shape, pick
        self.merging = Merging(
            comes_back=not passing,
            one_field=not (by_key or adds),
            adds=lambda row, path: adds,
            counts_from_zero=lambda path: len(path) == 2,
            pick=self._picked,
            label=lambda row, merge: called or f"the {key}",
            quiet_row=passing,
        )
        if words:
            self.merging = replace(
                self.merging,
                words=lambda row: words(self.held_in(row)),
                field_words=lambda row, path: words(self.held_in(row)),
            )
        if settle:
            self.merging = replace(
                self.merging, settle=lambda row, _: {"value": to_json(settle(self.held_in(row)))}
            )
        DECLARED[key] = self

    def held_in(self, row: Values) -> T:
        return from_json(self.shape, row["value"])

    def _picked(self, _: FieldPath, ours: Values, theirs: Values) -> Values | None:
        if self._pick is None:
            return None
        mine = self.held_in(ours)
        return ours if self._pick(mine, self.held_in(theirs)) == mine else theirs

    def get(self, db: Session) -> T | None:
        value = _values(db).get(self.key)
        return None if value is None else from_json(self.shape, value)

    def set(self, db: Session, value: T | None) -> None:
        """Keep a value. None forgets it."""
        if _values(db).get(self.key) == (None if value is None else to_json(value)):
            return
        row = db.exec(_BY_KEY, params={"key": self.key}).first()
        if value is not None:
            row = row or StateRow(key=self.key, value="")
            row.value = to_json(value)
            db.add(row)
        elif row:
            db.delete(row)


@dataclass(frozen=True)
class Recent:
    seen: dict[str, list[int]]


_RECENT = State("recent", Recent, passing=True)


def load_recent_rows(db: Session) -> RecentRows:
    return RecentRows(lambda: (_RECENT.get(db) or Recent({})).seen)


def save_recent_rows(db: Session, recent: RecentRows) -> None:
    if recent.changed:
        _RECENT.set(db, Recent(recent.seen))
