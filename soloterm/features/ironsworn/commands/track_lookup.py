"""Finding, starting and renaming tracks, marking legacies, and paying for a finished track."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from operator import attrgetter

from soloterm.engine.meters import METERS, Amount, Meter
from soloterm.engine.play import Play
from soloterm.engine.reply import Reply
from soloterm.features.ironsworn.commands import plays_ironsworn
from soloterm.features.ironsworn.models import books, tracks
from soloterm.features.ironsworn.models.tracks import RankedTrack
from soloterm.features.ironsworn.records import MoveRecord
from soloterm.features.ironsworn.rules import progress
from soloterm.features.ironsworn.rules.hero import IronswornSheet
from soloterm.features.ironsworn.rules.progress import BOXES, FULL, TICKS_IN_A_BOX, Reward
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either, name_key, quoted
from soloterm.rules.text import shorten, unmarked
from soloterm.store import named_rows
from soloterm.store.models import journal, lists
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Entry
from soloterm.store.models.lists import Element, Listed, Thread
from soloterm.story.lists.commands.lists import meant as listed_meant
from soloterm.story.lists.commands.renaming import RENAMINGS, Named, Renaming
from soloterm.story.party.commands.counters import CounterMeter
from soloterm.story.party.commands.lookup import party_of

MOST_OPEN = 100
_TENSION_SEGMENTS = 4
_ENTRIES_BACK = 60


def names(play: Play) -> list[str]:
    return [track.name for track in tracks.open_tracks(play.db)]


def exactly(play: Play, name: str) -> RankedTrack | None:
    """The open track with this whole name."""
    key = name_key(unmarked(name))
    return next((track for track in tracks.open_tracks(play.db) if track.key == key), None)


def start(
    play: Play, name: str, rank: str, kind: str = "", about: Mapping[str, str] | None = None
) -> RankedTrack:
    """A new track. A connection takes the whole name of the element that is meant."""
    name, rank = " ".join(unmarked(name).split()), progress.rank_named(rank)
    if not name:
        raise Refusal("A track needs a name.")
    if progress.usual_kind(kind) == "connection":
        name = (play.linked(name) or play.bring_in(Element, name)).name
    if exactly(play, name):
        raise Refusal(f"“{shorten(name)}” has a track already. /mark records its progress.")
    if len(names(play)) >= MOST_OPEN:
        raise Refusal(f"{MOST_OPEN} tracks are open, the limit. Close one: /track NAME done")
    if put_away := named_rows.named(play.db, RankedTrack, name):
        put_away.close()  # its thread was resolved or pruned
        play.db.flush()
    track = RankedTrack(name=name, key=name_key(name), rank=rank, kind=kind.lower())
    track.about = json.dumps(dict(about or {}))
    if progress.usual_kind(kind) == progress.SCENE_CHALLENGE and plays_ironsworn(play):
        track.about = json.dumps({"clock": _start_a_tension_clock(play).uid})
    tie(play, track)
    play.db.add(track)
    play.db.flush()
    return track


def _start_a_tension_clock(play: Play) -> Counter:
    numbered = (f"Tension {number}" if number > 1 else "Tension" for number in count(1))
    name = next(each for each in numbered if not named_rows.named(play.db, Counter, each))
    clock = Counter(name=name, key=name_key(name), size=_TENSION_SEGMENTS)
    play.db.add(clock)
    play.db.flush()
    return clock


def tension_clock(play: Play, track: RankedTrack) -> Counter | None:
    """The clock of a scene challenge, unless the player has dropped it."""
    return tracks.clock_of(play.db, track)


def bond_with(play: Play, name: str) -> RankedTrack | None:
    """The closed connection of this name."""
    closed = (t for t in tracks.ranked(play.db) if (t.kind, t.status) == ("connection", "closed"))
    return next((track for track in closed if name_key(track.name) == name_key(name)), None)


def can_be_ended(play: Play, track: RankedTrack) -> bool:
    """In Classic, the hero can End the Fight only after a strong hit."""
    if books.in_use(play.db).has_legacies or progress.usual_kind(track.kind) != tracks.COMBAT:
        return True
    last = last_move(play)
    return last is None or last[1].result == "strong-hit"


def tie(play: Play, track: RankedTrack) -> None:
    """Tie a track to the thread of its name. A vow opens one, and a connection an element."""
    kind = progress.usual_kind(track.kind)
    if kind == "vow":
        play.bring_in(Thread, track.name).status = "active"
    elif kind == "connection":
        play.bring_in(Element, track.name)
    thread = lists.named(play.db, Thread, track.name)
    if thread and thread.status == "active" and kind != "combat":
        if thread.track:
            line = f"/track {quoted(thread.name)} off"
            raise Refusal(f"“{shorten(thread.name)}” has a track of points. Drop it first: {line}")
        track.thread = thread.id


def after_ending(play: Play, track: RankedTrack) -> None:
    """Call this after closing or dropping a track, to drop its clock or clear the positions."""
    if clock := tension_clock(play, track):
        CounterMeter(play, clock).drop()
    play.db.flush()
    if progress.usual_kind(track.kind) != tracks.COMBAT or tracks.in_the_fight(play.db):
        return
    party = party_of(play)
    for sheet in party.heroes:
        sheet.state[IronswornSheet].position = ""
    party.save()


def track_or_thread(play: Play, typed: str, put_away_too: bool = False) -> RankedTrack | Thread:
    """A ranked track, or else a thread that has none. A whole name comes before a part of one.

    With `put_away_too`, the whole name of a vow whose thread is resolved or pruned will do.
    """
    typed = unmarked(typed)
    whole = named_rows.named(play.db, RankedTrack, typed) if put_away_too else exactly(play, typed)
    if whole and whole.rank and whole.status == "open":
        return whole
    ranked = tracks.open_tracks(play.db)
    if ranked and not typed.isdecimal() and not lists.named(play.db, Thread, typed):
        threads = [thread for thread in lists.listed(play.db, Thread, "active") if thread.track]
        among: list[RankedTrack | Thread] = [*ranked, *threads]
        return choose(typed, among, lambda each: each.name, "open track")
    thread = listed_meant(play, typed, "thread", "active")
    assert isinstance(thread, Thread)
    return tracks.of_thread(play.db, thread.id) or thread


def last_move(play: Play) -> tuple[Entry, MoveRecord] | None:
    """The newest move, if it is among the last few entries of this scene."""
    for entry in journal.latest(play.db, scene=play.scene_number(), count=_ENTRIES_BACK):
        record = entry.read_record()
        if isinstance(record, MoveRecord):
            return entry, record
    return None


def most_fitting(play: Play) -> RankedTrack | None:
    """The track that changed last, preferring the kind that the last move marks, then foes."""
    among = list(tracks.open_tracks(play.db))
    if len(among) < 2:
        return next(iter(among), None)
    for kind in (_kind_just_earned(play, among), tracks.COMBAT):
        if of_kind := [
            track for track in among if kind and progress.usual_kind(track.kind) == kind
        ]:
            among = of_kind
            break
    newest = tracks.last_changed(play.db, among)
    return next((track for track in among if newest and track.id == newest.track), among[-1])


def _kind_just_earned(play: Play, among: list[RankedTrack]) -> str:
    """The kind that the last move marks, unless a track has been begun or marked since."""
    last = last_move(play)
    if last is None:
        return ""
    entry, move = last
    newest = tracks.last_changed(play.db, among)
    return "" if newest and (newest.after or 0) >= entry.id else progress.kind_marked_by(move.id)


def is_new(play: Play, track: RankedTrack) -> bool:
    """Whether the track was started in this scene and has no progress yet."""
    change, scene = tracks.last_changed(play.db, [track]), journal.last_scene(play.db)
    return not track.ticks and (change is None or scene is None or change.scene == scene.id)


def fitting(play: Play, kind: str = "") -> list[RankedTrack]:
    """The open tracks that a progress move of this kind can roll. One with no kind fits any."""
    wanted = ("", progress.usual_kind(kind))
    return [
        t for t in tracks.open_tracks(play.db) if not kind or progress.usual_kind(t.kind) in wanted
    ]


def meant(play: Play, typed: str, kind: str = "") -> RankedTrack:
    """The open track with this name, of the kind if there is one. With no name, the only one."""
    among = fitting(play, kind)
    if typed:
        if whole := exactly(play, typed):
            return whole
        with suppress(Refusal):
            return choose(unmarked(typed), among, attrgetter("name"), "open track")
        return choose(
            unmarked(typed), tracks.open_tracks(play.db), attrgetter("name"), "open track"
        )
    among = [track for track in among if kind and track.kind] or among
    if len(among) > 1:
        raise Refusal(f"Which track: {either([track.name for track in among], 4, 30)}?")
    if among:
        return among[0]
    if progress.usual_kind(kind) == "vow":
        raise Refusal("No vow is open. /vow TEXT rank:dangerous swears one.")
    if kind == "delve":
        raise Refusal("No site is open. /site starts one.")
    what = f"{kind.lower()} track".strip()
    raise Refusal(f"No {what} is open. /track NAME rank:dangerous starts one.")


def special_score(play: Play, sheet: Sheet, key: str) -> int:
    """What a hero's legacy or other special track sets against the challenge dice."""
    hero = Party.of(play.db).stored_heroes.row_of(sheet)
    row = tracks.special(play.db, hero.id, progress.special_key(books.in_use(play.db), key) or key)
    return progress.special_score(row.ticks, row.cleared) if row else 0


def rename(play: Play, track: RankedTrack, new: str) -> Reply:
    holder = named_rows.named(play.db, RankedTrack, new)
    if track.status == "open" and holder not in (None, track):
        raise Refusal(f"Another track is called “{shorten(new)}”.")
    said = f"{track.name} is now {new}."
    track.rename(new)
    return Reply(said, pane="lists")


@RENAMINGS.add
class TrackRenaming(Renaming):
    def named(self) -> Iterator[Named]:
        for track in tracks.open_tracks(self.play.db):
            yield Named(track.name, partial(rename, self.play, track))

    def follow_rename(self, item: Listed, new: str) -> None:
        for track in tracks.belonging_to(self.play.db, item):
            rename(self.play, track, new)

    def follow_merge(self, item: Listed, into: Listed) -> None:
        """Move the tracks to `into`. If both have an open one, close that with less progress."""
        moving = tracks.belonging_to(self.play.db, item)
        staying = tracks.belonging_to(self.play.db, into)
        ours = next((track for track in moving if track.status == "open"), None)
        theirs = next((track for track in staying if track.status == "open"), None)
        if ours and isinstance(into, Thread) and into.track:
            line = f"/track {quoted(into.name)} off"
            raise Refusal(f"“{shorten(into.name)}” has a track of points. Drop it first: {line}")
        if ours and item.status == "resolved":
            ours.close()
        elif ours and theirs:
            behind = theirs if theirs.ticks < ours.ticks else ours
            behind.close()
            self.play.remarks.append(
                f"Both had a track, so that of “{shorten(behind.name)}” is closed."
            )
        self.play.db.flush()
        for track in moving:
            rename(self.play, track, into.name)
            if isinstance(into, Thread):
                track.thread = into.id


def keys_by_word(play: Play) -> dict[str, str]:
    """The special tracks in use, such as `quests`. Other games have none."""
    if not plays_ironsworn(play):
        return {}
    return {word: key for key, word in tracks.special_in_use(play.db).items()}


@dataclass(eq=False)
class SpecialTrack(Meter):
    """Its value is its full boxes, and a mark is one tick. `kind` is the book's key for it."""

    kind: str = ""

    command = "mark"
    units = ("", "mark", "tick")

    @classmethod
    def of(cls, play: Play, sheet: Sheet, kind: str, word: str) -> "SpecialTrack":
        uid = Party.of(play.db).stored_heroes.row_of(sheet).uid
        track = cls(play, f"{uid} {kind}", word, sheet.name, least=0, most=BOXES, kind=kind)
        track.gives_way = sheet.status == "dead"
        if progress.is_a_legacy(kind):
            track.most, track.other_names = None, [f"{word} legacy"]
        return track

    def _row(self) -> RankedTrack:
        """The hero's row, or a new one that is not yet stored."""
        party = Party.of(self.play.db)
        hero = party.stored_heroes.row_of(party.hero_named(self.owner))
        row = tracks.special(self.play.db, hero.id, self.kind)
        if row is None:
            row = RankedTrack(name="", key="", kind=self.kind)
            row.give_to(hero)
        return row

    @property
    def value(self) -> int:
        return progress.boxes(self._row().ticks)

    def _after(self, amount: Amount) -> tuple[int, int, int]:
        """How often the track will have cleared, its ticks, and the experience that this pays."""
        row, ticks = self._row(), amount.number * (1 if amount.unit else TICKS_IN_A_BOX)
        if amount.sets:
            ticks -= row.ticks
        if not progress.is_a_legacy(self.kind):
            return row.cleared, max(0, min(FULL, row.ticks + ticks)), 0
        if abs(ticks) > FULL:
            raise Refusal(f"A legacy moves by at most {BOXES} boxes at a time.")
        before = row.cleared * FULL + row.ticks
        after = max(0, before + ticks)
        cleared, left = divmod(after, FULL)
        return cleared, left, progress.experience(after) - progress.experience(before)

    def _described(self, amount: Amount) -> str:
        """`Kira quests · 2 ticks → 1 box ■□□□□□□□□□ · +2 XP`."""
        row, (cleared, left, xp) = self._row(), self._after(amount)
        said = [
            row.name,
            f"{progress.in_words(row.ticks)} → {progress.in_words(left)} {progress.drawn(left)}",
        ]
        if cleared > row.cleared:
            said.append("filled, so it clears and rolls as 10")
        if xp:
            said.append(f"{xp:+} XP")
        return " · ".join(said)

    def preview(self, amount: Amount) -> str:
        return f"Mark {self._described(amount)}"

    def change(self, amount: Amount) -> Reply:
        """A box that fills pays experience, and rubbing it out takes that back."""
        said, row = self._described(amount), self._row()
        row.cleared, row.ticks, xp = self._after(amount)
        self.play.db.add(row)
        _pay(self.play, self.owner, xp)
        return Reply(said)


@METERS.add
def _special_tracks(play: Play) -> Iterator[SpecialTrack]:
    for word, kind in keys_by_word(play).items():
        for sheet in Party.of(play.db).heroes:
            yield SpecialTrack.of(play, sheet, kind, word)


def _pay(play: Play, hero: str, xp: int) -> None:
    if xp:
        party = Party.of(play.db)
        party.hero_named(hero).stats["xp"] = max(0, party.hero_named(hero).number("xp") + xp)
        party.save()


def _earned(play: Play, track: RankedTrack, reward: Reward) -> tuple[str, int]:
    """A legacy's key and its ticks, or else `xp` and how much."""
    if not plays_ironsworn(play):
        return "", 0
    if books.in_use(play.db).has_legacies:
        key, ticks = progress.legacy_reward(track.kind, track.rank, reward)
        return (key, ticks) if key in keys_by_word(play).values() else ("", 0)
    if progress.usual_kind(track.kind) == "vow":
        return "xp", progress.reward_level(track.rank, reward)
    return "", 0


def reward_in_words(play: Play, track: RankedTrack, reward: Reward) -> str:
    """`2 ticks of quests` or `3 XP`. Empty where finishing the track pays nothing."""
    key, amount = _earned(play, track, reward)
    if not amount:
        return ""
    if key == "xp":
        return f"{amount} XP"
    return f"{progress.in_words(amount)} of {tracks.special_in_use(play.db)[key]}"


def pay_reward(play: Play, sheet: Sheet, track: RankedTrack, reward: Reward) -> str:
    """Give a hero what a finished track pays, and say what that did."""
    key, amount = _earned(play, track, reward)
    if key != "xp":
        legacy = SpecialTrack.of(play, sheet, key, progress.word_for(key))
        return legacy.change(Amount(amount, unit="tick")).text
    _pay(play, sheet.name, amount)
    return f"{sheet.name} · +{amount} XP"
