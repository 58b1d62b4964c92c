"""Which threads a text names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from soloterm.rules.text import fold

if TYPE_CHECKING:
    from soloterm.export.book import Subject

_UNSPACED = re.compile("[^\x00-\u0dff]")


class Names:
    """Finds the subjects that a text names, without trying every name on every text.

    Each name is filed under its rarest word, or its rarest character in a script without spaces.
    """

    def __init__(self, subjects: list["Subject"]) -> None:
        needles = [(fold(subject.name), subject) for subject in subjects]
        shared = Counter(key for needle, _ in needles for key in self._keys(needle))
        self._filed: dict[str, list[tuple[str, Subject]]] = defaultdict(list)
        for needle, subject in needles:
            unspaced = _UNSPACED.findall(needle)
            if keys := unspaced or needle.split():
                rarest = min(keys, key=lambda key: (shared[key], -len(key)))
                self._filed[rarest].append((needle.strip() if unspaced else needle, subject))

    @staticmethod
    def _keys(folded: str) -> list[str]:
        return folded.split() + _UNSPACED.findall(folded)

    def within(self, folded: str) -> Iterator["Subject"]:
        for key in sorted(self._filed.keys() & set(self._keys(folded))):
            yield from (subject for needle, subject in self._filed[key] if needle in folded)
