"""The record of change, as plain data."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from soloterm.rules.names import name_key
from soloterm.rules.text import in_a_sentence
from soloterm.store.campaign import Db
from soloterm.store.models import changes
from soloterm.store.models.journal import Place
from soloterm.store.tracked_rows import Value

_STATUSES = {
    "up": "is up again",
    "unconscious": "falls unconscious",
    "dead": "dies",
    "fled": "flees",
    "surrendered": "surrenders",
}
_NOUN = re.compile(
    r"(harm|consequence|wound|tion|ness|fatigue|trauma|armou?r|shape|weapon)s?( \d+)?$",
    re.IGNORECASE,
)
"""A condition that someone has, such as `lesser harm`. Any other is one that they are."""


def _spelt(value: Value) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value)


def _in_words(key: str) -> str:
    """A sheet's key as it is said aloud. For example, `slots2` is `level 2 slots`."""
    spaced = re.sub(r"\bhitdice\b", "hit dice", key.replace("_", " "))
    spaced = "temporary HP" if spaced == "temp" else spaced
    return re.sub(r"\bslots(\d)\b", r"level \1 slots", spaced)


def _of_any_value(name: str, aspect: str, was: Value, now: Value, most: int | None) -> str:
    bound, what = f"/{most}" if most else "", f"{name} {aspect}".strip()
    if now is None:
        return f"{name} loses {was} ({aspect})" if isinstance(was, str) else f"{what} removed"
    if was is None:
        is_listed = isinstance(now, str)
        return f"{name} gains {now} ({aspect})" if is_listed else f"{what} set to {now:,}{bound}"
    if isinstance(was, str) or isinstance(now, str):
        return f"{name}: {aspect} goes from {_spelt(was)} to {_spelt(now)}"
    return f"{what} {_spelt(was)} → {_spelt(now)}{bound}"


def _of_gear(name: str, item: str, was: int, now: int) -> str:
    if not was:
        return f"{name} gains {item}" + (f" ×{now:,}" if now > 1 else "")
    if not now:
        return f"{name} no longer has {item}"
    if now < was:
        return f"{name} has {item} ×{now:,} left, from {was:,}"
    return f"{name} gains {item} ×{now - was:,}, and has {now:,}"


def _of_abilities(card: str, was: str, now: str) -> str:
    """The abilities that a card gained and lost. Each value is stored as `1, 3` or as `none`."""
    before, after = (set(each.split(", ")) - {"none"} for each in (was, now))
    differences = {"gains": after - before, "loses": before - after}
    told = [
        f"{verb} {'ability' if len(some) == 1 else 'abilities'} {' and '.join(sorted(some))}"
        for verb, some in differences.items()
        if some
    ]
    return f"{card} {', and '.join(told)}"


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
    aspect: str = ""
    kind: str = ""

    @property
    def subject(self) -> str:
        """Whose change it is. `what` is the subject and then the `aspect`."""
        return self.what.removesuffix(self.aspect).rstrip()

    @property
    def line(self) -> str:
        """Such as `Pip hp 8 → 5/8 — the fall`. Only a number gets an arrow; the rest are words."""
        return f"{self.said} — {self.reason}" if self.reason else self.said

    @property
    def said(self) -> str:
        """The line without its reason."""
        name, aspect, was, now = self.subject, self.aspect, self.was, self.now
        match self.kind, was, now:
            case "gear", int(before), int(after):
                return _of_gear(name, aspect, before, after)
            case "stat", None | str(), str():
                return f"{name}'s {_in_words(aspect)} is now {now}"
            case "stat", None, int(first) if not self.most:
                return f"{name}'s {_in_words(aspect)} is now {first:,}"
        return self.event or _of_any_value(name, _in_words(aspect), was, now, self.most)

    @property
    def event(self) -> str:
        """The sentence for an aspect that has wording of its own."""
        name, aspect, was, now = self.subject, self.aspect, self.was, self.now
        match aspect, was, now:
            case "asset", None, str():
                said = f"{name} takes {now}"
            case "asset", str(), None:
                said = f"{name} gives up {was}"
            case "condition", None, str(held):
                said = f"{name} {'now has' if _NOUN.search(held) else 'is now'} {held}"
            case "condition", str(held), None:
                said = f"{name} {'no longer has' if _NOUN.search(held) else 'is no longer'} {held}"
            case "status", str(), str(status):
                said = f"{name} {_STATUSES.get(status, f'is {status}')}"
            case "level", int(before), int(after) if after > before:
                said = f"{name} reaches level {after}"
            case "track", None, str():
                said = f"New {now}: {name}"
            case "track", str(track), "closed":
                said = f"{track.capitalize()} closed: {name}"
            case "track", "closed", str():
                said = f"Reopened: {name}"
            case "track", str(), str():
                said = f"{name}: now {now}"
            case "track", str(), None:
                said = f"Dropped: {name}"
            case "progress", str(), str():
                said = f"{name}: progress is now {now}"
            case _, str(old), str(new) if aspect.endswith(" abilities"):
                said = _of_abilities(f"{name}'s {aspect.removesuffix(' abilities')}", old, new)
            case _:
                said = ""
        return said


def _as_one(alike: Sequence[Change]) -> list[Change]:
    """One change for several heroes whose numbers moved alike, as when they share out XP."""
    first, names = alike[0], [change.subject for change in alike]
    is_a_number = isinstance(first.was, int) and isinstance(first.now, int)
    if len(names) < 2 or not (is_a_number and first.aspect) or first.kind == "gear" or first.event:
        return list(alike)
    return [replace(first, what=f"{in_a_sentence(names)}: {first.aspect}")]


def told_together(run: Sequence[Change], beneath: str = "") -> tuple[str, ...]:
    """The lines for a run of changes, without repetition.

    A reason is told once, and not at all if it is in `beneath`, the words of the entry above them.
    """
    alike = groupby(run, lambda each: (each.aspect, each.was, each.now, each.most, each.reason))
    joined = [change for _, some in alike for change in _as_one(list(some))]
    lines = []
    for reason, some in groupby(joined, lambda each: each.reason):
        *earlier, last = some
        is_told = re.search(rf"(?<!\w){re.escape(reason)}(?!\w)", beneath) if reason else None
        lines += [*(change.said for change in earlier), last.said if is_told else last.line]
    return tuple(lines)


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
            row.aspect,
            row.kind,
        )
        for row, name, scene in found
    ]


def all_changes(db: Db) -> list[Change]:
    """Every change, oldest first."""
    return _changes(changes.every(db))


def runs_after(db: Db, places: Sequence[Place]) -> list[list[Change]]:
    """For each entry or heading, the changes that follow it."""
    entries = [place.entry for place in places if place.entry]
    scenes = [place.scene for place in places if not place.entry]
    after_entry: dict[int, list[Change]] = defaultdict(list)
    after_heading: dict[int, list[Change]] = defaultdict(list)
    for change in _changes(changes.following(db, entries, scenes)) if places else ():
        run = after_entry[change.after] if change.after else after_heading[change.scene]
        run.append(change)
    return [after_entry[at.entry] if at.entry else after_heading[at.scene] for at in places]


def changes_of(db: Db, name: str) -> list[Change]:
    """The changes to the hero or counter with this whole name, oldest first."""
    return newest_changes(db, name)[::-1]


def newest_changes(
    db: Db, name: str = "", ids: Sequence[int] | None = None, count: int | None = None
) -> list[Change]:
    """Changes, newest first. A `name` keeps only its owner's, and `ids` only those changes."""
    key = name_key(name)
    spellings = [each for each in changes.subjects(db) if name_key(each) == key] if name else None
    return _changes(changes.newest(db, spellings, ids, count))
