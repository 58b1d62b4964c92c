"""Beginning a campaign: the game, and then the oracle. Whatever is typed is its title."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from rich.text import Text

from soloterm.content.openings import ready_books
from soloterm.rules.names import quoted
from soloterm.rules.settings import DEFAULT_PRESET, OWN_ORACLE, Preset
from soloterm.tui.keys import Key
from soloterm.tui.overlays.overlay import Typable
from soloterm.tui.styled_text import clipped, line, list_row, to_width, wrap

_WIDEST = 76
_WORDS_WIDTH = 42
_HEAD = 3
"""The lines above the choices."""
_LEAST_ABOUT = 3


class _Choice(NamedTuple):
    id: str
    words: str
    note: str
    about: str

    def is_called(self, typed: str) -> bool:
        """Whether this is one of the game's whole names, such as `Starforged`."""
        names = [self.id, *re.split(r",? or |: ", self.words.lower())]
        return typed.strip().lower() in filter(None, names)


_BRING_IN = _Choice(
    "",
    "Bring in a campaign I already have",
    "",
    "Notes in Markdown or plain text, Lonelog, or an Iron Vault folder. You see what was found "
    "before anything is written.",
)


def _as_an_oracle(preset: Preset) -> str:
    """The words that describe a preset as an oracle. A game's `choice` describes the game."""
    return preset.choice if preset.kind == "oracle" and preset.choice else preset.title


def _oracles_for(game: Preset, presets: Mapping[str, Preset]) -> list[_Choice]:
    """The game's own oracle, and then each other one that it can be played with."""
    own = game.settings.get("oracle", DEFAULT_PRESET)
    about = presets[own].summary if own in presets and own != game.id else game.summary
    return [
        _Choice(OWN_ORACLE, "The one that comes with the game", own, about),
        *(
            _Choice(each.id, _as_an_oracle(each), each.id, each.summary)
            for each in presets.values()
            if each.kind != "game" and each.id not in (own, game.id)
        ),
    ]


class CampaignForm(Typable):
    _selected: int
    _selected_before: int | None
    """The row to go back to, while the title has selected another."""

    def open(
        self,
        presets: Mapping[str, Preset],
        title: str,
        game: str,
        oracle: str,
        begin: Callable[[str, str, str], None],
    ) -> None:
        """Start with these answers. `begin` is given the title, the game and the oracle."""
        self._presets, self._begin = presets, begin
        self.typed, self._game, self._oracle = title, game, oracle
        if oracle == game and game in presets and presets[game].kind != "oracle":
            self._oracle = OWN_ORACLE
        self._ask_game()

    def retype(self, typed: str) -> None:
        """A game is selected for as long as the title is exactly its name."""
        if not self._has_game:
            if self._selected_before is not None:
                self._selected, self._selected_before = self._selected_before, None
            for at, choice in enumerate(self._choices):
                if choice.is_called(typed):
                    self._selected, self._selected_before = at, self._selected
                    break
        super().retype(typed)

    def _ask_game(self) -> None:
        games = [
            _Choice(g.id, g.choice or g.title, g.id, f"{g.summary}\n\n{g.beginning}".strip())
            for g in self._presets.values()
            if g.kind != "oracle"
        ]
        self._has_game = False
        books = [_Choice("", book.title, book.kind, book.about) for book in ready_books()]
        self._offer([*games, *books, _BRING_IN], self._game)

    def _ask_oracle(self) -> None:
        self._game, self._has_game = self._choices[self._selected].id, True
        self._offer(_oracles_for(self._presets[self._game], self._presets), self._oracle)

    def _offer(self, choices: list[_Choice], selected: str) -> None:
        self._choices, self._top = choices, 0
        self._selected_before = None
        self._selected = next((at for at, c in enumerate(choices) if c.id == selected), 0)
        self.label("Begin a campaign", f"{2 if self._has_game else 1} of 2")
        self.redraw()

    def _back(self) -> None:
        self._oracle = self._choices[self._selected].id
        self._ask_game()

    def keys(self) -> Mapping[str, Key]:
        keys = {
            "enter": Key("begin" if self._has_game else "choose", self._take),
            "up": Key("", partial(self.wheel, -1)),
            "down": Key("select", partial(self.wheel, 1)),
            "tab": Key("", self._bring_in),
        }
        if self._has_game:
            keys["left"] = Key("another game", self._back)
        return keys | dict(super().keys())

    def wanted_height(self, width: int) -> int | None:
        return _HEAD + len(self._presets) + 2 * _LEAST_ABOUT + 1

    def wheel(self, by: int) -> None:
        self._selected, self._selected_before = (self._selected + by) % len(self._choices), None
        self.redraw()

    def select_row(self, row: int) -> bool:
        """A click shows what a choice is, and a click on the selected one takes it."""
        if row == self._selected:
            self._take()
            return False
        self.wheel(row - self._selected)
        return True

    def _take(self) -> None:
        choice = self._choices[self._selected]
        if choice is _BRING_IN:
            self._bring_in()
        elif book := next((each for each in ready_books() if each.title == choice.words), None):
            self.host.main.uncover()
            rules = book.rules if book.rules in self._presets else DEFAULT_PRESET
            self._begin(self.typed.strip() or book.title, rules, "")
            self.host.follow(f"/adventure {quoted(book.title)}")
        elif not self._has_game:
            self._ask_oracle()
        else:
            self.host.main.uncover()
            self._begin(self.typed.strip(), self._game, choice.id)

    def _bring_in(self) -> None:
        """Begin with what is selected, and leave the prompt asking where the journal is."""
        selected = self._choices[self._selected].id
        game, oracle = (self._game, selected) if self._has_game else (selected or self._game, "")
        self.host.main.uncover()
        self._begin(self.typed.strip(), game, oracle)
        self.host.follow("/import as:journal ")

    def _rows(self, width: int, height: int) -> list[Text]:
        self._top = max(min(self._top, self._selected), self._selected - height + 1)
        column = min(_WORDS_WIDTH, max(len(choice.words) for choice in self._choices) + 2)
        rows = []
        for index, choice in enumerate(self._choices[self._top : self._top + height], self._top):
            mark = ("▸ " if index == self._selected else "  ", "key")
            row = line(mark, to_width(line(choice.words), column), " ", (choice.note, "quiet"))
            rows.append(list_row(to_width(row, width), width, index, index == self._selected))
        return rows

    def draw(self, width: int, height: int) -> list[Text]:
        indent, width = " " * max((width - _WIDEST) // 2, 0), min(width, _WIDEST)
        title = (
            (self.typed + "▏", "strong")
            if self.typed
            else ("type one, or leave it for later", "quiet")
        )
        question = (
            "Which oracle answers your questions?"
            if self._has_game
            else "What do you want to play?"
        )
        lines = [line(("Title  ", "heading"), title), line(), line((question, "heading"))]
        lines += [*self._rows(width, max(height - _HEAD - _LEAST_ABOUT, 1)), line()]
        about = []
        for paragraph in self._choices[self._selected].about.split("\n"):
            about += wrap(line((paragraph, "reading")), width)
        lines += clipped(about, height - len(lines), width)
        return [line(indent, text) for text in lines]
