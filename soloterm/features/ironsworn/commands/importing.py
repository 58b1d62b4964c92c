"""Bringing Datasworn books into a campaign, and taking them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import offering
from soloterm.engine.reply import Offer, Reply
from soloterm.features.ironsworn.commands import plays_ironsworn
from soloterm.features.ironsworn.models import book_library, books
from soloterm.features.ironsworn.models.book_library import is_called
from soloterm.features.ironsworn.rules.book import Book
from soloterm.features.ironsworn.rules.hero import IronswornSheet
from soloterm.importers.game_books import GAME_BOOKS, BookFile
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either, quoted
from soloterm.rules.text import counted
from soloterm.store.models import journal
from soloterm.store.models.fights import Party
from soloterm.store.models.state import State
from soloterm.story.tables.commands.storing import TableChanges
from soloterm.story.tables.commands.tables import own_table

if TYPE_CHECKING:
    from soloterm.importers.tables.reading import Source

WHERE_TO_GET_ONE = "github.com/datasworn-community/official-content, folder generated-datasworn"
_NOUNS = {
    "moves": ("move", "moves"),
    "assets": ("asset", "assets"),
    "truths": ("truth", "truths"),
    "npcs": ("foe", "foes"),
    "rarities": ("rarity", "rarities"),
    "delve_sites": ("site", "sites"),
    "site_themes": ("site theme", "site themes"),
    "site_domains": ("site domain", "site domains"),
}


@dataclass(frozen=True)
class NewRuleset:
    """The uid of the journal's last entry when the ruleset came in, if it had any."""

    after: str


_NEW_RULESET = State("new-ruleset", NewRuleset, passing=True)


@dataclass(frozen=True)
class UnaskedRuleset:
    """The ruleset that the campaign took only because the library had no other."""

    id: str


_UNASKED_RULESET = State("unasked-ruleset", UnaskedRuleset, passing=True)
_MOST_PREPARATION = 50


def _last_entry(play: Play) -> str:
    return next((entry.uid for entry in journal.latest(play.db)), "")


def _ruleset(play: Play) -> Book | None:
    return next((book for book in books.in_use(play.db).books if book.id == book.ruleset), None)


def put_books(play: Play, sources: Sequence["Source"], changes: TableChanges) -> list[str]:
    """Store the books among these files, with their tables. Gives the lines of the report."""
    found = [(source, source.book) for source in sources if isinstance(source.book, Book)]
    rulesets = [book for _, book in found if book.id == book.ruleset]
    lines = _give_way(play, rulesets[0], changes) if len(rulesets) == 1 else []
    had_a_ruleset = _ruleset(play) is not None
    undecided = len(rulesets) > 1 and not had_a_ruleset
    for source, book in sorted(found, key=lambda pair: pair[1] not in rulesets):
        if undecided and plays_ironsworn(play):
            lines.append(f"{book.title} is in your library.")
            continue
        changes.put_book(book.id, source.path or Path(source.name), source.tables)
        obstacle = "" if undecided else _obstacle(play, book)
        tables = counted(len(source.built), "table")
        if undecided or obstacle:
            lines.append(f"Imported only the {tables} of {book.title}. {obstacle}".strip())
        else:
            books.keep(play.db, book.document)
            lines += _contents(book, tables)
        lines.append(_credit(book))
    if undecided:
        choices = either([f"/import {book.id}" for book in rulesets])
        lines.append(f"A campaign plays by one ruleset. Choose it: {choices}.")
    elif rulesets and not had_a_ruleset:
        _NEW_RULESET.set(play.db, NewRuleset(_last_entry(play)))
        if unused := [book.import_line for book in _unused_expansions(play)]:
            lines.append(f"Your library can add to it: {either(unused, 4, 200)}.")
    return lines


def _give_way(play: Play, chosen: Book, changes: TableChanges) -> list[str]:
    """Take out a ruleset that came from the library unasked, if nothing in play rests on it."""
    unasked, held = _UNASKED_RULESET.get(play.db), books.in_use(play.db).books
    if unasked is None:
        return []
    _UNASKED_RULESET.set(play.db, None)
    has_cards = any(hero.state[IronswornSheet].assets for hero in Party.of(play.db).heroes)
    if [book.id for book in held] != [unasked.id] or chosen.id == unasked.id or has_cards:
        return []
    entries = journal.latest(play.db, count=_MOST_PREPARATION)
    if len(entries) == _MOST_PREPARATION or any(e.kind in ("move", "truth") for e in entries):
        return []
    changes.remove_book(unasked.id)
    books.remove(play.db, unasked.id)
    return [f"{chosen.title} takes the place of {held[0].title}, which stays in your library."]


def _unused_expansions(play: Play) -> list[book_library.KeptBook]:
    held = {book.id for book in books.in_use(play.db).books}
    return [book for book in book_library.every() if book.ruleset in held and book.id not in held]


def _obstacle(play: Play, book: Book) -> str:
    """Why the campaign cannot play by this book, and what to do about it."""
    ruleset = _ruleset(play)
    if book.ruleset == (ruleset.id if ruleset else book.id):
        return ""
    if ruleset is None:
        return f"It needs the ruleset {book.ruleset}. Import that, then /import {book.id}."
    needs = "It is another ruleset" if book.id == book.ruleset else f"It needs {book.ruleset}"
    return (
        f"{needs}, and this campaign plays by {ruleset.title}, so its moves and assets stay out. "
        f"To swap: /droptable {quoted(ruleset.id)} file:yes, then /import {book.ruleset}."
    )


def _contents(book: Book, tables: str) -> list[str]:
    sizes = {key: len(book.section(key)) for key in _NOUNS}
    held = [counted(size, *_NOUNS[key]) for key, size in sizes.items() if size]
    skipped = [
        counted(count, *(f"malformed {noun}" for noun in _NOUNS[key]))
        for key, count in book.malformed.items()
    ]
    if book.atlas_entries:
        skipped.append(counted(book.atlas_entries, "atlas entry", "atlas entries"))
    lines = [f"Imported {book.title}: {', '.join([*held, tables])}."]
    return [*lines, f"Skipped: {', '.join(skipped)}."] if skipped else lines


def _credit(book: Book) -> str:
    from soloterm.importers.tables.building import one_line

    authors = ", ".join(one_line(author.name) for author in book.source.authors)
    licences = " and ".join(map(one_line, book.licences)) or "no stated licence"
    return f"By {authors or 'an unnamed author'}, under {licences}."


@GAME_BOOKS.add
class DataswornBooks:
    """What /import and /droptable do with books. Heroes keep their assets when a book goes."""

    put = staticmethod(put_books)

    def library_ids(self) -> list[str]:
        return [book.id for book in book_library.every()]

    def in_library(self, typed: str) -> BookFile | None:
        book = book_library.called(typed)
        return BookFile(book.title, book.path) if book else None

    def after_import(self, play: Play, new: Sequence["Source"]) -> Reply:
        lines = []
        for source in new:
            try:
                if isinstance(source.book, Book) and source.path:
                    book_library.keep(source.book.id, source.path)
            except OSError as error:
                lines.append(f"{source.name} could not be kept in your library: {error.strerror}.")
        offers = [
            Offer("/set rules ironsworn", "play by its rules"),
            Offer("/tables", "browse its tables"),
        ]
        return Reply("\n".join(lines), offers=[] if plays_ironsworn(play) else offers)

    def titles(self, play: Play) -> dict[str, str]:
        """This includes the books of which only tables remain."""
        titles = {table.book: table.book_name for table in play.tables.own if table.book}
        if books.any_kept(play.db):
            titles |= {book.id: book.title for book in books.in_use(play.db).books}
        return titles

    def to_remove(self, play: Play, typed: str) -> dict[str, str]:
        """A ruleset takes the expansions that need it along."""
        titles, kept = self.titles(play), books.in_use(play.db).books
        book_id = next((key for key in titles if is_called(typed, key, titles[key])), "")
        if not book_id:
            book_id = own_table(play, typed).book
            if not any(book.id == book_id for book in kept):
                return {}
        needing = sorted(book.id for book in kept if book.ruleset == book_id)
        return {key: titles[key] for key in [book_id, *needing]}

    def remove(self, play: Play, book_id: str) -> None:
        books.remove(play.db, book_id)


def bring_in_ruleset(play: Play, wanted: str = "") -> list[str]:
    """Give an Ironsworn campaign with no book the library's one ruleset, or say what it needs."""
    if not plays_ironsworn(play) or books.in_use(play.db):
        return []
    from soloterm.importers.tables.reading import read_path

    rulesets = [book for book in book_library.every() if book.is_a_ruleset]
    rulesets = [book for book in rulesets if wanted in ("", book.id)]
    if not rulesets:
        return [f"Its moves and assets need a Datasworn file: /import one from {WHERE_TO_GET_ONE}."]
    if len(rulesets) > 1:
        return [f"Choose its book: {either([book.import_line for book in rulesets])}."]
    try:
        found = read_path(rulesets[0].path)
    except Refusal as refusal:
        return [f"Your library's {rulesets[0].title} cannot be read. {refusal}"]
    lines = put_books(play, found.sources, TableChanges(play))
    if not wanted:
        _UNASKED_RULESET.set(play.db, UnaskedRuleset(rulesets[0].id))
    return lines


@offering(Rank.LAST_ROLL)
def _a_ruleset(play: Play) -> list[Offer]:
    if not plays_ironsworn(play) or books.in_use(play.db):
        return []
    rulesets = [book for book in book_library.every() if book.is_a_ruleset]
    offers = [Offer(book.import_line, f"play by {book.title}") for book in rulesets]
    hint = f"Get one at {WHERE_TO_GET_ONE}"
    return offers or [Offer("/import ", "import a Datasworn book", hint)]


@offering(Rank.BEGINNING)
def _expansions(play: Play) -> list[Offer]:
    """Offer the ruleset's expansions after it is imported, until the next journal entry."""
    new = _NEW_RULESET.get(play.db) if plays_ironsworn(play) else None
    if new is None or new.after != _last_entry(play):
        return []
    return [Offer(book.import_line, f"add {book.title}") for book in _unused_expansions(play)]
