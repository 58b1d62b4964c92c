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
rolls anything. In this campaign, a new dungeon is made of {play.setting("dungeons")}. See /help \
areas and /help solus-rooms.

# Themes and rumours
A theme chooses fitting rooms and dwellers. A name such as Crow Barrow suggests one, or you can \
give it: /dungeon Greyhold theme:fort. The themes are {", ".join(themes.names())} and none. If a \
rumour led you to the dungeon, what it promised lies a few rooms in. When you have found it, \
soloterm offers to close the rumour's thread.

# Turning back
/leave takes you all the way out from any room. It is the first offer when the party is hurt, has \
no light or is laden with treasure.

# The map
{legend}

# Wandering monsters
Wandering monsters are {play.setting("wandering")} in this campaign, and /set wandering changes \
that. When they are on, there is a 1-in-6 chance of one on every third move or search, and a \
2-in-6 chance after a fight or a forced door. /wander makes a check now. You can also meet your \
saved foes that have an hd. If you have a table called Level 2 monsters, it is used on level 2, \
and so on.

# Traps
/trap rolls a d6 for each hero who is up. Each has a 1-in-6 chance to notice the trap. The \
notice: on their sheet, or else their wis:, can raise that chance but never lowers it. If nobody \
notices, there is a 2-in-6 chance that the trap goes off. Once you have rolled for a trap or \
passed it, the party knows where it is.

{sections(play, "solus", "trap")}

/search looks for secret doors, and for an area's secret. Each hero has a 2-in-6 chance, which \
their notice: or wis: changes, but never to less than 1-in-6.

# Restocking
A room is cleared when you loot it, leave its monsters beaten, or type /clear. Each time that you \
have been away, /restock can roll for what has moved into each cleared room. You find out when \
you enter it. In a volatile place or after a long absence, soloterm rolls twice and keeps the \
lower roll, so a room refills 64% of the time instead of 40%.

{sections(play, "solus", "restock")}"""


@topic("treasure")
def _treasure(play: Play) -> str:
    """Loot, the purse, XP, levels and torches."""
    return f"""\
/loot takes a room's treasure and tools. Its coin goes into the purse, which is the counter \
called {purse.coin(play)}, and its items into the packs. Each hoard has 3d6 × \
{settings.preset(play.db).coins_per_pip} in coin, times the level of the dungeon. The hoard that \
a rumour promised has that much for each hero.

Once you are outside, /share divides XP among the living heroes. The party earns 1 XP for each \
gold looted, and 25 for each Hit Die of the foes that it beat. A hero needs 800 to 1,200 XP for \
level 2, depending on their class, and twice as much for each level after that. A /funeral is \
paid from the purse.

After /count torches 6, or /gear NAME torches 6, a torch burns out every 6 moves.

These numbers are soloterm's own, and not from a rulebook."""


@topic("areas")
def _areas(play: Play) -> str:
    """How a One Page dungeon is rolled, an area at a time."""
    return f"""\
soloterm rolls five d6 for each new area, on the tables below. The first area has no roll for \
exits. It always has three, and one of them is the way out.

You can seek a location, an encounter or an object. When that table rolls a 6, another d6 is \
rolled, and on 4 or more you find your goal. A 6 for exits then brings one more d6, and on 4 or \
more there is a way out. soloterm adds the names and descriptions, and one rule: if you run out \
of unexplored exits before you find the goal, a hidden passage turns up.

{sections(play, "one-page", "location", "encounter", "object", "special", "exits")}"""


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide | Lead]:
    atlas = models.current(play.db)
    if atlas and atlas.dungeon.here:
        commands = ["/go", "/back", "/search", "/loot", "/room", "/map", "/trap", "/leave"]
        yield Lead([*commands, "/set wandering", "delving"], Rank.UNDER_WAY)
