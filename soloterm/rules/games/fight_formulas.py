"""The formulas of a game's fights, which read sheets and may roll dice, and their checks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from soloterm.rules.characters.layout import SheetLayout, formula_name
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.upkeep import first_meter
from soloterm.rules.characters.values import functions_for, numbers_of, sides_of
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.formulas import Formulas
from soloterm.rules.games.check_rolls import CheckRules, Rolled
from soloterm.rules.games.check_schema import Input
from soloterm.rules.games.fight_schema import FightsSection
from soloterm.rules.games.procedures import functions_of
from soloterm.rules.games.schema import GameFile
from soloterm.rules.records import Attempt

_DICE = re.compile(r"\b[0-9]*d[0-9]+(?:k[hl][0-9]+)?\b(?:!(?!=))?")
_PLAIN_DIE = re.compile(r"d[0-9]+(?![0-9!])")
_PAIR = re.compile(r"1?(d[0-9]+) ?\+ ?1?(d[0-9]+)")


@lru_cache(maxsize=1024)
def with_dice_named(formula: str) -> tuple[str, dict[str, str]]:
    """The formula with a name in place of each roll in it, and the dice of each such name."""
    rolls: dict[str, str] = {}

    def named(found: re.Match[str]) -> str:
        rolls[name := f"_{len(rolls)}"] = found[0]
        return name

    return _DICE.sub(named, formula), rolls


@dataclass
class Scope:
    """What a formula can read: the `given` names, a sheet's keys, and those of `others`.

    `others` holds sheets by the start of their names, such as `target_`. With `dice`, a key that
    holds dice is rolled, and `rolled` gathers each roll in words.
    """

    sheet: Sheet
    given: Mapping[str, int | str]
    others: Mapping[str, Sheet] = field(default_factory=dict)
    dice: Dice | None = None
    purpose: str = ""
    rolled: list[tuple[str, str]] = field(default_factory=list)
    explodes: bool = False
    read: dict[str, int] = field(default_factory=dict)
    """Gathers each key that was read from a sheet, with its value."""

    def place_of(self, name: str) -> tuple[Sheet, str]:
        """The sheet and the key that a name such as `target_armour` stands for."""
        for start, other in self.others.items():
            if name.startswith(start):
                return other, name.removeprefix(start)
        return self.sheet, name


class FightFormulas:
    """Works out one game's formulas and checks for those in a fight."""

    def __init__(self, game: GameFile, layout: SheetLayout) -> None:
        assert game.fights
        self.section: FightsSection = game.fights
        self.layout = layout
        self.functions = {**functions_of(game), **functions_for(layout)}
        self.checks = {key: CheckRules(game, key) for key in game.checks}
        self._formulas = Formulas(self.functions)
        self.conditions = set(map(formula_name, self.section.conditions))
        self._flags = self.conditions | {k for k, n in self.section.defaults.items() if n == 0}
        self._ratings = {formula_name(key): each.default for key, each in layout.ratings.items()}
        self._filled = {track.key for track in self.section.tracks if track.fills}

    def value(self, formula: str, scope: Scope) -> int:
        """Only the dice that the formula comes to are rolled."""
        if formula.isdecimal():
            return int(formula)
        text, rolls = with_dice_named(formula)
        try:
            return self._formulas.value(text, _Names(self, scope, rolls))
        except ValueError as error:
            cause = str(error).replace(text, formula)
            raise Refusal(f"A formula in this game's fight rules fails: {cause}.") from None

    def on_sheet(self, sheet: Sheet, name: str) -> int | str | None:
        """What is written on the sheet, or else what the game gives a sheet that lacks it."""
        if name in ("hp", "max_hp"):  # with no HP, damage is only counted and some always remain
            return 1 if sheet.max_hp is None else sheet.hp if name == "hp" else sheet.max_hp
        key = key_on(sheet, name)
        if name in self._flags and name in (formula_name(c.name) for c in sheet.conditions):
            return 1 if name in self.conditions else sheet.stats.get(key) or 1
        if key in sheet.stats:
            return sheet.stats[key]
        if name in self.section.defaults:
            return self.section.defaults[name]
        if (number := self.layout.numbers.get(name)) and isinstance(number.default, int):
            return number.default
        if (die := self._ratings.get(name)) is not None:
            return die
        if name in self._filled and (meter := first_meter(sheet, self.layout, key)):
            return meter[0]
        return numbers_of(sheet, self.layout).get(name, 0 if name in self.conditions else None)

    def needed(self, sheet: Sheet, name: str) -> int | str:
        if (found := self.on_sheet(sheet, name)) is None:
            raise Refusal(f"{sheet.name} has no {name}. Give {name}:N with /hero or /foe.")
        return found

    def roll(self, notation: str, scope: Scope) -> int:
        assert scope.dice
        pair = _PAIR.fullmatch(notation) if self.section.paired_dice == "highest" else None
        parts = pair.groups() if pair else [notation]
        if scope.explodes:
            parts = [_PLAIN_DIE.sub(r"\g<0>!", each) for each in parts]
        rolls = [parse(each).roll(scope.dice, scope.purpose) for each in parts]
        scope.rolled.append((notation, " or ".join(roll.working for roll in rolls)))
        return max(roll.total for roll in rolls)

    def attempt(
        self, check: str, inputs: Mapping[str, str], scope: Scope, roller: Sheet | None = None
    ) -> Attempt:
        """Inputs that the fight leaves out are read from their `key`, or take their defaults.

        The `roller` is whose keys those are, if the scope's own sheet is someone else's.
        """
        rules, given = self.checks[check], {}
        own = Scope(roller, scope.given) if roller else scope
        for name, declared in rules.section.inputs.items():
            if name in inputs:
                given[name] = self._input(declared, inputs[name], scope)
            elif declared.key:
                given[name] = self._input(declared, formula_name(declared.key), own)
        return rules.attempt(given)

    def _input(self, declared: Input, formula: str, scope: Scope) -> int:
        """A formula that is only a key is read as /check would read it."""
        if formula.isidentifier() and formula not in scope.given:
            sheet, key = scope.place_of(formula)
            found = self.on_sheet(sheet, key)
            if found is None:
                is_listed = key in map(formula_name, declared.keys)
                stand_in = declared.default if declared.key else None
                if (stand_in := declared.untrained if is_listed else stand_in) is not None:
                    return stand_in
            elif isinstance(found, int):
                return found
            elif declared.reads != "die":
                raise Refusal(f"{sheet.name}'s {key} is “{found}”, and the fight needs a number.")
        return self.value(formula, scope)

    def stats_used(self, inputs: Mapping[str, str], scope: Scope) -> str:
        """The keys of a sheet that a check's inputs come from, such as `hunt 2` or `dex +1`."""
        used = []
        for formula in inputs.values():
            reading = replace(scope, dice=None, read={})
            try:
                value = self.value(formula, reading)
            except Refusal:  # an untrained key, or one that the attack itself will ask for
                continue
            read = {key: own for key, own in reading.read.items() if own or key not in self._flags}
            same = [key for key, own in read.items() if own == value]
            if same and self._flags.isdisjoint(read):
                used.append(f"{same[0]} {value}")
            elif read:
                used.append(f"{' and '.join(read)} {value:+}")
        return ", ".join(used).replace("_", " ")


def key_on(sheet: Sheet, name: str) -> str:
    """The key that a formula's name stands for, as the sheet spells it."""
    if name in sheet.stats or "_" not in name:
        return name
    return next((key for key in sheet.stats if formula_name(key) == name), name)


def faces_of(rolled: Rolled) -> str:
    """A check's dice, after its total where that says more: `8 (3, 4)`."""
    dice = (die for pool in rolled.pools.values() for die in pool.dice)
    faces = ", ".join("+".join(map(str, die)) for die in dice) or "no dice"
    is_plain = rolled.total is None or faces == str(rolled.total)
    return faces if is_plain else f"{rolled.total} ({faces})"


class _Names(dict[str, int]):
    """Looks each name up when a formula first reads it."""

    def __init__(self, formulas: FightFormulas, scope: Scope, rolls: Mapping[str, str]) -> None:
        self._formulas, self._scope, self._rolls = formulas, scope, rolls

    def __missing__(self, name: str) -> int:
        scope, sheet, key = self._scope, self._scope.sheet, name
        found = self._rolls.get(name, scope.given.get(name))
        if found is None:
            sheet, key = scope.place_of(name)
            found = self._formulas.needed(sheet, key)
            if isinstance(found, int):
                scope.read[key] = found
        if isinstance(found, str):
            number = self._formulas.roll(found, scope) if scope.dice else sides_of(found)
            if number is None:
                raise Refusal(f"{sheet.name}'s {key} is “{found}”, and the fight needs a number.")
            found = number
        self[name] = found
        return found
