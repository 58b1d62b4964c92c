"""The keys typed for a sheet: which the rules read, which are only notes, and which are rolled."""

import re
from collections.abc import Mapping

from soloterm.engine.play import Play
from soloterm.rules.characters import stats, upkeep
from soloterm.rules.characters.layout import formula_name
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.fights.state import Fight
from soloterm.rules.fights.system import FightSystem
from soloterm.rules.fights.systems import rules_of, system_stats
from soloterm.rules.names import nearest
from soloterm.story.party.views.party import sheet_layout

USUAL_SCORES = (
    "str", "dex", "con", "int", "wis", "cha", "wil", "pow", "siz", "app", "edu", "luck", "gold",
    "strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma", "willpower",
)  # fmt: skip
"""Numbers that many games roll once, when a hero is made."""
_READ_IN_ANY_GAME = ("class", "style", "state", "appearing", "status", "meters", "wis", "gold")
_DICE = re.compile(r"\(?[0-9]*d[0-9]+[-+*/x()0-9dkhl]*", re.IGNORECASE)
_ONE_DIE = re.compile(r"1?d[0-9]+")


def numbers_of_the_game(play: Play) -> list[str]:
    layout = sheet_layout(play.db)
    return [key for each in (layout, *layout.kinds.values()) for key in each.keys]


def to_roll_once(play: Play, words: Mapping[str, str]) -> dict[str, str]:
    """The scores that are given as dice, such as `str:3d6`.

    A single die stays as a rating, unless the game says that the key holds a number.
    """
    layout = sheet_layout(play.db)
    numbers = set(map(formula_name, (*layout.numbers, *layout.meters)))
    scores = {*USUAL_SCORES, *layout.scores} - set(layout.ratings)
    return {
        key: typed
        for key, typed in words.items()
        if _DICE.fullmatch(typed)
        and (formula_name(key) in numbers or (key in scores and not _ONE_DIE.fullmatch(typed)))
    }


def write_on_foe(play: Play, fight: Fight, sheet: Sheet, words: Mapping[str, str]) -> None:
    upkeep.write(sheet, sheet_layout(play.db), words, rules_of(fight).stats, foe=True)


def try_on_foe(play: Play, fight: Fight, sheet: Sheet, words: Mapping[str, str]) -> None:
    """`write_on_foe` for a preview, in which the scores that would be rolled stay as dice."""
    to_roll = to_roll_once(play, words)
    write_on_foe(play, fight, sheet, {key: words[key] for key in words if key not in to_roll})
    sheet.stats |= to_roll


def with_scores_rolled(play: Play, name: str, words: Mapping[str, str]) -> dict[str, str]:
    rolled = {
        key: str(parse(dice).roll(play.dice, f"{name}'s {key}").total)
        for key, dice in to_roll_once(play, words).items()
    }
    return {**words, **rolled}


def names_a_stat(key: str, typed: str) -> bool:
    """Whether these are dice with a name among them, as in `damage:1d8+str`."""
    return key in ("hp", *stats.DICE) and bool(re.match(r"[0-9d].*[-+*][^\W\d]{2}", typed))


def only_notes(
    play: Play, system: FightSystem, sheet: Sheet, typed: Mapping[str, str], *, foe: bool
) -> list[str]:
    """A remark for the keys that have just been written, and that the rules in play ignore.

    A hero's number is there to be named in rolls, so it gets one only if it looks like a slip.
    """
    in_free_fights = () if system.judges_hits else system_stats()
    read = [*stats.keys_read(system.stats), *system.other_keys, *in_free_fights]
    read += [*_READ_IN_ANY_GAME, *numbers_of_the_game(play), *sheet_layout(play.db).code.keys]
    remarks, notes = [], []
    for key in (upkeep.key_on(sheet, sheet_layout(play.db), each) for each in typed):
        value = sheet.stats.get(key)
        if value is None or key in (*read, *sheet.meters, *USUAL_SCORES, "note"):
            continue
        begun = [each for each in read if len(key) > 2 and each.startswith(key)]
        if begun and system.judges_hits:
            remarks.append(f"the rules read {begun[0]}:, not {key}:")
        elif near := nearest(key, read, 80):
            remarks.append(f"{key}: is only a note, as the rules read {near}:")
        elif isinstance(value, str) and _DICE.fullmatch(value):
            remarks.append(f"{key}:{value} stays dice, which are rolled whenever a roll names it")
        elif isinstance(value, str) or foe or key in system_stats():
            notes.append(f"{key}:")
    if notes:
        are = "is only a note" if len(notes) == 1 else "are only notes"
        remarks.append(f"{', '.join(notes)} {are}, which no rule here reads")
    return remarks
