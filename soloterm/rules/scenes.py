"""A scene's objective, and the chance that it does not begin as expected."""

from soloterm.rules.answer import Answer
from soloterm.rules.dice.source import Dice
from soloterm.rules.oracles.open_questions import draw_card
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw, read

OBJECTIVES = ("conflict", "exploration", "challenge", "social", "travel", "rest")


def roll_objective(dice: Dice, tables: Tables) -> Answer:
    """What kind of scene this is."""
    face = dice.roll(6, "the scene's objective")
    return Answer(read(tables, "one-page/objectives", face, dice).text, (OBJECTIVES[face - 1],))


def alter_scene(objective: str, deck: list[str], dice: Dice, tables: Tables) -> Answer:
    """No outcomes if the scene starts as expected; otherwise `altered`, how, and what follows."""
    if dice.roll(6, "an altered scene") < 6:
        return Answer("As expected")
    how = draw(tables, "one-page/alterations", dice)
    if how.id == "interrupted":
        detail = draw_card(deck, dice, tables)
    elif how.id == "new-objective":
        detail = roll_objective(dice, tables)
        while detail.outcomes == (objective,):
            detail = roll_objective(dice, tables)
    elif how.id == "difficulty-changed":
        difficulty = draw(tables, "one-page/difficulty", dice)
        detail = Answer(difficulty.text, (difficulty.id,))
    else:
        return Answer(how.text, ("altered", how.id))
    outcomes = ("altered", how.id, *detail.outcomes)
    return Answer(f"{how.text} — {detail.text}", outcomes, note=detail.note)
