"""The Journal pane. It reads only the passages that show, so no campaign is too long for it."""

from collections.abc import Iterator, Mapping
from functools import partial

from rich.text import Text
from textual.geometry import Offset

from soloterm.engine.reply import Jump, Reply
from soloterm.game import Game
from soloterm.story.journal import views as journal
from soloterm.story.journal.views import END, START, Passage, Place, just_after, just_before
from soloterm.tui.keys import Key
from soloterm.tui.layout import Placement, Slot
from soloterm.tui.panes.game_screen import game_screen
from soloterm.tui.panes.pane import Pane
from soloterm.tui.passage_text import can_fold, passage_lines, shows_its_top
from soloterm.tui.styled_text import chosen, line, page

_WIDEST = 96
_BATCH = 24
_WELCOME = """\
# The page is blank. Type below.

| Is the gate open?  asks the oracle
| What is inside??   an open question
| The hinge groans.  tells the story
| {roll:19}{does}
| ! it was forced    fixes a fact
| /scene The Gate    opens a scene

Every line is saved as you play it, and anything can be undone."""

Spot = tuple[Place, int]
"""A passage, and a line within it."""
Lines = list[tuple[Spot, Passage, Text]]


class JournalPane(Pane):
    FRAME = "rule", "strong"
    NAME = "journal"
    PLACEMENT = Placement(Slot.CENTRE, grows=False)
    FOOTER = "journal"
    TABLES = frozenset(
        {"scene", "entry", "element", "alias", "setting", "state", "changeline", "hero", "counter"}
    )
    SHOWS_GAME_TABLES = True

    def __init__(self) -> None:
        super().__init__()
        self._start: Spot | None = None  # None follows the end of the story
        self._shown: list[tuple[Spot, Passage]] = []
        self._chosen: Passage | None = None
        self._unfolded: set[Place] = set()
        self._reveal = False
        self._keeps_roll = False  # a move too long for the pane shows from its top
        self._newest: list[Passage] = []  # kept until the next load, so a resize reads nothing

    def load(self, game: Game) -> None:
        self._game, self._newest = game, []
        if self._chosen:
            place = self._chosen.place
            self._chosen = game.view(journal.as_it_is_now, self._chosen) or self._next(place, True)
            if self.active and self._chosen and self._chosen.place != place:
                self._reveal = True
        self._relabel()
        self.redraw()

    def after_reply(self, reply: Reply) -> None:
        if reply.in_journal:
            self.follow()
            self._keeps_roll = True

    def follow(self) -> None:
        """Show the end of the story."""
        self._start, self._keeps_roll = None, False
        self._choose(self._next(END, True) if self.active else None)

    def enter(self, active: bool) -> None:
        super().enter(active)
        if active and not self._chosen:
            in_view = self._shown[-1][1] if self._start and self._shown else None
            self._choose(in_view or self._next(END, True))
        self._relabel()

    def jump(self, to: Jump) -> None:
        self._show_at_top(self._game.view(journal.passage_at, to.scene, to.entry))
        if to.entry:
            self._scroll(-3)

    def wheel(self, by: int) -> None:
        self._scroll(by * 3)

    def turn_page(self, by: int) -> None:
        self._scroll(by * (self._room()[1] - 2))
        if self.active and self._shown:
            self._choose(self._shown[0 if by < 0 else -1][1], reveal=False)

    def select_at(self, at: Offset) -> bool:
        is_on_a_line = 0 <= at.y < len(self._shown)
        if is_on_a_line:
            self._choose(self._shown[at.y][1], reveal=False)
        return is_on_a_line

    def keys(self) -> Mapping[str, Key]:
        if self._chosen is None:
            return {}
        scene, _, _, entry = self._chosen.place
        keys = {
            "up": Key("", partial(self._step, True)),
            "down": Key("", partial(self._step, False)),
            "left": Key("", partial(self._other_scene, True)),
            "home": Key("", lambda: self._show_at_top(self._next(START, False))),
            "end": Key("", self.follow),
        }
        if can_fold(self._chosen):
            place = self._chosen.place
            keys["space"] = Key(
                "fold" if place in self._unfolded else "unfold", partial(self._fold, place)
            )
        if entry:
            keys["enter"] = Key("edit", f"/edit {entry}")
            keys["delete"] = Key("delete", f"/delete {entry} ")
            keys["m"] = Key("move", f"/move {entry} ")
            keys["c"] = Key("copy", f"/copy {entry}")
            keys["s"] = Key("split", f"/split {entry} ")
        else:
            keys["enter"] = Key("retitle", f"/retitle scene:{scene} ")
            keys["delete"] = Key("delete scene", f"/delete scene:{scene} ")
            keys["m"] = Key("move", f"/move scene:{scene} ")
            keys["j"] = Key("join", f"/joinscene {scene} ")
        moved = entry or f"scene:{scene}"
        keys["["] = Key("", f"/move {moved} up")
        keys["]"] = Key("shift", f"/move {moved} down")
        if self._chosen.field == "Fixed" and not self._chosen.retconned:
            keys["r"] = Key("retcon", f"/retcon {entry} ")
        return keys | {
            "right": Key("next scene", partial(self._other_scene, False)),
            "g": Key("go to", "/scenes"),
        }

    def _relabel(self) -> None:
        where = ""
        if self.active and self._chosen:
            scene, _, _, entry = self._chosen.place
            where = f"scene {scene}" + (f" · entry {entry}" if entry else "")
        elif self._start:
            where = f"scene {self._start[0][0]} · Esc returns to the end"
        self.label("Journal", where)

    def _choose(self, passage: Passage | None, reveal: bool = True) -> None:
        self._chosen, self._reveal = passage, reveal
        self._relabel()
        self.redraw()

    def _show_at_top(self, passage: Passage | None) -> None:
        if passage:
            self._start = passage.place, 0
            self._choose(passage, reveal=False)

    def _step(self, back: bool) -> None:
        if self._chosen:
            self._choose(self._next(self._chosen.place, back) or self._chosen)

    def _other_scene(self, back: bool) -> None:
        if self._chosen:
            self._show_at_top(self._game.view(journal.neighbour_scene, self._chosen.place, back))

    def _fold(self, place: Place) -> None:
        self._unfolded ^= {place}
        self._choose(self._chosen)

    def _next(self, place: Place, back: bool) -> Passage | None:
        return next(iter(self._game.view(journal.walk, place, back, 1)), None)

    def _walk(self, place: Place, back: bool) -> Iterator[Passage]:
        if back and place == just_after(END):
            showing = len({passage.place for _, passage in self._shown})
            enough = showing + 3 if showing else _BATCH  # about as many as last time
            self._newest = self._newest or self._game.view(journal.walk, place, back, enough)
            yield from self._newest
            place = self._newest[-1].place if self._newest else START
        while batch := self._game.view(journal.walk, place, back, _BATCH):
            yield from batch
            place = batch[-1].place

    def _lay_out(self, passage: Passage, before: Passage | None, label_at: int = 0) -> Lines:
        """A passage's lines, after a blank one if it needs space above it."""
        width = self._room()[0]
        same = before is not None and before.field == passage.field
        unfolded = passage.place in self._unfolded
        lines = passage_lines(passage, min(width, _WIDEST), None if same else label_at, unfolded)
        gap = [line()] if before and self._needs_a_gap(before, passage) else []
        return [
            ((passage.place, index), passage, text)
            for index, text in enumerate([*gap, *lines], -len(gap))
        ]

    def _needs_a_gap(self, before: Passage, passage: Passage) -> bool:
        """A list has no gaps. Nor has a short window, where a new label follows a single line."""
        if not passage.field:
            return True
        if before.field == passage.field:
            return passage.field not in ("Fixed", "Next")
        if self.app.size.height >= 30:
            return True
        width, unfolded = min(self._room()[0], _WIDEST), before.place in self._unfolded
        return len(passage_lines(before, width, 0, unfolded)) > 1

    def _lines(self, spot: Spot, back: bool, count: int) -> Lines:
        """`count` lines from `spot` on, or the `count` before it; fewer at the story's ends."""
        place, skip = spot
        found: Lines = []
        if back:
            passages = self._walk(just_after(place), True)
            passage = next(passages, None)
            while passage and len(found) < count:
                before = next(passages, None)
                lines = self._lay_out(passage, before)
                found[:0] = [each for each in lines if each[0][0] != place or each[0][1] < skip]
                passage = before
            return found[-count:]
        before = self._next(place, True)
        for passage in self._walk(just_before(place), False):
            lines = self._lay_out(passage, before)
            found += [each for each in lines if each[0][0] != place or each[0][1] >= skip]
            if len(found) >= count:
                break
            before = passage
        return found[:count]

    def _window(self) -> Lines:
        height = self._room()[1]
        lines = self._lines(self._start, False, height + 1) if self._start else []
        if len(lines) <= height:
            self._start, lines = None, self._lines((END, 0), True, height)
            if self._keeps_roll and lines and shows_its_top(lines[-1][1]):
                lines = self._from_its_top(lines)
        self._shown = [(spot, passage) for spot, passage, _ in lines[:height]]
        return lines[:height]

    def _from_its_top(self, lines: Lines) -> Lines:
        """If `lines` are only the end of one passage, return its start and a hint to read on."""
        (place, above), passage, _ = lines[0]
        if place != lines[-1][1].place or above <= 0:
            return lines
        *top, (spot, _, _) = self._lines((place, 0), False, len(lines))
        return [*top, (spot, passage, line((f"↓ {above + 1} more lines · PgDn", "key")))]

    def _scroll(self, by: int) -> None:
        if lines := self._window():
            passed = self._lines(lines[0][0], by < 0, by + 1 if by > 0 else -by)
            self._keeps_roll = False
            if passed:
                self._start = passed[0 if by < 0 else -1][0]
            self._window()
            self._relabel()
            self.redraw()

    def _bring_into_view(self, passage: Passage) -> None:
        height, place = self._room()[1], passage.place
        count = len(self._lay_out(passage, None))
        seen = [spot[1] for spot, _ in self._shown if spot[0] == place and spot[1] >= 0]
        if len(seen) < min(count, height) and self._shown:
            top = self._shown[0][0][0]
            later = (place.scene, place.position) > (top.scene, top.position)
            below = seen[:1] == [0] or (not seen and later)
            above = (
                self._lines((place, 0), True, height - count) if below and count < height else []
            )
            self._start = above[0][0] if above else (place, 0)

    def draw(self, width: int, height: int) -> list[Text]:
        lines = self._window()
        if self._reveal and self._chosen:
            self._bring_into_view(self._chosen)
            lines, self._reveal = self._window(), False
        margin = " " * max((width - _WIDEST) // 2, 0)
        if not lines:
            roll, does = self._game.view(game_screen(self._game).first_roll)
            welcome = page(_WELCOME.format(roll=roll, does=does), min(width, 42))
            indent = " " * max((width - 42) // 2, 0)
            return [line()] * ((height - len(welcome)) // 3) + [line(indent, w) for w in welcome]
        place = self._chosen.place if self.active and self._chosen else None
        (_, first_line), _, _ = lines[0]
        top = 1 if first_line < 0 else 0  # the blank line before a passage counts as -1
        drawn = []
        for index, (spot, passage, text) in enumerate(lines):
            if index == top and spot[1] >= 0:  # the top line always says which field it is in
                text = self._lay_out(passage, None, spot[1])[spot[1]][2]
            if spot[0] == place and spot[1] >= 0:
                text = chosen(text, min(width, _WIDEST))
            drawn.append(line(margin, text) if margin else text)
        return drawn
