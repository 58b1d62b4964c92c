"""What turns a fight: help that a foe has called, and odds so bad that the heroes should run."""

from soloterm.rules.dice.source import Dice
from soloterm.rules.fights import health, roster, turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import MAX_COMBATANTS, Combatant, Fight
from soloterm.rules.fights.systems import rules_of


def caller(fight: Fight) -> Combatant | None:
    """The foe who is calling for help in this turn, if any."""
    acting = map(fight.__getitem__, fight.acting)
    return next((u for u in acting if u.intent and u.intent.move == "call-help"), None)


def bring_help(fight: Fight, dice: Dice, report: Report) -> None:
    """Add the foe who was called, if its round has come and the fight is still in doubt."""
    coming = fight.help
    if not (coming and coming.foe and coming.round and coming.round <= fight.round):
        return
    if fight.decided or len(fight.combatants) >= MAX_COMBATANTS:
        return
    (unit,) = roster.add_foes(fight, coming.foe, 1, dice.unseen())
    coming.foe = None
    report.say(f"Help arrives: {unit.name} ({unit.handle}) {health.health_of(unit.sheet)}".strip())


def _health(fight: Fight, hero: bool) -> int:
    return sum(max(0, unit.sheet.hp or 0) for unit in fight.standing(hero))


def is_lost(fight: Fight) -> bool:
    """Whether the heroes have lost half their health or a companion, and the foes have more left.

    Where health is not all counted, it is lost when half the heroes are down and are outnumbered
    or matched. One hero of three or more who is dying can still be saved, and is not yet lost.
    """
    heroes = [unit for unit in fight.side(hero=True) if unit.sheet.status != "fled"]
    standing, foes = fight.standing(hero=True), fight.standing(hero=False)
    if not (fight.live and standing and foes and rules_of(fight).falls_at_zero):
        return False
    if any(unit.sheet.max_hp is None for unit in (*standing, *foes)):
        return 2 * len(standing) <= len(heroes) and len(foes) >= len(standing)
    left, full = _health(fight, hero=True), sum(unit.sheet.max_hp or 0 for unit in heroes)
    fallen = [unit for unit in heroes if not (unit.up or rules_of(fight).is_dying(unit.sheet))]
    is_battered = bool(fallen) or 2 * len(standing) <= len(heroes) or 2 * left <= full
    return is_battered and _health(fight, hero=False) > left


def can_run(fight: Fight) -> bool:
    """Whether the fight is lost, and it is the heroes' move or is about to be."""
    if not is_lost(fight):
        return False
    active = fight.active
    if active and active.hero:
        return True
    has_yet_to_strike = active and active.intent and active.intent.target and not active.attacked
    following = turns.next_by_initiative(fight) if rules_of(fight).by_initiative else None
    return bool(following and following.hero and not has_yet_to_strike)


def stand_ground(fight: Fight) -> None:
    """Remember that the player fights on when they could have run."""
    if can_run(fight):
        fight.stood_with = _health(fight, hero=True)


def has_stood_ground(fight: Fight) -> bool:
    """Whether the player chose to fight on, and the heroes have lost nothing since."""
    return fight.stood_with is not None and _health(fight, hero=True) >= fight.stood_with
