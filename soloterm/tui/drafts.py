"""Keeping what is typed but not yet played, so that no way of stopping loses it."""

import json
from dataclasses import asdict

from soloterm.actions.reply import Editor
from soloterm.game import Game
from soloterm.store import desk
from soloterm.tui.board import Board

SAVE_AFTER = 0.4
"""Seconds from a change to its being on disk."""

_KEYS = ("draft", "aside", "editor")


class Drafts:
    def __init__(self, game: Game, board: Board) -> None:
        self._game, self._board = game, board
        self._saved = self._on_disk()

    def _on_disk(self) -> dict[str, str]:
        return self._game.view(lambda db: {key: desk.get(db, key) for key in _KEYS})

    def restore(self) -> None:
        prompt, saved = self._board.prompt, self._saved
        prompt.lines = self._game.view(desk.typed_lines)
        prompt.aside = [*json.loads(saved["aside"] or "[]"), *filter(None, [saved["draft"]])]
        prompt.give_back()
        if saved["editor"]:
            self._board.editor.open(Editor(**json.loads(saved["editor"])), restored=True)
            self._board.cover(self._board.editor)

    def unsaved(self, unplayed: list[str]) -> dict[str, str]:
        """What differs from the file."""
        board = self._board
        aside = [*board.prompt.aside, *reversed(unplayed)]
        now = {
            "draft": board.prompt.text,
            "aside": json.dumps(aside) if aside else "",
            "editor": json.dumps(asdict(board.editor.state))
            if board.overlay is board.editor
            else "",
        }
        return {key: value for key, value in now.items() if value != self._saved[key]}

    def save(self, unplayed: list[str]) -> None:
        if changes := self.unsaved(unplayed):
            self._game.keep_on_desk(changes)
            self._saved |= changes

    def recheck(self) -> None:
        """A played line, here or in another window, clears the saved draft: notice that."""
        self._saved |= {key: "" for key, value in self._on_disk().items() if not value}
