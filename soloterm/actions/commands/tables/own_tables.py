"""The player's own tables: importing, typing, editing, and standing in.

The importers are loaded by the commands that need them, as launch does not.
"""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from soloterm.actions import paths
from soloterm.actions.arguments import Args, Name, Option, Text, Word
from soloterm.actions.commands.ironsworn import importing
from soloterm.actions.commands.oracles.games import import_game
from soloterm.actions.commands.tables.browsing import (
    browser,
    bundled_names,
    line_for,
    own_names,
    own_table,
    table_names,
)
from soloterm.actions.commands.tables.storing import TableChanges
from soloterm.actions.play import Play
from soloterm.actions.registry import action
from soloterm.actions.reply import Editor, Offer, Page, Reply, shown
from soloterm.actions.table_catalogue import TableCatalogue
from soloterm.content import book_library
from soloterm.content.bundled import Bundled
from soloterm.content.table_import.limits import MOST_BYTES
from soloterm.content.table_text import edited, to_edit
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key
from soloterm.rules.tables.model import Table
from soloterm.rules.tables.rolling import need
from soloterm.rules.tables.stand_ins import stand_in
from soloterm.rules.text import counted, shorten
from soloterm.store import library
from soloterm.store.models import tables as stored

if TYPE_CHECKING:
    from soloterm.content.table_import.reading import Found

_MOST_REMARKS = 20


def _files_and_books(play: Play, typed: str) -> list[str]:
    return [*paths.completions(play, typed), *(book.id for book in book_library.every())]


def _library_book(path: Path) -> book_library.KeptBook | None:
    """The library's book of this name, unless a file or a folder has the name."""
    is_a_name = len(path.parts) == 1 and not os.path.lexists(path)
    return book_library.called(path.name) if is_a_name else None


class ImportArgs(Args):
    file: Annotated[str, Text(choices=_files_and_books, limit=4096)]
    library: Annotated[bool, Option()] = False
    read_as: Literal["journal", "tables", "lonelog", "iron-vault", "notes"] | None = Field(
        None, alias="as"
    )
    preview: Annotated[bool | None, Option()] = None


def _will_import(play: Play, args: ImportArgs) -> str:
    path = paths.typed_path(args.file)
    if kept := _library_book(path):
        return f"Import {kept.title} from your library"
    if os.path.lexists(path):
        return f"Import {path.name or path}"
    return "Import a file or a folder of tables or notes  ·  Tab completes the path"


@action("import", example="/import tables.csv", slow=True, preview=_will_import)
def import_tables(play: Play, args: ImportArgs) -> Reply:
    """Import a journal, or tables: Datasworn, Foundry, Markdown, CSV or plain text.

    Tables are kept in the campaign with their credit. Importing a file again updates its tables.
    A .toml file is a game of your own, with its oracles, tables and macros. library:yes also keeps
    what is imported for your other campaigns.

    A Datasworn book also brings its moves, assets, truths and foes, and always goes into your
    library: /import starforged then brings it into another campaign.

    A journal (Lonelog, Iron Vault or Markdown notes) becomes scenes, cast and party, after any that
    are here. The screen first shows what was found; preview:yes does that for a script. as: says
    how to read the file, where the guess is wrong.
    """
    from soloterm.actions.journal_import import importing as journals
    from soloterm.content.journal_import.notes import read_notes
    from soloterm.content.journal_import.telling_apart import AJournal, Tables, journal_or_tables
    from soloterm.content.table_import.reading import read_path

    path = paths.typed_path(args.file)
    is_a_journal = args.read_as not in (None, "tables")
    if is_a_journal and args.library:
        raise Refusal("The library keeps tables and games, and no journal. Leave out library:yes.")
    if path.suffix.lower() == ".toml" and not is_a_journal:
        if args.preview:
            raise Refusal("A game file has no preview. Import it: /undo takes it back.")
        return import_game(play, path, args.library)
    doing = f"Importing {shorten(path.name, 40)}"
    kept = _library_book(path)

    def reading(_: str, done: int, total: int) -> None:
        play.progress(doing, 80 * done // max(total, 1), 100)

    reading("", 0, 1)
    given: AJournal | Tables
    if is_a_journal:
        given = AJournal(read_notes(path, play.progress))
    elif args.read_as or args.library or kept:
        given = Tables(read_path(kept.path if kept else path, reading))
    else:
        given = journal_or_tables(path, reading)
    if isinstance(given, AJournal):
        preview = play.on_screen if args.preview is None else args.preview
        return journals.import_journal(play, path, given, args.read_as or "journal", preview)
    if args.preview:
        reply = journals.preview_tables(path, given.found)
    else:
        reply = _put_tables(play, args, given.found, doing)
    return journals.offering_a_journal(reply, path) if given.may_be_a_journal else reply


def _put_tables(play: Play, args: ImportArgs, found: "Found", doing: str) -> Reply:
    path = paths.typed_path(args.file)
    kept = _library_book(path)
    changes = TableChanges(play)
    for done, source in enumerate(found.sources, 1):
        if not source.book:
            changes.put_file(source.path or path, source.tables)
        play.progress(doing, 80 + 15 * done // len(found.sources), 100)
    of_books = importing.put_books(play, found.sources, changes)
    if args.library:
        library.keep(changes.rows_put())
    also = "Kept in your library too." if args.library else ""
    if not of_books:
        return _report(play, "Imported", found, changes, also)
    unkept = [] if kept else importing.keep_in_library(found.sources)
    return _report_books(play, found, [*of_books, *unkept, also, *changes.freed_lines()])


def _report_books(play: Play, found: "Found", lines: list[str]) -> Reply:
    """A few lines: a book has too many tables to list."""
    from soloterm.content.table_import import findings

    play.tables = TableCatalogue(play.db)
    if others := sum(len(source.built) for source in found.sources if not source.book):
        lines.append(f"Imported {counted(others, 'table')} from other files.")
    lines += _first_few(findings.remarks(found, []))
    if problems := found.problems(play.tables):
        lines.append(f"Found {findings.tally(problems)}, which soloterm tables FILE lists.")
    reply = Reply("\n".join(filter(None, lines)))
    if not importing.plays_ironsworn(play):
        reply.offers = [
            Offer("/set rules ironsworn", "play by its rules"),
            Offer("/tables", "browse its tables"),
        ]
    return reply


def _report(play: Play, did: str, found: "Found", changes: TableChanges, also: str = "") -> Reply:
    """A line or two for one table with little to check, and otherwise a page."""
    from soloterm.content.table_import import findings

    play.tables = TableCatalogue(play.db)
    problems = found.problems(play.tables)
    remarks = findings.remarks(found, problems)
    held = changes.added + changes.updated
    what = _summary(held[0]) if len(held) == 1 else findings.size(found)
    if changes.updated and did == "Imported":
        what += f" ({len(changes.added):,} new, {len(changes.updated):,} updated)"
    lines = [*filter(None, [also]), *(f"No longer in the file: {n}" for n in changes.removed)]
    lines += changes.freed_lines()
    if len(held) == 1 and len(lines + remarks) < 3:
        sample = findings.sample(found, found.tables[0], play.tables)
        purpose = "roll it"
        if remarks:
            lines.insert(0, f"Sample roll: {sample}")
        elif did == "Imported":
            purpose = f"roll it (sample: {shorten(sample, 30)})"
        reply = Reply("\n".join([f"{did} {what}", *lines, *remarks]))
        reply.offers = [Offer(line_for(play, "table", held[0]), purpose)]
        return reply
    to_check = findings.sections(found, problems)
    sections = [
        [*findings.summary(found, problems, play.tables), *lines],
        *([f"# {heading}", *_first_few(each)] for heading, each in to_check.items()),
        ["# Credit", *filter(None, dict.fromkeys(table.credit for table in held))],
        ["# Tables", *(f" {_summary(table)}" for table in held)],
    ]
    text = "\n\n".join(
        "\n".join(section) for section in sections if section not in ([], ["# Credit"])
    )
    reply = shown(Page(f"{did} {what}", text))
    reply.offers = [Offer("/tables", "browse them")]
    return reply


def _first_few(remarks: list[str]) -> list[str]:
    if len(remarks) <= _MOST_REMARKS:
        return remarks
    more = f"and {len(remarks) - _MOST_REMARKS:,} more, which soloterm tables FILE lists"
    return [*remarks[:_MOST_REMARKS], more]


def _summary(table: Table) -> str:
    return f"{table.full_name} · {table.dice} · {counted(len(table.rows), 'row')}"


class NewArgs(Args):
    name: Annotated[str, Name(limit=120)] = ""


@action("newtable", example="/newtable Road", writes=False)
def new_table(play: Play, args: NewArgs) -> Reply:
    """Type or paste a table, in any format that /import reads."""
    title = f"{args.name or 'New table'}: a row on each line, such as “1-3 Rain”, or paste a table"
    editor = Editor(title, "", "savetable", {"name": args.name})
    return Reply("In a script, use /savetable Name: one row; another", show=editor)


class EditArgs(Args):
    name: Annotated[str, Name(choices=table_names, limit=400)] = ""


@action("edittable", example="/edittable Weather", writes=False)
def edit_table(play: Play, args: EditArgs) -> Reply:
    """Edit a table. Editing a bundled one makes a copy of yours that stands in for it."""
    if not args.name:
        return browser(play, "Edit a table", "edittable", "edit")
    chosen = play.tables.choose(args.name).id
    table = need(play.tables, play.tables.stand_ins.get(chosen, chosen))
    title = f"Your own {table.name}" if Bundled().get(table.id) else table.full_name
    text = to_edit(table)
    return Reply(text, show=Editor(title, text, "savetable", {"replacing": table.id}, table.id))


class SaveArgs(Args):
    text: Annotated[str | None, Text(limit=MOST_BYTES)] = None
    name: Annotated[str, Option("NAME", limit=120)] = ""
    replacing: Annotated[str, Option("TABLE", table_names, limit=400)] = ""


@action("savetable", example="/savetable Road: mud; pilgrims; a toll")
def save_table(play: Play, args: SaveArgs) -> Reply:
    """Make a table in one line: its name, a colon, and rows between semicolons.

    With no text it opens the editor.
    """
    from soloterm.content.table_import.reading import read_text

    if args.text is None:
        if args.replacing:
            return edit_table(play, EditArgs(name=args.replacing))
        return new_table(play, NewArgs(name=args.name))
    text, name = args.text, args.name
    line = re.fullmatch(r"([^:;{\n]+):(.+)", text.strip())
    if line and not name:
        text = "\n".join([f"# {line[1]}", *line[2].split(";")])
    before = play.tables.choose(args.replacing) if args.replacing else None
    if before:
        before = need(play.tables, play.tables.stand_ins.get(before.id, before.id))
    taken = {name_key(own.name) for own in play.tables.own}
    unused = (f"Table {n}" for n in range(1, len(taken) + 2) if f"table {n}" not in taken)
    found = read_text(text, name or (before.name if before else next(unused)))
    built = found.sources[0].built
    if name and len(built) == 1:
        built[0].table = replace(built[0].table, name=name, aliases=(name,))
    if before:
        built[0].table = edited(before, built[0].table)
    for table in found.tables[1 if before else 0 :]:
        if name_key(table.name) in taken and not table.has_a_lasting_id:
            raise Refusal(
                f"You have a table called {table.name}. Give this one another name, "
                "or change that one with /edittable."
            )
    changes = TableChanges(play)
    first = changes.put(
        built[0].table, earlier=stored.keyed(play.db, before.id) if before else None
    )
    for table in found.tables[1:]:
        changes.put(table)
    also = _stand_in(play, before, first) if before and Bundled().get(before.id) else ""
    return _report(play, "Saved", found, changes, also)


class StandInArgs(Args):
    bundled: Annotated[str, Word(choices=bundled_names)]
    yours: Annotated[str, Name(choices=own_names, limit=400)] = ""


def _place(play: Play, args: StandInArgs) -> Table:
    return play.tables.meant(args.bundled, play.tables.bundled, "bundled table")


def _will_stand_in(play: Play, args: StandInArgs) -> str:
    bundled = _place(play, args)
    if not args.yours:
        stood_in = bundled.id in play.tables.stand_ins
        return f"Bring back the bundled {bundled.name}" if stood_in else "Now name a table of yours"
    fitted = stand_in(bundled, own_table(play, args.yours))
    return f"Roll your {fitted.name} on {fitted.dice} in place of {bundled.full_name}"


@action("standin", example="/standin Weather Road", preview=_will_stand_in)
def stand_in_for(play: Play, args: StandInArgs) -> Reply:
    """Put a table of yours in the place of a bundled one; name none to bring that back.

    Where the rules act on the rows, yours needs the same ranges, or as many rows in the same order.
    """
    bundled = _place(play, args)
    if args.yours:
        namesakes = [t for t in play.tables.bundled if t.name == bundled.name and t is not bundled]
        also = "".join(f"\nFor {t.full_name}, name {t.id} instead." for t in namesakes)
        return Reply(_stand_in(play, bundled, own_table(play, args.yours)) + also)
    if bundled.id not in play.tables.stand_ins:
        raise Refusal(f"Nothing stands in for {bundled.name}. Name a table of yours after it.")
    stored.set_stand_in(play.db, bundled.id, None)
    return Reply(f"The bundled {bundled.name} is back in its place.")


def _stand_in(play: Play, bundled: Table, mine: Table) -> str:
    fitted = stand_in(bundled, mine)
    stored.set_stand_in(play.db, bundled.id, mine.id)
    return f"Your {mine.name} stands in for {bundled.full_name}, rolled on {fitted.dice}."
