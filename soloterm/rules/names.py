"""Finding the thing that a player means by a name."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from soloterm.rules.errors import Refusal
from soloterm.rules.text import plain, shorten, unspaced_characters

T = TypeVar("T")


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """What two spellings of one name share: names match in any case."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


def _fitting(key: str, keyed: list[tuple[str, T]]) -> list[T]:
    return (
        [item for candidate, item in keyed if candidate == key]
        or [item for candidate, item in keyed if candidate == f"the {key}"]
        or [item for candidate, item in keyed if candidate.startswith(key)]
        or [item for candidate, item in keyed if f" {key}" in candidate]
    )


def choose(typed: str, among: Iterable[T], name: Callable[[T], str], what: str) -> T:
    """The one whose whole name is `typed`, else the only one that starts with it or holds it."""
    key = name_key(typed)
    keyed = [(name_key(name(item)), item) for item in among]
    for candidate, item in keyed:
        if candidate == key:
            return item
    found = _fitting(key, keyed) or _fitting(plain(key), [(plain(k), item) for k, item in keyed])
    if not found and key.startswith(("the ", "a ", "an ")):
        found = _fitting(key.partition(" ")[2], keyed)
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(
            f"“{shorten(typed)}” could be {either([name(item) for item in found])}.", word=typed
        )
    if not keyed:
        raise Refusal(f"No {what} is called “{shorten(typed)}”: there are none.", word=typed)
    known = either([name(item) for _, item in keyed])
    raise Refusal(f"No {what} is called “{shorten(typed)}”. Choose {known}.", word=typed)


def nearest(
    typed: str, names: Sequence[str], least: int, spelling: Callable[[str], str] | None = None
) -> str:
    """For “did you mean”: the name most like `typed`, or "" if none is `least` per cent alike.

    Names are compared by their `spelling`, or else without case or punctuation.
    """
    from rapidfuzz import fuzz, process, utils  # only a mistake pays for this import

    found = process.extractOne(
        typed,
        names,
        scorer=fuzz.ratio,
        processor=spelling or utils.default_process,
        score_cutoff=least,
    )
    return found[0] if found else ""


def namesake(new: str, names: Iterable[str]) -> str:
    """A known name that holds the new one as a word, and so may be the one that was meant."""
    word = name_key(new) if unspaced_characters(new) else f" {name_key(new)} "
    return next((name for name in names if word in f" {name_key(name)} "), "")


def refuse_a_slip(new: str, names: Sequence[str], what: str) -> None:
    """Refuse a new name that has no capital letter and is nearly, or part of, a known one."""
    if not (new.islower() and names):
        return
    if like := namesake(new, names) or nearest(new, names, 80):
        raise Refusal(
            f"There is no {what} called “{shorten(new)}”. Did you mean {like}? "
            f"To make a new {what}, start its name with a capital letter.",
            word=new,
        )


def either(names: Sequence[str], most: int = 12, length: int = 40) -> str:
    """`a, b or c`, cut short when there are many."""
    shown = [shorten(name, length) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most} more")
    return " or ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(name: str) -> str:
    """`name` as one word of a command. A quotation mark inside it is doubled."""
    if name and not any(mark in name for mark in ' ":['):
        return name
    return '"' + name.replace('"', '""') + '"'
