"""Playing an action: its attack rolls, saves, damage, healing and effects."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import abilities, dying, effects, harm, monsters, reactions
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.rules.effects import has, held, trait
from soloterm.features.d20.rules.harm import Part
from soloterm.features.d20.rules.kept import Held, Hit, Hits, Running, Turn, Uses
from soloterm.features.d20.rules.rolls import D20Test, saving_throw
from soloterm.features.d20.rules.wording import damage_in_words, outcome
from soloterm.features.d20.shapes import Action, Damage, Effect, Save
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.pool import Pool
from soloterm.rules.dice.source import Dice
from soloterm.rules.dice.terms import Negative, Operation, Term, pools
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Line, Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.text import percent

_PLAYED_BY_NAME = (abilities.ESCAPE.name, abilities.UNCANNY_DODGE.name, "Divine Smite")
_WORTH_A_LEGENDARY_RESISTANCE = 20
"""The mean damage from which a monster spends one, against a save that does nothing else."""


def perform(fight: Fight, use: Use, dice: Dice, report: Report) -> None:
    """Pay for an action and play it on its targets."""
    user, action = use.user, use.action
    paid = abilities.pay(use)
    note = abilities.count_against_the_turn(fight, use)
    if paid or not ((action.attack and use.targets) or action is abilities.DODGE):
        _announce(use, paid, report)
    if note:
        report.say(note)
    casting = _begin_spell(fight, use, report)
    if action.cost == "hit":
        _add_to_the_last_hit(fight, use, dice, report)
    elif action.name == abilities.ESCAPE.name:
        _escape(fight, user, dice, report)
    elif action.attack and use.targets:
        _make_attacks(fight, use, casting, dice, report)
    else:
        _affect(fight, use, casting, dice, report)
    for target in use.targets if action.cost == "free" and casting else ():
        target.state[Turn].added.append(action.name)
    if not action.attack or not use.targets:
        _show_unplayed(fight, user, action, report)
    _put_on(fight, user, user, action, (e for e in action.effects if e.on_user), casting, report)
    if use.spell and not use.spell.again and _leaves_only_effects(action):
        effects.end_with_its_effects(user.sheet, casting)
    effects.follow_up(fight, report)


def _leaves_only_effects(action: Action) -> bool:
    return action.plays_in_full and bool(action.effects or (action.save and action.save.effects))


def _announce(use: Use, paid: str, report: Report) -> None:
    others = [unit.name for unit in use.targets if unit is not use.user]
    on = f" on {', '.join(others)}" if others and not use.action.is_played else ""
    verb = "casts" if use.spell else "uses"
    report.say(f"{use.user.name} {verb} {use.action.name}{on}" + f" · {paid}" * bool(paid))


def _begin_spell(fight: Fight, use: Use, report: Report) -> str:
    """Start a spell that lasts. Returns the id by which its effects end with it."""
    spell, action = use.spell, use.action
    if spell is None or not (spell.concentration or spell.again):
        running = effects.concentration(use.user.sheet)
        return running.id if running and running.name == action.name else ""
    again = replace(action, cost=spell.again, slot=0, uses=0) if spell.again else None
    spell_id = f"{use.user.name}: {spell.name}"
    running = Running(spell.name, spell_id, spell.concentration, spell.rounds, again=again)
    effects.start(fight, use.user, running, report)
    return spell_id


def _show_unplayed(fight: Fight, user: Combatant, action: Action, report: Report) -> None:
    """Show the words that the rules leave to the player: whole at first, and then by name."""
    words = action.unplayed or ("" if action.is_played else action.text)
    is_own_rule = action.name in _PLAYED_BY_NAME
    if words and report.is_read and not is_own_rule:
        if monsters.is_first_time(fight, user, action.name) or not action.is_played:
            report.say(f"Yours to rule: {words}")
        else:
            report.say(f"Yours to rule: the rest of {action.name}, as before")


# Attack rolls


def _helper(fight: Fight, user: Combatant, alone: bool) -> bool:
    """Whether an ally is next to the target. One who can act is taken to be."""
    allies = (unit for unit in fight.standing(user.hero) if unit is not user)
    return not alone and any(effects.is_able(unit.sheet) for unit in allies)


def _is_close(use: Use) -> bool:
    return use.action.attack == "melee" and not use.far


def attack_roll(fight: Fight, use: Use, target: Combatant) -> D20Test:
    """The d20 of an attack, with all that bears on it from the attacker and the target."""
    sheet, action = use.user.sheet, use.action
    helps, hinders = [], []
    for effect in effects.effects_on(target.sheet):
        if effect.attacked_with:
            (helps if effect.attacked_with == "advantage" else hinders).append(effect.name)
    if held(target.sheet, "prone") and (action.name or use.far):
        (helps if _is_close(use) else hinders).append("target prone")
    if any(each.effect.name == "frightened" for each in effects.holdings(sheet)):
        hinders.append("frightened")
    if not use.user.hero:
        if trait(sheet, "Pack Tactics") and _helper(fight, use.user, use.alone):
            helps.append("Pack Tactics")
        if trait(sheet, "Blood Frenzy") and target.sheet.lost and action.attack == "melee":
            helps.append("Blood Frenzy")
    roll = D20Test(sheet, "", "attack", action.bonus or 0, use.advantage, use.disadvantage)
    if action.attack == "ranged":
        roll.helps = [name for name in roll.helps if name != "reckless"]
    roll.helps, roll.hinders = [*roll.helps, *helps], [*roll.hinders, *hinders]
    roll.advantage |= target.sheet.status == "unconscious"
    return roll


def _causes(use: Use, target: Combatant, roll: D20Test) -> str:
    """` (restrained)`: what bears on an attack, and what only the player can rule on."""
    parts = [roll.causes]
    if not (use.advantage or use.disadvantage):
        if held(target.sheet, "prone") and "target prone" not in roll.causes:
            parts.append("target prone: add adv within 5 feet, or else dis")
        if held(use.user.sheet, "frightened") and "frightened" not in roll.hinders:
            parts.append("frightened: add dis if the cause is in sight")
    return f" ({'; '.join(filter(None, parts))})" if any(parts) else ""


def _critical_from(use: Use) -> int:
    sheet = use.user.sheet
    if "spell" in use.action.properties or not ("class" in sheet.stats or sheet.lists):
        return 20 if "spell" in use.action.properties else max(2, sheet.number("crit", 20))
    return max(2, Figures(sheet).critical_from)


def hit_chance(fight: Fight, use: Use, target: Combatant) -> Fraction:
    armour = effects.armour_class(target.sheet)
    return attack_roll(fight, use, target).chance(armour, _critical_from(use))


def describe_attack(fight: Fight, use: Use, target: Combatant) -> str:
    """`+5 vs AC 13 with advantage, for 1d8+3`."""
    roll = attack_roll(fight, use, target)
    edge = f" with {roll.edge}" if roll.edge else ""
    hit = Hit("", "", use.action, 0, edge=roll.edge, alone=use.alone)
    added = [f"{each.dice} ({name})" for name, each in _extras(fight, use.user, target, hit)]
    does = " and ".join(filter(None, [outcome(use.action), *added]))
    against = f"{roll.sum_in_words} vs AC {effects.armour_class(target.sheet)}"
    return f"{against}{edge}{_causes(use, target, roll)}" + f", for {does}" * bool(does)


def _shared_out(fight: Fight, use: Use) -> Iterator[Combatant]:
    """The target of each ray or blow. One that is meant for the fallen goes to the next enemy."""
    count = max(use.action.repeats, len(use.targets))
    for place in range(count):
        target: Combatant | None = use.targets[place % len(use.targets)]
        if place and target and not target.up:
            others = (*use.targets, *fight.standing(target.hero))
            target = next((unit for unit in others if unit.up and unit is not use.user), None)
        if target:
            yield target


def _make_attacks(fight: Fight, use: Use, casting: str, dice: Dice, report: Report) -> None:
    monsters.show_traits(fight, use.user, "attack", report)
    may_wait = use.action.repeats == 1 and len(use.targets) == 1
    for target in _shared_out(fight, use):
        use.user.opponent = target.handle
        _attack(fight, use, target, casting, may_wait, dice, report)


def _attack(
    fight: Fight,
    use: Use,
    target: Combatant,
    casting: str,
    may_wait: bool,
    dice: Dice,
    report: Report,
) -> None:
    user, action, hits = use.user, use.action, fight.state[Hits]
    roll, armour = attack_roll(fight, use, target), effects.armour_class(target.sheet)
    causes = _causes(use, target, roll) if report.is_read else ""
    thrown = roll.throw(dice, f"{user.name}'s attack", report)
    marks = (e.name for e in effects.effects_on(target.sheet) if e.once and e.attacked_with)
    effects.cure(target.sheet, marks, Report())
    report.total, hits.last = thrown.total, None
    using = f" with {action.name}" if action.name else ""
    working = f"{thrown.working} vs AC {armour}{causes}"
    line = Line(f"{user.name} attacks {target.name}{using}", working, kind="attack")
    critical = thrown.face >= _critical_from(use)
    if not critical and (thrown.face == 1 or thrown.total < armour):
        line.result, line.detail = "miss", " · natural 1" * (thrown.face == 1)
        report.add(line, "miss")
        if action.half_on_miss:
            parts = _roll_damage(user, action.damage, dice, line)
            _deal(fight, user, target, _halved(parts), action, dice, report)
        return
    if not critical and (parry := reactions.parry(fight, target, action, thrown.total, report)):
        line.result, line.detail = "miss", f" · {parry}"
        report.add(line, "miss")
        return
    is_helpless = target.sheet.status == "unconscious" or held(
        target.sheet, "paralyzed", "unconscious"
    )
    critical = critical or bool(is_helpless and _is_close(use) and action.name)
    line.result = "critical hit" if critical else "hit"
    report.add(line, "hit")
    report.outcomes += ["critical"] * critical
    hit = Hit(
        user.handle, target.handle, action, thrown.total, critical, roll.edge, use.alone, casting
    )
    can_wait = may_wait and report.is_read and fight.live and hits.waiting is None
    if can_wait and reactions.answers(target, hit):
        hits.waiting = hit
    else:
        _land(fight, user, target, hit, dice, report, line)


def answer(fight: Fight, use: Use | None, dice: Dice, report: Report) -> None:
    """Settle the hit that waits: after this reaction to it, or with none."""
    hit, fight.state[Hits].waiting = reactions.waiting_hit(fight), None
    if hit is None:
        return
    user, target = fight[hit.attacker], fight[hit.target]
    if use:
        perform(fight, use, dice, report)
    armour = effects.armour_class(target.sheet)
    subject = f"{user.name}'s {hit.action.name or 'attack'}"
    if use and not hit.critical and hit.total < armour:
        report.add(Line(subject, f"{hit.total} vs AC {armour}", "miss"), "miss")
        return
    report.add(line := Line(f"{subject} hits {target.name}"))
    halves = use is not None and use.action.name == abilities.UNCANNY_DODGE.name
    _land(fight, user, target, hit, dice, report, line, halves)
    effects.follow_up(fight, report)


def _extras(
    fight: Fight, user: Combatant, target: Combatant, hit: Hit
) -> Iterator[tuple[str, Damage]]:
    """The damage that is added to a weapon's hit at no cost, each with the name of its cause."""
    action, sheet = hit.action, user.sheet
    if "spell" in action.properties or not action.damage:
        return
    for effect in effects.effects_on(sheet):
        if effect.weapon_damage and (action.attack == "melee" or not effect.melee_only):
            yield effect.name, effect.weapon_damage
    for holding in effects.holdings(target.sheet):
        if holding.effect.marked_damage and effects.is_by(holding, user):
            yield holding.origin, holding.effect.marked_damage
    if not user.hero:
        for name in ("Martial Advantage", "Sneak Attack"):
            own = trait(sheet, name)
            if own and own.dice and name not in user.state[Turn].added:
                is_set_up = _helper(fight, user, hit.alone)
                if is_set_up if name == "Martial Advantage" else _is_sneaky(fight, user, hit):
                    yield name, Damage(own.dice)
    for rider in abilities.riders_of(user):
        is_free = not (rider.slot or rider.meter) and rider.name not in user.state[Turn].added
        if is_free and rider.damage and can_add(fight, user, target, rider, hit):
            yield rider.name, rider.damage[0]


def _is_sneaky(fight: Fight, user: Combatant, hit: Hit) -> bool:
    return hit.edge == "advantage" or (not hit.edge and _helper(fight, user, hit.alone))


def can_add(fight: Fight, user: Combatant, target: Combatant, rider: Action, hit: Hit) -> bool:
    """Whether this hit is of the kind that a `hit` action needs."""
    weapon = hit.action
    if "spell" in weapon.properties:
        return False
    if rider.needs == "sneak":
        is_deft = weapon.attack == "ranged" or "finesse" in weapon.properties
        return is_deft and _is_sneaky(fight, user, hit)
    if rider.name == "Colossus Slayer":
        return target.sheet.lost > 0
    return rider.needs != "melee" or weapon.attack == "melee"


def _land(
    fight: Fight,
    user: Combatant,
    target: Combatant,
    hit: Hit,
    dice: Dice,
    report: Report,
    line: Line,
    halves: bool = False,
) -> None:
    """Roll a hit's damage onto its line, then any save, and apply it all."""
    action = hit.action
    parts = _roll_damage(user, action.damage, dice, line, hit.critical)
    weapon_type = action.damage[0].type if action.damage else ""
    for name, extra in list(_extras(fight, user, target, hit)):
        typed = Damage(extra.dice, extra.type or weapon_type)
        parts += _roll_damage(user, [typed], dice, line, hit.critical, name)
        user.state[Turn].added += [name] * fight.live
    if hit.critical and user.hero:
        parts += _roll_damage(user, _brutal_dice(user, action), dice, line, cause="brutal")
    parts = _halved(parts) if halves else parts
    fight.state[Hits].last = hit if user.hero and report.is_read else None
    if _is_affected(action, target, report):
        _apply(fight, user, target, action, parts, hit.casting, dice, report, hit.critical)
    _show_unplayed(fight, user, action, report)
    reactions.mention_unplayed(fight, target, report)


def _brutal_dice(user: Combatant, action: Action) -> list[Damage]:
    """The further weapon dice that a barbarian or a half-orc rolls on a critical hit."""
    if action.attack != "melee" or "spell" in action.properties or not action.damage:
        return []
    level, weapon = user.sheet.number("level", 1), action.damage[0]
    count = has(user.sheet, "Brutal Critical") * (1 + (level >= 13) + (level >= 17))
    count += has(user.sheet, "Savage Attacks")
    die = next(iter(pools(parse(weapon.dice).term)), None)
    return [Damage(f"{count}d{die.sides}", weapon.type)] if count and die else []


def _add_to_the_last_hit(fight: Fight, use: Use, dice: Dice, report: Report) -> None:
    user, action, hit = use.user, use.action, fight.state[Hits].last
    target = use.targets[0]
    is_that_hit = hit is not None and (hit.attacker, hit.target) == (user.handle, target.handle)
    critical = bool(hit and is_that_hit and hit.critical)
    weapon_type = hit.action.damage[0].type if hit and is_that_hit and hit.action.damage else ""
    damage = [Damage(each.dice, each.type or weapon_type) for each in action.damage]
    if action.name == "Divine Smite" and target.sheet.text("type") in ("undead", "fiend"):
        damage.append(Damage("1d8", "radiant"))
    line = Line(action.name)
    parts = _roll_damage(user, damage, dice, line, critical)
    if parts:
        report.add(line)
    fight.state[Hits].last = None
    _apply(fight, user, target, action, parts, "", dice, report)


# Damage, saves and effects


def _dice_twice(term: Term) -> Term:
    """The same sum with each handful of dice rolled twice, and its plain numbers once."""
    if isinstance(term, Pool):
        return Operation(term, "+", term)
    if isinstance(term, Negative):
        return Negative(_dice_twice(term.term))
    if isinstance(term, Operation):
        return Operation(_dice_twice(term.left), term.sign, _dice_twice(term.right))
    return term


def _roll_damage(
    user: Combatant,
    damage: Iterable[Damage],
    dice: Dice,
    line: Line,
    critical: bool = False,
    cause: str = "",
) -> list[Part]:
    """Roll each damage, and add its working to the line."""
    parts = []
    for each in damage:
        notation = parse(each.dice)
        twice = critical and notation.minimum != notation.maximum
        if twice:
            notation = replace(notation, term=_dice_twice(notation.term))
        rolled = notation.roll(dice, f"{user.name}'s {cause or 'damage'}")
        name = f"{cause} {notation.text}" if cause else f"{notation.text} {each.type}".strip()
        working = f"{', dice twice' * twice}: {rolled.working}" * (rolled.working != notation.text)
        line.detail += f" · {name}{working}"
        parts.append(Part(rolled.total, each.type))
    return parts


def _halved(parts: Sequence[Part]) -> list[Part]:
    """Half of each type of damage, rounded down."""
    kinds = dict.fromkeys(part.type for part in parts)
    return [Part(sum(p.amount for p in parts if p.type == kind) // 2, kind) for kind in kinds]


def _deal(
    fight: Fight,
    user: Combatant,
    target: Combatant,
    parts: Sequence[Part],
    action: Action,
    dice: Dice,
    report: Report,
    critical: bool = False,
) -> None:
    if parts and target.sheet.status != "dead":
        taken = harm.deal(fight, target, parts, dice, report, action.properties, critical)
        if taken and user.hero != target.hero:
            target.hurt_by = user.handle


def why_unaffected(action: Action, target: Combatant) -> str:
    """Why an action does nothing to this target, if it is of the wrong type of creature."""
    kind = target.sheet.text("type", "humanoid" if target.hero else "").casefold()
    if not kind or not (action.only or action.never):
        return ""
    is_barred = any(each in kind for each in action.never)
    if is_barred or (action.only and not any(each in kind for each in action.only)):
        return f"{action.name} does not affect {target.name} ({kind})"
    return ""


def _is_affected(action: Action, target: Combatant, report: Report) -> bool:
    if reason := why_unaffected(action, target):
        report.say(reason)
    return not reason


def save_against(action: Action, target: Combatant, use: Use | None = None) -> D20Test:
    assert action.save
    against = (*(e.name for e in action.save.effects), *(d.type for d in action.save.damage))
    is_magical = "spell" in action.properties or (
        "magical" in action.properties and not action.attack
    )
    roll = saving_throw(target.sheet, action.save.score, is_magical, against)
    if use and not action.attack:
        roll.advantage, roll.disadvantage = use.advantage, use.disadvantage
    return roll


def _saves(action: Action, target: Combatant, use: Use | None, dice: Dice, report: Report) -> bool:
    save = action.save
    assert save and save.dc is not None
    if save.effects and not save.damage and _is_immune_to_all(target, save.effects):
        return False  # with no roll, and putting them on says why they fail
    subject = f"{target.name}'s {save.score} save"
    if save_against(action, target, use).roll(dice, report, save.dc, subject):
        return True
    matters = save.effects or abilities.mean_damage(action) >= _WORTH_A_LEGENDARY_RESISTANCE
    return bool(matters) and resists_by_legend(target, report)


def resists_by_legend(unit: Combatant, report: Report) -> bool:
    """Spend a Legendary Resistance on a failed save, if there is one left."""
    legend, counts = trait(unit.sheet, "Legendary Resistance"), unit.state[Uses].counts
    if legend is None or counts.get(legend.name, 0) >= (legend.amount or 3):
        return False
    counts[legend.name] = counts.get(legend.name, 0) + 1
    left = (legend.amount or 3) - counts[legend.name]
    report.say(f"{unit.name} succeeds instead, by Legendary Resistance · {left} left")
    return True


def _after_the_save(save: Save, target: Combatant, saved: bool, parts: list[Part]) -> list[Part]:
    evades = save.half and save.score == "dex" and has(target.sheet, "Evasion")
    if saved:
        return _halved(parts) if save.half and not evades else []
    return _halved(parts) if evades else parts


def _apply(
    fight: Fight,
    user: Combatant,
    target: Combatant,
    action: Action,
    parts: list[Part],
    casting: str,
    dice: Dice,
    report: Report,
    critical: bool = False,
    saved: bool | None = None,
) -> None:
    """Deal all of one target's damage as one blow, and put the effects on.

    With `saved`, the save has been rolled, and its damage is among the `parts`.
    """
    save, caused = action.save, [each for each in action.effects if not each.on_user]
    if save and saved is None:
        saved = _saves(action, target, None, dice, report)
        if save.damage and (save.half or not saved):
            report.add(line := Line(action.name or "Damage"))
            at_stake = _roll_damage(user, save.damage, dice, line)
            parts = [*parts, *_after_the_save(save, target, saved, at_stake)]
    caused += save.effects if save and not saved else ()
    _deal(fight, user, target, parts, action, dice, report, critical)
    if target.sheet.status in ("up", "unconscious"):
        _put_on(fight, user, target, action, caused, casting, report)


def _is_immune_to_all(target: Combatant, caused: Iterable[Effect]) -> bool:
    return all(effects.is_immune(target.sheet, effect.name) for effect in caused)


def _put_on(
    fight: Fight,
    user: Combatant,
    target: Combatant,
    action: Action,
    caused: Iterable[Effect],
    casting: str,
    report: Report,
) -> None:
    save = action.save
    for effect in caused:
        if effect.name == "restrained" and save and casting and not effect.save_ends:
            effect = replace(effect, escape_dc=effect.escape_dc or save.dc)
        is_lasting = effect.name != "prone"
        holding = Held(
            effect,
            action.name,
            effects.mark_of(user),
            casting * is_lasting,
            save.score if save else "",
            (save.dc or 0) if save else 0,
            "spell" in action.properties,
            effect.rounds,
        )
        effects.put(fight, target, holding, report)


def _affect(fight: Fight, use: Use, casting: str, dice: Dice, report: Report) -> None:
    """Play an action that has no attack roll. Its damage is rolled once, before any save."""
    user, action = use.user, use.action
    targets = [unit for unit in use.targets if _is_affected(action, unit, report)]
    if action.hp_pool:
        targets = _within_the_pool(action, targets, dice, report)
    if "contest" in action.properties:
        targets = [unit for unit in targets if _wins_contest(user, unit, dice, report)]
    if action.repeats > 1 and action.damage and targets:
        _throw_darts(fight, replace(use, targets=targets), dice, report)
        return
    line = Line(action.name)
    sure = _roll_damage(user, action.damage, dice, line)
    at_stake = _roll_damage(user, action.save.damage if action.save else (), dice, line)
    if sure or at_stake:
        report.total = sum(part.amount for part in (*sure, *at_stake))
        line.detail += f" = {report.total}" * (not line.detail.endswith(f" {report.total}"))
        report.add(line)
    healed = _amount(action.heal, "healing", action, dice, report)
    temporary = _amount(action.temp_hp, "temporary HP", action, dice, report)
    if not use.targets and (action.save or action.attack):
        roll = f"{action.bonus:+} to hit" if action.attack else ""
        report.say(f"With no target: {', '.join(filter(None, [roll, outcome(action)]))}")
    targets = list({id(unit.sheet): unit for unit in targets}.values())
    saves = [bool(action.save) and _saves(action, unit, use, dice, report) for unit in targets]
    for target, saved in zip(targets, saves, strict=True):
        parts = sure + (
            _after_the_save(action.save, target, saved, at_stake) if action.save else []
        )
        _apply(fight, user, target, action, parts, casting, dice, report, saved=saved)
        if action.heal:
            health.heal(fight, target, healed, report)
        if temporary:
            dying.grant_temporary_hp(target.sheet, temporary, report)
        if action.cures:
            _cure(action, target, report)


def _amount(notation: str, what: str, action: Action, dice: Dice, report: Report) -> int:
    if not notation or notation == "points":
        return action.points if notation else 0
    rolled = parse(notation).roll(dice, what)
    report.total = total = max(0, rolled.total)
    if rolled.working != parse(notation).text:
        working = "" if rolled.working == str(total) else rolled.working
        report.add(Line(f"{notation} {what}", working, str(total)))
    return total


def _cure(action: Action, target: Combatant, report: Report) -> None:
    if "dying" in action.cures and dying.is_dying(target.sheet):
        dying.stabilise(target.sheet, report)
    elif not effects.cure(target.sheet, action.cures, report) and not action.heal:
        report.say(f"{target.name} is not {' or '.join(action.cures)}")


def _throw_darts(fight: Fight, use: Use, dice: Dice, report: Report) -> None:
    """Darts strike together, so each target takes all of theirs at once."""
    action = use.action
    aimed = [use.targets[place % len(use.targets)] for place in range(action.repeats)]
    for target in {id(unit.sheet): unit for unit in aimed}.values():
        darts = sum(unit.sheet is target.sheet for unit in aimed)
        if action.name == "Magic Missile" and any(
            each.origin == "Shield" for each in effects.holdings(target.sheet)
        ):
            report.say(f"{target.name}'s Shield stops {action.name}")
            continue
        parts = _roll_damage(use.user, action.damage * darts, dice, Line(""))
        subject = f"{darts} × {damage_in_words(action.damage)} at {target.name}"
        report.total = sum(part.amount for part in parts)
        working = " + ".join(str(part.amount) for part in parts) if len(parts) > 1 else ""
        report.add(Line(subject, working, str(report.total)))
        _apply(fight, use.user, target, action, parts, "", dice, report)


def _within_the_pool(
    action: Action, targets: list[Combatant], dice: Dice, report: Report
) -> list[Combatant]:
    """Those whom a spell such as Sleep reaches, weakest first."""
    left, reached = _amount(action.hp_pool, "HP of creatures", action, dice, report), []
    sleeps = any(effects.spelt(each.name) == "unconscious" for each in action.effects)
    for unit in sorted(targets, key=lambda each: each.sheet.hp or 0):
        sheet = unit.sheet
        if not unit.up or (sleeps and held(sheet, "unconscious")):
            continue
        if sleeps and (effects.is_immune(sheet, "charmed") or has(sheet, "Fey Ancestry")):
            report.say(f"{unit.name} cannot be put to sleep")
        elif (sheet.hp or 0) <= left:
            left -= sheet.hp or 0
            reached.append(unit)
        else:
            report.say(f"{unit.name} has too many HP for the {left} that remain")
    return reached


# Grappling


def _athletics(unit: Combatant, may_wriggle: bool = False) -> D20Test:
    figures = Figures(unit.sheet)
    if may_wriggle and figures.skill("acrobatics") > figures.skill("athletics"):
        return D20Test(unit.sheet, "dex", "check", figures.skill("acrobatics"))
    return D20Test(unit.sheet, "str", "check", figures.skill("athletics"))


def _beats(unit: Combatant, own: D20Test, other: D20Test, dice: Dice, report: Report) -> bool:
    """A contest, in which a tie changes nothing."""
    mine = own.throw(dice, f"{unit.name}'s check", report)
    theirs = other.throw(dice, f"{other.sheet.name}'s check", report)
    result = "success" if mine.total > theirs.total else "failure"
    subject = f"{unit.name} against {other.sheet.name}"
    report.add(Line(subject, f"{mine.working} vs {theirs.working}", result), result)
    return mine.total > theirs.total


def _wins_contest(user: Combatant, target: Combatant, dice: Dice, report: Report) -> bool:
    if not effects.is_able(target.sheet):
        return True
    return _beats(user, _athletics(user), _athletics(target, may_wriggle=True), dice, report)


def bonds(unit: Combatant) -> list[Held]:
    """The effects that someone can escape from."""
    holdings = effects.holdings(unit.sheet)
    return [each for each in holdings if each.effect.escape_dc or each.effect.name == "grappled"]


def _escape(fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
    """A grapple yields to Athletics or Acrobatics, and a web only to a Strength check."""
    if not bonds(unit):
        raise Refusal(f"Nothing that the rules know of holds {unit.name}. /condition lifts one.")
    bond = bonds(unit)[0]
    is_a_grapple = any(each.effect.name == "grappled" for each in bonds(unit))
    check = _athletics(unit, True) if is_a_grapple else D20Test(unit.sheet, "str", "check")
    holder = next((each for each in fight.combatants if effects.is_by(bond, each)), unit)
    if dc := bond.effect.escape_dc:
        is_free = check.roll(dice, report, dc, f"{unit.name}'s escape")
    else:
        is_free = _beats(unit, check, _athletics(holder), dice, report)
    if is_free:
        effects.lift_with_its_like(unit.sheet, bond, report)


def odds(fight: Fight, use: Use) -> str:
    """The chances of a use that has yet to be played. Targets with the same chance go together."""
    action = use.action
    alike: dict[tuple[str, str], list[str]] = {}
    for target in {id(unit.sheet): unit for unit in use.targets}.values():
        if why_unaffected(action, target):
            words = "no effect on ", ""
        elif action.attack:
            words = f"{percent(hit_chance(fight, use, target))} to hit ", ""
        elif action.save and action.save.dc is not None:
            fails = 1 - save_against(action, target, use).chance(action.save.dc)
            words = "", f": {percent(fails)} to fail"
        else:
            words = "", ""
        alike.setdefault(words, []).append(target.name)
    said = (before + ", ".join(names) + after for (before, after), names in alike.items())
    return "" if action.aim == "self" else "; ".join(said)
