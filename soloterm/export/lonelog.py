"""The campaign in Lonelog 1.7, Roberto Bisceglie's notation for solo play, in the order played."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from soloterm.export.book import Book
from soloterm.export.contents import Passage, Place, Subject, Words, text_of
from soloterm.export.markdown import document, emphasised, fenced, one_line, paragraphs
from soloterm.export.obsidian import front_matter
from soloterm.rules.fights.report import Line
from soloterm.rules.records import FightRecord, Foe, QuestionRecord, RollRecord, TableRecord
from soloterm.rules.text import unmarked
from soloterm.store.models.journal import Part
from soloterm.story.party.views.changes import Change
from soloterm.story.party.views.party import Figure

# Lonelog has no way to escape a symbol such as `->` in a player's own words. Inside a fence, the
# symbol is replaced by one that looks like it. In prose it gets a backslash, which Markdown hides.
_SYMBOL = re.compile(r"[-=]>|(?<!\S)[@?]|(?:(?<!\S)(?:d|tbl|gen)|\[\\?#?\w+):")
_LOOK_ALIKES = {"->": "→", "=>": "⇒", "@": "＠", "?": "？"}
_IN_A_TAG = str.maketrans("[]|>→:,", "()¦››꞉‚")


def said(text: str) -> str:
    """Put `text` on one line and replace Lonelog's symbols, so that it is safe inside a fence."""
    return _SYMBOL.sub(lambda m: _LOOK_ALIKES.get(m[0], m[0][:-1] + "꞉"), " ".join(text.split()))


def hidden(escaped: str) -> str:
    """Markdown for outside a fence, with a backslash in each of Lonelog's symbols."""
    return _SYMBOL.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", escaped)


def prose(text: str) -> str:
    return re.sub(r"(?m)^\(", r"\\(", hidden(paragraphs(emphasised(text))))


def tag_text(text: str) -> str:
    return list_item(text).replace("‚", ",")


def list_item(text: str) -> str:
    """Like `tag_text`, but a comma does not end it."""
    return said(text.translate(_IN_A_TAG))


def note_values(notes: Iterable[str]) -> list[str]:
    return [f"note:{tag_text(unmarked(note))}" for note in notes if note.strip()]


def _hit_points(hp: int, most: int | None) -> str:
    return f"HP {hp}" if hp == most else f"HP {hp}/{most}"


def hero_tag(hero: Figure, more: Sequence[str] = ()) -> str:
    values = [] if hero.hp is None else [_hit_points(hero.hp, hero.max_hp)]
    values += [tag_text(f"{key} {value}") for key, value in hero.spelt.items()]
    values += [] if hero.status == "up" else [f"status:{hero.status}"]
    values += [f"has condition:{tag_text(name)}" for name in hero.conditions]
    for name, items in (hero.lists | {"gear": hero.gear}).items():
        if items:
            listed = ",".join(list_item(item) for item in items)
            values.append(f"{tag_text(name)}:{listed}")
    return f"[PC:{'|'.join([tag_text(hero.name), *values, *more])}]"


def inventory_tags(hero: Figure) -> Iterator[str]:
    for item, count in hero.counts:
        yield f"[Inv:{tag_text(item)}|{count}|carried by {tag_text(hero.name)}]"


def combat_block(foes: Sequence[Foe], lines: Sequence[Line]) -> Iterator[str]:
    """The rounds, and then the foes as those rounds left them."""
    yield "[COMBAT]"
    rounds = 0
    for line in lines:
        if line.kind == "round":
            rounds += 1
            yield f"Rd{rounds}"
        elif line.kind == "attack" and line.working and line.result:
            yield f"@ {said(line.subject)}"
            yield f"d: {said(line.working)} -> {said(line.result + line.detail)}"
        else:
            yield f"=> {said(line.text)}"
    for foe in foes:
        values = [tag_text(foe.name)]
        if foe.hp is not None:
            values.append(_hit_points(foe.hp, foe.max_hp))
        if foe.status != "up":
            values.append(foe.status)
        yield f"[F:{'|'.join(values)}]"
    yield "[/COMBAT]"


_STATES = {"active": "Open", "resolved": "Closed", "pruned": "Abandoned"}
_TYPES = {"thread": "Thread", "place": "L", "hero": "PC"}
_NOTES = {Part.GOAL: "goal", Part.NEXT: "next"}


def _change_note(change: Change) -> str:
    return f"(note: {said(change.line)})"


def _faces(passage: Passage) -> str:
    """An entry's dice, such as `2d10+2=12`, `d100=42` or `d6=6,d6=3`."""
    faces, total = passage.faces, passage.total
    if total is not None and isinstance(passage.record, TableRecord):
        return f"{passage.record.dice}={total}"
    is_a_pair = len(faces) == 2 and faces[0].die == faces[1].die
    if total is not None and passage.kind in ("ask", "reaction") and is_a_pair:
        modifier = total - sum(int(face.value) for face in faces)
        return f"2{faces[0].die}{f'{modifier:+}' if modifier else ''}={total}"
    return ",".join(f"{face.die}={face.value}" for face in faces)


def _answer(passage: Passage) -> Iterator[str]:
    asked, answer = said(text_of(passage.text)), said(passage.answer)
    if isinstance(passage.record, QuestionRecord):
        odds = said(passage.record.odds).replace("-", " ").title()
        yield " ".join(filter(None, ["?", asked, f"({odds})"]))
        yield f"-> {answer}{'...' * answer.endswith((', and', ', but'))} ({_faces(passage)})"
    elif isinstance(passage.record, RollRecord):
        yield _verdict(passage, asked, passage.record)
        if passage.record.amendments:
            yield f"(note: {said(passage.working)})"
    elif passage.kind in ("roll", "check"):
        rolled = ["d:", asked, said(passage.working), f"-> {answer}" if answer else ""]
        yield " ".join(filter(None, rolled))
    elif not answer:
        yield f"tbl: {said(passage.kind.title())} -> {asked} ({said(passage.working)})"
    else:
        if passage.kind == "open":
            yield f"? {asked}".strip()
            asked = "Open question"
        yield " ".join(filter(None, ["tbl:", asked, _faces(passage), "->", answer]))


def _verdict(passage: Passage, label: str, roll: RollRecord) -> str:
    outcome = said(roll.verdict).capitalize()
    shown = [face.value for face in passage.faces]
    faces = f"[{', '.join(map(str, shown))}]" if len(shown) > 1 else ""
    against = said(roll.against)
    if roll.comparison == "under":
        against = f"vs {roll.target}"
    ending = f"-> {outcome.replace('Failure', 'Fail')}" if outcome else ""
    rolled = f"{said(roll.rolled)}{faces}={passage.total}"
    return " ".join(filter(None, ["d:", label, rolled, against, ending]))


class _Log:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._defined: set[Subject] = set()
        self._day: str | None = None
        self._sessions = 0
        self._lacks_a_reading = False
        """Whether the last passage was an answer with no reading."""
        self._retcons: dict[int, list[str]] = {}

    def blocks(self) -> Iterator[str]:
        book = self._book
        days = [passage.day for chapter in book.chapters for passage in chapter.passages]
        days = list(filter(None, days))
        yield front_matter(
            title=book.title,
            ruleset=book.ruleset,
            oracle_rules=book.oracle_rules,
            pcs=", ".join(hero.name for hero in book.heroes),
            start_date=min(days, default=""),
            last_update=max(days, default=""),
            tools="soloterm",
            notation="Lonelog 1.7",
        )
        yield f"# {hidden(one_line(book.title))}"
        for chapter in book.writing():
            title = f" *{hidden(one_line(chapter.title))}*" if chapter.title else ""
            sittings = [(day, list(run)) for day, run in groupby(chapter.passages, lambda p: p.day)]
            opening = [(True, _change_note(each)) for each in chapter.opening_changes]
            if chapter.story_date:
                opening.insert(0, (True, f"(date: {said(chapter.story_date)})"))
            for day, passages in sittings or [(chapter.day, [])]:
                yield from self._session(day)
                yield f"### S{chapter.number}{title}"
                told = [line for passage in passages for line in self._lines(passage)]
                yield from _fences([*opening, *told])
                opening = []
            closing = self._retcons.pop(chapter.number, [])
            closing += [self._tag(each) for each in chapter.subjects if each not in self._defined]
            yield from _fences([(True, line) for line in closing])
        yield from _fences([(True, line) for line in self._present_state()])

    def _session(self, day: str) -> Iterator[str]:
        if day != self._day:
            self._day, self._sessions = day, self._sessions + 1
            yield f"## Session {self._sessions}" + (f"\n*Date: {one_line(day)}*" if day else "")

    def _lines(self, passage: Passage) -> Iterator[tuple[bool, str]]:
        """The lines of one entry, each with True if it is notation and False if it is prose."""
        text = text_of(passage.text)
        if not passage.is_prose:
            lines = [line for pages in self._book.features for line in pages.lonelog_entry(passage)]
            lines = lines or list(_answer(passage))
        elif passage.part in _NOTES:
            lines = [f"({_NOTES[passage.part]}: {said(text)})"]
        elif isinstance(passage.record, FightRecord):
            lines = [*combat_block(passage.record.foes, passage.record.lines), f"=> {said(text)}"]
        elif passage.part == Part.FIXED or passage.kind == "fight":
            if self._lacks_a_reading:
                # Start a new fence, or this line would be read as the last answer's reading.
                yield False, ""
            lines = [f"=> {said(text)}"]
        elif passage.kind not in ("text", "premise"):
            lines = [f"(event: {said(text)})"]
        else:
            lines = []
            yield False, prose(text)
        self._lacks_a_reading = not passage.is_prose and not passage.reading
        # The detail of a fight is already in its block.
        detail = "" if isinstance(passage.record, FightRecord) else passage.detail
        lines += [f"(note: {said(line)})" for line in detail.splitlines() if line.strip()]
        if passage.reading:
            lines.append(f"=> {said(text_of(passage.reading))}")
        if tags := self._tags(passage.text + passage.reading):
            lines.append(tags)
        lines += map(_change_note, passage.changes)
        if passage.retconned is not None:
            retcon = f"(retcon: no longer true, from S{passage.scene}: {said(text)})"
            self._retcons.setdefault(passage.retconned, []).append(retcon)
        yield from ((True, line) for line in lines)

    def _tags(self, words: Words) -> str:
        return " ".join(map(self._tag, dict.fromkeys(to for _, to in words if to)))

    def _tag(self, subject: Subject) -> str:
        head = f"{_TYPES.get(subject.kind, 'N')}:{tag_text(subject.name)}"
        if subject in self._defined:
            return f"[#{head}]"
        self._defined.add(subject)
        if subject.kind == "thread":
            values = [_STATES[subject.status]]
        else:
            values = [each for each in subject.traits if each not in ("npc", "place", "hero")]
            values += self._details(subject)
        if subject.note:
            values.append(f"note:{tag_text(text_of(self._book.linked(subject.note)))}")
        return f"[{'|'.join([head, *values])}]"

    def _details(self, subject: Subject) -> list[str]:
        """Its aliases, fields and relations. No field's key has a space, as `also called` has."""
        name = subject.name
        aliases = [f"also called:{tag_text(alias)}" for alias in subject.aliases]
        fields = [f"{tag_text(key)}:{tag_text(text)}" for key, text in self._book.fields_of(name)]
        return (
            aliases
            + fields
            + [f"relation:{tag_text(text_of(each))}" for each in self._book.relations_of(name)]
        )

    def _present_state(self) -> Iterator[str]:
        """The closing lines, which give the state of the campaign at the time of the export."""
        book = self._book
        yield from (line for lines in self._retcons.values() for line in lines)
        if book.fight:
            units = [unit for unit in book.fight.combatants if not unit.hero]
            foes = [Foe(unit.name, unit.hp, unit.max_hp, unit.status) for unit in units]
            yield from combat_block(foes, book.fight.lines)
        for hero in book.heroes:
            more = [value for pages in book.features for value in pages.lonelog_hero(hero.name)]
            yield hero_tag(hero, more=more + self._details(book.hero_subjects[hero.name]))
            yield from inventory_tags(hero)
        yield from self._sections("lists")
        for counter in book.counters:
            name = tag_text(counter.name)
            clock = f"[Clock:{name} {counter.value}/{counter.size}]"
            yield clock if counter.size else f"[Inv:{name}|×{counter.value}]"
        if book.story_date:
            yield f"(date: {said(book.story_date)})"
        for date, text in book.due:
            yield f"(due: {said(date)}, {said(text_of(book.linked(text)))})"
        yield from self._sections("maps")
        for subject in (*book.threads, *book.cast):
            if subject not in self._defined:
                yield self._tag(subject)
        yield from self._sections("end")

    def _sections(self, place: Place) -> Iterator[str]:
        for section in self._book.sections(place):
            yield from section.lonelog()


def _fences(lines: list[tuple[bool, str]]) -> Iterator[str]:
    for notation, run in groupby(lines, lambda line: line[0]):
        texts = [text for _, text in run]
        yield from [fenced("\n".join(texts))] if notation else texts


def write(book: Book) -> Iterator[str]:
    return document(_Log(book).blocks())
