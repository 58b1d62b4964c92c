"""Reading the themes of `data/dungeons/themes.toml`, and a game's own versions of their tables."""

import re
from functools import cache
from typing import Any

from soloterm.content.bundled import sources
from soloterm.content.data_files import DATA, read_data
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either
from soloterm.rules.text import fold, shorten

COMMON = "dungeons"
"""The folder of `data/` whose tables serve every game that has none of its own."""


def _themes() -> dict[str, dict[str, list[str]]]:
    themes: dict[str, dict[str, list[str]]] = read_data(f"{COMMON}/themes.toml")["themes"]
    return themes


def names() -> list[str]:
    return list(_themes())


def rooms_that_fit(theme: str) -> list[str]:
    return _themes().get(theme, {}).get("fits", [])


@cache
def folder_for(game: str) -> str:
    """The folder of `data/` that holds a game's themed rooms, dwellers, finds and promises."""
    return game if game in sources() and (DATA / game / "themes.toml").is_file() else COMMON


def promises(game: str, theme: str) -> list[dict[str, Any]]:
    return list(read_data(f"{folder_for(game)}/themes.toml")["promises"][theme])


def suggested_by(name: str) -> str:
    """The theme that a name suggests, if any. `The Temple Well of Kings` is a well."""
    head, _, rest = fold(name).partition(" of ")
    for word in [*reversed(re.findall(r"\w+", head)), *re.findall(r"\w+", rest)]:
        for theme, fields in _themes().items():
            if word in fields["words"] or word.removesuffix("s") in fields["words"]:
                return theme
    return ""


def meant(typed: str) -> str:
    """The theme that a player's word means, such as `tomb` for `crypt`. `none` gives no theme."""
    theme = suggested_by(typed)
    if not theme and typed.casefold() not in ("none", "no", "off"):
        choices = either([*names(), "none"], 12)
        raise Refusal(f"There is no theme “{shorten(typed)}”. Choose {choices}.")
    return theme
