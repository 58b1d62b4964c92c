"""Running the app in a terminal, and leaving it whole however it ends."""

import asyncio
import gc
import os
import signal
import sys
import threading
from contextlib import suppress

from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.rules.text import clean
from soloterm.store import backups
from soloterm.tui.app import Soloterm
from soloterm.views.lists import prune_notice

_GRACE = 2.0
"""Seconds for Textual to restore a terminal that may no longer be there."""
_STUCK = 6.0
"""Seconds from a signal to leaving, if the event loop never gets to it."""


def launch(game: Game, first: str = "") -> int:
    """Play until the player leaves, and return the exit status."""
    if os.environ.get("NO_COLOR") == "":  # empty means unset, though not to Textual
        del os.environ["NO_COLOR"]
    app = Soloterm(game, first)
    try:
        asyncio.run(_run(app))
    finally:
        _put_away(app)
    return app.return_code or 0


async def _run(app: Soloterm) -> None:
    loop = asyncio.get_running_loop()
    for name in ("SIGHUP", "SIGTERM", "SIGINT"):
        with suppress(AttributeError, NotImplementedError):  # Windows has no such signals
            loop.add_signal_handler(getattr(signal, name), _stop, app)
            # The loop still hears the signal. This runs even while $EDITOR or a write blocks it.
            signal.signal(getattr(signal, name), lambda *_: _exit_after(_STUCK))
    loop.call_later(1, _collect_again)
    await app.run_async()


def _collect_again() -> None:
    """Start-up ran without the garbage collector; what it built need never be scanned."""
    gc.freeze()
    gc.enable()


def _stop(app: Soloterm) -> None:
    with suppress(Refusal):
        app.save_drafts()
    _exit_after(_GRACE)
    app.exit()


def _exit_after(seconds: float) -> None:
    watchdog = threading.Timer(seconds, os._exit, [0])
    watchdog.daemon = True
    watchdog.start()


def _put_away(app: Soloterm) -> None:
    game, main, said = app.game, app.main, []
    try:
        app.save_drafts()
    except Refusal as refusal:
        editing = [main.editor.field.text] if main.overlay is main.editor else []
        kept = [*main.prompt.aside, *app.runner.unplayed(), main.prompt.text, *editing]
        if unsaved := "\n\n".join(filter(None, kept)):
            said.append(f"{refusal}\nThis could not be saved:\n\n{unsaved}")
    try:
        with game:
            lost = game.store.keep_if_lost()
            said.append(game.view(prune_notice) if app.replies.has_played and not lost else lost)
        if not lost:
            backups.automatic(game.path)
    except Refusal as refusal:
        said.append(str(refusal))
    with suppress(OSError):  # the terminal may have gone
        for words in filter(None, said):
            print(clean(words), file=sys.stderr)
