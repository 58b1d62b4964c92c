"""What happens by itself as a turn begins and ends, and a whole turn as the forecast plays it."""

from soloterm.content.bundled import Bundled
from soloterm.features.d20.rules import (
    abilities,
    acting,
    choosing,
    dying,
    effects,
    harm,
    monsters,
    outcomes,
)
from soloterm.features.d20.rules.kept import (
    ExtraAttacks,
    Held,
    Hits,
    Lasting,
    StatBlock,
    Turn,
    Uses,
)
from soloterm.features.d20.rules.rolls import saving_throw
from soloterm.features.d20.shapes import Effect
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.fights import health, turns
from soloterm.rules.fights.report import Line, Report
from soloterm.rules.fights.state import Combatant, Fight

_RECKLESS = Effect("reckless", until="user-start")


def settle_what_waits(fight: Fight, dice: Dice, report: Report) -> None:
    """The player has gone on without answering: the hit lands, and the owed saves are rolled."""
    acting.answer(fight, None, dice.unseen(), report)
    for sheet in effects.everyone(fight):
        if sheet.conditions and sheet.state[Lasting].concentration_saves:
            harm.keep_concentrating(fight, sheet, dice.unseen(), report)


def begin_turn(fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
    sheet, was_burnt = unit.sheet, unit.state[Turn].burnt
    unit.state[Turn], fight.state[Hits].last = Turn(), None
    for other in fight.combatants:
        other.state[Turn].added, other.state[Turn].was_hurt = [], False
    effects.end_with_the_turn(fight, unit, "start", report)
    if sheet.state[StatBlock].monster:
        _regenerate(fight, unit, was_burnt, report)
        _recharge(unit, dice, report)
        monsters.show_traits(fight, unit, "turn", report)
    for holding in effects.holdings(sheet):
        if (damage := holding.effect.turn_damage) and sheet.status in ("up", "unconscious"):
            rolled = parse(damage.dice).roll(dice, holding.origin)
            report.add(Line(f"{holding.origin} on {unit.name}", rolled.working, str(rolled.total)))
            harm.deal(fight, unit, [harm.Part(rolled.total, damage.type)], dice, report)
    if sheet.conditions and effects.stands_up(unit):
        effects.cure(sheet, ["prone"], Report())
        report.say(f"{unit.name} stands up, which takes half their movement")
    effects.follow_up(fight, report)


def _regenerate(fight: Fight, unit: Combatant, was_burnt: bool, report: Report) -> None:
    sheet = unit.sheet
    regeneration = effects.trait(sheet, "Regeneration")
    if regeneration and regeneration.amount and sheet.lost and not was_burnt:
        if sheet.hp == 0:
            effects.cure(sheet, ["unconscious"], report)
        amount = min(regeneration.amount, sheet.lost)
        sheet.lost -= amount
        report.say(f"{unit.name} regenerates {amount} · {health.health_of(sheet)}")


def _recharge(unit: Combatant, dice: Dice, report: Report) -> None:
    counts = unit.state[Uses].counts
    actions = abilities.actions_of(unit) if counts else ()
    spent = {abilities.recharge_key(a): a for a in actions if a.recharge}
    for key, action in spent.items():
        if counts.get(key):
            face = dice.roll(6, f"the recharge of {action.name}")
            is_back = face >= action.recharge
            if is_back:
                del counts[key]
            result = "recharges" if is_back else "not yet"
            report.add(Line(f"{unit.name}'s {key}", f"{face} vs {action.recharge}", result))


def plan_turn(fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
    """Choose a foe's actions for the move that it has just rolled. A Dodge is taken at once."""
    target = fight.find(unit.intent.target) if unit.intent else None
    if not (unit.intent and target) or unit.attacked:
        return
    move = unit.intent.move
    if planned := choosing.plan(fight, unit, move, target, dice):
        unit.intent.text += f" {planned}."
        if report.is_read:
            report.lines[-1].detail += f" {planned}."
    if unit.state[Turn].plan == [abilities.DODGE.name]:
        acting.perform(fight, abilities.Use(unit, abilities.DODGE, [unit]), dice, report)
    elif effects.trait(unit.sheet, "Reckless") and move not in choosing.KEEPING_BACK:
        effects.put(fight, unit, Held(_RECKLESS, "Reckless", unit.handle), report)


def finish_turn(fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
    """Repeat the saves that end effects, and let legendary foes act after a hero's turn."""
    settle_what_waits(fight, dice, report)
    unit.state[ExtraAttacks].left = 0
    unit.state[Turn].plan, unit.state[Turn].is_planned = [], False
    sheet, tried = unit.sheet, set()
    for holding in effects.holdings(sheet) if sheet.status in ("up", "unconscious") else ():
        if holding.effect.save_ends and holding.score and (holding.origin, holding.by) not in tried:
            tried.add((holding.origin, holding.by))
            name = holding.effect.name
            save = saving_throw(sheet, holding.score, holding.magical, (name,))
            subject = f"{unit.name}'s {holding.score} save against {holding.origin}"
            if save.roll(dice, report, holding.dc, subject) or outcomes.resists_by_legend(
                unit, report
            ):
                effects.lift_with_its_like(sheet, holding, report)
    effects.end_with_the_turn(fight, unit, "end", report)
    if sheet.conditions:
        effects.cure(sheet, [effects.SURPRISED], report)
    effects.follow_up(fight, report)
    for foe in fight.standing(hero=False) if unit.hero else ():
        if use := choosing.legendary_use(fight, foe, dice):
            acting.perform(fight, use, dice, report)


def play_turn(fight: Fight, dice: Dice, report: Report) -> None:
    """Foes follow their tactics. Heroes attack the weakest foe, and spend nothing."""
    settle_what_waits(fight, dice, report)
    for unit in [fight[handle] for handle in fight.acting]:
        if dying.is_dying(unit.sheet) and not unit.attacked:
            dying.death_save(unit.sheet, dice, report)
        if effects.is_able(unit.sheet) and not fight.decided:
            (_play_hero if unit.hero else _play_foe)(fight, unit, dice, report)


def _play_hero(fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
    uses = choosing.uses_of(unit, at_will=True)
    while abilities.has_action(unit) and not fight.decided:
        target = fight.weakest_foe()
        if target.sheet.hp == 0:  # a fallen troll, which a torch finishes
            harm.deal(fight, target, [harm.Part(1, "fire")], dice, report)
        use = choosing.best_at_will(fight, unit, target, uses)
        if use is None or not target.up:
            return
        acting.perform(fight, use, dice, report)
    if not fight.decided and (use := choosing.bonus_attack(fight, unit, uses)):
        acting.perform(fight, use, dice, report)


def _play_foe(fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
    if unit.intent is None:
        turns.decide(fight, unit, dice, Bundled(), report)
    if unit.intent and unit.intent.move in choosing.NO_ATTACK:
        unit.sheet.status = "surrendered" if unit.intent.move == "surrender" else "fled"
        return
    while abilities.has_action(unit) and not fight.decided:
        use = choosing.next_use(fight, unit)
        if use is None:
            break
        acting.perform(fight, use, dice, report)
    if unit.sheet.state[StatBlock].spells and not fight.decided:
        use = choosing.bonus_attack(fight, unit, choosing.uses_of(unit))
        if use:
            acting.perform(fight, use, dice, report)
