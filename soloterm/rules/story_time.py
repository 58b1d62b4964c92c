"""The story's days and watches, its calendar, and reading a time such as `+3 days`."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count as counting
from math import ceil

from soloterm.rules.errors import Refusal
from soloterm.rules.names import either, name_key
from soloterm.rules.text import counted, shorten

WATCHES = ("morning", "afternoon", "night")
SEASONS = ("spring", "summer", "autumn", "winter")
MINUTES_IN_A_WATCH = 8 * 60
MOST_DAYS_AT_ONCE = 36_500
DAYS_IN_A_SEASON = 90
"""In a calendar with no months."""
DAYS_IN_A_PLAIN_MONTH = 30
MOST_MONTHS = 50
MOST_WEEKDAYS = 30
USUAL_LEAP = 4
MOST_DAYS_IN_A_YEAR = 2_000
LONGEST_NAME = 30
_MONTH = re.compile(r"(?P<name>[^\d:]+?):? (?P<days>\d{1,9})(?: days?)?(?: (?P<season>\w+))?")
_LEAP = re.compile(
    r"(?<=\w) (?:leap(?: day)?(?::| every | )?|\+1 every )(\d{1,4})?(?: years)?(?= |$)", re.I
)
_TWO_LENGTHS = re.compile(r"(\d{1,4})/(\d{1,4})")
NO_GOING_BACK = "Time only goes forward. /undo takes back a jump."
_UNITS = {
    "minute": ("min", "mins", "minute", "minutes"),
    "hour": ("h", "hr", "hrs", "hour", "hours"),
    "watch": ("watch", "watches"),
    "day": ("d", "day", "days"),
    "week": ("wk", "wks", "week", "weeks"),
    "fortnight": ("fortnight", "fortnights"),
    "month": ("mo", "month", "months"),
    "season": ("season", "seasons"),
    "year": ("y", "yr", "yrs", "year", "years"),
}
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = r"\d{1,3}(?:,\d{3}){1,5}|\d{1,18}"
_END = r"(?=[\s,:;.]|$)(?![.,]\d)[\s,:;.]*"
_MORE_TIME = re.compile(r"(?:and |& )?(?:[-+]?\d|(?:a )?half\b)", re.I)
_BACKWARDS = re.compile(r"(?:ago|back|earlier)\W*$", re.I)


@dataclass(frozen=True, order=True)
class Moment:
    """The day and the watch count from 1. `minutes` is how much of the watch has gone."""

    day: int = 1
    watch: int = 1
    minutes: int = 0

    @property
    def watches_left(self) -> int:
        """In this day, counting the present one."""
        return len(WATCHES) - self.watch + 1

    def after(self, watches: int) -> "Moment":
        """The start of a later watch."""
        days, watch = divmod(self.watch - 1 + watches, len(WATCHES))
        return Moment(self.day + days, watch + 1)

    def watches_until(self, later: "Moment") -> int:
        return (later.day - self.day) * len(WATCHES) + later.watch - self.watch

    def after_minutes(self, minutes: int) -> "Moment":
        watches, left = divmod(self.minutes + minutes, MINUTES_IN_A_WATCH)
        return replace(self.after(watches), minutes=left)

    def minutes_until(self, later: "Moment") -> int:
        return self.watches_until(later) * MINUTES_IN_A_WATCH + later.minutes - self.minutes

    @property
    def watch_name(self) -> str:
        return WATCHES[self.watch - 1]


@dataclass(frozen=True)
class Ticking:
    """A counter changes `by` this much `every` so many days, counted from the day `since`."""

    every: int
    by: int
    since: int

    def _ticks_by(self, day: int) -> int:
        return max(0, day - self.since) // self.every

    def _ticks_to_stop(self, value: int, size: int | None) -> int | None:
        """It stops at 0 on the way down, and a clock stops when it is full."""
        if self.by < 0:
            return max(0, ceil(value / -self.by))
        return None if size is None else max(0, ceil((size - value) / self.by))

    def stops_on(self, value: int, size: int | None, today: int) -> int | None:
        """The day on which it will fill or run out, if that is still to come."""
        ticks = self._ticks_to_stop(value, size)
        return self.since + (self._ticks_by(today) + ticks) * self.every if ticks else None

    def run(self, value: int, size: int | None, first: int, last: int) -> tuple[int, int | None]:
        """Its value on day `last`, and the day on which it stopped, if it did since `first`."""
        if self._ticks_to_stop(value, size) == 0:
            return value, None
        stop = self.stops_on(value, size, first)
        if stop is not None and stop <= last:
            return (size if size and self.by > 0 else 0), stop
        ticks = self._ticks_by(last) - self._ticks_by(first)
        return value + self.by * ticks, None


@dataclass(frozen=True)
class Month:
    name: str
    days: int
    season: str = ""
    """With none, its days take their season from an even share of the year."""
    leap: int = 0
    """It has one more day in each year whose number this divides."""

    def days_in(self, year: int) -> int:
        return self.days + bool(self.leap and year % self.leap == 0)


@dataclass(frozen=True)
class Date:
    """`month` is a place in the calendar's months, from 0. `day` counts from 1."""

    month: int
    day: int
    year: int | None = None


_PLAIN_YEAR = tuple(Month(season, DAYS_IN_A_SEASON, season) for season in SEASONS)


@dataclass(frozen=True)
class Calendar:
    """Days are stored by number, so a new calendar changes only what they are called."""

    months: tuple[Month, ...] = ()
    days_before: int = 0
    """The days of the year that had gone before day 1."""
    first_year: int | None = None
    """The year of day 1, if years are counted. They always are in a calendar with a leap day."""
    weekdays: tuple[str, ...] = ()
    first_weekday: int = 0
    """The place in `weekdays` of day 1, from 0."""

    @property
    def parts(self) -> tuple[Month, ...]:
        """The months, or else the seasons."""
        return self.months or _PLAIN_YEAR

    @property
    def days_in_year(self) -> int:
        """In a year with no leap day."""
        return sum(month.days for month in self.parts)

    @property
    def days_in_week(self) -> int:
        return len(self.weekdays) or 7

    def _new_year(self, year: int) -> int:
        """How many days lie between the start of year 0 and the start of this year."""
        leap_days = sum(-(-year // month.leap) for month in self.parts if month.leap)
        return year * self.days_in_year + leap_days

    def _year_at(self, days: int) -> tuple[int, int]:
        """The year that is this many days after the start of year 0, and the days gone in it."""
        average = self.days_in_year + sum(1 / month.leap for month in self.parts if month.leap)
        year = int(days // average)
        while self._new_year(year) > days:
            year -= 1
        while self._new_year(year + 1) <= days:
            year += 1
        return year, days - self._new_year(year)

    @property
    def _day_zero(self) -> int:
        """The days from the start of year 0 to the eve of day 1. Uncounted years start at 0."""
        return self._new_year(self.first_year or 0) + self.days_before - 1

    def _since_year_zero(self, month: int, day: int, year: int) -> int:
        earlier = sum(each.days_in(year) for each in self.parts[:month])
        return self._new_year(year) + earlier + day - 1

    def _year_of(self, day: int) -> int:
        return self._year_at(self._day_zero + day)[0]

    def date(self, day: int) -> Date:
        year, days = self._year_at(self._day_zero + day)
        month = 0
        while days >= self.parts[month].days_in(year):
            days -= self.parts[month].days_in(year)
            month += 1
        return Date(month, days + 1, None if self.first_year is None else year)

    def season(self, day: int) -> str:
        days = min(self._year_at(self._day_zero + day)[1], self.days_in_year - 1)
        share = days * len(SEASONS) // self.days_in_year
        return self.parts[self.date(day).month].season or SEASONS[share]

    def start_of(self, season: str, today: int) -> int:
        """The next day on which this season begins."""
        for day in range(today + 1, today + self.days_in_year + len(self.parts) + 1):
            if self.season(day) == season and self.season(day - 1) != season:
                return day
        raise Refusal(f"In this calendar {season} never begins.")

    def weekday(self, day: int) -> str:
        """Its name, or nothing in a calendar with no weekdays."""
        place = (self.first_weekday + day - 1) % self.days_in_week
        return self.weekdays[place] if self.weekdays else ""

    def next_weekday(self, place: int, today: int) -> int:
        """The first day after today that has this place in the week."""
        return today + 1 + (place - self.first_weekday - today) % self.days_in_week

    def with_weekday(self, place: int, today: int) -> "Calendar":
        """The same weekdays, laid so that day `today` has this place in the week."""
        return replace(self, first_weekday=(place - today + 1) % self.days_in_week)

    def in_words(self, day: int, with_year: bool = True) -> str:
        """`Day 12`, `3 Thaw` or `3 Thaw 1021`."""
        date = self.date(day)
        has_year = with_year and date.year is not None
        if not self.months:
            return f"Day {day:,}, year {date.year}" if has_year else f"Day {day:,}"
        words = f"{date.day} {self.months[date.month].name}"
        return f"{words} {date.year}" if has_year else words

    def _refuse_if_missing(self, date: Date, year: int) -> None:
        month = self.parts[date.month]
        if date.day > month.days_in(year):
            raise Refusal(
                f"There is no {date.day} {month.name} in {year}, which is not a leap year."
            )

    def day_of(self, date: Date, today: int) -> int:
        """The day with this date. With no year, it is the first such day from today on."""
        if date.year is not None and self.first_year is not None:
            self._refuse_if_missing(date, date.year)
            return self._since_year_zero(date.month, date.day, date.year) - self._day_zero
        days = (
            self._since_year_zero(date.month, date.day, year) - self._day_zero
            for year in counting(self._year_of(today))
            if date.day <= self.parts[date.month].days_in(year)
        )
        return next(day for day in days if day >= today)

    def with_today(self, date: Date, today: int) -> "Calendar":
        """The same months, laid so that day `today` has this date."""
        counts_years = date.year is not None or any(month.leap for month in self.months)
        year = 1 if date.year is None else date.year
        self._refuse_if_missing(date, year)
        day_one = self._since_year_zero(date.month, date.day, year) - today + 1
        first_year, days_before = self._year_at(day_one)
        return replace(
            self, days_before=days_before, first_year=first_year if counts_years else None
        )

    def days_in_months(self, count: int, today: int) -> int:
        """The days until the same date `count` months on, or that month's end if it is shorter."""
        if not self.months:
            return count * DAYS_IN_A_PLAIN_MONTH
        date = self.date(today)
        years, month = divmod(date.month + count, len(self.months))
        year = self._year_of(today) + years
        day = max(1, min(date.day, self.months[month].days_in(year)))
        return self._since_year_zero(month, day, year) - self._day_zero - today

    def days_in(self, count: int, unit: str, today: int) -> int:
        """The days in a span such as 2 weeks or 1 year that starts today."""
        if unit == "month":
            return self.days_in_months(count, today)
        if unit == "year" and self.months:
            return self.days_in_months(count * len(self.months), today)
        if unit == "season":
            return count * self.days_in_year // len(SEASONS)
        days = {"day": 1, "week": self.days_in_week, "fortnight": 14, "year": self.days_in_year}
        return count * days[unit]


@dataclass(frozen=True)
class Repeat:
    """Something comes round `every` so many of a `unit`, counted from the day `since`."""

    every: int
    unit: str
    since: int

    @property
    def in_words(self) -> str:
        return f"every {self.unit if self.every == 1 else counted(self.every, self.unit)}"

    def day(self, times: int, calendar: Calendar) -> int:
        """The day on which it has come round this many times."""
        return self.since + calendar.days_in(times * self.every, self.unit, self.since)

    def times_by(self, day: int, calendar: Calendar) -> int:
        """How many times it has come round by the end of a day."""
        times = range(1, day - self.since + 1)
        return bisect_right(times, day, key=lambda each: self.day(each, calendar))


def _split_off_leap(typed: str) -> tuple[str, int]:
    """A month without its words about a leap day, and the years between its leap days."""
    if (both := _TWO_LENGTHS.search(typed)) and int(both[2]) == int(both[1]) + 1:
        typed, years = typed.replace(both[0], both[1]), USUAL_LEAP
    else:
        years = 0
    first_digit = re.search(r"\d|$", typed)
    if found := _LEAP.search(typed, first_digit.start() if first_digit else 0):
        typed, years = typed[: found.start()] + typed[found.end() :], int(found[1] or USUAL_LEAP)
        if years < 2:
            raise Refusal("A leap day comes every 2 years or more, as in: Frost 28 leap 4")
    return typed, years


def _read_month(typed: str) -> Month:
    plain, leap = _split_off_leap(typed)
    found = _MONTH.fullmatch(plain)
    if found is None:
        raise Refusal(
            f"“{shorten(typed)}” is not a month. Give a name, its days and perhaps its season: "
            "Thaw 30 spring"
        )
    name, season = found["name"], (found["season"] or "").lower()
    season = "autumn" if season == "fall" else season
    if len(name) > LONGEST_NAME:
        raise Refusal(f"“{shorten(name)}” is too long: the limit is {LONGEST_NAME} characters.")
    if int(found["days"]) == 0 and not leap:
        raise Refusal(f"{name} needs at least one day.")
    if season and season not in SEASONS:
        raise Refusal(f"{name} cannot be in “{shorten(season)}”. Choose {either(SEASONS)}.")
    return Month(name, int(found["days"]), season, leap)


def read_months(text: str) -> tuple[Month, ...]:
    """Read months such as `Thaw 30 spring`, one to a line or with commas between.

    A line that starts with # is a comment.
    """
    lines = [line for line in text.splitlines() if not line.lstrip().startswith("#")]
    parts = [" ".join(part.split()) for line in lines for part in re.split("[,;]", line)]
    months = tuple(_read_month(part) for part in parts if part)
    if len(months) > MOST_MONTHS:
        raise Refusal(f"That is {len(months):,} months; the limit is {MOST_MONTHS}.")
    if (days := sum(month.days for month in months)) > MOST_DAYS_IN_A_YEAR:
        raise Refusal(f"That year has {days:,} days; the limit is {MOST_DAYS_IN_A_YEAR:,}.")
    if months and not days:
        raise Refusal("A year needs at least one day that is not a leap day.")
    keys = [name_key(month.name) for month in months]
    for month, key in zip(months, keys, strict=True):
        if keys.count(key) > 1:
            raise Refusal(f"Two months are called {month.name}.")
    return months


def write_months(months: Sequence[Month]) -> str:
    lines = ((m.name, str(m.days), m.season, f"leap {m.leap}" if m.leap else "") for m in months)
    return "\n".join(" ".join(filter(None, parts)) for parts in lines)


def read_weekdays(text: str) -> tuple[str, ...]:
    """Read the days of the week. They have commas or lines between them, or else spaces."""
    lines = [line for line in text.splitlines() if not line.lstrip().startswith("#")]
    parts = [part for line in lines for part in re.split("[,;]", line) if part.strip()]
    parts = parts[0].split() if len(parts) == 1 else parts
    names = tuple(" ".join(part.split()).removeprefix("and ") for part in parts if part != "and")
    if not (2 <= len(names) <= MOST_WEEKDAYS or not names):
        raise Refusal(f"A week has 2 to {MOST_WEEKDAYS} days. Name each: Moonday, Tiwsday, Restday")
    keys = list(map(name_key, names))
    for name in names:
        if len(name) > LONGEST_NAME:
            raise Refusal(f"“{shorten(name)}” is too long: the limit is {LONGEST_NAME} characters.")
        if keys.count(name_key(name)) > 1:
            raise Refusal(f"Two weekdays are called {name}.")
    return names


_UNIT_SPELT = {spelling: unit for unit, spellings in _UNITS.items() for spelling in spellings}
_COUNTS = {"a": 1, "an": 1, "next": 1} | {
    word: count for count, word in enumerate(_NUMBER_WORDS, 1)
}
_WATCH_CALLED = {name: number for number, name in enumerate(WATCHES, 1)} | {
    "dawn": 1,
    "noon": 2,
    "midday": 2,
    "dusk": 3,
    "evening": 3,
    "tonight": 3,
}
_SPAN = re.compile(
    rf"(?:and )?\+? ?(?:({_NUMBER}) ?|({'|'.join(_COUNTS)}) )({'|'.join(_UNIT_SPELT)}){_END}",
    re.I | re.A,
)
_EVERY = re.compile(
    rf"(?:every|each) (?:({_NUMBER}) ?|(other|{'|'.join(_NUMBER_WORDS)}) )?"
    rf"({'|'.join(_UNIT_SPELT)}){_END}",
    re.I | re.A,
)
_DAYS = re.compile(rf"\+ ?({_NUMBER})$")
_DAY_NUMBER = re.compile(rf"day ({_NUMBER}){_END}", re.I)
_TOMORROW = re.compile(rf"tomorrow{_END}", re.I)
_WATCH = re.compile(rf"(?:at |this )?({'|'.join(_WATCH_CALLED)}){_END}", re.I | re.A)
_SEASON = re.compile(rf"(?:next )?({'|'.join(SEASONS)}){_END}", re.I | re.A)
_YEAR = re.compile(rf"(-?\d{{1,9}}){_END}")


@dataclass(frozen=True)
class When:
    """A moment that some words opened with, and the `rest` of them."""

    moment: Moment
    rest: str


def _number(digits: str) -> int:
    return int(digits.replace(",", ""))


def _minutes_in(count: int, unit: str, calendar: Calendar, today: int) -> int:
    if short := {"minute": 1, "hour": 60, "watch": MINUTES_IN_A_WATCH}.get(unit):
        return count * short
    days = count if count > MOST_DAYS_AT_ONCE else calendar.days_in(count, unit, today)
    return days * len(WATCHES) * MINUTES_IN_A_WATCH


def _after_spans(text: str, calendar: Calendar, now: Moment) -> When | None:
    """`+3`, `2 weeks` or `1 day and 2 watches`."""
    if found := _DAYS.match(text):
        return When(replace(now, day=now.day + _number(found[1])), "")
    moment, at = now, 0
    while found := _SPAN.match(text, at):
        if at and found[2] and not found[0].lower().startswith("and "):
            break  # in 3 days a year of service ends
        count = _number(found[1]) if found[1] else _COUNTS[found[2].lower()]
        unit = _UNIT_SPELT[found[3].lower()]
        moment = moment.after_minutes(_minutes_in(count, unit, calendar, moment.day))
        at = found.end()
        if moment.day - now.day > MOST_DAYS_AT_ONCE:
            break
    if _BACKWARDS.match(text, at):
        raise Refusal(NO_GOING_BACK)
    return When(moment, text[at:]) if at else None


def goes_on_about_time(rest: str) -> bool:
    """Whether the words after a span look like more of it, such as `and a half`."""
    return _MORE_TIME.match(rest) is not None


def read_date(text: str, calendar: Calendar, with_year: bool) -> tuple[Date, str] | None:
    """The date that the text opens with, as `3 Thaw`, `3rd of Thaw` or `Thaw 3`, and the rest."""
    names = [month.name for month in calendar.parts]
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    day = r"(?P<day>\d{1,9})(?:st|nd|rd|th)?"
    for form in (rf"(?:the )?{day} (?:of )?(?P<month>{name})", rf"(?P<month>{name}) {day}"):
        if found := re.match(form + _END, text, re.I):
            break
    else:
        return None
    keys = [name_key(each) for each in names]
    if name_key(found["month"]) not in keys:
        return None
    place, rest = keys.index(name_key(found["month"])), text[found.end() :]
    month = calendar.parts[place]
    if not 1 <= int(found["day"]) <= month.days + bool(month.leap):
        raise Refusal(
            f"There is no {found['day']} {month.name}: it has {counted(month.days, 'day')}."
        )
    if with_year and (year := _YEAR.match(rest)):
        return Date(place, int(found["day"]), int(year[1])), rest[year.end() :]
    return Date(place, int(found["day"])), rest


def _read_weekday(text: str, calendar: Calendar) -> tuple[int, str] | None:
    """The place in the week of the day that the text opens with, and the rest of the text."""
    for place, name in sorted(enumerate(calendar.weekdays), key=lambda each: -len(each[1])):
        if found := re.match(re.escape(name) + _END, text, re.I):
            return place, text[found.end() :]
    return None


def read_repeat(text: str, calendar: Calendar, today: int) -> tuple[Repeat, str] | None:
    """How often the text says that something happens, as in `every 7 days`, and the rest."""
    if found := _EVERY.match(text):
        unit, word = _UNIT_SPELT[found[3].lower()], (found[2] or "one").lower()
        count = _number(found[1]) if found[1] else _COUNTS.get(word, 2)
        if unit in ("minute", "hour", "watch") or not count:
            raise Refusal(
                "Something can repeat once a day at most. Give whole days, as in every 7 days"
            )
        if count > MOST_DAYS_AT_ONCE or calendar.days_in(count, unit, today) > MOST_DAYS_AT_ONCE:
            raise Refusal(f"That is too far: the limit is {MOST_DAYS_AT_ONCE:,} days at once.")
        return Repeat(count, unit, today), text[found.end() :]
    word, _, rest = text.partition(" ")
    if word.lower() in ("every", "each") and (weekday := _read_weekday(rest, calendar)):
        since = calendar.next_weekday(weekday[0], today) - calendar.days_in_week
        return Repeat(1, "week", since), weekday[1]
    return None


def _named_day(text: str, calendar: Calendar, today: int) -> tuple[int, str] | None:
    if found := _TOMORROW.match(text):
        return today + 1, text[found.end() :]
    if found := _DAY_NUMBER.match(text):
        return _number(found[1]), text[found.end() :]
    if dated := read_date(text, calendar, calendar.first_year is not None):
        return calendar.day_of(dated[0], today), dated[1]
    if weekday := _read_weekday(re.sub(r"(?i)^next ", "", text), calendar):
        return calendar.next_weekday(weekday[0], today), weekday[1]
    if found := _SEASON.match(text):
        return calendar.start_of(found[1].lower(), today), text[found.end() :]
    return None


def read_when(text: str, calendar: Calendar, now: Moment) -> When | None:
    """The moment that the text opens with, which may be past. A named day means its morning."""
    text = re.sub(r"^(?:in|on|to|until|till) ", "", " ".join(text.split()), flags=re.I)
    if re.match(r"[-−] ?\d|yesterday\b|back\b", text, re.I):
        raise Refusal(NO_GOING_BACK)
    if named := _named_day(text, calendar, now.day):
        when = When(Moment(named[0]), named[1])
    elif found := _WATCH.match(text):
        watch = _WATCH_CALLED[found[1].lower()]
        day = now.day if watch >= now.watch else now.day + 1
        return When(Moment(day, watch), text[found.end() :])
    elif spans := _after_spans(text, calendar, now):
        when = spans
    else:
        return None
    if when.moment.day - now.day > MOST_DAYS_AT_ONCE:
        raise Refusal(f"That is too far: the limit is {MOST_DAYS_AT_ONCE:,} days at once.")
    return when


def at_its_watch(when: When) -> When:
    """Take a watch from the words that follow a day, as in `tomorrow night`."""
    found = _WATCH.match(when.rest)
    if found is None:
        return when
    return When(Moment(when.moment.day, _WATCH_CALLED[found[1].lower()]), when.rest[found.end() :])
