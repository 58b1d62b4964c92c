"""Entering dungeons and moving through them."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Literal

from soloterm.engine.arguments import Args, Choice, OneOf, Option, Title, Word
from soloterm.engine.play import Play
from soloterm.engine.registry import action, rereading
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons import themes
from soloterm.features.dungeons.commands import current_room, pressing, wandering, ways_on
from soloterm.features.dungeons.models import StoredAtlas
from soloterm.features.dungeons.rules import stocking, walking
from soloterm.features.dungeons.rules.model import Exit, Room, Site, exit_list, exit_words, title
from soloterm.features.dungeons.rules.walking import generators
from soloterm.features.dungeons.views import seeking, summary
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.names import either, name_key, namesake, quoted, refuse_a_slip
from soloterm.rules.text import counted, unmarked
from soloterm.store.models.journal import Part
from soloterm.store.models.story_time import NOW
from soloterm.story.fights.commands import sharing
from soloterm.story.lists.commands.renaming import RENAMINGS, Named, Renaming, name_taken
from soloterm.story.party.commands.lookup import party_of

_GENERATORS = "|".join(generators())


class Land:
    """The land that dungeons lie in. A feature that maps it adds a subclass to `LANDS`."""

    def __init__(self, play: Play) -> None:
        self.play = play

    def come_out(self) -> str:
        """The party has left a dungeon. Say where it now stands."""
        return ""

    def unbegun(self) -> list[str]:
        """The names of the dungeons on the map that have been neither rumoured nor entered."""
        return []

    def follow_rename(self, atlas: StoredAtlas, new: str) -> None:
        """A dungeon is about to take a new name."""


LANDS: Hook[type[Land]] = Hook("commands")


def _dungeon_names(play: Play, _: str) -> list[str]:
    return list(dungeons.names(play.db))


class DungeonArgs(Args):
    name: Annotated[str, Title(choices=_dungeon_names)]
    using: Annotated[str | None, OneOf(_GENERATORS, lambda *_: generators())] = None
    theme: Annotated[str | None, Choice("THEME", lambda *_: [*themes.names(), "none"])] = None
    seek: Literal["location", "encounter", "object", "nothing"] | None = None
    volatile: bool | None = None


def name_meant(play: Play, typed: str) -> str:
    """A dungeon may be named by any of its words.

    With capital letters, part of a name makes a new dungeon if the old one has been entered and
    has no open thread.
    """
    name = unmarked(typed)
    if dungeons.named(play.db, name):
        return name
    words = set(name_key(name).split()) - {"the"}
    fitting = []
    on_the_map = [each for land in LANDS.of(play.features) for each in land(play).unbegun()]
    for known in dict.fromkeys([*dungeons.names(play.db), *on_the_map]):
        own = set(name_key(known).split()) - {"the"}
        if name_key(known) == name_key(name):
            return known
        if words and words <= own:
            atlas = dungeons.named(play.db, known)
            is_wanted = atlas and atlas.thread and atlas.thread.status == "active"
            if words == own or name.islower() or is_wanted or not (atlas and atlas.dungeon.size):
                fitting.append(known)
    if len(fitting) > 1:
        raise Refusal(f"“{name}” could be {either(fitting, 4)}. Add a word, or press Tab.")
    if not fitting:
        refuse_a_slip(name, [*dungeons.names(play.db), *on_the_map], "dungeon")
    return fitting[0] if fitting else name


def what_entering_does(play: Play, args: DungeonArgs) -> str:
    theme = themes.suggested_by(args.name) if args.theme is None else themes.meant(args.theme)
    if atlas := dungeons.named(play.db, name_meant(play, args.name)):
        if args.theme is not None and atlas.dungeon.here:
            return f"Give the new rooms of {atlas.dungeon.name} the theme {theme or 'none'}"
        if not atlas.dungeon.size:
            return f"Enter {summary(atlas)}"
        return f"Return to {atlas.dungeon.name} · {counted(atlas.dungeon.size, 'room')} known"
    using = args.using or play.setting("dungeons")
    if like := namesake(args.name, _dungeon_names(play, "")):
        return f"Enter a new dungeon, not {like} · Tab completes that name"
    if theme:
        return f"Enter a new dungeon of {using}, with the theme {theme} · theme:none seek:object"
    return f"Enter a new dungeon of {using} · theme:tomb seek:object using:{_GENERATORS}"


@action(
    "dungeon",
    also="crawl",
    search="delve explore cave ruin enter",
    example="/dungeon Barrow seek:object",
    rolls=True,
    preview=what_entering_does,
    for_games=True,
)
def dungeon(play: Play, args: DungeonArgs) -> Reply:
    """Enter a new dungeon, or return to room 1 of one you know.

    `theme` chooses fitting rooms and dwellers: tomb, mine, temple, lair, fort, tower, sewer, manor
    or none. Without it, the name suggests one. `seek` sets a goal to find, and `volatile` makes
    every restocking roll the worse of two. From inside the dungeon, these can be changed without
    moving. On a hex map it is entered from its hex, and needs no NAME there; `anyway:yes` skips the
    journey to one that lies elsewhere.
    """
    play.mention(args.name)
    name = name_meant(play, args.name)
    using = args.using or play.setting("dungeons")
    atlas = dungeons.named(play.db, name) or dungeons.add(play.db, name, using)
    kept = atlas.dungeon
    if not kept.size and args.using:
        kept.using = args.using
    if args.using not in (None, kept.using):
        raise Refusal(f"{kept.name} is made of {kept.using}. Give a new name to use {args.using}.")
    if args.theme is not None:
        kept.story.theme, kept.story.is_guess = themes.meant(args.theme), False
    elif not (kept.size or kept.story.theme) and (theme := themes.suggested_by(name)):
        kept.story.theme, kept.story.is_guess = theme, True
    if args.seek:
        kept.seek = "" if args.seek == "nothing" else args.seek
    if args.volatile is not None:
        kept.volatile = args.volatile
    if kept.here and (args.seek or args.theme or args.volatile is not None):
        with current_room.exploring(play, atlas) as site:
            room = walking.here(site)
            move = walking.Move(room, hidden_passage=walking.keep_open(site, room))
            reply = current_room.tell(play, atlas, site, move)
        reply.text = f"{summary(atlas)}\n{reply.text}"
        return reply
    if not kept.here and not current_room.outside(play):
        _walk_out(play)
    return _enter(play, atlas)


def _enter(play: Play, atlas: StoredAtlas) -> Reply:
    atlas.make_current()
    kept = atlas.dungeon
    kept.days_away = current_room.days_away(play, kept)
    said = f"{'Returned to' if kept.size else 'Entered'} {kept.name}"
    said += f", {seeking(kept)}." if kept.seek else "."
    play.record(Part.TURN, said, kind="room")
    if kept.story.is_guess and not kept.size:
        said += f" Its name suggests a {kept.story.theme}."
    if (thread := atlas.thread) and thread.status == "active":
        said += f" You are here for the thread “{play.touch(thread).name}”."
    if not kept.here:
        pressing.begin_delve(play, atlas)
    with current_room.exploring(play, atlas) as site:
        reply = current_room.tell(play, atlas, site, walking.enter(site))
    reply.text = f"{said}\n{reply.text}"
    if any(map(stocking.is_due_for_restocking, atlas.cleared())):
        reply.text += "\nThings may have moved in since: /restock rolls for each cleared room."
        offers = [Offer("/restock", "restock the cleared rooms")]
        if away := current_room.long_absence(play, kept):
            reply.text += f" After {away}, the rolls are volatile."
        elif NOW.get(play.db) is None:
            offers.append(Offer("/restock volatile:yes", "restock after a long absence"))
        reply.offers = [*offers, *reply.offers]
    return reply


@action(
    "dungeons",
    example="/dungeons",
    writes=False,
    unavailable=current_room.none_known,
    prefer="/dungeon",
)
def list_dungeons(play: Play, _: Args) -> Reply:
    """List the campaign's dungeons, and return to one."""
    items = [
        Item(summary(atlas), atlas.dungeon.using, then=f"/dungeon {quoted(atlas.dungeon.name)}")
        for atlas in dungeons.every(play.db)
    ]
    return shown(Listing("Dungeons", items, "enter"))


def _exit_choices(play: Play, _: str) -> list[str]:
    room = current_room.party_room(play)
    return list(dict.fromkeys(way.direction for way in room.exits)) if room else []


class GoArgs(Args):
    exit: Annotated[str, Word(choices=_exit_choices)] = ""
    room: Annotated[str, Option("ROOM", current_room.room_names)] = ""


def _bound_for(atlas: StoredAtlas, args: GoArgs) -> Exit | Room:
    here = current_room.room_meant(atlas, "")
    if args.exit and args.room:
        raise Refusal("Give an exit or a room, not both.")
    if args.exit:
        return walking.find_exit(here, args.exit)
    if not args.room:
        raise Refusal(f"Say which exit: {exit_list(here)}. /go room:N goes to a known room.")
    room = current_room.room_meant(atlas, args.room)
    if room is here:
        raise Refusal(f"You are already in room {here.number}.")
    return room


def _going(play: Play, args: GoArgs) -> str:
    atlas = current_room.current(play)
    if not (args.exit or args.room):
        return f"/go EXIT · {exit_list(current_room.room_meant(atlas, ''))}"
    target = _bound_for(atlas, args)
    if isinstance(target, Room):
        return f"Go to {title(target)}"
    if target.barred and target.tried:
        return f"Get through: {exit_words(target)}"
    return f"{'Explore' if target.unexplored else 'Go'} {exit_words(target)}"


@action(
    "go",
    also="walk",
    search="move exit door north south east west",
    example="/go 1",
    rolls=True,
    unavailable=current_room.outside,
    preview=_going,
    for_games=True,
)
def go(play: Play, args: GoArgs) -> Reply:
    """Take an exit, by its number or direction, or go straight to a known room.

    A locked or stuck door, a portcullis, or a living or trapped door stops you the first time. Deal
    with it by your game's rules, and then take the exit again. On the way to a known room, you stop
    in any room that has been restocked.
    """
    atlas = current_room.current(play)
    target = _bound_for(atlas, args)
    if isinstance(target, Exit) and target.out:
        return _walk_out(play)
    forced = isinstance(target, Exit) and _is_noisy(play, atlas, target)
    with current_room.exploring(play, atlas) as site:
        if isinstance(target, Exit):
            move = walking.go(site, target)
        else:
            move = walking.travel(site, walking.first_stop(site, target))
            if move.room is not target:
                play.remarks.append(f"You stop here on the way to room {target.number}.")
        if move.barred_by:
            return _barred(play, site, move.barred_by)
        if move.new:
            current_room.bring_in_the_story(play, atlas, site, move.room)
        reply = current_room.tell(play, atlas, site, move)
    current_room.burn_torch(play)
    return wandering.disturb(play, reply, noise=forced)


def _is_noisy(play: Play, atlas: StoredAtlas, way: Exit) -> bool:
    """Whether the party has to force this exit, which includes any that has already held it."""
    room = current_room.room_meant(atlas, "")
    door = pressing.door_key(room, room.exits.index(way) + 1)
    has_held = pressing.delve(play).doors.get(door) is False
    return way.barred and (has_held or way.kind in ("stuck", "portcullis"))


@rereading("go")
def _back_or_to_a_room(play: Play, words: str) -> str | None:
    """`/go back` is `/back`, and `/go to room 3` is `/go room:3`."""
    if current_room.outside(play):
        return None
    if found := re.fullmatch(r"(?i)(?:back )?(?:to )?room ([0-9]+)", words):
        return f"/go room:{found[1]}"
    return "/back" if words.lower() == "back" else None


@rereading("attack")
def _fight_what_is_here(play: Play, words: str) -> str | None:
    """Before a fight, `/attack ghoul` starts one with the ghouls in the party's room."""
    room = current_room.party_room(play)
    if not room or party_of(play).fight.combatants:
        return None
    typed = name_key(words).removeprefix("the ").removesuffix("s")
    is_here = any(typed in name_key(each.name) for each in stocking.monsters_in(room))
    return "/fight" if is_here else None


def _barred(play: Play, site: Site, way: Exit) -> Reply:
    number = walking.here(site).exits.index(way) + 1
    if way.kind == "trapped":
        said = f"You reach the {way.direction} door. {way.text}"
        reply = play.record(Part.TURN, said, kind="room", outcomes=site.outcomes)
        reply.text += f"\n/trap rolls to notice it in time. Then /go {number} again."
        reply.pane, reply.offers = "map", [pressing.NOTICE]
        return reply
    said = f"The way {way.direction} is barred. {way.text}"
    reply = play.record(Part.TURN, said, kind="room", outcomes=site.outcomes)
    reply.text += f"\nOnce you are through, /go {number} again. Or try another way."
    reply.pane = "map"
    current_room.BARRED.set(play.db, current_room.Barred(number))
    settle = Offer(ways_on.whether_through(way), "ask whether you get through")
    if way.kind == "living":
        settle = Offer(f"/react {ways_on.LIVING_DOOR}", "roll the door's reaction")
    reply.offers = [settle, Offer(f"/go {number}", f"go through (exit {number} again)")]
    return reply


@action("back", example="/back", unavailable=current_room.outside, for_games=True)
def back(play: Play, _: Args) -> Reply:
    """Retrace your last step."""
    atlas = current_room.current(play)
    with current_room.exploring(play, atlas) as site:
        reply = current_room.tell(play, atlas, site, walking.back(site))
    current_room.burn_torch(play)
    return wandering.disturb(play, reply)


@action("leave", example="/leave", unavailable=current_room.outside, for_games=True)
def leave(play: Play, _: Args) -> Reply:
    """Leave the dungeon, from any room. It is kept as it is.

    You stop in any room on the way out that has been restocked. Once the campaign keeps time, the
    delve takes a watch.
    """
    atlas = current_room.current(play)
    with current_room.exploring(play, atlas) as site:
        stop = walking.first_stop(site, atlas.room(1))
        if stop.arrivals and stop.number != atlas.dungeon.here:
            play.remarks.append("You stop here on the way out.")
            return current_room.tell(play, atlas, site, walking.travel(site, stop))
    return _walk_out(play)


def _walk_out(play: Play) -> Reply:
    atlas = current_room.current(play)
    with current_room.exploring(play, atlas) as site:
        walking.leave(site)
        stocking.begin_absence(site, atlas.cleared())
    wandering.DISTURBANCE.set(play.db, None)
    pressing.DELVE.set(play.db, None)
    reply = play.record(Part.TURN, f"Left {site.dungeon.name}.", kind="room")
    reply.offers = [*pressing.closing_the_thread(atlas), *sharing.homecoming_offers(play)]
    lines = current_room.end_delve(play, atlas.dungeon)
    atlas.keep()
    for land in LANDS.of(play.features):
        if where := land(play).come_out():
            lines.insert(0, where)
            reply.pane = "map"
    reply.text = "\n".join([reply.text, *lines])
    return reply


def _rename_dungeon(play: Play, atlas: StoredAtlas, new: str) -> Reply:
    other = dungeons.named(play.db, new)
    if other and other.dungeon.name != atlas.dungeon.name:
        raise name_taken(new)
    said = f"{atlas.dungeon.name} is now {new}."
    for land in LANDS.of(play.features):
        land(play).follow_rename(atlas, new)
    atlas.dungeon.name = new
    atlas.keep()
    return Reply(said, pane="map")


@RENAMINGS.add
class DungeonRenaming(Renaming):
    def named(self) -> Iterator[Named]:
        for atlas in dungeons.every(self.play.db):
            yield Named(atlas.dungeon.name, partial(_rename_dungeon, self.play, atlas))
