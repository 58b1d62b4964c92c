"""Reading foes from a CSV file, or from the tables and stat blocks of a Markdown file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from soloterm.content.text_files import read_text_file
from soloterm.importers.tables.markup import without_markdown
from soloterm.rules.characters.layout import MAX_KEY, formula_name
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.stats import write_stats
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.system import FightSystem
from soloterm.rules.names import name_key
from soloterm.rules.text import shorten

SUFFIXES = (".csv", ".tsv", ".md", ".markdown", ".txt")
MOST_BYTES = 2_000_000
MOST_FOES = 2_000
_LONGEST_NAME = 60
_LONGEST_STAT_LINE = 300

_NAME_COLUMNS = ("name", "foe", "monster", "creature", "enemy", "beast", "npc")
_SUMS = ("total", "totals", "sum", "average")
_HEALTH = ("hp", "hd")
_SPELLINGS = {
    **dict.fromkeys(("hit_points", "hit_protection", "health", "hits"), "hp"),
    **dict.fromkeys(("armor_class", "armour_class"), "ac"),
    **dict.fromkeys(("dmg", "attack", "attacks", "weapon", "weapons"), "damage"),
    **dict.fromkeys(("number_appearing", "no_appearing"), "appearing"),
    **{word: word[:3] for word in ("strength", "dexterity", "constitution", "intelligence")},
    **{word: word[:3] for word in ("wisdom", "charisma", "willpower")},
    "hit_dice": "hd",
    "armour": "armor",
}
_DICE = r"[0-9]*d[0-9]+(?: ?[-+] ?(?:[0-9]*d)?[0-9]+)*"
_VALUE = rf"(?:{_DICE}|[-+]?[0-9]+(?:[-+][0-9]+)?)"
_NUMBER_FIRST = re.compile(rf"({_VALUE}) ([^\W\d]+(?: [^\W\d]+)?)(?: |$)", re.IGNORECASE)
_KEY_FIRST = re.compile(
    rf"([^\W\d]+(?: [^\W\d]+)?)(?: ?[:=] ?| )({_VALUE})(?: \([^()]*\))?(?: |$)", re.IGNORECASE
)
_ATTACK = re.compile(rf"[^(),]{{1,40}}\(({_DICE})(?: damage)?,? ?([^()]*)\)", re.IGNORECASE)
_ROLL_COLUMN = re.compile(r"[0-9]*d[0-9%]+|roll|dice|die|range|weight")


@dataclass
class Entry:
    """A foe as the file gives it."""

    line: int
    name: str
    stats: list[tuple[str, str]] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """The kind of each thing about it that is no stat."""


@dataclass
class Bestiary:
    """The entries of a file. `is_plain` says that the file is a bestiary and little else."""

    entries: list[Entry]
    is_plain: bool


@dataclass
class Foes:
    """The sheets that the entries come to, and all that was left out."""

    sheets: list[Sheet] = field(default_factory=list)
    unread: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)


def read_bestiary(path: Path) -> Bestiary:
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        raise Refusal(f"Foes come from one CSV or Markdown file, and {path.name} is not one.")
    try:
        if path.stat().st_size > MOST_BYTES:
            raise Refusal(f"{path.name} is too big: a bestiary has at most {MOST_BYTES:,} bytes.")
        text = read_text_file(path).lstrip("\ufeff")
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}.") from None
    return _from_csv(text) if path.suffix.lower().endswith("sv") else from_markdown(text)


def _tidy(text: str) -> str:
    return " ".join(text.replace("−", "-").split())


def _key(label: str) -> str:
    key = formula_name(re.sub(r"\(.*\)|[.:]", "", label))
    return _SPELLINGS.get(key, key)


def _from_csv(text: str) -> Bestiary:
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            found = _from_rows([(reader.line_num, [*map(_tidy, cells)]) for cells in reader])
        except csv.Error:
            raise Refusal("A cell is too long. Is a quotation mark left open?") from None
        if found.entries:
            return found
    return Bestiary([], is_plain=False)


def _from_rows(rows: list[tuple[int, list[str]]]) -> Bestiary:
    """The rows under a header that has a column for the name, and one for HP or Hit Dice."""
    found, header = Bestiary([], is_plain=True), list[str]()
    for number, cells in rows:
        keys = [*map(_key, cells)]
        if not set(keys).isdisjoint(_NAME_COLUMNS) and not set(keys).isdisjoint(_HEALTH):
            header, named = keys, next(keys.index(each) for each in _NAME_COLUMNS if each in keys)
            found.is_plain &= not any(map(_ROLL_COLUMN.fullmatch, keys))
        elif header and any(cell.strip("-: ") for cell in cells):
            entry = Entry(number, cells[named] if named < len(cells) else "")
            for place, cell in enumerate(cells):
                if place != named and cell.strip("-–— "):
                    if place < len(header) and header[place]:
                        entry.stats.append((header[place], cell))
                    else:
                        entry.unread.append("cells with no heading")
            found.entries.append(entry)
    return found


def from_markdown(text: str) -> Bestiary:
    """A heading over a line such as `4 HP, 1 Armor, bite (d6)` is a foe, as is a table's row."""
    sections, tables, in_table = [Entry(0, "")], list[list[tuple[int, list[str]]]](), False
    for number, written in enumerate(text.split("\n"), 1):
        line = _tidy(without_markdown(written[: 4 * _LONGEST_STAT_LINE]).lstrip("> \t"))
        was_in_table, in_table = in_table, line.startswith("|")
        if in_table:
            tables += [] if was_in_table else [[]]
            tables[-1].append((number, [cell.strip() for cell in line.strip("|").split("|")]))
        elif heading := re.fullmatch(r"#{1,6} ?(.*?)[ #]*", line):
            sections.append(Entry(number, heading[1]))
        elif line.strip("-=_* "):
            _read_line(re.sub(r"^[-*+•] ", "", line), sections[-1])
    blocks = [each for each in sections[1:] if any(key in _HEALTH for key, _ in each.stats)]
    listed = [found for rows in tables if (found := _from_rows(rows)).entries]
    is_plain = len(blocks) > 1 and 2 * len(blocks) > len(sections) - 1
    is_plain |= bool(listed) and len(listed) == len(tables) >= len(sections) - 2 - len(blocks)
    entries = [*blocks, *(entry for found in listed for entry in found.entries)]
    return Bestiary(entries, is_plain and all(found.is_plain for found in listed))


def _read_line(line: str, entry: Entry) -> None:
    pieces = [each.strip(" .") for each in re.split(r"[,;|·•](?![^()]*\))", line)]
    read = [[*_stats_in(each)] for each in pieces] if len(line) <= _LONGEST_STAT_LINE else []
    if not any(read) or 2 * sum(map(bool, read)) < len(read):
        entry.unread.append("lines of description")
        return
    for piece, stats in zip(pieces, read, strict=True):
        entry.stats += stats or ([(_key(piece), "1")] if piece else [])  # a trait, such as undead


def _stats_in(piece: str) -> Iterator[tuple[str, str]]:
    """The stats in `4 HP`, `HP: 4` or `bite (d6)`, if the piece holds nothing else."""
    attacks = [] if _KEY_FIRST.fullmatch(piece) else _ATTACK.findall(piece)
    rest = _ATTACK.sub("", piece).strip() if attacks else piece
    for pattern, key, value in ((_NUMBER_FIRST, 2, 1), (_KEY_FIRST, 1, 2)):
        if not pattern.sub("", rest).strip():
            yield from ((_key(found[key]), found[value]) for found in pattern.finditer(rest))
            for dice, remark in attacks:
                yield "damage", dice
                if remark:
                    yield from [*_stats_in(remark)] or [(_key(remark), "1")]
            return


def as_foes(entries: list[Entry], system: FightSystem) -> Foes:
    """A sheet for each entry, with the keys that these fights know."""
    if len(entries) > MOST_FOES:
        raise Refusal(f"A bestiary holds at most {MOST_FOES:,} foes, not {len(entries):,}.")
    foes, names = Foes(), set()
    for entry in entries:
        where = f"line {entry.line}: {shorten(entry.name, 30)}"
        if not 0 < len(entry.name) <= _LONGEST_NAME:
            foes.faults.append(f"line {entry.line} is left out: a name has 1 to 60 characters")
        elif name_key(entry.name) in _SUMS:
            foes.faults.append(f"{where} is left out, as it sums up the other rows")
        elif name_key(entry.name) in names:
            foes.faults.append(f"{where} is left out, as an earlier foe has that name")
        elif _has_health(sheet := _sheet(entry, system, foes, where)):
            names.add(name_key(entry.name))
            foes.sheets.append(sheet)
        else:
            foes.faults.append(f"{where} is left out, as it has no HP or Hit Dice")
    return foes


def _has_health(sheet: Sheet) -> bool:
    return bool(sheet.max_hp or sheet.hp_dice or "hd" in sheet.stats)


def _sheet(entry: Entry, system: FightSystem, foes: Foes, where: str) -> Sheet:
    sheet, written = Sheet(entry.name), set()
    foes.unread.update(entry.unread)
    for key, cell in entry.stats:
        key = "armour" if key == "armor" and system.unknown_keys([key]) else key
        is_long = len(key) > MAX_KEY or (len(cell) > MAX_KEY and key != "damage")
        if key in written:
            foes.unread["further attacks" if key == "damage" else f"a second {key}"] += 1
        elif system.unknown_keys([key]) or not key[:1].isalpha() or is_long:
            foes.unread[shorten(key.replace("_", " "), 30)] += 1
        else:
            try:
                write_stats(sheet, {key: _value(key, cell, system)}, system.stats, foe=True)
                written.add(key)
            except Refusal:
                foes.faults.append(f"{where}: {key} “{shorten(cell, 20)}” is not understood")
    return sheet


def _value(key: str, cell: str, system: FightSystem) -> str:
    """The number in `7 (2d6)` or `7.0`, and the dice in `bite (d6)`."""
    plain = re.fullmatch(rf"'?({_VALUE})(?:[.,]0+)?(?: ?\(.*\))?", cell, re.IGNORECASE)
    if found := plain or (key == "damage" and re.search(rf"\b({_DICE})", cell, re.IGNORECASE)):
        return found[1].lower().replace(" ", "")
    if key in ("style", "state") or not (system.title or key in _HEALTH):
        return cell
    raise Refusal("A game's fights read only numbers and dice.")
