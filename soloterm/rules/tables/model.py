"""What a random table is."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Row:
    """One result. Without bounds it cannot be rolled; `id` is its stable outcome id, if any."""

    min: int | None
    max: int | None
    text: str
    id: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    """Rows, and the dice expression that picks among them."""

    id: str
    name: str
    dice: str
    rows: tuple[Row, ...]
    credit: str = ""
    about: str = ""
    ours: bool = False

    def matching(self, total: int) -> list[Row]:
        """Every row that `total` lands on: none in a gap, several in an overlap."""
        return [
            row
            for row in self.rows
            if row.min is not None and row.max is not None and row.min <= total <= row.max
        ]

    def text_of(self, outcome: str) -> str:
        """The words for an outcome id."""
        return next(row.text for row in self.rows if row.id == outcome)


class Tables(Protocol):
    """Where rules look tables up. A player's stand-in arrives under the bundled id."""

    def get(self, table_id: str) -> Table | None: ...
