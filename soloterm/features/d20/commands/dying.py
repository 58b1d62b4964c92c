"""d20 fights: temporary HP, death saves and first aid."""

from typing import Annotated

from soloterm.engine.arguments import Args, Name, Option, Quantity
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Reply
from soloterm.features.d20.fight_system import D20
from soloterm.features.d20.rules import dying
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.stats import MAX_HP
from soloterm.rules.dice.notation import parse
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.systems import rules_of
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import tell
from soloterm.story.party.commands.lookup import all_names, hero_names, party_of
from soloterm.story.party.commands.roll_names import with_values


def not_d20(play: Play) -> str | None:
    if isinstance(rules_of(party_of(play).fight), D20):
        return None
    return "That belongs to d20 fights. Between fights, switch with /set fights d20."


class TempArgs(Args):
    name: Annotated[str, Name(choices=all_names)]
    amount: Annotated[str, Quantity("N")]


@action(
    "temp",
    also="temphp thp",
    example="/temp Brand 1d4+4",
    rolls=True,
    unavailable=not_d20,
    for_games=True,
)
def temp(play: Play, args: TempArgs) -> Reply:
    """Give temporary HP, which damage takes first.

    They do not add up: the higher amount is kept. An amount of 0 removes them.
    """
    party, report = party_of(play), Report()
    units = lookup.all_meant(party, args.name)
    amount = (
        parse(with_values(play, args.amount, args.name, "")[0])
        .roll(play.dice, "temporary HP")
        .total
    )
    if not 0 <= amount <= MAX_HP:
        raise Refusal(f"Temporary HP are from 0 to {MAX_HP:,}, not {amount:,}.")
    for unit in units:
        dying.grant_temporary_hp(unit.sheet, amount, report)
    return tell(play, party, report)


class DyingArgs(Args):
    name: Annotated[str, Name(choices=hero_names)] = ""


def _patient(party: Party, name: str) -> Sheet:
    """The hero named, or else the dying one whose turn it is, or else the only one dying."""
    if name:
        return lookup.hero(party, name)
    active = party.fight.active
    if active and dying.is_dying(active.sheet):
        return active.sheet
    sheets = [sheet for sheet in party.heroes if dying.is_dying(sheet)]
    if not sheets:
        raise Refusal("Nobody is dying.")
    if len(sheets) > 1:
        raise Refusal(f"Which hero? Name {', '.join(sheet.name for sheet in sheets)}.")
    return sheets[0]


def _use_turn(party: Party, sheet: Sheet) -> None:
    """If it is this hero's turn, the next offer is to end it."""
    active = party.fight.active
    if active and active.sheet is sheet:
        active.attacked = True


def _tell_or_record(play: Play, party: Party, report: Report) -> Reply:
    """Write the report in the fight's log, or in the journal if there is no fight."""
    reply = tell(play, party, report)
    if not party.fight.live:
        play.record(Part.TURN, ". ".join(report.texts))
    return reply


@action("deathsave", example="/deathsave Brand", rolls=True, unavailable=not_d20, for_games=True)
def deathsave(play: Play, args: DyingArgs) -> Reply:
    """Roll a dying hero's death save, in a d20 fight or after one.

    10 or more succeeds. Three successes make them stable, and three failures kill. A 1 is two
    failures, and a 20 brings them up with 1 HP.
    """
    party, report = party_of(play), Report()
    sheet = _patient(party, args.name)
    dying.death_save(sheet, play.dice, report)
    if sheet.status != "up":
        _use_turn(party, sheet)
    return _tell_or_record(play, party, report)


class StabiliseArgs(DyingArgs):
    by: Annotated[str, Option("HERO", hero_names)] = ""


@action("stabilise", also="stabilize", example="/stabilise Brand", rolls=True, unavailable=not_d20)
def stabilise(play: Play, args: StabiliseArgs) -> Reply:
    """End a dying hero's death saves. They stay at 0 HP until healed.

    With by:, that hero has to roll 10 or more on a d20 and their wis, or their medicine.
    """
    party, report = party_of(play), Report()
    sheet = _patient(party, args.name)
    if args.by:
        helper = lookup.hero(party, args.by)
        dying.first_aid(sheet, helper, play.dice, report)
        _use_turn(party, helper)
    else:
        dying.stabilise(sheet, report)
    return _tell_or_record(play, party, report)
