"""/import: a game, a journal, a book or tables. Each reader is loaded only when it is needed."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from soloterm.engine import paths
from soloterm.engine.arguments import Args, Option, Text
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Offer, Reply
from soloterm.features.importing.commands.foe_files import import_foes, is_a_bestiary
from soloterm.features.importing.commands.import_reports import report, report_books
from soloterm.importers import game_books
from soloterm.importers.game_content import GAME_CONTENT
from soloterm.rules.errors import Refusal
from soloterm.rules.text import MAX_TEXT, shorten
from soloterm.store import library
from soloterm.story.oracles.commands.games import import_game
from soloterm.story.tables.commands.storing import TableChanges

if TYPE_CHECKING:
    from soloterm.importers.tables.reading import Found


def _files_and_books(play: Play, typed: str) -> list[str]:
    from soloterm.importers.tables.formats import suffixes

    books = (key for game in game_books.every() for key in game.library_ids())
    return [*paths.completions(typed, suffixes()), *books]


def _library_book(path: Path) -> game_books.BookFile | None:
    """The library's book of this name, unless a file or a folder has the name."""
    is_a_name = len(path.parts) == 1 and not os.path.lexists(path)
    books = (game.in_library(path.name) for game in game_books.every() if is_a_name)
    return next(filter(None, books), None)


ReadAs = Literal[
    "journal", "tables", "foes", "5e", "rules", "adventure", "lonelog", "iron-vault", "notes"
]


class ImportArgs(Args):
    file: Annotated[str, Text(choices=_files_and_books, limit=4096)]
    library: Annotated[bool, Option()] = False
    read_as: ReadAs | None = Field(None, alias="as")
    preview: Annotated[bool | None, Option()] = None
    read: Annotated[str, Option("ANSWERS", limit=MAX_TEXT)] = ""
    edits: Literal["keep", "drop"] | None = None
    campaign: Annotated[str, Option()] = ""


def _will_import(play: Play, args: ImportArgs) -> str:
    path = paths.typed_path(args.file)
    if kept := _library_book(path):
        return f"Import {kept.title} from your library"
    if os.path.lexists(path):
        return f"Import {path.name or path}"
    return "Import a file or a folder of tables or notes  ·  Tab completes the path"


@action(
    "import", search="file load csv", example="/import tables.csv", slow=True, preview=_will_import
)
def import_tables(play: Play, args: ImportArgs) -> Reply:
    """Import a journal, or tables: Datasworn, Foundry, Markdown, CSV or plain text.

    Tables are kept in the campaign with their credit. Importing a file again updates its tables. A
    .toml file is a game of your own, with its oracles, tables and macros. library:yes also keeps
    what is imported for your other campaigns.

    If a table can be read in two ways, the screen asks you which, and a script is told which read:
    to add. The screen also asks before it replaces a table that you have edited. In a script, give
    edits:keep or edits:drop.

    A bestiary in CSV or Markdown becomes foes for /foe. as:foes reads them out of any such file.

    5e monsters, spells and items go into your library, and a 5e character sheet becomes a hero.
    They can be text, Markdown, 5e-database's JSON or Fantasy Statblocks' YAML. as:5e reads them out
    of any file.

    A Datasworn book also brings its moves, assets, truths and foes, and always goes into your
    library: /import starforged then brings it into another campaign.

    A journal (Lonelog, Iron Vault or Markdown notes) becomes scenes, cast and party, after any that
    are here. The screen first shows what was found; preview:yes does that for a script. as: says
    how to read the file, where the guess is wrong. campaign: chooses among those of a vault.
    """
    path, offers = paths.typed_path(args.file), list[Offer]()
    if path.suffix.lower() == ".solo" and path.is_file():
        raise Refusal(
            f"{path.name} is a campaign. Use /open to play it, or /merge if it is a copy."
        )
    is_for_others = bool(args.read or args.edits or args.campaign)
    if args.read_as in ("foes", "5e", "rules", "adventure") and is_for_others:
        raise Refusal(f"read:, edits: and campaign: are not for {args.read_as}. Leave them out.")
    for take in GAME_CONTENT.all() if not is_for_others else ():
        taken = take(play, path, args.read_as or "", bool(args.preview))
        if isinstance(taken, Reply):
            return taken
        offers += [taken] if taken else []
    if args.read_as in ("5e", "rules", "adventure"):
        raise Refusal(f"This copy of soloterm has no reader for as:{args.read_as}.")
    if args.read_as == "foes" or (not (args.read_as or is_for_others) and is_a_bestiary(path)):
        reply = import_foes(play, path, args.library, bool(args.preview))
    else:
        reply = _import_a_game_a_journal_or_tables(play, path, args)
    reply.offers = [*reply.offers, *offers]
    return reply


def _import_a_game_a_journal_or_tables(play: Play, path: Path, args: ImportArgs) -> Reply:
    from soloterm.importers.journal_writing import importing as journals
    from soloterm.importers.journals.formats import AJournal, Tables, journal_or_tables
    from soloterm.importers.journals.notes import read_notes
    from soloterm.importers.tables.reading import read_path

    is_a_journal = args.read_as not in (None, "tables") or bool(args.campaign)
    if args.campaign and args.read_as == "tables":
        raise Refusal("campaign: is only for a journal. Leave out campaign: or as:tables.")
    if is_a_journal and args.library:
        raise Refusal("A journal cannot be kept in the library. Leave out library:yes.")
    if is_a_journal and (args.read or args.edits):
        raise Refusal("read: and edits: are for tables, and not for a journal. Leave them out.")
    if path.suffix.lower() == ".toml" and not is_a_journal:
        if args.preview:
            raise Refusal("A game file has no preview. Import it: /undo takes it back.")
        if args.read:
            raise Refusal("A game file can be read in only one way. Leave out read:")
        return import_game(play, path, args.library, drop_edits=args.edits == "drop")
    doing = f"Importing {shorten(path.name, 40)}"
    kept = _library_book(path)

    def reading(_: str, done: int, total: int) -> None:
        play.progress(doing, 80 * done // max(total, 1), 100)

    reading("", 0, 1)
    given: AJournal | Tables
    if is_a_journal:
        given = AJournal(read_notes(path, play.progress, args.campaign))
    elif args.read_as or args.library or args.read or args.edits or kept:
        given = Tables(read_path(kept.path if kept else path, reading, args.read))
    else:
        given = journal_or_tables(path, reading)
    if isinstance(given, AJournal):
        preview = play.on_screen if args.preview is None else args.preview
        return journals.import_journal(play, path, given, args.read_as or "journal", preview)
    given.found.answered()
    if args.preview:
        reply = journals.preview_tables(path, given.found, args.read)
    else:
        reply = _put_tables(play, args, given.found, doing)
    return journals.offering_a_journal(reply, path) if given.may_be_a_journal else reply


def _put_tables(play: Play, args: ImportArgs, found: "Found", doing: str) -> Reply:
    path = paths.typed_path(args.file)
    kept = _library_book(path)
    changes = TableChanges(play, drop_edits=args.edits == "drop")
    for done, source in enumerate(found.sources, 1):
        if not source.book:
            changes.put_file(source.path or path, source.tables)
        play.progress(doing, 80 + 15 * done // len(found.sources), 100)
    games = game_books.every()
    of_books = [line for game in games for line in game.put(play, found.sources, changes)]
    if args.edits is None:
        changes.ask_about_edits()
    if args.library:
        library.keep(changes.rows_put())
    also = "Kept in your library too." if args.library else ""
    if not of_books:
        return report(play, "Imported", found, changes, also)
    after = [game.after_import(play, [] if kept else found.sources) for game in games]
    reply = report_books(play, found, [*of_books, *(r.text for r in after), also, *changes.remarks])
    reply.offers = [offer for each in after for offer in each.offers]
    return reply
