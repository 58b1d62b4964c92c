"""Progress tracks: a thread's track of points, `/track`, which starts one, and `/mark`."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

from soloterm.engine import meters
from soloterm.engine.arguments import Args, Choice, Name, NewName, Option, Word, named_number
from soloterm.engine.game_lines import unless_it_removes
from soloterm.engine.meters import METERS, Amount, Meter, Unit
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Item, Listing, Offer, Reply, combined, shown
from soloterm.rules import tracks
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.names import choose, either, name_key, quoted
from soloterm.rules.text import shorten, unmarked
from soloterm.store.models import lists
from soloterm.store.models.journal import Part
from soloterm.store.models.lists import Thread
from soloterm.story.lists.commands.lists import meant
from soloterm.story.party.commands import lookup

MOST_MARKS = 40
_SIZES = [str(size) for size in tracks.SIZES]
_ENDINGS = (*_SIZES, "off", "done", "recommit")
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")


class PointTrack(Meter):
    """A thread's track of 10, 15 or 20 points. Gaining points can force a flashpoint."""

    command = "mark"
    units = ("", "mark", "flashpoint")

    def __init__(self, play: Play, thread: Thread) -> None:
        super().__init__(play, thread.uid, thread.name, least=0, most=thread.track_size)
        self.thread = thread

    @property
    def value(self) -> int:
        return self.thread.progress

    def _outcome(self, amount: Amount) -> tuple[tracks.Track, list[str]]:
        """The track afterwards, and its outcomes. Setting it or rubbing out has no outcomes."""
        track = self.thread.track
        assert track is not None
        points = amount.number * (tracks.STEP if amount.unit else 1)
        if amount.sets or points <= 0:
            after = replace(track, points=self.after(Amount(points, amount.sets)))
            return replace(after, flashpoint_phase=min(after.flashpoint_phase, after.phase)), []
        if track.is_full:
            name = shorten(self.name)
            raise Refusal(f"The track of “{name}” is full. /resolve closes the thread.")
        after, forced = tracks.marked(track, amount.unit == "flashpoint", points)
        outcomes = ["flashpoint" if amount.unit == "flashpoint" else "progress"]
        if forced:
            outcomes.append("forced-flashpoint")
        return after, [*outcomes, "track-full"] if after.is_full else outcomes

    def preview(self, amount: Amount) -> str:
        after, outcomes = self._outcome(amount)
        warning = " · forces a flashpoint" if "forced-flashpoint" in outcomes else ""
        return f"Mark “{shorten(self.name)}” · {self.value} → {after}{warning}"

    def change(self, amount: Amount) -> Reply:
        after, outcomes = self._outcome(amount)
        self.play.touch(self.thread).keep_track(after)
        if not outcomes:
            return Reply(f"{self.name} · {after}", total=after.points, pane="lists")
        notes, offers = [], []
        if "forced-flashpoint" in outcomes:
            notes.append("The phase ends with no flashpoint, so one comes now, for 2 more.")
            offers.append(Offer("What is the flashpoint??", "ask what the flashpoint is"))
        if after.is_full:
            notes.append("The track is full: play the thread's conclusion.")
            offers.append(Offer(f"/resolve {quoted(self.name)}", "resolve the thread"))
        reply = self.play.record(
            Part.TURN,
            self.name,
            kind="mark",
            working=outcomes[0],
            answer=str(after),
            detail=" ".join(notes),
            outcomes=outcomes,
            total=after.points,
        )
        reply.offers = offers
        return reply

    def drop(self) -> Reply:
        self.play.touch(self.thread).keep_track(None)
        self.keep_ticking(None)
        return Reply(f"{self.name} has no track.", pane="lists")


def _point_tracks(play: Play) -> list[PointTrack]:
    return [PointTrack(play, thread) for thread in lists.with_tracks(play.db)]


METERS.add(_point_tracks)


def _tracks(play: Play) -> list[Meter]:
    return [meter for meter in meters.every(play) if meter.command == "mark"]


def _names(play: Play, _: str) -> list[str]:
    threads = lists.names(play.db, Thread, "active")
    return list(dict.fromkeys([*(track.name for track in _tracks(play)), *threads]))


class TrackArgs(Args):
    name: Annotated[str, NewName(choices=_names, limit=500)] = ""
    ending: Annotated[str, Word("|".join(_ENDINGS))] = ""
    rank: Annotated[str, Choice("RANK", lambda play, _: _ranked(play).ranks)] = ""
    kind: Annotated[str, Option("KIND", lambda play, _: _ranked(play).kinds)] = ""
    reward: Literal["full", "lower", "higher", "none"] | None = None
    who: lookup.Who = ""

    @property
    def whole(self) -> str:
        return f"{self.name} {self.ending}".strip()


@dataclass(frozen=True, slots=True)
class Plan:
    """What a `/track` line would do, in words, and the function that does it."""

    preview: str
    carry_out: Callable[[], Reply]


class RankedTracks:
    """A feature's tracks with ranks, which any game can start. This base class has none."""

    ranks: Sequence[str] = ()
    kinds: Sequence[str] = ()

    def __init__(self, play: Play) -> None:
        self.play = play

    def plan(self, args: TrackArgs, ending: str) -> Plan | None:
        """What the line does to a ranked track, or None if it is not about one."""
        return None

    def items(self) -> list[Item]:
        """Its rows in the list of tracks. Those of closed tracks are muted."""
        return []

    def likeliest(self) -> Meter | None:
        """The track that /mark means when it has no name."""
        return None

    def how_to_start(self) -> str:
        return "No open thread has a track. /track THREAD 10 starts one."


RANKED_TRACKS: Hook[type[RankedTracks]] = Hook("commands")


def _ranked(play: Play) -> RankedTracks:
    return next(iter(RANKED_TRACKS.all()), RankedTracks)(play)


def _thread(play: Play, typed: str) -> Thread:
    thread = meant(play, typed, "thread", "active")
    assert isinstance(thread, Thread)
    return thread


def _resize(play: Play, thread: Thread, size: int) -> Reply:
    old = play.touch(thread).track or tracks.Track(size)
    thread.keep_track(replace(old, size=size, points=min(old.points, size)))
    return Reply(f"{thread.name} · {thread.track}. /mark records progress.", pane="lists")


def _plan(play: Play, args: TrackArgs) -> Plan:
    """The last word is part of the name if the line gives a rank, or if a track has that name."""
    ranked = [t for t in _tracks(play) if not (t.owner or isinstance(t, PointTrack))]
    is_a_name = args.rank or args.kind or meters.called(args.whole, ranked)
    ending = "" if is_a_name else args.ending.lower()
    if ending != "done" and (args.reward or args.who):
        raise Refusal("reward: and who: go with /track NAME done.")
    if not args.whole:
        if args.rank or args.kind:
            raise Refusal("NAME is missing.")
        return Plan("List the tracks", partial(_listing, play))
    if ending in _SIZES:
        thread = _thread(play, args.name)
        name = f"“{shorten(thread.name)}”"
        if not thread.track and meters.called(thread.name, ranked):
            line = f"/track {quoted(thread.name)} off"
            raise Refusal(f"{name} has a ranked track. Drop it first: {line}")
        said = f"Give {name} a track of {ending} points"
        return Plan(said, partial(_resize, play, thread, int(ending)))
    if plan := _ranked(play).plan(args, ending):
        return plan
    if ending != "off":
        raise Refusal(f"End with the track's size: {either([*_SIZES, 'off'])}. Or add rank:RANK.")
    track = _track_called(play, args.name, _point_tracks(play))
    return Plan(f"Drop the track of “{shorten(track.name)}”", track.drop)


@action(
    "track",
    also="tracks",
    search="progress",
    example="/track carter 10",
    rolls=True,
    preview=lambda play, args: _plan(play, args).preview,
    for_games=unless_it_removes,
)
def track(play: Play, args: TrackArgs) -> Reply:
    """Start a progress track, which /mark fills. With no name it lists them.

    A thread can have one of 10, 15 or 20 points. Anything can have ten boxes and a rank:
    /track The marsh rank:formidable kind:expedition. “done” closes that and pays its reward,
    “recommit” clears boxes and raises its rank after a miss, and “off” drops any track.
    """
    return _plan(play, args).carry_out()


def _listing(play: Play) -> Reply:
    items = _ranked(play).items()
    for each in _point_tracks(play):
        items.append(Item(each.name, str(each.thread.track), then=f"/mark {quoted(each.name)}"))
    if not items:
        return Reply(
            "No tracks yet. /track NAME rank:dangerous starts one, as does /track THREAD 10."
        )
    return shown(Listing("Tracks", sorted(items, key=lambda item: item.muted), "mark"))


class MarkArgs(Args):
    name: Annotated[str, Name(choices=_names, limit=500)] = ""
    times: Annotated[str, Word("TIMES")] = ""
    ticks: int | None = None
    who: lookup.Who = ""
    flashpoint: bool = False


def _name_and_times(play: Play, args: MarkArgs) -> tuple[str, int | None]:
    """A last number is part of the name if some name has those words. Alone it is a thread's."""
    whole = f"{args.name} {args.times}".strip()
    if _NUMBER.fullmatch(whole) and whole[0] in "+-":
        return "", int(whole)
    is_plain = _NUMBER.fullmatch(args.times)
    times = int(args.times) if is_plain else _times_by_name(play, args)
    if times is None:
        return whole, None
    names = [name_key(name) for name in (*_names(play, ""), *(m.name for m in meters.every(play)))]
    is_in_a_name = any(f" {name_key(whole)} " in f" {name} " for name in names)
    if name_key(whole) in names or (is_in_a_name and name_key(args.name) not in names):
        return whole, None
    return args.name, times


def _times_by_name(play: Play, args: MarkArgs) -> int | None:
    """The marks of `/mark Ferryman wits`. A word that no sheet has is a part of the name."""
    with suppress(Refusal):
        return named_number(play, args.times, args.who) if args.name else None
    return None


def _unnamed(play: Play, flashpoint: bool) -> Meter:
    ranked = None if flashpoint else _ranked(play).likeliest()
    found = [*filter(None, [ranked]), *_point_tracks(play)]
    if len(found) > 1:
        raise Refusal(f"Which thread: {either([each.name for each in found], 4, 30)}?")
    if not found:
        raise Refusal(_ranked(play).how_to_start())
    return found[0]


def _holds(name: str, typed: str) -> bool:
    """Whether a word of the name starts with what was typed."""
    return f" {name_key(unmarked(typed))}" in f" {name_key(name)}"


def _track_called(play: Play, typed: str, among: Sequence[Meter]) -> Meter:
    """The track that a name, a part of one or a thread's number stands for."""
    if found := meters.called(typed, among):
        return meters.only(typed, found)
    fits_a_thread = any(_holds(name, typed) for name in lists.names(play.db, Thread, "active"))
    is_a_threads = fits_a_thread and not any(_holds(each.name, typed) for each in among)
    if among and not (typed.isdecimal() or is_a_threads or lists.named(play.db, Thread, typed)):
        return choose(unmarked(typed), among, lambda each: each.name, "open track")
    try:
        name = _thread(play, typed).name
    except Refusal as refusal:
        advice = f" For that many marks: /mark +{shorten(typed)}" if among else ""
        raise Refusal(f"{refusal}{advice if typed.isdecimal() else ''}") from None
    if found := meters.called(name, among):
        return meters.only(name, found)
    raise Refusal(f"“{shorten(name)}” has no track. /track THREAD 10 starts one.")


def _named(play: Play, typed: str, who: str) -> list[Meter]:
    """A track comes first, even by a part of its name, and then any other meter by its whole name.

    A hero's own track is that of the heroes whom `who` names, or else of the one who is acting.
    """
    every, party = meters.every(play), lookup.party_of(play)
    heroes = [sheet.name for sheet in lookup.heroes_meant(party, who)] if party.heroes else []
    marked = [meter for meter in every if meter.command == "mark"]
    shared = [track for track in marked if not track.owner]
    own = [track for track in marked if track.owner in heroes]
    if meters.called(typed, shared):
        return [_track_called(play, typed, shared)]
    if found := meters.called(typed, own):
        return found
    if not typed.isdecimal() and not any(_holds(track.name, typed) for track in shared):
        among = [meter for meter in every if meter.owner in heroes] if who else every
        if found := meters.called(typed, among):
            return found if who else [meters.only(typed, found)]
        begun = [track for track in own if track.name.startswith(name_key(typed))]
        if len({track.name for track in begun}) == 1:
            return begun
    return [_track_called(play, typed, shared)]


def _refuse_doubtful_number(meter: Meter, args: MarkArgs) -> None:
    """`/mark Sector 8` more likely means another track than eight marks on Sector 7."""
    number, typed = meter.name.split()[-1], f"{args.name} {args.times}"
    ends_in_numbers = args.times.isdecimal() and number.isdecimal()
    is_in_its_name = f" {name_key(typed)} " in f" {name_key(meter.name)} "
    if ends_in_numbers and not (args.name.endswith(number) or is_in_its_name):
        line = f"/mark {quoted(meter.name)} {args.times}"
        raise Refusal(f"No track is called “{shorten(typed)}”. For several marks: {line}")


def _read(play: Play, args: MarkArgs) -> tuple[list[Meter], Amount]:
    name, times = _name_and_times(play, args)
    found = _named(play, name, args.who) if name else [_unnamed(play, args.flashpoint)]
    if args.who and not found[0].owner:
        raise Refusal("who: is for a hero's own track, such as a legacy.")
    if args.flashpoint and "flashpoint" not in found[0].units:
        raise Refusal("flashpoint: is for a track of 10, 15 or 20 points.")
    if args.ticks is not None and "tick" not in found[0].units:
        raise Refusal("ticks: is for a track of ten boxes.")
    if times is not None and args.ticks is not None:
        raise Refusal("Give TIMES or ticks:, not both.")
    count = next((given for given in (times, args.ticks) if given is not None), 1)
    if not 0 < abs(count) <= MOST_MARKS:
        raise Refusal(
            f"Mark from 1 to {MOST_MARKS} times, or give a negative number to remove progress."
        )
    _refuse_doubtful_number(found[0], args)
    unit: Unit = "flashpoint" if args.flashpoint else "mark" if args.ticks is None else "tick"
    return found, Amount(count, unit=unit)


def _preview_mark(play: Play, args: MarkArgs) -> str:
    found, amount = _read(play, args)
    return "; ".join(meter.preview(amount) for meter in found)


@action(
    "mark",
    also="progress",
    search="tick advance",
    example="/mark carter",
    preview=_preview_mark,
    for_games=True,
)
def mark(play: Play, args: MarkArgs) -> Reply:
    """Mark progress on a track, or with no name on the one that fits best.

    A ranked track fills by its rank, a legacy by ticks, and a clock or any other number by 1. A
    negative number removes progress. A track of points gains 2. Add flashpoint:yes when the
    progress is a dramatic turn in the story. If a phase of 5 points ends without a flashpoint, one
    happens then.
    """
    found, amount = _read(play, args)
    return combined([meter.change(amount) for meter in found], "")
