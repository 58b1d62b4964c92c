"""The oracles that a campaign can ask, and what each remembers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlmodel import Session

from soloterm.store.models.state import State

if TYPE_CHECKING:
    from soloterm.rules.oracles.catalogue import Oracles
    from soloterm.rules.oracles.model import Counters, Oracle


@dataclass(frozen=True)
class SavedCounters:
    by_oracle: dict[str, dict[str, int]]


_COUNTERS = State("oracle-counters", SavedCounters)


def catalogue(db: Session) -> "Oracles":
    """This campaign's oracles. So far every campaign has just the bundled ones."""
    from soloterm.rules.oracles.catalogue import bundled_oracles  # the first frame needs no oracle

    return bundled_oracles()


def _saved(db: Session) -> dict[str, dict[str, int]]:
    saved = _COUNTERS.get(db)
    return saved.by_oracle if saved else {}


def counters_of(db: Session, oracle: "Oracle") -> "Counters":
    """An oracle's counters as they stand. One with no counters costs no query."""
    saved = _saved(db).get(oracle.id, {}) if oracle.counters else {}
    return {name: saved.get(name, start) for name, start in oracle.counters.items()}


def save_counters(db: Session, oracle: "Oracle", counters: "Counters") -> None:
    if counters != counters_of(db, oracle):
        _COUNTERS.set(db, SavedCounters({**_saved(db), oracle.id: counters}))
