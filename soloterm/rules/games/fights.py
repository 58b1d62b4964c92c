"""The fight system that a game file drives, with its `[fights]`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property
from math import lcm

from soloterm.rules.characters.layout import PLAIN, SheetLayout, formula_name
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.codec import from_json, to_json
from soloterm.rules.dice.enumeration import exact_odds
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice, Recalled
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.game_state import KEPT, Blow, LastAttack, Opened, Throw
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Attack, Combatant, Fight
from soloterm.rules.fights.system import PLAY_ON, FightSystem, Suggestion
from soloterm.rules.games import fight_order
from soloterm.rules.games.check_rolls import CheckRules, Holding, Rolled
from soloterm.rules.games.check_schema import AGAINST
from soloterm.rules.games.fight_faults import keys_known, names_in
from soloterm.rules.games.fight_formulas import FightFormulas, Scope, faces_of, key_on
from soloterm.rules.games.fight_schema import ALWAYS, AttackSection
from soloterm.rules.games.harm import Harm
from soloterm.rules.games.schema import GameFile
from soloterm.rules.names import either, quoted
from soloterm.rules.records import Attempt

_ATTACK, _DEFENCE = "attack", "defence"
_MOST_DEFENCES = 1300
"""An attack's chance is shown if the defence's dice can fall in no more ways than this."""


@dataclass(frozen=True)
class LastRoll:
    """A hero's check in an attack. `keys` has the sheet's key for each input that read one."""

    hero: str
    rules: CheckRules
    rolled: Rolled
    keys: Mapping[str, str]


@dataclass(frozen=True)
class ComingRoll:
    """A hero's check in an attack that is yet to be rolled, without its amendments."""

    hero: str
    rules: CheckRules
    attempt: Attempt
    keys: Mapping[str, str]
    role: str


def _sheets(fight: Fight) -> dict[str, str]:
    return {unit.handle: to_json(unit.sheet) for unit in fight.combatants}


def _turn(fight: Fight) -> str:
    return " ".join([str(fight.round), *fight.acting])


def _as_held(throw: Throw) -> tuple[Attempt, Holding]:
    return Attempt(throw.given, throw.added, throw.amendments), throw.dice


class GameFights(FightSystem):
    """Fights by the game's own rules."""

    keeps = KEPT
    sets_order = True
    falls_at_zero = False
    health_unit = "health"
    forecast_ignores = "Nobody heals or chooses to run."

    def __init__(self, game_id: str, game: GameFile, layout: SheetLayout | None) -> None:
        self._game, self._formulas = game, FightFormulas(game, layout or PLAIN)
        self._section = section = self._formulas.section
        self._harm = self.harm_rules = Harm(self._formulas)
        self._defences: dict[tuple[object, ...], dict[int, int] | None] = {}
        self.title = game_id
        self.other_keys = (*section.defaults, *section.options)
        self.options = section.options
        self.early_amendments = tuple(key for key, each in game.amendments.items() if each.before)
        wording = section.wording.items()
        self.option_verbs = {verb: option for option, each in wording for verb in each.verbs}
        self.option_words = {word: option for option, each in wording for word in each.words}
        tests = [each.when for each in section.tracks] + [each.when for each in section.after_harm]
        read = names_in(" ".join([section.armour or "", section.harm, *tests]))
        self.harm_options = tuple(word for word in self.options if word in read)
        self.sample_hero = section.sample_hero or FightSystem.sample_hero
        self.chooses_next = section.order in ("choice", "none")
        self.foes_act_alone = section.order != "none"
        options = (f"{word:13}  {about}" for word, about in section.options.items())
        self.help = "\n".join([section.help, "", *options]).strip()
        if not self.foes_act_alone:
            self.forecast_assumes = "Heroes keep attacking the weakest foe. Foes only strike back."
        first = next(iter(game.foes.values()), None)
        self.foe_keys = " ".join(
            f"{k}:" for k in (first.words if first else ["hp"]) if k != "style"
        )

    @cached_property
    def known_keys(self) -> frozenset[str]:
        return frozenset(keys_known(self._game))

    def unknown_keys(self, keys: Iterable[str]) -> list[str]:
        return [key for key in keys if formula_name(key) not in self.known_keys]

    # Attacks

    def _rule(self, attacker: Combatant) -> AttackSection:
        return (None if attacker.hero else self._section.foe_attack) or self._section.attack

    def _options(self, attack: Attack) -> list[str]:
        """Those typed, and those that the attacker has as a condition or as a key."""
        held = self._harm.options_of(attack.attacker.sheet)
        return [word for word in self.options if word in attack.options or word in held]

    def _scope(self, fight: Fight, attack: Attack) -> Scope:
        given: dict[str, int | str] = {
            "bonus": attack.bonus or attack.attacker.sheet.number("bonus")
        }
        options = self._options(attack)
        given |= self._harm.names(fight, attack.attacker, options) | dict.fromkeys(options, 1)
        if attack.damage:
            given["damage"] = attack.damage
        return Scope(attack.attacker.sheet, given, {"target_": attack.target.sheet})

    def _refuse_unread(self, attack: Attack, rule: AttackSection) -> None:
        for key, typed in (
            ("bonus", attack.bonus),
            ("damage", attack.damage),
            ("cost", attack.cost),
        ):
            formulas = (*rule.inputs.values(), *rule.damage.values())
            if typed is not None and not any(key in names_in(each) for each in formulas):
                raise Refusal(f"In this game, {attack.attacker.name}'s attack takes no {key}:.")

    def _attempt(self, attack: Attack, role: str, scope: Scope) -> Attempt:
        """One of the attack's checks, with the amendments that a hero chose for it."""
        rule, target = self._rule(attack.attacker), attack.target.sheet
        rules = self._check_for(rule, role)
        if rule.defence and role == _DEFENCE:  # its formulas read the target's own keys
            own = Scope(target, scope.given, {"attacker_": scope.sheet})
            attempt = self._formulas.attempt(rules.id, rule.defence.inputs, own)
        else:
            roller = target if rule.rolled_by == "target" else None
            attempt = self._formulas.attempt(rules.id, rule.inputs, scope, roller)
        for key in attack.amendments if attack.amendments and role == self._role(attack) else ():
            attempt = rules.amended(attempt, key, {AGAINST: 0} | rules.start_of(attempt))
        return attempt

    def _role(self, attack: Attack) -> str:
        """Which of the attack's checks a hero makes, if any."""
        rule = self._rule(attack.attacker)
        roller = attack.target if rule.rolled_by == "target" else attack.attacker
        if rule.check and roller.hero:
            return _ATTACK
        return _DEFENCE if rule.defence and attack.target.hero else ""

    def _roller(self, attack: Attack, role: str) -> tuple[str, CheckRules, dict[str, str]]:
        """Who makes a check, its rules, and the sheet's key for each input that reads one."""
        rule, is_defence = self._rule(attack.attacker), role == _DEFENCE
        hero = attack.target if is_defence or rule.rolled_by == "target" else attack.attacker
        inputs = rule.defence.inputs if rule.defence and is_defence else rule.inputs
        keys = {
            name: each.removeprefix("target_")
            for name, each in inputs.items()
            if each.isidentifier()
        }
        return hero.name, self._check_for(rule, role), keys

    def coming_roll(self, fight: Fight, attack: Attack) -> ComingRoll:
        """The hero's check that the attack's amendments are for. Refused if they fit none."""
        if not (role := self._role(attack)):
            raise Refusal(f"No hero rolls in this attack, so it takes no {attack.amendments[0]}.")
        hero, rules, keys = self._roller(attack, role)
        if unfit := [key for key in attack.amendments if key not in rules.amendments]:
            raise Refusal(f"{unfit[0]} does not apply to this check: {rules.name}.")
        plain = self._attempt(replace(attack, amendments=()), role, self._scope(fight, attack))
        return ComingRoll(hero, rules, plain, keys, role)

    def _stats_used(self, rule: AttackSection, scope: Scope) -> str:
        """Such as `shoot 3 vs athletics 1`."""
        used = [self._formulas.stats_used(rule.inputs, scope)]
        if rule.defence:
            own = Scope(scope.others["target_"], scope.given, {"attacker_": scope.sheet})
            used.append(self._formulas.stats_used(rule.defence.inputs, own))
        return " vs ".join(filter(None, used))

    def _roll(self, attack: Attack, scope: Scope, dice: Dice) -> tuple[Rolled, str]:
        """The check, and its dice in words. The attack's dice come before the defence's."""
        rule = self._rule(attack.attacker)
        rules = self._check_for(rule, _ATTACK)
        attempt, held = attack.held.get(_ATTACK) or (self._attempt(attack, _ATTACK, scope), None)
        if rule.defence is None:
            attack.rolled[_ATTACK] = rolled = rules.roll(attempt, dice, held)
            against = f" vs {rolled.names[AGAINST]}" if AGAINST in rule.inputs else ""
            return rolled, faces_of(rolled) + against
        defending, passes = self._formulas.checks[rule.defence.check], rule.defence.passes
        if passes:
            held = {name: pool.dice for name, pool in rules.roll(attempt, dice, held).pools.items()}
        elif held is None:
            held = rules.throw(attempt, dice)
        guard, kept = attack.held.get(_DEFENCE) or (self._attempt(attack, _DEFENCE, scope), None)
        attack.rolled[_DEFENCE] = defence = defending.roll(guard, dice, kept)
        if not passes:
            attempt = replace(attempt, given=attempt.given | {AGAINST: defence.total or 0})
        attack.rolled[_ATTACK] = rolled = rules.roll(attempt, dice, held)
        rolled.names["defended"] = int(defence.outcome in passes)
        words = f" ({defending.section.outcomes[defence.outcome].words})" if passes else ""
        return rolled, f"{faces_of(rolled)} vs {faces_of(defence)}{words}"

    def attack(self, fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
        if not report.is_read:
            self._resolve(fight, attack, dice, report)
            return
        before = _sheets(fight)
        self._resolve(fight, attack, dice, report)
        fight.state[LastAttack] = self._record(fight, attack, before)
        if last := self.last_roll(fight):
            attack.offers[:0] = self._amendments_to_offer(attack, last)

    def _resolve(self, fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
        attacker, target = attack.attacker, attack.target
        rule, scope, options = (
            self._rule(attacker),
            self._scope(fight, attack),
            self._options(attack),
        )
        self._refuse_unread(attack, rule)
        stats = self._stats_used(rule, scope) if report.is_read else ""
        outcome, working, result, given = ALWAYS, "", "", scope.given
        if rule.check:
            roller = target if rule.rolled_by == "target" else attacker
            rolled, working = self._roll(attack, scope, dice)
            outcome, report.total, given = rolled.outcome, rolled.total, {**given, **rolled.names}
            result = self._formulas.checks[rule.check].section.outcomes[outcome].words
            working = f"{target.name} rolls {working}" if roller is target else working
            attack.offers = [*self._what_follows(rule, rolled, roller)] if report.is_read else []
        dice = Recalled(dice, attack.faces) if report.is_read else dice
        dealt, dealt_by = self._damage(rule.damage.get(outcome), scope, given, dice, attacker)
        taken, taken_by = self._damage(rule.damage_taken.get(outcome), scope, given, dice, target)
        detail = f" · {dealt_by}" if dealt_by and rule.check else ""
        chosen = [self._game.amendments[key].name for key in attack.amendments]
        working = " · ".join(filter(None, [*options, *chosen, stats, working or dealt_by]))
        report.add(attack.line(working, result or f"{dealt} damage", detail), outcome)
        if dealt:
            armour = self._harm.roll_armour(fight, target, options, dice, report, attacker.sheet)
            self._strike(fight, target, Blow(dealt, armour, attacker.handle, options), dice, report)
        elif rule.check and outcome in rule.damage:
            report.say(f"{target.name} takes no damage")
        if taken:
            strikes = "strikes back" if target.up else "got a blow in first"
            report.say(" · ".join(filter(None, [f"{target.name} {strikes}", taken_by])))
            armour = self._harm.roll_armour(fight, attacker, (), dice, report, target.sheet)
            self._land(fight, attacker, Blow(taken, armour, target.handle), dice, report)
        for each in rule.notes if report.is_read else ():
            if self._formulas.value(each.when, replace(scope, given=given)):
                report.say(each.note)
        if attacker.handle in fight.acting:  # blows out of turn wait for the turn's end
            self._land_waiting(fight, dice, report, attacker)

    def _what_follows(
        self, rule: AttackSection, rolled: Rolled, roller: Combatant
    ) -> Iterator[tuple[str, str]]:
        """An offer for each meter and condition that the check or its outcomes give a hero."""
        rules, who = self._formulas.checks[rule.check or ""], quoted(roller.name)
        outcomes = [rules.section.outcomes[each] for each in rolled.outcomes]
        changes = [rules.section.change, *(outcome.worked_out for outcome in outcomes)]
        for name, formula in (pair for each in changes for pair in each.items() if roller.hero):
            key = rule.inputs[name] if rule.inputs.get(name, "").isidentifier() else name
            if by := rules.value(formula, rolled.names):
                yield f"/count {quoted(key)} {by:+} who:{who}", f"{roller.name} {key} {by:+}"
        for held in (outcome.condition for outcome in outcomes if outcome.condition):
            yield f"/condition {who} {quoted(held)}", f"{roller.name} is {held}"

    def _damage(
        self,
        formula: str | None,
        scope: Scope,
        given: Mapping[str, int | str],
        dice: Dice,
        dealer: Combatant,
    ) -> tuple[int, str]:
        """How much a formula deals, and the dice that it rolled."""
        rolling = replace(
            scope, given=given, dice=dice, purpose=f"{dealer.name}'s damage", rolled=[]
        )
        rolling.explodes = self._section.exploding_damage
        amount = max(0, self._formulas.value(formula or "0", rolling))
        return amount, ", ".join(f"{notation}: {faces}" for notation, faces in rolling.rolled)

    def _strike(
        self, fight: Fight, target: Combatant, blow: Blow, dice: Dice, report: Report
    ) -> None:
        side = fight[blow.by].hero
        on_their_turn = side != target.hero and any(fight[h].hero == side for h in fight.acting)
        if self._section.several_attackers == "each" or not on_their_turn:
            self._land(fight, target, blow, dice, report)
            return
        best = target.state[Blow]
        if not best.amount or blow.amount - blow.armour > best.amount - best.armour:
            target.state[Blow] = best = blow
        if self._still_to_attack(fight, not target.hero, fight[blow.by]):
            report.say(f"The best blow at {target.name} so far is {best.amount}. Allies act first.")
        elif blow.by not in fight.acting:
            report.say(f"The best blow at {target.name} so far is {best.amount}. /done lands it.")

    @staticmethod
    def _still_to_attack(fight: Fight, hero: bool, apart_from: Combatant | None) -> bool:
        return any(
            not (unit.finished or unit.attacked or unit is apart_from)
            for unit in fight.standing(hero)
        )

    def _land_waiting(
        self, fight: Fight, dice: Dice, report: Report, attacker: Combatant | None = None
    ) -> None:
        for unit in fight.combatants if self._section.several_attackers == "highest" else ():
            blow = unit.state[Blow]
            if blow.amount and not self._still_to_attack(fight, not unit.hero, attacker):
                unit.state[Blow] = Blow()
                if unit.sheet.status != "dead":
                    self._land(fight, unit, blow, dice, report)

    def _land(self, fight: Fight, unit: Combatant, blow: Blow, dice: Dice, report: Report) -> None:
        if blow.amount > blow.armour and fight.find(blow.by):
            unit.hurt_by = blow.by
        self._harm.hurt(fight, unit, blow.amount, dice, report, blow.options, blow.armour)

    def chance(self, fight: Fight, attack: Attack) -> Fraction | None:
        rule, scope = self._rule(attack.attacker), self._scope(fight, attack)
        if not rule.check or (rule.defence and rule.defence.passes):
            return None
        try:
            attempt = self._attempt(attack, _ATTACK, scope)
            against = self._totals(attack, scope) if rule.defence else None
            if rule.defence and against is None:
                return None
            odds = self._formulas.checks[rule.check].odds(attempt, against=against)
        except Refusal:  # the attack itself says which key is missing
            return None
        return None if odds is None else Fraction(sum(odds.get(each, 0) for each in rule.damage))

    def _totals(self, attack: Attack, scope: Scope) -> dict[int, int] | None:
        """A weight for each total of the defence, or None if they are too many to count."""
        rules = self._check_for(self._rule(attack.attacker), _DEFENCE)
        attempt = self._attempt(attack, _DEFENCE, scope)
        case, tried = (rules.id, *attempt.given.items(), *attempt.amendments), Counter[str]()

        def total(dice: Dice) -> int:
            tried["ways"] += 1
            if tried["ways"] > _MOST_DEFENCES:
                raise OverflowError
            return rules.roll(attempt, dice).total or 0

        if case not in self._defences:
            try:
                odds = exact_odds(total)
                ways = lcm(*(chance.denominator for chance in odds.values()))
                self._defences[case] = {n: int(chance * ways) for n, chance in odds.items()}
            except OverflowError:
                self._defences[case] = None
        return self._defences[case]

    def attack_note(self, fight: Fight, attack: Attack) -> str:
        rule, options = self._rule(attack.attacker), self._options(attack)
        notes = [*options, *(self._game.amendments[key].name for key in attack.amendments)]
        notes += filter(None, [self._stats_used(rule, self._scope(fight, attack))])
        if not rule.check:
            scope = replace(self._scope(fight, attack), dice=Dice())
            amount = self._formulas.value(rule.damage[ALWAYS], scope)
            notes.append(f"{' and '.join(dice for dice, _ in scope.rolled) or amount} damage")
        if armour := self._harm.armour_in_words(
            fight, attack.target, options, attack.attacker.sheet
        ):
            notes.append(f"{armour} {self._section.armour_word}")
        return " · ".join(notes)

    def can_attack(self, fight: Fight, unit: Combatant) -> bool:
        return not unit.attacked or (unit.hero and self._section.order == "none")

    def exposure(self, unit: Combatant) -> int:
        return -self._harm.armour(Fight(), unit, ())

    def menace(self, unit: Combatant) -> int:
        """The most that their damage can roll."""
        damage = str(self._formulas.on_sheet(unit.sheet, "damage") or 0)
        return parse(damage).maximum or 0

    # Amending the last attack

    def _record(self, fight: Fight, attack: Attack, before: dict[str, str]) -> LastAttack:
        """Nothing is kept unless a hero made a check that has amendments, and the blow landed."""
        rule, pair = self._rule(attack.attacker), (attack.attacker.handle, attack.target.handle)
        role, waits = self._role(attack), self._section.several_attackers == "highest"
        if waits or role not in attack.rolled or not self._check_for(rule, role).amendments:
            return LastAttack()
        after = {h: now for h, now in _sheets(fight).items() if h in pair or now != before[h]}
        throws = {
            each: Throw(
                rolled.attempt.given,
                rolled.attempt.added,
                rolled.attempt.amendments,
                {name: pool.dice for name, pool in rolled.pools.items()},
            )
            for each, rolled in attack.rolled.items()
        }
        return LastAttack(
            attack.attacker.handle,
            attack.target.handle,
            role,
            _turn(fight),
            sorted(attack.options),
            attack.bonus,
            attack.damage,
            throws,
            {handle: before[handle] for handle in after},
            after,
            attack.faces,
        )

    def _check_for(self, rule: AttackSection, role: str) -> CheckRules:
        check = rule.defence.check if rule.defence and role == _DEFENCE else rule.check
        return self._formulas.checks[check or ""]

    def last_roll(self, fight: Fight) -> LastRoll | None:
        """The hero's roll in this turn's last attack, unless those in it have changed since."""
        last = fight.state[LastAttack]
        if last.turn != _turn(fight) or not last.after.items() <= _sheets(fight).items():
            return None
        attack = Attack(fight[last.attacker], fight[last.target])
        hero, rules, keys = self._roller(attack, last.role)
        attempt, held = _as_held(last.throws[last.role])
        return LastRoll(hero, rules, rules.roll(attempt, Dice(), held), keys)

    def _amendments_to_offer(self, attack: Attack, last: LastRoll) -> Iterator[tuple[str, str]]:
        """Those that the hero can pay for, after a roll that could have gone better."""
        rules, rolled, outcome = last.rules, last.rolled, attack.rolled[_ATTACK].outcome
        if last.hero == attack.attacker.name:
            could_help = attack.target.up and rules.rank(outcome) > 0
            hero = attack.attacker
        else:
            could_help, hero = outcome in self._rule(attack.attacker).damage, attack.target
        for key, amendment in rules.amendments.items():
            with suppress(Refusal):
                attempt = rules.amended(rolled.attempt, key, rolled.names, rolled.outcomes)
                if hero is attack.attacker and could_help:
                    odds = rules.odds(attempt, rules.holding(rolled, amendment))
                    if odds and all(rules.rank(each) >= rules.rank(outcome) for each in odds):
                        deals = self._rule(hero).damage.get(outcome, "")
                        if not set(names_in(deals)) & set(rules.section.let):
                            continue  # neither the outcome nor the damage could be better
                can_pay = all(
                    rules.value(cost, rolled.names) <= hero.sheet.number(key_on(hero.sheet, name))
                    for name, cost in amendment.spend.items()
                )
                if could_help and can_pay and amendment.offered and not amendment.before:
                    yield f"/amend {key}", amendment.name

    def take_back(self, fight: Fight) -> LastAttack:
        """Put each sheet as it was before the last attack."""
        last = fight.state[LastAttack]
        for handle, stored in last.before.items():
            was = from_json(Sheet, stored)
            for part in fields(Sheet):  # a hero's sheet is shared with the party
                setattr(fight[handle].sheet, part.name, getattr(was, part.name))
        return last

    def again(self, fight: Fight, last: LastAttack, attempt: Attempt, held: Holding) -> Attack:
        """The same attack, with the hero's roll amended and any other as it fell."""
        kept = {role: _as_held(throw) for role, throw in last.throws.items()}
        return Attack(
            fight[last.attacker],
            fight[last.target],
            bonus=last.bonus,
            damage=last.damage,
            options=frozenset(last.options),
            held=kept | {last.role: (attempt, held)},
            faces={key: list(faces) for key, faces in last.faces.items()},
        )

    # Health

    def fall(self, sheet: Sheet, max_hp: int, hero: bool) -> None:
        sheet.lost = max_hp
        self._harm.settle(sheet, hero)

    def can_fall(self, sheet: Sheet) -> bool:
        tracks = self._harm.tracks(Fight(), Combatant(sheet, "", hero=True))
        return sheet.max_hp is not None or all(track.key != "hp" for track in tracks)

    def foe_lacks(self, sheet: Sheet) -> str:
        return self._harm.lack_of_hp(Fight(), Combatant(sheet, ""))

    def harm_taken(self, sheet: Sheet) -> int:
        return self._harm.taken(sheet)

    def unharmed(self, sheet: Sheet) -> Sheet:
        return self._harm.unharmed(sheet)

    def hp_from_hit_dice(self, fight: Fight, sheet: Sheet) -> None:
        return

    def health_marks(self, sheet: Sheet) -> list[str]:
        return self._harm.marks(sheet)

    def marks(self, unit: Combatant) -> list[str]:
        return [f"{blow} damage coming"] if (blow := unit.state[Blow].amount) else []

    # The course of a fight

    def between_turns(self, fight: Fight, dice: Dice, report: Report) -> None:
        self._land_waiting(fight, dice, report)
        fight_order.arrange(self._formulas, fight, dice, report)
        if fight.state[Opened].round < fight.round:
            fight.state[Opened].round = fight.round
            for unit in fight.combatants:
                unit.finished = unit.finished or not (unit.hero or self.foes_act_alone)
                if unit.up and not fight.decided:
                    own = self._harm.options_of(unit.sheet)
                    self._harm.apply(self._section.round_start, fight, unit, dice, report, {}, own)

    def enter(self, unit: Combatant) -> None:
        unit.finished = not (unit.hero or self.foes_act_alone)

    def choose_next(self, fight: Fight, unit: Combatant) -> None:
        waiting = self._yet_to_act(fight)
        if not self.foes_act_alone and unit.handle not in fight.acting:
            unit.finished = False
        elif waiting and unit not in waiting:
            names = either([each.name for each in waiting])
            raise Refusal(f"{unit.name} has acted in this round. Choose {names}.")
        if not waiting or unit is not waiting[0]:
            fight.combatants.remove(unit)
            fight.combatants.insert(fight.combatants.index(waiting[0]) if waiting else 0, unit)

    @staticmethod
    def _yet_to_act(fight: Fight) -> list[Combatant]:
        return [
            u for u in fight.combatants if u.up and not (u.finished or u.handle in fight.acting)
        ]

    def any_fight_ends(self, fight: Fight, hero: Combatant) -> None:
        self._harm.clear(hero)

    # Offers

    def hero_offers(self, fight: Fight, unit: Combatant) -> Iterator[Suggestion]:
        if not self.foes_act_alone and (foe := fight.target_of(unit)):
            line = f"/attack {fight.address(unit)} by:{fight.address(foe)}"
            yield Suggestion(line, f"{foe.name} gets a blow in")

    def offers_after(self, fight: Fight, attack: Attack) -> Iterator[Suggestion]:
        return map(Suggestion._make, attack.offers)

    def turn_offers(self, fight: Fight) -> Iterator[Suggestion]:
        if self._section.order == "choice":
            able = [unit for unit in fight.combatants if unit.up]
            others_first = sorted(able, key=lambda unit: unit.handle in fight.acting)
            for unit in (self._yet_to_act(fight) or others_first)[:3]:
                plays = "" if unit.hero else f" {PLAY_ON}"
                yield Suggestion(f"/done next:{fight.address(unit)}{plays}", f"next: {unit.name}")
        elif self._section.order == "none":
            yield Suggestion("/done", "move on")
