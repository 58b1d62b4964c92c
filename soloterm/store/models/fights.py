"""The fight, its combatants and its log, read and saved together with the heroes."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import cast

from sqlmodel import Field, Session, col, select

from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.codec import from_json, to_json
from soloterm.rules.fights.report import Line, LineKind
from soloterm.rules.fights.state import GAME, Combatant, Fight
from soloterm.rules.fights.systems import rules_of
from soloterm.store.merging import Merging, Values
from soloterm.store.models import games, lists
from soloterm.store.models.heroes import HERO_PARTS, StoredHeroes, sheet_in_words
from soloterm.store.query_cache import one_per_transaction, reload_objects
from soloterm.store.rows import Row


def _fight_in_words(row: Values) -> str:
    return f"round {from_json(Fight, row['data']).round}"


class FightRow(Row, table=True):
    """The one fight. `data` is a `Fight` as JSON, without its combatants."""

    __tablename__ = "fight"
    MERGING = Merging(
        same_if=(),
        indivisible=("data",),
        comes_back=False,
        label=lambda row, merge: "the fight",
        words=_fight_in_words,
        field_words=lambda row, path: _fight_in_words(row),
    )

    data: str = ""


def _foe_in_words(row: Values) -> str:
    if row["hero"] is not None:
        return ""
    sheet = from_json(Combatant, row["data"]).sheet
    return f"{sheet.name}: {sheet_in_words(sheet)}"


class CombatantRow(Row, table=True):
    """A combatant. `data` is a `Combatant` as JSON. A hero's sheet is in the hero's row instead."""

    __tablename__ = "combatant"
    MERGING = Merging(
        part_of="fight",
        label=lambda row, merge: "in the fight",
        words=_foe_in_words,
        field_words=lambda row, path: _foe_in_words(row),
    )

    fight: int = Field(foreign_key="fight.id")
    hero: int | None = Field(default=None, foreign_key="hero.id")
    place: int = 0
    data: str = ""


class FightLine(Row, table=True):
    """A `Line` of the live fight's log. The journal takes them all when the fight ends."""

    MERGING = Merging(
        part_of="fight",
        label=lambda row, merge: "in the fight's log",
        words=lambda row: Line(row["subject"], row["working"], row["result"], row["detail"]).text,
    )

    fight: int = Field(foreign_key="fight.id")
    kind: str
    subject: str
    working: str
    result: str
    detail: str


def log(db: Session, last: int | None = None) -> list[Line]:
    """The fight's log in order: all of it, or its last lines."""
    rows = db.exec(select(FightLine).order_by(col(FightLine.id).desc()).limit(last)).all()
    return [
        Line(row.subject, row.working, row.result, row.detail, cast(LineKind, row.kind))
        for row in reversed(rows)
    ]


_FIGHT = select(FightRow, CombatantRow).outerjoin(CombatantRow).order_by(col(CombatantRow.place))


def _combatant(row: CombatantRow, heroes: dict[int, Sheet]) -> Combatant:
    if row.hero is None:
        return from_json(Combatant, row.data)
    return from_json(Combatant, row.data, sheet=heroes[row.hero], hero=True)


class Party:
    """The heroes and the fight, to change freely and then `save`.

    A hero's combatant shares the hero's sheet. With no fight, `fight` is empty and in round 0.
    """

    def __init__(self, db: Session) -> None:
        self._db = db
        self.stored_heroes = StoredHeroes(db)
        sheets = self.stored_heroes.by_id()
        self.heroes = list(sheets.values())
        found = db.exec(_FIGHT).all()
        self._row = found[0][0] if found else None
        self._combatants = [(row, _combatant(row, sheets)) for _, row in found if row]
        self.fight = from_json(Fight, self._row.data) if self._row else Fight()
        self.fight.combatants = [unit for _, unit in self._combatants]
        self.fight.party = self.heroes
        self.play_by(self.fight.system)

    def play_by(self, system: str) -> None:
        """Give the fight a system's name, and for `game:ID` the rules in that game's file."""
        kind, _, game_id = system.partition(":")
        self.fight.system = system
        self.fight.game_rules = games.named(self._db, game_id).fights if kind == GAME else None

    @classmethod
    def of(cls, db: Session) -> "Party":
        """The party, read once in a transaction."""
        return _party(db)

    @property
    def living(self) -> list[Sheet]:
        """The heroes who are not dead. A crew or a ship is not among them."""
        return [sheet for sheet in self.heroes if sheet.status != "dead" and not sheet.kind]

    def hero_named(self, name: str) -> Sheet:
        """The sheet of a hero who is known to have exactly this name."""
        return next(sheet for sheet in self.heroes if sheet.name == name)

    def save(self, log: Sequence[Line] = ()) -> None:
        """Write the changed rows and the new log lines. The log of a finished fight is deleted."""
        for hero in self.stored_heroes.write(self.heroes):
            lists.follow_hero(self._db, hero)
            for parts in HERO_PARTS.all():
                parts.after_naming(self._db, hero)
        if self.fight.live or self.fight.combatants:
            self._write_fight(log)
        elif self._row:
            self._delete_fight(self._row)
        self._db.flush()  # a combatant has to go before the hero that it refers to
        for hero in self.stored_heroes.all_but(self.heroes):
            for parts in HERO_PARTS.all():
                parts.before_deleting(self._db, hero)
            lists.part_from_hero(self._db, hero)
            self._db.delete(hero)
        self._db.flush()
        reload_objects(self._db, only=_party)

    def note(self, words: str) -> None:
        """Add to a live fight's log what the player did by hand, if its rules keep that there."""
        if self._row and self.fight.live and rules_of(self.fight).logs_by_hand:
            self._db.add(FightLine(fight=self._row.id, **asdict(Line(words))))

    def _write_fight(self, log: Sequence[Line]) -> None:
        db, data = self._db, to_json(self.fight, leave_out={"combatants"})
        if self._row is None:
            self._row = FightRow(data=data)
            db.add(self._row)
            db.flush()
        elif self._row.data != data:
            self._row.data = data
        rows = {id(unit): row for row, unit in self._combatants}
        for place, unit in enumerate(self.fight.combatants):
            row = rows.pop(id(unit), None) or CombatantRow(fight=self._row.id)
            hero = self.stored_heroes.row_of(unit.sheet).id if unit.hero else None
            data = to_json(unit, leave_out={"sheet", "hero"} if unit.hero else None)
            if (row.hero, row.place, row.data) != (hero, place, data):
                row.hero, row.place, row.data = hero, place, data
                db.add(row)
        for row in rows.values():
            db.delete(row)
        db.add_all(FightLine(fight=self._row.id, **asdict(line)) for line in log)

    def _delete_fight(self, fight: FightRow) -> None:
        for line in self._db.exec(select(FightLine)).all():
            self._db.delete(line)
        for row, _ in self._combatants:
            self._db.delete(row)
        self._db.flush()
        self._db.delete(fight)


@one_per_transaction
def _party(db: Session) -> Party:
    return Party(db)
