"""Yoma fights: Energy, attacks on 2d10, stances and defences."""

from dataclasses import replace

from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Report, plus
from soloterm.rules.fights.sheet import PARRY, Technique
from soloterm.rules.fights.state import BREATH, Amendable, Blow, Combatant, Fight

FUMBLE_PENALTY = 2


def verdict(faces: tuple[int, int], bonus: int, target: int) -> str:
    """`hit` or `miss`, or on doubles `critical` or `fumble`."""
    doubles = faces[0] == faces[1]
    if faces[0] + faces[1] + bonus >= target:
        return "critical" if doubles else "hit"
    return "fumble" if doubles else "miss"


def defense_of(unit: Combatant) -> int:
    stance = unit.sheet.technique(unit.stance) if unit.stance else None
    held = stance.defense if stance else 0
    return unit.sheet.number("defense") + held - FUMBLE_PENALTY * unit.fumbled


def bonus_of(unit: Combatant, technique: Technique, bonus: int | None = None) -> int:
    """The attack bonus: the sheet's (or `bonus` in its place), the technique's and the stance's."""
    stance = unit.sheet.technique(unit.stance) if unit.stance else None
    own = unit.sheet.number("bonus") if bonus is None else bonus
    return own + technique.bonus + (stance.bonus if stance else 0)


def has_use(unit: Combatant, technique: Technique) -> bool:
    return technique.uses is None or unit.used.get(technique.name, 0) < technique.uses


def budget(fight: Fight, unit: Combatant) -> int:
    """What a unit can spend now. Out of turn, only its Energy limits it."""
    return min(unit.energy, BREATH - fight.breath) if unit.handle in fight.acting else unit.energy


def refill(unit: Combatant) -> None:
    """A new round: full Energy, no reserved defence, and once-a-round techniques again."""
    unit.energy, unit.reserved = unit.sheet.number("energy"), []
    for technique in unit.sheet.techniques:
        if technique.per == "round":
            unit.used.pop(technique.name, None)


def refuse_if_waiting(fight: Fight) -> None:
    if fight.waiting:
        name = fight[fight.waiting.target].name
        raise Refusal(f"A hit on {name} is waiting. Answer it with /defend, /fate save or /take.")


def attack(
    fight: Fight,
    attacker: Combatant,
    target: Combatant,
    technique: Technique,
    dice: Dice,
    report: Report,
    bonus: int | None = None,
) -> None:
    """Pay for an attack and roll it. A hit on a hero who could answer it waits."""
    _pay(fight, attacker, technique)
    purpose = f"{attacker.name}'s attack"
    faces = (dice.roll(10, purpose), dice.roll(10, purpose))
    bonus = bonus_of(attacker, technique, bonus)
    blow = Blow(attacker.handle, target.handle, technique, faces, bonus, defense_of(target))
    if attacker.hero:
        sheet = target.sheet
        fight.amendable = Amendable(
            blow, attacker.fumbled, sheet.lost, target.reserved[:], sheet.conditions[:]
        )
    resolve(fight, blow, report)


def resolve(fight: Fight, blow: Blow, report: Report) -> None:
    """Read a rolled attack. A foe's reserved defence fires by itself."""
    attacker, target = fight[blow.attacker], fight[blow.target]
    guard = ""
    lands = blow.total >= blow.defense
    if lands and not target.hero and target.reserved and not target.fumbled:
        defence = target.sheet.technique(target.reserved.pop(0)) or PARRY
        guard = f" ({defence.name} {defence.bonus:+})"
        blow = replace(blow, defense=blow.defense + defence.bonus)
    outcome = verdict(blow.faces, blow.bonus, blow.defense)
    using = "" if blow.technique.name == "attack" else f" with {blow.technique.name}"
    report.total = blow.total
    report.say(
        f"{attacker.name} attacks {target.name}{using} · {blow.faces[0]}, {blow.faces[1]}"
        f"{plus(blow.bonus)} = {blow.total} vs {blow.defense}{guard} → {outcome}",
        outcome,
    )
    if outcome == "fumble":
        _fumble(attacker, report)
    elif outcome != "miss":
        _wait_or_land(fight, blow, report)


def wounds_of(fight: Fight, blow: Blow) -> int:
    """What a blow deals. A critical deals the weapon's figure, and more than a plain hit."""
    if blow.faces[0] != blow.faces[1]:
        return blow.technique.wounds
    weapon = fight[blow.attacker].sheet.number("critical")
    return max(weapon, blow.technique.wounds + 1) if blow.technique.wounds > 1 else weapon


def can_save(fight: Fight, blow: Blow) -> bool:
    """Whether the blow would fell a hero who has Fate left."""
    sheet = fight[blow.target].sheet
    return sheet.hp is not None and sheet.fate_left > 0 and wounds_of(fight, blow) >= sheet.hp


def hold_stance(fight: Fight, unit: Combatant, stance: Technique, report: Report) -> None:
    """Take a stance for the rest of the fight, in place of any other."""
    if unit.stance == stance.name:
        raise Refusal(f"{unit.name} already holds {stance.name}.")
    _pay(fight, unit, stance)
    unit.stance = stance.name
    report.say(f"{unit.name} takes a stance: {stance.name}")


def reserve(fight: Fight, unit: Combatant, defence: Technique, report: Report) -> None:
    """Pay for a defence now, to fire free later in the round."""
    if unit.fumbled:
        raise Refusal(f"{unit.name} fumbled, and has no defence until their next breath.")
    _pay(fight, unit, defence)
    unit.reserved.append(defence.name)
    report.say(f"{unit.name} reserves {defence.name}")


def defences_of(unit: Combatant) -> list[Technique]:
    own = [technique for technique in unit.sheet.techniques if technique.kind == "defence"]
    return own if any(t.name.casefold() == "parry" for t in own) else [*own, PARRY]


def price(unit: Combatant, defence: Technique) -> int:
    """Nothing if it was reserved; improvised, half as much again, rounded up."""
    return 0 if defence.name in unit.reserved else (defence.cost * 3 + 1) // 2


def answers(fight: Fight, blow: Blow) -> list[Technique]:
    """The defences that the target could make now: those that turn the blow, cheapest first."""
    unit = fight[blow.target]
    if blow.defended or unit.fumbled:
        return []
    possible = [
        defence
        for defence in defences_of(unit)
        if defence.name in unit.reserved
        or (price(unit, defence) <= unit.energy and has_use(unit, defence))
    ]
    return sorted(possible, key=lambda defence: (not turns(blow, defence), price(unit, defence)))


def turns(blow: Blow, defence: Technique) -> bool:
    """Whether the defence is enough to make the blow miss."""
    return blow.total < blow.defense + defence.bonus


def waiting_blow(fight: Fight) -> Blow:
    if fight.waiting is None:
        raise Refusal("No hit is waiting for an answer.")
    return fight.waiting


def defend(fight: Fight, defence: Technique | None, report: Report) -> None:
    """Answer the waiting hit with a defence, by default the best."""
    blow = waiting_blow(fight)
    unit = fight[blow.target]
    if blow.defended:
        raise Refusal("One defence a hit, and this one has had it. /fate save or /take.")
    if unit.fumbled:
        raise Refusal(f"{unit.name} fumbled, and has no defence until their next breath.")
    defence = defence or next(iter(answers(fight, blow)), PARRY)
    if defence.name in unit.reserved:
        unit.reserved.remove(defence.name)
        how = "reserved"
    else:
        how = f"improvised for {price(unit, defence)} Energy"
        _spend(unit, defence, price(unit, defence))
    blow.defended, blow.defense = True, blow.defense + defence.bonus
    outcome = verdict(blow.faces, blow.bonus, blow.defense)
    fight.waiting, fight.amendable, report.total = None, None, blow.total
    report.say(
        f"{unit.name} defends with {defence.name}, {how} · {blow.total} vs {blow.defense} "
        f"→ {outcome}",
        outcome,
    )
    if outcome == "fumble":
        _fumble(fight[blow.attacker], report)
    elif outcome != "miss":
        _wait_or_land(fight, blow, report)


def take(fight: Fight, report: Report) -> None:
    """Accept the waiting hit."""
    blow = waiting_blow(fight)
    fight.waiting = fight.amendable = None
    _land(fight, blow, report)


def _wait_or_land(fight: Fight, blow: Blow, report: Report) -> None:
    if fight[blow.target].hero and (answers(fight, blow) or can_save(fight, blow)):
        fight.waiting = blow
    else:
        _land(fight, blow, report)


def _land(fight: Fight, blow: Blow, report: Report) -> None:
    target, condition = fight[blow.target], blow.technique.condition
    target.hurt_by = blow.attacker
    if wounds := wounds_of(fight, blow):
        health.hurt(target.sheet, wounds, "yoma", target.hero, report)
    if condition and target.up and len(target.sheet.conditions) < health.MAX_CONDITIONS:
        health.afflict(target.sheet, condition, fight.round)
        report.say(f"{target.name} is {condition} until the round ends")


def _fumble(unit: Combatant, report: Report) -> None:
    unit.fumbled = True
    report.say(f"{unit.name} has Defense -2 and no defence until their next breath")


def _pay(fight: Fight, unit: Combatant, technique: Technique) -> None:
    refuse_if_waiting(fight)
    if not unit.up:
        raise Refusal(f"{unit.name} cannot act ({unit.sheet.status}). /done moves on.")
    in_turn = unit.handle in fight.acting
    if in_turn and BREATH - fight.breath < technique.cost <= unit.energy:
        raise Refusal(
            f"A breath is at most {BREATH} Energy: {unit.name} has spent {fight.breath}, and this "
            f"costs {technique.cost}. /done ends the breath."
        )
    _spend(unit, technique, technique.cost)
    fight.breath += technique.cost if in_turn else 0
    fight.amendable = None


def _spend(unit: Combatant, technique: Technique, cost: int) -> None:
    if not has_use(unit, technique):
        raise Refusal(f"{unit.name} has no use of {technique.name} left this {technique.per}.")
    if cost > unit.energy:
        raise Refusal(
            f"Too little Energy: {unit.name} has {unit.energy}, and {technique.name} costs {cost}."
        )
    unit.energy -= cost
    if technique.uses is not None:
        unit.used[technique.name] = unit.used.get(technique.name, 0) + 1
