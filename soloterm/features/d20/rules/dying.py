"""Temporary HP, falling, death saves and first aid."""

from dataclasses import dataclass

from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules.effects import CONCENTRATING, has
from soloterm.features.d20.rules.rolls import D20Test
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Line, Report

TEMP = "temp"
"""The stat that holds temporary HP."""
SAVE_TARGET = 10
FIRST_AID_TARGET = 10
SAVES_TO_SETTLE = 3


@dataclass(slots=True)
class DeathSaves:
    """A hero's saves since they last fell."""

    successes: int = 0
    failures: int = 0
    stable: bool = False
    was_tended: bool = False
    """Whether someone has tried first aid since their last save."""


def is_dying(sheet: Sheet) -> bool:
    return sheet.status == "unconscious" and not sheet.state[DeathSaves].stable


def temporary_hp(sheet: Sheet) -> int:
    return max(0, sheet.number(TEMP))


def grant_temporary_hp(sheet: Sheet, amount: int, report: Report) -> None:
    """Temporary HP never add up: the higher amount stays. An amount of 0 removes them."""
    if sheet.status == "dead":
        raise Refusal(f"{sheet.name} is dead.")
    if 0 < amount <= temporary_hp(sheet):
        report.say(f"{sheet.name} keeps {temporary_hp(sheet)} temporary HP, as they do not add up")
    else:
        set_temporary_hp(sheet, amount)
        report.say(f"{sheet.name} has {amount or 'no'} temporary HP")


def set_temporary_hp(sheet: Sheet, amount: int) -> None:
    if amount:
        sheet.stats[TEMP] = amount
    else:
        sheet.stats.pop(TEMP, None)


def fall(sheet: Sheet, max_hp: int) -> None:
    """A hero is at 0 HP. Damage past it kills if it is their full HP, or fails a save if down."""
    beyond, sheet.lost = sheet.lost - max_hp, max_hp
    if beyond >= max_hp:
        _leave_saves(sheet, dead=True)
    elif sheet.status != "unconscious":
        sheet.status, sheet.state[DeathSaves] = "unconscious", DeathSaves()
        ended = (CONCENTRATING, "prone")  # anyone who is unconscious counts as prone
        sheet.conditions = [c for c in sheet.conditions if c.name.casefold() not in ended]
    elif beyond:
        _fail(sheet, 1)


def death_save(sheet: Sheet, dice: Dice, report: Report) -> None:
    """A save of 10 or more, with no score. A 1 is two failures, and a 20 brings 1 HP back."""
    _require_dying(sheet)
    saves = sheet.state[DeathSaves]
    figures = Figures(sheet)
    test = D20Test(sheet, bonus=figures.proficiency * has(sheet, "Diamond Soul"))
    face, report.total, working = test.throw(dice, f"{sheet.name}'s death save", report)
    is_made = face == 20 or (face > 1 and report.total >= SAVE_TARGET)
    result, saves.was_tended = "success" if is_made else "failure", False
    if face == 20:
        _leave_saves(sheet, dead=False)
        sheet.lost = (sheet.max_hp or 1) - 1
    elif not is_made:
        _fail(sheet, 2 if face == 1 else 1)
    elif saves.successes + 1 < SAVES_TO_SETTLE:
        saves.successes += 1
    else:
        sheet.state[DeathSaves] = DeathSaves(stable=True)
    standing = {"up": "up with 1 HP", "dead": "dead"}.get(sheet.status) or saves_in_words(sheet)
    working += f" ({test.causes})" * bool(test.causes)
    report.add(Line(f"{sheet.name}'s death save", working, result, f" · {standing}"), result)
    if not is_dying(sheet):
        report.outcomes.append("stable" if sheet.status == "unconscious" else sheet.status)


def stabilise(sheet: Sheet, report: Report) -> None:
    _require_dying(sheet)
    sheet.state[DeathSaves] = DeathSaves(stable=True)
    report.say(f"{sheet.name} is stable", "stable")


def first_aid(sheet: Sheet, helper: Sheet, dice: Dice, report: Report) -> None:
    """The helper's d20 and `medicine`, or else wis, stabilises on 10 or more."""
    _require_dying(sheet)
    if helper.status != "up":
        raise Refusal(f"{helper.name} is {helper.status}, and cannot help.")
    test = medicine_check(helper)
    _, report.total, working = test.throw(dice, f"{helper.name}'s first aid", report)
    sheet.state[DeathSaves].was_tended = True
    result = "success" if report.total >= FIRST_AID_TARGET else "failure"
    working += f" vs {FIRST_AID_TARGET}" + f" ({test.causes})" * bool(test.causes)
    report.add(Line(f"{helper.name} tends {sheet.name}", working, result), result)
    if result == "success":
        stabilise(sheet, report)


def medicine_check(helper: Sheet) -> D20Test:
    return D20Test(helper, "wis", "check", Figures(helper).skill("medicine"))


def saves_in_words(sheet: Sheet) -> str:
    saves = sheet.state[DeathSaves]
    return "stable" if saves.stable else f"{saves.successes} saved, {saves.failures} failed"


def _fail(sheet: Sheet, times: int) -> None:
    saves = sheet.state[DeathSaves]
    saves.stable = False
    saves.failures += times
    if saves.failures >= SAVES_TO_SETTLE:
        _leave_saves(sheet, dead=True)


def _leave_saves(sheet: Sheet, dead: bool) -> None:
    sheet.status, sheet.state[DeathSaves] = "dead" if dead else "up", DeathSaves()


def _require_dying(sheet: Sheet) -> None:
    if not is_dying(sheet):
        standing = "stable" if sheet.status == "unconscious" else sheet.status
        raise Refusal(f"{sheet.name} is not dying ({standing}).")
