"""Which of its real actions a foe's move comes to, and whom an action is for by default."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from soloterm.features.d20.rules import (
    abilities,
    attacks,
    dying,
    effects,
    outcomes,
    reactions,
    wild_shape,
    wording,
)
from soloterm.features.d20.rules.abilities import Use, mean_damage
from soloterm.features.d20.rules.kept import Hits, StatBlock, Turn
from soloterm.features.d20.shapes import ANY_NUMBER, CONDITIONS, Action, Effect
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.state import Combatant, Fight

NO_ATTACK = ("flee", "surrender", "lose-interest", "grab")
"""The moves that leave no room for an attack."""
KEEPING_BACK = ("cover", "regroup", "defend")
"""The moves that attack only from a distance. A foe that cannot do so dodges."""
_FROM_AFAR = ("rear", *KEEPING_BACK)
_CUNNING = ("trick", "advantage")
_CARING = ("protect", "aid")
_FOR_ANYONE = {each.name for each in abilities.FOR_ANYONE}
_WORTH_CLOSING_IN = 1.5
_WORTH_DISABLING = 1.5
CAUGHT_IN_AN_AREA = 2
"""How many heroes a foe's harmful area is taken to hold, as the rules for challenge assume."""


def uses_of(unit: Combatant, at_will: bool = False) -> list[Use]:
    """Each action and spell at hand that they can pay for now, or only those that cost nothing."""
    actions = (a for a in abilities.actions_of(unit) if not (at_will and (a.meter or a.slot)))
    uses = [abilities.of_action(unit, each) for each in actions]
    named = {use.action.name for use in uses}
    for spell in reactions.spells_at_hand(unit):
        if at_will and spell.level:
            continue
        if spell.name not in named and not abilities.why_no_spells(unit.sheet):
            slots = () if unit.hero else abilities.slots_left(unit).items()
            level = next((n for n, left in slots if left and n >= spell.level), 0)
            uses.append(abilities.of_casting(unit, spell, level if spell.level else 0))
    return [use for use in uses if not abilities.lacking(use)]


def _caused(action: Action) -> tuple[Effect, ...]:
    return (*action.effects, *(action.save.effects if action.save else ()))


def _would_change(action: Action, target: Combatant) -> bool:
    """Whether it has an effect that the target lacks, and can get."""
    if action.hp_pool and (target.sheet.hp or 0) > abilities.mean(action.hp_pool):
        return False
    if outcomes.spared_as(action.save, target):
        return False
    names = [effects.spelt(effect.name) for effect in _caused(action)]
    is_new = (
        not effects.held(target.sheet, n) and not effects.is_immune(target.sheet, n) for n in names
    )
    return any(is_new) and not outcomes.why_unaffected(action, target)


def _hinders(effect: Effect) -> bool:
    """Whether the rules play what it does, as they cannot for a charm or a suggestion."""
    has_figures = effect.attack_bonus or effect.attacks_with or effect.attacked_with
    return bool(has_figures) or (effect.name in CONDITIONS and effect.name != "charmed")


def _share_left(unit: Combatant) -> float:
    return 1 - unit.sheet.lost / unit.sheet.max_hp if unit.sheet.max_hp else 1


def allies_of(fight: Fight, unit: Combatant) -> list[Combatant]:
    """Those of their side who can be helped, themselves first."""
    side = fight.side(unit.hero)
    if unit.hero and not fight.live:
        side = [Combatant(sheet, "", hero=True) for sheet in fight.party if not sheet.kind]
    others = [
        u for u in side if u.sheet is not unit.sheet and u.sheet.status in ("up", "unconscious")
    ]
    return [unit, *others]


def usual_targets(fight: Fight, use: Use) -> list[Combatant]:
    """Whom an action is for when the line names nobody."""
    user, action = use.user, use.action
    if action.aim == "self":
        return [user]
    if not action.is_played:
        return []
    if action.aim == "ally":
        return _usual_allies(fight, user, action)[: action.targets or None]
    if action.cost == "hit":
        last = fight.state[Hits].last
        hit = fight.find(last.target) if last and last.attacker == user.handle else None
        return [hit] if hit and hit.up else []
    if action.cost == "reaction" and (attacker := fight.find(user.hurt_by)) and attacker.up:
        return [attacker]
    first, enemies = fight.target_of(user), fight.standing(not user.hero)
    caught = [u for handle in user.state[Turn].caught for u in enemies if u.handle == handle]
    if action.targets == ANY_NUMBER:
        return caught if caught and mean_damage(action) else enemies
    ordered = [*filter(None, [first]), *(unit for unit in enemies if unit is not first)]
    able = [unit for unit in ordered if not outcomes.why_unaffected(action, unit)] or ordered
    return able[: 1 if action.repeats > 1 else action.targets]


def _usual_allies(fight: Fight, user: Combatant, action: Action) -> list[Combatant]:
    allies = allies_of(fight, user)
    if action.heal:
        hurt = sorted((unit for unit in allies if wild_shape.lost(unit.sheet)), key=_share_left)
        if "shared" in action.properties:
            hurt = [unit for unit in hurt if outcomes.short_of_half(unit)] or hurt
        is_own_potion = action.meter.startswith(abilities.GEAR) and hurt and hurt[0].up
        return [user] if not hurt or (is_own_potion and user.sheet.lost) else hurt
    if action.cures:
        ailing = [u for u in allies if effects.held(u.sheet, *action.cures)]
        ailing += [u for u in allies if "dying" in action.cures and dying.is_dying(u.sheet)]
        return ailing or [user]
    standing = [unit for unit in allies if unit.up]
    is_for_another = action.name == abilities.HELP.name or any(e.once for e in action.effects)
    is_for_another &= "spell" not in action.properties
    return standing[1:] if is_for_another else standing


class _Option(NamedTuple):
    """One way for a foe to spend its action."""

    uses: tuple[Use, ...]
    damage: float

    @property
    def is_from_afar(self) -> bool:
        return all(use.action.attack != "melee" for use in self.uses)

    @property
    def is_an_attack(self) -> bool:
        return any(use.action.attack and not use.spell for use in self.uses)


def _option(uses: Sequence[Use], heroes: int) -> _Option:
    damage = 0.0
    for action in (use.action for use in uses):
        reach = CAUGHT_IN_AN_AREA if action.targets == ANY_NUMBER else action.targets
        damage += mean_damage(action) * min(heroes, reach) * (action.aim == "enemy")
    return _Option(tuple(uses), damage)


def _options(fight: Fight, unit: Combatant, uses: list[Use]) -> Iterator[_Option]:
    monster, heroes = unit.sheet.state[StatBlock].monster, len(fight.standing(hero=True))
    by_name = {use.action.name: use for use in uses}
    times = abilities.attacks_a_turn(unit.sheet)
    for names in monster.multiattack if monster and "attacks" not in unit.sheet.stats else ():
        made = [by_name[name] for name in names if name in by_name]
        if made:
            yield _option(made, heroes)
    for use in uses:
        action = use.action
        needs_a_hold = action.name.startswith(("Swallow", "Engulf")) and not any(
            effects.is_by(bond, unit) for hero in fight.side(True) for bond in outcomes.bonds(hero)
        )
        if action.cost == "action" and action.name not in _FOR_ANYONE and not needs_a_hold:
            yield _option([use] * (times if action.attack and not use.spell else 1), heroes)


def _choose(
    fight: Fight, unit: Combatant, move: str, target: Combatant, uses: list[Use], dice: Dice
) -> tuple[Use, ...]:
    uses = [
        u for u in uses if not u.action.against or effects.held(target.sheet, *u.action.against)
    ]
    options = [*_options(fight, unit, uses)]
    is_concentrating = bool(effects.held(unit.sheet, effects.CONCENTRATING))
    options = [
        each
        for each in options
        if not (is_concentrating and each.uses[0].spell and each.uses[0].spell.concentration)
    ]
    if move in _CARING and any(_share_left(ally) <= 0.5 for ally in fight.standing(hero=False)):
        for option in options:
            if option.uses[0].action.heal and option.uses[0].action.aim != "enemy":
                return option.uses
    hostile = [each for each in options if each.uses[0].action.aim == "enemy"]
    tricks = [o for o in hostile if not o.damage and _would_change(o.uses[0].action, target)]
    if move in _CUNNING:
        tricks += [each for each in options if not each.uses[0].action.is_played]
    else:
        tricks = [each for each in tricks if any(map(_hinders, _caused(each.uses[0].action)))]
    harmful = [each for each in hostile if each.damage]
    afar = [each for each in harmful if each.is_from_afar]
    if move in KEEPING_BACK:
        tricks = [each for each in tricks if each.is_from_afar]
        harmful = afar
    elif move in _FROM_AFAR:
        harmful = afar or harmful
    else:
        harmful = [o for o in harmful if not (o.is_from_afar and o.is_an_attack)] or harmful
    if tricks and (move in _CUNNING or not harmful or dice.below(3) == 0):
        return dice.pick(tricks).uses
    return max(harmful, key=lambda each: _worth(each, target)).uses if harmful else ()


def _worth(option: _Option, target: Combatant) -> float:
    """Its damage, which counts for more if it may also take away the target's turns."""
    actions = [use.action for use in option.uses]
    disables = any(
        effects.spelt(effect.name) in effects.INCAPACITATED and _would_change(action, target)
        for action in actions
        for effect in _caused(action)
    )
    return option.damage * (_WORTH_DISABLING if disables else 1)


def _would_break_free(unit: Combatant, chosen: Sequence[Use], dice: Dice) -> bool:
    """A restrained foe that needs to be close spends half of its turns on getting free."""
    is_stuck = any(each.effect.name == "restrained" for each in outcomes.bonds(unit))
    return is_stuck and all(use.action.attack == "melee" for use in chosen) and not dice.below(2)


def plan(fight: Fight, unit: Combatant, move: str, target: Combatant, dice: Dice) -> str:
    """Choose the actions for a foe's move, and say them. Nothing is rolled yet."""
    turn = unit.state[Turn]
    chosen = _choose(fight, unit, move, target, uses_of(unit), dice)
    if _would_break_free(unit, chosen, dice):
        chosen = (Use(unit, abilities.ESCAPE),)
    if not chosen and (move in KEEPING_BACK or not abilities.attacks_of(unit)):
        chosen = (Use(unit, abilities.DODGE),)
    turn.plan, turn.is_planned = [use.action.name for use in chosen], True
    others = [hero.handle for hero in fight.standing(hero=True) if hero is not target]
    turn.caught = []
    if any(use.action.targets == ANY_NUMBER for use in chosen):
        turn.caught = [target.handle, *([dice.pick(others)] if others else [])]
    return (
        wording.routine(turn.plan)
        if any(turn.plan) and chosen[0].action is not abilities.DODGE
        else ""
    )


def next_use(fight: Fight, unit: Combatant) -> Use | None:
    """What a foe has planned to do next, with its targets."""
    planned = unit.state[Turn].plan
    if not planned:
        return None
    own = [abilities.of_action(unit, a) for a in abilities.actions_of(unit) if a.name == planned[0]]
    for use in own or uses_of(unit):
        if use.action.name == planned[0] and not abilities.lacking(use):
            use.targets = usual_targets(fight, use)
            return use
    return None


def usual_attack(fight: Fight, unit: Combatant) -> Use:
    """A foe's next planned attack, or else the first attack that they have."""
    planned = next_use(fight, unit)
    if planned and planned.action.attack and not planned.spell:
        return planned
    if own := abilities.attacks_of(unit):
        return abilities.of_action(unit, own[0])
    raise Refusal(f"{unit.name} has no attack. /act by:{fight.address(unit)} lists what it can do.")


def best_at_will(fight: Fight, unit: Combatant, target: Combatant, uses: list[Use]) -> Use | None:
    """A hero's best cantrip, or their usual weapon if that deals clearly more on average."""
    weapon = next((u for u in uses if abilities.is_one_of_the_attacks(u.action)), None)
    cantrips = [
        use
        for use in uses
        if use.spell and not use.spell.level and use.action.cost == "action" and not unit.attacked
        if mean_damage(use.action) and not outcomes.why_unaffected(use.action, target)
    ]

    def worth(use: Use) -> float:
        action = use.action
        if action.attack:
            times = 1 if use.spell else abilities.attacks_a_turn(unit.sheet)
            return float(attacks.hit_chance(fight, use, target)) * mean_damage(action) * times
        fails = (
            1 - outcomes.save_against(action, target).chance(action.save.dc or 0)
            if action.save
            else 1
        )
        return float(fails) * mean_damage(action)

    best = max(cantrips, key=worth, default=weapon)
    if best and weapon and cantrips and worth(weapon) > worth(best) * _WORTH_CLOSING_IN:
        best = weapon
    return best and replace(best, targets=[target])


def bonus_attack(fight: Fight, unit: Combatant, uses: list[Use]) -> Use | None:
    """An attack for their bonus action that costs nothing more, as with a second weapon."""
    turn = unit.state[Turn]
    for use in () if turn.bonus else uses:
        action = use.action
        is_free = action.cost == "bonus" and not (action.meter or use.slot or action.uses)
        is_allowed = "spell" in action.properties or turn.attacked or not unit.hero
        if is_free and is_allowed and action.aim == "enemy" and mean_damage(action):
            return replace(use, targets=usual_targets(fight, use))
    return None


def legendary_use(fight: Fight, unit: Combatant, dice: Dice) -> Use | None:
    """The legendary action that deals most for its cost, at a hero who is up."""
    if abilities.legendary_left(unit) <= 0 or not effects.is_able(unit.sheet):
        return None
    if not (heroes := fight.standing(hero=True)):
        return None
    uses = [u for u in uses_of(unit) if u.action.cost == "legendary" and mean_damage(u.action)]
    if not uses:
        return None
    best = max(uses, key=lambda use: mean_damage(use.action) / max(1, use.action.points))
    first = dice.pick(heroes)
    others = [hero for hero in heroes if hero is not first][: CAUGHT_IN_AN_AREA - 1]
    return replace(best, targets=[first, *others * (best.action.targets == ANY_NUMBER)])
