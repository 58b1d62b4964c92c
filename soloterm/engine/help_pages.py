"""Pieces of help pages."""

from collections.abc import Callable

from soloterm.engine.play import Play
from soloterm.rules.features import Hook
from soloterm.rules.tables.coverage import span_text
from soloterm.rules.tables.rolling import need

OWN_HELP: Hook[Callable[[Play, str], str]] = Hook("commands")


def table_section(play: Play, table_id: str) -> str:
    """A table as this campaign rolls it, under a heading that says whether soloterm wrote it."""
    table = need(play.tables, table_id)
    lines = [f"# {table.name} · {table.dice}" + (" · soloterm's own" if table.ours else "")]
    rolls = ["" if row.min is None else span_text(row.min, row.max) for row in table.rows]
    width = max(5, *map(len, rolls))
    lines += [f"{roll:>{width}}  {row.text}" for roll, row in zip(rolls, table.rows, strict=True)]
    return "\n".join(lines)


def own_section(play: Play, name: str) -> str:
    """What a feature in use says in the place of the core's help of this name, if anything."""
    return next(filter(None, (write(play, name) for write in OWN_HELP.of(play.features))), "")
