"""The campaign as a folder of linked notes for Obsidian."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

import yaml
from pathvalidate import sanitize_filename

from soloterm.export.book import Book, fight_heading
from soloterm.export.contents import Chapter, Subject
from soloterm.export.markdown import Markdown, bullets, document, one_line, paragraphs
from soloterm.rules.names import name_key
from soloterm.rules.text import clean

_BREAKS_A_LINK = re.compile(r"[#|^:\[\]/\\*<>`$~]|%%+|==+")
_NAME_BYTES = 120


def front_matter(**fields: object) -> str:
    kept = {key: value for key, value in fields.items() if value}
    return f"---\n{yaml.safe_dump(kept, allow_unicode=True, sort_keys=False, width=10**6)}---"


class _Vault(Markdown):
    """Writes the notes. No two share a name, even across folders, so a link needs no path."""

    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self._taken: Counter[str] = Counter()
        self._dictionary = self._claim("World dictionary")
        self._home = self._claim(book.title)
        digits = max(2, len(str(len(book.chapters))))
        self._scenes = {
            chapter.number: self._claim(f"Scene {chapter.number:0{digits}} {chapter.title}")
            for chapter in book.chapters
        }
        self._subjects = {each: self._claim(each.name) for each in (*book.cast, *book.threads)}
        self._subjects |= {each: self._claim(each.name) for each in book.hero_subjects.values()}
        self._heroes = [self._subjects[each] for each in book.hero_subjects.values()]
        # Where two maps share a title, the earlier feature's note keeps it.
        added = (each for pages in book.features for each in pages.sections())
        self._maps = {each.anchor: self._claim(each.title) for each in added if each.folder}

    def _claim(self, name: str) -> str:
        """Reserve a note's name that is legal in a file name and a link, and not yet taken."""
        spaced = " ".join(_BREAKS_A_LINK.sub(" ", clean(name)).split())
        legal = str(sanitize_filename(spaced, platform="universal", max_len=_NAME_BYTES))
        stem = re.sub(r"\.(?=\w+$)", " ", " ".join(legal.split()).strip(". ")) or "Untitled"
        name = stem
        while name_key(name) in self._taken:
            self._taken[name_key(stem)] += 1
            name = f"{stem} ({self._taken[name_key(stem)]})"
        self._taken[name_key(name)] = 1
        return name

    def link(self, subject: Subject, text: str) -> str:
        note = self._subjects[subject]
        if text == note:
            return f"[[{note}]]"
        # A link's label cannot hold these marks, so such a name stays text, with a link after it.
        return (
            f"{one_line(text)} [[{note}|↗]]"
            if _BREAKS_A_LINK.search(text)
            else f"[[{note}|{text}]]"
        )

    def scene_link(self, number: int) -> str:
        note = self._scenes.get(number)
        return f"[[{note}|scene {number}]]" if note else f"scene {number}"

    def section_link(self, anchor: str) -> str:
        return f"[[{self._maps[anchor]}]]"

    def notes(self) -> Iterator[tuple[str, Iterable[str]]]:
        book = self.book
        yield self._home, self._contents()
        yield self._dictionary, ["# World dictionary", self.facts(book.facts)]
        for chapter in book.writing():
            yield f"Scenes/{self._scenes[chapter.number]}", self._scene(chapter)
        for subject in (*book.cast, *book.threads):
            folder = "Threads" if subject.kind == "thread" else "Elements"
            yield f"{folder}/{self._subjects[subject]}", self._subject(subject)
        for hero, subject in zip(book.heroes, book.hero_subjects.values(), strict=True):
            top = front_matter(aliases=subject.aliases, sheet=book.unseen_sheets[hero.name])
            sheet = [top, f"# {one_line(hero.name)}", self.hero(hero)]
            yield f"Heroes/{self._subjects[subject]}", [*sheet, *self._known(subject)]
        for section in book.sections("maps"):
            blocks = [f"# {one_line(section.title)}", *section.markdown(self)]
            yield f"{section.folder}/{self._maps[section.anchor]}", blocks

    def _contents(self) -> Iterator[str]:
        book = self.book
        yield front_matter(rules=book.rules, oracle_rules=book.oracle_rules)
        yield from (f"# {one_line(book.title)}", f"[[{self._dictionary}]]")
        yield from _links("Scenes", self._scenes.values())
        yield from _links("Threads", (self._subjects[thread] for thread in book.threads))
        yield from _links("Cast", (self._subjects[element] for element in book.cast))
        yield from _links("Heroes", self._heroes)
        for folder, maps in groupby(book.sections("maps"), lambda section: section.folder):
            yield from _links(folder, (self._maps[section.anchor] for section in maps))
        yield from self.due()
        yield from self.sections("lists")
        if book.counters:
            yield from ("## Counters and clocks", self.counters())
        if book.fight:
            yield from (f"## {fight_heading(book.fight)}", *self.fight())
        yield from self.sections("end")

    def _scene(self, chapter: Chapter) -> Iterator[str]:
        number = chapter.number
        yield front_matter(
            type="scene",
            scene=number,
            date=chapter.day,
            story_date=chapter.story_date,
            objective=chapter.objective,
        )
        yield f"# {one_line(chapter.heading)}"
        yield from self.scene(chapter)
        yield "---"
        if chapter.subjects:
            yield "In this scene: " + ", ".join(
                f"[[{self._subjects[s]}]]" for s in chapter.subjects
            )
        around = [self._scenes.get(number - 1), self._home, self._scenes.get(number + 1)]
        yield " · ".join(f"[[{note}]]" for note in around if note)

    def _subject(self, subject: Subject) -> Iterator[str]:
        aliases = [subject.name] if subject.name != self._subjects[subject] else []
        yield front_matter(
            type=subject.kind, status=subject.status, aliases=aliases + subject.aliases
        )
        yield from (f"# {one_line(subject.name)}", f"*{one_line(subject.label)}*")
        if subject.kind != "thread":
            yield bullets(self.fields_and_relations(subject.name))
        yield from self._known(subject)

    def _known(self, subject: Subject) -> Iterator[str]:
        yield paragraphs(self.linked(subject.note))
        if subject.facts:
            yield from ("## Facts", self.facts(subject.facts))
        yield from _links("Scenes", (self._scenes[chapter.number] for chapter in subject.scenes))


def _links(heading: str, notes: Iterable[str]) -> Iterator[str]:
    if listed := bullets(f"[[{note}]]" for note in notes):
        yield from (f"## {heading}", listed)


def write(book: Book) -> dict[str, Iterator[str]]:
    """Each note's text, by its path within the folder."""
    return {f"{path}.md": document(blocks) for path, blocks in _Vault(book).notes()}
