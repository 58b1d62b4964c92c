"""Damage and healing, in a fight or out of one, and the offers for the hurt and the fallen."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Annotated, TypeVar

from pydantic import Field

from soloterm.engine.arguments import Args, Name, Option, Quantity
from soloterm.engine.meters import METERS, Amount, Meter
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, offering
from soloterm.engine.reply import Offer, Reply
from soloterm.engine.sheet_rules import sheet_rules
from soloterm.rules.characters.stats import FULL, MAX_HP
from soloterm.rules.dice.notation import parse
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Line, Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.systems import rules_of, systems
from soloterm.rules.names import either, name_key, quoted
from soloterm.rules.story_time import Ticking
from soloterm.store.models.fights import Party
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.counters import Reason, SheetMeter, split_reason
from soloterm.story.party.commands.fight_replies import as_offers, tell
from soloterm.story.party.commands.lookup import all_names, party_of
from soloterm.story.party.commands.roll_names import with_values


def _kinds_of_harm(play: Play, _: str) -> list[str]:
    return list(rules_of(party_of(play).fight).harm_options)


class AmountArgs(Args):
    name: Annotated[str, Name(choices=all_names)]
    amount: Annotated[str, Quantity("N")]
    kind: Annotated[str, Option("WORD", _kinds_of_harm)] = ""
    reason: Reason = ""


class DamageArgs(AmountArgs):
    armour: int | None = Field(default=None, ge=0, le=MAX_HP)


A = TypeVar("A", bound=AmountArgs)


def _with_reason(play: Play, args: A) -> A:
    """The arguments with the reason apart, and with numbers for any names in the amount."""
    name, amount, reason = args.name, args.amount, args.reason
    if not reason:
        name, amount, reason = split_reason(name, amount, all_names(play, ""))
    amount, reason = with_values(play, amount, name, reason)
    return args.model_copy(update={"name": name, "amount": amount, "reason": reason})


def _kinds_and_armour(fight: Fight, args: AmountArgs) -> tuple[list[str], int | None]:
    system, kinds = rules_of(fight), args.kind.lower().replace(",", " ").split()
    if system.kinds_open_reasons:
        words = args.reason.lower().replace(",", " ").split()
        kinds += takewhile(system.harm_options.__contains__, words)
    armour = args.armour if isinstance(args, DamageArgs) else None
    if armour is not None and system.harm_rules is None:
        raise Refusal("In these fights no armour comes off damage. Leave out armour:")
    if unknown := [kind for kind in kinds if kind not in system.harm_options]:
        choices = (
            f"Choose {either(list(system.harm_options))}"
            if system.harm_options
            else "Leave out kind:"
        )
        raise Refusal(f"This game has no “{unknown[0][:20]}” harm. {choices}")
    return kinds, armour


def _change(play: Play, args: AmountArgs, hurts: bool) -> tuple[Party, Report]:
    party, report, play.reason = party_of(play), Report(), args.reason
    fight, units = party.fight, lookup.all_meant(party, args.name)
    if args.amount.startswith(("-", "−")):
        raise Refusal("Give the amount without a sign: /damage takes off and /heal gives back.")
    if args.amount.isdecimal():
        amount = int(args.amount)
    elif args.amount.lower() == FULL and not hurts:
        amount = max(rules_of(fight).harm_taken(unit.sheet) for unit in units)
    else:
        what = "damage" if hurts else "healing"
        roll = parse(args.amount).roll(play.dice, what)
        dealt = rules_of(fight).rolled_damage(fight, roll.total, roll.kept)
        amount = dealt if hurts else max(0, roll.total)
        report.total = roll.total
        working = "" if roll.working == str(amount) else roll.working
        report.add(Line(f"{args.amount} {what}", working, str(amount)))
    if amount > MAX_HP:
        raise Refusal(f"That is too much: the limit is {MAX_HP:,}.")
    meter, harm = sheet_rules(play).harm_meter, rules_of(fight).harm_rules
    kinds, armour = _kinds_and_armour(fight, args)
    for unit in units:
        if meter and unit.hero and unit.sheet.max_hp is None:
            change = Amount(-amount if hurts else amount)
            report.say(SheetMeter.of(play, unit.sheet, meter).write(change))
            continue
        if hurts and unit.hero and not rules_of(fight).can_fall(unit.sheet) and not fight.live:
            play.offers.append(Offer(f"/hero {quoted(unit.name)} hp:", f"give {unit.name} HP"))
            play.remarks.append(f"{unit.name} has no HP yet, so the damage is only counted.")
        if harm is None:
            (health.hurt if hurts else health.heal)(fight, unit, amount, report)
        elif hurts:
            harm.hurt(fight, unit, amount, play.dice, report, kinds, armour)
        else:
            harm.heal(fight, unit, amount, report, kinds)
        if hurts and amount and fight.active and fight.active.hero != unit.hero:
            unit.hurt_by = fight.active.handle
        elif hurts and not unit.up:
            unit.hurt_by = ""  # an earlier attacker did not deal this last blow
    if args.reason:
        at = report.health_line if rules_of(fight).kinds_open_reasons else -1
        last = report.lines[at]
        report.lines[at] = replace(last, subject=f"{last.subject} — {args.reason}")
    return party, report


def _preview_change(play: Play, args: AmountArgs, hurts: bool) -> str:
    args = _with_reason(play, args)
    units = lookup.all_meant(party_of(play), args.name)
    reason = f" — {args.reason}" if args.reason else ""
    if not (args.amount.isdecimal() or (args.amount.lower() == FULL and not hurts)):
        name = ", ".join(unit.name for unit in units)
        return f"Roll {parse(args.amount).text} to {'damage' if hurts else 'heal'} {name}{reason}"
    before = [(unit.sheet.hp, unit.sheet.status) for unit in units]
    report = _change(play, args, hurts)[1]
    told = report.texts
    if report.lines and report.lines[0].working:  # the harm itself depends on a roll
        return f"Roll {report.lines[0].subject} against {args.amount} damage{reason}"
    if play.dice.faces:  # what follows the harm depends on a roll
        return f"{told[0]}, and then a roll"
    if any(hp is None for hp, _ in before):
        return "; ".join(told)
    results = [
        f"{unit.name} {hp} → {unit.sheet.hp}"
        + (f", {unit.sheet.status}" if unit.sheet.status != status else "")
        for unit, (hp, status) in zip(units, before, strict=True)
    ]
    return f"{'; '.join(results)} · {'; '.join(told)}"


@action(
    "damage",
    also="dmg hurt harm wound",
    search="hit lose",
    example="/damage Brand 1d6",
    rolls=True,
    preview=lambda play, args: _preview_change(play, args, hurts=True),
    for_games=True,
)
def damage(play: Play, args: DamageArgs) -> Reply:
    """Take HP or Wounds off, by a number or by dice. Short form: Brand -3 the fall

    Words after the amount are the reason. In a fight the short form takes foes too: g2 -3

    Here and in /heal, one roll can apply to several: write g1,g2 or foes, or all for the party.

    Where the game has armour, it comes off first, and armour:0 ignores it. kind: takes the game's
    words for a kind of harm, such as kind:piercing. In a d20 fight the type of damage follows the
    amount, and resistance counts: /damage g1 8 fire
    """
    return tell(play, *_change(play, _with_reason(play, args), hurts=True))


@action(
    "heal",
    also="cure",
    search="rest recover",
    example="/heal Brand 2",
    rolls=True,
    preview=lambda play, args: _preview_change(play, args, hurts=False),
    for_games=True,
)
def heal(play: Play, args: AmountArgs) -> Reply:
    """Give HP or Wounds back: a number, dice or “full”. Short form: Brand +2 a night's rest"""
    args = _with_reason(play, args)
    was_out = not all(unit.up for unit in lookup.all_meant(party_of(play), args.name))
    reply = tell(play, *_change(play, args, hurts=False))
    reply.offers = [*offers_for_the_fallen(play)] if was_out else []
    return reply


@offering(Rank.SUGGESTED)
def _offers_for_the_wounded(play: Play) -> Iterator[Offer]:
    party = Party.of(play.db)
    for sheet in () if party.fight.live else party.heroes:
        # A sheet on which no system keeps anything needs none of them loaded.
        if sheet.lost and sheet.status != "dead" and sheet.state.as_stored():
            for system in systems().values():
                yield from as_offers(system.offers_for_wounded(sheet))


@offering(Rank.SUGGESTED)
def offers_for_the_fallen(play: Play) -> Iterator[Offer]:
    party = party_of(play)
    system = rules_of(party.fight)
    dying_first = sorted(party.heroes, key=lambda sheet: not system.is_dying(sheet))
    for sheet in () if party.fight.live else dying_first:
        if sheet.status in ("down", "unconscious"):
            line = f"/heal {quoted(sheet.name)} {max(1, 1 - (sheet.hp or 0))}"
            healing = Offer(line, f"{sheet.name} comes round")
            own = as_offers(system.offers_for_fallen(party.fight, sheet))
            yield from [*own, healing] if system.is_dying(sheet) else [healing, *own]


@offering(Rank.FIGHT)
def _when_the_fallen_cannot_wait(play: Play) -> Iterator[Offer]:
    """Put the offers for the fallen first if every hero is down, or if any is dying."""
    heroes = [sheet for sheet in Party.of(play.db).heroes if not sheet.kind]
    fallen = [sheet for sheet in heroes if sheet.status != "up"]
    if fallen:
        party = party_of(play)
        is_dying = rules_of(party.fight).is_dying
        if len(fallen) == len(heroes) or any(map(is_dying, fallen)):
            yield from offers_for_the_fallen(play)


class HealthMeter(Meter):
    """The HP of a hero or a foe, which also go by the owner's name alone."""

    command = "damage"

    @property
    def _unit(self) -> Combatant:
        return lookup.anyone(Party.of(self.play.db), self.owner)

    @property
    def value(self) -> int:
        """Where only the damage is counted, this falls from 0."""
        sheet = self._unit.sheet
        return (sheet.max_hp or 0) - sheet.lost

    def _as_args(self, amount: Amount) -> tuple[DamageArgs, bool]:
        """The arguments for /damage or /heal, and whether it is damage."""
        if amount.sets and self.most is None:
            line = f"/hero {quoted(self.owner)} hp:{amount.number}"
            raise Refusal(f"{self.owner} has no HP to set. For a hero, type {line}")
        by = amount.applied_to(self.value) - self.value
        args = DamageArgs(name=self.owner, amount=str(abs(by)), reason=self.play.reason)
        if amount.sets and rules_of(party_of(self.play).fight).harm_rules:
            args.armour = 0
        return args, by < 0

    def preview(self, amount: Amount) -> str:
        return _preview_change(self.play, *self._as_args(amount))

    def change(self, amount: Amount) -> Reply:
        args, hurts = self._as_args(amount)
        return (damage if hurts else heal)(self.play, args)

    def keep_ticking(self, ticking: Ticking | None) -> None:
        if not self._unit.hero:
            raise Refusal("A foe's HP cannot change with the days.")
        super().keep_ticking(ticking)

    def full_names(self) -> list[str]:
        return [name_key(self.owner), *super().full_names()]

    def line_for(self, change: str) -> str:
        command = "heal" if change.startswith("+") else "damage"
        return f"/{command} {quoted(self.owner)} {change.lstrip('+-')}"


@METERS.add
def _health(play: Play) -> Iterator[HealthMeter]:
    """A bare `hp` means a living hero's before anyone else's."""
    party = Party.of(play.db)
    for unit in lookup.everyone(party):
        sheet = unit.sheet
        owner = party.stored_heroes.row_of(sheet).uid if unit.hero else sheet.name
        gives_way = not unit.hero or sheet.status == "dead"
        yield HealthMeter(
            play, f"{owner} hp", "hp", sheet.name, most=sheet.max_hp, gives_way=gives_way
        )
