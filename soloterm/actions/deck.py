"""The campaign's deck of cards."""

from collections.abc import Iterator
from contextlib import contextmanager

from soloterm.actions.play import Play
from soloterm.store.areas import memos


@contextmanager
def deck_of(play: Play) -> Iterator[list[str]]:
    """The cards left, to draw from; what remains is saved."""
    deck: list[str] = memos.recall(play.db, "deck", "").split()
    yield deck
    memos.remember(play.db, "deck", " ".join(deck) or None)
