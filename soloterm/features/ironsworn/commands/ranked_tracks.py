"""Ranked tracks: what `/track` and `/mark` do to one, and `/vow`, which starts one."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

from soloterm.engine.arguments import Args, Choice, NewName
from soloterm.engine.meters import METERS, Amount, Meter
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, finder, offering
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.engine.voyages import end_expedition
from soloterm.features.ironsworn import views
from soloterm.features.ironsworn.commands import plays_ironsworn, track_lookup
from soloterm.features.ironsworn.commands.move_reading import offer_by_key
from soloterm.features.ironsworn.models import books, tracks
from soloterm.features.ironsworn.models.tracks import RankedTrack
from soloterm.features.ironsworn.rules import progress
from soloterm.features.ironsworn.rules.book_text import last_part
from soloterm.features.ironsworn.rules.progress import (
    BOXES,
    FULL,
    RANKS,
    TICKS_IN_A_BOX,
    Reward,
    drawn,
    in_words,
    rank_named,
    usual_kind,
)
from soloterm.rules.errors import Refusal
from soloterm.rules.names import namesake, quoted
from soloterm.rules.text import fold, shorten, unmarked
from soloterm.store.models.journal import Part
from soloterm.store.models.lists import Thread
from soloterm.story.lists.commands.tracks import RANKED_TRACKS, Plan, RankedTracks, TrackArgs
from soloterm.story.party.commands import lookup

RankOption = Annotated[str, Choice("RANK", lambda *_: RANKS)]


def _reply(track: RankedTrack, text: str = "") -> Reply:
    pane = "combat" if usual_kind(track.kind) == "combat" else "lists"
    return Reply(text or f"{track.name} · {views.view_of(track).standing}", pane=pane)


def _a_mark(rank: str) -> str:
    return f"a mark fills {in_words(progress.ticks_for_a_mark(rank))}"


def ask_rank(line: str) -> Reply:
    """A listing whose rows play the line again, each with a rank."""
    items = [Item(rank, _a_mark(rank), then=f"{line} rank:{rank}") for rank in RANKS]
    return shown(Listing("Which rank?", items, selected=1, asks=True))


def _plan_start(play: Play, name: str, rank: str, kind: str) -> Plan:
    def start() -> Reply:
        like = namesake(name, track_lookup.names(play))
        track = track_lookup.start(play, name, rank, kind)
        if like:
            play.remarks.append(f"This is a new track. “{shorten(like)}” is as it was.")
        said = f"{track.name} · {track.described} · {_a_mark(track.rank)}"
        if clock := track_lookup.tension_clock(play, track):
            said += f" · {clock.name} 0/{clock.size}"
        return _reply(track, said)

    rank = rank_named(rank)
    described = f"{rank} {kind.lower()}".strip().replace("-", " ")
    return Plan(f"Start “{shorten(name)}” · {described} · {_a_mark(rank)}", start)


def _plan_change(play: Play, track: RankedTrack, rank: str, kind: str) -> Plan:
    def change() -> Reply:
        track.rank, track.kind = rank, kind
        track_lookup.tie(play, track)
        return _reply(track)

    rank, kind = rank_named(rank) if rank else track.rank, kind.lower() or track.kind
    now = f"{rank} {kind}".strip().replace("-", " ")
    if now == track.described:
        return Plan(f"{shorten(track.name)} · {views.view_of(track).standing}", change)
    return Plan(f"Change “{shorten(track.name)}” · {track.described} → {now}", change)


class RankedMeter(Meter):
    """Its value is its full boxes, and a mark fills as many ticks as its rank says."""

    command = "mark"
    units = ("", "mark", "tick")

    def __init__(self, play: Play, track: RankedTrack) -> None:
        super().__init__(play, track.uid, track.name, least=0, most=BOXES)
        self.track = track

    @property
    def value(self) -> int:
        return progress.boxes(self.track.ticks)

    def _ticks_after(self, amount: Amount) -> int:
        track, name = self.track, quoted(self.name)
        if amount.sets:
            return self.after(amount) * TICKS_IN_A_BOX
        if amount.number < 0 and not amount.unit and usual_kind(track.kind) == tracks.COMBAT:
            raise Refusal(
                f"Harm to a foe fills its track: /mark {name} {-amount.number}. "
                f"To remove progress: /mark {name} {amount.number}"
            )
        each = {"": TICKS_IN_A_BOX, "mark": progress.ticks_for_a_mark(track.rank), "tick": 1}[
            amount.unit
        ]
        after = max(0, min(FULL, track.ticks + amount.number * each))
        if amount.number and after == track.ticks:
            state = "is full. Its progress move ends it" if after else "has no progress to remove"
            raise Refusal(f"“{shorten(track.name)}” {state}.")
        return after

    def preview(self, amount: Amount) -> str:
        was, now = self.track.ticks, self._ticks_after(amount)
        verb = "Rub out on" if now < was else "Mark"
        return f"{verb} “{shorten(self.name)}” · {in_words(was)} → {in_words(now)} {drawn(now)}"

    def change(self, amount: Amount) -> Reply:
        play, track = self.play, self.track
        track.ticks = self._ticks_after(amount)
        if thread := track.thread and play.db.get(Thread, track.thread):
            play.touch(thread)
        reply = _reply(track)
        reply.total = self.value
        reply.outcomes = ["progress", "track-full"] if track.ticks == FULL else ["progress"]
        can_end = track.ticks == FULL and track_lookup.can_be_ended(play, track)
        if can_end and (move := views.progress_move(play.db, views.view_of(track))):
            label = f"{move}: {shorten(track.name, 24)}"
            reply.offers = [Offer(views.progress_line(play.db, views.view_of(track)), label)]
        return reply

    def drop(self) -> Reply:
        self.play.db.delete(self.track)
        track_lookup.after_ending(self.play, self.track)
        stays = " Its thread stays." if self.track.thread else ""
        return _reply(self.track, f"{self.name} has no track.{stays}")


@METERS.add
def _open_tracks(play: Play) -> list[RankedMeter]:
    return [RankedMeter(play, track) for track in tracks.open_tracks(play.db)]


def _plan_finish(play: Play, track: RankedTrack, reward: Reward, who: str) -> Plan:
    """Close a track, resolve its thread, and pay what the book in use gives for its kind."""

    def finish() -> Reply:
        paid = [track_lookup.pay_reward(play, hero, track, reward) for hero in heroes]
        track.close()
        track_lookup.after_ending(play, track)
        if thread := track.thread and play.db.get(Thread, track.thread):
            play.touch(thread).status = "resolved"
        reply = _reply(track, "\n".join([f"Closed: {track.name}", *paid]))
        route = tracks.route_of(track)
        has_arrived = reward != "none" and (route or usual_kind(track.kind) == "expedition")
        if has_arrived and (arrival := end_expedition(play, track.name, route)):
            reply.text = f"{reply.text}\n{arrival.text}".strip()
            reply.offers, reply.pane = arrival.offers, arrival.pane or reply.pane
        return reply

    said, heroes = f"Close “{shorten(track.name)}”", []
    if (earned := track_lookup.reward_in_words(play, track, reward)) and lookup.hero_names(
        play, ""
    ):
        heroes = lookup.heroes_meant(lookup.party_of(play), who)
        said += f" · {earned} for {' and '.join(hero.name for hero in heroes)}"
    return Plan(said, finish)


def recommit(play: Play, track: RankedTrack) -> Reply:
    """Go on after a missed progress move, with less progress and a higher rank."""
    if books.in_use(play.db).has_legacies:
        lower = min(play.dice.roll(10, "a challenge die") for _ in range(2))
        track.ticks = progress.without_boxes(track.ticks, lower)
    else:
        track.ticks = min(track.ticks, TICKS_IN_A_BOX)
    track.rank = progress.raised(track.rank)
    reply = play.record(
        Part.TURN,
        f"Recommit to {track.name}",
        kind="recommit",
        working=play.unrecorded_faces(),
        answer=f"{in_words(track.ticks)} left, and {track.rank}",
        total=progress.boxes(track.ticks),
    )
    reply.pane = _reply(track).pane
    return reply


def _plan_ending(play: Play, args: TrackArgs, ending: str) -> Plan | None:
    found = track_lookup.track_or_thread(play, args.name, put_away_too=ending != "recommit")
    name = f"“{shorten(found.name)}”"
    if isinstance(found, Thread):
        if ending == "off":
            return None
        raise Refusal(f"{name} has no ranked track. /resolve closes a thread.")
    if ending == "off":
        return Plan(f"Drop the track of {name}", RankedMeter(play, found).drop)
    if ending == "recommit":
        has_legacies = books.in_use(play.db).has_legacies
        clears = "the lower challenge die in boxes" if has_legacies else "all but one box"
        said = f"Recommit to {name} · clear {clears} · {progress.raised(found.rank)}"
        return Plan(said, partial(recommit, play, found))
    return _plan_finish(play, found, args.reward or "full", args.who)


def _item(view: views.TrackView) -> Item:
    is_open, owner = view.status == "open", f" who:{quoted(view.hero)}" if view.hero else ""
    return Item(
        f"{view.hero} {view.name}".strip(),
        " ".join(filter(None, [view.ended_as, view.described, view.drawn])),
        then=f"/{'mark' if is_open else 'changes'} {quoted(view.name)}{owner}",
        muted=not is_open,
    )


@RANKED_TRACKS.add
class _TenBoxes(RankedTracks):
    ranks = RANKS
    kinds = ("vow", "expedition", "journey", "connection", "combat", "scene-challenge")

    def plan(self, args: TrackArgs, ending: str) -> Plan | None:
        play, name = self.play, args.whole
        if ending in ("off", "done", "recommit"):
            return _plan_ending(play, args, ending)
        if known := track_lookup.exactly(play, name):
            return _plan_change(play, known, args.rank, args.kind)
        if args.rank and not args.kind and (bond := track_lookup.bond_with(play, name)):
            return _plan_change(play, bond, args.rank, "")
        if args.rank:
            return _plan_start(play, name, args.rank, args.kind)
        if ending.isdecimal() and not plays_ironsworn(play):
            return None
        line = f"/track {quoted(name)}" + (f" kind:{quoted(args.kind)}" if args.kind else "")
        return Plan(f"Choose a rank for “{shorten(name)}”", partial(ask_rank, line))

    def items(self) -> list[Item]:
        db = self.play.db
        heroes = lookup.hero_names(self.play, "") if plays_ironsworn(self.play) else []
        under_way = [view for view in views.all_tracks(db) if view.status == "open"]
        special = [view for hero in heroes for view in views.legacies(db, hero)]
        closed = [view for view in reversed(views.all_tracks(db)) if view.status != "open"]
        return [_item(view) for view in (*under_way, *special, *closed)]

    def likeliest(self) -> Meter | None:
        track = track_lookup.most_fitting(self.play)
        return RankedMeter(self.play, track) if track else None

    def how_to_start(self) -> str:
        advice = "No track is open. /vow TEXT or /track NAME starts one."
        return advice if plays_ironsworn(self.play) else super().how_to_start()


@finder
def _tracks(play: Play, needles: Sequence[str]) -> Iterator[Item]:
    for view in views.all_tracks(play.db):
        if all(needle in fold(f"{view.name} {view.described}") for needle in needles):
            yield Item(
                f"{view.name} — {view.standing}", "track", then=f"/changes {quoted(view.name)}"
            )


class VowArgs(Args):
    text: Annotated[str, NewName("TEXT", lambda play, _: track_lookup.names(play), limit=500)]
    rank: RankOption = ""


def _plan_vow(play: Play, args: VowArgs) -> Plan:
    def swear() -> Reply:
        reply = start.carry_out()
        play.mention(words)
        last = track_lookup.last_move(play)
        if last is None or last_part(last[1].id) != "swear_an_iron_vow":
            reply.offers = offer_by_key(play, "swear_an_iron_vow")
        return reply

    words = " ".join(args.text.split())
    if known := track_lookup.exactly(play, words):
        return _plan_change(play, known, args.rank, "vow")
    if not args.rank:
        said = f"Vow “{shorten(unmarked(words))}” · Enter asks for its rank"
        return Plan(said, partial(ask_rank, f"/vow {quoted(words)}"))
    start = _plan_start(play, unmarked(words), args.rank, "vow")
    return Plan(start.preview, swear)


def _preview(play: Play, args: VowArgs) -> str:
    return _plan_vow(play, args).preview


@action(
    "vow",
    also="swear",
    search="quest oath",
    example="/vow Find the carter rank:dangerous",
    preview=_preview,
    for_games=True,
)
def vow(play: Play, args: VowArgs) -> Reply:
    """Swear a vow: a thread with a ranked track, which /mark fills."""
    return _plan_vow(play, args).carry_out()


@offering(Rank.UNDER_WAY)
def _reward_of_a_resolved_vow(play: Play) -> Iterator[Offer]:
    """Offer a resolved vow's reward. `/resolve` pays none, so that `/restore` can undo it."""
    if not plays_ironsworn(play):
        return
    for track in tracks.resolved_in(play.db, play.scene_number()):
        if earned := track_lookup.reward_in_words(play, track, "full"):
            label = f"take {earned} for “{shorten(track.name, 30)}”"
            yield Offer(f"/track {quoted(track.name)} done", label)
