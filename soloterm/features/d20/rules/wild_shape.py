"""A druid in a beast's shape, whose HP, AC, attacks and body are the beast's."""

from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import effects
from soloterm.features.d20.rules.kept import BeastShape
from soloterm.features.d20.shapes import SCORES, Action, Monster
from soloterm.rules.characters.layout import modifier
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.fights.report import Report

NAME = "Wild Shape"
REVERT = Action(
    "Revert", "Leave the beast's shape.", cost="bonus", aim="self", cures=(effects.SHAPED,)
)
_LEVEL_FOR = {"swim": 4, "fly": 8}
_LEVEL_FOR_CHALLENGE = {"0": 2, "1/8": 2, "1/4": 2, "1/2": 4, "1": 8}


def why_not(sheet: Sheet, beast: Monster) -> str:
    """Why this druid cannot take the beast's shape, if they cannot."""
    if beast.type != "beast":
        return f"{beast.name} is no beast."
    if beast.cr not in _LEVEL_FOR_CHALLENGE:
        return f"{beast.name} has challenge {beast.cr}, and {NAME} allows at most 1."
    ways = (level for way, level in _LEVEL_FOR.items() if way in beast.speed)
    needed = max([_LEVEL_FOR_CHALLENGE[beast.cr], *ways])
    return f"{beast.name} needs a druid of level {needed}." * (Figures(sheet).level < needed)


def take(sheet: Sheet, beast: Monster, report: Report) -> None:
    sheet.state[BeastShape] = BeastShape(beast, beast.hp)
    report.say(f"{sheet.name} as {beast.name} has {beast.hp} HP and AC {beast.ac}")
    for trait in (each for each in beast.traits if each.name != "Pack Tactics"):
        report.say(f"Yours to rule, {trait.name}: {trait.text}")


def standing(sheet: Sheet) -> str:
    """`wolf 6/11`, or nothing for a druid in their own shape."""
    beast = effects.beast_of(sheet)
    return f"{beast.name.lower()} {sheet.state[BeastShape].hp}/{beast.hp}" if beast else ""


def lost(sheet: Sheet) -> int:
    """The HP that healing could give back, which in a beast's shape are the beast's."""
    beast = effects.beast_of(sheet)
    return beast.hp - sheet.state[BeastShape].hp if beast else sheet.lost


def soak(sheet: Sheet, amount: int) -> int:
    """Take damage from the beast's HP, and return how much they covered. At 0 the shape ends."""
    if not effects.beast_of(sheet):
        return 0
    shape = sheet.state[BeastShape]
    spent = min(amount, shape.hp)
    shape.hp -= spent
    if not shape.hp:
        effects.cure(sheet, [effects.SHAPED], Report())
    return spent


def difference(sheet: Sheet, score: str) -> int:
    """What the beast's str, dex or con adds to a roll, in place of the druid's own."""
    beast = effects.beast_of(sheet)
    if beast is None or score not in SCORES[:3]:
        return 0
    return modifier(beast.scores[SCORES.index(score)]) - Figures(sheet).modifier(score)


def actions(beast: Monster, attacks_left: int) -> list[Action]:
    """The beast's actions, starting with the next attack of its Multiattack."""
    routine = beast.multiattack[0] if beast.multiattack else ("",)
    due = routine[-attacks_left % len(routine)]
    return [*sorted(beast.actions, key=lambda each: each.name != due), REVERT]
