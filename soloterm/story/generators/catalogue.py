"""The generators that a campaign has, and which of them an element belongs to."""

from collections.abc import Callable, Collection, Mapping

from soloterm.content.generators import default_generators, generators_of
from soloterm.rules.features import Hook
from soloterm.rules.games.generator_schema import NAME, Generator
from soloterm.rules.games.generators import completed
from soloterm.store.campaign import Db
from soloterm.store.features_in_use import features_in_use
from soloterm.store.models import settings

GENERATORS: Hook[Callable[[Db], Mapping[str, Generator]]] = Hook("commands")
"""Generators by id that a feature builds, such as from a book. They win over the game's own."""


def supplied(db: Db) -> dict[str, Generator]:
    """The generators that features add."""
    found = (pair for supply in GENERATORS.of(features_in_use(db)) for pair in supply(db).items())
    return {key: completed(key, generator) for key, generator in found}


def generators(db: Db) -> dict[str, Generator]:
    """Every generator by id. A game's own wins over its oracle's, and both over the default."""
    game, oracle = settings.preset(db), settings.oracle_preset(db)
    of_oracle = generators_of(oracle) if "generators" in oracle.data else {}
    return default_generators() | of_oracle | generators_of(game) | supplied(db)


def generator_for(db: Db, kind: str, keys: Collection[str]) -> Generator | None:
    """Of the generators that make this kind of element, the one that best fits these fields."""
    fitting = [(key, each) for key, each in generators(db).items() if kind in (key, each.kind)]

    def fit(pair: tuple[str, Generator]) -> tuple[int, bool]:
        return len(pair[1].fields.keys() & set(keys) - {NAME}), pair[0] == kind

    best = max(fitting, key=fit, default=None)
    return best[1] if best and best[1].fields else None
