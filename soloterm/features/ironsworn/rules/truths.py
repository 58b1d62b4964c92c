"""A world's truths: which a campaign chooses among, and how a chosen option reads."""

import re
from collections.abc import Sequence

from soloterm.features.ironsworn.rules.book import Book, Books
from soloterm.features.ironsworn.rules.book_text import without_markup
from soloterm.features.ironsworn.rules.schema import Truth, TruthOption
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw, need
from soloterm.rules.text import shorten

_OTHER_WORLDS = ("sundered_isles",)
"""Expansions whose truths stand in place of their ruleset's. Their files do not say so."""
_SUBTABLE = re.compile(r"\{\{table[^{}]*\}\}")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_SHORTEST_GIST, _LONGEST_GIST = 40, 160


def truths_of(books: Books, book: Book) -> list[Truth]:
    """One book's truths in the order of its pages. Some files list them by name."""
    standing = [truth for truth in book.section("truths") if truth.id in books.truths]
    return sorted(standing, key=lambda truth: truth.source.page or 0)


def world_books(books: Books) -> list[Book]:
    """The books whose truths make up this campaign's world."""
    is_elsewhere = any(book.id in _OTHER_WORLDS for book in books.books)
    return [book for book in books.books if not (is_elsewhere and book.id == book.ruleset)]


def world_truths(books: Books) -> list[Truth]:
    return [truth for book in world_books(books) for truth in truths_of(books, book)]


def roll_option(truth: Truth, dice: Dice) -> int:
    """The place of the option that the truth's dice give, from 0."""
    total = parse(truth.dice).roll(dice, truth.name).total
    reaching = [at for at, option in enumerate(truth.options) if (option.max or 0) >= total]
    # Classic's file gives two options of Mysticism the same faces, and leaves a gap before them.
    if places := [at for at in reaching if truth.options[at].holds(total)][-1:] or reaching:
        return places[0]
    raise Refusal(
        f"In the book, {truth.name} has no option for a roll of {total}. Choose one by its number."
    )


def roll_subtables(truth: Truth, option: TruthOption, tables: Tables, dice: Dice) -> list[str]:
    if option.table:
        total = parse(option.table.dice).roll(dice, f"{truth.name}, in detail").total
        return [without_markup(row.text) for row in option.table.rows if row.holds(total)][:1]
    return [draw(tables, table_id, dice).text for table_id in option.oracles]


def subtable_rows(option: TruthOption, tables: Tables) -> list[list[str]]:
    """What each of the option's subtables can give."""
    if option.table:
        return [[without_markup(row.text) for row in option.table.rows]]
    return [[row.text for row in need(tables, table_id).rows] for table_id in option.oracles]


def gist(option: TruthOption) -> str:
    """A short summary of the option. Classic has none, so its first sentences are used."""
    words = ""
    for sentence in _SENTENCE_END.split(without_markup(option.summary or option.description)):
        if len(words) < _SHORTEST_GIST:
            words = f"{words} {sentence}"
    return shorten(words, _LONGEST_GIST)


def whole_text(option: TruthOption, subtables: Sequence[str]) -> str:
    """The option in full, with these words where its subtables stand, or else after it."""
    waiting = list(subtables)
    description = _SUBTABLE.sub(lambda _: waiting.pop(0) if waiting else "", option.description)
    starter = f"Quest starter: {option.quest_starter}" if option.quest_starter else ""
    parts = [option.summary, description, *waiting, starter]
    return "\n\n".join(without_markup(part) for part in parts if part)
