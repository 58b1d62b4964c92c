"""Scenes and their entries."""

import json
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Index, Integer, bindparam, event, text, tuple_
from sqlmodel import Field, Session, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from soloterm.rules.codec import from_json, to_json
from soloterm.rules.dice.source import Face
from soloterm.rules.progress import Progress, quietly
from soloterm.rules.records import RECORD_TYPES, Record, record_class
from soloterm.rules.text import fold, unmarked
from soloterm.store.last_lines import entry_line
from soloterm.store.merging import FieldPath, Merging, Values
from soloterm.store.query_cache import until_changed
from soloterm.store.rows import Row

GENERATED = "generated"
"""The kind of entry that /generate writes."""
QUESTIONS = ("ask", "open")
"""The kinds of entry that a typed question makes."""

_LAST = 2**62
_NOES = {"no", "no-but", "no-and", "exceptional-no", "false-assumption", "bad-twist"}
_SETBACKS = _NOES | {"failure", "fumble", "hostile", "attack"}


class Part(IntEnum):
    """The five fields of a scene."""

    GOAL = 1
    ORACLE = 2
    TURN = 3
    FIXED = 4
    NEXT = 5


class Place(NamedTuple):
    """Where something stands in the journal. A scene's heading has only its `scene`."""

    scene: int
    field: int = 0
    position: int = 0
    entry: int = 0


class Scene(Row, table=True):
    MERGING = Merging(
        never_same=True,
        numbered="number",
        label=lambda row, merge: f"scene {row['number']} {row['title']}".strip(),
        words=lambda row: row["objective"],
        quiet=("ended", "day", "moves", "story_day"),
    )

    number: int = Field(unique=True)
    title: str = ""
    objective: str = ""
    ended: bool = False
    day: str = ""
    moves: int = 0
    """How often the player has moved this scene. A merge uses it to choose between two orders."""
    story_day: int | None = None
    """The day of the story on which it began, if time was kept then. `day` is the real date."""

    @property
    def heading(self) -> str:
        return f"Scene {self.number}" + (f" — {self.title}" if self.title else "")


class ImportedJournal(Row, table=True):
    """What a journal held when it was last imported. The next import compares the file with it."""

    MERGING = Merging(quiet_row=True, pick=lambda path, ours, theirs: ours)

    source: str = Field(unique=True)
    """A hash of the journal's path."""
    gave: str
    """JSON, which only the importers read."""


def _field_in_words(row: Values, path: FieldPath) -> str | None:
    if path == ("field",):
        return f"under {Part(row['field']).name.title()}"
    return f"“{Entry(**row).line}”" if path[0] in ("text", "working", "answer", "reading") else None


class Entry(Row, table=True):
    """One line of the journal. `text` and `reading` are the player's. /amend changes the rest."""

    MERGING = Merging(
        scene_numbers=("retconned",),
        lets_go=("hex",),
        label=lambda row, merge: f"an entry in scene {merge.row('scene', row['scene'])['number']}",
        words=lambda row: "\n".join(filter(None, [f"“{Entry(**row).line}”", row["detail"]])),
        field_words=_field_in_words,
        quiet=("dice", "outcomes", "total", "record"),
    )

    __table_args__ = (
        Index("entry_played", "scene", "position", "id"),
        Index("entry_fields", "scene", "field", "position", "id"),
        Index("entry_kind", "kind", "scene"),
        Index("entry_field", "field", "id"),
        Index("entry_retconned", "retconned", sqlite_where=text("retconned IS NOT NULL")),
        Index("entry_hex", "hex", "field", sqlite_where=text("hex IS NOT NULL")),
    )

    scene: int = Field(foreign_key="scene.number")
    field: int
    position: int = 0
    """Orders a scene's entries, from 1 up and with gaps. Where two are equal, `id` decides."""
    kind: str = "text"
    text: str = ""
    working: str = ""
    answer: str = ""
    reading: str = ""
    detail: str = ""
    dice: str = "[]"
    outcomes: str = "[]"
    total: int | None = None
    retconned: int | None = None
    day: str = ""
    folded: str = ""
    record: str = ""
    """What the entry means, as `record_json` writes it. Prose has none."""
    story_day: int | None = None
    """The story's day when this was written. A scene that is split off here starts on that day."""
    hex: int | None = Field(default=None, foreign_key="hex.id", ondelete="SET NULL")
    """Where the party was when it was written, in a campaign with a map."""

    def read_record(self) -> Record | None:
        if not self.record:
            return None
        ((name, fields),) = json.loads(self.record).items()
        return from_json(record_class(name), json.dumps(fields))

    @property
    def faces(self) -> list[Face]:
        return [Face(value, die, bool(t), bool(d)) for value, die, t, d in json.loads(self.dice)]

    @property
    def went_badly(self) -> bool:
        """Whether it is a no, a failure, a hostile reaction or a move that missed."""
        setbacks = {"miss"} if self.kind == "move" else _SETBACKS
        return not setbacks.isdisjoint(json.loads(self.outcomes))

    @property
    def line(self) -> str:
        return entry_line(self.text, self.working, self.answer, self.reading)


def record_json(record: Record | None) -> str:
    """An entry's record as JSON, such as `{"roll/1":{"dice":"2d6"}}`."""
    if record is None:
        return ""
    name = next(name for name, kind in RECORD_TYPES.items() if kind is type(record))
    return f'{{"{name}":{to_json(record)}}}'


def dice_json(faces: Sequence[Face]) -> str:
    """Faces as `Entry.dice` keeps them."""
    rows = [[face.value, face.die, int(face.typed), int(face.dropped)] for face in faces]
    return json.dumps(rows, separators=(",", ":"))


def folded_text(text: str, reading: str, answer: str, detail: str) -> str:
    """The text that searches look through. A bar separates the player's words from the app's."""
    words = fold(unmarked(f"{text} {reading}"))
    return words + ("¦" + fold(f"{answer} {detail}") if answer or detail else "")


@event.listens_for(Entry, "before_insert")
@event.listens_for(Entry, "before_update")
def _refold(_mapper: object, _connection: object, entry: Entry) -> None:
    entry.folded = folded_text(entry.text, entry.reading, entry.answer, entry.detail)


def next_position(connection: Connection, scene: int) -> int:
    """The position after every entry of a scene."""
    query = "SELECT max(position) FROM entry WHERE scene = ?"
    return int(connection.exec_driver_sql(query, (scene,)).scalar() or 0) + 1


@event.listens_for(Entry, "before_insert")
def _put_last(_mapper: object, connection: Connection, entry: Entry) -> None:
    entry.position = entry.position or next_position(connection, entry.scene)


def scene_numbered(db: Session, number: int) -> Scene | None:
    return db.exec(select(Scene).where(Scene.number == number)).first()


def texts_of_kind(db: Session, kind: str) -> list[str]:
    return list(db.exec(select(Entry.text).where(Entry.kind == kind)))


def last_scene(db: Session) -> Scene | None:
    return next(iter(last_scenes(db, 2)), None)  # as many as offers ask for, so one query serves


@until_changed
def last_scenes(db: Session, count: int | None = None) -> Sequence[Scene]:
    """Scenes, newest first."""
    return tuple(scenes_beyond(db, _LAST, True, count or -1))


def titles(db: Session) -> Sequence[tuple[int, str]]:
    """Each scene's number and title, newest first."""
    return db.exec(select(Scene.number, Scene.title).order_by(col(Scene.number).desc())).all()


def story_days(db: Session) -> dict[int, int | None]:
    """The story's day for each scene that has one, by scene number."""
    query = select(Scene.number, Scene.story_day).where(col(Scene.story_day).is_not(None))
    return dict(db.exec(query).all())


# Every Enter asks the queries below, and building one takes longer than answering it.
@cache
def _scenes_beyond(back: bool) -> SelectOfScalar[Scene]:
    at = col(Scene.number)
    query = select(Scene).where(at.between(bindparam("low"), bindparam("high")))
    return query.order_by(at.desc() if back else at).limit(bindparam("count"))


def scenes_beyond(
    db: Session, number: int, back: bool, count: int, furthest: int | None = None
) -> Sequence[Scene]:
    """The scenes up to and with `number`, newest first; or those after it, oldest first."""
    low, high = (furthest or 0, number) if back else (number + 1, furthest or _LAST)
    return db.exec(_scenes_beyond(back), params={"low": low, "high": high, "count": count}).all()


@cache
def _entries_beyond(names: tuple[str, ...], depth: int, back: bool) -> SelectOfScalar[Entry]:
    columns: list[Any] = [getattr(Entry, name) for name in (*names, "id")]
    same = [column == bindparam(column.key) for column in columns[:depth]]
    compared = columns[depth:] if names[depth] == "position" else [columns[depth]]
    at, bound = tuple_(*compared), tuple_(*(bindparam(c.key, type_=Integer) for c in compared))
    beyond = at < bound if back else at > bound
    order = [column.desc() if back else column for column in columns[depth:]]
    return select(Entry).where(*same, beyond).order_by(*order).limit(bindparam("count"))


def entries_beyond(
    db: Session, place: Place, back: bool, count: int, by_field: bool
) -> list[Entry]:
    """The entries nearest to `place` on one side of it, nearest first."""
    bounds = dict(zip(("scene", "field", "position", "id"), place, strict=True))
    names = ("scene", "field", "position") if by_field else ("scene", "position")
    found: list[Entry] = []
    # SQLite seeks on a row value only up to the rowid, so each level is asked for separately.
    for depth in reversed(range(len(names))):
        query = _entries_beyond(names, depth, back)
        found += db.exec(query, params=bounds | {"count": count - len(found)}).all()
    return found


@cache
def _latest(of_field: bool, of_scene: bool) -> SelectOfScalar[Entry]:
    query = select(Entry).where(col(Entry.retconned).is_(None))
    if of_field:
        query = query.where(col(Entry.field) == bindparam("field"))
    if of_scene:
        query = query.where(col(Entry.scene) == bindparam("scene"))
        query = query.order_by(col(Entry.position).desc())
    return query.order_by(col(Entry.id).desc()).limit(bindparam("count"))


@until_changed
def latest(
    db: Session, field: Part | None = None, scene: int | None = None, count: int | None = 1
) -> Sequence[Entry]:
    """The newest entries that are not retconned, newest first, and of one field if given.

    Those of one scene come in the scene's own order, last first.
    """
    query = _latest(field is not None, scene is not None)
    return tuple(db.exec(query, params={"field": field, "scene": scene, "count": count or -1}))


def goal_of(db: Session, scene: int) -> Entry | None:
    return next(iter(latest(db, Part.GOAL, scene)), None)


def goals(db: Session) -> dict[int, str]:
    """Each scene's Goal, by scene number."""
    return dict(db.exec(select(Entry.scene, Entry.text).where(Entry.field == Part.GOAL)).all())


_LAST_ANSWER = (
    select(Entry)
    .where(Entry.answer != "")
    .where(col(Entry.id) > select(func.max(Entry.id) - bindparam("within")).scalar_subquery())
    .order_by(col(Entry.id).desc())
    .limit(1)
)


def last_answer(db: Session, within: int = _LAST) -> Entry | None:
    """The newest answer or roll, if there is one among the last `within` entries."""
    return db.exec(_LAST_ANSWER, params={"within": within}).first()


_LAST_MOVE = (
    select(Entry.id)
    .where(Entry.kind == "move")
    .order_by(col(Entry.scene).desc(), col(Entry.id).desc())
    .limit(1)
)


@until_changed
def last_move_id(db: Session) -> int | None:
    return db.exec(_LAST_MOVE).first()


def last_question(db: Session) -> Entry | None:
    query = select(Entry).where(col(Entry.kind).in_(QUESTIONS))
    return db.exec(query.order_by(col(Entry.id).desc()).limit(1)).first()


_FIELDS_USED = text(
    "SELECT column1 FROM (VALUES (1), (2), (3), (4), (5)) WHERE EXISTS"
    " (SELECT 1 FROM entry WHERE scene = :scene AND field = column1 AND"
    " kind NOT IN ('premise', 'time', 'altered', 'objective'))"
)


@until_changed
def fields_used(db: Session, scene: int) -> set[Part]:
    """The fields of a scene that hold an entry, apart from its opening rolls, premise and time."""
    return {
        Part(field) for field in db.connection().execute(_FIELDS_USED, {"scene": scene}).scalars()
    }


def entry_id(db: Session, uid: str) -> int:
    return db.exec(select(Entry.id).where(Entry.uid == uid)).one()


def entries_of(db: Session, scene: int) -> Sequence[Entry]:
    query = select(Entry).where(Entry.scene == scene)
    return db.exec(query.order_by(col(Entry.position), col(Entry.id))).all()


def of_kind(db: Session, kind: str) -> Sequence[Entry]:
    """The entries of one kind that are not retconned, oldest first."""
    query = select(Entry).where(Entry.kind == kind, col(Entry.retconned).is_(None))
    return db.exec(query.order_by(col(Entry.id))).all()


def settled_in(db: Session, hex_id: int, field: Part, count: int | None) -> Sequence[Entry]:
    """The facts, or the questions, that were written in a hex and not retconned, newest first."""
    query = select(Entry).where(
        Entry.hex == hex_id, Entry.field == field, col(Entry.retconned).is_(None)
    )
    if field == Part.ORACLE:
        query = query.where(col(Entry.kind).in_(QUESTIONS))
    return db.exec(query.order_by(col(Entry.id).desc()).limit(count)).all()


def count_entries(db: Session, scene: int) -> int:
    return db.exec(select(func.count()).where(Entry.scene == scene)).one()


def all_entries(db: Session, progress: Progress = quietly) -> Iterator[Entry]:
    """The whole journal in the order played, read a little at a time."""
    total = db.exec(select(func.count()).select_from(Entry)).one()
    query = select(Entry).order_by(col(Entry.scene), col(Entry.position), col(Entry.id))
    for done, entry in enumerate(db.exec(query.execution_options(yield_per=1000))):
        if done % 500 == 0:
            progress("Reading the journal", done, total)
        yield entry


def imported_journals(db: Session) -> dict[str, ImportedJournal]:
    return {row.source: row for row in db.exec(select(ImportedJournal))}


def play_days(db: Session) -> Sequence[tuple[str, int, int, int]]:
    """Each day of play, with its first scene, its last scene and its number of entries."""
    query = select(Entry.day, func.min(Entry.scene), func.max(Entry.scene), func.count())
    return db.exec(query.group_by(Entry.day).order_by(Entry.day)).all()
