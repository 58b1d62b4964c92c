"""Short and long rests by the SRD, in place of the core's /rest."""

import re
from collections.abc import Iterator

from pydantic import Field

from soloterm.engine import parser
from soloterm.engine.phrases import SLOTS, Name
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import Call, instead_of, offering, shorthand
from soloterm.engine.reply import Offer, Reply
from soloterm.features.d20.heroes import resting
from soloterm.features.d20.heroes.figures import HIT_DICE, Figures
from soloterm.features.d20.rules import dying, effects
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Report
from soloterm.store.models.journal import Part
from soloterm.story.fights.commands import resting as core
from soloterm.story.fights.commands.foes import surroundings
from soloterm.story.party.commands.lookup import party_of
from soloterm.story.party.commands.party_state import party_state


class RestArgs(core.RestArgs):
    dice: int | None = Field(default=None, ge=0, le=20)
    recover: bool | None = None


def _meant(play: Play, args: RestArgs) -> core.Rest:
    taken = core.rest_meant(play, args)
    if not taken.is_short and (args.dice is not None or args.recover is not None):
        raise Refusal("dice: and recover: belong to a short rest, as in /rest short dice:1")
    return taken


def _preview(play: Play, args: RestArgs) -> str:
    taken = _meant(play, args)
    places = (describe(play, taken) for describe in core.SHELTER_PREVIEWS.of(play.features))
    where = next(filter(None, places), "")
    if not taken.is_short:
        gains = "all HP, slots and features come back, and half of the hit dice"
        return " · ".join([where or "Long rest", taken.spoilt or gains])
    spending = [
        f"{sheet.name} {Figures(sheet).left(HIT_DICE)}"
        for sheet in taken.sheets
        if sheet.status == "up" and resting.wants_a_hit_die(sheet, args.dice)
    ]
    spends = f"roll hit dice as needed ({', '.join(spending)} left)" if spending else "no hit dice"
    hint = "dice:N says how many each spends" if args.dice is None else ""
    return " · ".join(filter(None, [where or "Short rest", spends, hint]))


def _while_down(play: Play, sheet: Sheet, hours: int) -> str:
    """A rest does nothing for a hero at 0 HP, but one who is stable wakes after 1d4 hours."""
    if dying.is_dying(sheet):
        return f"{sheet.name} is dying, and gains nothing from a rest"
    if hours < 4 and play.dice.roll(4, f"the hours until {sheet.name} wakes") > hours:
        return f"{sheet.name} does not wake yet"
    core.mend(play, sheet, 1)
    return f"{sheet.name} wakes with 1 HP, but gains nothing from a rest begun at 0"


def _rest_of(play: Play, sheet: Sheet, taken: core.Rest, args: RestArgs) -> str:
    said = []
    for _ in range(1 if taken.is_short else taken.nights):
        if sheet.status in ("unconscious", "down"):
            return _while_down(play, sheet, 1 if taken.is_short else 8)
        if taken.is_short:
            song = resting.song_of_rest(taken.sheets)
            said += resting.short_rest(sheet, play.dice, args.dice, song, args.recover)
        else:
            dying.set_temporary_hp(sheet, 0)
            said = resting.long_rest(sheet) or said
    return " · ".join(filter(None, [sheet.name, health.health_of(sheet), *said]))


@instead_of("rest", when=lambda play: play.setting("fights") == "d20", preview=_preview)
def rest(play: Play, args: RestArgs) -> Reply:
    """Take a long rest, or with “short” an hour's rest. With no name, the whole party rests.

    A long rest restores all HP, slots and features, and half of the hit dice, and lifts a level of
    exhaustion. A hero at 0 HP gains nothing from it.

    In a short rest each hero rolls hit dice while a whole one would be of use, and dice:N says how
    many instead. Arcane Recovery is used when none of it would be wasted, or with recover:yes.
    """
    taken, report = _meant(play, args), Report()
    core.spend_the_time(play, taken)
    play.reason = "short rest" if taken.is_short else "long rest"
    hurt = [sheet for sheet in taken.sheets if sheet.lost]
    results = [] if taken.spoilt else [_rest_of(play, each, taken, args) for each in taken.sheets]
    if taken.sheets:
        rounds = health.ROUNDS_IN_AN_HOUR * (1 if taken.is_short else 8 * taken.nights)
        effects.pass_time(party_of(play).heroes, rounds, report)
    core.note_short_rests(play, taken, hurt)
    reply = core.tell_rest(play, taken, [*results, *report.texts])
    for sheet, result in zip(taken.sheets, results, strict=False):
        if taken.is_short and sheet in hurt:
            play.record(Part.TURN, result)
    return reply


@shorthand
def _by_its_length(play: Play, line: str) -> Call | None:
    """`/short` and `/long rest` are `/rest short` and `/rest long`."""
    if play.setting("fights") == "d20" and re.match(r"(?i)/(short|long)(?!\S)", line):
        return parser.read(play, f"/rest {line[1:]}")
    return None


@SLOTS.add
def d20_rest(play: Play) -> list[Name]:
    return [Name(length, length) for length in ("short", "long")]


@offering(Rank.SUGGESTED)
def _rest_when_hurt(play: Play) -> Iterator[Offer]:
    """A dungeon or a town offers its own rests."""
    party = party_of(play)
    if party.fight.combatants or not any(sheet.lost for sheet in party.living):
        return
    if surroundings(play).name or any(map(dying.is_dying, party.living)):
        return
    helped = [sheet for sheet in core.helped_by_a_short_rest(play) if sheet.status == "up"]
    if any(resting.wants_a_hit_die(sheet, None) for sheet in helped):
        yield Offer("/rest short", "take a short rest, and spend hit dice")
    elif party_state(play).is_hurt:
        yield Offer("/rest", "take a long rest")
