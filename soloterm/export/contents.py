"""What a book is made of, and how a feature adds its own pages to it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Protocol

from soloterm.rules.dice.source import Face
from soloterm.rules.emphasis import Mark, marks
from soloterm.rules.features import Hook
from soloterm.rules.records import Record
from soloterm.store.campaign import Db
from soloterm.store.models.journal import Part
from soloterm.story.party.views.changes import Change


@dataclass(eq=False, slots=True)
class Subject:
    """A thread or an element, with the scenes and the standing facts that link or name it."""

    anchor: str
    name: str
    kind: str
    status: str
    traits: list[str]
    note: str
    aliases: list[str] = field(default_factory=list)
    scenes: list["Chapter"] = field(default_factory=list)
    facts: list["Passage"] = field(default_factory=list)

    @property
    def label(self) -> str:
        return " · ".join(self.traits)


Words = list[tuple[str, Subject | None]]
"""A player's text in runs, each with the element that it links to, if any."""


def text_of(words: Words) -> str:
    """The text alone, without its links."""
    return "".join(text for text, _ in words)


def with_marks(words: Words) -> Iterator[tuple[str, Subject | None, Mark | None]]:
    """Split the runs so that each `*` or `**` of emphasis is its own run. Links are not split."""
    # A star in a linked name is hidden, so that it is never taken for emphasis.
    hidden = text_of([(text.replace("*", "x") if to else text, to) for text, to in words])
    ahead = deque(marks(hidden))
    start = 0
    for text, to in words:
        done = 0
        while ahead and ahead[0].start < start + len(text):
            mark = ahead.popleft()
            yield text[done : mark.start - start], to, None
            yield "*" * mark.stars, None, mark
            done = mark.end - start
        yield text[done:], to, None
        start += len(text)


@dataclass(slots=True)
class Passage:
    """One entry. It reads `text · working → answer — reading`, with `detail` beneath."""

    scene: int
    part: Part
    kind: str
    text: Words
    working: str
    answer: str
    reading: Words
    detail: str
    faces: list[Face]
    total: int | None
    retconned: int | None
    day: str
    record: Record | None
    changes: list[Change] = field(default_factory=list)
    """The changes to sheets and counters that came straight after it."""
    telling: Words = field(default_factory=list)
    """What a book says in place of `text`, where that is a fight's bare summary."""

    @property
    def log(self) -> str:
        """What stands beneath the entry in a book: a told fight's summary, and the detail."""
        summary = text_of(self.text) if self.telling and self.detail else ""
        return "\n".join(filter(None, [self.detail, summary]))

    @property
    def is_prose(self) -> bool:
        return not (self.working or self.answer or (self.record and self.record.is_action))

    @property
    def words(self) -> Words:
        """The entry in a sentence, without its dice."""
        said: Words = list(self.text)
        for mark, more in ((" → ", [(self.answer, None)]), (" — ", self.reading)):
            if text_of(list(more)):
                said += [(mark if said else "", None), *more]
        return said


@dataclass(eq=False, slots=True)
class Chapter:
    """A scene, with its entries in the order played."""

    number: int
    title: str
    objective: str
    day: str
    story_date: str
    """When it began in the story, if time was kept then. `day` is the real date."""
    passages: list[Passage] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    """All of its changes to sheets and counters, from the first to the last."""

    @property
    def opening_changes(self) -> list[Change]:
        return [change for change in self.changes if not change.after]

    @property
    def heading(self) -> str:
        return f"Scene {self.number}" + (f" — {self.title}" if self.title else "")

    def under(self, *parts: Part) -> list[Passage]:
        return [passage for passage in self.passages if passage.part in parts]


class Links(Protocol):
    """Writes Markdown with links, in a format that has them."""

    def link(self, subject: Subject, text: str) -> str: ...

    def section_link(self, anchor: str) -> str: ...

    def linked(self, text: str) -> str:
        """A player's text, with a link for each @ name."""


Place = Literal["lists", "maps", "end"]
"""Where a section stands: after the threads and the cast, among the maps, or last of all."""


@dataclass(frozen=True, slots=True)
class Section:
    """A part of the book that a feature writes, such as one map with its key."""

    place: Place
    anchor: str
    """Its id in the HTML, which is also how another section links to it."""
    title: str
    markdown: Callable[[Links], Iterable[str]]
    """Gives the blocks that stand under its heading."""
    lonelog: Callable[[], Iterable[str]]
    folder: str = ""
    """In Obsidian a map is a note of its own, in this folder."""


class FeaturePages:
    """What one feature adds to the readable formats. It adds nothing if it was never used.

    Its HTML, if any, is in its `export/templates/FEATURE.html`. That template knows this object
    as `pages`, and defines a macro for each `added("...")` of the book that it fills.
    """

    amending_kinds: ClassVar[tuple[str, ...]] = ()
    """Kinds of entry that change the last roll. A story gives that roll the new result instead."""
    describing_kinds: ClassVar[tuple[str, ...]] = ()
    """Kinds of entry whose detail describes the world, so that a story keeps it."""

    def __init__(self, db: Db, elements: dict[str, Subject]) -> None:
        """`elements` holds the book's elements by their uids."""

    def sections(self) -> Iterable[Section]:
        return ()

    def sheet(self, hero_name: str, lines: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """The labelled lines of a hero's sheet, with this feature's changes. Health is first."""
        return lines

    def lonelog_hero(self, hero_name: str) -> list[str]:
        """More values for a hero's tag."""
        return []

    def lonelog_entry(self, passage: Passage) -> list[str]:
        """The notation of an entry, if it has one of this feature's records."""
        return []


FEATURE_PAGES: Hook[type[FeaturePages]] = Hook("export")
