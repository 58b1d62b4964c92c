"""Dungeons as the Map pane and the exports see them."""

from collections.abc import Iterator
from dataclasses import dataclass

from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.models import StoredAtlas
from soloterm.features.dungeons.rules import drawing
from soloterm.features.dungeons.rules.model import Dungeon, Room, contents, exit_list, title
from soloterm.rules.maps.canvas import Picture
from soloterm.rules.maps.geometry import Rect
from soloterm.rules.text import counted
from soloterm.store.campaign import Db
from soloterm.story.scenes.views import RECAP_LINES


@dataclass(frozen=True, slots=True)
class Surveyed:
    """A whole dungeon: every room, and a map of each level."""

    dungeon: Dungeon
    rooms: list[Room]

    def maps(self) -> dict[int, Picture]:
        levels = sorted({room.level for room in self.rooms})
        return {
            n: drawing.draw_level([room for room in self.rooms if room.level == n]) for n in levels
        }


def all_dungeons(db: Db) -> list[Surveyed]:
    """Those that the party has entered."""
    entered = (atlas for atlas in dungeons.every(db) if atlas.dungeon.size)
    return [Surveyed(atlas.dungeon, atlas.rooms()) for atlas in entered]


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """The current dungeon, and the party's room; or the entrance, once they have left."""

    dungeon: Dungeon
    room: Room
    deepest: int
    extent: Rect
    """The cells that the room's level takes up."""


def whereabouts(db: Db) -> Whereabouts | None:
    atlas = dungeons.current(db)
    if atlas is None:
        return None
    room = atlas.room(atlas.dungeon.here or 1)
    extent = drawing.cells_for(atlas.extent(room.level), room)
    return Whereabouts(atlas.dungeon, room, atlas.deepest(), extent)


def window(db: Db, level: int, view: Rect) -> tuple[Picture, list[Room]]:
    """What a viewport of cells shows of the current dungeon, and the rooms that may be in it."""
    atlas = dungeons.current(db)
    here = atlas.dungeon.here if atlas else None
    rooms = atlas.near(level, drawing.squares_in(view, atlas.room(here or 1))) if atlas else []
    return drawing.draw_view(rooms, view, here), rooms


def level_start(db: Db, level: int) -> tuple[Rect, Rect] | None:
    """The cells of the first room found on a level, and of the whole level."""
    atlas = dungeons.current(db)
    if atlas and (rooms := atlas.on_level(level)):
        return drawing.cells_of(rooms[0]), drawing.cells_for(atlas.extent(level), rooms[0])
    return None


def seeking(dungeon: Dungeon) -> str:
    """`seeking an object`, if the party is."""
    return dungeon.seek and f"seeking {'an' if dungeon.seek[0] in 'aeiou' else 'a'} {dungeon.seek}"


def summary(atlas: StoredAtlas) -> str:
    kept = atlas.dungeon
    if not kept.size:
        return " · ".join(filter(None, [kept.name, kept.story.theme, "not yet entered"]))
    parts = [kept.name, counted(kept.size, "room"), seeking(kept), "volatile" * kept.volatile]
    parts.append(kept.story.theme)
    return " · ".join(filter(None, [*parts, "fully explored" * (not atlas.any_unexplored())]))


@RECAP_LINES.add
def _in_the_recap(db: Db) -> Iterator[tuple[str, str]]:
    atlas = dungeons.current(db)
    if atlas and atlas.dungeon.here:
        room = atlas.room(atlas.dungeon.here)
        yield "Dungeon", summary(atlas)
        yield "Room", " ".join(f"{title(room)}. {contents(room)} Exits: {exit_list(room)}.".split())
