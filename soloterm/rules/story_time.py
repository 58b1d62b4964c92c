"""The story's own clock: days of three watches."""

from dataclasses import dataclass
from math import ceil

WATCHES = ("morning", "afternoon", "night")
SEASONS = ("spring", "summer", "autumn", "winter")
MOST_DAYS_AT_ONCE = 36_500


@dataclass(frozen=True, order=True)
class Moment:
    """Both count from 1."""

    day: int = 1
    watch: int = 1

    @property
    def watches_left(self) -> int:
        """In this day, counting the present one."""
        return len(WATCHES) - self.watch + 1

    def after(self, watches: int) -> "Moment":
        days, watch = divmod(self.watch - 1 + watches, len(WATCHES))
        return Moment(self.day + days, watch + 1)

    def watches_until(self, later: "Moment") -> int:
        return (later.day - self.day) * len(WATCHES) + later.watch - self.watch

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
