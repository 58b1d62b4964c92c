"""What a room may hide: traps, secret doors and treasure."""

from soloterm.engine.arguments import Args
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Offer, Reply
from soloterm.features.dungeons.commands import current_room, finds, pressing, wandering
from soloterm.features.dungeons.rules import hidden, stocking, walking
from soloterm.features.dungeons.rules.model import (
    PROMISED,
    Room,
    Thing,
    Trap,
    exit_list,
    exit_words,
    title,
)
from soloterm.rules.characters.sheet import HIRELING, Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.text import percent
from soloterm.store.models import settings
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.story.fights.commands.foes import heroes_up
from soloterm.story.party.commands import lookup, purse
from soloterm.story.party.commands.gear import MAX_GEAR
from soloterm.story.party.commands.party_state import PACKED


class TrapArgs(Args):
    contact: bool = False


def _party(play: Play) -> dict[str, int]:
    """Who may notice a trap or a secret door, and at what modifier."""
    return {hero.name: hidden.notice_modifier(hero) for hero in heroes_up(play)} or {"the party": 0}


def _trap_odds(play: Play, args: TrapArgs) -> str:
    if args.contact:
        return f"Touch the trap · {hidden.TRIGGERS_ON}-in-6 to set it off"
    here = current_room.room_meant(current_room.current(play), "").traps
    if here and all(each.known for each in here):
        return "The trap here is known, so nothing is rolled · contact:yes to touch it"
    chance = percent(hidden.chance_noticed(_party(play).values()))
    return f"Trap · {chance} that someone notices · if not, {hidden.TRIGGERS_ON}-in-6 to set it off"


def _no_trap_now(play: Play) -> str | None:
    reason = current_room.outside(play)
    if reason is None and Party.of(play.db).fight.live:
        return "The trap must wait until the fight is over. End it with /endfight."
    return reason


@action(
    "trap",
    search="disarm",
    example="/trap",
    rolls=True,
    unavailable=_no_trap_now,
    preview=_trap_odds,
    for_games=True,
)
def trap(play: Play, args: TrapArgs) -> Reply:
    """Roll for each hero to notice this room's trap, and if nobody does, for its trigger.

    After that, the party knows where the trap is. `contact:yes` rolls the trigger alone, for a trap
    that someone touches anyway. In a room with no trap, this puts one there.
    """
    with current_room.exploring(play, current_room.current(play)) as site:
        room = walking.here(site)
        if not room.traps:
            room.traps.append(hidden.new_trap(play.tables, play.dice.unseen()))
        found = next((each for each in room.traps if not each.known), room.traps[-1])
        if found.known and not args.contact:
            said = f"You know this trap, and can avoid it. {_unsprung(found)}"
            return Reply(said, offers=[Offer("/trap contact:yes", "touch it anyway")], pane="map")
        meeting = hidden.meet_trap({} if args.contact else _party(play), play.dice)
        found.known = True
        site.atlas.save(room)
    answer = "It does not go off" if args.contact else "Nobody notices, but it does not go off"
    if meeting.triggered:
        answer = "It goes off"
    reply = play.record(
        Part.TURN,
        f"Trap in {'corridor' if room.name == 'Corridor' else 'room'} {room.number}",
        kind="room",
        working=play.unrecorded_faces(),
        answer=f"Noticed by {', '.join(meeting.noticed_by)}" if meeting.noticed_by else answer,
        detail=f"{found.name}: {found.text}" if meeting.triggered else _unsprung(found),
        outcomes=meeting.outcomes,
    )
    reply.pane = "map"
    reply.offers = [*(_damage_offers(play, found) if meeting.triggered else []), *_ways_past(room)]
    return reply


def _unsprung(found: Trap) -> str:
    """The table tells of a trap as it goes off, so say that this one has not."""
    return f"{found.name}, still set. If it goes off: {found.text}"


def _damage_offers(play: Play, sprung: Trap) -> list[Offer]:
    amount = hidden.damage_of(sprung)
    if amount is None:
        return []
    names = [hero.name for hero in heroes_up(play)]
    offers = [
        Offer(f"/damage {quoted(name)} {amount} {sprung.name}", f"{name} takes {amount}")
        for name in names
    ]
    if hidden.hits_two(sprung) and len(names) > 1:
        line = f"/damage {quoted(', '.join(names[:2]))} {amount} {sprung.name}"
        offers.insert(0, Offer(line, f"{names[0]} and {names[1]} each take {amount}"))
    return offers


def _ways_past(room: Room) -> list[Offer]:
    """Offers to go through each trapped door at which the party has stopped."""
    return [
        Offer(f"/go {number}", f"go through {exit_words(way)}")
        for number, way in enumerate(room.exits, 1)
        if way.looks == "trapped" and not way.passed
    ]


def _cannot_search(play: Play) -> str | None:
    if Party.of(play.db).fight.live:
        return "A search takes too long in a fight. End it with /endfight."
    return current_room.outside(play)


class SearchArgs(Args):
    anyway: bool = False


@action("search", example="/search", rolls=True, unavailable=_cannot_search, for_games=True)
def search(play: Play, args: SearchArgs) -> Reply:
    """Search this room for secrets and secret doors.

    Each hero has a 2-in-6 chance, which their notice or wis changes.

    On a hex map, it takes a watch to explore the hex. To search for words, use /find. A hostile
    monster in the room stops you, unless you add `anyway:yes`.
    """
    with current_room.exploring(play, current_room.current(play)) as site:
        room = walking.here(site)
        current_room.mind_monsters(play, room, "search", args.anyway)
        finders, found = hidden.search(site, room, _party(play))
        secret = hidden.uncover(site, room) if finders and hidden.has_a_secret(room) else None
    numbers = [room.exits.index(way) + 1 for way in found]
    answer = f"Secret{' door' if found else ''} found by {', '.join(finders)}"
    told = [f"{secret.text.removeprefix('Secret: ')}."] if secret else []
    if found:
        told += [found[0].text, f"Exits: {exit_list(room, numbers)}."]
    reply = play.record(
        Part.TURN,
        f"Search {title(room)}",
        kind="room",
        working=play.unrecorded_faces(),
        answer=answer if told else "Nothing found",
        detail="\n".join(told),
        outcomes=["secret" if told else "nothing"],
    )
    reply.pane = "map"
    reply.offers = [Offer(f"/go {n}", f"take {exit_words(room.exits[n - 1])}") for n in numbers]
    current_room.burn_torch(play)
    return wandering.disturb(play, reply)


class LootArgs(Args):
    who: lookup.Who = ""
    anyway: bool = False


def _pack(play: Play, found: Thing, carriers: list[Sheet]) -> str:
    """Give an item to whoever carries the least, and say who has it."""
    item = found.item
    finds.note_worth(play, found)
    with_room = [sheet for sheet in carriers if len(sheet.gear) < MAX_GEAR]
    if not with_room:
        return f"Also found, with no hero's pack to hold it: {item}."
    carrier = min(with_room, key=lambda sheet: (HIRELING in sheet.stats, len(sheet.gear)))
    carried = dict(carrier.gear)
    carrier.gear[item] = carried.get(item, 0) + 1
    effects = [line for equip in PACKED.all() for line in equip(play, carrier, carried)]
    lead = "The reward for it is" if found.id == PROMISED else "It will sell for"
    is_news = found.worth and not found.is_useful and f"{found.worth:,}" not in item
    price = f" {lead} {found.worth:,}." if is_news else ""
    return " ".join([f"{carrier.name} packs: {item}.{price}", *effects])


@action(
    "loot",
    also="treasure",
    search="gold take",
    example="/loot",
    rolls=True,
    unavailable=current_room.outside,
    for_games=True,
)
def loot(play: Play, args: LootArgs) -> Reply:
    """Take this room's treasure and tools: gold into the purse, and items into the packs.

    The coins grow with depth. An item goes to whoever carries the least, unless who: says. A
    hostile monster in the room stops you, unless you add `anyway:yes`. A peaceful one turns
    hostile when you take its hoard.
    """
    party = lookup.party_of(play)
    if party.fight.live:
        raise Refusal("The loot must wait until the fight is over. End it with /endfight.")
    standing = [sheet for sheet in party.living if sheet.status == "up"]
    carriers = lookup.heroes_meant(party, args.who) if args.who else standing
    atlas = current_room.current(play)
    with current_room.exploring(play, atlas) as site:
        room = walking.here(site)
        if not stocking.takeable(room):
            other = f"For other finds: {purse.coin(play)} +40"
            raise Refusal(f"Room {room.number} has no treasure. {other}")
        current_room.mind_monsters(play, room, "loot", args.anyway)
        robbed = stocking.keepers_in(room)
        for monster in robbed:
            monster.met = "hostile"
        taken = stocking.take_loot(room, play.dice, settings.preset(play.db).coins_per_pip)
        if stocking.is_dealt_with(room):
            stocking.clear(site, room)
        site.atlas.save(room)
    play.reason = "loot"
    said = [_pack(play, item, carriers) for item in taken.items]
    if taken.gold:
        said.append(f"The purse holds {purse.add_loot(play, taken.gold):,}.")
    if taken.valuables:
        said.insert(0, f"The find is worth {taken.valuables:,}, with {taken.coins:,} more in coin.")
    elif taken.gold and taken.items:
        said.insert(0, "The coins lay with the find.")
    said += [f"That ends the peace with the {monster.name}." for monster in robbed]
    party.save()
    reply = play.record(
        Part.TURN,
        f"Looted {title(room)}",
        kind="room",
        working=play.unrecorded_faces(),
        answer=f"{taken.gold:,} {purse.coin(play)}" if taken.gold else "",
        detail=" ".join(said),
        total=taken.gold,
    )
    reply.pane, reply.offers = "map", list(pressing.closing_the_thread(atlas))
    if robbed:
        reply.offers = pressing.offers(play, atlas, room)
    return reply
