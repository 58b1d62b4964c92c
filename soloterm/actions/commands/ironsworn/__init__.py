"""Ironsworn and Starforged."""

from soloterm.actions.play import Play
from soloterm.views.party import fights_have_turns


def in_play(play: Play) -> bool:
    return play.setting("rules") == "ironsworn" or not fights_have_turns(play.db)
