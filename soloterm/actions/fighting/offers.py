"""The lines that make sense next in a fight, best first."""

from collections.abc import Iterator, Sequence

from soloterm.actions.fighting.people import target_of
from soloterm.actions.fighting.telling import CALL_FOR_HELP
from soloterm.actions.play import Play
from soloterm.actions.reply import Offer
from soloterm.rules.fights import attacks, fate, yoma
from soloterm.rules.fights.sheet import BASIC_ATTACK
from soloterm.rules.fights.state import Blow, Combatant, Fight
from soloterm.rules.names import quoted
from soloterm.rules.text import counted, percent
from soloterm.store.areas import journal

_HELP = "Does help come?"
SAMPLE_SHEETS = {
    "free": "hp:8",
    "old-school": "hp:8 ac:5 class:fighter level:1 damage:1d8",
    "yoma": "hp:5 defense:12 energy:11 bonus:3 fate:1 physique:2",
}


def whoever_is_missing(fight: Fight, has_heroes: bool, monsters: Sequence[Offer]) -> list[Offer]:
    """For a fight, live or gathering, that lacks a side or some of the room's `monsters`."""
    if fight.combatants and not has_heroes and (fight.system != "free" or not fight.live):
        return [Offer(f"/hero {SAMPLE_SHEETS[fight.system]} ", "make a hero: type a name")]
    if fight.live and not fight.side(hero=False):
        return [*monsters] or [Offer("/foe ", "name a foe")]
    return [] if fight.live else [*monsters]


def after_a_call_for_help(play: Play, fight: Fight) -> Iterator[Offer]:
    """Whether help comes, then when."""
    intents = (fight[handle].intent for handle in fight.acting)
    if not fight.decided and any(intent and intent.move == "call-help" for intent in intents):
        answer = journal.last_answer(play.db, within=50)
        call = CALL_FOR_HELP.get(play.db)
        if answer is None or (call and call.after == answer.uid):
            yield Offer(_HELP, "ask whether help comes")
        elif answer.text == _HELP and not answer.went_badly:
            yield Offer("1d4 rounds until help comes", "roll when")


def next_lines(fight: Fight) -> Iterator[Offer]:
    if fight.waiting:
        yield from _answers(fight, fight.waiting)
    elif fight.live and fight.decided:
        yield Offer("/endfight", "end the fight")
    elif fight.live:
        for unit in map(fight.__getitem__, fight.acting):
            if unit.up:
                yield from _hero_moves(fight, unit) if unit.hero else _foe_moves(fight, unit)
        yield Offer("/done", "next turn")
        yield from _plain_attacks(fight)
        if nudge := fate.best_use(fight):
            die, change, outcome = nudge
            yield Offer(f"/fate {die} {change:+}", f"Fate makes it a {outcome}")
    elif fight.combatants:
        yield Offer("/fight", "start the fight")
        if fight.system != "free":
            yield Offer("/forecast", "see the odds first")


def _answers(fight: Fight, blow: Blow) -> Iterator[Offer]:
    unit = fight[blow.target]
    for defence in yoma.answers(fight, blow):
        if yoma.turns(blow, defence):
            price = yoma.price(unit, defence)
            cost = f"for {price} Energy" if price else "free"
            yield Offer(f"/defend {defence.name}", f"{defence.name} turns the hit, {cost}")
    if yoma.can_save(fight, blow):
        yield Offer("/fate save", "Fate turns the blow")
    yield Offer("/take", f"take {counted(yoma.wounds_of(fight, blow), 'Wound')}")


def _attack(fight: Fight, unit: Combatant, target: Combatant) -> Offer:
    chance = attacks.chance(fight, attacks.Attack(unit, target))
    by = f" by:{fight.address(unit)}" if len(fight.acting) > 1 else ""
    odds = "" if chance is None else f", {percent(chance)}"
    return Offer(f"/attack {fight.address(target)}{by}", f"{unit.name} attacks {target.name}{odds}")


def _can_attack(fight: Fight, unit: Combatant) -> bool:
    if fight.system == "yoma":
        return yoma.budget(fight, unit) >= BASIC_ATTACK.cost
    has_figures = not {"attack", "bonus", "hd", "damage"}.isdisjoint(unit.sheet.stats)
    return not unit.attacked and (fight.system == "old-school" or has_figures or not unit.hero)


def _plain_attacks(fight: Fight) -> Iterator[Offer]:
    """A free fight's hero with no figures may use another game's dice, so this comes second."""
    for unit in map(fight.__getitem__, fight.acting):
        waiting = fight.system == "free" and unit.hero and unit.up and not unit.attacked
        if waiting and not _can_attack(fight, unit) and (target := target_of(fight, unit)):
            yield _attack(fight, unit, target)


def _hero_moves(fight: Fight, unit: Combatant) -> Iterator[Offer]:
    target = target_of(fight, unit)
    if target and _can_attack(fight, unit):
        yield _attack(fight, unit, target)
    if fight.system != "yoma":
        return
    for technique in dict.fromkeys([*unit.sheet.techniques, *yoma.defences_of(unit)]):
        if technique.cost > yoma.budget(fight, unit) or not yoma.has_use(unit, technique):
            continue
        label = f"{technique.name} ({technique.cost})"
        if technique.kind != "defence" and technique.name != unit.stance:
            yield Offer(f"/use {quoted(technique.name)}", label)
        elif technique.kind == "defence" and not (unit.fumbled or technique.name in unit.reserved):
            yield Offer(f"/reserve {technique.name}", f"reserve {label}")


def _foe_moves(fight: Fight, unit: Combatant) -> Iterator[Offer]:
    intent = unit.intent
    if intent is None:
        return
    target = target_of(fight, unit)
    if intent.target and target and _can_attack(fight, unit):
        yield _attack(fight, unit, target)
    elif intent.move in ("flee", "lose-interest", "grab"):
        yield Offer(f"/flee {fight.address(unit)}", f"{unit.name} gets away")
    elif intent.move == "surrender":
        yield Offer(f"/surrender {fight.address(unit)}", f"{unit.name} gives up")
