"""All that a campaign knows of one element, hero or thread, in full or at a glance."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby

from soloterm.rules.features import Hook
from soloterm.rules.names import quoted
from soloterm.rules.text import fold, plain, unmarked
from soloterm.store import cast, search
from soloterm.store.campaign import Db
from soloterm.store.cast import needle
from soloterm.store.models import journal, lists, relations
from soloterm.store.models.features_in_use import features_in_use
from soloterm.store.models.fields import fields_of
from soloterm.store.models.journal import Entry, Part
from soloterm.store.models.lists import Element, Listed, Thread
from soloterm.store.models.notes import notes_on, owned_lines
from soloterm.story.lists.views.lists import addressed, label
from soloterm.story.party.views import party
from soloterm.story.party.views.changes import changes_of
from soloterm.story.time.views import date_in_words

_QUICK_TO_SEARCH = 10_000
"""The most entries that a journal can have and still be searched while the player waits."""


class Section(Enum):
    """The parts of a dossier, in order, with their headings."""

    HEAD = ""
    SHEET = "Sheet"
    TRACK = "Track"
    MAP = "On the map"
    ALIASES = "Also called"
    FIELDS = "Fields"
    UNROLLED = "Not yet rolled"
    RELATIONS = "Relations"
    NOTES = "Notes"
    FACTS = "Facts"
    ANSWERS = "Answers"
    OTHER_NOTES = "In other notes"
    CHANGES = "Changes"
    SCENES = "Scenes"


@dataclass(frozen=True, slots=True)
class Detail:
    """One row. `label` is a field's key, a scene's number, or whose note it is."""

    section: Section
    label: str
    text: str
    answer: str = ""
    scene: int | None = None
    entry: int | None = None
    relation: tuple[str, str, str] | None = None
    leads_to: tuple[str, str] | None = None
    """The name and uid of a relation's other end, or of a note's owner."""
    travel: str = ""
    """The line that sets out for the place."""


@dataclass(frozen=True, slots=True)
class Dossier:
    uid: str
    name: str
    label: str
    kind: str
    address: str
    is_element: bool
    is_hero: bool
    details: list[Detail]
    whole: bool
    """False if only the newest entries were read."""


DETAILS: Hook[Callable[[Db, Listed], Iterable[Detail]]] = Hook("views")
"""Adds rows to a dossier. They stand after the sheet."""


def dossier(db: Db, item: Listed, count: int | None = None) -> Dossier:
    """Gather what is known. With a `count`, only that many of the newest entries are read.

    A count of 0 leaves out everything that needs a search.
    """
    searches = count != 0
    details: list[Detail] = []
    hero = hero_of(db, item)
    if hero:
        details += _sheet(hero)
    added = [row for rows in DETAILS.of(features_in_use(db)) for row in rows(db, item)]
    if isinstance(item, Thread) and item.region:
        added.append(Detail(Section.MAP, "", item.region))
    details += added
    if isinstance(item, Element):
        details += [Detail(Section.ALIASES, "", name) for name in lists.aliases_of(db, item)]
        details += [Detail(Section.FIELDS, *field) for field in fields_of(db, item.id).items()]
        details += _relations(db, item)
        entries = cast.entries_naming(db, item.id, count=count) if searches else []
    else:
        entries = list(search.containing(db, [needle(item.name)], count))
    details.sort(key=lambda row: list(Section).index(row.section))
    details += [Detail(Section.NOTES, "", text) for text in notes_on(db, item).splitlines()]
    details += _facts_and_answers(entries)
    details += _other_notes(db, item) if searches else []
    details += [
        Detail(Section.CHANGES, str(change.scene), change.line, "", change.scene, change.after)
        for change in (changes_of(db, item.name) if searches else ())
    ]
    details += _scenes(db, entries)
    return Dossier(
        item.uid,
        item.name,
        "hero" if hero else label(item),
        item.kind if isinstance(item, Element) else "thread",
        addressed(item),
        is_element=isinstance(item, Element),
        is_hero=hero is not None,
        details=details,
        whole=count is None or len(entries) < count,
    )


def dossier_by_uid(db: Db, uid: str, count: int | None = None) -> Dossier | None:
    """Find a dossier. With a `count`, a long campaign is not searched at all, to stay quick."""
    item = lists.with_uid(db, uid)
    if count and any(entry.id > _QUICK_TO_SEARCH for entry in journal.latest(db)):
        count = 0
    return dossier(db, item, count) if item else None


def hero_of(db: Db, item: Listed) -> party.Figure | None:
    if not (isinstance(item, Element) and item.hero):
        return None
    return next((hero for hero in party.heroes(db) if hero.name == item.name), None)


def _sheet(hero: party.Figure) -> list[Detail]:
    lines = [
        ("health", " · ".join(filter(None, [hero.health, *hero.marks]))),
        ("xp", str(hero.xp) if hero.xp else ""),
        *((title.lower(), text) for title, text in hero.sections),
        ("techniques", "; ".join(hero.techniques)),
        ("gear", ", ".join(hero.gear)),
    ]
    return [Detail(Section.SHEET, key, text) for key, text in lines if text]


def _relations(db: Db, item: Element) -> Iterator[Detail]:
    """The element's relations to others, and then their relations to it."""
    for row in sorted(relations.relations_of(db, item.id), key=lambda row: row.source != item.id):
        source, target = db.get_one(Element, row.source), db.get_one(Element, row.target)
        other = target if row.source == item.id else source
        parts = source.name, row.words, target.name
        yield Detail(
            Section.RELATIONS, "", " ".join(parts), relation=parts, leads_to=(other.name, other.uid)
        )


def _facts_and_answers(entries: Sequence[Entry]) -> Iterator[Detail]:
    standing = [entry for entry in entries if entry.retconned is None]
    standing.sort(key=lambda entry: (entry.scene, entry.position, entry.id))
    for entry in standing:
        if entry.field == Part.FIXED:
            yield Detail(Section.FACTS, str(entry.scene), entry.line, "", entry.scene, entry.id)
    for entry in standing:
        if entry.field == Part.ORACLE and entry.answer:
            answer = " — ".join(filter(None, [entry.answer, unmarked(entry.reading)]))
            yield Detail(
                Section.ANSWERS, str(entry.scene), entry.text, answer, entry.scene, entry.id
            )


def _other_notes(db: Db, item: Listed) -> Iterator[Detail]:
    names = cast.names_of(db, item.id) if isinstance(item, Element) else [item.name]
    words = {word for name in names for word in fold(name).split()}
    for owner, uid, text in owned_lines(db):
        roughly = plain(text)  # rules out most notes, far sooner than reading them for names
        if uid != item.uid and any(word in roughly for word in words) and _names(db, text, item):
            yield Detail(Section.OTHER_NOTES, owner, text, leads_to=(owner, uid))


def _names(db: Db, text: str, item: Listed) -> bool:
    if isinstance(item, Thread):
        return needle(item.name) in fold(unmarked(text))
    return any(found.element == item.id for found in cast.named_in(db, text))


def _scenes(db: Db, entries: Sequence[Entry]) -> Iterator[Detail]:
    """A row for each scene, which leads to the first entry there that names the subject."""
    first = {entry.scene: entry.id for entry in sorted(entries, key=lambda entry: -entry.id)}
    titles = dict(journal.titles(db)) if first else {}
    days = journal.story_days(db) if first else {}
    for number, entry in sorted(first.items()):
        dated = filter(None, [titles[number] or "untitled", date_in_words(db, days.get(number))])
        yield Detail(Section.SCENES, str(number), " · ".join(dated), "", number, entry)


def others_in(db: Db, known: Dossier, row: Detail) -> list[tuple[str, str]]:
    """The name and uid of everyone else that a row leads to or names."""
    others = [row.leads_to] if row.leads_to else []
    if not row.relation:
        for found in cast.named_in(db, f"{row.text}\n{row.answer}"):
            element = db.get_one(Element, found.element)
            others.append((element.name, element.uid))
    return [(name, uid) for name, uid in dict.fromkeys(others) if uid != known.uid]


def names_in(db: Db, text: str) -> list[str]:
    """The words of a text that name someone, as they are spelt there."""
    return list({text[each.start : each.end]: None for each in cast.named_in(db, text)})


def uid_named(db: Db, words: str) -> str:
    """The uid of whom these words name, or nothing if they name nobody."""
    found = cast.named_in(db, words) or cast.named_in(db, f"@{quoted(words)}")
    return db.get_one(Element, found[0].element).uid if found else ""


def as_text(known: Dossier) -> str:
    """The whole page, for a script. Its own notes come first, with no heading."""
    notes = [row.text for row in known.details if row.section is Section.NOTES]
    parts = [f"{known.name}\n{known.label}", "\n".join(notes)]
    for section, rows in groupby(known.details, lambda row: row.section):
        if section is not Section.NOTES:
            parts.append("\n".join([section.value, *map(_printed, rows)]))
    return "\n\n".join(filter(None, parts))


def _printed(row: Detail) -> str:
    text = " → ".join(filter(None, [unmarked(row.text), row.answer]))
    if row.travel:
        return f"  {text} · {row.travel}"
    if row.scene is not None:
        return f"{row.label:>4}  {text}"
    return f"  {row.label}: {text}" if row.label else f"  {text}"


MOST_NAMED = 3
_END_OF_LINE = 2000


@dataclass(frozen=True, slots=True)
class Essentials:
    name: str
    who: tuple[str, ...]
    """The kind and the fields."""
    known: tuple[str, ...]
    """The newest relations and fact, and the first line of the notes."""


def last_named(db: Db, text: str) -> list[int]:
    """The elements that a line has named last, in the order written."""
    named = [found.element for found in cast.named_in(db, text[-_END_OF_LINE:])]
    return list(dict.fromkeys(reversed(named)))[:MOST_NAMED][::-1]


def essentials(db: Db, element: int) -> Essentials | None:
    item = db.get(Element, element)
    if item is None:
        return None
    hero = hero_of(db, item)
    who = ["hero", hero.health, *hero.marks] if hero else [label(item)]
    who += [f"{key}: {value}" for key, value in fields_of(db, element).items()]
    known = [
        f"{words} {target}" if source == item.name else f"{source} {words} {target}"
        for source, words, target in relations.spelt_out(db, element)[-2:]
    ]
    facts = cast.entries_naming(db, element, fields=(Part.FIXED,), count=5)
    standing = [fact for fact in facts if fact.retconned is None]
    if standing:
        known.append(unmarked(max(standing, key=lambda fact: fact.id).line[:300]))
    known.append(unmarked(notes_on(db, item).partition("\n")[0][:300]))
    return Essentials(item.name, tuple(filter(None, who)), tuple(filter(None, known)))
