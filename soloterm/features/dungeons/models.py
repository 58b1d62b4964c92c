"""Dungeons and their rooms. A room is JSON, beside the few columns that find it quickly."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Index, bindparam, true
from sqlmodel import Field, Session, col, func, select

from soloterm.features.dungeons.rules.model import WIDEST, Dungeon, Room, Story
from soloterm.rules.codec import from_json, to_json
from soloterm.rules.maps.geometry import Rect
from soloterm.rules.names import name_key
from soloterm.rules.text import counted
from soloterm.store.merging import FieldPath, Merge, Merging, Values
from soloterm.store.models.lists import Thread
from soloterm.store.models.state import State
from soloterm.store.query_cache import until_changed
from soloterm.store.rows import Row


def _dungeon_in_words(row: Values) -> str:
    where = f"in room {row['here']}" if row["here"] else "outside"
    return f"{counted(row['size'], 'room')}, with the party {where}"


def _room_label(row: Values, merge: Merge) -> str:
    return f"room {row['number']} of {merge.row('dungeon', row['dungeon'])['name']}"


def _room_notes(row: Values) -> str:
    return " · ".join(from_json(Room, row["data"]).notes)


def _is_a_note(path: FieldPath) -> bool:
    return path[:2] == ("data", "notes")


OUTSIDE: Values = {"here": None, "trail": "[]"}
"""The columns of a dungeon that the party is not in."""


def current_after(merge: Merge) -> Values | None:
    """The dungeon that the party is in after a merge, or was in last."""
    chosen = merge.find("state", key=_CURRENT.key)
    return merge.find("dungeon", uid=_CURRENT.held_in(chosen).uid) if chosen else None


def _in_one_dungeon(row: Values, merge: Merge) -> Values:
    return OUTSIDE if row["here"] and (current_after(merge) or row)["uid"] != row["uid"] else {}


def _whereabouts(was: Values, merge: Merge) -> str:
    if not was["here"]:
        return ""
    now = current_after(merge)
    where = f"in room {now['here']} of {now['name']}" if now and now["here"] else "outside"
    return f"The party was in its room {was['here']}, and is now {where}"


def _holds_all(later: list[Values], earlier: list[Values]) -> bool:
    rooms = {row["number"]: row["data"] for row in later[1:]}
    return all(later[0][each] == earlier[0][each] for each in ("generator", "volatile")) and all(
        row["number"] in rooms
        and from_json(Room, rooms[row["number"]]).follows_from(from_json(Room, row["data"]))
        for row in earlier[1:]
    )


class DungeonRow(Row, table=True):
    __tablename__ = "dungeon"
    MERGING = Merging(
        never_same=True,
        indivisible=(),
        follows_parts=("seek", "size", "here", "trail", "left_on", "days_away", "story"),
        holds_all=_holds_all,
        after_move=_whereabouts,
        settle=_in_one_dungeon,
        settles_all=True,
        words=_dungeon_in_words,
        field_words=lambda row, path: (
            None if path[0] in ("name", "volatile") else _dungeon_in_words(row)
        ),
        quiet=("left_on", "days_away"),
    )

    name: str
    key: str = Field(unique=True)
    generator: str
    seek: str = ""
    volatile: bool = False
    size: int = 0
    here: int | None = None
    trail: str = "[]"
    left_on: int = 1
    days_away: int = 0
    story: str = "{}"
    thread: str = ""
    """The uid of the thread that its rumour opened."""


class RoomRow(Row, table=True):
    """Every column after `data` is worked out from it."""

    __tablename__ = "room"
    MERGING = Merging(
        never_same=True,
        part_of="dungeon",
        json=("data",),
        whole=lambda path, value: len(path) > 1 and not _is_a_note(path),
        once_together=("data",),
        merges_apart=_is_a_note,
        only_once={
            (
                "data",
                "times_looted",
            ): "both copies looted its one treasure, and the party has both hauls"
        },
        label=_room_label,
        words=_room_notes,
        field_words=lambda row, path: None if _is_a_note(path) else "",
    )

    __table_args__ = (
        Index("room_number", "dungeon", "number", unique=True),
        Index("room_place", "dungeon", "level", "west", "north", "east", "south"),
        Index("room_unexplored", "dungeon", "unexplored", "number"),
        Index("room_cleared", "dungeon", "cleared", "number"),
    )

    dungeon: int = Field(foreign_key="dungeon.id")
    number: int
    data: str = ""
    level: int = 1
    west: int = 0
    north: int = 0
    east: int = 0
    south: int = 0
    unexplored: bool = False
    cleared: bool = False


@dataclass(frozen=True)
class CurrentDungeon:
    uid: str


_CURRENT = State("dungeon", CurrentDungeon, passing=True)
_BY_UID = select(DungeonRow).where(col(DungeonRow.uid) == bindparam("uid"))
_IN_DUNGEON = col(RoomRow.dungeon) == bindparam("dungeon")
_BY_NUMBER = select(RoomRow).where(_IN_DUNGEON, col(RoomRow.number) == bindparam("number"))
_LAST_UNEXPLORED = select(func.max(RoomRow.number)).where(
    _IN_DUNGEON, RoomRow.unexplored == true(), col(RoomRow.number) < bindparam("number")
)


@until_changed
def _dungeon_row(db: Session, uid: str) -> DungeonRow | None:
    return db.exec(_BY_UID, params={"uid": uid}).first()


@until_changed
def _room_row(db: Session, dungeon: int, number: int) -> RoomRow:
    return db.exec(_BY_NUMBER, params={"dungeon": dungeon, "number": number}).one()


class StoredAtlas:
    """One dungeon in the campaign file, for the length of a transaction."""

    def __init__(self, db: Session, row: DungeonRow) -> None:
        self._db = db
        self._row = row
        self._loaded: dict[int, tuple[RoomRow, Room]] = {}
        trail = json.loads(row.trail)
        self.dungeon = Dungeon(
            row.name, row.generator, row.seek, row.volatile, row.size, row.here, trail
        )
        self.dungeon.left_on, self.dungeon.days_away = row.left_on, row.days_away
        self.dungeon.story = from_json(Story, row.story)

    @property
    def uid(self) -> str:
        return self._row.uid

    @property
    def thread(self) -> Thread | None:
        """The thread that the dungeon's rumour opened, unless it has been deleted."""
        query = select(Thread).where(Thread.uid == self._row.thread)
        return self._db.exec(query).first() if self._row.thread else None

    def tie_to(self, thread: Thread) -> None:
        self._row.thread = thread.uid

    def keep(self) -> None:
        """Save the changes to `dungeon`."""
        row, dungeon = self._row, self.dungeon
        row.name, row.key = dungeon.name, name_key(dungeon.name)
        row.generator = dungeon.using
        row.seek, row.volatile, row.size = dungeon.seek, dungeon.volatile, dungeon.size
        row.here, row.trail = dungeon.here, json.dumps(dungeon.trail)
        row.left_on, row.days_away = dungeon.left_on, dungeon.days_away
        row.story = to_json(dungeon.story)

    def make_current(self) -> None:
        _CURRENT.set(self._db, CurrentDungeon(self._row.uid))

    def save(self, room: Room) -> None:
        known = self._loaded.get(room.number)
        row = known[0] if known else RoomRow(dungeon=self._row.id, number=room.number)
        row.data = to_json(room)
        row.level, row.unexplored, row.cleared = room.level, room.unexplored, room.cleared
        row.west, row.north, row.east, row.south = room.bounds
        self._db.add(row)
        self._loaded[room.number] = row, room

    def room(self, number: int) -> Room:
        if number not in self._loaded:
            row = _room_row(self._db, self._row.id, number)
            self._loaded[number] = row, from_json(Room, row.data)
        return self._loaded[number][1]

    def uid_of(self, room: Room) -> str:
        return self._loaded[room.number][0].uid

    def near(self, level: int, rect: Rect) -> list[Room]:
        return self._rooms(
            RoomRow.level == level,
            col(RoomRow.west).between(rect.left - WIDEST, rect.right),
            RoomRow.north <= rect.bottom,
            RoomRow.east >= rect.left,
            RoomRow.south >= rect.top,
        )

    def rooms(self) -> list[Room]:
        return self._rooms()

    def on_level(self, level: int) -> list[Room]:
        return self._rooms(RoomRow.level == level)

    def extent(self, level: int) -> Rect:
        """The squares that a level spreads over."""
        least = func.min(RoomRow.west), func.min(RoomRow.north)
        query = select(*least, func.max(RoomRow.east), func.max(RoomRow.south))
        on_it = query.where(RoomRow.dungeon == self._row.id, RoomRow.level == level)
        return Rect(*self._db.exec(on_it).one())

    def cleared(self) -> list[Room]:
        return self._rooms(RoomRow.cleared == true())

    def with_unexplored_exits(self) -> Iterator[Room]:
        """The rooms with an exit still to try, newest first. Each is read only when asked for."""
        number: int | None = self.dungeon.size + 1
        while number := self._unexplored_before(number):
            yield self.room(number)

    def _unexplored_before(self, number: int | None) -> int | None:
        params = {"dungeon": self._row.id, "number": number}
        return self._db.exec(_LAST_UNEXPLORED, params=params).one()

    def any_unexplored(self) -> bool:
        return self._unexplored_before(self.dungeon.size + 1) is not None

    def deepest(self) -> int:
        query = select(func.max(RoomRow.level)).where(RoomRow.dungeon == self._row.id)
        return self._db.exec(query).one() or 1

    def _rooms(self, *where: ColumnElement[bool] | bool) -> list[Room]:
        # Sorted here: an ORDER BY would tempt SQLite away from the index that fits.
        rows = self._db.exec(select(RoomRow).where(RoomRow.dungeon == self._row.id, *where)).all()
        for row in rows:
            if row.number not in self._loaded:
                self._loaded[row.number] = row, from_json(Room, row.data)
        return [self._loaded[number][1] for number in sorted(row.number for row in rows)]


def current(db: Session) -> StoredAtlas | None:
    """The dungeon that the party is in, or was in last."""
    chosen = _CURRENT.get(db)
    return with_uid(db, chosen.uid) if chosen else None


def with_uid(db: Session, uid: str) -> StoredAtlas | None:
    row = _dungeon_row(db, uid)  # a merge may have undone it
    return StoredAtlas(db, row) if row else None


def named(db: Session, name: str) -> StoredAtlas | None:
    row = db.exec(select(DungeonRow).where(DungeonRow.key == name_key(name))).first()
    return StoredAtlas(db, row) if row else None


def every(db: Session) -> Sequence[StoredAtlas]:
    rows = db.exec(select(DungeonRow).order_by(col(DungeonRow.id)))
    return [StoredAtlas(db, row) for row in rows]


def names(db: Session) -> Sequence[str]:
    return db.exec(select(DungeonRow.name).order_by(col(DungeonRow.id))).all()


def with_open_threads(db: Session) -> list[StoredAtlas]:
    """The dungeons whose rumour's thread is still active, oldest first."""
    query = select(DungeonRow).join(Thread, col(Thread.uid) == col(DungeonRow.thread))
    rows = db.exec(query.where(Thread.status == "active").order_by(col(DungeonRow.id)))
    return [StoredAtlas(db, row) for row in rows]


def add(db: Session, name: str, using: str) -> StoredAtlas:
    row = DungeonRow(name=name, key=name_key(name), generator=using)
    db.add(row)
    db.flush()
    return StoredAtlas(db, row)
