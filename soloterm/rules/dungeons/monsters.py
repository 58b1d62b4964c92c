"""Which creature is met at a depth, and how many of it. None of this takes a typed face."""

from collections.abc import Sequence

from soloterm.rules.appearing import number_appearing, singular, split_number
from soloterm.rules.dice.source import Dice
from soloterm.rules.dungeons.model import Monster, Thing
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw


def meet(
    known: Sequence[Monster], depth: int, heroes: int, tables: Tables, dice: Dice, label: str
) -> Thing:
    """From the player's table for this level if there is one, and otherwise by Hit Dice."""
    unseen, about = dice.unseen(), ""
    table = tables.get(f"Level {depth} monsters")
    drawn = draw(tables, table.id, unseen) if table else None
    if drawn and drawn.text and not drawn.gap:
        words, _, about = drawn.text.partition(":")
        kind = _read_row(words.strip(), known, depth)
    else:
        kind = suiting(known, depth, dice)
    count = number_appearing(kind.appearing, heroes, unseen)
    text = f"{label}: {numbered(kind.name, count)}"
    if about:
        text += f", {about.strip()}"
    return Thing("monster", text, kind.name, count=count)


def meet_one(known: Sequence[Monster], depth: int, dice: Dice, label: str) -> Thing:
    """A one-of-a-kind foe, which belongs three levels deeper."""
    name = suiting(known, depth + 3, dice).name
    return Thing("monster", f"{label}: {name}", name)


def suiting(known: Sequence[Monster], depth: int, dice: Dice) -> Monster:
    """A creature whose Hit Dice suit the depth, or the nearest that there is."""
    misfit = {each: max(each.hd - depth - 1, depth - 2 - each.hd, 0) for each in known}
    least = min(misfit.values())
    return dice.pick([each for each in misfit if misfit[each] == least])


def numbered(name: str, count: int) -> str:
    return f"{name} ×{count}" if count > 1 else name


def _read_row(words: str, known: Sequence[Monster], depth: int) -> Monster:
    """A row such as `2d4 goblins`. With no number, a known foe has its own."""
    number, name = split_number(words)
    usual = {each.name: each.appearing for each in known}
    name = singular(name, usual) or name
    return Monster(name, depth, number or usual.get(name, "1"))
