"""Attacks, spells and every other action: reading the line, and what may stand in its way."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from soloterm.engine.arguments import (
    Args,
    Modifier,
    Name,
    Option,
    Text,
    option_in,
    unquoted,
    words_of,
)
from soloterm.engine.phrases import SLOTS, phrasebook
from soloterm.engine.phrases import Name as Slot
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, instead_of, offering, rereading, topic
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.features.d20 import models
from soloterm.features.d20.commands.dying import not_d20
from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import (
    abilities,
    acting,
    choosing,
    effects,
    harm,
    monsters,
    offers,
    reactions,
    turn_steps,
    wording,
)
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.rules.kept import Hits, Lasting, StatBlock, Turn
from soloterm.features.d20.shapes import Action, Spell
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health, turning_points
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.names import choose, either, name_key, nearest, quoted
from soloterm.rules.text import counted, percent, shorten
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.story.fights.commands.fights import AttackArgs, aimed
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import as_offers, tell
from soloterm.story.party.commands.lookup import all_names, hero_names, no_fight, party_of
from soloterm.story.party.commands.roll_names import filled_amount
from soloterm.story.time.commands.passing import TIME_PASSES

_EDGES = {"adv": "adv", "advantage": "adv", "dis": "dis", "disadvantage": "dis"}
_SWITCHES = ("free", "ritual", "anyway", "far", "alone")
_LINKS = ("at", "on", "against", "upon")
_MOST_WORDS_IN_A_NAME = 8
_LINES_IN_SIGHT = 4
_ANYWAY = "To overrule that, add anyway:yes."


class UseArgs(Args):
    """The options that /cast and /act share."""

    by: Annotated[str, Option("NAME", all_names)] = ""
    level: int | None = Field(default=None, ge=1, le=9)
    dc: int | None = Field(default=None, ge=1, le=99)
    bonus: int | None = Field(default=None, ge=-99, le=99)
    damage: Annotated[str | None, Option("DICE")] = None
    free: bool = False
    anyway: bool = False


class _Line:
    """The words of a /cast or an /act, with those that mean an option taken off their end."""

    def __init__(self, play: Play, text: str, args: UseArgs) -> None:
        self.party, self.args = party_of(play), args
        self.present = lookup.everyone(self.party)
        self.level, self.switches = (
            args.level,
            {each for each in _SWITCHES if getattr(args, each, 0)},
        )
        if found := re.search(
            r"(?i) (?:at )?(?:level ([1-9])|([1-9])(?:st|nd|rd|th) level)\b", text
        ):
            self.level, text = int(found[1] or found[2]), text.replace(found[0], "", 1)
        self.words = [unquoted(word[0]) for word in words_of(text)]
        self.by = args.by
        first = (unit for unit in self.present if name_key(unit.name) == name_key(self.words[0]))
        if not self.by and len(self.words) > 1 and next(first, None):
            self.by = self.words.pop(0)
        while len(self.words) > 1 and (word := self.words[-1].lower()) in (*_EDGES, *_SWITCHES):
            if lookup.exactly(self.present, word):
                break
            self.switches.add(_EDGES.get(word, word))
            self.words = self.words[: -2 if self.words[-2].lower() == "with" else -1]

    def split(self, *lists: Sequence[str]) -> tuple[str, str] | None:
        """The name that the most opening words mean, and the words that are left.

        A whole name wins. Otherwise each word may be cut short, and an earlier list wins.
        """
        for size in range(min(len(self.words), _MOST_WORDS_IN_A_NAME), 0, -1):
            typed, rest = " ".join(self.words[:size]), self.words[size:]
            key = name_key(typed)
            found = [name for names in lists for name in names if name_key(name) == key][:1]
            if not (size > 1 and lookup.exactly(self.present, self.words[size - 1])):
                start = r"\S* ".join(map(re.escape, key.split()))
                for names in lists:
                    found = found or [n for n in names if re.match(start, name_key(n))]
                    found = found or [n for n in names if re.search(f" {start}", name_key(n))]
            if len(found) > 1:
                raise Refusal(f"“{shorten(typed)}” could be {either(found)}.", word=typed)
            if found:
                rest = rest[1:] if len(rest) > 1 and rest[0].lower() in _LINKS else rest
                return found[0], " ".join(rest)
        return None


def _those_who_may_act(party: Party, present: list[Combatant], by: str) -> list[Combatant]:
    """The one named, or else everyone, starting with whoever the fight is waiting for."""
    fight = party.fight
    if by:
        return [lookup.combatant(fight, by, present)]
    hit = reactions.waiting_hit(fight)
    first = [fight[hit.target]] if hit else []
    first += [lookup.actor(fight, "")] if fight.acting else []
    heroes = [unit for unit in present if unit.hero and not unit.sheet.kind]
    found = [*first, *(unit for unit in heroes if unit.sheet.status != "dead")]
    if not found:
        raise Refusal("There is no hero yet. Make one with /hero NAME.")
    return list({id(unit.sheet): unit for unit in found}.values())


def _named_targets(line: _Line, use: Use, typed: str) -> list[Combatant]:
    """The targets that the words name. A ray or a dart can name one several times."""
    typed = re.sub(r"(?i),? and ", ",", typed)
    if typed.lower() in ("me", "self", "myself", "herself", "himself", "itself", "themselves"):
        return [use.user]
    with suppress(Refusal):
        if use.action.repeats > 1 and "," in typed:
            return [lookup.anyone(line.party, part) for part in lookup.split_names(typed)]
    group = re.sub(r"(?i)^(?:all |both )?(?:the )?", "", typed)
    foes = line.party.fight.standing(hero=False)
    if kin := [
        u for u in foes if name_key(group) in (f"{name_key(u.group)}{s}" for s in ("s", "es"))
    ]:
        return kin
    named = lookup.all_meant(line.party, typed)
    return [use.user if unit.sheet is use.user.sheet else unit for unit in named]


def _finished(play: Play, line: _Line, use: Use, typed: str) -> Use:
    """The use with its targets and the line's options, once nothing stands in its way."""
    args, fight = line.args, line.party.fight
    if damage := args.damage:
        damage = filled_amount(play, damage, use.user.name, own_first=True)[0]
        parse(damage)
    for key, is_read in (("dc", use.action.save), ("bonus", use.action.attack)):
        if getattr(args, key) is not None and not is_read:
            roll = "save" if key == "dc" else "attack roll"
            raise Refusal(f"{use.action.name} has no {roll}, so leave out {key}:")
    use.action = abilities.overruled(use.action, args.bonus, damage, args.dc)
    use.is_free = not line.switches.isdisjoint(("free", "ritual"))
    use.advantage, use.disadvantage = "adv" in line.switches, "dis" in line.switches
    use.far, use.alone = "far" in line.switches, "alone" in line.switches
    if (use.advantage or use.disadvantage) and not (use.action.attack or use.action.save):
        raise Refusal(f"{use.action.name} has no attack roll or save, so leave out adv and dis.")
    try:
        use.targets = _named_targets(line, use, typed) if typed else []
    except Refusal:
        if use.action.is_played:
            raise
        use.action = replace(use.action, name=f"{use.action.name} ({shorten(typed, 80)})")
    use.targets = use.targets or choosing.usual_targets(fight, use)
    _refuse_the_fallen(use)
    if "anyway" in line.switches:
        use.action = replace(use.action, only=(), never=())
    elif reason := _against_the_rules(fight, use):
        raise Refusal(f"{reason} {_ANYWAY}")
    return use


def _refuse_the_fallen(use: Use) -> None:
    user, name = use.user, use.action.name or "attack"
    if not user.up:
        verb = "attack" if use.action.attack and not use.spell else "act"
        raise Refusal(f"{user.name} cannot {verb} ({user.sheet.status}). /done moves on.")
    for target in use.targets if use.action.is_played else ():
        if target.sheet is user.sheet and use.action.attack:
            raise Refusal(f"{user.name} would be attacking themselves. Name the attacker: by:NAME.")
        is_gone = target.sheet.status in ("dead", "fled")
        if is_gone or (target.sheet.status == "down" and not use.action.heal):
            raise Refusal(f"{target.name} is out of the fight ({target.sheet.status}).")
    needs_one = use.action.cost == "hit" or "contest" in use.action.properties
    if not use.targets and (needs_one or (use.action.aim == "ally" and use.action.is_played)):
        raise Refusal(f"{name} needs a target, and there is none at hand. Name one.")


def _against_the_rules(fight: Fight, use: Use) -> str:
    """The rule that this use would break, if any."""
    user, action, sheet = use.user, use.action, use.user.sheet
    different = len({id(unit.sheet) for unit in use.targets})
    most = max(action.targets, action.repeats) if action.targets else different
    is_a_weapon = abilities.is_one_of_the_attacks(action)
    if not is_a_weapon and (held := effects.held(sheet, *effects.INCAPACITATED)):
        return f"{user.name} is {held[0]}, and cannot act."
    if use.spell and effects.held(sheet, "raging"):
        return f"{user.name} cannot cast spells in a rage."
    if fight.live and action.cost == "long":
        return f"{action.name} takes too long for a fight."
    if action.cost == "reaction" and fight.live and user.state[Turn].reaction:
        return f"{user.name} has used their reaction in this round."
    if action.is_played and (different > most or len(use.targets) > max(most, different)):
        return f"{action.name} has at most {counted(most, 'target')} here."
    if action.aim == "self" and action.is_played and any(t.sheet is not sheet for t in use.targets):
        return f"{action.name} affects only {user.name}."
    reasons = [acting.why_unaffected(action, target) for target in use.targets]
    if reasons and all(reasons):
        return f"{reasons[0]}."
    if action.heal and use.targets and not any(unit.sheet.lost for unit in use.targets):
        return f"{use.targets[0].name} is not hurt."
    if action.cost == "hit":
        last, target = fight.state[Hits].last, use.targets[0]
        is_fresh = last and (last.attacker, last.target) == (user.handle, target.handle)
        if not (last and is_fresh and acting.can_add(fight, user, target, action, last)):
            return f"{action.name} needs a hit of the right kind that {user.name} has just made."
        if action.name in user.state[Turn].added:
            return f"{action.name} was added to a hit already in this turn."
    if action.name == abilities.UNCANNY_DODGE.name and not _is_an_answer(fight, use):
        raise Refusal(f"{action.name} answers a hit on {user.name}, and none is waiting.")
    return ""


def _is_an_answer(fight: Fight, use: Use) -> bool:
    hit = reactions.waiting_hit(fight)
    is_a_defence = use.action.cost == "reaction" and use.action.aim != "enemy"
    return hit is not None and hit.target == use.user.handle and is_a_defence


def _told(play: Play, party: Party, report: Report, rolled: bool = False) -> Reply:
    """Write the report in the fight's log, or in the journal if there is no fight."""
    reply = tell(play, party, report, rolled=rolled)
    if not party.fight.live:
        first, *rest = report.texts
        play.record(Part.TURN, first, detail="\n".join(rest))
    return reply


def _play(play: Play, use: Use) -> Reply:
    party, report = party_of(play), Report()
    fight = party.fight
    if use.user.hero:
        turning_points.stand_ground(fight)
    if _is_an_answer(fight, use):
        acting.answer(fight, use, play.dice, report)
    else:
        turn_steps.settle_what_waits(fight, play.dice, report)
        if use.user.up:
            acting.perform(fight, use, play.dice, report)
    reply = _told(play, party, report, rolled=bool(use.action.attack))
    if len(report.lines) > _LINES_IN_SIGHT and len(use.targets) > 1:
        targets = {id(unit.sheet): unit.sheet for unit in use.targets}.values()
        reply.text = f"Now: {' · '.join(map(_standing, targets))}\n{reply.text}"
    return reply


def _standing(sheet: Sheet) -> str:
    """`Goblin 2 3/7 prone`. These open a reply that may be too long to show."""
    if sheet.status != "up":
        return f"{sheet.name} {sheet.status}"
    return " ".join([sheet.name, health.health_of(sheet), *(c.name for c in sheet.conditions)])


def _preview(play: Play, use: Use) -> str:
    fight, action = party_of(play).fight, use.action
    paid = abilities.pay(use)
    head = f"{use.user.name}: {action.name}" + f" ({paid})" * bool(paid)
    if (
        action.attack
        and len(use.targets) == 1
        and not acting.why_unaffected(action, use.targets[0])
    ):
        parts = [acting.odds(fight, use), acting.describe_attack(fight, use, use.targets[0])]
    else:
        parts = [acting.odds(fight, use), shorten(wording.figures(action), 120)]
    running = effects.concentration(use.user.sheet)
    if running and use.spell and use.spell.concentration:
        parts.insert(0, f"ends {running.name}")
    return " · ".join(filter(None, [head, *parts]))


def _check_level(least: int, level: int | None, name: str) -> int:
    if level and not least:
        raise Refusal(f"{name} spends no slot, so leave out level:")
    if level and level < least:
        raise Refusal(f"{name} needs a slot of level {least} or higher, not {level}.")
    return level or 0


# /cast


def _spells_of(sheet: Sheet) -> list[str]:
    """The spells on a sheet or in a stat block. With none listed, any can be cast."""
    monster = sheet.state[StatBlock].monster
    return monsters.spell_names(monster) if monster else Figures(sheet).spells


def _why_not_theirs(unit: Combatant, spell: Spell) -> str:
    """Why it is not their spell. With no list, a class decides. With neither, any spell is."""
    sheet = unit.sheet
    if listed := _spells_of(sheet):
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


def _with_targets(names: Sequence[str], play: Play, typed: str) -> list[str]:
    """Completions: the names, and after a whole one, that name with each target."""
    whole = [name for name in names if typed.casefold().startswith(f"{name.casefold()} ")]
    return [*names, *(f"{name} {target}" for name in whole for target in all_names(play, ""))]


def _spell_choices(play: Play, typed: str) -> list[str]:
    party = party_of(play)
    own: list[str] = []
    with suppress(Refusal):
        units = _those_who_may_act(party, lookup.everyone(party), "")
        own = [name for unit in units for name in _spells_of(unit.sheet)]
    is_own = any(name.casefold()[: len(typed)] == typed.casefold()[: len(name)] for name in own)
    return _with_targets(
        [*dict.fromkeys(own)] if is_own else models.names(play.db, Spell), play, typed
    )


class CastArgs(UseArgs):
    text: Annotated[str, Text("SPELL TARGETS", _spell_choices, limit=400)] = ""
    ritual: bool = False


def _caster(fight: Fight, units: list[Combatant], spell: Spell) -> Combatant:
    """Whoever is acting, if they can cast it, or else the one hero who can."""
    able = [unit for unit in units if not _why_not_theirs(unit, spell)]
    casters = [unit for unit in able if _spells_of(unit.sheet) or abilities.slots_left(unit)]
    able = casters or [unit for unit in able if unit.hero] or able
    able = [unit for unit in able if unit.up] or able
    if len(able) > 1 and not (fight.live and able[0] is units[0]):
        raise Refusal(
            f"Who casts {spell.name}? Add {either([f'by:{quoted(u.name)}' for u in able])}."
        )
    return (able or [unit for unit in units if offers.is_a_caster(unit)] or units)[0]


def _casting(play: Play, args: CastArgs) -> Use:
    line = _Line(play, args.text, args)
    fight, units = line.party.fight, _those_who_may_act(line.party, line.present, line.by)
    every = models.names(play.db, Spell)
    own = [*dict.fromkeys(name for unit in units for name in _spells_of(unit.sheet))]
    if not (found := line.split(_spells_of(units[0].sheet), own, every)):
        raise _no_such_spell(line, units[0], every)
    name, typed = found
    spell = models.find(play.db, Spell, name) or _unknown(name, args)
    unit = _caster(fight, units, spell)
    running = next((r for r in unit.sheet.state[Lasting].running if r.name == spell.name), None)
    if running and running.again and not line.level:
        return _finished(play, line, Use(unit, running.again), typed)
    if line.switches.isdisjoint(("anyway", "free")) and (reason := _why_not_theirs(unit, spell)):
        raise Refusal(f"{reason} {_ANYWAY}")
    use = abilities.of_casting(unit, spell, _check_level(spell.level, line.level, spell.name))
    if "ritual" in line.switches:
        if not spell.ritual:
            raise Refusal(
                f"{spell.name} is no ritual. To spend no slot all the same, add free:yes."
            )
        use.action = replace(use.action, cost="long")
    return _finished(play, line, use, typed)


def _unknown(name: str, args: CastArgs) -> Spell:
    """A spell that is on a sheet, and of which nothing else is known."""
    if not (args.level or args.free):
        raise Refusal(
            f"{name} is not bundled, so /import its text. Until then, level:1 spends a slot for "
            "it, or free:yes none, and you rule on what it does."
        )
    return Spell(name, args.level or 0, Action(name, unplayed=f"what {name} does."))


def _no_such_spell(line: _Line, unit: Combatant, every: list[str]) -> Refusal:
    typed = " ".join(line.words)
    starts = (" ".join(line.words[:size]) for size in range(min(len(line.words), 4), 0, -1))
    near = next(filter(None, (nearest(start, every, 80) for start in starts)), "")
    own = _spells_of(unit.sheet)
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


@action("spells", search="spellbook magic", example="/spells", writes=False, unavailable=not_d20)
def spells(play: Play, _: Args) -> Reply:
    """Browse the spells, with your heroes' own first, and choose one to cast."""
    owners: dict[str, list[str]] = {}
    for hero in party_of(play).living:
        for name in _spells_of(hero):
            owners.setdefault(name_key(name), []).append(hero.name)
    every = sorted(
        models.every(play.db, Spell), key=lambda s: (name_key(s.name) not in owners, s.level)
    )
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
        _preview(play, _casting(play, args)) if args.text else "Choose a spell"
    ),
    for_games=True,
    gives_way=True,
)
def cast(play: Play, args: CastArgs) -> Reply:
    """Cast a spell: spend its slot, roll its damage and each save, and apply it all.

    With no target, an area holds every foe, and healing goes to whoever needs it most. level: uses
    a higher slot. free:yes spends nothing, as for a scroll, and so does ritual:yes. dc:, bonus: and
    damage: stand in for its figures, and anyway:yes overrules a rule that refuses it.
    """
    return _play(play, _casting(play, args)) if args.text else spells(play, args)


# /act


def _called(each: Action) -> str:
    return each.name or abilities.PLAIN


def _action_names(units: list[Combatant]) -> list[str]:
    return [*dict.fromkeys(_called(a) for unit in units for a in abilities.actions_of(unit))]


def _action_choices(play: Play, typed: str) -> list[str]:
    party = party_of(play)
    with suppress(Refusal):
        units = _those_who_may_act(party, lookup.everyone(party), "")
        return _with_targets(_action_names(units[:1] if party.fight.live else units), play, typed)
    return []


class ActArgs(UseArgs):
    text: Annotated[str, Text("ACTION TARGETS", _action_choices, limit=400)] = ""
    points: int | None = Field(default=None, ge=1, le=999)


def _acting(play: Play, args: ActArgs) -> Use:
    line = _Line(play, args.text, args)
    fight, units = line.party.fight, _those_who_may_act(line.party, line.present, line.by)
    found = line.split(_action_names(units[: fight.live]), _action_names(units))
    if not found:
        choices = either(_action_names(units[:1] if fight.live else units), 20)
        typed = " ".join(line.words)
        raise Refusal(f"Nobody here can “{shorten(typed)}”. Choose {choices}.", word=typed)
    name, typed = found
    owners = [(u, a) for u in units for a in abilities.actions_of(u) if _called(a) == name]
    if len(owners) > 1 and not (fight.live and owners[0][0] is units[0]):
        named = [pair for pair in owners if name_key(pair[0].name) == name_key(typed)]
        if not named:
            choices = either([f"by:{quoted(unit.name)}" for unit, _ in owners])
            raise Refusal(f"Who uses {name}? Add {choices}.")
        owners = named
    unit, chosen = owners[0]
    points, (names, _, last) = args.points, typed.rpartition(" ")
    if chosen.heal == "points" and last.isdecimal() and len(last) < 4:
        points, typed = int(last), names.removesuffix(" for")
    if args.points and chosen.heal != "points":
        raise Refusal(f"{name} spends no pool of points, so leave out points:")
    use = abilities.of_action(unit, chosen, _check_level(chosen.slot, line.level, name))
    use = _finished(play, line, use, typed)
    if chosen.heal == "points":
        left, lost = abilities.meter_left(unit.sheet, chosen.meter), use.targets[0].sheet.lost
        use.action = replace(use.action, points=points or max(1, min(left, lost)))
    return use


def _takes_the_hit(args: ActArgs) -> bool:
    return args.text.casefold() in (offers.TAKE_THE_HIT, "take", "take it", "take hit")


def _hit_taken(party: Party) -> str:
    hit = reactions.waiting_hit(party.fight)
    if hit is None:
        raise Refusal("No hit is waiting for an answer.")
    return f"{party.fight[hit.target].name} takes the hit · {wording.outcome(hit.action)}"


def _preview_act(play: Play, args: ActArgs) -> str:
    if _takes_the_hit(args):
        return _hit_taken(party_of(play))
    return _preview(play, _acting(play, args)) if args.text else "Choose an action"


def _choice_of_actions(party: Party, by: str) -> Reply:
    unit = _those_who_may_act(party, lookup.everyone(party), by)[0]
    whose = "" if party.fight.acting == [unit.handle] else f" by:{quoted(unit.name)}"
    items = []
    for each in abilities.actions_of(unit):
        use = abilities.of_action(unit, each)
        brief = wording.in_brief(replace(use.action, name=_called(each)))
        detail = [brief, each.text if each.is_played else "", abilities.lacking(use)]
        then = f"/act {_called(each).lower()}{whose} "
        note = shorten(wording.figures(use.action), 40)
        about = "\n\n".join(filter(None, detail))
        items.append(Item(_called(each), note, about, then, muted=bool(detail[2])))
    return shown(Listing(f"What {unit.name} can do", items, "use"))


@action(
    "act",
    search="use action feature dodge shove grapple potion breath rage",
    example="/act second wind",
    rolls=True,
    unavailable=not_d20,
    preview=_preview_act,
    for_games=True,
    gives_way=True,
)
def act(play: Play, args: ActArgs) -> Reply:
    """Use a class feature, a potion or a monster's action. With no name, list them.

    Anyone can also dodge, help, grapple, shove or escape. /use does the same in a d20 game. It
    takes the options of /cast, and points: for a pool such as Lay on Hands.
    """
    party, report = party_of(play), Report()
    if not args.text:
        return _choice_of_actions(party, args.by)
    if not _takes_the_hit(args):
        return _play(play, _acting(play, args))
    _hit_taken(party)
    acting.answer(party.fight, None, play.dice, report)
    return tell(play, party, report)


@instead_of("use", when=lambda play: not not_d20(play), preview=_preview_act)
def use_(play: Play, args: ActArgs) -> Reply:
    """Use a class feature, a potion or a monster's action, as /act does, or use up some gear."""
    return act(play, args)


@rereading("use")
def _gear_that_does_nothing(play: Play, words: str) -> str | None:
    """`/use torch` only takes one from the gear."""
    text = " ".join(word[0] for word in words_of(words) if not option_in(word[0], ActArgs))
    if not_d20(play) or not text or not party_of(play).heroes:
        return None
    line = _Line(play, text, ActArgs())
    has_an_owner = len(line.words) > 1 and lookup.heroes_spelt_out(line.party, line.words[0])
    first = line.words[1 if has_an_owner else 0]
    is_carried = any(
        name_key(first).removesuffix("s") in name_key(item)
        for hero in line.party.heroes
        for item in hero.gear
    )
    return (
        f"/gear {words} -1" if is_carried and not line.split(_action_names(line.present)) else None
    )


# /attack


def _attack_names(play: Play, _: str) -> list[str]:
    fight = Party.of(play.db).fight
    units = [fight[handle] for handle in fight.acting]
    return [_called(a) for unit in units[:1] for a in abilities.actions_of(unit) if a.attack]


class D20AttackArgs(AttackArgs):
    target: Annotated[str, Name(choices=all_names)] = ""
    bonus: Annotated[str | None, Modifier()] = None
    using: Annotated[str, Option("ATTACK", _attack_names)] = Field(default="", alias="with")
    far: bool = False
    alone: bool = False


def _attacking(play: Play, args: D20AttackArgs) -> Use:
    if reason := no_fight(play):
        raise Refusal(reason)
    if args.cost:
        raise Refusal("A d20 attack costs no points, so leave out cost:")
    fight = party_of(play).fight
    attack = aimed(play, fight, args)
    unit = attack.attacker
    use = choosing.usual_attack(fight, unit) if not args.using else _named_attack(unit, args.using)
    use.action = abilities.overruled(use.action, attack.bonus, attack.damage)
    use.targets, use.far, use.alone = [attack.target], args.far, args.alone
    use.advantage, use.disadvantage = attack.advantage, attack.disadvantage
    _refuse_the_fallen(use)
    return use


def _named_attack(unit: Combatant, typed: str) -> Use:
    own = [each for each in abilities.actions_of(unit) if each.attack]
    key = name_key(typed)
    if any(name_key(name).startswith(key) for name in _spells_of(unit.sheet)) and not any(
        key in name_key(each.name) for each in own
    ):
        raise Refusal(f"That is a spell. Cast it with /cast {typed}", word=typed)
    if own and not own[0].name and key in phrasebook().spellings["weapon"]["weapon"]:
        own = [each for each in own if key in name_key(each.name)] or [replace(own[0], name=typed)]
    holding = [each for each in own if key in name_key(each.name) and each.cost == "action"]
    if len(holding) == 1 and not any(name_key(each.name) == key for each in own):
        return abilities.of_action(unit, holding[0])
    return abilities.of_action(unit, choose(typed, own, _called, f"attack of {unit.name}'s"))


def _preview_attack(play: Play, args: D20AttackArgs) -> str:
    thrown = len(play.dice.faces)
    use, fight = _attacking(play, args), party_of(play).fight
    target, using = use.targets[0], f" with {use.action.name}" * bool(use.action.name)
    who = f"{use.user.name} attacks {target.name}{using}"
    if len(play.dice.faces) > thrown:  # the odds would be those of one throw of the bonus
        return f"{who} · roll {args.bonus} first"
    abilities.pay(use)
    odds = percent(acting.hit_chance(fight, use, target))
    return f"{who} · {odds} to hit · {acting.describe_attack(fight, use, target)}"


@instead_of("attack", when=lambda play: not not_d20(play), preview=_preview_attack)
def attack(play: Play, args: D20AttackArgs) -> Reply:
    """Roll an attack, by whoever's turn it is or by:NAME. with: names the weapon.

    adv or dis after the target gives advantage or disadvantage. Add far if the attacker is more
    than 5 feet away, and alone if no ally is beside the target. bonus: and damage: stand in for the
    attack's figures this once. With no target, it is the last one.
    """
    return _play(play, _attacking(play, args))


@rereading("attack")
def _weapon_in_words(play: Play, words: str) -> str | None:
    """`g2 with the longbow adv` and `g2 with:longbow adv` are `g2 adv with:longbow`."""
    if not_d20(play):
        return None
    typed = [word[0] for word in words_of(words)]
    options = [word for word in typed if option_in(word, D20AttackArgs)]
    ways = [word for word in typed[1:] if word.lower() in (*_EDGES, "far", "alone")]
    rest = " ".join(word for word in typed if word not in (*options, *ways))
    rest = re.sub(r"(?i)(?:^| )(?:with|at|and)$", "", rest)
    found = re.fullmatch(r"(?i)(.*?) ?\b(?:with|using) (?:(?:an?|my|the|his|her|its) )?(.+)", rest)
    if found and not lookup.exactly(Party.of(play.db).fight.combatants, unquoted(rest)):
        rest, options = found[1], [f"with:{quoted(found[2])}", *options]
    elif not (ways and options):
        return None
    return " ".join(filter(None, ["/attack", rest, *ways, *options]))


# Concentration


class ConcentrateArgs(Args):
    text: Annotated[str, Text("NAME adv|dis|off", hero_names, limit=200)] = ""


def _concentrating(party: Party, text: str) -> tuple[Sheet, str]:
    """Whose concentration the line is about, and its last word if that is `adv`, `dis` or `off`."""
    name, _, last = text.rpartition(" ")
    word = {**_EDGES, "off": "off", "end": "off", "stop": "off"}.get(last.lower(), "")
    name = unquoted(name if word else text)
    holding = [s for s in effects.everyone(party.fight) if effects.held(s, effects.CONCENTRATING)]
    sheets = [lookup.anyone(party, name).sheet] if name else offers.owing(party.fight) or holding
    if not any(sheet is each for sheet in sheets for each in holding):
        raise Refusal(
            f"{sheets[0].name if name else 'Nobody'} is{' not' * bool(name)} concentrating."
        )
    if len(sheets) > 1:
        raise Refusal(f"Whose? Name {either([sheet.name for sheet in sheets])}.")
    if word != "off" and not sheets[0].state[Lasting].concentration_saves:
        raise Refusal(f"{sheets[0].name} owes no save. To end the spell, add off.")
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
    """Roll the save that a hurt caster owes to keep their spell, or end the spell with “off”.

    If you go on without it, the save is rolled for you.
    """
    party, report = party_of(play), Report()
    sheet, word = _concentrating(party, args.text)
    if word == "off":
        report.say(f"{sheet.name} stops concentrating")
        effects.stop_concentrating(party.fight, sheet, report)
    else:
        harm.keep_concentrating(party.fight, sheet, play.dice, report, [word])
    return _told(play, party, report)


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


# Plain requests


@SLOTS.add
def d20_spell(play: Play) -> Iterator[Slot]:
    """Any spell that is bundled or imported."""
    return (Slot(name, name.lower()) for name in models.names(play.db, Spell))


@SLOTS.add
def d20_action(play: Play) -> Iterator[Slot]:
    """Anything but an attack that someone present can do."""
    units = lookup.everyone(Party.of(play.db))
    found = {each.name for unit in units for each in abilities.actions_of(unit) if not each.attack}
    return (Slot(name, name.lower()) for name in sorted(found))


@topic("spells")
def _spells(_: Play) -> str:
    """Casting spells in a d20 game: slots, targets and concentration."""
    return """\
One line spends the slot, rolls the damage and then each save, and applies it all. The line above \
the prompt gives the odds first. /spells lists the spells, and /import adds more.

| /cast fire bolt                at the last target
| /cast burning hands g1,g2      with no names, every foe
| /cast magic missile g1,g1,g2   two darts and one
| /cast cure wounds Pip level:2  with a higher slot
| /cast bless                    the caster and two allies
| /cast shield by:Mira           on anyone's turn
| /concentrate Mira off          ends her spell

The caster is whoever is acting, or else the one hero who has the spell. A hero with a list of \
spells can cast only those. A cantrip grows at levels 5, 11 and 17. A spell that can be repeated, \
such as Spiritual Weapon, spends no slot when you cast it again.

When Shield would turn a hit, the fight waits and offers it. Damage to a concentrating hero offers \
the save. Spells of a minute or less end with the fight, and longer ones with a rest.

# Overruling
| free:yes               spends nothing, as for a scroll
| ritual:yes             the same, for a ritual outside a fight
| anyway:yes             casts what a rule would refuse
| dc: bonus: damage:     stand in for its figures
| adv, dis               for its attack, or for the targets' saves

Any part of a spell that the rules cannot play is shown after the words “Yours to rule”."""
