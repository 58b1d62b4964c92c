"""Finds the tables among a PDF's lines, by the gaps that their cells leave."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from soloterm.features.books.readers.pdf_layout import Line
from soloterm.features.books.readers.pdf_pages import Word

Rows = list[list[list[Word]]]
"""The words of each cell of each row."""


def tables_and_lines(lines: list[Line]) -> Iterator[Line | tuple[Line, Rows]]:
    """The same lines, with each table as its first line and its rows."""
    at = 0
    while at < len(lines):
        end = _end_of_table(lines, at)
        if end - at > 1 and (rows := _rows(lines[at:end])):
            yield lines[at], rows
            at = end
        else:
            yield lines[at]
            at += 1


def _end_of_table(lines: list[Line], start: int) -> int:
    first = lines[start]
    if len(first.cells) < 2:
        return start
    second_column, end = first.cells[1][0].left, start + 1
    for at in range(start + 1, len(lines)):
        line, drop = lines[at], lines[at].y - lines[at - 1].y
        if line.page != first.page or line.column != first.column or line.size > 1.12 * first.size:
            break
        if not -1 < drop < 3.4 * first.size:
            break
        is_in_a_cell = line.right < second_column or line.left > first.cells[0][-1].right
        if len(line.cells) > 1:
            second_column = min(second_column, max(line.cells[1][0].left, first.cells[0][-1].right))
        elif not is_in_a_cell or drop > 2.5 * first.size:
            break
        if len(line.cells) > 1 or line.left > first.cells[0][-1].right or drop < 1.5 * first.size:
            end = at + 1
    return end


def _columns(lines: list[Line]) -> list[float]:
    """The left edge of each column: each place where a cell starts and no other cell passes."""
    edges, reached = [], float("-inf")
    for left, right in sorted((c[0].left, c[-1].right) for line in lines for c in line.cells):
        edges += [left] if left > reached else []
        reached = max(reached, right)
    return edges


def _rows(lines: list[Line]) -> Rows:
    edges = _columns(lines)
    if len(edges) < max(len(line.cells) for line in lines):  # a cell spans several columns
        rows = [line.cells for line in lines]
        return rows if len(rows) > 2 and len(set(map(len, rows))) == 1 else []
    in_file = sorted(lines, key=lambda line: line.place_in_file)
    is_by_rows = all(after.y > line.y - 8 * line.size for line, after in pairwise(in_file))
    abreast = Counter(round(line.y) for line in lines for _ in line.cells)
    rows, last_column, last_y = [], len(edges), 0.0
    for line in in_file if is_by_rows else lines:
        for cell in line.cells:
            column = sum(edge <= cell[0].left for edge in edges) - 1
            runs_on = column > 0 or (cell[0].text[0].islower() and abreast[round(line.y)] == 1)
            is_below = column == last_column == 0 and line.y - last_y > 1.5 * line.size
            if not rows or is_below or (column < last_column and not runs_on):
                rows.append([[] for _ in edges])
            rows[-1][column] += cell
            last_column, last_y = column, line.y
    is_full = sum(sum(map(bool, row)) > 1 for row in rows) > 1
    return rows if is_full else []
