"""How an action declares its arguments, and how the words of a command fill them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from soloterm.engine.play import Play
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.loose_words import (
    NameReader,
    Options,
    apart_from_the_name,
    as_id,
    only_number,
    with_amount_last,
    with_keys_joined,
    without_link,
)
from soloterm.rules.names import either, name_key
from soloterm.rules.text import MAX_NAME, MAX_TEXT, clean, shorten

Choices = Callable[[Play, str], Iterable[str]]
"""Gives completions, knowing what has been typed of the argument so far."""

NAMED_NUMBERS: Hook[Callable[[Play, str, str], int | None]] = Hook("commands")
"""Works out a sum of names and numbers, such as `dex+1`, for this hero or for the one acting."""

MAX_NUMBER = 10**9
Gap = tuple[tuple[str, str], str]
"""Of some words that follow an option: that option's key and value, and the next option."""


class Args(BaseModel):
    """The base of every action's arguments. With `extra="allow"`, any `key:value` is taken."""

    model_config = ConfigDict(defer_build=True, extra="forbid")

    @classmethod
    def loose_options(cls, play: Play) -> Options:
        """What words with no `key:` can mean, beyond the options that the class declares."""
        return Options()


A = TypeVar("A", bound=Args)


@dataclass(frozen=True)
class Arg:
    """Marks a field of `Args`. `label` is what usage shows; a `Literal` completes by itself."""

    label: str = ""
    choices: Choices | None = None
    limit: int = MAX_NAME
    after: Callable[[Play, str], Iterable[str]] | None = None
    """Gives completions that depend on the command's first word."""
    completes: Callable[[Play, str], Iterable[tuple[str, str]]] | None = None
    """For an argument that does its own matching: each text that it could become, and a label."""


class Option(Arg):
    """`key:value`, anywhere in the line. A field with no mark is an option too."""


class Modifier(Option):
    """An option that a signed number gives with no key, as in `/react Col +1`."""


class Choice(Option):
    """An option whose `choices` give it with no key, as the values of a `Literal` do."""


class OneOf(Choice):
    """An option that takes only its `choices`: a `Literal` whose values come from a catalogue."""


class Word(Arg):
    """One word, or several that are in double quotes or are one of its choices."""


class Quantity(Word):
    """A number or a sum of dice that goes with a name. It may stand before the name or after it."""


class Name(Arg):
    """Every word that the others leave, less any that mean an option. Quotes keep it whole."""


class NewName(Name):
    """A name that the line may make up. A choice with a capital stays in it: `Orc Brute`."""


class Title(NewName):
    """A new name that may be any phrase. A choice on its end is refused as ambiguous."""


class AnyName(Name):
    """A name or a value in which no word is read as an option."""


@dataclass(frozen=True)
class Text(Arg):
    """Every word that the others leave, exactly as typed."""

    limit: int = MAX_TEXT


@dataclass(frozen=True)
class Parameter:
    """One field of an `Args` class."""

    key: str
    arg: Arg
    required: bool
    values: tuple[str, ...]
    is_a_number: bool = False

    @property
    def positional(self) -> bool:
        return not isinstance(self.arg, Option)

    @property
    def label(self) -> str:
        return self.arg.label or self.key.upper()

    @property
    def usage(self) -> str:
        if self.positional:
            return self.label if self.required else f"[{self.label}]"
        return f"{self.key}:{self.takes}"

    @property
    def takes(self) -> str:
        return self.arg.label or "|".join(self.values) or "N"


def _literals(annotation: Any) -> tuple[str, ...]:
    if annotation is bool:
        return ("yes", "no")
    if get_origin(annotation) is Literal:
        return tuple(map(str, get_args(annotation)))
    return tuple(value for inner in get_args(annotation) for value in _literals(inner))


@cache
def parameters(model: type[Args]) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(
            field.alias or name,
            next((mark for mark in field.metadata if isinstance(mark, Arg)), Option()),
            field.is_required(),
            _literals(field.annotation),
            field.annotation in (int, int | None),
        )
        for name, field in model.model_fields.items()
    )


_QUOTED = r'"(?:[^"]|"")*+"'
_WORD = re.compile(rf"(?:[^\W\d][\w-]*+:)?{_QUOTED}(?!\S)|\S+")
_OPTION = re.compile(r"([^\W\d][\w-]*):(\S.*)")


def words_of(text: str) -> list[re.Match[str]]:
    """The words of a command. Apostrophes and stray quotation marks are plain text."""
    return list(_WORD.finditer(text))


def unquoted(word: str) -> str:
    return word[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, word) else word


def option_in(word: str, model: type[Args]) -> tuple[str, str] | None:
    """The key and value of a word, if it is an option that the model takes."""
    found = _OPTION.fullmatch(word)
    if found is None:
        return None
    key = found[1].lower()
    declared = next((p for p in parameters(model) if p.key == key), None)
    takes = not declared.positional if declared else model.model_config.get("extra") == "allow"
    value = found[2][:-1] if re.fullmatch(r"[-+0-9d/]+,", found[2]) else found[2]  # hp:8, ac:12
    return (key, unquoted(value)) if takes else None


def words_in_name(words: Sequence[str], names: Iterable[str]) -> int:
    """How many opening words spell out one of the names: as many as do, or else one."""
    known = set(map(name_key, names))
    fits = (n for n in range(min(len(words), 12), 1, -1) if name_key(" ".join(words[:n])) in known)
    return next(fits, 1)


def _options(play: Play, model: type[Args]) -> Options:
    """What the model's loose words can mean."""
    options = model.loose_options(play)
    options.takes_any_key = model.model_config.get("extra") == "allow"
    for each in parameters(model):
        if each.positional:
            continue
        options.keys.append(each.key)
        if each.values == ("yes", "no"):
            options.switches.add(each.key)
        elif each.values:
            options.choices[each.key] = each.values
        elif isinstance(each.arg, Choice) and each.arg.choices:
            ids = map(as_id, each.arg.choices(play, ""))
            options.choices[each.key] = [id_ for id_ in ids if id_ not in ("none", "off")]
        elif each.takes in ("N", "DICE"):
            options.numbers.add(each.key)
        if isinstance(each.arg, Modifier):
            options.signed = each.key
    return options


def _reader(play: Play, model: type[Args], name: Parameter, values: dict[str, str]) -> NameReader:
    choices = name.arg.choices
    return NameReader(
        _options(play, model),
        values,
        cache(lambda: list(choices(play, "")) if choices else []),
        least=int(name.required),
        keeps_capitals=isinstance(name.arg, NewName),
        is_title=isinstance(name.arg, Title),
    )


def _account_for(
    reader: NameReader, words: list[str], later: Sequence[Parameter], gaps: Mapping[int, Gap]
) -> list[str]:
    """The words for a name and the `later` arguments, once every loose word has been read."""
    if later and isinstance(later[-1].arg, Quantity):
        words = with_amount_last(words, reader.exists)
    elif gaps and not later and not reader.exists(words):
        starts = sorted(gaps)
        for start, end in zip(starts, [*starts[1:], len(words)], strict=True):
            if stray := NameReader(reader.options, reader.values).without_options(words[start:end]):
                raise apart_from_the_name(stray, *gaps[start])
        words = reader.without_options(words[: starts[0]])
    else:
        words = reader.without_options(words)
    reader.refuse_strays(words, signs=not later)
    return words


def split(play: Play, text: str, model: type[Args]) -> dict[str, str]:
    """Share out the words after a command's name among its arguments.

    No word that could be an option is left in a `Name`: see `rules/loose_words.py`.
    """
    values: dict[str, str] = {}
    words: list[str] = []  # each with the spaces before it
    gaps: dict[int, Gap] = {}
    end = 0
    if model.model_config.get("extra") == "allow":
        text = with_keys_joined(text, model.loose_options(play).numbers)
    for word in words_of(text):
        if option := option_in(word[0], model):
            if option[0] in values:
                raise Refusal(f"{option[0]}: is given twice.")
            values[option[0]] = option[1]
            if gaps and (last := max(gaps)) < len(words):
                gaps[last] = gaps[last][0], word[0]
            gaps[len(words)] = option, ""
        elif word[0].lower() == "who:" and any(p.key == "who" for p in parameters(model)):
            raise Refusal("who: takes a name straight after it, with no space.")
        else:
            words.append(text[end : word.end()])
        end = word.end()
    waiting, count = [each for each in parameters(model) if each.positional], len(words)
    while words and waiting:
        parameter = waiting.pop(0)
        if isinstance(parameter.arg, Name) and not isinstance(parameter.arg, AnyName):
            first = count - len(words)
            inside = {at - first: gap for at, gap in gaps.items() if first < at < count}
            reader = _reader(play, model, parameter, values)
            kept = _account_for(reader, [word.strip() for word in words], waiting, inside)
            kept = without_link(kept) if first else kept
            if not (words := [f" {word}" for word in kept]):
                break
        take = 1 if isinstance(parameter.arg, Word) else max(1, len(words) - len(waiting))
        if isinstance(parameter.arg, Word) and parameter.arg.choices and len(words) > 1:
            take = words_in_name(words, parameter.arg.choices(play, ""))
        value, words = "".join(words[:take]).strip(), words[take:]
        if isinstance(parameter.arg, Title) and value[:1] == "/" and value[1:2].isalpha():
            raise Refusal(
                f"“{value}” looks like a second command. Play it on a line of its own, "
                "or put it in quotes to use it as a name."
            )
        values[parameter.key] = value if isinstance(parameter.arg, Text) else unquoted(value)
    if words:
        _read_left_over(play, [word.strip() for word in words], model, values)
    return values


def _read_left_over(
    play: Play, words: list[str], model: type[Args], values: dict[str, str]
) -> None:
    """Read `/wander noise` as `noise:yes`, and `/share 200` as `gold:200`."""
    words = NameReader(_options(play, model), values).without_options(words)
    unused = {p.key: p.takes for p in parameters(model) if not p.positional and p.key not in values}
    if not any(p.positional for p in parameters(model)) and (found := only_number(words, unused)):
        values[found[0]] = found[1]
    elif words:
        raise Refusal(f"“{shorten(' '.join(words))}” is left over.", word=" ".join(words))


def named_number(play: Play, typed: str, who: str = "") -> int | None:
    """The value of `dex` or `level+1`. It is None for a plain number, dice or an unknown word."""
    found = (each(play, typed, who) for each in NAMED_NUMBERS.of(play.features))
    return next((number for number in found if number is not None), None)


def validate(play: Play, values: Mapping[str, Any], model: type[A]) -> A:
    """The checked arguments, or a refusal that names the first one that is wrong."""
    known = {parameter.key: parameter for parameter in parameters(model)}
    tidied = {
        key: _tidy(play, value, known.get(key) or Parameter(key, Option(), False, ()))
        for key, value in values.items()
    }
    for key, value in tidied.items():
        if key in known and known[key].is_a_number and isinstance(value, str):
            number = named_number(play, value, str(tidied.get("who", "")))
            tidied[key] = value if number is None else number
    try:
        args = model.model_validate(tidied)
    except ValidationError as error:
        problem = error.errors()[0]
        key = str(problem["loc"][0]) if problem["loc"] else ""
        parameter = known.get(key) or Parameter(key, Option(), False, ())
        name = parameter.label if parameter.positional else f"{key}:"
        if problem["type"] == "missing":
            raise Refusal(f"{name} is missing.") from None
        if parameter.values:
            cause = f"Choose {either(parameter.values)}"
        elif problem["type"].startswith("int_"):
            cause = "It takes a whole number"
        else:
            cause = problem["msg"].replace("Input", "It").removeprefix("Value error, ").rstrip(".")
        typed = str(problem["input"])
        raise Refusal(f"{name} cannot be “{shorten(typed)}”. {cause}.", word=typed) from None
    for key, value in args:
        if isinstance(value, int) and abs(value) > MAX_NUMBER:
            raise Refusal(f"{key} is too large: the limit is {MAX_NUMBER:,}.")
    return args


def _tidy(play: Play, value: Any, parameter: Parameter) -> Any:
    if not isinstance(value, str):
        return value
    if len(value) > parameter.arg.limit:
        raise Refusal(
            f"{parameter.label} has {len(value):,} characters; "
            f"the limit is {parameter.arg.limit:,}."
        )
    value = clean(value)
    if not isinstance(parameter.arg, Text):
        value = " ".join(value.split())
    if parameter.required and not value.strip():
        raise Refusal(f"{parameter.label} is missing.")
    if isinstance(parameter.arg, OneOf) and parameter.arg.choices:
        allowed = list(parameter.arg.choices(play, ""))
        if as_id(value) not in allowed:
            raise Refusal(
                f"{parameter.key}: cannot be “{shorten(value)}”. Choose {either(allowed)}.",
                word=value,
            )
        return as_id(value)
    if parameter.values:
        return as_id(value) if as_id(value) in parameter.values else value
    return "-" + value[1:] if re.fullmatch(r"−\d+", value) else value
