"""Tracks, assets, legacies and credits in the JSON export, and tracks in `soloterm check`."""

import json
from typing import Any

from soloterm.archive.dump import FEATURE_DATA, FeatureData
from soloterm.features.ironsworn import views
from soloterm.features.ironsworn.models import books
from soloterm.features.ironsworn.models.tracks import RankedTrack
from soloterm.features.ironsworn.rules.progress import FULL, is_a_rank
from soloterm.rules.errors import Refusal
from soloterm.store import named_rows
from soloterm.store.campaign import Db


@FEATURE_DATA.add
class IronswornData(FeatureData):
    after = "counters"
    tables = ("track",)

    def summary(self, db: Db) -> dict[str, Any]:
        tracks = [
            {"name": t.name, "rank": t.rank, "ticks": t.ticks, "kind": t.kind, "status": t.status}
            for t in views.all_tracks(db)
        ]
        return {"tracks": tracks, "credits": books.in_use(db).credits}

    def hero(self, db: Db, name: str) -> dict[str, Any]:
        found = views.legacies(db, name) if views.has_ironsworn_sheets(db) else []
        return {
            "assets": list(map(_card, views.cards(db, name))),
            "legacies": {legacy.name: legacy.ticks for legacy in found},
        }

    def check(self, db: Db) -> None:
        for track in named_rows.every(db, RankedTrack):
            is_sound = (
                (not track.rank or is_a_rank(track.rank))
                and track.status in ("open", "closed")
                and 0 <= track.ticks <= FULL
                and track.cleared >= 0
                and isinstance(json.loads(track.about), dict)
            )
            if not is_sound:
                raise Refusal(f"the track {track.name} has no such rank, status or progress")


def _card(card: views.CardView) -> dict[str, Any]:
    return {
        "name": card.name,
        "given_name": card.given_name,
        "abilities": list(card.abilities),
        "meters": {meter.key: meter.value for meter in card.meters},
        "options": dict(card.options),
        "ticked": list(card.ticked),
    }
