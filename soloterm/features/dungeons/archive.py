"""Dungeons in the JSON export and in `soloterm check`."""

from typing import Any

from soloterm.archive.dump import FEATURE_DATA, FeatureData
from soloterm.features.dungeons.models import every
from soloterm.features.dungeons.rules.model import Story
from soloterm.features.dungeons.views import Surveyed, all_dungeons
from soloterm.rules.errors import Refusal
from soloterm.rules.maps.geometry import COMPASS
from soloterm.store.campaign import Db


@FEATURE_DATA.add
class DungeonData(FeatureData):
    after = "fight"
    tables = ("dungeon",)

    def summary(self, db: Db) -> dict[str, Any]:
        heard_of = (atlas.dungeon for atlas in every(db) if not atlas.dungeon.size)
        return {
            "dungeons": list(map(_dungeon, all_dungeons(db))),
            "rumoured_dungeons": [{"name": each.name, **_story(each.story)} for each in heard_of],
        }

    def check(self, db: Db) -> None:
        for surveyed in all_dungeons(db):
            numbers = {room.number for room in surveyed.rooms}
            named = {way.to for room in surveyed.rooms for way in room.exits}
            if {1, surveyed.dungeon.here, *surveyed.dungeon.trail, *named} - {None, *numbers}:
                raise Refusal(f"{surveyed.dungeon.name} is missing a room")
            doors = (way for room in surveyed.rooms for way in room.exits if way.at)
            if any(way.direction not in COMPASS for way in doors):
                raise Refusal(f"{surveyed.dungeon.name} has a door that faces no direction")


def _dungeon(surveyed: Surveyed) -> dict[str, Any]:
    rooms = [
        {
            "number": room.number,
            "name": room.name,
            "level": room.level,
            "text": room.text or " ".join(t.text for t in room.things if t.kind == "special"),
            "notes": room.notes,
            "cleared": room.cleared,
            "exits": [{"to": w.to, "direction": w.direction, "out": w.out} for w in room.exits],
        }
        for room in surveyed.rooms
    ]
    kept = surveyed.dungeon
    return {"name": kept.name, "here": kept.here, "rooms": rooms, **_story(kept.story)}


def _story(story: Story) -> dict[str, Any]:
    """What the party has not yet seen of a promise is left out."""
    promise = story.promise and {
        "kind": story.promise.kind,
        "name": story.promise.name,
        "room": story.room or None,
    }
    return {"theme": story.theme, "promise": promise}
