"""The hex map, and the journey across it."""

from soloterm.actions.play import Play
from soloterm.store.models.regions import current as current_region


def in_play(play: Play) -> bool:
    return current_region(play.db) is not None
