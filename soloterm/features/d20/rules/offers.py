"""The lines to offer on a turn of a d20 fight, and while it waits for an answer."""

from collections.abc import Iterator
from dataclasses import replace

from soloterm.features.d20.rules import (
    abilities,
    attacks,
    choosing,
    dying,
    effects,
    harm,
    monsters,
    outcomes,
    reactions,
    wild_shape,
    wording,
)
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.rules.kept import Hits, Lasting, Turn
from soloterm.features.d20.shapes import ANY_NUMBER
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.system import Suggestion
from soloterm.rules.names import quoted
from soloterm.rules.text import percent

TAKE_THE_HIT = "take the hit"


def _odds(fight: Fight, use: Use, target: Combatant) -> str:
    """The chance to hit. For a hero who is next, it is the chance once their turn has begun."""
    user = use.user
    if user.hero and fight.live and user.handle not in fight.acting:
        target = effects.at_the_next_turn(fight, target, user)
        use = replace(use, user=effects.at_the_next_turn(fight, user, user))
    return percent(attacks.hit_chance(fight, use, target))


def offer(fight: Fight, use: Use, is_usual: bool = False) -> Suggestion:
    """The line that plays a use. Their usual attack needs no `with:`."""
    user, action = use.user, use.action
    by = "" if fight.acting == [user.handle] else f" by:{fight.address(user)}"
    if action.attack and not use.spell and action.cost == "action" and use.targets:
        target = use.targets[0]
        using = "" if is_usual else f" with:{quoted(action.name.lower())}"
        named = f" with {action.name}" if action.name and not (is_usual and user.hero) else ""
        label = f"{user.name} attacks {target.name}{named}"
        odds = _odds(fight, use, target)
        return Suggestion(f"/attack {fight.address(target)}{using}{by}", f"{label}, {odds}")
    targets = [] if action.aim == "self" else use.targets
    aimed = f" {','.join(map(fight.address, targets))}" * bool(targets)
    level = f" level:{use.slot}" * (use.slot > action.slot)
    line = f"/{'cast' if use.spell else 'act'} {action.name.lower()}{aimed}{level}{by}"
    label = f"{user.name} {'casts' if use.spell else 'uses'} {action.name}"
    label += f" on {', '.join(unit.name for unit in targets)}" * bool(targets)
    if action.heal == "points" and targets:
        left = abilities.meter_left(user.sheet, action.meter)
        label += f", for {min(left, wild_shape.lost(targets[0].sheet))} HP"
    if action.attack and targets:
        label += f", {_odds(fight, use, targets[0])}"
    return Suggestion(line, label)


def _aimed(fight: Fight, use: Use) -> Use:
    return replace(use, targets=choosing.usual_targets(fight, use))


def _is_at_hand(unit: Combatant, use: Use) -> bool:
    """Whether the turn has room for it."""
    cost = use.action.cost
    if cost == "action":
        return not unit.attacked
    return cost == "free" or (cost == "bonus" and not unit.state[Turn].bonus)


def _urgent(fight: Fight, unit: Combatant, uses: list[Use]) -> Iterator[Suggestion]:
    """What comes before a hero's attack: raising the dying, a rage, and their own second wind."""
    at_hand = [use for use in uses if _is_at_hand(unit, use)]
    heals = [use for use in at_hand if use.action.heal]
    if any(dying.is_dying(hero.sheet) for hero in fight.side(hero=True)):
        for_others = [use for use in heals if use.action.aim == "ally"]
        for use in sorted(for_others, key=lambda u: (u.action.cost != "bonus", u.slot))[:1]:
            yield offer(fight, _aimed(fight, use))
    for use in at_hand:
        action, sheet = use.action, unit.sheet
        rages = any(each.name == "raging" for each in action.effects)
        is_winded = action.heal and action.aim == "self" and sheet.lost * 2 >= (sheet.max_hp or 1)
        if action.cost == "bonus" and (is_winded or (rages and not effects.held(sheet, "raging"))):
            yield offer(fight, _aimed(fight, use))
    for foe in () if unit.attacked else fight.standing(hero=False):
        if foe.sheet.hp == 0 and monsters.rises_again(foe.sheet):
            yield Suggestion(f"/damage {fight.address(foe)} 1 fire", f"put a torch to {foe.name}")


def for_a_hero(fight: Fight, unit: Combatant) -> list[Suggestion]:
    """What an acting hero may well do next, the most sensible first."""
    if not effects.is_able(unit.sheet):
        return []
    uses, target = choosing.uses_of(unit), fight.target_of(unit)
    found = [*_urgent(fight, unit, uses)]
    if target and not effects.is_able(target.sheet) and effects.held(target.sheet, "unconscious"):
        awake = (foe for foe in fight.standing(hero=False) if effects.is_able(foe.sheet))
        target = next(awake, target)
    if target and abilities.has_action(unit):
        if best := choosing.best_at_will(fight, unit, target, uses):
            found.append(offer(fight, best, is_usual=True))
    elif target and (bonus := choosing.bonus_attack(fight, unit, uses)):
        found.append(offer(fight, bonus))
    return found


def late_for_a_hero(fight: Fight, unit: Combatant) -> Iterator[Suggestion]:
    """What costs something or needs a choice, and so is never the first offer."""
    if not effects.is_able(unit.sheet):
        return
    uses, last = choosing.uses_of(unit), fight.state[Hits].last
    target = fight.find(last.target) if last and last.attacker == unit.handle else None
    for use in uses:
        action = use.action
        if action.cost == "hit" and (use.slot or action.meter):
            if last and target and target.up and attacks.can_add(fight, unit, target, action, last):
                yield offer(fight, replace(use, targets=[target]))
        elif action.cost == "bonus" and action.attack and action.meter:
            if unit.state[Turn].attacked and _is_at_hand(unit, use) and fight.target_of(unit):
                yield offer(fight, _aimed(fight, use))
        elif action.extra_action and not abilities.has_action(unit):
            yield offer(fight, _aimed(fight, use))
        elif action.heal and not use.spell and _is_at_hand(unit, use):
            aimed = _aimed(fight, use)
            is_low = (each.sheet.lost * 2 >= (each.sheet.max_hp or 1) for each in aimed.targets)
            is_shared = "shared" in action.properties
            if any(map(outcomes.short_of_half, aimed.targets) if is_shared else is_low):
                yield offer(fight, aimed)
    if not unit.attacked:
        if outcomes.bonds(unit):
            yield offer(fight, Use(unit, abilities.ESCAPE))
        if is_a_caster(unit):
            yield Suggestion("/cast ", f"{unit.name} casts a spell")


def retorts(fight: Fight, foe: Combatant) -> Iterator[Suggestion]:
    """The reactions, such as Hellish Rebuke, of the heroes whom a foe has hurt in this turn."""
    for hero in fight.standing(hero=True) if foe.up else ():
        turn = hero.state[Turn]
        if turn.was_hurt and hero.hurt_by == foe.handle and not turn.reaction:
            for use in choosing.uses_of(hero) if effects.is_able(hero.sheet) else ():
                if use.action.cost == "reaction" and abilities.mean_damage(use.action):
                    yield offer(fight, replace(use, targets=[foe]))


def for_the_dying(fight: Fight, sheet: Sheet) -> Iterator[Suggestion]:
    """Their death save. After a fight, the best healer gets one try at first aid before each."""
    if not dying.is_dying(sheet):
        return
    name = quoted(sheet.name)
    found = [Suggestion(f"/deathsave {name}", f"{sheet.name}'s death save")]
    if helpers := [] if fight.live else [*filter(effects.is_able, fight.party)]:
        chances = [dying.medicine_check(each).chance(dying.FIRST_AID_TARGET) for each in helpers]
        best = helpers[chances.index(max(chances))].name
        label = f"{best} tends {sheet.name}, {percent(max(chances))}"
        place = int(sheet.state[dying.DeathSaves].was_tended)
        found.insert(place, Suggestion(f"/stabilise {name} by:{quoted(best)}", label))
    yield from found


def is_a_caster(unit: Combatant) -> bool:
    if abilities.why_no_spells(unit.sheet):
        return False
    has_slots = "class" in unit.sheet.stats and any(abilities.slots_left(unit).values())
    return has_slots or bool(unit.sheet.lists.get("spells"))


def for_a_foe(fight: Fight, unit: Combatant) -> Suggestion | None:
    use = choosing.next_use(fight, unit)
    return offer(fight, use, is_usual=True) if use else None


def late_for_a_foe(fight: Fight, unit: Combatant) -> Iterator[Suggestion]:
    """Retorts to a foe, other readings of who stands in its area, and its bonus action."""
    yield from retorts(fight, unit)
    uses = choosing.uses_of(unit) if effects.is_able(unit.sheet) else []
    use = choosing.next_use(fight, unit)
    if use and use.action.targets == ANY_NUMBER and use.action.aim == "enemy":
        for caught in (fight.standing(hero=True), use.targets[:1]):
            if len(caught) != len(use.targets):
                yield offer(fight, replace(use, targets=caught))
    elif use is None and (bonus := choosing.bonus_attack(fight, unit, uses)):
        yield offer(fight, bonus)


def lingering(fight: Fight, unit: Combatant) -> Iterator[Suggestion]:
    """An enemy's spell, such as Spirit Guardians, that acts on whoever starts a turn inside it."""
    for enemy in () if unit.attacked else fight.standing(not unit.hero):
        for running in enemy.sheet.state[Lasting].running:
            again = running.again
            is_caught = any(each.casting == running.id for each in effects.holdings(unit.sheet))
            is_new = running.name not in unit.state[Turn].added
            if again and again.cost == "free" and is_new and not is_caught:
                line = offer(fight, Use(enemy, again, [unit])).line
                yield Suggestion(line, f"if {unit.name} is inside {running.name}")


def owing(fight: Fight) -> list[Sheet]:
    """Those who owe a save to keep concentrating."""
    sheets = (sheet for sheet in effects.everyone(fight) if sheet.conditions)
    return [sheet for sheet in sheets if sheet.state[Lasting].concentration_saves]


def answers(fight: Fight) -> Iterator[Suggestion]:
    if hit := reactions.waiting_hit(fight):
        target = fight[hit.target]
        for use in reactions.answers(target, hit):
            gain = "halves it" if use.action is abilities.UNCANNY_DODGE else "turns the hit"
            line = offer(fight, use).line
            yield Suggestion(line, f"{target.name}'s {use.action.name} {gain}")
        damage = wording.damage_in_words(hit.action.damage)
        yield Suggestion(f"/act {TAKE_THE_HIT}", f"{target.name} takes {damage or 'the hit'}")
        return
    for sheet in owing(fight):
        needed = sheet.state[Lasting].concentration_saves[0]
        odds = percent(harm.concentration_save(sheet).chance(needed))
        label = f"{sheet.name}'s save to concentrate, {odds}"
        yield Suggestion(f"/concentrate {quoted(sheet.name)}", label)


def awaited(fight: Fight) -> str:
    """What the fight waits for, if anything."""
    if hit := reactions.waiting_hit(fight):
        return f"{fight[hit.target].name} can react to the hit"
    return ". ".join(map(harm.owed_save, owing(fight)))
