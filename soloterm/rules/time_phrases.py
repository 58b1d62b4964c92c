"""Reading what a player types about time: `+3 days`, `tomorrow night`, `3 Thaw 1021`."""

import re
from dataclasses import dataclass

from soloterm.rules.calendar import Calendar, Date
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key
from soloterm.rules.story_time import MOST_DAYS_AT_ONCE, SEASONS, WATCHES, Moment
from soloterm.rules.text import counted

NO_GOING_BACK = "Time only goes forward. /undo takes back a jump."

_UNITS = {
    "watch": ("watch", "watches"),
    "day": ("d", "day", "days"),
    "week": ("wk", "wks", "week", "weeks"),
    "fortnight": ("fortnight", "fortnights"),
    "month": ("mo", "month", "months"),
    "season": ("season", "seasons"),
    "year": ("y", "yr", "yrs", "year", "years"),
}
_UNIT_SPELT = {spelling: unit for unit, spellings in _UNITS.items() for spelling in spellings}
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"a": 1, "next": 1} | {word: count for count, word in enumerate(_NUMBER_WORDS, 1)}
_WATCH_CALLED = {name: number for number, name in enumerate(WATCHES, 1)} | {
    "dawn": 1,
    "noon": 2,
    "midday": 2,
    "dusk": 3,
    "evening": 3,
    "tonight": 3,
}

_NUMBER = r"\d{1,3}(?:,\d{3}){1,5}|\d{1,18}"
_END = r"(?=[\s,:;.]|$)(?![.,]\d)[\s,:;.]*"
_SPAN = re.compile(
    rf"(?:and )?\+? ?(?:({_NUMBER}) ?|({'|'.join(_COUNTS)}) )({'|'.join(_UNIT_SPELT)}){_END}",
    re.I | re.A,
)
_DAYS = re.compile(rf"\+ ?({_NUMBER})$")
_DAY_NUMBER = re.compile(rf"day ({_NUMBER}){_END}", re.I)
_TOMORROW = re.compile(rf"tomorrow{_END}", re.I)
_WATCH = re.compile(rf"(?:at |this )?({'|'.join(_WATCH_CALLED)}){_END}", re.I | re.A)
_SEASON = re.compile(rf"(?:next )?({'|'.join(SEASONS)}){_END}", re.I | re.A)
_YEAR = re.compile(rf"(-?\d{{1,9}}){_END}")
_MORE_TIME = re.compile(r"(?:and |& )?(?:[-+]?\d|(?:a )?half\b)", re.I)
_BACKWARDS = re.compile(r"(?:ago|back|earlier)\W*$", re.I)


@dataclass(frozen=True)
class When:
    """A moment that some words opened with, and the `rest` of them."""

    moment: Moment
    rest: str


def _number(digits: str) -> int:
    return int(digits.replace(",", ""))


def _watches_in(count: int, unit: str, calendar: Calendar, today: int) -> int:
    if unit == "watch":
        return count
    days = {
        "day": count,
        "week": count * 7,
        "fortnight": count * 14,
        "month": calendar.days_in_months(count, today),
        "season": count * calendar.days_in_year // len(SEASONS),
        "year": count * calendar.days_in_year,
    }
    return days[unit] * len(WATCHES)


def _after_spans(text: str, calendar: Calendar, now: Moment) -> When | None:
    """`+3`, `2 weeks` or `1 day and 2 watches`."""
    if found := _DAYS.match(text):
        return When(Moment(now.day + _number(found[1]), now.watch), "")
    moment, at = now, 0
    while found := _SPAN.match(text, at):
        if at and found[2] and not found[0].lower().startswith("and "):
            break  # in 3 days a year of service ends
        count = _number(found[1]) if found[1] else _COUNTS[found[2].lower()]
        unit = _UNIT_SPELT[found[3].lower()]
        moment, at = moment.after(_watches_in(count, unit, calendar, moment.day)), found.end()
    if _BACKWARDS.match(text, at):
        raise Refusal(NO_GOING_BACK)
    return When(moment, text[at:]) if at else None


def goes_on_about_time(rest: str) -> bool:
    """Whether the words after a span look like more of it, such as `and 2 hours`."""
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
    if not 1 <= int(found["day"]) <= month.days:
        raise Refusal(
            f"There is no {found['day']} {month.name}: it has {counted(month.days, 'day')}."
        )
    if with_year and (year := _YEAR.match(rest)):
        return Date(place, int(found["day"]), int(year[1])), rest[year.end() :]
    return Date(place, int(found["day"])), rest


def _named_day(text: str, calendar: Calendar, today: int) -> tuple[int, str] | None:
    if found := _TOMORROW.match(text):
        return today + 1, text[found.end() :]
    if found := _DAY_NUMBER.match(text):
        return _number(found[1]), text[found.end() :]
    if dated := read_date(text, calendar, calendar.first_year is not None):
        return calendar.day_of(dated[0], today), dated[1]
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
