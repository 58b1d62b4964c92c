"""The formats on offer, and saving an export. A format's code is loaded only when it is used."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal

from soloterm.rules.errors import Refusal
from soloterm.rules.progress import Progress
from soloterm.rules.text import clean
from soloterm.store import parts
from soloterm.store.campaign import Db

Order = Literal["fields", "played"]
Files = dict[str, Iterable[str]]
"""The text of each file in pieces, by its path within a folder. A single file's path is empty."""


@dataclass(frozen=True, slots=True)
class Format:
    """One format. By default, its file or folder has the campaign's name and then `ending`."""

    summary: str
    ending: str
    story: bool = True
    folder: bool = False
    orders: tuple[Order, ...] = ("played",)

    def usual_name(self, stem: str, story: bool) -> str:
        return stem + ("-story" if story else "") + self.ending


FORMATS = {
    "html": Format("a book to read, print or share, in one file", ".html"),
    "markdown": Format("each scene in its five fields", ".md", orders=("fields", "played")),
    "lonelog": Format("Lonelog 1.7, which other solo tools read", ".lonelog.md", story=False),
    "obsidian": Format(
        "a folder of linked notes", " notes", folder=True, orders=("fields", "played")
    ),
    "json": Format(
        "everything, for scripts or for soloterm new --from",
        ".json",
        story=False,
        orders=("fields",),
    ),
}


def check_options(name: str, story: bool, order: str | None) -> None:
    """Refuse an option that this format does not have."""
    if story and not FORMATS[name].story:
        raise Refusal(
            f"{name} always holds the dice. Story only is for html, markdown or obsidian."
        )
    if order and order not in FORMATS[name].orders:
        raise Refusal(f"{name} has only one order. The choice is for markdown or obsidian.")


def render(db: Db, name: str, story: bool, progress: Progress, order: str | None = None) -> Files:
    """Each file of an export. Its pieces may be written as they are asked for, from `db`."""
    from soloterm.archive import dump
    from soloterm.export.book import Book

    if name == "json":
        return {"": dump.write(db, progress)}
    book = Book(db, story, progress, as_played=order == "played")
    written = import_module(f"soloterm.export.{name}").write(book)
    files = written if FORMATS[name].folder else {"": written}
    return {path: map(clean, pieces) for path, pieces in files.items()}


_DATABASE = b"SQLite format 3\0"


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise Refusal(f"Cannot write {path}: {error.filename} is not a folder.") from None
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None


def is_taken(path: Path, folder: bool) -> bool:
    """Whether writing here would replace something. Refuses a place that may never be written."""
    with _explained(path):
        if not path.exists():
            return False
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(_DATABASE)) == _DATABASE:
                    raise Refusal(f"{path} is a campaign, and an export never replaces one.")
        if not (path.is_dir() if folder else path.is_file()):
            raise Refusal(f"{path} is not a {'folder' if folder else 'file'}. Choose another name.")
        return not folder or any(path.iterdir())


def save(files: Files, path: Path, progress: Progress, campaign: Path) -> None:
    """Write each file whole or not at all. Anything else in a folder is left alone.

    A file that is replaced keeps its permissions, and a new one takes those of the `campaign`.
    """
    targets = {Path(os.path.realpath(path / name)): pieces for name, pieces in files.items()}
    for target in targets:
        is_taken(target, folder=False)
    for folder in {target.parent for target in targets}:
        parts.delete_abandoned(folder)
    for done, (target, pieces) in enumerate(targets.items()):
        if done and done % 100 == 0:
            progress("Saving", done, len(targets))
        draft = parts.beside(target)
        with _explained(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                parts.create(draft, like=target if target.exists() else campaign)
                with draft.open("w", encoding="utf-8", newline="") as file:
                    file.writelines(pieces)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    progress("Saving", len(targets), len(targets))
