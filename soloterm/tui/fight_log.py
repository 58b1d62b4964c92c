"""The log of a live fight, which stands beneath the Journal until the fight ends."""

from collections.abc import Sequence

from rich.text import Text

from soloterm.rules.fights.report import Line
from soloterm.tui.lines_widget import LinesWidget
from soloterm.tui.sheet_text import log_line
from soloterm.tui.styled_text import clipped, wrap_phrases


class FightLog(LinesWidget):
    FRAME = "rule", "label"

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Line] = ()
        self._reply: Sequence[str] = ()
        self._back = 0  # how many of the newest entries the wheel has scrolled past
        self._wrapped: dict[tuple[str, bool, int], list[Text]] = {}
        self.label("Fight", "/log shows all")

    def show(self, entries: Sequence[Line]) -> None:
        if entries != self.entries:
            self.entries, self._reply, self._back = entries, (), 0
            self.redraw()

    def highlight(self, reply: Sequence[str]) -> None:
        """Brighten the lines of this reply, if the log ends with one of them."""
        if self.entries and self.entries[-1].text in reply:
            self._reply = reply
            self.redraw()

    def news(self, width: int, height: int) -> set[str]:
        """The highlighted lines that show whole at this size, so that nothing need repeat them."""
        return {entry.text for entry, is_new, _ in self._fitting(width, height) if is_new}

    def wheel(self, by: int) -> None:
        self._back = max(0, min(self._back - by, len(self.entries) - 1))
        self.redraw()

    def _lines_of(self, entry: Line, is_new: bool, width: int) -> list[Text]:
        key = entry.text, is_new, width
        if key not in self._wrapped:
            if len(self._wrapped) > 200:
                self._wrapped.clear()
            text = log_line(entry, "ink" if is_new else "soft", width)
            self._wrapped[key] = wrap_phrases(text, width, "", "  ")
        return self._wrapped[key]

    def _fitting(self, width: int, height: int) -> list[tuple[Line, bool, list[Text]]]:
        """The newest whole entries that fit, each with whether it is new and with its lines."""
        found = []
        unmatched = [] if self._back else list(self._reply)
        for entry in reversed(self.entries[: len(self.entries) - self._back]):
            is_new = entry.text in unmatched
            if is_new:
                unmatched.remove(entry.text)
            lines = self._lines_of(entry, is_new, width)
            height -= len(lines)
            if height < 0:
                break
            found.append((entry, is_new, lines))
        return found[::-1]

    def draw(self, width: int, height: int) -> list[Text]:
        lines = [text for _, _, lines in self._fitting(width, height) for text in lines]
        if lines or not self.entries:
            return lines
        return clipped(self._lines_of(self.entries[-1 - self._back], True, width), height, width)
