"""What /generate rolls from the books in play, and what it offers afterwards."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

from soloterm.engine.play import Play
from soloterm.engine.registry import rereading
from soloterm.engine.reply import Offer
from soloterm.engine.table_catalogue import TableCatalogue
from soloterm.features.ironsworn.commands import plays_ironsworn
from soloterm.features.ironsworn.commands.game_rules import ByTheBook
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules.book import Books
from soloterm.features.ironsworn.rules.book_text import linked_ids, without_markup
from soloterm.features.ironsworn.rules.worlds import REGION, ROW, Worlds, place_now, slug, worlds_of
from soloterm.importers.tables.markup import datasworn_table
from soloterm.rules.dice.notation import parse
from soloterm.rules.features import Hook
from soloterm.rules.games.generator_schema import Generator
from soloterm.rules.games.generators import head
from soloterm.rules.names import quoted
from soloterm.rules.tables.model import Table
from soloterm.rules.tables.rolling import Drawn, draw, need, read
from soloterm.rules.tables.templates import links_in, parts_of
from soloterm.store.campaign import Db
from soloterm.store.models import settings
from soloterm.store.models.features_in_use import features_in_use
from soloterm.store.models.fields import last_value
from soloterm.story.generators.catalogue import GENERATORS
from soloterm.story.generators.making import FOLLOW_UPS, OWN_ROLLS, Made

REGION_HERE: Hook[Callable[[Db], str]] = Hook("commands")
"""The region where the heroes are, such as `Outlands`, if a map says so."""

_BUILT: WeakKeyDictionary[Books, Worlds] = WeakKeyDictionary()
_LONGEST_NOTE = 140
_TRIES = 20


def worlds(db: Db) -> Worlds:
    books = in_use(db)
    if books not in _BUILT:
        _BUILT.clear()
        _BUILT[books] = worlds_of(books, TableCatalogue(db))
    return _BUILT[books]


def region_in_play(db: Db) -> str:
    """The map's region, or else that of the last thing that was given one."""
    on_maps = (find(db) for find in REGION_HERE.of(features_in_use(db)))
    return (next(filter(None, on_maps), "") or last_value(db, REGION)).title()


@GENERATORS.add
def _from_the_books(db: Db) -> dict[str, Generator]:
    if settings.setting(db, "rules") != "ironsworn" or not in_use(db):
        return {}
    return worlds(db).in_region(region_in_play(db))


@rereading("generate")
def _a_sector(play: Play, words: str) -> str | None:
    """A sector is a chart, which /sector rolls."""
    asked = re.fullmatch(r"(?i)(?:an? |new )*sector( .*)?", words.strip())
    return f"/sector{asked[1] or ''}" if asked and plays_ironsworn(play) else None


@OWN_ROLLS.add
def _by_the_book(play: Play, name: str) -> str | None:
    """Roll a book's table for a field, with the row's note and the cursed die."""
    table_id = name.removeprefix(ROW)
    if not (plays_ironsworn(play) and datasworn_table(table_id)):
        return None
    table = need(play.tables, table_id)
    if name.startswith(ROW):
        drawn = _row_alone(play, table)
    else:
        drawn = ByTheBook(play).with_the_cursed_die(table, draw(play.tables, table.id, play.dice))
    words = " ".join(drawn.text.replace("Roll twice: ", "").replace(" (roll twice)", "").split())
    if drawn.id == "cursed":
        return f"{words} — cursed"
    play.offers.extend(each for each in _linked(play, table, drawn) if each not in play.offers)
    note = "; ".join(line.removeprefix("• ") for line in without_markup(drawn.note).splitlines())
    return f"{words} — {note}" if 0 < len(note) <= _LONGEST_NOTE else words


def _row_alone(play: Play, table: Table) -> Drawn:
    """A row's own words. A row that only says to roll twice is rolled again."""
    for _ in range(_TRIES):
        total = parse(table.dice).roll(play.dice, table.name).total
        for row in table.matching(total):
            if all(each.target for each in links_in(parts_of(row.template or ""))):
                return Drawn(total, without_markup(row.text), note=row.note)
    return read(play.tables, table.id, total, play.dice)


def _linked(play: Play, table: Table, drawn: Drawn) -> Iterator[Offer]:
    """Offer the things that a row links to, such as the vault that a planet hides."""
    known = worlds(play.db)
    for row in table.matching(drawn.total):
        for target in linked_ids(row.text):
            at = place_now(target)
            kind = known.by_collection.get(at)
            if kind and not place_now(table.id).startswith(f"{at}/"):
                generator = known.generators[kind]
                where = generator.fields["location"].choices if kind == "vault" else ()
                given = [f"location:{slug(each)}" for each in where if each.lower() in row.text]
                line = " ".join(["/generate", kind, *given[:1]])
                yield Offer(line, f"roll the {(generator.title or kind).lower()}")


@FOLLOW_UPS.add
def _around_a_settlement(play: Play, made: Made) -> Iterator[Offer]:
    """A settlement by a planet offers that planet, and a vault near it shares its location."""
    location = head(made.fields.get("location", ""))
    for at, offer in enumerate(play.offers if "population" in made.fields else ()):
        if offer.line in ("/generate vault", "/generate derelict") and location:
            play.offers[at] = replace(offer, line=f"{offer.line} location:{slug(location)}")
    is_by_a_planet = "population" in made.fields and location in ("Planetside", "Orbital")
    if is_by_a_planet and plays_ironsworn(play) and "planet" in worlds(play.db).generators:
        settled = quoted(f"{location} settlement — {made.name}")
        line = f"/generate planet region:{made.fields[REGION].lower()} settlements:{settled}"
        yield Offer(line, f"roll {made.name}'s planet")
