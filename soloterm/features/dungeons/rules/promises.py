"""What a rumour has promised in a dungeon, and whether the party has reached it."""

from soloterm.features.dungeons.rules.model import Atlas, Story

PROMISED = "promise"
"""The id of the thing in a room that the rumour spoke of."""


def is_met(story: Story, atlas: Atlas) -> bool:
    """True once the treasure is taken, the foe is dealt with, or the rest is no longer guarded."""
    if not (story.promise and story.room):
        return False
    things = atlas.room(story.room).things
    if story.promise.kind in ("treasure", "foe"):
        things = [thing for thing in things if thing.id == PROMISED]
    else:
        things = [thing for thing in things if thing.kind == "monster"]
    return all(thing.met in ("peaceful", "beaten") for thing in things)
