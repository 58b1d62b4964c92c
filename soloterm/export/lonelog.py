"""The campaign in Lonelog 1.7, Roberto Bisceglie's notation for solo play, in the order played."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from soloterm.export.book import Book, Passage, Subject, Words, plain
from soloterm.export.markdown import document, emphasised, fenced, one_line, paragraphs
from soloterm.export.obsidian import front_matter
from soloterm.export.regions import Region
from soloterm.rules.records import MoveRecord, QuestionRecord, RollRecord, TableRecord
from soloterm.store.models.journal import Part
from soloterm.views.changes import Change
from soloterm.views.party import Figure
from soloterm.views.tracks import TrackView

_STATES = {"active": "Open", "resolved": "Closed", "pruned": "Abandoned"}
_TYPES = {"thread": "Thread", "place": "L", "hero": "PC"}
_NOTES = {Part.GOAL: "goal", Part.NEXT: "next"}

# The notation has no escapes. In a fence, a player's own symbols become look-alikes; in prose,
# Markdown's backslash hides them from a Lonelog reader and not from the eye.
_SYMBOL = re.compile(r"[-=]>|(?<!\S)[@?]|(?:(?<!\S)(?:d|tbl|gen)|\[\\?#?\w+):")
_LOOK_ALIKES = {"->": "→", "=>": "⇒", "@": "＠", "?": "？"}
_IN_A_TAG = str.maketrans("[]|>→:,", "()¦››꞉‚")


def _said(text: str) -> str:
    return _SYMBOL.sub(lambda m: _LOOK_ALIKES.get(m[0], m[0][:-1] + "꞉"), " ".join(text.split()))


def _hidden(escaped: str) -> str:
    return _SYMBOL.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", escaped)


def _prose(text: str) -> str:
    return re.sub(r"(?m)^\(", r"\\(", _hidden(paragraphs(emphasised(text))))


def _name(text: str) -> str:
    return _said(text.translate(_IN_A_TAG)).replace("‚", ",")


def _hero_tag(hero: Figure, kind: str = "PC", more: Sequence[str] = ()) -> str:
    values = [] if hero.hp is None else [f"HP {hero.hp}"]
    values += [_name(f"{key} {value}") for key, value in hero.spelt.items()]
    values += [f"status:{hero.status}"] * (hero.status != "up")
    for name, items in (hero.lists | {"gear": hero.gear}).items():
        if items:
            listed = ",".join(_said(item.translate(_IN_A_TAG)) for item in items)
            values.append(f"{_name(name)}:{listed}")
    return f"[{kind}:{'|'.join([_name(hero.name), *values, *more])}]"


def _track_tag(track: TrackView) -> str:
    """`[Track:The far bank 2/10|formidable|vow|ticks 9]`."""
    closed = "Closed" if track.status != "open" else ""
    values = filter(None, [track.rank, _name(track.kind), f"ticks {track.ticks}", closed])
    return f"[Track:{_name(track.name)} {track.score}/10|{'|'.join(values)}]"


def _region_tags(region: Region) -> Iterator[str]:
    """The region, and then each hex with a name: `[L:Brack|region:The Fens|hex:2,1|swamp]`."""
    yield f"[L:{_name(region.name)}|Hexes {len(region.hexes)}|party:{region.label(region.here)}]"
    for site in region.key():
        if site.name:
            at = region.label(site.hex.at)
            values = [f"region:{_name(region.name)}", f"hex:{at}", _name(site.hex.terrain)]
            yield f"[L:{'|'.join([_name(site.name), *values])}]"


def _change_note(change: Change) -> str:
    return f"(note: {_said(change.line)})"


def _faces(passage: Passage) -> str:
    """`2d10+2=12`, `d100=42` or `d6=6,d6=3`."""
    faces, total = passage.faces, passage.total
    if total is not None and isinstance(passage.record, TableRecord):
        return f"{passage.record.dice}={total}"
    if total is not None and passage.kind in ("ask", "reaction") and len(faces) == 2:
        modifier = total - sum(int(face.value) for face in faces)
        return f"2{faces[0].die}{f'{modifier:+}' if modifier else ''}={total}"
    return ",".join(f"{face.die}={face.value}" for face in faces)


def _answer(passage: Passage) -> Iterator[str]:
    asked, answer = _said(plain(passage.text)), _said(passage.answer)
    if isinstance(passage.record, QuestionRecord):
        odds = _said(passage.record.odds).replace("-", " ").title()
        yield " ".join(filter(None, ["?", asked, f"({odds})"]))
        yield f"-> {answer}{'...' * answer.endswith((', and', ', but'))} ({_faces(passage)})"
    elif isinstance(passage.record, RollRecord):
        yield _verdict(passage, asked, passage.record)
    elif isinstance(passage.record, MoveRecord):
        yield from _move(asked, passage.record)
    elif not answer:
        yield f"tbl: {_said(passage.kind.title())} -> {asked} ({_said(passage.working)})"
    else:
        if passage.kind == "open":
            yield f"? {asked}".strip()
            asked = "Open question"
        yield " ".join(filter(None, ["tbl:", asked, _faces(passage), "->", answer]))


def _move(label: str, move: MoveRecord) -> Iterator[str]:
    """`d: Action=4+edge=3=7 vs Challenge=3,9 -> Weak Hit`, as the notation's guide has it."""

    def result(outcome: str) -> str:
        return outcome.replace("-", " ").title() + (" with a Match" if move.is_a_match else "")

    yield f"@ {label}"
    against = f"vs Challenge={','.join(map(str, move.challenge))}"
    if move.score is None:
        yield from [f"-> {result(move.result)}"] if move.result else []
        return
    rolled = f"Progress={move.score}"
    if move.action_die is not None:
        adds = f"{move.adds:+}" if move.adds else ""
        stat = _name(move.using or "Stat")
        rolled = f"Action={move.action_die}+{stat}={move.value}{adds}={move.score}"
    yield f"d: {rolled} {against} -> {result(move.result_unburned or move.result)}"
    if move.burned is not None:
        yield f"d: Momentum={move.burned} {against} -> {result(move.result)}"


def _verdict(passage: Passage, label: str, roll: RollRecord) -> str:
    outcome = _said(roll.verdict).capitalize()
    shown = [face.value for face in passage.faces]
    faces = f"[{', '.join(map(str, shown))}]" if len(shown) > 1 else ""
    against = _said(roll.against)
    if roll.comparison == "under":
        against = f"{'≤' if outcome == 'Success' else '>'} {roll.target}"
    ending = f"-> {outcome.replace('Failure', 'Fail')}" if outcome else ""
    rolled = f"{_said(roll.rolled)}{faces}={passage.total}"
    return " ".join(filter(None, ["d:", label, rolled, against, ending]))


class _Log:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._defined: set[Subject] = set()
        self._day: str | None = None
        self._sessions = 0
        self._retcons: dict[int, list[str]] = {}

    def blocks(self) -> Iterator[str]:
        book = self._book
        days = [passage.day for chapter in book.chapters for passage in chapter.passages]
        yield front_matter(
            title=book.title,
            ruleset=book.ruleset,
            pcs=", ".join(hero.name for hero in book.heroes),
            start_date=min(days, default=""),
            last_update=max(days, default=""),
            tools="soloterm",
        )
        yield f"# {_hidden(one_line(book.title))}"
        for chapter in book.writing():
            title = f" *{_hidden(one_line(chapter.title))}*" if chapter.title else ""
            sittings = [(day, list(run)) for day, run in groupby(chapter.passages, lambda p: p.day)]
            opening = [(True, _change_note(each)) for each in chapter.changes if not each.after]
            if chapter.story_date:
                opening.insert(0, (True, f"(date: {_said(chapter.story_date)})"))
            for day, passages in sittings or [(chapter.day, [])]:
                yield from self._session(day)
                yield f"### S{chapter.number}{title}"
                told = [line for passage in passages for line in self._lines(passage)]
                yield from _fences([*opening, *told])
                opening = []
            closing = self._retcons.pop(chapter.number, [])
            closing += [self._tag(each) for each in chapter.subjects if each not in self._defined]
            yield from _fences([(True, line) for line in closing])
        yield from _fences([(True, line) for line in self._as_it_stands()])

    def _session(self, day: str) -> Iterator[str]:
        if day != self._day:
            self._day, self._sessions = day, self._sessions + 1
            yield f"## Session {self._sessions}" + (f"\n*Date: {one_line(day)}*" if day else "")

    def _lines(self, passage: Passage) -> Iterator[tuple[bool, str]]:
        """Each line, and whether it is notation."""
        text = plain(passage.text)
        if not passage.is_prose:
            lines = list(_answer(passage))
        elif passage.part in _NOTES:
            lines = [f"({_NOTES[passage.part]}: {_said(text)})"]
        elif passage.part == Part.FIXED or passage.kind not in ("text", "premise"):
            lines = [f"=> {_said(text)}"]
        else:
            lines = []
            yield False, _prose(text)
        detail = "" if isinstance(passage.record, MoveRecord) else passage.detail  # the book's
        lines += [f"(note: {_said(line)})" for line in detail.splitlines() if line.strip()]
        if passage.reading:
            lines.append(f"=> {_said(plain(passage.reading))}")
        if tags := self._tags(passage.text + passage.reading):
            lines.append(tags)
        lines += map(_change_note, passage.changes)
        if passage.retconned is not None:
            retcon = f"(retcon: no longer true, from S{passage.scene}: {_said(text)})"
            self._retcons.setdefault(passage.retconned, []).append(retcon)
        yield from ((True, line) for line in lines)

    def _tags(self, words: Words) -> str:
        return " ".join(map(self._tag, dict.fromkeys(to for _, to in words if to)))

    def _tag(self, subject: Subject) -> str:
        head = f"{_TYPES.get(subject.kind, 'N')}:{_name(subject.name)}"
        if subject in self._defined:
            return f"[#{head}]"
        self._defined.add(subject)
        if subject.kind == "thread":
            values = [_STATES[subject.status]]
        else:
            values = [each for each in subject.traits if each not in ("npc", "place", "hero")]
            values += self._fields_and_relations(subject.name)
        values += [f"note:{_name(plain(self._book.linked(subject.note)))}"] * bool(subject.note)
        return f"[{'|'.join([head, *values])}]"

    def _fields_and_relations(self, name: str) -> list[str]:
        fields = [f"{_name(key)}:{_name(text)}" for key, text in self._book.fields_of(name)]
        return fields + [f"relation:{_name(plain(each))}" for each in self._book.relations_of(name)]

    def _as_it_stands(self) -> Iterator[str]:
        book = self._book
        yield from (line for lines in self._retcons.values() for line in lines)
        if book.fight:
            yield from (f"(note: {_said(line)})" for line in book.fight.log)
            yield from (_hero_tag(unit, "N") for unit in book.fight.combatants if not unit.hero)
        for hero in book.heroes:
            more = [f"{_name(each.name)} {each.ticks} ticks" for each in book.legacies[hero.name]]
            if cards := book.cards[hero.name]:
                more.append(
                    "assets:" + ",".join(_said(c.brief.translate(_IN_A_TAG)) for c in cards)
                )
            yield _hero_tag(hero, more=more + self._fields_and_relations(hero.name))
        yield from map(_track_tag, book.tracks)
        for counter in book.counters:
            name = _name(counter.name)
            clock = f"[Clock:{name} {counter.value}/{counter.size}]"
            yield clock if counter.size else f"[Inv:{name}|×{counter.value}]"
        if book.story_date:
            yield f"(date: {_said(book.story_date)})"
        for date, text in book.due:
            yield f"(due: {_said(date)}, {_said(plain(book.linked(text)))})"
        for region in book.regions:
            yield from _region_tags(region)
        for surveyed in book.dungeons:
            yield f"[L:{_name(surveyed.dungeon.name)}|Rooms {len(surveyed.rooms)}]"
        for subject in (*book.threads, *book.cast):
            if subject not in self._defined:
                yield self._tag(subject)
        yield from (f"(credit: {_said(credit)})" for credit in book.credits)


def _fences(lines: list[tuple[bool, str]]) -> Iterator[str]:
    for notation, run in groupby(lines, lambda line: line[0]):
        texts = [text for _, text in run]
        yield from [fenced("\n".join(texts))] if notation else texts


def write(book: Book) -> str:
    return document(_Log(book).blocks())
