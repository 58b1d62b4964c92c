"""Playing an action from start to end: paying for it, its attack rolls, and reactions to them."""

from collections.abc import Iterator
from dataclasses import replace

from soloterm.features.d20.rules import abilities, effects, monsters, reactions, wild_shape
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.rules.attacks import (
    attack_roll,
    brutal_dice,
    causes_in_words,
    critical_from,
    extra_damage,
    hit_chance,
    is_close,
)
from soloterm.features.d20.rules.effects import held
from soloterm.features.d20.rules.kept import Hit, Hits, Running, Turn
from soloterm.features.d20.rules.outcomes import (
    affect,
    apply_to,
    deal_to,
    escape,
    halved,
    is_affected,
    put_on,
    roll_damage,
    save_against,
    why_unaffected,
)
from soloterm.features.d20.shapes import Action, Damage
from soloterm.rules.dice.source import Dice
from soloterm.rules.fights.report import Line, Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.text import percent

_PLAYED_BY_NAME = (abilities.ESCAPE.name, abilities.UNCANNY_DODGE.name, "Divine Smite")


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
        escape(fight, user, dice, report)
    elif action.attack and use.targets:
        _make_attacks(fight, use, casting, dice, report)
    else:
        affect(fight, use, casting, dice, report)
    if use.beast:
        wild_shape.take(user.sheet, use.beast, report)
    for target in use.targets if action.cost == "free" and casting else ():
        target.state[Turn].added.append(action.name)
    if not action.attack or not use.targets:
        _show_unplayed(fight, user, action, report)
    put_on(fight, user, user, action, (e for e in action.effects if e.on_user), casting, report)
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
    causes = causes_in_words(use, target, roll) if report.is_read else ""
    thrown = roll.throw(dice, f"{user.name}'s attack", report)
    marks = (e.name for e in effects.effects_on(target.sheet) if e.once and e.attacked_with)
    effects.cure(target.sheet, marks, Report())
    report.total, hits.last = thrown.total, None
    using = f" with {action.name}" if action.name else ""
    working = f"{thrown.working} vs AC {armour}{causes}"
    line = Line(f"{user.name} attacks {target.name}{using}", working, kind="attack")
    critical = thrown.face >= critical_from(use)
    if not critical and (thrown.face == 1 or thrown.total < armour):
        line.result, line.detail = "miss", " · natural 1" * (thrown.face == 1)
        report.add(line, "miss")
        if action.half_on_miss:
            parts = roll_damage(user, action.damage, dice, line)
            deal_to(fight, user, target, halved(parts), action, dice, report)
        return
    if not critical and (parry := reactions.parry(fight, target, action, thrown.total, report)):
        line.result, line.detail = "miss", f" · {parry}"
        report.add(line, "miss")
        return
    is_helpless = target.sheet.status == "unconscious" or held(
        target.sheet, "paralyzed", "unconscious"
    )
    critical = critical or bool(is_helpless and is_close(use) and action.name)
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
    parts = roll_damage(user, action.damage, dice, line, hit.critical)
    weapon_type = action.damage[0].type if action.damage else ""
    for name, extra in list(extra_damage(fight, user, target, hit)):
        typed = Damage(extra.dice, extra.type or weapon_type)
        parts += roll_damage(user, [typed], dice, line, hit.critical, name)
        user.state[Turn].added += [name] * fight.live
    if hit.critical and user.hero:
        parts += roll_damage(user, brutal_dice(user, action), dice, line, cause="brutal")
    parts = halved(parts) if halves else parts
    fight.state[Hits].last = hit if user.hero and report.is_read else None
    if is_affected(action, target, report):
        apply_to(fight, user, target, action, parts, hit.casting, dice, report, hit.critical)
    _show_unplayed(fight, user, action, report)
    reactions.mention_unplayed(fight, target, report)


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
    parts = roll_damage(user, damage, dice, line, critical)
    if parts:
        report.add(line)
    fight.state[Hits].last = None
    apply_to(fight, user, target, action, parts, "", dice, report)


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
