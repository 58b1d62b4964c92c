"""Hex maps, and the state of the journey: its weather, heading, rations and fatigue.

A hex is stored as JSON, beside the few columns that find it quickly.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Index, bindparam
from sqlmodel import Field, Session, col, func, select

from soloterm.features.dungeons.models import OUTSIDE, current_after
from soloterm.features.overland.rules.hexes import MOST_HEXES, At, Direction, Hex, label
from soloterm.features.overland.rules.journey import Weather
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.codec import from_json, to_json
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key
from soloterm.store import named_rows
from soloterm.store.merging import FieldPath, Merge, Merging, Values
from soloterm.store.models.counters import Counter
from soloterm.store.models.fields import ElementField, all_fields, set_field
from soloterm.store.models.fights import Party
from soloterm.store.models.lists import Element, Thread, listed
from soloterm.store.models.state import State
from soloterm.store.named_rows import Named
from soloterm.store.query_cache import one_per_transaction, until_changed
from soloterm.store.rows import Row
from soloterm.store.search import roughly
from soloterm.store.tracked_rows import unrecorded


def _region_field_in_words(row: Values, path: FieldPath) -> str | None:
    return f"the party at {label(At(row['q'], row['r']), row['numbers'])}" if "q" in path else None


def _hex_in(row: Values) -> Hex:
    return from_json(Hex, row["data"], at=At(row["q"], row["r"]))


def _worked_out(held: Hex) -> Values:
    return {"terrain": held.terrain, "landmark": bool(held.name or held.place or held.dungeon)}


def _hex_label(row: Values, merge: Merge) -> str:
    region = merge.row("region", row["region"])
    return f"hex {label(At(row['q'], row['r']), region['numbers'])} of {region['name']}"


def _hex_in_words(row: Values) -> str:
    held = _hex_in(row)
    return " · ".join(filter(None, [held.name, held.text, *held.notes]))


def _hex_field_in_words(row: Values, path: FieldPath) -> str | None:
    held = _hex_in(row)
    return {
        "visited": f"visited on day {held.visited}" if held.visited else "not visited",
        "explored": "searched" if held.explored else "not searched",
        "dungeon": "a dungeon's entrance" if held.dungeon else "no entrance",
        "text": f"“{held.text}”" if held.text else "no description",
        "place": "",
        "land": "",
        "body": "",
        "beyond": "",
    }.get(path[-1])


def _hex_that_stands(path: FieldPath, ours: Values, theirs: Values) -> Values | None:
    """If both copies visited a hex, the merge keeps the later visit."""
    if path == ("data", "visited"):
        return max(ours, theirs, key=lambda row: _hex_in(row).visited)
    return None


def _in_one_place(row: Values, merge: Merge) -> Values:
    """If one copy stayed in a dungeon and the other's journey stands, the party has come out."""
    dungeon, chosen = current_after(merge), merge.find("state", key=_CURRENT.key)
    if not (dungeon and dungeon["here"] and chosen and _CURRENT.held_in(chosen).uid == row["uid"]):
        return {}
    delves, maps = (
        merge.versions("dungeon", uid=dungeon["uid"]),
        merge.versions("region", uid=row["uid"]),
    )
    states = merge.versions("state", key=_CURRENT.key)
    sides = (delves.ours, maps.ours, states.ours), (delves.theirs, maps.theirs, states.theirs)
    for delve, region, state in sides:
        is_here = region and (region["q"], region["r"]) == (row["q"], row["r"])
        if (
            delve
            and delve["here"]
            and (not state or (is_here and state["value"] == chosen["value"]))
        ):
            return {}
    merge.amend("dungeon", dungeon | OUTSIDE)
    return {}


class RegionRow(Named, table=True):
    """One map. The party is at `q`, `r`, or was there last."""

    __tablename__ = "region"
    MERGING = Merging(
        never_same=True,
        together=("q", "r"),
        settle=_in_one_place,
        settles_all=True,
        field_words=_region_field_in_words,
    )

    q: int = 0
    r: int = 0
    grows: bool = True
    """Whether the hexes around the party are rolled. Those of a published map are not."""
    numbers: str = "off"
    """The `Numbering` that its hexes are shown by."""
    kind: str = "land"
    """`land`, or a kind of chart, such as `sector`."""
    zone: str = ""
    """The part of the world in which a chart lies, such as `Outlands`."""
    trouble: str = ""


class HexRow(Row, table=True):
    """`data` is a `Hex` without its place. The columns after it are worked out from it."""

    __tablename__ = "hex"
    MERGING = Merging(
        same_if=("region", "q", "r"),
        json=("data",),
        whole=lambda path, value: path == ("data", "land"),
        pick=_hex_that_stands,
        settle=lambda row, merge: _worked_out(_hex_in(row)),
        label=_hex_label,
        words=_hex_in_words,
        field_words=_hex_field_in_words,
        quiet=("terrain", "landmark"),
    )

    __table_args__ = (
        Index("hex_place", "region", "q", "r", unique=True),
        Index("hex_landmark", "region", "landmark"),
    )

    region: int = Field(foreign_key="region.id", ondelete="CASCADE")
    q: int
    r: int
    data: str = ""
    terrain: str = ""
    landmark: bool = False
    """True if the hex has a name, a place or a dungeon."""


@dataclass(frozen=True)
class CurrentRegion:
    uid: str


_BLOCK = 8
_IDS_AT_ONCE = 5_000
_CURRENT = State("region", CurrentRegion, passing=True)
_BY_UID = select(RegionRow).where(col(RegionRow.uid) == bindparam("uid"))
# A list of each q lets SQLite go straight to the right rows of every column.
_WITHIN = select(HexRow).where(
    col(HexRow.region) == bindparam("region"),
    col(HexRow.q).in_(bindparam("columns")),
    col(HexRow.r).between(bindparam("low"), bindparam("high")),
)


class StoredRegion:
    """One region in the campaign file, for the length of a transaction."""

    def __init__(self, db: Session, row: RegionRow) -> None:
        self._db, self.row = db, row
        self._loaded: dict[At, tuple[HexRow, Hex]] = {}
        self._blocks_read: set[At] = set()
        self._room: int | None = None

    @property
    def name(self) -> str:
        return self.row.name

    @property
    def is_land(self) -> bool:
        return self.row.kind == "land"

    @property
    def here(self) -> At:
        return At(self.row.q, self.row.r)

    @property
    def size(self) -> int:
        """How many hexes it has. They are counted, so that a merge cannot leave this wrong."""
        return self._db.exec(select(func.count()).where(HexRow.region == self.row.id)).one()

    def label(self, at: At) -> str:
        """What the player calls a hex: `2,-1`, or `0301` on a numbered map."""
        return label(at, self.row.numbers)

    @property
    def party_hex(self) -> Hex:
        found = self.get(self.here)
        assert found, "the party's own hex cannot be removed"
        return found

    def move_to(self, at: At) -> None:
        self.row.q, self.row.r = at

    def make_current(self) -> None:
        _CURRENT.set(self._db, CurrentRegion(self.row.uid))

    def get(self, at: At) -> Hex | None:
        return self._loaded[at][1] if at in self._loaded else self.within([at]).get(at)

    def get_in_blocks(self, at: At) -> Hex | None:
        """Like `get`, for a search that will ask for many hexes close together."""
        corner = At(at.q - at.q % _BLOCK, at.r - at.r % _BLOCK)
        if corner not in self._blocks_read:
            self._blocks_read.add(corner)
            self.within([corner, At(corner.q + _BLOCK - 1, corner.r + _BLOCK - 1)])
        return self._loaded[at][1] if at in self._loaded else None

    def id_of(self, at: At) -> int | None:
        """The number by which entries refer to a hex."""
        if self.get(at) is None:
            return None
        self._db.flush()
        return self._loaded[at][0].id

    def within(self, corners: Iterable[At]) -> dict[At, Hex]:
        """The known hexes whose `q` and `r` both lie among those of the corners. One query."""
        qs, rs = zip(*corners, strict=True)
        columns = list(range(min(qs), max(qs) + 1))
        bounds = {"region": self.row.id, "columns": columns, "low": min(rs), "high": max(rs)}
        return self._read(self._db.exec(_WITHIN, params=bounds))

    def around(self, at: At, reach: int = 1) -> dict[At, Hex]:
        """The known hexes within `reach` steps, with the one in the middle."""
        found = self.within([At(at.q - reach, at.r - reach), At(at.q + reach, at.r + reach)])
        return {place: each for place, each in found.items() if place.distance(at) <= reach}

    def landmarks(self) -> dict[At, Hex]:
        return self.hexes(col(HexRow.landmark).is_(True))

    def that_may_hold(self, needles: Sequence[str]) -> list[Hex]:
        """For a search: the landmarks, and the hexes whose stored words may hold the needles."""
        ids = [row for row, _ in roughly(self._db, HexRow.id, HexRow.data, needles)]
        found = self.landmarks()
        for start in range(0, len(ids), _IDS_AT_ONCE):
            found |= self.hexes(col(HexRow.id).in_(ids[start : start + _IDS_AT_ONCE]))
        return list(found.values())

    def save(self, saved: Hex) -> None:
        """Save a hex that was read from this region, or add a new one."""
        if saved.at in self._loaded:
            row = self._loaded[saved.at][0]
        else:
            self._make_room()
            row = HexRow(region=self.row.id, q=saved.at.q, r=saved.at.r)
        row.sqlmodel_update({"data": to_json(saved, leave_out={"at"}), **_worked_out(saved)})
        self._db.add(row)
        self._loaded[saved.at] = row, saved

    def _make_room(self) -> None:
        """Counting is slow, so it waits until the highest id says that the limit may be near."""
        if self._room is None:
            self._room = MOST_HEXES - (self._db.exec(select(func.max(HexRow.id))).one() or 0)
        if self._room <= 0:
            self._room = MOST_HEXES - self.size
        if self._room <= 0:
            raise Refusal(
                f"{self.name} would pass the limit of {MOST_HEXES:,} hexes. "
                "/region NAME starts another map."
            )
        self._room -= 1

    def remove(self, at: At) -> None:
        """Delete a hex that was read from this region."""
        self._db.delete(self._loaded.pop(at)[0])
        self._room = None

    def hexes(self, *where: ColumnElement[bool]) -> dict[At, Hex]:
        return self._read(self._db.exec(select(HexRow).where(HexRow.region == self.row.id, *where)))

    def _read(self, rows: Iterable[HexRow]) -> dict[At, Hex]:
        found, fresh = {}, []
        for row in rows:
            at = At(row.q, row.r)
            if at not in self._loaded:
                self._loaded[at] = row, from_json(Hex, row.data, at=at)
                fresh.append(self._loaded[at][1])
            found[at] = self._loaded[at][1]
        self._name_places([each for each in fresh if each.place])
        return found

    def _name_places(self, places: list[Hex]) -> None:
        """A hex that is a place in the cast goes by the name that the place has now."""
        if places:
            wanted = col(Element.uid).in_([each.place for each in places])
            names = dict(self._db.exec(select(Element.uid, Element.name).where(wanted)).all())
            for each in places:
                each.name = names.get(each.place, each.name)


@one_per_transaction
def with_uid(db: Session, uid: str) -> StoredRegion | None:
    row = db.exec(_BY_UID, params={"uid": uid}).first()
    return StoredRegion(db, row) if row else None


def current_map(db: Session) -> StoredRegion | None:
    """The map that the party is on. A campaign with none asks no query of its own."""
    chosen = _CURRENT.get(db)
    return with_uid(db, chosen.uid) if chosen else None


def current(db: Session) -> StoredRegion | None:
    """The party's map if it is one of land. Weather, camps and towns see no other kind."""
    region = current_map(db)
    return region if region and region.is_land else None


def current_chart(db: Session) -> StoredRegion | None:
    """The party's map if it is a chart, such as a sector."""
    region = current_map(db)
    return region if region and not region.is_land else None


def every(db: Session) -> list[StoredRegion]:
    now = current_map(db)
    rows = db.exec(select(RegionRow).order_by(col(RegionRow.id)))
    return [now if now and now.row is row else StoredRegion(db, row) for row in rows]


def add(db: Session, name: str) -> StoredRegion:
    """A new region, with no hexes yet."""
    row = RegionRow(name=name, key=name_key(name))
    db.add(row)
    db.flush()
    return StoredRegion(db, row)


def named(db: Session, name: str) -> StoredRegion | None:
    return next((region for region in every(db) if region.row.key == name_key(name)), None)


def delete(db: Session, region: StoredRegion) -> None:
    """Remove a region with all its hexes."""
    if region is current_map(db):
        _CURRENT.set(db, None)
    db.delete(region.row)


def follow_merge(db: Session, gone: str, into: str) -> None:
    """The hex of a place that is merged into another becomes that one's. Both are uids."""
    for region in every(db):
        for each in region.landmarks().values():
            if gone in (each.place, each.body):
                each.place = into if each.place == gone else each.place
                each.body = into if each.body == gone else each.body
                region.save(each)


@until_changed
def party_hex_id(db: Session) -> int | None:
    region = current_map(db)
    return region.id_of(region.here) if region else None


def locate(db: Session, uid: str) -> tuple[StoredRegion, Hex] | None:
    """The hex of the place or the dungeon with this uid, on any map of land."""
    return _find(db, uid, on_land=True)


def charted(db: Session, uid: str) -> tuple[StoredRegion, Hex] | None:
    """The hex of the place or the planet with this uid, on any chart."""
    return _find(db, uid, on_land=False)


def _find(db: Session, uid: str, on_land: bool) -> tuple[StoredRegion, Hex] | None:
    if current_map(db) is None:
        return None
    holds_uid = col(HexRow.data).contains(uid, autoescape=True)
    for region in (each for each in every(db) if each.is_land == on_land):
        for found in region.hexes(col(HexRow.landmark).is_(True), holds_uid).values():
            if uid in (found.place, found.dungeon, found.body):
                return region, found
    return None


def with_fields(db: Session, uids: Sequence[str]) -> dict[str, tuple[str, dict[str, str]]]:
    """The name and the fields of each of these elements, by its uid."""
    query = select(Element.uid, Element.name, ElementField.key, ElementField.value)
    rows = db.exec(query.outerjoin(ElementField).where(col(Element.uid).in_(uids)))
    found: dict[str, tuple[str, dict[str, str]]] = {}
    for uid, name, key, value in rows:
        found.setdefault(uid, (name, {}))[1].update({key: value} if key else {})
    return found


def keys_of_places(db: Session, uids: Iterable[str]) -> Sequence[tuple[str, str]]:
    """The key and the uid of each of these elements."""
    return db.exec(select(Element.key, Element.uid).where(col(Element.uid).in_(uids))).all()


def follow_region(db: Session, old: str, new: str) -> None:
    """What belongs to a region stays with it when it is renamed."""
    for thread in listed(db, Thread):
        if name_key(thread.region) == name_key(old):
            thread.region = new
    for element, fields in all_fields(db).items():
        if name_key(fields.get("region", "")) == name_key(old):
            set_field(db, element, "region", new)


RATIONS, FATIGUE = "rations", "fatigue"
"""The names of two counters, which the player can change like any other."""


@dataclass(frozen=True)
class Course:
    """The way that the party last went, and the hex that it ended in."""

    region: str = ""
    at: At | None = None
    heading: Direction | None = None
    watches_needed: int = 0
    """What is left of a crossing that was broken off."""
    was_lost: bool = False
    goal: At | None = None
    """Where /travel to: is bound."""


@dataclass(frozen=True)
class HalfWatch:
    """The moment and the hex at which the party has half a watch of easy road in hand."""

    day: int
    watch: int
    at: At


@dataclass(frozen=True)
class Route:
    """A journey between two hexes of the chart with this uid."""

    chart: str
    start: At
    goal: At


@dataclass(frozen=True)
class Voyage:
    """How travel on a chart stands."""

    spent: str = ""
    """The uid of the last roll for a course that has been given its destination."""
    waylaid: Route | None = None
    """The course that a miss broke off."""
    flown: Route | None = None
    """The course that the `spent` roll has just completed, which a reroll could still spoil."""


VOYAGE = State("voyage", Voyage, passing=True)
HALF_WATCH = State("half-watch", HalfWatch, passing=True)
WEATHER = State("weather", Weather, passing=True)
COURSE = State("course", Course, passing=True)
DAY_TOLD = "journey"
"""The kind of the entries that tell a day."""


def current_course(db: Session, region: StoredRegion) -> Course:
    """The saved course, or an empty one if something else has moved the party since."""
    kept = COURSE.get(db) or Course()
    return kept if (kept.region, kept.at) == (region.row.uid, region.here) else Course()


@until_changed
def counter_value(db: Session, name: str) -> int:
    counter = named_rows.named(db, Counter, name)
    return max(counter.value, 0) if counter else 0


def set_counter(db: Session, name: str, value: int) -> None:
    """Set a counter with no change line in the journal, because the day's entry tells of it."""
    if value == counter_value(db, name):
        return
    with unrecorded(db):
        counter = named_rows.named_or_new(db, Counter, name)
        db.flush()  # a new counter is saved at 0 first, so that a merge sees the change
        counter.value = min(value, counter.size or value)


def _packed_rations(db: Session) -> list[tuple[Sheet, str]]:
    living = Party.of(db).living
    return [(s, item) for s in living for item in s.gear if name_key(item) in (RATIONS, "ration")]


def rations(db: Session) -> int:
    """The party's food, in the counter and in the heroes' gear together."""
    return counter_value(db, RATIONS) + sum(sheet.gear[item] for sheet, item in _packed_rations(db))
