"""The Map pane: it follows the party, pans, and walks."""

from collections.abc import Mapping
from functools import partial

from rich.text import Text

from soloterm.actions.reply import Reply
from soloterm.game import Game
from soloterm.rules.dungeons.describing import title
from soloterm.rules.dungeons.drawing.maps import cells_of
from soloterm.rules.dungeons.geometry import Rect, Square, step
from soloterm.rules.dungeons.model import Room
from soloterm.rules.names import quoted
from soloterm.tui import map_legend
from soloterm.tui.keys import Key
from soloterm.tui.layout import Placement, Slot
from soloterm.tui.panes.pane import Pane, Row, advice
from soloterm.tui.styled_text import fit, line
from soloterm.views.dungeons import Whereabouts, level_start, whereabouts, window

_ARROWS = {"up": "north", "down": "south", "left": "west", "right": "east"}
_PANS = {"w": "north", "s": "south", "a": "west", "d": "east"}
_SIDE_FROM, _SIDE = 70, 27
"""From this width, the words go in a column beside the map."""


def _middle(wanted: int, low: int, high: int, span: int) -> int:
    """The nearest middle for a view of `span` cells that wastes none beyond the level's ends."""
    if high - low < span:
        return (low + high) // 2
    return max(low + (span - 1) // 2, min(wanted, high - span // 2))


class MapPane(Pane):
    NAME = "map"
    PLACEMENT = Placement(Slot.RIGHT, "Map", order=50, least=7, fills=True)
    WORD_LETTERS = frozenset(_PANS)
    TABLES = frozenset({"dungeon", "room"})

    def __init__(self) -> None:
        super().__init__()
        self._at: Whereabouts | None = None
        self._level = 1
        self._view = Rect(0, 0, 0, 0)
        self._following = True
        self._visiting: tuple[Rect, Rect] | None = None
        self._showing: list[Room] = []
        self._picked: Room | None = None

    def load(self, game: Game) -> None:
        self._at = game.view(whereabouts)
        self._follow()

    def hear(self, reply: Reply) -> None:
        if self.active and reply.pane == "combat":  # a fight is played at the prompt
            self.host.main.go_to(None)

    def open_at(self, level: int) -> None:
        self._follow()
        if level != self._level:
            self._show_level(level)

    def enter(self, active: bool) -> None:
        super().enter(active)
        if not active:
            self._follow()

    @property
    def footer_when_live(self) -> Mapping[str, str]:
        return {self.NAME: "walk the map"}

    @property
    def live(self) -> bool:
        return bool(self._at and self._at.dungeon.here)

    @property
    def idle(self) -> bool:
        return not self.live

    def wanted_height(self, width: int) -> int:
        return 12

    def rows(self, width: int, height: int) -> list[Row]:
        return [advice("`/dungeon The Old Mine` enters a dungeon.", width)]

    def draw(self, width: int, height: int) -> list[Text]:
        if self._at is None:
            return super().draw(width, height)
        beside = width >= _SIDE_FROM
        below = 0 if beside or height < 10 else min(5, (height - 6) // 2)
        self._frame(self._at, width - _SIDE - 3 if beside else width, height - below)
        seen = self.host.game.view(window, self._level, self._view)
        self._showing = seen.rooms
        drawn = [map_legend.coloured(row) for row in seen.picture.rows]
        room = self._picked or self._at.room
        if not beside:
            return drawn + map_legend.beneath(room, seen.picture.legend, width, below)
        column = map_legend.beside(room, seen.picture.legend, _SIDE, height)
        return [
            line(row, (" │ ", "rule"), fit(words, _SIDE))
            for row, words in zip(drawn, column, strict=True)
        ]

    def _frame(self, at: Whereabouts, width: int, height: int) -> None:
        """Size the viewport. It holds still while it shows all that is near the party's room."""
        view, (room, level) = self._view, self._visiting or (cells_of(at.room), at.extent)
        resized = (width, height) != (view.width, view.height)
        near = (
            (max(room.left - 12, level.left), max(room.top - 5, level.top)),
            (min(room.right + 12, level.right), min(room.bottom + 5, level.bottom)),
        )
        if (self._following or self._visiting) and (resized or not all(map(view.holds, near))):
            x = _middle(room.centre[0], level.left, level.right, width)
            y = _middle(room.centre[1], level.top, level.bottom, height)
            self._look_at((x, y), width, height)
        elif resized:
            self._look_at(view.centre, width, height)

    def _look_at(self, centre: Square, width: int, height: int) -> None:
        left, top = centre[0] - (width - 1) // 2, centre[1] - (height - 1) // 2
        self._view = Rect(left, top, left + width - 1, top + height - 1)

    def _follow(self) -> None:
        self._following, self._picked, self._visiting = True, None, None
        self._level = self._at.room.level if self._at else 1
        self._relabel()

    def _relabel(self) -> None:
        if self._at is None:
            self.label("Map")
        else:
            level = f" · level {self._level}" if self._at.deepest > 1 else ""
            where = title(self._picked or self._at.room) if self.live or self._picked else "outside"
            self.label(f"{self._at.dungeon.name}{level}", where)
        self.redraw()

    def _pan(self, direction: str, rows: int = 4) -> None:
        far = rows * 2 if direction in ("east", "west") else rows
        self._following, self._visiting = False, None
        self._view = Rect.around(step(corner, direction, far) for corner in self._view.corners)
        self.redraw()

    def _show_level(self, level: int) -> None:
        if self._at and 1 <= level <= self._at.deepest:
            self._level, self._following, self._picked = level, False, None
            self._visiting = self.host.game.view(level_start, level)
            self._view = Rect(0, 0, 0, 0)
            self._relabel()

    def wheel(self, by: int) -> None:
        self._pan("south" if by > 0 else "north", 2)

    def select_at(self, x: int, y: int) -> None:
        cell = self._view.left + x, self._view.top + y
        if self._view.holds(cell):
            self._picked = next((r for r in self._showing if cells_of(r).holds(cell)), None)
            self._relabel()

    def keys(self) -> Mapping[str, Key]:
        if self._at is None:
            return {"enter": Key("enter a dungeon", "/dungeon ")}
        looking = {key: Key("", partial(self._pan, way)) for key, way in _PANS.items()}
        looking |= {f"shift+{k}": Key("", partial(self._pan, way)) for k, way in _ARROWS.items()}
        looking["w a s d"] = Key("pan", self.redraw)  # only a hint: the four keys are above
        looking["home"] = Key("" if self._following else "find the party", self._follow)
        looking["g"] = Key("rooms", "/rooms")
        if self._at.deepest > 1:
            looking["["] = Key("above", partial(self._show_level, self._level - 1))
            looking["]"] = Key("below", partial(self._show_level, self._level + 1))
        if not self.live:
            return {"enter": Key("return", f"/dungeon {quoted(self._at.dungeon.name)}")} | looking
        return self._walking(self._at.room) | looking | self._tending(self._picked or self._at.room)

    def _walking(self, room: Room) -> dict[str, Key]:
        keys = {key: Key("", f"/go {way}") for key, way in _ARROWS.items()}
        keys |= {str(number): Key("", f"/go {number}") for number in range(1, 10)}
        keys |= {"<": Key("", "/go up"), ">": Key("", "/go down")}
        keys["←↑↓→ 1-9"] = Key("walk", self.redraw)  # only a hint
        if self._picked and self._picked.number != room.number:
            keys["enter"] = Key("go there", f"/go room:{self._picked.number}")
        return keys | {"backspace": Key("retrace", "/back")}

    @staticmethod
    def _tending(room: Room) -> dict[str, Key]:
        return {
            "c": Key("restock", f"/restock {room.number} ")
            if room.cleared
            else Key("clear", f"/clear {room.number} "),
            "n": Key("notes", f"/roomnote room:{room.number}"),
            "r": Key("rename", f"/roomname room:{room.number} "),
            "i": Key("about", f"/room {room.number}"),
        }
