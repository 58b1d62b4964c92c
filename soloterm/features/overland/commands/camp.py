"""The journey's actions that stay in one hex (camp, forage and explore), and its help page."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from soloterm.engine.arguments import Args, Option
from soloterm.engine.help_pages import table_section
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, instead_of, rereading, topic
from soloterm.engine.relevance import RELEVANCE, Hide, Lead
from soloterm.engine.reply import Offer, Reply
from soloterm.features.overland import FEATURE
from soloterm.features.overland import models as regions
from soloterm.features.overland.commands.entering import current, no_region, open_land, party_hex
from soloterm.features.overland.commands.outing import (
    Outing,
    night_warning,
    roll_journey_event,
    tell_with_event,
)
from soloterm.features.overland.models import FATIGUE, RATIONS
from soloterm.features.overland.records import Deed, sentence
from soloterm.features.overland.rules import journey
from soloterm.features.overland.rules.hexes import TERRAINS
from soloterm.features.overland.rules.journey import MOST_DAYS_IN_A_LINE, WATCHES_FOR
from soloterm.features.overland.views import known_weather
from soloterm.rules.errors import Refusal
from soloterm.rules.tables.rolling import draw
from soloterm.rules.text import counted
from soloterm.store.models.fights import Party
from soloterm.store.models.story_time import now
from soloterm.story.fights.commands.resting import SHELTER_PREVIEWS, SHELTERS, Rest, heal_overnight
from soloterm.story.party.commands.party_state import eat
from soloterm.story.time.views import season

_PARTS = [key for key in FEATURE.settings if key != "map"]
OF_THE_LAND = ["/camp", "/forage", "/weather", "travel", *(f"/set {key}" for key in _PARTS)]
"""The commands, help and settings that mean nothing on a chart."""
RESTOCK = Offer("/count rations ", "say how many rations you have")
FORAGE = Offer("/forage", "forage")
_DAYS_OF_FOOD = 4
"""A party with food for fewer days is offered more after a night in a settlement."""


def in_a_fight(play: Play) -> str | None:
    return "You are in a fight. End it with /endfight." if Party.of(play.db).fight.live else None


def _no_camp(play: Play) -> str | None:
    if regions.current_chart(play.db):
        return "A ship makes no camp. /rest is how the heroes recover."
    return in_a_fight(play)


def not_on_the_land(play: Play) -> str | None:
    """Why the party cannot travel or forage."""
    if reason := no_region(play) or in_a_fight(play):
        return reason
    return None if open_land(play) else "You are inside a dungeon. /leave takes you out."


def lodging(play: Play) -> str:
    """The settlement that the party is in, which feeds it. One that has set out is not in it."""
    here, region = open_land(play), regions.current(play.db)
    if not here or not region or here.feature != "settlement":
        return ""
    has_set_out = regions.current_course(play.db, region).watches_needed
    return "" if has_set_out else here.name or "the settlement"


def rations_needed(play: Play) -> int:
    """How many rations a camp here uses."""
    return 0 if play.setting(RATIONS) == "off" or lodging(play) else _travellers(play)


def _travellers(play: Play) -> int:
    return max(1, len(Party.of(play.db).living))


def _preview_camp(play: Play, _: Args) -> str:
    if place := lodging(play):
        return f"Stay the night in {place} · ends the day, and uses no ration"
    needed, rations = rations_needed(play), regions.rations(play.db)
    if needed > rations:
        cost = "+1 fatigue, and none clears" if play.setting(FATIGUE) == "on" else "you go hungry"
        return f"Camp hungry · {rations} of {counted(needed, 'ration')} · {cost}"
    eats = f", and uses {needed} of {counted(rations, 'ration')}" if needed else ""
    return f"Camp · ends the day{eats}"


def _eat_and_sleep(outing: Outing) -> Deed:
    play, db = outing.play, outing.play.db
    needed, rations, place = rations_needed(play), regions.rations(db), lodging(play)
    night = journey.night_in_camp(needed, rations, regions.counter_value(db, FATIGUE))
    eat(db, rations - night.rations)
    if night.rations < needed:
        outing.is_short_of_food = True
    words = f"stayed the night in {place}" if place else "camped"
    if night.is_hungry:
        words += f" hungry, with {'too few' if rations else 'no'} rations"
    elif needed:
        words += f"; {counted(night.rations, 'ration') if night.rations else 'no rations'} left"
    if play.setting(FATIGUE) == "on":
        regions.set_counter(db, FATIGUE, night.fatigue)
        words += f"; no rest, and fatigue rises to {night.fatigue}" if night.is_hungry else ""
    return Deed("camped", words)


def make_camp(outing: Outing, heals: bool = True) -> None:
    """End the day. On the land, tomorrow's weather is rolled, so that its costs can be shown."""
    play = outing.play
    here, is_lodging = open_land(play), bool(lodging(play))
    rations = regions.rations(play.db)
    is_hungry = rations < rations_needed(play)
    is_running_low = rations < _travellers(play) * _DAYS_OF_FOOD
    if here:
        outing.weather()
    in_the_wild = None if is_lodging else here
    news, outcomes = roll_journey_event(outing, in_the_wild.terrain) if in_the_wild else ([], [])
    night = _eat_and_sleep(outing)
    if is_hungry:
        outcomes.append("hungry")
        outing.offers += [FORAGE, RESTOCK] if here else [RESTOCK]
    elif is_lodging and play.setting(RATIONS) == "on" and is_running_low:
        outing.offers.append(RESTOCK)
    # Sleep cures the evening's exhaustion, so that is told first. All else comes in the night.
    if "exhaustion" in outcomes:
        outing.tell(Deed(night.kind, " ".join(map(sentence, [*news, night.text]))), *outcomes)
    else:
        outing.tell(Deed(night.kind, night.text, news=tuple(news)), *outcomes)
    if heals and not is_hungry:
        outing.lines += heal_overnight(play)
    outing.pass_time(now(play.db).watches_left)
    if here:
        outing.weather()


@action(
    "camp",
    also="sleep",
    search="rest night",
    example="/camp",
    rolls=True,
    unavailable=_no_camp,
    preview=_preview_camp,
    for_games=True,
)
def camp(play: Play, _: Args) -> Reply:
    """End the day: use a ration for each hero, clear fatigue, and heal as on any night.

    Food is the rations in a counter or in gear, and a settlement needs none. With too few,
    fatigue rises by 1 instead. It needs no map. See /help travel.
    """
    outing = Outing(play)
    make_camp(outing)
    return outing.reply("Camp")


@SHELTERS.add
def _rest_in_camp(play: Play, rest: Rest) -> bool:
    """A night's rest on the land is a camp, and heals only those who eat."""
    if rest.is_short or not open_land(play):
        return False
    _preview_rest(play, rest)
    outing = Outing(play)
    make_camp(outing, heals=False)  # /rest does that itself
    rest.passed = outing.reply("Camp")
    return True


@SHELTER_PREVIEWS.add
def _preview_rest(play: Play, rest: Rest) -> str:
    if rest.is_short or not open_land(play):
        return ""
    if rations_needed(play) > regions.rations(play.db):
        rest.spoilt = "Nobody heals on an empty stomach."
    return _preview_camp(play, Args())


class ForageArgs(Args):
    helpers: Annotated[int | None, Option("N"), Field(ge=0)] = None


def _die(play: Play, args: ForageArgs) -> int:
    """Unless the player says how many, every other hero who is up helps."""
    heroes = sum(hero.status == "up" for hero in Party.of(play.db).living)
    return journey.foraging_die(max(heroes - 1, 0) if args.helpers is None else args.helpers)


def _for_a_watch(play: Play, doing: str) -> str:
    return " · ".join(filter(None, [doing, "1 watch", night_warning(play, 1)]))


@action(
    "forage",
    also="hunt",
    search="food rations",
    example="/forage",
    rolls=True,
    unavailable=not_on_the_land,
    preview=lambda play, args: _for_a_watch(play, f"Forage · d{_die(play, args)} rations"),
    for_games=True,
)
def forage(play: Play, args: ForageArgs) -> Reply:
    """Spend a watch finding a d4 of rations. Each helper raises the die, up to a d12.

    Every other hero who is up helps, unless `helpers:` says how many do.
    """
    outing = Outing(play)
    outing.weather()
    found = play.dice.roll(_die(play, args), "foraging")
    words = f"foraged {counted(found, 'ration')}"
    if play.setting(RATIONS) == "on":
        regions.set_counter(play.db, RATIONS, regions.counter_value(play.db, RATIONS) + found)
    tell_with_event(outing, Deed("foraged", words), party_hex(play).terrain)
    outing.spend(1)
    reply = outing.reply("Forage")
    reply.total = found
    return reply


def _preview_search(play: Play, _: Args) -> str:
    again = " again, with nothing new to find" if party_hex(play).explored else ""
    return _for_a_watch(play, f"Explore this hex{again}")


@instead_of("search", when=lambda play: open_land(play) is not None, preview=_preview_search)
def explore(play: Play, _: Args) -> Reply:
    """Spend a watch exploring this hex. The first time finds something, which the hex keeps."""
    if reason := in_a_fight(play):
        raise Refusal(reason)
    outing, here, region = Outing(play), party_hex(play), current(play)
    outing.weather()
    words = f"explored the {here.terrain}"
    if here.explored:
        deed = Deed("explored", f"{words}, and found nothing new")
    else:
        found = draw(play.tables, "overland/event-discovery", play.dice.unseen()).text
        here.explored = True
        here.notes.append(found)
        region.save(here)
        deed = Deed("explored", words, news=(found,))
    tell_with_event(outing, deed, here.terrain)
    outing.spend(1)
    return outing.reply("Explore")


def _todays_weather(play: Play) -> str:
    today = known_weather(play.db)
    return today.words if today else ""


def _is_in_space(play: Play) -> bool:
    chart = regions.current_chart(play.db)
    return chart is not None and chart.row.kind == "sector"


@rereading("weather")
def _keep_todays_weather(play: Play, words: str) -> str | None:
    """Any other `/weather` line is passed on, and is read as `/table weather`."""
    return "/weather" if not words and (_is_in_space(play) or _todays_weather(play)) else None


@action("weather", example="/weather", rolls=True, writes=False, gives_way=True, for_games=True)
def weather(play: Play, _: Args) -> Reply:
    """Say today's weather if the journey has rolled it, or else roll on the Weather table."""
    if _is_in_space(play):
        raise Refusal("A sector has no weather. On a planet like Earth, use /table weather.")
    return Reply(f"Today's weather is already rolled: {_todays_weather(play)}")


@topic("travel")
def _travel(play: Play) -> str:
    """Journeys: watches, weather, getting lost, events, rations and fatigue."""
    costs = "\n".join(
        f"{watches:>5}  {going}: {', '.join(name for name in TERRAINS if TERRAINS[name] == going)}"
        for going, watches in WATCHES_FOR.items()
    )
    parts = ", ".join(f"{key} {play.setting(key)}" for key in _PARTS)
    return f"""\
/region NAME starts a map. /travel ne enters the next hex, and so do n, se, s, sw and nw. /travel \
to:PLACE crosses hexes that you know, and camps each night. It stops when you meet someone, find \
a new place, reach the day that something is due or run short of food, and after \
{MOST_DAYS_IN_A_LINE} days.

A day has three watches, and /camp takes the last. /forage takes one watch and finds a d4 of \
rations, or a larger die with helpers. /search takes one watch to explore the hex. The rules \
follow Cairn's second edition, by Yochai Gal.

# Watches to enter a hex · soloterm's own
{costs}

A road saves a watch. In easy terrain it saves half of one, so that a watch covers two hexes.

When night falls on the way, the party camps and goes on in the morning. With camp:no it marches \
through the night instead, which adds a fatigue.

# Getting lost
You cannot get lost on a road. The chance is 2-in-6 on a trail, and 3-in-6 in the wild. By \
soloterm's own rule, you never get lost on the way to a hex that you have visited, and being lost \
costs a watch and leaves you where you were.

# Rations and fatigue
Both are counters: /count rations 6. Rations in a hero's gear count too. Camp uses a ration for \
each hero and clears fatigue. By soloterm's own rule, you need no rations in a settlement, and if \
you have too few elsewhere, fatigue rises by 1 instead. What fatigue does to a hero is for your \
game to say.

{table_section(play, f"overland/weather-{season(play.db)}")}

Unpleasant weather costs a watch, or a fatigue with push:yes. Inclement weather costs the same, \
and makes easy terrain tough and tough terrain perilous. Extreme weather worsens the terrain too, \
and costs both a watch and a fatigue. A second extreme day in a row stops all travel. soloterm \
charges the watch and the fatigue only once a day.

{table_section(play, "overland/event")}

Exhaustion adds a fatigue. For the other events, you decide what happens.

# Changing these rules
This campaign has {parts}. You can turn each one off, as in /set weather off. With events off, \
each hex entered rolls One Page's hex event instead, and with events none, nothing does. /standin \
replaces any table: Journey event, Journey signs, Spring travel weather and the like."""


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide | Lead]:
    commands = ["/travel", "/camp", "/forage", "/search", "/hex", "/map", "/encounter", "/time"]
    if regions.current(play.db):
        yield Lead([*commands, *(f"/set {key}" for key in _PARTS), "travel"], Rank.NEXT_STEP)
