"""Rolling on a table."""

from dataclasses import dataclass

from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.tables.model import Table, Tables


@dataclass(frozen=True, slots=True)
class Drawn:
    """A table's answer: the total rolled, the resolved words, and the row's outcome id."""

    total: int
    text: str
    id: str = ""


def need(tables: Tables, table_id: str) -> Table:
    """The table with this id."""
    table = tables.get(table_id)
    if table is None:
        raise Refusal(f"There is no table {table_id}.")
    return table


def draw(tables: Tables, table_id: str, dice: Dice) -> Drawn:
    """Roll the table's own dice and read the result."""
    table = need(tables, table_id)
    return read(tables, table_id, parse(table.dice).roll(dice, table.name).total, dice)


def read(tables: Tables, table_id: str, total: int, dice: Dice) -> Drawn:
    """Read the table at a total that the caller rolled, held within the table's range."""
    table = need(tables, table_id)
    bounds = [bound for row in table.rows for bound in (row.min, row.max) if bound is not None]
    rows = table.matching(max(min(bounds), min(total, max(bounds))))
    return Drawn(total, " / ".join(row.text for row in rows), rows[0].id if rows else "")
