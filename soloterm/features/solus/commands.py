"""Turning undead, binding wounds after an old-school fight, and the help on dungeons of rooms."""

import re
from collections.abc import Iterator
from typing import Annotated

from soloterm.engine import parser
from soloterm.engine.arguments import Args, Option
from soloterm.engine.play import Play
from soloterm.engine.registry import Call, action, shorthand, topic
from soloterm.engine.relevance import RELEVANCE, Hide
from soloterm.engine.reply import Reply
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.commands.help import sections
from soloterm.features.solus import fight_system as old_school
from soloterm.features.solus import spells, turning, weapons  # noqa: F401 - they declare commands
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant
from soloterm.rules.names import name_key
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


class RepelArgs(Args):
    by: Annotated[str, Option("HERO", lookup.hero_names)] = ""


def _no_old_school_fight(play: Play) -> str | None:
    if not spells.is_old_school(play):
        return "Only old-school fights have this rule."
    return lookup.no_fight(play)


def _cleric(play: Play, args: RepelArgs) -> Combatant:
    fight = party_of(play).fight
    return turning.who_turns(fight, lookup.combatant(fight, args.by) if args.by else None)


def _preview_repel(play: Play, args: RepelArgs) -> str:
    cleric = _cleric(play, args)
    return f"{cleric.name} turns the undead · {turning.needs(party_of(play).fight, cleric)}"


@action(
    "repel",
    search="turn undead cleric holy symbol",
    example="/repel by:Brand",
    rolls=True,
    unavailable=_no_old_school_fight,
    preview=_preview_repel,
)
def repel(play: Play, args: RepelArgs) -> Reply:
    """Have a cleric turn the undead, in place of an attack. /turn undead does the same.

    Each cleric may try once in a fight. /help old-school gives the numbers.
    """
    party, report = party_of(play), Report()
    turning.turn(party.fight, _cleric(play, args), play.dice, report)
    return tell(play, party, report, rolled=True)


@shorthand
def _turn_undead(play: Play, line: str) -> Call | None:
    """`/turn undead` and `/turn the zombies` are `/repel`."""
    found = re.fullmatch(r"(?i)/turn (?:the )?(\w+)( by:.+| \[.+)?", line)
    if not (found and spells.is_old_school(play)):
        return None
    is_undead = name_key(found[1]) == "undead" or turning.rank_by_name(found[1])
    return parser.read(play, f"/repel{found[2] or ''}") if is_undead else None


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
        yield Hide(["/bind", "/repel", "/set heroic"])
    if play.setting("dungeons") == "rooms":
        yield Hide(["areas"])
    if play.setting("dungeons") != "rooms" or not dungeons.current(play.db):
        yield Hide(["solus-rooms"])
