"""Ironsworn's fights. Each foe is a progress track, so the turn tracker stays out of them."""

from soloterm.features.ironsworn.rules.hero import IronswornSheet
from soloterm.rules.fights.systems import Free


class ProgressTracks(Free):
    """Fights with no turns, as in Ironsworn: each foe is a progress track."""

    help = """\
Each foe or objective is a ranked track, and you act by making moves. The Combat pane shows the \
tracks and who is in control, and the offers suggest the moves that fit.

| /foe Raider rank:dangerous   a track; a foe from your book brings its rank
| /bestiary                    the book's foes; /encounter picks one
| /fight                       offers Enter the Fray
| /position control            or bad-spot, or off; in Classic, initiative
| /mark Raider                 progress, by the foe's rank
| /done                        lists the moves that fit your position
| /endfight                    offers the last move; /endfight now skips it

/set fights free brings back the turn tracker."""
    has_turns = False
    keeps = (IronswornSheet,)
    sample_hero = "edge:3 heart:2 iron:2 shadow:1 wits:1"


SYSTEM = ProgressTracks()
