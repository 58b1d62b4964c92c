"""The party and the fight, as the Combat pane and the exports show them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from soloterm.rules.characters import arranging, upkeep, values
from soloterm.rules.characters.layout import PLAIN, SheetLayout
from soloterm.rules.characters.sheet import Bounds, Sheet
from soloterm.rules.features import Hook
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Line
from soloterm.rules.fights.state import DEFAULT, Combatant, Fight
from soloterm.rules.fights.system import FightSystem
from soloterm.rules.fights.systems import rules_of, system_named, systems
from soloterm.store import named_rows
from soloterm.store.campaign import Db
from soloterm.store.models import fights, settings
from soloterm.store.models.counters import Counter
from soloterm.store.models.features_in_use import features_in_use
from soloterm.store.models.fights import Party
from soloterm.store.query_cache import until_changed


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
    meters: dict[str, Bounds]
    scores: dict[str, int]
    """The modifier of each score."""
    groups: dict[str, list[str]]
    lists: dict[str, tuple[str, ...]]
    pins: tuple[str, ...]
    handle: str = ""
    acting: bool = False
    energy: int | None = None
    counts: tuple[tuple[str, int], ...] = ()
    """Each item of `gear`, and how many of it there are."""
    marked_stats: tuple[str, ...] = ()
    """The stats that `marks` already shows."""
    conditions: tuple[str, ...] = ()
    kind: str = ""
    health_name: str = "HP"
    has_armour: bool = False
    """Whether the rules may take something off each blow."""
    unwritten: dict[str, int | str] = field(default_factory=dict)
    """The game's defaults and derived values. `groups` holds them too, and exports do not."""
    derived: tuple[str, ...] = ()
    """The keys that are worked out, and cannot be set."""
    ratings: tuple[str, ...] = ()
    """The keys that hold a die which steps up and down."""
    burdens: tuple[str, ...] = ()
    """The meters that are worst when they are full, as stress is."""
    uses_hp: bool = True
    figured: tuple[str, ...] = ()
    """The keys in `unwritten` that a game works out in code. Exports hold these."""
    bonuses: Collection[str] = ()
    """The numbers that are shown with a sign."""
    worked_lists: Callable[[], Mapping[str, Sequence[str]]] = field(default=dict, compare=False)
    """Gives what follows from the sheet in words, such as attacks, by heading."""
    ac: int | None = None
    """A combatant's AC as it is now."""

    @property
    def values(self) -> dict[str, int | str]:
        return self.stats | self.unwritten

    @property
    def other_stats(self) -> list[str]:
        """The keys that show neither as a pin nor as a mark. A default is left out."""
        keys = (*self.stats, *self.derived)
        return [key for key in keys if key not in (*self.pins, *self.marked_stats)]

    @property
    def shown(self) -> dict[str, str]:
        """Each value as it is shown: `1/2` for a meter, and `16 (+3)` for a score."""
        shown = {key: str(value) for key, value in self.values.items()}
        for key in shown:
            if key in self.meters:
                shown[key] += f"/{self.meters[key].most}"
            elif key in self.scores:
                shown[key] += f" ({self.scores[key]:+})"
            elif key in self.bonuses and shown[key].isdecimal():
                shown[key] = f"+{shown[key]}"
        return shown

    @property
    def spelt(self) -> dict[str, str]:
        """`shown`, for only what is written on the sheet."""
        return {key: text for key, text in self.shown.items() if key in self.stats}

    def grouped(self, keys: Collection[str]) -> dict[str, list[str]]:
        """`groups` with only these keys, and without the stats that show as marks."""
        kept = {
            title: [key for key in members if key in keys and key not in self.marked_stats]
            for title, members in self.groups.items()
        }
        return {title: members for title, members in kept.items() if members}

    @property
    def sections(self) -> list[tuple[str, str]]:
        """A heading and a line for each group, and for each list that holds anything."""
        return self.sections_of([*self.stats, *self.figured])

    def sections_of(self, keys: Collection[str]) -> list[tuple[str, str]]:
        shown = self.shown
        groups = [
            (title, stat_line({key: shown[key] for key in members}))
            for title, members in self.grouped(keys).items()
        ]
        every = {**self.worked_lists(), **self.lists}
        lists = [(name.capitalize(), ", ".join(held)) for name, held in every.items() if held]
        return groups + lists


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


class PartyView:
    """What a game adds to the sheets. A feature adds a subclass to `PARTY_VIEWS`."""

    def __init__(self, db: Db) -> None:
        self.db = db

    def layout(self, layout: SheetLayout) -> SheetLayout:
        """The layout to use, given the one that the game file and the fight system make."""
        return layout

    def sheet_lines(self, hero_name: str) -> list[str]:
        """Further lines for /sheet."""
        return []

    def sample_move(self) -> str:
        """A line that makes a move, if the player makes moves where other games roll dice."""
        return ""


PARTY_VIEWS: Hook[type[PartyView]] = Hook("views")


def party_view(db: Db) -> PartyView:
    return next(iter(PARTY_VIEWS.of(features_in_use(db))), PartyView)(db)


@until_changed
def sheet_layout(db: Db) -> SheetLayout:
    """The game's own layout, with whatever it leaves out taken from the fight system's."""
    base = settings.fight_system(db).layout or PLAIN
    own = settings.preset(db).sheet
    layout = own.over(base) if own else base
    return party_view(db).layout(layout)


def fights_have_turns(db: Db) -> bool:
    """Whether the turn tracker is in use. Foes that are already on it keep it in use."""
    return settings.fight_system(db).has_turns or bool(Party.of(db).fight.combatants)


def sample_roll(db: Db) -> str:
    return settings.fight_system(db).sample_roll


def makes_moves(db: Db) -> bool:
    """Whether the player makes moves, where other games roll dice."""
    return bool(party_view(db).sample_move())


def heroes(db: Db) -> list[Figure]:
    system, layout = settings.fight_system(db), sheet_layout(db)
    return [figure(sheet, system, layout) for sheet in Party.of(db).heroes]


def counters(db: Db) -> list[CounterView]:
    return [CounterView(row.name, row.value, row.size) for row in named_rows.every(db, Counter)]


def tracker(db: Db, log_lines: int | None = None) -> FightView:
    """The fight, live or not, with the end of its log or all of it."""
    state, layout = Party.of(db).fight, sheet_layout(db)
    variant = rules_of(state).variant(state) if state.live else ""
    name = rules_of(state).title or state.system
    return FightView(
        f"{name}, {variant}" if variant else name,
        state.round,
        state.active.name if state.active else None,
        tuple(combatant(state, unit, layout) for unit in state.combatants),
        tuple(fights.log(db, log_lines)) if state.live else (),
    )


def overview(db: Db, log_lines: int) -> tuple[FightView, list[Figure], list[CounterView]]:
    """Everything that the Combat pane shows."""
    return tracker(db, log_lines), heroes(db), counters(db)


def fight(db: Db) -> FightView | None:
    """The live fight."""
    return tracker(db) if Party.of(db).fight.live else None


def figure(
    sheet: Sheet, system: FightSystem | None = None, layout: SheetLayout = PLAIN, hero: bool = True
) -> Figure:
    """A sheet as it shows outside a fight."""
    rules = system or system_named(DEFAULT)
    marks = [c.name if c.until is None else f"{c.name} {c.until}" for c in sheet.conditions]
    marks += _triggered(sheet, layout) if hero else []
    own, meters = layout.of(sheet.kind), dict(sheet.meters)
    unwritten = values.unwritten(sheet, layout) if hero else {}
    if sheet.conditions and "ac" in unwritten and "ac" not in own.declared:
        unwritten = {**unwritten, "ac": rules.armour_class(sheet) or unwritten["ac"]}
    held = sheet.stats | unwritten
    if own.slots and own.slots.name in unwritten:
        most = values.work_out(own.slots.max, sheet, layout)
        meters |= {} if most is None else {own.slots.name: Bounds(most)}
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
        (*marks, *rules.health_marks(sheet), *rules.hero_marks(sheet)),
        meters,
        values.modifiers(sheet, layout, held),
        arranging.groups_of(sheet, layout, held),
        arranging.lists_of(sheet, layout) if hero else {},
        tuple(arranging.pins_of(sheet, layout)) if hero else (),
        counts=tuple(sheet.gear.items()),
        marked_stats=rules.marked_stats,
        conditions=tuple(each.name for each in sheet.conditions),
        kind=sheet.kind,
        health_name=rules.health_name,
        burdens=tuple(own.burdens),
        uses_hp=bool(own.hp or sheet.max_hp or sheet.lost or not (sheet.kind or own.numbers)),
        has_armour=rules.harm_rules is not None,
        unwritten=unwritten,
        figured=tuple(key for key in unwritten if key not in own.declared),
        bonuses=own.code.bonuses,
        worked_lists=partial(own.code.lists, sheet) if hero else dict,
        derived=tuple(key for key in upkeep.worked_out(own) if key in unwritten),
        ratings=tuple(key for key in held if upkeep.steps_of(sheet, layout, key)),
    )


def _triggered(sheet: Sheet, layout: SheetLayout) -> list[str]:
    marks = [trigger.mark for trigger in values.holding(sheet, layout) if trigger.mark]
    return marks + layout.of(sheet.kind).code.marks(sheet)


def _with_its_rounds(condition: str, rounds: int | None) -> str:
    """A condition that outlasts any fight, such as an hour of poison, shows no count."""
    return f"{condition} {rounds}" if rounds and rounds < 100 else condition


def combatant(state: Fight, unit: Combatant, layout: SheetLayout = PLAIN) -> Figure:
    marks = [
        _with_its_rounds(held.name, health.rounds_left(held, state, unit))
        for held in unit.sheet.conditions
    ]
    system, energy = rules_of(state), None
    marks += _triggered(unit.sheet, layout) if unit.hero else []
    marks += system.health_marks(unit.sheet)
    marks += system.foe_marks(unit.sheet) if unit.up and not unit.hero else []
    if state.live and unit.up:
        marks += system.marks(unit)
        energy = system.energy(unit)
    return replace(
        figure(unit.sheet, system, layout, unit.hero),
        marks=tuple(marks),
        handle=state.address(unit),
        acting=unit.handle in state.acting,
        energy=energy,
        ac=system.armour_class(unit.sheet),
    )


def abilities(sheet: Sheet) -> list[str]:
    """What any system keeps on the sheet, such as techniques."""
    if not sheet.state.as_stored():
        return []  # without importing every system
    return [ability for system in systems().values() for ability in system.abilities(sheet)]


def stat_line(stats: Mapping[str, int | str]) -> str:
    return " · ".join(f"{key.replace('_', ' ')} {value}" for key, value in stats.items())


def awaited(fight: Fight) -> str:
    """What the fight is waiting for."""
    if not fight.live:
        return ""
    system = rules_of(fight)
    if system.is_waiting(fight):
        return system.awaited(fight)
    if fight.decided:
        out = "Everyone is"
        if any(unit.up for unit in fight.combatants):
            out = "The heroes are" if fight.beaten(hero=True) else "Every foe is"
        return f"{out} down or gone. /endfight ends the fight."
    return system.awaited(fight) if fight.active else "Nobody is acting. /done moves on."
