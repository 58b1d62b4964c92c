"""Which totals a table's dice can show, and how its rows cover them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from soloterm.rules.dice.notation import parse
from soloterm.rules.errors import Refusal
from soloterm.rules.tables.decks import deck_called
from soloterm.rules.tables.model import Row, Table

_MOST_LISTED = 10_000
_MOST_TOTAL = 10**12


@lru_cache(maxsize=256)
def totals(dice: str) -> Sequence[int]:
    """The totals that the dice can show, in order. Dice with no highest total run on and on."""
    if deck := deck_called(dice):
        return range(1, len(deck.cards) + 1)
    expression = parse(dice)
    lowest, highest = expression.minimum, expression.maximum
    few = lowest is not None and highest is not None and highest - lowest <= _MOST_LISTED
    if few and re.search(r"d66|[*r]", expression.text):  # only these skip totals
        with suppress(Refusal):
            return expression.totals()
    return range(
        -_MOST_TOTAL if lowest is None else max(lowest, -_MOST_TOTAL),
        (_MOST_TOTAL if highest is None else min(highest, _MOST_TOTAL)) + 1,
    )


def within(shown: Sequence[int], low: int, high: int) -> Sequence[int]:
    """Those of the totals that lie from `low` to `high`."""
    return shown[bisect_left(shown, low) : bisect_right(shown, high)]


def gaps(table: Table) -> Iterator[tuple[int, int, Row]]:
    """Each run of totals that no row covers, with the row next to it."""
    shown, spans = totals(table.dice), _in_order(table)
    if not spans or not shown:
        return
    covered = shown[0] - 1
    for low, high, row in spans:
        if missed := within(shown, covered + 1, low - 1):
            yield missed[0], missed[-1], row
        covered = max(covered, high)
    has_an_end = deck_called(table.dice) or parse(table.dice).maximum is not None
    if has_an_end and (missed := within(shown, covered + 1, shown[-1])):
        yield missed[0], missed[-1], spans[-1][2]


def overlaps(table: Table) -> Iterator[tuple[int, int, Row]]:
    """Each run of totals that a row shares with an earlier one."""
    shown, covered = totals(table.dice), -_MOST_TOTAL - 1
    for low, high, row in _in_order(table):
        if shared := within(shown, low, min(high, covered)):
            yield shared[0], shared[-1], row
        covered = max(covered, high)


def span_text(low: int | None, high: int | None) -> str:
    """Bounds as a player writes them: `3`, `1-3`, `-4 to -2`, or a dash for none."""
    if low is None or high is None:
        return "—"
    if low == high:
        return str(low)
    return f"{low} to {high}" if low < 0 else f"{low}-{high}"


def first_flaw(table: Table) -> str | None:
    """Why the table does not cover each roll of its dice once, if it does not."""
    for low, high, _ in gaps(table):
        return f"has no row for {span_text(low, high)}"
    for low, high, _ in overlaps(table):
        return f"has more than one row for {span_text(low, high)}"
    return None if table.spans() else "has no row that can be rolled"


def _in_order(table: Table) -> list[tuple[int, int, Row]]:
    return sorted(table.spans(), key=lambda span: span[0])
