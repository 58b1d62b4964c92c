"""What a player comes back to: where the story stands, until they play a line."""

from rich.text import Text

from soloterm.tui.lines_widget import LinesWidget
from soloterm.tui.styled_text import fit, line


class Recap(LinesWidget):
    FRAME = "accent", "heading"

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[str, str]] = []

    def show(self, lines: list[tuple[str, str]]) -> None:
        played = next((text for name, text in lines if name == "Played"), "")
        self.lines = [(name, text) for name, text in lines if name != "Played"]
        self.label(
            "The story so far" + (f" · last played {played}" if played else ""), "Esc closes"
        )
        self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        lines = list(self.lines)
        # Short of room, the older facts go first, and then the older scenes.
        spare = [pair for pair in reversed(lines) if not pair[0]]
        spare += [pair for pair in lines if pair[0].startswith("Scene ")][:-1]
        for pair in spare[: max(len(lines) - height, 0)]:
            lines.remove(pair)
        margin = max((len(name) for name, _ in lines), default=0) + 2
        return [fit(line((f"{name:{margin}}", "accent"), text), width) for name, text in lines]
