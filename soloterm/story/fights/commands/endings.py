"""How a fight ends, and how it is likely to."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal

from soloterm.engine.arguments import Args, Word
from soloterm.engine.play import Play
from soloterm.engine.registry import action, offers_now
from soloterm.engine.reply import Offer, Page, Reply
from soloterm.rules.codec import to_json
from soloterm.rules.features import Hook
from soloterm.rules.fights import forecast as forecasts
from soloterm.rules.fights import roster, turns
from soloterm.rules.fights.report import Line
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.systems import rules_of
from soloterm.rules.names import name_key, quoted
from soloterm.rules.records import FightRecord, Foe
from soloterm.rules.tables.rolling import need
from soloterm.rules.text import counted, percent
from soloterm.store.models import fights, lists
from soloterm.store.models.journal import Part
from soloterm.store.models.lists import Element
from soloterm.story.fights.commands.foes import Surroundings, ready_names, surroundings
from soloterm.story.party.commands import purse
from soloterm.story.party.commands.fight_replies import as_offers
from soloterm.story.party.commands.lookup import party_of

_GOT_AWAY = "fled", "surrendered"
Defeat = Literal["captured", "driven-off", "escaped-at-a-cost"]

AFTER_A_FIGHT: Hook[Callable[[Play, Fight], str]] = Hook("commands")
"""Gives the heroes what a fight has earned them, and says so in a sentence for its summary."""


def _nothing_to_end(play: Play) -> str | None:
    fight = party_of(play).fight
    return None if fight.live or fight.combatants else "There is no fight to end."


class EndArgs(Args):
    defeat: Annotated[Defeat | None, Word()] = None


@action(
    "endfight",
    also="endcombat endbattle",
    search="stop finish",
    example="/endfight",
    unavailable=_nothing_to_end,
    for_games=True,
)
def endfight(play: Play, args: EndArgs) -> Reply:
    """End the fight. The journal gets a summary, with the log folded beneath it.

    After a lost fight, name the way the story goes on, as with /defeat. Before a fight has begun,
    it sends the waiting foes away.
    """
    party = party_of(play)
    fight, party.fight = party.fight, Fight()
    if not fight.live:
        party.save()
        return Reply("The foes are gone, with no fight.", pane="combat")
    system = rules_of(fight)
    system.refuse_if_waiting(fight, ending=True)
    lost = fight.beaten(hero=True) and not turns.retreated(fight)
    lines = fights.log(play.db)
    place = surroundings(play)
    purse.add_beaten_foes(play, fight)
    offers = _what_follows(play, fight, place, lost and not args.defeat)
    earned = [give(play, fight) for give in AFTER_A_FIGHT.of(play.features)]
    record = _record_of(play, fight, lines)
    summary = " ".join(filter(None, [turns.end_fight(fight), *earned]))
    party.save()
    log = "\n".join(line.text for line in lines)
    play.record(
        Part.TURN, summary, kind="fight", detail=log, record=replace(record, summary=summary)
    )
    if keeping := _offers_to_keep(play, fight):
        # One of a crowd is seldom worth keeping, so in a dungeon the way on comes first.
        offers = [*(offers or (offers_now(play)[:1] if place.name else ())), *keeping]
    reply = Reply(summary, offers=offers, pane="combat")
    if args.defeat:
        branch = defeat(play, DefeatArgs(branch=args.defeat))
        reply.text, reply.outcomes = f"{summary}\n{branch.text}", branch.outcomes
    elif lost and system.defeat_advice:
        reply.text += f"\n{system.defeat_advice}"
    return reply if lost or args.defeat else place.after_noise(reply)


def _record_of(play: Play, fight: Fight, lines: list[Line]) -> FightRecord:
    """The fight as it ended, from which a book tells it."""
    creatures = set(map(name_key, ready_names(play)))

    def as_left(unit: Combatant) -> Foe:
        sheet, attacker = unit.sheet, fight.find(unit.hurt_by)
        is_nameless = not unit.hero and (
            len(roster.group_of(fight, unit.group)) > 1 or name_key(unit.name) in creatures
        )
        return Foe(
            sheet.name,
            sheet.hp,
            sheet.max_hp,
            sheet.status,
            kind=unit.group if is_nameless else "",
            lost=max(0, sheet.lost - unit.lost_before),
            hurt_by=attacker.name if attacker else "",
            fell_in=unit.fell_in,
        )

    foes, heroes = (tuple(map(as_left, fight.side(hero))) for hero in (False, True))
    return FightRecord(foes, tuple(lines), heroes, fight.round, turns.result_of(fight))


def _what_follows(play: Play, fight: Fight, place: Surroundings, lost: bool) -> list[Offer]:
    system = rules_of(fight)
    offers = as_offers(system.defeat_offers if lost else ()) + place.note_fight(fight, lost)
    if not place.name:  # a party that is inside a dungeon mourns its dead when it comes out
        offers += as_offers(system.offers_for_dead([unit.sheet for unit in fight.side(hero=True)]))
    return offers


def _offers_to_keep(play: Play, fight: Fight) -> list[Offer]:
    """The offers to make elements of the foes who got away."""
    offers = []
    for unit in fight.side(hero=False):
        if unit.sheet.status in _GOT_AWAY and not lists.named(play.db, Element, unit.name):
            line = f"/element {quoted(unit.name)} kind:npc"
            offers.append(Offer(line, f"keep {unit.name} as an element"))
    return offers


class DefeatArgs(Args):
    branch: Annotated[Defeat, Word("captured|driven-off|escaped-at-a-cost")]


@action("defeat", example="/defeat captured")
def defeat(play: Play, args: DefeatArgs) -> Reply:
    """Choose how the story goes on from a lost fight, and write it to Next."""
    if party_of(play).fight.live:
        return endfight(play, EndArgs(defeat=args.branch))
    text = need(play.tables, "yoma/defeat").text_of(args.branch)
    return Reply(f"Next: {play.record(Part.NEXT, text).text}", [args.branch])


@action(
    "forecast",
    also="simulate",
    search="odds chance balance",
    example="/forecast",
    writes=False,
    slow=True,
)
def forecast(play: Play, _: Args) -> Reply:
    """Play the fight out up to 1,000 times from where it stands, and show how it tends to go.

    It works before or during any fight but a free one, and changes nothing.
    """
    party = party_of(play)
    seen = forecasts.forecast(
        party.fight,
        party.heroes,
        random.Random(to_json(party.fight)),
        lambda done: play.progress("Playing it out", done, forecasts.RUNS),
    )
    low, high = seen.usually
    unit = rules_of(party.fight).health_unit
    spread = f", usually {low} to {high}" if low != high else ""
    headline = f"{percent(seen.wins)} to win, in about {counted(seen.rounds, 'round')}{spread}"
    lines = [
        f"{cost.name} loses {cost.lost:.1f} {unit} on average, and falls {percent(cost.falls)} of "
        "the time" + (f" ({percent(cost.dies)} dead)" if cost.dies else "")
        for cost in seen.costs
    ]
    if seen.undecided:
        lines.append(
            f"{percent(seen.undecided)} were undecided after {forecasts.MAX_ROUNDS} rounds"
        )
    assumed = f"Played {counted(seen.runs, 'time')}. {seen.assumed}"
    page = Page("Forecast", "\n".join([f"# {headline}", *lines, "", "# Assumed", assumed]))
    return Reply("\n".join([headline, *lines, assumed]), show=page)
