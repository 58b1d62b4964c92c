"""What a random table is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from soloterm.rules.names import name_key

_FEWEST_IN_A_LIST = 8


@dataclass(frozen=True, slots=True)
class Row:
    """One result. Without bounds it cannot be rolled; `id` is its stable outcome id, if any.

    `text` is the cell as written. `template` says what rolling it gives, where that differs.
    A treasure's `gold` goes into the purse, and its `item` into a pack.
    """

    min: int | None
    max: int | None
    text: str
    id: str = ""
    note: str = ""
    template: str = ""
    gold: int = 0
    item: str = ""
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

    @property
    def avoids_recent_rows(self) -> bool:
        """Whether it is a word list of ours. Its rows are equally likely, so none gains by that."""
        is_a_list = len(self.rows) >= (2 if self.part else _FEWEST_IN_A_LIST)
        is_even = self.dice.startswith(("d", "1d")) and all(r.min == r.max for r in self.rows)
        return self.ours and not self.true_odds and is_a_list and is_even

    @property
    def full_name(self) -> str:
        """The name after the group, such as `Planet › Ice World › Feature`."""
        return f"{self.group} › {self.name}" if self.group else self.name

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
