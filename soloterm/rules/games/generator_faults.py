"""The faults in a game file's generators that their shape does not show."""

import re
from collections.abc import Mapping

from soloterm.rules.dice.notation import parse
from soloterm.rules.formulas import names_read
from soloterm.rules.games.basics import CARD
from soloterm.rules.games.checking import Fault, Place, at
from soloterm.rules.games.generator_schema import HERO, NAME, Generator, Way
from soloterm.rules.games.generators import (
    completed,
    formulas_in,
    in_formulas,
    in_order,
    is_a_number,
    needs,
    texts_in,
)
from soloterm.rules.games.procedures import functions_of
from soloterm.rules.games.schema import GameFile
from soloterm.rules.names import either
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.templates import links_in, parts_of

_WORDS_OF_THE_COMMAND = ("again", "count", "heir", "words", "kind")


def check_generators(game: GameFile, defaults: Mapping[str, Generator], bundled: Tables) -> None:
    """Raise a Fault for a name that means nothing, a missing table, or fields in a loop."""
    known = dict(defaults)
    for key, written in game.generators.items():
        if written.like and (written.like not in defaults or defaults[written.like].of):
            bases = either([each for each in defaults if not defaults[each].of])
            raise Fault(("generators", key, "like"), f"it cannot be {written.like}: choose {bases}")
        known[key] = completed(key, written, defaults.get(written.like or ""))
    for key in game.generators:
        if known[key].of:
            _check_group(("generators", key), known[key], known)
            continue
        with at("generators", key):
            in_order(known[key])
        for field in known[key].fields:
            place = ("generators", key, "fields", field)
            _check_field(place, known[key], field)
            for way in known[key].fields[field].ways():
                with at(*place):
                    _check_way(game, known[key], way, bundled)


def _check_group(place: Place, group: Generator, known: Mapping[str, Generator]) -> None:
    singles = {key: each for key, each in known.items() if not each.of}
    if group.of not in singles:
        raise Fault((*place, "of"), f"it cannot be {group.of}: choose {either(list(singles))}")
    for member in group.members:
        if unknown := member.keys() - singles[group.of].fields.keys():
            raise Fault((*place, "members"), f"{group.of} has no field {min(unknown)}")
        if NAME in member:
            raise Fault((*place, "members"), "a member cannot be given a name")


def _check_field(place: Place, generator: Generator, key: str) -> None:
    recipe = generator.fields[key]
    if key in _WORDS_OF_THE_COMMAND:
        raise Fault(place, f"/generate reads {key}: itself, so the field needs another name")
    if key == NAME and (recipe.later or recipe.to != "field"):
        raise Fault(place, "a name takes neither later nor to")
    if recipe.to not in ("field", "nowhere") and generator.kind != HERO:
        raise Fault(place, f'only a hero has {recipe.to}. Leave out to, or give kind = "hero"')
    if recipe.to in ("purse", "counter") and not is_a_number(recipe):
        raise Fault(place, f"a {recipe.to} takes a number, so give dice or a formula")
    for needed in needs(generator, key):
        if generator.fields[needed].later and not recipe.later:
            raise Fault(place, f"it reads {needed}, which is left for later, so it needs later too")


def _check_way(game: GameFile, generator: Generator, way: Way, bundled: Tables) -> None:
    for formula in formulas_in(way):
        names_read(formula, list(map(in_formulas, generator.fields)), functions_of(game))
    if way.dice:
        parse(re.sub(r"\{[\w-]+\}", "2", way.dice))
    linked = [link.target for text in texts_in(way) for link in links_in(parts_of(text))]
    if way.table and way.table.startswith(CARD) and game.cards is None:
        raise ValueError(f"{way.table} needs a [cards] section")
    for name in filter(None, [(way.table or "").removeprefix(CARD), *linked]):
        if name not in game.tables and bundled.get(name) is None:
            raise ValueError(f"there is no table {name}")
