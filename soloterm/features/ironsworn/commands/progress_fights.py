"""Fights with no turns, in which each foe is a track: foes, positions and the moves that fit."""

from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Annotated, Literal, NoReturn

from pydantic import ConfigDict, Field

from soloterm.engine.arguments import Args, NewName, Text, Word
from soloterm.engine.lookups import LOOKUPS, Findable
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, instead_of, offering
from soloterm.engine.reply import Item, Listing, Offer, Page, Reply, shown
from soloterm.features.ironsworn.commands import ranked_tracks, track_lookup
from soloterm.features.ironsworn.commands.consequences import (
    has_progress_left,
    will_change_the_fight,
)
from soloterm.features.ironsworn.commands.track_lookup import after_ending
from soloterm.features.ironsworn.models import books, tracks
from soloterm.features.ironsworn.rules.book import foes
from soloterm.features.ironsworn.rules.book_text import without_markup
from soloterm.features.ironsworn.rules.hero import IronswornSheet, Position
from soloterm.features.ironsworn.rules.progress import FULL, RANKS, rank_named
from soloterm.features.ironsworn.rules.schema import Npc
from soloterm.features.ironsworn.views import ending_line, view_of
from soloterm.rules.answer import Answer
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either, name_key, nearest, quoted
from soloterm.rules.text import shorten, unmarked
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.story.party.commands.lookup import Who, heroes_meant, party_of
from soloterm.story.party.views.party import fights_have_turns

NAME_A_FOE = Offer("/foe ", "name a foe")
_NO_FIGHT = "There is no fight. /foe NAME starts one."
_FOR_TURNS = ("flee", "surrender", "join", "order", "log", "remove", "forecast", "tactic", "threat")


def by_tracks(play: Play) -> bool:
    """Whether a fight in this campaign is its open combat tracks."""
    return not fights_have_turns(play.db)


def _endings(play: Play) -> list[Offer]:
    """The progress move against each foe, the one with most progress first."""
    move = books.in_use(play.db).ending_move
    return [
        Offer(ending_line(play.db, view_of(track)), f"{move}: {track.name}")
        for track in sorted(tracks.in_the_fight(play.db), key=lambda track: -track.ticks)
    ]


def fitting_moves(play: Play) -> list[Offer]:
    """The moves that suit the hero's position. Each leaves the stat for the player to type."""
    # The first living hero makes a move unless the line names another.
    living = (sheet for sheet in Party.of(play.db).heroes if sheet.status != "dead")
    position: Position = next((sheet.state[IronswornSheet].position for sheet in living), "")
    names = books.in_use(play.db).suiting_moves(position)
    offers = [Offer(f"/make {name.lower()} ", name) for name in names]
    foes = tracks.in_the_fight(play.db)
    can_end = any(foe.ticks and track_lookup.can_be_ended(play, foe) for foe in foes)
    if position == "in control" and can_end:
        at = 0 if any(foe.ticks == FULL for foe in foes) else len(offers)
        offers[at:at] = _endings(play)[:1]
    return offers


@offering(Rank.UNDER_WAY)
def next_moves(play: Play) -> list[Offer]:
    """Offer the fight's moves, unless the last move has yet to change the hero's position."""
    if not (by_tracks(play) and tracks.in_the_fight(play.db)) or will_change_the_fight(play):
        return []
    return fitting_moves(play)


class AnyWords(Args):
    """The turn tracker's targets and options mean nothing here, so they are not checked."""

    model_config = ConfigDict(extra="allow")

    words: Annotated[str, Text()] = ""


def _next_step(play: Play, _: AnyWords) -> str:
    if not tracks.in_the_fight(play.db):
        return "Name a foe first · /foe NAME starts a fight, and /foe alone lists the book's"
    moves = either([offer.label for offer in fitting_moves(play)])
    return f"Make a move: {moves} · this fight has no turns"


@instead_of("fight", when=by_tracks, preview=_next_step)
@instead_of("attack", when=by_tracks, preview=_next_step)
@instead_of("done", when=by_tracks, preview=_next_step)
def point_to_the_moves(play: Play, args: AnyWords) -> Reply:
    """Say which moves fit, since a fight has no turns."""
    offers = fitting_moves(play) if tracks.in_the_fight(play.db) else [NAME_A_FOE]
    return Reply(_next_step(play, args), offers=offers, pane="combat")


def _no_turns(_: Play, __: AnyWords) -> NoReturn:
    """This fight has no turns."""
    raise Refusal(
        "That is for fights with turns. Here a foe is a track: /mark NAME marks progress, "
        "/track NAME off drops it, and /help progress-tracks has the rest."
    )


for _name in _FOR_TURNS:
    instead_of(_name, when=by_tracks, preview=_no_turns)(_no_turns)


class EndArgs(Args):
    when: Annotated[Literal["now"] | None, Word("now")] = None


def _preview_end(play: Play, args: EndArgs) -> str:
    foes = ", ".join(track.name for track in tracks.in_the_fight(play.db))
    if not foes:
        raise Refusal(_NO_FIGHT)
    if args.when:
        return f"End the fight with no roll · {foes}"
    return "Offer the progress move · /endfight now ends it with no roll"


@instead_of("endfight", when=by_tracks, preview=_preview_end)
def end_the_fight(play: Play, args: EndArgs) -> Reply:
    """Offer the move that ends the fight, or with `now` close its tracks."""
    foes = tracks.in_the_fight(play.db)
    if not foes:
        raise Refusal(_NO_FIGHT)
    if not args.when:
        offers = [*_endings(play), Offer("/endfight now", "end it with no roll")]
        said = "A progress move ends a fight. If the story has ended it already, /endfight now."
        return Reply(said, offers=offers, pane="combat")
    for track in foes:
        track.close()
        after_ending(play, track)
    names = ", ".join(track.name for track in foes)
    return play.record(Part.TURN, f"The fight is over: {names}", kind="fight")


_POSITIONS: dict[str, Position] = {"control": "in control", "bad-spot": "in a bad spot", "off": ""}


def _has_turns(play: Play) -> str | None:
    if fights_have_turns(play.db):
        return "Only fights without turns have a position, as under /set rules ironsworn."
    return None


class PositionArgs(Args):
    position: Annotated[Literal["control", "bad-spot", "off"], Word("control|bad-spot|off")]
    who: Who = ""


@action("position", example="/position control", unavailable=_has_turns, for_games=True)
def set_position(play: Play, args: PositionArgs) -> Reply:
    """Say whether you are in control of an Ironsworn fight, or in a bad spot.

    Classic calls being in control having initiative. The end of the fight clears it.
    """
    party, now = party_of(play), _POSITIONS[args.position]
    heroes = heroes_meant(party, args.who)
    for sheet in heroes:
        sheet.state[IronswornSheet].position = now
    party.save()
    words = books.in_use(play.db).position_words(now) or "no position"
    return Reply(f"{', '.join(sheet.name for sheet in heroes)}: {words}", pane="combat")


_SMALL_PACK, _LARGE_PACK = 3, 6
"""The sizes of group at which foes on one track are one rank higher, and two ranks."""


def _npcs(play: Play) -> list[Npc]:
    return list(foes(books.in_use(play.db)))


def _traits(npc: Npc) -> list[str]:
    listed = {"Features": npc.features, "Drives": npc.drives, "Tactics": npc.tactics}
    return [
        f"{title}: {'; '.join(map(without_markup, held))}" for title, held in listed.items() if held
    ]


def _kind(npc: Npc) -> str:
    return ", ".join(filter(None, [RANKS[npc.rank - 1], npc.nature.lower()]))


def _written_out(npc: Npc) -> str:
    summary, description = without_markup(npc.summary), without_markup(npc.description)
    return "\n\n".join(filter(None, [summary, *_traits(npc), description, npc.source.credit]))


class NpcArgs(Args):
    name: Annotated[str, NewName(choices=lambda play, _: [npc.name for npc in _npcs(play)])] = ""


@instead_of("bestiary", when=by_tracks)
def browse(play: Play, args: NpcArgs) -> Reply:
    """Browse your book's foes, or read about one."""
    npcs = _npcs(play)
    if not npcs:
        raise Refusal("No book of this campaign has foes. Name your own, as in /foe Raider.")
    if args.name:
        npc = choose(args.name, npcs, lambda npc: npc.name, "foe in the book")
        return shown(Page(f"{npc.name} · {_kind(npc)}", _written_out(npc)))
    return shown(Listing("Foes", list(map(_entry, npcs)), "fight"))


def _entry(npc: Npc) -> Item:
    return Item(npc.name, _kind(npc), _written_out(npc), f"/foe {quoted(npc.name)} ")


@LOOKUPS.add
def _foes_to_look_up(play: Play) -> list[Findable]:
    return [Findable(npc.name, partial(_entry, npc), "fight") for npc in _npcs(play)]


class FoeArgs(NpcArgs):
    # Any key is taken, so that `hp:8` is refused rather than read as part of the name.
    model_config = ConfigDict(extra="allow")

    rank: ranked_tracks.RankOption = ""
    count: int = Field(default=1, ge=1)


@dataclass(frozen=True)
class _Foe:
    name: str
    rank: str
    npc: Npc | None


def _from_the_book(play: Play, name: str) -> Npc | None:
    """The book's foe of this name, or None for the player's own. A likely typo is refused."""
    npcs = _npcs(play)
    fitting = [npc for npc in npcs if f" {name_key(name)}" in f" {name_key(npc.name)}"]
    if fitting:
        return choose(name, fitting, lambda npc: npc.name, "foe in the book")
    if near := nearest(name, [npc.name for npc in npcs], 75):
        raise Refusal(
            f"“{shorten(name)}” needs a rank, as in rank:dangerous. Or did you mean {near}?"
        )
    return None


def _foe(play: Play, args: FoeArgs) -> _Foe | None:
    """The foe, or None if it has no rank yet. With rank:, only a whole name finds a book's foe."""
    if args.model_extra:
        key = next(iter(args.model_extra))
        raise Refusal(f"A foe here has a rank and no {key}:. /set fights free gives foes sheets.")
    name = unmarked(args.name)
    if args.rank:
        npc = next((npc for npc in _npcs(play) if name_key(npc.name) == name_key(name)), None)
        rank = rank_named(args.rank)
    elif npc := _from_the_book(play, name):
        higher = sum(args.count >= size for size in (_SMALL_PACK, _LARGE_PACK))
        rank = RANKS[min(npc.rank + higher, len(RANKS)) - 1]
    else:
        return None
    name = npc.name if npc else name
    return _Foe(_unused(play, name if args.count == 1 else f"{name} ×{args.count}"), rank, npc)


def _unused(play: Play, name: str) -> str:
    """A second foe of one name gets a number."""
    taken = {name_key(track.name) for track in tracks.open_tracks(play.db)}
    numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in numbered if name_key(each) not in taken)


def _preview(play: Play, args: FoeArgs) -> str:
    if not args.name:
        return "Browse the book's foes, or name any other"
    foe = _foe(play, args)
    if foe is None:
        return f"Fight {shorten(unmarked(args.name))} · Enter asks for its rank"
    return " · ".join(
        [f"Fight {foe.name}, {foe.rank}", *(_traits(foe.npc)[-1:] if foe.npc else ())]
    )


@instead_of("foe", when=by_tracks, preview=_preview)
def add_foe(play: Play, args: FoeArgs) -> Reply:
    """Start a combat track for a foe."""
    if not args.name:
        if args.model_fields_set - {"name"} or args.model_extra:
            raise Refusal("NAME is missing, as in /foe Raider rank:dangerous.")
        return browse(play, args)
    foe = _foe(play, args)
    if foe is None:
        many = f" count:{args.count}" if args.count > 1 else ""
        return ranked_tracks.ask_rank(f"/foe {quoted(args.name)}{many}")
    play.mention(args.name)
    about = {"npc": foe.npc.id} if foe.npc else {}
    track_lookup.start(play, foe.name, foe.rank, tracks.COMBAT, about)
    offers = [] if has_progress_left(play) else list(next_moves(play))
    if foe.npc and offers:
        offers.append(Offer(f"/bestiary {quoted(foe.npc.name)}", "read about it"))
    return Reply(f"{foe.name} · {foe.rank}", offers=offers, pane="combat")


def book_foe(play: Play) -> tuple[Answer, list[Offer]]:
    """Pick one of the book's foes at random, with offers for what to do about it."""
    npc = play.dice.pick(list(books.in_use(play.db).npcs.values()))
    answer = Answer(f"{npc.name}, {RANKS[npc.rank - 1]}", note="\n".join(_traits(npc)))
    return answer, [
        Offer(f"/foe {quoted(npc.name)}", f"fight {npc.name}"),
        Offer(f"/bestiary {quoted(npc.name)}", "read about it"),
    ]
