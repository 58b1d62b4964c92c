"""Moving the story's time on, and the clocks and other meters that change with the days."""

import re
from collections.abc import Callable, Iterator

from soloterm.engine import meters
from soloterm.engine.meters import Amount, Meter
from soloterm.engine.play import Play, today
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import offering
from soloterm.engine.reply import Offer
from soloterm.rules.characters.stats import whole_number
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.names import quoted
from soloterm.rules.story_time import MOST_DAYS_AT_ONCE, Moment, Ticking
from soloterm.rules.text import counted, shorten, unmarked
from soloterm.store.models import journal
from soloterm.store.models.journal import Entry, Part
from soloterm.store.models.story_time import NOW, Due, calendar, things_due

DAYS_IN = {"": 1, "d": 1, "day": 1, "days": 1, "week": 7, "weeks": 7}
MOST_DAILY = 10_000
_MOST_TOLD_APART = 10
"""Something that comes round more often than this in one jump gets a single entry."""
_STILL_FRESH = 12
"""Something that came due is offered while it is among this many of the newest entries."""
_STOP = ("off", "no", "0")

TIME_PASSES: Hook[Callable[[Play, int], None]] = Hook("commands")
"""Is told how many minutes have just gone by."""


def start(play: Play) -> Moment:
    """The present. If time was not kept until now, this is day 1 and so is the open scene."""
    if moment := NOW.get(play.db):
        return moment
    NOW.set(play.db, Moment())
    scene = journal.last_scene(play.db)
    if scene and not scene.ended:
        scene.story_day = 1
    return Moment()


def advance(play: Play, watches: int) -> list[str]:
    """Move time on to the start of a later watch. `advance_to` says what is returned."""
    present = start(play)
    return advance_to(play, max(present, present.after(watches)))


def advance_to(play: Play, after: Moment) -> list[str]:
    """Move time on, and give a line for each thing that came due and each meter that ticked.

    The journal already has them all, so the lines are only for the reply.
    """
    before = start(play)
    NOW.set(play.db, after)
    for follow in TIME_PASSES.of(play.features):
        follow(play, before.minutes_until(after))
    if after.day == before.day:
        return []
    ticked, events = _tick_meters(play, before.day, after.day)
    for due in things_due(play.db, after.day):
        events += _come_due(play, due, after.day)
    told = []
    for day, text in sorted(events, key=lambda event: event[0]):
        date = calendar(play.db).in_words(day)
        write(play, "due", text, day, date)
        told.append(f"Due · {date} · {unmarked(text)}")
    return told + ticked


def _come_due(play: Play, due: Due, today: int) -> list[tuple[int, str]]:
    """Each day up to today on which it happened, with its words. It then moves on, or goes."""
    repeat, dates, first = due.repeat, calendar(play.db), due.day
    if repeat is None:
        play.db.delete(due)
        return [(first, due.text)]
    last = repeat.times_by(today, dates)
    later = range(repeat.times_by(first, dates) + 1, last + 1)
    due.day = repeat.day(last + 1, dates)
    if len(later) >= _MOST_TOLD_APART:
        told = f"{due.text} ({len(later) + 1:,} times since {dates.in_words(first)})"
        return [(repeat.day(last, dates), told)]
    return [(day, due.text) for day in (first, *(repeat.day(times, dates) for times in later))]


@offering(Rank.NEXT_STEP)
def _play_what_came_due(play: Play) -> Iterator[Offer]:
    """Offer a scene for each thing that has just come due, until it has had one."""
    if NOW.get(play.db) is None:
        return
    for entry in reversed(journal.latest(play.db, count=_STILL_FRESH)):
        if entry.kind != "due":
            continue
        title = shorten(" ".join(unmarked(entry.text).split()).rstrip("."), 60)
        title = title[:1].upper() + title[1:]
        scenes = journal.last_scenes(play.db, _STILL_FRESH)
        if not any(each.number > entry.scene and each.title == title for each in scenes):
            yield Offer(f"/scene {quoted(title)}", f"play it out: {title}")


def level_and_size(meter: Meter) -> tuple[int, int | None]:
    """A meter's value and its most, counted from its least, as `Ticking` takes them."""
    least = meter.least or 0
    return meter.value - least, None if meter.most is None else meter.most - least


def _tick_meters(play: Play, first: int, last: int) -> tuple[list[str], list[tuple[int, str]]]:
    """A line for each meter that moved; and the day on which any filled or ran out, in words."""
    lines, events = [], []
    for meter in meters.every(play):
        ticking = meter.ticking
        if ticking is None:
            continue
        was, (level, size) = meter.value, level_and_size(meter)
        reached, stopped = ticking.run(level, size, first, last)
        if reached == level:
            continue
        try:
            play.offers += meter.change(Amount(reached - level)).offers
        except Refusal as refusal:  # the meter's own rules hold it, and time passes all the same
            lines.append(str(refusal))
            continue
        lines.append(meter.in_words(was, meter.value))
        if stopped:
            how = "has run out" if ticking.by < 0 else "is full"
            events.append((stopped, f"{meter.title} {how}."))
    return lines, events


def write(play: Play, kind: str, text: str, day: int, working: str = "") -> Entry:
    """Add a line about time to the journal.

    Unlike `Play.record` it leaves the line's dice for the entry that they were rolled for, and
    opens no new scene after one that has ended, since time often passes between scenes.
    """
    scene = journal.last_scene(play.db) or play.new_scene()
    entry = Entry(
        scene=scene.number,
        field=Part.TURN,
        kind=kind,
        text=text,
        working=working,
        day=today(),
        story_day=day,
    )
    play.db.add(entry)
    play.db.flush()
    play.relink(entry)
    return entry


def _start_ticking(meter: Meter, every: int, by: int) -> str:
    """Start counting the days from today, and say when that will fill or empty it."""
    today = start(meter.play).day
    ticking = Ticking(every, by, today)
    meter.keep_ticking(ticking)
    last = ticking.stops_on(*level_and_size(meter), today)
    if not last:
        return ""
    return f", {'full' if by > 0 else 'runs out'} on {calendar(meter.play.db).in_words(last)}"


def _stop_ticking(meter: Meter) -> str:
    meter.keep_ticking(None)
    return "no longer changes with the days"


def tick_every(clock: Meter, typed: str) -> str:
    """Follow a clock's `every:`, and say what it now does."""
    if typed.lower() in _STOP:
        return _stop_ticking(clock)
    found = re.fullmatch(r"(\d{0,9}) ?([a-z]*)", typed.lower())
    if found is None or found[2] not in DAYS_IN:
        raise Refusal(f"every: takes a number of days, or “off”, not “{shorten(typed, 20)}”.")
    days = int(found[1] or 1) * DAYS_IN[found[2]]
    whole_number("every:", str(days), 1, MOST_DAYS_AT_ONCE)
    how_often = "day" if days == 1 else counted(days, "day")
    return f"ticks every {how_often}{_start_ticking(clock, days, 1)}"


def change_daily(meter: Meter, typed: str) -> str:
    """Follow a meter's `daily:`, and say what it now does."""
    by = 0 if typed.lower() in _STOP else whole_number("daily:", typed, -MOST_DAILY, MOST_DAILY)
    return f"{by:+,} each day{_start_ticking(meter, 1, by)}" if by else _stop_ticking(meter)
