"""What a foe does on its turn, with the state and the target read from the tracker."""

from soloterm.rules import tactics
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Line, Report
from soloterm.rules.fights.state import Combatant, Fight, Intent
from soloterm.rules.fights.systems import system_named
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import Drawn


def act(fight: Fight, dice: Dice, tables: Tables, report: Report) -> None:
    """Let each acting foe that has yet to decide do so."""
    if fight.tactics == "script":
        system_named(fight.system).run_script(fight, dice, report)
    elif not fight.beaten(hero=True):
        for unit in map(fight.__getitem__, fight.acting):
            if unit.up and not unit.hero and unit.intent is None:
                decide(fight, unit, dice, tables, report)


def state_of(fight: Fight, unit: Combatant) -> str:
    """The player's override, or else the state that follows from health and allies."""
    alone = unit.had_allies and all(other is unit for other in fight.standing(hero=False))
    return unit.sheet.text("state") or tactics.state(unit.sheet.hp, unit.sheet.max_hp, alone)


def decide(
    fight: Fight,
    unit: Combatant,
    dice: Dice,
    tables: Tables,
    report: Report,
    using: str = "",
    state: str | None = None,
    style: str | None = None,
) -> None:
    """Roll a foe's move, by its style if it has one. It says what is tried, never what works."""
    style = style or unit.sheet.text("style")
    if using == "style" and not style:
        raise Refusal(f"{unit.name} has no style. Give it one: {', '.join(tactics.STYLES)}.")
    if style and (using or fight.tactics) != "one-page":
        state = state or state_of(fight, unit)
        move = tactics.style_move(tables, style, state, dice)
        aim = tactics.aim(tables, style, move.id, dice)
        heading = f"{style}, {state.replace('-', ' ')} · {move.total}"
    else:
        last = Drawn(0, unit.tactic.text, unit.tactic.move) if unit.tactic else None
        move, heading = tactics.one_page(tables, last, dice)
        aim = Drawn(0, "", tactics.IMPLIED_AIMS.get(move.id, ""))
        unit.tactic = Intent(move.id, move.text)
    marked, why = _known_target(fight, unit, aim.id), aim.text
    if aim.id == "last-hit" and not (marked and marked.handle == unit.hurt_by):
        marked, why = fight.target_of(unit), "nobody standing has hurt it"
    target = ""
    if move.id in tactics.ATTACKS:
        marked = marked or _any_target(fight, unit, move.id, dice)
        target = marked.handle if marked else ""
    detail = tactics.meaning(tables, move.id, ": ")
    if marked:
        detail += f" Target: {marked.name} ({why})." if why else f" Target: {marked.name}."
    elif why:
        detail += f" Target: {why}."
    if move.id == "focus" and target:
        for ally in fight.standing(hero=False):
            ally.opponent = target
    unit.intent = Intent(move.id, move.text + detail, target)
    report.total = move.total
    gist, colon, examples = move.text.partition(":")  # a table's row may read `gist: examples`
    report.add(Line(unit.name, heading, gist, colon + examples + detail), move.id)


def _known_target(fight: Fight, unit: Combatant, aim: str) -> Combatant | None:
    """The hero that an aim picks out, where the tracker can tell."""
    heroes, system = fight.standing(hero=True), system_named(fight.system)
    if not heroes or not aim:
        return None
    if len(heroes) == 1:
        return heroes[0]
    if aim == "weakest":
        return min(heroes, key=lambda hero: (_share_left(hero), -system.exposure(hero)))
    if aim == "rear":
        return max(heroes, key=lambda hero: (system.exposure(hero), hero.name))
    if aim == "hurt":
        return min((hero for hero in heroes if hero.sheet.lost), key=_share_left, default=None)
    if aim == "threat":
        return max(heroes, key=lambda hero: (hero.handle == fight.threat, system.menace(hero)))
    handle = {"last-hit": unit.hurt_by, "opponent": unit.opponent or unit.hurt_by}.get(aim)
    return next((hero for hero in heroes if hero.handle == handle), None)


def _any_target(fight: Fight, unit: Combatant, move: str, dice: Dice) -> Combatant | None:
    """Someone to offer the attack against, where only the player knows who stands where."""
    within_reach = fight.standing(hero=True)
    if move == "lash-out":
        within_reach += [ally for ally in fight.standing(hero=False) if ally is not unit]
    return dice.pick(within_reach) if within_reach else None


def _share_left(unit: Combatant) -> float:
    return 1 - unit.sheet.lost / unit.sheet.max_hp if unit.sheet.max_hp else 1
