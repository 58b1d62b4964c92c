"""Campaigns that play by a Datasworn book: Saltmarsh, which is ours, or a published one."""

from functools import cache
from pathlib import Path

from soloterm import folders
from soloterm.features.ironsworn.models import book_library
from soloterm.game import Game
from tests.support.home import temporary_home
from tests.support.samples import sample

SALTMARSH = Path(__file__).resolve().parents[1] / "features" / "ironsworn" / "saltmarsh.json"
HERO = "/hero Kira edge:3 heart:2 iron:2 shadow:1 wits:1"


def published(name):
    """A file such as `starforged-0.2.0`. The test is skipped without it."""
    return sample(f"datasworn/{name}.json")


def _importing(path, files):
    game = Game.create(path, "Iron", "ironsworn", seed=1)
    for file in files:
        game.play(f"/import {file}")
    return game


@cache
def _imported_once(files):
    """The bytes of a campaign that has imported these books, and of each copy in the library."""
    with temporary_home() as home:
        _importing(home / "iron.solo", files).close()
        kept = {book.path.name: book.path.read_bytes() for book in book_library.every()}
        return (home / "iron.solo").read_bytes(), kept


def campaign(folder, *files, hero=HERO):
    """A campaign under `ironsworn`, with these books and a hero."""
    path = folder / "iron.solo"
    never_change = files and all(
        f == SALTMARSH or Path(f).parent.name == "datasworn" for f in files
    )
    if never_change and not folders.data().exists():
        contents, kept = _imported_once(files)
        path.write_bytes(contents)
        (books := folders.data() / "books").mkdir(parents=True)
        for name, book in kept.items():
            (books / name).write_bytes(book)
        game = Game.open(path, seed=1)
    else:
        game = _importing(path, files)
    if hero:
        game.play(hero)
    return game
