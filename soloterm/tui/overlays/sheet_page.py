"""Laying out a hero's sheet: its parts flow down as many columns as fit."""

from rich.cells import cell_len
from rich.text import Text

from soloterm.story.party.views.party import Figure
from soloterm.tui import sheet_text
from soloterm.tui.panes.game_screen import Entry
from soloterm.tui.styled_text import line, list_row, spread, to_width

_NARROWEST = 34
_GAP = "   "


def entries_of(hero: Figure) -> list[Entry]:
    entries = [Entry("health", "Health", "hp")] if hero.uses_hp else []
    for title, keys in hero.grouped(hero.values).items():
        entries += [Entry("stat", title, key) for key in keys]
    for name, items in hero.lists.items():
        entries += [Entry("listed", name, item) for item in items or [""]]
    entries += [Entry("technique", "Techniques", each) for each in hero.techniques]
    return entries + [Entry("gear", "gear", item) for item in dict(hero.counts) or [""]]


def _gauge(value: int, most: int, width: int, is_a_burden: bool = False) -> Text:
    bar = sheet_text.bar(value, most, width // 3, is_a_burden)
    return line(bar, (f"{value}/{most}".rjust(7), "ink"))


def _row(hero: Figure, entry: Entry, width: int) -> Text:
    name, value = line((entry.key.replace("_", " "), "soft")), line()
    if entry.kind == "drawn":
        name, value = entry.label, entry.value
    elif not entry.key:
        name = line(("nothing yet", "quiet"))
    elif entry.kind == "health":
        value = line((hero.health or "none", "ink"))
        if hero.hp is not None and hero.max_hp:
            value = _gauge(hero.hp, hero.max_hp, width)
    elif entry.kind == "stat":
        name = line(name, (" •" if entry.key in hero.pins else "", "accent"))
        number, spelt = hero.values[entry.key], hero.shown[entry.key]
        if entry.key in hero.meters and isinstance(number, int):
            room = min(width, 3 * max(3, width - name.cell_len - 8))  # a long name shortens the bar
            value = _gauge(number, hero.meters[entry.key].most, room, entry.key in hero.burdens)
            if hero.meters[entry.key].least < 0:
                value = line(
                    sheet_text.meter_bar(hero, entry.key, width // 3), (spelt.rjust(7), "ink")
                )
        else:
            room = max(width - name.cell_len - 2, width // 2)
            role = "strange" if entry.key in hero.derived else "quiet"
            value = to_width(
                line((spelt, "ink" if entry.key in hero.stats else role)),
                min(cell_len(spelt), room),
            )
    else:
        name = line((entry.key, "ink"))
        if entry.kind == "gear" and (count := dict(hero.counts)[entry.key]) > 1:
            value = line((f"×{count:,}", "soft"))
    return spread(name, value, width)


def _heading(hero: Figure, entry: Entry, width: int) -> Text:
    pinned = entry.kind in ("listed", "gear") and entry.heading in hero.pins
    title = entry.heading[:1].upper() + entry.heading[1:]
    words = line((title, "heading"), (" • " if pinned else " ", "accent"))
    return to_width(line(words, ("─" * (width - words.cell_len), "rule")), width)


def _part(entry: Entry) -> tuple[str, str]:
    """The part of the sheet that a row is in. A game's own row may join a group of stats."""
    return "stat" if entry.kind == "drawn" else entry.kind, entry.heading


def _columns(entries: list[Entry], height: int) -> list[list[int]]:
    """The entries of each column, by number. A part that fits in one column is never split."""
    parts: dict[tuple[str, str], list[int]] = {}
    for number, entry in enumerate(entries):
        parts.setdefault(_part(entry), []).append(number)
    columns: list[list[int]] = []
    used = height
    for numbers in parts.values():
        for start in range(0, len(numbers), height - 1):
            piece = numbers[start : start + height - 1]
            used += len(piece) + 2  # a blank line and a heading
            if used > height:
                columns.append([])
                used = len(piece) + 1
            columns[-1] += piece
    return columns


def _column(
    hero: Figure, entries: list[Entry], numbers: list[int], selected: int, width: int
) -> list[Text]:
    lines: list[Text] = []
    part = None
    for number in numbers:
        entry = entries[number]
        if part != _part(entry):
            if lines:
                lines.append(line())
            lines.append(_heading(hero, entry, width))
        part = _part(entry)
        row = line(("▸ " if number == selected else "  ", "key"), _row(hero, entry, width - 2))
        lines.append(list_row(row, width, number, number == selected))
    return lines


def draw_sheet(
    hero: Figure, entries: list[Entry], selected: int, width: int, height: int
) -> list[Text]:
    across = max(1, width // (_NARROWEST + len(_GAP)))
    cells, tall = (width - len(_GAP) * (across - 1)) // across, max(height - 1, 2)
    # The shortest columns that hold everything, so that a wide window is used from side to side.
    fitting = (n for n in range(min(12, tall), tall) if len(_columns(entries, n)) <= across)
    columns = _columns(entries, next(fitting, tall))
    at = next(index for index, numbers in enumerate(columns) if selected in numbers)
    first = max(0, at - across + 1)
    showing = columns[first : first + across]
    drawn = [_column(hero, entries, numbers, selected, cells) for numbers in showing]
    marks = [*([] if hero.status == "up" else [hero.status]), *hero.marks]
    hidden = len(entries) - sum(map(len, showing))
    last = spread(
        line((", ".join(marks), "strange")),
        line((f"{hidden} more" if hidden else "", "quiet")),
        width,
    )
    rows = []
    for y in range(tall):
        cut = [to_width(column[y] if y < len(column) else line(), cells) for column in drawn]
        rows.append(Text(_GAP).join(cut))
    return [*rows, last]
