"""Loads `data/presets/`. A file is a preset, and its name is the preset's id."""

import re
from functools import cache
from typing import Any, get_args

from soloterm.content.data_files import DATA, read_data
from soloterm.rules.names import either
from soloterm.rules.settings import SETTINGS, Catalogues, Encounter, Preset


@cache
def _files() -> dict[str, str]:
    return {path.stem: f"presets/{path.name}" for path in (DATA / "presets").glob("*.toml")}


@cache
def preset(preset_id: str) -> Preset:
    """One preset, with its values unchecked: start-up reads no other file, and loads no rules."""
    return _from_toml(preset_id, read_data(_files()[preset_id]))


@cache
def presets() -> dict[str, Preset]:
    """Every preset, checked, in order and by id. A faulty file raises ValueError."""
    found = []
    for preset_id, file in _files().items():
        try:
            found.append(checked_preset(preset_id, read_data(file)))
        except ValueError as error:
            raise ValueError(f"data/{file}: {error}") from error
    return {each.id: each for each in sorted(found, key=lambda each: (each.order, each.id))}


def checked_preset(preset_id: str, data: dict[str, Any]) -> Preset:
    """A preset from its TOML. Raises ValueError unless a campaign could play by it."""
    from soloterm.rules.oracles.catalogue import bundled_oracles  # start-up needs no oracle

    if not re.fullmatch(r"[a-z0-9.-]+", preset_id):
        raise ValueError("its name must be lower-case letters, digits, dots and hyphens")
    if unknown := set(data) - {"source", "preset", "settings"}:
        raise ValueError(f"[{min(unknown)}] is unknown")
    try:
        made = _from_toml(preset_id, data)
    except KeyError as error:
        raise ValueError(f"{error} is missing") from error
    except TypeError as error:
        raise ValueError(str(error)) from error
    for key, kind in (("title", str), ("summary", str), ("order", int)):
        if not isinstance(getattr(made, key), kind):
            raise ValueError(f"{key} must be of type {kind.__name__}")
    _check_value("encounter", made.encounter, list(get_args(Encounter)))
    bundled = Catalogues(presets=(), oracles=bundled_oracles().ids)
    for key, value in made.settings.items():
        if key == "rules" or key not in SETTINGS:
            raise ValueError(f"a preset cannot set {key}")
        _check_value(key, value, list(SETTINGS[key].values(bundled)))
    return made


def _from_toml(preset_id: str, data: dict[str, Any]) -> Preset:
    credit = f"{data['source']['credit']} ({data['source']['terms']})"
    return Preset(id=preset_id, credit=credit, settings=dict(data["settings"]), **data["preset"])


def _check_value(key: str, value: object, allowed: list[str]) -> None:
    if value not in allowed:
        raise ValueError(f"{key} cannot be {value!r}: choose {either(allowed)}")
