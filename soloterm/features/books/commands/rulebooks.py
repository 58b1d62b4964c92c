"""/import FILE as:rules: keeps a book, and takes its tables and its stat blocks."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from soloterm.engine.play import Play
from soloterm.engine.registry import topic
from soloterm.engine.reply import Offer, Page, Reply, shown
from soloterm.features.books import shelf
from soloterm.features.books.document import Book
from soloterm.features.books.hooks import STAT_BLOCKS
from soloterm.features.books.searching import index_of
from soloterm.importers.game_content import GAME_CONTENT
from soloterm.rules.codec import to_json
from soloterm.rules.errors import Ambiguous, Choice, Refusal
from soloterm.rules.names import name_key, quoted
from soloterm.rules.text import clean, counted, first_few, shorten
from soloterm.store import named_rows
from soloterm.store.models import settings
from soloterm.store.models.foes import SavedFoe
from soloterm.story.tables.commands.storing import TableChanges

_MOST_LINES_IN_A_REPLY = 3
_MOST_REMARKS = 30


@GAME_CONTENT.add
def _import_a_rulebook(play: Play, path: Path, read_as: str, preview: bool) -> Reply | None:
    if path.suffix.lower() == ".pdf" and not read_as and os.path.lexists(path):
        rules = "You can search all of it with /lookup, and roll on its tables."
        adventure = "Each part stays hidden until your heroes enter it."
        choices = [
            Choice("A rulebook", "as", "rules", rules),
            Choice("An adventure", "as", "adventure", adventure),
        ]
        raise Ambiguous(f"What kind of book is {clean(path.name)}?", choices)
    if read_as != "rules":
        return None
    from soloterm.features.books.readers.reading import read_book  # readers stay out of start-up

    kept = {label.key: label for label in shelf.labels()}
    label = None if os.path.lexists(path) else kept.get(name_key(str(path)))
    if label and label.use != "rules":
        raise Refusal(f"{label.title} is kept as an adventure. To read it, import its file.")
    book = shelf.book(label.title) if label else read_book(path, play.progress)
    namesake = kept.get(book.key)
    if namesake and (namesake.file, namesake.use) != (book.file, "rules"):
        book.title = f"{book.title} ({book.file})"  # two books can both be called “Core Rules”
    book.index = list(map(index_of, book.sections))
    open_parts = shelf.without_adventures(book)
    tables, remarks = _take_tables(play, open_parts, preview)
    play.progress("Reading stat blocks", 0, 1)
    things = [line for take in STAT_BLOCKS.all() for line in take(play, open_parts, preview)]
    lines = [*tables, *(things or take_foes(play, open_parts, preview)), *book.remarks]
    for chapter in shelf.adventure_chapters(book):
        lines.append(f"{book.sections[chapter].title} stays hidden, since it is your adventure.")
    if book.key in kept and not label:
        lines.append("It takes the place of your earlier copy.")
    if not preview:
        shelf.keep(book, "rules")
    pages = [counted(book.pages, "page")] * bool(book.pages)
    size = ", ".join([*pages, counted(len(book.sections), "section")])
    title = f"{'Would keep' if preview else 'Kept'} {book.title} in your library: {size}"
    if remarks or len(lines) > _MOST_LINES_IN_A_REPLY:
        listed = first_few(remarks, _MOST_REMARKS)
        reply = shown(
            Page(title, "\n".join(lines + ["", "# Tables to check", *listed] * bool(remarks)))
        )
    else:
        reply = Reply("\n".join([f"{title}.", *lines]))
    reply.offers = [] if preview else [Offer(f"/lookup in:{quoted(book.title)}", "browse it")]
    return reply


def _take_tables(play: Play, book: Book, preview: bool) -> tuple[list[str], list[str]]:
    """Put the book's random tables in the campaign. Gives a report, and the faults that it has."""
    from soloterm.features.books.readers.random_tables import tables_in

    found, remarks = tables_in(book, play.progress)
    prefix = "-".join(re.findall(r"\w+", book.key))
    tables = [
        replace(t, id=f"my/{prefix}-{n}", group=book.title, credit=book.title, aliases=())
        for n, t in enumerate(found, 1)
    ]
    changes = TableChanges(play)
    if not preview:  # the title stands for the file, which may since have moved
        changes.put_file(play.path.resolve().parent / f"{prefix}.book", tables)
    lines = [f"{counted(len(tables), 'random table')} can be rolled with /table."] * bool(tables)
    lines += [f"Your edited table {table.name} stays as it is." for table in changes.kept]
    return [*lines, *changes.freed], remarks


def take_foes(play: Play, book: Book, preview: bool) -> Iterator[str]:
    """Save the foes whose stat blocks are one line, such as `4 HP, 1 Armor, bite (d6)`."""
    from soloterm.importers.bestiaries import as_foes, from_markdown

    with_health = [s for s in book.sections if re.search(r"(?i)\b(?:h[pd]|hit \w+)\b", s.text)]
    entries = from_markdown("\n\n".join(section.markdown for section in with_health)).entries
    foes = as_foes([e for e in entries if len(e.stats) > 1], settings.fight_system(play.db))
    saved = {foe.key for foe in named_rows.every(play.db, SavedFoe)}
    new = [sheet for sheet in foes.sheets if name_key(sheet.name) not in saved]
    for sheet in () if preview else new:
        play.db.add(SavedFoe(key=name_key(sheet.name), name=sheet.name, sheet=to_json(sheet)))
    if new:
        yield f"{counted(len(new), 'foe')} can be brought in with /foe."
    if known := len(foes.sheets) - len(new):
        yield f"You already have {counted(known, 'saved foe')} by the same name, and keep yours."
    if new and (unread := [kind for kind in foes.unread if kind != "lines of description"]):
        yield f"Their sheets leave out what /lookup still shows: {shorten(', '.join(unread), 120)}."
    for fault in foes.faults[:5]:
        yield re.sub(r"^line \d+:? ", "", fault)


@topic("books")
def _books(_: Play) -> str:
    """Looking things up in your own rulebooks."""
    return """\
Import a rulebook once, and you can search it from every campaign. It can be a PDF, Markdown or \
plain text.

| /import rules.pdf as:rules    keep the book in your library
| /lookup falling               show the section that fits best
| /lookup in:BOOK               browse one book's contents
| /library BOOK forget:yes      take a book out again

# Searching
/lookup also finds the game's monsters, spells, items and moves. Keep typing to change the search. \
Enter opens the chosen row, and Esc goes back to the list. On an open page, the number keys roll \
its dice and its tables.

# What cannot be read
A scanned PDF has only pictures of its pages, so run it through a program that recognises text \
(OCR) first. A PDF that asks for a password must be saved without one."""
