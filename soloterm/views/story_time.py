"""The story's date, in words."""

from soloterm.store.campaign import Db
from soloterm.store.models.story_time import calendar, now


def season(db: Db) -> str:
    return calendar(db).season(now(db).day)


def date_in_words(db: Db, day: int | None) -> str:
    """`Day 12` or `3 Thaw 1021`. A scene from before time was kept has no day, and no words."""
    return "" if day is None else calendar(db).in_words(day)
