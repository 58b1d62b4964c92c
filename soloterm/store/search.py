"""Searching the journal and the dossiers for parts of words, which works in every script."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, LargeBinary, cast
from sqlmodel import Session, col, func, select, text

from soloterm.rules.text import fold, plain, unmarked
from soloterm.store.models.journal import Entry, Part, Scene

MOST_FOUND = 100
"""The most results of one kind that /find lists."""
_EVERYTHING = text("""
    SELECT 'thread', t.name, t.name || coalesce(
        (SELECT group_concat(char(10) || text, '') FROM note WHERE thread = t.id), '')
    FROM thread t
    UNION ALL
    SELECT CASE WHEN e.hero IS NULL THEN 'element' ELSE 'hero' END, e.name, e.name || coalesce(
        (SELECT group_concat(char(10) || line, '') FROM (
            SELECT 'also called ' || name AS line FROM alias WHERE element = e.id
            UNION ALL SELECT key || ': ' || value FROM elementfield WHERE element = e.id
            UNION ALL SELECT r.words || ' ' || o.name
                FROM relation r JOIN element o ON o.id = r.target WHERE r.source = e.id
            UNION ALL SELECT text FROM note WHERE element = e.id)), '')
    FROM element e""")


def pattern_for(needle: str) -> str:
    """The GLOB pattern of any text that holds the needle."""
    return "*" + re.sub(r"[*?[]", r"[\g<0>]", needle) + "*"


def holds(needle: str) -> ColumnElement[bool]:
    # GLOB skips to a first letter, where instr and LIKE compare at every one.
    return col(Entry.folded).op("GLOB")(pattern_for(needle))


def containing(db: Session, needles: Sequence[str], count: int | None = None) -> Sequence[Entry]:
    """The newest entries whose folded text holds every needle."""
    query = select(Entry).where(*map(holds, needles))
    return db.exec(query.order_by(col(Entry.id).desc()).limit(count)).all()


def holds_all(text: str, needles: Sequence[str]) -> bool:
    folded = fold(unmarked(text))
    return all(needle in folded for needle in needles)


def roughly(db: Session, key: Any, words: Any, needles: Sequence[str]) -> list[tuple[Any, str]]:
    """Quickly find the rows whose `words` may hold the needles. The caller must check each one."""
    longest = max(" ".join(needles).split(), key=len, default="")
    # Folding is slow. LIKE rules out most ASCII text, and one pass of `plain` most of the rest.
    is_ascii = func.length(words) == func.length(cast(words, LargeBinary))
    query = select(key, words).where(words.contains(longest, autoescape=True) | ~is_ascii)
    rows = db.exec(query).all()
    rough = plain("\0".join(text for _, text in rows)).split("\0")
    return [(key, text) for (key, text), bare in zip(rows, rough, strict=False) if longest in bare]


def scenes_titled(db: Session, needles: Sequence[str]) -> list[tuple[int, str]]:
    """The number and title of each scene whose title holds every needle, newest first."""
    found = roughly(db, Scene.number, Scene.title, needles)
    return sorted(((n, title) for n, title in found if holds_all(title, needles)), reverse=True)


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


def dossiers_holding(db: Session, needles: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """The kind and name of each dossier that holds every needle, and a line that holds one."""
    longest = max(" ".join(needles).split(), key=len, default="")
    rows = db.connection().execute(_EVERYTHING).all()
    # Folding is slow, so one pass of `plain` first rules out most of the dossiers.
    rough = plain("\0".join(whole for _, _, whole in rows)).split("\0")
    for (kind, name, whole), roughly in zip(rows, rough, strict=False):
        if longest in roughly and holds_all(whole, needles):
            lines = whole.split("\n")[1:] if not holds_all(name, needles) else []
            yield kind, name, next((line for line in lines if longest in plain(line)), "")
