"""Which town the party is in or is bound for, with a map of the land or without one."""

from dataclasses import dataclass

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer
from soloterm.features.dungeons.models import StoredAtlas
from soloterm.rules.features import Hook
from soloterm.rules.names import quoted
from soloterm.store.models import lists
from soloterm.store.models.fights import Party
from soloterm.store.models.lists import Element
from soloterm.store.models.state import State
from soloterm.story.fights.commands.foes import surroundings


@dataclass(frozen=True)
class Stay:
    """The uid of the town that the party last came to, and whether it has delved since."""

    town: str
    has_delved: bool = False
    has_left: bool = False
    """The party has gone elsewhere with /leave, which only a campaign with no map needs."""


STAY = State("stay", Stay, passing=True)


def last_town(play: Play) -> Element | None:
    stay = STAY.get(play.db)
    found = lists.with_uid(play.db, stay.town) if stay else None
    return found if isinstance(found, Element) else None


def has_delved(play: Play) -> bool:
    stay = STAY.get(play.db)
    return bool(stay and stay.has_delved)


class Ground:
    """What lies between towns and dungeons. With no map, each is one line away from any other."""

    is_mapped = False

    def __init__(self, play: Play) -> None:
        self.play = play

    def settlement(self) -> Element | None:
        """The settlement in which the party stands."""
        stay = STAY.get(self.play.db)
        return None if stay and (stay.has_delved or stay.has_left) else last_town(self.play)

    def has_set_out(self) -> bool:
        """Whether the party has begun a journey, though it has yet to get beyond the town."""
        return False

    def way_to_town(self, name: str) -> list[Offer]:
        """The journey to the town of this name, or to the nearest. A new town needs none."""
        return []

    def found(self, town: Element) -> None:
        """Make the party's place the site of this town."""

    def unheard_of_dungeon(self) -> str:
        """The name of a dungeon nearby that the party has neither entered nor heard of."""
        return ""

    def place(self, atlas: StoredAtlas) -> str:
        """Give a rumoured dungeon a site, and say where it lies."""
        return ""

    def way_to_dungeon(self, atlas: StoredAtlas) -> list[Offer]:
        name = atlas.dungeon.name
        label = f"go back to {name}" if atlas.dungeon.size else f"set out for {name}"
        return [Offer(f"/dungeon {quoted(name)}", label)]

    def after_a_night_indoors(self) -> None:
        """The party has slept under a roof."""


GROUNDS: Hook[type[Ground]] = Hook("commands")
"""A feature that maps the land adds a subclass."""


def ground(play: Play) -> Ground:
    mapped = (kind(play) for kind in GROUNDS.of(play.features))
    return next((each for each in mapped if each.is_mapped), Ground(play))


def not_at_large(play: Play) -> str | None:
    """Why the party cannot go about its business, if it is in a fight or a dungeon."""
    if Party.of(play.db).fight.live:
        return "You are in a fight. End it with /endfight."
    inside = surroundings(play).name
    return f"You are inside {inside}. /leave takes you out." if inside else None


def town_here(play: Play) -> Element | None:
    """The town that the party has come to with /town, and is still in."""
    if not_at_large(play) or has_delved(play):
        return None
    here, last = ground(play).settlement(), last_town(play)
    return here if here and last and here.uid == last.uid else None
