"""`/map` on the open land."""

from soloterm.actions.reply import Reply, ShowMap
from soloterm.rules.overland.drawing import draw_region
from soloterm.store.models.regions import StoredRegion

_REACH = 4
"""The hexes on each side of the party that fit on 80 columns, for a reply that is printed."""


def land_map(region: StoredRegion) -> Reply:
    picture = draw_region(region.around(region.here, _REACH), region.here)
    return Reply(picture.captioned(region.name), show=ShowMap(None))
