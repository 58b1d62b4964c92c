"""Saving what the rules did in a fight, telling the player, and offering the next lines."""

from collections.abc import Iterable, Iterator, Sequence

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer, Reply
from soloterm.rules.dice.source import NeedDie
from soloterm.rules.fights import health, turning_points, turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import GRAB, Attack, Combatant, Fight
from soloterm.rules.fights.system import PLAY_ON, FightSystem, Suggestion
from soloterm.rules.fights.systems import rules_of
from soloterm.store.models import journal
from soloterm.store.models.fights import Party
from soloterm.story.party.views.party import awaited

_LINES_IN_SIGHT = 3
"""A longer report, with what is awaited and a wrapped line, may not fit above the prompt."""
WHETHER_HELP_COMES = "Does help come?"
WHEN_HELP_COMES = "rounds until help comes"
_RUN = Suggestion("/flee all", "the fight is going badly: flee")
_PLAY_ON = f"/done {PLAY_ON}"
_DONE = Suggestion("/done", "next turn")


def tell(play: Play, party: Party, report: Report, *, rolled: bool = False) -> Reply:
    """Save the party and log the report. `rolled` says that the line was an attack."""
    fight, system = party.fight, rules_of(party.fight)
    if fight.live:
        answer = journal.last_answer(play.db, within=50)
        fight.last_answer = answer.uid if answer else ""
    system.follow_up(fight, report)
    system.after_line(fight, attacked=rolled)
    party.save(report.lines if fight.live else ())
    texts = report.texts
    if system.is_waiting(fight) or fight.decided:
        texts.append(awaited(fight))
    reply = Reply("\n".join(filter(None, texts)), report.outcomes, report.total, pane="combat")
    if decisive := next((line for line in reversed(report.lines) if line.result), None):
        reply.asked = decisive.subject if decisive.working else decisive.text
        reply.headline = decisive.result
    return reply


def tell_turn(play: Play, party: Party, report: Report, *, plays_turn: bool = False) -> Reply:
    """Let the foes whose turn it now is decide, and then `tell`, ending on whose turn it is.

    `plays_turn` also rolls what the turn calls for.
    """
    fight, thrown = party.fight, len(play.dice.faces)
    system, attack = rules_of(fight), None
    turning_points.bring_help(fight, play.dice, report)
    try:
        if plays_turn:
            attack = turns.play_turn(fight, play.dice, play.tables, report)
        elif fight.live:
            turns.let_foes_act(fight, play.dice, play.tables, report)
    except NeedDie as need:
        need.so_far = "\n".join(report.texts[-3:])
        raise
    turning_points.bring_help(fight, play.dice, report)  # scripted foes may have begun a round
    reply = tell(play, party, report)
    reply.first_drawn = thrown if len(play.dice.faces) > thrown else 0
    if fight.tactics == "script":
        reply.first_drawn = max(reply.first_drawn, len(play.dice.faces) - system.script_faces)
    active = fight.active
    if attack:
        reply.offers = after_an_attack(fight, attack)
    elif active and not (system.is_waiting(fight) or fight.decided or active.intent):
        reply.text = f"{reply.text}\n{awaited(fight)}".strip()
    if fight.tactics == "script" and len(report.lines) > _LINES_IN_SIGHT:
        reply.text = "\n".join([_as_it_stands(fight), *report.texts])
    return reply


def _as_it_stands(fight: Fight) -> str:
    """The heroes' health and whose turn it is. It opens a reply that may be too long to show."""
    sheets = (unit.sheet for unit in fight.side(hero=True) if unit.sheet.lost)
    hurt = [f"{sheet.name} {health.health_of(sheet)}" for sheet in sheets]
    return f"Now: {' · '.join([*hurt, awaited(fight)])}"


def noted(party: Party, text: str) -> Reply:
    """Save a change to a sheet, without adding it to the fight's log."""
    system, report = rules_of(party.fight), Report()
    system.follow_up(party.fight, report)
    system.after_line(party.fight, attacked=False)
    party.save()
    return Reply("\n".join([text, *report.texts]), pane="combat")


def as_offers(suggestions: Iterable[Suggestion]) -> list[Offer]:
    return [Offer(each.line, each.label) for each in suggestions]


def whoever_is_missing(fight: Fight, has_heroes: bool, monsters: Sequence[Offer]) -> list[Offer]:
    """Offers to add a hero or a foe to a fight that lacks one, or the `monsters` that are here."""
    system = rules_of(fight)
    if fight.combatants and not has_heroes and (system.judges_hits or not fight.live):
        return as_offers([system.first_hero_offer()])
    if fight.live and not fight.side(hero=False):
        return [*monsters] or [Offer("/foe ", "name a foe")]
    return [] if fight.live else [*monsters]


def _about_a_call_for_help(fight: Fight) -> Iterator[Suggestion]:
    """Offer to ask whether help comes, and then to roll when. One answer holds for the fight."""
    if fight.help is None and turning_points.caller(fight):
        yield Suggestion(WHETHER_HELP_COMES, "ask whether help comes")
    elif fight.help and fight.help.foe and not fight.help.round:
        yield Suggestion(f"1d4 {WHEN_HELP_COMES}", "roll when")


def after_an_attack(fight: Fight, attack: Attack) -> list[Offer]:
    """The offers after an attack. Judging the hit, or amending a defence, is not the first."""
    system = rules_of(fight)
    own = as_offers(system.offers_after(fight, attack))
    can_amend = any(each.line.startswith("/amend") for each in own)
    is_in_doubt = not system.judges_hits or (can_amend and not attack.attacker.hero)
    return [*next_lines(fight)[:1], *own] if is_in_doubt else own


def next_lines(fight: Fight) -> list[Offer]:
    return as_offers(_next_lines(fight, rules_of(fight)))


def _next_lines(fight: Fight, system: FightSystem) -> Iterator[Suggestion]:
    if system.is_waiting(fight):
        yield from system.answers(fight)
    elif fight.live and fight.decided:
        yield Suggestion("/endfight", "end the fight")
    elif fight.live:
        endings = [*system.turn_offers(fight)] or _endings(fight, system)
        lines = [*_about_a_call_for_help(fight), *_moves(fight, system), *endings]
        if turning_points.can_run(fight):
            lines.insert(1 if turning_points.has_stood_ground(fight) else 0, _RUN)
        yield from (lines[0], *system.late_offers(fight), *lines[1:])
    elif fight.combatants:
        yield Suggestion("/fight", "start the fight")
        if system.judges_hits:
            yield Suggestion("/forecast", "see the odds first")


def _moves(fight: Fight, system: FightSystem) -> Iterator[Suggestion]:
    for unit in map(fight.__getitem__, fight.acting):
        if unit.up:
            yield from (_hero_moves if unit.hero else _foe_moves)(fight, system, unit)
        elif system.is_dying(unit.sheet) and not unit.attacked:
            yield from system.offers_for_fallen(fight, unit.sheet)


def _endings(fight: Fight, system: FightSystem) -> list[Suggestion]:
    """The ways to end this turn. A hero who is next and has a choice can make it at once."""
    if playing_on := _playing_on(fight, system):
        return [playing_on]
    unit = turns.next_by_initiative(fight)
    if unit and unit.handle not in fight.acting and (first := system.opening_offer(fight, unit)):
        return [Suggestion(first.line, f"next: {first.label}"), _DONE]
    return [_DONE]


def _playing_on(fight: Fight, system: FightSystem) -> Suggestion | None:
    """The offer to end this turn and play the next, if the next has anything to play."""
    if not system.by_initiative:
        return Suggestion(_PLAY_ON, system.play_on_label(fight))
    unit = turns.next_by_initiative(fight)
    if unit and not unit.hero:
        return Suggestion(_PLAY_ON, f"next: {unit.name} acts")
    if unit and (target := turns.plain_target(fight, unit)):
        return Suggestion(_PLAY_ON, f"next: {system.attack_offer(fight, unit, target).label}")
    return None


def _hero_moves(fight: Fight, system: FightSystem, unit: Combatant) -> Iterator[Suggestion]:
    target = fight.target_of(unit)
    if target and system.can_attack(fight, unit):
        yield system.attack_offer(fight, unit, target)
    yield from system.hero_offers(fight, unit)


def _foe_moves(fight: Fight, system: FightSystem, unit: Combatant) -> Iterator[Suggestion]:
    intent = unit.intent
    if intent is None:
        return
    target = fight.target_of(unit)
    if intent.target and target and system.can_attack(fight, unit):
        yield system.attack_offer(fight, unit, target)
    elif intent.move in (GRAB, "flee", "lose-interest"):
        yield Suggestion(f"/flee {fight.address(unit)}", f"{unit.name} gets away")
    elif intent.move == "surrender":
        yield Suggestion(f"/surrender {fight.address(unit)}", f"{unit.name} gives up")
