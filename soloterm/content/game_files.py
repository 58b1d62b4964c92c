"""Checking the text of a game file, and saying where it is wrong."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from soloterm.content.bundled import Bundled, game_table
from soloterm.content.generators import default_generators
from soloterm.content.presets import bundled_oracles
from soloterm.rules import macros
from soloterm.rules.characters import layout as sheet_layout
from soloterm.rules.errors import Refusal
from soloterm.rules.games import basics
from soloterm.rules.games.check_faults import check_checks
from soloterm.rules.games.check_schema import POOL_DIE
from soloterm.rules.games.checking import Fault, at, check_procedures, check_stand_ins, check_tables
from soloterm.rules.games.fight_faults import check_fights
from soloterm.rules.games.generator_faults import check_generators
from soloterm.rules.games.generator_schema import FIELD
from soloterm.rules.games.schema import GameFile
from soloterm.rules.games.sheet_checking import check_sheets, layouts_of
from soloterm.rules.names import either
from soloterm.rules.settings import SETTINGS, values_of
from soloterm.rules.text import shorten

MOST_CHARACTERS = 200_000
MOST_KEY_PARTS = 20
"""The TOML library's memory grows with the square of the parts in a key such as `a.b.c`."""
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MOST_KEY_PARTS}}}"""
)
_PATTERNS = {
    basics.ID: "use up to 40 lower-case letters, digits, dots and hyphens",
    basics.NAME: "use up to 30 lower-case letters, digits and _, starting with a letter",
    FIELD: "use up to 40 lower-case letters, digits and hyphens, starting with a letter",
    basics.DIE: "give one die, from d2 to d1000",
    POOL_DIE: "give one die, from d2 to d1000 or dF. For several, add a count",
    basics.KEY: "use up to 40 letters, digits and spaces, starting with a letter",
    sheet_layout.KEY: "use words of letters, digits, - and _, starting with a letter",
}


def text_of(path: Path) -> str:
    """A game file's text. A huge file is refused unread."""
    from soloterm.content.text_files import read_text_file  # kept out of start-up

    if not path.is_file():
        raise Refusal(f"There is no file {shorten(str(path), 80)}.")
    try:
        if path.stat().st_size > 4 * MOST_CHARACTERS:  # no character takes more than four bytes
            raise _too_long(path.name)
        return read_text_file(path)
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}.") from None


def _too_long(file: str) -> Refusal:
    return Refusal(f"{file} is too long: a game has at most {MOST_CHARACTERS:,} characters.")


def read_game(
    game_id: str, text: str, file: str, check_line: Callable[[str], None] = lambda line: None
) -> GameFile:
    """A game from its text. A faulty one is refused with the file's name, a line and the cause.

    `check_line` may refuse any line of play that the game holds.
    """
    if len(text) > MOST_CHARACTERS:
        raise _too_long(file)
    if found := _LONG_KEY.search(text):
        number = text.count("\n", 0, found.start()) + 1
        raise Refusal(f"{file}, line {number}: a key may have {MOST_KEY_PARTS} parts at most.")
    try:
        game = checked_game(game_id, tomllib.loads(text))
        for place, line in _lines_of_play(game):
            with at(*place):
                check_line(line)
        return game
    except Fault as fault:
        from soloterm.content.toml_lines import line_of  # only a faulty file needs tomlkit

        where = ".".join(key for key in fault.place if isinstance(key, str))
        said = f"{file}, line {line_of(text, fault.place)}: {shorten(where, 80)}: {fault}."
        raise Refusal(said) from None
    except RecursionError:
        raise Refusal(f"{file} has too many brackets inside each other.") from None
    except ValueError as error:
        raise Refusal(f"{file} is not valid TOML: {error}.") from None


def _lines_of_play(game: GameFile) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Each line of a macro, and each offer, after its place in the file."""
    for name, lines in game.macros.items():
        yield from ((("macros", name), line) for line in macros.stored(lines).split("\n"))
    yield from _offers(game, ())
    for place, layout in layouts_of(game).items():
        for index, trigger in enumerate(layout.triggers):
            if trigger.line:
                yield (*place, "triggers", index, "line"), trigger.line


def _offers(part: Any, place: tuple[str | int, ...]) -> Iterator[tuple[tuple[str | int, ...], str]]:
    if isinstance(part, basics.Suggestion):
        yield place, part.line
    elif isinstance(part, basics.Section | dict | list):
        inside = vars(part) if isinstance(part, basics.Section) else part
        for key, inner in enumerate(inside) if isinstance(inside, list) else inside.items():
            yield from _offers(inner, (*place, key))


def checked_game(game_id: str, data: dict[str, Any]) -> GameFile:
    """A game from its TOML. Raises a Fault unless a campaign could play by it."""
    try:
        game = GameFile.model_validate(data)
    except ValidationError as error:
        raise _first_fault(error.errors()) from None
    _check_settings(game)
    for name, lines in game.macros.items():
        with at("macros", name):
            macros.stored(lines)
        if "." in name:
            raise Fault(("macros", name), "a macro's name has no dots")
    own = {}
    for name in game.tables:
        with at("tables", name):
            own[name] = game_table(game_id, game, name)
    check_tables(game, Bundled())
    check_stand_ins(game, own, Bundled())
    check_procedures(game)
    check_checks(game)
    check_sheets(game)
    check_fights(game)
    check_generators(game, default_generators(), Bundled())
    return game


def _first_fault(errors: Sequence[Any]) -> Fault:
    # A misspelt key is both unknown and missing, and the unknown one has the line.
    error = min(errors, key=lambda each: each["type"] != "extra_forbidden")
    place = tuple(key for key in error["loc"] if key != "[key]")
    given = shorten(repr(error["input"]), 40)
    match error["type"]:
        case "extra_forbidden":
            cause = "this key is unknown"
        case "missing":
            cause = "this key is missing"
        case "string_pattern_mismatch":
            hint = _PATTERNS.get(error["ctx"]["pattern"], "write dice as 2d6, and a roll as 1-3")
            cause = f"it cannot be {given}: {hint}"
        case "value_error":
            cause = str(error["ctx"]["error"]).rstrip(".")
        case "model_type" | "dict_type":
            cause = f"it cannot be {given}: it should have keys of its own"
        case _:
            cause = f"it cannot be {given}: {re.sub(r'^[A-Z][a-z]+', 'it', error['msg'])}"
    return Fault(place, cause)


def _check_settings(game: GameFile) -> None:
    oracles = dict.fromkeys([*bundled_oracles().ids, *game.oracles])
    for key, value in game.settings.items():
        if key in ("rules", "oracle-rules") or key not in SETTINGS:
            raise Fault(("settings", key), f"a game cannot set {key}")
        allowed = values_of(key, {}, oracles)
        if key in ("open", "fights", "reaction") and getattr(game, key):
            allowed.append("game")
        if value not in allowed:
            said = f"{key} cannot be {shorten(repr(value), 40)}: choose {either(allowed)}"
            raise Fault(("settings", key), said)
