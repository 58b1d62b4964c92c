"""Damage, healing and conditions, in a fight or out of one, and what follows a death."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from typing import Annotated

from pydantic import Field

from soloterm.actions.arguments import Args, Name, Option, Text, Word
from soloterm.actions.commands.fights import targets
from soloterm.actions.commands.fights.offers import as_offers
from soloterm.actions.commands.fights.replies import tell
from soloterm.actions.commands.party import lookup
from soloterm.actions.commands.party.counters import count_on
from soloterm.actions.commands.party.lookup import all_names, hero_names, party_of
from soloterm.actions.commands.party.party import OneHero
from soloterm.actions.commands.party.reasons import Reason, split_reason
from soloterm.actions.commands.party.sheet_rules import sheet_rules
from soloterm.actions.commands.treasure import purse, sharing
from soloterm.actions.play import Play
from soloterm.actions.registry import URGENT, Call, action, offering, shorthand
from soloterm.actions.reply import Offer, Reply
from soloterm.rules.characters.stats import MAX_HP
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.typed import without_faces
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import aftermath, health, roster
from soloterm.rules.fights.report import Line, Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.systems import old_school, system_named
from soloterm.rules.names import choose, either, namesake, quoted
from soloterm.rules.text import counted
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part

MAX_ROUNDS = 999

_QUICK_CHANGE = re.compile(r"(.{1,200}?) *([-+−]) ?([0-9]+|[0-9]*[dD][0-9]+(?:[-+][0-9]+)?)")
_NUMBERED = re.compile(r"([^\W\d]+)[0-9]{1,3}")
_DURATION = re.compile(r"(.+?)\s+(off|[0-9]+)(?:\s+rounds?)?", re.IGNORECASE)


class AmountArgs(Args):
    name: Annotated[str, Name(choices=all_names)]
    amount: Annotated[str, Word("N")]
    reason: Reason = ""


def _with_reason(play: Play, args: AmountArgs) -> AmountArgs:
    if args.reason:
        return args
    name, amount, reason = split_reason(args.name, args.amount, all_names(play, ""))
    return AmountArgs(name=name, amount=amount, reason=reason)


@shorthand
def _quick_change(play: Play, line: str) -> Call | None:
    """`g2 -3`, `g1,g2 -1d6` or `Kaede +2`, as a whole line about combatants."""
    body, faces = without_faces(line)
    found = _QUICK_CHANGE.fullmatch(body)
    if found is None or not (fight := Party.of(play.db).fight).live:
        return None
    name = found[1] if lookup.exactly(fight.combatants, found[1]) else found[1].strip('"')
    called = namesake(name, (unit.name for unit in fight.combatants)) and not name.isdecimal()
    if not (called or lookup.exactly(fight.combatants, name) or roster.group_of(fight, name)):
        name = found[1]
        parts = targets.parts_of(name)
        unknown = [part for part in parts if not lookup.exactly(fight.combatants, part)]
        if not parts or not all(_handles_like(fight, part) for part in unknown):
            return None
        if unknown:
            meant = either(_handles_like(fight, unknown[0]), 4)
            raise Refusal(f"There is no {unknown[0]} in this fight. Did you mean {meant}?")
    return Call("heal" if found[2] == "+" else "damage", {"name": name, "amount": found[3]}, faces)


def _handles_like(fight: Fight, typed: str) -> list[str]:
    """The handles that differ from a numbered word only in their number."""
    numbered = _NUMBERED.fullmatch(typed.lower())
    kin = [unit.handle for unit in fight.combatants if numbered and unit.stem == numbered[1]]
    return sorted(kin, key=lambda handle: (len(handle), handle))


def _change(play: Play, args: AmountArgs, hurts: bool) -> tuple[Party, Report]:
    party, report, play.reason = party_of(play), Report(), args.reason
    fight, units = party.fight, targets.named(party, args.name)
    if args.amount.startswith(("-", "−")):
        raise Refusal("Give the amount without a sign: /damage takes off and /heal gives back.")
    if args.amount.isdecimal():
        amount = int(args.amount)
    else:
        what = "damage" if hurts else "healing"
        roll = parse(args.amount).roll(play.dice, what)
        dealt = system_named(fight.system).rolled_damage(fight, roll.total, roll.kept)
        amount = dealt if hurts else max(0, roll.total)
        report.total = roll.total
        working = "" if roll.working == str(amount) else roll.working
        report.add(Line(f"{args.amount} {what}", working, str(amount)))
    if amount > MAX_HP:
        raise Refusal(f"That is too much: the limit is {MAX_HP:,}.")
    meter = sheet_rules(play).harm_meter
    for unit in units:
        if meter and unit.hero and unit.sheet.max_hp is None:
            report.say(count_on(play, unit.sheet, meter, f"{'-' if hurts else '+'}{amount}"))
            continue
        (health.hurt if hurts else health.heal)(fight, unit, amount, report)
        if hurts and amount and fight.active and fight.active.hero != unit.hero:
            unit.hurt_by = fight.active.handle
    if args.reason:
        last = report.lines[-1]
        report.lines[-1] = replace(last, subject=f"{last.subject} — {args.reason}")
    return party, report


def _preview_change(play: Play, args: AmountArgs, hurts: bool) -> str:
    args = _with_reason(play, args)
    if args.amount.isdecimal():
        return "; ".join(_change(play, args, hurts)[1].texts)
    name = ", ".join(unit.name for unit in targets.named(party_of(play), args.name))
    return f"Roll {parse(args.amount).text} to {'damage' if hurts else 'heal'} {name}"


@action(
    "damage",
    example="/damage Brand 1d6",
    rolls=True,
    preview=lambda play, args: _preview_change(play, args, hurts=True),
)
def damage(play: Play, args: AmountArgs) -> Reply:
    """Take HP or Wounds off, by a number or by dice. Short form: Brand -3 the fall

    Words after the amount are the reason. In a fight the short form takes foes too: g2 -3

    One roll serves several, here and in /heal: g1,g2 or foes, or all for the party.
    """
    return tell(play, *_change(play, _with_reason(play, args), hurts=True))


@action(
    "heal",
    example="/heal Brand 2",
    rolls=True,
    preview=lambda play, args: _preview_change(play, args, hurts=False),
)
def heal(play: Play, args: AmountArgs) -> Reply:
    """Give HP or Wounds back, by a number or by dice. Short form: Brand +2 a night's rest"""
    args = _with_reason(play, args)
    was_out = not all(unit.up for unit in targets.named(party_of(play), args.name))
    reply = tell(play, *_change(play, args, hurts=False))
    reply.offers = [*_the_fallen(play)] if was_out else []
    return reply


def _names_and_conditions(play: Play, typed: str) -> list[str]:
    """Names, and the game's own conditions: after a hero's name, or alone if there is one hero."""
    heroes, conditions = hero_names(play, typed), sheet_rules(play).condition_names()
    named = [hero for hero in heroes if typed.casefold().startswith(f"{hero.casefold()} ")]
    after_a_name = [f"{hero} {condition}" for hero in named for condition in conditions]
    return [*all_names(play, typed), *after_a_name, *(conditions if len(heroes) == 1 else ())]


def _refuse_misspelt(play: Play, condition: str) -> None:
    """A near miss would show on the sheet, and do nothing that the game's own condition does."""
    known = sheet_rules(play).condition_names()
    like = get_close_matches(condition.casefold(), known, n=1, cutoff=0.85)
    if like and condition.casefold() not in known:
        raise Refusal(f"This game has no “{condition}”. Did you mean {like[0]}?")


def _whose_condition(play: Play, party: Party, text: str) -> tuple[list[Combatant], str]:
    """One of the game's own conditions needs no name, if there is only one hero."""
    timed = _DURATION.fullmatch(text)
    if (timed[1] if timed else text).casefold() not in sheet_rules(play).condition_names():
        if " " not in text:
            _refuse_misspelt(play, text)
        return targets.leading(party, text)
    heroes = targets.named(party, "all")
    if len(heroes) > 1:
        raise Refusal(f"Who? Put {either([*(unit.name for unit in heroes), 'all'])} first.")
    return heroes, text


class ConditionArgs(Args):
    text: Annotated[str, Text("NAME CONDITION", _names_and_conditions, limit=300)]
    rounds: int | None = Field(None, ge=0)
    reason: Reason = ""


def _condition(play: Play, args: ConditionArgs) -> tuple[Party, Report]:
    party, play.reason = party_of(play), args.reason
    units, condition = _whose_condition(play, party, args.text)
    rounds = args.rounds
    if found := _DURATION.fullmatch(condition):
        condition, rounds = found[1].strip('"'), int(found[2]) if found[2].isdecimal() else 0
    if rounds and rounds > MAX_ROUNDS:
        raise Refusal(f"A condition lasts at most {MAX_ROUNDS} rounds. With none, it stays.")
    if not condition:
        raise Refusal("Name the condition, then its rounds or “off”: /condition g2 stunned 2")
    report = Report()
    if rounds == 0:
        _lift(units, condition, report)
        return party, report
    _refuse_misspelt(play, condition)
    lasting = f" for {counted(rounds, 'round')}" if rounds else ""
    for unit in units:
        until = None if rounds is None else health.last_round(party.fight, unit, rounds)
        health.afflict(unit.sheet, condition, until)
        report.say(f"{unit.name} is {condition}{lasting}")
    return party, report


def _lift(units: list[Combatant], typed: str, report: Report) -> None:
    """Lift a condition from those who have it, who must be at least one."""
    names = {held.name.casefold(): held.name for unit in units for held in unit.sheet.conditions}
    name = choose(typed, names.values(), str, "condition").casefold()
    for unit in units:
        for held in [held for held in unit.sheet.conditions if held.name.casefold() == name]:
            unit.sheet.conditions.remove(held)
            report.say(f"{unit.name} is no longer {held.name}")


@action(
    "condition",
    example="/condition Brand stunned 2",
    preview=lambda play, args: "; ".join(_condition(play, args)[1].texts),
)
def condition(play: Play, args: ConditionArgs) -> Reply:
    """Put a condition on someone, for some rounds or until you end the line with “off”.

    It lifts after that many of their turns. One with no rounds stays on a hero after the fight.
    It takes several at once: g1,g2 or foes, or all for the party.
    """
    return tell(play, *_condition(play, args))


@action("bind", example="/bind Brand")
def bind(play: Play, args: OneHero) -> Reply:
    """Heroic mode: bind a hero's wounds, once after a fight, for up to 2 of the HP lost in it."""
    party, report = party_of(play), Report()
    if party.fight.live:
        raise Refusal("Wounds are bound after the fight. End it with /endfight.")
    old_school.bind(lookup.hero(party, args.name), report)
    return tell(play, party, report)


class FuneralArgs(OneHero):
    gold: int = Field(ge=0)
    heir: Annotated[str, Option("NAME", hero_names)]


@action("funeral", example="/funeral Brand gold:200 heir:Wren")
def funeral(play: Play, args: FuneralArgs) -> Reply:
    """Bury a dead hero. The gold comes from the purse, and passes to one heir as XP."""
    party, report = party_of(play), Report()
    dead, heir = lookup.hero(party, args.name), lookup.hero(party, args.heir)
    aftermath.funeral(dead, heir, args.gold, report)
    party.save()
    said = play.record(Part.TURN, report.texts[0], detail=purse.pay(play, args.gold)).text
    return Reply(said, offers=sharing.level_offers(play, [heir]), pane="combat")


@offering(30)
def _wounds_to_bind(play: Play) -> list[Offer]:
    party = Party.of(play.db)
    return [
        Offer(f"/bind {quoted(sheet.name)}", f"bind {sheet.name}'s wounds")
        for sheet in (() if party.fight.live else party.heroes)
        if sheet.lost and sheet.status != "dead" and old_school.bindable(sheet)
    ]


@offering(25)
def _the_fallen(play: Play) -> Iterator[Offer]:
    party = party_of(play)
    system = system_named(party.fight.system)
    dying_first = sorted(party.heroes, key=lambda sheet: not system.is_dying(sheet))
    for sheet in () if party.fight.live else dying_first:
        if sheet.status in ("down", "unconscious"):
            line = f"/heal {quoted(sheet.name)} {1 - (sheet.hp or 0)}"
            healing = Offer(line, f"{sheet.name} comes round")
            own = as_offers(system.offers_for_fallen(sheet))
            yield from [*own, healing] if system.is_dying(sheet) else [healing, *own]


@offering(URGENT)
def _when_the_fallen_cannot_wait(play: Play) -> Iterator[Offer]:
    """Everyone is down, or someone is dying."""
    fallen = [sheet for sheet in Party.of(play.db).heroes if sheet.status != "up"]
    if fallen:
        party = party_of(play)
        is_dying = system_named(party.fight.system).is_dying
        if len(fallen) == len(party.heroes) or any(map(is_dying, fallen)):
            yield from _the_fallen(play)
