"""What time it is in the story."""

from sqlmodel import Session

from soloterm.rules.story_time import Moment
from soloterm.store.models.state import State

NOW = State("time", Moment)
"""It has no value until the campaign first uses time."""


def now(db: Session) -> Moment:
    return NOW.get(db) or Moment()
