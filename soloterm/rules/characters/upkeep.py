"""Changing a sheet by its game's rules: starting it, writing on it, and what follows from that."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext

from soloterm.rules.characters import stats
from soloterm.rules.characters.layout import (
    MAX_METER,
    USUAL_STEPS,
    Amount,
    Layout,
    SheetLayout,
    Trigger,
    formula_name,
)
from soloterm.rules.characters.sheet import Bounds, Sheet, Stat
from soloterm.rules.characters.values import (
    DICE_IN_A_FORMULA,
    has_dice,
    sides_of,
    unwritten,
    work_out,
)
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either, quoted
from soloterm.rules.text import shorten


def key_on(sheet: Sheet, layout: SheetLayout, typed: str) -> str:
    """The key as the sheet or the game spells it, so that `library_use` means `library use`."""
    if typed.casefold() in sheet.stats:
        return typed.casefold()
    known, wanted = (*sheet.stats, *layout.of(sheet.kind).keys), formula_name(typed)
    return next((key for key in known if formula_name(key) == wanted), typed.casefold())


def write(
    sheet: Sheet,
    layout: SheetLayout,
    words: Mapping[str, str],
    added: Mapping[str, Stat],
    *,
    foe: bool = False,
) -> list[str]:
    """`write_stats`, by the game's rules. HP and meters whose most is a formula follow.

    A foe is not held to a hero's bounds, and has only the HP that it is given.
    """
    own, plain = layout.of(sheet.kind), {}
    words = {key_on(sheet, layout, key): typed for key, typed in words.items()}
    bounds = {
        key: Stat(-MAX_METER, MAX_METER) if foe else Stat(number.min, number.max)
        for key, number in own.numbers.items()
    }
    by_code = nullcontext() if foe else own.code.following(sheet, words)
    with by_code, following(sheet, layout, apart_from=["hp"] if foe else []) as given:
        for key, typed in words.items():
            if typed and not foe:
                refuse_if_worked_out(own, key)
            if typed and key in own.ratings:
                sheet.stats[key] = _rating(key, typed, own.ratings[key].steps)
            else:
                plain[key] = typed
            if not typed.startswith(("+", "-")) and (key == "hp" or "/" in typed):
                given.update([] if typed == stats.FULL else [key])
        return stats.write_stats(sheet, plain, {**added, **bounds}, foe=foe)


def worked_out(layout: Layout) -> list[str]:
    """The keys that the player cannot set."""
    return [*layout.derived, *([layout.slots.name] if layout.slots else [])]


def refuse_if_worked_out(layout: Layout, key: str) -> None:
    if key in worked_out(layout):
        how = layout.derived.get(key, "the gear that is carried")
        raise Refusal(f"{key} is worked out from {how}, so it cannot be changed by itself.")


def _rating(key: str, typed: str, steps: Iterable[int]) -> int | str:
    allowed = {str(die_of(sides)): die_of(sides) for sides in steps}
    die = re.sub(r"^1?d|^(?=[1-9])", "d", typed.lower())
    if die not in allowed:
        raise Refusal(f"{key} takes {either(list(allowed), 20)}, not “{shorten(typed, 20)}”.")
    return allowed[die]


def die_of(sides: int) -> int | str:
    """A rating as a sheet holds it. One that has run out is 0."""
    return f"d{sides}" if sides else 0


def steps_of(sheet: Sheet, layout: SheetLayout, key: str) -> tuple[int, ...]:
    """The dice that a rating can be, or nothing for a key that is no rating."""
    if rating := layout.of(sheet.kind).ratings.get(key):
        return rating.steps
    is_a_rating = sides_of(sheet.text(key)) in USUAL_STEPS and key not in (*stats.DICE, "weapon")
    return USUAL_STEPS if is_a_rating else ()


def _limits(sheet: Sheet, layout: SheetLayout) -> dict[str, int | None]:
    own = layout.of(sheet.kind)
    amounts = {"hp": own.hp} | {key: meter.max for key, meter in own.meters.items()}
    return {
        key: work_out(amount, sheet, layout)
        for key, amount in amounts.items()
        if isinstance(amount, str) and not has_dice(amount)
    }


@contextmanager
def following(
    sheet: Sheet, layout: SheetLayout, apart_from: Iterable[str] = ()
) -> Iterator[set[str]]:
    """Around a change: each most that is a formula moves by as much as its formula does.

    So a most that the player has raised by hand keeps its lead. Keys that are added to the set
    which this yields stay as they are.
    """
    before, given = _limits(sheet, layout), set(apart_from)
    yield given
    for key, now in _limits(sheet, layout).items():
        was = before[key]
        if now is None or now == was or key in given:
            continue
        if key == "hp" and (was is None) == (sheet.max_hp is None):
            sheet.max_hp = max(1, min(stats.MAX_HP, (sheet.max_hp or 0) + now - (was or 0)))
        elif key in sheet.meters and was is not None:
            least = sheet.meters[key].least
            most = max(least, min(MAX_METER, sheet.meters[key].most + now - was))
            sheet.meters[key] = Bounds(most, least)
            sheet.stats[key] = min(sheet.number(key), most)
        elif key != "hp" and was is None:
            give_meters(sheet, layout, [key])


def first_meter(sheet: Sheet, layout: SheetLayout, key: str) -> tuple[int, Bounds] | None:
    """The value and bounds that one of the game's meters would have, if no dice are needed."""
    meter = layout.of(sheet.kind).meters.get(key)
    if meter is None:
        return None
    most = work_out(meter.max, sheet, layout)
    if most is None and meter.max is not None:
        return None
    value = sheet.stats.get(key)
    if value is None:
        value = most if meter.start is None else work_out(meter.start, sheet, layout)
        if value is not None:
            value = max(meter.min, value if most is None else min(value, most))
    if not isinstance(value, int):
        return None
    return value, Bounds(value if most is None else max(most, value), min(meter.min, value))


def give_meters(sheet: Sheet, layout: SheetLayout, keys: Iterable[str]) -> None:
    """Give the sheet those of the game's meters that it lacks, among `keys`."""
    for key in keys:
        if key not in sheet.meters and (first := first_meter(sheet, layout, key)):
            sheet.stats[key], sheet.meters[key] = first


def _starts(sheet: Sheet, layout: Layout) -> dict[str, Amount]:
    """What the game starts a sheet with and this one lacks, in the order that it is rolled."""
    starts = {key: part.start for key, part in (layout.numbers | layout.meters).items()}
    if sheet.max_hp is None and not sheet.hp_dice:
        starts["hp"] = layout.hp
    return {k: start for k, start in starts.items() if start is not None and k not in sheet.stats}


def to_roll(sheet: Sheet, layout: SheetLayout) -> dict[str, str]:
    """The dice that `start` would roll, by key."""
    starts = _starts(sheet, layout.of(sheet.kind))
    return {key: str(amount) for key, amount in starts.items() if has_dice(amount)}


def start(sheet: Sheet, layout: SheetLayout, dice: Dice | None) -> None:
    """Give the sheet whatever a new one has and it lacks. With no `dice`, nothing is rolled."""
    own = layout.of(sheet.kind)
    for key, rating in own.ratings.items():
        if rating.start is not None:
            sheet.stats.setdefault(key, rating.start)
    for key, amount in _starts(sheet, own).items():
        if has_dice(amount) and dice:
            amount = _rolled(str(amount), dice, f"{sheet.name}'s {'HP' if key == 'hp' else key}")
        value = None if has_dice(amount) else work_out(amount, sheet, layout)
        if value is None:
            continue
        if key == "hp":
            sheet.max_hp = max(1, min(stats.MAX_HP, value))
        else:
            part = own.numbers.get(key) or own.meters[key]
            most = work_out(part.max, sheet, layout)
            sheet.stats[key] = Bounds(MAX_METER if most is None else most, part.min).nearest(value)
            give_meters(sheet, layout, [key])
    give_meters(sheet, layout, own.meters)


def _rolled(formula: str, dice: Dice, purpose: str) -> str:
    """The formula, with a total in place of each roll in it."""
    return DICE_IN_A_FORMULA.sub(
        lambda found: str(parse(found[0]).roll(dice, purpose).total), formula
    )


def fill_in(
    sheet: Sheet, layout: SheetLayout, words: Mapping[str, str], added: Mapping[str, Stat]
) -> list[str]:
    """`write` for the words of /hero, which also start any of the game's meters that they name."""
    own = layout.of(sheet.kind)
    words = {key_on(sheet, layout, key): typed for key, typed in words.items()}
    named = [key for key in own.meters if key in words]
    for key in named:
        if own.meters[key].max is None and words[key].isdecimal() and int(words[key]):
            words[key] = f"{int(words[key])}/{int(words[key])}"  # it is full, as hp:8 is
    remarks = write(sheet, layout, {k: v for k, v in words.items() if k not in named}, added)
    give_meters(sheet, layout, named)
    remarks += write(sheet, layout, {key: words[key] for key in named}, added)
    for key in named:
        if isinstance(sheet.stats.get(key), str):
            raise Refusal(f"{key} is a meter, and takes a number or 1/2.")
    give_meters(sheet, layout, [key for key in named if words[key]])
    return remarks


def offer_line(trigger: Trigger, sheet: Sheet, layout: SheetLayout) -> str:
    """The line that a trigger offers. It is empty if there is none, or if it would do nothing."""
    if trigger.line:
        return trigger.line.replace("{name}", quoted(sheet.name))
    own, held, words = layout.of(sheet.kind), unwritten(sheet, layout) | sheet.stats, []
    for key, amount in trigger.set.items():
        value = work_out(amount, sheet, layout)
        if value is None:
            return ""
        if key in own.numbers:
            value = Bounds(own.numbers[key].max, own.numbers[key].min).nearest(value)
        if key == "hp":
            if sheet.max_hp is not None and (value := min(value, sheet.max_hp)) != sheet.hp:
                words.append(f"hp:{value}/{sheet.max_hp}")
        elif key in sheet.meters and own.meters.get(key) and own.meters[key].max is None:
            if (value := sheet.meters[key].nearest(value)) != held[key]:
                words.append(f"{formula_name(key)}:{value}/{sheet.meters[key].most}")
        elif (sheet.meters[key].nearest(value) if key in sheet.meters else value) != held.get(key):
            words.append(f"{formula_name(key)}:{value}")
    return " ".join(["/hero", quoted(sheet.name), *words]) if words else ""
