"""Bringing the panes and the offers up to date with a line that has been played."""

from collections import Counter
from collections.abc import Callable, Sequence

from soloterm.engine.reply import Offer, Reply
from soloterm.game import Game
from soloterm.tui.host import Follow
from soloterm.tui.main_screen import MainScreen
from soloterm.tui.previewer import Previewer
from soloterm.tui.status import Message, Status

_HINT_LINES = 3


class ReplyDisplay:
    """Draws a new entry at once. The side panes follow a frame later, or before the next key."""

    def __init__(
        self,
        game: Callable[[], Game],
        main: MainScreen,
        status: Status,
        previewer: Previewer,
        *,
        follow: Follow,
        recheck_drafts: Callable[[], None],
        after_frame: Callable[[Callable[[], None]], None],
    ) -> None:
        self._game, self._main, self._status, self._previewer = game, main, status, previewer
        self._follow, self._recheck_drafts, self._after_frame = follow, recheck_drafts, after_frame
        self.half_shown: Reply | None = None
        self.has_played = False
        self._times_hinted: Counter[str] = Counter()
        self._offers_are_due = False
        self._fresh: Sequence[Offer] = ()  # the offers that the last reply brought
        self.standing_offers: Sequence[Offer] = ()
        """Offers that the screen makes, which follow the game's own."""

    def begin(self) -> None:
        """Start on a campaign. Its offers wait until after a frame, since they load commands."""
        self.has_played, self._status.offers, self._fresh = False, [], ()
        self._game().store.mirror_waits = True
        self._offers_are_due = True
        self._after_frame(self.first_offers)

    def show(self, reply: Reply) -> None:
        self.finish()
        main, self.half_shown = self._main, reply
        main.load(self._game(), reply.changed, [main.journal])
        main.journal.after_reply(reply)
        if reply.in_journal and not (reply.show or main.overlay):
            self._after_frame(self.finish)
        else:
            self.finish()

    def finish(self) -> None:
        main, reply = self._main, self.half_shown
        self.half_shown = None
        if reply is None:
            return
        with self._game().store.reading():
            # The top bar and the keys read the Scene pane, even where a game does not show it.
            panes = list(dict.fromkeys([*main.side_panes, main.scene]))
            main.load(self._game(), reply.changed, panes)
            if reply.changed or reply.offers:
                self.update_offers(self._fresh if reply.keeps_offers else reply.offers)
            self._recheck_drafts()
        if reply.changed:
            self.has_played, self._status.alarm = True, ""
            main.recap.close()
        if reply.changed or reply.pane:
            main.bring_forward(reply.pane)
        for pane in main.side_panes:
            pane.after_reply(reply)
        if reply.command == "write":
            if reply.offers:  # the line may have been meant as a request
                self._status.message = Message(
                    "Written as story. Nothing else changed.", story=True
                )
        elif not (reply.in_journal or reply.show):
            said = main.without_the_log(reply.text)
            self._status.message = Message(said, whole=reply.text) if said else None
        elif reply.remarks:
            self._status.message = Message("\n".join(reply.remarks))
        if reply.changed and self._game().store.lacks_mirror:
            self._after_frame(lambda: self._game().store.start_mirror())
        if main.overlay is not main.editor:
            self._follow(reply.show)

    def update_offers(self, fresh: Sequence[Offer] = ()) -> None:
        """Work out the offers and the hint again, after a change to the campaign."""
        self._fresh, lines = fresh, {offer.line for offer in fresh}
        others = [*self._game().offers(), *self.standing_offers]
        self._status.offers = [*fresh, *(o for o in others if o.line not in lines)]
        self._status.hint = self._next_hint()
        self._previewer.forget()

    def _next_hint(self) -> str:
        """The first offer's own hint, or else a beginner's hint. Each shows only a few times."""
        if offers := self._status.offers:
            hints: Sequence[str] = [offers[0].hint]
        else:
            hints = () if self._main.live_panes else self._main.scene.view.hints
        hint = next((each for each in hints if self._times_hinted[each] < _HINT_LINES), "")
        self._times_hinted[hint] += 1
        return hint

    def first_offers(self) -> None:
        owed, self._offers_are_due = self._offers_are_due, False
        if owed and not self.has_played:
            self.update_offers()
