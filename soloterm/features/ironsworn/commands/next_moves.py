"""Offering the next move on a journey, in a site or in a scene challenge, and after one ends."""

from collections.abc import Iterator

from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import offering
from soloterm.engine.reply import Offer
from soloterm.features.ironsworn import views
from soloterm.features.ironsworn.commands import plays_ironsworn, track_lookup
from soloterm.features.ironsworn.commands.consequences import will_change_the_fight
from soloterm.features.ironsworn.commands.move_reading import offer_by_key
from soloterm.features.ironsworn.commands.sites import ROLLS, current_site, roll_title
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.models.tracks import RankedTrack
from soloterm.features.ironsworn.rules import progress
from soloterm.features.ironsworn.rules.book_text import last_part
from soloterm.rules.text import shorten
from soloterm.store.models import journal
from soloterm.store.models.journal import Part

_READY_TO_FINISH = 8
"""From this many boxes, the progress move is offered before going on."""
_ADVANCED_BY = {
    "expedition": ("undertake_an_expedition", "undertake_a_journey"),
    "delve": ("delve_the_depths",),
}
"""The keys of the moves that carry a kind of track forward, in any of the books."""
_MILESTONES = (*_ADVANCED_BY, tracks.COMBAT, progress.SCENE_CHALLENGE)
"""Finishing a track of one of these kinds may bring a vow nearer."""


def _ending(play: Play, track: RankedTrack) -> list[Offer]:
    view = views.view_of(track)
    label = f"{views.progress_move(play.db, view)}: {shorten(track.name, 24)}"
    return [Offer(line, label)] if (line := views.progress_line(play.db, view)) else []


def go_on_or_finish(play: Play, track: RankedTrack, go_on: list[Offer]) -> list[Offer]:
    """These moves and the track's progress move, in the order that its progress suggests."""
    boxes = progress.boxes(track.ticks)
    if boxes >= _READY_TO_FINISH:
        return _ending(play, track) + (go_on if track.ticks < progress.FULL else [])
    return go_on + _ending(play, track) if boxes else go_on


def _scene_challenge(play: Play, track: RankedTrack) -> list[Offer]:
    """A scene challenge's moves, or only its end once its track or its clock is full."""
    clock = track_lookup.tension_clock(play, track)
    if track.ticks == progress.FULL or (clock and clock.value == clock.size):
        return _ending(play, track)
    names = ("Face Danger", "Secure an Advantage")
    return [*(Offer(f"/make {name.lower()} ", name) for name in names), *_ending(play, track)]


def _journey_or_site(play: Play) -> list[Offer]:
    """The moves of the journey or the site that changed last, if that was in this scene."""
    among = [t for t in tracks.open_tracks(play.db) if progress.usual_kind(t.kind) in _ADVANCED_BY]
    change = tracks.last_changed(play.db, among) if among else None
    scene = journal.last_scene(play.db)
    if change is None or scene is None or scene.ended or change.scene != scene.id:
        return []
    track = next(each for each in among if each.id == change.track)
    if tracks.route_of(track):
        return []  # the chart offers these, while the ship is where it set out from
    moves = filter(
        None, map(in_use(play.db).move_by_key, _ADVANCED_BY[progress.usual_kind(track.kind)])
    )
    go_on = [Offer(f"/make {move.name.lower()} ", move.name) for move in moves]
    return go_on_or_finish(play, track, go_on)


def _in_a_site(play: Play) -> Iterator[Offer]:
    """Offer to start a site after Discover a Site, and to roll a feature after delving."""
    made = track_lookup.last_move(play)
    if made is None or last_part(made[1].id) not in ("discover_a_site", "delve_the_depths"):
        return
    entry, record = made
    since = [e for e in journal.latest(play.db, Part.ORACLE, count=8) if e.id > entry.id]
    track = current_site(play)
    if track is None or last_part(record.id) == "discover_a_site":
        if not any(each.kind == "site" for each in since):
            yield Offer("/site ", "start the site")
    elif roll_title(track, "feature") not in (each.text for each in since):
        yield ROLLS["feature"]


@offering(Rank.UNDER_WAY)
def _under_way(play: Play) -> Iterator[Offer]:
    if not plays_ironsworn(play):
        return
    yield from _in_a_site(play)
    challenges = [t for t in track_lookup.fitting(play, progress.SCENE_CHALLENGE) if t.kind]
    if challenges:
        offers = _scene_challenge(play, challenges[-1])
    else:
        offers = [] if tracks.in_the_fight(play.db) else _journey_or_site(play)
    if offers and not will_change_the_fight(play):
        yield from offers


@offering(Rank.SUGGESTED)
def _after_an_ending(play: Play) -> Iterator[Offer]:
    """A journey, a site, a fight or a scene challenge that ends well may be a vow's milestone."""
    last = track_lookup.last_move(play) if plays_ironsworn(play) else None
    track = tracks.with_uid(play.db, last[1].track) if last and last[1].track else None
    if last is None or track is None or track.status == "open" or tracks.in_the_fight(play.db):
        return
    if progress.usual_kind(track.kind) in _MILESTONES:
        vows = (each for each in track_lookup.fitting(play, "vow") if each.ticks < progress.FULL)
        if last[1].result != "miss" and any(vows):
            yield from offer_by_key(play, "reach_a_milestone")
        yield Offer("/scene ", "open a scene")
