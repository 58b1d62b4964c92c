"""Picks out the random tables of a book, and hands each to the readers of tables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from soloterm.features.books.document import Book, Paragraph, Section, table
from soloterm.importers.tables.building import Kind
from soloterm.importers.tables.reading import read_text
from soloterm.rules.errors import Ambiguous, Refusal
from soloterm.rules.progress import Progress
from soloterm.rules.tables.model import Table
from soloterm.rules.text import shorten

_DICE = re.compile(r"(?<!\w)\d?[dD](?:\d{1,3}|%)(?!\w)")
_DICE_IN_A_TITLE = re.compile(rf"\(?{_DICE.pattern}\)?")
_NUMBERED = re.compile(r"(\d{1,3}(?: ?[-–] ?\d{1,3})?)[.):]? +(.+)", re.DOTALL)
_SIZES_OF_A_LIST = (10, 12, 20, 30, 40, 50, 100)
"""A numbered list of one of these lengths is taken for a table even if no dice are named."""


def tables_in(book: Book, progress: Progress) -> tuple[list[Table], list[str]]:
    """The tables, and a sentence for each fault. Each section is told the names of its own."""
    tables, remarks, names = [], [], Counter[str]()
    for done, section in enumerate(book.sections):
        section.tables = []
        where = shorten(section.title, 40) + f", p. {section.page}" * bool(section.page)
        texts = list(_candidates(section))
        title = " ".join(_DICE_IN_A_TITLE.sub("", section.title).split()) or section.title
        for text in texts:
            progress("Reading tables", done, len(book.sections))
            try:
                found = read_text(f"# {section.title}\n\n{text}", section.title, ".md")
            except Ambiguous:
                remarks.append(f"{where}: left out, because it can be read in two ways.")
                continue
            except Refusal as refusal:
                cause = re.sub(r"^In |line \d+:? ", "", str(refusal))
                remarks.append(f"{where}: left out. {cause[:1].upper()}{cause[1:]}")
                continue
            faults = [each.what for each in found.problems() if each.kind is not Kind.LINK]
            remarks += [f"{where}: {shorten(fault, 120)}" for fault in faults[:1]]
            for each in found.tables:
                is_alone = len(texts) == len(found.tables) == 1 or each.name == title
                name = title if is_alone else f"{title}: {each.name}"
                names[name.casefold()] += 1
                name += f" ({names[name.casefold()]})" * (names[name.casefold()] > 1)
                section.tables.append(name)
                tables.append(replace(each, name=name))
    return tables, remarks


def _candidates(section: Section) -> Iterator[str]:
    """Each table or numbered list that dice are named for, as Markdown."""
    above = ""
    for run in _runs(section.paragraphs):
        if len(run) > 2:
            rows = [list(found.groups()) for p in run if (found := _NUMBERED.fullmatch(p.text))]
            is_from_one = rows[0][0].startswith(("1", "01", "2"))
            dice = _DICE.search(section.title) or _DICE.search(above[-80:])
            if is_from_one and (dice or len(rows) in _SIZES_OF_A_LIST):
                header = [dice[0] if dice else "Roll", "Result"]
                yield table([header, *([n, " ".join(w.split())] for n, w in rows)]).markdown
        for paragraph in run:
            if len(paragraph.rows) > 2:
                corner, first = paragraph.rows[0][0], paragraph.rows[1][0]
                is_named = _DICE.search(corner) or corner.lower() in ("roll", "die", "dice")
                if first[:1].isdigit() and (is_named or _DICE.search(section.title)):
                    yield paragraph.markdown
            above = paragraph.text


def _runs(paragraphs: list[Paragraph]) -> list[list[Paragraph]]:
    """Each numbered list as one run, and each other paragraph on its own."""
    runs: list[list[Paragraph]] = []
    for paragraph in paragraphs:
        is_a_later_item = _is_numbered(paragraph) and not re.match(r"0?1\b", paragraph.text)
        if is_a_later_item and runs and _is_numbered(runs[-1][-1]):
            runs[-1].append(paragraph)
        else:
            runs.append([paragraph])
    return runs


def _is_numbered(paragraph: Paragraph) -> bool:
    return not paragraph.rows and bool(_NUMBERED.fullmatch(paragraph.text))
