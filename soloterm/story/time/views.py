"""The story's date and what is coming, in words."""

from dataclasses import dataclass

from soloterm.rules.story_time import Calendar, Moment
from soloterm.rules.text import counted, unmarked
from soloterm.store import named_rows
from soloterm.store.campaign import Db
from soloterm.store.models.counters import Counter
from soloterm.store.models.story_time import NOW, Due, calendar, now, things_due


def season(db: Db) -> str:
    return calendar(db).season(now(db).day)


def date_in_words(db: Db, day: int | None) -> str:
    """`Day 12` or `3 Thaw 1021`. A scene from before time was kept has no day, and no words."""
    return "" if day is None else calendar(db).in_words(day)


def now_in_words(db: Db) -> str:
    """`Day 12, night`."""
    moment = now(db)
    return f"{date_in_words(db, moment.day)}, {moment.watch_name}"


def hours_in_words(minutes: int) -> list[str]:
    """`2 hours` and `10 minutes`, leaving out whichever is 0."""
    hours, minutes = divmod(minutes, 60)
    return [counted(n, unit) for n, unit in ((hours, "hour"), (minutes, "minute")) if n]


def watch_in_words(moment: Moment) -> str:
    """`night`, or `2 hours into the night`."""
    gone = " and ".join(hours_in_words(moment.minutes))
    return f"{gone} into the {moment.watch_name}" if gone else moment.watch_name


def day_in_words(dates: Calendar, day: int) -> str:
    """The date after its weekday, if the calendar has weekdays: `Restday, 3 Thaw`."""
    return ", ".join(filter(None, [dates.weekday(day), dates.in_words(day)]))


def moment_in_words(dates: Calendar, moment: Moment) -> str:
    """`Day 12, night · spring`, or `3 Thaw 1021, night · spring · day 12`."""
    day = day_in_words(dates, moment.day)
    words = f"{day}, {watch_in_words(moment)} · {dates.season(moment.day)}"
    return f"{words} · day {moment.day:,}" if dates.months else words


def header_dates(db: Db) -> tuple[str, ...]:
    """The date in three lengths, longest first. It is empty until the campaign uses time."""
    moment = NOW.get(db)
    if moment is None:
        return ()
    dates = calendar(db)
    full, short = day_in_words(dates, moment.day), dates.in_words(moment.day, with_year=False)
    watch = moment.watch_name
    return f"{full}, {watch} · {dates.season(moment.day)}", f"{short}, {watch}", short


def wait_in_words(days: int) -> str:
    """`tomorrow` or `in 3 days`. Something that a merge brought in can also be `overdue`."""
    if days < 1:
        return "overdue"
    return "tomorrow" if days == 1 else f"in {days:,} days"


def then_again(due: Due) -> str:
    """`, then every 7 days`, or nothing for a thing that happens once."""
    return f", then {due.repeat.in_words}" if due.repeat else ""


@dataclass(frozen=True, slots=True)
class Coming:
    """Something due, or the day on which the ticking `counter` will stop."""

    day: int
    date: str
    wait: str
    text: str
    counter: str = ""


def coming(db: Db) -> list[Coming]:
    """The things due and the counters that will stop, soonest first."""
    today, dates = now(db).day, calendar(db)
    found = [(due.day, unmarked(due.text), "", then_again(due)) for due in things_due(db)]
    for counter in named_rows.every(db, Counter):
        ticking = counter.ticking
        if ticking and (day := ticking.stops_on(counter.value, counter.size, today)):
            how = "fills" if ticking.by > 0 else "runs out"
            found.append((day, f"{counter.name} {how}", counter.name, ""))
    return [
        Coming(day, day_in_words(dates, day), wait_in_words(day - today) + again, text, name)
        for day, text, name, again in sorted(found, key=lambda each: each[0])
    ]
