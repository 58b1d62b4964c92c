"""What a line has changed, kept until the line ends and the journal records it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import event
from sqlalchemy.orm.attributes import get_history
from sqlmodel import Session

from soloterm.rules.features import Hook
from soloterm.store.named_rows import Named

Value = int | str | None


@dataclass(frozen=True, slots=True)
class Reading:
    """One value of a row that can change, such as a hero's `hp`, which is 5 of at `most` 8."""

    aspect: str
    value: Value
    most: int | None = None
    when_absent: Value = None
    in_fight_log: bool = False
    """Whether a fight's own log tells of it, so that it needs no change line during a fight."""
    erasable: bool = False
    """True if deleting the value is only a correction. Dropping gear, by contrast, is story."""
    kind: Literal["", "stat", "gear"] = ""
    """What the aspect is, where the player chose its name. It decides how a change is worded."""


class Tracked(Named):
    """A row whose changes the journal records. Each subclass needs a column in `ChangeLine`."""

    def readings(self) -> dict[str, Reading]:
        """All that is worth recording, each under a key that stays the same as it changes."""
        raise NotImplementedError


TRACKED_TABLES: Hook[type[Tracked]] = Hook("models")
"""The tracked tables that features add."""


@dataclass(frozen=True, slots=True)
class Touched:
    """A row that a line wrote, and its readings before and after. None where it did not exist."""

    row: Tracked
    before: dict[str, Reading] | None
    after: dict[str, Reading] | None
    old_row: Tracked | None = None
    """A copy of the row as it was before the line."""


def _as_stored(row: Tracked) -> Tracked:
    values: dict[str, Any] = {}
    for column in type(row).model_fields:
        replaced = get_history(row, column).deleted
        values[column] = replaced[0] if replaced else getattr(row, column)
    return type(row)(**values)


@event.listens_for(Session, "before_flush")
def _remember(db: Session, *_: object) -> None:
    """Note each tracked row's values before its first change. Undo and merging bypass this."""
    for row in (*db.new, *db.dirty, *db.deleted):
        if isinstance(row, Tracked):
            seen = db.info.setdefault("tracked", {})
            if row.uid not in seen:
                old = None if row in db.new else _as_stored(row)
                seen[row.uid] = row, old.readings() if old else None, old


def touched_so_far(db: Session) -> list[Touched]:
    """The tracked rows that have been written since `take_touched`. It asks no query."""
    db.flush()
    # A session keeps changed rows in a set, whose order would vary from run to run.
    seen = sorted(db.info.get("tracked", {}).values(), key=lambda pair: pair[0].id)
    return [
        Touched(row, before, row.readings() if row in db else None, old)
        for row, before, old in seen
    ]


def take_touched(db: Session) -> list[Touched]:
    """Return `touched_so_far`, and forget those rows."""
    touched = touched_so_far(db)
    db.info.pop("tracked", None)
    return touched


def note_change(db: Session, subject: str, was: int, now: Reading) -> None:
    """Have the journal record a change to a number that has no row, such as the chaos factor."""
    noted = db.info.setdefault("noted", {})
    first, _ = noted.get(subject, (was, now))
    noted[subject] = first, now


def take_noted(db: Session) -> list[tuple[str, int, Reading]]:
    """The subject, first value and last reading of each number noted since the last call."""
    noted = db.info.pop("noted", {}).items()
    return [(subject, was, now) for subject, (was, now) in noted if was != now.value]


@contextmanager
def unrecorded(db: Session) -> Iterator[None]:
    """What is written inside gets no change line, unless the line changes the same row outside."""
    db.flush()
    before = dict(db.info.get("tracked", {}))
    yield
    db.flush()
    db.info["tracked"] = before
