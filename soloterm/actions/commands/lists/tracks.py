"""Progress tracks on threads."""

from dataclasses import replace
from typing import Annotated

from soloterm.actions.arguments import Args, Name, Word
from soloterm.actions.commands.lists.lists import meant, names
from soloterm.actions.play import Play
from soloterm.actions.registry import action
from soloterm.actions.reply import Offer, Reply
from soloterm.rules import tracks
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either, quoted
from soloterm.rules.text import shorten
from soloterm.store.models import lists
from soloterm.store.models.journal import Part
from soloterm.store.models.lists import Thread

_SIZES = [str(size) for size in tracks.SIZES]


def _thread(play: Play, typed: str) -> Thread:
    thread = meant(play, typed, "thread", "active")
    assert isinstance(thread, Thread)
    return thread


class TrackArgs(Args):
    thread: Annotated[str, Name(choices=names([Thread], "active"), limit=500)]
    size: Annotated[str, Word("|".join([*_SIZES, "off"]))]


@action("track", example="/track carter 10", since=2)
def track(play: Play, args: TrackArgs) -> Reply:
    """Give a thread a progress track of 10, 15 or 20 points, which /mark fills."""
    if args.size.lower() not in (*_SIZES, "off"):
        raise Refusal(f"End with the track's size: {either([*_SIZES, 'off'])}.")
    thread = play.touch(_thread(play, args.thread))
    if args.size.lower() == "off":
        thread.keep_track(None)
        return Reply(f"{thread.name} has no track.", pane="lists")
    size = int(args.size)
    old = thread.track or tracks.Track(size)
    thread.keep_track(replace(old, size=size, points=min(old.points, size)))
    return Reply(f"{thread.name} · {thread.track}. /mark records progress.", pane="lists")


class MarkArgs(Args):
    thread: Annotated[str, Name(choices=names([Thread], "active"), limit=500)] = ""
    flashpoint: bool = False


def _to_mark(play: Play, typed: str) -> tuple[Thread, tracks.Track]:
    """The thread named, or else the only one with a track."""
    threads = [_thread(play, typed)] if typed else lists.listed(play.db, Thread, "active")
    tracked = [(thread, thread.track) for thread in threads if thread.track]
    if not tracked:
        lacking = f"“{shorten(threads[0].name)}” has no" if typed else "No open thread has a"
        raise Refusal(f"{lacking} track. /track THREAD 10 starts one.")
    if len(tracked) > 1:
        raise Refusal(f"Which thread: {either([shorten(t.name, 30) for t, _ in tracked], 4)}?")
    thread, now = tracked[0]
    if now.is_full:
        raise Refusal(f"The track of “{shorten(thread.name)}” is full. /resolve closes the thread.")
    return thread, now


def _preview_mark(play: Play, args: MarkArgs) -> str:
    thread, before = _to_mark(play, args.thread)
    after, forced = tracks.marked(before, args.flashpoint)
    warning = " · forces a flashpoint" if forced else ""
    return f"Mark “{shorten(thread.name)}” · {before.points} → {after}{warning}"


@action("mark", example="/mark carter", preview=_preview_mark, since=2)
def mark(play: Play, args: MarkArgs) -> Reply:
    """Mark 2 points of progress on a thread's track.

    Add flashpoint:yes for a dramatic turn. Each phase of 5 points that ends without one forces one.
    """
    thread, before = _to_mark(play, args.thread)
    after, forced = tracks.marked(before, args.flashpoint)
    play.touch(thread).keep_track(after)
    outcomes, notes, offers = ["flashpoint" if args.flashpoint else "progress"], [], []
    if forced:
        outcomes.append("forced-flashpoint")
        notes.append("The phase ends with no flashpoint, so one comes now, for 2 more.")
        offers.append(Offer("What is the flashpoint??", "ask what the flashpoint is"))
    if after.is_full:
        outcomes.append("track-full")
        notes.append("The track is full: play the thread's conclusion.")
        offers.append(Offer(f"/resolve {quoted(thread.name)}", "resolve the thread"))
    reply = play.record(
        Part.TURN,
        thread.name,
        kind="mark",
        working=outcomes[0],
        answer=str(after),
        detail=" ".join(notes),
        outcomes=outcomes,
        total=after.points,
    )
    reply.offers = offers
    return reply
