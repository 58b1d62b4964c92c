"""The Threads and Elements pane."""

from rich.text import Text

from soloterm.game import Game
from soloterm.rules.names import quoted
from soloterm.story.lists.views.lists import ListedTrack, ListRow, active_lists, ending_line
from soloterm.tui.keys import Key
from soloterm.tui.layout import Placement, Slot
from soloterm.tui.panes.pane import Pane, Row, advice
from soloterm.tui.styled_text import clipped, line, spread, wrap


def _keys(item: ListRow) -> dict[str, Key]:
    return {
        "enter": Key("open", f"/about {item.address}"),
        "n": Key("notes", f"/note {item.address}"),
        "r": Key("rename", f"/rename {item.address} "),
        "delete": Key("prune", f"/prune {item.address}"),
        "left": Key("up", f"/shift {item.address} up"),
        "right": Key("down", f"/shift {item.address} down"),
        "a": Key("all", "/about"),
    }


def _weight(item: ListRow) -> tuple[str, str]:
    return f" ×{item.weight}" if item.weight > 1 else "", "quiet"


def _boxes(track: ListedTrack, indent: int, width: int) -> Text:
    """The boxes, with the rank and the kind as far as they fit."""
    room = width - indent - len(track.drawn) - 1
    said = track.described if len(track.described) <= room else track.rank
    return line(" " * indent, (track.drawn, "key"), (f" {said}"[: room + 1], "quiet"))


def _lines_of(threads: list[tuple[int, ListRow]]) -> int:
    return sum(2 if item.track else 1 for _, item in threads)


def _newest(threads: list[tuple[int, ListRow]], room: int) -> list[tuple[int, ListRow]]:
    """The newest threads that fit in `room` lines, and at least one. Minor tracks are cut first."""
    if _lines_of(threads) > room:
        goals = [(n, row) for n, row in threads if not (row.track and row.track.is_minor)]
        threads = goals or threads
    shown = threads[-room:]
    while len(shown) > 1 and _lines_of(shown) > room:
        shown = shown[1:]
    return shown


class ListsPane(Pane):
    NAME = "lists"
    PLACEMENT = Placement(
        Slot.LEFT, "Lists", order=30, least=8, grows=False, fills=True, also_on=("Scene",)
    )
    FOOTER = "lists"
    TABLES = frozenset({"thread", "element", "setting"})
    SHOWS_GAME_TABLES = True

    def __init__(self) -> None:
        super().__init__()
        self._threads: list[ListRow] = []
        self._elements: list[ListRow] = []
        self._is_scrolled = False
        self._rows: dict[tuple[int, int, bool], list[Row]] = {}

    def load(self, game: Game) -> None:
        self._threads, self._elements = game.view(active_lists)
        self._rows.clear()
        self._is_scrolled = False
        self.label("Threads and Elements")
        self.redraw()

    def wheel(self, by: int) -> None:
        self._is_scrolled = True
        super().wheel(by)

    @property
    def _shows_all(self) -> bool:
        return self.active or self._is_scrolled

    def rows(self, width: int, height: int) -> list[Row]:
        key = width, height, self._shows_all
        if key not in self._rows:
            self._rows[key] = self._lay_out(width, height)
        return self._rows[key]

    def _lay_out(self, width: int, height: int) -> list[Row]:
        roomy = height >= 10
        threads, elements = list(enumerate(self._threads, 1)), self._elements
        gaps = 4 if roomy else 0
        if not self._shows_all:  # the newest of each list, in a fair share of the room
            room = height - gaps
            if roomy and not threads:
                room -= 1  # for the advice
            if not elements:
                room -= 1
            has_tracks = any(item.track for _, item in threads)
            share = room - room // 5 if has_tracks else room // 2
            threads = _newest(threads, max(room - len(elements), share, 1))
            elements = elements[-max(room - _lines_of(threads), 1) :]
        spare = height - gaps - len(elements) >= _lines_of(threads) + len(threads)
        rows = [self._heading("Threads", len(threads), len(self._threads), width)] if roomy else []
        rows += [self._thread_row(number, item, width, spare) for number, item in threads]
        if not threads and (roomy or len(elements) < height):
            how = "`# Find the carter` opens a thread." if roomy else "`#` opens a thread"
            rows.append(advice(how, width))
        if roomy:
            rows.append(Row([line()]))
            rows.append(self._heading("Elements", len(elements), len(self._elements), width))
        for item in elements:
            name = line((item.name, "link"), _weight(item))
            fits = name.cell_len + len(item.label) < width
            text = spread(name, line((item.label if fits else item.brief, "quiet")), width)
            rows.append(Row([text], _keys(item), item.address))
        if not elements:
            in_full = '`@Miller` or `@"Old Tom"` in any line adds an element.'
            rows.append(advice(in_full if roomy else "`@Name` adds an element", width))
        hidden = len(self._threads) + len(self._elements) - len(threads) - len(elements)
        self.label("Threads and Elements", f"{hidden} more" if hidden and not roomy else "")
        return rows

    def _thread_row(self, number: int, item: ListRow, width: int, spare: bool) -> Row:
        """A thread, or a track that has none. Ranked boxes go under the name."""
        points = (f"{item.label} " if item.label else "", "key")
        lead = f"{number} " if item.address else "· "
        lines = wrap(line(points, item.name, _weight(item)), width, (lead, "accent"))
        lines = clipped(lines, 2 if spare else 1, width, _weight(item))
        keys = {}
        if item.track:
            lines.append(_boxes(item.track, len(lead), width))
            keys = self._track_keys(item.track)
        if item.address:
            keys |= _keys(item)
            keys.setdefault("x", Key("resolve", f"/resolve {item.address} "))
        if item.label:
            keys["+"] = Key("mark", f"/mark {quoted(item.name)}")
        return Row(lines, keys, item.address or item.name)

    def _track_keys(self, track: ListedTrack) -> dict[str, Key]:
        name = quoted(track.name)
        keys = {
            "enter": Key("changes", f"/changes {name}"),
            "+": Key("mark", f"/mark {name}"),
            "-": Key("", f"/mark {name} -1"),
        }
        if self.active and (move := self.host.game.view(ending_line, track)):
            keys["p"] = Key("progress move", move)
        keys["r"] = Key("rename", f"/rename {name} ")
        keys["x"] = Key("close", f"/track {name} done ")
        return keys

    @staticmethod
    def _heading(title: str, shown: int, count: int, width: int) -> Row:
        tally = f"{shown} of {count}" if shown < count else ""
        return Row([spread(line((title, "strong")), line((tally, "quiet")), width)])
