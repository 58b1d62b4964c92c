"""Which sections and things fit the words of a search, and how well."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache

from soloterm.features.books.document import Book, Section
from soloterm.rules.text import plain

_SMALL_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the of for to in on and or is are do does how what when can i my me we about with
        rule rules work works s many much""",
    )
)
_NUMBERING = re.compile(r"^(?: \d*d?\d+)+(?= \w)")
"""The start of a title such as “1d20 Omens” or “3.2 Falling”."""
_MOST_WORDS = 12
_WORD = re.compile(r"[^\W_]+")


class Fit(IntEnum):
    """The ways to match, with the best first."""

    NAME = auto()
    NAME_IN_ANOTHER_FORM = auto()
    LABEL = auto()
    """A paragraph starts with the words in bold, as an entry of a glossary does."""
    START_OF_NAME = auto()
    IN_NAME = auto()
    NAME_AND_TEXT = auto()
    PHRASE = auto()
    TEXT = auto()


def searchable(text: str) -> str:
    """The words of a text without case, accents or marks, and with a space on each side of each."""
    return f" {' '.join(_WORD.findall(plain(text)))} "


searchable_name = lru_cache(maxsize=32_768)(searchable)


def index_of(section: Section) -> tuple[str, str, str]:
    """What a search reads of a section: its title, its bold labels, and its text."""
    labels = (p.bold[0] for p in section.paragraphs if p.bold and p.text.startswith(p.bold[0]))
    return searchable(section.title), "|".join(map(searchable, labels)), searchable(section.text)


@dataclass(frozen=True, slots=True)
class Query:
    whole: str
    """All that was typed, in `searchable` form."""
    stems: tuple[str, ...]
    """How each word that matters must start, so that “grappling” finds “grappled”."""
    other_forms: re.Pattern[str]

    @staticmethod
    @lru_cache(maxsize=16)
    def of(typed: str) -> "Query":
        import snowballstemmer  # it is slow to load, and only a search needs it

        whole, stemmer = searchable(typed), snowballstemmer.stemmer("english")
        words = [word for word in whole.split() if word not in _SMALL_WORDS] or whole.split()
        stems = []
        for word in words[:_MOST_WORDS]:
            stem = stemmer.stemWord(word)
            while not word.startswith(stem):  # the stem of “sanity” is “saniti”
                stem = stem[:-1]
            # A script without spaces matches anywhere.
            stems.append(" " * (word[0] < "\u0e00") + (stem if len(stem) > 2 else word))
        endings = r"(?:\w?(?:ing|ed)|e|s|es|y|ies)?" if len("".join(stems)) > 3 else ""
        between = rf"{endings}(?: (?:{'|'.join(sorted(_SMALL_WORDS))}))*"
        pattern = rf"(?: the)?{between.join(map(re.escape, stems))}{endings} "
        return Query(whole, tuple(stems), re.compile(pattern))

    def is_in(self, text: str) -> bool:
        return all(stem in text for stem in self.stems)

    def fit_of_name(self, name: str) -> Fit | None:
        if not self.is_in(name):
            return None
        if name == self.whole or (name := _NUMBERING.sub("", name)) == self.whole:
            return Fit.NAME
        if self.other_forms.fullmatch(name):
            return Fit.NAME_IN_ANOTHER_FORM
        return Fit.START_OF_NAME if name.startswith(self.whole[:-1]) else Fit.IN_NAME

    def in_book(self, book: Book) -> Iterator[tuple[Fit, float, int]]:
        """Each section that fits: how well, a number that is lower for a better one, and which."""
        longest = max(self.stems, key=len)
        for number, (title, labels, text) in enumerate(book.index):
            if longest not in title and longest not in text:
                continue
            fit = self.fit_of_name(title)
            is_labelled = longest in labels and any(
                map(self.other_forms.fullmatch, labels.split("|"))
            )
            if is_labelled and (fit is None or fit > Fit.LABEL):
                yield Fit.LABEL, 0, number
            elif fit:
                yield fit, len(title) * (fit > Fit.LABEL) - min(len(text), 400) / 401, number
            elif self.is_in(title + text):
                if any(stem in title for stem in self.stems):
                    fit = Fit.NAME_AND_TEXT
                else:
                    fit = Fit.PHRASE if self.whole[:-1] in text else Fit.TEXT
                yield fit, -text.count(longest) / (len(text) + 1500), number
