"""Everything on the screen: what shows where, and what has the keyboard."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import TypeVar

from textual.app import ComposeResult
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.widget import Widget

from soloterm.engine.keymap import SHORTCUTS
from soloterm.game import Game
from soloterm.rules.features import Feature, load_package
from soloterm.store import history
from soloterm.store.models.features_in_use import features_in_use
from soloterm.tui import panes
from soloterm.tui.bars import Bar, Header, Sign, TooSmall
from soloterm.tui.fight_log import FightLog
from soloterm.tui.layout import (
    LayoutNeeds,
    Placements,
    Slot,
    arrange,
    floating,
    is_wide,
    left_width,
    side_width,
    story_width,
)
from soloterm.tui.overlays.campaign_form import CampaignForm
from soloterm.tui.overlays.dossier import DossierOverlay
from soloterm.tui.overlays.editor import TextEditor
from soloterm.tui.overlays.overlay import Overlay
from soloterm.tui.overlays.picker import Picker
from soloterm.tui.overlays.reader import Reader
from soloterm.tui.overlays.sheet import SheetOverlay
from soloterm.tui.panes.combat import CombatPane
from soloterm.tui.panes.game_screen import game_screen
from soloterm.tui.panes.journal import JournalPane
from soloterm.tui.panes.map import MapPane
from soloterm.tui.panes.pane import PANES, Pane
from soloterm.tui.panes.scene import ScenePane
from soloterm.tui.prompt import Prompt
from soloterm.tui.recap import Recap

P = TypeVar("P", bound=Pane)


def pane_classes(chosen: Iterable[Feature] = ()) -> list[type[Pane]]:
    """The panes in `panes/`, and those in the `screen` parts of these features."""
    load_package(panes.__name__)
    found = PANES.of(chosen)
    assert len({pane.NAME for pane in found}) == len(found), "two panes have one NAME"
    return found


def _by_key(pane: Pane) -> tuple[bool, int, str, str]:
    """Shift+Tab visits the panes in the order of their keys, and then those with no key."""
    key = SHORTCUTS[pane.NAME].key if pane.NAME in SHORTCUTS else ""
    return not key, len(key), key, pane.NAME  # the length puts f9 before f10


class MainScreen(Screen[None], inherit_bindings=False):
    """The screen. `active` is the pane that has the keyboard, and `overlay` may cover the panes."""

    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self.panes: dict[str, Pane] = {}
        self._loaded_with: dict[str, tuple[Feature, ...]] = {}  # by the name of the pane
        self.add_panes(())
        self.journal, self.scene = self.pane(JournalPane), self.pane(ScenePane)
        self.prompt, self.status, self.footer, self.recap = Prompt(), Bar(), Bar(), Recap()
        self.picker, self.reader, self.campaign_form = Picker(), Reader(), CampaignForm()
        self.editor, self.dossier, self.sheet = TextEditor(), DossierOverlay(), SheetOverlay()
        self._pins, self._log = Bar(), FightLog()
        self._header = Header()
        self._parts: dict[str, Widget] = {
            "recap": self.recap,
            "log": self._log,
            "header": self._header,
            "pins": self._pins,
            "status": self.status,
            "sign": Sign(),
            "prompt": self.prompt,
            "footer": self.footer,
            "small": TooSmall(),
        }
        self._overlays = (
            self.picker,
            self.reader,
            self.campaign_form,
            self.editor,
            self.dossier,
            self.sheet,
        )
        self._visiting: tuple[Widget | None, Widget] | None = None  # (place, overlay to return to)
        self.active: Pane | None = None
        self.overlay: Overlay | None = None
        self.zoomed = ""
        self.loaded_at = ""  # the latest undo step when the panes were loaded
        self._begun: tuple[str, Pane | None] = "", None
        self._forward = self._tabs[self._first_tab]
        self._heights: dict[str, int] = {}
        self._essentials: dict[str, int] = {}
        self._measured_at = Size()
        self._placed: dict[Widget, Region | None] = {}

    def compose(self) -> ComposeResult:
        yield from self.panes.values()
        yield from self._parts.values()
        yield from self._overlays

    def add_panes(self, chosen: Iterable[Feature]) -> None:
        """Make each pane that the core or one of these features has, unless it is made already."""
        new = [kind() for kind in pane_classes(chosen) if kind.NAME not in self.panes]
        if not new:
            return
        if self.panes:
            self.mount(*new, before=0)
        every = sorted([*self.panes.values(), *new], key=_by_key)
        self.panes = {pane.NAME: pane for pane in every}
        self.side_panes = [pane for pane in every if pane.PLACEMENT.slot is not Slot.CENTRE]
        in_order = sorted(every, key=lambda pane: pane.PLACEMENT.order)
        self._usual_placements = {pane.NAME: pane.PLACEMENT for pane in in_order}
        self._placements: Placements = self._usual_placements
        self._tabs: dict[str, str] = {}  # each tab's title, and the first pane that has it
        for name, placement in self._placements.items():
            if placement.slot is not Slot.CENTRE:
                assert placement.tab, f"the {name} pane needs a tab"
                self._tabs.setdefault(placement.tab, name)
        self._first_tab = next(iter(self._tabs))

    def pane(self, kind: type[P]) -> P:
        pane = self.panes[kind.NAME]
        assert isinstance(pane, kind)
        return pane

    @property
    def live_panes(self) -> list[Pane]:
        return [pane for pane in self.panes.values() if pane.live]

    def load(self, game: Game, changed: Set[str] | None = None, among: Sequence[Pane] = ()) -> None:
        """Bring the panes up to date: those that show a `changed` table, or all.

        Every pane also loads again when a feature comes into use or goes out of use.
        """
        with game.store.reading() as db:
            in_use = features_in_use(db)
            self.add_panes(in_use)
            of_the_game = game_screen(game).TABLES
            self._placements = game_screen(game).placements(db, self._usual_placements)
            self.side_panes = [
                pane
                for name, pane in self.panes.items()
                if pane is not self.journal and not self._placements[name].is_left_out
            ]
            if not among or self.journal in among:
                self.loaded_at = history.latest_step(db)
            for pane in among or self.panes.values():
                has_other_features = self._loaded_with.get(pane.NAME) != in_use
                tables = pane.tables | of_the_game if pane.SHOWS_GAME_TABLES else pane.tables
                if changed is None or changed & tables or has_other_features:
                    pane.load(game)
                    self._loaded_with[pane.NAME] = in_use
                    self._heights.pop(pane.NAME, None)
        self._log.show(self.pane(CombatPane).fight_log)
        if self.overlay and (changed is None or changed) and self.journal not in among:
            self.overlay.load(game)

    def bring_forward(self, name: str) -> None:
        """Choose the pane to show after a line: the named one, a live one, or the first tab's.

        A live pane is preferred to a named pane that is on the first tab.
        """
        if name and not self._placements[name].is_on(self._first_tab):
            self._forward = name
        elif live := self.live_panes:
            self._forward = live[0].NAME
        else:
            self._forward = self._tabs[self._first_tab]

    def without_the_log(self, reply: str) -> str:
        """What is left of a reply's text without the lines that the fight's log now shows."""
        if not self._log.entries:
            return reply
        told, size = reply.split("\n"), self.app.size
        self._log.highlight(told)
        room = self._arrange(size, self._layout_needs(size)).get("log")
        shown = self._log.news(room.width - 4, room.height - 2) if room else ()
        return "\n".join(each for each in told if each not in shown)

    def go_to(self, name: str | None) -> None:
        """Give the keyboard to a pane, or with None to the prompt."""
        pane = self.panes[name] if name else None
        if pane is not self.active:
            for each in filter(None, (self.active, pane)):
                each.enter(each is pane)
            self.active, self._visiting = pane, None
        if pane:
            self.recap.close()
            if self.zoomed:
                self.zoomed = pane.NAME
        self.prompt.placeholder = "Esc comes back here" if pane else ""
        self.set_focus(None if pane or self.overlay else self.prompt)

    def begin_line(self, line: str) -> None:
        """Put the start of a line in the prompt, for the player to finish."""
        self._begun = line, self.active
        self.go_to(None)
        self.prompt.set_temporary(line)

    def began_the_line(self, pane: Widget) -> bool:
        """Whether the prompt holds a line that this pane began."""
        return self._begun[1] is pane

    def move_to_prompt(self, text: str) -> None:
        """Put the player's own text in the prompt. What was there comes back after it."""
        if self.overlay:
            self.uncover()
        self.go_to(None)
        if self.prompt.text.strip():
            self.prompt.aside.append(self.prompt.text)
        self.prompt.set(text)

    def end_line(self, line: str) -> None:
        """Give the keyboard back to the pane that began this line, if one did."""
        begun, pane = self._begun
        self._begun = "", None
        if pane and pane.KEEPS_KEYBOARD and line.startswith(begun.strip()):
            self.go_to(pane.NAME)

    def next_pane(self) -> None:
        in_use = [name for name, pane in self.panes.items() if pane.active or not pane.empty]
        order: list[str | None] = [None, *in_use]
        self.go_to(order[(order.index(self.active.NAME if self.active else None) + 1) % len(order)])

    @property
    def is_writing(self) -> bool:
        """Whether it is in writing mode, where the Journal fills the screen."""
        return self.zoomed == self.journal.NAME

    def zoom(self) -> None:
        self.zoomed = "" if self.zoomed else (self.active or self.journal).NAME

    def cover(self, overlay: Overlay) -> None:
        self.overlay = overlay
        overlay.redraw()
        self.place()
        self.set_focus(self.editor.field if overlay is self.editor else None)

    def come_back_to(self, overlay: Widget) -> None:
        """Leaving the pane or overlay that now has the keyboard will show `overlay` again."""
        self._visiting = self.overlay or self.active, overlay

    def go_back(self) -> bool:
        """Return to the overlay that sent the player here, if one did."""
        if not self._visiting or self._visiting[0] is not (self.overlay or self.active):
            return False
        overlay, self._visiting = self._visiting[1], None
        assert isinstance(overlay, Overlay)
        if not self.overlay:
            self.go_to(None)
        self.cover(overlay)
        overlay.load(overlay.host.game)
        return True

    def uncover(self) -> None:
        if self.overlay and self.go_back():
            return
        self.overlay = None
        self.place()
        self.go_to(self.active.NAME if self.active else None)

    def choose_tab(self, tab: str) -> None:
        self.go_to(None)
        self._forward = self._tabs[tab]

    def _measure(self, size: Size) -> None:
        """Ask the panes that grow for their heights. They share a column only in a wide window."""
        if size != self._measured_at:
            self._measured_at, self._heights, self._essentials = size, {}, {}
        growing = [name for name, at in self._placements.items() if at.grows and is_wide(size)]
        compete = sum(not self.panes[name].idle or self.panes[name].active for name in growing) > 1
        for name in growing:
            pane, is_left = self.panes[name], self._placements[name].slot is Slot.LEFT
            width = (left_width(size) if is_left else side_width(size)) - 4
            if name not in self._heights:
                self._heights[name] = pane.wanted_height(width)
                self._essentials.pop(name, None)
            if compete and name not in self._essentials:
                self._essentials[name] = pane.essential_height(width)

    def _layout_needs(self, size: Size) -> LayoutNeeds:
        in_hand = self.active.NAME if self.active and self.active is not self.journal else ""
        self._measure(size)
        status = len(self.status.lines)
        if any(pane.STEADIES_STATUS for pane in self.live_panes):
            status = max(status, 4 if is_wide(size) else 3)
        return LayoutNeeds(
            forward=in_hand or self._forward,
            zoomed=self.zoomed,
            heights=self._heights,
            status=status,
            prompt=self.prompt.wrapped_document.height,
            recap=0 if self.overlay else self.recap.wanted_height(story_width(size) - 4),
            idle={pane.NAME for pane in self.side_panes if pane.idle},
            essentials=self._essentials,
            has_log=bool(self._log.entries)
            and not self.is_writing
            and self.active is not self.journal,
        )

    def _arrange(self, size: Size, needs: LayoutNeeds) -> dict[str, Region]:
        """The meters get a strip under the header, unless the Combat pane shows them."""
        regions, combat = arrange(size, needs, self._placements), self.pane(CombatPane)
        room = regions.get(combat.NAME)
        if self.is_writing or (room and combat.shows_vitals(room.width - 4, room.height - 2)):
            return regions
        self._pins.show(combat.meter_strip(size.width - 2, self.pane(MapPane).supplies))
        return arrange(size, replace(needs, pins=len(self._pins.lines)), self._placements)

    def place(self) -> None:
        """Lay the screen out again, and move only the parts whose place has changed."""
        size = self.app.size
        needs = self._layout_needs(size)
        regions = self._arrange(size, needs)
        covered = self.overlay is not None and "overlay" in regions
        if self.overlay and covered and (card := floating(size, self.overlay.wanted_height)):
            regions["overlay"], covered = card, False
        wanted: dict[Widget, Region | None] = {
            part: None if covered and name not in ("header", "footer") else regions.get(name)
            for name, part in {**self.panes, **self._parts}.items()
        }
        for overlay in self._overlays:
            wanted[overlay] = regions.get("overlay") if overlay is self.overlay else None
        for part, region in wanted.items():
            if part not in self._placed or region != self._placed[part]:
                part.display = region is not None
                if region:
                    part.styles.offset = region.offset
                    part.styles.width, part.styles.height = region.size
        self._placed = wanted
        self._update_header(needs.forward)

    def _update_header(self, forward: str) -> None:
        view, size = self.scene.view, self.app.size
        title = f" · {view.title}" if view.title and is_wide(size) else ""
        rules = f"{view.rules} rules · {view.oracle} oracle"
        if view.rules == view.oracle:
            rules = f"{view.rules} rules"
        if view.manual:
            rules += " · real dice"
        no_tabs = is_wide(size) or self.zoomed or self.overlay or self.recap.lines
        tabs = {
            tab: self.panes[name].tab_title or tab
            for tab, name in self._tabs.items()
            if name == forward or not self.panes[name].empty
        }
        self._header.describe(
            view,
            title,
            rules,
            {} if no_tabs else tabs,
            self._placements[forward].tab,
            size.width - 2,
        )
