"""What a combatant can do, what each thing comes to in their hands, and what it costs them."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from soloterm.features.d20.heroes import features
from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.heroes.gear import OwnItems, Weapon, recognise
from soloterm.features.d20.rules import effects, wild_shape
from soloterm.features.d20.rules.kept import ExtraAttacks, Lasting, StatBlock, Turn, Uses
from soloterm.features.d20.shapes import Action, Casting, Damage, Effect, Monster, Spell
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.names import either, name_key

MOST_ATTACKS = 10
CANTRIP_LEVELS = (5, 11, 17)
_MAGIC_WEAPONS = ("Magic Weapons", "Angelic Weapons", "Hellish Weapons")
GEAR = "gear:"
PLAIN = "weapon"
"""What the player calls the attack that a sheet gives only figures for. The log names none."""

DODGE = Action("Dodge", aim="self", effects=(Effect("dodging", until="user-start"),))
HELP = Action(
    "Help",
    aim="ally",
    effects=(Effect("helped", until="user-start", attacks_with="advantage", once=True),),
)
GRAPPLE = Action("Grapple", effects=(Effect("grappled"),), properties=("contest",))
SHOVE = Action("Shove", effects=(Effect("prone"),), properties=("contest",))
ESCAPE = Action("Escape", "Break a grapple or a web, with Athletics or Acrobatics.", aim="self")
UNCANNY_DODGE = Action(
    "Uncanny Dodge", "Halve the damage of an attack that hits.", cost="reaction", aim="self"
)
FOR_ANYONE = (DODGE, HELP, GRAPPLE, SHOVE, ESCAPE)


@dataclass(slots=True)
class Use:
    """One use of an action. Its `action` has this user's figures, at this level."""

    user: Combatant
    action: Action
    targets: list[Combatant] = field(default_factory=list)
    spell: Spell | None = None
    slot: int = 0
    """The level of the slot that it spends, if any."""
    is_free: bool = False
    """It spends nothing, as a ritual or a scroll does not."""
    advantage: bool = False
    disadvantage: bool = False
    """These are for its attack roll, or else for its targets' saves."""
    alone: bool = False
    """No ally of the user is next to the target."""
    far: bool = False
    """The user is more than 5 feet from the target."""
    beast: Monster | None = None
    """The shape that Wild Shape takes."""
    opens_turn: bool = False
    """It is no opportunity attack, so it begins the user's turn if that is next."""


class _Alike:
    """Sheets that are written alike, whatever their names and HP. It is a key for caches."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        lists = tuple((name, *items) for name, items in sheet.lists.items())
        items = tuple(sheet.state[OwnItems].by_name.items()) if sheet.gear else ()
        conditions = tuple(each.name for each in sheet.conditions)
        self._key = (*sheet.stats.items(), tuple(sheet.gear.items()), lists, items, conditions)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Alike) and self._key == other._key


def actions_of(unit: Combatant) -> list[Action]:
    """Their attacks, the usual one first, and then all else but their spells."""
    sheet = unit.sheet
    is_a_monster = sheet.state[StatBlock].monster is not None
    own = _of_a_monster(sheet) if is_a_monster else _of_a_sheet(_Alike(sheet), unit.hero)
    if beast := effects.beast_of(sheet):
        kept = (each for each in own if each.name == wild_shape.NAME)
        own = [*wild_shape.actions(beast, unit.state[ExtraAttacks].left), *kept]
    repeated = [each.again for each in sheet.state[Lasting].running if each.again]
    found = {each.name: each for each in (*own, *repeated)}
    return [*found.values(), *(each for each in FOR_ANYONE if each.name not in found)]


@lru_cache(maxsize=128)
def _of_a_sheet(alike: _Alike, is_a_hero: bool) -> tuple[Action, ...]:
    sheet = alike.sheet
    first, *rest = (replace(a, name="") if a.name == PLAIN else a for a in features.actions(sheet))
    if is_a_hero:
        return first, *rest, *[UNCANNY_DODGE] * effects.has(sheet, UNCANNY_DODGE.name)
    if "bonus" not in sheet.stats:
        raised = (sheet.hit_dice - 1) // 4 * ("level" not in sheet.stats)
        has_scores = "str" in sheet.stats or "dex" in sheet.stats
        bonus = (first.bonus or 0) + raised if has_scores else 3 + sheet.hit_dice // 2
        first = replace(first, bonus=bonus)
    return first, *(each for each in rest if each.name != features.UNARMED)


def _of_a_monster(sheet: Sheet) -> list[Action]:
    """Its stat block's actions. A `bonus` or `damage` on its sheet stands in each attack."""
    monster = sheet.state[StatBlock].monster
    assert monster
    found = []
    is_magical = any(each.name in _MAGIC_WEAPONS for each in monster.traits)
    for action in monster.actions:
        if action.same_as:
            made = next((each for each in monster.actions if each.name == action.same_as), action)
            action = replace(made, name=action.name, cost=action.cost, points=action.points)
        if action.weakened and sheet.max_hp and sheet.lost * 2 >= sheet.max_hp:
            first, *rest = action.damage
            action = replace(action, damage=(Damage(action.weakened, first.type), *rest))
        if action.attack and is_magical:
            action = replace(action, properties=(*action.properties, "magical"))
        if action.attack and ("bonus" in sheet.stats or "damage" in sheet.stats):
            bonus = sheet.number("bonus") if "bonus" in sheet.stats else None
            action = overruled(action, bonus, sheet.text("damage") if action.damage else "")
        found.append(action)
    return found


def attacks_of(unit: Combatant) -> list[Action]:
    return [each for each in actions_of(unit) if each.attack and each.cost == "action"]


def riders_of(unit: Combatant) -> list[Action]:
    """What they can add to a hit."""
    return [each for each in actions_of(unit) if each.cost == "hit"] if unit.hero else []


def attacks_a_turn(sheet: Sheet) -> int:
    if beast := effects.beast_of(sheet):
        return len(beast.multiattack[0]) if beast.multiattack else 1
    if "class" not in sheet.stats and not sheet.lists:
        return max(1, min(MOST_ATTACKS, sheet.number("attacks")))
    return min(MOST_ATTACKS, Figures(sheet).attacks)


def overruled(
    action: Action, bonus: int | None = None, damage: str | None = None, dc: int | None = None
) -> Action:
    """The action with the player's own figures. `damage` takes the type of its first damage."""
    save = action.save
    if bonus is not None:
        action = replace(action, bonus=bonus)
    if dc is not None and save:
        action = replace(action, save=(save := replace(save, dc=dc)))
    if not damage:
        return action
    if save and save.damage and not action.damage:
        return replace(action, save=replace(save, damage=(Damage(damage, save.damage[0].type),)))
    return replace(action, damage=(Damage(damage, action.damage[0].type if action.damage else ""),))


def in_both_hands(action: Action) -> Action:
    """An attack with a versatile weapon's larger die. A large foe rolls as many as before."""
    weapon = recognise(action.name)
    if isinstance(weapon, Weapon) and "two-handed" in weapon.tags:
        return action
    if not (isinstance(weapon, Weapon) and weapon.versatile and action.damage):
        raise Refusal(f"{action.name or 'That attack'} deals no more in two hands.")
    first, *rest = action.damage
    small, large = (dice.lstrip("0123456789") for dice in (weapon.dice, weapon.versatile))
    return replace(action, damage=(Damage(first.dice.replace(small, large, 1), first.type), *rest))


def why_no_spells(sheet: Sheet) -> str:
    """What keeps someone from casting any spell just now."""
    if effects.held(sheet, "raging"):
        return "in a rage"
    is_a_beast = effects.beast_of(sheet) and not effects.has(sheet, "Beast Spells")
    return "in a beast's shape" if is_a_beast else ""


def casting_of(sheet: Sheet) -> Casting:
    """A caster's figures. A monster's are in its stat block."""
    monster = sheet.state[StatBlock].monster
    if monster and (own := monster.casting):
        return replace(own, dc=sheet.number("dc")) if "dc" in sheet.stats else own
    figures = Figures(sheet)
    return Casting(figures.dc, figures.spell_attack, figures.spell_modifier, figures.level)


def of_spell(sheet: Sheet, spell: Spell, level: int = 0) -> Action:
    """A spell's action as this caster casts it, at its own level or a higher one."""
    monster = sheet.state[StatBlock].monster
    casting = casting_of(sheet) if monster else None
    figures = (casting.dc, casting.bonus, casting.modifier, casting.level) if casting else ()
    return _of_spell(_Alike(sheet), figures, spell, max(level, spell.level))


@lru_cache(maxsize=512)
def _of_spell(alike: _Alike, _stat_blocks_figures: object, spell: Spell, level: int) -> Action:
    sheet, action = alike.sheet, spell.action
    properties = (*action.properties, "spell")
    action = replace(action, name=spell.name, slot=spell.level, properties=properties)
    action = _with_duration(at_level(sheet, action, level), spell.rounds)
    if action.heal and level and effects.has(sheet, "Disciple of Life"):
        action = replace(action, heal=_summed(action.heal, str(2 + level)))
    if action.save and not spell.level and effects.has(sheet, "Potent Cantrip"):
        action = replace(action, save=replace(action.save, half=bool(action.save.damage)))
    if spell.name == "Eldritch Blast" and effects.has(sheet, "Agonizing Blast"):
        action = _with_more_dice(action, str(Figures(sheet).modifier("cha")))
    return action


def _with_duration(action: Action, rounds: int | None) -> Action:
    """An effect with no length of its own lasts as long as its spell."""

    def timed(caused: tuple[Effect, ...]) -> tuple[Effect, ...]:
        return tuple(
            each if each.rounds or each.name == "prone" else replace(each, rounds=rounds)
            for each in caused
        )

    save = action.save and replace(action.save, effects=timed(action.save.effects))
    return replace(action, effects=timed(action.effects), save=save)


def at_level(sheet: Sheet, action: Action, level: int = 0) -> Action:
    """The action grown to a slot's level, with the user's bonus, DC and modifier filled in."""
    save, grows = action.save, action.grows
    is_spell = "spell" in action.properties
    lacks = (action.attack and action.bonus is None) or (save and save.dc is None)
    if not (is_spell or lacks or grows):
        return action
    casting = casting_of(sheet)
    if grows:
        by_level = sum(casting.level >= each for each in CANTRIP_LEVELS)
        steps = max(0, level - action.slot) // max(1, grows.every) if action.slot else by_level
        for _ in range(steps if grows.most is None else min(steps, grows.most)):
            action = _with_more_dice(action, grows.dice) if grows.dice else action
            targets = action.targets and action.targets + grows.targets
            action = replace(action, targets=targets, repeats=action.repeats + grows.repeats)

    def filled(dice: str) -> str:
        return _summed(dice.replace("mod", str(casting.modifier))) if "mod" in dice else dice

    def all_filled(damage: tuple[Damage, ...]) -> tuple[Damage, ...]:
        return tuple(Damage(filled(each.dice), each.type) for each in damage)

    if save := action.save:
        save = replace(save, dc=save.dc or casting.dc, damage=all_filled(save.damage))
    return replace(
        action,
        bonus=casting.bonus if action.bonus is None else action.bonus,
        damage=all_filled(action.damage),
        heal=filled(action.heal),
        temp_hp=filled(action.temp_hp),
        save=save,
        grows=None,
    )


def _with_more_dice(action: Action, dice: str) -> Action:
    def grown(damage: tuple[Damage, ...]) -> tuple[Damage, ...]:
        return Damage(_summed(damage[0].dice, dice), damage[0].type), *damage[1:]

    if action.damage:
        return replace(action, damage=grown(action.damage))
    if action.save and action.save.damage:
        return replace(action, save=replace(action.save, damage=grown(action.save.damage)))
    if action.heal:
        return replace(action, heal=_summed(action.heal, dice))
    if action.temp_hp:
        return replace(action, temp_hp=_summed(action.temp_hp, dice))
    return replace(action, hp_pool=_summed(action.hp_pool, dice)) if action.hp_pool else action


@lru_cache(maxsize=512)
def _summed(*notations: str) -> str:
    """`3d6` and `1d6` are `4d6`, and `1d8+-1` is `1d8-1`."""
    counts: dict[str, int] = {}
    others = []
    for term in re.findall(r"-?[^-+]+", "+".join(notations).replace(" ", "")):
        if found := re.fullmatch(r"(-?[0-9]+)(d[0-9]+|)", term):
            counts[found[2]] = counts.get(found[2], 0) + int(found[1])
        else:
            others.append(term)
    number = counts.pop("", 0)
    terms = [*(f"{count}{die}" for die, count in counts.items()), *others, str(number or "")]
    return "+".join(filter(None, terms)).replace("+-", "-") or "0"


@lru_cache(maxsize=1024)
def mean(dice: str) -> float:
    """Midway between the least and the most that the dice can give."""
    rolled = parse(dice)
    least = rolled.minimum or 0
    return (least + (least if rolled.maximum is None else rolled.maximum)) / 2


def mean_damage(action: Action) -> float:
    """What it deals to one target on average, if every attack hits and every save fails."""
    damage = (*action.damage, *(action.save.damage if action.save else ()))
    return sum(mean(each.dice) for each in damage) * action.repeats


# What it costs


def recharge_key(action: Action) -> str:
    """A dragon's breaths come back together."""
    return "Breath" if "Breath" in action.name else action.name


def slots_left(unit: Combatant) -> dict[int, int]:
    """By level, for each level at which they have any when rested."""
    monster = unit.sheet.state[StatBlock].monster
    if not (monster and monster.casting):
        return Figures(unit.sheet).slots()
    counts, slots = unit.state[Uses].counts, enumerate(monster.casting.slots, 1)
    return {level: most - counts.get(f"slot {level}", 0) for level, most in slots if most}


def innate_uses(sheet: Sheet, spell: Spell) -> int | None:
    """How often a monster casts this spell with no slot: 0 for at will, and None for never."""
    monster = sheet.state[StatBlock].monster
    innate = monster.casting.innate if monster and monster.casting else {}
    return next((n for name, n in innate.items() if name_key(name) == name_key(spell.name)), None)


def usual_slot(unit: Combatant, least: int) -> int:
    """The lowest level of slot that they have at all, for a spell of this level."""
    return next((level for level in slots_left(unit) if level >= least), least) if least else 0


def of_casting(unit: Combatant, spell: Spell, level: int = 0) -> Use:
    """A use of a spell, which spends a slot of this level, or one of a monster's daily uses."""
    daily = innate_uses(unit.sheet, spell)
    slot = 0 if daily is not None or not spell.level else level or usual_slot(unit, spell.level)
    action = of_spell(unit.sheet, spell, level or slot)
    return Use(unit, replace(action, uses=daily) if daily else action, spell=spell, slot=slot)


def of_action(unit: Combatant, action: Action, level: int = 0) -> Use:
    slot = (level or usual_slot(unit, action.slot)) if action.slot else 0
    return Use(unit, at_level(unit.sheet, action, slot), slot=slot)


def lacking(use: Use) -> str:
    """Why the user cannot pay for it, if they cannot."""
    unit, action = use.user, use.action
    if use.is_free:
        return ""
    counts = unit.state[Uses].counts
    if action.recharge and counts.get(recharge_key(action)):
        return f"{unit.name}'s {action.name} has not recharged."
    if action.uses and counts.get(action.name, 0) >= action.uses:
        return f"{unit.name} has no use of {action.name} left."
    if action.cost == "legendary" and legendary_left(unit) < action.points:
        return f"{unit.name} has too few legendary actions left in this round."
    if action.meter and (left := meter_left(unit.sheet, action.meter)) < max(1, action.points):
        return f"{unit.name} has {f'only {left}' if left else 'nothing'} left for {action.name}."
    return _lacking_slot(use) if use.slot else ""


def _lacking_slot(use: Use) -> str:
    slots, name = slots_left(use.user), use.user.name
    if slots.get(use.slot):
        return ""
    if not slots:
        return f"{name} has no spell slots. A class gives them, or a meter such as slots1:2/2."
    others = [
        f"level:{level} ({left} left)"
        for level, left in slots.items()
        if left and level >= use.action.slot
    ]
    choices = f" Add {either(others)}." if others else ""
    return f"{name} has no slot of level {use.slot}{' left' * (use.slot in slots)}.{choices}"


def legendary_left(unit: Combatant) -> int:
    monster = unit.sheet.state[StatBlock].monster
    return (monster.legendary_actions if monster else 0) - unit.state[Turn].legendary


def meter_left(sheet: Sheet, meter: str) -> int:
    if meter.startswith(GEAR):
        return sheet.gear.get(meter.removeprefix(GEAR), 0)
    return Figures(sheet).left(meter)


def pay(use: Use) -> str:
    """Spend what it costs, and say what is left. Refuses if that cannot be done."""
    unit, action, sheet = use.user, use.action, use.user.sheet
    if reason := lacking(use):
        raise Refusal(f"{reason} To spend nothing, add free:yes.")
    if use.is_free:
        return ""
    counts, said = unit.state[Uses].counts, []
    if action.recharge:
        counts[recharge_key(action)] = 1
    if action.uses:
        counts[action.name] = counts.get(action.name, 0) + 1
        said.append(f"{action.uses - counts[action.name]} left")
    if action.cost == "legendary":
        unit.state[Turn].legendary += action.points
        said.append(f"legendary, {legendary_left(unit)} left")
    if action.meter.startswith(GEAR):
        item = action.meter.removeprefix(GEAR)
        sheet.gear[item] -= 1
        sheet.gear = {name: count for name, count in sheet.gear.items() if count or name != item}
    elif action.meter:
        Figures(sheet).spend(action.meter, action.points)
    if action.meter:
        said.append(f"{meter_left(sheet, action.meter)} left")
    if use.slot:
        monster = sheet.state[StatBlock].monster
        if monster and monster.casting:
            counts[f"slot {use.slot}"] = counts.get(f"slot {use.slot}", 0) + 1
        else:
            Figures(sheet).spend_slot(use.slot)
        said.append(f"level {use.slot} slot, {slots_left(unit)[use.slot]} left")
    return ", ".join(said)


def has_action(unit: Combatant) -> bool:
    """Whether they have their action, or more attacks of it, in the turn under way."""
    return effects.is_able(unit.sheet) and (not unit.attacked or unit.state[ExtraAttacks].left > 0)


def is_one_of_the_attacks(action: Action) -> bool:
    """Whether it is part of the Attack action, of which Extra Attack gives several."""
    is_a_weapon = bool(action.attack) and "spell" not in action.properties
    return action.cost == "action" and (is_a_weapon or "contest" in action.properties)


def count_against_the_turn(fight: Fight, use: Use) -> str:
    """Mark the action, bonus action or reaction as used. Returns a note if it was used before."""
    unit, action = use.user, use.action
    turn, extra, is_acting = unit.state[Turn], unit.state[ExtraAttacks], unit.handle in fight.acting
    was_used = False
    if not fight.live:
        return ""
    if action.cost == "reaction":
        was_used, turn.reaction = turn.reaction, True
    elif action.cost == "bonus" and is_acting:
        was_used, turn.bonus = turn.bonus, True
    elif action.cost == "action" and is_acting:
        if turn.is_planned:
            if action.name in turn.plan:
                turn.plan.remove(action.name)
            else:
                turn.plan = turn.plan[1:] if is_one_of_the_attacks(action) else []
            extra.left = len(turn.plan)
        elif is_one_of_the_attacks(action):
            was_used = unit.attacked and not extra.left
            extra.left = max(0, extra.left - 1) if unit.attacked else attacks_a_turn(unit.sheet) - 1
            turn.attacked = True
        else:
            was_used, extra.left = unit.attacked, 0
        unit.attacked = True
    elif action.cost in ("action", "bonus") and not action.attack:
        return f"Note: it is not {unit.name}'s turn."
    turn.more_actions += action.extra_action and is_acting
    if turn.more_actions and unit.attacked and not extra.left:
        turn.more_actions, unit.attacked = turn.more_actions - 1, False
    kind = "bonus action" if action.cost == "bonus" else action.cost
    return f"Note: {unit.name} had used their {kind} already." if was_used else ""
