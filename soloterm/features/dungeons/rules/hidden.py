"""What a room hides: noticing traps and setting them off, and searching for secret doors."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from soloterm.features.dungeons.rules.model import SECRET, Exit, Room, Site, Thing, Trap
from soloterm.features.dungeons.rules.stocking import named, new_find
from soloterm.rules.characters.layout import modifier as score_modifier
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.source import Dice
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw

TRIGGERS_ON = 2
_NOTICES_ON, _FINDS_ON = 1, 2
_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_HIGHEST_NOTICE = 10  # a higher one is a game's own percentage, which says nothing about a d6
_HIGHEST_MODIFIER = 5
_DAMAGE = re.compile(r"\b(\d*d\d+(?:[+-]\d+)?|\d+) (?:damage|wounds?)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class TrapMeeting:
    """How a meeting with a trap went."""

    noticed_by: list[str]
    triggered: bool

    @property
    def outcomes(self) -> list[str]:
        return ["noticed"] if self.noticed_by else ["triggered"] if self.triggered else []


def new_trap(tables: Tables, dice: Dice) -> Trap:
    return Trap(*named(draw(tables, "solus/trap", dice).text, "Trap"))


def damage_of(trap: Trap) -> str | None:
    """The dice or number that the trap's table row gives, as in `d8 damage` or `1 Wound`."""
    found = _DAMAGE.search(trap.text)
    return found[1] if found else None


def hits_two(trap: Trap) -> bool:
    """Whether the trap's table row says that it hurts `the first two` in line."""
    return "the first two" in trap.text.lower()


def notice_modifier(hero: Sheet) -> int:
    """The sheet's `notice`, or else its `wis`, which may be a modifier (+2) or a score (14)."""
    if "notice" in hero.stats or not isinstance(hero.stats.get("wis"), int):
        notice = hero.number("notice")
        return notice if notice <= _HIGHEST_NOTICE else 0
    are_scores = any(hero.number(ability) > _HIGHEST_MODIFIER for ability in _ABILITIES)
    if are_scores or "wis" in hero.scores:
        return score_modifier(hero.number("wis"))
    return hero.number("wis")


def _in_six(usual: int, modifier: int) -> int:
    """A hero's chance in 6, which is never less than 1."""
    return min(6, max(1, usual + modifier))


def _who_succeeds(party: Mapping[str, int], usual: int, doing: str, dice: Dice) -> list[str]:
    """Roll a d6 for each hero. `party` gives each hero's modifier by name."""
    return [
        name for name in party if dice.roll(6, f"{name} {doing}") <= _in_six(usual, party[name])
    ]


def chance_noticed(modifiers: Iterable[int]) -> Fraction:
    """The chance that at least one hero notices."""
    return Fraction(1) - prod(Fraction(6 - _in_six(_NOTICES_ON, each), 6) for each in modifiers)


def meet_trap(party: Mapping[str, int], dice: Dice) -> TrapMeeting:
    """Roll for each hero to notice a trap, and if nobody does, for whether it goes off."""
    noticed_by = _who_succeeds(party, _NOTICES_ON, "to notice the trap", dice)
    return TrapMeeting(noticed_by, not noticed_by and dice.roll(6, "the trigger") <= TRIGGERS_ON)


def search(site: Site, room: Room, party: Mapping[str, int]) -> tuple[list[str], list[Exit]]:
    """Who searched well, and what they found.

    Every hero rolls even where there is no secret door, so that the rolls do not give one away.
    """
    finders = _who_succeeds(party, _FINDS_ON, "to search", site.dice)
    room.searched = True
    found = reveal_secrets(site, room) if finders else []
    site.atlas.save(room)
    return finders, found


def has_a_secret(room: Room) -> bool:
    return any(thing.id == SECRET for thing in room.things)


def uncover(site: Site, room: Room) -> Thing:
    """Replace the hint of an area's secret with the secret itself."""
    found = new_find(site, "secret", "clue", "Secret")
    room.things = [found if thing.id == SECRET else thing for thing in room.things]
    site.atlas.save(room)
    return found


def reveal_secrets(site: Site, room: Room) -> list[Exit]:
    """Give a room's secret doors the next exit numbers, on both of their sides."""
    found, room.secrets = room.secrets, []
    room.exits += found
    for way in found:
        if way.to:
            other = site.atlas.room(way.to)
            other.exits += [twin for twin in other.secrets if twin.at == way.at]
            other.secrets = [twin for twin in other.secrets if twin.at != way.at]
            site.atlas.save(other)
    return found
