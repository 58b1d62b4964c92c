"""Rumours of dungeons. Each names a place, promises something in it, and opens a thread."""

import re
from dataclasses import dataclass

from soloterm.engine.play import Play
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons import themes
from soloterm.features.dungeons.models import StoredAtlas
from soloterm.features.dungeons.rules import promises
from soloterm.features.dungeons.rules.model import Promise, Story
from soloterm.rules.tables.rolling import draw
from soloterm.rules.text import MAX_NAME, shorten, unmarked
from soloterm.store.models import lists, settings
from soloterm.store.models.lists import Element, Thread

ROOMS_BEFORE_THE_PROMISE = range(5, 10)
_TRIES_FOR_A_NEW_NAME = 20


@dataclass(frozen=True)
class Rumour:
    """`text` is what people say of the dungeon called `place`, and `goal` names its thread."""

    place: str
    theme: str
    text: str
    goal: str
    promise: Promise


def invent(play: Play, place: str = "") -> Rumour:
    """Roll a rumour of a new dungeon, or of the one that is named. Nothing is kept yet."""
    game = settings.preset(play.db).id
    known = dungeons.named(play.db, place) if place else None
    theme = (known and known.dungeon.story.theme) or themes.suggested_by(place)
    stories = [atlas.dungeon.story for atlas in dungeons.every(play.db)]
    if theme not in themes.names():
        used = [story.theme for story in stories]
        fewest = min(map(used.count, themes.names()))
        theme = play.dice.pick([each for each in themes.names() if used.count(each) == fewest])
    place = place or _new_name(play, f"{themes.folder_for(game)}/{theme}-name")
    written = themes.promises(game, theme)
    told = {story.promise.kind for story in stories if story.promise and story.theme == theme}
    fields = play.dice.pick([each for each in written if each["kind"] not in told] or written)
    name = fields.get("name", "")
    if fields["kind"] == "person":
        name = _new_name(play, "soloterm/name")

    def filled(key: str) -> str:
        words = {"NAME": name, "PLACE": re.sub("^The ", "the ", place)}
        text = re.sub("NAME|PLACE", lambda found: words[found[0]], fields[key])
        return re.sub(r"(^|\. )the ", r"\1The ", text)

    promise = Promise(
        fields["kind"], filled("found"), name, fields.get("worth", 0), fields.get("foe", "")
    )
    return Rumour(place, theme, filled("rumour"), shorten(filled("goal"), MAX_NAME), promise)


def _new_name(play: Play, table_id: str) -> str:
    """A name that no dungeon or element has. When the table runs out, a number tells it apart."""
    name = ""
    for _ in range(_TRIES_FOR_A_NEW_NAME):
        rolled = draw(play.tables, table_id, play.dice.unseen()).text
        name = shorten(" ".join(unmarked(rolled).split()), MAX_NAME // 2)
        if not _is_taken(play, name):
            return name
    number = 2
    while _is_taken(play, f"{name} {number}"):
        number += 1
    return f"{name} {number}"


def _is_taken(play: Play, name: str) -> bool:
    return bool(dungeons.named(play.db, name) or lists.named(play.db, Element, name))


def foretell(play: Play, rumour: Rumour) -> StoredAtlas:
    """Open the rumour's thread, and put its promise in its dungeon, which is made if it is new."""
    atlas = dungeons.named(play.db, rumour.place)
    atlas = atlas or dungeons.add(play.db, rumour.place, play.setting("dungeons"))
    due = atlas.dungeon.size + play.dice.pick(ROOMS_BEFORE_THE_PROMISE) + 1
    atlas.dungeon.story = Story(rumour.theme, promise=rumour.promise, due=due)
    atlas.tie_to(play.bring_in(Thread, rumour.goal))
    atlas.keep()
    return atlas


def open_leads(play: Play) -> list[StoredAtlas]:
    """The dungeons whose thread is open, and whose promise the party has yet to reach."""
    rumoured = dungeons.with_open_threads(play.db)
    return [atlas for atlas in rumoured if not promises.is_met(atlas.dungeon.story, atlas)]


def person_found(play: Play) -> Element | None:
    """Whoever a rumour sent the party to find in its latest dungeon, if they have been freed."""
    atlas = dungeons.current(play.db)
    promise = atlas.dungeon.story.promise if atlas else None
    if not (atlas and promise and promise.kind == "person"):
        return None
    is_free = promises.is_met(atlas.dungeon.story, atlas)
    return lists.named(play.db, Element, promise.name) if is_free else None


def promised_treasures(play: Play) -> set[str]:
    """The names of the treasures that rumours have sent the party to fetch."""
    promised = (atlas.dungeon.story.promise for atlas in dungeons.every(play.db))
    return {each.name for each in promised if each and each.kind == "treasure"}
