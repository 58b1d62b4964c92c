"""Ranked progress tracks: ten boxes of four ticks."""

from typing import Literal, get_args

Rank = Literal["troublesome", "dangerous", "formidable", "extreme", "epic"]
RANKS: tuple[Rank, ...] = get_args(Rank)
TICKS_FOR_A_MARK: dict[str, int] = dict(zip(RANKS, (12, 8, 4, 2, 1), strict=True))
BOXES = 10
TICKS_IN_A_BOX = 4
FULL = BOXES * TICKS_IN_A_BOX


def boxes(ticks: int) -> int:
    """The full boxes, which a progress roll sets against the challenge dice."""
    return ticks // TICKS_IN_A_BOX


def marked(ticks: int, rank: str, times: int = 1) -> int:
    """The ticks after marking progress. Marking a negative number of times rubs it out."""
    return max(0, min(FULL, ticks + TICKS_FOR_A_MARK[rank] * times))
