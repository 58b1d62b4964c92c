"""The story's own clock: days of three watches."""

from dataclasses import dataclass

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
