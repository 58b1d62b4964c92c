"""An overlay that is edited in place, through one line at its foot."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.geometry import Offset

from soloterm.engine.reply import UNFINISHED
from soloterm.rules.errors import Refusal
from soloterm.rules.text import shorten
from soloterm.tui.keys import Key
from soloterm.tui.marks import index_at
from soloterm.tui.overlays.overlay import Overlay
from soloterm.tui.styled_text import clipped, line, wrap

_MOVES = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(10**9), "end": 10**9}


class LineEditor:
    """One line of text with a cursor. The overlay draws it itself."""

    def __init__(self, text: str) -> None:
        self._before, self._after = text, ""  # the cursor stands between them

    @property
    def text(self) -> str:
        return self._before + self._after

    def insert(self, text: str) -> None:
        self._before += text

    def press(self, event: events.Key) -> None:
        cursor = len(self._before)
        places = {"left": cursor - 1, "right": cursor + 1, "home": 0, "end": len(self.text)}
        if event.is_printable and event.character:
            self.insert(event.character)
        elif event.key in places:
            self._move_to(places[event.key])
        elif event.key in ("backspace", "ctrl+h"):
            self._before = self._before[:-1]
        elif event.key == "delete":
            self._after = self._after[1:]
        elif event.key == "ctrl+w":
            self._before = self._before[: self._before.rstrip().rfind(" ") + 1]
        elif event.key == "ctrl+u":
            self._before = ""

    def click(self, x: int, width: int) -> None:
        """Put the cursor before the character that `shown` draws in cell `x`."""
        moved = index_at(self.shown(width), x) - len(self._shown_before(width))
        self._move_to(len(self._before) + moved - (moved > 0))  # the cursor takes a cell itself

    def _move_to(self, cursor: int) -> None:
        text, cursor = self.text, max(cursor, 0)
        self._before, self._after = text[:cursor], text[cursor:]

    def _shown_before(self, width: int) -> str:
        """As much of the text before the cursor as leaves the cursor within `width`."""
        before = self._before[-width:]
        while before and cell_len(before) >= width - 1:
            before = before[1:]
        return before

    def shown(self, width: int) -> Text:
        before, after = self._shown_before(width), self._after[:width]
        return line((before, "strong"), ("▏", "key"), (after, "strong"))


@dataclass(slots=True)
class _Editing:
    """A line being typed at the foot of the page, and what Enter does with it."""

    label: str
    editor: LineEditor
    save: Callable[[str], None]

    @property
    def lead(self) -> Text:
        return line((shorten(self.label, 24), "accent"), (" › ", "key"))


class Editable(Overlay):
    _editing: _Editing | None = None
    _problem = ""

    def page_keys(self) -> dict[str, Key]:
        """The keys that work while nothing is being typed, besides those that move."""
        raise NotImplementedError

    def _move(self, by: int) -> None:
        raise NotImplementedError

    @property
    def _selected_row(self) -> int:
        raise NotImplementedError

    @property
    def takes_text(self) -> bool:
        return self._editing is not None

    def wheel(self, by: int) -> None:
        if not self._editing:
            self._move(by)

    def select_at(self, at: Offset) -> bool:
        """While a line is being typed, a click on it moves the cursor, and others do nothing."""
        if not self._editing:
            return super().select_at(at)
        if at.y == self.size.height - 1:
            indent = self._editing.lead.cell_len
            self._editing.editor.click(at.x - indent, self.size.width - indent)
            self.redraw()
        return False

    def select_row(self, row: int) -> bool:
        self._move(row - self._selected_row)
        return True

    def keys(self) -> Mapping[str, Key]:
        if self._editing:
            keys = {"enter": Key("save", self._save), "escape": Key("cancel", self._stop_editing)}
        else:
            keys = dict(super().keys()) | self.page_keys()
            keys |= {key: Key("", partial(self._move, by)) for key, by in _MOVES.items()}
        return {name: Key(key.label, partial(self._try, key)) for name, key in keys.items()}

    def _try(self, key: Key) -> None:
        """Press a key, and show any refusal on this page, which hides the status line."""
        self._problem = ""
        try:
            key.press(self.host.follow)
        except Refusal as refusal:
            self._problem = str(refusal)
        self.redraw()

    def _ask(self, label: str, text: str, save: Callable[[str], None]) -> None:
        self._editing = _Editing(label, LineEditor(text), save)

    def _save(self) -> None:
        if self._editing:
            self._editing.save(self._editing.editor.text.strip())
            self._stop_editing()

    def _stop_editing(self) -> None:
        self._editing = None

    def _follow_and_return(self, key: Key) -> None:
        """Press a key. Closing whatever it opens, such as an editor, comes back to this page."""
        if isinstance(key.does, str) and key.does.endswith(UNFINISHED):
            self.host.main.uncover()  # the line is finished at the prompt, which this page hides
            key.press(self.host.follow)
            return
        key.press(self.host.follow)
        if self.host.main.overlay is not self:
            self.host.main.come_back_to(self)

    def _play(self, command: str) -> None:
        self.host.play_call(self.host.game.understand(command), command)

    async def press(self, event: events.Key) -> None:
        if self._editing:
            self._editing.editor.press(event)
            self.redraw()

    def paste(self, text: str) -> None:
        if self._editing:
            self._editing.editor.insert(" ".join(text.split()))
            self.redraw()

    def _foot(self, width: int, remark: str = "") -> list[Text]:
        foot = []
        if self._problem:
            foot += clipped(wrap(line((self._problem, "bad")), width, ("✗ ", "no")), 3, width)
        if self._editing:
            lead = self._editing.lead
            foot.append(line(lead, self._editing.editor.shown(width - lead.cell_len)))
        elif remark:
            foot += clipped(wrap(line((remark, "strange")), width), 2, width)
        return [line(("─" * width, "rule")), *foot] if foot else []
