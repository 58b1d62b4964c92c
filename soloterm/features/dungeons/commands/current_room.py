"""What the dungeon commands share: the party's room, telling of a move, time and torches."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer, Reply
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons import themes
from soloterm.features.dungeons.commands import pressing
from soloterm.features.dungeons.models import StoredAtlas
from soloterm.features.dungeons.rules import model, promises, stocking
from soloterm.features.dungeons.rules.model import PROMISED, Dungeon, Room, Site, Thing, World
from soloterm.features.dungeons.rules.stocking import LONG_ABSENCE, monsters_in
from soloterm.features.dungeons.rules.walking import Move
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, name_key, quoted
from soloterm.store import named_rows
from soloterm.store.models import lists, settings
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.store.models.lists import Element, Thread
from soloterm.store.models.state import State
from soloterm.store.models.story_time import NOW, now
from soloterm.story.fights.commands import foes
from soloterm.story.party.commands.party_state import TORCH, TORCHES, Torch
from soloterm.story.time.commands import passing
from soloterm.story.time.views import now_in_words

_RECENT_NAMES = 30
"""Only this many of the newest threads and elements can turn up in a room."""
_NONE_YET = "There is no dungeon yet. Start one with /dungeon NAME."


@dataclass(frozen=True)
class Barred:
    """The exit of this room that has just held the party back, counted from 1."""

    exit: int


BARRED = State("barred", Barred, passing=True)


def no_dungeon(play: Play) -> str | None:
    if dungeons.current(play.db):
        return None
    for name in map(quoted, dungeons.names(play.db)):
        return f"You have not been in a dungeon yet. /dungeon {name} enters one you have heard of."
    return _NONE_YET


def none_known(play: Play) -> str | None:
    return None if dungeons.names(play.db) else _NONE_YET


def outside(play: Play) -> str | None:
    atlas = dungeons.current(play.db)
    if atlas and not atlas.dungeon.here:
        return f"You are outside. /dungeon {quoted(atlas.dungeon.name)} takes you back in."
    return None if atlas else no_dungeon(play)


def current(play: Play) -> StoredAtlas:
    atlas = dungeons.current(play.db)
    if atlas is None:
        raise Refusal(_NONE_YET)
    return atlas


@contextmanager
def exploring(play: Play, atlas: StoredAtlas) -> Iterator[Site]:
    """A dungeon to play in, saved afterwards. Its monsters suit the campaign and the party."""
    monsters, heroes = foes.known_monsters(play), len(foes.heroes_up(play))
    world = _world(play, atlas.dungeon)
    yield Site(atlas.dungeon, atlas, play.dice, play.tables, monsters, heroes=heroes, world=world)
    atlas.keep()


def _world(play: Play, dungeon: Dungeon) -> World:
    """A game's stand-ins are left alone, unless the game has its own themed tables too."""
    folder = themes.folder_for(settings.preset(play.db).id)
    games = play.tables.game_stand_ins if folder == themes.COMMON else {}
    return World(folder, themes.rooms_that_fit(dungeon.story.theme), games | play.tables.stand_ins)


def bring_in_the_story(play: Play, atlas: StoredAtlas, site: Site, room: Room) -> None:
    """Now and then, put a sign of one of the campaign's threads or people in a new room."""
    story = atlas.dungeon.story
    if room.number == story.room:
        if story.promise and story.promise.kind == "person":
            play.bring_in(Element, story.promise.name)
        return
    if play.dice.below(promises.ONE_SIGN_IN):
        return
    now, own = pressing.delve(play), atlas.thread
    threads = lists.newest(play.db, Thread, _RECENT_NAMES)
    threads = [each for each in threads if each is not own and each.uid not in now.seen]
    elements = lists.newest(play.db, Element, _RECENT_NAMES)
    people = [e for e in elements if e.kind in ("npc", "faction") and e.uid not in now.seen]
    if not (threads or people):
        return
    if threads and (not people or play.dice.below(2)):
        thread = play.touch(play.dice.pick(threads))
        uid, sign = thread.uid, promises.sign_of_a_thread(site, thread.name)
    else:
        who = play.touch(play.dice.pick(people))
        is_empty = not any(thing.kind in ("monster", "npc") for thing in room.things)
        uid, sign = (
            who.uid,
            promises.sign_of_someone(site, who.name, who.kind == "npc" and is_empty),
        )
    pressing.DELVE.set(play.db, replace(now, seen=(*now.seen, uid)))
    room.things.append(sign)
    atlas.save(room)


def party_room(play: Play) -> Room | None:
    atlas = dungeons.current(play.db)
    return atlas.room(atlas.dungeon.here) if atlas and atlas.dungeon.here else None


def mind_monsters(play: Play, room: Room, doing: str, anyway: bool) -> None:
    """A hostile monster stops slow work in its room. One not yet met is only pointed out."""
    for monster in [] if anyway else monsters_in(room):
        if monster.met == "hostile":
            raise Refusal(
                f"You cannot {doing} with the hostile {monster.name} here. "
                f"Fight it with {foes.foe_offer(monster.group).line}, or go ahead with "
                f"/{doing} anyway:yes."
            )
        if not monster.met:
            play.remarks.append(f"Still here, and not dealt with: {monster.name}.")


def room_meant(atlas: StoredAtlas, typed: str) -> Room:
    """The room with this number or name; with neither, the party's."""
    dungeon = atlas.dungeon
    typed = typed or str(dungeon.here or "")
    if not typed:
        raise Refusal(f"You are outside {dungeon.name}, so say which room.")
    if not typed.isdecimal():
        return choose(typed, reversed(atlas.rooms()), lambda room: room.name, "room")
    if not 1 <= int(typed) <= dungeon.size:
        raise Refusal(f"{dungeon.name} has no room {typed[:20]}. The last is {dungeon.size}.")
    return atlas.room(int(typed))


def room_names(play: Play, _: str) -> list[str]:
    atlas = dungeons.current(play.db)
    return sorted({room.name for room in atlas.rooms()}) if atlas else []


def tell(play: Play, atlas: StoredAtlas, site: Site, move: Move) -> Reply:
    """A new room is an entry in the journal. A known one is only a reminder."""
    room = move.room
    restocked = stocking.find_arrivals(site, room)
    sought = (thing for thing in room.things if thing.kind == "goal" or thing.id == PROMISED)
    goals = list(sought) if move.new else []
    besides_goal = replace(room, things=[thing for thing in room.things if thing not in goals])
    is_new_level = move.new and site.atlas.room(room.found_from or 1).level != room.level
    news = [f"You are on level {room.level}."] if is_new_level else []
    if move.hidden_passage:
        news.append("A hidden passage turns up.")
    if move.new and room.kind == "area" and len(room.exits) == 1:
        news.append("A dead end.")
    exits = "\n".join(filter(None, [" ".join(news), f"Exits: {model.exit_list(room)}."]))
    if move.new or restocked:
        told = "It is not as you left it." if restocked else room.text
        reply = play.record(
            Part.TURN,
            model.title(room),
            kind="room",
            working=model.size(room) or play.unrecorded_faces(),
            detail="\n".join(filter(None, [told, model.contents(besides_goal, "\n"), exits])),
            outcomes=site.outcomes,
        )
    else:
        known = " · ".join(filter(None, [model.title(room), model.contents(room), *room.notes]))
        reply = Reply(f"{known}\n{exits}", site.outcomes)
    for goal in goals:
        moment = play.record(Part.TURN, f"★ {goal.text.removesuffix('.')}.", kind="room")
        reply.text += f"\n{moment.text}"
    reply.asked, reply.headline, reply.pane = site.dungeon.name, model.title(room), "map"
    BARRED.set(play.db, None)
    finds = [offer for thing in room.things if move.new for offer in _offers_for(thing)]
    if not Party.of(play.db).fight.live:
        reply.offers = [*pressing.offers(play, atlas, room), *finds]
    return reply


def _offers_for(thing: Thing) -> list[Offer]:
    """The offers for something that has just been found in a room."""
    if thing.id == "faction":
        line = f"/element {quoted(thing.name)} kind:faction"
        return [pressing.reaction(thing), Offer(line, f"keep {thing.name} as a faction")]
    is_someone = (thing.kind == "npc" and thing.id != PROMISED) or thing.id == "sentient"
    return [pressing.reaction(thing)] if is_someone else []


def days_away(play: Play, dungeon: Dungeon) -> int:
    """The days since the party left, or, once it is back inside, how long it was away."""
    if dungeon.here or not dungeon.size:
        return dungeon.days_away
    return max(now(play.db).day - dungeon.left_on, 0)


def long_absence(play: Play, dungeon: Dungeon) -> str:
    """Such as `9 days away`, if that is long enough to make restocking volatile."""
    days = days_away(play, dungeon)
    return f"{days:,} days away" if days >= LONG_ABSENCE else ""


def end_delve(play: Play, dungeon: Dungeon) -> list[str]:
    """Spend the watch that a delve takes, and note the day. Gives lines for the reply."""
    if NOW.get(play.db) is None:
        return []
    told = passing.advance(play, 1)
    dungeon.left_on = now(play.db).day
    return [f"The delve took a watch. It is now {now_in_words(play.db)}.", *told]


MOVES_PER_TORCH = 6


def _burn_for_a_move(play: Play) -> str:
    """Burn the torch for one move, and give a sentence if it is now low or out."""
    counter, party = named_rows.named(play.db, Counter, "torches"), Party.of(play.db)
    # A clock of that name is the player's own way to time a torch, so it is left alone.
    if counter and (counter.size or counter.value <= 0):
        counter = None
    living = party.living
    packed = [(sheet, item) for sheet in living for item in sheet.gear if name_key(item) in TORCHES]
    left = (counter.value if counter else 0) + sum(sheet.gear[item] for sheet, item in packed)
    if not left:
        return ""
    moves = (TORCH.get(play.db) or Torch()).moves + 1
    TORCH.set(play.db, Torch(moves % MOVES_PER_TORCH))
    if left == 1 and moves == MOVES_PER_TORCH - 2:
        return "The last torch gutters. It has 2 moves left."
    if moves < MOVES_PER_TORCH:
        return ""
    play.reason = "burnt out"
    if counter:
        counter.value -= 1
    else:
        sheet, item = packed[0]
        sheet.gear[item] -= 1
        if not sheet.gear[item]:
            del sheet.gear[item]
        party.save()
    if left == 1:
        return "The last torch burns out. You are in the dark."
    if left == 2:
        return f"A torch burns out, and you light the last. It will do for {MOVES_PER_TORCH} moves."
    return f"A torch burns out, and you light another: {left - 1:,} left."


def burn_torch(play: Play, moves: int = 1) -> None:
    """Burn the torch for some moves. Call it once they are told, so that any news comes after."""
    for news in [each for _ in range(moves) if (each := _burn_for_a_move(play))][-1:]:
        play.remarks.append(play.record(Part.TURN, news).text)
