"""Reads a file as a book, within the limits, or says why it cannot be one."""

import re
from pathlib import Path
from string import capwords

from soloterm.content.text_files import read_text_file
from soloterm.features.books.document import Book, Section
from soloterm.features.books.readers import markdown, pdf, plain_text
from soloterm.importers.journals.notes import note_from
from soloterm.rules.errors import Refusal
from soloterm.rules.progress import Progress, quietly
from soloterm.rules.text import clean, shorten

TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".text", "")
MOST_TEXT_BYTES = 10_000_000
MOST_PDF_BYTES = 1_000_000_000
MOST_SECTIONS = 20_000
_LONGEST_TITLE = 80
_NO_HEADINGS_IN_A_PDF = "A PDF needs bookmarks, or headings in larger or bold type."


def read_book(path: Path, progress: Progress = quietly) -> Book:
    """The book in a Markdown, text or PDF file. No refusal quotes the book's words."""
    name = clean(path.name)
    try:
        if not path.is_file():
            if path.exists():
                raise Refusal(f"A book is one file, and {name} is not. Name a file inside it.")
            raise Refusal(f"There is no file called {clean(str(path))}.")
        with path.open("rb") as file:
            is_a_pdf = path.suffix.lower() == ".pdf" or file.read(5) == b"%PDF-"
        if not is_a_pdf and path.suffix.lower() not in TEXT_SUFFIXES:
            raise Refusal(f"{name} is not Markdown, text or PDF. Save it as one of those.")
        size, most = path.stat().st_size, MOST_PDF_BYTES if is_a_pdf else MOST_TEXT_BYTES
        if size > most:
            raise Refusal(
                f"{name} is {size / 1e6:,.1f} MB, and a book of its kind may be "
                f"{most // 10**6:,} MB at most. Split it."
            )
        progress(f"Reading {shorten(name, 40)}", 0, 1)
        if is_a_pdf:
            return _finished(pdf.book_in(path, progress), _NO_HEADINGS_IN_A_PDF)
        return book_from(read_text_file(path), name)
    except OSError as error:
        raise Refusal(f"{name} cannot be read: {error.strerror}.") from None


def book_from(text: str, file: str) -> Book:
    """The book in some Markdown or plain text. `file` is the name of its file."""
    if "\0" in text:
        raise Refusal(f"{file} is not text. A book is read from Markdown, text or PDF.")
    note = note_from(text, file)
    has_hashes = len(re.findall(r"(?m)^#{1,6} \S", note.body)) > 1
    is_markdown = has_hashes or file.lower().endswith((".md", ".markdown"))
    sections = markdown.sections_in(note) if is_markdown else plain_text.sections_in(note.body)
    opening, *headed = sections
    title = note.title if note.title != note.name else ""
    is_over_all = headed and all(each.level > headed[0].level for each in headed[1:])
    is_a_title = not opening.paragraphs and (is_over_all or _stands_alone(headed))
    if not title and (is_a_title or (is_over_all and headed[0].level == 1)):
        title = headed[0].title
    how = (
        "Start each heading with #, as in “## Combat”."
        if is_markdown
        else "Put each heading on a line of its own, with an empty line above it."
    )
    return _finished(Book(title, sections, file), how)


def _stands_alone(headed: list[Section]) -> bool:
    """Whether the first heading has no text and no heading under it, as on a title page."""
    return len(headed) > 1 and not headed[0].paragraphs and headed[1].level <= headed[0].level


def _finished(book: Book, how_to_mend: str) -> Book:
    """Check a book whose first section holds whatever precedes its headings, and name it."""
    opening, *headed = book.sections
    if not headed and not opening.paragraphs:
        raise Refusal(f"{book.file} has no text in it.")
    if not any(section.paragraphs for section in headed):
        raise Refusal(f"{book.file} has no sections: no heading has text under it. {how_to_mend}")
    if len(headed) > MOST_SECTIONS:
        raise Refusal(
            f"{book.file} has {len(headed):,} sections, and a book may have {MOST_SECTIONS:,} at "
            "most. Split it."
        )
    stem = " ".join(re.sub(r"[-_]", " ", Path(book.file).stem).split()) or "Untitled"
    book.title = shorten(book.title or (capwords(stem) if stem.islower() else stem), _LONGEST_TITLE)
    for section in headed:
        section.title = shorten(section.title, 200)
    level = min(section.level for section in headed)
    first = Section(book.title, level, opening.paragraphs, opening.page)
    book.sections = [first, *headed] if opening.paragraphs else headed
    return book
