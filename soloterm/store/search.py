"""Searching the journal: substrings of folded text, which suits every script and mark."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Integer, cast
from sqlmodel import Session, col, func, or_, select

from soloterm.rules import relevance
from soloterm.rules.text import fold, unmarked
from soloterm.store.areas.journal import Entry, Part

_CANDIDATES = 60


def _holds(needle: str) -> ColumnElement[bool]:
    return func.instr(Entry.folded, needle) > 0


def containing(db: Session, needles: Sequence[str], count: int | None = None) -> Sequence[Entry]:
    """The newest entries whose folded text holds every needle."""
    query = select(Entry).where(*map(_holds, needles))
    return db.exec(query.order_by(col(Entry.id).desc()).limit(count)).all()


def words_since(db: Session, scene: int) -> str:
    """The folded text of the latest entries, from `scene` on."""
    query = select(Entry.folded).where(Entry.scene >= scene)
    order = col(Entry.scene).desc(), col(Entry.id).desc()
    return " ".join(db.exec(query.order_by(*order).limit(2000)))


def facts(db: Session, needles: Sequence[str]) -> list[tuple[int, int, str]]:
    """The id, scene and text of each standing fact that holds every needle, newest first."""
    query = select(Entry.id, Entry.scene, Entry.text, Entry.answer).where(
        Entry.field == Part.FIXED, col(Entry.retconned).is_(None), *map(_holds, needles)
    )
    return [
        (entry, scene, db.get_one(Entry, entry).line if answer else text)
        for entry, scene, text, answer in db.exec(query.order_by(col(Entry.id).desc())).all()
    ]


def settled(db: Session, question: str, most: int = 3) -> list[Entry]:
    """The standing facts and earlier answers that bear on a question, best first."""
    terms = relevance.terms(fold(unmarked(question[:1000])))[: relevance.MOST_TERMS]
    if not terms:
        return []
    hits = [cast(or_(*map(_holds, relevance.needles(term))), Integer) for term in terms]
    score = sum(hits[1:], start=hits[0] + 0)
    candidates: list[Entry] = []
    for part in (Part.FIXED, Part.ORACLE):
        query = select(Entry).where(Entry.field == part, col(Entry.retconned).is_(None), score > 0)
        candidates += db.exec(query.order_by(score.desc(), col(Entry.id).desc()).limit(_CANDIDATES))
    # Only the player's words count: an answer is not about “strong” because a card said so.
    words = [entry.folded.partition("¦")[0] for entry in candidates]
    return [candidates[index] for index in relevance.best(terms, words, most)]
