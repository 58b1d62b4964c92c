"""How a game lets /lookup find its monsters, spells, items and moves."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from soloterm.engine.play import Play
from soloterm.engine.reply import Item
from soloterm.rules.features import Hook


class Findable(NamedTuple):
    """A thing that is found by its name. Its text is searched only if nothing else fits."""

    name: str
    written_out: Callable[[], Item]
    """Its `note` says what it is, its `detail` is its text, and `then` is a line that uses it."""
    verb: str = ""
    """What that line does, such as `cast`."""


LOOKUPS: Hook[Callable[[Play], Iterable[Findable]]] = Hook("commands")
"""Each function is called after every key of a search, so it must be quick."""
