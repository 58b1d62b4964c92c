"""The Map pane. It shows the map that the party is on, of those that the features add."""

from collections.abc import Mapping, Set
from functools import partial

from rich.text import Text
from textual.geometry import Offset

from soloterm.engine.reply import Reply, ShowMap
from soloterm.game import Game
from soloterm.store.models.features_in_use import features_in_use
from soloterm.tui.keys import Key
from soloterm.tui.layout import Placement, Slot
from soloterm.tui.maps.viewport import MAPS, PANS, Viewport
from soloterm.tui.panes.pane import Pane, Row, advice


class MapPane(Pane):
    NAME = "map"
    PLACEMENT = Placement(Slot.RIGHT, "Map", order=50, least=7, fills=True)
    WORD_LETTERS = frozenset({*PANS, "m", "x", "z"})

    def __init__(self) -> None:
        super().__init__()
        self._in_use: dict[str, Viewport] = {}
        self._asked_for: Viewport | None = None

    @property
    def _maps(self) -> list[Viewport]:
        return [each for each in self._in_use.values() if each.exists]

    @property
    def _current(self) -> Viewport | None:
        """The map that the party moves on."""
        return next((each for each in self._maps if each.entered), None)

    @property
    def _shown(self) -> Viewport | None:
        return self._asked_for or self._current or next(iter(self._maps), None)

    @property
    def tables(self) -> Set[str]:
        return {table for each in self._in_use.values() for table in each.TABLES}

    def load(self, game: Game) -> None:
        self._asked_for = None
        self._in_use = {
            kind.NAME: self._in_use.get(kind.NAME) or kind(self.host, self._relabel)
            for kind in MAPS.of(game.view(features_in_use))
        }
        for each in self._in_use.values():
            each.load(game)
        for each in self._maps:
            each.active, each.is_current = self.active, each is self._current
        self._relabel()

    def after_reply(self, reply: Reply) -> None:
        if self.active and reply.pane == "combat":  # a fight is played at the prompt
            self.host.main.go_to(None)
        for each in self._maps:
            each.after_reply(reply)

    def open(self, request: ShowMap) -> None:
        self._follow()
        self._show(wanted := self._in_use[request.name])
        if request.level is not None:
            wanted.show_level(request.level)

    def enter(self, active: bool) -> None:
        super().enter(active)
        for each in self._maps:
            each.active = active
        if not active and not self.host.main.began_the_line(self):
            self._follow()

    @property
    def footer_when_live(self) -> Mapping[str, str]:
        return {self.NAME: "walk the map"}

    @property
    def live(self) -> bool:
        return any(each.live for each in self._maps)

    @property
    def supplies(self) -> tuple[str, ...]:
        """The names of the counters and gear that matter where the party is."""
        return self._current.SUPPLIES if self._current else ()

    @property
    def empty(self) -> bool:
        return self._shown is None

    @property
    def idle(self) -> bool:
        return self._current is None

    def wanted_height(self, width: int) -> int:
        return (self._current or Viewport).HEIGHT

    def rows(self, width: int, height: int) -> list[Row]:
        return [advice(kind.ADVICE, width) for kind in MAPS.all()]

    def draw(self, width: int, height: int) -> list[Text]:
        return self._shown.draw(width, height) if self._shown else super().draw(width, height)

    def wheel(self, by: int) -> None:
        if self._shown:
            self._shown.pan("south" if by > 0 else "north", 2)

    def select_at(self, at: Offset) -> bool:
        if self._shown:
            self._shown.click(*at)
        return self._shown is not None

    def keys(self) -> Mapping[str, Key]:
        if self._shown is None:
            return {name: key for kind in MAPS.all() for name, key in kind.START_KEYS.items()}
        keys, maps = dict(self._shown.keys()), self._maps
        if len(maps) > 1:
            other = maps[(maps.index(self._shown) + 1) % len(maps)]
            keys["m"] = Key(other.NAME, partial(self._show, other))
        return keys

    def _show(self, wanted: Viewport) -> None:
        self._asked_for = wanted
        self._relabel()

    def _follow(self) -> None:
        self._asked_for = None
        for each in self._maps:
            each.follow()

    def _relabel(self) -> None:
        self.label(*self._shown.titles() if self._shown else ("Map", ""))
        self.redraw()
