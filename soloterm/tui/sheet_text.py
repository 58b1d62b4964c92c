"""Heroes and combatants as text: bars, stats and pins, and the lines of the Combat pane."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import ceil

from rich.cells import cell_len
from rich.text import Text

from soloterm.rules.fights.report import Line
from soloterm.rules.names import name_key
from soloterm.story.party.views.party import CounterView, Figure
from soloterm.tui.styled_text import BETWEEN_ITEMS, clipped, line, packed, to_width, wrap_phrases

_PIPS_UP_TO = 6
_DOTS_UP_TO = 4
_LEAST_BAR = 2

WIDE = 70
"""From this width, the Combat pane also has room for each combatant's stats."""


def bar(value: int, most: int, cells: int, is_a_burden: bool = False) -> Text:
    """A bar that is full only at the maximum, and empty only at 0. A burden reddens as it fills."""
    share = max(0, value) / most if most > 0 else 0
    least = 1 if share > 0 else 0
    filled = cells if share >= 1 else min(cells - 1, max(least, round(share * cells)))
    ease = 1 - share if is_a_burden else share
    role = "good" if ease > 2 / 3 else "accent" if ease > 1 / 3 else "bad"
    return line(("━" * filled, role), ("┄" * (cells - filled), "quiet"))


def signed_bar(value: int, least: int, most: int, cells: int) -> Text:
    """A bar for a meter that goes below 0. It fills to the left or the right of a mark at 0."""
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
    """A meter's bar, at most `cells` wide. A small meter has one cell for each point."""
    value, bounds = figure.values[key], figure.meters[key]
    if not isinstance(value, int):
        return line()
    if bounds.least < 0:
        return signed_bar(value, bounds.least, bounds.most, cells)
    return bar(value, bounds.most, max(1, min(bounds.most, cells)), key in figure.burdens)


def stat(figure: Figure, key: str, tight: bool = False) -> Text:
    """A key with its value. Where it is `tight`, a meter has no bar and a score is its modifier."""
    label = f"{key.replace('_', ' ')} "
    if key not in figure.values:
        items = figure.gear if key == "gear" else figure.lists[key]
        return line((label, "quiet"), (", ".join(items) or "none", "ink"))
    value, drawn = figure.values[key], line()
    if tight and key in figure.scores:
        return line((label, "quiet"), (f"{figure.scores[key]:+}", "ink"))
    if key in figure.meters and isinstance(value, int) and not tight:
        drawn = line(meter_bar(figure, key, _PIPS_UP_TO), " ")
    return line((label, "quiet"), drawn, (figure.shown[key], "ink"))


def pins(figure: Figure, tight: bool = False) -> list[Text]:
    return [stat(figure, key, tight) for key in figure.pins if figure.status != "dead"]


def gauges(figure: Figure, labels: Mapping[str, str], apart_from: Iterable[str]) -> list[Text]:
    """The pins, where each meter has a short name, and a small one has a dot for each point."""
    parts = []
    for key in (key for key in figure.pins if key not in map(str.casefold, apart_from)):
        value, bounds = figure.values.get(key), figure.meters.get(key)
        if bounds is None or not isinstance(value, int):
            parts.append(stat(figure, key, tight=True))
            continue
        drawn = line((figure.shown[key], "ink"))
        if bounds.least == 0 and bounds.most <= _DOTS_UP_TO:
            drawn = line(("●" * value, "accent"), ("○" * (bounds.most - value), "quiet"))
        parts.append(line((f"{labels.get(key, key.replace('_', ' '))} ", "quiet"), drawn))
    return parts


def vitals(heroes: Iterable[Figure], width: int) -> list[Text]:
    """The name, health and pins of each living hero who has either."""
    shown = [hero for hero in heroes if hero.status != "dead" and (hero.health or hero.pins)]
    with_bars, tight = ([_vital(hero, tight) for hero in shown] for tight in (False, True))
    return min(with_bars, tight, key=lambda parts: len(packed(parts, width)))


def _vital(hero: Figure, tight: bool) -> Text:
    return vital(hero, pins(hero, tight))


def vital(hero: Figure, parts: Iterable[Text]) -> Text:
    """A hero's name and health, and then these parts."""
    is_low = hero.hp is not None and hero.hp * 3 <= (hero.max_hp or 0)
    health = f" {hero.health}".rstrip(), "bad" if is_low else "soft"
    return line((hero.name, "strong"), health, *(line("  ", pin) for pin in parts))


def supplies_left(
    names: Sequence[str], heroes: Sequence[Figure], counters: Sequence[CounterView]
) -> list[Text]:
    """The counters with these names, and such gear as the living heroes carry between them."""
    parts = [line((str(each), "soft")) for each in counters if name_key(each.name) in names]
    gear = [held for hero in heroes if hero.status != "dead" for held in hero.counts]
    carried: Counter[str] = Counter()
    for item, count in gear:
        if name_key(item) in names:
            carried[name_key(item)] += count
    return parts + [line((f"{item} ×{count:,}", "soft")) for item, count in carried.items()]


def standing(figure: Figure, figures: list[Figure], width: int, room: int | None = None) -> Text:
    """The right-hand end of a row, in columns shared by all the figures.

    The bars shrink a little if the longest name then fits in `room` with them.
    """
    digits = max(len(each.health) for each in figures)
    energy = max(
        (len(f" {each.energy}e") for each in figures if each.energy is not None), default=0
    )
    cells = (3 if energy else 4) if width < 30 else 6 if width < WIDE else 16
    if room is not None:
        left = room - max(cell_len(each.name) for each in figures) - digits - energy - 2
        cells = min(cells, left) if left >= _LEAST_BAR else cells
    if figure.status != "up":
        below = f" {figure.hp}" if figure.hp and figure.hp < 0 else ""
        return line((figure.status + below, "bad" if figure.hero else "quiet"))
    if not digits:
        return line()
    drawn = line(" " * cells)
    if figure.hp is not None and figure.max_hp:
        drawn = bar(figure.hp, figure.max_hp, cells)
    return line(
        drawn,
        (f" {figure.health:>{digits}}", "soft"),
        (f"{figure.energy}e".rjust(energy) if energy else "", "strange"),
    )


def named(lead: Text, figure: Figure, right: Text, width: int) -> Text:
    """A combatant's row. A long name is cut, but keeps its final number, as in `Gob… 2`."""
    role = "quiet" if figure.status != "up" else "strong" if figure.acting else "ink"
    room = max(width - lead.cell_len - right.cell_len - (1 if right else 0), 3)
    stem, _, number = figure.name.rpartition(" ")
    if number.isdecimal() and cell_len(figure.name) > room > len(number) + 2:
        name = line(to_width(line((stem, role)), room - len(number) - 1), (f" {number}", role))
    else:
        name = to_width(line((figure.name, role)), room)
    return to_width(line(lead, name, " " if right else "", right), width)


def beneath(words: str, role: str, indent: int, width: int, most: int) -> list[Text]:
    if not words:
        return []
    lines = wrap_phrases(line((words, role)), width, " " * indent, between=BETWEEN_ITEMS)
    return clipped(lines, most, width)


def listed(name: str, items: Sequence[str]) -> str:
    """A sheet's list after its name, such as `spells: Sleep, Light`. Gear needs no name."""
    label = "" if name == "gear" or not items else f"{name.replace('_', ' ')}: "
    return label + ", ".join(items)


def details(hero: Figure, width: int, tight: bool) -> list[Text]:
    """What stands under a hero's name between fights, the most useful first."""
    lines = beneath(", ".join(hero.marks), "strange", 1, width, 2)
    if hero.status != "dead":
        rest = sorted(hero.other_stats, key=lambda key: tight and key not in hero.scores)
        lines += packed((stat(hero, key, tight) for key in (*hero.pins, *rest)), width, 1)
        for name, items in (hero.lists | {"gear": hero.gear}).items():
            if name not in hero.pins:
                lines += beneath(listed(name, items), "soft", 1, width, 4)
    return lines


def log_line(entry: Line, role: str, width: int) -> Text:
    if entry.kind == "round":
        return line((entry.text, "heading"))
    subject = line((entry.subject, role))
    working = line((entry.working, "quiet" if entry.result else role))
    result = line(("→ " if entry.result else "", "quiet"), (entry.result + entry.detail, role))
    dot, gap = (" · " if working else "", "quiet"), " " if entry.result else ""
    if cell_len(entry.text) > width and entry.kind == "attack" and working:  # keeps the sum whole
        dot = "\n", "quiet"
    elif cell_len(entry.text) > width and entry.result:
        gap = "\n"
    return line(subject, dot, working, gap, result)
