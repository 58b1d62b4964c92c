"""d20 fights, as the turn tracker sees them. The rules themselves are in `rules/`."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from types import MappingProxyType

from soloterm.features.d20 import shapes
from soloterm.features.d20.heroes import upkeep
from soloterm.features.d20.heroes.features import weapon_dice, with_modifier
from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import (
    abilities,
    acting,
    attacks,
    choosing,
    dying,
    effects,
    harm,
    kept,
    monsters,
    offers,
    outcomes,
    reactions,
    turn_steps,
    wild_shape,
    wording,
)
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.rules.rolls import D20Test
from soloterm.rules.characters.sheet import OwnState, Sheet, Stat
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Attack, Combatant, Fight
from soloterm.rules.fights.system import FightSystem, Suggestion

HELP = """\
An attack is d20 + bonus against ascending AC. A natural 20 always hits and rolls the damage dice \
twice. A natural 1 always misses. Ctrl+T plays the next attack, save or turn. See also /help \
spells and /help monsters.

| /foe 3 goblins, a wolf    with their stat blocks
| /attack g2 with:longbow   a named attack; adv or dis may follow
| Pip shoots g2             with the first ranged weapon
| /attack g2 and smite      spends the slot only on a hit
| /attack g2 damage:2d10    this once; bonus: too
| /cast burning hands g1,g2 spends the slot, and rolls it all
| /act second wind          any other action: dodge, shove, a potion
| /damage g1 8 fire         with resistance, immunity, vulnerability
| /condition g2 restrained  counts in rolls, as below
| /temp Pip 5               temporary HP, lost first; the higher stays

soloterm does not track distances. It assumes that a melee attack is made from within 5 feet, and \
that an ally who can act stands beside the target. Add far or alone to an attack where that is \
not so.

# The sheet
A hero's numbers come from their class, scores and gear (see /help classes). Any number that you \
type replaces soloterm's own.

| key      with no class or gear
| ac       10 + dex
| init     d20 + dex. A number is added to the d20
| bonus    proficiency for the level + the better of str and dex
| damage   weapon:1d8, or 1d6, + the better of str and dex
| attacks  1 a turn
| crit     20; crit:19 makes a 19 a critical hit too
| resist, immune, vulnerable   none; immune:fire,poisoned

By soloterm's own rule, a foe with neither str nor dex has an attack bonus of 3 + half its Hit \
Dice. A foe with hd and no hp rolls a d8 for each Hit Die.

# Conditions
| invisible             attacks with advantage, and is hard to hit
| dodging               is hard to hit; dex saves have advantage
| poisoned, frightened  attacks and checks have disadvantage
| surprised             loses its first turn; set it before /fight
| prone                 attacks badly; easy to hit from close by only
| blinded, restrained   attacks badly, and is easy to hit
| incapacitated         takes no action, and loses concentration
| stunned, petrified    the same; easy to hit; fails str and dex saves
| paralyzed, unconscious   the same, and a melee hit is critical
| concentrating         damage calls for a con save

# At 0 HP
A foe at 0 HP is out of the fight. A hero is dying, and rolls /deathsave on each turn and after \
the fight. A roll of 10 or more succeeds. Three successes make them stable, and three failures \
kill. A 1 is two failures, and a 20 brings them up with 1 HP, as any healing would.

A melee attack on a dying hero has advantage. Any damage counts as one failed save, or as two on \
a natural 20. A hero dies at once if the damage left over after 0 HP is at least their maximum \
HP.

| /stabilise Pip by:Ash   d20 + wis, or medicine:, 10 or more
| /stabilise Pip          by a spell or a kit, with no roll

These follow the System Reference Document 5.1 by Wizards of the Coast LLC (CC BY 4.0)."""


_LOWEST_USUAL_AC = 9
_LOWEST_USUAL_SCORE = 6


def _use_of(fight: Fight, attack: Attack) -> Use:
    """What a plain attack comes to: a foe's next planned attack, or else the usual one."""
    use = choosing.usual_attack(fight, attack.attacker)
    use.action = abilities.overruled(use.action, attack.bonus, attack.damage)
    use.targets, use.advantage, use.disadvantage = (
        [attack.target],
        attack.advantage,
        attack.disadvantage,
    )
    return use


class D20(FightSystem):
    """Fights by d20 against ascending AC, with spells, stat blocks and death saves."""

    help = HELP
    layout = upkeep.LAYOUT
    stats = MappingProxyType(
        {"ac": Stat(-99, 99, replaces="aac"), "aac": Stat(-99, 99, replaces="ac")}
    )
    keeps = (dying.DeathSaves, *kept.KEPT, *upkeep.KEPT)
    marked_stats = (dying.TEMP, "exhaustion")
    other_keys = (
        *harm.DEFENCES,
        "crit",
        "cr",
        "type",
        "dc",
        "ac",
        "aac",
        "attacks",
        "medicine",
        "weapon",
        dying.TEMP,
    )
    sample_hero = "class:fighter level:1"
    foe_keys = "hp: ac: bonus: damage:"
    has_advantage = True
    option_verbs = MappingProxyType(
        dict.fromkeys(("shoot", "shoot at", "fire at", "fire on"), "ranged")
    )
    option_words = MappingProxyType({"ranged": "ranged"})
    check_die = "d20"
    beast_caution = (
        "these are old-school figures, not those of 5e. To use your book's, /undo and /import its "
        "stat block, or add them to the line, as in hp:15 ac:13 bonus:5 damage:1d12+3"
    )
    harm_rules = harm.TypedHarm()
    harm_options = (*shapes.DAMAGE_TYPES, *harm.WEAPON_KINDS)
    kinds_open_reasons = True
    logs_by_hand = True
    move_meanings = MappingProxyType(
        {
            "cover": "it shoots from shelter, or else dodges.",
            "regroup": "it falls back, and shoots or else dodges.",
            "call-help": "it shouts as it fights. Ask the oracle whether any comes, and when.",
            "trick": "it fights with whatever it has up its sleeve.",
            "hold": "it bars the way, and strikes whoever comes close.",
            "protect": "it heals one, or strikes at whoever threatens one.",
        }
    )
    forecast_assumes = (
        "Foes follow their tactics, use all their actions, and may flee. Heroes attack the weakest "
        "foe with their usual weapon or best cantrip. The dying roll their saves unaided, after "
        "the fight too."
    )
    forecast_turn_cost = 10
    forecast_ignores = "Heroes never flee or heal, and spend no slots or limited features."

    def attack(self, fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
        turn_steps.settle_what_waits(fight, dice, report)
        acting.perform(fight, _use_of(fight, attack), dice, report)

    def can_attack(self, fight: Fight, unit: Combatant) -> bool:
        if unit.state[kept.Turn].is_planned:
            return effects.is_able(unit.sheet) and choosing.next_use(fight, unit) is not None
        return abilities.has_action(unit)

    def attack_names(self, fight: Fight) -> list[str]:
        every = (each for unit in fight.combatants for each in abilities.actions_of(unit))
        return [*{each.name: None for each in every if each.attack and each.name}]

    def has_a_choice(self, fight: Fight, unit: Combatant) -> bool:
        if unit.hero:
            first = offers.for_a_hero(fight, unit)[:1]
            is_plain = all(each.line.startswith("/attack") for each in first)
            return offers.is_a_caster(unit) or not is_plain or bool(outcomes.bonds(unit))
        use = choosing.next_use(fight, unit)
        return use is not None and not (use.action.attack and not use.spell)

    def opening_offer(self, fight: Fight, unit: Combatant) -> Suggestion | None:
        """A spell begins its caster's turn, once those before them have nothing left to do."""
        if any(self.can_attack(fight, fight[handle]) for handle in fight.acting):
            return None
        if any(dying.is_dying(hero.sheet) for hero in fight.side(hero=True)):
            return None
        first = next(iter(offers.for_a_hero(fight, unit)), None)
        return first if first and first.line.startswith("/cast") else None

    def hindrance(self, unit: Combatant) -> str:
        if held := effects.held(unit.sheet, *effects.CANNOT_ACT):
            return f"is {held[0]}, and cannot act"
        return "is turned, and keeps away" if effects.held(unit.sheet, "turned") else ""

    def is_an_attack(self, move: str) -> bool:
        return move not in choosing.NO_ATTACK

    def plan_turn(self, fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
        turn_steps.plan_turn(fight, unit, dice, report)

    def chance(self, fight: Fight, attack: Attack) -> Fraction:
        return attacks.hit_chance(fight, _use_of(fight, attack), attack.target)

    def attack_note(self, fight: Fight, attack: Attack) -> str:
        return attacks.describe_attack(fight, _use_of(fight, attack), attack.target)

    def armour_class(self, sheet: Sheet) -> int:
        return effects.armour_class(sheet)

    def menace(self, unit: Combatant) -> int:
        return max((each.bonus or 0 for each in abilities.attacks_of(unit)), default=0)

    def exposure(self, unit: Combatant) -> int:
        return -effects.armour_class(unit.sheet)

    def play_turn(self, fight: Fight, dice: Dice, report: Report) -> None:
        turn_steps.play_turn(fight, dice, report)

    def begin_turn(self, fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
        turn_steps.begin_turn(fight, unit, dice, report)

    def finish_turn(self, fight: Fight, unit: Combatant, dice: Dice, report: Report) -> None:
        turn_steps.finish_turn(fight, unit, dice, report)

    def follow_up(self, fight: Fight, report: Report) -> None:
        effects.follow_up(fight, report)

    def any_fight_ends(self, fight: Fight, hero: Combatant) -> None:
        effects.end_with_the_fight(fight, hero.sheet)

    def is_waiting(self, fight: Fight) -> bool:
        return fight.live and bool(reactions.waiting_hit(fight) or offers.owing(fight))

    def refuse_if_waiting(self, fight: Fight, ending: bool = False) -> None:
        if ending and reactions.waiting_hit(fight):
            raise Refusal(
                f"{offers.awaited(fight)}. Answer it first, or /act {offers.TAKE_THE_HIT}."
            )

    def awaited(self, fight: Fight) -> str:
        return offers.awaited(fight) or super().awaited(fight)

    def answers(self, fight: Fight) -> Iterator[Suggestion]:
        return offers.answers(fight)

    def unharmed(self, sheet: Sheet) -> Sheet:
        stored = {k: v for k, v in sheet.state.items() if k not in (kept.Lasting, "Lasting")}
        return replace(sheet, state=OwnState(stored))

    def abilities(self, sheet: Sheet) -> list[str]:
        monster = sheet.state[kept.StatBlock].monster
        return wording.abilities(monster) if monster else []

    def play_aftermath(self, fight: Fight, dice: Dice, report: Report) -> None:
        for hero in fight.side(hero=True):
            if dying.is_dying(hero.sheet):
                while dying.is_dying(hero.sheet):
                    dying.death_save(hero.sheet, dice, report)
                if hero.up:
                    hero.sheet.status = "unconscious"  # one who wakes afterwards still fell

    def soak(self, sheet: Sheet, amount: int) -> int:
        """Take the damage from temporary HP and a beast's shape, and return what they covered."""
        spent = min(amount, dying.temporary_hp(sheet))
        if spent:
            dying.set_temporary_hp(sheet, dying.temporary_hp(sheet) - spent)
        return spent + wild_shape.soak(sheet, amount - spent)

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
        if isinstance(written := sheet.stats.get("init"), str):
            return written
        helps = ["Feral Instinct"] * effects.has(sheet, "Feral Instinct")
        die = D20Test(sheet, "dex", "check", 0, helps=helps).notation()
        return with_modifier(die if die[0] == "2" else f"1{die}", Figures(sheet).initiative)

    def cautions(self, sheet: Sheet) -> Iterator[tuple[str, str]]:
        if not sheet.state[kept.StatBlock].monster:
            yield from _cautions_about_figures(sheet)
        for key in harm.DEFENCES:
            for entry in effects.listed(sheet, key):
                if not (
                    harm.is_understood(entry)
                    or (key == "immune" and monsters.is_a_condition(entry))
                ):
                    yield key, f"{key}: “{entry}” is no type of damage, so it is yours to rule"

    def foe_lacks(self, sheet: Sheet) -> str:
        if not (keys := monsters.guessed_keys(sheet)):
            return ""
        return (
            f"{sheet.name} has no stat block, so soloterm guesses its {', '.join(keys)}. To give "
            f"the real figures, add {' '.join(f'{key}:' for key in keys)}"
        )

    def foe_marks(self, sheet: Sheet) -> list[str]:
        keys = monsters.guessed_keys(sheet)
        return [f"guessed {', '.join(keys)}"] if keys else []

    def health_marks(self, sheet: Sheet) -> list[str]:
        marks = [dying.saves_in_words(sheet)] if sheet.status == "unconscious" else []
        if shape := wild_shape.standing(sheet):
            marks.append(shape)
        if temporary := dying.temporary_hp(sheet):
            marks.append(f"+{temporary} temp")
        return marks

    def attack_offer(self, fight: Fight, unit: Combatant, target: Combatant) -> Suggestion:
        own = offers.for_a_hero(fight, unit)[:1] if unit.hero else [offers.for_a_foe(fight, unit)]
        return next(filter(None, own), None) or super().attack_offer(fight, unit, target)

    def hero_offers(self, fight: Fight, unit: Combatant) -> Iterator[Suggestion]:
        yield from offers.for_a_hero(fight, unit)[self.can_attack(fight, unit) :]
        for other in fight.side(hero=True):
            if dying.is_dying(other.sheet) and not unit.attacked and effects.is_able(unit.sheet):
                line = f"/stabilise {fight.address(other)} by:{fight.address(unit)}"
                yield Suggestion(line, f"{unit.name} tends {other.name}")

    def late_offers(self, fight: Fight) -> Iterator[Suggestion]:
        for unit in map(fight.__getitem__, fight.acting):
            yield from (offers.late_for_a_hero if unit.hero else offers.late_for_a_foe)(fight, unit)
            yield from offers.lingering(fight, unit)

    def offers_for_fallen(self, fight: Fight, sheet: Sheet) -> Iterator[Suggestion]:
        return offers.for_the_dying(fight, sheet)


def _cautions_about_figures(sheet: Sheet) -> Iterator[tuple[str, str]]:
    figures = Figures(sheet)
    if (armour := sheet.number("ac", 10)) < _LOWEST_USUAL_AC:
        yield "ac", f"AC ascends here; a descending {armour} is ac:{19 - armour}"
    for key in shapes.SCORES:
        if (score := sheet.number(key, 10)) < _LOWEST_USUAL_SCORE:
            yield key, f"{key} {score} is a score, worth {figures.modifier(key)}"
    if "attack" in sheet.stats and "bonus" not in sheet.stats:
        yield "attack", "d20 fights read bonus:, not attack:"
    weapon = sheet.text("weapon")
    if weapon and not ("damage" in sheet.stats or weapon_dice(sheet) or figures.recognise(weapon)):
        yield "weapon", "weapon: is neither dice nor a known weapon, so it counts as 1d6"


SYSTEM = D20()
