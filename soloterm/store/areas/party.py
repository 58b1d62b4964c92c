"""The heroes and the fight they are in, the player's own foes, counters and macros."""

from collections.abc import Sequence
from typing import TypeVar

from sqlmodel import Field, Session, col, select

from soloterm.rules.fights.sheet import Sheet
from soloterm.rules.fights.state import Fight
from soloterm.rules.names import name_key
from soloterm.store.query_cache import forget, per_transaction
from soloterm.store.rows import Row, from_json, to_json


class Hero(Row, table=True):
    """`sheet` is a `Sheet` as JSON."""

    sheet: str


class Tracker(Row, table=True):
    """The one `Fight`, as JSON. `last_answer` is the journal's latest roll as of its last line."""

    fight: str = ""
    last_answer: int = 0


class FightLine(Row, table=True):
    """A line of the live fight's log. The journal takes them all when the fight ends."""

    text: str


class Named(Row):
    name: str
    key: str = Field(unique=True)


class SavedFoe(Named, table=True):
    sheet: str = ""


class Counter(Named, table=True):
    """A number to keep track of. With a `size` it is a clock."""

    value: int = 0
    size: int | None = None


class Macro(Named, table=True):
    line: str = ""


N = TypeVar("N", bound=Named)


def named(db: Session, kind: type[N], name: str) -> N | None:
    return db.exec(select(kind).where(kind.key == name_key(name))).first()


def named_or_new(db: Session, kind: type[N], name: str) -> N:
    row = named(db, kind, name) or kind(name=name, key=name_key(name))
    db.add(row)
    return row


def every(db: Session, kind: type[N]) -> Sequence[N]:
    return db.exec(select(kind).order_by(col(kind.id))).all()


def log(db: Session, last: int | None = None) -> list[FightLine]:
    """The fight's log in order: all of it, or its last lines."""
    return list(db.exec(select(FightLine).order_by(col(FightLine.id).desc()).limit(last)))[::-1]


_HEROES, _TRACKER = select(Hero).order_by(col(Hero.id)), select(Tracker)


class Party:
    """The heroes and the fight, to change freely and then `save`.

    A hero's combatant shares the hero's sheet. With no fight, `fight` is empty and in round 0.
    """

    def __init__(self, db: Session) -> None:
        self._db = db
        rows = db.exec(_HEROES)
        self._rows = [(row, from_json(Sheet, row.sheet)) for row in rows]
        self.heroes = [sheet for _, sheet in self._rows]
        self.tracker = db.exec(_TRACKER).first() or Tracker()
        self.fight = from_json(Fight, self.tracker.fight) if self.tracker.fight else Fight()
        sheets = {sheet.name: sheet for sheet in self.heroes}
        for unit in self.fight.side(hero=True):
            unit.sheet = sheets[unit.name]

    @classmethod
    def of(cls, db: Session) -> "Party":
        """The party, read once in a transaction."""
        return _party(db)

    def save(self) -> None:
        db = self._db
        rows = {id(sheet): row for row, sheet in self._rows}
        for sheet in self.heroes:
            row = rows.pop(id(sheet), None) or Hero(sheet="")
            row.sheet = to_json(sheet)
            db.add(row)
        for row in rows.values():
            db.delete(row)
        if self.fight.live or self.fight.combatants:
            self.tracker.fight = to_json(self.fight)
            db.add(self.tracker)
        elif self.tracker.fight:
            db.delete(self.tracker)
        db.flush()
        forget(db, _party)


@per_transaction
def _party(db: Session) -> Party:
    return Party(db)
