"""Threads and elements, their aliases, and the links from entries to elements."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from typing import TypeVar

from sqlalchemy import ColumnElement, Index, text, true, tuple_
from sqlmodel import Field, Session, col, func, select

from soloterm.rules.names import name_key
from soloterm.rules.tracks import Track
from soloterm.store import named_rows
from soloterm.store.merging import Merging
from soloterm.store.models.heroes import Hero
from soloterm.store.named_rows import Named
from soloterm.store.query_cache import ask_sqlite
from soloterm.store.rows import Row
from soloterm.store.tracked_rows import Reading, Tracked

MOST_WEIGHT = 3


class Listed(Row):
    """The columns that threads and elements share. `touched` is the last scene that used one."""

    MERGING = Merging(scene_numbers=("touched",), quiet=("weight",))

    name: str
    key: str = Field(unique=True)
    status: str = "active"
    touched: int = 0
    position: int = Field(default=0, index=True)
    weight: int = 0
    """How many scenes it has mattered in with `weights` on, up to `MOST_WEIGHT`."""


class Thread(Listed, Tracked, table=True):
    MERGING = replace(
        Listed.MERGING,
        once_together=("track_size", "progress", "flashpoint_phase"),
        adds=lambda row, path: path == ("progress",),
        settle=lambda row, merge: {"progress": max(0, min(row["progress"], row["track_size"]))},
        quiet=("weight", "flashpoint_phase"),
    )

    track_size: int = 0
    progress: int = 0
    flashpoint_phase: int = 0
    region: str = ""
    """The name of the region that it belongs to. An element has a field for that."""

    @property
    def track(self) -> Track | None:
        if not self.track_size:
            return None
        return Track(self.track_size, self.progress, self.flashpoint_phase)

    def keep_track(self, track: Track | None) -> None:
        self.track_size, self.progress, self.flashpoint_phase = astuple(track or Track(0))

    def readings(self) -> dict[str, Reading]:
        reading = Reading("progress", self.progress, self.track_size)
        return {"progress": reading} if self.track_size else {}


class Element(Listed, table=True):
    """A person, place or thing. Each hero also has one, which the lists leave out."""

    MERGING = replace(
        Listed.MERGING,
        part_of="hero",
        # A hero's new name is told once, with the hero.
        field_words=lambda row, path: (
            "" if "hero" in path or (row["hero"] and "name" in path) else None
        ),
    )

    __table_args__ = (Index("ix_element_hero", "hero", sqlite_where=text("hero IS NOT NULL")),)

    kind: str = "npc"
    stance: str = ""
    hero: int | None = Field(default=None, foreign_key="hero.id", ondelete="SET NULL")


class Alias(Named, table=True):
    """Another name for an element."""

    MERGING = Merging(
        label=lambda row, merge: f"an alias of {merge.row('element', row['element'])['name']}",
        words=lambda row: row["name"],
    )

    element: int = Field(foreign_key="element.id", ondelete="CASCADE", index=True)


class Link(Row, table=True):
    """An @ link. `key` is the name as the entry spells it, which a rename leaves alone."""

    MERGING = Merging(same_if=("entry", "element", "key"), quiet_row=True)

    entry: int = Field(foreign_key="entry.id", ondelete="CASCADE", index=True)
    element: int = Field(foreign_key="element.id", ondelete="CASCADE", index=True)
    key: str


L = TypeVar("L", bound=Listed)


def _no_hero(kind: type[Listed]) -> ColumnElement[bool]:
    return col(Element.hero).is_(None) if kind is Element else true()


def delete_links(db: Session, entry: int) -> None:
    db.connection().exec_driver_sql("DELETE FROM link WHERE entry = ?", (entry,))


def named(db: Session, kind: type[L], name: str) -> L | None:
    """The thread or element with this whole name, in any case. It may be a hero's element."""
    return named_rows.row_with(db, kind, "key", name_key(name))


def with_uid(db: Session, uid: str) -> Listed | None:
    element = named_rows.row_with(db, Element, "uid", uid)
    return element or named_rows.row_with(db, Thread, "uid", uid)


def listed(db: Session, kind: type[L], *statuses: str) -> Sequence[L]:
    """Threads or elements in the player's order: those with one of `statuses`, or all."""
    query = select(kind).where(_no_hero(kind)).order_by(col(kind.position), col(kind.id))
    return db.exec(query.where(col(kind.status).in_(statuses)) if statuses else query).all()


def neighbour(db: Session, item: L, above: bool) -> L | None:
    """The active thread or element just above this one in its list, or just below it."""
    kind = type(item)
    order = col(kind.position), col(kind.id)
    place, own = tuple_(*order), (item.position, item.id)
    query = select(kind).where(kind.status == "active", _no_hero(kind))
    query = query.where(place < own if above else place > own)
    return db.exec(query.order_by(*(c.desc() if above else c for c in order)).limit(1)).first()


def with_tracks(db: Session) -> Sequence[Thread]:
    """The active threads that have a track of points, in the player's order."""
    query = select(Thread).where(Thread.status == "active", Thread.track_size > 0)
    return db.exec(query.order_by(col(Thread.position), col(Thread.id))).all()


def each_listed(db: Session, kind: type[L]) -> Iterable[L]:
    """Every thread or element, with only a few in memory at a time."""
    return db.exec(select(kind).where(_no_hero(kind)).execution_options(yield_per=100))


def newest(db: Session, kind: type[L], count: int) -> list[L]:
    """The last `count` active ones, in the player's order."""
    query = select(kind).where(kind.status == "active", _no_hero(kind))
    return list(db.exec(query.order_by(col(kind.position).desc()).limit(count)))[::-1]


def names(db: Session, kind: type[Listed], *statuses: str) -> Sequence[str]:
    """The names of the threads or elements that `listed` would return."""
    query = select(kind.name).where(_no_hero(kind)).order_by(col(kind.position))
    return db.exec(query.where(col(kind.status).in_(statuses)) if statuses else query).all()


def keys_starting(db: Session, letter: str) -> Sequence[str]:
    """The keys of the names and aliases that start with this letter."""
    first = name_key(letter)
    return [
        key
        for column in (col(Element.key), col(Alias.key))
        for key in db.exec(select(column).where(column.between(first, first + "\U0010ffff")))
    ]


def unused_names(db: Session, names: Sequence[str]) -> list[str]:
    """Those of these names that no element has, as its name or as an alias."""
    keys, columns = list(map(name_key, names)), (col(Element.key), col(Alias.key))
    used = {key for column in columns for key in db.exec(select(column).where(column.in_(keys)))}
    return [name for name in names if name_key(name) not in used]


def names_holding(db: Session, word: str) -> Sequence[str]:
    """The names of some active elements that hold these letters."""
    holds = func.instr(Element.key, name_key(word)) > 0
    return db.exec(select(Element.name).where(holds, Element.status == "active").limit(50)).all()


def kinds_in_use(db: Session) -> Sequence[str]:
    return db.exec(select(Element.kind).distinct()).all()


def untouched(db: Session, kind: type[L], since: int, count: int | None) -> Sequence[L]:
    """The active threads or elements that have not been used in scene `since` or later."""
    query = select(kind).where(kind.status == "active", kind.touched < since, _no_hero(kind))
    return db.exec(query.order_by(col(kind.position)).limit(count)).all()


def add(db: Session, kind: type[L], name: str) -> L:
    """A new thread or element at the end of its list."""
    position = (db.exec(select(func.max(kind.position))).one() or 0) + 1
    item = kind(name=name, key=name_key(name), position=position)
    db.add(item)
    db.flush()
    return item


def merge(db: Session, item: Listed, into: Listed) -> None:
    """Remove a thread or an element. Its links and its names go to another."""
    if isinstance(item, Element) and isinstance(into, Element):
        for link in db.exec(select(Link).where(Link.element == item.id)):
            link.element = into.id
        for alias in db.exec(select(Alias).where(Alias.element == item.id)):
            alias.element = into.id
        _keep_as_alias(db, into, item.name)
    db.flush()
    db.delete(item)


def rename(db: Session, item: Listed, name: str) -> None:
    """An element keeps its old name as an alias."""
    if isinstance(item, Element) and item.key != name_key(name):
        if alias := named_rows.named(db, Alias, name):
            db.delete(alias)
        _keep_as_alias(db, item, item.name)
    item.name, item.key = name, name_key(name)


def _keep_as_alias(db: Session, element: Element, name: str) -> None:
    if with_alias(db, name) is None:
        db.add(Alias(element=element.id, name=name, key=name_key(name)))


def with_alias(db: Session, name: str) -> Element | None:
    alias = named_rows.named(db, Alias, name)
    return db.get_one(Element, alias.element) if alias else None


def aliases_of(db: Session, element: Element) -> Sequence[str]:
    query = select(Alias.name).where(Alias.element == element.id)
    return db.exec(query.order_by(col(Alias.key))).all()


def all_aliases(db: Session) -> dict[int, list[str]]:
    """The aliases of each element that has any, by its id."""
    aliases = defaultdict(list)
    db.flush()
    for element, name in ask_sqlite(db, "SELECT element, name FROM alias ORDER BY key"):
        aliases[element].append(name)
    return dict(aliases)


def of_hero(db: Session, hero: int) -> Element | None:
    return db.exec(select(Element).where(Element.hero == hero)).first()


def of_heroes(db: Session) -> Sequence[Element]:
    query = select(Element).where(col(Element.hero).is_not(None))
    return db.exec(query.order_by(col(Element.hero))).all()


def follow_hero(db: Session, hero: Hero) -> None:
    """Give a new or renamed hero's name to their element, or adopt the element of that name."""
    element = of_hero(db, hero.id) or named(db, Element, hero.name) or add(db, Element, hero.name)
    if element.hero is None:
        element.hero, element.kind, element.status = hero.id, "hero", "active"
    rename(db, element, hero.name)


def part_from_hero(db: Session, hero: Hero) -> None:
    """Keep a retired hero's notes and aliases, as a pruned element."""
    if element := of_hero(db, hero.id):
        element.hero, element.kind, element.status = None, "npc", "pruned"
        db.flush()


def links_of(db: Session, entry: int) -> Sequence[Link]:
    return db.exec(select(Link).where(Link.entry == entry)).all()


def all_links(db: Session) -> Sequence[Link]:
    return db.exec(select(Link).order_by(col(Link.id))).all()
