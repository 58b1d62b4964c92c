"""Rows to search and choose from: the palette, help, tables, campaigns and search results."""

from collections.abc import Mapping
from functools import partial

from rich.cells import cell_len
from rich.text import Text
from textual.geometry import Offset

from soloterm.engine.reply import Item, Listing
from soloterm.rules.text import fold
from soloterm.tui.keys import Key
from soloterm.tui.marks import marked
from soloterm.tui.other_windows import refuse_if_outdated
from soloterm.tui.overlays.overlay import MOST_TYPED, Typable
from soloterm.tui.styled_text import clipped, cut, line, list_row, page, spread, to_width, wrap

_HEAD = 2


def _in_order(word: str, text: str) -> bool:
    letters = iter(text)
    return all(letter in letters for letter in word)


def _rank(words: list[str], label: str, note: str, fuzzy: bool) -> int | None:
    """Lower ranks are better: whole label, its start, its words, the note, scattered letters."""
    whole = f" {' '.join(words)}"
    if not all(word in label or word in note for word in words):
        return (
            6 if fuzzy and all(_in_order(word, label) or word in note for word in words) else None
        )
    if not fuzzy or label == f"{whole} ":
        return 0
    if label.startswith(whole):
        return 1
    if all(f" {word}" in label for word in words):
        return 2
    return 3 if all(f" {word}" in label + note for word in words) else 4


def _is_found_by(words: list[str], item: Item) -> bool:
    """Whether each word is one of the row's hidden search words, or the start of one."""
    return all(
        any(known == word or (len(word) > 2 and known.startswith(word)) for known in item.found_by)
        for word in words
    )


def _rows_width(width: int) -> int:
    """The width of the list when the selected row's details are shown beside it."""
    return width * 2 // 5 if width < 100 else width * 9 // 20


class Picker(Typable):
    def open(self, listing: Listing, listed_at: str) -> None:
        """`listed_at` is the latest undo step, which later tells whether the list is outdated."""
        self._listed_at = listed_at
        self._listing, self._matches = listing, list(listing.items)
        self._folded: list[tuple[str, str]] = []
        self._selected, self._top, self._detail_top = listing.selected, 0, 0
        self._has_details = any(item.detail for item in listing.items)
        self.typed = listing.typed
        self.label(listing.title)

    def retype(self, typed: str) -> None:
        super().retype(typed)
        if self._listing.search:
            self._matches = list(self.host.game.search(self._listing, self.typed))
            self._select(0)
            return
        items, fuzzy = self._listing.items, self._listing.fuzzy
        self._folded = self._folded or [(fold(i.label.lstrip("/")), fold(i.note)) for i in items]
        words = fold(self.typed.lstrip("/")).split()
        ranks = [_rank(words, *folded, fuzzy) if words else 0 for folded in self._folded]
        for index, item in enumerate(items):
            if words and ranks[index] not in (0, 1) and _is_found_by(words, item):
                ranks[index] = 1 if words[0] in item.found_by else 2
        ranked = sorted((rank, index) for index, rank in enumerate(ranks) if rank is not None)
        self._matches = [items[index] for _, index in ranked]
        if words:
            self._matches = [*self._unlisted(words, only_whole=bool(ranked)), *self._matches]
        if fuzzy and not self._matches and not (self._is_a_line and words[1:]):
            self._matches = self._misspelt(" ".join(words))
        self._select(0)

    @property
    def _is_a_line(self) -> bool:
        """Whether a command was typed here, as if the list were not open."""
        return self.typed.startswith("/") and len(self.typed) < MOST_TYPED

    def _unlisted(self, words: list[str], only_whole: bool) -> list[Item]:
        worst = 0 if only_whole else 2
        items = self._listing.unlisted
        ranks = [_rank(words, fold(item.label.lstrip("/")), "", True) for item in items]
        pairs = zip(items, ranks, strict=True)
        return [
            item
            for item, rank in pairs
            if (rank is not None and rank <= worst) or " ".join(words) in item.found_by
        ]

    def _misspelt(self, typed: str) -> list[Item]:
        from rapidfuzz import process  # slow to load, and only a mistyped search needs it

        near = process.extract(typed, [label for label, _ in self._folded], score_cutoff=70)
        # A long sentence is near any short label with which it shares a few letters.
        return [self._listing.items[i] for label, _, i in near if len(typed) <= 2 * len(label) + 2]

    def keys(self) -> Mapping[str, Key]:
        keys = {"enter": Key(self._listing.verb, self._take)}
        for key, by in {"up": -1, "down": 1, "tab": 1, "pageup": -10, "pagedown": 10}.items():
            keys[key] = Key("select" if key == "down" else "", partial(self.wheel, by))
        keys |= {
            "home": Key("", partial(self._select, 0)),
            "end": Key("", partial(self._select, 10**9)),
        }
        if self._listing.asks:
            keys["offer"] = Key("", self._take)
        if self._has_details:
            keys["left"] = Key("", partial(self._read_on, -1))
            keys["right"] = Key("read on", partial(self._read_on, 1))
        return keys | dict(super().keys())

    def wanted_height(self, width: int) -> int | None:
        items = self._listing.items
        if len(items) > 24 or self._listing.search:
            return None
        if self._has_details:
            room = width - _rows_width(width) - 3
            details = (max(i.detail.count("\n") + 5, len(page(i.detail, room))) for i in items)
            return _HEAD + max(len(items), 9, *details)
        return _HEAD + max(len(items), 3) + (0 if self._listing.fuzzy else 5)

    def wheel_at(self, at: Offset, by: int) -> None:
        if self._has_details and at.x > _rows_width(self.size.width):
            self._detail_top = max(self._detail_top + 3 * by, 0)
            self.redraw()
        else:
            self.wheel(by)

    def wheel(self, by: int) -> None:
        self._select(self._selected + by)

    def _select(self, index: int) -> None:
        self._selected, self._detail_top = max(0, min(index, len(self._matches) - 1)), 0
        self.redraw()

    def _read_on(self, by: int) -> None:
        self._detail_top = max(self._detail_top + by * (self.size.height - _HEAD - 2), 0)
        self.redraw()

    def _take(self) -> None:
        if self._matches:
            self.host.main.uncover()
            then = self._matches[self._selected].then
            refuse_if_outdated(self.host.game, then, self._listed_at)
            self.host.follow(then)
            if self._listing.search and self.host.main.overlay:
                self.host.main.come_back_to(self)
        elif self._is_a_line:
            self.host.main.uncover()
            self.host.follow(self.typed.strip())

    def select_row(self, row: int) -> bool:
        """A click takes the row, unless it has more to read that is not showing yet."""
        is_taken = row == self._selected or (self._listing.fuzzy and not self._has_details)
        self._select(row)
        if is_taken:
            self._take()
        return not is_taken

    def _rows(self, width: int, height: int) -> list[Text]:
        self._top = max(min(self._top, self._selected), self._selected - height + 1)
        shown = self._matches[self._top : self._top + height]
        column = min(max(cell_len(item.label) for item in shown), width * 2 // 3) + 1
        rows = []
        for index, item in enumerate(shown, self._top):
            mark = ("▸ " if index == self._selected else "  ", "key")
            label = line((item.label[:400], "quiet" if item.muted else "ink"))
            note = line((item.note, "quiet"))
            if not self._has_details:
                row = spread(line(mark, label), note, width)
            elif note:
                row = line(mark, to_width(label, column), " ", to_width(note, width - column - 3))
            else:
                row = line(mark, label)
            rows.append(list_row(cut(row, width), width, index, index == self._selected))
        return rows + [line(" " * width)] * (height - len(rows))

    def _detail(self, item: Item, width: int, height: int) -> list[Text]:
        lines = page(item.detail, width, width if self._listing.search else None)
        self._detail_top = max(0, min(self._detail_top, len(lines) - height))
        shown = [cut(each, width) for each in lines[self._detail_top : self._detail_top + height]]
        if (left := len(lines) - self._detail_top - height) > 0:
            shown[-1] = marked(line((f"→ {left + 1} more lines", "quiet")), key="right")
        return shown + [line()] * (height - len(shown))

    def draw(self, width: int, height: int) -> list[Text]:
        typed = (self.typed, "strong") if self.typed else ("type to search", "quiet")
        search = line(("› ", "key"), typed, ("▏" if self.typed else "", "key"))
        count = f"{self._selected + 1:,} of {len(self._matches):,}" if self._matches else ""
        head = [spread(search, line((count, "quiet")), width), line(("─" * width, "rule"))]
        height -= _HEAD
        if not self._matches:
            said = "Nothing matches." if self.typed else "Nothing yet."
            then = " Enter closes the list and plays this line." if self._is_a_line else ""
            return [*head, line((f"  {said}{then}", "quiet"))]
        item = self._matches[self._selected]
        if not self._has_details:
            if self._listing.fuzzy:
                return head + self._rows(width, height)
            whole = clipped(wrap(line((item.label[:2000], "soft")), width), 4, width)
            return [*head, *self._rows(width, height - 5), head[1], *whole]
        left = _rows_width(width)
        rows = self._rows(left, height)
        if item.note not in rows[self._selected - self._top].plain:  # so show it below
            note = line("  ", cut(line((item.note, "soft")), width - 4), " ")
            head[1] = line(note, ("─" * (width - note.cell_len), "rule"))
        sides = zip(rows, self._detail(item, width - left - 3, height), strict=True)
        return head + [
            line(marked(row, column="rows"), (" │ ", "rule"), marked(detail, column="detail"))
            for row, detail in sides
        ]
