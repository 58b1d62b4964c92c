"""Finding a monster, a spell or an item: in the campaign, then the library, then the bundled ones.

An import goes to the library. A campaign takes its own copy of each thing that a line uses.
"""

import json
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, cast

from sqlalchemy import bindparam
from sqlmodel import Field, Session, col, select

from soloterm.features.d20 import bundled
from soloterm.features.d20.bundled import T, Thing
from soloterm.features.d20.shapes import Spell
from soloterm.rules.codec import from_json, to_json
from soloterm.rules.names import name_key
from soloterm.rules.text import counted
from soloterm.store import library
from soloterm.store.library import SHELVES, Kept
from soloterm.store.merging import Merging
from soloterm.store.query_cache import until_changed
from soloterm.store.rows import Row


class D20Entry(Row, table=True):
    """One imported thing. `key` is like `spell:fireball`, and `data` is the thing as JSON."""

    MERGING = Merging(
        indivisible=("data",),
        label=lambda row, merge: f"the {row['kind']} {row['name']}",
        field_words=lambda row, path: "its own figures",
    )

    key: str = Field(unique=True)
    kind: str
    name: str
    data: str


_AN_IMPORT = "5e import"
_NAMES = select(D20Entry.key, D20Entry.name)
_BY_KEY = select(D20Entry).where(col(D20Entry.key) == bindparam("key"))


def _key(kind: type, name: str) -> str:
    return f"{kind.__name__.lower()}:{name_key(name)}"


@until_changed
def _own_names(db: Session) -> dict[str, str]:
    return dict(db.exec(_NAMES).all())


@lru_cache(maxsize=2048)
def _parsed(kind: Any, data: str) -> Any:
    return from_json(kind, data)


def find(db: Session, kind: type[T], name: str, keep_copy: bool = True) -> T | None:
    """The thing of this whole name, in any letter case: `find(db, Spell, "fire bolt")`.

    The SRD leaves the wizard's name off a spell, so "Melf's Acid Arrow" also finds Acid Arrow.
    """
    found = _find(db, kind, name, keep_copy)
    owner, _, rest = name.partition("'s ")
    if found is None and kind is Spell and rest and " " not in owner:
        return _find(db, kind, rest, keep_copy)
    return found


def _find(db: Session, kind: type[T], name: str, keep_copy: bool) -> T | None:
    key = _key(kind, name)
    if key in _own_names(db):
        row = db.exec(_BY_KEY, params={"key": key}).first()
    else:
        row = library.borrow(db, D20Entry, key) if keep_copy else library.held(D20Entry).get(key)
    return (
        cast(T, _parsed(cast(Any, kind), row.data))
        if row
        else bundled.every(kind).get(name_key(name))
    )


def names(db: Session, kind: type[T]) -> list[str]:
    """The name of every thing of one kind, in alphabetical order."""
    start = _key(kind, "")
    found = {start + key: thing.name for key, thing in bundled.every(kind).items()}
    found |= {key: row.name for key, row in library.held(D20Entry).items()} | _own_names(db)
    return sorted(name for key, name in found.items() if key.startswith(start))


def every(db: Session, kind: type[T]) -> list[T]:
    """Every thing of one kind, to list or to choose among. The campaign takes no copies."""
    return [thing for name in names(db, kind) if (thing := find(db, kind, name, keep_copy=False))]


def keep(db: Session, things: Iterable[Thing]) -> None:
    """Put things in the library, in place of any of the same kind and name.

    This campaign's copies of them are replaced too.
    """
    rows = {}
    for thing in things:
        key, kind = _key(type(thing), thing.name), type(thing).__name__.lower()
        rows[key] = D20Entry(key=key, kind=kind, name=thing.name, data=to_json(thing))
    library.keep(list(rows.values()))
    for key in rows.keys() & _own_names(db).keys():
        own = db.exec(_BY_KEY, params={"key": key}).one()
        own.name, own.data = rows[key].name, rows[key].data


@SHELVES.add
class Imports:
    """The library's 5e things, listed by the file or the folder that they came from.

    A thing that was pasted is listed by its own name.
    """

    def _by_source(self) -> dict[str, list[D20Entry]]:
        found: dict[str, list[D20Entry]] = {}
        for row in library.read(D20Entry).values():
            found.setdefault(json.loads(row.data).get("credit") or row.name, []).append(row)
        return found

    def every(self) -> list[Kept]:
        kept = []
        for source, rows in self._by_source().items():
            kinds = Counter(row.kind for row in rows)
            detail = ", ".join(counted(count, kind) for kind, count in kinds.items())
            line = "/bestiary" if "monster" in kinds else "/lookup"
            kept.append(Kept(_AN_IMPORT, source, None, detail, line))
        return kept

    def called(self, typed: str) -> Kept | None:
        return next((each for each in self.every() if name_key(each.name) == name_key(typed)), None)

    def forget(self, kept: Kept) -> None:
        if kept.kind == _AN_IMPORT:
            library.forget(self._by_source()[kept.name])
