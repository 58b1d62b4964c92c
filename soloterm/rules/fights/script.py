"""The yoma priority script: stance, limited technique, attack, reserve."""

from soloterm.rules.dice.source import Dice
from soloterm.rules.fights import yoma
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.sheet import BASIC_ATTACK, Technique
from soloterm.rules.fights.state import Combatant, Fight

STEPS = {"stance": "stance", "limited": "technique", "attack": "attack", "defence": "reserve"}
"""The outcome id of the step that uses each kind of technique."""


def choose(fight: Fight, unit: Combatant, budget: int) -> Technique | None:
    """The first step that applies within the budget, if there is anyone left to fight."""
    if not fight.standing(not unit.hero):
        return None
    known = [t for t in unit.sheet.techniques if t.cost <= budget and yoma.has_use(unit, t)]
    for technique in known:
        if technique.kind == "stance" and not unit.stance:
            return technique
    for technique in known:
        if technique.kind == "limited":
            return technique
    attacks = [technique for technique in known if technique.kind == "attack"]
    if BASIC_ATTACK.cost <= budget:
        attacks.append(BASIC_ATTACK)
    if attacks:
        return max(attacks, key=lambda technique: technique.bonus)
    if unit.reserved or unit.fumbled:
        return None
    return next((technique for technique in known if technique.kind == "defence"), None)


def mark_of(fight: Fight) -> Combatant:
    """The most threatening hero: the one the player named, or else the first who stands."""
    heroes = fight.standing(hero=True)
    return next((hero for hero in heroes if hero.handle == fight.threat), heroes[0])


def perform(
    fight: Fight,
    unit: Combatant,
    technique: Technique,
    target: Combatant,
    dice: Dice,
    report: Report,
) -> None:
    """Take one step of the script."""
    report.outcomes.append(STEPS[technique.kind])
    if technique.kind == "stance":
        yoma.hold_stance(fight, unit, technique, report)
    elif technique.kind == "defence":
        yoma.reserve(fight, unit, technique, report)
    else:
        yoma.attack(fight, unit, target, technique, dice, report)


def run(fight: Fight, dice: Dice, report: Report) -> None:
    """Play the acting foe's breath until it is spent, or a hit waits for a hero's answer."""
    unit = fight.active
    while unit and not unit.hero and unit.up and not fight.waiting:
        technique = choose(fight, unit, yoma.budget(fight, unit))
        if technique is None:
            return
        perform(fight, unit, technique, mark_of(fight), dice, report)
