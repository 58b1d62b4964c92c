"""Reads plain Markdown notes. Sessions become scenes, and other notes elements and threads."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from soloterm.importers.journals import subject_notes
from soloterm.importers.journals.found import (
    FoundElement,
    FoundEntry,
    FoundJournal,
    FoundScene,
    FoundThread,
)
from soloterm.importers.journals.links import Links, targets, unused, without_links
from soloterm.importers.journals.notes import Note, Notes, first_few
from soloterm.importers.journals.plain_entries import entries_in, sheet_from, with_answers_joined
from soloterm.importers.journals.prose import (
    Block,
    as_shown,
    blocks,
    headings,
    names_a_session,
    scenes_of,
)
from soloterm.importers.journals.readers import Reader, games
from soloterm.importers.journals.subject_notes import kind_of, property_values
from soloterm.rules.names import name_key
from soloterm.rules.progress import Progress
from soloterm.rules.text import MAX_NAME, counted, shorten

_THREAD_HEADING = re.compile(
    r"(?:(?:open|active|current|plot|story) )?(?:threads|quests|goals|vows|leads|loose ends):?",
    re.I,
)
_TASK = re.compile(r"\[([ xX-])\] +")
_THREAD_TAG = re.compile(r"(?<!\S)#(?:thread|quest|vow|goal)s?(?:/([\w-]+))?(?![\w/-])", re.I)
_SHEET_WORDS = re.compile(r"character[ _-]sheet|^my character$", re.IGNORECASE)
_SESSION_NUMBER = re.compile(r"session[ _#-]{0,2}(\d{1,3}(?:\.\d)?)(?!\d)", re.IGNORECASE)
_LONGEST_THREAD = 100
_SUBJECTS = {"npc": "element", "place": "element", "faction": "element", "item": "element"}
_SHEET = re.compile(r"\bcharacter[ _-]sheet\b|^my character$", re.IGNORECASE)
_ROW = re.compile(r"[ \t]{0,8}(?:\||[-*] \d|\d{1,3}(?:[-–.):,;\t ]|$))")
_ONLY_LINKS = re.compile(r"\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\)|[\W\d_]")
_SAMPLE_NOTES = 300
_SAMPLE_LETTERS = 20_000
_A_PARAGRAPH = 300


class _Reading:
    def __init__(self, notes: Notes) -> None:
        self.found = FoundJournal("plain notes")
        notes = as_shown(notes, self.found.remarks)
        self.links = Links(notes, self.found)
        linked = _linked_in_sentences(notes, self.links) if len(notes.notes) > 1 else set()
        self._sorted = [(note, *_kind(note, note.path in linked)) for note in notes.notes]
        self._alone = len(notes.notes) == 1
        self._heading = ""

    def read(self, progress: Progress) -> FoundJournal:
        subjects = {
            note.path: self._declare(note, kind, sign)
            # Heroes go first, so that a hero keeps a name that another note also has.
            for note, kind, sign in sorted(self._sorted, key=lambda each: each[1] != "hero")
            if kind not in ("session", "template")
        }
        unmarked: list[FoundScene] = []
        sessions: list[tuple[Note, list[FoundScene]]] = []
        for done, (note, kind, sign) in enumerate(self._sorted):
            progress("Reading the journal", done, len(self._sorted))
            subject = subjects.get(note.path)
            if isinstance(subject, FoundThread):
                self._describe_thread(note, subject)
            elif subject:
                subject_notes.describe(note, subject, self.links)
            elif kind == "session" and sign:
                sessions.append((note, self._scenes(note)))
            elif kind == "session":
                unmarked += self._scenes(note)
        # The sessions come last, so that play goes on from the latest.
        self.found.scenes = unmarked + self._in_order(sessions)
        self.found.remarks[:0] = self._remarks_on_kinds(
            {name_key(s.name) for s in subjects.values()}
        )
        return self.found

    def _declare(self, note: Note, kind: str, sign: str) -> FoundElement | FoundThread:
        name = shorten(subject_notes.name_of(note), MAX_NAME)
        if kind == "thread":
            name = unused(name, self.found.threads, note.path.parent.name)
            thread = FoundThread(name, subject_notes.status_of(note))
            return self.found.threads.setdefault(name_key(name), thread)
        if kind == "hero" and _SHEET_WORDS.search(name):
            said = [*property_values(note, "name"), name, *(h.text for h in headings(note)[:1])]
            bare = (_SHEET_WORDS.sub("", each).strip(" -–—:_()[]*") for each in said)
            name = shorten(next(filter(None, bare), name), MAX_NAME)
        own_kind = " ".join(property_values(note, "type")).lower()
        is_its_own = sign == "links to them" and own_kind.isalpha() and len(own_kind) < 20
        own_kind = own_kind if is_its_own else "npc" if kind == "hero" else ""
        element = subject_notes.declare(note, self.links, name, own_kind, kind == "hero")
        if kind == "hero":
            of_games = (game.hero_in(note, element.name) for game in games())
            sheet = next(filter(None, of_games), None) or sheet_from(note, element.name)
            self.found.heroes.setdefault(name_key(element.name), sheet)
        return element

    def _describe_thread(self, note: Note, thread: FoundThread) -> None:
        said = [self.links.text(subject_notes.property_lines(note, "type", "title"), note)]
        said.append(subject_notes.notes_of(note, thread.name, self.links))
        thread.notes = "\n\n".join(filter(None, said))

    def _without_its_title(self, note: Note) -> Note:
        """Take the campaign's title from a single note, and remove the heading that gave it."""
        if note.title != note.name:
            self.found.title = note.title
        if [block.level for block in headings(replace(note, body=note.body[:2_000]))[:1]] != [1]:
            return note
        every = list(blocks(note))
        levels = [block.level for block in every]
        if levels[:2] != [1, 2] or 1 in levels[1:] or re.search(r"\d", every[0].text):
            return note
        title = self.links.words(every[0].text)
        if self.found.title not in ("", title):
            return note
        self.found.title, line = title, every[1].line
        body = note.body.split("\n", line - note.first_line)[-1]
        return replace(note, body=body, first_line=line)

    def _scenes(self, note: Note) -> list[FoundScene]:
        if self._alone:
            note = self._without_its_title(note)
        self._heading = note.name
        scenes = scenes_of(
            replace(note, body=with_answers_joined(note.body)),
            lambda block: self._entries(block, note),
            lambda heading: self._title(heading, note),
            self.found.remarks,
        )
        subject_notes.open_with_properties(note, scenes, self.links, self.found.remarks)
        if scenes and not self._alone:
            scenes[0].title = subject_notes.with_title(note, scenes[0].title)
        days = [scene.day for scene in scenes]
        if all(days) and len(set(days)) > 1 and days == sorted(days, reverse=True):
            self.found.remarks.append(f"{note.path} runs newest first, and was put in date order.")
            scenes.sort(key=lambda scene: scene.day)
        return scenes

    def _title(self, heading: str, note: Note) -> str:
        self._heading = self.links.words(heading, note).strip("*")
        return self._heading

    def _entries(self, block: Block, note: Note) -> Iterator[FoundEntry]:
        if block.kind == "fence":
            yield FoundEntry(without_links(block.text))
            return
        self._find_threads(block, note)
        text = (
            re.sub(r"(?m)^ {0,3}(?:> ?)+", "", block.text) if block.kind == "quote" else block.text
        )
        yield from entries_in(text, lambda words: self.links.text(words, note))

    def _find_threads(self, block: Block, note: Note) -> None:
        """Add a thread for each `#quest/its-name`, `#quest` item, or item under Threads."""
        tags = _THREAD_TAG.findall(block.text)
        names = [re.sub("[-_]", " ", tag).capitalize() for tag in tags if tag]
        task = _TASK.match(block.text)
        line = block.text[task.end() if task else 0 :].partition("\n")[0]
        if (
            block.kind == "item"
            and not names
            and (tags or _THREAD_HEADING.fullmatch(self._heading))
        ):
            words = self.links.words(_THREAD_TAG.sub("", line), note)
            name = re.split(r": | [-–—] ", re.sub(r"^\d+[.)] |\*|~~", "", words))[0]
            names = [name.strip(" .")] if len(name) <= _LONGEST_THREAD else []
        for name in filter(str.strip, names):
            thread = FoundThread(shorten(name, MAX_NAME))
            thread = self.found.threads.setdefault(name_key(thread.name), thread)
            if (task and task[1] in "xX") or line.startswith("~~"):
                thread.status = "resolved"
            elif task and task[1] == "-":
                thread.status = "pruned"

    def _in_order(self, sessions: list[tuple[Note, list[FoundScene]]]) -> list[FoundScene]:
        """Sort the sessions by number or by date if all have one, and otherwise by file name."""
        sessions = [(note, scenes) for note, scenes in sessions if scenes]
        numbers = [_session_number(note) for note, _ in sessions]
        keys, order = [""] * len(sessions), "their files' names"
        if all(numbers) and len(set(numbers)) == len(numbers):
            keys, order = numbers, "their numbers"
        elif all(scenes[0].day for _, scenes in sessions):
            keys, order = [scenes[0].day for _, scenes in sessions], "their dates"
        if len(sessions) > 1:
            self.found.remarks.insert(0, f"The sessions are in the order of {order}.")
        places = sorted(range(len(sessions)), key=keys.__getitem__)
        return [scene for place in places for scene in sessions[place][1]]

    def _remarks_on_kinds(self, noted: set[str]) -> Iterator[str]:
        groups: dict[str, Counter[str]] = {}
        for _, kind, sign in self._sorted:
            if sign and kind != "template":
                groups.setdefault(_SUBJECTS.get(kind, kind), Counter())[sign] += 1
        for kind, signs in groups.items() if not self._alone else ():
            told = ", ".join(f"{count:,} by {sign}" for sign, count in signs.items())
            plural = "heroes" if kind == "hero" else f"{kind}s"
            yield f"Notes taken for {plural}: {told}."
        if "links to them" in groups.get("element", ()):
            yield "Notes known by links alone are people. To change: /element NAME kind:place"
        if plain := [note.name for note, _, sign in self._sorted if not sign and not self._alone]:
            yield f"Nothing says what these are, so they are the first scenes: {first_few(plain)}."
        if blank := [note.name for note, kind, _ in self._sorted if kind == "template"]:
            yield f"Templates were passed over: {first_few(blank)}."
        if missing := [e.name for key, e in self.found.elements.items() if key not in noted]:
            links = counted(len(missing), "link leads", "links lead")
            yield f"{links} to no note, and came in as people: {first_few(missing)}."


def _session_number(note: Note) -> str:
    """The session number in a note's front matter or name, padded so that it sorts as text."""
    said = [f"session {value}" for value in property_values(note, "session")]
    found = _SESSION_NUMBER.search(" ".join([*said, note.name]))
    return f"{float(found[1]):012.3f}" if found else ""


def is_a_journal(notes: Notes) -> bool:
    """True if the notes have sessions, rolls, links or long prose, and few rows of tables."""
    lines: list[str] = []
    signs = False
    for note in notes.notes[:: len(notes.notes) // _SAMPLE_NOTES + 1]:
        text = note.body[:_SAMPLE_LETTERS]
        lines += filter(str.strip, text.split("\n"))
        kind, sign = kind_of(note)
        signs = (
            signs
            or kind == "session"
            or (sign == "front matter" and "[[" in text)
            or any(map(names_a_session, [note.name, *_headings(note, _SAMPLE_LETTERS)]))
            or _holds_play(text)
        )
    rows = sum(1 for line in lines if _ROW.match(line))
    prose = sum(1 for line in lines if len(line) > _A_PARAGRAPH)
    linked = sum(1 for line in lines if "[[" in line and line.rstrip().endswith((".", "!", "?")))
    if signs:
        return 3 * rows <= len(lines)
    return bool(lines) and not rows and 3 * (prose + linked) > len(lines)


READER = Reader(is_a_journal, lambda notes, progress: _Reading(notes).read(progress))


def _headings(note: Note, letters: int) -> list[str]:
    return [block.text[:200] for block in headings(Note(note.path, note.body[:letters]))]


def _holds_play(text: str) -> bool:
    return any(
        entry.kind != "text"
        for entry in entries_in(with_answers_joined(text[:_SAMPLE_LETTERS]), str)
    )


def _linked_in_sentences(notes: Notes, links: Links) -> set[PurePosixPath]:
    """The notes that a sentence or a property links to. A table of contents does not count."""
    linked = set()
    for note in notes.notes:
        lines = [line for line in note.body.split("\n") if "[" in line]
        sentences = [line for line in lines if _ONLY_LINKS.sub("", line)]
        properties = property_values(note, *(key.lower() for key in note.properties))
        for target in targets("\n".join([*sentences, *properties])):
            other = links.note_at(target, note)
            if other and other is not note:
                linked.add(other.path)
    return linked


def _kind(note: Note, linked: bool) -> tuple[str, str]:
    """A note's kind and the evidence for it, such as `folder`. The default is a session."""
    kind, sign = kind_of(note)
    if kind == "template" or sign == "front matter":
        return kind, sign
    if names_a_session(note.name) or (not kind and names_a_session(note.title)):
        return "session", "name"
    if _SHEET.search(note.name):
        return "hero", "name"
    if kind:
        return kind, sign
    if property_values(note, "session"):
        return "session", "front matter"
    if any(map(names_a_session, _headings(note, 2_000)[:1])) or _holds_play(note.body):
        return "session", "headings or rolls"
    if linked or not note.body.strip():
        return "npc", "links to them"
    return "session", ""
