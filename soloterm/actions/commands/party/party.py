"""Heroes and their sheets."""

import re
from typing import Annotated

from pydantic import ConfigDict, Field, field_validator

from soloterm.actions.arguments import Args, Name, Option, Text, Word, unquoted
from soloterm.actions.commands.fights.replies import noted, tell, tell_turn
from soloterm.actions.commands.lists.name_offers import merge_offers
from soloterm.actions.commands.party import lookup
from soloterm.actions.commands.party.lookup import all_names, hero_names, name_of, party_of
from soloterm.actions.commands.party.reasons import Reason
from soloterm.actions.play import Play
from soloterm.actions.registry import action
from soloterm.actions.reply import Page, Reply, shown
from soloterm.rules.characters import stats
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health, roster, turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.systems import system_named, system_stats
from soloterm.rules.fights.systems.yoma.state import BREATH, YomaSheet, YomaUnit
from soloterm.rules.fights.systems.yoma.techniques import (
    Technique,
    TechniqueKind,
    described,
    write_technique,
)
from soloterm.rules.names import choose, name_key, namesake
from soloterm.rules.text import unmarked
from soloterm.store.models.fights import Party
from soloterm.views import party as views

MAX_HEROES = 100
MAX_TECHNIQUES = 30
MAX_GEAR = 200


class SheetArgs(Args):
    """A name, and any `key:value` for its sheet."""

    model_config = ConfigDict(extra="allow")

    @field_validator("name", check_fields=False)
    @classmethod
    def _holds_no_stat(cls, name: str) -> str:
        keys = "|".join(stats.keys_read(system_stats()))
        if slip := re.search(rf"(?i) ({keys})[ =:]+(\d\S*)", name):
            raise ValueError(f"A stat takes a colon and no space: {slip[1]}:{slip[2]}")
        return name

    @property
    def stats(self) -> dict[str, str]:
        return dict(self.model_extra or {})


class HeroArgs(SheetArgs):
    name: Annotated[str, Name(choices=hero_names)]

    @property
    def dies(self) -> bool:
        return super().stats.get("status", "").casefold() == "dead"

    @property
    def stats(self) -> dict[str, str]:
        return {k: v for k, v in super().stats.items() if not (k == "status" and self.dies)}


def in_brief(sheet: Sheet) -> str:
    """`Kaede · 5/5 · defense 12 · energy 11`."""
    status = "" if sheet.status == "up" else sheet.status
    hp = f"hp {sheet.hp_dice}" if sheet.hp_dice and sheet.hp is None else health.health_of(sheet)
    parts = [sheet.name, hp, status, views.stat_line(sheet.stats)]
    return " · ".join(filter(None, parts))


def _known_hero(party: Party, name: str) -> Sheet | None:
    return next((s for s in party.heroes if name_key(s.name) == name_key(unmarked(name))), None)


def _cautions(party: Party, args: HeroArgs) -> list[str]:
    """Where a line may not do what it seems to: a second hero, or a key that no rule reads."""
    like = "" if _known_hero(party, args.name) else namesake(args.name, map(name_of, party.heroes))
    cautions = [f"a second hero, apart from {like}"] if like else []
    if system_named(party.fight.system).judges_hits:
        cautions += [
            f"the rules read {full}:, not {key}:"
            for key in args.stats
            for full in stats.keys_read(system_stats())
            if len(key) > 2 and full != key and full.startswith(key)
        ]
    return cautions


def _preview_hero(play: Play, args: HeroArgs) -> str:
    party = party_of(play)
    known = _known_hero(party, args.name)
    sheet = known or Sheet(args.name)
    stats.write_stats(sheet, args.stats, system_stats())
    sheet.status = "dead" if args.dies else sheet.status
    sample = system_named(party.fight.system).sample_hero
    hints = [] if args.stats or args.dies else [f"add {sample}, or any key:value"]
    said = f"{'Change' if known else 'New hero'}: {in_brief(sheet)}"
    return " · ".join([said, *(_cautions(party, args) or hints)])


@action(
    "hero",
    example="/hero Brand hp:8 ac:5 class:fighter level:2 damage:1d8",
    rolls=True,
    preview=_preview_hero,
)
def hero(play: Play, args: HeroArgs) -> Reply:
    """Add a hero, or change one's sheet.

    Any key:value is kept, and key:"" rubs one out. hp:8 is full health and hp:3/8 is 3 of 8.
    The rules read hp, init, ac or aac, class, level, bonus, damage, notice and xp, and in yoma
    fights defense, energy, fate, physique and critical. status:dead kills.
    """
    party, name = party_of(play), unmarked(args.name)
    known = _known_hero(party, name)
    sheet, cautions = known or Sheet(name), _cautions(party, args)
    if known is None:
        if roster.is_taken(party.fight, name):
            raise Refusal(f"A foe is called {name}. Choose another name, or /rename the foe.")
        if len(party.heroes) >= MAX_HEROES:
            raise Refusal(f"A party holds at most {MAX_HEROES} heroes. /retire one first.")
        party.heroes.append(sheet)
    before = (sheet.max_hp, sheet.lost)
    stats.write_stats(sheet, args.stats, system_stats())
    stats.roll_hp(sheet, play.dice)
    if (sheet.max_hp, sheet.lost) != before:
        health.settle(party.fight, sheet, hero=True)
    if args.dies:
        sheet.status, sheet.lost = "dead", max(sheet.lost, sheet.max_hp or 0)
    offers = merge_offers(play, name)
    if known or not party.fight.live:
        reply = noted(party, in_brief(sheet))
    else:
        roster.add_hero(party.fight, sheet, play.dice)
        reply = tell(play, party, Report.saying(f"{name} joins the fight"))
    reply.text += "".join(f"\nNote: {caution}." for caution in cautions)
    reply.offers = [*offers, *reply.offers]
    return reply


class OneHero(Args):
    name: Annotated[str, Name(choices=hero_names)]


@action("retire", example="/retire Brand", rolls=True)
def retire(play: Play, args: OneHero) -> Reply:
    """Take a hero out of the party."""
    party, report = party_of(play), Report()
    sheet = lookup.hero(party, args.name)
    party.heroes.remove(sheet)
    for unit in party.fight.side(hero=True):
        if unit.sheet is sheet:
            turns.remove(party.fight, unit, report)
    report.say(f"{sheet.name} leaves the party. /undo brings them back.")
    return tell_turn(play, party, report)


class TechniqueArgs(Args):
    who: Annotated[str, Word(choices=all_names)]
    name: Annotated[str, Name()]
    kind: TechniqueKind | None = None
    cost: int | None = Field(None, ge=0, le=BREATH)
    bonus: int | None = Field(None, ge=-99, le=99)
    wounds: int | None = Field(None, ge=0, le=99)
    defense: int | None = Field(None, ge=-99, le=99)
    uses: Annotated[str | None, Option("1/fight")] = None
    condition: Annotated[str | None, Option("WORD")] = None
    forget: bool = False


@action("technique", example="/technique Brand Iai kind:limited cost:3 bonus:2 wounds:2")
def technique(play: Play, args: TechniqueArgs) -> Reply:
    """Teach a hero or a foe a yoma technique, or change one.

    bonus adds to the attack roll, or for a defence to Defense. A stance's bonus and defense last
    the fight. uses is N/fight or N/round, and a limited technique has 1/fight unless you say.
    """
    party = party_of(play)
    unit = lookup.anyone(party, args.who)
    known, own = unit.sheet.state[YomaSheet].techniques, unit.state[YomaUnit]
    old = next((t for t in known if name_key(t.name) == name_key(args.name)), None)
    if args.forget:
        old = choose(args.name, known, lambda t: t.name, "technique")
        known.remove(old)
        own.stance = "" if own.stance == old.name else own.stance
        own.reserved = [name for name in own.reserved if name != old.name]
        return noted(party, f"{unit.name} forgets {old.name}.")
    changes = args.model_dump(exclude={"who", "name", "forget"}, exclude_none=True)
    learnt = write_technique(old or Technique(args.name), changes, new=old is None)
    if old:
        known[known.index(old)] = learnt
    elif len(known) < MAX_TECHNIQUES:
        known.append(learnt)
    else:
        raise Refusal(f"A sheet holds at most {MAX_TECHNIQUES} techniques. Drop one: forget:yes.")
    return noted(party, f"{unit.name} knows {described(learnt)}")


class GearArgs(Args):
    text: Annotated[str, Text("WHO ITEM COUNT", hero_names, limit=400)] = ""
    reason: Reason = ""


@action("gear", example="/gear Brand iron spikes 12")
def gear(play: Play, args: GearArgs) -> Reply:
    """Give a hero an item, or change how many they carry.

    A count of 12 sets it, +2 and -1 change it, and 0 drops the item. With no name, it is the hero
    whose turn it is, or else the first. With no item, it lists what they carry.
    """
    party, play.reason = party_of(play), args.reason
    sheet, item = lookup.hero(party), unquoted(args.text.strip())
    if item:
        first, rest = lookup.lead_name(item, hero_names(play, ""))
        called = [each for each in party.heroes if first in each.name.split()]
        if named := _known_hero(party, first) or (called[0] if len(called) == 1 else None):
            sheet, item = named, rest
        item = re.sub(r"^(\d+) (\D+s)$", r"\2 \1", item)  # 12 iron spikes
    if item:
        found = re.fullmatch(r"(.+?)\s+([-+−]?)(\d{1,9})", item)
        item, sign, number = found.groups() if found else (item, "+", "1")
        item = unquoted(item)
        counts = found is not None and (bool(sign) or not int(number))
        like = [held for held in sheet.gear if counts and namesake(item, [held])]
        same = [held for held in sheet.gear if name_key(held) == name_key(item)]
        item = same[0] if same else choose(item, like, str, "item") if like else item
        held = sheet.gear.get(item, 0)
        count = int(number) if not sign else held + int(number) * (1 if sign == "+" else -1)
        if count < 0 or not (count or held):
            raise Refusal(f"{sheet.name} carries {held or 'no'} {item}.")
        sheet.gear[item] = count
        if not count:
            del sheet.gear[item]
        if len(sheet.gear) > MAX_GEAR:
            raise Refusal(f"A sheet holds at most {MAX_GEAR} items. Drop one with a count of 0.")
    return noted(party, f"{sheet.name} carries {', '.join(views.figure(sheet).gear) or 'nothing'}.")


class WhoseArgs(Args):
    name: Annotated[str, Name(choices=all_names)] = ""


@action("sheet", example="/sheet", writes=False)
def sheet(play: Play, args: WhoseArgs) -> Reply:
    """Show the whole party's sheets, or one hero's or foe's."""
    party = party_of(play)
    if args.name:
        unit = lookup.anyone(party, args.name)
        return shown(Page("Sheet", _written_out(views.combatant(party.fight, unit))))
    parts = list(map(_written_out, views.heroes(play.db)))
    if counters := views.counters(play.db):
        parts.append("\n".join(["# Counters and clocks", *map(str, counters)]))
    return shown(Page("The party", "\n\n".join(parts) or "Nobody yet. Start with /hero NAME."))


def _written_out(figure: views.Figure) -> str:
    status = "" if figure.status == "up" else figure.status
    lines = [
        "# " + " · ".join(filter(None, [figure.name, figure.health, status, *figure.marks])),
        views.stat_line(figure.stats),
        *figure.techniques,
        f"Carries {', '.join(figure.gear)}" if figure.gear else "",
    ]
    return "\n".join(filter(None, lines))
