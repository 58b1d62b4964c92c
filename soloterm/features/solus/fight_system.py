"""Attacks by d20 against armour class, and the heroic mode's smaller damage."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType

from soloterm.features.solus import turning
from soloterm.rules.characters.sheet import Sheet, Stat
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Report, plus
from soloterm.rules.fights.state import Attack, Combatant, Fight
from soloterm.rules.fights.system import FightSystem, Suggestion, armour_class, combat_bonus
from soloterm.rules.names import quoted

TO_HIT = 20
BINDABLE = 2
WORST_AC = 10

HELP = """\
An attack rolls a d20, and adds the attacker's combat bonus and the target's descending AC. A \
total of 20 or more hits, and the damage dice are rolled. If a sheet gives an ascending AC as \
aac:, its descending AC is 19 minus that. Unless a sheet says otherwise, it has AC 9 and deals \
1d6.

If a sheet gives no bonus, soloterm uses its own rule. A fighter's bonus is their level. A cleric \
or a thief has two thirds of their level, and a magic-user half, rounded down. A monster's bonus \
is its Hit Dice.

# Death
A foe at 0 HP is out of the fight. A hero is unconscious from 0 down to minus their level, and \
dead below that. Gold spent on a /funeral passes to one heir as XP. soloterm allows one funeral \
for each hero.

# Spells
/cast SPELL uses up a spell on a hero's sheet until they have had a night's rest. You decide what \
the spell does.

# Turning undead
Once in a fight, a cleric may turn the undead with /repel. At level 1, 2d6 must show 7 for \
skeletons, 9 for zombies and 11 for ghouls. Wights, wraiths, mummies, spectres and vampires each \
need 2 more, and each level takes 2 off. Then 2d6 of them flee, the weakest first. Below 7 no roll \
is needed, and below 3 they are destroyed. undead:1 to undead:8 gives any other foe a place in \
that list.

# Heroic mode · /set heroic on
Damage comes off a foe's Hit Dice or a hero's HP. Each damage die is read on the table below, \
which is soloterm's own. Any modifier is first added to the highest die. After the fight each \
hero may /bind up to 2 of the HP lost in it.

| die      1 or less   2-5   6-9   10+
| damage   0           1     2     4"""


@dataclass(slots=True)
class OldSchoolSheet:
    """`bindable` is the HP that binding wounds would give back."""

    bindable: int = 0


@dataclass(slots=True)
class OldSchoolFight:
    heroic: bool = False


def heroic_damage(total: int, rolled: Iterable[int]) -> int:
    """Convert each die. A modifier goes on the highest die first."""
    faces = sorted(rolled) or [0]
    faces[-1] += total - sum(faces)
    return sum(0 if face <= 1 else 1 if face <= 5 else 2 if face <= 9 else 4 for face in faces)


def bindable(sheet: Sheet) -> int:
    return sheet.state[OldSchoolSheet].bindable


def bind(sheet: Sheet, report: Report) -> None:
    """Heroic mode: once after a fight, regain up to 2 of the HP lost in it."""
    if not bindable(sheet):
        raise Refusal(
            f"{sheet.name} has nothing to bind. Wounds are bound once after a heroic fight, "
            "for HP lost in it."
        )
    report.say(f"{sheet.name} binds their wounds")
    health.heal(Fight("old-school"), Combatant(sheet, "", hero=True), bindable(sheet), report)
    sheet.state[OldSchoolSheet].bindable = 0


def _is_heroic(fight: Fight) -> bool:
    return fight.state[OldSchoolFight].heroic


def _bonus_for(attack: Attack) -> int:
    return combat_bonus(attack.attacker) if attack.bonus is None else attack.bonus


class OldSchool(FightSystem):
    """Fights by d20 and armour class."""

    help = HELP
    stats = MappingProxyType(
        {"ac": Stat(-99, 99, replaces="aac"), "aac": Stat(-99, 99, replaces="ac")}
    )
    keeps = (OldSchoolSheet, OldSchoolFight, turning.Turner)
    has_levels = True
    any_attack_spends_the_turn = True
    sample_hero = "hp:8 ac:5 class:fighter level:1 damage:1d8"

    def attack(self, fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
        """The d20, and on a hit the damage dice."""
        attacker, target = attack.attacker, attack.target
        bonus, armour = _bonus_for(attack), armour_class(target.sheet)
        face = dice.roll(20, f"{attacker.name}'s attack")
        report.total = face + bonus + armour
        working = f"{face}{plus(bonus)} + AC {armour} = {report.total}"
        if report.total < TO_HIT:
            if report.is_read:
                report.add(attack.line(working, "miss"), "miss")
            return
        notation = attack.damage or attacker.sheet.text("damage", "1d6")
        roll = parse(notation).roll(dice, f"{attacker.name}'s damage")
        amount = self.rolled_damage(fight, roll.total, roll.kept)
        if report.is_read:
            converted = f" (heroic: {amount})" if _is_heroic(fight) else ""
            detail = f" · {notation}: {roll.working}{converted}"
            report.add(attack.line(working, "hit", detail), "hit")
        if amount:
            target.hurt_by = attacker.handle
        health.hurt(fight, target, amount, report)

    def chance(self, fight: Fight, attack: Attack) -> Fraction:
        need = TO_HIT - _bonus_for(attack) - armour_class(attack.target.sheet)
        return Fraction(sum(face >= need for face in range(1, 21)), 20)

    def rolled_damage(self, fight: Fight, total: int, faces: Iterable[int]) -> int:
        return heroic_damage(total, faces) if _is_heroic(fight) else max(0, total)

    def fall(self, sheet: Sheet, max_hp: int, hero: bool) -> None:
        """A hero goes below 0, and dies below minus their level."""
        if hero:
            beyond = sheet.lost - max_hp
            sheet.status = "dead" if beyond > sheet.number("level", 1) else "unconscious"
        else:
            super().fall(sheet, max_hp, hero)

    def hp_from_hit_dice(self, fight: Fight, sheet: Sheet) -> None:
        if _is_heroic(fight):
            sheet.max_hp = sheet.hit_dice
        else:
            super().hp_from_hit_dice(fight, sheet)

    def adjust_foe_hp(self, fight: Fight, sheet: Sheet) -> None:
        if _is_heroic(fight) and "hd" in sheet.stats:
            sheet.max_hp = sheet.hit_dice

    def prepare(self, fight: Fight, setting: Callable[[str], str]) -> None:
        fight.state[OldSchoolFight].heroic = setting("heroic") == "on"

    def any_fight_begins(self, sheet: Sheet) -> None:
        sheet.state[OldSchoolSheet].bindable = 0

    def any_fight_ends(self, fight: Fight, hero: Combatant) -> None:
        if _is_heroic(fight) and hero.sheet.status != "dead":
            lost = hero.sheet.lost - hero.lost_before
            hero.sheet.state[OldSchoolSheet].bindable = max(0, min(BINDABLE, lost))

    def cautions(self, sheet: Sheet) -> Iterator[tuple[str, str]]:
        if (armour := sheet.number("ac")) > WORST_AC:
            yield "ac", f"AC descends here; for ascending, give aac:{armour} or /set fights d20"

    def variant(self, fight: Fight) -> str:
        return "heroic" if _is_heroic(fight) else ""

    def late_offers(self, fight: Fight) -> Iterator[Suggestion]:
        for cleric in turning.ready_clerics(fight):
            yield Suggestion(f"/repel by:{quoted(cleric.name)}", f"{cleric.name} turns the undead")

    def offers_for_wounded(self, sheet: Sheet) -> Iterator[Suggestion]:
        if bindable(sheet):
            yield Suggestion(f"/bind {quoted(sheet.name)}", f"bind {sheet.name}'s wounds")

    def offers_for_dead(self, heroes: list[Sheet]) -> Iterator[Suggestion]:
        """A funeral for each of the unburied dead. The player types what it costs."""
        living = [sheet for sheet in heroes if sheet.status != "dead"]
        heir = f"heir:{quoted(living[0].name)} " if living else ""
        for sheet in heroes:
            if sheet.status == "dead" and not sheet.buried:
                line = f"/funeral {quoted(sheet.name)} {heir}gold:"
                yield Suggestion(line, f"hold {sheet.name}'s funeral")


SYSTEM = OldSchool()
