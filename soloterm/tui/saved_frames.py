"""Drawing the frame that the next launch shows at once, and taking over from that frame."""

import asyncio
from pathlib import Path

from rich.console import RenderableType
from textual.screen import Screen

from soloterm import first_frame, frame_cache
from soloterm.game import Game
from soloterm.store import editor_files
from soloterm.store.campaign import needs_upgrade
from soloterm.tui.app import Soloterm

_MOST_REFRESHES = 20


def _output(app: Soloterm) -> str:
    """What draws the whole screen as it now is."""
    return app.main._compositor.render_full_update().render_segments(app.console)


async def _finished_screen(app: Soloterm) -> str:
    """The opening screen, once its offers have come and its layout has stopped moving."""
    before = ""
    for _ in range(_MOST_REFRESHES):
        refreshed = asyncio.Event()
        app.call_after_refresh(refreshed.set)
        await refreshed.wait()
        if app.is_settled:
            now = _output(app)
            if now == before:
                return now
            before = now
            app.settle()
    return ""


class LaunchedApp(Soloterm, inherit_bindings=False):
    """The app in a real terminal. A saved frame stays up until the app has drawn the same."""

    def __init__(self, game: Game, first: str = "") -> None:
        super().__init__(game, first)
        self.visited: list[Path] = []
        self._keeps_frame = False
        if first_frame.held:
            from soloterm.tui.takeover_driver import TakeoverDriver

            self.driver_class = TakeoverDriver
            self._keeps_frame = first_frame.held.showing is not None

    def take_up(self, game: Game) -> None:
        super().take_up(game)
        self.visited.append(game.path)
        if self._keeps_frame:
            self.settle()  # keys that were typed ahead may come before any frame
            self.run_worker(self._replace_frame())

    async def _replace_frame(self) -> None:
        await _finished_screen(self)
        if self._keeps_frame:
            self._draw_whole(self.main)

    def _draw_whole(self, screen: Screen[object] | Screen[None]) -> None:
        self._keeps_frame = False
        super()._display(screen, screen._compositor.render_full_update())

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        if not self._keeps_frame:
            super()._display(screen, renderable)
        elif renderable and not self._batch_count and self.replies.half_shown:
            self._draw_whole(screen)  # the answer to a line typed ahead need not wait


class _UnseenApp(Soloterm, inherit_bindings=False):
    """Opens a campaign just as the next launch will, but with no terminal, and saves nothing."""

    frame = ""

    def on_mount(self) -> None:
        self.run_worker(self._capture())

    def save_drafts(self) -> None:
        pass

    async def _capture(self) -> None:
        self.frame = await _finished_screen(self)
        self.exit()

    def _handle_exception(self, error: Exception) -> None:
        self.errors.append(error)
        self.exit()


def save_frame(path: Path, size: frame_cache.Size) -> None:
    """Draw it afresh from the file, so that it holds nothing that the file does not."""
    if frame_cache.load(path, size) or needs_upgrade(path):
        return
    before = frame_cache.conditions(path, size)
    with Game.open(path) as game:
        if editor_files.left_in(game.view(editor_files.folder)):
            return  # opening would take them from the window that is waiting for them
        app = _UnseenApp(game)
        app.run(headless=True, size=size)
    is_sound = app.frame and not (app.errors or app.status.alarm)
    if is_sound and before == frame_cache.conditions(path, size):
        frame_cache.save(path, before, app.frame.encode())
