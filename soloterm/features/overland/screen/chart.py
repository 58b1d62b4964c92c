"""A chart in the Map pane. It always shows whole, and the arrows choose a place."""

from collections.abc import Callable, Mapping
from functools import partial

from rich.text import Text

from soloterm.engine.reply import Reply
from soloterm.features.overland.rules import charts
from soloterm.features.overland.rules.chart_drawing import LEAST_HEIGHT, Frame, draw_chart, sign_of
from soloterm.features.overland.rules.charts import Chart, Site
from soloterm.features.overland.rules.hexes import At
from soloterm.features.overland.views import current_chart
from soloterm.game import Game
from soloterm.rules.maps.geometry import Square
from soloterm.rules.names import quoted
from soloterm.tui.host import Host
from soloterm.tui.keys import Key
from soloterm.tui.maps.legend import coloured, column_of, legend_lines, side_by_side
from soloterm.tui.maps.viewport import MAPS, SIDE, SIDE_FROM, Viewport
from soloterm.tui.styled_text import clipped, line, linked, spread, to_width, wrap

_HEADINGS = {"up": -1j, "down": 1j, "left": -1, "right": 1}
_STAYS_FOR = 1
"""After travelling, the chart stays forward in a narrow window for this many lines."""


@MAPS.add
class ChartMap(Viewport):
    NAME = "chart"
    TABLES = frozenset({"region", "hex", "track", "element", "elementfield"})
    ADVICE = "`/sector` starts a map of space."
    HEIGHT = LEAST_HEIGHT + 3

    def __init__(self, host: Host, changed: Callable[[], None]) -> None:
        super().__init__(host, changed)
        self._loaded: Chart | None = None
        self._chosen: At | None = None
        self._frame = Frame(SIDE, LEAST_HEIGHT)
        self._lines_left = 0

    @property
    def _chart(self) -> Chart:
        assert self._loaded
        return self._loaded

    @property
    def _site(self) -> Site:
        return self._chart.sites[self._chosen or self._chart.here]

    def load(self, game: Game) -> None:
        before, now = self._loaded, game.view(current_chart)
        self._loaded = now
        self.exists = self.entered = now is not None
        has_moved = not (before and now and (before.name, before.here) == (now.name, now.here))
        if has_moved or self._chosen not in self._chart.sites:
            self._chosen = None

    def after_reply(self, reply: Reply) -> None:
        if "state" in reply.changed and not reply.changed & self.TABLES:  # it may be waylaid
            with self._host.game.store.reading():
                self.load(self._host.game)
            if self.exists:
                self._changed()
        if reply.pane == "map" or "region" in reply.changed:
            self._lines_left = _STAYS_FOR
            self._host.main.bring_forward("map")
        elif reply.changed:
            self._lines_left = max(self._lines_left - 1, 0)

    @property
    def live(self) -> bool:
        return self.exists and self._lines_left > 0

    def follow(self) -> None:
        self._choose(None)

    def pan(self, direction: str, rows: int = 4) -> None:
        """The whole chart is always in sight."""

    def pick(self, cell: Square) -> None:
        self._choose(self._frame.nearest(cell, list(self._chart.sites)))

    def _choose(self, at: At | None) -> None:
        self._chosen = at
        self._changed()

    def _step(self, heading: complex) -> None:
        """Choose the nearest place in one direction, favouring those that lie straight ahead."""
        start = charts.point(self._site.at)
        gaps = {at: (charts.point(at) - start) / heading for at in self._chart.sites}
        ahead = {at: gap.real + 2 * abs(gap.imag) for at, gap in gaps.items() if gap.real > 0.1}
        self._choose(min(ahead, key=ahead.__getitem__, default=self._site.at))

    def _next(self) -> None:
        order = [site.at for site in self._chart.in_order()]
        self._choose(order[(order.index(self._site.at) + 1) % len(order)])

    def titles(self) -> tuple[str, str]:
        return self._chart.name, self._chart.zone

    def keys(self) -> Mapping[str, Key]:
        site, chart = self._site, self._chart
        keys = {key: Key("", partial(self._step, way)) for key, way in _HEADINGS.items()}
        keys["←↑↓→"] = Key("choose", self._changed)  # only a hint
        keys["space"] = Key("", self._next)
        if site.at == chart.here:
            keys["enter"] = Key("travel", "/travel")
        else:
            verb = "set a course" if site.at in chart.routes() else "go there"
            keys["enter"] = Key(verb, f"/travel to:{site.label}")
        keys["i"] = Key(
            "about", f"/about {quoted(site.name)}" if site.place else f"/hex {site.label}"
        )
        if site.body:
            keys["o"] = Key(chart.kind.body, f"/about {quoted(site.body)}")
        if site.at != chart.here and site.at not in chart.neighbours(chart.here):
            keys["p"] = Key("passage", f"/passage {site.label}")
        return keys | {
            "n": Key("note", f'/hex {site.label} note:"'),
            "r": Key("rename", f'/hex {site.label} name:"'),
            "g": Key("places", "/travel"),
            "home": Key("", self.follow),
        }

    def draw(self, width: int, height: int) -> list[Text]:
        is_beside = width >= SIDE_FROM
        below = 0 if is_beside else min(max(height - LEAST_HEIGHT, 1), 9)
        self._frame = Frame(width - SIDE - 3 if is_beside else width, height - below)
        self._view = self._frame.view
        chosen = self._site.at if self.active or self._chosen else None
        picture = draw_chart(self._chart, self._frame, chosen)
        drawn = [coloured(row) for row in picture.rows]
        if is_beside:
            legend = legend_lines(picture.legend, SIDE)
            column = column_of(self._about(SIDE), self._prose(), legend, SIDE, height)
            return side_by_side(drawn, column, SIDE)
        words, legend = self._about(width), legend_lines(picture.legend, width)
        if below < 3:
            return drawn + [to_width(each, width) for each in words[:below]]
        if len(words) + len(legend) < below:
            words += [line()] * (below - len(words) - len(legend)) + legend
        return drawn + clipped(words, below, width)

    def _about(self, width: int) -> list[Text]:
        """The chosen place, how the ship could get there, and what it is."""
        site, chart = self._site, self._chart
        way = chart.way_to(site.at)
        if site.at == chart.here and chart.waylaid_for:
            way = "waylaid"
        elif site.at == chart.here:
            trail = next((each for each in chart.trails if each.start == site.at), None)
            way = f"set out, {trail.boxes}/10" if trail else "here"
        name = line(coloured([sign_of(chart, site)]), " ", (site.name, "strong"))
        facts = wrap(line((" · ".join(site.facts), "soft")), width)
        return [spread(name, line((way, "accent")), width), *facts]

    def _prose(self) -> list[Text]:
        trouble = self._chart.trouble
        notes = [linked(note, "reading") for note in self._site.notes]
        return [*notes, *([line(("Trouble: ", "quiet"), (trouble, "soft"))] if trouble else [])]
