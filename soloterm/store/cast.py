"""Finds who the journal names. This is worked out from the entries' words, and is never stored."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sqlalchemy import bindparam
from sqlalchemy.orm import aliased
from sqlmodel import Session, case, col, func, or_, select

from soloterm.rules.name_matching import PRONOUNS, Cast, Member, Naming, opening_pronoun
from soloterm.rules.text import fold, unspaced_characters
from soloterm.store.models import lists
from soloterm.store.models.journal import QUESTIONS, Entry, Part
from soloterm.store.models.lists import Link
from soloterm.store.query_cache import ask_sqlite, until_changed
from soloterm.store.search import holds, pattern_for

WORDED_BY_THE_APP = ("room", "journey", "move", "truth", "town", "passage")
"""The kinds of entry whose text is not the player's, even where they have no answer."""

_BATCH = 200
_FIRST_STRETCH = 5_000
_MOST_RECENT = 2000
_IS_PROSE = (col(Entry.answer) == "") & col(Entry.kind).not_in(WORDED_BY_THE_APP)
_OWN_TEXT = case((or_(_IS_PROSE, col(Entry.kind).in_(QUESTIONS)), Entry.text), else_="")
_OWN_WRITING = select(Entry.id, _OWN_TEXT + "\n" + Entry.reading).where(
    col(Entry.id) > bindparam("after"), col(Entry.folded).op("GLOB")(bindparam("pattern"))
)
_FACT_FROM = (
    select(Entry)
    .where(Entry.field == Part.FIXED, col(Entry.id) >= bindparam("first"))
    .order_by(col(Entry.id))
    .limit(1)
)
_EVERY_NAME = (
    "SELECT (SELECT group_concat(id) || group_concat(name, char(10)) || group_concat(kind)"
    " FROM element), (SELECT group_concat(element) || group_concat(name, char(10)) FROM alias)"
)


@until_changed
def everyone(db: Session) -> Cast:
    """Every element and hero. The connection keeps the cast, and updates it when a name changes."""
    kept, names = db.connection().info, ask_sqlite(db, _EVERY_NAME)
    cast: Cast = kept.setdefault("cast", Cast())
    if kept.get("cast names") != names:
        rows = set(ask_sqlite(db, "SELECT id, name, kind FROM element"))
        aliases = lists.all_aliases(db)
        old_rows, old_aliases = kept.get("cast rows", (set(), {}))
        changed = {row[0] for row in rows ^ old_rows}
        changed |= {n for n in {*aliases, *old_aliases} if aliases.get(n) != old_aliases.get(n)}
        cast.update(
            changed,
            [Member(n, name, kind, aliases.get(n, ())) for n, name, kind in rows if n in changed],
        )
        kept.update({"cast names": names, "cast rows": (rows, aliases)})
    return cast


def named_in(db: Session, text: str) -> list[Naming]:
    """The names in a text, with or without @, in order. Ambiguous names are left out."""
    return everyone(db).named_in(text)


def names_of(db: Session, element_id: int) -> list[str]:
    """Every spelling that counts for an element, its own name first."""
    return everyone(db).spellings(element_id)


def links_in(db: Session, entry: Entry) -> dict[str, int]:
    """The element that each of an entry's @ links meant when it was written, by name key."""
    if {"@", "＠"}.isdisjoint(entry.text + entry.reading):
        return {}
    return {link.key: link.element for link in lists.links_of(db, entry.id)}


def words_of(entry: Entry) -> str:
    """All the text of an entry that may hold a name. Bars stop a name from spanning two parts."""
    return " ¦ ".join(filter(None, [entry.text, entry.reading, entry.answer, entry.detail]))


def subjects_of(db: Session, entry: Entry) -> list[int]:
    """The elements that an entry names. A fact that starts with a pronoun adds the last fact's."""
    cast, run = everyone(db), [entry]
    while follows_on(run[-1]) and (before := _fact_before(db, run[-1])):
        run.append(before)
    subjects: list[int] = []
    for each in reversed(run):
        named = [naming.element for naming in cast.named_in(words_of(each), links_in(db, each))]
        # “She owes Corin” is about her and Corin, but a further “she” is still only her.
        if subjects:
            subjects = cast.meant_by(opening_pronoun(each.text), subjects)
        if each is entry or not subjects:
            subjects = list(dict.fromkeys([*subjects, *named]))
    return subjects


def entries_naming(
    db: Session, element_id: int, *, fields: Sequence[int] = (), count: int | None = None
) -> list[Entry]:
    """The entries about an element, newest first, retconned ones too. No `fields` means all."""
    entries = _loaded(db, _candidates(db, element_id, fields))
    return list(islice((e for e in entries if element_id in subjects_of(db, e)), count))


def named_since(db: Session, scene: int, elements: Sequence[int]) -> set[int]:
    """Which of these elements the latest entries, from `scene` on, are about."""
    if not elements:
        return set()
    query = select(Entry.id, Entry.folded).where(Entry.scene >= scene)
    recent = db.exec(query.order_by(col(Entry.scene).desc()).limit(_MOST_RECENT)).all()
    # Reading an entry for names is slow, so only those that hold the right letters are read.
    words = " ".join(folded for _, folded in recent)
    needles = {needle(name) for element in elements for name in names_of(db, element)}
    present = [each for each in needles if each in words]
    likely = [id_ for id_, folded in recent if any(each in folded for each in present)]
    return set(elements) & {who for entry in _loaded(db, likely) for who in subjects_of(db, entry)}


def writing_that_holds(db: Session, name: str, after: int) -> dict[int, str]:
    """The player's own words in each entry since `after` that holds a name, by the entry's id."""
    wanted = {"after": after, "pattern": pattern_for(needle(name).lstrip())}
    return dict(db.exec(_OWN_WRITING, params=wanted).all())


def was_written_by(db: Session, name: str, entry: int) -> bool:
    """Whether this entry or an earlier one holds a name."""
    query = select(Entry.id).where(Entry.id <= entry, holds(needle(name)))
    return db.exec(query.limit(1)).first() is not None


def needle(name: str) -> str:
    """The text to search for to find a name as a whole word, in scripts that have spaces."""
    folded = fold(name)
    return folded.strip() if unspaced_characters(folded) else folded


def follows_on(entry: Entry) -> bool:
    """Whether this is a fact that opens with a pronoun."""
    return entry.field == Part.FIXED and bool(opening_pronoun(entry.text))


def _fact_before(db: Session, entry: Entry) -> Entry | None:
    query = select(Entry).where(Entry.field == Part.FIXED, Entry.id < entry.id)
    return db.exec(query.order_by(col(Entry.id).desc()).limit(1)).first()


def _stretches(db: Session) -> Iterator[tuple[int, int]]:
    """The first and last id of ever longer stretches of the journal, newest first.

    A search for a common name finds enough in the first, and never reads the rest.
    """
    last, size = db.exec(select(func.max(Entry.id))).one() or 0, _FIRST_STRETCH
    while last > 0:
        yield last - size + 1, last
        last, size = last - size, size * 8


def _candidates(db: Session, element: int, fields: Sequence[int]) -> Iterator[int]:
    """The ids of the entries that may be about an element, newest first."""
    # Without its leading space a name starts with a rarer letter, which is quicker to find.
    needles = {needle(name).lstrip() for name in names_of(db, element)}
    shortest = [n for n in needles if not any(other in n for other in needles - {n})]
    among = select(Entry.id).where(col(Entry.field).in_(fields)) if fields else select(Entry.id)
    linked = db.exec(among.join(Link).where(Link.element == element)).all()
    among = among.where(or_(False, *map(holds, shortest)))
    for first, last in _stretches(db):
        found = set(db.exec(among.where(col(Entry.id).between(first, last))))
        found.update(each for each in linked if first <= each <= last)
        if not fields or Part.FIXED in fields:
            # The first fact of a stretch may follow on from one that has not been searched yet.
            opening = db.exec(_FACT_FROM, params={"first": first}).first()
            if opening and opening.id <= last and follows_on(opening):
                found.add(opening.id)
            for fact, before in _pronoun_facts(db, first, last) if found else ():
                if before in found:
                    found.add(fact)
        yield from sorted(found, reverse=True)


@until_changed
def _pronoun_facts(db: Session, first: int, last: int) -> Sequence[tuple[int, int]]:
    """The id of each fact that may open with a pronoun, and of the fact before it, oldest first."""
    earlier = aliased(Entry)
    before = select(func.max(earlier.id)).where(earlier.field == Part.FIXED, earlier.id < Entry.id)
    opening = func.ltrim(func.substr(Entry.folded, 1, 20), " *\"'(")
    first_word = func.substr(opening, 1, func.instr(opening, " ") - 1)
    query = select(Entry.id, before.scalar_subquery()).where(Entry.field == Part.FIXED)
    query = query.where(col(Entry.id).between(first, last), first_word.in_(PRONOUNS))
    return db.exec(query.order_by(col(Entry.id))).all()


def _loaded(db: Session, ids: Iterable[int]) -> Iterator[Entry]:
    waiting = iter(ids)
    while batch := list(islice(waiting, _BATCH)):
        query = select(Entry).where(col(Entry.id).in_(batch))
        yield from db.exec(query.order_by(col(Entry.id).desc())).all()
