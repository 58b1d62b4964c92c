"""The land in the Map pane: it follows the party, pans, travels, and inspects with a cursor."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rich.text import Text

from soloterm.engine.reply import Item, Listing, Reply
from soloterm.features.overland.rules import drawing
from soloterm.features.overland.rules.drawing import CLOSE, FAR, draw_view
from soloterm.features.overland.rules.hexes import (
    DIRECTION_NAMES,
    TERRAINS,
    WAYS,
    At,
    Direction,
    Hex,
    hexes_away,
    label,
    sides,
    summary,
    ways_in_words,
)
from soloterm.features.overland.rules.journey import WATCHES_FOR
from soloterm.features.overland.views import Position, hexes_within, one_hex, places, position
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.rules.maps.canvas import Sign
from soloterm.rules.maps.geometry import Rect, Square
from soloterm.rules.names import quoted
from soloterm.rules.text import counted
from soloterm.tui.host import Host
from soloterm.tui.keys import Key
from soloterm.tui.maps.legend import (
    coloured,
    column_of,
    legend_lines,
    side_by_side,
    under_map,
)
from soloterm.tui.maps.viewport import MAPS, SIDE, SIDE_FROM, Viewport
from soloterm.tui.styled_text import line, linked, packed, wrap

_KEYPAD: dict[str, Direction] = {"8": "n", "9": "ne", "3": "se", "2": "s", "1": "sw", "7": "nw"}
_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_AROUND_PARTY = 11
"""The rows that a close hex and its six neighbours need."""
_STAYS_FOR = 3
"""After travelling, the land stays forward in a narrow window for this many other lines."""
_BESIDE_THE_MAP = frozenset({"state", "counter", "hero", "setting", "owngame", "element"})
"""The tables that hold the time, the weather, the rations and the names of places."""


def _ways_from(at: At) -> dict[str, Direction]:
    """Left and right zigzag along a row, so that each takes back the other."""
    rising = at.q % 2 == 0
    arrows: dict[str, Direction] = {
        "up": "n",
        "down": "s",
        "left": "nw" if rising else "sw",
        "right": "ne" if rising else "se",
    }
    return arrows | _KEYPAD


def _key_labels(at: At) -> dict[At, str]:
    """For each neighbour, the digit and any arrow that lead there: `9→`."""
    labels = {at.step(way): digit for digit, way in _KEYPAD.items()}
    ways = _ways_from(at)
    for key, arrow in _ARROWS.items():
        labels[at.step(ways[key])] += arrow
    return labels


@MAPS.add
class LandMap(Viewport):
    NAME = "land"
    TABLES = frozenset({"region", "hex"})
    ADVICE = "`/region The Marches` starts a hex map."
    SUPPLIES = "rations", "fatigue", "gold"
    HEIGHT = 17

    def __init__(self, host: Host, changed: Callable[[], None]) -> None:
        super().__init__(host, changed)
        self._lines_left = 0
        self._at: Position | None = None
        self._cursor: At | None = None
        self._hex: Hex | None = None  # under the cursor, or else under the party
        self._overview = False
        self._scale = CLOSE

    @property
    def _position(self) -> Position:
        assert self._at
        return self._at

    @property
    def _focus(self) -> At:
        return self._cursor or self._position.here

    def load(self, game: Game) -> None:
        """The cursor stays while the party does, so that a map can be edited hex by hex."""
        before, self._at = self._at, game.view(position)
        self.exists = self.entered = self._at is not None
        if not self.exists:
            self._lines_left = 0
            return
        now = self._position
        if not before or (before.region, before.here) != (now.region, now.here):
            self._cursor, self._following = None, True
        self._hex = game.view(one_hex, self._focus)

    def after_reply(self, reply: Reply) -> None:
        if not reply.changed:
            return
        if reply.changed & _BESIDE_THE_MAP and not reply.changed & self.TABLES:
            with self._host.game.store.reading():
                self.load(self._host.game)
            if self.exists:
                self._changed()
        if reply.pane == "map" or reply.changed & self.TABLES:
            self._lines_left = _STAYS_FOR
            self._host.main.bring_forward(reply.pane)
        else:
            self._lines_left = max(self._lines_left - 1, 0)

    @property
    def live(self) -> bool:
        return self._lines_left > 0

    def follow(self) -> None:
        self._point_at(None)

    def pick(self, cell: Square) -> None:
        self._point_at(self._scale.hex_at(cell))
        # Moving the map now would put another hex under the second half of a double click.
        self._following = False

    def _point_at(self, at: At | None) -> None:
        self._cursor, self._following = at, True
        self._hex = self._host.game.view(one_hex, self._focus)
        self._changed()

    def _zoom(self) -> None:
        self._overview, self._following = not self._overview, True
        self._changed()

    def _list_places(self) -> None:
        found = self._host.game.view(places)
        if not found:
            raise Refusal("No hex has a name yet. r names this one.")
        here, items = self._position.here, []
        for each in found:
            about = "\n\n".join(filter(None, [each.text, ways_in_words(each), *each.notes]))
            command = "/travel to:" if self.is_current and each.at != here else "/hex "
            away = hexes_away(here, each.at)
            items.append(Item(summary(each), away, about, f"{command}{each.at}"))
        verb = "go there" if self.is_current else "read"
        self._host.follow(Listing(self._position.region, items, verb))

    def titles(self) -> tuple[str, str]:
        what = (self._hex.name or self._hex.terrain) if self._hex else "unknown"
        return self._position.region, f"{what} · {label(self._focus, self._position.numbering)}"

    def draw(self, width: int, height: int) -> list[Text]:
        beside = width >= SIDE_FROM
        below = 0 if beside or height < 10 else max(min(8, height - _AROUND_PARTY), 4)
        self._frame(width - SIDE - 3 if beside else width, height - below)
        hexes = self._host.game.view(hexes_within, self._scale.corners_of(self._view))
        keys = _key_labels(self._focus) if self.active and not self._overview else {}
        picture = draw_view(hexes, self._view, self._position.here, self._scale, self._cursor, keys)
        drawn = [coloured(row) for row in picture.rows]
        if beside:
            return side_by_side(drawn, self._words_beside(picture.legend, SIDE, height), SIDE)
        return drawn + self._words_beneath(picture.legend, width, below)

    def _frame(self, width: int, height: int) -> None:
        """Size the viewport. It holds still while it shows the neighbours of the hex in focus."""
        scale = FAR if self._overview or height < _AROUND_PARTY else CLOSE
        rescaled, self._scale = scale is not self._scale, scale
        resized = (width, height) != (self._view.width, self._view.height)
        near = (scale.cells_of(at) for at in self._focus.neighbours().values())
        in_view = all(self._view.holds(corner) for cells in near for corner in cells.corners)
        if rescaled or (self._following and (resized or not in_view)):
            self._centre(width, height)
        elif resized:
            self._look_at(self._view.centre, width, height)

    def _centre(self, width: int, height: int) -> None:
        """On the hex in focus. A large viewport leans towards the land that is known."""
        scale = self._scale
        x, y = scale.cell_of(self._focus)
        self._look_at((x, y), width, height)
        if height >= 2 * _AROUND_PARTY or (scale is FAR and height >= _AROUND_PARTY):
            reach = Rect(x - width, y - height, x + width, y + height)
            known = self._host.game.view(hexes_within, scale.corners_of(reach))
            ahead = [at.step(way) for way, at in self._focus.neighbours().items()]
            cells = map(scale.cells_of, [*known, *ahead])
            corners = (at for each in cells if each.overlaps(reach) for at in each.corners)
            self._look_over(Rect.around(corners), (x, y), width, height)

    def keys(self) -> Mapping[str, Key]:
        keys = self._inspecting() if self._cursor or not self.is_current else self._travelling()
        keys["z"] = Key("closer" if self._overview else "overview", self._zoom)
        keys |= self._panning()
        return keys | {"g": Key("places", self._list_places)} | self._tending()

    def _travelling(self) -> dict[str, Key]:
        keys = {key: Key("", f"/travel {way}") for key, way in _ways_from(self._focus).items()}
        keys["←↑↓→ 1-9"] = Key("travel", self._changed)  # only a hint
        if self._hex and (self._hex.dungeon or self._hex.feature == "dungeon"):
            name = quoted(self._hex.name) if self._hex.name else ""
            keys["enter"] = Key("go in", f"/dungeon {name}")
        return keys | {
            "c": Key("camp", "/camp"),
            "f": Key("forage", "/forage"),
            "x": Key("look", partial(self._point_at, self._focus)),
            "e": Key("explore", "/search"),
        }

    def _inspecting(self) -> dict[str, Key]:
        keys = {
            key: Key("", partial(self._point_at, self._focus.step(way)))
            for key, way in _ways_from(self._focus).items()
        }
        keys["←↑↓→ 1-9"] = Key("look", self._changed)  # only a hint
        if self._hex and self._focus != self._position.here and self.is_current:
            keys["enter"] = Key("go there", f"/travel to:{self._focus}")
        if self._cursor:
            keys["x"] = Key("stop looking", self.follow)
        return keys

    def _tending(self) -> dict[str, Key]:
        command = f"/hex {self._focus}"
        terrain = {"t": Key("terrain", f"{command} terrain:")}
        if self._hex is None:
            return terrain
        return {
            "r": Key("rename", f'{command} name:"'),
            "n": Key("note", f'{command} note:"'),
            **terrain,
            "i": Key("about", command),
        }

    def _words_beneath(self, signs: Sequence[Sign], width: int, height: int) -> list[Text]:
        """The going, or the cursor's hex, and as much of the legend as fits."""
        about = self._facts() if self._cursor else self._going()
        if about and not self._cursor:
            about.insert(0, line(("Today", "strong")))
        told = self._prose() if self._cursor else []
        lines = packed(about, width) + [each for text in told for each in wrap(text, width)]
        legend = legend_lines([sign for sign in signs if sign != drawing.PARTY], width)
        rule = [line(("─" * width, "rule"))] if len(lines) + len(legend) < height else []
        return under_map([*rule, *lines, *legend], width, height)

    def _words_beside(self, signs: Sequence[Sign], width: int, height: int) -> list[Text]:
        """The day, the hex and the legend, as a column."""
        _, heading = self.titles()
        head = [*packed(self._day(), width), line(), *wrap(line((heading, "heading")), width)]
        head += packed(self._facts(), width)
        legend = legend_lines(signs, width)
        if terrain := next((s for s in signs if s in drawing.TERRAIN_SIGNS.values()), None):
            filled = terrain._replace(text=terrain.text * 3, meaning="visited")
            legend += legend_lines([filled, terrain._replace(meaning="only seen")], width)
        return column_of(head, self._prose(), legend, width, height)

    def _going(self) -> list[Text]:
        """The weather and what is left of a crossing. The header and the party have the rest."""
        weather, course = self._position.weather, self._position.course
        items = [line((weather, "soft"))] if weather else []
        if course.heading and course.watches_needed:
            left = counted(course.watches_needed, "watch", "watches")
            items.append(line((f"{left} to go {DIRECTION_NAMES[course.heading]}", "accent")))
        return items

    def _day(self) -> list[Text]:
        today = self._position
        items = [line((f"{today.date}, {today.watch}", "strong")), *self._going()]
        if today.rations is not None:
            role = "soft" if today.rations else "no"
            items.append(line((counted(today.rations, "ration"), role)))
        if today.fatigue:
            items.append(line((f"fatigue {today.fatigue}", "bad")))
        return items

    def _facts(self) -> list[Text]:
        shown, facts = self._hex, []
        if shown is None:
            facts.append("not yet seen")
        else:
            if shown.name:  # without one, the terrain is in the title
                facts.append(shown.terrain)
            if going := TERRAINS.get(shown.terrain):
                facts.append(f"{going} going, {counted(WATCHES_FOR[going], 'watch', 'watches')}")
            if shown.feature:
                facts.append(drawing.feature_sign(shown).meaning)
            facts += [f"{way} {','.join(on)}" for way in WAYS if (on := sides(shown, way))]
        if self._cursor and self._cursor != self._position.here:
            facts.append(hexes_away(self._position.here, self._cursor))
            if shown:
                facts.append(f"visited day {shown.visited}" if shown.visited else "only seen")
        return [line((fact, "soft")) for fact in facts]

    def _prose(self) -> list[Text]:
        if self._hex is None:
            return []
        notes = [linked(note, "reading") for note in self._hex.notes]
        return [text for text in (linked(self._hex.text), *notes) if text]
