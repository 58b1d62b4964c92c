"""The help pages on dungeons."""

from collections.abc import Iterator

from soloterm.engine.help_pages import table_section
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import topic
from soloterm.engine.relevance import RELEVANCE, Hide, Lead
from soloterm.features.dungeons import models, themes
from soloterm.features.dungeons.rules.drawing import LEGEND
from soloterm.store.models import settings
from soloterm.story.party.commands import purse


def sections(play: Play, source: str, *names: str) -> str:
    return "\n\n".join(table_section(play, f"{source}/{name}") for name in names)


@topic("delving")
def _delving(play: Play) -> str:
    """Exploring dungeons: moving, the map's signs, traps and restocking."""
    legend = "\n".join(f"{sign.text:>5}  {sign.meaning}" for sign in LEGEND)
    return f"""\
/dungeon NAME starts a dungeon or returns to one. /go takes an exit, and only an unexplored exit \
rolls anything. A new dungeon here is made of {play.setting("dungeons")}; see /help areas and \
/help solus-rooms.

# Themes and rumours
A theme chooses fitting rooms and dwellers. A name such as Crow Barrow suggests one, or you can \
give it: /dungeon Greyhold theme:fort. The themes are {", ".join(themes.names())} and none. A \
rumour's dungeon holds what the rumour promised, some rooms in. When you have it, you are offered \
the closing of its thread.

# Turning back
/leave takes you all the way out from any room. It is the first offer when the party is hurt, has \
no light or is laden with treasure.

# The map
{legend}

# Wandering monsters
Here they are {play.setting("wandering")}; /set wandering changes that. One comes on 1-in-6 every \
third move or search, and on 2-in-6 after a fight or a forced door. /wander checks by hand. Saved \
foes with hd are met too, and a table of yours called Level 2 monsters stocks that level.

# Traps
/trap rolls a d6 for each hero who is up. They notice on 1-in-6, changed by notice: on their sheet \
or else by wis:, but never less. If nobody does, contact sets it off on 2-in-6. Once you have \
rolled for it or passed through, it is known for good.

{sections(play, "solus", "trap")}

/search looks for secret doors, and for an area's secret: 2-in-6 for each hero, \
changed in the same way.

A room is cleared when you loot it or leave its monsters beaten, or by /clear. Once for each \
absence, /restock rolls for each cleared room, and you find out on entering it. In a volatile \
place or after a long absence, roll two and keep the lower: a room then refills 64% of the time, \
not 40%.

{sections(play, "solus", "restock")}"""


@topic("treasure")
def _treasure(play: Play) -> str:
    """Loot, the purse, XP, levels and torches."""
    return f"""\
/loot takes a room's treasure and tools. Its coin goes into the purse, which is the counter called \
{purse.coin(play)}, and its items into the packs. Each hoard has \
3d6 × {settings.preset(play.db).coins_per_pip} in coin, times the level of the dungeon. The hoard \
that lies with a rumour's promise has that much for each hero.

Once outside, /share divides XP among the living: 1 for each gold looted, and 25 for each Hit Die \
beaten. Second level takes 800 to 1,200 XP, by class, and that doubles with each level. A \
/funeral is paid from the purse.

After /count torches 6, or /gear NAME torches 6, a torch burns out every 6 moves.

All these figures are ours."""


@topic("areas")
def _areas(play: Play) -> str:
    """The One Page dungeon: five d6 to an area."""
    return f"""\
Each new area is five d6, in the order below. The first skips the exits die: it has three exits, \
one of them the way out.

When you seek a location, an encounter or an object, a 6 in that column earns the goal d6, and 4+ \
finds it. A 6 for exits then earns a d6 for a way out, on 4+. Ours: if the last unexplored exit \
closes with the goal unfound, a hidden passage turns up. Names and descriptions are ours too.

{sections(play, "one-page", "location", "encounter", "object", "special", "exits")}"""


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide | Lead]:
    atlas = models.current(play.db)
    if atlas and atlas.dungeon.here:
        commands = ["/go", "/back", "/search", "/loot", "/room", "/map", "/trap", "/leave"]
        yield Lead([*commands, "/set wandering", "delving"], Rank.UNDER_WAY)
