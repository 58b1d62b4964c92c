"""One screen for a campaign's title, rules and opening."""

from collections.abc import Callable, Mapping
from functools import partial

from rich.text import Text
from textual import events

from soloterm.rules.settings import Preset
from soloterm.tui.keys import Key
from soloterm.tui.overlays.overlay import Typable
from soloterm.tui.styled_text import chosen, clipped, fit, line, wrap

_WIDEST = 84
_MARGIN = 9
_FIRST_OPENING = 5


class CampaignForm(Typable):
    def open(
        self, games: Mapping[str, Preset], rules: str, begin: Callable[[str, str, str], None]
    ) -> None:
        """`begin` is given the title, the preset and the opening's id."""
        from soloterm.content.openings import openings

        self._openings = [None, *openings().values()]
        self._games, self._begin, self._opening = games, begin, 0
        self._rules = list(games).index(rules) if rules in games else 0
        self.typed = ""
        self.label("Begin a campaign")

    @property
    def _beginning(self) -> str:
        """The chosen game's own way to start, which takes the place of the openings."""
        return list(self._games.values())[self._rules].beginning

    def keys(self) -> Mapping[str, Key]:
        return {
            "enter": Key("begin", self._take),
            "tab": Key("bring in your journal", self._bring_in),
            "left": Key("", partial(self._turn, -1)),
            "right": Key("rules", partial(self._turn, 1)),
            "up": Key("", partial(self.wheel, -1)),
            "down": Key("" if self._beginning else "opening", partial(self.wheel, 1)),
        } | dict(super().keys())

    def _turn(self, by: int) -> None:
        self._rules = (self._rules + by) % len(self._games)
        self.redraw()

    def wheel(self, by: int) -> None:
        self._opening = (self._opening + by) % len(self._openings)
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        row = event.y - self.gutter.top - _FIRST_OPENING
        if 0 <= row < len(self._openings):
            self.wheel(row - self._opening)
        elif row < 0:
            self._turn(1)

    def _take(self) -> None:
        opening = None if self._beginning else self._openings[self._opening]
        self.host.main.uncover()
        title = self.typed.strip() or (opening.title if opening else "")
        self._begin(title, list(self._games)[self._rules], opening.id if opening else "")

    def _bring_in(self) -> None:
        """Begin with no opening, and leave the prompt asking where the journal is."""
        self.host.main.uncover()
        self._begin(self.typed.strip(), list(self._games)[self._rules], "")
        self.host.follow("/import as:journal ")

    def _choices(self, room: int) -> Text:
        """The presets on one line. If they do not all fit, it slides to show the chosen one."""
        choices = [
            line((f"(•) {name}  ", "key") if index == self._rules else (f"( ) {name}  ", "soft"))
            for index, name in enumerate(self._games)
        ]
        if line(*choices).cell_len <= room:
            return line(*choices)
        start, end = 0, self._rules + 1
        room -= len("‹ ›")
        while start < self._rules and line(*choices[start:end]).cell_len > room:
            start += 1
        while end < len(choices) and line(*choices[start : end + 1]).cell_len <= room:
            end += 1
        before, after = "‹ " if start else "", "›" if end < len(choices) else ""
        return line((before, "key"), *choices[start:end], (after, "key"))

    def draw(self, width: int, height: int) -> list[Text]:
        indent, width = " " * max((width - _WIDEST) // 2, 0), min(width, _WIDEST)
        room, blank = width - _MARGIN, " " * _MARGIN
        title = (
            (self.typed + "▏", "strong")
            if self.typed
            else ("type one, or leave it for later", "quiet")
        )
        lines = [
            line((f"{'Title':{_MARGIN}}", "heading"), title),
            line(),
            line((f"{'Rules':{_MARGIN}}", "heading"), self._choices(room)),
            fit(line(blank, (list(self._games.values())[self._rules].summary, "quiet")), width),
            line(),
        ]
        if self._beginning:
            for paragraph in self._beginning.split("\n"):
                lines += wrap(line((paragraph, "reading")), width, blank)
            return [line(indent, text) for text in lines]
        for index, each in enumerate(self._openings):
            name, genre = (each.title, each.genre) if each else ("A blank page", "your own story")
            mark = "▸" if index == self._opening else " "
            row = line((f"{mark} ", "key"), f"{name:30}", (genre, "quiet"))
            row = chosen(row, room) if index == self._opening else row
            lines.append(line((f"{'' if index else 'Opening':{_MARGIN}}", "heading"), row))
        if opening := self._openings[self._opening]:
            premise = wrap(line((opening.premise, "reading")), width, blank)
            lines += [line(), *clipped(premise, height - len(lines) - 1, width)]
        return [line(indent, text) for text in lines]
