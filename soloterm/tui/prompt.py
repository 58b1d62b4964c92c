"""The prompt: a field with colours, history, completion, and somewhere to put a draft aside."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from operator import eq

from rich.style import Style
from rich.text import Text
from textual import events

from soloterm.engine.reply import OPEN_QUOTE
from soloterm.rules.errors import Refusal
from soloterm.tui.text_field import TextField

_NO_COMMAND = re.compile(r"/(\d|[^\s/.]*[/.])")
"""What follows the slash shows that it was part of a number or a path: `/10`, `/home/`."""


class Prompt(TextField):
    """The prompt. `aside` holds drafts that a shortcut or Up replaced, until it is empty again."""

    def __init__(self) -> None:
        super().__init__()
        self.aside: list[str] = []
        self.lines: list[str] = []
        self._recalled: int | None = None
        self._cycle: list[str] = []
        self._temporary = ""
        self._cut = ("", "")
        self.replaceable = False
        """True if the line was refused or put here by a key, and the player has not edited it."""
        self._replaced = ""  # that line, while the first word of a new command is being typed
        self._flipped = "", ""  # the line before and after the last `flip`
        self._coloured = ""
        self._colours: Sequence[tuple[int, int, Style]] = ()

    def colour(self, text: str, colours: Sequence[tuple[int, int, Style]]) -> None:
        """Style each range of characters, for as long as the prompt starts as `text` does."""
        before = self._styles()
        self._coloured, self._colours = text, colours
        if self._styles() != before:
            self.notify_style_update()  # which drops the lines that the text area has drawn
            self.refresh()

    def _styles(self) -> list[tuple[int, int, Style]]:
        """New letters take the colour of the words before them, until the line has been read."""
        text = self.text
        same = sum(takewhile(bool, map(eq, text, self._coloured)))  # how many characters match
        return [
            (start, end if end < same else len(text), style)
            for start, end, style in self._colours
            if start < same
        ]

    def get_line(self, line_index: int) -> Text:
        text = super().get_line(line_index)
        offset = sum(len(line) + 1 for line in self.document.lines[:line_index])
        for start, end, style in self._styles():
            if end > offset:
                text.stylize(style, max(start - offset, 0), end - offset)
        return text

    def set(self, text: str) -> None:
        self.replaceable, self._replaced = False, ""
        super().set(text)

    def type(self, text: str) -> None:
        """A new command takes the place of a `replaceable` line, rather than joining its end."""
        line, is_replaceable, self.replaceable = self.text, self.replaceable, False
        if is_replaceable and line and (text.startswith("/") or text == line.strip()):
            self.set("")
            self._replaced = line
        super().type(text)
        if self._replaced and _NO_COMMAND.match(self.text):
            self.set(self._replaced + self.text)
        elif self._replaced and " " in self.text:
            self._replaced = ""

    async def edit_with(self, event: events.Key) -> None:
        before = self.text
        await super().edit_with(event)
        self.replaceable = False
        if self._replaced and not self.text:  # the slash was typed by mistake, and deleted
            self.set(self._replaced)
            self.replaceable = True
        if len(before) > len(self.text) + 1:
            self._cut = (self._cut[0] if self._cut[1] == before else before), self.text

    def restore_deleted(self) -> bool:
        """Put back words that a key has just deleted, if one has."""
        (before, after), self._cut = self._cut, ("", "")
        if before and after == self.text:
            self.set(before)
            return True
        return False

    def set_temporary(self, line: str) -> None:
        """Put a line in the prompt, and keep the player's own text until `restore_draft`."""
        if self.text.strip() and self.text != self._temporary:
            self.aside.append(self.text)
        is_quoting = line.endswith(OPEN_QUOTE)
        self._temporary = f'{line}"' if is_quoting else line
        self.set(self._temporary)
        if is_quoting:
            self.action_cursor_left()
        self.replaceable = True

    def restore_draft(self) -> None:
        """Clear the prompt, or return the draft that was put aside."""
        self._recalled, self._temporary, self._cycle, self._cut = None, "", [], ("", "")
        self.set(self.aside.pop() if self.aside else "")

    def remember(self, line: str) -> None:
        if line not in self.lines[-1:]:
            self.lines.append(line)

    def flip(self, other_reading: str) -> None:
        """Change to the line that is read the other way. A second flip gives the words as typed."""
        before, after = self._flipped
        other = before if self.text == after else other_reading
        if not other:
            raise Refusal("This line can be read in only one way.")
        self._flipped = self.text, other
        self.set(other)

    def keep_refused(self) -> None:
        """Keep a refused line for correcting. If a new command replaces it, Up brings it back."""
        self.remember(self.text)
        self.replaceable, self._replaced = True, ""

    def dismiss(self, is_question: bool) -> bool:
        """Clear a command, a question or a temporary line. Prose stays, and gives False."""
        if not (self._temporary or self.aside or is_question or self.text.startswith("/")):
            return False
        if self.text.strip() and self.text != self._temporary:
            self.remember(self.text)
        self.restore_draft()
        return True

    def recall(self, back: bool) -> bool:
        """Show an earlier or later line, unless the cursor can still move that way."""
        ask = self.navigator.is_first_wrapped_line if back else self.navigator.is_last_wrapped_line
        browsing = self._recalled is not None and self.text == self._temporary
        if not browsing and not (back and ask(self.cursor_location)):
            return False
        at = self._recalled if browsing and self._recalled is not None else len(self.lines)
        at += -1 if back else 1
        if at >= len(self.lines):
            self.restore_draft()
        elif at >= 0:
            self.set_temporary(self.lines[at])
            self._recalled = at
        return True

    def cycle(self, candidates: Callable[[], list[str]]) -> None:
        """Take the first candidate, and the next at each further press."""
        if self.text in self._cycle and len(self._cycle) > 1:
            self.set(self._cycle[(self._cycle.index(self.text) + 1) % len(self._cycle)])
        elif found := candidates():
            self._cycle = found
            self.set(found[0])
        self.replaceable = self.text.endswith(" ")
