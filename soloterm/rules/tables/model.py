"""What a random table is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from soloterm.rules.names import name_key

_FEWEST_IN_A_LIST = 8
_BOOK_IN_AN_ID = re.compile(r"[\w.]*oracle_rollable:([^/]+)/|([^/:]+)/oracles/")


def book_of(table_id: str) -> str:
    """The id of the Datasworn book that a table's id names, such as `starforged`, if any."""
    found = None if table_id.startswith("my/") else _BOOK_IN_AN_ID.match(table_id)
    return (found[1] or found[2]) if found else ""


@dataclass(frozen=True, slots=True)
class Row:
    """One result. Without bounds it cannot be rolled; `id` is its stable outcome id, if any.

    `text` is the cell as written. `template` says what rolling it gives, where that differs.
    A treasure's `gold` goes into the purse, and its `item` into a pack. The item sells for
    `worth`, and is `useful` if it does something for its bearer.
    """

    min: int | None
    max: int | None
    text: str
    id: str = ""
    note: str = ""
    template: str = ""
    gold: int = 0
    item: str = ""
    worth: int = 0
    useful: bool = False
    also: tuple[str, ...] = ()
    """Variants of one of our rows, which take turns with it when the app rolls."""


@dataclass(frozen=True, slots=True)
class Table:
    """Rows, and the dice expression that picks among them.

    `group` is where it sits in its book or file, and `aliases` are what links may call it. `kind`
    is the kind of element that a result makes. A `part` serves another table. A `bare` table came
    with neither dice nor numbers. A stand-in with `own_dice` is not on the scale that rules roll.
    `true_odds` marks a table of ours whose every roll must be left to chance. A link to an
    `unseen` table takes no typed face, so it can be added to a row without moving later dice.
    `replaced_by` is the id of the table, or the collection, of another book that takes its place.
    A table with `no_repeats` leaves out the rows that have come up, unasked.
    """

    id: str
    name: str
    dice: str
    rows: tuple[Row, ...]
    credit: str = ""
    about: str = ""
    ours: bool = False
    group: str = ""
    aliases: tuple[str, ...] = ()
    kind: str = ""
    part: bool = False
    bare: bool = False
    own_dice: bool = False
    true_odds: bool = False
    unseen: bool = False
    replaced_by: str = ""
    no_repeats: bool = False

    @property
    def avoids_recent_rows(self) -> bool:
        """True for our word lists. Their rows are equally likely, so avoiding some favours none."""
        is_a_list = len(self.rows) >= (2 if self.part else _FEWEST_IN_A_LIST)
        is_even = self.dice.startswith(("d", "1d")) and all(r.min == r.max for r in self.rows)
        return self.ours and not self.true_odds and is_a_list and is_even

    @property
    def full_name(self) -> str:
        """The name after the group, such as `Planet › Ice World › Feature`."""
        return f"{self.group} › {self.name}" if self.group else self.name

    @property
    def book(self) -> str:
        return book_of(self.id)

    @property
    def book_name(self) -> str:
        """Such as `Sundered Isles`."""
        return self.book.replace("_", " ").title()

    @property
    def name_with_book(self) -> str:
        """Such as `Starforged › Core › Action`."""
        return f"{self.book_name} › {self.full_name}" if self.book else self.full_name

    @property
    def has_a_lasting_id(self) -> bool:
        """Whether it has this id in any file, as Datasworn tables do. Ids we make start `my/`."""
        return not self.id.startswith("my/")

    def spans(self) -> list[tuple[int, int, Row]]:
        """The rows that can be rolled, each after its bounds."""
        return [(r.min, r.max, r) for r in self.rows if r.min is not None and r.max is not None]

    def matching(self, total: int) -> list[Row]:
        """Every row that `total` lands on: none in a gap, several in an overlap."""
        return [row for low, high, row in self.spans() if low <= total <= high]

    def text_of(self, outcome: str) -> str:
        """The words for an outcome id."""
        return next(row.text for row in self.rows if row.id == outcome)


class Tables(Protocol):
    """Where rules look tables up. A player's stand-in arrives under the bundled id."""

    def get(self, table_id: str) -> Table | None: ...


def in_force(tables: Tables, table: Table) -> Table:
    """The table that a link to this one leads to: itself, unless another has replaced it."""
    seen = {table.id}
    while table.replaced_by and table.replaced_by not in seen:
        seen.add(table.replaced_by)
        table = tables.get(table.replaced_by) or table
    return table


class TableIndex:
    """Some tables, found by id or by alias, in front of any others."""

    def __init__(self, tables: Sequence[Table], behind: Tables | None = None) -> None:
        self._behind = behind
        self._found = {name_key(alias): t for t in reversed(tables) for alias in t.aliases}
        self._found |= {name_key(table.id): table for table in tables}

    def get(self, table_id: str) -> Table | None:
        return self._found.get(name_key(table_id)) or (
            self._behind.get(table_id) if self._behind else None
        )
