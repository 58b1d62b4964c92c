"""A campaign gathered for reading, in one pass over its journal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from soloterm.export.contents import FEATURE_PAGES, Chapter, Passage, Place, Section, Subject, Words
from soloterm.export.fight_telling import tell
from soloterm.rules.codec import to_json
from soloterm.rules.progress import Progress
from soloterm.rules.records import FightRecord, Record, RollRecord
from soloterm.rules.text import fold, mentions, unmarked, unspaced_characters
from soloterm.store import cast
from soloterm.store.campaign import Db
from soloterm.store.models import journal, lists, settings, story_time
from soloterm.store.models.fields import all_fields
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Entry, Part
from soloterm.store.models.notes import all_notes
from soloterm.store.models.relations import spelt_out
from soloterm.story.lists.views.lists import traits
from soloterm.story.party.views import party
from soloterm.story.party.views.changes import Change, all_changes
from soloterm.story.party.views.party import FightView, Figure
from soloterm.story.time.views import date_in_words

_MECHANICS = ("tactic", "merge", "change")
"""The kinds of entry that a story leaves out."""
_SET_UP = (journal.GENERATED, "premise", "truth", "altered", "objective")
"""The kinds of entry that may come before the story has begun."""
_PRINTED_FIELDS = {"name", "max_hp", "lost", "status", "stats", "gear", "lists"}
"""The fields of a sheet that an export prints in full."""


class Book:
    """Everything that the readable formats show. With `story`, the dice are left out."""

    def __init__(self, db: Db, story: bool, progress: Progress, as_played: bool = False) -> None:
        self.story = story
        self.as_played = as_played
        self.title = settings.title(db)
        self.rules = settings.setting(db, "rules")
        self.oracle_rules = settings.chosen(db, "oracle-rules") or ""
        """The preset that answers questions, if it is not the game's own."""
        self.ruleset = settings.preset(db).title
        self.heroes = party.heroes(db)
        self.unseen_sheets = {
            sheet.name: to_json(sheet, leave_out=_PRINTED_FIELDS) for sheet in Party.of(db).heroes
        }
        """Each sheet's other fields as JSON. An export hides them for a later import."""
        self.counters = party.counters(db)
        self.fight = None if story else party.fight(db)
        self._fields, self._relations = _fields_by_name(db), _relations_by_name(db)
        self.facts: list[Passage] = []
        self._progress = progress
        self.story_date = date_in_words(db, story_time.story_day(db))
        self.due = [(date_in_words(db, due.day), due.text) for due in story_time.things_due(db)]
        self._chapters = {
            scene.number: Chapter(
                scene.number,
                unmarked(scene.title),
                scene.objective,
                scene.day,
                date_in_words(db, scene.story_day),
            )
            for scene in reversed(journal.last_scenes(db))
        }
        self.chapters = list(self._chapters.values())
        self._changes_after: dict[int | None, list[Change]] = defaultdict(list)
        for change in () if story else all_changes(db):
            self._chapters[change.scene].changes.append(change)
            self._changes_after[change.after].append(change)
        threads = lists.listed(db, lists.Thread)
        on_threads, on_elements = all_notes(db, lists.Thread), all_notes(db, lists.Element)
        self.threads = [_subject(thread, "thread", on_threads) for thread in threads]
        listed = lists.listed(db, lists.Element)
        elements = {e.id: _subject(e, e.kind, on_elements) for e in listed}
        by_uid = {e.uid: elements[e.id] for e in listed}
        self.features = [pages(db, by_uid) for pages in FEATURE_PAGES.all()]
        self._amending = {kind for pages in self.features for kind in pages.amending_kinds}
        self.describing_kinds = {kind for pages in self.features for kind in pages.describing_kinds}
        self._sections = [each for pages in self.features[::-1] for each in pages.sections()]
        self.cast = sorted(elements.values(), key=lambda element: fold(element.name))
        playing = {e.id: _subject(e, "hero", on_elements) for e in lists.of_heroes(db)}
        by_name = {e.name: playing[e.id] for e in lists.of_heroes(db)}
        # A hero whose element was lost to damage still gets a page.
        self.hero_subjects = {
            hero.name: by_name.get(hero.name)
            or Subject(f"hero-{n}", hero.name, "hero", "active", [], "")
            for n, hero in enumerate(self.heroes)
        }
        self._elements = elements | playing
        self._everyone = cast.everyone(db)
        for number, aliases in lists.all_aliases(db).items():
            self._elements[number].aliases = aliases
        self._links: dict[int, dict[str, int]] = defaultdict(dict)
        for link in lists.all_links(db):
            self._links[link.entry][link.key] = link.element
        self._by_name = {each.name: each for each in self.cast} | self.hero_subjects
        touched = defaultdict(list)
        for row, thread in zip(threads, self.threads, strict=True):
            touched[row.touched].append(thread)
        self._read(db, touched)
        self._before_the_story = _changes_before_the_story(self.chapters)

    def linked(self, text: str, entry: int = 0) -> Words:
        """Split `text` at its @ links. An entry's link still finds an element after a rename."""
        words: Words = []
        end = 0
        namings = self._everyone.named_in(text, self._links.get(entry)) if "@" in text else []
        named_at = {naming.start: self._elements[naming.element] for naming in namings}
        for mention in mentions(text) if "@" in text else ():
            words += [
                (text[end : mention.start], None),
                (mention.name, named_at.get(mention.start)),
            ]
            end = mention.end
        return [run for run in (*words, (text[end:], None)) if run[0]]

    def fields_of(self, name: str) -> list[tuple[str, str]]:
        """The keys and values of the element or hero with this name."""
        return list(self._fields.get(name, {}).items())

    def relations_of(self, name: str) -> list[Words]:
        """Each relation from or to an element or hero, as a sentence that links its other end."""

        def end(other: str) -> tuple[str, Subject | None]:
            return other, None if other == name else self._by_name.get(other)

        return [
            [end(source), (f" {words} ", None), end(target)]
            for source, words, target in self._relations.get(name, ())
        ]

    def sections(self, place: Place) -> list[Section]:
        """What the features add at one place in the book. The last feature's sections are first."""
        return [section for section in self._sections if section.place == place]

    def sheet(self, hero: Figure) -> list[tuple[str, str]]:
        """The labelled lines of a hero's sheet, without the empty ones."""
        lines = [
            ("Health", standing(hero)),
            *hero.sections,
            ("Techniques", "; ".join(hero.techniques)),
            ("Gear", ", ".join(hero.gear)),
        ]
        for pages in self.features:
            lines = pages.sheet(hero.name, lines)
        return [(label, text) for label, text in lines if text]

    def without_set_up(self, changes: Iterable[Change]) -> list[Change]:
        """Leave out what only prepared the game: first values, and all before the story began."""
        return [change for change in changes if not self._is_set_up(change)]

    def _is_set_up(self, change: Change) -> bool:
        is_a_first_value = change.was is None and isinstance(change.now, int)
        if id(change) in self._before_the_story and change.aspect != "track":
            return is_a_first_value or not change.reason
        return is_a_first_value and not change.reason

    def writing(self) -> Iterator[Chapter]:
        """Yield each chapter in turn, and report how far the export has come."""
        for done, chapter in enumerate(self.chapters):
            if done % 20 == 0:
                self._progress("Writing scenes", done, len(self.chapters))
            yield chapter

    def _read(self, db: Db, touched: dict[int, list[Subject]]) -> None:
        names = _NameIndex(self.threads)
        present = {number: dict.fromkeys(touched.get(number, ())) for number in self._chapters}
        roll: Passage | None = None
        for entry in journal.all_entries(db, self._progress):
            passage = self._passage(entry)
            if entry.kind in self._amending and self.story and roll:
                roll.answer = _without_total(entry, entry.read_record())
            if entry.answer:
                roll = passage if passage and passage.answer else None
            if passage is None:
                continue
            passage.changes = self._changes_after.get(entry.id, [])
            self._chapters[entry.scene].passages.append(passage)
            links = [self._elements[number] for number in self._about(db, entry)]
            subjects = dict.fromkeys([*links, *names.within(entry.folded)])
            present[entry.scene] |= subjects
            if passage.part == Part.FIXED and passage.retconned is None:
                self.facts.append(passage)
                for subject in subjects:
                    subject.facts.append(passage)
        for chapter in self.chapters:
            chapter.subjects = list(present[chapter.number])
            for subject in chapter.subjects:
                subject.scenes.append(chapter)

    def _about(self, db: Db, entry: Entry) -> list[int]:
        """The elements that an entry is about. Most entries need no query for this."""
        if cast.follows_on(entry):
            return cast.subjects_of(db, entry)
        namings = self._everyone.named_in(cast.words_of(entry), self._links.get(entry.id))
        return [naming.element for naming in namings]

    def _passage(self, entry: Entry) -> Passage | None:
        text, working, answer, detail = entry.text, entry.working, entry.answer, entry.detail
        record, working = entry.read_record(), working.replace("\n", " · ")
        if record and record.is_action:
            detail = ""  # it only quotes the rules for the outcome
        if entry.kind == "due":
            text = f"Due: {text}"
        if self.story:
            working, answer = "", _without_total(entry, record)
            detail = detail if entry.kind in self.describing_kinds else ""
            if entry.kind in (*_MECHANICS, *self._amending) or (entry.answer and not answer):
                text = answer = ""
            if record and record.only_names_a_rule(text):
                text = ""
            if entry.kind == "roll" and not text:
                answer = ""
            if not (text or answer or entry.reading):
                return None
        return Passage(
            entry.scene,
            Part(entry.field),
            entry.kind,
            self.linked(text, entry.id),
            working,
            answer,
            self.linked(entry.reading, entry.id),
            detail,
            entry.faces if entry.working else [],
            entry.total,
            entry.retconned,
            entry.day,
            record,
            telling=[(told, None)] if (told := _telling(entry, record)) else [],
        )


def _telling(entry: Entry, record: Record | None) -> str:
    """A fight in a few sentences, unless the player has rewritten its entry in their own words."""
    return tell(record) if isinstance(record, FightRecord) and entry.text == record.summary else ""


def _changes_before_the_story(chapters: list[Chapter]) -> set[int]:
    """The `id` of each change that was made before the first entry that is not set-up."""
    early: set[int] = set()
    for chapter in chapters:
        early.update(map(id, chapter.opening_changes))
        for passage in chapter.passages:
            if passage.kind not in _SET_UP and passage.part != Part.GOAL:
                return early
            early.update(map(id, passage.changes))
    return early


def _without_total(entry: Entry, record: Record | None) -> str:
    return record.verdict if isinstance(record, RollRecord) else entry.answer


def _subject(item: lists.Listed, kind: str, notes: dict[int, str]) -> Subject:
    anchor = f"{type(item).__name__.lower()}-{item.id}"
    return Subject(
        anchor, unmarked(item.name), kind, item.status, traits(item), notes.get(item.id, "")
    )


def standing(figure: Figure) -> str:
    """A hero's or a foe's health and conditions, such as `HP 3/5 · poisoned`."""
    health = "" if figure.hp is None else f"{figure.health_name} {figure.hp}/{figure.max_hp}"
    status = "" if figure.status == "up" else figure.status
    return " · ".join(filter(None, [health, status, *figure.marks]))


def fight_heading(fight: FightView) -> str:
    return f"A fight is under way, in round {fight.round}"


def _fields_by_name(db: Db) -> dict[str, dict[str, str]]:
    fields = all_fields(db)
    everyone = *lists.listed(db, lists.Element), *lists.of_heroes(db)
    return {unmarked(each.name): fields[each.id] for each in everyone if each.id in fields}


def _relations_by_name(db: Db) -> dict[str, list[tuple[str, str, str]]]:
    """The relations of each name. A relation is listed under both of the names that it joins."""
    relations = defaultdict(list)
    for source, words, target in spelt_out(db):
        for end in (source, target):
            relations[unmarked(end)].append((source, words, target))
    return dict(relations)


class _NameIndex:
    """Finds the subjects that a text names, without trying every name on every text.

    Each name is filed under its rarest word, or its rarest character in a script without spaces.
    """

    def __init__(self, subjects: list[Subject]) -> None:
        needles = [(fold(subject.name), subject) for subject in subjects]
        shared = Counter(key for needle, _ in needles for key in self._keys(needle))
        self._filed: dict[str, list[tuple[str, Subject]]] = defaultdict(list)
        for needle, subject in needles:
            unspaced = unspaced_characters(needle)
            if keys := unspaced or needle.split():
                rarest = min(keys, key=lambda key: (shared[key], -len(key)))
                self._filed[rarest].append((needle.strip() if unspaced else needle, subject))

    @staticmethod
    def _keys(folded: str) -> list[str]:
        return folded.split() + unspaced_characters(folded)

    def within(self, folded: str) -> Iterator[Subject]:
        for key in sorted(self._filed.keys() & set(self._keys(folded))):
            yield from (subject for needle, subject in self._filed[key] if needle in folded)
