"""Telling what a thing is from what it is called, in words such as `a guard named Kira`."""

from collections.abc import Iterator
from dataclasses import dataclass

from soloterm.rules.games.generator_schema import Generator
from soloterm.rules.games.generators import Values, head
from soloterm.rules.tables.model import Tables

_ARTICLES = ("a", "an")
_NAMING = ("called", "named")
_QUALIFIERS = frozenset(
    ("old", "young", "male", "female", "rich", "poor", "town", "city", "village", "ruined", "half")
)


@dataclass(frozen=True)
class _Example:
    """A value that a field can have. `case` is the value of its `by` field that leads to it."""

    key: str
    text: str
    case: str = ""

    @property
    def words(self) -> list[str]:
        return [word for word in head(self.text).lower().split() if word not in _ARTICLES]


def _examples(generator: Generator, tables: Tables) -> Iterator[_Example]:
    """The rows of the tables of each field that has `words`, and then those words."""
    for key, recipe in generator.fields.items():
        for case, way in (("", recipe), *recipe.cases.items()) if recipe.words else ():
            table = tables.get(way.table) if way.table else None
            texts = [text for row in table.rows for text in (row.text, *row.also)] if table else []
            yield from (_Example(key, text, case) for text in texts if "{" not in text)
    for key, recipe in generator.fields.items():
        yield from (_Example(key, word) for word in recipe.words)


def _parted(words: list[str]) -> tuple[list[str], list[str], bool]:
    """The name, the words that may describe the thing, and whether they surely do."""
    for at, word in enumerate(words):
        if at and word in _NAMING:
            return words[at + 1 :], words[:at], True
        if at and word in (*_ARTICLES, "the") and " ".join(words[at:]).islower():
            return words[:at], words[at + 1 :], word != "the"
    plain = [word for word in words if word.islower()]
    if plain not in (words[: len(plain)], words[len(words) - len(plain) :]):
        return words, [], False
    name = [word for word in words if not word.islower()]
    return name, plain, len(words) > 1 and words[0] in _ARTICLES and not name


def _worded(key: str, words: list[str], examples: list[_Example]) -> str:
    """The words in the style of the field's other values: `a guard`, `Shrine` or `dwarf`."""
    own, text = [each for each in examples if each.key == key], " ".join(words)
    if same := next((each for each in own if each.words == words and each.text != text), None):
        return same.text
    if own[0].text.partition(" ")[0] in _ARTICLES:
        return f"{'an' if text[0] in 'aeiou' else 'a'} {text}"
    return text.title() if own[0].text[0].isupper() else text


def described(generator: Generator, tables: Tables, words: list[str]) -> tuple[list[str], Values]:
    """The words that are left for a name, and the values that the others give.

    Only words in lower case describe: `smith` is a trade, and `Smith` is a name.
    """
    name, about, is_sure = _parted(words)
    about = [word.lower().rstrip(",") for word in about if word not in _ARTICLES]
    examples = list(_examples(generator, tables)) if about else []
    nouns = {each.words[-1]: each for each in reversed(examples) if each.words}
    known = _QUALIFIERS.union(*(each.words for each in examples))
    about = [w if w in known or w[:-1] not in nouns else w.removesuffix("s") for w in about]
    if not examples or not (is_sure or (about[-1] in nouns and known.issuperset(about))):
        return words, {}
    key = nouns.get(about[-1], examples[0]).key
    phrases: dict[str, list[str]] = {}
    for word in reversed(about):  # a word such as `old` goes with the noun that follows it
        key = nouns[word].key if word in nouns else key
        phrases.setdefault(key, []).insert(0, word)
    values = {key: _worded(key, phrase, examples) for key, phrase in phrases.items()}
    for key, phrase in phrases.items():
        if (noun := nouns.get(phrase[-1])) and noun.case and (by := generator.fields[key].by):
            values[by] = noun.case
    return [*name[:-1], *(last.rstrip(",") for last in name[-1:])], values
