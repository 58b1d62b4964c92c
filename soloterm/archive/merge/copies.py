"""One copy of a campaign, read so that it can be compared with another."""

import re
from collections import defaultdict
from collections.abc import Iterator

from soloterm.store import plain_rows
from soloterm.store.campaign import Db
from soloterm.store.edits import WAS_THERE
from soloterm.store.merging import Values
from soloterm.store.models.merges import BOOKKEEPING
from soloterm.store.table_shapes import TableShape, fingerprint, table_shapes

_QUOTED_UID = re.compile(r'(?<=")[\w-]{12}(?=")')


def story_shapes() -> list[TableShape]:
    """The tables that are merged, parents first."""
    return [shape for shape in table_shapes().values() if shape.name not in BOOKKEEPING]


def references(shape: TableShape) -> dict[str, tuple[str, str]]:
    """The table and the column behind each column that names a row."""
    return shape.references | dict.fromkeys(shape.merging.scene_numbers, ("scene", "number"))


class Copy:
    """`rows` holds each table's rows by uid. They refer to each other by uid too."""

    def __init__(self, db: Db) -> None:
        self.rows = {
            table: {row["uid"]: row for row in plain_rows.stored_rows(db, table)}
            for table in table_shapes()
        }
        for shape in story_shapes():
            for column, (table, target) in references(shape).items():
                uids = {row[target]: uid for uid, row in self.rows[table].items()}
                for row in self.rows[shape.name].values():
                    row[column] = uids.get(row[column], row[column])
        self._began: dict[str, dict[str, str]] = {}

    def part_from(self, other: "Copy") -> None:
        """Work out what each field held when this copy first changed it without the other."""
        self._began = defaultdict(dict)
        for uid, edit in self.rows["edit"].items():
            if uid not in other.rows["edit"]:
                self._began[edit["row"]].setdefault(edit["field"], edit["before"])

    def began_as(self, uid: str, field: str) -> str | None:
        """None if the field has not been edited since the copies parted."""
        return self._began.get(uid, {}).get(field)

    def removed(self, uid: str) -> bool:
        """Whether a row that this copy lacks was deleted here since the copies parted."""
        return self.began_as(uid, "") == WAS_THERE

    def parts_of(self, shape: TableShape, uid: str) -> Iterator[tuple[TableShape, Values]]:
        for part in parts(shape):
            owner = part.merging.part_of
            yield from ((part, row) for row in self.rows[part.name].values() if row[owner] == uid)

    def has_changed(self, shape: TableShape, row: Values, other: "Copy") -> bool:
        """Whether this copy has worked on a row, or on its parts, that the other has deleted."""
        ignored = {"", *map(fingerprint, shape.quiet)}
        edited = {f: v for f, v in self._began.get(row["uid"], {}).items() if f not in ignored}
        now = {fingerprint(p): v for p, v in shape.fields(row).items()} if edited else {}
        return any(fingerprint(now.get(field)) != was for field, was in edited.items()) or any(
            not other.removed(part["uid"]) or self.has_changed(part_shape, part, other)
            for part_shape, part in self.parts_of(shape, row["uid"])
        )

    def rename_uids(self, renamed: dict[str, str]) -> None:
        """Call some rows by the uids that the other copy has for them."""

        def translated(value: object) -> object:
            if not isinstance(value, str):
                return value
            if value.startswith("{"):
                return _QUOTED_UID.sub(lambda found: renamed.get(found[0], found[0]), value)
            return renamed.get(value, value)

        for table in [*(shape.name for shape in story_shapes()), "edit"] if renamed else []:
            rows = [{c: translated(v) for c, v in row.items()} for row in self.rows[table].values()]
            self.rows[table] = {str(row["uid"]): row for row in rows}


def parts(shape: TableShape) -> list[TableShape]:
    """The tables whose rows belong to this table's."""
    return [
        each
        for each in story_shapes()
        if each.merging.part_of and each.references[each.merging.part_of][0] == shape.name
    ]
