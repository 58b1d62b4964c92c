"""Meters: numbers on a hero's sheet that stay within bounds, such as spell slots."""

import re
from collections.abc import Iterable

from soloterm.rules.characters.layout import MAX_METER, SheetLayout
from soloterm.rules.characters.sheet import Bounds, Sheet
from soloterm.rules.errors import Refusal

FRACTION = re.compile(r"(0|-?[1-9][0-9]{0,11})/([1-9][0-9]{0,11})")
"""A leading zero keeps it text, as in an exceptional strength of 18/00."""


def write_meter(sheet: Sheet, key: str, typed: str) -> bool:
    """Make `1/2` a meter. False for what stays text, such as the date 25/12."""
    found = FRACTION.fullmatch(typed)
    if found is None:
        return False
    value, most = int(found[1]), int(found[2])
    least = sheet.meters[key].least if key in sheet.meters else 0
    if least <= value <= most <= MAX_METER:
        sheet.stats[key], sheet.meters[key] = value, Bounds(most, least)
        return True
    if key in sheet.meters:
        raise Refusal(
            f"{key} is a meter, which takes a value from {least} to its most, and a most of up "
            f"to {MAX_METER:,}, not “{typed}”."
        )
    return False


def give_meters(sheet: Sheet, layout: SheetLayout, keys: Iterable[str]) -> None:
    """Give the sheet those of the game's meters that it lacks, among `keys`."""
    for key in keys:
        meter = layout.meters.get(key)
        if meter is None or key in sheet.meters:
            continue
        value = sheet.stats.setdefault(key, meter.first_value)
        if isinstance(value, int):
            sheet.meters[key] = Bounds(max(meter.max, value), min(meter.min, value))


def set_within(sheet: Sheet, key: str, wanted: int, bounds: Bounds) -> list[str]:
    """Set a number. If a bound stops it, the one remark returned says so."""
    sheet.stats[key] = value = bounds.nearest(wanted)
    if value == wanted:
        return []
    return [f"{key} stops at {value:,}, its {'most' if wanted > value else 'least'}"]
