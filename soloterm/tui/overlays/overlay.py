"""What every overlay does."""

from collections.abc import Mapping

from textual import events

from soloterm.game import Game
from soloterm.tui.keys import Key
from soloterm.tui.lines_widget import LinesWidget


class Overlay(LinesWidget):
    """A page or a list that covers the panes, and takes every key until it closes."""

    FRAME = "accent", "heading"

    def keys(self) -> Mapping[str, Key]:
        """The keys that work now, by key or by shortcut name."""
        return {"escape": Key("close", self.host.main.uncover)}

    @property
    def takes_text(self) -> bool:
        """Whether it has a place to type. If not, typing closes it and goes to the prompt."""
        return True

    def load(self, game: Game) -> None:
        """Read again what it shows, because the campaign may have changed."""

    def wanted_height(self, width: int) -> int | None:
        """The number of lines that the overlay needs, or None to fill the screen."""
        return None

    async def press(self, event: events.Key) -> None:
        """Take a key that `keys` does not list."""

    def paste(self, text: str) -> None:
        """Take pasted text."""


MOST_TYPED = 200


class Typable(Overlay):
    """An overlay with one short line to type in: a search, or a title."""

    typed = ""

    def retype(self, typed: str) -> None:
        self.typed = typed[:MOST_TYPED]
        self.redraw()

    async def press(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            self.retype(self.typed + event.character)
        elif event.key in ("backspace", "ctrl+h"):
            self.retype(self.typed[:-1])
        elif event.key == "ctrl+w":
            self.retype(self.typed.rstrip().rpartition(" ")[0])
        elif event.key == "ctrl+u":
            self.retype("")

    def paste(self, text: str) -> None:
        self.retype(self.typed + " ".join(text.split()))
