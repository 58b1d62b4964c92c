"""Finding each feature's `SYSTEM` in its `fight_system`, and free fights, which suit any game."""

from collections.abc import Iterator
from functools import cache

from soloterm.rules.characters.sheet import Sheet, Stat
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.features import choices_for
from soloterm.rules.fights.game_state import KEPT
from soloterm.rules.fights.report import Report, plus
from soloterm.rules.fights.state import DEFAULT, GAME, Attack, Combatant, Fight
from soloterm.rules.fights.system import FightSystem, Suggestion, combat_bonus
from soloterm.rules.names import quoted


class Free(FightSystem):
    """Fights in which you judge each hit."""

    judges_hits = False
    unread_stats = ("ac",)
    keeps: tuple[type, ...] = KEPT  # free rules take over if a game file loses its fights

    def attack(self, fight: Fight, attack: Attack, dice: Dice, report: Report) -> None:
        """Roll the sheet's `attack` dice, or a d20 and its bonus."""
        sheet = attack.attacker.sheet
        notation = sheet.text("attack", "1d20")
        bonus = attack.bonus
        if bonus is None:
            figured = "attack" not in sheet.stats and not {"bonus", "hd"}.isdisjoint(sheet.stats)
            bonus = combat_bonus(attack.attacker) if figured else 0
        rolled = parse(notation).roll(dice, f"{sheet.name}'s attack")
        report.total = rolled.total + bonus
        working = f"{rolled.working}{plus(bonus)}"
        total = "" if working == str(report.total) else f" = {report.total}"
        report.add(attack.line(f"{notation}: {working}{total}"))

    def can_attack(self, fight: Fight, unit: Combatant) -> bool:
        has_figures = not {"attack", "bonus", "hd", "damage"}.isdisjoint(unit.sheet.stats)
        return not unit.attacked and (has_figures or not unit.hero)

    def hp_from_hit_dice(self, fight: Fight, sheet: Sheet) -> None:
        if "hd" in sheet.stats:
            super().hp_from_hit_dice(fight, sheet)

    def takes_hp_of(self, family: str) -> bool:
        return True

    def late_offers(self, fight: Fight) -> Iterator[Suggestion]:
        """A hero with no figures may use another game's dice, so their attack comes second."""
        for unit in map(fight.__getitem__, fight.acting):
            yet_to_attack = unit.hero and unit.up and not unit.attacked
            target = fight.target_of(unit)
            if yet_to_attack and target and not self.can_attack(fight, unit):
                yield self.attack_offer(fight, unit, target)

    def offers_after(self, fight: Fight, attack: Attack) -> Iterator[Suggestion]:
        target = attack.target
        dice = attack.damage or attack.attacker.sheet.text("damage")
        line = f"/damage {fight.address(target)} {quoted(dice) if dice else ''}"
        yield Suggestion(line, f"if that hits, damage {target.name}")


@cache
def system_names() -> tuple[str, ...]:
    """The default, then the rest in alphabetical order. It imports none of them."""
    return (DEFAULT, *sorted(choices_for("fights")))


@cache
def system_named(name: str) -> FightSystem:
    if name.partition(":")[0] == GAME:
        return system_named(DEFAULT)
    if name not in system_names():
        raise LookupError(f"there is no fight system called {name}")
    if name == DEFAULT:
        return Free()
    module = choices_for("fights")[name].load("fight_system")
    assert module
    system: FightSystem = module.SYSTEM
    return system


def rules_of(fight: Fight) -> FightSystem:
    """The system that a fight is played by."""
    system: FightSystem = fight.game_rules or system_named(fight.system)
    return system


@cache
def systems() -> dict[str, FightSystem]:
    return {name: system_named(name) for name in system_names()}


@cache
def system_stats() -> dict[str, Stat]:
    """The keys that any system checks."""
    return {key: stat for system in systems().values() for key, stat in system.stats.items()}
