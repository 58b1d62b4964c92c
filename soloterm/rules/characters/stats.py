"""Reading a player's `key:value` words onto a sheet, with meters such as `slots:2/2`."""

import re
from collections.abc import Mapping

from soloterm.rules.characters.layout import MAX_KEY, MAX_METER, RATING
from soloterm.rules.characters.sheet import Bounds, Sheet, Stat
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either
from soloterm.rules.tactics import STATES, STYLES

FRACTION = re.compile(r"(0|-?[1-9][0-9]{0,11})/([1-9][0-9]{0,11})")
"""A leading zero keeps it text, as in an exceptional strength of 18/00."""
MAX_HP = 99_999
MAX_STATS = 150
NUMBERS = {
    "level": Stat(0, 999),
    "bonus": Stat(-99, 99),
    "notice": Stat(-6, 6),
    "xp": Stat(0, 999_999_999),
}
"""The numbers that are read under any rules. A set of rules can add its own."""
DICE = ("damage", "init", "attack")
ADDED_TO = ("xp", "level")
"""The stats of a hero that a signed number adds to. It sets any other, as in `wis:+2`."""
FULL = "full"
"""The value that refills a hero's `hp`, one meter, or all their `meters`."""
_FOE_WORDS = {"style": STYLES, "state": STATES}
_SPELLINGS = {"wounds": "hp", "initiative": "init"}
_WHOLE = re.compile(r"[+-]?[0-9]{1,12}")
_SIGNED = re.compile(r"[-+−][0-9]{1,12}")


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
            f"{key} is a meter, which takes a value from {least} to its maximum, and a maximum of "
            f"up to {MAX_METER:,}, not “{typed}”."
        )
    return False


def set_within(sheet: Sheet, key: str, wanted: int, bounds: Bounds) -> list[str]:
    """Set a number. If a bound stops it, the one remark returned says so."""
    sheet.stats[key] = value = bounds.nearest(wanted)
    return [] if value == wanted else [stopped(key, wanted, value)]


def stopped(key: str, wanted: int, value: int) -> str:
    return f"{key} stops at {value:,}, its {'most' if wanted > value else 'least'}"


def whole_number(key: str, typed: str, low: int, high: int) -> int:
    """The number typed for `key`, within its bounds."""
    typed = typed.replace("−", "-")
    if not (_WHOLE.fullmatch(typed) and low <= int(typed) <= high):
        raise Refusal(f"{key} takes a whole number from {low:,} to {high:,}, not “{typed[:20]}”.")
    return int(typed)


def keys_read(added: Mapping[str, Stat]) -> tuple[str, ...]:
    """The keys that the rules read, with those `added` by sets of rules."""
    return ("hp", "hd", *NUMBERS, *added, *DICE)


def spellings_of(added: Mapping[str, Stat]) -> dict[str, str]:
    """The key that each other spelling stands for."""
    return _SPELLINGS | {stat.also_spelt: key for key, stat in added.items() if stat.also_spelt}


def write_stats(
    sheet: Sheet, words: Mapping[str, str], added: Mapping[str, Stat], *, foe: bool = False
) -> list[str]:
    """Set each stat, or rub it out if its value is empty. HP dice wait for `roll_hp`.

    On a hero's sheet a signed `hp`, `xp` or `level` adds. Returns a remark for each bound met.
    """
    remarks = []
    numbers = {**NUMBERS, **added}
    spellings = spellings_of(added)
    for typed_key, value in words.items():
        key = spellings.get(typed_key.casefold(), typed_key.casefold())
        if typed_key == "wounds" and _counts_wounds_apart(sheet, words):
            key = "wounds"
        if len(key) > MAX_KEY:
            raise Refusal(f"A stat's name has at most {MAX_KEY} characters.")
        if key == "hd" and sheet.hp_from_hd and value != sheet.text("hd"):
            _write_hp(sheet, "")
        adds = not foe and _SIGNED.fullmatch(value) is not None
        if value == FULL and not foe and (key in ("hp", "meters") or key in sheet.meters):
            _refill(sheet, key)
        elif key == "hp" and adds and sheet.max_hp is not None:
            _add_hp(sheet, sheet.max_hp + _signed(value))
        elif key == "hp":
            _write_hp(sheet, value)
        elif not value or (foe and key in _FOE_WORDS and value.casefold() == "none"):
            _rub_out(sheet, key)
        elif key in sheet.lists:
            raise Refusal(f"{key} is a list on {sheet.name}'s sheet. Add to it with /list {key}.")
        elif key in ADDED_TO and adds:
            bounds = sheet.meters.get(key) or Bounds(numbers[key].high, numbers[key].low)
            remarks += set_within(sheet, key, sheet.number(key) + _signed(value), bounds)
        elif key in sheet.meters:
            remarks += _write_on_meter(sheet, key, value)
        elif key == "notice" and key not in added and re.match(RATING, value):
            sheet.stats[key] = value
        elif stat := numbers.get(key):
            _rub_out(sheet, stat.replaces)
            sheet.stats[key] = whole_number(key, value, stat.low, stat.high)
        elif foe or key in DICE or not write_meter(sheet, key, value):
            sheet.stats[key] = _read(key, value, foe)
    if len(sheet.stats) > MAX_STATS:
        raise Refusal(f'A sheet holds at most {MAX_STATS} stats. Remove one with key:"".')
    return remarks


def _counts_wounds_apart(sheet: Sheet, words: Mapping[str, str]) -> bool:
    """`wounds:` is another spelling of `hp:`, unless the sheet plainly has both."""
    if "hp" in words or "wounds" in sheet.stats:
        return True
    found = FRACTION.fullmatch(words["wounds"])
    if found and sheet.max_hp is None:
        return found[1] == "0"
    return found is not None and int(found[2]) != sheet.max_hp


def _refill(sheet: Sheet, key: str) -> None:
    if key == "hp":
        sheet.lost = 0
    for meter in sheet.meters.keys() if key == "meters" else sheet.meters.keys() & {key}:
        sheet.stats[meter] = sheet.meters[meter].most


def _signed(typed: str) -> int:
    return int(typed.replace("−", "-"))


def _add_hp(sheet: Sheet, most: int) -> None:
    """Set the maximum HP. The damage taken stays, so the current HP change by as much."""
    if not 1 <= most <= MAX_HP:
        raise Refusal(
            f"That would make {sheet.name}'s maximum HP {most:,}, and it must be from 1 to "
            f"{MAX_HP:,}. For a wound, use /damage."
        )
    sheet.max_hp = most


def _write_on_meter(sheet: Sheet, key: str, typed: str) -> list[str]:
    if _WHOLE.fullmatch(typed):
        return set_within(sheet, key, int(typed), sheet.meters[key])
    if not write_meter(sheet, key, typed):
        raise Refusal(f'{key} is a meter, and takes a number or 1/2. {key}:"" removes it.')
    return []


def _rub_out(sheet: Sheet, key: str) -> None:
    sheet.stats.pop(key, None)
    sheet.meters.pop(key, None)
    sheet.groups.pop(key, None)
    sheet.scores = [score for score in sheet.scores if score != key]


def roll_hp(sheet: Sheet, dice: Dice) -> None:
    """Roll the HP of a sheet that has only dice for them."""
    if sheet.hp_dice and sheet.max_hp is None:
        rolled = parse(sheet.hp_dice).roll(dice, f"{sheet.name}'s HP").total
        sheet.max_hp = max(1, min(MAX_HP, rolled))


def _write_hp(sheet: Sheet, typed: str) -> None:
    """`8` is full health, `3/8` is 3 of 8, and dice are kept to be rolled.

    Damage that the sheet took while it had no HP stays.
    """
    if sheet.max_hp is not None:
        sheet.lost = 0
    sheet.max_hp, sheet.hp_dice, sheet.hp_from_hd = None, "", False
    now, _, full = typed.rpartition("/")
    if _WHOLE.fullmatch(full) and (not now or _WHOLE.fullmatch(now)):
        sheet.max_hp = whole_number("hp", full, 1, MAX_HP)
        if now:
            sheet.lost = sheet.max_hp - whole_number("hp", now, -999, sheet.max_hp)
    elif typed:
        sheet.hp_dice = _dice("hp", typed)


def _dice(key: str, typed: str) -> str:
    try:
        parse(typed)
    except Refusal as refusal:
        raise Refusal(f"{key} takes a number or dice, such as {key}:1d6. {refusal}") from None
    return typed


def _read(key: str, typed: str, foe: bool) -> int | str:
    if key == "hd" and foe and not re.fullmatch(r"[1-9][0-9]?([+-][0-9]{1,2})?", typed):
        raise Refusal(f"hd takes 1 to 99 Hit Dice, such as hd:2 or hd:3+1, not “{typed[:20]}”.")
    if key in _FOE_WORDS and foe:
        if typed.casefold() not in _FOE_WORDS[key]:
            choices = either([*_FOE_WORDS[key], "none"])
            raise Refusal(f"There is no {key} “{typed[:20]}”. Choose {choices}.")
        return typed.casefold()
    if _WHOLE.fullmatch(typed):
        return int(typed)
    takes_dice = key in DICE or (foe and key == "appearing")
    return _dice(key, typed) if takes_dice else typed
