"""How hard a fight is for this party, by its foes' XP against the heroes' levels.

The thresholds and the multipliers for several foes are those of the 2014 Basic Rules.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from soloterm.rules.appearing import Fit

_RATINGS = ("trivial", "easy", "medium", "hard", "deadly")
_THRESHOLDS = (
    (25, 50, 75, 100), (50, 100, 150, 200), (75, 150, 225, 400), (125, 250, 375, 500),
    (250, 500, 750, 1100), (300, 600, 900, 1400), (350, 750, 1100, 1700), (450, 900, 1400, 2100),
    (550, 1100, 1600, 2400), (600, 1200, 1900, 2800), (800, 1600, 2400, 3600),
    (1000, 2000, 3000, 4500), (1100, 2200, 3400, 5100), (1250, 2500, 3800, 5700),
    (1400, 2800, 4300, 6400), (1600, 3200, 4800, 7200), (2000, 3900, 5900, 8800),
    (2100, 4200, 6300, 9500), (2400, 4900, 7300, 10900), (2800, 5700, 8500, 12700),
)  # fmt: skip
_MULTIPLIERS = (0.5, 1, 1.5, 2, 2.5, 3, 4, 5)
_FOES_FOR_EACH_STEP = (1, 2, 3, 7, 11, 15)
_MOST_FOES_FOR_A_HERO = 2


def rating(xps: Sequence[int], levels: Sequence[int]) -> str:
    """`trivial`, `easy`, `medium`, `hard` or `deadly`."""
    step = bisect_right(_FOES_FOR_EACH_STEP, len(xps)) + (len(levels) < 3) - (len(levels) > 5)
    rows = [_THRESHOLDS[max(1, min(level, len(_THRESHOLDS))) - 1] for level in levels]
    thresholds = [sum(column) for column in zip(*rows, strict=True)]
    return _RATINGS[bisect_right(thresholds, sum(xps) * _MULTIPLIERS[step])]


@lru_cache(maxsize=256)
def fits(xp: int, levels: tuple[int, ...]) -> tuple[Fit, ...]:
    """Each number of one monster that makes an easy, medium or hard fight."""
    counts = range(1, len(levels) * _MOST_FOES_FOR_A_HERO + 1)
    rated = (Fit(count, rating([xp] * count, levels)) for count in counts)
    return tuple(fit for fit in rated if fit.difficulty in ("easy", "medium", "hard"))
