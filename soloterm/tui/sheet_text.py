"""Bars, stats and pins of a sheet, as the Combat pane and the open sheet both draw them."""

from collections.abc import Iterable
from math import ceil

from rich.text import Text

from soloterm.tui.styled_text import clipped, fit, line, wrap
from soloterm.views.party import Figure

_PIPS_UP_TO = 6


def bar(value: int, most: int, cells: int) -> Text:
    """Full only at the most, and empty only at 0."""
    share = max(0, value) / most if most > 0 else 0
    least = 1 if share > 0 else 0
    filled = cells if share >= 1 else min(cells - 1, max(least, round(share * cells)))
    role = "good" if share > 2 / 3 else "accent" if share > 1 / 3 else "bad"
    return line(("━" * filled, role), ("┄" * (cells - filled), "quiet"))


def signed_bar(value: int, least: int, most: int, cells: int) -> Text:
    """For a meter that goes below 0. It fills from a mark at 0, to the left or to the right."""
    below = max(1, round((cells - 1) * -least / (max(most, 1) - least)))
    above = cells - 1 - below
    left = ceil(below * value / least) if value < 0 else 0
    right = ceil(above * min(value / max(most, 1), 1)) if value > 0 else 0
    return line(
        ("┄" * (below - left), "quiet"),
        ("━" * left, "bad"),
        ("│", "soft"),
        ("━" * right, "good"),
        ("┄" * (above - right), "quiet"),
    )


def meter_bar(figure: Figure, key: str, cells: int) -> Text:
    """At most `cells` wide. A small meter's bar has a cell for each point."""
    value, bounds = figure.stats[key], figure.meters[key]
    if not isinstance(value, int):
        return line()
    if bounds.least < 0:
        return signed_bar(value, bounds.least, bounds.most, cells)
    return bar(value, bounds.most, max(1, min(bounds.most, cells)))


def stat(figure: Figure, key: str) -> Text:
    """A key with its value, and a meter's bar."""
    if key not in figure.stats:
        items = figure.gear if key == "gear" else figure.lists[key]
        return line((f"{key} ", "quiet"), (", ".join(items) or "none", "ink"))
    value, drawn = figure.stats[key], line()
    if key in figure.meters and isinstance(value, int):
        drawn = line(meter_bar(figure, key, _PIPS_UP_TO), " ")
    return line((f"{key} ", "quiet"), drawn, (figure.spelt[key], "ink"))


def packed(parts: Iterable[Text], width: int, indent: int = 0) -> list[Text]:
    """As many parts to a line as fit, each kept whole unless it is wider than a line."""
    lines: list[Text] = []
    for part in parts:
        if lines and lines[-1].cell_len + 2 + part.cell_len <= width:
            lines[-1] = line(lines[-1], "  ", part)
        else:
            lines += clipped(wrap(part, width, " " * indent), 2, width)
    return lines


def pins(figure: Figure) -> list[Text]:
    return [stat(figure, key) for key in figure.pins if figure.status != "dead"]


def pinned_strip(heroes: Iterable[Figure], width: int, most: int) -> list[Text]:
    """Every hero who has pins, for when the Combat pane is out of sight."""
    parts = []
    for hero in heroes:
        if pinned := pins(hero):
            name = line((hero.name, "strong"), (f" {hero.health}".rstrip(), "soft"))
            whole = line(name, *(line("  ", each) for each in pinned), " ")
            parts.append(fit(whole, min(whole.cell_len, width - 1)))
    return clipped(packed(parts, width, 1), most, width)
