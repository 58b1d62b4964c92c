"""The looser reading of a line that fits no phrase, such as `ugh the orc smacks pip for like 4`.

A gist is a request's key words and slots, which may stand among other words. The `[[gist]]` tables
of each `phrases.toml` list them. What is found here is only ever offered, and never done.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import islice, pairwise, product
from typing import NamedTuple

from soloterm.engine.phrases import Request, Words, filled_line, is_available, phrasebook
from soloterm.engine.play import Play
from soloterm.rules.phrase_templates import Doubt, Filled, spelling
from soloterm.rules.word_forms import is_a_slip, stems

_MOST_TOKENS = 24
_MOST_ARRANGEMENTS = 60
_SHORTEST_START = 3
# What each sign of story costs. A word that the gist does not account for costs 1.
_FULL_STOP, _PAST_TENSE, _SLIP = 2, 1, 1


class _Gist(NamedTuple):
    line: str
    needs: str
    spare: int
    also: str = ""
    ordered: bool = False
    without: str = ""
    done_to_the_unit: bool = False


class _Found(NamedTuple):
    """A key word or a slot, over the tokens from `start` up to `end`."""

    start: int
    end: int
    key: str = ""
    value: str = ""
    cost: int = 0


class _Reading(NamedTuple):
    cost: int
    swaps: int
    """How many parts are out of their usual order."""
    tells_more: bool
    filled: list[Filled]


@cache
def _gists() -> list[_Gist]:
    return [_Gist(**each) for each in phrasebook().groups("gist")]


@cache
def _keys() -> dict[str, list[tuple[str, tuple[str, ...]]]]:
    """By its first word, the list that each key is in, and the rest of its words."""
    found: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
    for name, text in phrasebook().joined("keys").items():
        for first, *rest in map(spelling, text.split("|")):
            found.setdefault(first, []).append((name, tuple(rest)))
    return found


@cache
def _keys_by_letter(letter: str) -> list[str]:
    return [key for key in _keys() if key[0] == letter]


def _key_forms(word: str) -> dict[str, int]:
    """The first words of keys that a typed word may be, each with its cost."""
    if forms := [stem for stem in stems(word) if stem in _keys()]:
        return dict.fromkeys(forms, 0)
    if word in phrasebook().lists["small_words"]:
        return {}
    return {key: _SLIP for key in _keys_by_letter(word[0]) if is_a_slip(word, key)}


def _with_whole_names(words: Words) -> Words:
    """The text with `gob` or `gobiln` spelt as `goblin`, where just one name is near."""
    slots = phrasebook().lists["slots_with_short_names"]
    known = {word for slot in slots for name in words.names_for(slot) for word in name}
    known -= phrasebook().lists["small_words"]
    text = words.text
    for word, start, end in reversed(words.tokens):
        is_plain = word in known or word in phrasebook().lists["small_words"] or word in _keys()
        if word.isalpha() and len(word) >= _SHORTEST_START and not is_plain:
            near = [each for each in known if each.startswith(word) or is_a_slip(word, each)]
            near.sort(key=len)
            if near and all(each.startswith(near[0]) for each in near):
                text = text[:start] + near[0] + text[end:]
    return words.part(text) if text != words.text else words


class _Line:
    """Where each list of key words and each slot is found in a line."""

    def __init__(self, words: Words) -> None:
        self.words, self.typed = words, [token.word for token in words.tokens]
        self._found: dict[str, list[_Found]] = {}
        for at, word in enumerate(self.typed):
            for form, cost in _key_forms(word).items():
                for name, rest in _keys()[form]:
                    end = at + 1 + len(rest)
                    if tuple(self.typed[at + 1 : end]) == rest:
                        self._found.setdefault(name, []).append(_Found(at, end, cost=cost))

    def places(self, part: str) -> list[_Found]:
        if part not in self._found and part[0] == "{":
            self._found[part] = list(self._fillings(*part.strip("{}").partition(":")[::2]))
        return self._found.get(part, [])

    def _fillings(self, key: str, slot: str) -> Iterator[_Found]:
        """A slot's longest readings, so that `goblin 2` is never `goblin` and a number."""
        reached = 0
        for at in range(len(self.typed)):
            if at and self.typed[at - 1] == "'":
                continue  # the end of `I'm` is not the handle `m`
            slots = ("amount", "number") if (slot or key) == "amount" else (slot or key,)
            fillings = [each for name in slots for each in self.words.slot(name, at)]
            best = max(fillings, key=lambda each: each.end, default=None)
            if best and best.end == at:
                yield _Found(0, 0, key, best.value)
                return
            if best and at >= reached:
                reached = best.end
                is_the_source = at and self.typed[at - 1] in phrasebook().lists["before_a_source"]
                if slots[0] == "amount" or not is_the_source:
                    yield _Found(at, best.end, key, best.value)

    def unexplained(self, covered: Collection[int]) -> set[int]:
        small = phrasebook().lists["small_words"]
        return {
            at
            for at, word in enumerate(self.typed)
            if at not in covered and word.isalnum() and word not in small
        }

    def readings(self, gist: _Gist) -> Iterator[_Reading]:
        """Each way to place the gist's parts in the line."""
        needs = gist.needs.split()
        if not all(self.places(part) for part in sorted(needs)):  # key words come first
            return
        if any(map(self.places, gist.without.split())):
            return
        extra = [*gist.also.split(), *(part for part in needs if part[0] != "{")]
        allowed = {at for part in extra for each in self.places(part) for at in range(*each[:2])}
        for chosen in islice(product(*map(self.places, needs)), _MOST_ARRANGEMENTS):
            typed = [each for each in chosen if each.end]
            covered = [at for each in typed for at in range(each.start, each.end)]
            swaps = sum(first.start > second.start for first, second in pairwise(typed))
            if len(set(covered)) < len(covered) or (swaps and gist.ordered):
                continue
            left = self.unexplained({*covered, *allowed})
            if gist.done_to_the_unit and self._is_done_to_another(chosen[0], chosen[1], left):
                continue
            if not any(self._is_doubtful_amount(each, left, allowed) for each in typed):
                cost = len(left) + sum(each.cost for each in typed)
                filled = [Filled(e.key, e.key, e.start, e.end, e.value) for e in chosen if e.key]
                yield _Reading(cost, swaps, bool(left), filled)

    def _is_done_to_another(self, verb: _Found, unit: _Found, left: set[int]) -> bool:
        """Whether the unit does the deed to someone unknown, as in `Pip shoots the kobold`."""
        has_article = not phrasebook().lists["articles"].isdisjoint(self.typed[verb.end :][:1])
        return unit.end == verb.start and verb.end + has_article in left

    def _is_doubtful_amount(self, found: _Found, left: set[int], allowed: set[int]) -> bool:
        """Whether it counts something else, as in `takes 2 steps`, or is one of several numbers."""
        if found.key != "amount":
            return False
        counts_a_thing = found.end in left and found.end + 1 not in allowed
        named = {at for each in self.places("{unit}") for at in range(*each[:2])}
        return (
            counts_a_thing
            or any(each.start == found.end for each in self.places("counted_things"))
            or found.start in named
            or any(
                self.typed[at].isdecimal() or self.words.slot("number", at) for at in left - named
            )
        )


def _is_past(word: str) -> bool:
    is_regular = word.endswith("ed") and not word.endswith("eed") and len(word) > 4
    return is_regular or word in phrasebook().lists["past_tense"]


def gists_in(
    play: Play, text: str, options: Mapping[str, str], *, is_a_sentence: bool
) -> list[Request]:
    """The requests that the text may make, with the likeliest first."""
    words = Words(play, text)
    typed = [token.word for token in words.tokens]
    if len(typed) > _MOST_TOKENS or not phrasebook().lists["never_a_request"].isdisjoint(typed):
        return []
    if not any(map(_key_forms, typed)):
        return []
    line = _Line(_with_whole_names(words))
    like_story = _FULL_STOP * is_a_sentence + _PAST_TENSE * any(map(_is_past, typed))
    found = []
    for gist in _gists():
        best = min(line.readings(gist), key=lambda each: each[:2], default=None)
        if best and best.cost + like_story <= gist.spare and is_available(play, gist.line):
            doubt = Doubt.ALSO_STORY if best.tells_more else Doubt.UNSURE
            request = filled_line(gist.line, line.words, best.filled, options)
            found.append((best[:2], Request(request, doubt, [])))
    return [request for _, request in sorted(found, key=lambda pair: pair[0])]


def has_a_short_name(play: Play, text: str) -> bool:
    """Whether some word is the start of a name, or a slip for one."""
    words = Words(play, text)
    return _with_whole_names(words) is not words
