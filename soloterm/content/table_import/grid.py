"""Finds the tables in rows of cells, whether they came from a spreadsheet or from Markdown."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from soloterm.content.table_import.card_tables import deck_for
from soloterm.content.table_import.limits import MOST_CELLS, MOST_COLUMNS
from soloterm.content.table_import.markup import without_markdown
from soloterm.content.table_import.ranges import (
    digit_dice,
    is_numbered,
    looks_like_a_date,
    read_dice,
    read_range,
)
from soloterm.content.table_import.raw_tables import (
    RawRow,
    RawTable,
    Unreadable,
    bounded,
    check_rows,
)

TOO_MANY_CELLS = f"a sheet may have {MOST_CELLS:,} cells at most. Split it."

_ROLL = re.compile(r"rolls?|range|dice|die|d|#|no\.?|nr\.?|number|total|(?:dice|die) roll")
_LOW = re.compile(r"min(?:imum)?|from|low")
_HIGH = re.compile(r"max(?:imum)?|to|high")
_WEIGHT = re.compile(r"weights?")
_RESULT = re.compile(r"results?|text|entry|outcome|value")
_NOTE = re.compile(r"descriptions?|notes?|details?|effects?|summary|comments?|remarks?|meaning")


@dataclass(slots=True)
class Line:
    """One row of cells."""

    number: int
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


MakeRow = Callable[[int, str, str, str], RawRow]
"""From a line number, a range, a result and a note."""


def label(cell: str) -> str:
    """A header cell as a name."""
    return without_markdown(cell).strip("` ")


def _says(pattern: re.Pattern[str], cell: str) -> bool:
    return len(cell) < 40 and pattern.fullmatch(label(cell).lower().rstrip(":")) is not None


def _heads_rolls(cell: str) -> bool:
    return _says(_ROLL, cell) or read_dice(cell) is not None


def is_header(line: Line) -> bool:
    """Whether the cells are column headings beyond doubt."""
    if not line.filled or read_range(line.filled[0]):
        return False
    if len(line.filled) > 1 and _heads_rolls(line.filled[0]):
        return True
    words = (_ROLL, _LOW, _WEIGHT, _RESULT)
    return any(_says(pattern, cell) for pattern in words for cell in line.filled)


def holds_a_range(line: Line) -> bool:
    """Whether the first thing in the row is a range, or was one before a spreadsheet saw it."""
    return any(read_range(cell) or looks_like_a_date(cell) for cell in line.filled[:1])


def tables_in(
    header: Line | None, body: list[Line], joint: str, row: MakeRow
) -> Iterator[RawTable]:
    """A table for each column of results. Cells past the last column rejoin it with `joint`."""
    if not body:
        return
    for count, line in enumerate(body, 1):
        check_rows(count, line.number)
    for line in [header, *body] if header else body:
        if len(line.cells) > MOST_COLUMNS:
            raise Unreadable(line.number, f"a table may have {MOST_COLUMNS} columns at most.")
    width = _width(header, body)
    for line in body:
        if any(line.cells[width:]):
            line.cells[width - 1 :] = [joint.join(filter(None, line.cells[width - 1 :]))]
    if width * len(body) > MOST_CELLS:
        raise Unreadable(body[-1].number, TOO_MANY_CELLS)
    head = header or Line(body[0].number, [])
    columns = [column for column in range(width) if any(line.at(column) for line in body)]
    rolls = _roll_columns(head, body, columns)
    others = [column for column in columns if column not in rolls]
    notes = [column for column in others if _says(_NOTE, head.at(column))]
    notes = notes[1:] if notes == others else notes
    raw_tables: list[RawTable] = []
    for column in (column for column in others if column not in notes):
        leading = max((c for c in rolls if c < column), default=min(rolls, default=None))
        following = min((c for c in others if c > column and c not in notes), default=width)
        own_notes = [c for c in notes if c < following and (c > column or not raw_tables)]
        nameless = _says(_RESULT, head.at(column)) and not any(each.name for each in raw_tables)
        name = "" if nameless else label(head.at(column))
        raw_table = RawTable(head.number, name)
        if leading is not None:
            raw_table.dice = read_dice(head.at(leading)) or ""
            raw_table.keys_heading = head.at(leading)
        cells = [""] * len(body) if leading is None else rolls[leading]
        if raw_tables and _continues(raw_tables[-1], raw_table, cells):
            raw_table = raw_tables.pop()
        for line, roll in zip(body, cells, strict=True):
            if line.at(column) or (roll and len(others) - len(notes) == 1):
                note = "; ".join(filter(None, map(line.at, own_notes)))
                raw_table.add(row(line.number, roll, bounded(line.at(column), line.number), note))
        raw_tables.append(raw_table)
    yield from raw_tables


def _width(header: Line | None, body: list[Line]) -> int:
    def reach(line: Line) -> int:
        return max((index + 1 for index, cell in enumerate(line.cells) if cell), default=1)

    reaches = sorted(map(reach, body))
    usual = reaches[(len(reaches) - 1) // 2]
    if header:
        return max(reach(header), min(usual, len(header.cells)))
    return max(usual, min(len(line.cells) for line in body))


def _roll_columns(head: Line, body: list[Line], columns: list[int]) -> dict[int, list[str]]:
    """The columns that pick a row, each with its ranges."""
    found: dict[int, list[str]] = {}
    if len(columns) < 2:
        return found
    for column in columns:
        title, cells = head.at(column), [line.at(column) for line in body]
        digits = digit_dice(read_dice(title) or "")
        if column == columns[0] and deck_for(cells, title):
            found[column] = cells
        elif _says(_HIGH, title) and column - 1 in found and _says(_LOW, head.at(column - 1)):
            pairs = zip(found[column - 1], cells, strict=True)
            found[column - 1] = found[column] = [" to ".join(filter(None, p)) for p in pairs]
        elif _says(_WEIGHT, title) and not found and column == columns[0]:
            found[column] = _by_weight(body, cells)
        elif _heads_rolls(title) or _says(_LOW, title):
            ranged = (read_range(cell, digits) or looks_like_a_date(cell) for cell in cells)
            if (column == columns[0] and read_dice(title)) or any(ranged):
                found[column] = cells
        elif column == columns[0] and _numbers_rows(cells):
            found[column] = cells
    last = [line.at(columns[-1]) for line in body]
    if not found and _says(_WEIGHT, head.at(columns[-1])):
        return {columns[-1]: _by_weight(body, last)}
    if not found and is_numbered(last):
        return {columns[-1]: last}
    return {} if len(found) == len(columns) else found


def _numbers_rows(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return is_numbered(cells) or all(map(read_range, filled))


def _by_weight(body: list[Line], cells: list[str]) -> list[str]:
    for line, cell in zip(body, cells, strict=True):
        if not re.fullmatch(r"\d{0,6}", cell):
            raise Unreadable(line.number, f"the weight {cell[:20]} should be a whole number.")
    weights = [int(cell or 1) for cell in cells]
    ends = zip(weights, accumulate(weights), strict=True)
    return [f"{end - weight + 1}-{end}" if weight else "" for weight, end in ends]


def _continues(earlier: RawTable, raw_table: RawTable, cells: list[str]) -> bool:
    """Whether a column goes on where the one before stopped, as books print long tables."""
    if (earlier.name, earlier.dice) != (raw_table.name, raw_table.dice) or not earlier.rows:
        return False
    last, first = read_range(earlier.rows[-1].roll), read_range(cells[0])
    return bool(last and first and (first[0].low or 0) > (last[-1].high or 0))
