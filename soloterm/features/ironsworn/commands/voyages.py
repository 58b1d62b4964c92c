"""Travel on a chart by the book: Set a Course, expeditions, and what a new sector holds."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Annotated, Any

from soloterm.engine.arguments import Args, Text
from soloterm.engine.play import Play
from soloterm.engine.registry import instead_of, rereading
from soloterm.engine.reply import Offer, Preview, Reply
from soloterm.engine.voyages import NAVIGATORS, CourseRoll, Expedition, Navigator, Zone, chart_here
from soloterm.features.ironsworn import rules
from soloterm.features.ironsworn.commands import moves, plays_ironsworn, ranked_tracks, track_lookup
from soloterm.features.ironsworn.commands.consequences import will_change_the_fight
from soloterm.features.ironsworn.commands.generators import REGION_HERE, worlds
from soloterm.features.ironsworn.commands.move_reading import offer_by_key
from soloterm.features.ironsworn.commands.next_moves import go_on_or_finish
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.models.tracks import RankedTrack
from soloterm.features.ironsworn.rules import progress
from soloterm.rules.names import name_key, quoted
from soloterm.rules.tables.rolling import draw
from soloterm.rules.text import shorten
from soloterm.store.campaign import Db
from soloterm.store.models import settings

_COURSE = "set a course"


@cache
def _charts() -> dict[str, Any]:
    return tomllib.loads(files(rules).joinpath("charts.toml").read_text(encoding="utf-8"))


@REGION_HERE.add
def _region_of_the_chart(db: Db) -> str:
    chart = chart_here(db)
    return chart.zone if chart else ""


def _course_line(goal: str, adds: str, who: str) -> moves.MakeArgs:
    return moves.MakeArgs(text=f"{_COURSE} supply {adds}".strip() + f": to {goal}", who=who)


def _next_moves(play: Play, track: RankedTrack) -> list[Offer]:
    go_on = [Offer("/make undertake an expedition ", "Undertake an Expedition")]
    is_busy = tracks.in_the_fight(play.db) or will_change_the_fight(play)
    return [] if is_busy else go_on_or_finish(play, track, go_on)


@rereading("make")
def _a_course_to_a_place(play: Play, words: str) -> str | None:
    """`/make set a course to Tether` flies there. With no chart, the place is only written down."""
    found = re.fullmatch(r"(?i)set (?:a )?course (?:to|for) ((?:(?! [+-])[^:])+)", words.strip())
    if found is None or not plays_ironsworn(play):
        return None
    return f"/go {found[1]}" if chart_here(play.db) else f"/make {_COURSE}: to {found[1]}"


@NAVIGATORS.add
class ByTheBooks(Navigator):
    def __init__(self, db: Db) -> None:
        super().__init__(db)
        self.is_in_force = settings.setting(db, "rules") == "ironsworn"
        self._books = in_use(db)
        self.has_moves = not self._books or self._books.move_by_key("set_a_course") is not None

    def _declared(self, kind: str = "") -> dict[str, Any]:
        """What the latest book that has charts of this kind, or of any, says of them."""
        declared = (_charts().get(book.id, {}) for book in reversed(self._books.books))
        return next((each for each in declared if each and kind in ("", each["kind"])), {})

    def map_kind(self) -> str:
        return str(self._declared().get("kind", ""))

    def zones(self, kind: str) -> Mapping[str, Zone]:
        declared = self._declared(kind) or (_charts()["starforged"] if kind == "sector" else {})
        return {name: Zone(**size) for name, size in declared.get("regions", {}).items()}

    def roll_words(self, play: Play, kind: str, what: str) -> str:
        ids = [worlds(self.db).table(path) for path in self._declared(kind).get(what, ())]
        return " ".join(draw(play.tables, each, play.dice).text for each in ids if each)

    def preview_course(self, play: Play, goal: str, adds: str, who: str) -> Preview:
        said = moves.preview(play, _course_line(goal, adds, who))
        assert isinstance(said, Preview)
        return Preview(f"Set a Course to {shorten(goal, 24)}", said.rest, notes=said.notes)

    def set_course(self, play: Play, goal: str, adds: str, who: str) -> Reply:
        return moves.make(play, _course_line(goal, adds, who))

    def last_course(self, play: Play) -> CourseRoll | None:
        last = track_lookup.last_move(play)
        if last is None or name_key(last[1].name) != _COURSE or not last[1].result:
            return None
        return CourseRoll(last[0].uid, last[1].result != "miss")

    def expeditions(self, play: Play | None = None) -> list[Expedition]:
        return [
            Expedition(t.name, route, progress.boxes(t.ticks), _next_moves(play, t) if play else ())
            for t in tracks.open_tracks(self.db)
            if (route := tracks.route_of(t))
        ]

    def ask_for_a_rank(self, line: str) -> Reply:
        return ranked_tracks.ask_rank(line)

    def begin_expedition(self, play: Play, name: str, route: str, rank: str) -> str:
        return track_lookup.start(play, name, rank, "expedition", {"route": route}).rank


class TownArgs(Args):
    name: Annotated[str, Text("NAME")] = ""


_NO_MARKET = "Ironsworn has no market or coin. A stay in a settlement is the move Sojourn."


@instead_of("town", when=plays_ironsworn, preview=lambda *_: _NO_MARKET)
def town(play: Play, args: TownArgs) -> Reply:
    """Offer what this game does in a settlement: Sojourn, or rolling one from the book."""
    chart = chart_here(play.db)
    offers = [*offer_by_key(play, "sojourn")]
    if chart and chart.place and not args.name:
        offers.append(Offer(f"/about {quoted(chart.place)}", f"read about {chart.place}"))
    offers.append(Offer(f"/generate settlement {args.name}".strip(), "roll a settlement"))
    return Reply(_NO_MARKET, offers=offers)
