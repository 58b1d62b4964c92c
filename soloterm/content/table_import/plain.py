"""Plain text: bare lists and numbered lines, with or without titles, several to a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, islice, takewhile

from soloterm.content.table_import.card_tables import starts_with_a_card
from soloterm.content.table_import.markup import template_of
from soloterm.content.table_import.ranges import is_numbered, notation, read_dice, read_range
from soloterm.content.table_import.raw_tables import RawRow, RawTable, bounded, check_rows, tidy
from soloterm.rules.tables.coverage import totals

_N = r"[-+−–]?\d{1,12}"
_SPAN = rf"[≤≥]?{_N}(?:\s?(?:[-‐‑‒–—−~]|\.\.|to)\s?{_N}|\+| or (?:more|less|higher|lower))?"
_NUMBERED = re.compile(
    rf"(?P<roll>\**{_SPAN}(?:(?:,|, (?=\d+[-–.:)])){_SPAN})*\**)"
    r"(?:(?P<mark>\s?[.):|;](?!\d)|,(?=\D)|\s[-–—=]\s|[-–—](?=[^\d\s])|\t)|\s|$)\s*(?P<text>.*)"
)
_BULLET = re.compile(r"^[-*+•·◦]\s+")
_DIE_FIRST = re.compile(r"((?:(?:dice|die|roll):? ?)?\S+?)[:,.]?(?:\s+(?:[-–—:|] )?(.*))?", re.I)
_DIE_LAST = re.compile(r"(.*?)[\s:,–—-]+\(?((?:roll )?[^\s()]+)\)?", re.IGNORECASE)
_CREDIT = re.compile(r"(?:credit|source|author|licen[cs]e):\s+(.+)", re.IGNORECASE)
_NO_RANGE = re.compile(r"^—\s+")


@dataclass(slots=True)
class Item:
    """One line, and how it reads if it turns out to be numbered."""

    line: int
    whole: str
    after_a_blank: bool = False
    roll: str = ""
    rest: str = ""
    marked: bool = False

    def __post_init__(self) -> None:
        self.whole = _BULLET.sub("", bounded(self.whole, self.line).strip())
        found = _NUMBERED.fullmatch(self.whole)
        if found and found["text"] and read_range(found["roll"]) and not self.is_a_card:
            self.roll, self.rest, self.marked = found["roll"], found["text"], bool(found["mark"])

    @property
    def is_a_card(self) -> bool:
        return starts_with_a_card(self.whole)

    @property
    def low(self) -> int:
        spans = read_range(self.roll)
        return (spans[0].low or 0) if spans else 0


@dataclass(slots=True)
class _Section:
    raw_table: RawTable
    titled: bool = False
    items: list[Item] = field(default_factory=list)


def read_heading(text: str) -> tuple[str, str]:
    """The title and the dice of a line such as `d100 Weather` or `Weather (2d6)`."""
    if len(text) > 200:
        return text, ""
    if dice := read_dice(text):
        return "", dice
    if (found := _DIE_FIRST.fullmatch(text)) and (dice := read_dice(found[1])):
        return (found[2] or "").rstrip(":"), dice
    if (found := _DIE_LAST.fullmatch(text.rstrip(":"))) and (dice := read_dice(found[2])):
        return found[1], dice
    return text.rstrip(":"), ""


def make_row(line: int, roll: str, text: str, note: str, *, file: str) -> RawRow:
    """A row whose text may end in `### a description`."""
    text, _, described = (part.strip() for part in text.partition("###"))
    return RawRow(line, roll, text, note or _with_breaks(described), template_of(text, file))


def _with_breaks(text: str) -> str:
    return re.sub(r" ?(?<= )\\n(?= ) ?", "\n", text)


def numbered(items: list[Item], dice: str) -> list[tuple[int, str, str]]:
    """Each item's line, range and text. Figures that begin the results of a list stay in them."""
    found = [item for item in items if item.roll]
    lows = [item.low for item in found]
    if len(found) > 1 and all(item.marked and item.roll == "1" for item in found):
        return [(item.line, "", item.rest or item.whole) for item in items]
    most = 2 * len(found) >= sum(not _NO_RANGE.match(item.whole) for item in items)
    sure = all(item.marked for item in found) or (dice and lows[:1] == [1] and lows == sorted(lows))
    if found and most and (sure or is_numbered([item.roll for item in found])):
        return [(i.line, i.roll, i.rest or _NO_RANGE.sub("", i.whole)) for i in items]
    return [(item.line, "", item.whole) for item in items]


def read(text: str, note: str) -> Iterator[RawTable]:
    """The tables of a text."""
    for section in _sections(_items(text)):
        for line, roll, words in numbered(section.items, section.raw_table.dice):
            section.raw_table.add(make_row(line, roll, words, "", file=note))
        yield section.raw_table


def _items(text: str) -> Iterator[Item]:
    last = -1
    for number, line in enumerate(text.split("\n"), 1):
        if tidy(line).strip("-=_"):
            yield Item(number, "\t".join(map(tidy, line.strip().split("\t"))), last < number - 1)
            last = number


def _with_those_ahead(items: Iterator[Item]) -> Iterator[tuple[Item, list[Item]]]:
    ahead = list(islice(items, 6))
    while ahead:
        yield ahead[0], ahead[1:]
        ahead = [*ahead[1:], *islice(items, 1)]


def _sections(items: Iterator[Item]) -> Iterator[_Section]:
    section = _Section(RawTable(1))
    for item, ahead in _with_those_ahead(items):
        raw_table = section.raw_table
        if item.whole.startswith("###") and section.titled and not section.items:
            raw_table.about = f"{raw_table.about}\n{_with_breaks(item.whole.lstrip('# '))}".strip()
        elif (credit := _CREDIT.fullmatch(item.whole)) and section.titled and not section.items:
            raw_table.credit = "; ".join(filter(None, (raw_table.credit, credit[1])))
        elif heading := _heading(section, item, ahead):
            name, dice = heading
            if _is_only_a_title(section) and dice:
                title = raw_table.name or " ".join(earlier.whole for earlier in section.items)
                own = name and name.lower() not in ("result", "results")
                raw_table.name, raw_table.group = (name, title) if own else (title, "")
                section = _Section(raw_table, titled=True)
            else:
                if section.items:
                    yield section
                section = _Section(RawTable(item.line, name), titled=True)
            section.raw_table.dice = dice
        elif item.after_a_blank and ahead and _restarts(section, item):
            yield section
            section = _Section(RawTable(item.line), items=[item])
        else:
            section.items.append(item)
            check_rows(len(section.items), item.line)
    if section.items:
        yield section


def _is_only_a_title(section: _Section) -> bool:
    if section.raw_table.dice or any(item.roll for item in section.items):
        return False
    return len(section.items) <= (0 if section.titled else 1) and bool(
        section.titled or section.items
    )


def _restarts(section: _Section, item: Item) -> bool:
    """Whether the item's number begins a table, and does not go on with this one."""
    first = next((earlier for earlier in section.items[:5] if earlier.roll), None)
    return (
        bool(item.roll)
        and first is not None
        and item.low <= max(first.low, 2)
        and (item.low <= section.items[-1].low)
    )


def _heading(section: _Section, item: Item, ahead: list[Item]) -> tuple[str, str] | None:
    """The title and dice of a line that starts a table. A blank line alone starts nothing."""
    if not ahead or item.roll or _NO_RANGE.match(item.whole):
        return None
    if item.is_a_card and (ahead[0].is_a_card or ahead[0].low == 2):
        return None
    if item.whole.startswith("#") and (marked := re.fullmatch(r"#+\s+(.*)", item.whole)):
        return read_heading(marked[1])
    name, dice = read_heading(tidy(item.whole))
    following = next((later for later in ahead if not _describes(later)), ahead[0])
    opening = not section.items and not section.titled
    has_numbers = any(earlier.roll for earlier in section.items[:5])
    if has_numbers:
        starts_numbers = _restarts(section, following)
    else:
        starts_numbers = _numbers_begin(ahead, dice) or (
            opening and not read_heading(ahead[0].whole)[1] and _numbers_begin(ahead[1:], dice)
        )
    set_apart = item.after_a_blank and not following.after_a_blank
    if dice:
        first = opening and (
            not name or name[0].isupper() or not dice[0].isdigit() or dice[0] == "1"
        )
        under_a_title = _is_only_a_title(section) and (not name or item.after_a_blank)
        titled_apart = set_apart and not name[:1].islower()
        sure = first or under_a_title or starts_numbers or titled_apart or _is_full(section)
        return (name, dice) if sure and (section.items or not section.raw_table.dice) else None
    if opening and all(each.is_a_card or each.roll for each in ahead) and ahead[0].is_a_card:
        return name, ""
    if item.whole.endswith(":") and item.after_a_blank:
        return name, ""
    if starts_numbers and (opening or (section.items and (item.after_a_blank or has_numbers))):
        return name, ""
    return None


def _numbers_begin(ahead: list[Item], dice: str) -> bool:
    rows = list(dropwhile(_describes, ahead))
    run = list(takewhile(lambda item: item.roll, rows))
    return bool(run) and len(run) >= min(2, len(rows)) and bool(numbered(run, dice)[0][1])


def _describes(item: Item) -> bool:
    return item.whole.startswith("###") or _CREDIT.fullmatch(item.whole) is not None


def _is_full(section: _Section) -> bool:
    """Whether an unnumbered list already has a row for each total of its dice."""
    if not section.raw_table.dice or not section.items or section.items[0].roll:
        return False
    return len(section.items) == len(totals(notation(section.raw_table.dice)))
