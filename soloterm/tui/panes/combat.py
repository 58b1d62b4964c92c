"""The Combat pane: the turn order in a fight, and otherwise the party."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len
from rich.text import Text

from soloterm.game import Game
from soloterm.rules.fights.report import Line
from soloterm.rules.names import quoted
from soloterm.story.decks.views import PileView, piles_in_play
from soloterm.story.party.views import party
from soloterm.story.party.views.party import CounterView, FightView, Figure
from soloterm.tui import sheet_text
from soloterm.tui.keys import Key
from soloterm.tui.layout import Placement, Slot
from soloterm.tui.panes.game_screen import OwnParty, Summary, game_screen
from soloterm.tui.panes.pane import Pane, Row, advice, height_of
from soloterm.tui.sheet_text import WIDE, beneath, details, named, standing
from soloterm.tui.styled_text import clipped, line, packed, spread, to_width

LOG_LINES = 40
_ESSENTIAL = 10
"""The most lines that the pane takes from a map to show more than each hero's name and health."""


def _health_keys(who: str, figure: Figure) -> dict[str, Key]:
    return {
        "-": Key("hurt", f"/damage {who} 1" + " armour:0" * figure.has_armour),
        "+": Key("heal", f"/heal {who} 1"),
        "d": Key("damage", f"/damage {who} "),
        "c": Key("condition", f"/condition {who} "),
    }


class CombatPane(Pane):
    NAME = "combat"
    PLACEMENT = Placement(Slot.RIGHT, "Combat", order=40, fills=True)
    FOOTER = "party"
    STEADIES_STATUS = True
    SHOWS_GAME_TABLES = True
    TABLES = frozenset({"hero", "fight", "combatant", "fightline", "counter", "setting", "state"})

    def __init__(self) -> None:
        super().__init__()
        self._fight = FightView("", 0, None, (), ())
        self._heroes: list[Figure] = []
        self._counters: list[CounterView] = []
        self._piles: list[PileView] = []
        self._own: OwnParty | None = None
        self._summaries: Mapping[str, Summary] = {}
        self._rows: dict[tuple[int, int], list[Row]] = {}
        self._meters: dict[tuple[int, tuple[str, ...]], list[Text]] = {}

    def load(self, game: Game) -> None:
        self._fight, self._heroes, self._counters = game.view(party.overview, LOG_LINES)
        self._piles = game.view(piles_in_play)
        self._summaries = game.view(game_screen(game).summaries)
        self._rows.clear()
        self._meters.clear()
        self._own = None if self._fight.combatants else game.view(game_screen(game).party)
        if self._own and self.live:
            self.label("Combat", "fight")
        elif self.live:
            has_energy = any(each.energy is not None for each in self._fight.combatants)
            beneath_it = "e is energy · " * has_energy + self._fight.system
            self.label(f"Combat · round {self._fight.round}", beneath_it)
        else:
            self.label(self.tab_title)
        self.redraw()

    @property
    def live(self) -> bool:
        return self._own.in_a_fight if self._own else self._fight.round > 0

    @property
    def tab_title(self) -> str:
        return "Party" if self._heroes and not (self.live or self._fight.combatants) else "Combat"

    @property
    def footer_when_live(self) -> Mapping[str, str]:
        turns = {} if self._own else {"next-turn": "next turn"}
        return turns | {self.NAME: "combat"}

    @property
    def empty(self) -> bool:
        return not (self._heroes or self._fight.combatants or self._counters or self.live)

    @property
    def idle(self) -> bool:
        return False

    def enter(self, active: bool) -> None:
        super().enter(active)
        if not active:
            self._top = 0  # where the meters are

    def meter_strip(self, width: int, supplies: tuple[str, ...]) -> list[Text]:
        """The heroes' health and pins, and the `supplies`, for when this pane hides them."""
        if (width, supplies) not in self._meters:
            own = self._own
            parts = own.vitals(width) if own else self._vitals(width)
            parts += sheet_text.supplies_left(supplies, self._heroes, self._counters)
            self._meters[width, supplies] = clipped(packed(parts, width), 4, width)
        return self._meters[width, supplies]

    def _vitals(self, width: int) -> list[Text]:
        if not self._summaries:
            return sheet_text.vitals(self._heroes, width)
        living = (hero for hero in self._heroes if hero.status != "dead")
        return [sheet_text.vital(hero, self._gauges(hero)) for hero in living]

    @property
    def fight_log(self) -> Sequence[Line]:
        """The newest lines of a live fight."""
        return self._fight.lines

    def essential_height(self, width: int) -> int:
        if self._own:
            rows = self.rows(width, 1000)
            last = max((at for at, row in enumerate(rows) if row.vital), default=-1)
            return height_of(rows[: last + 1]) + 1
        return height_of(self.rows(width, _ESSENTIAL))

    def rows(self, width: int, height: int) -> list[Row]:
        if (width, height) not in self._rows:
            self._rows[width, height] = self._lay_out(width, height)
        return self._rows[width, height]

    def _lay_out(self, width: int, height: int) -> list[Row]:
        if self._own:
            return self._own.rows(width, height) + self._below(width)
        return self._in_a_fight(width, height) if self.live else self._at_rest(width, height)

    def _in_a_fight(self, width: int, height: int) -> list[Row]:
        below = [self._pile(pile, width) for pile in self._piles if pile.is_a_hand]
        if self._counters:
            counts = " · ".join(map(str, self._counters))
            below.insert(0, Row(beneath(counts, "soft", 0, width, 2)))
        if height_of(rows := self._order(width, roomy=True) + below) <= height:
            return rows
        return self._order(width, roomy=False) + below

    def _order(self, width: int, roomy: bool) -> list[Row]:
        figures = list(self._fight.combatants)
        handles = max((cell_len(figure.handle) for figure in figures), default=0)
        gap = " " if width >= 30 else ""
        in_line = [*figures, *(self._heroes if self._summaries and not self.live else ())]
        rows = self._headings(in_line, width) if figures else []
        for figure in figures:
            short = "" if figure.handle == figure.name else figure.handle
            handle = to_width(line((short, "key" if figure.hero else "link")), handles)
            lead = line(("▶" if figure.acting else " ", "accent"), gap, handle, " ")
            right = self._standing(figure, in_line, width, lead.cell_len)
            pins = sheet_text.pins(figure)
            spare = width - lead.cell_len - cell_len(figure.name) - right.cell_len
            tight = sheet_text.pins(figure, tight=True)
            if self._summaries:
                pins = tight = self._gauges(figure) if roomy or figure.acting else []
            elif not roomy and pins and pins[0].cell_len + 2 <= spare:
                right, pins, tight = line(pins[0], " ", right), pins[1:], tight[1:]
            lines = [named(lead, figure, right, width)]
            notes = figure.marks if figure.status in ("up", "unconscious") else ()
            lines += beneath(", ".join(notes), "strange", lead.cell_len, width, 2 if roomy else 1)
            ways = (packed(each, width, lead.cell_len) for each in (pins, tight))
            lines += clipped(min(ways, key=len), 3 if roomy or self._summaries else 1, width)
            if width >= WIDE and roomy and figure.status == "up":
                rest = {key: figure.shown[key] for key in figure.other_stats}
                lines += beneath(party.stat_line(rest), "quiet", lead.cell_len, width, 1)
            pinned = figure.name == self._fight.active
            rows.append(
                Row(lines, self._combatant_keys(figure), figure.handle, pinned, figure.hero)
            )
        return rows

    def _gauges(self, figure: Figure) -> list[Text]:
        summary = self._summaries.get(figure.name, Summary({}))
        is_shown = figure.status != "dead"
        return sheet_text.gauges(figure, summary.labels, summary.columns) if is_shown else []

    def _columns(self, values: Mapping[str, str], role: str) -> Text:
        """One row of the table's own columns, each as wide as its widest value."""
        every = [summary.columns for summary in self._summaries.values()]
        cells = []
        for heading in dict.fromkeys(heading for columns in every for heading in columns):
            wide = max(len(heading), *(len(columns.get(heading, "")) for columns in every))
            cells.append(f"{values.get(heading, ''):>{wide}} ")
        return line(("".join(cells), role))

    def _standing(self, figure: Figure, figures: list[Figure], width: int, lead: int = 0) -> Text:
        summary = self._summaries.get(figure.name)
        right = standing(figure, figures, width, None if self._summaries else width - lead)
        if summary is None or figure.status != "up":
            return right
        return line(self._columns(summary.columns, "ink"), right)

    def _headings(self, figures: list[Figure], width: int) -> list[Row]:
        up = next((figure for figure in figures if figure.status == "up"), None)
        if up is None or not self._summaries:
            return []
        headings = {key: key for summary in self._summaries.values() for key in summary.columns}
        room = standing(up, figures, width).cell_len
        hp = line(("HP".rjust(room) if room else "", "quiet"))
        return [Row([spread(line(), line(self._columns(headings, "quiet"), hp), width)])]

    def _combatant_keys(self, figure: Figure) -> dict[str, Key]:
        who, name = figure.handle, quoted(figure.name)
        keys = {"enter": Key("sheet", f"/sheet {who}")}
        if self.live:
            keys["a"] = Key("attack", "/attack" if figure.acting else f"/attack {who}")
        keys |= {
            **_health_keys(who, figure),
            "e": Key("edit", f"/{'hero' if figure.hero else 'foe'} {name} "),
            "delete": Key("remove", f"/remove {who}"),
            "r": Key("rename", f"/rename {name} "),
        }
        if self.live:
            keys |= {
                "left": Key("earlier", f"/order {who} up"),
                "right": Key("later", f"/order {who} down"),
                "f": Key("flee", f"/flee {who} "),
                "l": Key("log", "/log"),
            }
        return keys

    def _at_rest(self, width: int, height: int) -> list[Row]:
        heroes = sorted(self._heroes, key=lambda hero: hero.status == "dead")
        below = self._below(width)
        foes = self._order(width, roomy=False)
        foes = [advice("Foes · `/fight` begins", width), *foes, Row([line()])] if foes else []
        foes += [] if foes else self._headings(heroes, width)
        room = height - height_of(foes + below)
        share = max(1, room // max(1, len(heroes))) - 1
        rows = [self._hero(hero, heroes, width, min(share, 12)) for hero in heroes]
        if not heroes and not self._fight.combatants:
            rows += [advice("Heroes and the turn order go here.", width), Row([line()])]
        if not heroes:
            rows.append(advice("`/hero Kaede hp:8` adds a hero.", width))
        if not heroes and not self._fight.combatants:
            rows.append(advice("`/foe Orc` and `/fight` start a fight.", width))
        return foes + rows + below

    def _details(self, hero: Figure, width: int, most: int) -> list[Text]:
        summary = self._summaries.get(hero.name)
        if summary is None:
            lines = details(hero, width, tight=False)
            return details(hero, width, tight=True) if len(lines) > most else lines
        lines = beneath(", ".join(hero.marks), "strange", 1, width, 2)
        lines += packed(self._gauges(hero), width, 1)
        notes = [line((note, "soft")) for note in summary.notes if hero.status != "dead"]
        while notes and len(lines) + len(packed(notes, width, 1)) > most:
            notes.pop()
        lines += packed(notes, width, 1)
        for name, items in (hero.lists | {"gear": hero.gear}).items():
            more = beneath(sheet_text.listed(name, items), "quiet", 1, width, 4)
            if name not in (*hero.pins, *summary.hidden) and len(lines) + len(more) <= most:
                lines += more
        return lines

    def _hero(self, hero: Figure, heroes: list[Figure], width: int, most: int) -> Row:
        who, lines = quoted(hero.name), self._details(hero, width, most)
        keys = {
            "enter": Key("sheet", f"/sheet {who}"),
            **_health_keys(who, hero),
            "e": Key("edit", f"/hero {who} "),
            "g": Key("gear", f"/gear {who} "),
            "r": Key("rename", f"/rename {who} "),
            "delete": Key("retire", f"/retire {who} "),
        }
        in_line = [*heroes, *(self._fight.combatants if self._summaries else ())]
        right = line((hero.kind, "quiet")) if hero.kind and not hero.health else None
        heading = named(line(), hero, right or self._standing(hero, in_line, width), width)
        return Row([heading, *clipped(lines, most, width)], keys, f"hero {hero.name}", vital=True)

    def _below(self, width: int) -> list[Row]:
        shown = self._own.counters if self._own else ()
        counters = [self._counter(each, width) for each in self._counters if each.name not in shown]
        return counters + [self._pile(pile, width) for pile in self._piles]

    @staticmethod
    def _pile(pile: PileView, width: int) -> Row:
        """The newest card comes first, so that a long pile is cut at its oldest."""
        cards = (line((card, "no" if card[-1] in "♦♥" else "ink")) for card in pile.cards[::-1])
        lines = packed([line((pile.title, "soft")), *cards], width)
        keys = {"enter": Key("cards", "/cards"), "d": Key("discard", "/discard ")}
        if pile.is_a_hand:
            keys["p"] = Key("play", "/play ")
        return Row(clipped(lines, 4, width), keys, f"pile {pile.title}")

    @staticmethod
    def _counter(counter: CounterView, width: int) -> Row:
        command = f"/count {quoted(counter.name)}"
        value = line((f"{counter.value:,}", "ink"))
        if counter.size:
            dial = (
                "●" * counter.value + "○" * (counter.size - counter.value)
                if counter.size <= 10
                else ""
            )
            role = "bad" if counter.value == counter.size else "accent"
            value = line((dial, role), (f" {counter.value}/{counter.size}", "ink"))
        keys = {
            "-": Key("less", f"{command} -1"),
            "+": Key("more", f"{command} +1"),
            "enter": Key("set", f"{command} "),
            "delete": Key("drop", f"{command} off"),
        }
        return Row(
            [spread(line((counter.name, "soft")), value, width)], keys, f"counter {counter.name}"
        )
