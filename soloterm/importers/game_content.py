"""Lets a game take the files of its own monsters, spells and sheets that /import is given."""

from collections.abc import Callable
from pathlib import Path

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer, Reply
from soloterm.rules.features import Hook

GAME_CONTENT: Hook[Callable[[Play, Path, str, bool], Reply | Offer | None]] = Hook("commands")
"""Each function is given the path, the word after `as:` if any, and whether this is a preview.

It returns a reply if it has imported the path. If the path is something else with some of the
game's content in it, the function returns an offer to import that too.
"""
