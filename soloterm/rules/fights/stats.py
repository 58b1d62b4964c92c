"""Reads a player's `key:value` words onto a sheet."""

import re
from collections.abc import Mapping
from typing import cast

from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.sheet import Sheet
from soloterm.rules.tactics import STYLES

MAX_HP = 99_999
MAX_STATS = 60
MAX_WORDS = 200

NUMBERS = {
    "ac": (-99, 99),
    "aac": (-99, 99),
    "level": (0, 999),
    "bonus": (-99, 99),
    "notice": (-6, 6),
    "xp": (0, 999_999_999),
    "defense": (0, 99),
    "energy": (0, 99),
    "fate": (0, 99),
    "physique": (-99, 99),
    "critical": (1, 99),
}
DICE = ("damage", "init", "attack")
KEYS = ("hp", "hd", "class", "style", *DICE, *NUMBERS)

_SPELLINGS = {"defence": "defense", "wounds": "hp", "initiative": "init"}
_WHOLE = re.compile(r"[+-]?[0-9]{1,12}")


def whole_number(key: str, typed: str, low: int, high: int) -> int:
    """The number typed for `key`, within its bounds."""
    typed = typed.replace("−", "-")
    if not (_WHOLE.fullmatch(typed) and low <= int(typed) <= high):
        raise Refusal(f"{key} takes a whole number from {low} to {high:,}, not “{typed[:20]}”.")
    return int(typed)


def write_stats(sheet: Sheet, words: Mapping[str, str], *, foe: bool = False) -> None:
    """Set each stat, or rub it out if its value is empty. HP dice wait for `roll_hp`."""
    for typed_key, value in words.items():
        key = _SPELLINGS.get(typed_key.casefold(), typed_key.casefold())
        if len(key) > MAX_WORDS or len(value) > MAX_WORDS:
            raise Refusal(f"A stat holds at most {MAX_WORDS} characters. /note takes longer text.")
        if key == "hp":
            _write_hp(sheet, value)
        elif not value or (foe and (key, value.casefold()) == ("style", "none")):
            sheet.stats.pop(key, None)
        else:
            sheet.stats.pop({"ac": "aac", "aac": "ac"}.get(key, ""), None)
            sheet.stats[key] = _read(key, value, foe)
    if len(sheet.stats) > MAX_STATS:
        raise Refusal(f'A sheet holds at most {MAX_STATS} stats. Rub one out with key:"".')


def roll_hp(sheet: Sheet, dice: Dice, *, foe: bool = False) -> None:
    """Roll the HP of a sheet that has dice for them, or a d6 for each of a foe's Hit Dice."""
    if sheet.max_hp is not None:
        return
    if foe and not sheet.hp_dice and "hd" in sheet.stats:
        sheet.hp_dice = re.sub(r"^\d+", r"\g<0>d6", sheet.text("hd"))
    if sheet.hp_dice:
        rolled = parse(sheet.hp_dice).roll(dice, f"{sheet.name}'s HP").total
        sheet.max_hp = max(1, min(MAX_HP, rolled))


def values_of(sheet: Sheet) -> dict[str, int | str]:
    """Everything on the sheet that a macro can use, by key."""
    health = {} if sheet.hp is None else {"hp": sheet.hp, "maxhp": cast(int, sheet.max_hp)}
    return {"name": sheet.name, **health, **sheet.stats}


def _write_hp(sheet: Sheet, typed: str) -> None:
    """`8` is full health, `3/8` is 3 of 8, and dice are kept to be rolled."""
    sheet.max_hp, sheet.hp_dice, sheet.lost = None, "", 0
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
    if key in NUMBERS:
        return whole_number(key, typed, *NUMBERS[key])
    if key == "hd" and foe and not re.fullmatch(r"[1-9][0-9]?([+-][0-9]{1,2})?", typed):
        raise Refusal(f"hd takes 1 to 99 Hit Dice, such as hd:2 or hd:3+1, not “{typed[:20]}”.")
    if key == "style" and foe:
        if typed.casefold() not in STYLES:
            raise Refusal(f"There is no style “{typed[:20]}”. Choose {', '.join(STYLES)} or none.")
        return typed.casefold()
    if _WHOLE.fullmatch(typed):
        return int(typed)
    return _dice(key, typed) if key in DICE else typed
