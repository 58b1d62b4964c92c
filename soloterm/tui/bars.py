"""The strips above and below the panes."""

from collections.abc import Mapping

from rich.text import Text

from soloterm.story.scenes.views import SceneView
from soloterm.tui.layout import SMALLEST
from soloterm.tui.lines_widget import LinesWidget
from soloterm.tui.marks import marked
from soloterm.tui.styled_text import centred, line, spread, to_width, wrap

_LEAST_OF_A_NAME = 10


class Bar(LinesWidget):
    """Shows the lines that it is given, aligned to its bottom, and repaints when they change."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Text] = []

    def show(self, lines: list[Text]) -> None:
        if lines != self.lines:
            self.lines = lines
            self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        return ([line()] * height + self.lines)[-height:]


class Sign(LinesWidget):
    """The › in front of the prompt."""

    def draw(self, width: int, height: int) -> list[Text]:
        return [line((" ›", "key"))]


def _campaign_and_scene(view: SceneView, room: int) -> Text:
    """The campaign, scene and date. If room is short, the date and the name are shortened."""
    name = line((view.campaign, "heading"))
    scene = line((f" · Scene {view.number}" if view.number else "", "soft"))
    tails = [line(scene, (f" · {date}", "soft")) for date in view.dates] or [scene]
    kept = min(name.cell_len, _LEAST_OF_A_NAME)
    tail = next((each for each in tails if kept + each.cell_len <= room), tails[-1])
    return line(to_width(name, min(name.cell_len, max(room - tail.cell_len, 1))), tail)


class Header(Bar):
    """The campaign, scene, date and game's counters; then the rules in force, or the tabs."""

    def describe(
        self,
        view: SceneView,
        title: str,
        rules: str,
        tabs: Mapping[str, str],
        forward: str,
        width: int,
    ) -> None:
        """`tabs` gives each tab the title that it has for now."""
        counters = "  ".join(f"{name.capitalize()} {value}" for name, value in view.counters[:2])
        right = line((f"{counters}  " if counters else "", "strange"))
        right = line(right, "" if tabs else marked(line((rules, "quiet")), line="/set"))
        for tab, words in tabs.items():
            title_of_tab = (f"[{words}]", "key") if tab == forward else (f" {words} ", "quiet")
            right = line(right, marked(line(title_of_tab), tab=tab))
        left = line(_campaign_and_scene(view, width - right.cell_len - 1), (title, "quiet"))
        self.show([spread(left, right, width)])


class TooSmall(LinesWidget):
    def draw(self, width: int, height: int) -> list[Text]:
        words = line(
            ("A little more room, please.\n", "heading"),
            (f"soloterm needs {SMALLEST.width}×{SMALLEST.height}, ", "soft"),
            (f"and this window is {width}×{height}.", "soft"),
        )
        lines = [centred(each, width) for each in wrap(words, width - 2)]
        return [line()] * ((height - len(lines)) // 2) + lines
