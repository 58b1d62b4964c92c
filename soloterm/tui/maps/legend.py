"""The colours of every map, and the layout of the words beside or beneath it."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from soloterm.rules.maps.canvas import Run, Sign
from soloterm.tui.styled_text import clipped, line, packed, to_width, wrap

_ROLES = {
    "wall": "quiet",
    "here": "accent",
    "passage": "quiet",
    "lane": "accent",
    "floor": "rule",
    "number": "soft",
    "name": "ink",
    "you": "strong",
    "exit": "accent",
    "unexplored": "link",
    "way": "good",
    "door": "ink",
    "barred": "bad",
    "danger": "no",
    "treasure": "key",
    "special": "strange",
    "quiet": "quiet",
    "party": "key",
    "step": "quiet",
    "cursor": "strong",
    "oddity": "twist",
    "wood": "good",
    "field": "accent",
    "marsh": "strange",
    "rock": "soft",
    "water": "water",
    "river": "water",
    "road": "ink",
    "trail": "soft",
}
"""The theme's style for each role that a map gives to its cells."""


def coloured(runs: Iterable[Run | Sign]) -> Text:
    """Colour part of a map. Exit numbers are in reverse video, to tell them from room numbers."""
    text = line()
    for run in runs:
        text.append(run.text, _ROLES.get(run.role))
        if run.role in ("exit", "party", "step", "cursor"):
            text.stylize("reverse", -len(run.text))
    return text


def legend_lines(signs: Sequence[Sign], width: int) -> list[Text]:
    return packed((line(coloured([sign]), (f" {sign.meaning}", "quiet")) for sign in signs), width)


def under_map(lines: list[Text], width: int, height: int) -> list[Text]:
    """The lines under a map. If they do not all fit, the last one points to /map."""
    return clipped(lines, height, width, (" /map", "key"))


def column_of(
    head: list[Text], prose: Iterable[Text], legend: list[Text], width: int, height: int
) -> list[Text]:
    """Exactly `height` lines: the head, the legend at the foot, and what prose fits between."""
    legend = clipped(legend, height - len(head) - 1, width)
    told = [each for paragraph in prose for each in (line(), *wrap(paragraph, width))]
    spare = height - len(head) - len(legend) - 1
    column = [*head, *(clipped(told, spare, width) if spare > 1 else [])]
    return [*column, *[line()] * (height - len(column) - len(legend)), *legend][:height]


def side_by_side(drawn: Sequence[Text], column: Sequence[Text], width: int) -> list[Text]:
    """A map, with a column of words `width` wide on its right."""
    return [
        line(row, (" │ ", "rule"), to_width(words, width))
        for row, words in zip(drawn, column, strict=True)
    ]
