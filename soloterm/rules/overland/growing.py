"""How the land grows around the party, after One Page Solo Engine 1.6."""

from collections.abc import Mapping

from soloterm.rules.dice.source import Dice
from soloterm.rules.overland.hexes import At
from soloterm.rules.overland.model import Hex
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw

_RARITIES = ("common", "uncommon", "rare")


def neighbours_found(here: Hex, known: Mapping[At, Hex], dice: Dice, tables: Tables) -> list[Hex]:
    """Roll the terrain and contents of each unknown neighbour, clockwise from north."""
    found = []
    for at in here.at.neighbours().values():
        if at not in known:
            rarity = draw(tables, "one-page-1.6/hex-terrain", dice).id
            terrain = dict(zip(_RARITIES, here.land, strict=False)).get(rarity, here.terrain)
            has_feature = draw(tables, "one-page-1.6/hex-contents", dice).id == "feature"
            feature = draw(tables, "one-page-1.6/hex-features", dice).id if has_feature else ""
            found.append(Hex(at, terrain, feature, land=here.land))
    return found
