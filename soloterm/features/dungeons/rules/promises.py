"""The campaign's story in a dungeon: what a rumour promised, and signs of threads and people."""

from soloterm.features.dungeons.rules import stocking, theming
from soloterm.features.dungeons.rules.model import (
    PROMISED,
    Atlas,
    Dungeon,
    Promise,
    Room,
    Site,
    Story,
    Thing,
)
from soloterm.rules.appearing import from_row, suiting

ROOMS_OF_WARNING = 2
"""A sign of the promise is found this many rooms before it is due."""
ONE_SIGN_IN = 6
"""One new room in this many holds a sign of a thread or a person."""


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


def place(site: Site, room: Room) -> None:
    """Put the promise in a new room if it is due, with a guard and a hoard.

    The hoard has the usual coin for each hero, so that a rumour or two earns everyone a level.
    """
    story = site.dungeon.story
    promise = story.promise
    if promise is None or story.room:
        return
    if room.number == story.due - ROOMS_OF_WARNING:
        sign = theming.draw_row(site, "found-nearing", (promise.kind,))
        room.things.append(Thing("clue", sign.text))
    is_guarded = bool(stocking.monsters_in(room))
    if room.number < story.due or room.kind == "corridor" or (is_guarded and promise.kind == "foe"):
        return
    story.room = room.number
    site.outcomes.append("promise-found")
    room.things.append(_promised(site, room, promise))
    if not is_guarded and promise.kind != "foe":
        room.things.append(stocking.monster(site, room.level, "On guard", at_home=False))
    if not stocking.hoards_in(room):
        room.things.append(stocking.treasure(site, site.dice.unseen()))
    stocking.hoards_in(room)[0].count = max(1, site.heroes)


def put_off(dungeon: Dungeon) -> None:
    """The promised foe has got away, and will turn up again a few new rooms from now."""
    dungeon.story.room, dungeon.story.due = 0, dungeon.size + ROOMS_OF_WARNING + 1


def _promised(site: Site, room: Room, promise: Promise) -> Thing:
    if promise.kind == "treasure":
        return Thing("treasure", promise.found, id=PROMISED, item=promise.name, worth=promise.worth)
    if promise.kind != "foe":
        kind = "npc" if promise.kind == "person" else "goal"
        return Thing(kind, promise.found, promise.name, PROMISED)
    dice = site.dice.unseen()
    fitting = [each for each in site.monsters if each.fits] or site.monsters
    named = (each for each in fitting if each.name == promise.foe)
    foe = next(named, None) or suiting(site.monsters, room.level, dice)
    met = from_row(foe.name, [foe], site.heroes, dice)
    label = "Leader and followers" if met.count > 1 else "Fights as"
    text = f"{promise.found}. {label}: {met.text}"
    return Thing("monster", text, met.name, PROMISED, count=met.count)


def sign_of_a_thread(site: Site, name: str) -> Thing:
    found = theming.draw_row(site, "found-thread").text
    return Thing("clue", f"A lead on “{name}”: {found}")


def sign_of_someone(site: Site, name: str, may_be_here: bool) -> Thing:
    drawn = theming.draw_row(site, "found-person", () if may_be_here else ("trace",))
    text = drawn.text.replace("NAME", name)
    return Thing("npc", text, name) if drawn.id == "present" else Thing("clue", text)
