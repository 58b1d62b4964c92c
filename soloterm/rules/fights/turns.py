"""A fight from start to end: whose turn it is, attacks, what foes do, and the summary."""

from fractions import Fraction

from soloterm.rules import tactics
from soloterm.rules.characters.sheet import Sheet, Status
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health, roster
from soloterm.rules.fights.report import FightResult, Line, Report
from soloterm.rules.fights.state import LEAVES_BY_CHOICE, Attack, Combatant, Fight, Intent
from soloterm.rules.fights.systems import rules_of, systems
from soloterm.rules.names import quoted
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import Drawn
from soloterm.rules.text import counted


def begin(fight: Fight, heroes: list[Sheet], dice: Dice, report: Report) -> None:
    """Start with every hero who is up. Initiative is rolled for heroes, then foes, as added."""
    if fight.live:
        raise Refusal("A fight is already under way. /foe adds to it, and /endfight ends it.")
    for sheet in heroes:
        if sheet.status == "up" and not sheet.kind:
            roster.add_hero(fight, sheet, dice, heroes)
    if not any(unit.up for unit in fight.combatants):
        raise Refusal("There is nobody to fight. Add someone with /hero NAME or /foe NAME.")
    fight.round = 1
    roster.enter(fight, fight.combatants[:], dice)
    for caution, name in _armour_cautions(fight).items():
        report.say(f"Note, for {name}: {caution}.")
    system = rules_of(fight)
    for unit in fight.side(hero=True):
        if system.judges_hits and not system.can_fall(unit.sheet):
            remedy = f"Give {system.health_unit} with /hero {quoted(unit.name)} hp:N"
            report.say(f"Note: {unit.name} cannot fall. {remedy}.")
    if system.by_initiative and not system.sets_order:
        order = ", ".join(f"{unit.name} ({unit.initiative})" for unit in fight.combatants)
        report.say(f"Initiative: {order}")
    report.add(Line("Round 1", kind="round"))
    _next_turn(fight, report, dice)


def _armour_cautions(fight: Fight) -> dict[str, str]:
    """Each warning about AC, with the name it concerns, as a sheet may be from other rules."""
    return {
        caution: unit.group or unit.name
        for unit in fight.combatants
        for key, caution in rules_of(fight).cautions(unit.sheet)
        if key == "ac"
    }


def end_turn(fight: Fight, report: Report, dice: Dice | None = None) -> None:
    """Pass the turn on. `dice` are for rules that roll between turns."""
    system = rules_of(fight)
    system.refuse_if_waiting(fight)
    dice = dice or Dice()
    for handle in fight.acting:
        unit = fight[handle]
        system.finish_turn(fight, unit, dice, report)
        unit.intent, unit.attacked = None, False
        if system.by_initiative:
            unit.finished = True
            health.expire(fight, unit, report)
        system.end_turn(fight, unit, report)
    _next_turn(fight, report, dice)


def withdraw(
    fight: Fight, unit: Combatant, status: Status, report: Report, dice: Dice | None = None
) -> None:
    """Someone flees or surrenders, which ends their turn."""
    if not unit.up:
        raise Refusal(f"{unit.name} is out of the fight already ({unit.sheet.status}).")
    unit.sheet.status = status
    if unit.intent and unit.intent.move in LEAVES_BY_CHOICE:
        unit.tactic = unit.intent
    report.say(f"{unit.name} {'flees' if status == 'fled' else 'surrenders'}")
    unit.finished = unit.finished or unit.handle in fight.acting
    _step_out(fight, unit, report, dice)


def rejoin(unit: Combatant, report: Report) -> None:
    """Someone who fled or surrendered fights again."""
    if unit.sheet.status not in ("fled", "surrendered"):
        raise Refusal(f"{unit.name} has neither fled nor surrendered.")
    if unit.left_by_choice:
        unit.tactic = None
    unit.sheet.status = "up"
    report.say(f"{unit.name} rejoins the fight")


def remove(fight: Fight, unit: Combatant, report: Report, dice: Dice | None = None) -> None:
    """Take someone off the tracker. If it was their turn, the next in order acts."""
    fight.combatants.remove(unit)
    if unit.hero and unit.sheet.status in ("fled", "surrendered"):
        unit.sheet.status = "up"
    for other in fight.combatants:
        other.opponent = "" if other.opponent == unit.handle else other.opponent
        other.hurt_by = "" if other.hurt_by == unit.handle else other.hurt_by
    fight.threat = "" if fight.threat == unit.handle else fight.threat
    report.say(f"{unit.name} leaves the fight" if fight.live else f"{unit.name} is gone")
    _step_out(fight, unit, report, dice)


def _step_out(fight: Fight, unit: Combatant, report: Report, dice: Dice | None) -> None:
    unit.intent, unit.attacked = None, False
    rules_of(fight).step_out(fight, unit)
    if unit.handle in fight.acting:
        fight.acting.remove(unit.handle)
        if not fight.acting:
            _next_turn(fight, report, dice, new_round=not fight.decided)


def _next_turn(fight: Fight, report: Report, dice: Dice | None, new_round: bool = True) -> None:
    system, fight.acting = rules_of(fight), []
    dice = dice or Dice()
    system.between_turns(fight, dice, report)
    unit = system.due(fight)
    if unit is None and new_round and _can_go_on(fight):
        _next_round(fight, report)
        system.between_turns(fight, dice, report)
        unit = system.due(fight)
    system.pass_turn(fight, unit)
    if unit is None:
        return
    fight.acting = [unit.handle]
    if fight.shared_turns and system.by_initiative and not unit.hero:
        kin = roster.group_of(fight, unit.group)
        fight.acting = [other.handle for other in kin if other.up and not other.finished]
    for handle in fight.acting:
        system.begin_turn(fight, fight[handle], dice, report)


def _can_go_on(fight: Fight) -> bool:
    """A new round needs someone up."""
    foes_alone = rules_of(fight).foes_act_alone and fight.first_standing(hero=False)
    return bool(fight.first_standing(hero=True) or foes_alone)


def _next_round(fight: Fight, report: Report) -> None:
    system = rules_of(fight)
    for unit in fight.combatants:
        health.expire(fight, unit, report)
        unit.finished = unit.attacked = False
        system.new_round(unit)
    fight.round += 1
    report.add(Line(f"Round {fight.round}", kind="round"))


def roll_attack(fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
    attacker, target = attack.attacker, attack.target
    if attacker is target:
        raise Refusal(f"{attacker.name} would be attacking themselves. Name the attacker: by:NAME.")
    if not attacker.up:
        raise Refusal(f"{attacker.name} cannot attack ({attacker.sheet.status}). /done moves on.")
    if target.sheet.status in ("down", "dead", "fled"):
        raise Refusal(f"{target.name} is out of the fight ({target.sheet.status}).")
    system = rules_of(fight)
    if system.any_attack_spends_the_turn and is_about_to_act(fight, attacker):
        end_turn(fight, report, dice)
    system.attack(fight, attack, dice, report)
    if attack.harm is not None:
        attack.target.hurt_by = attack.attacker.handle
        health.hurt(fight, attack.target, attack.harm, report)
    attacker.opponent = target.handle
    is_early = system.any_attack_spends_the_turn and not attacker.finished
    attacker.attacked = is_early or attacker.handle in fight.acting


def is_about_to_act(fight: Fight, unit: Combatant) -> bool:
    """Whether a unit is next, and those whose turn it is have no attack left to make."""
    if unit.handle in fight.acting or next_by_initiative(fight) is not unit:
        return False
    acting = map(fight.__getitem__, fight.acting)
    return all(u.attacked or not u.up or (u.intent and not u.intent.target) for u in acting)


def chance_to_hit(fight: Fight, attack: Attack) -> Fraction | None:
    """The exact chance to hit, before a hero's answer. None if the system does not say."""
    return rules_of(fight).chance(fight, attack)


def let_foes_act(fight: Fight, dice: Dice, tables: Tables, report: Report) -> None:
    """Let each acting foe that has yet to decide do so."""
    if fight.tactics == "script":
        rules_of(fight).run_script(fight, dice, report)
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
    system, is_acting = rules_of(fight), unit.handle in fight.acting
    if is_acting and (hindrance := system.hindrance(unit)):
        unit.intent = Intent("", hindrance)
        report.say(f"{unit.name} {hindrance}")
        return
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
    elif aim.id == "hurt" and not (marked and marked.sheet.lost):
        why = "nobody is hurt yet" if system.is_an_attack(move.id) else ""
    if move.id == "focus" and (shared := _shared_mark(fight, unit)):
        marked, why = shared, "the mark that its allies already have"
    target = ""
    if system.is_an_attack(move.id):
        marked = marked or _any_target(fight, unit, move.id, dice)
        target = marked.handle if marked else ""
    meaning = system.move_meanings.get(move.id)
    if move.id == "protect" and all(each is unit for each in fight.standing(unit.hero)):
        meaning = "it has none here, so it guards itself."
    detail = f": {meaning}" if meaning else tactics.meaning(tables, move.id, ": ")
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
    if is_acting:
        system.plan_turn(fight, unit, dice, report)


def _known_target(fight: Fight, unit: Combatant, aim: str) -> Combatant | None:
    """The hero that an aim picks out, where the tracker can tell."""
    heroes, system = fight.standing(hero=True), rules_of(fight)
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
    if aim == "light":
        return max(heroes, key=_claim_to_the_light)
    if aim == "threat":
        return max(heroes, key=lambda hero: (hero.handle == fight.threat, system.menace(hero)))
    handle = {"last-hit": unit.hurt_by, "opponent": unit.opponent or unit.hurt_by}.get(aim)
    return next((hero for hero in heroes if hero.handle == handle), None)


def _shared_mark(fight: Fight, unit: Combatant) -> Combatant | None:
    """The standing hero whom this foe and an ally are both already going for."""
    marks = {ally.opponent for ally in fight.standing(hero=False) if ally is not unit}
    marks &= {unit.opponent}
    return next((hero for hero in fight.standing(hero=True) if hero.handle in marks), None)


def _claim_to_the_light(hero: Combatant) -> tuple[bool, bool, str]:
    """The light is with whoever has one in their gear, or else with a hero who has no shield."""
    words = {word for item in hero.sheet.gear for word in item.lower().split()}
    has_a_light = bool(words & {"lantern", "lamp", "torch", "torches"})
    return has_a_light, "shield" not in words, hero.name


def _any_target(fight: Fight, unit: Combatant, move: str, dice: Dice) -> Combatant | None:
    """Someone to offer the attack against, where only the player knows who stands where."""
    within_reach = fight.standing(hero=True)
    if move == "lash-out":
        within_reach += [ally for ally in fight.standing(hero=False) if ally is not unit]
    return dice.pick(within_reach) if within_reach else None


def _share_left(unit: Combatant) -> float:
    return 1 - unit.sheet.lost / unit.sheet.max_hp if unit.sheet.max_hp else 1


def play_turn(fight: Fight, dice: Dice, tables: Tables, report: Report) -> Attack | None:
    """Play the turn that has just begun. Returns the attack made, unless a script made it."""
    let_foes_act(fight, dice, tables, report)
    if fight.tactics == "script":
        _play_scripted_foes(fight, dice, tables, report)
        return None
    if rules_of(fight).is_waiting(fight):
        return None
    for unit in map(fight.__getitem__, fight.acting):
        if target := plain_target(fight, unit):
            attack = Attack(unit, target)
            roll_attack(fight, attack, dice, report)
            return attack
    return None


def plain_target(fight: Fight, unit: Combatant) -> Combatant | None:
    """Whom a turn would simply attack. A hero who has Energy to share out is left to choose."""
    system = rules_of(fight)
    attacks_now = system.by_initiative if unit.hero else unit.intent and unit.intent.target
    if attacks_now and unit.up and system.can_attack(fight, unit):
        return None if system.has_a_choice(fight, unit) else fight.target_of(unit)
    return None


def next_by_initiative(fight: Fight) -> Combatant | None:
    """Who follows those now acting, in this round or at the top of the next."""
    system = rules_of(fight)
    able = [unit for unit in fight.combatants if unit.up or system.is_dying(unit.sheet)]
    to_come = [unit for unit in able if not unit.finished and unit.handle not in fight.acting]
    return next(iter(to_come or able), None)


def _play_scripted_foes(fight: Fight, dice: Dice, tables: Tables, report: Report) -> None:
    """Go on until the player has a choice: a hero's turn, or a hit that could be turned."""
    system = rules_of(fight)
    last_round = fight.round + 1  # heroes with no Energy never get a turn to stop at
    while fight.active and not fight.active.hero and fight.round <= last_round:
        if system.is_waiting(fight):
            system.answer_if_forced(fight, report)
            if system.is_waiting(fight):
                return
        elif fight.decided:
            return
        else:
            end_turn(fight, report, dice)
        let_foes_act(fight, dice, tables, report)


def end_fight(fight: Fight) -> str:
    """Sum the fight up, and leave the heroes' sheets as they carry on."""
    summary = _summary(fight)
    for unit in fight.side(hero=True):
        sheet = unit.sheet
        if sheet.status in ("fled", "surrendered"):
            sheet.status = "up"
        sheet.conditions = [
            held
            for held in sheet.conditions
            if held.until is None or (held.rounds or 0) >= health.OUTLASTS_A_FIGHT
        ]
        health.pass_rounds(sheet, fight.round)
        for system in filter(None, (*systems().values(), fight.game_rules)):
            system.any_fight_ends(fight, unit)
    return summary


def retreated(fight: Fight) -> bool:
    """Whether the heroes are out of it, and at least one by running."""
    fled = any(unit.sheet.status == "fled" for unit in fight.side(hero=True))
    return fled and fight.beaten(hero=True)


def result_of(fight: Fight) -> FightResult:
    if fight.beaten(hero=True):
        return "retreat" if retreated(fight) else "defeat"
    return "victory" if fight.beaten(hero=False) and fight.foes_overcome() else "undecided"


def _summary(fight: Fight) -> str:
    outcome = result_of(fight)
    result = "The fight breaks off" if outcome == "undecided" else outcome.capitalize()
    groups: dict[str, list[Combatant]] = {}
    for foe in fight.side(hero=False):
        groups.setdefault(foe.group, []).append(foe)
    foes = "; ".join(_fate_of(group, members) for group, members in groups.items())
    heroes = ", ".join(_state_of(fight, hero.sheet) for hero in fight.side(hero=True))
    parts = (f"{result} in {counted(fight.round, 'round')}", foes, heroes)
    return " ".join(f"{part}." for part in parts if part)


def _fate_of(group: str, members: list[Combatant]) -> str:
    fates = ["standing" if foe.up else foe.sheet.status for foe in members]
    if len(members) == 1:
        return f"{members[0].name} {fates[0]}"
    tally = ", ".join(f"{fates.count(fate)} {fate}" for fate in dict.fromkeys(fates))
    return f"{group}: {tally}"


def _state_of(fight: Fight, sheet: Sheet) -> str:
    status = "" if sheet.status == "up" else sheet.status
    state = health.health_of(sheet)
    if fight.game_rules and not (state or status):
        state = "hurt" if rules_of(fight).harm_taken(sheet) else "unhurt"
    return " ".join(filter(None, (sheet.name, state, status)))
