"""Searching the journal: substrings of folded text, which suits every script and mark."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, LargeBinary, cast
from sqlmodel import Session, col, func, select

from soloterm.rules.text import fold, plain, unmarked
from soloterm.store.models.journal import Entry, Part, Scene
from soloterm.store.models.lists import Listed


def holds(needle: str) -> ColumnElement[bool]:
    # GLOB skips to a first letter, where instr and LIKE compare at every one.
    return col(Entry.folded).op("GLOB")("*" + re.sub(r"[*?[]", r"[\g<0>]", needle) + "*")


def containing(db: Session, needles: Sequence[str], count: int | None = None) -> Sequence[Entry]:
    """The newest entries whose folded text holds every needle."""
    query = select(Entry).where(*map(holds, needles))
    return db.exec(query.order_by(col(Entry.id).desc()).limit(count)).all()


def _unfolded(db: Session, key: Any, words: Any, needles: Sequence[str]) -> list[tuple[Any, str]]:
    """Each `key` whose `words` hold every needle, for text that is not stored folded."""
    longest = max(" ".join(needles).split(), key=len, default="")
    # Folding is slow. LIKE rules out most ASCII text, and one pass of `plain` most of the rest.
    is_ascii = func.length(words) == func.length(cast(words, LargeBinary))
    query = select(key, words).where(words.contains(longest, autoescape=True) | ~is_ascii)
    rows = db.exec(query).all()
    rough = plain("\0".join(text for _, text in rows)).split("\0")
    return [
        (found, text)
        for (found, text), roughly in zip(rows, rough, strict=False)
        if longest in roughly and all(needle in fold(unmarked(text)) for needle in needles)
    ]


def scenes_titled(db: Session, needles: Sequence[str]) -> list[tuple[int, str]]:
    """The number and title of each scene whose title holds every needle, newest first."""
    return sorted(_unfolded(db, Scene.number, Scene.title, needles), reverse=True)


def names_of(db: Session, kind: type[Listed], needles: Sequence[str]) -> list[str]:
    """The threads or elements whose name and notes hold every needle."""
    from soloterm.store.models.notes import Note, owner_column  # not for the first frame

    lines = select(func.group_concat(Note.text, " ")).where(owner_column(kind) == kind.id)
    words = kind.name + " " + func.coalesce(lines.scalar_subquery(), "")
    return [name for name, _ in _unfolded(db, kind.name, words, needles)]


def words_since(db: Session, scene: int) -> str:
    """The folded text of the latest entries, from `scene` on."""
    query = select(Entry.folded).where(Entry.scene >= scene)
    order = col(Entry.scene).desc(), col(Entry.position).desc()
    return " ".join(db.exec(query.order_by(*order).limit(2000)))


def facts(db: Session, needles: Sequence[str]) -> list[tuple[int, int, str]]:
    """The id, scene and text of each standing fact that holds every needle, newest first."""
    query = select(Entry.id, Entry.scene, Entry.text, Entry.answer).where(
        Entry.field == Part.FIXED, col(Entry.retconned).is_(None), *map(holds, needles)
    )
    return [
        (entry, scene, db.get_one(Entry, entry).line if answer else text)
        for entry, scene, text, answer in db.exec(query.order_by(col(Entry.id).desc())).all()
    ]
