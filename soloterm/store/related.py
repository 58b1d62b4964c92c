"""“Already settled”: finding what bears on a question, however long the journal."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from sqlmodel import Session, func, select

from soloterm.rules import relevance
from soloterm.rules.text import fold, unmarked
from soloterm.store.models.journal import Entry, Part

_CANDIDATES = 60
_STRIDE = 12_000
"""Entries times terms, in one step."""


class Settled(NamedTuple):
    """A fact or an answer: its whole `line`, and its two ends without the dice between them."""

    scene: int
    line: str
    words: str
    answer: str


def _settled(entry: Entry) -> Settled:
    answer = " — ".join(filter(None, [entry.answer, entry.reading]))
    return Settled(entry.scene, entry.line, entry.text, answer)


class RelatedSearch:
    """The search for facts and earlier answers that bear on a question.

    It goes in steps of a millisecond or two, so that a key never has to wait for it.
    """

    def __init__(self, question: str, most: int = 3) -> None:
        self.found: list[Settled] = []
        """Best first, once it is done."""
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
        self.found = [_settled(entry) for entry in entries if entry]
