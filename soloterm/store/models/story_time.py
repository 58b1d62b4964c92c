"""What time it is in the story, its calendar, and what is set for a day."""

from collections.abc import Sequence

from sqlmodel import Field, Session, col, select

from soloterm.rules.calendar import Calendar
from soloterm.rules.story_time import Moment
from soloterm.store.merging import Merging
from soloterm.store.models.state import State
from soloterm.store.rows import Row

NOW = State("time", Moment)
"""It has no value until the campaign first uses time."""
CALENDAR = State("calendar", Calendar)


class Due(Row, table=True):
    """Something set for a day. When the day comes, a journal entry takes the row's place."""

    MERGING = Merging(same_if=("day", "text"), words=lambda row: row["text"])

    day: int = Field(index=True)
    text: str


def now(db: Session) -> Moment:
    return NOW.get(db) or Moment()


def story_day(db: Session) -> int | None:
    """Today's number, if the campaign uses time."""
    moment = NOW.get(db)
    return moment.day if moment else None


def calendar(db: Session) -> Calendar:
    return CALENDAR.get(db) or Calendar()


def things_due(db: Session, by_day: int | None = None) -> Sequence[Due]:
    """Soonest first."""
    query = select(Due).order_by(col(Due.day), col(Due.id))
    return db.exec(query if by_day is None else query.where(Due.day <= by_day)).all()
