"""What a player comes back to: where the story stands, until they play a line."""

from collections.abc import Sequence

from rich.text import Text

from soloterm.tui.lines_widget import LinesWidget
from soloterm.tui.styled_text import fit, line
from soloterm.views.recap import RecapView


class Recap(LinesWidget):
    FRAME = "accent", "heading"

    def __init__(self) -> None:
        super().__init__()
        self._view = RecapView()

    @property
    def lines(self) -> Sequence[tuple[str, str]]:
        return self._view.lines

    def show(self, view: RecapView) -> None:
        self._view = view
        played = f" · last played {view.played}" if view.played else ""
        self.label(f"The story so far{played}", "Esc closes")
        self.redraw()

    def close(self) -> None:
        self.show(RecapView())

    def draw(self, width: int, height: int) -> list[Text]:
        # Short of room, the older facts go first, and then the older scenes.
        continued = [index for index, (name, _) in enumerate(self.lines) if not name]
        spare = [*reversed(continued), *self._view.older_scenes]
        left_out = spare[: max(len(self.lines) - height, 0)]
        lines = [pair for index, pair in enumerate(self.lines) if index not in left_out]
        margin = max((len(name) for name, _ in lines), default=0) + 2
        return [fit(line((f"{name:{margin}}", "accent"), text), width) for name, text in lines]
