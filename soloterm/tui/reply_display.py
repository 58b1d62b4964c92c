"""Bringing the panes and the offers up to date with a line that has been played."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from soloterm.actions.reply import Offer, Reply
from soloterm.tui.status import Message

if TYPE_CHECKING:
    from soloterm.tui.app import Soloterm


class ReplyDisplay:
    """A new entry shows first, and the rest a frame later or before the next key, if sooner."""

    def __init__(self, app: "Soloterm") -> None:
        self._app = app
        self.half_shown: Reply | None = None
        self.has_played = False

    def begin(self) -> None:
        """A campaign has opened. Its offers wait for a frame, since they load every command."""
        self.has_played, self._app.status.offers = False, []
        self._app.call_after_refresh(self._first_offers)

    def show(self, reply: Reply) -> None:
        self.finish()
        app, board, self.half_shown = self._app, self._app.board, reply
        board.load(app.game, reply.changed, [board.journal])
        board.journal.hear(reply)
        if reply.in_journal and not (reply.show or board.overlay):
            app.call_after_refresh(self._next_frame)
        else:
            self.finish()

    def finish(self) -> None:
        app, board, reply, self.half_shown = self._app, self._app.board, self.half_shown, None
        if reply is None:
            return
        with app.game.store.reading():
            board.load(app.game, reply.changed, board.side_panes)
            if reply.changed or reply.offers:
                self.take_stock(reply.offers)
            app.recheck_drafts()
        if reply.changed:
            self.has_played, app.status.alarm = True, ""
            board.recap.show([])
        if reply.pane == "combat" and board.active is board.panes["map"]:
            board.go_to(None)
        if reply.changed or reply.pane:
            board.bring_forward(reply.pane)
        for pane in board.side_panes:
            pane.hear(reply)
        if not (reply.in_journal or reply.show):
            app.status.message = Message(reply.text)
        if board.overlay is not board.editor:
            app.follow(reply.show)

    def take_stock(self, fresh: Sequence[Offer] = ()) -> None:
        """Work out the offers and the hint again, after a change to the campaign."""
        app, lines = self._app, {offer.line for offer in fresh}
        app.status.offers = [*fresh, *(o for o in app.game.offers() if o.line not in lines)]
        busy = any(pane.live for pane in app.board.panes.values())
        app.status.hint = "" if fresh or busy else app.board.scene.view.hint
        app.previewer.forget()

    def _next_frame(self) -> None:
        with self._app.responding():
            self.finish()

    def _first_offers(self) -> None:
        with self._app.responding():
            if not self.has_played:
                self.take_stock()
