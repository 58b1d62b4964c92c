"""A hero's sheet, edited in place."""

from functools import partial

from rich.text import Text

from soloterm.engine.registry import Call
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.text import shorten
from soloterm.story.party.views import party
from soloterm.story.party.views.party import Figure
from soloterm.tui.keys import Key
from soloterm.tui.overlays.editable import Editable
from soloterm.tui.overlays.sheet_page import draw_sheet, entries_of
from soloterm.tui.panes.game_screen import Entry, game_screen


def _two_parts(typed: str, example: str) -> tuple[str, str]:
    key, _, value = (part.strip() for part in typed.partition(":"))
    if not (key[:1].isalpha() and value) or key.lower() == "name":
        raise Refusal(f"Type a key, a colon and a value, as in {example}. The key cannot be name.")
    return "-".join(key.lower().split()), value


def _in_quotes(item: str) -> str:
    """Quote an item, so that a comma or a final number stays part of it."""
    return '"' + item.replace('"', '""') + '"'


class SheetOverlay(Editable):
    def open(self, name: str) -> None:
        self._whose, self._selected = name, 0
        self._entries: list[Entry] = []
        self._editing = None
        self.load(self.host.game)

    def load(self, game: Game) -> None:
        """Read the sheet again. The selection stays on its row, if that row is still there."""
        self._heroes = {hero.name: hero for hero in game.view(party.heroes)}
        if self._whose not in self._heroes:
            self.host.main.uncover()
            return
        entries = game.view(game_screen(game).sheet_entries, self._whose, entries_of(self._hero))
        if self._entries and self._chosen in entries:
            self._selected = entries.index(self._chosen)
        self._entries = entries
        place = f"{list(self._heroes).index(self._whose) + 1} of {len(self._heroes)}"
        self.label(shorten(self._whose, 40), place if len(self._heroes) > 1 else "")
        self._move(0)

    @property
    def _hero(self) -> Figure:
        return self._heroes[self._whose]

    @property
    def _chosen(self) -> Entry:
        return self._entries[self._selected]

    @property
    def _selected_row(self) -> int:
        return self._selected

    def _move(self, by: int) -> None:
        self._selected = max(0, min(self._selected + by, len(self._entries) - 1))
        self._problem = ""
        self.redraw()

    def _next_part(self) -> None:
        later = enumerate(self._entries[self._selected :])
        heading = self._chosen.heading
        self._move(next((by for by, row in later if row.heading != heading), -self._selected))

    def _turn_to(self, by: int) -> None:
        names = list(self._heroes)
        self._whose = names[(names.index(self._whose) + by) % len(names)]
        self.load(self.host.game)

    def page_keys(self) -> dict[str, Key]:
        keys = self._row_keys(self._chosen)
        add_stat = partial(self._ask, "Stat (slots: 2/2)", "", self._add_stat)
        keys.setdefault("a", Key("add", add_stat))
        keys["s"] = Key("", add_stat)
        if "e" in keys:
            keys["enter"] = Key("", keys["e"].does)
        if len(self._heroes) > 1:
            keys["right"] = Key("next hero", partial(self._turn_to, 1))
            keys["left"] = Key("", partial(self._turn_to, -1))
        keys["l"] = Key("list", partial(self._ask, "List (spells: Sleep)", "", self._add_list))
        return keys | {"tab": Key("next part", self._next_part), "undo": Key("", "/undo")}

    def _row_keys(self, row: Entry) -> dict[str, Key]:
        if row.kind == "health":
            now = "" if self._hero.hp is None else self._hero.health
            one = {"name": self._whose, "amount": "1"}
            return {
                "e": Key("edit", partial(self._ask, "hp", now, partial(self._set, "hp"))),
                "-": Key("hurt", partial(self._call, "damage", one)),
                "+": Key("heal", partial(self._call, "heal", one)),
            }
        if row.kind == "drawn":
            own = row.keys.items()
            return {
                name: Key(key.label, partial(self._follow_and_return, key)) for name, key in own
            }
        if row.kind == "stat":
            return self._stat_keys(row.key, row.heading)
        if row.kind == "listed":
            return self._list_keys(row.heading, row.key)
        return self._gear_keys(row.key) if row.kind == "gear" else {}

    def _stat_keys(self, key: str, heading: str) -> dict[str, Key]:
        hero = self._hero
        if key in hero.derived:
            return {"p": self._pin_key(key)}
        now = hero.shown[key] if key in hero.meters else str(hero.values[key])
        keys = {"e": Key("edit", partial(self._ask, key, now, partial(self._set, key)))}
        if isinstance(hero.values[key], int) or key in hero.ratings:
            keys["-"] = Key("less", partial(self._for_hero, "count", name=key, change="-1"))
            keys["+"] = Key("more", partial(self._for_hero, "count", name=key, change="+1"))
        return keys | {
            "p": self._pin_key(key),
            "delete": Key("remove", partial(self._set, key, "")),
            "g": Key("group", partial(self._ask, "Group", heading, partial(self._group, key))),
        }

    def _list_keys(self, name: str, item: str) -> dict[str, Key]:
        def add(typed: str) -> None:
            self._for_hero("list", name=name, text=typed)

        def reword(typed: str) -> None:
            self._for_hero("list", name=name, text=_in_quotes(typed), was=item)

        keys = {"a": Key("add", partial(self._ask, name, "", add)), "p": self._pin_key(name)}
        if item:
            drop = partial(self._for_hero, "list", name=name, text=f"{_in_quotes(item)} off")
            keys["e"] = Key("edit", partial(self._ask, name, item, reword))
            keys["delete"] = Key("remove", drop)
        return keys

    def _gear_keys(self, item: str) -> dict[str, Key]:
        def add(typed: str) -> None:
            self._for_hero("gear", text=typed)

        def count(typed: str) -> None:
            if not typed.lstrip("+-").isdecimal():
                raise Refusal("Type how many, such as 3. With 0 the item is dropped.")
            add(f"{_in_quotes(item)} {typed}")

        keys = {"a": Key("add", partial(self._ask, "Item", "", add)), "p": self._pin_key("gear")}
        if item:
            held = str(dict(self._hero.counts)[item])
            keys["e"] = Key("count", partial(self._ask, item, held, count))
            keys["-"] = Key("less", partial(count, "-1"))
            keys["+"] = Key("more", partial(count, "+1"))
            keys["delete"] = Key("drop", partial(count, "0"))
        return keys

    def _pin_key(self, key: str) -> Key:
        if key in self._hero.pins:
            return Key("unpin", partial(self._for_hero, "pin", text=f"{key} off"))
        return Key("pin", partial(self._for_hero, "pin", text=key))

    def _for_hero(self, action: str, **values: str) -> None:
        self._call(action, values | {"who": self._whose})

    def _call(self, action: str, values: dict[str, str]) -> None:
        """Run a command with these values. They are not parsed, so the player's text stays text."""
        words = [
            value if key in ("name", "text", "change", "amount") else f"{key}:{quoted(value)}"
            for key, value in values.items()
        ]
        self.host.play_call(Call(action, values), " ".join([f"/{action}", *words]))

    def _set(self, key: str, value: str) -> None:
        self._call("hero", {"name": self._whose, key: value})

    def _group(self, key: str, heading: str) -> None:
        self._for_hero("group", name=heading, text=key)

    def _add_stat(self, typed: str) -> None:
        self._set(*_two_parts(typed, "slots: 2/2"))

    def _add_list(self, typed: str) -> None:
        name, items = _two_parts(typed, "spells: Sleep, Shield")
        self._for_hero("list", name=name, text=items)

    def draw(self, width: int, height: int) -> list[Text]:
        foot = self._foot(width)
        return (
            draw_sheet(self._hero, self._entries, self._selected, width, height - len(foot)) + foot
        )
