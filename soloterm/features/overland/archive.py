"""Regions in the JSON export and in `soloterm check`."""

from typing import Any

from soloterm.archive.dump import FEATURE_DATA, FeatureData
from soloterm.features.overland import models as regions
from soloterm.features.overland.rules.charts import EXIT, kinds
from soloterm.features.overland.rules.hexes import FEATURES, TERRAINS, Hex
from soloterm.features.overland.views import chart_of
from soloterm.rules.errors import Refusal
from soloterm.store.campaign import Db


@FEATURE_DATA.add
class RegionData(FeatureData):
    tables = ("hex", "region")

    def summary(self, db: Db) -> dict[str, Any]:
        return {"regions": [_region(db, each) for each in regions.every(db)]}

    def check(self, db: Db) -> None:
        for region in regions.every(db):
            hexes, kind = region.hexes(), kinds().get(region.row.kind)
            if region.here not in hexes:
                raise Refusal(f"{region.name} is missing the hex that the party is in")
            for each in hexes.values():
                unknown = {each.terrain, *each.land} - set([kind.ground] if kind else TERRAINS)
                if unknown or each.feature not in ("", EXIT, *(kind.signs if kind else FEATURES)):
                    where = f"hex {each.at} of {region.name}"
                    raise Refusal(f"{where} has an unknown terrain or feature")


def _region(db: Db, region: regions.StoredRegion) -> dict[str, Any]:
    hexes = [_hex(each) for _, each in sorted(region.hexes().items())]
    kind = "land" if region.is_land else "sector"
    whole = {"name": region.name, "kind": kind, "here": list(region.here), "hexes": hexes}
    if region.is_land:
        return whole
    chart = chart_of(db, region)
    for each, (_, site) in zip(hexes, sorted(chart.sites.items()), strict=True):
        each |= {chart.kind.body: site.body or None, "star": site.star or None}
        each |= {"beyond": site.beyond or None}
    passages = [[list(one), list(other)] for one, other in chart.passages]
    return whole | {"region": chart.zone, "trouble": chart.trouble, "passages": passages}


def _hex(each: Hex) -> dict[str, Any]:
    return {
        "q": each.at.q,
        "r": each.at.r,
        "terrain": each.terrain,
        "feature": each.feature or None,
        "visited": bool(each.visited),
        "name": each.name,
        "text": each.text,
        "notes": each.notes,
        "roads": each.roads,
        "trails": each.trails,
        "rivers": each.rivers,
    }
