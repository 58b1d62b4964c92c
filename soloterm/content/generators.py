"""Loads `data/generators/`, which has the default generators and a file for some bundled games.

They are not in the games' own files, because start-up reads those.
"""

from functools import cache, lru_cache
from typing import Any

from soloterm.content.data_files import DATA, read_data
from soloterm.rules.games.generator_schema import Generator
from soloterm.rules.games.generators import completed
from soloterm.rules.settings import Preset


def _read(written: dict[str, Any], bases: dict[str, Generator]) -> dict[str, Generator]:
    found = {key: Generator.model_validate(each) for key, each in written.items()}
    return {key: completed(key, each, bases.get(each.like or "")) for key, each in found.items()}


@cache
def default_generators() -> dict[str, Generator]:
    """The generators of every game that has none of its own by the same id."""
    return _read(read_data("generators/default.toml")["generators"], {})


@cache
def _has_a_file(game_id: str) -> bool:
    return game_id != "default" and (DATA / "generators" / f"{game_id}.toml").is_file()


@lru_cache(maxsize=32)
def generators_of(game: Preset) -> dict[str, Generator]:
    """A game's own generators, by id."""
    data = read_data(f"generators/{game.id}.toml") if _has_a_file(game.id) else game.data
    return _read(data.get("generators", {}), default_generators())


def rolls_heroes(game: Preset) -> bool:
    """Whether the game has its own generator of heroes. This reads no file."""
    return _has_a_file(game.id) or "hero" in game.data.get("generators", {})
