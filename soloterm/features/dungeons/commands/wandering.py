"""Monsters in the party's room: wandering ones, and what the room keeps of meetings and fights."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from soloterm.engine.arguments import Args
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, offering
from soloterm.engine.reply import Offer, Reply
from soloterm.features.dungeons import models as dungeons
from soloterm.features.dungeons.commands import current_room, pressing
from soloterm.features.dungeons.commands.ways_on import LIVING_DOOR, next_steps
from soloterm.features.dungeons.models import StoredAtlas
from soloterm.features.dungeons.rules import promises, stocking, walking
from soloterm.features.dungeons.rules.model import PROMISED, Room, Thing
from soloterm.rules.appearing import Group
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import roster, turns
from soloterm.rules.fights.state import Fight
from soloterm.rules.names import name_key
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.store.models.state import State
from soloterm.story.fights.commands.foes import SURROUNDINGS, Surroundings
from soloterm.story.fights.commands.resting import SHELTER_PREVIEWS, SHELTERS, Rest, pass_nights
from soloterm.story.party.commands.party_state import eat_a_days_food, party_state


@dataclass(frozen=True)
class Disturbance:
    """What the party has done since the last check."""

    turns: int = 0
    noise: bool = False

    @property
    def calls_for_check(self) -> bool:
        return self.noise or self.turns >= stocking.TURNS_BETWEEN_CHECKS


DISTURBANCE = State("disturbance", Disturbance, passing=True)


def disturb(play: Play, reply: Reply, turns: int = 1, noise: bool = False) -> Reply:
    """Count time or noise, and add any monster that it brings to the reply.

    A player who throws their own dice is offered the check instead.
    """
    room = current_room.party_room(play) if play.setting("wandering") == "on" else None
    if room is None:
        return reply
    before = DISTURBANCE.get(play.db) or Disturbance()
    now = Disturbance(before.turns + turns, before.noise or noise)
    own_dice = play.dice.is_the_players or any(face.typed for face in play.dice.faces)
    if own_dice or not now.calls_for_check or _is_busy(play, room):
        DISTURBANCE.set(play.db, now)
        return reply
    DISTURBANCE.set(play.db, None)
    if stocking.wanderer_comes(play.dice.unseen(), now.noise):
        stale = pressing.offers(play, current_room.current(play), room)
        arrival = _tell_check(play, now.noise, "", comes=True)
        reply.text += f"\n{arrival.text}"
        reply.outcomes = [*reply.outcomes, *arrival.outcomes]
        reply.offers = [*arrival.offers, *(each for each in reply.offers if each not in stale)]
    return reply


def _is_busy(play: Play, room: Room) -> bool:
    """A check waits while there are monsters here, a fight is on, or every hero is down."""
    party = Party.of(play.db)
    all_down = {hero.status == "up" for hero in party.heroes if not hero.kind} == {False}
    return bool(stocking.monsters_in(room)) or party.fight.live or all_down


def _tell_check(play: Play, noise: bool, working: str, comes: bool) -> Reply:
    """Write a check to the journal. If a monster comes, put it in the party's room."""
    asked = "The noise carries" if noise else "Time passes"
    record = partial(play.record, Part.TURN, asked, kind="room", working=working)
    if not comes:
        return record(answer="Nothing comes", outcomes=["nothing"])
    atlas = current_room.current(play)
    with current_room.exploring(play, atlas) as site:
        room = walking.here(site)
        monster = stocking.monster(site, room.level, "Wandering monster", at_home=False)
        room.things.append(monster)
        room.cleared = False
        site.atlas.save(room)
    reply = record(answer=monster.text, outcomes=["wandering-monster"])
    reply.offers, reply.pane = pressing.offers(play, atlas, room), "map"
    return reply


class WanderArgs(Args):
    noise: bool | None = None


@action(
    "wander",
    also="wandering",
    search="random encounter",
    example="/wander noise:yes",
    rolls=True,
    unavailable=current_room.outside,
    for_games=True,
)
def wander(play: Play, args: WanderArgs) -> Reply:
    """Check for a wandering monster: 1-in-6, or 2-in-6 after a noise."""
    noise = (DISTURBANCE.get(play.db) or Disturbance()).noise if args.noise is None else args.noise
    DISTURBANCE.set(play.db, None)
    comes = stocking.wanderer_comes(play.dice, noise)
    working = f"{stocking.wandering_chance(noise)}-in-6 · {play.unrecorded_faces()}"
    return _tell_check(play, noise, working, comes)


@offering(Rank.UNDER_WAY)
def _check_that_is_due(play: Play) -> Iterator[Offer]:
    since = DISTURBANCE.get(play.db)
    if since and since.calls_for_check and play.setting("wandering") == "on":
        room = current_room.party_room(play)
        if room and not _is_busy(play, room):
            yield Offer("/wander", "check for a wandering monster")


@SHELTER_PREVIEWS.add
def _preview_rest(play: Play, rest: Rest) -> str:
    room = current_room.party_room(play)
    if room is None:
        return ""
    if hostile := stocking.threats_in(room):
        raise Refusal(f"Nobody can rest with the {hostile[0].name} here. /back leaves the room.")
    risk = " · a wandering monster may come" if play.setting("wandering") == "on" else ""
    return f"Rest here for {'an hour' if rest.is_short else 'the night'}{risk}"


@SHELTERS.add
def _rest_in_a_room(play: Play, rest: Rest) -> bool:
    """A rest calls for a check, and a whole night is as risky as a noise."""
    if not _preview_rest(play, rest):
        return False
    pressing.DELVE.set(play.db, replace(pressing.delve(play), has_rested=True))
    disturb(play, rest.passed, stocking.TURNS_BETWEEN_CHECKS, noise=not rest.is_short)
    if "wandering-monster" in rest.passed.outcomes:
        rest.spoilt = "The rest is broken before anyone heals."
    elif not rest.is_short:
        meal = eat_a_days_food(play)
        rest.spoilt = "Nobody heals on an empty stomach." if meal is None else ""
        rest.passed.text = "\n".join([meal or "", *pass_nights(play, 1)])
    rest.passed.text = rest.passed.text.strip()
    if rest.is_short:
        current_room.burn_torch(play, current_room.MOVES_PER_TORCH)
    return True


class InRoom(Surroundings):
    def __init__(self, play: Play, atlas: StoredAtlas, room: Room) -> None:
        self._play, self._atlas, self._room = play, atlas, room
        self.name, self.spot, self.depth = atlas.dungeon.name, f"room {room.number}", room.level
        self.strangers = [thing.name for thing in room.things if thing.kind == "npc"]
        if any(way.kind == "living" and way.barred for way in room.exits):
            self.cannot_be_fought = [LIVING_DOOR]

    def _monster(self, name: str) -> Thing | None:
        here = stocking.monsters_in(self._room)
        return next((each for each in here if name_key(each.name) == name_key(name)), None)

    def groups(self) -> list[Group]:
        return [monster.group for monster in stocking.monsters_in(self._room)]

    def note_reaction(self, name: str, hostile: bool) -> None:
        if monster := self._monster(name):
            monster.met = "hostile" if hostile else "peaceful"
            self._atlas.save(self._room)

    def moving_on(self) -> list[Offer]:
        if Party.of(self._play.db).fight.live:
            return []
        return list(islice(next_steps(self._play, self._atlas, self._room), 1))

    def note_fight(self, fight: Fight, lost: bool) -> list[Offer]:
        """The room keeps its monsters as the fight left them, and any other foe that won it."""
        room = self._room
        for name in dict.fromkeys(unit.group for unit in fight.side(hero=False)):
            units = sorted(roster.group_of(fight, name), key=lambda u: (len(u.handle), u.handle))
            standing = [unit.sheet for unit in units if unit.up]
            monster = self._monster(name)
            if standing and not monster and fight.beaten(hero=True):
                room.things.append(monster := Thing("monster", f"Monster: {name}", name))
                room.cleared = False
            if monster:
                monster.met = "hostile" if standing else "beaten"
                monster.survivors = [replace(sheet, conditions=[]) for sheet in standing]
            if monster and monster.id == PROMISED and all(unit.left_by_choice for unit in units):
                room.things.remove(monster)
                promises.put_off(self._atlas.dungeon)
                self._atlas.keep()
                self._play.remarks.append(f"The {name} is not beaten, and has gone deeper in.")
        self._atlas.save(room)
        if not stocking.threats_in(room):
            return [] if lost else pressing.offers(self._play, self._atlas, room)
        if not (lost or turns.retreated(fight)):
            return []
        now = pressing.delve(self._play)
        pressing.DELVE.set(self._play.db, replace(now, fled=(*now.fled, room.number)))
        is_worn = bool(party_state(self._play).reason_to_turn_back)
        offers = [Offer("/leave", "retreat all the way out")]
        if room.number > 1:
            offers.insert(is_worn, Offer("/back", "retreat the way you came"))
        return offers if turns.retreated(fight) else []

    def after_noise(self, reply: Reply) -> Reply:
        return disturb(self._play, reply, noise=True)


@SURROUNDINGS.add
def _in_a_room(play: Play) -> InRoom | None:
    atlas = dungeons.current(play.db)
    if atlas and atlas.dungeon.here:
        return InRoom(play, atlas, atlas.room(atlas.dungeon.here))
    return None
