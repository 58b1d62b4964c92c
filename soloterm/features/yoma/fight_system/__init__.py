"""Yoma fights: turns by Energy, the offers and help, and the script that foes follow."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from types import MappingProxyType

from soloterm.features.yoma.fight_system import blows, state
from soloterm.rules.characters.sheet import Sheet, Stat
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Attack, Combatant, Fight
from soloterm.rules.fights.system import PLAY_ON, FightSystem, Suggestion
from soloterm.rules.names import either, quoted
from soloterm.rules.text import counted, percent


def answers_in_words(fight: Fight, blow: state.Blow) -> str:
    ways, cost = [], ""
    if blows.turning_defences(fight, blow):
        ways.append("/defend")
    if blows.can_save(fight, blow):
        ways.append("/fate save")
        cost = f". The save takes {blows.save_cost(fight[blow.target].sheet)}"
    choice = either([*ways, "/take"]) if ways else "no defence is enough, so /take"
    wounds = counted(blows.wounds_of(fight, blow), "Wound")
    return f"{fight[blow.target].name} faces {wounds}: {choice}{cost}"


HELP = """\
Everyone's Energy refills each round. Whoever has the most Energy acts, and heroes win ties. That \
turn is a breath, in which they can spend up to 5 Energy. Then whoever now has the most goes \
next. Anyone who spends nothing in a breath sits out the rest of the round, and keeps their \
Energy for defence.

# Attacks
/attack costs 2 Energy, and rolls 2d10 + bonus against the target's Defense. A hit deals 1 Wound. \
A hit with doubles is a critical, which deals 2 Wounds or the sheet's own critical. A miss with \
doubles is a fumble. By soloterm's own rule, the attacker then has -2 Defense and cannot defend \
until their next breath. /technique teaches stances, attacks and defences, and /use plays them.

# Defences
When a hero is hit and could do something about it, the fight waits for /defend, /fate save or \
/take. A defence paid for with /reserve is free against one hit in that round. A defence that was \
not reserved costs 1.5 times as much. You can use one defence against each hit. Parry costs 1, \
and by soloterm's own rule adds 2 to Defense.

# Fate
Right after a hero's own 2d10, /fate 1 +1 moves the first die up by one. A hero can use Fate once \
per fight for each point of Fate, and always at least once. /fate save turns a hit that would \
take their last Wound into a miss, and they then have no Fate left for that fight.

# Defeat
Losing a fight does not end the story. /defeat chooses what happens next. If you decide that a \
fallen hero's life is at stake, /deathcheck rolls 2d10 + the higher of Physique and Fate. On 11 \
or more, the hero survives with 1 Wound."""

SCRIPT_HELP = """\
# The yoma script
A foe does the first of these that it can, until its breath is spent: take a stance, use a \
limited technique, make its best attack, reserve a defence. It attacks the first hero, unless you \
name another with /threat."""


STEPS = {"stance": "stance", "limited": "technique", "attack": "attack", "defence": "reserve"}
"""The outcome id of the step that uses each kind of technique."""


def _next_step(fight: Fight, unit: Combatant, budget: int) -> state.Technique | None:
    """The first step that applies within the budget, if there is anyone left to fight."""
    if fight.first_standing(not unit.hero) is None:
        return None
    own = unit.state[state.YomaUnit]
    limited = defence = None
    attack = state.BASIC_ATTACK if state.BASIC_ATTACK.cost <= budget else None
    for known in unit.sheet.state[state.YomaSheet].techniques:
        if known.cost > budget or not state.has_use(unit, known):
            continue
        if known.kind == "stance" and not own.stance:
            return known
        if known.kind == "limited":
            limited = limited or known
        elif known.kind == "attack" and (attack is None or _aim(known) > _aim(attack)):
            attack = known
        elif known.kind == "defence" and not (own.reserved or own.fumbled):
            defence = defence or known
    return limited or attack or defence


def _opening(fight: Fight, unit: Combatant) -> state.Technique | None:
    """The first step of a fresh breath."""
    return _next_step(fight, unit, min(state.BREATH, unit.state[state.YomaUnit].energy))


def _aim(attack: state.Technique) -> tuple[int, int]:
    return attack.bonus, attack.wounds


def target_of_foes(fight: Fight) -> Combatant:
    """The most threatening hero: the one the player named, or else the first who stands."""
    named = fight.find(fight.threat) if fight.threat else None
    mark = named if named and named.up else fight.first_standing(hero=True)
    assert mark is not None
    return mark


def _play_step(fight: Fight, unit: Combatant, dice: Dice, report: Report) -> bool:
    """Play the unit's next step of the script. Return False if it has none left."""
    technique = _next_step(fight, unit, state.budget(fight, unit))
    if technique is None:
        return False
    report.outcomes.append(STEPS[technique.kind])
    if technique.kind in ("stance", "defence"):
        blows.ready(fight, unit, technique, report)
    else:
        target = fight.weakest_foe() if unit.hero else target_of_foes(fight)
        blows.attack(fight, unit, target, technique, dice, report)
    return True


_DEFEATS = ("captured", "driven-off", "escaped-at-a-cost")


def _technique_of(attack: Attack) -> state.Technique:
    named = state.technique_named(attack.attacker.sheet, attack.using) if attack.using else None
    technique = named or state.BASIC_ATTACK
    return technique if attack.cost is None else replace(technique, cost=attack.cost)


class Yoma(FightSystem):
    """Fights by Energy and Wounds."""

    help = HELP
    tactics_help = SCRIPT_HELP
    help_tables = ("yoma/defeat",)
    stats = MappingProxyType(
        {
            "defense": Stat(0, 99, also_spelt="defence"),
            "energy": Stat(0, 99),
            "fate": Stat(0, 99),
            "physique": Stat(-99, 99),
            "critical": Stat(1, 99),
        }
    )
    keeps = (state.YomaSheet, state.YomaUnit, state.YomaFight)
    other_keys = ("rank",)
    unread_stats = ("hd", "ac", "style")
    sample_roll = "2d10+2 vs 12"
    sample_hero = "hp:5 defense:12 energy:11 bonus:3 fate:1 physique:2"
    foe_keys = "hp: defense: bonus:"
    foe_family = "yoma"
    health_unit = health_name = "Wounds"
    forecast_assumes = (
        "Foes follow the script. Heroes do too, against the weakest foe; they defend when "
        "that turns a hit, and keep Fate for the last save."
    )
    by_initiative = False
    foes_act_alone = False  # they have nothing to spend Energy on
    doubles_count = True
    has_script = True
    script_faces = 2
    defeat_advice = "Defeat is not death: /defeat captured, driven-off or escaped-at-a-cost."
    defeat_offers = tuple(Suggestion(f"/defeat {way}", way.replace("-", " ")) for way in _DEFEATS)

    def attack(self, fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
        technique = _technique_of(attack)
        blows.attack(fight, attack.attacker, attack.target, technique, dice, report, attack.bonus)

    def chance(self, fight: Fight, attack: Attack) -> Fraction:
        bonus = blows.bonus_of(attack.attacker, _technique_of(attack), attack.bonus)
        guard = blows.guard_of(attack.target, attack.target.state[state.YomaUnit].reserved)
        need = blows.defense_of(attack.target) + (guard.bonus if guard else 0) - bonus
        return Fraction(sum(a + b >= need for a in range(1, 11) for b in range(1, 11)), 100)

    def attack_note(self, fight: Fight, attack: Attack) -> str:
        return f"{_technique_of(attack).cost} of {state.budget(fight, attack.attacker)} Energy"

    def can_attack(self, fight: Fight, unit: Combatant) -> bool:
        return state.budget(fight, unit) >= state.BASIC_ATTACK.cost

    def play_turn(self, fight: Fight, dice: Dice, report: Report) -> None:
        """Play anyone's breath with no player: heroes defend when that turns a hit."""
        self.run_script(fight, dice, report)
        while blow := fight.state[state.YomaFight].waiting:
            if defences := blows.turning_defences(fight, blow):
                blows.defend(fight, defences[0], report)
            elif blows.can_save(fight, blow):
                blows.save_by_fate(fight, report)
            else:
                blows.take(fight, report)
            self.run_script(fight, dice, report)
        unit = fight.active
        while unit and unit.hero and unit.up:
            if not _play_step(fight, unit, dice, report):
                return

    def harm(self, amount: int) -> str:
        return counted(amount, "Wound")

    def hp_from_hit_dice(self, fight: Fight, sheet: Sheet) -> None:
        sheet.max_hp = min(3, sheet.hit_dice)

    def any_fight_begins(self, sheet: Sheet) -> None:
        sheet.state[state.YomaSheet].fate_spent = 0

    def any_fight_ends(self, fight: Fight, hero: Combatant) -> None:
        if hero.up:
            hero.sheet.state[state.YomaSheet].fate_spent = 0

    def enter(self, unit: Combatant) -> None:
        unit.state[state.YomaUnit].energy = state.number(unit.sheet, "energy")

    def due(self, fight: Fight) -> Combatant | None:
        """The one with most Energy who can spend any. Heroes win ties."""
        due, most = None, (-1, False)
        for unit in fight.combatants:
            if unit.finished or unit.sheet.status != "up":
                continue
            energy = unit.state[state.YomaUnit].energy
            if (energy, unit.hero) <= most:
                continue
            can_spend = energy > 0 if unit.hero else _opening(fight, unit) is not None
            if can_spend:
                due, most = unit, (energy, unit.hero)
        return due

    def pass_turn(self, fight: Fight, unit: Combatant | None) -> None:
        own = fight.state[state.YomaFight]
        own.breath, own.amendable = 0, None
        if unit:
            unit.state[state.YomaUnit].fumbled = False

    def end_turn(self, fight: Fight, unit: Combatant, report: Report) -> None:
        """A unit that spent nothing in its turn takes no more turns in this round."""
        if fight.state[state.YomaFight].breath == 0:
            unit.finished = True
            if unit.hero and unit.up:
                report.say(f"{unit.name} holds {self.energy(unit)} Energy until the round ends")

    def new_round(self, unit: Combatant) -> None:
        """Refill Energy, drop reserved defences, and renew once-a-round techniques."""
        own = unit.state[state.YomaUnit]
        own.energy, own.reserved = state.number(unit.sheet, "energy"), []
        for technique in unit.sheet.state[state.YomaSheet].techniques:
            if technique.per == "round":
                own.used.pop(technique.name, None)

    def step_out(self, fight: Fight, unit: Combatant) -> None:
        own = fight.state[state.YomaFight]
        if own.waiting and unit.handle in (own.waiting.attacker, own.waiting.target):
            own.waiting = None

    def after_line(self, fight: Fight, attacked: bool) -> None:
        """Fate can change only the attack just rolled, and a hit on a fallen hero is dropped."""
        own = fight.state[state.YomaFight]
        if not attacked:
            own.amendable = None
        if own.waiting and not fight[own.waiting.target].up:
            own.waiting = None

    def is_waiting(self, fight: Fight) -> bool:
        return fight.state[state.YomaFight].waiting is not None

    def answer_if_forced(self, fight: Fight, report: Report) -> None:
        blow = blows.waiting_blow(fight)
        if not (blows.turning_defences(fight, blow) or blows.can_save(fight, blow)):
            blows.take(fight, report)

    def refuse_if_waiting(self, fight: Fight, ending: bool = False) -> None:
        if ending and self.is_waiting(fight):
            raise Refusal("A hit is waiting. Answer it first with /defend, /fate save or /take.")
        state.refuse_if_waiting(fight)

    def run_script(self, fight: Fight, dice: Dice, report: Report) -> None:
        """Play the acting foe's breath until it is spent, or a hit waits for a hero's answer."""
        unit = fight.active
        while unit and not unit.hero and unit.up and not fight.state[state.YomaFight].waiting:
            if not _play_step(fight, unit, dice, report):
                return

    def script_opening(self, fight: Fight, unit: Combatant, report: Report) -> None:
        if step := _opening(fight, unit):
            report.say(f"{unit.name} would open with {state.described(step)}", STEPS[step.kind])
        else:
            report.say(f"{unit.name} can do no more this round.")

    def awaited(self, fight: Fight) -> str:
        if blow := fight.state[state.YomaFight].waiting:
            return answers_in_words(fight, blow)
        unit = fight[fight.acting[0]]
        energy = self.energy(unit)
        if not unit.hero and fight.tactics == "script":
            return f"{unit.name}'s breath is spent, with {energy} Energy left"
        return f"{unit.name}'s breath: {state.budget(fight, unit)} of {energy} Energy to spend"

    def marks(self, unit: Combatant) -> list[str]:
        own = unit.state[state.YomaUnit]
        marks = [own.stance] if own.stance else []
        marks += [f"{name} ready" for name in own.reserved]
        if own.fumbled:
            marks.append(f"fumbled, Defense {blows.defense_of(unit)}")
        if unit.hero:
            marks.append(f"Fate {state.fate_left(unit.sheet)}")
        return marks

    def hero_marks(self, sheet: Sheet) -> list[str]:
        spent = sheet.state[state.YomaSheet].fate_spent
        return [f"Fate {state.fate_left(sheet)} until a fight"] if spent else []

    def energy(self, unit: Combatant) -> int:
        return unit.state[state.YomaUnit].energy

    def abilities(self, sheet: Sheet) -> list[str]:
        return [state.described(technique) for technique in sheet.state[state.YomaSheet].techniques]

    def attack_offer(self, fight: Fight, unit: Combatant, target: Combatant) -> Suggestion:
        """A hero is offered a technique in place of the basic attack, if it would wound more."""
        for technique in blows.repertoire(unit) if unit.hero else ():
            is_better = technique.kind in ("attack", "limited") and technique.wounds > 1
            can_pay = technique.cost <= state.budget(fight, unit) and state.has_use(unit, technique)
            if is_better and can_pay and (target.sheet.hp or 0) > 1:
                odds = percent(self.chance(fight, Attack(unit, target, technique.name)))
                label = f"{unit.name} attacks {target.name} with {technique.name}, {odds}"
                return Suggestion(f"/use {quoted(technique.name)} {fight.address(target)}", label)
        return super().attack_offer(fight, unit, target)

    def answers(self, fight: Fight) -> Iterable[Suggestion]:
        blow = blows.waiting_blow(fight)
        unit = fight[blow.target]
        for defence in blows.turning_defences(fight, blow):
            price = blows.price(unit, defence)
            label = f"{defence.name} turns the hit, {f'for {price} Energy' if price else 'free'}"
            yield Suggestion(f"/defend {defence.name} {PLAY_ON}", label)
        if blows.can_save(fight, blow):
            yield Suggestion(
                f"/fate save {PLAY_ON}", f"turn the blow, for {blows.save_cost(unit.sheet)}"
            )
        yield Suggestion(
            f"/take {PLAY_ON}", f"take {counted(blows.wounds_of(fight, blow), 'Wound')}"
        )

    def hero_offers(self, fight: Fight, unit: Combatant) -> Iterable[Suggestion]:
        own, target = unit.state[state.YomaUnit], fight.target_of(unit)
        if target and self.can_attack(fight, unit):
            basic = super().attack_offer(fight, unit, target)
            yield from [basic] if basic != self.attack_offer(fight, unit, target) else []
        for technique in blows.repertoire(unit):
            if technique.cost > state.budget(fight, unit) or not state.has_use(unit, technique):
                continue
            label = f"{technique.name} ({technique.cost})"
            if technique.kind != "defence" and technique.name != own.stance:
                yield Suggestion(f"/use {quoted(technique.name)}", label)
            elif technique.kind == "defence" and not (
                own.fumbled or technique.name in own.reserved
            ):
                line, label = f"/reserve {technique.name}", f"reserve {label}"
                if technique.cost == state.budget(fight, unit):  # it uses up the breath
                    line, label = f"{line} {PLAY_ON}", f"{label} and play on"
                yield Suggestion(line, label)

    def late_offers(self, fight: Fight) -> Iterable[Suggestion]:
        if best := blows.best_use_of_fate(fight):
            die, change, outcome = best
            yield Suggestion(f"/fate {die} {change:+}", f"Fate makes it a {outcome}")

    def play_on_label(self, fight: Fight) -> str:
        unit = fight.active
        passes = unit and unit.hero and unit.up and not fight.state[state.YomaFight].breath
        return "pass the round" if passes else "play on"

    def offers_for_fallen(self, fight: Fight, sheet: Sheet) -> Iterable[Suggestion]:
        return [Suggestion(f"/deathcheck {quoted(sheet.name)}", f"stake {sheet.name}'s life")]


SYSTEM = Yoma()
