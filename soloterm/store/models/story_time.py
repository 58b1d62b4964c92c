"""What time it is in the story, its calendar, and what is set for a day."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import NamedTuple

from sqlmodel import Field, Session, col, select

from soloterm.rules.story_time import Calendar, Moment, Repeat, write_months
from soloterm.store.merging import FieldPath, Merge, Merging, Values
from soloterm.store.models.state import State
from soloterm.store.rows import Row


def _calendar_in_words(kept: Calendar) -> str:
    months, week = write_months(kept.months).replace("\n", ", "), ", ".join(kept.weekdays)
    parts = [months and f"the months are {months}", week and f"the weekdays are {week}"]
    return ", and ".join([f"day 1 is {kept.in_words(1)}", *filter(None, parts)])


NOW = State(
    "time",
    Moment,
    called="the story's date",
    words=lambda moment: f"day {moment.day}, {moment.watch_name}",
    pick=max,
)
"""It has no value until the campaign first uses time."""
CALENDAR = State("calendar", Calendar, words=_calendar_in_words)


class Days(NamedTuple):
    """The story's day when two copies parted, the day that each has reached, and the merged day."""

    before: int
    ours: int
    theirs: int
    merged: int


def days_in_both(merge: Merge) -> Days:
    versions = merge.versions("state", key=NOW.key)
    rows = versions.ours, versions.theirs, merge.find("state", key=NOW.key)
    ours, theirs, merged = (NOW.held_in(row).day if row else 1 for row in rows)
    before = versions.number_before(("value", "day"))
    return Days(min(ours, theirs) if before is None else max(before, 1), ours, theirs, merged)


def _the_later_day(path: FieldPath, ours: Values, theirs: Values) -> Values | None:
    """Something that came round in both copies is next due after the later of their dates."""
    return max(ours, theirs, key=lambda row: int(row["day"])) if path == ("day",) else None


class Due(Row, table=True):
    """Something set for a day. When the day comes, a journal entry takes the row's place.

    If it comes round again, the row moves on to the next such day.
    """

    MERGING = Merging(
        same_if=("day", "text"),
        label=lambda row, merge: f"what is due on day {row['day']}",
        words=lambda row: row["text"],
        pick=_the_later_day,
    )

    day: int = Field(index=True)
    text: str
    every: int | None = None
    """This column and the next two hold the fields of `repeat`."""
    unit: str | None = None
    since: int | None = None

    @property
    def repeat(self) -> Repeat | None:
        return Repeat(self.every, self.unit or "day", self.since or 0) if self.every else None

    def keep_repeating(self, repeat: Repeat) -> None:
        self.every, self.unit, self.since = astuple(repeat)


def now(db: Session) -> Moment:
    return NOW.get(db) or Moment()


def story_day(db: Session) -> int | None:
    """Today's number, if the campaign uses time."""
    moment = NOW.get(db)
    return moment.day if moment else None


def calendar(db: Session) -> Calendar:
    return CALENDAR.get(db) or Calendar()


def things_due(db: Session, by_day: int | None = None) -> Sequence[Due]:
    """The things that are set for a day, soonest first."""
    query = select(Due).order_by(col(Due.day), col(Due.id))
    return db.exec(query if by_day is None else query.where(Due.day <= by_day)).all()
