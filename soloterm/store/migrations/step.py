"""What a migration step is made of."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

Values = dict[str, Any]
"""One row, by column."""

Reshape = Callable[[Values], Iterable[tuple[str, Values]]]
"""Turns an old row into the rows that take its place, each with its table, parents first.

It is given every row of its table, and then every earlier state of a row that the undo history
holds, oldest first. So it must give a row the same `id` each time that it meets it.
"""


@dataclass(frozen=True)
class Source:
    """The campaign as a step finds it."""

    raw: sqlite3.Connection
    campaign_uid: str
    uid: Callable[[str, int], str]
    """Makes the uid of a table's row from its id. Equal copies of a campaign get equal uids."""


@dataclass(frozen=True)
class Step:
    """One change to the tables, on the way to `format`.

    `reshapes` runs first, and names the tables whose rows change. Those are emptied, `sql` runs,
    their rows come back reshaped, and `finish` runs. The undo history is reshaped along with them.
    A step that only adds tables, or columns with a default, needs only `sql`. The undo history
    may lack such a column, and undo then keeps the row's own value or takes the model's default.
    """

    format: int
    sql: tuple[str, ...] = ()
    reshapes: Callable[[Source], Mapping[str, Reshape]] = lambda source: {}
    finish: Callable[[Source], object] = lambda source: None
