"""Ready ways to begin: the openings, the bundled books, and the demo campaign."""

from dataclasses import dataclass
from functools import cache

from soloterm.content.data_files import DATA, read_data
from soloterm.content.presets import presets


@dataclass(frozen=True, slots=True)
class Opening:
    """A way to start a campaign without a blank page. Each question is a line of play."""

    id: str
    title: str
    genre: str
    premise: str
    goal: str
    questions: tuple[str, ...]
    folder: str
    """Of `data/`. Named as a preset, it makes this opening that game's own."""


@cache
def openings() -> dict[str, Opening]:
    """Every bundled opening, by id."""
    return {
        name: Opening(
            id=name, folder=path.parent.name, **{**fields, "questions": tuple(fields["questions"])}
        )
        for path in sorted(DATA.glob("*/openings.toml"))
        for name, fields in read_data(f"{path.parent.name}/{path.name}")["openings"].items()
    }


def openings_for(rules: str) -> list[Opening]:
    """Those to list: the game's own if it has any, or else those that belong to no game."""
    own = [each for each in openings().values() if each.folder == rules]
    return own or [each for each in openings().values() if each.folder not in presets()]


@dataclass(frozen=True, slots=True)
class ReadyBook:
    """An adventure or a journaling game in `data/books/`, and the preset that suits it."""

    title: str
    file: str
    kind: str
    rules: str
    about: str


@cache
def ready_books() -> tuple[ReadyBook, ...]:
    return tuple(ReadyBook(**fields) for fields in read_data("books/books.toml")["books"])


@dataclass(frozen=True, slots=True)
class Demo:
    title: str
    rules: str
    seed: int
    parts: dict[str, list[str]]


def demo() -> Demo:
    fields = read_data("soloterm/demo.toml")["demo"]
    parts = {name: lines.splitlines() for name, lines in fields["parts"].items()}
    return Demo(**{**fields, "parts": parts})
