"""What every pane does: load a view, draw rows, and let one be selected."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import ClassVar

from rich.text import Text

from soloterm.engine.reply import Reply
from soloterm.game import Game
from soloterm.rules.features import Hook
from soloterm.tui.keys import Key
from soloterm.tui.layout import Placement
from soloterm.tui.lines_widget import LinesWidget
from soloterm.tui.styled_text import line, list_row, wrap


@dataclass(frozen=True, slots=True)
class Row:
    """Lines that belong together. With `keys` it can be selected; `pinned` keeps it in view."""

    lines: Sequence[Text]
    keys: Mapping[str, Key] = field(default_factory=dict)
    name: str = ""
    """Tells rows apart, so that the selection follows one that moves."""
    pinned: bool = False
    vital: bool = False
    """True if the row has a meter that must always be visible."""


def height_of(rows: Iterable[Row]) -> int:
    return sum(len(row.lines) for row in rows)


def advice(text: str, width: int) -> Row:
    """What an empty pane says: what to type. Words between backticks stand out."""
    runs = [(part, "link" if index % 2 else "quiet") for index, part in enumerate(text.split("`"))]
    return Row(wrap(line(*runs), width))


PANES: Hook[type["Pane"]] = Hook("screen")
"""Every subclass of `Pane` that has a `NAME` is added to this hook automatically."""


class Pane(LinesWidget):
    """A subclass defines `load`, and either `rows` or, if it is not a list, `draw` and `keys`."""

    FRAME = "rule", "label"
    NAME: ClassVar[str]
    """What `Reply.pane` calls it, and the name of the shortcut that goes to it, if any."""
    PLACEMENT: ClassVar[Placement]
    FOOTER: ClassVar[str] = ""
    """What the footer calls its key; with nothing, the footer leaves it out."""
    STEADIES_STATUS: ClassVar[bool] = False
    """True if the status keeps spare lines while this pane is `live`, so that no pane moves."""
    WORD_LETTERS: ClassVar[frozenset[str]] = frozenset()
    """Letter keys that change nothing here. If one turns out to begin a word, it is typed too."""
    TABLES: ClassVar[frozenset[str]] = frozenset()
    """It loads again when one of these tables changes."""
    SHOWS_GAME_TABLES: ClassVar[bool] = False
    """It also loads again when one of `GameScreen.TABLES` changes."""
    KEEPS_KEYBOARD: ClassVar[bool] = True
    """True if the pane gets the keyboard back after a line that one of its keys began."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "NAME" in vars(cls):
            PANES.add(cls)

    def __init__(self) -> None:
        super().__init__()
        self._selected, self._selected_name = 0, ""
        self._top = 0
        self._drawn_names: list[str] = []

    @property
    def tables(self) -> Set[str]:
        """The tables whose changes make the pane load again. This is usually `TABLES`."""
        return self.TABLES

    def load(self, game: Game) -> None:
        """Read what to show, `label` the border, and `redraw` if that may have changed."""
        raise NotImplementedError

    def after_reply(self, reply: Reply) -> None:
        """React to a line that has just been played. This is called after `load`."""

    def rows(self, width: int, height: int) -> list[Row]:
        return []

    @property
    def live(self) -> bool:
        """True while it should stay in front in a narrow window, as during a fight."""
        return False

    @property
    def tab_title(self) -> str:
        """What its tab is called for now, if not by the name in its placement."""
        return ""

    @property
    def footer_when_live(self) -> Mapping[str, str]:
        """Shortcuts that lead the footer while it is `live`, and their labels."""
        return {}

    @property
    def empty(self) -> bool:
        """Whether it has only advice to show. It then has no tab until it is asked for."""
        return False

    @property
    def idle(self) -> bool:
        """Whether a wide window leaves it out until it is asked for."""
        return self.empty

    def shows_vitals(self, width: int, height: int) -> bool:
        """Whether every `vital` row shows at this size, and cannot be scrolled away."""
        rows = self.rows(width, height)
        ends = list(accumulate(len(row.lines) for row in rows))
        vital = [end for end, row in zip(ends, rows, strict=True) if row.vital]
        if not vital or ends[-1] <= height:
            return True
        scrolls = self.active or self._top > 0 or any(row.pinned for row in rows)
        return not scrolls and vital[-1] < height

    def wanted_height(self, width: int) -> int:
        """The lines that it would like, if its placement `grows`."""
        return height_of(self.rows(width, 1000))

    def essential_height(self, width: int) -> int:
        """The lines that it gets before another pane in its column may grow."""
        return 0

    def enter(self, active: bool) -> None:
        """Gain or lose the keyboard."""
        self.active = active
        self.redraw()

    def keys(self) -> Mapping[str, Key]:
        """The keys that work now. The footer shows those with a label."""
        rows = self._selectable(self.rows(*self._room()))
        moves = {"up": -1, "down": 1, "pageup": -8, "pagedown": 8, "home": -9999, "end": 9999}
        keys = {
            key: Key("", partial(self._select, self._selected + by)) for key, by in moves.items()
        }
        return keys | dict(rows[self._selected].keys) if rows else {}

    def _room(self) -> tuple[int, int]:
        return max(self.size.width, 20), max(self.size.height, 2)

    def _selectable(self, rows: list[Row]) -> list[Row]:
        """The rows that can be selected, with the selection brought up to date."""
        selectable = [row for row in rows if row.keys]
        names = [row.name for row in selectable]
        if self._selected_name and self._selected_name in names:
            self._selected = names.index(self._selected_name)
        self._selected = max(0, min(self._selected, len(names) - 1))
        self._selected_name = names[self._selected] if names else ""
        return selectable

    def _select(self, index: int) -> None:
        self._selected, self._selected_name = index, ""
        self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        rows = self.rows(width, height)
        self._drawn_names = [row.name for row in self._selectable(rows)]
        lines: list[Text] = []
        index = -1
        for row in rows:
            if row.keys:
                index += 1
            selected = self.active and bool(row.keys) and index == self._selected
            if selected or (row.pinned and not self.active):
                start = 0 if selected and not index else len(lines)
                self._top = max(
                    min(self._top, start), len(lines) + min(len(row.lines), height) - height
                )
            lines += [list_row(t, width, index, selected) if row.keys else t for t in row.lines]
        self._top = max(0, min(self._top, len(lines) - height))
        shown = lines[self._top : self._top + height]
        below = len(lines) - self._top - height
        if below > 0 and not self.active and height > 2 and not any(row.pinned for row in rows):
            shown[-1] = line((f"↓ {below + 1} more", "quiet"))
        return shown

    def select_row(self, row: int) -> bool:
        """Select a clicked row by its name, because a pane may show more rows once it is active."""
        self._select(row)
        self._selected_name = self._drawn_names[row]
        return True

    def wheel(self, by: int) -> None:
        self._top += by
        self._select(self._selected + by if self.active else self._selected)
