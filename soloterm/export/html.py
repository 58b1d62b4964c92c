"""The campaign as a book: one HTML file, with no script and nothing to fetch."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from importlib.resources import files

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from soloterm.export.book import Book, fight_heading, standing
from soloterm.export.contents import Chapter, Passage, with_marks
from soloterm.rules.features import feature_of
from soloterm.rules.text import counted
from soloterm.store.models.journal import GENERATED, Part
from soloterm.story.party.views.changes import Change


def _date_in_words(day: str) -> str:
    with suppress(ValueError):
        when = date.fromisoformat(day)
        return f"{when.day} {when:%B %Y}"
    return day


_IN_THE_STORY = ("track", "condition", "asset")
"""The aspects whose changes are events, such as a vow that is sworn. The rest is bookkeeping."""


def _told_changes(book: Book, changes: list[Change]) -> list[str]:
    return [each.line for each in book.without_set_up(changes) if each.aspect in _IN_THE_STORY]


def _bookkeeping(book: Book, chapter: Chapter) -> str:
    changes = book.without_set_up(chapter.changes)
    return "\n".join(each.line for each in changes if each.aspect not in _IN_THE_STORY)


def _run_in(passage: Passage) -> str:
    """An entry's detail, where the short lines that the app wrote make one paragraph."""
    if passage.kind == "text":
        return passage.detail
    return re.sub(
        r"(.)\n(?=\w)", lambda end: end[1] + (" " if end[1] in ".!?" else " · "), passage.detail
    )


def _introduction(book: Book, passage: Passage) -> list[tuple[str, str]] | None:
    """For the entry that generated a hero, the fields that describe them. Otherwise None."""
    if passage.kind != GENERATED or passage.answer not in book.hero_subjects:
        return None
    return book.fields_of(passage.answer)


def write(book: Book) -> Iterator[str]:
    def added(macro: str) -> list[str]:
        """What the features' templates put at one place in the book, in the features' order."""
        return [getattr(each, macro)() for each in feature_macros if hasattr(each, macro)]

    owners = {feature_of(pages.__module__): pages for pages in book.features}
    packages = ["soloterm", *(feature.package for feature in owners if feature)]
    folders = [str(files(package) / "export" / "templates") for package in packages]
    templates = Environment(
        loader=FileSystemLoader(folders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    days = sorted({passage.day for chapter in book.chapters for passage in chapter.passages} - {""})
    # As globals, these are known to the macros that the parts of the book import too.
    templates.globals.update(
        book=book,
        played=" to ".join(map(_date_in_words, dict.fromkeys(days[:1] + days[-1:]))),
        Part=Part,
        run_in=_run_in,
        told_changes=partial(_told_changes, book),
        bookkeeping=partial(_bookkeeping, book),
        introduction=partial(_introduction, book),
        counted=counted,
        with_marks=with_marks,
        standing=standing,
        fight_heading=fight_heading,
        added=added,
    )
    feature_macros = [
        templates.get_template(f"{feature.name}.html").make_module({"pages": pages})
        for feature, pages in owners.items()
        if feature and f"{feature.name}.html" in templates.list_templates()
    ]
    pieces = templates.get_template("book.html").stream()
    pieces.enable_buffering(1000)
    return pieces
