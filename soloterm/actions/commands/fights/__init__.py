"""Fights, foes and wounds."""

from soloterm.actions.play import Play
from soloterm.store.models.fights import Party


def in_play(play: Play) -> bool:
    """There is a fight, or a hero is hurt, or has Fate to spend on a check."""
    party = Party.of(play.db)
    if party.fight.live or party.fight.combatants:
        return True
    has_fate = play.setting("fights") == "yoma"
    return any(has_fate or hero.lost or hero.status != "up" for hero in party.heroes)
