"""The record of change, as plain data."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from soloterm.rules.names import name_key
from soloterm.store.campaign import Db
from soloterm.store.models import changes
from soloterm.store.models.journal import Place
from soloterm.store.tracked_rows import Value


def _spelt(value: Value) -> str:
    if value is None:
        return "none"
    return f"{value:,}" if isinstance(value, int) else value


def change_in_words(what: str, was: Value, now: Value, most: int | None, reason: str) -> str:
    """`Pip hp 8 → 5/8 — the fall`."""
    bound = f"/{most}" if most and now is not None else ""
    said = f"{what} {_spelt(was)} → {_spelt(now)}{bound}"
    return f"{said} — {reason}" if reason else said


@dataclass(frozen=True, slots=True)
class Change:
    """`after` is the entry that it follows; with none, it opens its scene."""

    scene: int
    after: int | None
    what: str
    was: Value
    now: Value
    most: int | None
    reason: str

    @property
    def line(self) -> str:
        return change_in_words(self.what, self.was, self.now, self.most, self.reason)


def _changes(found: changes.Found) -> list[Change]:
    return [
        Change(
            scene,
            row.after,
            f"{name} {row.aspect}".strip(),
            json.loads(row.was),
            json.loads(row.now),
            row.most,
            row.reason,
        )
        for row, name, scene in found
    ]


def all_changes(db: Db) -> list[Change]:
    """Oldest first."""
    return _changes(changes.every(db))


def changes_numbered(db: Db, ids: list[int]) -> list[Change]:
    return _changes(changes.with_ids(db, ids))


def runs_after(db: Db, places: Sequence[Place]) -> list[tuple[str, ...]]:
    """For each entry or heading, the lines of the changes that follow it."""
    entries = [place.entry for place in places if place.entry]
    scenes = [place.scene for place in places if not place.entry]
    after_entry: dict[int, list[str]] = defaultdict(list)
    after_heading: dict[int, list[str]] = defaultdict(list)
    for change in _changes(changes.following(db, entries, scenes)) if places else ():
        run = after_entry[change.after] if change.after else after_heading[change.scene]
        run.append(change.line)
    return [tuple(after_entry[at.entry] if at.entry else after_heading[at.scene]) for at in places]


def changes_of(db: Db, name: str) -> list[Change]:
    """The changes to the hero or counter with this whole name, oldest first."""
    spellings = [each for each in changes.subjects(db) if name_key(each) == name_key(name)]
    return _changes(changes.of_subjects(db, spellings))
