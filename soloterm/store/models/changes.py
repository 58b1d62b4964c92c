"""The record of change: what happened to each hero and each meter, and where in the story."""

from collections.abc import Sequence
from functools import cache

from sqlalchemy import Connection, Index, bindparam, event, text
from sqlmodel import Field, Session, col, func, select
from sqlmodel.sql.expression import Select

from soloterm.store.merging import Merging
from soloterm.store.models.counters import Counter
from soloterm.store.models.features_in_use import features_in_use
from soloterm.store.models.heroes import Hero
from soloterm.store.models.journal import Entry, Scene
from soloterm.store.models.lists import Thread
from soloterm.store.rows import Row
from soloterm.store.tracked_rows import TRACKED_TABLES, Tracked


class ChangeLine(Row, table=True):
    """One change. It follows the entry `after`, or else the scene's heading. Values are JSON."""

    MERGING = Merging(lets_go=("after", "hero", "counter", "track"), quiet_row=True)

    __table_args__ = (
        Index("changeline_scene", "scene", "after"),
        Index("changeline_after", "after"),
        Index("changeline_hero", "hero"),
        Index("changeline_counter", "counter"),
        Index("changeline_track", "track"),
        Index("changeline_thread", "thread"),
    )

    scene: int = Field(foreign_key="scene.id", ondelete="CASCADE")
    after: int | None = Field(default=None, foreign_key="entry.id", ondelete="SET NULL")
    hero: int | None = Field(default=None, foreign_key="hero.id", ondelete="SET NULL")
    counter: int | None = Field(default=None, foreign_key="counter.id", ondelete="SET NULL")
    subject: str = ""
    """The name at the time, which is shown once the hero, counter or track has been deleted."""
    aspect: str = ""
    was: str = "null"
    now: str = "null"
    most: int | None = None
    reason: str = ""
    track: int | None = None
    """The feature that has the table `track` makes this a foreign key."""
    thread: int | None = Field(default=None, foreign_key="thread.id", ondelete="SET NULL")
    kind: str = ""
    """The `Reading.kind` of the aspect."""


_FOLLOW_THE_ENTRY_BEFORE = text(
    'UPDATE changeline SET "after" = (SELECT id FROM entry WHERE scene = :scene'
    " AND (position, id) < (:position, :id) ORDER BY position DESC, id DESC LIMIT 1)"
    ' WHERE "after" = :id'
)


@event.listens_for(Entry, "before_delete")
def _keep_their_place(_mapper: object, connection: Connection, entry: Entry) -> None:
    place = {"scene": entry.scene, "position": entry.position, "id": entry.id}
    connection.execute(_FOLLOW_THE_ENTRY_BEFORE, place)


def last_entry_id(db: Session, scene: int) -> int | None:
    query = select(Entry.id).where(Entry.scene == scene).limit(1)
    return db.exec(query.order_by(col(Entry.position).desc(), col(Entry.id).desc())).first()


Found = Sequence[tuple[ChangeLine, str, int]]
"""Changes, each with its subject's name and scene number."""


def _every(db: Session) -> Select[ChangeLine, str, int]:
    return _joined_to(Hero, Counter, Thread, *TRACKED_TABLES.of(features_in_use(db)))


@cache
def _joined_to(*tables: type[Tracked]) -> Select[ChangeLine, str, int]:
    name = func.coalesce(*(table.name for table in tables), ChangeLine.subject)
    query = select(ChangeLine, name.label("name"), Scene.number)
    query = query.join(Scene, col(Scene.id) == ChangeLine.scene)
    for table in tables:
        query = query.outerjoin(
            table, col(table.id) == getattr(ChangeLine, str(table.__tablename__))
        )
    return query.order_by(col(ChangeLine.id))


def every(db: Session) -> Found:
    return db.exec(_every(db)).all()


def newest(
    db: Session, names: Sequence[str] | None, ids: Sequence[int] | None, count: int | None
) -> Found:
    """Changes, newest first. `names` keeps only those subjects, and `ids` only those changes."""
    query = _every(db)
    if names is not None:
        query = query.where(query.selected_columns.name.in_(names))
    if ids is not None:
        query = query.where(col(ChangeLine.id).in_(ids))
    return db.exec(query.order_by(None).order_by(col(ChangeLine.id).desc()).limit(count)).all()


_HEADED = select(Scene.id).where(col(Scene.number).in_(bindparam("scenes"))).correlate(None)
_FOLLOWS = col(ChangeLine.after).in_(bindparam("entries")) | (
    col(ChangeLine.after).is_(None) & col(ChangeLine.scene).in_(_HEADED)
)


def following(db: Session, entries: Sequence[int], scenes: Sequence[int]) -> Found:
    """The changes that follow these entries, or the headings of the scenes with these numbers."""
    return db.exec(_every(db).where(_FOLLOWS), params={"entries": entries, "scenes": scenes}).all()


def subjects(db: Session) -> list[str]:
    """The name of everything that has changed."""
    query = _every(db)
    names = query.with_only_columns(query.selected_columns.name).distinct().order_by(None)
    return sorted(db.connection().execute(names).scalars())


def of_aspect(db: Session, hero: int, aspect: str) -> Sequence[ChangeLine]:
    """The changes to one thing on a hero's sheet."""
    query = select(ChangeLine).where(ChangeLine.hero == hero, ChangeLine.aspect == aspect)
    return db.exec(query).all()
