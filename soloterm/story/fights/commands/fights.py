"""Running a fight: its start, its turns, attacks, conditions, and who comes and goes."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from pydantic import Field

from soloterm.content.generators import rolls_heroes
from soloterm.engine import parser
from soloterm.engine.arguments import Args, Modifier, Name, Option, Text, Word, unquoted
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, offering, rereading
from soloterm.engine.reply import Offer, Page, Reply, shown
from soloterm.engine.sheet_rules import sheet_rules
from soloterm.rules.appearing import Group
from soloterm.rules.characters.sheet import Status
from soloterm.rules.dice.notation import parse
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health, roster, turning_points, turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import GRAB, MAX_COST, Attack, Combatant, Fight
from soloterm.rules.fights.systems import HIT_ON, rules_of
from soloterm.rules.games.fights import GameFights
from soloterm.rules.names import choose, either, name_key, nearest, quoted
from soloterm.rules.text import counted, percent
from soloterm.store.models import fights, settings
from soloterm.store.models.fights import Party
from soloterm.story.checks.commands import attacks, effects
from soloterm.story.fights.commands.foes import (
    foe_offer,
    is_animal,
    just_met,
    offer_to_face,
    surroundings,
)
from soloterm.story.party.commands import fight_replies, lookup, purse
from soloterm.story.party.commands.counters import Reason
from soloterm.story.party.commands.fight_replies import tell, tell_turn
from soloterm.story.party.commands.lookup import all_names, hero_names, no_fight, party_of
from soloterm.story.party.commands.party import WhoseArgs
from soloterm.story.party.commands.roll_names import filled_amount
from soloterm.story.party.views.party import awaited

_EDGES = {"adv": "adv", "advantage": "adv", "dis": "dis", "disadvantage": "dis"}
_SIDES = dict.fromkeys(("all", "party", "everyone", "heroes"), True) | {"foes": False}
"""The words for a whole side of a fight, and whether each means the heroes."""
MAX_BONUS = 99
MAX_ROUNDS = 999
_NUMBER_TO_HIT = re.compile(r"(.+) (?:vs|against) ([0-9]+)")
_ODD_DURATION = re.compile(r"\s(?:for [0-9]|[0-9]*d[0-9]+ (?:round|turn)).*")
_DURATION = re.compile(
    r"(.+?)\s+(?:for\s+)?(off|[0-9]+)(?:\s*(?:rounds?|turns?|rds?|r))?", re.IGNORECASE
)


def _is_waiting(state: Fight) -> bool:
    return state.live and rules_of(state).is_waiting(state)


@offering(Rank.FIGHT)
def _a_waiting_hit(play: Play) -> Iterable[Offer]:
    state = Party.of(play.db).fight
    return fight_replies.next_lines(state) if _is_waiting(state) else ()


@offering(Rank.FIGHT)
def _the_next_move(play: Play) -> Iterable[Offer]:
    party = party_of(play)
    state = party.fight
    if _is_waiting(state) or (not state.combatants and not state.live):
        return ()
    here = surroundings(play).groups()
    if state.side(hero=False):
        here = [m for m in here if m.is_hostile and not roster.group_of(state, m.name)]
    elif state.live:
        here = here or just_met(play)
    has_heroes = bool(state.side(hero=True) or party.living)
    monsters = [offer_to_face(play, group) for group in here]
    missing = fight_replies.whoever_is_missing(state, has_heroes, monsters)
    if missing and not has_heroes and rolls_heroes(settings.preset(play.db)):
        missing = [
            Offer("/generate hero ", "roll a hero: type a name, a class or nothing"),
            *missing,
        ]
    return [*missing, *fight_replies.next_lines(state)]


def _waiting_here(play: Play) -> list[Group]:
    """With no foe named yet, the monsters where the party stands: the hostile ones, or else all."""
    state = party_of(play).fight
    here = [] if state.live or state.side(hero=False) else surroundings(play).groups()
    return [each for each in here if each.is_hostile] or here


def _preview_fight(play: Play, _: Args) -> str:
    if here := _waiting_here(play):
        return f"Start a fight: {', '.join(foe_offer(group).label for group in here)}"
    party, report = party_of(play), Report()
    turns.begin(party.fight, party.heroes, play.dice, report)
    sides = (
        ", ".join(u.name for u in party.fight.side(hero)) or "nobody" for hero in (True, False)
    )
    rules = rules_of(party.fight).title or party.fight.system
    return f"Start a fight by {rules} rules: {' against '.join(sides)}"


@action(
    "fight",
    also="combat battle initiative init",
    search="start",
    example="/fight",
    rolls=True,
    preview=_preview_fight,
    for_games=True,
)
def fight(play: Play, _: Args) -> Reply:
    """Start a fight, with every hero who is up and the foes named so far.

    Initiative is each sheet's init, or a d20: heroes roll first, then foes, in the order added.
    A d20 fight adds dex. Yoma fights go by Energy and roll none. In a dungeon, if you have named no
    foe, the room's monsters take part.
    """
    for group in _waiting_here(play):
        parser.perform(play, parser.read(play, foe_offer(group).line))
    party, report = party_of(play), Report()
    turns.begin(party.fight, party.heroes, play.dice, report)
    return tell_turn(play, party, report)


class ThenArgs(Args):
    then: Literal["wait", "play"] = "wait"

    @property
    def plays_on(self) -> bool:
        return self.then == "play"


def _choose_next(state: Fight, unit: Combatant) -> None:
    if not rules_of(state).chooses_next:
        raise Refusal(
            "This game has a fixed turn order, so next: does not apply. /order changes the order."
        )
    if not unit.up:
        raise Refusal(f"{unit.name} is out of the fight ({unit.sheet.status}).")
    rules_of(state).choose_next(state, unit)


class DoneArgs(ThenArgs):
    next: Annotated[str, Option("NAME", all_names)] = ""


@action(
    "done",
    also="endturn nextturn pass",
    search="next turn skip",
    example="/done",
    rolls=True,
    unavailable=no_fight,
    for_games=True,
)
def done(play: Play, args: DoneArgs) -> Reply:
    """End this turn and go to the next. A foe then says what it does.

    With then:play, the next turn is played too: its attack is rolled, or yoma take their breaths
    until you have a choice to make.

    Where the game lets you choose who acts next, next:NAME does.

    In a yoma fight, a hero who ends a breath without spending Energy sits out the rest of the
    round.
    """
    party, report = party_of(play), Report()
    if args.next:
        _choose_next(party.fight, lookup.combatant(party.fight, args.next))
    turning_points.stand_ground(party.fight)
    turns.end_turn(party.fight, report, play.dice)
    reply = tell_turn(play, party, report, plays_turn=args.plays_on)
    reply.text = reply.text or awaited(party.fight)
    return reply


@rereading("end")
def _end_the_fight(_: Play, words: str) -> str | None:
    is_a_fight = words.lower().removeprefix("the ") in ("fight", "combat", "battle")
    return "/endfight" if is_a_fight else None


@rereading("next")
def _next_turn(play: Play, words: str) -> str | None:
    return "/done" if words.lower() in ("", "turn") and not no_fight(play) else None


@rereading("attack")
def _attacker_and_target(play: Play, words: str) -> str | None:
    """`/attack Leif ogre` names the attacker and then the target."""
    units = party_of(play).fight.combatants
    if not words or "by:" in words or lookup.exactly(units, words):
        return None
    first, rest = lookup.lead_name(words, (unit.name for unit in units))
    attacker, target = lookup.exactly(units, first), rest.partition(" ")[0]
    enemies = [unit for unit in units if attacker and unit.hero != attacker.hero]
    names = (each for unit in enemies for each in (unit.handle, *name_key(unit.name).split()[:1]))
    if attacker and name_key(target) in names:
        return f"/attack {rest} by:{quoted(attacker.name)}"
    return None


class AttackArgs(Args):
    target: Annotated[str, Name(choices=all_names)] = ""
    by: Annotated[str, Option("NAME", all_names)] = ""
    bonus: Annotated[str | None, Modifier()] = None
    cost: int | None = Field(default=None, ge=1, le=MAX_COST)
    damage: Annotated[str | None, Option("DICE")] = None


def _target_and_edges(state: Fight, typed: str) -> tuple[str, list[str]]:
    """Split `adv`, `dis` or the game's own options and amendments off the end of a target."""
    words, edges, system = typed.split(), list[str](), rules_of(state)
    own = [*system.options, *system.early_amendments]
    meant = {**system.option_words, **system.option_verbs, **{word: word for word in own}}
    known = _EDGES | meant
    while words and (word := words[-1].lower()) in known:
        if lookup.exactly(state.combatants, " ".join(words)):
            break
        if not (system.has_advantage or word in meant):
            instead = f"Choose {either(own)}" if own else ""
            raise Refusal(
                f"These fights have no “{word}”. {instead or 'Give a bonus:N in its place'}."
            )
        edges.insert(0, known[words.pop().lower()])
        words = words[:-1] if words[-1:] in (["with"], ["at"]) else words
    return unquoted(" ".join(words)) if edges else typed, edges


def _bonus(play: Play, typed: str, attacker: Combatant) -> int:
    """The number that `bonus:` comes to. Any dice in it are rolled before the attack's own."""
    filled = filled_amount(play, typed.removeprefix("+"), attacker.name, own_first=True)[0]
    try:
        dice = parse(filled if filled[:1] != "-" else f"0{filled}")
    except Refusal as refusal:
        raise Refusal(f"bonus: takes a number or dice, such as bonus:5+1d4. {refusal}") from None
    bonus = dice.roll(play.dice, "the bonus").total
    if abs(bonus) > MAX_BONUS:
        raise Refusal(f"bonus: cannot be {bonus:,}. It runs from -{MAX_BONUS} to {MAX_BONUS}.")
    return bonus


def _attacker_of(state: Fight, target: Combatant | None, by: str) -> Combatant:
    """Whoever's turn it is. If the target is on their own side, it is the enemy who is next."""
    actor = lookup.actor(state, by)
    if by or target is None or target.hero != actor.hero or target is state.target_of(actor):
        return actor
    following = turns.next_by_initiative(state) if rules_of(state).by_initiative else None
    if following and following.hero != target.hero and turns.is_about_to_act(state, following):
        return following
    if actor.hero or target is actor:
        return actor
    raise Refusal(
        f"It is {actor.name}'s turn, and {target.name} is on the same side. "
        "Name the attacker with by:NAME, or move on with /done."
    )


def aimed(play: Play, state: Fight, args: AttackArgs, using: str = "") -> Attack:
    name, edges = _target_and_edges(state, args.target)
    if (given := _NUMBER_TO_HIT.fullmatch(name)) and HIT_ON in rules_of(state).stats:
        unit = lookup.combatant(state, given[1])
        line = f"/{'hero' if unit.hero else 'foe'} {quoted(unit.name)} {HIT_ON}:{given[2]}"
        raise Refusal(f"The number to hit is kept on the target's sheet. Give it once: {line}")
    target = lookup.combatant(state, name) if name else None
    attacker, damage = _attacker_of(state, target, args.by), args.damage
    if damage:
        damage = filled_amount(play, damage, attacker.name, own_first=True)[0]
        parse(damage)  # a slip is refused whether or not the attack hits
    target = target or state.target_of(attacker)
    if target is None:
        raise Refusal(f"{attacker.name} has no enemy left. Name a target, or /endfight.")
    early = [w for w in edges if w not in rules_of(state).options]
    early = [w for w in early if w in rules_of(state).early_amendments]
    return Attack(
        attacker,
        target,
        using,
        _bonus(play, args.bonus, attacker) if args.bonus else None,
        args.cost,
        damage,
        advantage="adv" in edges,
        disadvantage="dis" in edges,
        options=frozenset(edges).difference(early),
        amendments=tuple(early),
    )


def preview_attack(state: Fight, attack: Attack, play: Play) -> str:
    """Give the odds. The attack is also rolled and thrown away, so that any refusal shows."""
    parts = [f"{attack.attacker.name} attacks {attack.target.name}"]
    if attack.amendments:
        attacks.early_cost(play, attack)
    if (chance := turns.chance_to_hit(state, attack)) is not None:
        parts.append(f"{percent(chance)} to hit")
    if note := rules_of(state).attack_note(state, attack):
        parts.append(note)
    turns.roll_attack(state, attack, play.dice, Report())
    return " · ".join(parts)


def roll_attack(play: Play, party: Party, attack: Attack) -> Reply:
    if attack.amendments:
        return attacks.roll_amended(play, attack)
    state, report = party.fight, Report()
    if attack.attacker.hero:
        turning_points.stand_ground(state)
    turns.roll_attack(state, attack, play.dice, report)
    reply = tell(play, party, report, rolled=True)
    offers = fight_replies.after_an_attack(state, attack)
    reply.offers = effects.kept_after_an_attack(play, attack, offers)
    return reply


def _preview_attack(play: Play, args: AttackArgs) -> str:
    return preview_aimed(play, args, lambda: aimed(play, party_of(play).fight, args))


def preview_aimed(play: Play, args: AttackArgs, aim: Callable[[], Attack]) -> str:
    state, thrown = party_of(play).fight, len(play.dice.faces)
    attack = aim()
    if len(play.dice.faces) > thrown:  # the odds would be those of one throw of the bonus
        return f"{attack.attacker.name} attacks {attack.target.name} · roll {args.bonus} first"
    return preview_attack(state, attack, play)


@action(
    "attack",
    also="a atk strike",
    search="hit swing shoot",
    example="/attack g2 bonus:3",
    rolls=True,
    unavailable=no_fight,
    preview=_preview_attack,
    for_games=True,
)
def attack(play: Play, args: AttackArgs) -> Reply:
    """Roll an attack, by whoever's turn it is or by:NAME.

    bonus:, damage: and cost: replace the sheet's numbers for this one attack. The first two take
    any sum, such as bonus:5+1d4 or damage:3d6+dex. With no target, it is the last one. A free fight
    rolls the sheet's attack dice, or a d20, and leaves the result to you. In a d20 fight, adv or
    dis after the target gives advantage or disadvantage. A game's own words go there too, and /help
    fights lists them.
    """
    party = party_of(play)
    return roll_attack(play, party, aimed(play, party.fight, args))


class WhoArgs(Args):
    name: Annotated[str, Name(choices=all_names)]


@action("remove", search="kill delete", example="/remove g3", rolls=True)
def remove(play: Play, args: WhoArgs) -> Reply:
    """Take someone out of the fight. A hero stays in the party."""
    party, report = party_of(play), Report()
    unit = lookup.anyone(party, args.name)
    if not any(each is unit for each in party.fight.combatants):
        raise Refusal(
            f"{unit.name} is not in a fight. To take a hero out of the party, use "
            f"/retire {quoted(unit.name)}"
        )
    turns.remove(party.fight, unit, report, play.dice)
    return tell_turn(play, party, report)


def _who_withdraws(play: Play, name: str) -> list[Combatant]:
    """With no name it is whoever's turn it is, except in a game file's fights, which ask."""
    state = party_of(play).fight
    if not name and isinstance(state.game_rules, GameFights):
        able = [unit.name for hero in (True, False) for unit in state.standing(hero)]
        raise Refusal(f"Who? Add a name: {either(able)}." if able else "Nobody is left fighting.")
    if name.lower() in _SIDES and not lookup.exactly(state.combatants, name):
        if side := state.standing(hero=_SIDES[name.lower()]):
            return side
        raise Refusal("Nobody on that side is left fighting.")
    return [lookup.actor(state, name)]


def _is_a_thief(unit: Combatant) -> bool:
    return bool(unit.up and unit.intent and unit.intent.move == GRAB)


def _wants_coin(unit: Combatant) -> bool:
    """An animal snatches food, or whatever else is loose."""
    kind = unit.name.rstrip("0123456789 ")
    return unit.sheet.text("type") != "beast" and not is_animal(kind)


def _snatch(play: Play, thief: Combatant) -> str:
    """Take coin from the purse, and say so. With none there, the player chooses what is lost."""
    if not _wants_coin(thief):
        return f"{thief.name} has no use for coin. If it takes something else: /gear NAME ITEM -1"
    if not (gold := purse.within_a_thiefs_reach(play)):
        return f"{thief.name} finds no coin. If it takes something else: /gear NAME ITEM -1"
    play.reason = f"snatched by {thief.name}"
    purse.lose_loot(play, gold)
    return f"{thief.name} snatches {gold:,} {purse.coin(play)}"


def _preview_withdrawing(play: Play, name: str, verb: str) -> str:
    units = _who_withdraws(play, name)
    said = f"{', '.join(unit.name for unit in units)} {verb}{'s' if len(units) == 1 else ''}"
    thieves = filter(_is_a_thief, units)
    if verb == "flee" and any(map(_wants_coin, thieves)) and purse.within_a_thiefs_reach(play):
        return f"{said} with a tenth of the party's {purse.coin(play)}"
    return said


def _withdraw(play: Play, name: str, status: Status) -> Reply:
    """Whoever is acting goes last, so that the turn passes only once."""
    party, report = party_of(play), Report()
    state = party.fight
    for unit in sorted(_who_withdraws(play, name), key=lambda unit: unit.handle in state.acting):
        if status == "fled" and _is_a_thief(unit):
            report.say(_snatch(play, unit))
        turns.withdraw(state, unit, status, report, play.dice)
    return tell_turn(play, party, report)


@action(
    "flee",
    also="escape retreat",
    search="run away",
    example="/flee g1",
    preview=lambda play, args: _preview_withdrawing(play, args.name, "flee"),
    rolls=True,
    unavailable=no_fight,
    for_games=True,
)
def flee(play: Play, args: WhoseArgs) -> Reply:
    """Have someone escape from the fight.

    With “all”, the whole party escapes and carries its fallen heroes.

    A foe that grabs and runs takes a tenth of the purse, and earns no XP. A foe that fled can
    become an element when the fight ends.
    """
    return _withdraw(play, args.name, "fled")


@action(
    "surrender",
    also="yield",
    search="give up",
    example="/surrender g2",
    preview=lambda play, args: _preview_withdrawing(play, args.name, "surrender"),
    rolls=True,
    unavailable=no_fight,
    for_games=True,
)
def surrender(play: Play, args: WhoseArgs) -> Reply:
    """Have someone surrender, so that they take no more turns."""
    return _withdraw(play, args.name, "surrendered")


@action("join", example="/join g1", rolls=True, unavailable=no_fight, for_games=True)
def join(play: Play, args: WhoArgs) -> Reply:
    """Bring in a hero who sat the fight out, or bring back someone who fled or surrendered."""
    party, report = party_of(play), Report()
    unit = lookup.anyone(party, args.name)
    if unit.handle:
        turns.rejoin(unit, report)
    elif unit.up:
        roster.add_hero(party.fight, unit.sheet, play.dice, party.heroes)
        report.say(f"{unit.name} joins the fight")
    else:
        raise Refusal(f"{unit.name} is {unit.sheet.status}, and cannot fight.")
    return tell(play, party, report)


class OrderArgs(WhoArgs):
    place: Annotated[str, Word("PLACE")]


@action("order", example="/order g2 1", unavailable=no_fight)
def order(play: Play, args: OrderArgs) -> Reply:
    """Move someone up or down the turn order, or to a place in it. Nobody gains or loses a turn."""
    party = party_of(play)
    state, unit = party.fight, lookup.combatant(party.fight, args.name)
    now = state.combatants.index(unit) + 1
    place = {"up": now - 1, "down": now + 1}.get(args.place.lower())
    if place is None and not args.place.isdecimal():
        raise Refusal("Say up, down, or a place in the order such as 1.")
    roster.move(state, unit, int(args.place) if place is None else place)
    return tell(play, party, Report.saying(f"Order: {', '.join(u.name for u in state.combatants)}"))


@action("log", example="/log", writes=False, unavailable=no_fight)
def log(play: Play, _: Args) -> Reply:
    """Read the whole log of the fight so far."""
    lines = fights.log(play.db)
    marked = (f"# {line.text}" if line.kind == "round" else line.text for line in lines)
    return shown(Page("The fight so far", "\n".join(marked)))


def _names_and_conditions(play: Play, typed: str) -> list[str]:
    """Names, and the game's own conditions: after a hero's name, or alone if there is one hero."""
    heroes, conditions = hero_names(play, typed), sheet_rules(play).condition_names()
    named = [hero for hero in heroes if typed.casefold().startswith(f"{hero.casefold()} ")]
    after_a_name = [f"{hero} {condition}" for hero in named for condition in conditions]
    return [*all_names(play, typed), *after_a_name, *(conditions if len(heroes) == 1 else ())]


def _refuse_misspelt(play: Play, condition: str) -> None:
    """Refuse a misspelling of one of the game's conditions, since the rules would ignore it."""
    known = sheet_rules(play).condition_names()
    like = nearest(condition, known, 85, name_key)
    if like and condition.casefold() not in known:
        raise Refusal(f"This game has no “{condition}”. Did you mean {like}?")


def _whose_condition(play: Play, party: Party, text: str) -> tuple[list[Combatant], str]:
    """One of the game's own conditions needs no name, if there is only one hero."""
    timed = _DURATION.fullmatch(text)
    if (timed[1] if timed else text).casefold() not in sheet_rules(play).condition_names():
        if " " not in text:
            _refuse_misspelt(play, text)
        units, condition = lookup.leading_names(party, text)
        return units, re.sub(r"^(is|are) (?=\S)", "", condition)
    heroes = lookup.all_meant(party, "all")
    if len(heroes) > 1:
        raise Refusal(f"Who? Put {either([*(unit.name for unit in heroes), 'all'])} first.")
    return heroes, text


class ConditionArgs(Args):
    text: Annotated[str, Text("NAME CONDITION", _names_and_conditions, limit=300)]
    rounds: int | None = Field(None, ge=0)
    reason: Reason = ""


def _condition(play: Play, args: ConditionArgs) -> tuple[Party, Report]:
    party, play.reason = party_of(play), args.reason
    units, condition = _whose_condition(play, party, args.text)
    rounds = args.rounds
    if found := _DURATION.fullmatch(condition):
        condition, rounds = found[1].strip('"'), int(found[2]) if found[2].isdecimal() else 0
    elif (timed := _ODD_DURATION.search(condition)) and '"' not in args.text:
        raise Refusal(
            f"“{timed[0].strip()}” is not a number of rounds. Write {condition[: timed.start()]} "
            f'2, or keep it all as the condition with quotes: "{condition}"'
        )
    if rounds and rounds > MAX_ROUNDS:
        raise Refusal(
            f"A condition lasts at most {MAX_ROUNDS} rounds. Leave out the number to make it last "
            "until you lift it."
        )
    if not condition:
        raise Refusal("Name the condition, then its rounds or “off”: /condition g2 stunned 2")
    report = Report()
    if rounds == 0:
        _lift(units, condition, report)
        return party, report
    _refuse_misspelt(play, condition)
    lasting = f" for {counted(rounds, 'round')}" if rounds else ""
    for unit in units:
        until = None if rounds is None else health.last_round(party.fight, unit, rounds)
        health.afflict(unit.sheet, condition, until, rounds)
        report.say(f"{unit.name} is {condition}{lasting}")
    return party, report


def _lift(units: list[Combatant], typed: str, report: Report) -> None:
    """Lift a condition from those who have it. Refuse if nobody has it."""
    names = {held.name.casefold(): held.name for unit in units for held in unit.sheet.conditions}
    name = choose(typed, names.values(), str, "condition").casefold()
    for unit in units:
        for held in [held for held in unit.sheet.conditions if held.name.casefold() == name]:
            unit.sheet.conditions.remove(held)
            report.say(f"{unit.name} is no longer {held.name}")


@action(
    "condition",
    also="cond effect",
    search="status prone poisoned stunned",
    example="/condition Brand stunned 2",
    preview=lambda play, args: "; ".join(_condition(play, args)[1].texts),
    for_games=True,
)
def condition(play: Play, args: ConditionArgs) -> Reply:
    """Put a condition on someone, for some rounds or until you end the line with “off”.

    It lifts after that many of their turns. One with no rounds stays on a hero after the fight.
    It takes several at once: g1,g2 or foes, or all for the party.
    """
    return tell(play, *_condition(play, args))
