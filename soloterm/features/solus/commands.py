"""Binding wounds after an old-school fight, and the help on dungeons of rooms."""

from collections.abc import Iterator

from soloterm.engine.play import Play
from soloterm.engine.registry import action, topic
from soloterm.engine.relevance import RELEVANCE, Hide
from soloterm.engine.reply import Reply
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.commands.help import sections
from soloterm.features.solus import fight_system as old_school
from soloterm.features.solus import spells, weapons  # noqa: F401 - they declare commands
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import tell
from soloterm.story.party.commands.lookup import party_of
from soloterm.story.party.commands.party import OneHero


@action("bind", example="/bind Brand")
def bind(play: Play, args: OneHero) -> Reply:
    """Heroic mode: bind a hero's wounds, once after a fight, for up to 2 of the HP lost in it."""
    party, report = party_of(play), Report()
    if party.fight.live:
        raise Refusal("Wounds are bound after the fight. End it with /endfight.")
    old_school.bind(lookup.hero(party, args.name), report)
    return tell(play, party, report)


@topic("solus-rooms")
def _rooms(play: Play) -> str:
    """The Solus dungeon: rooms and corridors in 10-foot squares."""
    return f"""\
The dice for each table come from Solus. The rows, the chance of a door and the way a room grows \
are soloterm's own.

A room is d6 by d6 squares, and a 6 adds another d6 to that side. soloterm then rolls 2d6 for the \
number of doors, 2d6 for the contents, d66 for a feature, and 2d6 for each door's type. Last, it \
rolls any special, trap or treasure. /table has the features, specials and treasure.

A corridor is 3d6 squares long, and each square has a 1-in-6 chance of a door. If two of the \
three dice match, it has a side branch. If all three match, it has stairs or a special. A room or \
corridor that does not fit on the map is made smaller, or is joined to the one in its way.

{sections(play, "solus", "door-count", "contents", "door", "behind-room", "behind-corridor")}

{sections(play, "solus", "triple")}"""


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide]:
    if play.setting("fights") != "old-school":
        yield Hide(["/bind", "/set heroic"])
    if play.setting("dungeons") == "rooms":
        yield Hide(["areas"])
    if play.setting("dungeons") != "rooms" or not dungeons.current(play.db):
        yield Hide(["solus-rooms"])
