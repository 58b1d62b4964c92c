"""Ranked progress tracks: vows, expeditions, connections, fights, sites and legacies."""

import json
from collections.abc import Sequence

from sqlalchemy import ForeignKeyConstraint
from sqlmodel import Field, Session, col, select

from soloterm.features.ironsworn.models import books
from soloterm.features.ironsworn.rules import progress
from soloterm.features.ironsworn.rules.hero import STATS, IronswornSheet
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.names import name_key
from soloterm.store.merging import ITEM, FieldPath, Merge, Merging, Values
from soloterm.store.models.changes import ChangeLine
from soloterm.store.models.counters import Counter
from soloterm.store.models.heroes import HERO_PARTS, Hero, HeroParts
from soloterm.store.models.lists import Listed, Thread
from soloterm.store.query_cache import until_changed
from soloterm.store.tracked_rows import TRACKED_TABLES, Reading, Tracked

COMBAT = "combat"
"""The kind of a fight's tracks."""


def _in_words(row: Values) -> str:
    return ", ".join(filter(None, [progress.in_words(row["ticks"]), row["rank"], row["status"]]))


def _settle(row: Values, _: Merge) -> Values:
    """A legacy that overflows begins again. Any other track stops when it is full."""
    track = RankedTrack(**row)
    if track.status == "closed":
        track.close()
    cleared, ticks = 0, max(0, min(progress.FULL, track.ticks))
    if progress.is_a_legacy(track.kind):
        cleared, ticks = divmod(max(0, track.cleared * progress.FULL + track.ticks), progress.FULL)
    return {"key": track.key, "ticks": ticks, "cleared": cleared}


@TRACKED_TABLES.add
class RankedTrack(Tracked, table=True):
    """A track of ten boxes. A vow has a `thread`, and a legacy has a `hero` and no rank.

    Only an open ranked track has its name as its `key`, so only those names must differ.
    """

    __tablename__ = "track"
    MERGING = Merging(
        part_of="hero",
        once_together=("rank", "ticks", "cleared"),
        adds=lambda row, path: path[0] in ("ticks", "cleared"),
        empty={"ticks": 0, "cleared": 0},
        settle=_settle,
        words=_in_words,
        field_words=lambda row, path: None if path[0] in ("name", "thread") else _in_words(row),
    )

    kind: str = ""
    """A book's category in lower case, such as `vow` or `combat`, or a special track's key."""
    rank: str = ""
    ticks: int = 0
    cleared: int = 0
    """How often a legacy has filled and begun again."""
    status: str = "open"
    """`open`, or `closed` once its progress move has ended it."""
    about: str = "{}"
    """A JSON object of the ids that it has in a book, such as a foe's `npc` or a site's `theme`."""
    thread: int | None = Field(default=None, foreign_key="thread.id", ondelete="SET NULL")
    hero: int | None = Field(default=None, foreign_key="hero.id", ondelete="SET NULL")

    @property
    def described(self) -> str:
        """`dangerous vow`."""
        return f"{self.rank} {self.kind}".strip().replace("-", " ")

    def readings(self) -> dict[str, Reading]:
        standing = self.described if self.status == "open" else self.status
        return {
            "track": Reading("track", standing if self.rank else None),
            "ticks": Reading(
                "progress", progress.in_words(self.ticks), when_absent=progress.in_words(0)
            ),
            "cleared": Reading("times filled", self.cleared, when_absent=0),
        }

    def rename(self, name: str) -> None:
        self.name = name
        if self.status == "open":
            self.key = name_key(name)

    def give_to(self, hero: Hero) -> None:
        """Name a special track after its hero, so that two copies of a campaign give it one key."""
        self.hero, self.name = hero.id, f"{hero.name} {progress.word_for(self.kind)}"
        self.key = f"#{hero.key} {self.kind}"

    def close(self) -> None:
        """End the track, and leave its name free for another."""
        self.status, self.key = "closed", f"{name_key(self.name)} #{self.uid}"


ChangeLine.metadata.tables["changeline"].append_constraint(
    ForeignKeyConstraint(["track"], ["track.id"], ondelete="SET NULL")
)


@HERO_PARTS.add
class _CardsAndSpecialTracks(HeroParts):
    keeps = (IronswornSheet,)
    ratings = STATS

    @staticmethod
    def held(sheet: Sheet) -> dict[str, dict[str, int | bool | str]]:
        return {card.name: card.values for card in sheet.state[IronswornSheet].assets}

    @staticmethod
    def state_in_words(sheet: Sheet, path: FieldPath) -> str | None:
        if len(path) < 2 or path[0] != "assets":
            return None
        cards = sheet.state[IronswornSheet].assets
        card = next((each for each in cards if each.id == path[1].strip(ITEM)), None)
        if card is None:
            return "without that asset"
        if path[2] == "values":
            return f"{card.name} {path[3].replace('_', ' ')} {card.values.get(path[3], 'none')}"
        abilities = ", ".join(str(place + 1) for place in sorted(card.abilities)) or "none"
        return f"{card.name} with abilities {abilities}"

    @staticmethod
    def readings(sheet: Sheet) -> dict[str, Reading]:
        """A card that is taken or given up gets one line, and none for the values on it."""
        found = {}
        for card in sheet.state[IronswornSheet].assets:
            enabled = ", ".join(str(place + 1) for place in card.abilities) or "none"
            parts: dict[str, int | str] = {"abilities": enabled, "rarity": ""} | card.values
            found[f"asset {card.id}"] = Reading("asset", card.name)
            for key, stored in parts.items():
                value = None if stored == "" else stored
                if isinstance(stored, bool):
                    value = "yes" if stored else "no"
                aspect = f"{card.name} {key.replace('_', ' ')}"
                found[f"asset {card.id} {key}"] = Reading(
                    aspect, value, when_absent=value, erasable=True
                )
        return found

    @staticmethod
    def after_naming(db: Session, hero: Hero) -> None:
        for track in of_hero(db, hero.id):
            track.give_to(hero)

    @staticmethod
    def before_deleting(db: Session, hero: Hero) -> None:
        for track in of_hero(db, hero.id):
            track.close()


_RANKED = select(RankedTrack).where(RankedTrack.rank != "").order_by(col(RankedTrack.id))
_OPEN = _RANKED.outerjoin(Thread).where(
    RankedTrack.status == "open", col(Thread.id).is_(None) | (Thread.status == "active")
)


@until_changed
def open_tracks(db: Session) -> Sequence[RankedTrack]:
    """The open ranked tracks, oldest first. A vow counts only while its thread is active."""
    return tuple(db.exec(_OPEN))


def in_the_fight(db: Session) -> list[RankedTrack]:
    """The open combat tracks, which are a fight's foes and objectives."""
    return [track for track in open_tracks(db) if progress.usual_kind(track.kind) == COMBAT]


@until_changed
def has_a_connection(db: Session) -> bool:
    return db.exec(_RANKED.where(RankedTrack.kind == "connection").limit(1)).first() is not None


def resolved_in(db: Session, scene: int) -> Sequence[RankedTrack]:
    """The tracks that were left open when their threads were resolved in this scene."""
    is_resolved = (Thread.status == "resolved", Thread.touched == scene)
    return db.exec(_RANKED.join(Thread).where(RankedTrack.status == "open", *is_resolved)).all()


def ranked(db: Session) -> Sequence[RankedTrack]:
    """Every ranked track, open or not."""
    return db.exec(_RANKED).all()


def of_thread(db: Session, thread: int) -> RankedTrack | None:
    """A thread's track, unless that has been closed."""
    return db.exec(
        _RANKED.where(RankedTrack.thread == thread, RankedTrack.status == "open")
    ).first()


def with_uid(db: Session, uid: str) -> RankedTrack | None:
    return db.exec(select(RankedTrack).where(RankedTrack.uid == uid)).first()


def clock_of(db: Session, track: RankedTrack) -> Counter | None:
    """The clock of a scene challenge, unless the player has dropped it."""
    uid = json.loads(track.about).get("clock")
    return db.exec(select(Counter).where(Counter.uid == uid)).first() if uid else None


def special(db: Session, hero: int, kind: str) -> RankedTrack | None:
    """A hero's legacy or other special track. It has no row until it is first marked.

    Books have different keys for one track, such as `bonds` and `bonds_legacy`. So the track is
    found by its word, and stays the hero's when the books change.
    """
    alike = [
        track
        for track in of_hero(db, hero)
        if progress.word_for(track.kind) == progress.word_for(kind)
    ]
    return min(alike, key=lambda track: track.kind != kind, default=None)


def special_in_use(db: Session, hero: int | None = None) -> dict[str, str]:
    """The word for each special track, by its key.

    First come those of the books, and then any other that this hero, or any hero, has marked.
    """
    words = progress.special_tracks(books.in_use(db))
    owned = col(RankedTrack.hero).is_not(None) if hero is None else RankedTrack.hero == hero
    marked = select(RankedTrack.kind).where(owned, RankedTrack.ticks + RankedTrack.cleared > 0)
    for kind in db.exec(marked.order_by(col(RankedTrack.id))):
        if progress.word_for(kind) not in (*words.values(), *map(progress.word_for, words)):
            words[kind] = progress.word_for(kind)
    return words


def of_hero(db: Session, hero: int) -> Sequence[RankedTrack]:
    """The special tracks that a hero has marked."""
    return db.exec(select(RankedTrack).where(RankedTrack.hero == hero)).all()


def last_changed(db: Session, tracks: Sequence[RankedTrack]) -> ChangeLine | None:
    """The newest change to any of these tracks."""
    query = select(ChangeLine).where(col(ChangeLine.track).in_([track.id for track in tracks]))
    return db.exec(query.order_by(col(ChangeLine.id).desc()).limit(1)).first()


def route_of(track: RankedTrack) -> str:
    """The way on a chart that an expedition follows. Any other track has none."""
    return str(json.loads(track.about).get("route", ""))


def belonging_to(db: Session, item: Listed) -> list[RankedTrack]:
    """A thread's tracks, or the connections with an element, closed ones too."""
    if isinstance(item, Thread):
        return list(db.exec(_RANKED.where(RankedTrack.thread == item.id)))
    connections = db.exec(_RANKED.where(RankedTrack.kind == "connection"))
    return [track for track in connections if name_key(track.name) == item.key]
