"""The party and the fight, as the Combat pane and the exports show them."""

from dataclasses import dataclass

from soloterm.rules.characters.layout import SheetLayout
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Line
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.systems import DEFAULT, system_named, systems
from soloterm.store import named_rows
from soloterm.store.campaign import Db
from soloterm.store.models import fights, settings
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party


@dataclass(frozen=True, slots=True)
class Figure:
    """A hero or a combatant. `marks` are its conditions and whatever else holds for now."""

    name: str
    hero: bool
    hp: int | None
    max_hp: int | None
    health: str
    status: str
    xp: int
    stats: dict[str, int | str]
    gear: tuple[str, ...]
    techniques: tuple[str, ...]
    marks: tuple[str, ...]
    handle: str = ""
    acting: bool = False
    energy: int | None = None


@dataclass(frozen=True, slots=True)
class CounterView:
    """A counter, or with a `size` a clock."""

    name: str
    value: int
    size: int | None

    def __str__(self) -> str:
        return f"{self.name} {self.value:,}" + (f"/{self.size}" if self.size else "")


@dataclass(frozen=True, slots=True)
class FightView:
    """Combatants are in turn order. In round 0 the foes are only gathering."""

    system: str
    round: int
    active: str | None
    combatants: tuple[Figure, ...]
    lines: tuple[Line, ...]

    @property
    def log(self) -> tuple[str, ...]:
        return tuple(line.text for line in self.lines)


def sheet_layout(db: Db) -> SheetLayout:
    """How this campaign's sheets are laid out."""
    return system_named(settings.setting(db, "fights")).layout or SheetLayout()


def heroes(db: Db) -> list[Figure]:
    system = settings.setting(db, "fights")
    return [figure(sheet, system) for sheet in Party.of(db).heroes]


def counters(db: Db) -> list[CounterView]:
    return [CounterView(row.name, row.value, row.size) for row in named_rows.every(db, Counter)]


def tracker(db: Db, log_lines: int | None = None) -> FightView:
    """The fight, live or not, with the end of its log or all of it."""
    state = Party.of(db).fight
    variant = system_named(state.system).variant(state) if state.live else ""
    return FightView(
        f"{state.system}, {variant}" if variant else state.system,
        state.round,
        state.active.name if state.active else None,
        tuple(combatant(state, unit) for unit in state.combatants),
        tuple(fights.log(db, log_lines)) if state.live else (),
    )


def overview(db: Db, log_lines: int) -> tuple[FightView, list[Figure], list[CounterView]]:
    """Everything that the Combat pane shows."""
    return tracker(db, log_lines), heroes(db), counters(db)


def fight(db: Db) -> FightView | None:
    """The live fight."""
    return tracker(db) if Party.of(db).fight.live else None


def figure(sheet: Sheet, system: str = DEFAULT) -> Figure:
    marks = [c.name if c.until is None else f"{c.name} {c.until}" for c in sheet.conditions]
    marks += system_named(system).hero_marks(sheet)
    return _figure(sheet, marks, hero=True)


def combatant(state: Fight, unit: Combatant) -> Figure:
    marks = [
        " ".join(filter(None, [held.name, str(health.rounds_left(held, state, unit) or "")]))
        for held in unit.sheet.conditions
    ]
    energy = None
    if state.live and unit.up:
        system = system_named(state.system)
        marks += system.marks(unit)
        energy = system.energy(unit)
    return _figure(
        unit.sheet,
        marks,
        unit.hero,
        state.address(unit),
        unit.handle in state.acting,
        energy,
    )


def abilities(sheet: Sheet) -> list[str]:
    """What any system keeps on the sheet, such as techniques."""
    if not sheet.state.as_stored():
        return []  # without importing every system
    return [ability for system in systems().values() for ability in system.abilities(sheet)]


def stat_line(stats: dict[str, int | str]) -> str:
    return " · ".join(f"{key} {value}" for key, value in stats.items())


def _figure(
    sheet: Sheet,
    marks: list[str],
    hero: bool,
    handle: str = "",
    acting: bool = False,
    energy: int | None = None,
) -> Figure:
    return Figure(
        sheet.name,
        hero,
        sheet.hp,
        sheet.max_hp,
        health.health_of(sheet),
        sheet.status,
        sheet.number("xp"),
        dict(sheet.stats),
        tuple(item if count == 1 else f"{item} ×{count:,}" for item, count in sheet.gear.items()),
        tuple(abilities(sheet)),
        tuple(marks),
        handle,
        acting,
        energy,
    )


def awaited(fight: Fight) -> str:
    """What the fight is waiting for."""
    if not fight.live:
        return ""
    system = system_named(fight.system)
    if system.is_waiting(fight):
        return system.awaited(fight)
    if fight.decided:
        out = "Everyone is"
        if any(unit.up for unit in fight.combatants):
            out = "The heroes are" if fight.beaten(hero=True) else "Every foe is"
        return f"{out} down or gone. /endfight ends the fight."
    return system.awaited(fight) if fight.active else "Nobody is acting. /done moves on."
