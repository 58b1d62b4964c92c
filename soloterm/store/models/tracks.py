"""Ranked progress tracks: vows, expeditions, connections, fights, sites and legacies."""

from collections.abc import Sequence

from sqlmodel import Field, Session, col, select

from soloterm.store.merging import Merging
from soloterm.store.models import lists  # noqa: F401 (declares the table of threads)
from soloterm.store.tracked_rows import Reading, Tracked


class RankedTrack(Tracked, table=True):
    """A vow's is tied to its `thread`, and a legacy, which has no rank, to its `hero`."""

    __tablename__ = "track"
    MERGING = Merging(together=("rank", "ticks", "cleared"))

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

    def readings(self) -> dict[str, Reading]:
        return {
            "ticks": Reading("ticks", self.ticks, when_absent=0),
            "rank": Reading("rank", self.rank or None),
        }


_OPEN = select(RankedTrack).where(RankedTrack.status == "open", RankedTrack.rank != "")


def open_tracks(db: Session) -> Sequence[RankedTrack]:
    """The ranked tracks that are under way, oldest first."""
    return db.exec(_OPEN.order_by(col(RankedTrack.id))).all()


def special(db: Session, hero: int, kind: str) -> RankedTrack | None:
    """A hero's legacy or other special track. It has no row until it is first marked."""
    query = select(RankedTrack).where(RankedTrack.hero == hero, RankedTrack.kind == kind)
    return db.exec(query).first()
