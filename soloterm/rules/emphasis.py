"""Emphasis in a player's words: `*slowly*`, `**now**` and `***both***`, at word boundaries."""

import re
from dataclasses import dataclass

_STARS_OR_BREAK = re.compile(r"\*+|\n")
_OPENS = re.compile(r"""(?<![^\s(\[{"“„‘'«「、。—–…-])\*{1,3}(?=[^\s*])""")
_CLOSES = re.compile(r"(?<=[^\s*])\*{1,3}(?![\w*(\[])")


@dataclass(frozen=True, slots=True)
class Mark:
    """The stars on one side of some emphasised words."""

    start: int
    stars: int
    opens: bool

    @property
    def end(self) -> int:
        return self.start + self.stars

    @property
    def italic(self) -> bool:
        return self.stars != 2

    @property
    def bold(self) -> bool:
        return self.stars > 1


def pairs(text: str) -> list[tuple[Mark, Mark]]:
    """Each opening mark with its closing one. A pair stays on one line, and never half overlaps."""
    found = []
    waiting: dict[int, Mark] = {}
    for run in _STARS_OR_BREAK.finditer(text) if "*" in text else ():
        start, stars = run.start(), len(run[0])
        if run[0] == "\n":
            waiting = {}
        elif stars in waiting and _CLOSES.match(text, start):
            opening = waiting[stars]
            found.append((opening, Mark(start, stars, opens=False)))
            waiting = {size: mark for size, mark in waiting.items() if mark.start < opening.start}
        elif _OPENS.match(text, start):
            waiting[stars] = Mark(start, stars, opens=True)
    return found


def marks(text: str) -> list[Mark]:
    """The marks of every pair, in the order of the text."""
    return sorted((mark for pair in pairs(text) for mark in pair), key=lambda mark: mark.start)
