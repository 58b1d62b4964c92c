"""Reading a `/make` line: the move from a few letters, such as `fa da`, and the stat to roll."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from soloterm.features.ironsworn.rules import assets
from soloterm.features.ironsworn.rules.book import Books
from soloterm.features.ironsworn.rules.book_text import without_markup
from soloterm.features.ironsworn.rules.hero import HeldAsset
from soloterm.features.ironsworn.rules.rolls import RESULTS
from soloterm.features.ironsworn.rules.schema import Condition, Move, RollOption
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either
from soloterm.rules.text import fold, shorten

PLAIN = "plain"
"""The word that asks for the plain move while its scene challenge variant would be chosen."""
_SMALL_WORDS = {"a", "an", "the", "your", "of", "in", "with"}
_MOST_WORDS = 10


def words_in(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", fold(text)))


def begin_words(typed: Sequence[str], words: Sequence[str]) -> bool:
    """Whether each typed word begins one of the words, in order. Words may be skipped."""
    left = iter(words)
    return all(any(word.startswith(start) for word in left) for start in typed)


@dataclass(frozen=True)
class _Name:
    """`Face Danger (Scene Challenge)` has the `variant` words `scene` and `challenge`."""

    words: tuple[str, ...]
    variant: tuple[str, ...]

    def closeness(self, typed: tuple[str, ...]) -> int:
        """3 for the whole name, 2 from its start or by initials, 1 from a later word, or 0."""
        if typed == self.words:
            return 3
        initials = {
            "".join(word[0] for word in self.words),
            "".join(word[0] for word in self.words if word not in _SMALL_WORDS),
        }
        if len(typed) == 1 and typed[0] in initials:
            return 2
        if not begin_words(typed, self.words):
            return 0
        return 2 if self.words[0].startswith(typed[0]) else 1

    def closeness_with_variant(self, typed: tuple[str, ...]) -> int:
        """The closeness, counting the variant's words. A single letter is taken for a stat."""
        return max(
            (
                self.closeness(typed[:at])
                for at in range(1, len(typed))
                if len(typed[at]) > 1 and begin_words(typed[at:], self.variant or (PLAIN,))
            ),
            default=0,
        )


@lru_cache(maxsize=1024)
def _name(written: str) -> _Name:
    name, _, variant = written.partition("(")
    return _Name(words_in(name), words_in(variant))


def twins_of(move: Move, moves: Iterable[Move]) -> list[Move]:
    """The other moves whose names differ only in brackets."""
    words = _name(move.name).words
    return [
        other for other in moves if other.name != move.name and _name(other.name).words == words
    ]


def _wins(move: Move, moves: Sequence[Move], open_kinds: Collection[str]) -> bool:
    """Whether to prefer this move. A variant is preferred while a track of its kind is open."""
    under_way = {words_in(kind) for kind in open_kinds if kind}
    variants = {_name(twin.name).variant for twin in twins_of(move, moves)}
    if own := _name(move.name).variant:
        return own in under_way or () not in variants
    return variants.isdisjoint(under_way)


def spelling(move: Move, moves: Sequence[Move], open_kinds: Collection[str]) -> str:
    """What to type for this move and no other."""
    is_hidden = not _name(move.name).variant and not _wins(move, moves, open_kinds)
    return f"{move.name.lower()} ({PLAIN})" if is_hidden else move.name.lower()


def _closest(
    typed: tuple[str, ...], moves: Sequence[Move], open_kinds: Collection[str]
) -> list[Move]:
    scored = []
    for move in moves:
        name = _name(move.name)
        closeness = name.closeness(typed)
        if closeness and not _wins(move, moves, open_kinds):
            continue
        if not closeness:
            closeness = name.closeness_with_variant(typed)
            if not (closeness and (name.variant or twins_of(move, moves))):
                continue
        scored.append((closeness, move))
    best = max((closeness for closeness, _ in scored), default=0)
    return [move for closeness, move in scored if closeness == best]


def moves_meant(
    text: str, moves: Sequence[Move], open_kinds: Collection[str] = ()
) -> tuple[list[Move], str]:
    """The moves that most of the opening words could name, and the words that are left."""
    words = text.split()
    for count in range(min(len(words), _MOST_WORDS), 0, -1):
        opening = " ".join(words[:count])
        if not words_in(words[count - 1]) or '"' in opening or opening.endswith("!"):
            continue
        if found := _closest(words_in(opening), moves, open_kinds):
            return found, " ".join(words[count:])
    return [], text


def as_a_title(typed: str) -> str:
    """`Swear an Iron Vow`, for a name that was typed all in lower case."""
    if not typed.islower():
        return typed
    first, *others = typed.split()
    later = (word if word in _SMALL_WORDS - {"your"} else word.capitalize() for word in others)
    return " ".join([first.capitalize(), *later])


MOST_ADDS = 99
_QUOTED = r'"(?:[^"]|"")*+"'
_BEFORE_A_COLON = re.compile(rf"(?:{_QUOTED}|[^:])*+")
_QUOTED_OR_ADD = re.compile(rf"{_QUOTED}|(?P<add>(?:\+ ?|(?<!\S)[-−])\d{{1,9}})(?![^\s+])")
_QUOTED_LAST = re.compile(rf"(?<!\S)(?:{_QUOTED}|“[^“”]*”)$")


@dataclass(frozen=True)
class MoveLine:
    words: str
    """The move's name, and then any stat or track."""
    adds: int
    account: str
    """What follows a colon: the player's own telling of the action."""


def read_line(text: str) -> MoveLine:
    found = _BEFORE_A_COLON.match(text)
    head = found[0] if found else ""
    typed_adds = [each["add"] for each in _QUOTED_OR_ADD.finditer(head) if each["add"]]
    adds = sum(int(add.replace("−", "-").replace(" ", "")) for add in typed_adds)
    if abs(adds) > MOST_ADDS:
        raise Refusal(f"The adds to a roll must be from -{MOST_ADDS} to +{MOST_ADDS}.")
    words = _QUOTED_OR_ADD.sub(lambda each: " " if each["add"] else each[0], head)
    return MoveLine(" ".join(words.split()), adds, text[len(head) + 1 :].strip())


def without_quotation(words: str) -> tuple[str, str]:
    """The words before a closing quotation, and what is inside it."""
    found = _QUOTED_LAST.search(words)
    if found is None:
        return words, ""
    return words[: found.start()].strip(), found[0][1:-1].replace('""', '"')


_ON_A_CARD = ("asset_control", "asset_option", "attached_asset_control")


@dataclass(frozen=True)
class Way:
    """Something to add to the action die, or else a `result` that needs no roll."""

    label: str
    value: int | None = 0
    """None for a stat that the sheet lacks."""
    when: str = ""
    result: str = ""
    method: str = ""
    """`highest` or `lowest`, where the rules took this one from `among` several."""
    among: tuple[str, ...] = ()
    is_usual: bool = True
    """False if the player must ask for it, as for an ability's way or a result with no roll."""

    @property
    def word(self) -> str:
        """What to type for it."""
        return self.method or self.label.lower()

    @property
    def named(self) -> str:
        """`wits`, or `lowest (of iron and wits)`."""
        return f"{self.word} (of {' and '.join(self.among)})" if self.method else self.word

    @property
    def shown(self) -> str:
        """`edge 3`, or `health 5 (highest of iron, health)`."""
        if self.result:
            return self.label
        shown = f"{self.label} {'?' if self.value is None else self.value}"
        return f"{shown} ({self.method} of {', '.join(self.among)})" if self.method else shown


def stat_way(sheet: Sheet, key: str) -> Way:
    value = sheet.stats.get(key)
    return Way(key, value if isinstance(value, int) else None)


@dataclass(frozen=True)
class Roller:
    """A hero, with the books and the party whose shared cards they can use."""

    books: Books
    sheet: Sheet
    party: Sequence[Sheet] = ()

    def own_moves(self) -> list[tuple[HeldAsset, Move]]:
        return assets.own_moves(self.books, self.sheet, self.party)

    def ways(self, move: Move) -> list[Way]:
        """The move's own ways, and then those that abilities add."""
        card = next((card for card, own in self.own_moves() if own.id == move.id), None)
        found = [way for each in move.trigger.conditions for way in self._ways(each, card)]
        for touch in assets.touching(self.books, self.sheet, move, self.party):
            found += self.ways_of(touch)
        distinct: dict[tuple[str, tuple[str, ...]], Way] = {}
        for way in found:
            distinct.setdefault((way.label, way.among), way)
        return list(distinct.values())

    def ways_of(self, touch: assets.Touch) -> list[Way]:
        """The ways that one ability adds."""
        return [
            replace(way, when=touch.title, is_usual=False)
            for condition in touch.conditions
            for way in self._ways(condition, touch.card)
        ]

    def _ways(self, condition: Condition, card: HeldAsset | None) -> list[Way]:
        when, method = without_markup(condition.text), condition.method or ""
        if (result := method.replace("_", "-")) in RESULTS:
            return [Way(result, when=when, result=result, is_usual=False)]
        options = [way for each in condition.roll_options for way in self._values(each, card)]
        if method not in ("highest", "lowest") or len(options) < 2:
            return [replace(way, when=when) for way in options]
        lacking = [way for way in options if way.value is None]
        pick = max if method == "highest" else min
        taken = lacking[0] if lacking else pick(options, key=lambda way: way.value or 0)
        among = tuple(way.label for way in options)
        return [replace(taken, when=when, method=method, among=among)]

    def _values(self, option: RollOption, card: HeldAsset | None) -> Iterator[Way]:
        if option.using in _ON_A_CARD:
            values = assets.roll_values(self.books, self.sheet, option, card, self.party)
            yield from (Way(label, value) for label, value in values)
        elif option.using == "custom":
            yield Way(option.label, option.value)
        elif key := option.stat or option.condition_meter:
            yield stat_way(self.sheet, key)


def _fitting(typed: str, ways: Sequence[Way]) -> list[Way]:
    """The ways that the words name best. A usual way wins over one that is only as near."""
    words = words_in(typed)
    if len(typed.strip("+!")) < 3:  # `s` is shadow, and never a strong hit with no roll
        ways = [way for way in ways if not way.result]
    whole = [way for way in ways if words == words_in(way.word)]
    begun = [way for way in ways if begin_words(words, words_in(way.word))]
    part = [way for way in ways if any(begin_words(words, words_in(each)) for each in way.among)]
    usual_begun, usual_part = ([way for way in some if way.is_usual] for some in (begun, part))
    return (whole or usual_begun or usual_part or begun or part) if words else []


def _overruling(typed: str, sheet: Sheet) -> list[Way]:
    numbers = [key for key, value in sheet.stats.items() if isinstance(value, int)]
    results = [Way(result, result=result, is_usual=False) for result in RESULTS]
    return _fitting(typed, [*(stat_way(sheet, key) for key in numbers), *results])


def is_a_number(typed: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,2}", typed))


def way_meant(typed: str, ways: Sequence[Way], sheet: Sheet, move: str) -> Way | None:
    """The way that the words name, or None if the player must still choose.

    A stat with `!` after it, such as `edge!`, is rolled even if the move does not allow it.
    """
    usual = [way for way in ways if way.is_usual] or [way for way in ways if way.result]
    if not typed:
        return usual[0] if len(usual) == 1 else None
    if is_a_number(number := typed.removesuffix("!")):
        return Way(number, int(number))
    overruling = _overruling(typed, sheet)
    found = (overruling if typed.endswith("!") else []) or _fitting(typed, ways)
    if len(found) > 1 and all(way.method for way in found):
        return max(found, key=lambda way: way.value or 0)
    if len(found) > 1:
        raise Refusal(f"“{shorten(typed)}” could be {either([way.word for way in found])}.")
    if found:
        return found[0]
    allowed = f"{move} takes {either([way.shown for way in ways] or ['a number'], length=60)}"
    if len(overruling) == 1:
        label = overruling[0].label
        raise Refusal(f"{allowed}, not {label}. To overrule that, type {label}!")
    raise Refusal(f"{allowed}, not “{shorten(typed, 30)}”. Your own words go after a colon.")
