"""Searching the journal: substrings of folded text, which suits every script and mark."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, LargeBinary, cast
from sqlmodel import Session, col, func, select

from soloterm.rules import relevance
from soloterm.rules.text import fold, plain, unmarked
from soloterm.store.areas.journal import Entry, Part, Scene
from soloterm.store.areas.lists import Listed

_CANDIDATES = 60
_STRIDE = 12_000
"""Entries times terms, in one step."""


def _holds(needle: str) -> ColumnElement[bool]:
    # GLOB skips to a first letter, where instr and LIKE compare at every one.
    return col(Entry.folded).op("GLOB")("*" + re.sub(r"[*?[]", r"[\g<0>]", needle) + "*")


def containing(db: Session, needles: Sequence[str], count: int | None = None) -> Sequence[Entry]:
    """The newest entries whose folded text holds every needle."""
    query = select(Entry).where(*map(_holds, needles))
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
    """The threads or elements whose name and note hold every needle."""
    return [name for name, _ in _unfolded(db, kind.name, kind.name + " " + kind.note, needles)]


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


class Settling:
    """The search for facts and earlier answers that bear on a question.

    It goes in steps of a millisecond or two, so that a key never has to wait for it.
    """

    def __init__(self, question: str, most: int = 3) -> None:
        self.found: list[tuple[int, str]] = []
        """The scene and text of each, best first, once it is done."""
        self._terms = relevance.terms(fold(unmarked(question[:1000])))[: relevance.MOST_TERMS]
        self._most = most
        self._db: Session
        self._steps = self._search() if self._terms else iter(())

    def step(self, db: Session) -> bool:
        """Do a little more, in any transaction. False when there is no more to do."""
        self._db = db
        return next(self._steps, False)

    def _search(self) -> Iterator[bool]:
        needles = [relevance.needles(term) for term in self._terms]
        score = " + ".join(f"({' OR '.join(['instr(folded, ?) > 0'] * len(n))})" for n in needles)
        query = (
            f"SELECT {score} AS score, id, folded FROM entry WHERE field = ? AND id > ? AND id <= ?"
            f" AND retconned IS NULL AND score ORDER BY score DESC, id DESC LIMIT {_CANDIDATES}"
        )
        newest = self._db.exec(select(func.max(Entry.id))).one() or 0
        candidates: list[tuple[int, int, str]] = []
        for part in (Part.FIXED, Part.ORACLE):
            hits: list[tuple[int, int, str]] = []
            for top in range(newest, 0, -(stride := max(_STRIDE // len(needles), newest // 500))):
                values = (*chain(*needles), part, top - stride, top)
                hits += map(tuple, self._db.connection().exec_driver_sql(query, values))
                hits = sorted(hits, reverse=True)[:_CANDIDATES]
                yield True
            candidates += hits
        # Only the player's words count: an answer is not about “strong” because a card said so.
        words = [folded.partition("¦")[0][:2000] for _, _, folded in candidates]
        for count, text in enumerate(words):
            relevance.terms(text)  # stemming is the slow part, and is remembered
            if count % 4 == 3:
                yield True
        best = relevance.best(self._terms, words, self._most)
        entries = (self._db.get(Entry, candidates[index][1]) for index in best)
        self.found = [(entry.scene, entry.line) for entry in entries if entry]
