"""Plain requests, such as `Orc takes 3`: finding the command line that a phrase stands for.

The phrases are data. Each feature may have a `phrases.toml`, and the one beside this file holds the
words that they share and explains the format. A feature says what exists now, such as its heroes,
with a function under `@SLOTS.add`.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, NamedTuple

from soloterm.engine.play import Play
from soloterm.engine.registry import action_in
from soloterm.engine.reply import Role, Span
from soloterm.rules.features import Hook, features
from soloterm.rules.names import quoted
from soloterm.rules.phrase_templates import (
    Doubt,
    Filled,
    Filling,
    Match,
    Template,
    spelling,
    tokens_of,
)

LONGEST_REQUEST = 400
"""A line of more characters is never matched against the phrases."""
_MOST_WORDS_IN_A_NAME = 16
_MOST_READINGS = 200
_MOST_TOKENS_ASIDE = 12
_MOST_WORDS_BESIDE_A_CLAUSE = 7
_ANY_NUMBER = "<number>"


class Name(NamedTuple):
    """What a player may type in a slot, and what the command line gets. `typed` may be empty."""

    typed: str
    value: str
    doubt: Doubt = Doubt.NONE


SLOTS: Hook[Callable[[Play], Iterable[Name]]] = Hook("commands")
"""Each function fills the slot of its own name. If two are typed alike, the first one wins."""

_Names = dict[tuple[str, ...], Name]


@dataclass(frozen=True)
class _Phrase:
    template: Template
    line: str = ""
    refusal: str = ""
    anywhere: bool = False
    in_story: bool = False
    never_offered: bool = False
    asks: bool = False
    wins_ties: bool = False


def _by_spelling(names: Iterable[Name]) -> _Names:
    return {spelling(name.typed): name for name in reversed(list(names))}


class Phrasebook:
    """Every `phrases.toml`. A template is compiled when it is first needed."""

    def __init__(self) -> None:
        packages = ["soloterm.engine", *(feature.package for feature in features())]
        paths = (files(package) / "phrases.toml" for package in packages)
        self._files = [tomllib.loads(path.read_text("utf-8")) for path in paths if path.is_file()]
        self._words, self._templates = self.joined("words"), dict[str, Template]()
        self.lists = {name: frozenset(text.split()) for name, text in self.joined("lists").items()}
        self.spellings: dict[str, dict[str, list[str]]] = {
            slot: {value: typed.split("|") for value, typed in names.items()}
            for slot, names in self.joined("names").items()
        }
        self.names = {
            slot: _by_spelling(Name(each, value) for value in names for each in names[value])
            for slot, names in self.spellings.items()
        }
        self._needs = {slot: frozenset(w[0] for w in names) for slot, names in self.names.items()}
        self._needs |= dict.fromkeys(("amount", "digits", "figure"), frozenset([_ANY_NUMBER, "%"]))

    def _compiled(self, text: str) -> Template:
        return Template(text, self.template, self._needs)

    def groups(self, kind: str) -> list[dict[str, Any]]:
        """Every `[[kind]]` table."""
        return [group for file in self._files for group in file.get(kind, ())]

    def joined(self, table: str) -> dict[str, Any]:
        """The entries of every `[table]`."""
        return {key: value for file in self._files for key, value in file.get(table, {}).items()}

    def template(self, name: str) -> Template:
        """The template of this name under `[words]`."""
        if name not in self._templates:
            self._templates[name] = self._compiled(self._words[name])
        return self._templates[name]

    @cached_property
    def phrases(self) -> list[_Phrase]:
        return [
            _Phrase(self._compiled(text), **{k: v for k, v in group.items() if k != "say"})
            for group in self.groups("phrase")
            for text in group["say"]
        ]


@cache
def phrasebook() -> Phrasebook:
    return Phrasebook()


_DICE = r"\(*[0-9]*d[0-9%](?:[\w%!<>*/+()-]|\.(?=\w))*(?: [-+] [0-9][0-9d]*\b)*"
_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:[-+*/][\w.]*\w|x[0-9]+)*"
_AMOUNT = re.compile(rf"{_DICE}|{_NUMBER}", re.IGNORECASE)
_PATTERNS = {
    "amount": _AMOUNT,
    "digits": re.compile("[0-9]+"),
    "figure": re.compile(r"[0-9]\S*"),
    "word": re.compile(r"[^\W\d_](?:[\w'’-]*\w)?"),
}
_BETWEEN_CLAUSES = re.compile(r"[.!;:,] | [-–—] |\b(?:and|but|so|then|as|before)\b", re.IGNORECASE)
_LISTS = {"units": "unit", "heroes": "hero"}
_FREE_SLOTS = ("words", "reason", "word")
_ROLES: dict[str, Role] = {"amount": "amount", "number": "amount", "odds": "odds", "fault": "fault"}
_ROLES |= dict.fromkeys(_FREE_SLOTS, "label")


class Words:
    """Some typed text, whose slots are read against the campaign as it stands."""

    def __init__(self, play: Play, text: str, names: dict[str, _Names] | None = None) -> None:
        self.play, self.text, self.tokens = play, text, tokens_of(text)
        self._words = tuple(token.word for token in self.tokens)
        numbers = [_ANY_NUMBER for word in self._words if word.isdecimal()]
        self._word_set = frozenset([*self._words, *numbers])
        self._names = dict(phrasebook().names) if names is None else names
        self._read: dict[tuple[str, int], list[Filling]] = {}

    def matches(self, template: Template) -> list[Match]:
        """Each way in which the whole text fits the template."""
        if not template.may_match(self._word_set):
            return []
        found = template.matches(self.tokens, self.slot)
        return [match for match in found if match.end == len(self.tokens)]

    def fit(self, name: str) -> Match | None:
        """The surest way in which the whole text fits the template of this name."""
        return min(self.matches(phrasebook().template(name)), key=_rank, default=None)

    def part(self, text: str) -> "Words":
        """Other text, read against the names that this one has already looked up."""
        return Words(self.play, text, self._names)

    def clauses(self) -> list["Words"]:
        parts = _BETWEEN_CLAUSES.split(self.text)
        return [self.part(part) for part in parts] if len(parts) > 1 else []

    def reach(self, name: str, start: int = 0) -> int:
        """The token at which the template of this name ends, if it is read from `start`."""
        found = phrasebook().template(name).matches(self.tokens, self.slot, start)
        return max((match.end for match in found), default=start)

    def without_asides(self) -> tuple[int, int]:
        """Where the text starts and ends without the courtesies and fillers at either end."""
        start, end = 0, len(self.tokens)
        while start < (further := self.reach("aside_before", start)) < end:
            start = further
        for at in range(end - 1, max(start, end - _MOST_TOKENS_ASIDE), -1):
            end = at if self.reach("aside_after", at) >= end else end
        if start >= end:
            return 0, len(self.text)
        first, last = self.span(start, end)
        return first if start else 0, last if end < len(self.tokens) else len(self.text)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where these tokens are in the text, with any quotation marks around them."""
        first, last = self.tokens[start].start, self.tokens[end - 1].end
        while first and self.text[first - 1] in '"“@':
            first -= 1
        return first, last + (self.text[last : last + 1] in ('"', "”"))

    def roles(self, match: Match) -> list[Span]:
        """The role of each slot. The words between the slots are the command."""
        spans, at = [], 0
        for key, slot, start, end, value in match.typed:
            role = _ROLES.get(key) or _ROLES.get(slot, "name")
            role = "dice" if role == "amount" and "d" in value.lower() else role
            spans += [Span(*self.span(at, start), "command")] if start > at else []
            spans.append(Span(*self.span(start, end), role))
            at = end
        return spans + ([Span(*self.span(at, match.end), "command")] if at < match.end else [])

    def anywhere(self, slot: str, read: Iterable[Filled]) -> list[str]:
        """Each value of a slot that the text holds, outside the names that have been `read`.

        The last word of a thing still counts, so `elven bow` is a bow and `great axe` is not great.
        """
        things = phrasebook().lists["slots_of_things"]
        names = (e for e in read if not e.slot.startswith((slot, *_FREE_SLOTS)))
        taken = {at for e in names for at in range(e.start, e.end - (e.slot in things))}
        found = ((at, each) for at in range(len(self.tokens)) for each in self.slot(slot, at))
        return [each.value for at, each in found if taken.isdisjoint(range(at, each.end))]

    def slot(self, slot: str, at: int) -> list[Filling]:
        """Each way to read a slot from this token on."""
        if (slot, at) not in self._read:
            if slot in _PATTERNS or slot in _FREE_SLOTS:
                found = self._free(slot, at) if at < len(self.tokens) else iter(())
            else:
                found = self._several(slot, at) if slot in _LISTS else self._name(slot, at)
            self._read[slot, at] = list(found)
        return self._read[slot, at]

    def _free(self, slot: str, at: int) -> Iterator[Filling]:
        """Read a slot that needs nothing from the campaign."""
        ends = range(len(self.tokens), at, -1)
        if slot in _PATTERNS:
            found = _PATTERNS[slot].match(self.text, self.tokens[at].start)
            for end in ends:
                if found and self.tokens[end - 1].end == found.end():
                    yield Filling(end, re.sub("[ ,]", "", found[0]))
        elif slot == "words" or self._may_start_a_reason(at):
            yield from (Filling(end, self.text[slice(*self.span(at, end))]) for end in ends)

    def _may_start_a_reason(self, at: int) -> bool:
        """A word that could change the amount, such as `sp` or `+2`, is never taken for one."""
        first, second = (*self._words[at : at + 2], "")[:2]
        if first.isdecimal():
            return second.isalpha() and len(second) > 2
        return first.isalpha() and first not in phrasebook().lists["never_a_reason"]

    @cached_property
    def _fillers(self) -> list[Callable[[Play], Iterable[Name]]]:
        return SLOTS.of(self.play.features)

    def names_for(self, slot: str) -> _Names:
        """What may be typed in a slot now."""
        if slot not in self._names:
            own = (each for each in self._fillers if each.__name__ == slot)
            self._names[slot] = _by_spelling(name for each in own for name in each(self.play))
        return self._names[slot]

    def _name(self, slot: str, at: int) -> Iterator[Filling]:
        names, lists, words = self.names_for(slot), phrasebook().lists, self._words
        has_article = slot not in phrasebook().names and not lists["articles"].isdisjoint(
            words[at : at + 1]
        )
        for start in (at, at + 1) if has_article else (at,):
            for end in range(min(len(words), start + _MOST_WORDS_IN_A_NAME), start - 1, -1):
                name = names.get(words[start:end])
                if name is None or (end == start > at):
                    continue
                # The handle `a` is a name in `a -3`, and a word in `a +1 sword`.
                is_a_word = name.typed in lists["also_words"] and slot not in phrasebook().names
                if not (is_a_word and any(w.isalpha() and len(w) > 2 for w in words[end:])):
                    yield Filling(end, name.value, name.doubt)

    def _several(self, slot: str, at: int) -> Iterator[Filling]:
        """Read a list: `g1,g2`, `g1 g2` or `Pip and Mira`."""
        for first in self.slot(_LISTS[slot], at):
            yield first
            after = first.end
            while self._words[after : after + 1] in ((",",), ("and",), ("&",)):
                after += 1
            for rest in self.slot(slot, after)[:_MOST_READINGS]:
                yield Filling(rest.end, f"{first.value},{rest.value}", max(first.doubt, rest.doubt))


class Request(NamedTuple):
    """The command line that a phrase stands for, or else the reason why it is refused."""

    line: str
    doubt: Doubt
    roles: list[Span]
    refusal: str = ""


def _rank(match: Match) -> tuple[int, int]:
    """The surest match comes first, and then the one that leaves the fewest words unread."""
    return match.doubt, sum(e.end - e.start for e in match.filled if e.slot in _FREE_SLOTS)


def filled_line(
    pattern: str, text: Words, read: Sequence[Filled], options: Mapping[str, str]
) -> str:
    """Fill in a phrase's line. A word whose slot was left out of the phrase is left out too."""
    words: list[str] = []
    values = Match(filled=tuple(read)).values
    for word in pattern.split():
        if word[0] == "*":
            words += [e for e in dict.fromkeys(text.anywhere(word[1:], read)) if e not in words[2:]]
            continue
        key, colon, value = word.rpartition(":")
        slots = re.findall(r"\{(\w+)\}", value)
        if key not in options and all(values.get(slot) for slot in slots):
            words.append(key + colon + (quoted(value.format_map(values)) if slots else value))
    return " ".join([*words, *(f"{key}:{value}" for key, value in options.items())])


def is_available(play: Play, line: str) -> bool:
    """Whether the command of this line can be played now."""
    unavailable = action_in(play, line.split()[0][1:]).unavailable
    return not (unavailable and unavailable(play))


def _hides_an_amount(words: Words, match: Match) -> bool:
    """Whether the reason holds a second amount, as `on bread and 3 on ale` does.

    In a line that is surely a request, a number may count what was bought: `rope and 2 torches`.
    """
    if "amount" not in match.values:
        return False
    template = phrasebook().template("further_number" if match.doubt else "further_amount")
    return any(
        any(template.matches(words.tokens, words.slot, at))
        for each in match.typed
        if each.slot in _FREE_SLOTS
        for at in range(each.start - 1, each.end)
    )


def _has_an_amount(clause: Words) -> bool:
    """Whether it has a number that is no part of a name, such as `Goblin 2`."""
    places = range(len(clause.tokens))
    named = {n for at in places for each in clause.slot("unit", at) for n in range(at, each.end)}
    return any(clause.reach("n", at) > at for at in places if at not in named)


def _best(words: Words, phrases: Iterable[_Phrase]) -> tuple[_Phrase, Match] | None:
    found = [(phrase, match) for phrase in phrases for match in words.matches(phrase.template)]
    found.sort(key=lambda pair: (bool(pair[0].refusal), _rank(pair[1]), not pair[0].wins_ties))
    may_be_story = False
    for phrase, match in found:
        if phrase.line and _hides_an_amount(words, match):
            may_be_story = may_be_story or bool(match.doubt)
            continue
        if phrase.refusal and may_be_story:
            break
        if phrase.anywhere or not phrase.line or is_available(words.play, phrase.line):
            return phrase, match
    return None


def asks_the_app(play: Play, text: str) -> bool:
    """Whether a question is one for the app and not for the oracle, as `how do I undo` is."""
    asking = (each for each in phrasebook().phrases if each.asks)
    return len(text) <= LONGEST_REQUEST and _best(Words(play, text), asking) is not None


def request_in(
    play: Play, text: str, options: Mapping[str, str], doubt: Doubt = Doubt.NONE
) -> Request | None:
    """The request that the text makes, or that one of its clauses does, with at least this doubt.

    The typed `options`, such as `who:Pip`, go on the end of its line.
    """
    if len(text) > LONGEST_REQUEST:
        return None
    words, phrases = Words(play, text), phrasebook().phrases
    if doubt:
        phrases = [each for each in phrases if not (each.refusal or each.never_offered)]
    if best := _best(words, phrases):
        phrase, match = best
        if not (phrase.line or phrase.refusal):
            return None
        typed = {e.key: text[slice(*words.span(e.start, e.end))] for e in match.typed}
        refusal = phrase.refusal.format(typed=typed, **match.values)
        line = filled_line(phrase.line, words, match.filled, options)
        return Request(line, max(doubt, match.doubt), words.roles(match), refusal)
    offered = [each for each in phrases if each.line and not each.never_offered]
    in_story = [each for each in offered if each.in_story]
    for clause in words.clauses():
        is_an_aside = text.count(" ") - clause.text.count(" ") <= _MOST_WORDS_BESIDE_A_CLAUSE
        bare = clause.part(clause.text[slice(*clause.without_asides())])
        is_first_word = len(bare.tokens) == 1 and text.startswith(bare.text)  # `Next, we eat`
        any_kind = is_an_aside and not (doubt or is_first_word)
        if best := _best(bare, offered if any_kind else in_story):
            if "amount" in best[1].values and sum(map(_has_an_amount, words.clauses())) > 1:
                return None  # one request would leave the other amount out
            line = filled_line(best[0].line, bare, best[1].filled, options)
            return Request(line, Doubt.ALSO_STORY, [])
    return None
