"""What Tab offers for a half-typed line: commands, options, values and names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from soloterm.engine.arguments import Parameter, Text, Word, option_in, parameters, words_of
from soloterm.engine.parser import command_called
from soloterm.engine.play import Play
from soloterm.engine.registry import Action, action_named, registry
from soloterm.engine.relevance import listed
from soloterm.engine.roll_lines import ROLL_NAMES
from soloterm.rules.dice.typed import LIKE_A_ROLL
from soloterm.rules.names import name_key, quoted
from soloterm.store import library
from soloterm.store.models import lists
from soloterm.store.models.macros import Macro

_MENTION = re.compile(r'(?<!\S)@(?:"([^"]*)|([^\s"]*))\Z')
_NAME_IN_ROLL = re.compile(r"(?:[+*(] ?|(?<=\S)[-/]| (?:vs|under) )([^\W\d][\w.]*|)\Z", re.I)
_DICE_ALONE = re.compile(r"(?:/roll )?\d*d(?:\d+|%|f)(?:\S*[\w)])? ?", re.IGNORECASE)
MOST = 50


@dataclass(frozen=True, slots=True)
class Completion:
    """The whole line as it would become, and the part to show."""

    line: str
    label: str


def complete(play: Play, line: str) -> list[Completion]:
    if mention := _MENTION.search(line[-300:]):
        head = line[: len(line) - len(mention[0])]
        heroes = [element.name for element in lists.of_heroes(play.db)]
        names = [*lists.names(play.db, lists.Element, "active"), *heroes]
        found = _matching(mention[1] or mention[2] or "", (n for n in names if '"' not in n))
        links = {name: f"@{name}" if name.isalnum() else f'@"{name}"' for name in found[:MOST]}
        return [Completion(f"{head}{link} ", name) for name, link in links.items()]
    if (line.lower().startswith("/roll ") or LIKE_A_ROLL.match(line)) and "\n" not in line:
        typed = _NAME_IN_ROLL.search(line[-300:])
        names_fitting = _names_in_roll(play, line, typed[1]) if typed else []
        if names_fitting or (len(line) < 300 and _DICE_ALONE.fullmatch(line)):
            return names_fitting or _targets(line)
        if not line.startswith("/") and " who:" in line[line.rfind(" ") :]:
            return _arguments(play, action_named("roll"), line, line)[:MOST]
    if not line.startswith("/") or "\n" in line:
        return []
    name, space, rest = line[1:].partition(" ")
    if not space:
        return [Completion(f"{command} ", command) for command in _commands(play, name)]
    action = command_called(play, name)
    return _arguments(play, action, line, rest)[:MOST] if action else []


def _commands(play: Play, typed: str) -> list[str]:
    """This game's commands and macros. Any other name shows if typed whole, or if none fits."""
    names = [*registry().actions, *(macro.name for macro in library.every(play.db, Macro))]
    fitting = [f"/{name}" for name in _matching(typed, names)]
    others = registry().other_names
    # Tab after a letter or two asks for more, even where those letters are a short name.
    is_whole = typed in names or (typed in others and len(typed) > 2)
    shown = dict.fromkeys([*([f"/{typed}"] if is_whole else []), *listed(play, fitting)])
    return list(shown) or fitting or [f"/{name}" for name in _matching(typed, others)]


def _targets(line: str) -> list[Completion]:
    """The words for a target, after dice that stand alone. A d100 is most often rolled under."""
    percentile = line.lower().split()[-1] in ("d100", "1d100", "d%")
    words = ("under", "vs") if percentile else ("vs", "under")
    return [Completion(f"{line.rstrip()} {word} ", word) for word in words]


def _names_in_roll(play: Play, line: str, typed: str) -> list[Completion]:
    """A sheet's values and the counters. Other heroes' values wait for a first letter."""
    usable = (name for names in ROLL_NAMES.of(play.features) for name in names(play, "").usable())
    names = [name for name in usable if typed or "." not in name]
    found = [name for name in names if name.startswith(typed.lower()) and name != typed.lower()]
    longer = [Completion(line + name[len(typed) :], name) for name in found[:MOST]]
    is_whole = longer and typed.lower() in names and _DICE_ALONE.fullmatch(line[-300:])
    return [*_targets(line), *longer] if is_whole else longer  # d20+dex vs, before d20+dex_save


def _matching(typed: str, candidates: Iterable[str]) -> list[str]:
    """Those that start with what was typed, then those with a later word that does.

    Failing both, those in which each typed word starts a word.
    """
    key = name_key(typed)
    keyed = [(name_key(candidate), candidate) for candidate in dict.fromkeys(candidates)]
    first = [candidate for known, candidate in keyed if known.startswith(key)]
    later = [c for known, c in keyed if f" {key}" in known and not known.startswith(key)]
    return first + later or [c for k, c in keyed if all(f" {w}" in f" {k}" for w in key.split())]


def _last_part(value: str, typed: str) -> str:
    """A path without the folders that are already typed."""
    return value[max(typed.rfind("/"), typed.rfind("\\")) + 1 :]


def _values(play: Play, parameter: Parameter, typed: str) -> list[str]:
    choices = parameter.arg.choices
    return _matching(typed, choices(play, typed) if choices else parameter.values)


def _arguments(play: Play, action: Action, line: str, rest: str) -> list[Completion]:
    declared = parameters(action.args)
    options = {parameter.key: parameter for parameter in declared if not parameter.positional}
    words = words_of(rest)
    last = words[-1][0] if words and not rest[-1].isspace() else ""
    head = line[: len(line) - len(last)]
    key, colon, value = last.partition(":")
    if colon and key.lower() in options:
        values = _values(play, options[key.lower()], value.lstrip('"'))
        return [Completion(f"{head}{key}:{quoted(value)} ", value) for value in values]

    found = []
    starts = [word.start() for word in words if not option_in(word[0], action.args)]
    if not last:
        starts.append(len(rest))
    positional = [parameter for parameter in declared if parameter.positional]
    for index, (parameter, start) in enumerate(zip(positional, starts, strict=False)):
        typed = rest[start:]
        word = isinstance(parameter.arg, Word)
        if word and index < len(starts) - 1 and typed.count('"') != 1:
            continue
        if parameter.arg.completes:
            before = line[: len(line) - len(typed)]
            own = parameter.arg.completes(play, typed)
            found += [Completion(f"{before}{text} ", label) for text, label in own]
            if found or not last:
                return found
            continue
        if parameter.arg.after:
            values = _matching(typed, parameter.arg.after(play, words[0][0].lower()))
        else:
            values = _values(play, parameter, typed.lstrip('"'))
        for value in values:
            plain = isinstance(parameter.arg, Text) or not (word or value.startswith('"'))
            end = "" if value.endswith(("/", "\\")) else " "
            done = line[: len(line) - len(typed)] + (value if plain else quoted(value)) + end
            if done != line:
                found.append(Completion(done, _last_part(value, typed.lstrip('"'))))
    if not found:
        takes_any_key = last and starts[1:] and action.args.model_config.get("extra") == "allow"
        numbers = action.args.loose_options(play).numbers if takes_any_key else ()
        keys = [*options, *sorted(key for key in numbers if " " not in key)]
        unused = (f"{key}:" for key in keys if f"{key}:" not in head)
        found = [Completion(head + key, key) for key in _matching(last, unused)]
    return found
