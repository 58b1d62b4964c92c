"""A calendar's months as the player writes them: `Thaw 30 spring, Seed 31 spring`."""

import re
from collections.abc import Sequence

from soloterm.rules.calendar import Month
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either, name_key
from soloterm.rules.story_time import SEASONS
from soloterm.rules.text import shorten

MOST_MONTHS = 50
MOST_DAYS_IN_A_YEAR = 2_000
LONGEST_NAME = 30

_MONTH = re.compile(r"(?P<name>[^\d:]+?):? (?P<days>\d{1,9})(?: days?)?(?: (?P<season>\w+))?")


def _month(typed: str) -> Month:
    found = _MONTH.fullmatch(typed)
    if found is None:
        raise Refusal(
            f"“{shorten(typed)}” is not a month. Give a name, its days and perhaps its season: "
            "Thaw 30 spring"
        )
    name, season = found["name"], (found["season"] or "").lower()
    season = "autumn" if season == "fall" else season
    if len(name) > LONGEST_NAME:
        raise Refusal(f"“{shorten(name)}” is too long: the limit is {LONGEST_NAME} characters.")
    if int(found["days"]) == 0:
        raise Refusal(f"{name} needs at least one day.")
    if season and season not in SEASONS:
        raise Refusal(f"{name} cannot be in “{shorten(season)}”. Choose {either(SEASONS)}.")
    return Month(name, int(found["days"]), season)


def read_months(text: str) -> tuple[Month, ...]:
    """One to a line, or with commas between. A line that starts with # is a comment."""
    lines = [line for line in text.splitlines() if not line.lstrip().startswith("#")]
    parts = [" ".join(part.split()) for line in lines for part in re.split("[,;]", line)]
    months = tuple(_month(part) for part in parts if part)
    if len(months) > MOST_MONTHS:
        raise Refusal(f"That is {len(months):,} months; the limit is {MOST_MONTHS}.")
    if (days := sum(month.days for month in months)) > MOST_DAYS_IN_A_YEAR:
        raise Refusal(f"That year has {days:,} days; the limit is {MOST_DAYS_IN_A_YEAR:,}.")
    keys = [name_key(month.name) for month in months]
    for month, key in zip(months, keys, strict=True):
        if keys.count(key) > 1:
            raise Refusal(f"Two months are called {month.name}.")
    return months


def write_months(months: Sequence[Month]) -> str:
    return "\n".join(f"{month.name} {month.days} {month.season}".strip() for month in months)
