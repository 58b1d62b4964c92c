"""Where each key goes. Keys are taken one at a time, each finished before the next."""

import re
import time
from collections.abc import Callable, Iterator, Mapping

from textual import events

from soloterm.engine.keymap import SHORTCUTS, Keymap, shortcut_under, spelt
from soloterm.engine.reply import Page, Quit
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.rules.features import choices_for, features
from soloterm.tui.host import Follow
from soloterm.tui.keys import Key
from soloterm.tui.main_screen import MainScreen
from soloterm.tui.runner import Runner
from soloterm.tui.status import Message, Status
from soloterm.tui.styled_text import KeyHint
from soloterm.tui.text_field import TextField

_LONGEST_QUESTION = 200
_A_QUESTION = re.compile(r"[^\n.!\"“]*[?？]+[-+]* *(\[[^]]*\])?")
_SECONDS_WITHIN_A_WORD = 0.7
"""Two keys pressed within this time count as letters of one word."""

_PAIRED = {"down": ("up", "↑↓"), "right": ("left", "←→"), "]": ("[", "[ ]")}
"""A key's opposite, and how the footer shows the two when they share a label."""


class Keyboard:
    def __init__(
        self,
        game: Callable[[], Game],
        main: MainScreen,
        status: Status,
        keymap: Keymap,
        runner: Runner,
        *,
        follow: Follow,
        edit_outside: Callable[[TextField], None],
    ) -> None:
        self._game, self._main, self._status = game, main, status
        self._keymap, self._runner = keymap, runner
        self._follow, self._edit_outside = follow, edit_outside
        self._letters, self._letters_at = "", 0.0

    async def press(self, event: events.Key) -> None:
        main = self._main
        name = self._keymap.name_of(event.key)
        typed = event.character if event.is_printable and event.character != " " else event.key
        own = main.overlay or main.active
        keys = own.keys() if own else {}
        letters = self._take_letters()
        if key := keys.get(name) or keys.get(typed or ""):
            if typed and main.active and not main.overlay and typed in main.active.WORD_LETTERS:
                self._letters, self._letters_at = letters + typed, time.monotonic()
            key.press(self._follow)
        elif name == "quit":
            self._follow(Quit())
        elif event.is_printable and main.overlay and not main.overlay.takes_text:
            self.paste(event.character or "")
        elif main.overlay is main.editor or (main.overlay and not name):
            await main.overlay.press(event)
        elif name:
            main.uncover()
            self.use_shortcut(name)
        elif event.key in ("pageup", "pagedown"):
            main.journal.turn_page(-1 if event.key == "pageup" else 1)
        elif event.key == "escape":
            if not main.go_back():
                self._escape()
        elif main.active and event.key == "tab":
            main.next_pane()
        elif event.is_printable or not main.active:
            main.go_to(None)
            if 0 < len(letters) < 4 and re.fullmatch(r"[\w ',]", event.character or ""):
                main.prompt.type(letters)  # they began a word, and were not meant for the pane
            await self._at_prompt(event)

    async def press_named(self, name: str) -> None:
        """Press a key because of a click. `name` is the key, or the name of a shortcut."""
        if name in SHORTCUTS and not self._keymap.key_of(name):
            self.use_shortcut(name)
        else:
            key = self._keymap.key_of(name) or name
            await self.press(events.Key(key, key if len(key) == 1 else None))
            self._letters = ""

    def _take_letters(self) -> str:
        """The `WORD_LETTERS` that a pane has just taken, unless the player has paused since."""
        letters, self._letters = self._letters, ""
        return letters if time.monotonic() - self._letters_at < _SECONDS_WITHIN_A_WORD else ""

    def paste(self, text: str) -> None:
        if self._main.overlay and self._main.overlay.takes_text:
            self._main.overlay.paste(text)
        else:
            while self._main.overlay:  # closing one may return to the one that opened it
                self._main.uncover()
            self._main.go_to(None)
            self._main.prompt.type(text)

    def use_shortcut(self, name: str) -> None:
        main = self._main
        if name == "undo" and not main.active and main.prompt.restore_deleted():
            return
        if name == "help" and self._status.in_full:
            self._follow(Page("In full", self._status.in_full))
        elif name == "story" and main.prompt.text.strip():
            main.prompt.flip(self._game().preview(main.prompt.text, main.is_writing).other_reading)
        elif line := shortcut_under(main.scene.view.rules, name).line:
            self._follow(line)
        elif name in main.panes:
            main.go_to(None if main.active is main.panes[name] else name)
        elif name == "offer":
            if not self._status.offers:
                raise Refusal("Nothing is on offer just now.")
            if main.prompt.text.strip():
                raise Refusal(
                    "You can take an offer only when the prompt is empty. Play or clear this line "
                    "first."
                )
            self._follow(self._status.offers[0].line)
        elif name == "save":
            self._status.message = Message("No need: every line is saved as you play it.")
        elif name == "new-line":
            self.paste("\n")
        elif name == "editor":
            self._edit_outside(main.prompt)
        elif name == "zoom":
            main.zoom()
        elif name == "next-pane":
            main.next_pane()
        else:  # the key of a pane whose feature is not in use yet
            main.add_panes(features())
            main.load(self._game())
            main.go_to(name)

    def _escape(self) -> None:
        main = self._main
        had_recap = bool(main.recap.lines)
        main.recap.close()
        self._status.alarm = ""
        if self._runner.waiting:
            self._runner.cancel()
        elif main.active:
            main.go_to(None)
            if not main.is_writing:  # Esc does not leave writing mode
                main.zoomed = ""
        elif not had_recap:
            if not main.prompt.dismiss(self._is_asking()) and main.prompt.text.strip():
                self._status.message = Message("Your words are kept. Ctrl+U clears the line.")
            main.journal.follow()

    def _is_asking(self) -> bool:
        text = self._main.prompt.text
        return len(text) < _LONGEST_QUESTION and bool(_A_QUESTION.fullmatch(text))

    async def _at_prompt(self, event: events.Key) -> None:
        prompt = self._main.prompt
        if event.key == "enter":
            self._main.recap.close()
            self._status.alarm = ""
            self._runner.submit()
        elif event.key == "tab":
            prompt.cycle(self._candidates)
        elif event.key == "ctrl+c" and not prompt.selected_text:
            self._status.message = Message(
                f"Everything is saved. {self._keymap.spelt('quit')} quits."
            )
        elif not (event.key in ("up", "down") and prompt.recall(event.key == "up")):
            await prompt.edit_with(event)

    def _candidates(self) -> list[str]:
        if text := self._main.prompt.text:
            return [completion.line for completion in self._game().complete(text)]
        first, *others = [offer.line for offer in self._status.offers] or [""]
        return [*others, first]  # the first offer comes last, since it has a key of its own

    def hints(self) -> Iterator[KeyHint]:
        """The keys that make sense now, the most useful first, for the footer."""
        main, keymap = self._main, self._keymap
        if own := main.overlay or main.active:
            if main.active and not main.overlay:
                yield KeyHint("Esc", "back", "escape")
            keys = own.keys()
            for key, does in keys.items():
                if does.label:
                    yield self._hint(key, keys)
            if not main.overlay:
                zoom = "shrink" if main.zoomed else "fill the screen"
                yield KeyHint(keymap.spelt("zoom"), zoom, "zoom")
            return
        if not main.recap.lines and (main.prompt.text.startswith("/") or self._is_asking()):
            yield KeyHint("Esc", "clear", "escape")
        now = {"zoom": "show the panes"} if main.zoomed else {}
        if main.scene.view.has_checks:
            now["make"] = "check"
        if feature := choices_for("rules").get(main.scene.view.rules):
            now |= {name: key.footer for name, key in feature.keys.items() if key.footer}
        if live := main.live_panes:
            now |= live[0].footer_when_live
        now |= {"help": "help", "commands": "commands", "quit": "quit", "undo": "undo"}
        rest = {main.journal.NAME: main.journal.FOOTER, "find": "find"}
        rest |= {p.NAME: p.FOOTER for p in main.side_panes if p.NAME in SHORTCUTS and p.FOOTER}
        rest |= {"tables": "tables", "zoom": "writing mode", "recap": "recap"}
        for name, label in rest.items():
            now.setdefault(name, label)
        for name, label in now.items():
            yield KeyHint(keymap.spelt(name), label, name)

    def _hint(self, key: str, keys: Mapping[str, Key]) -> KeyHint:
        """One of a pane's or an overlay's `keys`, as the footer shows it."""
        label = keys[key].label
        if key in SHORTCUTS:
            return KeyHint(self._keymap.spelt(key), label, key)
        if key in _PAIRED:
            opposite, both = _PAIRED[key]
            if opposite in keys and not keys[opposite].label:
                return KeyHint(both, label, key, opposite)
        return KeyHint(spelt(key), label, key)
