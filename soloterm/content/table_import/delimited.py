"""CSV and TSV, with commas, semicolons, tabs or pipes."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, takewhile

from soloterm.content.table_import.grid import (
    TOO_MANY_CELLS,
    Line,
    holds_a_range,
    is_header,
    tables_in,
)
from soloterm.content.table_import.limits import MOST_CELLS
from soloterm.content.table_import.plain import make_row, read_heading
from soloterm.content.table_import.ranges import read_range
from soloterm.content.table_import.raw_tables import RawTable, Unreadable, check_rows, tidy

_DELIMITERS = "\t|;,"
_LINES_TO_JUDGE_BY = 200
_MOST_TITLES = 6


def read(text: str, note: str, pasted: bool) -> Iterator[RawTable]:
    """The tables of a sheet: one for each column of results, under each header.

    A file's only table is named by its header or its file, whatever is written above the header.
    """
    stated = re.match(r'"?sep=([\t|;,])"?[ ]*(?=\n)', text)
    text = text[stated.end() :] if stated else text
    delimiter = stated[1] if stated else _delimiter(text)
    joint = f"{delimiter} " if delimiter in ",;" else delimiter.replace("\t", " ")
    blocks = list(_blocks(list(_lines(text, delimiter))))
    for titles, header, body in blocks:
        raw_tables = list(
            tables_in(header, body, joint, lambda *cells: make_row(*cells, file=note))
        )
        names = [read_heading(" ".join(line.filled).lstrip("# ")) for line in titles]
        takes_title = len(raw_tables) == 1 and (pasted or len(blocks) > 1 or not header)
        for raw_table in raw_tables:
            if names and takes_title and not raw_table.name:
                raw_table.name = names[0][0]
            elif names:
                raw_table.group = names[0][0]
            raw_table.dice = raw_table.dice or next((dice for _, dice in names if dice), "")
            raw_table.about = " ".join(name for name, _ in names[1:])
            yield raw_table


def _delimiter(text: str) -> str:
    """The one that most often parts a range from its result, or else that splits most lines."""
    sample = list(islice(filter(str.strip, io.StringIO(text)), _LINES_TO_JUDGE_BY))

    def score(delimiter: str) -> tuple[int, int]:
        try:
            rows = list(csv.reader(sample, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            return 0, 0
        split = [Line(0, [tidy(cell) for cell in row]) for row in rows if len(row) > 1]
        sure = sum(holds_a_range(line) or is_header(line) for line in split)
        return sure, len(split) if 2 * len(split) > len(rows) else 0

    best = max(_DELIMITERS, key=score)
    return best if any(score(best)) else "\t"


def _lines(text: str, delimiter: str) -> Iterator[Line]:
    # The last line is ours: if a cell swallows it, a quotation mark was never closed.
    reader = csv.reader(io.StringIO(f"{text}\n\0"), delimiter=delimiter, skipinitialspace=True)
    start, filled = 1, 0
    try:
        for cells in reader:
            if cells and cells[-1] != "\0" and cells[-1].endswith("\0"):
                raise Unreadable(start, 'a quotation mark (") opens a cell and is never closed.')
            line = Line(start, [tidy(cell) for cell in cells])
            if (filled := filled + len(line.filled)) > MOST_CELLS:
                raise Unreadable(start, TOO_MANY_CELLS)
            if line.filled:
                yield line
            start = reader.line_num + 1
    except csv.Error:
        raise Unreadable(start, "a cell is too long. Is a quotation mark left open?") from None


def _blocks(lines: list[Line]) -> Iterator[tuple[list[Line], Line | None, list[Line]]]:
    """Each run of rows, after its titles and its header."""
    wide = 2 * sum(len(line.filled) > 1 for line in lines) >= len(lines) or any(
        holds_a_range(line) and len(line.filled) > 1 for line in lines
    )
    titles = _above_the_header(lines)
    lines = lines[len(titles) :]
    header: Line | None = None
    body: list[Line] = []
    for index, line in enumerate(lines):
        check_rows(len(body), body[-1].number if body else line.number)
        alone = len(line.filled) == 1 and not holds_a_range(line)
        above_a_header = alone and any(map(_starts_a_table, lines[index + 1 : index + 2]))
        if body and (_starts_a_table(line) or above_a_header):
            if header and line.cells == header.cells and not _restarts(body, lines[index + 1 :]):
                continue
            yield titles, header, body
            titles, header, body = [], None, []
        if header or body:
            body.append(line)
        elif is_header(line) and not above_a_header:
            header = line
        elif alone and (line.cells[0] or above_a_header) and (wide or _titles(lines, index)):
            titles.append(line)
        elif len(line.filled) > 1 and _heads(line, lines[index + 1 : index + 2]):
            header = line
        else:
            body.append(line)
    yield titles, header, body


def _above_the_header(lines: list[Line]) -> list[Line]:
    top = list(takewhile(lambda line: not holds_a_range(line), lines[:_MOST_TITLES]))
    return lines[: next((index for index, line in enumerate(top) if _starts_a_table(line)), 0)]


def _starts_a_table(line: Line) -> bool:
    return len(line.filled) > 1 and bool(line.cells[0]) and is_header(line)


def _restarts(body: list[Line], following: list[Line]) -> bool:
    return bool(following) and following[0].cells[0] == body[0].cells[0]


def _titles(lines: list[Line], index: int) -> bool:
    """In a single column, only a die or a header further down shows that a line is a title."""
    first_with_a_die = index == 0 and read_heading(lines[0].filled[0])[1]
    return bool(first_with_a_die) or any(map(is_header, lines[index + 1 : 4]))


def _heads(line: Line, following: list[Line]) -> bool:
    """An unnumbered first row of several cells names the columns."""
    numbered = holds_a_range(line) or (len(line.filled) == 2 and read_range(line.filled[1]))
    return bool(following) and not numbered and line.cells[0] not in ("-", "—", "–")


def is_header_text(line: str) -> bool:
    """Whether a line of unknown format is a sheet's header, such as `Roll,Result`."""
    cells = [cell.strip('" ') for cell in re.split(r"[\t|;]|,(?! )", line[:500])]
    return _starts_a_table(Line(0, cells))
