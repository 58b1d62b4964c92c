"""Threads and elements, and the links from entries to elements."""

from collections.abc import Sequence
from typing import TypeVar

from sqlmodel import Field, Session, col, func, select

from soloterm.rules.names import name_key
from soloterm.store.merging import Merging
from soloterm.store.models.journal import Entry
from soloterm.store.rows import Row


class Listed(Row):
    """What threads and elements share. `touched` is the last scene in which it mattered."""

    MERGING = Merging(scene_numbers=("touched",))

    name: str
    key: str = Field(unique=True)
    status: str = "active"
    touched: int = 0
    position: int = Field(default=0, index=True)


class Thread(Listed, table=True):
    pass


class Element(Listed, table=True):
    kind: str = "npc"
    stance: str = ""


class Link(Row, table=True):
    """An @ link. `key` is the name as the entry spells it, which a rename leaves alone."""

    MERGING = Merging(same_if=("entry", "element", "key"))

    entry: int = Field(foreign_key="entry.id", ondelete="CASCADE", index=True)
    element: int = Field(foreign_key="element.id", ondelete="CASCADE", index=True)
    key: str


L = TypeVar("L", bound=Listed)


def named(db: Session, kind: type[L], name: str) -> L | None:
    """The thread or element with this whole name, in any case."""
    return db.exec(select(kind).where(kind.key == name_key(name))).first()


def listed(db: Session, kind: type[L], *statuses: str) -> Sequence[L]:
    """Threads or elements in the player's order: those with one of `statuses`, or all."""
    query = select(kind).order_by(col(kind.position), col(kind.id))
    return db.exec(query.where(col(kind.status).in_(statuses)) if statuses else query).all()


def newest(db: Session, kind: type[L], count: int) -> list[L]:
    """The last `count` active ones, in the player's order."""
    query = select(kind).where(kind.status == "active").order_by(col(kind.position).desc())
    return list(db.exec(query.limit(count)))[::-1]


def names(db: Session, kind: type[Listed], *statuses: str) -> Sequence[str]:
    """Just the names of `listed`."""
    query = select(kind.name).order_by(col(kind.position))
    return db.exec(query.where(col(kind.status).in_(statuses)) if statuses else query).all()


def keys_starting(db: Session, letter: str) -> Sequence[str]:
    """The keys of the elements whose names start with this letter."""
    key = name_key(letter)
    return db.exec(
        select(Element.key).where(col(Element.key).between(key, key + "\U0010ffff"))
    ).all()


def names_holding(db: Session, word: str) -> Sequence[str]:
    """The names of some active elements that hold these letters."""
    holds = func.instr(Element.key, name_key(word)) > 0
    return db.exec(select(Element.name).where(holds, Element.status == "active").limit(50)).all()


def kinds_in_use(db: Session) -> Sequence[str]:
    return db.exec(select(Element.kind).distinct()).all()


def untouched(db: Session, kind: type[L], since: int, count: int | None) -> Sequence[L]:
    """The active ones that have not mattered in scene `since` or later."""
    query = select(kind).where(kind.status == "active", kind.touched < since)
    return db.exec(query.order_by(col(kind.position)).limit(count)).all()


def add(db: Session, kind: type[L], name: str) -> L:
    """A new thread or element at the end of its list."""
    position = (db.exec(select(func.max(kind.position))).one() or 0) + 1
    item = kind(name=name, key=name_key(name), position=position)
    db.add(item)
    db.flush()
    return item


def merge(db: Session, item: Listed, into: Listed) -> None:
    """Remove a thread or an element, and point its links at another."""
    for link in db.exec(select(Link).where(Link.element == item.id, isinstance(item, Element))):
        link.element = into.id
    db.flush()
    db.delete(item)


def links_of(db: Session, entry: int) -> Sequence[Link]:
    return db.exec(select(Link).where(Link.entry == entry)).all()


def all_links(db: Session) -> Sequence[Link]:
    return db.exec(select(Link).order_by(col(Link.id))).all()


def linked_to(db: Session, element: Element) -> Sequence[Entry]:
    query = select(Entry).join(Link).where(Link.element == element.id)
    return db.exec(query.order_by(col(Entry.id))).all()
