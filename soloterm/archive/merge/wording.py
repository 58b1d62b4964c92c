"""What a merge did, and what both sides had changed, in words."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from soloterm.archive.merge.planning import Conflict, Plan
from soloterm.archive.merge.writing import TableChanges
from soloterm.rules.text import counted, shorten
from soloterm.store.merging import Values
from soloterm.store.table_shapes import TableShape, table_shapes

_COUNTED = {"scene": "", "entry": "entries", "thread": "", "element": "", "note": ""}
"""The tables that a merge counts by name, with any plural that is not the usual."""
_NAMES = {"owntable": "table", "savedfoe": "saved foe", "standin": "stand-in", "state": "the"}
_MOST_SHOWN = 10


def summary(changes: dict[str, TableChanges]) -> str:
    """`2 scenes, 14 entries and 3 other changes`."""
    parts = [
        counted(len(changes[t].added), t, many) for t, many in _COUNTED.items() if changes[t].added
    ]
    others = sum(
        len(each.changed) + len(each.removed) + (0 if table in _COUNTED else len(each.added))
        for table, each in changes.items()
        if table not in ("link", "changeline")
    )
    if others:
        parts.append(counted(others, "other change" if parts else "change"))
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def deletions(changes: dict[str, TableChanges]) -> str:
    """What goes because the other side deleted it."""
    gone = [
        _label(table_shapes()[table], row) for table in _COUNTED for row in changes[table].removed
    ]
    more = f"; and {len(gone) - _MOST_SHOWN:,} more" if len(gone) > _MOST_SHOWN else ""
    return "; ".join(gone[:_MOST_SHOWN]) + more


def conflict_lines(plan: Plan) -> Iterator[str]:
    """The other side's value of each thing that both changed. No text is cut short."""
    for conflict in plan.conflicts:
        row = plan.rows[conflict.shape.name].get(conflict.row["uid"], conflict.row)
        scene = plan.ours.rows["scene"].get(row.get("scene", ""))
        where = f" in scene {scene['number']}" if scene else ""
        yield f"{_label(conflict.shape, row)}{where}{_their_side(plan, conflict)}"


def _label(shape: TableShape, row: Values) -> str:
    kind = _NAMES.get(shape.name, shape.name)
    if words := row.get("title") or row.get("text"):
        return f"{kind} “{shorten(words, 40)}”"
    name = row.get("name") or row.get("key") or row.get("bundled") or row.get("number") or ""
    return f"{kind} {name}".strip()


def _their_side(plan: Plan, conflict: Conflict) -> str:
    shape, path, theirs = conflict.shape, conflict.path, conflict.theirs
    if not path:
        if theirs is None:
            return ": deleted or ended"
        told = filter(None, (_row_in_words(part, row) for part, row in theirs))
        return ": " + ("\n  ".join(told) or "played on")
    if len(path) == 1 and path[0] in shape.merging.by_key:
        return f": {_row_in_words(shape, conflict.row)}"
    if path[0] in shape.references:
        table = shape.references[path[0]][0]
        parent = plan.theirs.rows[table].get(theirs[0])
        return f": in {_label(table_shapes()[table], parent)}" if parent else ": nowhere"
    if len(path) > 1:
        return f" · {path[-1]}: {_plain(theirs)}"
    group = next(group for group in shape.groups if group[:1] == path)
    shown = {column: value for column, value in zip(group, theirs, strict=True) if column != "key"}
    if shape.merging.words and path != ("name",):
        return f": {shape.merging.words(conflict.row)}"
    if len(shown) > 1:
        shown = {column: value for column, value in shown.items() if value is not None}
    return " · " + ", ".join(f"{column}: {_plain(value)}" for column, value in shown.items())


def _row_in_words(shape: TableShape, row: Values) -> str:
    if shape.merging.words:
        return shape.merging.words(row)
    return _plain({path[-1]: v for path, v in shape.fields(row).items() if not shape.refers(path)})


def _plain(value: Any) -> str:
    """Any stored value, without the punctuation of JSON."""
    if isinstance(value, str) and value.startswith(('{"', '["', "[[")):
        with suppress(ValueError):
            value = json.loads(value)
    if isinstance(value, dict):
        return ", ".join(f"{key} {_plain(inner)}" for key, inner in value.items())
    if isinstance(value, list):
        return " ".join(_plain(inner) for inner in value if inner not in (None, ""))
    return "none" if value in (None, "") else str(value)
