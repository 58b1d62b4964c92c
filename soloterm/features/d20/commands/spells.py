"""Casting spells, and keeping them up."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from soloterm.engine import parser
from soloterm.engine.arguments import (
    Args,
    Name,
    Text,
    unquoted,
)
from soloterm.engine.phrases import SLOTS
from soloterm.engine.phrases import Name as Slot
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, offering, rereading, topic
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.features.d20 import models
from soloterm.features.d20.commands.dying import not_d20
from soloterm.features.d20.commands.uses import (
    ANYWAY,
    EDGES,
    UseArgs,
    UseLine,
    check_level,
    finished,
    play_use,
    preview_use,
    spells_of,
    tell_or_record,
    those_who_may_act,
    with_targets,
)
from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import (
    abilities,
    effects,
    harm,
    offers,
    wording,
)
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.rules.kept import Lasting, StatBlock
from soloterm.features.d20.shapes import Action, Spell
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.names import either, name_key, nearest, quoted
from soloterm.rules.text import percent, shorten
from soloterm.store.models.fights import Party
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import as_offers
from soloterm.story.party.commands.lookup import hero_names, party_of
from soloterm.story.time.commands.passing import TIME_PASSES


def _why_not_theirs(unit: Combatant, spell: Spell) -> str:
    """Why it is not their spell. With no list, a class decides. With neither, any spell is."""
    sheet = unit.sheet
    if listed := spells_of(sheet):
        is_listed = name_key(spell.name) in map(name_key, listed)
        return (
            ""
            if is_listed
            else f"{spell.name} is not among {unit.name}'s spells: {either(listed)}."
        )
    if sheet.state[StatBlock].monster:
        return f"{unit.name} casts no spells."
    own_class = Figures(sheet).class_name
    if own_class and spell.classes and own_class not in map(str.lower, spell.classes):
        return f"{spell.name} is no spell of a {own_class}."
    return ""


def _spell_choices(play: Play, typed: str) -> list[str]:
    party = party_of(play)
    own: list[str] = []
    with suppress(Refusal):
        units = those_who_may_act(party, lookup.everyone(party), "")
        own = [name for unit in units for name in spells_of(unit.sheet)]
    is_own = any(name.casefold()[: len(typed)] == typed.casefold()[: len(name)] for name in own)
    return with_targets(
        [*dict.fromkeys(own)] if is_own else models.names(play.db, Spell), play, typed
    )


class CastArgs(UseArgs):
    text: Annotated[str, Text("SPELL TARGETS", _spell_choices, limit=400)] = ""
    ritual: bool = False


def _caster(fight: Fight, units: list[Combatant], spell: Spell) -> Combatant:
    """Whoever is acting, if they can cast it, or else the one hero who can."""
    able = [unit for unit in units if not _why_not_theirs(unit, spell)]
    casters = [unit for unit in able if spells_of(unit.sheet) or abilities.slots_left(unit)]
    able = casters or [unit for unit in able if unit.hero] or able
    able = [unit for unit in able if unit.up] or able
    if len(able) > 1 and not (fight.live and able[0] is units[0]):
        raise Refusal(
            f"Who casts {spell.name}? Add {either([f'by:{quoted(u.name)}' for u in able])}."
        )
    casters = [unit for unit in units if offers.is_a_caster(unit)]
    of_its_class = [
        u for u in casters if Figures(u.sheet).class_name in map(str.lower, spell.classes)
    ]
    return (able or of_its_class or casters or units)[0]


def _casting(play: Play, args: CastArgs) -> Use:
    line = UseLine(play, args.text, args)
    fight, units = line.party.fight, those_who_may_act(line.party, line.present, line.by)
    every = models.names(play.db, Spell)
    own = [*dict.fromkeys(name for unit in units for name in spells_of(unit.sheet))]
    if not (found := line.split(spells_of(units[0].sheet), own, every)):
        raise _no_such_spell(line, units[0], every)
    name, typed = found
    spell = models.find(play.db, Spell, name) or _unknown(name, args)
    unit = _caster(fight, units, spell)
    running = next((r for r in unit.sheet.state[Lasting].running if r.name == spell.name), None)
    if running and running.again and not line.level:
        return finished(play, line, Use(unit, running.again), typed)
    if line.switches.isdisjoint(("anyway", "free")) and (reason := _why_not_theirs(unit, spell)):
        raise Refusal(f"{reason} {ANYWAY}")
    use = abilities.of_casting(unit, spell, check_level(spell.level, line.level, spell.name))
    if "ritual" in line.switches:
        if not spell.ritual:
            raise Refusal(
                f"{spell.name} is not a ritual. To cast it without a slot anyway, add free:yes."
            )
        use.action = replace(use.action, cost="long")
    return finished(play, line, use, typed)


def _unknown(name: str, args: CastArgs) -> Spell:
    """A spell that is on a sheet, and of which nothing else is known."""
    if not (args.level or args.free):
        raise Refusal(
            f"{name} is not bundled, so /import its text. Until then, level:1 spends a slot for "
            "it, or free:yes none, and you rule on what it does."
        )
    return Spell(name, args.level or 0, Action(name, unplayed=f"what {name} does."))


def _no_such_spell(line: UseLine, unit: Combatant, every: list[str]) -> Refusal:
    typed = " ".join(line.words)
    starts = (" ".join(line.words[:size]) for size in range(min(len(line.words), 4), 0, -1))
    near = next(filter(None, (nearest(start, every, 80) for start in starts)), "")
    own = spells_of(unit.sheet)
    hint = (
        f"{unit.name} has {either(own)}." if own else "/spells lists them, and /import adds more."
    )
    advice = f"Did you mean {near}?" if near else hint
    return Refusal(f"No spell is called “{shorten(typed)}”. {advice}", word=typed)


def _no_spells(play: Play) -> str | None:
    reason = not_d20(play)
    return reason and f"/cast casts a spell. {reason} For the story's cast, type /about."


def _spell_item(spell: Spell, owner: str = "") -> Item:
    detail = "\n\n".join(filter(None, [*wording.spell_page(spell), spell.credit]))
    note = ", ".join(filter(None, [wording.level_of(spell), owner]))
    return Item(spell.name, note, detail, f"/cast {spell.name.lower()} ", found_by=spell.classes)


def _spelt_properly(play: Play, typed: str) -> str | None:
    """A list such as `+misty step,-web` with each spell's own name, if all of them are known."""
    items = []
    for sign, name in re.findall(r" *([-+]?)([^,]+),?", typed):
        spell = models.find(play.db, Spell, name.strip(), keep_copy=False)
        if spell is None:
            return None
        items.append(sign + (spell.name if sign != "-" else name.strip()))
    return ",".join(items)


@rereading("hero")
def _spells_by_their_names(play: Play, words: str) -> str | None:
    """A list of known spells at the end of the line needs no quotes and no capitals."""
    found = re.fullmatch(r'(.* spells:)([^:"]+)', words)
    spelt = found and _spelt_properly(play, found[2])
    return f"/hero {found[1]}{quoted(spelt)}" if found and spelt else None


class LearnArgs(Args):
    text: Annotated[str, Text("HERO SPELL", hero_names, limit=400)]


def _learning(play: Play, args: LearnArgs) -> Offer:
    party = party_of(play)
    name, typed = lookup.lead_name(args.text, map(lookup.name_of, party.heroes))
    if not lookup.heroes_spelt_out(party, name):
        name, typed = "", args.text
    if not (spelt := _spelt_properly(play, typed.strip())):
        raise Refusal(f"No spell is called “{shorten(typed)}”. /spells lists them.", word=typed)
    hero, spelt = lookup.hero(party, name), spelt if spelt[0] in "+-" else f"+{spelt}"
    line = f"/hero {quoted(hero.name)} spells:{quoted(spelt)}"
    return Offer(line, f"{hero.name}'s spells: {spelt}")


@action(
    "learn",
    also="prepare",
    search="spell spellbook",
    example="/learn Mira misty step",
    unavailable=not_d20,
    preview=lambda play, args: _learning(play, args).label,
    gives_way=True,
)
def learn(play: Play, args: LearnArgs) -> Reply:
    """Add spells to a d20 hero's list, with commas between. A minus before one takes it off."""
    return parser.perform(play, parser.read(play, _learning(play, args).line))


class SpellsArgs(Args):
    name: Annotated[str, Name(choices=hero_names)] = ""


@action("spells", search="spellbook magic", example="/spells", writes=False, unavailable=not_d20)
def spells(play: Play, args: SpellsArgs) -> Reply:
    """Browse the spells, with your heroes' own first, or one hero's, and choose one to cast."""
    owners: dict[str, list[str]] = {}
    for hero in party_of(play).living:
        for name in spells_of(hero):
            owners.setdefault(name_key(name), []).append(hero.name)
    every = sorted(
        models.every(play.db, Spell), key=lambda s: (name_key(s.name) not in owners, s.level)
    )
    if args.name:
        hero = lookup.hero(party_of(play), args.name)
        every = [each for each in every if hero.name in owners.get(name_key(each.name), ())]
        if not every:
            raise Refusal(f"{hero.name} has no spells that are bundled or imported.")
    items = [_spell_item(each, ", ".join(owners.get(name_key(each.name), ()))) for each in every]
    return shown(Listing("Spells", items, "cast"))


@action(
    "cast",
    also="c",
    search="spell magic cantrip",
    example="/cast burning hands g1,g2 level:2",
    rolls=True,
    unavailable=_no_spells,
    preview=lambda play, args: (
        preview_use(play, _casting(play, args)) if args.text else "Choose a spell"
    ),
    for_games=True,
    gives_way=True,
)
def cast(play: Play, args: CastArgs) -> Reply:
    """Cast a spell: spend its slot, roll its damage and each save, and apply it all.

    With no target, an area holds every foe, and healing goes to whoever needs it most. level: uses
    a higher slot. free:yes spends nothing, as for a scroll, and so does ritual:yes. dc:, bonus: and
    damage: replace the spell's own numbers, and anyway:yes overrules a rule that refuses it.
    """
    return play_use(play, _casting(play, args)) if args.text else spells(play, SpellsArgs())


class ConcentrateArgs(Args):
    text: Annotated[str, Text("NAME adv|dis|off", hero_names, limit=200)] = ""


def _concentrating(party: Party, text: str) -> tuple[Sheet, str]:
    """Whose concentration the line is about, and its last word if that is `adv`, `dis` or `off`."""
    name, _, last = text.rpartition(" ")
    word = {**EDGES, "off": "off", "end": "off", "stop": "off"}.get(last.lower(), "")
    name = unquoted(name if word else text)
    holding = [s for s in effects.everyone(party.fight) if effects.held(s, effects.CONCENTRATING)]
    sheets = [lookup.anyone(party, name).sheet] if name else offers.owing(party.fight) or holding
    if not any(sheet is each for sheet in sheets for each in holding):
        raise Refusal(
            f"{sheets[0].name if name else 'Nobody'} is{' not' * bool(name)} concentrating."
        )
    if len(sheets) > 1:
        raise Refusal(f"Whose spell? Name {either([sheet.name for sheet in sheets])}.")
    if word != "off" and not sheets[0].state[Lasting].concentration_saves:
        raise Refusal(
            f"{sheets[0].name} has no concentration save to roll. To end the spell, add off."
        )
    return sheets[0], word


def _preview_concentrate(play: Play, args: ConcentrateArgs) -> str:
    sheet, word = _concentrating(party_of(play), args.text)
    if word == "off":
        return f"{sheet.name} stops concentrating"
    save = harm.concentration_save(sheet)
    save.advantage, save.disadvantage = word == "adv", word == "dis"
    odds = percent(save.chance(sheet.state[Lasting].concentration_saves[0]))
    return f"{harm.owed_save(sheet)} · {odds}"


@action(
    "concentrate",
    also="concentration",
    search="spell save drop",
    example="/concentrate Mira",
    rolls=True,
    unavailable=not_d20,
    preview=_preview_concentrate,
    gives_way=True,
)
def concentrate(play: Play, args: ConcentrateArgs) -> Reply:
    """Roll a hurt caster's save to keep their spell, or end the spell with “off”.

    If you go on without it, the save is rolled for you.
    """
    party, report = party_of(play), Report()
    sheet, word = _concentrating(party, args.text)
    if word == "off":
        report.say(f"{sheet.name} stops concentrating")
        effects.stop_concentrating(party.fight, sheet, report)
    else:
        harm.keep_concentrating(party.fight, sheet, play.dice, report, [word])
    return tell_or_record(play, party, report)


@TIME_PASSES.add
def _spells_run_out(play: Play, minutes: int) -> None:
    party, report = Party.of(play.db), Report()
    if minutes and not party.fight.live and any(hero.conditions for hero in party.heroes):
        effects.outlast(party.heroes, minutes * effects.MINUTE, report)
        party.save()
        play.remarks += report.texts


@offering(Rank.FIGHT)
def _a_save_owed_outside_a_fight(play: Play) -> list[Offer]:
    fight = Party.of(play.db).fight
    return [] if fight.live else as_offers(offers.answers(fight))


@SLOTS.add
def d20_spell(play: Play) -> Iterator[Slot]:
    """Any spell that is bundled or imported."""
    return (Slot(name, name.lower()) for name in models.names(play.db, Spell))


@topic("spells")
def _spells(_: Play) -> str:
    """Casting spells in a d20 game: slots, targets and concentration."""
    return """\
/cast spends the spell slot, rolls the damage and each target's save, and applies the results. \
Before you press Enter, the line above the prompt shows the odds. /spells lists the spells, and \
/import adds more.

| /cast fire bolt                at the last target
| /cast burning hands g1,g2      with no names, every foe
| /cast magic missile g1,g1,g2   two darts at g1, and one at g2
| /cast cure wounds Pip level:2  with a higher slot
| /cast bless                    the caster and two allies
| /cast shield by:Mira           on anyone's turn
| /concentrate Mira off          ends her spell
| /learn Mira misty step         adds it to her spells

The caster is whoever is acting, or else the one hero who has the spell. A hero with a list of \
spells can cast only those. A cantrip's damage rises at levels 5, 11 and 17. A spell that can be \
repeated, such as Spiritual Weapon, spends no slot when you cast it again.

When Shield would make a hit miss, the fight waits and offers to cast it. When a concentrating \
hero takes damage, you are offered their concentration save. Spells of a minute or less end with \
the fight, and longer ones with a rest.

# Overruling
| free:yes               spends nothing, as for a scroll
| ritual:yes             the same, for a ritual outside a fight
| anyway:yes             casts what a rule would refuse
| dc: bonus: damage:     replace the spell's own numbers
| adv, dis               for its attack, or for the targets' saves

Any part of a spell that the rules cannot play is shown after the words “Yours to rule”."""
