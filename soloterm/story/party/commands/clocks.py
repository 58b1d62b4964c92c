"""Clocks, which are counters that fill up. The oracle can say whether a clock advances."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from soloterm.engine import meters
from soloterm.engine.arguments import Option, Quantity
from soloterm.engine.game_lines import unless_it_removes
from soloterm.engine.meters import Amount, Meter
from soloterm.engine.play import Play, today
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, action_named, offering
from soloterm.engine.reply import Offer, Reply
from soloterm.rules.characters import stats
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.names import choose, quoted
from soloterm.rules.text import shorten
from soloterm.store import named_rows
from soloterm.store.models.counters import Counter
from soloterm.store.models.state import State
from soloterm.story.party.commands.counters import (
    MAX_SEGMENTS,
    CounterArgs,
    CounterMeter,
    counter_meant,
    with_dice_rolled,
)
from soloterm.story.time.commands import passing

Odds = Literal["very-unlikely", "unlikely", "even", "likely", "very-likely"]
CLOCK_ORACLES: Hook[Callable[[], str]] = Hook("commands")
"""Gives the id of the oracle that clocks ask in every game. With none, they ask the campaign's."""


class ClockArgs(CounterArgs):
    change: Annotated[str, Quantity("N")] = ""
    every: Annotated[str, Option("DAYS")] = ""
    campaign: bool | None = None
    odds: Odds | None = None


@action(
    "clock",
    also="countdown",
    search="timer segments tick",
    example="/clock Alarm 2/6",
    rolls=True,
    for_games=unless_it_removes,
)
def clock(play: Play, args: ClockArgs) -> Reply:
    """Keep a clock: 2/6 sets it, +1 and -1 move it, and “off” drops it.

    “ask” lets the oracle decide. A yes fills one segment, and a yes with a match fills two. With
    campaign:yes or odds:, you are offered that question once in each play session. With every:3,
    one segment fills every three days.
    """
    if args.every.isdecimal() and args.change and args.change.lower() in passing.DAYS_IN:
        args = _with_unit_of_every(args)
    if args.change.lower() == "ask":
        if args.every:
            raise Refusal("Ask in one line, and set every: in another.")
        return _ask_clock(play, args)
    sets_kind = args.campaign is not None or args.odds is not None
    if not sets_kind and not args.every:
        return _move_clock(play, args)[1]
    whole = f"{args.name} {args.change}".strip()
    if not args.change or named_rows.named(play.db, Counter, whole):
        args = args.model_copy(update={"name": whole, "change": "+0"})
    meter, reply = _move_clock(play, args)
    if args.change.lower() == "off":
        return reply
    if sets_kind:
        if not isinstance(meter, CounterMeter):
            raise Refusal(f"campaign: and odds: are for a clock, and {meter.title} is not one.")
        reply.text += f" · {choose_kind(play, meter.row, args.campaign, args.odds)}"
    if args.every:
        reply.text += f" · {passing.tick_every(meter, args.every)}"
    return reply


def _with_unit_of_every(args: ClockArgs) -> ClockArgs:
    """In `/clock Flood 6 every:3 days` the last word belongs to `every:`."""
    name, _, change = args.name.rpartition(" ")
    every = f"{args.every} {args.change}"
    if not name:
        name, change = change, ""
    return args.model_copy(update={"name": name, "change": change, "every": every})


def _ask_clock(play: Play, args: ClockArgs) -> Reply:
    clocks = [counter for counter in named_rows.every(play.db, Counter) if counter.size]
    counter = choose(args.name, clocks, lambda each: each.name, "clock")
    reply, filled = ask_for(play, counter, args.odds)
    play.remarks.append(CounterMeter(play, counter).change(Amount(filled)).text)
    return reply


def _move_clock(play: Play, args: ClockArgs) -> tuple[Meter, Reply]:
    """A signed number moves any meter of that name. The other forms are about a clock."""
    if not args.change:
        raise Refusal("N is missing.")
    args = with_dice_rolled(play, args)
    meter, change = counter_meant(play, args), args.change
    counter = meter.row
    if change.lower() == "off":
        return meter, meter.drop()
    others = [] if counter.size else meters.called(args.name, meters.every(play), "count")
    if others and change[0] in "+-":
        other = meters.only(args.name, others, change)
        return other, other.change(Amount.read(change))
    if any(other.command == "game" for other in others):
        raise Refusal(f"This game counts {args.name} already. Give the clock another name.")
    if found := re.fullmatch(r"(\d+)/(\d+)", change):
        counter.size = stats.whole_number("A clock's size", found[2], 1, MAX_SEGMENTS)
        change = str(stats.whole_number("This clock", found[1], 0, counter.size))
    elif counter.size is None and change.isdecimal() and not counter.value:
        counter.size, change = stats.whole_number("A clock's size", change, 1, MAX_SEGMENTS), "0"
    elif counter.size is None:
        raise Refusal(f"A new clock needs its size: /clock {counter.name} 0/6")
    meter = CounterMeter(play, counter)
    return meter, meter.change(Amount.read(change))


@dataclass(frozen=True)
class CampaignClock:
    odds: str = "likely"
    asked: str = ""
    """The play session in which it was last asked, or else begun."""


@dataclass(frozen=True)
class CampaignClocks:
    by_uid: dict[str, CampaignClock] = field(default_factory=dict)


_CLOCKS = State(
    "campaign-clocks",
    CampaignClocks,
    called="the campaign clocks",
    words=lambda clocks: ", ".join(each.odds.replace("-", " ") for each in clocks.by_uid.values()),
    by_key=True,
)


def _campaign_clocks(play: Play) -> dict[str, CampaignClock]:
    return (_CLOCKS.get(play.db) or CampaignClocks()).by_uid


def _keep_campaign_clock(play: Play, counter: Counter, clock: CampaignClock | None) -> None:
    """Store a campaign clock, or forget it. Also forget those whose counters were dropped."""
    others = {each.uid for each in named_rows.every(play.db, Counter)} - {counter.uid}
    kept = {uid: known for uid, known in _campaign_clocks(play).items() if uid in others}
    if clock:
        kept[counter.uid] = clock
    _CLOCKS.set(play.db, CampaignClocks(kept) if kept else None)


def choose_kind(play: Play, counter: Counter, campaign: bool | None, odds: Odds | None) -> str:
    """Follow `campaign:` and `odds:`, and say what the clock now is."""
    if campaign is False:
        if odds:
            raise Refusal("odds: is for a campaign clock.")
        _keep_campaign_clock(play, counter, None)
        return "no longer a campaign clock"
    clock = _campaign_clocks(play).get(counter.uid) or CampaignClock(asked=today())
    clock = replace(clock, odds=odds or clock.odds)
    _keep_campaign_clock(play, counter, clock)
    return f"a campaign clock, asked each session at {clock.odds.replace('-', ' ')} odds"


def ask_for(play: Play, counter: Counter, odds: Odds | None) -> tuple[Reply, int]:
    """The answer, and the segments that it fills: one for a yes, two for a matched yes."""
    if counter.value == counter.size:
        raise Refusal(f"{counter.name} is full.")
    clock = _campaign_clocks(play).get(counter.uid)
    chance = odds or (clock or CampaignClock()).odds
    oracle = next((name_it() for name_it in CLOCK_ORACLES.all()), "")
    ask = action_named("ask")
    question = {"text": f"Does {counter.name} advance?", "odds": chance, "oracle": oracle}
    reply = ask.run(play, ask.args.model_validate(question))
    if clock:
        _keep_campaign_clock(play, counter, replace(clock, asked=today()))
    if "yes" not in reply.outcomes:
        return reply, 0
    return reply, 2 if "match" in reply.outcomes else 1


@offering(Rank.SUGGESTED)
def _clocks_to_ask(play: Play) -> Iterator[Offer]:
    session = today()
    waiting = {uid for uid, clock in _campaign_clocks(play).items() if clock.asked != session}
    for counter in named_rows.every(play.db, Counter) if waiting else ():
        if counter.uid in waiting and counter.value != counter.size:
            label = f"ask whether {shorten(counter.name, 30)} advances"
            yield Offer(f"/clock {quoted(counter.name)} ask", label)
