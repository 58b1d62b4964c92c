"""d20 fights: ascending armour class, six scores, advantage and death saves."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType

from soloterm.features.d20.heroes import upkeep
from soloterm.features.d20.rules import attacks, dying, numbers, shapes
from soloterm.rules.characters.sheet import Sheet, Stat
from soloterm.rules.dice.source import Dice
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Attack, Combatant, Fight
from soloterm.rules.fights.system import FightSystem, Suggestion
from soloterm.rules.names import quoted

HELP = """\
An attack is d20 + bonus against ascending AC. A natural 20 always hits and rolls the damage dice \
twice. A natural 1 always misses. Ctrl+T plays the next attack, save or turn.

| /attack g2 adv            two d20, the higher; dis for the lower
| /attack g2 damage:2d10    this once; bonus: too
| d20+dex vs 13 who:g1,g2   their saves; who:foes for all of them
| g1,g2 -3d6 fire           one roll, for several; g1 -11/2 is half
| /condition g2 restrained  counts in attacks, as below
| /temp Pip 5               temporary HP, lost first; the higher stays
| /rest                     a long rest: all HP and meters come back

# The sheet
str, dex, con, int, wis and cha are scores: 10 is +0, and each 2 is 1 more or less. A skill is \
its whole bonus, as in stealth:7, and d20+stealth reads dex for a hero who lacks it.

| key      when absent
| ac       10 + dex
| init     d20 + dex. A number is added to the d20
| bonus    proficiency for the level + the better of str and dex
| damage   weapon:1d8, or 1d6, + the better of str and dex
| attacks  1 a turn

Ours: a foe with neither str nor dex attacks at 3 + half its Hit Dice, and one with no hp rolls a \
d8 for each. The bestiary's AC is turned to ascending.

# Conditions
| invisible             attacks with advantage, and is dodging
| dodging               is attacked with disadvantage
| poisoned, prone       attacks with disadvantage
| blinded, restrained   the same, and is attacked with advantage
| incapacitated         is offered no attack
| stunned, paralysed    the same, and is attacked with advantage
| concentrating         a hit names the save to make

Petrified and unconscious count as stunned. For a prone target or a frightened attacker, \
add adv or dis yourself.

# At 0 HP
Foes fall. A hero is dying, and rolls /deathsave on each turn, and after the fight: 10 or more \
succeeds. Three successes make them stable, and three failures kill. A 1 is two failures, and a 20 \
brings them up with 1 HP, as any healing would.

Attacks on the fallen have advantage. Damage fails a save, and a natural 20 fails two. Damage past \
0 that equals their full HP kills outright.

| /stabilise Pip by:Ash   d20 + wis, or medicine:, 10 or more
| /stabilise Pip          by a spell or a kit, with no roll

These follow the System Reference Document 5.1 by Wizards of the Coast LLC (CC BY 4.0)."""


_LOWEST_USUAL_AC = 9
_LOWEST_USUAL_SCORE = 6


@dataclass(slots=True)
class ExtraAttacks:
    """How many more attacks a combatant has in the turn under way."""

    left: int = 0


class D20(FightSystem):
    """Fights by d20 against ascending AC, with death saves."""

    help = HELP
    layout = upkeep.LAYOUT
    stats = MappingProxyType(
        {"ac": Stat(-99, 99, replaces="aac"), "aac": Stat(-99, 99, replaces="ac")}
    )
    keeps = (dying.DeathSaves, ExtraAttacks, *upkeep.KEPT)
    marked_stats = (dying.TEMP, "exhaustion")
    other_keys = ("ac", "aac", "attacks", "medicine", "weapon", dying.TEMP)
    sample_hero = "class:fighter level:1"
    foe_keys = "hp: ac: bonus: damage:"
    has_advantage = True
    check_die = "d20"
    beast_caution = (
        "these are old-school figures, not those of 5e. To use your book's, /undo and add them "
        "to the line, as in hp:15 ac:13 bonus:5 damage:1d12+3"
    )
    forecast_assumes = (
        f"{FightSystem.forecast_assumes} The dying roll their saves unaided, after the fight too."
    )

    def attack(self, fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
        attacks.roll_attack(fight, attack, dice, report)
        unit = attack.attacker
        if unit.handle in fight.acting and (most := numbers.attacks_a_turn(unit.sheet)) > 1:
            extra = unit.state[ExtraAttacks]
            extra.left = max(0, (extra.left if unit.attacked else most) - 1)

    def can_attack(self, fight: Fight, unit: Combatant) -> bool:
        has_one = not unit.attacked or unit.state[ExtraAttacks].left > 0
        return has_one and not attacks.held(unit.sheet, *attacks.CANNOT_ATTACK)

    def end_turn(self, fight: Fight, unit: Combatant, report: Report) -> None:
        if unit.attacked:
            unit.state[ExtraAttacks].left = 0

    def chance(self, fight: Fight, attack: Attack) -> Fraction:
        return attacks.hit_chance(attack)

    def attack_note(self, fight: Fight, attack: Attack) -> str:
        return attacks.describe_attack(attack)

    def menace(self, unit: Combatant) -> int:
        return numbers.attack_bonus(unit)

    def exposure(self, unit: Combatant) -> int:
        return -numbers.armour_class(unit.sheet)

    def play_turn(self, fight: Fight, dice: Dice, report: Report) -> None:
        unit = fight.active
        if unit and dying.is_dying(unit.sheet) and not unit.attacked:
            dying.death_save(unit.sheet, dice, report)
        for unit in map(fight.__getitem__, fight.acting):
            most = numbers.attacks_a_turn(unit.sheet)
            for _ in range(unit.state[ExtraAttacks].left if unit.attacked else most):
                if unit.up and (enemies := fight.standing(not unit.hero)):
                    target = fight.weakest_foe() if unit.hero else dice.pick(enemies)
                    unit.sheet.conditions, target.sheet.conditions = [], []  # as a forecast says
                    attacks.roll_attack(fight, Attack(unit, target), dice, report)

    def play_aftermath(self, fight: Fight, dice: Dice, report: Report) -> None:
        for hero in fight.side(hero=True):
            if dying.is_dying(hero.sheet):
                while dying.is_dying(hero.sheet):
                    dying.death_save(hero.sheet, dice, report)
                if hero.up:
                    hero.sheet.status = "unconscious"  # one who wakes afterwards still fell

    def soak(self, sheet: Sheet, amount: int) -> int:
        """Take the damage from temporary HP, and return how much of it they covered."""
        spent = min(amount, dying.temporary_hp(sheet))
        if spent:
            dying.set_temporary_hp(sheet, dying.temporary_hp(sheet) - spent)
        return spent

    def fall(self, sheet: Sheet, max_hp: int, hero: bool) -> None:
        if hero:
            dying.fall(sheet, max_hp)
        else:
            super().fall(sheet, max_hp, hero)

    def is_dying(self, sheet: Sheet) -> bool:
        return dying.is_dying(sheet)

    def hp_from_hit_dice(self, fight: Fight, sheet: Sheet) -> None:
        sheet.hp_dice = f"{sheet.hit_dice}d8{sheet.hit_dice_modifier}"

    def adapt_beast(self, sheet: Sheet) -> None:
        """The bestiary's AC descends, and a yoma's bonus is meant for 2d10."""
        sheet.stats["ac"] = 19 - sheet.number("ac", 9)
        sheet.stats.pop("bonus", None)

    def initiative(self, sheet: Sheet) -> str:
        """A number is a modifier here, as on a printed sheet."""
        given = sheet.stats.get("init", numbers.modifier(sheet, "dex"))
        return given if isinstance(given, str) else numbers.with_modifier("1d20", given)

    def cautions(self, sheet: Sheet) -> Iterator[tuple[str, str]]:
        if (armour := sheet.number("ac", 10)) < _LOWEST_USUAL_AC:
            yield "ac", f"AC ascends here; a descending {armour} is ac:{19 - armour}"
        for key in shapes.SCORES:
            if (score := sheet.number(key, 10)) < _LOWEST_USUAL_SCORE:
                yield key, f"{key} {score} is a score, worth {numbers.modifier(sheet, key)}"
        if "attack" in sheet.stats and "bonus" not in sheet.stats:
            yield "attack", "d20 fights read bonus:, not attack:"
        if "weapon" in sheet.stats and not ("damage" in sheet.stats or numbers.weapon_dice(sheet)):
            yield "weapon", f"weapon: is not dice, so it counts as {numbers.PLAIN_WEAPON}"

    def health_marks(self, sheet: Sheet) -> list[str]:
        marks = [dying.saves_in_words(sheet)] if sheet.status == "unconscious" else []
        if temporary := dying.temporary_hp(sheet):
            marks.append(f"+{temporary} temp")
        return marks

    def hero_offers(self, fight: Fight, unit: Combatant) -> Iterator[Suggestion]:
        for other in fight.side(hero=True):
            if dying.is_dying(other.sheet) and not unit.attacked:
                line = f"/stabilise {fight.address(other)} by:{fight.address(unit)}"
                yield Suggestion(line, f"{unit.name} tends {other.name}")

    def offers_for_fallen(self, sheet: Sheet) -> Iterator[Suggestion]:
        if dying.is_dying(sheet):
            yield Suggestion(f"/deathsave {quoted(sheet.name)}", f"{sheet.name}'s death save")


SYSTEM = D20()
