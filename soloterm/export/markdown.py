"""The campaign as Markdown, each scene in its five fields or in the order played."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from soloterm.export.book import Book, fight_heading, standing
from soloterm.export.contents import Chapter, Passage, Place, Subject, Words, with_marks
from soloterm.store.models.journal import Part
from soloterm.story.party.views.changes import Change
from soloterm.story.party.views.party import Figure

# Only marks that CommonMark, GitHub or Obsidian would obey are escaped, so that the file is still
# easy to read as plain text.
_MARKUP = re.compile(
    r"""[\\`*<|~$^] | (?<![^\W_])_ | _(?![^\W_]) | &(?=\#?\w+;) | (?<!\w)\# | %(?=%) | =(?==)
    | \[(?=[\[!] | [ xX]\] | \Z) | \A[\](] | (?<=\])[(:\[]""",
    re.VERBOSE,
)
_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?!\S)|(?<!\d)[-+>=:])", re.MULTILINE)


def escape(text: str) -> str:
    """Make `text` safe inside a line. To start a line with it, also call `paragraphs`."""
    return _MARKUP.sub(r"\\\g<0>", text)


def emphasised(text: str) -> str:
    """Like `escape`, but emphasis stays emphasis."""
    return "".join(run if mark else escape(run) for run, _, mark in with_marks([(text, None)]))


def paragraphs(escaped: str) -> str:
    """Escaped text with its line breaks kept, and no line that would start a list or a quote."""
    trimmed = "\n".join(line.strip() for line in escaped.strip().split("\n"))
    return re.sub(r"(?<=.)\n(?=.)", "  \n", _BLOCK.sub(r"\1\\\2", trimmed))


def one_line(text: str) -> str:
    return escape(" ".join(text.split()))


def bullets(items: Iterable[str]) -> str:
    return "\n".join("- " + re.sub(r"\n(?=.)", "\n  ", item) for item in items)


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def document(blocks: Iterable[str]) -> Iterator[str]:
    """A file's text in pieces, with an empty line between its blocks."""
    for place, block in enumerate(filter(None, blocks)):
        yield f"\n{block}\n" if place else f"{block}\n"


class Markdown:
    """Writes a book's parts as blocks. A format with links overrides the `link` methods."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self._titles = {section.anchor: section.title for section in book.sections("maps")}

    def link(self, subject: Subject, text: str) -> str:
        return escape(text)

    def scene_link(self, number: int) -> str:
        return f"scene {number}"

    def section_link(self, anchor: str) -> str:
        return one_line(self._titles[anchor])

    def linked(self, text: str) -> str:
        return self.words(self.book.linked(text))

    def whole(self) -> Iterator[str]:
        book = self.book
        yield f"# {one_line(book.title)}"
        for chapter in book.writing():
            yield f"## {one_line(chapter.heading)}"
            yield from self.scene(chapter)
        if book.fight:
            yield f"## {fight_heading(book.fight)}"
            yield from self.fight()
        if book.facts:
            yield from ("## World dictionary", self.facts(book.facts))
        for heading, subjects in (("Threads", book.threads), ("Cast", book.cast)):
            if subjects:
                yield from (f"## {heading}", bullets(map(self._listed, subjects)))
        yield from self.sections("lists")
        if book.heroes or book.counters:
            yield from ("## Party", self.counters())
        for hero in book.heroes:
            yield from (f"### {one_line(hero.name)}", self.hero(hero))
            yield paragraphs(self.linked(book.hero_subjects[hero.name].note))
        yield from self.due()
        yield from self.sections("maps")
        yield from self.sections("end")

    def sections(self, place: Place) -> Iterator[str]:
        for section in self.book.sections(place):
            yield f"## {one_line(section.title)}"
            yield from section.markdown(self)

    def due(self) -> Iterator[str]:
        if self.book.due:
            yield "## Still to come"
            yield bullets(
                paragraphs(f"**{one_line(date)}** {self.linked(text)}")
                for date, text in self.book.due
            )

    def words(self, words: Words) -> str:
        return "".join(
            text if mark else self.link(to, text) if to else escape(text)
            for text, to, mark in with_marks(words)
        )

    def scene(self, chapter: Chapter) -> Iterator[str]:
        if chapter.story_date:
            yield f"*{one_line(chapter.story_date)}*"
        yield from self._as_played(chapter) if self.book.as_played else self._by_field(chapter)

    def _as_played(self, chapter: Chapter) -> Iterator[str]:
        """Keep the order of play, and write a field's name whenever the field changes."""
        yield from self._changes(chapter.opening_changes)
        run: list[Passage] = []
        for passage, following in zip_longest(chapter.passages, chapter.passages[1:]):
            run.append(passage)
            changes = list(self._changes(passage.changes))
            if changes or following is None or following.part != passage.part:
                yield from (*self._field(passage.part, run), *changes)
                run = []

    def _field(self, part: Part, passages: Iterable[Passage]) -> Iterator[str]:
        told = [self._passage(passage) for passage in passages]
        label = f"**{part.name.title()}**"
        if told and part == Part.GOAL:
            yield f"{label}  \n" + "  \n".join(told)
        elif told:
            yield label
            yield from told if part == Part.TURN else [bullets(told)]

    def _by_field(self, chapter: Chapter) -> Iterator[str]:
        """Group the entries by field. A story keeps its questions among the Turn's entries."""
        asked = (Part.ORACLE,) if self.book.story else ()
        for part in (each for each in Part if each not in asked):
            parts = (part, *asked) if part == Part.TURN else (part,)
            yield from self._field(part, chapter.under(*parts))
        yield from self._changes(chapter.changes)

    def _changes(self, changes: list[Change]) -> Iterator[str]:
        if changes := self.book.without_set_up(changes):
            yield "**Changes**"
            yield bullets(paragraphs(one_line(change.line)) for change in changes)

    def facts(self, facts: list[Passage]) -> str:
        return bullets(
            paragraphs(f"{self.words(fact.words)} · {self.scene_link(fact.scene)}")
            for fact in facts
        )

    def hero(self, hero: Figure) -> str:
        sheet = [f"**{one_line(label)}** {one_line(text)}" for label, text in self.book.sheet(hero)]
        return bullets([*sheet, *self.fields_and_relations(hero.name)])

    def fields_and_relations(self, name: str) -> list[str]:
        """The fields and relations of an element or hero, each as one item of a list."""
        fields = [
            f"**{one_line(key)}** {one_line(text)}" for key, text in self.book.fields_of(name)
        ]
        return fields + [paragraphs(self.words(each)) for each in self.book.relations_of(name)]

    def counters(self) -> str:
        return bullets(paragraphs(one_line(str(counter))) for counter in self.book.counters)

    def fight(self) -> Iterator[str]:
        if fight := self.book.fight:
            yield bullets(
                f"**{one_line(unit.name)}** {one_line(standing(unit))}".strip()
                for unit in fight.combatants
            )
            yield _quoted("\n".join(fight.log))

    def _listed(self, subject: Subject) -> str:
        label = subject.status if subject.kind == "thread" else subject.label
        note = self.linked(subject.note)
        head = paragraphs(f"**{one_line(subject.name)}** · {one_line(label)}\n{note}")
        more = [] if subject.kind == "thread" else self.fields_and_relations(subject.name)
        return "\n".join(filter(None, [head, bullets(more)]))

    def _passage(self, passage: Passage) -> str:
        line = self.words(passage.telling or passage.text)
        for mark, more in (
            (" · ", passage.working and f"*{one_line(passage.working)}*"),
            (" → ", passage.answer and f"**{one_line(passage.answer)}**"),
            (" — ", self.words(passage.reading)),
        ):
            line += (mark if line and more else "") + more
        if passage.retconned is not None:
            since = self.scene_link(passage.retconned)
            line = f"~~{' '.join(line.split())}~~ · no longer true since {since}"
        return "\n".join(filter(None, [paragraphs(line), _quoted(passage.log)]))


def _quoted(text: str) -> str:
    lines = paragraphs(escape(text)).splitlines()
    return "\n".join(f"> {line}" if line else ">" for line in lines)


def _closing_comment(book: Book) -> str:
    """A comment with what `new --from` needs but the page does not show. A story has none."""
    everyone = (*book.cast, *book.hero_subjects.values())
    unseen = {
        "rules": book.rules,
        "oracle_rules": book.oracle_rules,
        "days": {chapter.number: chapter.day for chapter in book.chapters},
        "aliases": {each.name: each.aliases for each in everyone if each.aliases},
        "sheets": {name: json.loads(sheet) for name, sheet in book.unseen_sheets.items()},
    }
    written = json.dumps(unseen, ensure_ascii=False)
    # A player's words must not be able to end the comment.
    safe = written.replace("<", r"\u003c").replace(">", r"\u003e")
    return "" if book.story else f"<!-- soloterm {safe} -->"


def write(book: Book) -> Iterator[str]:
    return document(chain(Markdown(book).whole(), [_closing_comment(book)]))
