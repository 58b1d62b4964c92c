"""/lookup: one search over the player's rulebooks and a game's monsters, spells and moves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Annotated

from pydantic import Field

from soloterm.engine.arguments import Args, Option, Text
from soloterm.engine.lookups import LOOKUPS, Findable
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Item, Listing, Note, Offer, Page, Preview, Reply, shown
from soloterm.features.books import shelf
from soloterm.features.books.document import Book, Section
from soloterm.features.books.searching import Fit, Query, searchable, searchable_name
from soloterm.features.books.section_pages import dice_in, page_text
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, nearest, quoted
from soloterm.rules.text import shorten, single_spaced
from soloterm.story.tables.commands.tables import line_for

_MOST_FOUND = 40
_MOST_IN_THE_CONTENTS = 400
_MOST_CHARACTERS_BESIDE_THE_LIST = 2_500
_MOST_OFFERS = 9
_texts: dict[tuple[str, ...], list[str]] = {}
"""The words of the things that were last searched, under the list of their names."""


@dataclass(frozen=True, slots=True)
class _Place:
    """A section of a book."""

    book: Book
    index: int
    fit: Fit = Fit.NAME

    @property
    def section(self) -> Section:
        return self.book.sections[self.index]

    @property
    def name(self) -> str:
        return self.section.title

    @property
    def path(self) -> str:
        """The page and the book, and then the headings above the section."""
        above = [self.book.sections[each].title for each in self.book.above(self.index)]
        own = self.book.title.removesuffix(f" ({self.book.file})")
        chapters = " › ".join(title for title in above[-2:] if title != own)
        page = f"p. {self.section.page}" if self.section.page else ""
        return " · ".join(filter(None, [page, self.book.title, chapters]))

    def text(self, first: int = 0, most: int | None = None) -> str:
        """Its paragraphs from the `first` on, and then the sections inside it or their titles."""
        sections, parts = self.book.sections, ["…"] * bool(first)
        parts.append(page_text(self.section.paragraphs[first:]))
        inner = list(islice(self.book.within(self.index), 200))
        if _is_short(self.book, inner):
            parts += [f"# {sections[n].title}\n{page_text(sections[n].paragraphs)}" for n in inner]
        else:
            level = min(sections[n].level for n in inner)
            titles = [sections[n].title for n in inner if sections[n].level == level]
            parts.append(f"# In this part\n{' · '.join(titles)}")
        text = "\n\n".join(part.rstrip() for part in parts if part)
        return (
            text if most is None or len(text) <= most else f"{text[:most]}…\n\nEnter reads it all."
        )

    def sections_shown(self) -> list[Section]:
        inner = list(islice(self.book.within(self.index), 200))
        return [self.book.sections[n] for n in (self.index, *inner * _is_short(self.book, inner))]


def _is_short(book: Book, indexes: list[int]) -> bool:
    """Whether these sections can be read on one page with the section that holds them."""
    return len(indexes) <= 12 and sum(len(book.index[n][2]) for n in indexes) < 6_000


_Found = _Place | Findable


def _titles(_: Play, __: str) -> list[str]:
    return [label.title for label in shelf.labels("rules")]


class LookupArgs(Args):
    words: Annotated[str, Text(limit=200)] = ""
    book: Annotated[str, Option("BOOK", _titles), Field(alias="in")] = ""
    number: Annotated[int | None, Field(ge=1)] = None


def _books(play: Play, typed: str) -> tuple[list[Book], list[str]]:
    """The rulebooks to search, and a sentence for each one that cannot be read."""
    titles, books, faults = _titles(play, ""), [], []
    for title in [choose(typed, titles, str, "rulebook of yours")] if typed else titles:
        try:
            books.append(shelf.without_adventures(shelf.book(title)))
        except Refusal as refusal:
            faults.append(str(refusal))
    return books, faults


def _things(play: Play) -> list[Findable]:
    return [thing for listed in LOOKUPS.of(play.features) for thing in listed(play)]


def _search(play: Play, words: str, in_book: str) -> list[_Found]:
    """What fits the words, with the best first. With no words, the books' contents."""
    books, things = _books(play, in_book)[0], [] if in_book else _things(play)
    if not searchable(words).strip():
        return [] if words.strip() else [*_contents(books), *things[:_MOST_FOUND]]
    query = Query.of(words)
    ranked: list[tuple[Fit, float, int, int]] = []
    for number, thing in enumerate(things):
        if fit := query.fit_of_name(searchable_name(thing.name)):
            # Of two with one name, a book's section comes first unless it has almost no text.
            ranked.append((fit, (len(thing.name) + 2) * (fit > Fit.LABEL) - 0.2, -1, number))
    for which, book in enumerate(books):
        ranked += [(fit, order, which, index) for fit, order, index in query.in_book(book)]
    if not ranked:
        return _by_their_text(things, query)
    return [
        things[index] if which < 0 else _Place(books[which], index, fit)
        for fit, _, which, index in sorted(ranked)[:_MOST_FOUND]
    ]


def _by_their_text(things: list[Findable], query: Query) -> list[_Found]:
    """The things whose text has the words. It is read only once, and only if nothing else fits."""
    key = tuple(thing.name for thing in things)
    if key not in _texts:
        _texts.clear()
        _texts[key] = [searchable(f"{each.name} {each.written_out().detail}") for each in things]
    fitting = [(text, n) for n, text in enumerate(_texts[key]) if query.is_in(text)]
    fitting.sort(key=lambda each: (query.whole[:-1] not in each[0], len(each[0])))
    return [things[n] for _, n in fitting[:_MOST_FOUND]]


def _contents(books: list[Book]) -> Iterator[_Place]:
    """Each book's headings, as deep as there is room for."""
    for book in filter(lambda book: book.sections, books):
        room, levels = _MOST_IN_THE_CONTENTS // len(books), sorted(s.level for s in book.sections)
        too_deep = max(levels[room], levels[0] + 1) if room < len(levels) else levels[-1] + 1
        chosen = (n for n, section in enumerate(book.sections) if section.level < too_deep)
        yield from (_Place(book, index) for index in islice(chosen, room))


def _line(words: str, in_book: str, number: int | None = None) -> str:
    options = [f"in:{quoted(in_book)}"] * bool(in_book) + [f"number:{number}"] * bool(number)
    return " ".join(["/lookup", *searchable(words).split(), *options])


def _item(found: _Found, words: str, then: str = "") -> Item:
    """A row of the list. A section that fits by its text is shown from the paragraph that does."""
    if isinstance(found, Findable):
        item = found.written_out()
        heading = "" if item.detail.startswith("# ") else f"# {item.label}\n"
        return Item(item.label, item.note, heading + item.detail, then)
    first = 0
    if found.fit is Fit.LABEL or found.fit >= Fit.NAME_AND_TEXT:
        query, paragraphs = Query.of(words), enumerate(found.section.paragraphs)
        if found.fit is Fit.LABEL:
            is_label = query.other_forms.fullmatch
            fitting = (n for n, p in paragraphs if p.bold and is_label(searchable(p.bold[0])))
        else:
            fitting = (n for n, p in paragraphs if query.stems[0].strip() in p.text.lower())
        first = next(fitting, 0)
    text = found.text(first, _MOST_CHARACTERS_BESIDE_THE_LIST)
    return Item(found.name, found.path, f"# {found.name}\n{text}", then)


def _rows(in_book: str, play: Play, words: str) -> list[Item]:
    return _rows_of(_search(play, words, in_book), words, in_book)


def _rows_of(found: list[_Found], words: str, in_book: str) -> list[Item]:
    return [_item(each, words, _line(words, in_book, n)) for n, each in enumerate(found, 1)]


def _use_of(thing: Findable) -> list[Offer]:
    line = thing.written_out().then
    return [Offer(line, f"{thing.verb} {thing.name}")] if isinstance(line, str) else []


def _page(play: Play, found: _Found) -> Page:
    """The whole of what was found, with the lines that use it and roll its tables and dice."""
    if isinstance(found, Findable):
        item = found.written_out()
        title, offers = f"{item.label} · {item.note}", _use_of(found)
        text = words = item.detail.removeprefix(f"# {item.label}\n").lstrip("\n")
    else:
        title, text, shown_here = (
            f"{found.name} · {found.path}",
            found.text(),
            found.sections_shown(),
        )
        name = searchable_name(found.name)
        namesakes = (thing for thing in _things(play) if searchable_name(thing.name) == name)
        offers = [offer for thing in namesakes for offer in _use_of(thing)]
        offers += _table_offers(play, found.book, shown_here)
        words = "\n".join(section.text for section in shown_here)
    offers += [Offer(f"/roll {dice}", f"roll {dice}") for dice in dice_in(words)]
    return Page(title, text, choices=list(dict.fromkeys(offers))[:_MOST_OFFERS])


def _table_offers(play: Play, book: Book, sections: list[Section]) -> Iterator[Offer]:
    names = [name for section in sections for name in section.tables]
    own = {t.name: t for t in play.tables.own if t.group == book.title} if names else {}
    for name in names:
        if name in own:
            yield Offer(line_for(play, "table", own[name]), f"roll on {shorten(name, 30)}")
        else:
            yield Offer(f"/import {quoted(book.title)} as:rules", "bring in this book's tables")


def _nothing(play: Play, args: LookupArgs) -> str:
    books, faults = _books(play, args.book)
    names = [section.title for book in books for section in book.sections]
    names += [thing.name for thing in _things(play) if not args.book]
    if len(typed := searchable(args.words).rstrip()) > 5:  # words of the text that start as it does
        alike = re.compile(rf"{re.escape(typed[:4])}\w+").findall
        texts = (text for book in books for _, _, text in book.index)
        names += dict.fromkeys(word.strip() for text in texts for word in alike(text))
    names += dict.fromkeys(word for name in names for word in name.split() if len(word) > 3)
    if near := nearest(args.words, names, 80):
        advice = f"Did you mean {near}?"
    elif books or faults:
        advice = "/find searches your own story."
    else:
        advice = "/import FILE as:rules adds a book to search."
    return " ".join([f"Nothing matches “{shorten(args.words, 40)}”.", *faults, advice])


def _will_look_up(play: Play, args: LookupArgs) -> str | Preview:
    if not args.words:
        return "Search your rulebooks, and this game's monsters, spells, items and moves"
    found = _search(play, args.words, args.book)[(args.number or 1) - 1 :]
    if not found:
        raise Refusal(_nothing(play, args))
    best = _item(found[0], args.words)
    start = single_spaced(best.detail.partition("\n")[2].replace("\n| ", " ").replace("\n# ", " "))
    notes = [Note("Says", shorten(start.lstrip("…•| "), 300))] * bool(start)
    if others := [each.name for each in found[1:6]]:
        notes.append(Note("Also", " · ".join(others)))
    return Preview(best.label, f" · {best.note}", notes=notes)


@action(
    "lookup",
    also="ref srd",
    search="reference rulebook rules pdf spell monster",
    example="/lookup goblin",
    writes=False,
    preview=_will_look_up,
)
def lookup(play: Play, args: LookupArgs) -> Reply:
    """Search your rulebooks, and the game's monsters, spells, items and moves, all at once.

    It shows what fits best, with its book and page, and lists the rest. Enter opens one to read,
    and a number key then rolls its dice or its table. in: searches one book, and number: opens
    that row of the list. /import FILE as:rules adds a book.
    """
    found = _search(play, args.words, args.book)
    if not found:
        raise Refusal(_nothing(play, args))
    if (args.number or 1) > len(found):
        raise Refusal(f"The list ends at number {len(found)}.")
    page = _page(play, found[(args.number or 1) - 1])
    reply = shown(page)
    reply.offers = page.choices
    if args.number:
        return reply
    rows = _rows_of(found, args.words, args.book)
    books, faults = _books(play, args.book)
    title = " · ".join([f"Look up in {books[0].title}" if args.book else "Look up", *faults])
    listing = Listing(title, rows, "read", search=partial(_rows, args.book), typed=args.words)
    if not args.words:
        return shown(listing)
    others = [f"{n}. {row.label} · {row.note}" for n, row in enumerate(rows[1:8], 2)]
    reply.text += "\n\n" + "\n".join(["Also, with number:", *others]) if others else ""
    reply.show = listing
    return reply
