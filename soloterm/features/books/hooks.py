"""How a game takes its own stat blocks out of a book."""

from collections.abc import Callable

from soloterm.engine.play import Play
from soloterm.features.books.document import Book
from soloterm.rules.features import Hook

STAT_BLOCKS: Hook[Callable[[Play, Book, bool], list[str]]] = Hook("commands")
"""Each function is given a book, and whether this is only a preview.

It keeps the monsters, spells and items that it can read, and returns the lines of a report. It
returns no lines if the book has nothing of its game.
"""
