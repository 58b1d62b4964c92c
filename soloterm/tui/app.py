"""The app: it joins a game to the board, and keeps the two in step."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rich.console import Console
from rich.text import Text
from textual import events
from textual.app import App
from textual.timer import Timer

from soloterm import faults
from soloterm.actions.reply import UNFINISHED, Editor, Jump, Listing, Page, Request
from soloterm.content.preferences import Preferences, read_preferences
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.store import backups, shelf
from soloterm.store.trouble import FileTrouble
from soloterm.tui import requests, theme
from soloterm.tui.keyboard import Keyboard
from soloterm.tui.keymap import Key, Keymap
from soloterm.tui.main_screen import MainScreen
from soloterm.tui.previewer import Previewer
from soloterm.tui.reply_display import ReplyDisplay
from soloterm.tui.runner import Runner
from soloterm.tui.status import Message, Status
from soloterm.tui.styled_text import hints
from soloterm.tui.text_field import TextField
from soloterm.tui.unplayed_text import SAVE_AFTER, UnplayedText
from soloterm.views.recap import recap_lines


class Soloterm(App[None], inherit_bindings=False):
    """`first` is a line to play once the screen is up; `errors` holds anything unexpected."""

    CSS_PATH = Path(__file__).with_name("soloterm.tcss")
    ENABLE_COMMAND_PALETTE = False
    TITLE = "soloterm"

    def __init__(self, game: Game, first: str = "") -> None:
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self.game, self._first = game, first
        self.status = Status()
        self.errors: list[Exception] = []
        preferences, self.keymap = Preferences(), Keymap({})
        try:
            preferences = read_preferences()
            self.keymap = Keymap(preferences.keys)
        except Refusal as refusal:
            self.status.message = Message(str(refusal), problem=True)
        self.styler = Console()
        self.dress(preferences.theme)
        self.runner, self.replies, self.previewer = (
            Runner(self),
            ReplyDisplay(self),
            Previewer(self),
        )
        self._drafts: UnplayedText | None = None
        self._saving: Timer | None = None
        self._settling = False

    def get_default_screen(self) -> MainScreen:
        self.board = MainScreen()
        self._keyboard = Keyboard(self)
        return self.board

    def dress(self, name: str) -> None:
        name = theme.PLAIN if self.no_color else name
        self.styler = Console(theme=theme.roles(name))
        self.register_theme(theme.chrome(name))
        self.theme = name

    def on_mount(self) -> None:
        with self.responding():
            self.take_up(self.game)
            if self._first and not self.board.overlay:
                self.follow(self._first)
        self.set_interval(1, self._look_at_file)
        self.set_interval(backups.EVERY.total_seconds(), self._back_up)

    def take_up(self, game: Game) -> None:
        """Show a campaign, as it was left."""
        if game is not self.game:
            self.save_drafts()
            self.previewer.forget()
            self.game.close()
            self._back_up()
        self.game, self.status.alarm = game, ""
        shelf.shelve(game.path)
        board = self.board
        board.go_to(None)
        board.load(game)
        board.journal.follow()
        board.bring_forward("")
        board.recap.show(game.view(recap_lines))
        self.replies.begin()
        self._drafts = UnplayedText(game, board)
        self._drafts.restore()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        self.app_focus = True
        self.status.message = None
        with self.responding():
            if isinstance(event, events.Key):
                await self._keyboard.press(event)
            else:
                self._keyboard.paste(event.text)

    def on_unmount(self) -> None:
        self.previewer.forget()

    def on_resize(self) -> None:
        self._settle_soon()
        self.call_after_refresh(self._settle_soon)  # the prompt has wrapped again by then

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.board.prompt and not self.board.overlay:
            with self.responding():
                self.board.go_to(None)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Whatever goes wrong inside becomes a message, and play goes on."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, Refusal):
                self.errors.append(error)
            text = str(error) if isinstance(error, Refusal) else faults.report(error)
            if self.board.overlay is self.board.editor:
                self.board.editor.warn(text)
            before = self.status.alarm, self.status.message
            if isinstance(error, FileTrouble):
                self.status.alarm = text
            else:
                self.status.message = Message(text, problem=True)
            if before != (self.status.alarm, self.status.message):
                self._settle_soon()

    @contextmanager
    def responding(self) -> Iterator[None]:
        """Guard one response to the player, and bring the screen up to date after it."""
        with self.guarded():
            self.replies.finish()
        with self.guarded():
            yield
        self._settle_soon()

    def use(self, key: Key) -> None:
        if isinstance(key.does, str):
            self.follow(key.does)
        else:
            key.does()

    def follow(self, then: str | Listing | Page | Editor | Jump | Request | None) -> None:
        """Play a line, or lend it to the prompt if it is unfinished, or show something."""
        board = self.board
        match then:
            case str() if then.endswith(UNFINISHED):
                self.runner.cancel()
                board.begin_line(then)
            case str():
                self.runner.play(then)
            case Listing():
                board.picker.open(then)
                board.cover(board.picker)
            case Page():
                board.reader.open(then)
                board.cover(board.reader)
            case Editor():
                board.editor.open(then)
                board.cover(board.editor)
            case Jump():
                board.go_to("journal")
                board.journal.jump(then)
            case Request():
                requests.answer(self, then)

    def edit_outside(self, field: TextField) -> None:
        self.save_drafts()
        requests.edit_outside(self, field)

    def save_drafts(self) -> None:
        if self._drafts:
            self._drafts.save(self.runner.unplayed())

    def recheck_drafts(self) -> None:
        if self._drafts:
            self._drafts.recheck()

    def _look_at_file(self) -> None:
        with self.guarded():
            if not self.runner.slow and self.game.store.changed_elsewhere():
                self.board.load(self.game)
                self.replies.take_stock()
                self.recheck_drafts()
                self._settle_soon()

    def _back_up(self) -> None:
        async def work(path: Path) -> None:
            with self.guarded():
                await asyncio.to_thread(backups.automatic, path)

        self.run_worker(work(self.game.path), exit_on_error=False)

    def _settle_soon(self) -> None:
        """Once for a whole burst of keys."""
        if not self._settling:
            self._settling = True
            self.call_later(self._settle)

    def _settle(self) -> None:
        self._settling = False
        if not self._drafts or self.replies.half_shown:
            return
        with self.guarded():
            self.previewer.read("" if self.runner.waiting else self.board.prompt.text)
        with self.guarded():
            board, width = self.board, self.size.width - 2
            board.status.show(
                self.status.lines(width, self.keymap.spelt("offer"), not board.active)
            )
            board.footer.show([hints(self._keyboard.hints(), width)])
            board.place()
            if not self._saving and self._drafts.unsaved(self.runner.unplayed()):
                self._saving = self.set_timer(SAVE_AFTER, self._save_now)

    def _save_now(self) -> None:
        self._saving = None
        if self.runner.file_is_busy:
            self._settle_soon()
        else:
            with self.guarded():
                self.save_drafts()

    def _handle_exception(self, error: Exception) -> None:
        """An error inside Textual itself ends the app, but with one line and no traceback."""
        self.errors.append(error)
        with suppress(Exception):
            self.save_drafts()
        self.exit(return_code=1, message=Text(faults.report(error)))
