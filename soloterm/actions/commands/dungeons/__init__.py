"""Dungeons and their rooms."""

from soloterm.actions.play import Play
from soloterm.store.models.dungeons import current as current_dungeon


def in_play(play: Play) -> bool:
    return current_dungeon(play.db) is not None
