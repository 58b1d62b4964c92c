"""The story's calendar: what each numbered day is called, and its season."""

from dataclasses import dataclass, replace

from soloterm.rules.errors import Refusal
from soloterm.rules.story_time import SEASONS

DAYS_IN_A_SEASON = 90
"""In a calendar with no months."""
DAYS_IN_A_PLAIN_MONTH = 30


@dataclass(frozen=True)
class Month:
    name: str
    days: int
    season: str = ""
    """With none, its days take their season from an even share of the year."""


@dataclass(frozen=True)
class Date:
    """`month` is a place in the calendar's months, from 0. `day` counts from 1."""

    month: int
    day: int
    year: int | None = None


_PLAIN_YEAR = tuple(Month(season, DAYS_IN_A_SEASON, season) for season in SEASONS)


@dataclass(frozen=True)
class Calendar:
    """Changing it gives the days other names, and never other numbers."""

    months: tuple[Month, ...] = ()
    days_before: int = 0
    """The days of the year that had gone before day 1."""
    first_year: int | None = None
    """The year of day 1, if years are counted."""

    @property
    def parts(self) -> tuple[Month, ...]:
        """The months, or else the seasons."""
        return self.months or _PLAIN_YEAR

    @property
    def days_in_year(self) -> int:
        return sum(month.days for month in self.parts)

    def _years_and_days(self, day: int) -> tuple[int, int]:
        """The new years since day 1, and the days of this year that have gone before `day`."""
        return divmod(self.days_before + day - 1, self.days_in_year)

    def _days_into_year(self, date: Date) -> int:
        return sum(month.days for month in self.parts[: date.month]) + date.day - 1

    def date(self, day: int) -> Date:
        years, days = self._years_and_days(day)
        month = 0
        while days >= self.parts[month].days:
            days -= self.parts[month].days
            month += 1
        return Date(month, days + 1, None if self.first_year is None else self.first_year + years)

    def season(self, day: int) -> str:
        share = self._years_and_days(day)[1] * len(SEASONS) // self.days_in_year
        return self.parts[self.date(day).month].season or SEASONS[share]

    def start_of(self, season: str, today: int) -> int:
        """The next day on which this season begins."""
        for day in range(today + 1, today + self.days_in_year + 1):
            if self.season(day) == season and self.season(day - 1) != season:
                return day
        raise Refusal(f"In this calendar {season} never begins.")

    def in_words(self, day: int, with_year: bool = True) -> str:
        """`Day 12`, `3 Thaw` or `3 Thaw 1021`."""
        date = self.date(day)
        has_year = with_year and date.year is not None
        if not self.months:
            return f"Day {day:,}, year {date.year}" if has_year else f"Day {day:,}"
        words = f"{date.day} {self.months[date.month].name}"
        return f"{words} {date.year}" if has_year else words

    def day_of(self, date: Date, today: int) -> int:
        """The day with this date. With no year, it is the first such day from today on."""
        wanted = self._days_into_year(date)
        if date.year is None or self.first_year is None:
            return today + (wanted - self._years_and_days(today)[1]) % self.days_in_year
        return (date.year - self.first_year) * self.days_in_year + wanted - self.days_before + 1

    def with_today(self, date: Date, today: int) -> "Calendar":
        """The same months, laid so that day `today` has this date."""
        years, days_before = divmod(self._days_into_year(date) - today + 1, self.days_in_year)
        first_year = None if date.year is None else date.year + years
        return replace(self, days_before=days_before, first_year=first_year)

    def days_in_months(self, count: int, today: int) -> int:
        """The days until the same date `count` months on, or that month's end if it is shorter."""
        if not self.months:
            return count * DAYS_IN_A_PLAIN_MONTH
        date = self.date(today)
        years, month = divmod(date.month + count, len(self.months))
        then = Date(month, min(date.day, self.months[month].days))
        return years * self.days_in_year + self._days_into_year(then) - self._days_into_year(date)
