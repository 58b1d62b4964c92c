"""The books in the player's library. Each is a file, and no campaign depends on one.

A file has two lines of JSON: a short label, and then the book. So listing the books is quick.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from soloterm import folders
from soloterm.features.books.document import Book, Use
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

    @property
    def key(self) -> str:
        return name_key(self.title)


def _folder() -> Path:
    return folders.data() / "shelf"


def _path(title: str) -> Path:
    return _folder() / f"{sha256(name_key(title).encode()).hexdigest()[:16]}.jsonl"


def keep(book: Book, use: Use) -> Label:
    """Put a book in the library, in place of any with its title. It is kept whole or not at all."""
    label, path = Label(book.title, use, book.file, len(book.sections), book.pages), _path(book.key)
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


@lru_cache(maxsize=512)
def _label(path: Path, *_version: int) -> Label:
    with path.open("rb") as file:
        return from_json(Label, file.readline().decode())


@lru_cache(maxsize=512)
def _book(path: Path, *_version: int) -> Book:
    return from_json(Book, path.read_bytes().partition(b"\n")[2].decode())
