"""A page to read."""

from collections.abc import Mapping
from functools import partial

from rich.text import Text

from soloterm.engine.reply import Page
from soloterm.tui.keys import Key
from soloterm.tui.marks import marked
from soloterm.tui.overlays.overlay import Overlay
from soloterm.tui.styled_text import KeyHint, line, packed, page

_WIDEST = 88


def _margin(width: int) -> int:
    return max((width - _WIDEST) // 2, 1)


class Reader(Overlay):
    def open(self, shown: Page) -> None:
        self._page, self._top = shown, 0
        self._wrapped: dict[int, list[Text]] = {}
        self.label(shown.title)

    @property
    def takes_text(self) -> bool:
        return False

    def keys(self) -> Mapping[str, Key]:
        screenful = max(self.size.height - 2, 1)
        moves = {"up": -1, "down": 1, "pageup": -screenful, "pagedown": screenful}
        moves |= {"space": screenful, "home": -(10**9), "end": 10**9}
        scrolls = (self.wanted_height(self.size.width or 72) or 999) > self.app.size.height - 9
        keys = {
            key: Key("scroll" if key == "down" and scrolls else "", partial(self._move, by))
            for key, by in moves.items()
        }
        for number, choice in enumerate(self._page.choices, 1):
            keys[str(number)] = Key("", partial(self._choose, choice.line))
        offer = self._page.on_enter
        return (
            {"enter": Key(offer.label if offer else "", self._go_on)} | keys | dict(super().keys())
        )

    def _go_on(self) -> None:
        self.host.main.uncover()
        if self._page.on_enter:
            self.host.follow(self._page.on_enter.line)

    def _choose(self, line: str) -> None:
        while self.host.main.overlay:  # closing the page may return to the list that opened it
            self.host.main.uncover()
        self.host.follow(line)

    def _choices(self, width: int) -> list[Text]:
        """The number keys, which stay in sight under the text."""
        numbered = enumerate(self._page.choices, 1)
        keys = [KeyHint(str(n), choice.label, str(n)).text for n, choice in numbered]
        return [*packed(keys, min(width - 2, _WIDEST))]

    def wheel(self, by: int) -> None:
        self._move(by * 3)

    def _move(self, by: int) -> None:
        self._top = max(self._top + by, 0)
        self.redraw()

    def _lines(self, width: int) -> list[Text]:
        if width not in self._wrapped:
            lines = page(self._page.text, min(width - 2, _WIDEST), width - _margin(width))
            self._wrapped[width] = [line(), *lines, line()]
        return self._wrapped[width]

    def wanted_height(self, width: int) -> int | None:
        sizes = [len(text) for text in self._page.text.split("\n", 80) if text.startswith("| ")]
        small = len(self._page.text) < 4000 and max(sizes, default=0) <= width
        return len(self._lines(width)) + len(self._choices(width)) if small else None

    def draw(self, width: int, height: int) -> list[Text]:
        lines, choices = self._lines(width), self._choices(width)
        height = max(height - len(choices), 1)
        self._top = max(0, min(self._top, len(lines) - height))
        shown = lines[self._top : self._top + height]
        if self._top + height < len(lines):
            more = f"↓ {len(lines) - self._top - height + 1} more lines"
            shown[-1] = marked(line((more, "quiet")), key="pagedown")
        return [line(" " * _margin(width), text) for text in shown + choices]
