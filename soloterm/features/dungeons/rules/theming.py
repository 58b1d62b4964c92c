"""The rooms and dwellers that a dungeon's theme chooses. None of it takes a typed face."""

from collections.abc import Container
from dataclasses import replace

from soloterm.features.dungeons.rules.model import Room, Site
from soloterm.rules.appearing import Group, meet
from soloterm.rules.tables.model import Table, TableIndex
from soloterm.rules.tables.rolling import Drawn, draw, need

_FEWEST_TRIES = 5
"""How often a creature is rolled in search of a dweller. A long bestiary gets more tries."""
_NEARBY = 4
"""Rooms within this many squares of the map count as nearby."""


def world_table(site: Site, name: str) -> Table:
    """One of the tables of `data/dungeons/`, or the game's own version of it."""
    return need(site.tables, f"{site.world.folder}/{name}")


def _title(row: str) -> str:
    return row.partition(": ")[0]


def draw_row(site: Site, name: str, only: tuple[str, ...] = (), used: Container[str] = ()) -> Drawn:
    """Roll on such a table: among the rows that have one of these ids, if there are any.

    Rows whose titles are `used` are left out, unless no other is left.
    """
    table = world_table(site, name)
    fitting = [row for row in table.rows if row.id in only] or list(table.rows)
    fitting = [row for row in fitting if _title(row.text) not in used] or fitting
    if len(fitting) < len(table.rows):
        rows = tuple(replace(row, min=n, max=n) for n, row in enumerate(fitting, 1))
        part = "-".join([*only[:1], str(len(rows))])
        table = replace(table, id=f"{table.id}/{part}", dice=f"d{len(rows)}", rows=rows)
    return draw(TableIndex([table], site.tables), table.id, site.dice.unseen())


def chooses_rooms(site: Site, table_id: str) -> bool:
    """Whether the theme may overrule this table of rooms. It never overrules a stand-in."""
    return bool(site.dungeon.story.theme) and table_id not in site.world.replaced


def fitting_room(site: Site, room: Room, rolled: str, kind: str = "") -> str:
    """The row that was rolled if it suits the theme, or else a room of the theme's own.

    The theme avoids the names of the rooms nearby.
    """
    used = {each.name for each in site.atlas.near(room.level, room.floor.grown(_NEARBY))}
    is_a_repeat = _title(rolled) in used and not site.dice.is_the_players
    if _title(rolled) in site.world.rooms_that_fit and not is_a_repeat:
        return rolled
    return draw_row(site, f"{site.dungeon.story.theme}-room", (kind,) if kind else (), used).text


def dwellers(site: Site, depth: int, label: str, at_home: bool = True) -> Group:
    """Creatures that suit the depth. Most are the theme's, and those `at_home` are busy."""

    def some() -> Group:
        return meet(site.monsters, depth, site.heroes, site.tables, site.dice, label)

    theme = site.dungeon.story.theme
    if not theme or site.tables.get(f"Level {depth} monsters"):
        return some()
    natives = {row.id for row in world_table(site, f"{theme}-dweller").rows}
    for _ in range(max(_FEWEST_TRIES, len(site.monsters) // 4)):
        met = some()
        if (key := met.name.lower().replace(" ", "-")) in natives:
            doing = at_home and draw_row(site, f"{theme}-dweller", (key,)).text
            return replace(met, text=f"{met.text}, {doing}") if doing else met
    return met
