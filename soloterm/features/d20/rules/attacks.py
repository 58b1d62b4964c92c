"""An attack's d20 and its odds, and the damage that is added to a hit."""

from collections.abc import Iterator
from fractions import Fraction

from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import abilities, effects
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.rules.effects import has, held, trait
from soloterm.features.d20.rules.kept import Hit, Turn
from soloterm.features.d20.rules.rolls import D20Test
from soloterm.features.d20.rules.wording import outcome
from soloterm.features.d20.shapes import Action, Damage
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.terms import pools
from soloterm.rules.fights.state import Combatant, Fight


def _helper(fight: Fight, user: Combatant, alone: bool) -> bool:
    """Whether an ally is next to the target. One who can act is taken to be."""
    allies = (unit for unit in fight.standing(user.hero) if unit.handle != user.handle)
    return not alone and any(effects.is_able(unit.sheet) for unit in allies)


def is_close(use: Use) -> bool:
    return use.action.attack == "melee" and not use.far


def attack_roll(fight: Fight, use: Use, target: Combatant) -> D20Test:
    """The d20 of an attack, with all that bears on it from the attacker and the target."""
    sheet, action = use.user.sheet, use.action
    helps: list[str] = []
    hinders: list[str] = []
    for effect in effects.effects_on(target.sheet):
        if effect.attacked_with:
            (helps if effect.attacked_with == "advantage" else hinders).append(effect.name)
    if held(target.sheet, "prone") and (action.name or use.far):
        (helps if is_close(use) else hinders).append("target prone")
    elif not is_close(use) and (
        target.sheet.status == "unconscious" or held(target.sheet, "unconscious")
    ):
        hinders.append("target prone")
    if any(each.effect.name == "frightened" for each in effects.holdings(sheet)):
        hinders.append("frightened")
    if not use.user.hero or effects.beast_of(sheet):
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


def causes_in_words(use: Use, target: Combatant, roll: D20Test) -> str:
    """` (restrained)`: what bears on an attack, and what only the player can rule on."""
    parts = [roll.causes]
    if not (use.advantage or use.disadvantage):
        if held(target.sheet, "prone") and "target prone" not in roll.causes:
            parts.append("target prone: add adv within 5 feet, or else dis")
        if held(use.user.sheet, "frightened") and "frightened" not in roll.hinders:
            parts.append("frightened: add dis if the cause is in sight")
    return f" ({'; '.join(filter(None, parts))})" if any(parts) else ""


def critical_from(use: Use) -> int:
    sheet = use.user.sheet
    if "spell" in use.action.properties or not ("class" in sheet.stats or sheet.lists):
        return 20 if "spell" in use.action.properties else max(2, sheet.number("crit", 20))
    return max(2, Figures(sheet).critical_from)


def hit_chance(fight: Fight, use: Use, target: Combatant) -> Fraction:
    armour = effects.armour_class(target.sheet)
    return attack_roll(fight, use, target).chance(armour, critical_from(use))


def describe_attack(fight: Fight, use: Use, target: Combatant) -> str:
    """`+5 vs AC 13 with advantage, for 1d8+3`."""
    roll = attack_roll(fight, use, target)
    edge = f" with {roll.edge}" if roll.edge else ""
    hit = Hit("", "", use.action, 0, edge=roll.edge, alone=use.alone)
    added = [f"{each.dice} ({name})" for name, each in extra_damage(fight, use.user, target, hit)]
    does = " and ".join(filter(None, [outcome(use.action), *added]))
    against = f"{roll.sum_in_words} vs AC {effects.armour_class(target.sheet)}"
    return f"{against}{edge}{causes_in_words(use, target, roll)}" + f", for {does}" * bool(does)


def extra_damage(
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


def brutal_dice(user: Combatant, action: Action) -> list[Damage]:
    """The further weapon dice that a barbarian or a half-orc rolls on a critical hit."""
    if action.attack != "melee" or "spell" in action.properties or not action.damage:
        return []
    level, weapon = user.sheet.number("level", 1), action.damage[0]
    count = has(user.sheet, "Brutal Critical") * (1 + (level >= 13) + (level >= 17))
    count += has(user.sheet, "Savage Attacks")
    die = next(iter(pools(parse(weapon.dice).term)), None)
    return [Damage(f"{count}d{die.sides}", weapon.type)] if count and die else []
