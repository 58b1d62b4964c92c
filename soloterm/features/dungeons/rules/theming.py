"""The rooms and dwellers that a dungeon's theme chooses. None of it takes a typed face."""

from dataclasses import replace

from soloterm.features.dungeons.rules.model import Site
from soloterm.rules.appearing import Group, meet
from soloterm.rules.tables.model import Table, TableIndex
from soloterm.rules.tables.rolling import Drawn, draw, need

_FEWEST_TRIES = 5
"""How often a creature is rolled in search of a dweller. A long bestiary gets more tries."""


def world_table(site: Site, name: str) -> Table:
    """One of the tables of `data/dungeons/`, or the game's own version of it."""
    return need(site.tables, f"{site.world.folder}/{name}")


def draw_row(site: Site, name: str, only: tuple[str, ...] = ()) -> Drawn:
    """Roll on such a table: among the rows that have one of these ids, if there are any."""
    table = world_table(site, name)
    if fitting := [row for row in table.rows if row.id in only]:
        rows = tuple(replace(row, min=n, max=n) for n, row in enumerate(fitting, 1))
        table = replace(table, id=f"{table.id}/{only[0]}", dice=f"d{len(rows)}", rows=rows)
    return draw(TableIndex([table], site.tables), table.id, site.dice.unseen())


def chooses_rooms(site: Site, table_id: str) -> bool:
    """Whether the theme may overrule this table of rooms. It never overrules a stand-in."""
    return bool(site.dungeon.story.theme) and table_id not in site.world.replaced


def fitting_room(site: Site, rolled: str, kind: str = "") -> str:
    """The row that was rolled if it suits the theme, or else a room of the theme's own."""
    if rolled.partition(": ")[0] in site.world.rooms_that_fit:
        return rolled
    return draw_row(site, f"{site.dungeon.story.theme}-room", (kind,) if kind else ()).text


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
