"""What waits in a room: monsters, treasure, the goal, and what moves in after it is cleared."""

from collections.abc import Iterable
from dataclasses import dataclass

from soloterm.features.dungeons.rules import theming
from soloterm.features.dungeons.rules.model import Room, Site, Thing
from soloterm.rules.dice.source import Dice
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import Drawn, draw, need, read
from soloterm.rules.text import shorten

COIN_DICE = 3
_LONGEST_ITEM = 60


@dataclass(frozen=True, slots=True)
class Loot:
    """What one room gave up: loose coins, the worth of its valuables, and things to carry."""

    coins: int
    valuables: int
    items: list[Thing]

    @property
    def gold(self) -> int:
        return self.coins + self.valuables


def new_hoard(tables: Tables, table_id: str, dice: Dice) -> Thing:
    """Roll a treasure. A row that gives neither `gold` nor `item` is carried under its words."""
    drawn = draw(tables, table_id, dice)
    rows = need(tables, table_id).matching(drawn.total)
    hoard = Thing("treasure", f"Treasure: {drawn.text}")
    for row in rows[:1]:
        hoard.gold, hoard.worth, hoard.is_useful = row.gold, row.worth, row.useful
        hoard.item = row.item or ("" if row.gold else shorten(drawn.text, _LONGEST_ITEM))
    return hoard


def new_find(site: Site, name: str, kind: str, label: str) -> Thing:
    """Roll a tool, a rarity or a secret. `kind` is what it is, unless its row has gold."""
    drawn = theming.draw_row(site, f"found-{name}")
    found = Thing(kind, f"{label}: {drawn.text}")
    for row in theming.world_table(site, f"found-{name}").matching(drawn.total)[:1]:
        found.kind, found.gold = "treasure" if row.gold else kind, row.gold
        found.worth, found.is_useful = row.worth, row.useful
        found.item = row.item or ("" if kind == "clue" else shorten(drawn.text, _LONGEST_ITEM))
    return found


def monsters_in(room: Room | None) -> list[Thing]:
    """A room's monsters that have not been beaten."""
    things = room.things if room else []
    return [thing for thing in things if thing.kind == "monster" and thing.met != "beaten"]


def threats_in(room: Room) -> list[Thing]:
    """A room's monsters that are not known to be peaceful."""
    return [each for each in monsters_in(room) if each.met != "peaceful"]


def takeable(room: Room) -> list[Thing]:
    """A room's hoards and tools."""
    return [thing for thing in room.things if thing.kind == "treasure" or thing.item]


def hoards_in(room: Room) -> list[Thing]:
    return [thing for thing in room.things if thing.kind == "treasure"]


def keepers_in(room: Room) -> list[Thing]:
    """The monsters that are peaceful only as long as the room's hoard is left alone."""
    return [each for each in monsters_in(room) if each.met == "peaceful" and hoards_in(room)]


def take_loot(room: Room, dice: Dice, per_pip: int) -> Loot:
    """Take the hoards and tools. Each hoard has its d6s × `per_pip` × the level, in coin."""
    hoards, taken = hoards_in(room), takeable(room)
    pips = sum(dice.roll(6, "the coins") * each.count for each in hoards for _ in range(COIN_DICE))
    room.things = [thing for thing in room.things if thing not in taken]
    room.times_looted += 1
    return Loot(
        coins=pips * per_pip * max(1, room.level),
        valuables=sum(hoard.gold for hoard in hoards),
        items=[thing for thing in taken if thing.item],
    )


GOAL_FOUND_ON = 4

LONG_ABSENCE = 7
"""After this many days away, restocking takes the lower of two d20. The figure is ours."""


def named(text: str, otherwise: str) -> tuple[str, str]:
    """Split a row such as `Chapel: The idol…` into a name and the rest."""
    name, colon, rest = text.partition(": ")
    return (name, rest) if colon and len(name) <= 40 else (otherwise, text)


def contents_of(drawn: Drawn) -> list[str]:
    """The outcome ids of a contents or restocking row."""
    return ["monster", "treasure"] if drawn.id == "hoard" else [drawn.id]


def monster(site: Site, depth: int, text: str = "Monster", at_home: bool = True) -> Thing:
    return Thing.monster(theming.dwellers(site, depth, text, at_home))


def treasure(site: Site, dice: Dice) -> Thing:
    return new_hoard(site.tables, "solus/treasure", dice)


def roll_for_goal(site: Site, room: Room) -> None:
    """The goal d6, for a room that has earned it."""
    if site.dice.roll(6, "the goal") >= GOAL_FOUND_ON:
        room.things.append(Thing("goal", f"The {site.dungeon.seek} you seek is here"))
        site.outcomes.append("goal-found")
        site.dungeon.seek = ""


def removable(room: Room) -> list[Thing]:
    """What must be dealt with before a room is clear: all but its clues and named specials."""
    return [
        thing
        for thing in room.things
        if thing.kind != "clue" and not (thing.kind == "special" and thing.name)
    ]


def is_dealt_with(room: Room) -> bool:
    """Whether clearing would take out nothing but beaten monsters."""
    return all(thing.met == "beaten" for thing in removable(room))


def clear(site: Site, room: Room) -> list[Thing]:
    """Empty a room, and return what was in it. Its traps, named specials and loot stay."""
    loot = takeable(room)
    clues = [thing for thing in room.things if thing.kind == "clue"]
    gone = [thing for thing in [*removable(room), *clues] if thing not in loot]
    room.things = [thing for thing in room.things if thing not in gone]
    room.cleared, room.this_visit = True, "cleared"
    for trap in room.traps:
        trap.known = True
    site.atlas.save(room)
    return gone


def restock(site: Site, room: Room, volatile: bool) -> Drawn:
    """Roll a cleared room's d20. It takes no other face, so a list of rooms is a list of d20s."""
    purpose = f"restocking room {room.number}"
    total = min(site.dice.roll(20, purpose) for _ in range(2 if volatile else 1))
    drawn = read(site.tables, "solus/restock", total, site.dice.unseen())
    found = contents_of(drawn)
    site.outcomes += found
    if "monster" in found:
        room.things.append(monster(site, room.level))
    if "treasure" in found:
        room.things.append(treasure(site, site.dice.unseen()))
    if {"monster", "treasure"} & set(found):
        room.cleared = False
        site.atlas.save(room)
    return drawn


def is_due_for_restocking(room: Room) -> bool:
    """Whether the party has been away since the room was cleared or last rolled for."""
    return room.cleared and not room.this_visit


def begin_absence(site: Site, cleared: Iterable[Room]) -> None:
    """The party has left, so each room that still stands empty is due a roll."""
    for room in cleared:
        if room.this_visit and not room.arrivals:
            room.this_visit = ""
            site.atlas.save(room)


def restock_room(site: Site, room: Room, volatile: bool) -> Drawn:
    """Restock a room. Unless the party is in it, it looks as they left it until they enter."""
    known = list(room.things)
    drawn = restock(site, room, volatile)
    room.this_visit, room.arrivals = "restocked", []
    if room.number != site.dungeon.here:
        room.things, room.arrivals, room.cleared = known, room.things[len(known) :], True
    site.atlas.save(room)
    return drawn


def find_arrivals(site: Site, room: Room) -> bool:
    """Show what has moved into the room that the party enters, and say whether anything has."""
    if not room.arrivals:
        return False
    site.outcomes += [thing.kind for thing in room.arrivals]
    room.things += room.arrivals
    room.arrivals, room.cleared = [], False
    site.atlas.save(room)
    return True


TURNS_BETWEEN_CHECKS = 3
"""A move or a search is a turn."""


def wandering_chance(noise: bool) -> int:
    return 2 if noise else 1


def wanderer_comes(dice: Dice, noise: bool) -> bool:
    return dice.roll(6, "a wandering monster") <= wandering_chance(noise)
