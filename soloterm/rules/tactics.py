"""What a foe tries: five styles by four states, and the One Page keep-or-change tactics."""

from soloterm.rules.dice.source import Dice
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import Drawn, draw, need

STYLES = ("cowardly", "brute", "sneaky", "disciplined", "mindless")
STATES = ("fresh", "hurt", "badly-hurt", "alone")

IMPLIED_AIMS = {
    "press": "opponent",
    "weakest": "weakest",
    "weak-target": "weakest",
    "rear": "rear",
} | dict.fromkeys(("nearest", "reckless", "role"), "unknown")
"""Moves that say whom they are aimed at."""

NEED_TARGETS = ("flank", "trick", "grab", "hold", "berserk", "focus")
"""Moves that take a target from the style's list."""

ATTACKS = (*IMPLIED_AIMS, "flank", "berserk", "focus", "lash-out")
"""Moves that call for an attack roll."""


def state(hp: int | None, full: int | None, alone: bool) -> str:
    """Fresh above two thirds of full health, hurt above one third. Being left alone outranks it."""
    if alone:
        return "alone"
    if hp is None or full is None or hp * 3 > full * 2:
        return "fresh"
    return "hurt" if hp * 3 > full else "badly-hurt"


def style_move(tables: Tables, style: str, state: str, dice: Dice) -> Drawn:
    """The d8 for a style in a state."""
    return draw(tables, f"tactics/{style}-{state}", dice)


def meaning(tables: Tables, move: str, lead: str = "") -> str:
    """The line that explains a move, after `lead`, or nothing if the move has none."""
    rows = need(tables, "tactics/moves").rows
    return next((lead + row.text for row in rows if move and row.id == move), "")


def aim(tables: Tables, style: str, move: str, dice: Dice) -> Drawn:
    """Whom a move is aimed at: its own sort of target, or one picked from the style's list."""
    if move in NEED_TARGETS:
        picked = draw(tables, f"tactics/{style}-targets", dice.unseen())
        return Drawn(picked.total, picked.text, picked.id or "unknown")
    return Drawn(0, "", IMPLIED_AIMS.get(move, ""))


def one_page(tables: Tables, last: Drawn | None, dice: Dice) -> tuple[Drawn, str]:
    """A tactic, and how it came about. After the first, a d6 of 1-4 keeps the last one."""
    if last is None:
        tactic = draw(tables, "one-page/tactics", dice)
        return tactic, f"first tactic · {tactic.total}"
    change = dice.roll(6, "keeping the tactic")
    if change <= 4:
        return Drawn(change, last.text, last.id), f"same tactic · {change}"
    tactic = draw(tables, "one-page/tactics", dice)
    return tactic, f"new tactic · {change}, {tactic.total}"
