"""What /cast, /act and /attack share: reading the line, and what may stand in its way."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from soloterm.engine.arguments import (
    Args,
    Option,
    unquoted,
    words_of,
)
from soloterm.engine.play import Play
from soloterm.engine.reply import Reply
from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import (
    abilities,
    acting,
    attacks,
    choosing,
    effects,
    monsters,
    outcomes,
    reactions,
    turn_steps,
    wild_shape,
    wording,
)
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.rules.kept import Hits, StatBlock, Turn
from soloterm.rules.appearing import singular
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import turning_points, turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.systems import rules_of
from soloterm.rules.names import either, name_key
from soloterm.rules.text import counted, shorten
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import tell
from soloterm.story.party.commands.lookup import all_names, party_of
from soloterm.story.party.commands.roll_names import filled_amount

EDGES = {"adv": "adv", "advantage": "adv", "dis": "dis", "disadvantage": "dis"}
_SWITCHES = ("free", "ritual", "anyway", "far", "alone")
_LINKS = ("at", "on", "against", "upon")
_MOST_WORDS_IN_A_NAME = 8
ANYWAY = "To overrule that, add anyway:yes."


class UseArgs(Args):
    """The options that /cast and /act share."""

    by: Annotated[str, Option("NAME", all_names)] = ""
    level: int | None = Field(default=None, ge=1, le=9)
    dc: int | None = Field(default=None, ge=1, le=99)
    bonus: int | None = Field(default=None, ge=-99, le=99)
    damage: Annotated[str | None, Option("DICE")] = None
    free: bool = False
    anyway: bool = False


class UseLine:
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
        while len(self.words) > 1 and (word := self.words[-1].lower()) in (*EDGES, *_SWITCHES):
            if lookup.exactly(self.present, word):
                break
            self.switches.add(EDGES.get(word, word))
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


def those_who_may_act(party: Party, present: list[Combatant], by: str) -> list[Combatant]:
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


def _named_targets(line: UseLine, use: Use, typed: str) -> list[Combatant]:
    """The targets that the words name. A ray or a dart can name one several times."""
    typed = re.sub(r"(?i),? and ", ",", typed)
    if typed.lower() in ("me", "self", "myself", "herself", "himself", "itself", "themselves"):
        return [use.user]
    with suppress(Refusal):
        if use.action.repeats > 1 and "," in typed:
            return [lookup.anyone(line.party, part) for part in lookup.split_names(typed)]
    parts = [typed] if lookup.exactly(line.present, typed) else filter(str.strip, typed.split(","))
    named = {id(unit.sheet): unit for part in parts for unit in _meant_by(line, part.strip())}
    return [use.user if unit.sheet is use.user.sheet else unit for unit in named.values()]


def _meant_by(line: UseLine, typed: str) -> list[Combatant]:
    """Those whom one part of a list means, such as `g1`, `the ogre` or `both wolves`."""
    if found := lookup.exactly(line.present, typed):
        return [found]
    name = re.sub(r"(?i)^(?:all |both )?(?:the )?", "", typed)
    foes = line.party.fight.standing(hero=False)
    group = singular(name, [unit.group for unit in foes])
    if group and name_key(group) != name_key(name):
        return [unit for unit in foes if unit.group == group]
    return lookup.all_meant(line.party, name or typed)


def finished(play: Play, line: UseLine, use: Use, typed: str) -> Use:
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
    refuse_the_fallen(use)
    if "anyway" in line.switches:
        use.action = replace(use.action, only=(), never=())
    elif reason := _against_the_rules(fight, use):
        raise Refusal(f"{reason} {ANYWAY}")
    return use


def refuse_the_fallen(use: Use) -> None:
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
        raise Refusal(f"{name} needs a target, and there is no obvious one. Name one.")


def _against_the_rules(fight: Fight, use: Use) -> str:
    """The rule that this use would break, if any."""
    user, action, sheet = use.user, use.action, use.user.sheet
    different = len({id(unit.sheet) for unit in use.targets})
    most = max(action.targets, action.repeats) if action.targets else different
    is_a_weapon = abilities.is_one_of_the_attacks(action)
    if held := effects.held(sheet, *(effects.INCAPACITATED if is_a_weapon else effects.CANNOT_ACT)):
        return f"{user.name} is {held[0]}, and cannot act."
    if use.spell and (state := abilities.why_no_spells(sheet)):
        return f"{user.name} cannot cast spells {state}."
    if use.beast and (reason := wild_shape.why_not(sheet, use.beast)):
        return reason
    if fight.live and action.cost == "long":
        return f"{action.name} takes too long for a fight."
    if action.cost == "reaction" and fight.live and user.state[Turn].reaction:
        return f"{user.name} has used their reaction in this round."
    if action.is_played and (different > most or len(use.targets) > max(most, different)):
        return f"{action.name} has at most {counted(most, 'target')} here."
    if action.aim == "self" and action.is_played and any(t.sheet is not sheet for t in use.targets):
        return f"{action.name} affects only {user.name}."
    reasons = [outcomes.why_unaffected(action, target) for target in use.targets]
    if reasons and all(reasons):
        return f"{reasons[0]}."
    if action.heal and use.targets and not any(wild_shape.lost(u.sheet) for u in use.targets):
        return f"{use.targets[0].name} is not hurt."
    if "shared" in action.properties and not any(map(outcomes.short_of_half, use.targets)):
        return f"{action.name} heals only those who are below half of their HP."
    if action.cost == "hit":
        last, target = fight.state[Hits].last, use.targets[0]
        is_fresh = last and (last.attacker, last.target) == (user.handle, target.handle)
        if not (last and is_fresh and attacks.can_add(fight, user, target, action, last)):
            return f"{action.name} needs a hit of the right kind that {user.name} has just made."
        if action.name in user.state[Turn].added:
            return f"{action.name} was added to a hit already in this turn."
    if action.name == abilities.UNCANNY_DODGE.name and not _is_an_answer(fight, use):
        raise Refusal(f"{action.name} can be used only when {user.name} has just been hit.")
    return ""


def _is_an_answer(fight: Fight, use: Use) -> bool:
    hit = reactions.waiting_hit(fight)
    is_a_defence = use.action.cost == "reaction" and use.action.aim != "enemy"
    return hit is not None and hit.target == use.user.handle and is_a_defence


def tell_or_record(play: Play, party: Party, report: Report, rolled: bool = False) -> Reply:
    """Write the report in the fight's log, or in the journal if there is no fight."""
    reply = tell(play, party, report, rolled=rolled)
    if not party.fight.live:
        first, *rest = report.texts
        play.record(Part.TURN, first, detail="\n".join(rest))
    return reply


def begins_their_turn(fight: Fight, use: Use) -> bool:
    """Whether the next hero casts or acts, once those before them have nothing left to do.

    A weapon's attack by a named hero begins no turn, as it may be an opportunity attack.
    """
    action, system = use.action, rules_of(fight)
    if not (fight.live and use.user.hero) or use.user.handle in fight.acting:
        return False
    may_be_a_reaction = abilities.is_one_of_the_attacks(action) and not use.opens_turn
    if action.cost not in ("action", "bonus") or may_be_a_reaction:
        return False
    is_over = not any(system.can_attack(fight, fight[handle]) for handle in fight.acting)
    return is_over and not system.is_waiting(fight) and turns.next_by_initiative(fight) is use.user


def play_use(play: Play, use: Use, rider: Use | None = None, first: Use | None = None) -> Reply:
    """Play a use, and add the `rider` to it if it hits a target who then still stands.

    `first` is something free that comes before it, such as Reckless Attack.
    """
    party, report = party_of(play), Report()
    fight = party.fight
    if use.user.hero:
        turning_points.stand_ground(fight)
    if _is_an_answer(fight, use):
        acting.answer(fight, use, play.dice, report)
    else:
        turn_steps.settle_what_waits(fight, play.dice, report)
        is_able = use.user.up
        if begins_their_turn(fight, use):
            turns.end_turn(fight, report, play.dice.unseen())
            turning_points.bring_help(fight, play.dice.unseen(), report)
            report.say(f"{use.user.name}'s turn begins")
            is_able = effects.is_able(use.user.sheet)
        if is_able:
            if first:
                acting.perform(fight, first, play.dice, report)
            acting.perform(fight, use, play.dice, report)
            if rider and rider.targets[0].up and not _against_the_rules(fight, rider):
                acting.perform(fight, rider, play.dice, report)
    return tell_or_record(play, party, report, rolled=bool(use.action.attack))


def preview_use(play: Play, use: Use) -> str:
    fight, action = party_of(play).fight, use.action
    paid = abilities.pay(use)
    head = f"{use.user.name}: {action.name}" + f" ({paid})" * bool(paid)
    if (
        action.attack
        and len(use.targets) == 1
        and not outcomes.why_unaffected(action, use.targets[0])
    ):
        parts = [acting.odds(fight, use), attacks.describe_attack(fight, use, use.targets[0])]
    else:
        parts = [acting.odds(fight, use), shorten(wording.figures(action), 120)]
    head = f"Next turn · {head}" if begins_their_turn(fight, use) else head
    running = effects.concentration(use.user.sheet)
    if running and use.spell and use.spell.concentration:
        parts.insert(0, f"ends {running.name}")
    return " · ".join(filter(None, [head, *parts]))


def check_level(least: int, level: int | None, name: str) -> int:
    if level and not least:
        raise Refusal(f"{name} spends no slot, so leave out level:")
    if level and level < least:
        raise Refusal(f"{name} needs a slot of level {least} or higher, not {level}.")
    return level or 0


def spells_of(sheet: Sheet) -> list[str]:
    """The spells on a sheet or in a stat block. With none listed, any can be cast."""
    monster = sheet.state[StatBlock].monster
    return monsters.spell_names(monster) if monster else Figures(sheet).spells


def with_targets(names: Sequence[str], play: Play, typed: str) -> list[str]:
    """Completions: the names, and after a whole one, that name with each target."""
    whole = [name for name in names if typed.casefold().startswith(f"{name.casefold()} ")]
    return [*names, *(f"{name} {target}" for name in whole for target in all_names(play, ""))]
