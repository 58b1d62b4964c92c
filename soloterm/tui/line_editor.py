"""One line of text with a cursor, for an overlay that draws the line itself."""

from rich.cells import cell_len
from rich.text import Text
from textual import events

from soloterm.tui.styled_text import line


class LineEditor:
    def __init__(self, text: str) -> None:
        self._before, self._after = text, ""  # the cursor stands between them

    @property
    def text(self) -> str:
        return self._before + self._after

    def insert(self, text: str) -> None:
        self._before += text

    def press(self, event: events.Key) -> None:
        cursor = len(self._before)
        places = {"left": max(cursor - 1, 0), "right": cursor + 1, "home": 0, "end": len(self.text)}
        if event.is_printable and event.character:
            self.insert(event.character)
        elif event.key in places:
            self._before, self._after = (
                self.text[: places[event.key]],
                self.text[places[event.key] :],
            )
        elif event.key in ("backspace", "ctrl+h"):
            self._before = self._before[:-1]
        elif event.key == "delete":
            self._after = self._after[1:]
        elif event.key == "ctrl+w":
            self._before = self._before[: self._before.rstrip().rfind(" ") + 1]
        elif event.key == "ctrl+u":
            self._before = ""

    def shown(self, width: int) -> Text:
        """The line, without as much of its start as would push the cursor out of `width`."""
        before = self._before[-width:]
        while before and cell_len(before) >= width - 1:
            before = before[1:]
        return line((before, "strong"), ("▏", "key"), (self._after[:width], "strong"))
