"""The journal, a few rows at a time from any place in it."""

import json
from dataclasses import dataclass, replace

from soloterm.rules.dice.source import Face
from soloterm.store import cast
from soloterm.store.campaign import Db
from soloterm.store.models import journal, settings
from soloterm.store.models.journal import Entry, Part, Scene
from soloterm.store.models.journal import Place as Place
from soloterm.story.party.views.changes import runs_after, told_together
from soloterm.story.time.views import date_in_words

START = Place(0)
END = Place(2**62)


@dataclass(frozen=True, slots=True)
class Passage:
    """An entry, or (with no `field`) a scene's heading."""

    place: Place
    text: str
    field: str = ""
    kind: str = ""
    working: str = ""
    answer: str = ""
    reading: str = ""
    detail: str = ""
    faces: tuple[Face, ...] = ()
    outcomes: tuple[str, ...] = ()
    retconned: int | None = None
    names: tuple[str, ...] = ()
    """The words of `text` and `reading` that name someone, as they are spelt there."""
    changes: tuple[str, ...] = ()
    """The changes to heroes and counters that follow it."""
    scene_id: int | None = None
    """Finds a heading again after its scene has been renumbered."""
    is_last_move: bool = False


def _entry(db: Db, entry: Entry) -> Passage:
    words = f"{entry.text} ¦ {entry.reading}"
    return Passage(
        Place(entry.scene, entry.field, entry.position, entry.id),
        entry.text,
        Part(entry.field).name.title(),
        entry.kind,
        entry.working,
        entry.answer,
        entry.reading,
        entry.detail,
        tuple(entry.faces),
        tuple(json.loads(entry.outcomes)),
        entry.retconned,
        tuple({words[each.start : each.end]: None for each in cast.named_in(db, words)}),
        is_last_move=entry.kind == "move" and entry.id == journal.last_move_id(db),
    )


def _heading(db: Db, scene: Scene) -> Passage:
    aside = " · ".join(filter(None, [date_in_words(db, scene.story_day), scene.objective]))
    return Passage(Place(scene.number), scene.heading, working=aside, scene_id=scene.id)


def _with_changes(db: Db, passages: list[Passage]) -> list[Passage]:
    runs = runs_after(db, [passage.place for passage in passages])
    return [
        replace(passage, changes=told_together(run, f"{passage.text} {passage.working}"))
        if run
        else passage
        for passage, run in zip(passages, runs, strict=True)
    ]


def just_before(place: Place) -> Place:
    """Walking forward from here starts with `place` itself."""
    return place._replace(entry=place.entry - 1)


def just_after(place: Place) -> Place:
    """Walking back from here starts with `place` itself."""
    return place._replace(entry=place.entry + 1)


def walk(db: Db, place: Place, back: bool, count: int) -> list[Passage]:
    """The passages on one side of `place`, nearest first."""
    by_field = settings.setting(db, "journal") == "fields"

    def order(at: Place) -> tuple[int, ...]:
        return at if by_field else (at.scene, at.position, at.entry)

    passages = [
        _entry(db, entry) for entry in journal.entries_beyond(db, place, back, count, by_field)
    ]
    furthest = passages[-1].place.scene if len(passages) == count else None
    for scene in journal.scenes_beyond(db, place.scene - (not back), back, count + 1, furthest):
        at = order(Place(scene.number))
        if at < order(place) if back else at > order(place):
            passages.append(_heading(db, scene))
    passages.sort(key=lambda passage: order(passage.place), reverse=back)
    return _with_changes(db, passages[:count])


def passage_at(db: Db, scene: int, entry: int | None) -> Passage | None:
    """An entry, or a scene's heading."""
    if entry:
        found = db.get(Entry, entry)
        return _with_changes(db, [_entry(db, found)])[0] if found else None
    heading = journal.scene_numbered(db, scene)
    return _with_changes(db, [_heading(db, heading)])[0] if heading else None


def as_it_is_now(db: Db, passage: Passage) -> Passage | None:
    """The same entry or heading, wherever it has moved to."""
    if passage.scene_id is None:
        return passage_at(db, passage.place.scene, passage.place.entry)
    scene = db.get(Scene, passage.scene_id)
    return passage_at(db, scene.number, None) if scene else None


def neighbour_scene(db: Db, place: Place, back: bool) -> Passage | None:
    """The nearest scene heading on one side of `place`."""
    number = place.scene - (back and not place.entry)
    headings = [_heading(db, scene) for scene in journal.scenes_beyond(db, number, back, 1)]
    return next(iter(_with_changes(db, headings)), None)


def last_answer(db: Db) -> Passage | None:
    """The newest answer or roll, if it is recent."""
    entry = journal.last_answer(db, within=200)
    return _entry(db, entry) if entry else None
