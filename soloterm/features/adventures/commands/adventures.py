"""Bringing an adventure in, starting it, and putting it away."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from soloterm.content.openings import ready_books
from soloterm.engine.arguments import Args, Name, Option
from soloterm.engine.play import Play
from soloterm.engine.registry import action, instead_of, topic
from soloterm.engine.reply import Item, Listing, Offer, Reply, ShowMap, shown
from soloterm.features.adventures.commands.showing import (
    Reading,
    book_called,
    is_playing,
    outline_for,
)
from soloterm.features.adventures.commands.walking import TOWER
from soloterm.features.adventures.rules.leads import tower_size, track_dice
from soloterm.features.adventures.rules.parts import (
    adventures_in,
    has_keyed_headings,
    is_for_playing,
    outline_of,
    plain_title,
)
from soloterm.features.adventures.views import ADVENTURES, Adventure, adventures, way_walked
from soloterm.features.books import shelf
from soloterm.features.books.document import Book
from soloterm.importers.game_content import GAME_CONTENT
from soloterm.rules.errors import Ambiguous, Choice, Refusal
from soloterm.rules.names import choose, quoted
from soloterm.rules.progress import Progress, quietly
from soloterm.rules.text import clean, counted, shorten
from soloterm.store import named_rows
from soloterm.store.models import journal
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party
from soloterm.story.fights.commands.foes import surroundings
from soloterm.story.scenes.commands.scenes import open_scene

if TYPE_CHECKING:
    from soloterm.importers.journals.notes import Notes

_KINDS = {
    "module": ("an adventure", "part"),
    "gamebook": ("a gamebook", "passage"),
    "prompts": ("a book of prompts", "prompt"),
    "cards": ("a book of prompts for a deck of cards", "prompt"),
}
_NOTES_JUDGED = 150
_YOUR_OWN = "Import an adventure, a gamebook or a journaling game from Markdown, text or PDF."
_READINGS = (
    Choice("An adventure to play", "as", "adventure", "Each part is hidden until you enter it."),
    Choice("A book to look up", "as", "rules", "/lookup searches all of it."),
    Choice("A journal of my own play", "as", "journal", "All of it is shown, as scenes."),
    Choice("Tables to roll on", "as", "tables", "Only its tables and lists are kept."),
)


def _read(path: Path, progress: Progress = quietly) -> Book:
    """The book in a file, or in a folder that has a note for each chapter or room."""
    from soloterm.features.books.readers.reading import book_from, read_book
    from soloterm.importers.journals.notes import read_notes

    if not os.path.isdir(path):  # noqa: PTH112
        return read_book(path, progress)
    notes = read_notes(path, progress)
    return book_from(_joined(notes), f"{clean(notes.name)}.md")


def _joined(notes: "Notes", most: int | None = None) -> str:
    """The notes as one Markdown text, in which each has a heading."""
    bodies = [(note.title, note.body.strip()) for note in notes.notes[:most]]
    return "\n\n".join(b if b.startswith("# ") else f"# {title}\n\n{b}" for title, b in bodies)


def _looks_like_an_adventure(path: Path) -> bool:
    """A large folder is judged by its first notes, since making a book of a whole vault is slow."""
    from soloterm.features.books.readers.reading import book_from
    from soloterm.importers.journals.formats import recognised
    from soloterm.importers.journals.notes import read_notes

    with suppress(Refusal, OSError, ValueError):  # the other readers have words for each fault
        if not path.is_dir() and path.suffix.lower() not in (".md", ".markdown", ".txt"):
            return False
        notes = read_notes(path)
        book = book_from(_joined(notes, _NOTES_JUDGED), "a.md") if path.is_dir() else _read(path)
        return is_for_playing(book) and recognised(notes) in (None, "notes")
    return False


@GAME_CONTENT.add
def _import_an_adventure(play: Play, path: Path, read_as: str, preview: bool) -> Reply | None:
    if not read_as and _looks_like_an_adventure(path):
        name = shorten(path.name, 30)
        raise Ambiguous(f"{name} looks like an adventure. What is it to you?", _READINGS)
    if read_as != "adventure":
        return None
    book = _read(path, play.progress)
    if book.is_scattered and not has_keyed_headings(book.sections):
        raise Refusal(
            f"{book.file} has its text scattered over a map, with no numbered headings, so its "
            "parts cannot be told apart and hidden. as:rules keeps it for /lookup."
        )
    namesake = next((each for each in shelf.labels() if each.key == book.key), None)
    if namesake and (namesake.file, namesake.use) != (book.file, "adventure"):
        book.title += f" ({'adventure' if namesake.use == 'rules' else book.file})"
    chapters = list(adventures_in(book))
    outline = outline_of(book, chapters[0] if len(chapters) == 1 else "")
    kind, part = _KINDS[outline.kind]
    size = counted(len(outline.with_role("play", "ending")) or len(outline.parts), part)
    what = f"{book.title} is {kind}, with {size} to play."
    if chapters:
        which = f"an adventure, {chapters[0]}" if len(chapters) == 1 else "several adventures"
        what = f"{book.title} holds {which}."
    if preview:
        keep = Offer(f"/import {quoted(str(path))} as:adventure", "keep it")
        return Reply("\n".join([f"{what} Nothing is kept yet.", *book.remarks]), offers=[keep])
    shelf.keep(book, "adventure", chapters)
    said = f"{what} It is in your library, and each {part} is hidden until you reach it."
    title = chapters[0] if len(chapters) == 1 else book.title
    start = Offer(f"/adventure {quoted(book.title)}", f"play {shorten(title, 40)}")
    offers = [start]
    if chapters and all(each.file != book.file for each in shelf.labels("rules")):
        rest = f"/import {quoted(str(path))} as:rules"
        offers.append(Offer(rest, "keep the rest of the book for /lookup"))
    return Reply("\n".join([said, *book.remarks]), offers=offers)


@dataclass(frozen=True)
class _Playable:
    title: str
    book: str
    about: str = ""
    is_waiting: bool = False
    """The player has brought it in or begun it, and has not finished it."""


def _playable(play: Play) -> list[_Playable]:
    """The adventures that have been begun, then the library's, and then soloterm's own."""
    every = [
        _Playable(a.title, a.book, "You have played it to an end.")
        if a.is_over
        else _Playable(a.title, a.book, f"You have got as far as {a.here.title}.", is_waiting=True)
        for a in adventures(play.db).begun.values()
    ]
    every += [
        _Playable(b.title, b.title, f"Not begun. It is from {b.file}.", is_waiting=True)
        for b in shelf.labels("adventure")
    ]
    every += [
        _Playable(b.title, b.title, f"{b.kind.capitalize()}. {b.about}") for b in ready_books()
    ]
    by_title: dict[str, _Playable] = {}
    for each in every:
        by_title.setdefault(each.title, each)
    return list(by_title.values())


class AdventureArgs(Args):
    name: Annotated[str, Name(choices=lambda play, _: [a.title for a in _playable(play)])] = ""
    chapter: Annotated[str, Option("TITLE")] = ""
    again: bool = False


def _meant(play: Play, args: AdventureArgs) -> _Playable | None:
    """With no name, the one adventure that the player can mean. None asks which."""
    every, kept = _playable(play), adventures(play.db)
    if not args.name:
        if kept.current and (args.again or args.chapter):
            return next(each for each in every if each.title == kept.current)
        waiting = [each for each in every if each.is_waiting]
        return waiting[0] if len(waiting) == 1 and not kept.current else None
    try:
        return choose(args.name, every, lambda each: each.title, "adventure")
    except Refusal:
        for label in shelf.labels("adventure"):
            for chapter in adventures_in(shelf.book(label.title)):
                if plain_title(args.name) in plain_title(chapter):
                    return _Playable(chapter, label.title)
        raise


def _chapter(meant: _Playable, typed: str) -> str:
    """The title of the chapter to play, or nothing for the whole book."""
    book = book_called(meant.book)
    if typed.lower() == "all":
        return ""
    if typed:
        titles = (each.title for each in book.sections)
        if found := next((t for t in titles if plain_title(t).startswith(plain_title(typed))), ""):
            return found
        raise Refusal(f"No chapter of {book.title} starts with “{shorten(typed)}”.", word=typed)
    if meant.title != meant.book:
        return meant.title
    chapters = list(adventures_in(book))
    if len(chapters) > 1:
        choices = [Choice(title, "chapter", title) for title in chapters]
        whole = Choice("The whole book, in its order", "chapter", "all")
        raise Ambiguous(f"Which adventure of {book.title}?", [*choices, whole])
    return "".join(chapters)


def _preview_adventure(play: Play, args: AdventureArgs) -> str:
    if (meant := _meant(play, args)) is None:
        return "Choose an adventure"
    begun = adventures(play.db).begun.get(meant.title)
    if begun and not (args.again or args.chapter):
        return f"Return to {begun.title} · at {begun.here.title}"
    return f"Start {meant.title}{' again' * args.again}"


@action(
    "adventure",
    also="adventures module gamebook",
    search="published journaling prompts scenario",
    example="/adventure Telling the Bees",
    preview=_preview_adventure,
)
def adventure(play: Play, args: AdventureArgs) -> Reply:
    """Start an adventure, a gamebook or a journaling game, or return to one.

    Two come with soloterm, and /import FILE as:adventure adds your own. again:yes starts from the
    beginning. chapter: plays one chapter of a larger book.
    """
    if (meant := _meant(play, args)) is None:
        items = [
            Item(each.title, detail=each.about, then=f"/adventure {quoted(each.title)}")
            for each in _playable(play)
        ]
        own = Item("One of my own", detail=_YOUR_OWN, then="/import as:adventure ")
        return shown(Listing("Adventures", [*items, own], "play"))
    if inside := surroundings(play).name:
        raise Refusal(f"The party is inside {inside}. /leave it first.")
    if Party.of(play.db).fight.live:
        raise Refusal("A fight is under way. /flee or /endfight ends it.")
    begun = adventures(play.db).begun
    is_known = meant.title in begun and not args.chapter
    chapter = begun[meant.title].chapter if is_known else _chapter(meant, args.chapter)
    title = chapter or meant.book
    if title in begun and not args.again:
        return _return_to(play, title)
    outline = outline_for(meant.book, chapter)
    if not outline.parts:
        raise Refusal(f"{title} has no text to play.")
    open_scene(play, title.replace("@", ""))
    dice = track_dice(outline.preface) if outline.kind == "prompts" else ""
    if outline.kind in ("prompts", "cards") and TOWER in outline.preface.lower():
        named_rows.named_or_new(play.db, Counter, TOWER).value = tower_size(outline.preface)
    started = Adventure(title, meant.book, outline.kind, chapter, dice=dice)
    return Reading(play, started).enter(outline.start)


def _return_to(play: Play, title: str) -> Reply:
    kept = ADVENTURES.get(play.db)
    assert kept
    adventure, is_open = kept.begun[title], kept.current == title
    kept.current = title
    ADVENTURES.set(play.db, kept)
    if adventure.is_over:
        again = Offer(f"/adventure {quoted(title)} again:yes", "play it again")
        return Reply(f"You have played {title} to an end.", offers=[again])
    if is_open:
        return Reply(f"You are playing {title}, at {adventure.here.title}.", pane="map")
    said = f"Back in {title}, at {adventure.here.title}."
    return play.record(journal.Part.TURN, said, kind="passage")


@instead_of("leave", when=is_playing, preview=lambda play, _: "Put the adventure away")
def leave(play: Play, _: Args) -> Reply:
    """Put the adventure away. /adventure returns to the same part."""
    reading = Reading(play)
    reading.kept.current, title = "", reading.adventure.title
    reading.save()
    if reading.adventure.is_over:
        return play.record(journal.Part.TURN, f"Here ends {title}.", kind="passage")
    return Reply(f"{title} is put away. /adventure returns to {reading.adventure.here.title}.")


@instead_of("map", when=is_playing)
def show_map(play: Play, _: Args) -> Reply:
    """Fill the screen with the way that you have walked through the adventure."""
    walked = Reading(play).adventure
    lines = [
        f"{stop.branch}{'●' if stop.is_here else '○'} {stop.part.title}"
        for stop in way_walked(walked)
    ]
    return Reply("\n".join([walked.title, *lines]), show=ShowMap("adventure"))


@topic("adventures")
def _help(_: Play) -> str:
    """Playing an adventure, a gamebook or a journaling game, with no spoilers."""
    return """\
soloterm can run a published adventure for you, and keeps each part hidden until you enter it. \
Two short works come with it, and /adventure lists them.

| /import FILE as:adventure  keeps a Markdown, text or PDF book
| /adventure NAME  starts it, or returns to it
| /go 3  enters a part, by its number or the start of its title
| /go  goes on to the next part, the next prompt or the next card
| /reveal  shows the referee's next paragraph, and all:yes shows the rest
| /loot  takes the treasure that the text has named
| /back  retraces a step
| /map  shows the way that you have walked
| /leave  puts the adventure away

# Adventures
When you enter a part, you see what the heroes would notice. Decide what they do, and then reveal \
the referee's text. The checks, foes, treasure, dice and other parts that it names become offers.

# Gamebooks
Each “turn to 212” is an offer. You can also type the number alone.

# Journaling games
/go rolls along numbered prompts, or draws a card where the prompts are cards. A prompt with \
several entries shows the next one on each visit. /go d10-d6 changes the dice, and /go +2 moves \
without them. /pull rolls the dice that stand in for a tower of blocks."""
