"""The base of everything we draw: a widget that is a list of lines."""

from typing import TYPE_CHECKING, cast

from rich.segment import Segment
from rich.text import Text
from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from soloterm.rules.text import clean, shorten

if TYPE_CHECKING:
    from soloterm.tui.app import Soloterm


class Canvas(Widget):
    """Draws only when asked to or resized, and only as many lines as show."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._canvas: list[Text] = []
        self._drawn_at: Size | None = None
        self._titles = ("", "")

    @property
    def host(self) -> "Soloterm":
        return cast("Soloterm", self.app)

    def draw(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def redraw(self) -> None:
        self._drawn_at = None
        self.refresh()

    def label(self, title: str, subtitle: str = "") -> None:
        """Write on the top and bottom borders."""
        if (title, subtitle) != self._titles:
            self._titles = title, subtitle
            self.border_title = Content(clean(shorten(title, 200))) if title else None
            self.border_subtitle = Content(clean(shorten(subtitle, 200))) if subtitle else None

    def render_line(self, y: int) -> Strip:
        size, base = self.size, self.rich_style
        if self._drawn_at != size:
            self._drawn_at, self._canvas = size, []
            with self.host.guarded():
                self._canvas = self.draw(*size)
        if y >= len(self._canvas):
            return Strip.blank(size.width, base)
        segments = Segment.apply_style(self._canvas[y].render(self.host.styler, end=""), base)
        return Strip(segments).adjust_cell_length(size.width, base)
