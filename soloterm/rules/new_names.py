"""Noticing a name that keeps coming up in the story before it is an element."""

import re
from collections.abc import Iterator, Sequence

from soloterm.rules.name_matching import COMMON_WORDS

TIMES = 3
"""In how many entries a name must stand."""

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_INSIDE_A_SENTENCE = re.compile(r"[\w,;] $")


def _is_capitalised(word: str) -> bool:
    return len(word) > 1 and word[0].isupper() and not word.isupper()


def capitalised_names(text: str) -> Iterator[str]:
    """Each run of capitalised words, without small words and titles."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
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
    return len(holding) >= TIMES and any(
        _INSIDE_A_SENTENCE.search(text[max(found.start() - 2, 0) : found.start()])
        for text in holding
        for found in pattern.finditer(text)
    )
