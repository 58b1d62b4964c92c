"""The way walked through an adventure, in the Map pane."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from rich.text import Text

from soloterm.features.adventures.commands.offers import moves
from soloterm.features.adventures.views import Adventure, Stop, current, way_walked
from soloterm.game import Game
from soloterm.rules.maps.geometry import Square
from soloterm.rules.text import counted
from soloterm.tui.host import Host
from soloterm.tui.keys import Key
from soloterm.tui.maps.viewport import MAPS, Viewport
from soloterm.tui.styled_text import line, spread, to_width

_MOST_WAYS = 9


@MAPS.add
class AdventureMap(Viewport):
    NAME = "adventure"
    TABLES = frozenset({"state"})
    ADVICE = "`/adventure` plays a written adventure."
    SUPPLIES = "tower", "gold"
    HEIGHT: ClassVar[int] = 10

    def __init__(self, host: Host, changed: Callable[[], None]) -> None:
        super().__init__(host, changed)
        self._adventure: Adventure | None = None
        self._stops: list[Stop] = []
        self._picked: int | None = None
        self._top = 0

    def load(self, game: Game) -> None:
        self._adventure, self._picked = game.view(current), None
        self.exists = self.entered = self._adventure is not None
        self._stops = way_walked(self._adventure) if self._adventure else []

    @property
    def live(self) -> bool:
        """In a narrow window, the book's text needs the room more."""
        return False

    @property
    def _selected(self) -> int:
        here = next(at for at, stop in enumerate(self._stops) if stop.is_here)
        return here if self._picked is None else self._picked

    def titles(self) -> tuple[str, str]:
        assert self._adventure
        seen = f"{counted(len(self._stops), 'part')} seen"
        return self._adventure.title, "the end" if self._adventure.is_over else seen

    def _row(self, at: int, width: int) -> Text:
        stop, part = self._stops[at], self._stops[at].part
        role = "heading" if at == self._picked else "strong" if stop.is_here else "soft"
        mark = ("● ", "accent") if stop.is_here else ("▸ " if at == self._picked else "○ ", "quiet")
        note = f"{part.unread} hidden" if part.unread else f"×{part.visits}" * (part.visits > 1)
        name = line((stop.branch, "rule"), mark, (part.title, role))
        return spread(name, line((note, "quiet")), width)

    def draw(self, width: int, height: int) -> list[Text]:
        assert self._adventure
        ways = [
            to_width(line((f"{number} ", "key"), (offer.label, "link")), width)
            for number, offer in enumerate(moves(self._adventure)[:_MOST_WAYS], 1)
        ][: max(height // 2, height - len(self._stops) - 1)]
        below = [line(("─" * width, "rule")), *ways] if ways else []
        room = max(height - len(below), 1)
        self._top = max(0, min(self._selected - room // 2, len(self._stops) - room))
        shown = range(self._top, min(self._top + room, len(self._stops)))
        return [*(self._row(at, width) for at in shown), *below]

    def _select(self, at: int) -> None:
        self._picked = max(0, min(at, len(self._stops) - 1))
        self._changed()

    def click(self, x: int, y: int) -> None:
        self.pick((x, self._top + y))

    def pick(self, cell: Square) -> None:
        if cell[1] < len(self._stops):
            self._select(cell[1])

    def pan(self, direction: str, rows: int = 4) -> None:
        self._select(self._selected + (rows if direction == "south" else -rows))

    def follow(self) -> None:
        self._picked = None
        self._changed()

    def keys(self) -> Mapping[str, Key]:
        assert self._adventure
        ways, stop = moves(self._adventure)[:_MOST_WAYS], self._stops[self._selected]
        keys = {str(number): Key("", offer.line) for number, offer in enumerate(ways, 1)}
        if ways:
            keys["1-9"] = Key("go", self._changed)  # only a hint
        keys["up"] = Key("", lambda: self._select(self._selected - 1))
        keys["down"] = Key("select", lambda: self._select(self._selected + 1))
        if not stop.is_here:
            keys["enter"] = Key("go there", f"/go {stop.part.title}")
        if self._adventure.here.unread:
            keys["space"] = Key("reveal", "/reveal")
        return keys | {"backspace": Key("retrace", "/back")}
