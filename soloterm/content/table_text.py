"""A table as text: to read, and to edit and read back."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from soloterm.rules.dice.notation import parse
from soloterm.rules.tables.coverage import span_text
from soloterm.rules.tables.decks import deck_called
from soloterm.rules.tables.model import Row, Table
from soloterm.rules.tables.templates import outline, parts_of
from soloterm.rules.text import single_spaced


def _keyed(table: Table) -> list[tuple[str, Row]]:
    """Each row after its range. The cards of a suit or a rank, which are a row each, are one."""
    deck = deck_called(table.dice)
    if deck is None:
        return [(span_text(row.min, row.max), row) for row in table.rows]
    runs = (list(run) for _, run in groupby(table.rows, lambda row: (row.text, row.note)))
    return [(deck.key_for(row.min or 0 for row in run), run[0]) for run in runs]


@lru_cache(maxsize=10_000)
def _in_outline(template: str) -> str:
    """Remembered, because the list of tables shows thousands of rows each time that it opens."""
    return single_spaced(outline(parts_of(template)))


def to_read(table: Table, most: int | None = None) -> str:
    """The rows, a line each, with links as ‹names›."""
    keyed = _keyed(table)
    spans, rows = [key for key, _ in keyed[:most]], [row for _, row in keyed[:most]]
    width = max(map(len, spans), default=0)
    lines = [
        f"{span:>{width}}  {_in_outline(row.template or row.text)}"
        + (f" ({single_spaced(row.note)})" if row.note else "")
        for span, row in zip(spans, rows, strict=True)
    ]
    if len(rows) < len(keyed):
        lines.append(f"and {len(keyed) - len(rows):,} more")
    return "\n".join(lines)


def to_edit(table: Table) -> str:
    """The table in the plain text format. A bare list stays bare, so that rows can be added."""
    dice = "" if deck_called(table.dice) else f"{parse(table.dice).text} "
    lines = [f"# {dice}{table.name}"]
    bare = table.bare and not any(re.match(r"\W?\d+\b", row.text) for row in table.rows)
    if bare:
        lines = [f"# {table.name}"]
    lines += [f"### {line}" for line in table.about.split("\n") if line]
    lines += [f"Credit: {single_spaced(table.credit)}"] if table.credit else []
    for key, row in _keyed(table):
        roll = "-" if bare else key + (":" if row.min is not None else "")
        note = " ### " + row.note.replace("\n", " \\n ") if row.note else ""
        lines.append(f"{roll} {single_spaced(row.text) or '…'}{note}")
    return "\n".join(lines) + "\n"


def edited(before: Table, after: Table) -> Table:
    """`after`, keeping what plain text cannot say: its place, and the links of unchanged rows."""
    known = {single_spaced(row.text): row for row in before.rows}

    def kept(row: Row) -> Row:
        old = known.get(single_spaced(row.text))
        return replace(row, text=old.text, template=old.template) if old else row

    return replace(
        after,
        rows=tuple(map(kept, after.rows)),
        group=before.group,
        no_repeats=before.no_repeats,
        aliases=tuple(dict.fromkeys((after.name, *before.aliases))),
    )
