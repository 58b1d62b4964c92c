"""What each name on a sheet is worth, with the game's defaults, derived values and modifiers.

    found = worth(sheet, layout)["str"]
    found.value  # what a roll adds: a number, a score's modifier, or a die such as "d8"
    found.score  # the score behind a modifier, and otherwise None
    work_out("level + 7", sheet, layout)  # any formula that reads the sheet

`layout` is the game's whole `SheetLayout`. These functions pick a crew's or a ship's part of it.
"""

import re
from collections.abc import Mapping
from math import ceil

from soloterm.rules.characters.layout import (
    RATING,
    Amount,
    Layout,
    SheetLayout,
    Slots,
    Trigger,
    formula_name,
    modifier,
)
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.named_values import NamedValue
from soloterm.rules.formulas import BUILT_IN, Formulas, Functions, names_read

DICE_IN_A_FORMULA = re.compile(r"\b[0-9]*d[0-9]+(?:k[hl][0-9]+)?\b")
"""Only the value that something starts at may hold dice."""


def worth(sheet: Sheet, layout: SheetLayout) -> dict[str, NamedValue]:
    """What each key is worth in a roll: a score counts as its modifier, a meter as its value."""
    held = values_of(sheet) | unwritten(sheet, layout)
    values = {key: NamedValue(f"{sheet.name}'s {key}", value) for key, value in held.items()}
    for key, added in modifiers(sheet, layout, held).items():
        values[key] = NamedValue(values[key].source, added, int(held[key]))
    return values


def untrained(values: Mapping[str, NamedValue], layout: Layout) -> dict[str, NamedValue]:
    """Each of the game's skills, as the score that stands in for it."""
    return {skill: values[score] for skill, score in layout.skills.items() if score in values}


def values_of(sheet: Sheet) -> dict[str, int | str]:
    """Everything that is written on the sheet, by key."""
    health = {} if sheet.hp is None else {"hp": sheet.hp, "maxhp": sheet.hp + sheet.lost}
    return {"name": sheet.name, **health, **sheet.stats}


def modifiers(sheet: Sheet, layout: SheetLayout, held: Mapping[str, int | str]) -> dict[str, int]:
    """The modifier of each score among the values `held`."""
    own = layout.of(sheet.kind)
    return {
        key: modifier_for(score, own)
        for key in (*own.scores, *sheet.scores)
        if isinstance(score := held.get(key), int)
        and (key not in sheet.meters or (own.modifier is not None and key in own.scores))
    }


def modifier_for(score: int, layout: Layout) -> int:
    """What a score adds to a roll, on the game's own curve."""
    if layout.modifier is None:
        return modifier(score)
    return _value(layout.modifier, {"score": score}, {**BUILT_IN, **layout.lookups}) or 0


def unwritten(sheet: Sheet, layout: SheetLayout) -> dict[str, int | str]:
    """The values that the game gives the sheet: defaults, slots in use and derived values.

    One whose formula reads a key that the sheet lacks is left out. What is written on the sheet
    wins, as a foe's own toughness does.
    """
    own = layout.of(sheet.kind)
    found: dict[str, int | str] = {
        key: rating.default
        for key, rating in own.ratings.items()
        if rating.default is not None and key not in sheet.stats
    }
    found |= {key: value for key, value in own.code.values(sheet).items() if key not in sheet.stats}
    amounts: dict[str, Amount] = {
        key: number.default for key, number in own.numbers.items() if number.default is not None
    }
    if own.slots:
        amounts[own.slots.name] = slots_used(sheet, own.slots)
    if not (amounts or own.derived):
        return found
    names = _as_numbers(sheet, found)
    for key, amount in (amounts | own.derived).items():
        if key not in sheet.stats and (value := evaluated(amount, names, own)) is not None:
            found[key] = names[formula_name(key)] = value
    return found


def numbers_of(sheet: Sheet, layout: SheetLayout) -> dict[str, int]:
    """The names that a formula reads. A score is itself, and a die is its number of sides.

    `max_hp` and `max_KEY` are the most that HP, a meter and the slots hold.
    """
    own, names = layout.of(sheet.kind), _as_numbers(sheet, unwritten(sheet, layout))
    if own.slots and (most := evaluated(own.slots.max, names, own)) is not None:
        names[f"max_{formula_name(own.slots.name)}"] = most
    return names


def _as_numbers(sheet: Sheet, more: Mapping[str, int | str]) -> dict[str, int]:
    names = {f"max_{formula_name(key)}": bounds.most for key, bounds in sheet.meters.items()}
    if sheet.max_hp is not None:
        names["max_hp"] = sheet.max_hp
    for key, value in {**values_of(sheet), **more}.items():
        number = value if isinstance(value, int) else sides_of(value)
        if number is not None:
            names[formula_name(key)] = number
    return names


def sides_of(value: int | str) -> int | None:
    """8 for the rating `d8`, and None for anything that is not one die."""
    return int(str(value)[1:]) if re.match(RATING, str(value)) else None


def work_out(amount: Amount | None, sheet: Sheet, layout: SheetLayout) -> int | None:
    """A formula's value for this sheet. None if it reads something that the sheet lacks."""
    if not isinstance(amount, str):
        return amount
    return evaluated(amount, numbers_of(sheet, layout), layout.of(sheet.kind))


def evaluated(amount: Amount, names: Mapping[str, int], layout: Layout) -> int | None:
    return amount if isinstance(amount, int) else _value(amount, names, functions_for(layout))


def functions_for(layout: Layout) -> Functions:
    return {**BUILT_IN, **layout.lookups, "modifier": lambda score: modifier_for(score, layout)}


def _value(formula: str, names: Mapping[str, int], functions: Functions) -> int | None:
    try:
        names_read(formula, names, functions)
        return Formulas(functions).value(formula, names)
    except ValueError:  # a missing key, or a division by a value that is 0
        return None


def has_dice(amount: Amount | None) -> bool:
    return isinstance(amount, str) and DICE_IN_A_FORMULA.search(amount) is not None


def slots_used(sheet: Sheet, slots: Slots) -> int:
    return sum(slots_for(item, count, slots) for item, count in sheet.gear.items())


def slots_for(item: str, count: int, slots: Slots) -> int:
    """The slots that so many of an item take. The game's first word that fits its name counts."""

    def listed(by_word: Mapping[str, int]) -> int:
        patterns = {rf"(?i)\b{re.escape(word)}(e?s)?\b": n for word, n in by_word.items()}
        return next((n for pattern, n in patterns.items() if re.search(pattern, item)), 1)

    return listed(slots.sizes) * ceil(count / listed(slots.bundles))


def holding(sheet: Sheet, layout: SheetLayout) -> list[Trigger]:
    """The game's triggers that are true of a living hero's sheet now."""
    own = layout.of(sheet.kind)
    if not own.triggers or sheet.status == "dead":
        return []
    names = numbers_of(sheet, layout)
    return [trigger for trigger in own.triggers if evaluated(trigger.when, names, own)]
