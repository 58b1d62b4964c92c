"""The Oracle pane: the last answer or roll, with its dice."""

from collections.abc import Mapping

from rich.text import Text

from soloterm.engine.reply import Reply
from soloterm.game import Game
from soloterm.rules.text import unmarked
from soloterm.story.journal.views import Passage, last_answer
from soloterm.tui.dice_pictures import answer_role, drawn
from soloterm.tui.keys import Key
from soloterm.tui.layout import Placement, Slot
from soloterm.tui.panes.game_screen import game_screen
from soloterm.tui.panes.pane import Pane, advice
from soloterm.tui.styled_text import centred, clipped, line, wrap


class OraclePane(Pane):
    NAME = "oracle"
    PLACEMENT = Placement(
        Slot.RIGHT, "Scene", order=20, least=9, grows=False, roomy=13, tab_height=7
    )
    KEEPS_KEYBOARD = False
    TABLES = frozenset({"entry", "setting"})

    _shown: Reply | None = None
    _game: Game | None = None
    _last: Passage | None = None

    def load(self, game: Game) -> None:
        self.label("Oracle")
        if game is not self._game:
            self._game, self._last, self._shown = game, None, None
            self.redraw()
        last = game.view(last_answer)
        if last is None:
            self.redraw()  # the advice follows the rules
        if last == self._last:  # a later roll that is no entry may be showing
            return
        self._last = last
        self._show_the_last()

    def _show_the_last(self) -> None:
        self._shown = None
        self.redraw()
        if last := self._last:
            asked = last.text or last.working.partition("\n")[0]
            self._shown = Reply("", last.outcomes, None, asked, last.answer, faces=[*last.faces])

    def after_reply(self, reply: Reply) -> None:
        if reply.command == "undo":
            self._show_the_last()
        elif reply.faces and reply.headline:
            self._shown = reply
            self.redraw()

    def keys(self) -> Mapping[str, Key]:
        keys = {"enter": Key("your reading", "= "), "o": Key("odds", "/help oracles")}
        if self._last:
            keys |= {
                "e": Key("edit", f"/edit {self._last.place.entry}"),
                "delete": Key("delete", f"/delete {self._last.place.entry} "),
            }
        return keys

    def draw(self, width: int, height: int) -> list[Text]:
        shown = self._shown
        if shown is None:
            roll = self.host.game.view(game_screen(self.host.game).roll_advice)
            ask = "End a line with `?` to ask, or `??` for an open question."
            return list(advice(f"{ask} {roll}", width).lines)
        answer = wrap(line((unmarked(shown.headline[:400]), answer_role(shown.outcomes))), width)
        dice = drawn(
            shown.faces[shown.first_drawn :], width, large=height >= 6 + min(len(answer), 3)
        )
        answer = clipped(answer, height - len(dice), width)
        asked = wrap(line((unmarked(shown.asked[:400]), "quiet")), width) if shown.asked else []
        asked = clipped(asked, min(height - len(dice) - len(answer), 3), width)
        lines = [*(centred(a, width) for a in asked), *dice, *(centred(a, width) for a in answer)]
        return [line()] * ((height - len(lines)) // 2) + lines
