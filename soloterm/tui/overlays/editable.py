"""An overlay that is edited in place, through one line at its foot."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from rich.text import Text
from textual import events

from soloterm.rules.errors import Refusal
from soloterm.rules.text import shorten
from soloterm.tui.keys import Key
from soloterm.tui.line_editor import LineEditor
from soloterm.tui.overlays.overlay import Overlay
from soloterm.tui.styled_text import clipped, line, wrap

_MOVES = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(10**9), "end": 10**9}


@dataclass(slots=True)
class _Editing:
    """A line being typed at the foot of the page, and what Enter does with it."""

    label: str
    editor: LineEditor
    save: Callable[[str], None]


class Editable(Overlay):
    _editing: _Editing | None = None
    _problem = ""

    def page_keys(self) -> dict[str, Key]:
        """The keys that work while nothing is being typed, besides those that move."""
        raise NotImplementedError

    def _move(self, by: int) -> None:
        raise NotImplementedError

    @property
    def takes_text(self) -> bool:
        return self._editing is not None

    def wheel(self, by: int) -> None:
        if not self._editing:
            self._move(by)

    def keys(self) -> Mapping[str, Key]:
        if self._editing:
            keys = {"enter": Key("save", self._save), "escape": Key("cancel", self._stop_editing)}
        else:
            keys = dict(super().keys()) | self.page_keys()
            keys |= {key: Key("", partial(self._move, by)) for key, by in _MOVES.items()}
        return {name: Key(key.label, partial(self._try, key)) for name, key in keys.items()}

    def _try(self, key: Key) -> None:
        """The page hides the status line, so it shows its own refusals."""
        self._problem = ""
        try:
            key.press(self.host.follow)
        except Refusal as refusal:
            self._problem = str(refusal)
        self.redraw()

    def _ask(self, label: str, text: str, save: Callable[[str], None]) -> None:
        self._editing = _Editing(label, LineEditor(text), save)

    def _ask_line(self, label: str, opening: str) -> None:
        self._ask(label, "", lambda typed: self._play(opening + typed))

    def _save(self) -> None:
        if self._editing:
            self._editing.save(self._editing.editor.text.strip())
            self._stop_editing()

    def _stop_editing(self) -> None:
        self._editing = None

    def _play(self, command: str) -> None:
        self.host.play_call(self.host.game.understand(command), command, lambda: None)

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
            lead = line((shorten(self._editing.label, 24), "accent"), (" › ", "key"))
            foot.append(line(lead, self._editing.editor.shown(width - lead.cell_len)))
        elif remark:
            foot += clipped(wrap(line((remark, "strange")), width), 2, width)
        return [line(("─" * width, "rule")), *foot] if foot else []
