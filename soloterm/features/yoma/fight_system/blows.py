"""Attacks on 2d10, stances and defences, and how Fate changes a roll."""

from dataclasses import replace

from soloterm.features.yoma.fight_system import blows, state
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.checks import Check
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Line, Report, plus
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.records import RollRecord

FUMBLE_PENALTY = 2


def verdict(faces: tuple[int, int], bonus: int, target: int) -> str:
    """`hit` or `miss`, or on doubles `critical` or `fumble`."""
    doubles = faces[0] == faces[1]
    if faces[0] + faces[1] + bonus >= target:
        return "critical" if doubles else "hit"
    return "fumble" if doubles else "miss"


def _stance_of(unit: Combatant) -> state.Technique | None:
    name = unit.state[state.YomaUnit].stance
    return state.technique_named(unit.sheet, name) if name else None


def defense_of(unit: Combatant) -> int:
    stance = _stance_of(unit)
    held = stance.defense if stance else 0
    penalty = FUMBLE_PENALTY if unit.state[state.YomaUnit].fumbled else 0
    return state.number(unit.sheet, "defense") + held - penalty


def bonus_of(unit: Combatant, technique: state.Technique, bonus: int | None = None) -> int:
    """The attack bonus: the sheet's (or `bonus` in its place), the technique's and the stance's."""
    stance = _stance_of(unit)
    own = unit.sheet.number("bonus") if bonus is None else bonus
    return own + technique.bonus + (stance.bonus if stance else 0)


def attack(
    fight: Fight,
    attacker: Combatant,
    target: Combatant,
    technique: state.Technique,
    dice: Dice,
    report: Report,
    bonus: int | None = None,
) -> None:
    """Pay for an attack and roll it. A hit on a hero who could answer it waits."""
    state.pay(fight, attacker, technique)
    purpose = f"{attacker.name}'s attack"
    faces = (dice.roll(10, purpose), dice.roll(10, purpose))
    bonus = bonus_of(attacker, technique, bonus)
    blow = state.Blow(attacker.handle, target.handle, technique, faces, bonus, defense_of(target))
    if attacker.hero:
        sheet = target.sheet
        fight.state[state.YomaFight].amendable = state.Amendable(
            blow,
            attacker.state[state.YomaUnit].fumbled,
            sheet.lost,
            target.state[state.YomaUnit].reserved[:],
            sheet.conditions[:],
        )
    resolve(fight, blow, report)


def guard_of(target: Combatant, reserved: list[str]) -> state.Technique | None:
    """The defence that a foe has reserved, which it uses automatically. Heroes choose theirs."""
    if target.hero or not reserved or target.state[state.YomaUnit].fumbled:
        return None
    return state.technique_named(target.sheet, reserved[0]) or state.PARRY


def resolve(fight: Fight, blow: state.Blow, report: Report) -> None:
    """Read a rolled attack. A foe's reserved defence fires by itself."""
    target = fight[blow.target]
    guard, reserved = "", target.state[state.YomaUnit].reserved
    if blow.total >= blow.defense and (defence := guard_of(target, reserved)):
        del reserved[0]
        guard = f" ({defence.name} {defence.bonus:+})"
        blow = replace(blow, defense=blow.defense + defence.bonus)
    outcome = verdict(blow.faces, blow.bonus, blow.defense)
    report.total = blow.total
    if report.is_read:
        report.add(_attack_line(fight, blow, guard, outcome), outcome)
    _apply(fight, blow, outcome, report)


def _attack_line(fight: Fight, blow: state.Blow, guard: str, outcome: str) -> Line:
    attacker, target = fight[blow.attacker], fight[blow.target]
    using = "" if blow.technique.name == "attack" else f" with {blow.technique.name}"
    subject = f"{attacker.name} attacks {target.name}{using}"
    thrown = f"{blow.faces[0]}, {blow.faces[1]}{plus(blow.bonus)}"
    working = f"{thrown} = {blow.total} vs {blow.defense}{guard}"
    return Line(subject, working, outcome, kind="attack")


def wounds_of(fight: Fight, blow: state.Blow) -> int:
    """What a blow deals. A critical deals the weapon's figure, and more than a plain hit."""
    if blow.faces[0] != blow.faces[1]:
        return blow.technique.wounds
    weapon = state.number(fight[blow.attacker].sheet, "critical")
    return max(weapon, blow.technique.wounds + 1) if blow.technique.wounds > 1 else weapon


def can_save(fight: Fight, blow: state.Blow) -> bool:
    """Whether the blow would fell a hero who has Fate left."""
    sheet = fight[blow.target].sheet
    return (
        sheet.hp is not None and state.fate_left(sheet) > 0 and wounds_of(fight, blow) >= sheet.hp
    )


def ready(fight: Fight, unit: Combatant, technique: state.Technique, report: Report) -> None:
    """Pay for a stance, which replaces any other, or for a defence to use later in the round."""
    own = unit.state[state.YomaUnit]
    if technique.kind == "defence":
        _refuse_if_fumbled(unit)
        state.pay(fight, unit, technique)
        own.reserved.append(technique.name)
        report.say(f"{unit.name} reserves {technique.name}")
    elif own.stance == technique.name:
        raise Refusal(f"{unit.name} already holds the stance {technique.name}.")
    else:
        state.pay(fight, unit, technique)
        own.stance = technique.name
        report.say(f"{unit.name} takes a stance: {technique.name}")


def defences_of(unit: Combatant) -> list[state.Technique]:
    own = [each for each in unit.sheet.state[state.YomaSheet].techniques if each.kind == "defence"]
    return own if any(t.name.casefold() == "parry" for t in own) else [*own, state.PARRY]


def repertoire(unit: Combatant) -> list[state.Technique]:
    """All that a unit knows, with the parry that everyone has."""
    return list(dict.fromkeys([*unit.sheet.state[state.YomaSheet].techniques, *defences_of(unit)]))


def price(unit: Combatant, defence: state.Technique) -> int:
    """A reserved defence is free. Any other costs 1.5 times as much, rounded up."""
    return 0 if defence.name in unit.state[state.YomaUnit].reserved else (defence.cost * 3 + 1) // 2


def answers(fight: Fight, blow: state.Blow) -> list[state.Technique]:
    """The defences that the target could make now: those that turn the blow, cheapest first."""
    unit = fight[blow.target]
    if blow.defended or unit.state[state.YomaUnit].fumbled:
        return []
    possible = [
        defence
        for defence in defences_of(unit)
        if defence.name in unit.state[state.YomaUnit].reserved
        or (
            price(unit, defence) <= unit.state[state.YomaUnit].energy
            and state.has_use(unit, defence)
        )
    ]
    return sorted(possible, key=lambda defence: (not turns(blow, defence), price(unit, defence)))


def turns(blow: state.Blow, defence: state.Technique) -> bool:
    """Whether the defence is enough to make the blow miss."""
    return blow.total < blow.defense + defence.bonus


def turning_defences(fight: Fight, blow: state.Blow) -> list[state.Technique]:
    """The defences that the target could make now and that would make the blow miss."""
    return [defence for defence in answers(fight, blow) if turns(blow, defence)]


def waiting_blow(fight: Fight) -> state.Blow:
    blow = fight.state[state.YomaFight].waiting
    if blow is None:
        raise Refusal("No hit is waiting for an answer.")
    return blow


def defend(fight: Fight, defence: state.Technique | None, report: Report) -> None:
    """Answer the waiting hit with a defence, by default the best."""
    blow = waiting_blow(fight)
    unit = fight[blow.target]
    if blow.defended:
        raise Refusal("You have already used a defence against this hit. Use /fate save or /take.")
    _refuse_if_fumbled(unit)
    defence = defence or next(iter(answers(fight, blow)), state.PARRY)
    if defence.name in unit.state[state.YomaUnit].reserved:
        unit.state[state.YomaUnit].reserved.remove(defence.name)
        how = "reserved"
    else:
        how = f"improvised for {price(unit, defence)} Energy"
        state.spend(unit, defence, price(unit, defence))
    blow.defended, blow.defense = True, blow.defense + defence.bonus
    outcome = verdict(blow.faces, blow.bonus, blow.defense)
    fight.state[state.YomaFight].waiting = fight.state[state.YomaFight].amendable = None
    report.total = blow.total
    subject = f"{unit.name} defends with {defence.name}, {how}"
    report.add(Line(subject, f"{blow.total} vs {blow.defense}", outcome), outcome)
    _apply(fight, blow, outcome, report)


def take(fight: Fight, report: Report) -> None:
    """Accept the waiting hit."""
    blow = waiting_blow(fight)
    fight.state[state.YomaFight].waiting = fight.state[state.YomaFight].amendable = None
    _land(fight, blow, report)


def _apply(fight: Fight, blow: state.Blow, outcome: str, report: Report) -> None:
    """Apply a fumble or a hit. A hit on a hero waits if the hero could still answer it."""
    if outcome == "fumble":
        unit = fight[blow.attacker]
        unit.state[state.YomaUnit].fumbled = True
        report.say(f"{unit.name} has Defense -2 and no defence until their next breath")
    elif outcome != "miss":
        if fight[blow.target].hero and (answers(fight, blow) or can_save(fight, blow)):
            fight.state[state.YomaFight].waiting = blow
        else:
            _land(fight, blow, report)


def _land(fight: Fight, blow: state.Blow, report: Report) -> None:
    target, condition = fight[blow.target], blow.technique.condition
    target.hurt_by = blow.attacker
    if wounds := wounds_of(fight, blow):
        health.hurt(fight, target, wounds, report)
    if condition and target.up and len(target.sheet.conditions) < health.MAX_CONDITIONS:
        health.afflict(target.sheet, condition, fight.round)
        report.say(f"{target.name} is {condition} until the round ends: its effect is your ruling")


def _refuse_if_fumbled(unit: Combatant) -> None:
    if unit.state[state.YomaUnit].fumbled:
        raise Refusal(f"{unit.name} fumbled, and has no defence until their next breath.")


SURVIVAL = 11
_WORST_FIRST = ("fumble", "miss", "hit", "critical")


def intervene(
    sheet: Sheet, faces: tuple[int, int], die: int, change: int, report: Report
) -> tuple[int, int]:
    """Spend a use of Fate to move the first or second die by 1. Returns the new faces."""
    _need_fate(sheet)
    old = faces[die - 1]
    if not 1 <= old + change <= 10:
        raise Refusal(f"Die {die} shows {old}, and has to stay within 1 to 10.")
    sheet.state[state.YomaSheet].fate_spent += 1
    left = state.fate_left(sheet)
    report.say(f"{sheet.name} calls on Fate: {old} becomes {old + change} · {left} left")
    return (old + change, faces[1]) if die == 1 else (faces[0], old + change)


def amend_attack(fight: Fight, die: int, change: int, report: Report) -> None:
    """Take back what the hero's last attack did, and read it again on the new faces."""
    before = fight.state[state.YomaFight].amendable
    if before is None:
        raise Refusal("Fate can change a die only once, right after a hero's own 2d10.")
    attacker, target = fight[before.blow.attacker], fight[before.blow.target]
    faces = intervene(attacker.sheet, before.blow.faces, die, change, report)
    attacker.state[state.YomaUnit].fumbled = before.fumbled
    target.state[state.YomaUnit].reserved = before.reserved
    sheet = target.sheet
    if sheet.status == "down":
        sheet.status = "up"
    sheet.lost, sheet.conditions = before.lost, before.conditions
    fight.state[state.YomaFight].amendable = fight.state[state.YomaFight].waiting = None
    blows.resolve(fight, replace(before.blow, faces=faces), report)


def best_use_of_fate(fight: Fight) -> tuple[int, int, str] | None:
    """The die and change that would most improve the attack just rolled, and what it becomes."""
    before = fight.state[state.YomaFight].amendable
    if before is None or not state.fate_left(fight[before.blow.attacker].sheet):
        return None
    blow = before.blow
    if not fight[blow.target].up:
        return None
    guard = blows.guard_of(fight[blow.target], before.reserved)
    defense = blow.defense + (guard.bonus if guard else 0)
    first, second = blow.faces
    moves = {(0, 0): blow.faces}
    for change in (1, -1):
        moves |= {(1, change): (first + change, second), (2, change): (first, second + change)}
    verdicts = {
        move: blows.verdict(faces, blow.bonus, defense)
        for move, faces in moves.items()
        if all(1 <= face <= 10 for face in faces)
    }
    die, change = max(verdicts, key=lambda move: _WORST_FIRST.index(verdicts[move]))
    return (die, change, verdicts[die, change]) if die else None


def save_by_fate(fight: Fight, report: Report) -> None:
    """Turn a felling blow into a miss. It is the hero's last use of Fate in this fight."""
    blow = blows.waiting_blow(fight)
    sheet = fight[blow.target].sheet
    _need_fate(sheet)
    if not blows.can_save(fight, blow):
        raise Refusal(
            f"/fate save stops only a hit that would take {sheet.name} to 0 Wounds. /defend or "
            "/take."
        )
    cost = save_cost(sheet)
    sheet.state[state.YomaSheet].fate_spent += state.fate_left(sheet)
    fight.state[state.YomaFight].waiting = fight.state[state.YomaFight].amendable = None
    report.add(Line(f"{sheet.name} spends {cost}", result="miss"), "miss")


def save_cost(sheet: Sheet) -> str:
    """What the last save takes, in words."""
    left = state.fate_left(sheet)
    return "the last of their Fate" if left == 1 else f"all {left} uses of their Fate"


def death_check(sheet: Sheet, faces: tuple[int, int]) -> Check:
    """Read a death check: the hero lives with 1 Wound, or dies."""
    bonus = max(sheet.number("physique"), sheet.number("fate"))
    total = sum(faces) + bonus
    lives = total >= SURVIVAL
    sheet.status = "up" if lives else "dead"
    if sheet.max_hp is not None:
        sheet.lost = sheet.max_hp - 1 if lives else sheet.max_hp
    verdict = "survives, gravely wounded" if lives else "dead"
    return Check(
        f"{faces[0]}, {faces[1]}{plus(bonus)} vs {SURVIVAL}",
        RollRecord(f"2d10{bonus:+}" if bonus else "2d10", target=SURVIVAL, verdict=verdict),
        total,
        ("survives" if lives else "dead",),
    )


def _need_fate(sheet: Sheet) -> None:
    if not state.fate_left(sheet):
        raise Refusal(f"{sheet.name} has no Fate left. It comes back with the next fight.")
