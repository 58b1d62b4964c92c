"""The player's own tables, and which of them stand in for bundled ones."""

import json
from collections.abc import Sequence
from hashlib import sha256
from operator import attrgetter

from sqlmodel import Field, Session, col, select

from soloterm.rules.names import name_key
from soloterm.rules.tables.model import Row as TableRow
from soloterm.rules.tables.model import Table
from soloterm.rules.text import counted, shorten
from soloterm.store.merging import FieldPath, Merging, Values
from soloterm.store.rows import Row

_FIELDS = attrgetter("min", "max", "text", "id", "note", "template")


def _size_in_words(table: Values) -> str:
    return f"{counted(len(json.loads(table['rows'])), 'row')} on {table['dice']}"


def _field_in_words(table: Values, path: FieldPath) -> str | None:
    if path == ("aliases",):
        return f"also called {', '.join(json.loads(table['aliases'])) or 'nothing'}"
    if path == ("rows",):
        return f"{_size_in_words(table)}: " + shorten(
            "; ".join(text for _, _, text, *_ in json.loads(table["rows"])), 60
        )
    return None


def _second_name(table: Values, number: int) -> Values:
    """Rename a clashing table. It loses its file and aliases, so nothing takes it for the first."""
    names = {"name": f"{table['name']} ({number})", "key": f"{table['key']}-{number}"}
    return names | {"origin": "", "aliases": "[]"}


def fingerprint(table: Table) -> str:
    """A hash of everything in a table that /edittable can change."""
    parts = table.name, table.dice, table.about, table.credit, list(map(_FIELDS, table.rows))
    return sha256(json.dumps(parts).encode()).hexdigest()[:16]


class OwnTable(Row, table=True):
    """An imported or typed table. `origin` is its file, as seen from the campaign's folder."""

    MERGING = Merging(
        together=("rows", "dice", "bare"),
        keeps_both=("rows",),
        second_name=_second_name,
        noun="table",
        words=_size_in_words,
        field_words=_field_in_words,
        quiet=("origin", "as_imported"),
    )

    key: str = Field(unique=True)
    name: str = ""
    section: str = ""
    dice: str = ""
    bare: bool = False
    origin: str = ""
    credit: str = ""
    about: str = ""
    aliases: str = "[]"
    rows: str = "[]"
    """JSON: a list of [min, max, text, outcome id, note, template]."""
    no_repeats: bool = False
    as_imported: str = ""
    """The `fingerprint` of what its file last gave. Empty if that was before format 4."""

    def hold(self, table: Table) -> None:
        """Copy everything except the id from a table into this row."""
        self.name, self.section, self.dice = table.name, table.group, table.dice
        self.bare, self.credit, self.about = table.bare, table.credit, table.about
        self.no_repeats = table.no_repeats
        self.aliases = json.dumps(table.aliases, ensure_ascii=False)
        self.rows = json.dumps(list(map(_FIELDS, table.rows)), ensure_ascii=False)

    def as_table(self) -> Table:
        return Table(
            self.key,
            self.name,
            self.dice,
            tuple(TableRow(*fields) for fields in json.loads(self.rows)),
            credit=self.credit,
            about=self.about,
            group=self.section,
            aliases=tuple(json.loads(self.aliases)),
            bare=self.bare,
            no_repeats=self.no_repeats,
        )


class StandIn(Row, table=True):
    MERGING = Merging(label=lambda row, merge: f"your stand-in for the table {row['bundled']}")

    bundled: str = Field(unique=True)
    own: int = Field(foreign_key="owntable.id", ondelete="CASCADE", index=True)


def everything(db: Session) -> Sequence[OwnTable]:
    return db.exec(select(OwnTable).order_by(col(OwnTable.id))).all()


def keyed(db: Session, key: str) -> OwnTable | None:
    return db.exec(select(OwnTable).where(OwnTable.key == key)).first()


def headings(db: Session) -> list[Table]:
    """Every table without its rows, which is enough for finding a table by name."""
    query = select(OwnTable.key, OwnTable.name, OwnTable.section, OwnTable.dice)
    found = db.exec(query.order_by(col(OwnTable.id)))
    return [Table(key, name, dice, (), group=section) for key, name, section, dice in found]


def keys_by_alias(db: Session) -> dict[str, str]:
    query = select(OwnTable.key, OwnTable.aliases).order_by(col(OwnTable.id))
    return by_alias(db.exec(query).all())


def by_alias(tables: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The table's key for each id or alias. An id wins over an alias, and a newer table wins."""
    aliased = {name_key(alias): key for key, aliases in tables for alias in json.loads(aliases)}
    return aliased | {name_key(key): key for key, _ in tables}


_STAND_INS = select(StandIn.bundled, OwnTable.key).join(OwnTable)


def stand_ins(db: Session) -> dict[str, str]:
    """For the id of each bundled table that is replaced, the key of the table that replaces it."""
    return dict(db.exec(_STAND_INS).all())


def set_stand_in(db: Session, bundled: str, key: str | None) -> None:
    """Make the table with this key replace a bundled table. None restores the bundled one."""
    for earlier in db.exec(select(StandIn).where(StandIn.bundled == bundled)):
        db.delete(earlier)
    db.flush()
    if key is not None and (own := keyed(db, key)):
        db.add(StandIn(bundled=bundled, own=own.id))
