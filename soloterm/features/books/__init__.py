"""The player's own books: rulebooks to look things up in, and adventures to play."""

from soloterm.rules.features import Feature

FEATURE = Feature(order=122, parts=("models", "commands"))
