"""Where each key goes. Keys are taken one at a time, each finished before the next."""

import re
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from textual import events

from soloterm.rules.errors import Refusal
from soloterm.tui.keymap import SHORTCUTS, Key, spelt
from soloterm.tui.panes.map import PANS
from soloterm.tui.status import Message

if TYPE_CHECKING:
    from soloterm.tui.app import Soloterm

_LONGEST_QUESTION = 200
_A_QUESTION = re.compile(r"[^\n.!\"“]*[?？]+[-+]* *(\[[^]]*\])?")
_A_WORD_GOES_ON = 0.7
"""Seconds between two keys that are still one word."""

_PAIRED = {"down": "↑↓", "right": "←→"}


class Keyboard:
    def __init__(self, app: "Soloterm") -> None:
        self._app, self._board = app, app.board
        self._panned = "", 0.0

    async def press(self, event: events.Key) -> None:
        app, board = self._app, self._board
        name = app.keymap.name_of(event.key)
        typed = event.character if event.is_printable and event.character != " " else event.key
        own = board.overlay or board.active
        keys = own.keys() if own else {}
        (letters, when), self._panned = self._panned, ("", 0.0)
        letters *= time.monotonic() - when < _A_WORD_GOES_ON
        if key := keys.get(name) or keys.get(typed or ""):
            if own is board.active and typed and typed in PANS and not key.label:
                self._panned = letters + typed, time.monotonic()
            app.use(key)
        elif name == "quit":
            app.exit()
        elif board.overlay is board.editor or (board.overlay and not name):
            await board.overlay.press(event)
        elif name:
            board.uncover()
            self._shortcut(name)
        elif event.key in ("pageup", "pagedown"):
            board.journal.turn_page(-1 if event.key == "pageup" else 1)
        elif event.key == "escape":
            self._escape()
        elif board.active and event.key == "tab":
            board.next_pane()
        elif event.is_printable or not board.active:
            board.go_to(None)
            if 0 < len(letters) < 4 and re.fullmatch(r"[\w ',]", event.character or ""):
                board.prompt.type(letters)  # they began a word, and were not meant for the map
            await self._at_prompt(event)

    def paste(self, text: str) -> None:
        if self._board.overlay:
            self._board.overlay.paste(text)
        else:
            self._board.go_to(None)
            self._board.prompt.type(text)

    def _shortcut(self, name: str) -> None:
        app, board = self._app, self._board
        if name == "undo" and not board.active and board.prompt.uncut():
            return
        if line := SHORTCUTS[name].line:
            app.follow(line)
        elif name in board.panes:
            board.go_to(None if board.active is board.panes[name] else name)
        elif name == "offer":
            if not app.status.offers:
                raise Refusal("Nothing is on offer just now.")
            if board.prompt.text.strip():
                raise Refusal("Offers wait for an empty prompt. Play or clear this line first.")
            app.follow(app.status.offers[0].line)
        elif name == "save":
            app.status.message = Message("No need: every line is saved as you play it.")
        else:
            {
                "new-line": lambda: self.paste("\n"),
                "editor": lambda: app.edit_outside(board.prompt),
                "zoom": board.zoom,
                "next-pane": board.next_pane,
            }[name]()

    def _escape(self) -> None:
        board = self._board
        had_recap = bool(board.recap.lines)
        board.recap.show([])
        self._app.status.alarm = ""
        if self._app.runner.waiting:
            self._app.runner.cancel()
        elif board.active:
            board.go_to(None)
            board.zoomed = board.zoomed if board.zoomed == "journal" else ""
        elif not had_recap:
            if not board.prompt.dismiss(self._is_asking()) and board.prompt.text.strip():
                self._app.status.message = Message("Your words are kept. Ctrl+U clears the line.")
            board.journal.follow()

    def _is_asking(self) -> bool:
        text = self._board.prompt.text
        return len(text) < _LONGEST_QUESTION and bool(_A_QUESTION.fullmatch(text))

    async def _at_prompt(self, event: events.Key) -> None:
        app, prompt = self._app, self._board.prompt
        if event.key == "enter":
            self._board.recap.show([])
            app.status.alarm = ""
            app.runner.submit()
        elif event.key == "tab":
            prompt.cycle(self._candidates)
        elif event.key == "ctrl+c" and not prompt.selected_text:
            app.status.message = Message(f"Everything is saved. {app.keymap.spelt('quit')} quits.")
        elif not (event.key in ("up", "down") and prompt.recall(event.key == "up")):
            await prompt.edit_with(event)

    def _candidates(self) -> list[str]:
        if text := self._board.prompt.text:
            return [completion.line for completion in self._app.game.complete(text)]
        first, *others = [offer.line for offer in self._app.status.offers] or [""]
        return [*others, first]  # which has a key of its own

    def hints(self) -> Iterator[tuple[str, str]]:
        """The keys that make sense now, the most useful first, for the footer."""
        board, keymap = self._board, self._app.keymap
        if own := board.overlay or board.active:
            if board.active and not board.overlay:
                yield "Esc", "back"
            keys: dict[str, Key] = dict(own.keys())
            for key, does in keys.items():
                if does.label:
                    paired = key in _PAIRED and not keys[{"down": "up", "right": "left"}[key]].label
                    yield (
                        keymap.spelt(key)
                        if key in SHORTCUTS
                        else _PAIRED[key]
                        if paired
                        else spelt(key),
                        does.label,
                    )
            if not board.overlay:
                yield keymap.spelt("zoom"), "shrink" if board.zoomed else "fill the screen"
            return
        if not board.recap.lines and (board.prompt.text.startswith("/") or self._is_asking()):
            yield "Esc", "clear"
        now = {"zoom": "show the panes"} if board.zoomed else {}
        if board.panes["combat"].live:
            now |= {"next-turn": "next turn", "combat": "combat"}
        elif board.panes["map"].live:
            now |= {"map": "walk the map"}
        now |= {"help": "help", "commands": "commands", "quit": "quit", "undo": "undo"}
        rest = {"journal": "journal", "find": "find", "lists": "lists", "combat": "party"}
        rest |= {"tables": "tables", "zoom": "writing mode", "recap": "recap"}
        for name, label in (now | {n: label for n, label in rest.items() if n not in now}).items():
            yield keymap.spelt(name), label
