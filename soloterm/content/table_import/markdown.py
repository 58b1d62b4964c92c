"""Markdown: pipe tables and lists, as Obsidian, Iron Vault and rulebook sites write them.

Lines are split here because a CommonMark parser takes a `^block-id` line for a row, and cuts a
cell at the pipe of `{a|b}` or `[[Note|label]]`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from soloterm.content.table_import.grid import Line, is_header, label, tables_in
from soloterm.content.table_import.markup import template_of, without_emphasis, without_markdown
from soloterm.content.table_import.plain import Item, numbered, read_heading
from soloterm.content.table_import.ranges import read_range
from soloterm.content.table_import.raw_tables import RawRow, RawTable, Unreadable, bounded, tidy

RULE = re.compile(r"^(?=[^|\n]*\|)(?=[^-\n]*-)[ \t>|:-]+$", re.MULTILINE)
"""The line under a pipe table's header."""

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,20000}?)\n---[ \t]*(?=\n|$)", re.DOTALL)
_CELL = re.compile(r"((?:\\.|\{[^{}]*\}|\[\[[^][]*\]\]|`[^`]*`|[^|])*)\|")
_HEADING = re.compile(r"#{1,6}\s+(.*)")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)])\s+\S.*")
_BLOCK_ID = re.compile(r"\^[\w-]+")
_LONGEST_LINE = 50_000


@dataclass(slots=True)
class _Block:
    """A pipe table or a list."""

    heading: str
    is_table: bool
    lines: list[tuple[int, str]] = field(default_factory=list)
    anchor: str = ""


def read(text: str, note: str, any_list: bool) -> Iterator[RawTable]:
    """The tables of a note.

    A list is a table if it has a block id or a die in its heading. With `any_list`, so is every
    list of a note that has no pipe table.
    """
    front, text = _front_matter(text)
    blocks = list(_blocks(text))
    any_list = any_list and not any(block.is_table for block in blocks)
    blocks = [b for b in blocks if b.is_table or any_list or b.anchor or read_heading(b.heading)[1]]
    credit = ", ".join(front[k] for k in ("source", "author", "license", "licence") if front.get(k))
    for block in blocks:
        title, dice = read_heading(block.heading)
        raw_tables = list(_table(block, note) if block.is_table else _list(block, note, dice))
        for raw_table in raw_tables:
            if len(blocks) == len(raw_tables) == 1:
                raw_table.name = (
                    front.get("name") or raw_table.name or title or front.get("title", "")
                )
                raw_table.about = front.get("description", "")
            raw_table.name = raw_table.name or title or block.anchor[1:]
            raw_table.group = title if title != raw_table.name else ""
            raw_table.dice = raw_table.dice or dice
            raw_table.anchor, raw_table.credit = block.anchor, credit
            yield raw_table


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """Its fields, and the text with blank lines in its place."""
    found = _FRONT_MATTER.match(text)
    if not found or RULE.search(found[1]):
        return {}, text
    try:
        fields = yaml.load(tidy(found[1]), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        line = text.count("\n", 0, found.start(1)) + 1 + (mark.line if mark else 0)
        cause = getattr(error, "problem", None) or "it cannot be parsed"
        raise Unreadable(line, f"the front matter is not valid YAML ({cause}).") from None
    items = fields.items() if isinstance(fields, dict) else ()
    front = {key: value for key, value in items if isinstance(value, str)}
    return front, "\n" * found[0].count("\n") + text[found.end() :]


def _blocks(text: str) -> list[_Block]:
    lines = [tidy(line).lstrip("> ") for line in text.split("\n")]
    blocks: list[_Block] = []
    heading = fence = ""
    current: _Block | None = None
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE and "|" in line:
            bounded(line, number)
        heads_a_table = "|" in line and number < len(lines) and RULE.match(lines[number])
        if fence or line.startswith(("```", "~~~")):
            fence, current = "" if fence and line.startswith(fence) else fence or line[:3], None
        elif not line or RULE.match(line):
            continue
        elif current and _BLOCK_ID.fullmatch(line):
            current.anchor, current = line, None
        elif heads_a_table:
            blocks.append(current := _Block(heading, True, [(number, line)]))
        elif current and current.is_table and _goes_on(current, number, line):
            current.lines.append((number, line))
        elif found := _HEADING.fullmatch(line):
            heading, current = label(found[1].rstrip("# ")[:200]), None
        elif _ITEM.fullmatch(line) or line.startswith("|"):
            if current is None or current.is_table != line.startswith("|"):
                blocks.append(current := _Block(heading, line.startswith("|")))
            current.lines.append((number, line))
        else:
            current = None
    return blocks


def _goes_on(table: _Block, number: int, line: str) -> bool:
    adjacent = number - table.lines[-1][0] <= (2 if len(table.lines) == 1 else 1)
    return line.startswith("|") or ("|" in line and adjacent)


def _table(block: _Block, note: str) -> Iterator[RawTable]:
    rows = [Line(number, _cells(line)) for number, line in block.lines]
    header: Line | None = rows[0]
    body = [row for row in rows[1:] if row.filled]
    if not rows[0].filled:
        bold = bool(body) and all(cell.startswith(("**", "__")) for cell in body[0].filled)
        named = bool(body) and (is_header(body[0]) or (bold and not read_range(body[0].filled[0])))
        header = body.pop(0) if named else None
    elif read_range(rows[0].filled[0]) and len(rows[0].filled) > 1:
        header, body = None, [rows[0], *body]
    return tables_in(header, body, "|", lambda *cells: _row(*cells, file=note))


def _cells(line: str) -> list[str]:
    closed = line if line.endswith("|") and not line.endswith("\\|") else f"{line} |"
    cells = _CELL.findall(closed.removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _list(block: _Block, note: str, dice: str) -> Iterator[RawTable]:
    raw_table = RawTable(block.lines[0][0])
    for line, roll, text in numbered([Item(*line) for line in block.lines], dice):
        raw_table.add(_row(line, roll, text, "", file=note))
    yield raw_table


def _row(line: int, roll: str, text: str, note: str, *, file: str) -> RawRow:
    template = template_of(without_emphasis(text), file)
    return RawRow(line, roll, text, without_markdown(bounded(note, line)), template)
