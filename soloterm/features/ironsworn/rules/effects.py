"""What a move or an ability gives, and the short notation in which our tables write it down.

    hit = "progress combat 2; ?match, momentum +1 | spirit +1"

A `;` separates consequences, a `|` the options of one, and a `,` the effects of an option.
`?wounded` and `?!wounded` are conditions, and `@name` stands for a shorthand of `moves.toml`.
Words before a colon are about the whole consequence: conditions, `may` (it is optional), `pick 2`
(two different options) and `repeat 2` (two options, which can be the same one).
"""

import re
import tomllib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import chain, product
from typing import Any, Literal, get_args

Kind = Literal[
    "meter", "reset", "mark", "clear", "die", "position", "add", "reward",
    "card", "companions", "treat", "mend", "own", "set", "tick", "untick", "discard", "points",
    "progress", "harm", "foe", "ticks", "empty", "clock", "close", "recommit", "forsake", "raise",
    "move", "table", "line", "choice", "if", "unless",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Effect:
    """One change, or one condition. The head of `moves.toml` explains each kind."""

    kind: Kind
    key: str = ""
    amount: int = 0
    by: str = ""
    """The number that takes the place of `amount`, such as a companion's `health`."""


Option = tuple[Effect, ...]
"""Effects that are taken together."""


@dataclass(frozen=True, slots=True)
class Consequence:
    """Options, of which `picks` may be taken. `key` stays the same as the situation changes."""

    key: str
    options: tuple[Option, ...]
    picks: int = 1
    repeats: bool = False
    is_optional: bool = False
    source: str = ""
    """The name of the card that gives it, if the move does not."""

    @property
    def is_certain(self) -> bool:
        """There is nothing to choose, so it can be taken along with others."""
        return len(self.options) == 1 and not (self.is_optional or self.repeats or self.source)

    @property
    def effects(self) -> list[Effect]:
        return list(chain(*self.options))


def holds(option: Option, facts: Collection[str]) -> bool:
    """Whether all the conditions among these effects are met."""
    return all((e.key in facts) == (e.kind == "if") for e in option if e.kind in ("if", "unless"))


def without_conditions(option: Option) -> Option:
    return tuple(effect for effect in option if effect.kind not in ("if", "unless"))


def that_apply(given: Iterable[Consequence], facts: Collection[str]) -> Iterator[Consequence]:
    """The consequences, with only those options whose conditions are met."""
    for each in given:
        if options := tuple(without_conditions(o) for o in each.options if holds(o, facts)):
            yield replace(each, options=options)


@cache
def table(name: str) -> dict[str, Any]:
    """One of the TOML files beside this one."""
    return tomllib.loads(
        files("soloterm.features.ironsworn.rules").joinpath(f"{name}.toml").read_text("utf-8")
    )


def effect(written: str) -> Effect:
    if written.startswith("?"):
        return Effect("unless" if written[1] == "!" else "if", written.lstrip("?!"))
    first, _, rest = written.partition(" ")
    kinds: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
    kind, rest = kinds.get(first, "meter"), rest if first in kinds else written
    key, _, last = rest.rpartition(" ")
    if re.fullmatch(r"[-+]?\d+", last):
        return Effect(kind, key, int(last))
    if last.startswith("+"):
        return Effect(kind, key, by=last[1:])
    return Effect(kind, rest, 1 if kind == "progress" else 0)


def in_words(option: Option) -> str:
    """The changes of numbers among these effects, such as `-2 spirit`."""
    numbers = [each for each in option if each.kind in ("meter", "card", "own")]
    return ", ".join(f"{each.amount:+} {each.key}" for each in numbers)


def _options(written: str) -> Iterator[Option]:
    for option in written.split("|"):
        parts = [
            list(_options(table("moves")["shorthand"][word[1:]]))
            if word.startswith("@")
            else [(effect(word),)]
            for word in map(str.strip, option.split(","))
        ]
        yield from (tuple(chain(*way)) for way in product(*parts))


@cache
def consequences(written: str, key: str) -> tuple[Consequence, ...]:
    """Read the notation. Each consequence gets `key` and its place as its own key."""
    found = []
    for place, each in enumerate(filter(None, map(str.strip, written.split(";")))):
        head, _, body = each.rpartition(": ")
        words = head.split(", ") if head else []
        conditions = tuple(effect(word) for word in words if word.startswith("?"))
        rules = {word.split()[0]: word.split()[-1] for word in words if not word.startswith("?")}
        found.append(
            Consequence(
                f"{key} {place}",
                tuple(conditions + option for option in _options(body)),
                picks=int(rules.get("pick") or rules.get("repeat") or 1),
                repeats="repeat" in rules,
                is_optional="may" in rules,
            )
        )
    return tuple(found)


def entry_for(move_id: str) -> dict[str, Any] | None:
    """What `moves.toml` says of a move. A move of any other book has no entry."""
    found: dict[str, Any] | None = table("moves").get(move_id.partition(":")[2])
    return table("moves")[found["like"]] | found if found and "like" in found else found


_PARTS = {
    "strong-hit": ("hit", "strong", "any"),
    "weak-hit": ("hit", "weak", "any"),
    "miss": ("miss", "any"),
    "": ("unrolled",),
}


def of_outcome(move_id: str, result: str) -> list[Consequence] | None:
    """What a move of the official books gives for this result."""
    entry = entry_for(move_id)
    if entry is None:
        return None
    return [each for part in _PARTS[result] for each in consequences(entry.get(part, ""), part)]


def of_row(move_id: str, column: str, roll: int) -> tuple[Consequence, ...]:
    """What a roll on an official move's table gives. `column` is the stat that was rolled."""
    entry = entry_for(move_id) or {}
    rows: dict[str, str] = entry.get(f"rows-{column}") or entry.get("rows", {})
    lowest = max((int(low) for low in rows if int(low) <= roll), default=0)
    return consequences(rows.get(str(lowest), ""), f"row {move_id} {lowest}")
