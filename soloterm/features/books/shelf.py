"""The books in the player's library. Each is a file, and no campaign depends on one.

A file has two lines of JSON: a short label, and then the book. So listing the books is quick.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from soloterm import folders
from soloterm.features.books.document import Book, Use
from soloterm.features.books.searching import searchable_name
from soloterm.rules.codec import from_json, to_json
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key


@dataclass(frozen=True, slots=True)
class Label:
    """What can be said of a book without opening it."""

    title: str
    use: Use
    file: str
    sections: int
    pages: int
    chapters: tuple[str, ...] = ()
    """The titles of the adventures in a book that also holds other things."""

    @property
    def key(self) -> str:
        return name_key(self.title)


def _folder() -> Path:
    return folders.data() / "shelf"


def _path(title: str) -> Path:
    return _folder() / f"{sha256(name_key(title).encode()).hexdigest()[:16]}.jsonl"


def keep(book: Book, use: Use, chapters: Sequence[str] = ()) -> Label:
    """Put a book in the library, in place of any with its title. It is kept whole or not at all."""
    label = Label(book.title, use, book.file, len(book.sections), book.pages, tuple(chapters))
    path = _path(book.key)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(f"{to_json(label)}\n{to_json(book)}\n".encode())
        unfinished.replace(path)
    except OSError as error:
        raise Refusal(f"The book cannot be saved in {path.parent}: {error.strerror}.") from None
    _label.cache_clear()
    _book.cache_clear()
    return label


def forget(title: str) -> None:
    try:
        _path(title).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"{_path(title)} cannot be removed: {error.strerror}.") from None


def labels(use: Use | None = None) -> list[Label]:
    """The library's books by title: all of them, or those that are kept for one use."""
    found = []
    for path in _folder().glob("*.jsonl"):
        with suppress(OSError, ValueError):
            seen = path.stat()
            found.append(_label(path, seen.st_mtime_ns, seen.st_size))
    return sorted((each for each in found if use in (None, each.use)), key=lambda each: each.key)


def book(title: str) -> Book:
    """The book of this title. The same object is given again until its file changes."""
    try:
        seen = _path(title).stat()
        return _book(_path(title), seen.st_mtime_ns, seen.st_size)
    except FileNotFoundError:
        raise Refusal(f"{title} is not in your library. Import its file again.") from None
    except (OSError, ValueError):
        raise Refusal(f"Your library's copy of {title} is damaged. Import it again.") from None


def adventure_chapters(rulebook: Book) -> list[int]:
    """The chapters of a rulebook that the player also keeps as adventures.

    A heading over the whole book is no chapter: to import all of it as rules is to ask to read it.
    """
    kept = labels("adventure")
    titles = {searchable_name(title) for each in kept for title in each.chapters or [each.title]}
    found = [n for n, (title, _, _) in enumerate(rulebook.index) if title in titles] if kept else []
    others = len(rulebook.sections) - 1
    return [n for n in found if n or len(list(rulebook.within(n))) < others]


def without_adventures(rulebook: Book) -> Book:
    hidden = {n for start in adventure_chapters(rulebook) for n in (start, *rulebook.within(start))}
    if not hidden:
        return rulebook
    kept = [n for n in range(len(rulebook.sections)) if n not in hidden]
    sections, index = [rulebook.sections[n] for n in kept], [rulebook.index[n] for n in kept]
    return replace(rulebook, sections=sections, index=index)


@lru_cache(maxsize=512)
def _label(path: Path, *_version: int) -> Label:
    with path.open("rb") as file:
        return from_json(Label, file.readline().decode())


@lru_cache(maxsize=512)
def _book(path: Path, *_version: int) -> Book:
    return from_json(Book, path.read_bytes().partition(b"\n")[2].decode())
