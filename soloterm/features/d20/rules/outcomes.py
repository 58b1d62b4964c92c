"""What an action does to its targets: damage, saves, healing, effects and grappling."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import abilities, dying, effects, harm
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.rules.effects import has, held, trait
from soloterm.features.d20.rules.harm import Part
from soloterm.features.d20.rules.kept import Held, Turn, Uses
from soloterm.features.d20.rules.rolls import D20Test, saving_throw
from soloterm.features.d20.rules.wording import damage_in_words, outcome
from soloterm.features.d20.shapes import Action, Damage, Effect, Save
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.pool import Pool
from soloterm.rules.dice.source import Dice
from soloterm.rules.dice.terms import Negative, Operation, Term
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Line, Report
from soloterm.rules.fights.state import Combatant, Fight

_WORTH_A_LEGENDARY_RESISTANCE = 20
"""The mean damage from which a monster spends one, against a save that does nothing else."""


def _dice_twice(term: Term) -> Term:
    """The same sum with each handful of dice rolled twice, and its plain numbers once."""
    if isinstance(term, Pool):
        return Operation(term, "+", term)
    if isinstance(term, Negative):
        return Negative(_dice_twice(term.term))
    if isinstance(term, Operation):
        return Operation(_dice_twice(term.left), term.sign, _dice_twice(term.right))
    return term


def roll_damage(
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


def halved(parts: Sequence[Part]) -> list[Part]:
    """Half of each type of damage, rounded down."""
    kinds = dict.fromkeys(part.type for part in parts)
    return [Part(sum(p.amount for p in parts if p.type == kind) // 2, kind) for kind in kinds]


def deal_to(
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
        had_hp = bool(target.sheet.hp)
        taken = harm.deal(fight, target, parts, dice, report, action.properties, critical)
        if taken and user.hero != target.hero:
            target.hurt_by, target.state[Turn].was_hurt = user.handle, True
            if had_hp and target.sheet.hp == 0 and has(user.sheet, "Dark One's Blessing"):
                figures = Figures(user.sheet)
                gained = max(1, figures.level + figures.modifier("cha"))
                if gained > dying.temporary_hp(user.sheet):
                    dying.grant_temporary_hp(user.sheet, gained, report)


def why_unaffected(action: Action, target: Combatant) -> str:
    """Why an action does nothing to this target, if it is of the wrong type of creature."""
    kind = target.sheet.text("type", "humanoid" if target.hero else "").casefold()
    if not kind or not (action.only or action.never):
        return ""
    is_barred = any(each in kind for each in action.never)
    if is_barred or (action.only and not any(each in kind for each in action.only)):
        return f"{action.name} does not affect {target.name} ({kind})"
    return ""


def is_affected(action: Action, target: Combatant, report: Report) -> bool:
    if reason := why_unaffected(action, target):
        report.say(reason)
    return not reason


def spared_as(save: Save | None, target: Combatant) -> str:
    """The type or the race by which a target need not make this save. A half-elf is no elf."""
    if not (save and save.never):
        return ""
    kinds = f"{target.sheet.text('type')} {target.sheet.text('race')}".casefold()
    words = re.findall(r"(?:half[ -])?\w+", kinds.replace("drow", "elf"))
    return next((each for each in save.never if each in words), "")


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
    if kind := spared_as(save, target):
        report.say(f"{target.name} ({kind}) needs no save against {action.name}")
        return True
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
        return halved(parts) if save.half and not evades else []
    return halved(parts) if evades else parts


def apply_to(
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
            at_stake = roll_damage(user, save.damage, dice, line)
            parts = [*parts, *_after_the_save(save, target, saved, at_stake)]
    caused += save.effects if save and not saved else ()
    deal_to(fight, user, target, parts, action, dice, report, critical)
    if target.sheet.status in ("up", "unconscious"):
        put_on(fight, user, target, action, caused, casting, report)


def _is_immune_to_all(target: Combatant, caused: Iterable[Effect]) -> bool:
    return all(effects.is_immune(target.sheet, effect.name) for effect in caused)


def put_on(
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


def affect(fight: Fight, use: Use, casting: str, dice: Dice, report: Report) -> None:
    """Play an action that has no attack roll. Its damage is rolled once, before any save."""
    user, action = use.user, use.action
    targets = [unit for unit in use.targets if is_affected(action, unit, report)]
    if action.hp_pool:
        targets = _within_the_pool(action, targets, dice, report)
    if "contest" in action.properties:
        targets = [unit for unit in targets if _wins_contest(user, unit, dice, report)]
    if action.repeats > 1 and action.damage and targets:
        _throw_darts(fight, replace(use, targets=targets), dice, report)
        return
    line = Line(action.name)
    sure = roll_damage(user, action.damage, dice, line)
    at_stake = roll_damage(user, action.save.damage if action.save else (), dice, line)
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
    is_shared = "shared" in action.properties
    shares = _shares(healed, targets) if is_shared else [healed] * len(targets)
    for target, saved, share in zip(targets, saves, shares, strict=True):
        parts = sure + (
            _after_the_save(action.save, target, saved, at_stake) if action.save else []
        )
        apply_to(fight, user, target, action, parts, casting, dice, report, saved=saved)
        if action.heal and (share or not is_shared):
            harm.heal(fight, target, share, report)
        if temporary:
            dying.grant_temporary_hp(target.sheet, temporary, report)
        if action.cures:
            _cure(action, target, report)


def short_of_half(unit: Combatant) -> int:
    """How many HP would bring them up to half of their most."""
    return max(0, (unit.sheet.max_hp or 0) // 2 - (unit.sheet.hp or 0))


def _shares(pool: int, targets: Sequence[Combatant]) -> list[int]:
    """Share out healing a point at a time, to whoever has fewest HP and is below half."""
    shares = [0] * len(targets)
    for _ in range(pool):
        needy = [at for at, unit in enumerate(targets) if shares[at] < short_of_half(unit)]
        if needy:
            shares[min(needy, key=lambda at: (targets[at].sheet.hp or 0) + shares[at])] += 1
    return shares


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
        parts = roll_damage(use.user, action.damage * darts, dice, Line(""))
        subject = f"{darts} × {damage_in_words(action.damage)} at {target.name}"
        report.total = sum(part.amount for part in parts)
        working = " + ".join(str(part.amount) for part in parts) if len(parts) > 1 else ""
        report.add(Line(subject, working, str(report.total)))
        apply_to(fight, use.user, target, action, parts, "", dice, report)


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
    if not target.up or effects.held(target.sheet, *effects.INCAPACITATED):
        return True
    return _beats(user, _athletics(user), _athletics(target, may_wriggle=True), dice, report)


def bonds(unit: Combatant) -> list[Held]:
    """The effects that someone can escape from."""
    holdings = effects.holdings(unit.sheet)
    return [each for each in holdings if each.effect.escape_dc or each.effect.name == "grappled"]


def escape(fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
    """A grapple yields to Athletics or Acrobatics, and a web only to a Strength check."""
    if not bonds(unit):
        raise Refusal(
            f"{unit.name} has no grapple or other hold to escape from. To lift a condition by "
            "hand, use /condition."
        )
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
