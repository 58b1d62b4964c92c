"""The generators that a campaign has, and which of them an element belongs to."""

from collections.abc import Callable, Collection, Mapping

from soloterm.content.generators import default_generators, generators_of
from soloterm.rules.features import Hook
from soloterm.rules.games.generator_schema import NAME, Generator
from soloterm.rules.games.generators import completed
from soloterm.store.campaign import Db
from soloterm.store.models import settings
from soloterm.store.models.features_in_use import features_in_use

GENERATORS: Hook[Callable[[Db], Mapping[str, Generator]]] = Hook("commands")
"""Generators by id that a feature builds, such as from a book. They win over the game's own."""


def supplied(db: Db) -> dict[str, Generator]:
    """The generators that features add."""
    found = (pair for supply in GENERATORS.of(features_in_use(db)) for pair in supply(db).items())
    return {key: completed(key, generator) for key, generator in found}


def generators(db: Db) -> dict[str, Generator]:
    """Every generator by id. A game's own wins over its oracle's, and both over the default.

    A feature's come first, and take the place of any that their `also` names.
    """
    game, oracle = settings.preset(db), settings.oracle_preset(db)
    of_oracle = generators_of(oracle) if "generators" in oracle.data else {}
    usual, first = default_generators() | of_oracle | generators_of(game), supplied(db)
    taken = {*first, *(word for each in first.values() for word in each.also)}
    return first | {key: each for key, each in usual.items() if key not in taken}


def kind_called(known: Mapping[str, Generator], word: str) -> str:
    """The id of the generator that a word asks for, in the singular or the plural, or nothing."""
    for spelt in (word.lower(), word.lower().removesuffix("s")):
        called = [key for key in known if key == spelt]
        if called := called or [
            key for key, each in known.items() if spelt.replace("-", "_") in each.also
        ]:
            return called[0]
    return ""


def generator_for(db: Db, kind: str, keys: Collection[str]) -> Generator | None:
    """Of the generators that make this kind of element, the one that best fits these fields."""
    fitting = [(key, each) for key, each in generators(db).items() if kind in (key, each.kind)]

    def fit(pair: tuple[str, Generator]) -> tuple[int, int, bool]:
        fields = pair[1].fields
        shared = len(fields.keys() & set(keys) - {NAME})
        lacking = sum(not (key in (*keys, NAME) or fields[key].later) for key in fields)
        return shared, -lacking if shared else 0, pair[0] == kind

    best = max(fitting, key=fit, default=None)
    return best[1] if best and best[1].fields else None
