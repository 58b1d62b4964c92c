"""What an import found, in words."""

from collections import Counter
from collections.abc import Sequence

from soloterm.content.table_import.reading import Found, Problem
from soloterm.rules.text import counted


def size(found: Found) -> str:
    """Such as `12 tables, 162 rows`."""
    rows = sum(len(table.rows) for table in found.tables)
    return f"{counted(len(found.tables), 'table')}, {counted(rows, 'row')}"


def place(file: str, line: int) -> str:
    """Such as `tides.md, line 3`. Pasted text has no file."""
    return f"{file}, line {line}" if file else f"line {line}"


def readings(found: Found) -> list[str]:
    """A line for each choice that a reader made between two ways of reading a table."""
    return [
        f"{place(source.name, line)}, {built.table.name}: {how}"
        for source in found.sources
        for built in source.built
        for line, how in built.readings
    ]


def remarks(found: Found, problems: Sequence[Problem]) -> list[str]:
    """A line for each thing to check."""
    return [
        *readings(found),
        *(f"{place(file, it.line)}: passed over {it.what}" for file, it in found.passed_over),
        *(f"{name}: skipped, no table in it" for name in found.skipped),
        *(f"{name}: skipped, a later file holds the same book" for name in found.doubles),
        *map(str, problems),
    ]


def tally(problems: Sequence[Problem]) -> str:
    """Such as `1 gap, 2 overlaps`."""
    kinds = Counter(problem.kind for problem in problems)
    counts = ", ".join(counted(count, *kind.value) for kind, count in kinds.items())
    return counts or "no gaps, overlaps or missing links"
