"""The party and the fight, as the Combat pane and the exports show them."""

from dataclasses import dataclass

from soloterm.rules.fights import health, yoma
from soloterm.rules.fights.sheet import Sheet, Technique
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.names import either
from soloterm.rules.text import counted
from soloterm.store.areas import party, settings
from soloterm.store.areas.party import Counter, Party
from soloterm.store.campaign import Db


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
class Tally:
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
    log: tuple[str, ...]


def heroes(db: Db) -> list[Figure]:
    fate = settings.setting(db, "fights") == "yoma"
    return [figure(sheet, fate) for sheet in Party.of(db).heroes]


def tallies(db: Db) -> list[Tally]:
    return [Tally(row.name, row.value, row.size) for row in party.every(db, Counter)]


def tracker(db: Db, log_lines: int | None = None) -> FightView:
    """The fight, live or not, with the end of its log or all of it."""
    state = Party.of(db).fight
    return FightView(
        state.system + ", heroic" * state.heroic,
        state.round,
        state.active.name if state.active else None,
        tuple(combatant(state, unit) for unit in state.combatants),
        tuple(line.text for line in party.log(db, log_lines)) if state.live else (),
    )


def overview(db: Db, log_lines: int) -> tuple[FightView, list[Figure], list[Tally]]:
    """Everything that the Combat pane shows."""
    return tracker(db, log_lines), heroes(db), tallies(db)


def fight(db: Db) -> FightView | None:
    """The live fight."""
    return tracker(db) if Party.of(db).fight.live else None


def figure(sheet: Sheet, fate: bool = False) -> Figure:
    marks = [c.name if c.until is None else f"{c.name} {c.until}" for c in sheet.conditions]
    if fate and sheet.fate_spent:
        marks.append(f"Fate {sheet.fate_left} until a fight")
    return _figure(sheet, marks, hero=True)


def combatant(state: Fight, unit: Combatant) -> Figure:
    marks = [
        " ".join(filter(None, [held.name, str(health.rounds_left(held, state, unit) or "")]))
        for held in unit.sheet.conditions
    ]
    in_energy = state.live and state.system == "yoma" and unit.up
    if in_energy:
        marks += filter(None, [unit.stance, *(f"{name} ready" for name in unit.reserved)])
        marks += [f"fumbled, Defense {yoma.defense_of(unit)}"] * unit.fumbled
        marks += [f"Fate {unit.sheet.fate_left}"] * unit.hero
    return _figure(
        unit.sheet,
        marks,
        unit.hero,
        state.address(unit),
        unit.handle in state.acting,
        unit.energy if in_energy else None,
    )


def described(technique: Technique) -> str:
    """`Binding Silk (limited, 3 Energy, +1 to hit, 1/fight)`."""
    attacks = technique.kind in ("attack", "limited")
    helps = "Defense" if technique.kind == "defence" else "to hit"
    parts = [
        technique.kind,
        f"{technique.cost} Energy",
        f"{technique.bonus:+} {helps}" if technique.bonus else "",
        f"{technique.defense:+} Defense" if technique.defense else "",
        counted(technique.wounds, "Wound") if attacks and technique.wounds != 1 else "",
        f"leaves its target {technique.condition}" if technique.condition else "",
        f"{technique.uses}/{technique.per}" if technique.uses else "",
    ]
    return f"{technique.name} ({', '.join(filter(None, parts))})"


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
        tuple(map(described, sheet.techniques)),
        tuple(marks),
        handle,
        acting,
        energy,
    )


def awaited(fight: Fight) -> str:
    """What the fight is waiting for."""
    if not fight.live:
        return ""
    if blow := fight.waiting:
        wounds = counted(yoma.wounds_of(fight, blow), "Wound")
        ways = ["/defend"] * any(yoma.turns(blow, each) for each in yoma.answers(fight, blow))
        ways += ["/fate save"] * yoma.can_save(fight, blow)
        choice = either([*ways, "/take"]) if ways else "no defence is enough, so /take"
        return f"{fight[blow.target].name} faces {wounds}: {choice}"
    if fight.decided:
        out = "Everyone is"
        if any(unit.up for unit in fight.combatants):
            out = "The heroes are" if fight.beaten(hero=True) else "Every foe is"
        return f"{out} down or gone. /endfight ends the fight."
    active = fight.active
    if active is None:
        return "Nobody is acting. /done moves on."
    if fight.system != "yoma":
        return f"{', '.join(fight[handle].name for handle in fight.acting)} to act"
    if not active.hero and fight.tactics == "script":
        return f"{active.name}'s breath is spent, with {active.energy} Energy left"
    return (
        f"{active.name}'s breath: {yoma.budget(fight, active)} of {active.energy} Energy to spend"
    )
