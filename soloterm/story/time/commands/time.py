"""/time and /due: letting time pass, setting the calendar, and setting things for a day."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from soloterm.engine.arguments import Args, Option, Text, Word
from soloterm.engine.game_lines import unless_it_removes
from soloterm.engine.play import Play
from soloterm.engine.registry import action, finder, topic
from soloterm.engine.reply import Editor, Item, Listing, Reply, shown
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either, name_key, quoted
from soloterm.rules.story_time import (
    DAYS_IN_A_PLAIN_MONTH,
    DAYS_IN_A_SEASON,
    MINUTES_IN_A_WATCH,
    MOST_DAYS_AT_ONCE,
    NO_GOING_BACK,
    USUAL_LEAP,
    WATCHES,
    Calendar,
    Date,
    Moment,
    Month,
    Repeat,
    When,
    at_its_watch,
    goes_on_about_time,
    read_date,
    read_months,
    read_repeat,
    read_weekdays,
    read_when,
    write_months,
)
from soloterm.rules.text import counted, shorten, unmarked
from soloterm.store.models.story_time import CALENDAR, Due, calendar, now, things_due
from soloterm.store.search import holds_all
from soloterm.story.time.commands import passing
from soloterm.story.time.views import (
    Coming,
    coming,
    day_in_words,
    hours_in_words,
    moment_in_words,
    then_again,
    wait_in_words,
    watch_in_words,
)

_HOW_TO_WRITE_MONTHS = """\
# A month to a line: its name, its days, and perhaps its season.
#   Thaw 30 spring
# A leap day every 4 years is written: Frost 28 winter leap 4
# With no seasons, the four share the year evenly.
# With no months, days are plainly numbered.
"""
_HOW_TO_WRITE_WEEKDAYS = "# The days of the week, one to a line. With none, days have no names.\n"
_SUGGESTED = (
    "+1 day", "+1 watch", "+1 week", "+1 hour", "tomorrow", *WATCHES, "months", "weekdays", "leap"
)  # fmt: skip
_LEAP_DAY = re.compile(
    r"(?:(?:day|year) )?(?:in )?(.*?)(?: ?(?:every )?(\d{1,4})(?: years)?| ?\b(off))?", re.I
)
_STARTING = re.compile(r"(?:from|starting|beginning) ", re.I)
_EVERY = re.compile(r"(?:^|(?<= ))(?:every|each) ", re.I)
_MOST_TOLD = 3
MOST_DUE = 500
LONGEST_TEXT = 500
_EXAMPLE = "/due in 9 days the debt falls due"
_DAY_AT_THE_START = re.compile(r"(?:in|on|tomorrow)\b|\+", re.I)
_DAY_AT_THE_END = re.compile(r"(?<= )(?:in|on|tomorrow)\b", re.I)


class CalendarArgs(Args):
    date: Annotated[str, Option("DATE")] = ""
    season: Literal["spring", "summer", "autumn", "winter"] | None = None
    year: int | None = None
    weekday: Annotated[str, Option("NAME", lambda play, _: calendar(play.db).weekdays)] = ""

    @property
    def sets_the_date(self) -> bool:
        return bool(self.date or self.season or self.weekday) or self.year is not None


def _typed_date(typed: str, dates: Calendar) -> Date:
    found = read_date(typed, dates, with_year=True)
    if found and not found[1]:
        return found[0]
    if not dates.months:
        raise Refusal("A date needs months, and /time months sets them. Or use season: and year:.")
    names = [month.name for month in dates.months]
    raise Refusal(
        f"“{shorten(typed)}” is not a date such as 3 {names[0]}. The month is {either(names)}."
    )


def _laid_on_today(dates: Calendar, args: CalendarArgs, typed: str, today: int) -> Calendar:
    date = dates.date(today)
    if typed and args.season:
        raise Refusal("Give date: or season:, not both.")
    if typed:
        wanted = _typed_date(typed, dates)
        date = wanted if wanted.year is not None else replace(wanted, year=date.year)
    elif args.season and args.season != dates.season(today):
        date = replace(dates.date(dates.start_of(args.season, today)), year=date.year)
    if args.year is not None:
        date = replace(date, year=args.year)
    return _with_weekday(dates.with_today(date, today), args.weekday, today)


def _with_weekday(dates: Calendar, typed: str, today: int) -> Calendar:
    if not typed:
        return dates
    if not dates.weekdays:
        raise Refusal("The days have no names yet. Give them some: /time weekdays Moonday, Restday")
    name = choose(typed, dates.weekdays, str, "weekday")
    return dates.with_weekday(dates.weekdays.index(name), today)


def calendar_with_date(play: Play, args: CalendarArgs, more_words: str) -> Calendar:
    """The calendar as the options would leave it. `date:3 Thaw` needs no quotation marks."""
    if more_words and not args.date:
        raise Refusal("Set the date in one line, and let time pass in another.")
    typed = f"{args.date} {more_words}".strip()
    return _laid_on_today(calendar(play.db), args, typed, now(play.db).day)


def keep_calendar(play: Play, dates: Calendar) -> Reply:
    present = passing.start(play)
    CALENDAR.set(play.db, dates)
    return Reply(f"Today is {moment_in_words(dates, present)}")


def edit_months(play: Play, args: CalendarArgs, text: str | None) -> Reply:
    """Change the months. Today keeps its date if that still exists, or else its day of the year."""
    old, today = calendar(play.db), now(play.db).day
    if text is None and args.sets_the_date:
        raise Refusal("Set the months first, and then the date.")
    if text is None:
        written = write_months(old.months)
        editor = Editor("Months", _HOW_TO_WRITE_MONTHS + written, "time", {"when": "months"})
        return Reply(written or "There are no months.", show=editor)
    months = () if text.strip().lower() == "off" else read_months(text)
    reply = keep_calendar(play, _with_months(old, months, args, today))
    reply.step = "set the months"
    return reply


def _with_months(
    old: Calendar, months: tuple[Month, ...], args: CalendarArgs, today: int
) -> Calendar:
    new, was = replace(old, months=months), old.date(today)
    date, year = new.date(today), 1 if was.year is None else was.year
    for place, month in enumerate(months):
        if name_key(month.name) == name_key(old.parts[was.month].name) and month.days_in(year):
            date = Date(place, was.day)
    days = new.parts[date.month].days_in(year)
    date = Date(date.month, min(date.day, days), was.year) if days else Date(0, 1, was.year)
    return _laid_on_today(new.with_today(date, today), args, args.date, today)


def _set_a_leap_day(play: Play, args: CalendarArgs, text: str) -> Reply:
    """Follow `/time leap Frost every 4 years`, or `/time leap Frost off`."""
    old, found = calendar(play.db), _LEAP_DAY.fullmatch(" ".join(text.split()))
    if not old.months:
        raise Refusal("A leap day needs months: /time months Thaw 30, Frost 28 leap 4")
    if not (found and found[1]) or int(found[2] or USUAL_LEAP) < 2:
        example = f"/time leap {old.months[-1].name} every 4 years"
        raise Refusal(f"Say which month gains a day, every 2 years or more: {example}")
    month = choose(found[1], old.months, lambda each: each.name, "month")
    changed = replace(month, leap=0 if found[3] else int(found[2] or USUAL_LEAP))
    months = tuple(changed if each is month else each for each in old.months)
    kept = tuple(each for each in months if each.days or each.leap)
    reply = keep_calendar(play, _with_months(old, kept, args, now(play.db).day))
    gains = f"gains a day every {changed.leap} years" if changed.leap else "has no leap day"
    reply.text = f"{month.name} {gains}. {reply.text}"
    return reply


def _edit_weekdays(play: Play, args: CalendarArgs, text: str | None) -> Reply:
    """Name the weekdays. Today keeps its name if that still exists, or else is the first day."""
    old, today = calendar(play.db), now(play.db).day
    if text is None and args.sets_the_date:
        raise Refusal("Set the weekdays first, and then the date.")
    if text is None:
        written = "\n".join(old.weekdays)
        editor = Editor("Weekdays", _HOW_TO_WRITE_WEEKDAYS + written, "time", {"when": "weekdays"})
        return Reply(written or "The days have no names.", show=editor)
    names = () if text.strip().lower() == "off" else read_weekdays(text)
    place = names.index(old.weekday(today)) if old.weekday(today) in names else 0
    new = replace(old, weekdays=names).with_weekday(place, today)
    reply = keep_calendar(play, _laid_on_today(new, args, args.date, today))
    reply.step = "set the weekdays"
    return reply


class TimeArgs(CalendarArgs):
    when: Annotated[str, Word("WHEN", choices=lambda play, typed: _SUGGESTED)] = ""
    text: Annotated[str | None, Text("WHY")] = None

    @property
    def words(self) -> str:
        return f"{self.when} {self.text or ''}".strip()

    @property
    def is_about_months(self) -> bool:
        return self.when.lower() in ("months", "calendar")

    @property
    def names_todays_weekday(self) -> bool:
        """`/time weekday Friday` means `/time weekday:Friday`."""
        return self.when.lower() == "weekday" and len((self.text or "").split()) == 1

    @property
    def is_about_weekdays(self) -> bool:
        return self.when.lower() in ("weekdays", "weekday")

    @property
    def is_about_a_leap_day(self) -> bool:
        return self.when.lower() == "leap"

    @property
    def sets_something_due(self) -> bool:
        return self.when.lower() in ("in", "on", "every")


def _destination(play: Play, words: str) -> When:
    dates, present = calendar(play.db), now(play.db)
    if read_date(words, dates, with_year=False):
        date = shorten(words)
        raise Refusal(f"/time to {date} waits for that day, and /time date:{date} makes it today.")
    if re.fullmatch(r"\d+", words):
        number = shorten(words, 12)
        raise Refusal(f"/time +{number} lets days pass, and /time day {number} goes to that day.")
    when = read_when(words, dates, present)
    if when is None or goes_on_about_time(when.rest):
        raise Refusal(
            f"“{shorten(words, 30)}” is not a time. Try +1 hour, +1 watch (a third of a day), "
            "+3 days, +2 weeks, +1 month, night or tomorrow."
        )
    when = at_its_watch(when)
    if when.moment <= present:
        backwards = NO_GOING_BACK if when.moment.day < present.day else ""
        raise Refusal(f"It is already {moment_in_words(dates, present)}. {backwards}".strip())
    return when


def _time_passing(before: Moment, after: Moment) -> str:
    """`1 day passes` or `2 days and 1 watch pass`."""
    days, minutes = divmod(before.minutes_until(after), len(WATCHES) * MINUTES_IN_A_WATCH)
    watches, odd = divmod(minutes, MINUTES_IN_A_WATCH)
    parts = [counted(days, "day")] if days else []
    if odd:
        parts += hours_in_words(minutes)
    elif watches:
        parts.append(counted(watches, "watch", "watches"))
    is_one = len(parts) == 1 and parts[0].startswith("1 ")
    return f"{' and '.join(parts)} {'passes' if is_one else 'pass'}"


def _the_present(play: Play) -> str:
    today, ahead = now(play.db), coming(play.db)
    lines = [moment_in_words(calendar(play.db), today)]
    lines += [f"{each.wait}: {shorten(each.text)}" for each in ahead[:_MOST_TOLD]]
    if len(ahead) > _MOST_TOLD:
        lines[-1] += f" · {len(ahead) - _MOST_TOLD:,} more in /due"
    return "\n".join(lines)


def _preview(play: Play, args: TimeArgs) -> str:
    present = now(play.db)
    if args.is_about_months:
        return "Set the calendar's months"
    if args.names_todays_weekday:
        return _preview(play, TimeArgs(weekday=args.text or ""))
    if args.is_about_weekdays:
        return "Name the days of the week"
    if args.is_about_a_leap_day:
        return "Set a month's leap day"
    if args.sets_the_date:
        dates = calendar_with_date(play, args, args.words)
        return f"Today becomes {moment_in_words(dates, present)}"
    if args.sets_something_due:
        return _preview_due(play, DueArgs(text=args.words))
    if not args.words:
        return ""
    then = _destination(play, args.words).moment
    return f"{_time_passing(present, then)} · to {moment_in_words(calendar(play.db), then)}"


@action(
    "time",
    also="date day calendar wait",
    search="clock days season",
    example="/time +3 days",
    preview=_preview,
    for_games=unless_it_removes,
)
def time(play: Play, args: TimeArgs) -> Reply:
    """Say the story's date and what is coming, or let time pass.

    WHEN is +3 days, +1 hour, +1 watch, +2 weeks, night, tomorrow, winter, or “to” a date.
    “months”, “weekdays” and “leap” edit the calendar. date:, weekday:, season: and year: say what
    today is, and pass no time.
    """
    if args.names_todays_weekday:
        return time(play, TimeArgs(weekday=args.text or ""))
    if args.is_about_weekdays:
        return _edit_weekdays(play, args, args.text)
    if args.is_about_a_leap_day:
        return _set_a_leap_day(play, args, args.text or "")
    if args.is_about_months:
        return edit_months(play, args, args.text)
    if args.sets_the_date:
        return keep_calendar(play, calendar_with_date(play, args, args.words))
    if args.sets_something_due:
        return due(play, DueArgs(text=args.words))
    if not args.words:
        return Reply(_the_present(play))
    when, before = _destination(play, args.words), passing.start(play)
    text = " — ".join(filter(None, [_time_passing(before, when.moment), when.rest]))
    date = calendar(play.db).in_words(when.moment.day)
    if (when.moment.watch, when.moment.minutes) != (before.watch, before.minutes):
        date += f", {watch_in_words(when.moment)}"
    entry = passing.write(play, "time", text, when.moment.day, date)
    told = passing.advance_to(play, when.moment)
    return Reply("\n".join([entry.line, *told]), in_journal=True)


@topic("time")
def _time(_: Play) -> str:
    """Days and watches, the calendar, things due and clocks that tick."""
    return f"""\
A day has three watches of eight hours: morning, afternoon and night. Once you use time, the \
header shows the date and each new scene carries it.

# Letting time pass
| /time                       the date, and what is coming
| /time +3 days               or +3d, +1 hour, +1 watch, +2 weeks, +1 month
| /time night                 or tomorrow, winter, day 40, to 3 Thaw
| /time +1 week at the inn    words after it go in the journal

Time also passes when you travel or camp. One line can pass at most {MOST_DAYS_AT_ONCE:,} days. \
Time only goes forward, but /undo takes back a mistake.

# Things due
| /due in 9 days the debt falls due
| /due on 3 Thaw @Hanne sails
| /due every 7 days pay the rent
| /due                        lists them
| /due debt off               drops one

Each comes up in the journal when time reaches or passes its day, and you are offered a scene \
for it.

# Clocks that tick
| /clock Flood 6 every:3      fills one every 3 days; every:off stops it
| /count oil 10 daily:-1      changes each day, and stops at 0

# The calendar
Days are numbered from 1, in four seasons of {DAYS_IN_A_SEASON} days from spring, and a month is \
{DAYS_IN_A_PLAIN_MONTH} days. If you make your own calendar, the days get new names, and whatever \
is due stays on the same day.

| /time months                edits the months, one to a line
| /time months Thaw 30 spring, Sun 60 summer, Frost 45 winter
| /time leap Frost every 4    gives Frost one more day in those years
| /time weekdays Moonday, Marketday, Restday
| /time date:3 Thaw 1021      says what today is
| /time season:winter         or year:1021, weekday:Restday

If you give the months no seasons, the year is divided evenly among the four. /time months off \
goes back to plain days."""


class DueArgs(Args):
    text: Annotated[str, Text("WHEN WHAT", limit=2 * LONGEST_TEXT)] = ""


def _day_and_words(play: Play, text: str) -> When | None:
    """Split a line into its day and its words. The day may come first or last.

    In `winter stores arrive in 9 days`, the day is `in 9 days` and not `winter`.
    """
    dates, present = calendar(play.db), now(play.db)
    if _DAY_AT_THE_START.match(text) and (when := read_when(text, dates, present)):
        return when
    for opening in _DAY_AT_THE_END.finditer(text):
        when = read_when(text[opening.start() :], dates, present)
        if when and not at_its_watch(when).rest:
            return When(when.moment, text[: opening.start()].strip())
    return read_when(text, dates, present)


def _repeat_and_words(play: Play, text: str) -> tuple[Repeat, str] | None:
    """Split off words such as `every 7 days`, from the start of a line or from its end."""
    dates, today = calendar(play.db), now(play.db).day
    for opening in _EVERY.finditer(text):
        found = read_repeat(text[opening.start() :], dates, today)
        if found and not (opening.start() and found[1]):
            return found[0], found[1] or text[: opening.start()].strip()
    return None


def _first_day(play: Play, text: str) -> When | None:
    """The day on which a repeating thing starts, if its words open with one."""
    if lead := _STARTING.match(text):
        return read_when(text[lead.end() :], calendar(play.db), now(play.db))
    return _day_and_words(play, text) if _DAY_AT_THE_START.match(text) else None


def _to_set(play: Play, text: str) -> Due:
    """A thing that comes round again may name its first day too: `every 7 days from day 5 rent`."""
    repeat, text = _repeat_and_words(play, text) or (None, text)
    when = _first_day(play, text) if repeat else _day_and_words(play, text)
    if repeat and when:
        repeat = replace(repeat, since=when.moment.day)
    elif repeat:
        when = When(Moment(repeat.day(1, calendar(play.db))), text)
    if when is None:
        raise Refusal(
            f"Say when: in 9 days, tomorrow, on day 40, on a date, or every 7 days. {_EXAMPLE}"
        )
    if when.moment.day <= now(play.db).day:
        today = calendar(play.db).in_words(now(play.db).day)
        raise Refusal(
            f"It is already {today}. Choose a later day, since things are due by the day."
        )
    if not when.rest:
        raise Refusal(f"Say what happens then: {_EXAMPLE}")
    if len(when.rest) > LONGEST_TEXT:
        raise Refusal(f"That has {len(when.rest):,} characters; the limit is {LONGEST_TEXT}.")
    new = Due(day=when.moment.day, text=when.rest)
    if repeat:
        new.keep_repeating(repeat)
    return new


def _address(text: str, day: int) -> str:
    """The words that pick out one thing due, even if another has the same text."""
    return f"{unmarked(text)} (day {day})"


def _to_drop(play: Play, text: str) -> Due | None:
    """What a line that ends in “off” drops. `in 3 days the ship casts off` drops nothing."""
    name, _, last = text.rpartition(" ")
    if last.lower() != "off" or not name:
        return None
    every, name = things_due(play.db), unmarked(name)
    is_known = any(
        name_key(_address(due.text, due.day)).startswith(name_key(name)) for due in every
    )
    if not is_known and _repeat_and_words(play, text):
        return None
    if not is_known and (when := _day_and_words(play, text)) and when.rest.lower() != "off":
        return None
    return choose(name, every, lambda due: _address(due.text, due.day), "thing due")


def _in_words(play: Play, due: Due) -> str:
    wait = wait_in_words(due.day - now(play.db).day) + then_again(due)
    return f"{day_in_words(calendar(play.db), due.day)}, {wait} · {shorten(unmarked(due.text))}"


def _preview_due(play: Play, args: DueArgs) -> str:
    text = " ".join(args.text.split())
    if not text:
        return ""
    if dropped := _to_drop(play, text):
        return f"Drop “{shorten(unmarked(dropped.text))}”"
    return f"Set for {_in_words(play, _to_set(play, text))}"


@action(
    "due",
    also="schedule remind",
    search="deadline reminder",
    example=_EXAMPLE,
    preview=_preview_due,
    for_games=unless_it_removes,
)
def due(play: Play, args: DueArgs) -> Reply:
    """Schedule something for a later day, or list what is coming.

    It comes up in the journal when time reaches it. WHEN is in 9 days, tomorrow, on day 40, on 3
    Thaw or every 7 days. To drop one, give some of its words and then “off”: /due debt off
    """
    text = " ".join(args.text.split())
    if not text:
        items = [_item(each, f"{each.date}, {each.wait}") for each in coming(play.db)]
        if not items:
            return Reply(f"Nothing is due. Set something: {_EXAMPLE}")
        return shown(Listing("What is coming", items, "drop or change"))
    if dropped := _to_drop(play, text):
        play.db.delete(dropped)
        return Reply(f"No longer due: {unmarked(dropped.text)}")
    new = _to_set(play, text)
    if len(things_due(play.db)) >= MOST_DUE:
        raise Refusal(f"{MOST_DUE} things are due, the limit. Drop one: /due WORDS off")
    passing.start(play)
    play.db.add(new)
    play.mention(new.text)
    return Reply(f"Set for {_in_words(play, new)}")


def _item(each: Coming, note: str) -> Item:
    """A row of the list. Its line ends in a space, so Enter leaves it in the prompt to finish."""
    if each.counter:
        return Item(each.text, note, then=f"/count {quoted(each.counter)} ")
    return Item(each.text, note, then=f"/due {_address(each.text, each.day)} off ")


@finder
def _things_due(play: Play, needles: Sequence[str]) -> Iterator[Item]:
    for each in coming(play.db):
        if not each.counter and holds_all(each.text, needles):
            yield Item(each.text, f"due {each.date}", then="/due")
