"""Generators, which roll a whole person, place, hero or party and keep it."""

from soloterm.rules.features import Feature

FEATURE = Feature(order=118, parts=("commands", "views"))
