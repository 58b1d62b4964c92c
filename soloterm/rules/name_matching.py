"""Who a text names: by a whole name, an alias, one word of a person's name, or a pronoun."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from soloterm.rules.names import name_key
from soloterm.rules.text import UNSPACED, mentions, plain

PERSON_KINDS = frozenset({"npc", "hero", "person", "pc", "character"})
PRONOUNS = ("he", "his", "she", "her", "they", "their")

_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
# In a script without spaces, each character is taken as a word.
_WORD = re.compile(rf"(?:[^\W_{UNSPACED}]|[{_MARKS}])+|\S")
_PRONOUN = re.compile(rf"\W*({'|'.join(PRONOUNS)})\b", re.IGNORECASE)
_WORD_BEFORE = re.compile(r"[\w,] ([^\W\d_]{2,}) \Z")
_WORD_AFTER = re.compile(r" ([^\W\d_]{2,})")
_COMMON = """
    a an the of and or in on at to for from with by no not one my our your his her their
    he she it they we you who what when where why how is are was will may can do does
    old young little big great good mad black white red grey gray first last
    mr mrs ms miss dr sir dame lord lady king queen prince princess duke baron count
    master mistress captain sergeant doctor father mother brother sister aunt uncle saint
"""
COMMON_WORDS = frozenset(_COMMON.split())
"""Small words and titles, which do not tell one person from another."""

K = TypeVar("K")
Words = tuple[str, ...]
_Claim = tuple[int, int]
"""How a spelling belongs to an element, and that element's id."""
_BY_NAME, _BY_ALIAS, _BY_ONE_WORD = range(3)
"""A name comes before someone else's alias, and that before one word of a name."""
_plain_word = lru_cache(maxsize=50_000)(plain)

_TIMES_TO_NOTICE = 3
"""A name that is not yet an element is noticed once this many entries hold it."""

_HYPHENATED_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_INSIDE_A_SENTENCE = re.compile(r"[\w,;] $")


class Naming(NamedTuple):
    """The id of an element, and the span of text that names it. An @ link's span has its marks."""

    element: int
    start: int
    end: int


class Member(NamedTuple):
    """An element, as far as matching needs it."""

    id: int
    name: str
    kind: str
    aliases: Sequence[str] = ()


@lru_cache(maxsize=20_000)
def _words(name: str) -> Words:
    return tuple(map(_plain_word, _WORD.findall(name)))


@lru_cache(maxsize=20_000)
def _telling_words(name: str) -> Words:
    """The words of a person's name that could stand for all of it."""
    words = [word.strip("\"“”'‘’(),") for word in name.split()]
    return tuple(
        word
        for word in words
        if len(words) > 1
        and len(word) > 1
        and word[0].isalpha()
        and (name.islower() or not word[0].islower())
        and word.casefold().rstrip(".") not in COMMON_WORDS
        and not word.endswith(("'s", "’s"))
    )


def opening_pronoun(text: str) -> str:
    """The pronoun that a text opens with, in lower case, or ""."""
    found = _PRONOUN.match(text)
    return found[1].lower() if found else ""


def _claims(member: Member) -> Iterator[tuple[str, _Claim]]:
    """Each spelling that may mean this member, with the member's claim to it."""
    yield member.name, (_BY_NAME, member.id)
    for alias in member.aliases:
        yield alias, (_BY_ALIAS, member.id)
    for word in _telling_words(member.name) if member.kind in PERSON_KINDS else ():
        yield word, (_BY_ONE_WORD, member.id)


def _withdraw(filed: dict[K, set[_Claim]], spelling: K, claim: _Claim) -> None:
    if claims := filed.get(spelling):
        claims.discard(claim)
        if not claims:
            del filed[spelling]


class Cast:
    """Every name that counts, filed so that reading a text costs the same however many they are."""

    def __init__(self) -> None:
        self.members: dict[int, Member] = {}
        self._exact: dict[str, set[_Claim]] = {}
        self._owners: dict[Words, set[_Claim]] = {}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        """How many words a name may have, by its first word. An outdated length is harmless."""

    def update(self, changed: Iterable[int], members: Iterable[Member]) -> None:
        """Take out those whose ids have `changed`, and file these `members` in their place."""
        for member in filter(None, (self.members.pop(each, None) for each in changed)):
            for name, claim in _claims(member):
                _withdraw(self._exact, name_key(name), claim)
                _withdraw(self._owners, _words(name), claim)
        for member in members:
            self.members[member.id] = member
            for name, claim in _claims(member):
                if claim[0] != _BY_ONE_WORD:
                    self._exact.setdefault(name_key(name), set()).add(claim)
                self._owners.setdefault(words := _words(name), set()).add(claim)
                if words:
                    self._lengths[words[0]].add(len(words))
        self.members = dict(sorted(self.members.items()))

    def called(self, name: str) -> list[int]:
        """Everyone that this name could mean, in any case. More than one is ambiguous."""
        claims = sorted(self._exact.get(name_key(name)) or self._owners.get(_words(name)) or ())
        return [owner for strength, owner in claims if strength == claims[0][0]]

    def spellings(self, element: int) -> list[str]:
        """The name, the aliases and the words of the name that mean this element alone."""
        member = self.members[element]
        every = dict.fromkeys([member.name, *member.aliases, *_telling_words(member.name)])
        return [name for name in every if self.called(name) == [element]]

    def named_in(self, text: str, links: Mapping[str, int] | None = None) -> list[Naming]:
        """Who is named, in order. `links` holds whom each @ link meant when it was written."""
        found: list[Naming] = []
        position = 0
        for mention in mentions(text) if "@" in text or "＠" in text else ():
            found += self._plainly_named(text, position, mention.start)
            linked = (links or {}).get(name_key(mention.name))
            owners = [linked] if linked else self.called(mention.name)
            if len(owners) == 1:
                found.append(Naming(owners[0], mention.start, mention.end))
            position = mention.end
        return [*found, *self._plainly_named(text, position, len(text))]

    def people(self, elements: Iterable[int]) -> list[int]:
        return [each for each in elements if self.members[each].kind in PERSON_KINDS]

    def meant_by(self, pronoun: str, before: Sequence[int]) -> list[int]:
        """Whom a pronoun stands for, of those named `before`. He and she prefer people."""
        people = self.people(before)
        return people if people and pronoun not in ("they", "their") else list(before)

    def _plainly_named(self, text: str, start: int, end: int) -> Iterator[Naming]:
        for owners, first, last in self.candidates_in(text, start, end):
            if len(owners) == 1:
                yield Naming(owners[0], first, last)

    def candidates_in(
        self, text: str, start: int, end: int
    ) -> Iterator[tuple[list[int], int, int]]:
        """Each known name in this part of a text: whom it could mean, its start and its end."""
        words = tuple(map(_plain_word, _WORD.findall(text, start, end)))
        if self._lengths.keys().isdisjoint(words):
            return
        spans = [found.span() for found in _WORD.finditer(text, start, end)]
        taken = 0
        for place, word in enumerate(words):
            if place < taken or word not in self._lengths:
                continue
            for length in sorted(self._lengths[word], reverse=True):
                if place + length > len(words) or words[place : place + length] not in self._owners:
                    continue
                first, last = spans[place][0], spans[place + length - 1][1]
                spelt = text[first:last]
                if len(spelt.split()) > 1 or not spelt.islower():
                    if not (length == 1 and self._is_in_a_strangers_name(text, first, last)):
                        yield self.called(spelt), first, last
                    taken = place + length
                    break

    def _is_in_a_strangers_name(self, text: str, first: int, last: int) -> bool:
        """Whether a word of someone's name stands beside another name, as in “we met Mara Fenn”.

        A capital that opens a sentence tells nothing.
        """
        if name_key(text[first:last]) in self._exact:
            return False
        beside = (
            _WORD_BEFORE.search(text[max(first - 40, 0) : first]),
            _WORD_AFTER.match(text, last),
        )
        return any(
            word.istitle() and word.casefold() not in COMMON_WORDS and not self.called(word)
            for word in (found[1] for found in beside if found)
        )


def _is_capitalised(word: str) -> bool:
    return len(word) > 1 and word[0].isupper() and not word.isupper()


def capitalised_names(text: str) -> Iterator[str]:
    """Each run of capitalised words, without small words and titles."""
    run: list[re.Match[str]] = []
    for word in _HYPHENATED_WORD.finditer(text):
        is_name = _is_capitalised(word[0]) and word[0].lower() not in COMMON_WORDS
        if run and not (is_name and text[run[-1].end() : word.start()] == " "):
            yield " ".join(each[0] for each in run)
            run = []
        if is_name:
            run.append(word)
    if run:
        yield " ".join(each[0] for each in run)


def keeps_coming_up(name: str, texts: Sequence[str]) -> bool:
    """Whether enough texts hold the name, and one has it where only a name gets a capital."""
    pattern = re.compile(rf"\b{re.escape(name)}\b")
    holding = [text for text in texts if pattern.search(text)]
    return len(holding) >= _TIMES_TO_NOTICE and any(
        _INSIDE_A_SENTENCE.search(text[max(found.start() - 2, 0) : found.start()])
        for text in holding
        for found in pattern.finditer(text)
    )
