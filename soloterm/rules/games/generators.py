"""Rolling a generator's fields, each after the fields that it depends on."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.formulas import Formulas, Functions
from soloterm.rules.games.generator_schema import NAME, Generator, Recipe, Way
from soloterm.rules.names import either, name_key
from soloterm.rules.tables.model import Row, Table, TableIndex, Tables
from soloterm.rules.tables.rolling import read
from soloterm.rules.tables.templates import is_dice, literal
from soloterm.rules.text import shorten

Values = dict[str, str]
_BLANK = re.compile(r"(?<!\\)\{(?!d\d[\w-]*\}|df\})([a-z][a-z0-9_-]*)\}")
_WORD = re.compile(r"[A-Za-z_]\w*")
_WHOLE = re.compile(r"[-+]?[0-9]{1,9}")


def completed(generator_id: str, generator: Generator, base: Generator | None = None) -> Generator:
    """The generator with its title and kind, and with all that it takes from the one it is like."""
    base = base or generator
    whole: dict[str, object] = {
        "title": generator.title or generator_id.replace("-", " ").capitalize(),
        "kind": None if generator.of else generator.kind or base.kind or generator_id,
        "fields": base.fields | generator.fields,
    }
    if generator.like == generator_id:
        whole["title"] = generator.title or base.title
        whole |= {"about": generator.about or base.about, "also": generator.also or base.also}
    return generator.model_copy(update=whole)


def in_formulas(key: str) -> str:
    return key.replace("-", "_")


def formulas_in(way: Way) -> Iterator[str]:
    yield from filter(None, [way.formula, getattr(way, "when", None)])


def texts_in(way: Way) -> Iterator[str]:
    yield from filter(None, [way.text, *(way.one_of or ())])


def needs(generator: Generator, key: str) -> list[str]:
    """The fields that this one reads."""
    recipe, keys = generator.fields[key], {in_formulas(each): each for each in generator.fields}
    found = [recipe.by] if recipe.by else []
    for way in recipe.ways():
        found += _BLANK.findall(" ".join([way.dice or "", *texts_in(way)]))
        found += (keys[w] for w in _WORD.findall(" ".join(formulas_in(way))) if w in keys)
    return list(dict.fromkeys(found))


def in_order(generator: Generator) -> list[str]:
    """The fields as written, but each after those that it reads. Refuses a loop or a stray name."""
    graph = {key: needs(generator, key) for key in generator.fields}
    for key, needed in graph.items():
        if unknown := [each for each in needed if each not in graph]:
            raise Refusal(
                f"{key} reads {unknown[0]}, and there is no such field. "
                f"Choose {either(list(graph))}."
            )
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        loop = " → ".join(error.args[1][::-1])
        raise Refusal(f"These fields need each other in a loop: {loop}.") from None
    order: list[str] = []

    def place(key: str) -> None:
        if key not in order:
            for needed in graph[key]:
                place(needed)
            order.append(key)

    for key in graph:
        place(key)
    return order


def head(value: str) -> str:
    """What other fields read of a value: `Tower` of `Tower — a lookout with no door`."""
    return value.partition(" — ")[0]


def choices(generator: Generator, key: str) -> list[str]:
    """The values that a field is known to take, for completion and for words with no key."""
    if generator.fields[key].choices:
        return generator.fields[key].choices
    listed = [each for way in generator.fields[key].ways() for each in way.one_of or ()]
    listed += (
        case for other in generator.fields.values() if other.by == key for case in other.cases
    )
    return list(dict.fromkeys(each for each in listed if each and "{" not in each))


def is_a_number(recipe: Recipe) -> bool:
    return all(way.dice or way.formula or _WHOLE.fullmatch(way.text or "") for way in recipe.ways())


def as_given(generator: Generator, key: str, typed: str) -> str:
    """A typed value, spelt as the generator spells it. A number's field takes a number or dice."""
    recipe = generator.fields[key]
    if typed and recipe.to != "field" and is_a_number(recipe):
        is_a_meter = recipe.to == "sheet" and re.fullmatch(r"[0-9]+/[0-9]+", typed)
        if not (_WHOLE.fullmatch(typed) or is_dice(typed) or is_a_meter):
            raise Refusal(
                f"{key}: takes a whole number or dice, not “{shorten(typed)}”.", word=typed
            )
    if (
        recipe.to in ("purse", "counter")
        and not re.fullmatch(r"[0-9]*", typed)
        and not is_dice(typed)
    ):
        raise Refusal(f"{key}: is what the hero starts with, so it takes no sign.", word=typed)
    known, wanted = choices(generator, key), _spelling(typed)
    fitting = [each for each in known if _spelling(head(each)) == wanted]
    if not fitting and len(wanted) > 2 and not wanted.isdecimal():
        fitting = [each for each in known if _spelling(each).startswith(wanted)]
    if recipe.choices and len(fitting) != 1 and (typed or not recipe.later):
        choice = either(fitting or known, 12, 200)
        raise Refusal(f"{key}: cannot be “{shorten(typed)}”. Choose {choice}.", word=typed)
    return fitting[0] if len(fitting) == 1 else typed


def applies(generator: Generator, key: str, values: Mapping[str, str]) -> bool:
    """Whether a thing can have this field. It cannot if the case that fits it is empty text."""
    recipe = generator.fields[key]
    if recipe.by is None or recipe.by not in values:
        return True
    value = _spelling(head(values[recipe.by]))
    return next((w for c, w in recipe.cases.items() if _spelling(c) == value), recipe).text != ""


def _spelling(value: str) -> str:
    return re.sub(r"(?<=\w)[-_]", " ", name_key(value))


@dataclass
class Rolling:
    """Rolls fields of one thing. `draw` rolls a table by its name in the game's file."""

    generator: Generator
    dice: Dice
    tables: Tables
    draw: Callable[[str, Dice], str]
    functions: Functions

    def fill(self, known: Mapping[str, str], wanted: Collection[str] | None = None) -> Values:
        """The known values, and a roll for each wanted field that has none and for what it reads.

        With no `wanted`, that is every field but those that are left for later.
        """
        fields, order = self.generator.fields, in_order(self.generator)
        todo = {key for key in fields if not fields[key].later} if wanted is None else set(wanted)
        for key in reversed(order):
            if key in todo and key not in known:
                todo.update(needs(self.generator, key))
        values = dict(known)
        for key in order:
            if key in todo and key not in values:
                values[key] = self.roll(key, values)
        return {key: values[key] for key in fields if key in values}

    def follow(self, before: Values, changed: Values, fixed: Collection[str] = ()) -> Values:
        """The values after a change. A field follows those it reads, unless it is `fixed`.

        The name never follows, since the story already knows it.
        """
        fields, values = self.generator.fields, before | changed
        moved = {key for key in changed if changed[key] != before.get(key)}
        for key in in_order(self.generator):
            needed = needs(self.generator, key)
            if key in (*changed, *fixed, NAME) or moved.isdisjoint(needed):
                continue
            if key in before:
                now = self.fill(values, needed)
                was = replace(self, dice=self.dice.unseen()).fill(before, needed)
                if self._inputs(key, now) != self._inputs(key, was):
                    values[key] = self.roll(key, now)
            if values.get(key) != before.get(key) or fields[key].to == "nowhere":
                moved.add(key)
        return values

    def _inputs(self, key: str, values: Values) -> tuple[Way | None, list[str]]:
        """The way that a field takes, and what that way reads."""
        recipe = self.generator.fields[key]
        try:
            way = self._way(key, recipe, values)
        except Refusal:
            return None, []
        words = _WORD.findall(way.formula or "")
        blanks = _BLANK.findall(" ".join([way.dice or "", *texts_in(way)]))
        return way, [v for k, v in values.items() if k in blanks or in_formulas(k) in words]

    def roll(self, key: str, values: Values) -> str:
        """One field, from the values of those that it reads."""
        way, purpose = self._way(key, self.generator.fields[key], values), f"the {key}"
        if way.table:
            return self.draw(way.table, self.dice)
        if way.formula:
            return str(self._worked_out(way.formula, values))
        if way.dice:
            notation = _BLANK.sub(lambda blank: str(_number(blank[1], values)), way.dice)
            try:
                expression = parse(notation)
            except Refusal as refusal:
                raise Refusal(f"{key} would be {shorten(notation)}. {refusal}") from None
            return str(expression.roll(self.dice, purpose).total)
        text = way.one_of[self.dice.roll(len(way.one_of), purpose) - 1] if way.one_of else way.text
        filled = _BLANK.sub(lambda blank: literal(head(values[blank[1]])), text or "")
        only_row = Table("#field", purpose, "d1", (Row(1, 1, filled),))
        return read(TableIndex([only_row], self.tables), only_row.id, 1, self.dice).text.strip()

    def _way(self, key: str, recipe: Recipe, values: Values) -> Way:
        for row in recipe.rows:
            if self._worked_out(row.when, values):
                return row
        value = head(values[recipe.by]) if recipe.by else ""
        for case, way in recipe.cases.items():
            if _spelling(case) == _spelling(value):
                return way
        if not recipe.is_given:
            raise Refusal(
                f"{recipe.by}: cannot be “{shorten(value)}”, because {key} depends on it. "
                f"Choose {either(list(recipe.cases))}.",
                word=value,
            )
        return recipe

    def _worked_out(self, formula: str, values: Values) -> int:
        words = _WORD.findall(formula)
        names = {in_formulas(k): _number(k, values) for k in values if in_formulas(k) in words}
        try:
            return Formulas(self.functions).value(formula, names)
        except ValueError as error:
            raise Refusal(f"{error}.") from None


def _number(key: str, values: Values) -> int:
    if not _WHOLE.fullmatch(values[key]):
        raise Refusal(
            f"{key} must be a whole number, since another field counts with it. "
            f"It is “{shorten(values[key])}”."
        )
    return int(values[key])
