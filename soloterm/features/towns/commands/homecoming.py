"""The offers that lead a party home, through its business in town, and out again."""

from collections.abc import Iterator

from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import offering
from soloterm.engine.reply import Offer
from soloterm.features.dungeons.commands import rumours
from soloterm.features.towns.commands import market, services
from soloterm.features.towns.commands.paying import coins, funds, prices
from soloterm.features.towns.whereabouts import (
    ground,
    has_delved,
    last_town,
    not_at_large,
    town_here,
)
from soloterm.rules.characters.sheet import HIRELING
from soloterm.rules.names import quoted
from soloterm.store.models import settings
from soloterm.story.fights.commands import resting, sharing
from soloterm.story.generators.commands import heir_offers
from soloterm.story.party.commands.lookup import party_of
from soloterm.story.party.commands.party_state import party_state

_RUNNING_LOW = 2 / 3
"""More of a supply is offered once the party has less than this share of a full stock."""
_A_FUNERAL_COSTS = 1 / 4
"""The share of the purse that is suggested for a funeral."""
_PIPS_FOR_A_FUNERAL = 5
"""The most that is suggested, in the game's `coins_per_pip`. That is 200 gold in most games."""


def _is_free(play: Play) -> bool:
    """Whether the party has someone alive, and no fight, foes or dungeon to deal with."""
    party = party_of(play)
    return bool(party.living) and not party.fight.combatants and not not_at_large(play)


def _way_home(play: Play) -> list[Offer]:
    land = ground(play)
    if way := land.way_to_town(""):
        return way
    place = land.settlement() if land.is_mapped else last_town(play)
    if place and place is last_town(play):
        return [Offer("/town", f"come home to {place.name}")]
    return [Offer("/town", f"look round {place.name}" if place else "go to town")]


def _funerals(play: Play) -> Iterator[Offer]:
    most = _PIPS_FOR_A_FUNERAL * settings.preset(play.db).coins_per_pip
    heir = sharing.heir_among(party_of(play).living)
    for sheet in party_of(play).heroes:
        if sheet.status == "dead" and not sheet.buried and not sheet.kind:
            cost = min(most, int(sharing.in_the_purse(play) * _A_FUNERAL_COSTS))
            cost = 0 if HIRELING in sheet.stats else cost
            line = f"/funeral {quoted(sheet.name)} heir:{quoted(heir.name)} gold:{cost}"
            yield Offer(line, f"bury {sheet.name}" + (f", for {coins(play, cost)}" if cost else ""))


def _recovery(play: Play) -> Iterator[Offer]:
    hurt = [sheet for sheet in party_of(play).living if sheet.lost]
    stay = resting.Rest(hurt, is_short=False, in_a_bed=funds(play) > 0)
    if any(resting.healing(play, stay, sheet) for sheet in hurt):
        yield Offer("/rest", "rest until everyone is well")
    if hurt and (fee := prices(play).healing.of(len(services.ailing(play)))) <= funds(play):
        yield Offer("/buy healing", f"see the healer, for {coins(play, fee)}")


def _resupply(play: Play) -> Iterator[Offer]:
    """A party that cannot pay is offered credit, but only once it is nearly out of something."""
    if not market.shortfall(play, _RUNNING_LOW):
        return
    cost = sum(deal.coin for deal in market.shortfall(play))
    if cost <= funds(play):
        yield Offer("/buy supplies", f"buy supplies, for {coins(play, cost)}")
    elif market.shortfall(play, _RUNNING_LOW / 2):
        yield Offer("/buy supplies credit:yes", f"buy supplies on trust, for {coins(play, cost)}")


@offering(Rank.UNDER_WAY)
def _business_in_town(play: Play) -> Iterator[Offer]:
    if not (_is_free(play) and town_here(play)):
        return
    if worth := market.unsold(play):
        yield Offer("/sell treasure", f"sell the treasure, for {coins(play, worth)}")
    yield from sharing.share_offers(play)
    yield from sharing.level_offers(play, party_of(play).living)
    yield from heir_offers(play)
    yield from _funerals(play)
    yield from _recovery(play)
    yield from _resupply(play)


@offering(Rank.UNDER_WAY)
def _homeward(play: Play) -> Iterator[Offer]:
    """After a delve, or once the party is in trouble on the road, the way leads to a town."""
    if not _is_free(play) or town_here(play):
        return
    state = party_state(play)
    is_at_the_gate = ground(play).settlement() is not None
    if has_delved(play) or state.fallen or state.is_hurt or is_at_the_gate:
        yield from _way_home(play)


@offering(Rank.NEXT_STEP)
def _outward(play: Play) -> Iterator[Offer]:
    """In town, the way leads to a rumoured dungeon. One that is half explored comes first."""
    if not (_is_free(play) and town_here(play)) or ground(play).has_set_out():
        return
    leads = sorted(rumours.open_leads(play), key=lambda atlas: not atlas.dungeon.size)
    for atlas in leads[:2]:
        yield from ground(play).way_to_dungeon(atlas)[:1]
    if len(leads) < 2:
        yield Offer("/rumour", "ask for another rumour" if leads else "ask for a rumour")
    yield Offer("/town", "look round the town")
