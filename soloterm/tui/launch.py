"""Running the app in a terminal, and saving everything however it ends."""

import asyncio
import gc
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from itertools import chain
from pathlib import Path

from textual import events

from soloterm import folders, known_campaigns
from soloterm.content.openings import demo
from soloterm.content.presets import bundled_oracles
from soloterm.game import Game
from soloterm.launch_screen import discard_output_if_closed, launch_screen
from soloterm.rules.errors import Refusal
from soloterm.rules.features import features, files_of
from soloterm.rules.progress import Progress, quietly
from soloterm.rules.text import clean
from soloterm.store import recent
from soloterm.store.errors import Damaged, FileError
from soloterm.story.lists.views.lists import prune_notice
from soloterm.tui import background_check
from soloterm.tui.app import Soloterm
from soloterm.tui.terminal_driver import TerminalDriver

_SECONDS_TO_RESTORE = 2.0
"""How long Textual gets to restore a terminal that may have been closed."""
_SECONDS_TO_EXIT = 6.0
"""How long after a signal the process ends, whatever is still going on."""
_SECONDS_BEFORE_CHECK = 0.3
"""The background check waits this long, so that the first frame and a first line go first."""
_SECONDS_IDLE = 0.3
"""Commands load in advance only once no key has come for this long."""


class LaunchedApp(Soloterm, inherit_bindings=False):
    """The app in a real terminal, where keys and signals can arrive before it is drawn."""

    def __init__(self, game: Game, first: str) -> None:
        super().__init__(game, first)
        self.driver_class = TerminalDriver
        self.restore_timers: list[threading.Timer] = []
        self._hidden_until = float("inf")
        self._has_played_launch_keys = False
        self._last_key_at = time.monotonic()

    def on_ready(self, event: events.Ready) -> None:
        self._hidden_until = event.time
        self.run_worker(self._load_commands())

    async def _load_commands(self) -> None:
        """Import every command while no key is coming, so that the first `/` or Tab is quick.

        It imports one file at a time, so a key never waits for more than that.
        """
        parts = [f"{each.package}.commands" for each in features() if "commands" in each.parts]
        with self.guarded():
            for file in chain.from_iterable(map(files_of, parts)):
                await asyncio.sleep(0.002)  # long enough for a waiting key to be read
                while time.monotonic() - self._last_key_at < _SECONDS_IDLE or self.runner.slow:
                    await asyncio.sleep(_SECONDS_IDLE)
                import_module(file)
            bundled_oracles()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self._last_key_at = time.monotonic()
        is_text = isinstance(event, events.Key) and event.is_printable
        if (is_text or isinstance(event, events.Paste)) and event.time < self._hidden_until:
            # The player could not see a saved draft, so it is put aside until after their line.
            self._hidden_until = 0
            self.main.prompt.set_temporary("")
        await super().on_event(event)

    def on_launch_keys_played(self) -> None:
        self._has_played_launch_keys = True
        if launch_screen.must_quit:
            self.stop()

    def stop(self) -> None:
        """Save and quit because of a signal, but not before the keys typed during launch."""
        launch_screen.must_quit = not self._has_played_launch_keys
        if self._has_played_launch_keys:
            with suppress(Refusal):
                self.save_drafts()
            self.restore_timers.append(_exit_after(_SECONDS_TO_RESTORE))
            self.exit()


def play(file: Path | None, progress: Progress) -> int:
    """Play this campaign, or else the last one played, and return the exit status."""
    if file:
        return open_and_launch(file, "", progress) if file.exists() else launch(Game.create(file))
    if (known := known_campaigns.paths()) and not recent.summary_of(known[0]).problem:
        return open_and_launch(known[0], "", progress)
    # The last one played cannot be opened. Open another, under a list of campaigns that says why.
    campaigns = recent.campaigns()
    first = "/campaigns" if campaigns else ""
    # A damaged campaign sorts last, so it opens only if there is no other.
    if latest := next((each.path for each in campaigns if each.damaged or not each.problem), None):
        return open_and_launch(latest, first, progress)
    title = "My first campaign"
    return launch(Game.create(recent.free_path(title), title), first)


def play_demo() -> int:
    story = demo()
    path = recent.free_path("demo")
    with Game.create(path, f"{story.title} (demo)", story.rules, seed=story.seed) as game:
        for lines in story.parts.values():
            for line in lines:
                game.play(line)
    return launch(Game.open(path))


def open_and_launch(path: Path, first: str = "", progress: Progress = quietly) -> int:
    """Play a campaign, or offer a backup or a rescue if it is too damaged to open."""
    try:
        game = Game.open(path, progress=progress)
    except Exception as error:
        damage = error if isinstance(error, Damaged) else _damage_in(path)
        if damage is None:
            raise
        return _offer_recovery(path.resolve(), damage)
    return launch(game, first)


def launch(game: Game, first: str = "") -> int:
    """Play until the player leaves, and return the exit status."""
    if os.environ.get("NO_COLOR") == "":  # empty means unset, though not to Textual
        del os.environ["NO_COLOR"]
    folders.delete_saved_screens()
    app, damage = LaunchedApp(game, first), None
    try:
        damage = asyncio.run(_run_watched(app))
    finally:
        launch_screen.release()
        _save_and_close(app, damage)
    return _offer_recovery(app.game.path, damage) if damage else app.return_code or 0


def _offer_recovery(path: Path, damage: Damaged) -> int:
    from soloterm.tui.damage_screen import DamageScreen  # which loads every table

    launch_screen.release()
    gc.enable()
    chosen = DamageScreen(path, damage).run()
    if chosen is None:
        return 2
    return open_and_launch(chosen)


async def _run_watched(app: LaunchedApp) -> Damaged | None:
    """Run the app, and return the damage that ended it, if any did."""
    watching = asyncio.create_task(_watch_for_damage(app))
    await _run(app)
    if watching.done():
        return watching.result()
    watching.cancel()
    return _damage_in(app.game.path) if app.return_code else None


async def _run(app: LaunchedApp) -> None:
    loop = asyncio.get_running_loop()
    for name in ("SIGHUP", "SIGTERM", "SIGINT"):
        with suppress(AttributeError, NotImplementedError):  # Windows has no such signals
            loop.add_signal_handler(getattr(signal, name), app.stop)
            signal.signal(getattr(signal, name), _on_signal)
    loop.call_later(1, _start_garbage_collector)
    await app.run_async()
    for timer in app.restore_timers:  # saving the drafts has until `_SECONDS_TO_EXIT`
        timer.cancel()


def _on_signal(*_: object) -> None:
    """Start the exit timer. This runs even while $EDITOR or a write blocks the event loop."""
    discard_output_if_closed()
    _exit_after(_SECONDS_TO_EXIT)


def _start_garbage_collector() -> None:
    """Turn the garbage collector back on. It need never scan the objects made at launch."""
    gc.freeze()
    gc.enable()


def _exit_after(seconds: float) -> threading.Timer:
    watchdog = threading.Timer(seconds, os._exit, [0])
    watchdog.daemon = True
    watchdog.start()
    return watchdog


def _save_and_close(app: Soloterm, damage: Damaged | None = None) -> None:
    game, main, said = app.game, app.main, []
    try:
        if damage:
            raise damage  # nothing more is written to a damaged file
        app.save_drafts()
    except Refusal as refusal:
        editing = [main.editor.field.text] if main.overlay is main.editor else []
        kept = [*main.prompt.aside, *app.runner.unplayed(), main.prompt.text, *editing]
        if unsaved := "\n\n".join(filter(None, kept)):
            said.append(f"{refusal}\nThis could not be saved:\n\n{unsaved}")
    try:
        with game:
            lost = game.store.keep_if_lost()
            whole = not lost and not damage
            said.append(game.view(prune_notice) if app.replies.has_played and whole else lost)
        if whole:
            background_check.back_up_after_leaving(game.path)
    except Refusal as refusal:
        said.append(str(refusal))
    with suppress(OSError):  # the terminal may have gone
        for words in filter(None, said):
            print(clean(words), file=sys.stderr)


def _damage_in(path: Path) -> Damaged | None:
    """After a failure, find out whether a damaged file was the cause."""
    from soloterm.archive.check import verify  # which loads every table

    try:
        verify(path)
    except FileError as error:
        return error if isinstance(error, Damaged) else None
    return None


async def _watch_for_damage(app: Soloterm) -> Damaged:
    """Back up and verify whenever the app asks. Damage ends the app, and is returned."""
    while True:
        await app.check_wanted.wait()
        await asyncio.sleep(_SECONDS_BEFORE_CHECK)
        app.check_wanted.clear()
        game = app.game
        try:
            await background_check.back_up(game.path, or_verify=True)
        except Damaged as damage:
            if game is app.game and not _holds_an_earlier_file(app):
                app.exit()
                return damage
        except Exception as error:
            with app.guarded():
                raise error
            app.check_wanted.clear()  # or this fault would start the same check again


def _holds_an_earlier_file(app: Soloterm) -> bool:
    """True if a damaged file has replaced the open one, so this window has the only good copy."""
    try:
        app.game.store.changed_elsewhere()
    except FileError as error:
        app.status.alarm = str(error)
        return app.is_showing_campaign
    except Exception:
        return False
    return False
