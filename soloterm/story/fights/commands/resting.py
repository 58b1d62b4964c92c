"""/rest, which heals by the game's `[rest]` and spends the time wherever the party is.

A game whose rest needs code takes the command over with `@instead_of("rest", when=...)`. Its
function calls `rest_meant`, then `spend_the_time`, applies its own rules unless the rest is
`spoilt`, and returns `tell_rest`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Annotated

from soloterm.engine.arguments import Args, Text, unquoted
from soloterm.engine.play import Play
from soloterm.engine.registry import action, action_in
from soloterm.engine.reply import Reply
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant
from soloterm.rules.fights.systems import rules_of
from soloterm.rules.text import counted
from soloterm.store.models import settings
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.store.models.state import State
from soloterm.store.models.story_time import NOW, story_day
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.lookup import hero_names, party_of
from soloterm.story.time.commands import passing

_FILLERS = ("long", "short", "a", "rest", "night", "overnight")


@dataclass
class Rest:
    """One rest. The place where it is taken fills in all but the first two fields."""

    sheets: list[Sheet]
    is_short: bool
    nights: int = 1
    in_a_bed: bool = False
    spoilt: str = ""
    """Why the rest does no good, as a sentence."""
    where: str = ""
    """Such as `at the Black Ram`."""
    passed: Reply = field(default_factory=lambda: Reply(""))
    """What happened meanwhile, which is in the journal already."""


SHELTERS: Hook[Callable[[Play, Rest], bool]] = Hook("commands")
"""Spends a rest's time in one kind of place, and says whether the party is in such a place."""

AFTER_A_NIGHT: Hook[Callable[[Play], None]] = Hook("commands")
"""Is told that the party has had a good night's sleep."""


@dataclass(frozen=True)
class ShortRests:
    """The uids of the heroes who have had a short rest since they last slept, and on which day."""

    heroes: tuple[str, ...] = ()
    day: int | None = None


_SHORT_RESTS = State("short-rests", ShortRests, passing=True)


def _uid(play: Play, sheet: Sheet) -> str:
    return Party.of(play.db).stored_heroes.row_of(sheet).uid


def _short_rests_today(play: Play) -> tuple[str, ...]:
    taken = _SHORT_RESTS.get(play.db)
    return taken.heroes if taken and taken.day == story_day(play.db) else ()


def helped_by_a_short_rest(play: Play) -> list[Sheet]:
    """The hurt heroes who have had no short rest today. An offer of one needs at least one."""
    taken = _short_rests_today(play)
    return [
        each for each in Party.of(play.db).living if each.lost and _uid(play, each) not in taken
    ]


def note_short_rests(play: Play, rest: Rest, hurt: Iterable[Sheet]) -> None:
    """Remember that these heroes have had today's short rest. A night's rest forgets them all."""
    rested = (*_short_rests_today(play), *(_uid(play, sheet) for sheet in hurt))
    today = ShortRests(tuple(dict.fromkeys(rested)), story_day(play.db))
    _SHORT_RESTS.set(play.db, today if rest.is_short else None)


def in_a_fight(play: Play) -> str | None:
    if Party.of(play.db).fight.live:
        return "Nobody can rest during a fight. End it first with /endfight."
    return None


class RestArgs(Args):
    text: Annotated[
        str, Text("short|HERO", lambda play, _: ["short", *hero_names(play, "")], limit=400)
    ] = ""
    who: lookup.Who = ""


def rest_meant(play: Play, args: RestArgs) -> Rest:
    """Who rests, and for how long. With no name, it is every living hero."""
    if reason := in_a_fight(play):
        raise Refusal(reason)
    party, words = party_of(play), args.text.split()
    name = " ".join(word for word in words if word.lower() not in _FILLERS)
    if lookup.heroes_spelt_out(party, unquoted(args.text)):
        name, words = args.text, []
    lengths = {word.lower() for word in words} & {"short", "long"}
    if len(lengths) > 1:
        raise Refusal("A rest is short or long. Leave one of the two words out.")
    name = args.who or unquoted(name)
    sheets = lookup.heroes_meant(party, name) if name else party.living
    if dead := next((sheet for sheet in sheets if sheet.status == "dead"), None):
        raise Refusal(f"{dead.name} is dead. To bring them back: /hero with status:up")
    return Rest(sheets, "short" in lengths)


def spend_the_time(play: Play, rest: Rest) -> None:
    """Take a bed, make camp or keep watch. With none of those, a night only moves the date on."""
    is_sheltered = any(shelter(play, rest) for shelter in SHELTERS.of(play.features))
    if not (is_sheltered or rest.is_short):
        rest.passed.text = "\n".join(pass_nights(play, 1))
    # Eating from a pack saves the party, after which its sheets are new objects.
    rest.sheets = [party_of(play).hero_named(sheet.name) for sheet in rest.sheets]
    if not (rest.is_short or rest.spoilt):
        for wake in AFTER_A_NIGHT.of(play.features):
            wake(play)


def pass_nights(play: Play, nights: int) -> list[str]:
    """Move on to a later morning, if the campaign keeps time. It gives what came due."""
    now = NOW.get(play.db)
    if now is None:
        return []
    return [
        line
        for _ in range(nights)
        for line in passing.advance(play, passing.start(play).watches_left)
    ]


def tell_rest(play: Play, rest: Rest, results: Iterable[str]) -> Reply:
    """Save the sheets, and write the rest to the journal with a line for each result."""
    party, rounds = party_of(play), health.ROUNDS_IN_AN_HOUR * (1 if rest.is_short else 8)
    worn_off = [
        f"{sheet.name} is no longer {name}"
        for sheet in party.living
        for name in health.pass_rounds(sheet, rounds)
    ]
    party.save()
    everyone = len(rest.sheets) == len(party.living) != 1
    who = "The party" if everyone else " and ".join(sheet.name for sheet in rest.sheets)
    rests = "rests" if everyone or len(rest.sheets) == 1 else "rest"
    how_long = "an hour" if rest.is_short else counted(rest.nights, "night")
    how_long = "the night" if how_long == "1 night" else how_long
    said = " ".join(filter(None, [who, rests, "for", how_long, rest.where]))
    kind = "town" if rest.in_a_bed else "text"
    told = play.record(Part.TURN, f"{said}. {rest.spoilt}".strip(), kind=kind).text
    reply = rest.passed
    lines = [reply.text, told, *results, *worn_off]
    reply.text, reply.pane = "\n".join(filter(None, lines)), reply.pane or "combat"
    return reply


def healing(play: Play, rest: Rest, sheet: Sheet) -> int:
    """The HP that this rest, or one night of it, gives back to a hero."""
    if rest.is_short and _uid(play, sheet) in _short_rests_today(play):
        return 0
    rules = settings.preset(play.db).file.rest
    return rules.heals("short" if rest.is_short else "bed" if rest.in_a_bed else "long", sheet)


def mend(play: Play, sheet: Sheet, amount: int) -> None:
    """Give a hero HP back by the game's rules of harm, without saving the sheet."""
    fight, unit = party_of(play).fight, Combatant(sheet, "", hero=True)
    if harm := rules_of(fight).harm_rules:
        harm.heal(fight, unit, amount, Report(), ())
    else:
        health.heal(fight, unit, amount, Report())


def _recover(play: Play, rest: Rest, sheet: Sheet) -> str:
    before = sheet.lost
    for _ in range(rest.nights):
        if amount := healing(play, rest, sheet):
            mend(play, sheet, amount)
    if sheet.lost == before:
        return ""
    status = "" if sheet.status == "up" else f" · {sheet.status}"
    now = health.health_of(sheet) or "unhurt"
    return f"{sheet.name} recovers {before - sheet.lost} · {now}{status}"


def heal_overnight(play: Play) -> list[str]:
    """Heal the party for a night that it spent with no /rest, and give a line for each hero.

    A game with a /rest of its own heals only by that.
    """
    party = party_of(play)
    night = Rest([sheet for sheet in party.living if sheet.lost], is_short=False)
    if not night.sheets or action_in(play, "rest").run is not rest:
        return []
    results = [_recover(play, night, sheet) for sheet in night.sheets]
    party.save()
    return list(filter(None, results))


def _refuse_a_second_short_rest(play: Play, rest: Rest) -> None:
    hurt = [sheet for sheet in rest.sheets if sheet.lost]
    if rest.is_short and hurt and all(_uid(play, s) in _short_rests_today(play) for s in hurt):
        raise Refusal("A short rest heals only once between two nights. /rest sleeps the night.")


def _preview(play: Play, args: RestArgs) -> str:
    rest = rest_meant(play, args)
    _refuse_a_second_short_rest(play, rest)
    for describe in SHELTER_PREVIEWS.of(play.features):
        if where := describe(play, rest):
            break
    else:
        where = "Rest for an hour" if rest.is_short else "Rest for the night"
    gains = [] if rest.spoilt else [_recover(play, rest, sheet) for sheet in rest.sheets]
    return " · ".join(filter(None, [where, "; ".join(filter(None, gains)).replace(" · ", ", ")]))


SHELTER_PREVIEWS: Hook[Callable[[Play, Rest], str]] = Hook("commands")
"""Says what a rest here would cost, and fills in the `Rest` as far as it can without dice."""


@action(
    "rest",
    search="sleep recover night inn bed",
    example="/rest",
    rolls=True,
    unavailable=in_a_fight,
    preview=_preview,
    for_games=True,
    gives_way=True,
)
def rest(play: Play, args: RestArgs) -> Reply:
    """Rest for the night, or for an hour with “short”, and heal as the game in play says.

    With no name, the whole party rests. In a town the party takes beds until all are well, on the
    land it makes camp, and in a dungeon something may find it. A short rest heals once a day.
    """
    taken = rest_meant(play, args)
    _refuse_a_second_short_rest(play, taken)
    spend_the_time(play, taken)
    play.reason = "rest"
    hurt = [] if taken.spoilt else [sheet for sheet in taken.sheets if sheet.lost]
    results = [_recover(play, taken, sheet) for sheet in hurt]
    note_short_rests(play, taken, hurt)
    return tell_rest(play, taken, results)
