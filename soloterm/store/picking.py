"""The threads and elements that a random pick chooses among, each repeated by its weight."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlmodel import Session

from soloterm.rules import relevance
from soloterm.rules.features import Hook
from soloterm.rules.text import fold
from soloterm.store import cast, search
from soloterm.store.models import settings
from soloterm.store.models.features_in_use import features_in_use
from soloterm.store.models.lists import Element, Listed, Thread, listed
from soloterm.store.query_cache import ask_sqlite, until_changed


class Candidate(NamedTuple):
    """What a pick needs of an active thread or element. Loading whole rows would be slow."""

    uid: str
    name: str
    weight: int
    kind: str
    region: str
    home: str


FAVOURS: Hook[Callable[[Session, Sequence[Candidate]], dict[str, int]]] = Hook("commands")
"""Lets a feature multiply the weights of things, by uid, such as those that are nearby."""

_FIELD = "coalesce((SELECT value FROM elementfield WHERE element = e.id AND key = '{}'), '')"
_ACTIVE: dict[type[Listed], str] = {
    Thread: "SELECT uid, name, weight, '', region, '' FROM thread WHERE status = 'active'",
    Element: f"SELECT uid, name, weight, kind, {_FIELD.format('region')}, {_FIELD.format('home')}"
    " FROM element e WHERE status = 'active' AND hero IS NULL",
}


@until_changed
def _candidates(db: Session, kind: type[Listed]) -> list[Candidate]:
    return list(map(Candidate._make, ask_sqlite(db, f"{_ACTIVE[kind]} ORDER BY position, id")))


def weighted_names(db: Session, kind: type[Listed]) -> list[str]:
    """The active names to pick from.

    With `weights` on, a name of weight 3 is listed three times.
    """
    return _by_weight(db, _candidates(db, kind))


def weighted_characters(db: Session) -> list[str]:
    """Like `weighted_names`, but only for the elements that can act: NPCs and factions."""
    active = _candidates(db, Element)
    return _by_weight(db, [element for element in active if element.kind in ("npc", "faction")])


def _by_weight(db: Session, items: Sequence[Candidate]) -> list[str]:
    weighed = settings.setting(db, "weights") != "off"
    weights = {item.uid: max(item.weight, 1) if weighed else 1 for item in items}
    for favour in FAVOURS.of(features_in_use(db)):
        for uid, times in favour(db, items).items():
            weights[uid] *= times
    return [item.name for item in items for _ in range(weights[item.uid])]


def mattered_in(db: Session, scene: int) -> list[Listed]:
    """The active threads and elements that the last scene linked, noted, picked or named."""
    active = [*listed(db, Thread, "active"), *listed(db, Element, "active")]
    untouched = [item for item in active if item.touched < scene]
    idle = {item.uid for item in not_named_since(db, scene, untouched)}
    return [item for item in active if item.uid not in idle]


def not_named_since(db: Session, since: int, left: list[Listed]) -> list[Listed]:
    words = search.words_since(db, since) if any(isinstance(i, Thread) for i in left) else ""
    named = cast.named_since(db, since, [i.id for i in left if isinstance(i, Element)])
    return [
        item
        for item in left
        if not (item.id in named if isinstance(item, Element) else _is_named(item, words))
    ]


def _is_named(item: Listed, words: str) -> bool:
    """True if `words` hold a thread's name, or at least half of its important words."""
    terms = relevance.terms(fold(item.name))
    found = [any(needle in words for needle in relevance.needles(term)) for term in terms]
    return cast.needle(item.name) in words or 0 < len(found) <= 2 * sum(found)
