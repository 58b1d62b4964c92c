"""Finding each feature's `SYSTEM` in its `fight_system`, and free fights, which suit any game."""

from collections.abc import Iterator
from functools import cache
from types import MappingProxyType

from soloterm.rules.characters.sheet import Sheet, Stat
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.features import choices_for
from soloterm.rules.fights.game_state import KEPT
from soloterm.rules.fights.report import Report, plus
from soloterm.rules.fights.state import DEFAULT, GAME, Attack, Combatant, Fight
from soloterm.rules.fights.system import FightSystem, Suggestion, combat_bonus
from soloterm.rules.names import quoted

HIT_ON = "hit-on"
"""The key of the total that hits someone in a free fight."""
_USUAL_HIT_ON = 11


def _total_to_hit(attack: Attack) -> int | None:
    """What the attack needs, or None if neither side has `hit-on` and so the player judges."""
    if any(HIT_ON in unit.sheet.stats for unit in (attack.attacker, attack.target)):
        return attack.target.sheet.number(HIT_ON, _USUAL_HIT_ON)
    return None


def _damage_of(attack: Attack) -> str:
    return attack.damage or attack.attacker.sheet.text("damage")


class Free(FightSystem):
    """Fights in which you judge each hit, unless a sheet says what total hits."""

    judges_hits = False
    stats = MappingProxyType({HIT_ON: Stat(0, 999)})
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
        working, need = f"{notation}: {working}{total}", _total_to_hit(attack)
        if need is None:
            report.add(attack.line(working))
        elif report.total < need:
            report.add(attack.line(f"{working} vs {need}", "miss"), "miss")
        else:
            harm = _damage_of(attack) or "1d6"
            dealt = parse(harm).roll(dice, "the damage")
            report.add(
                attack.line(f"{working} vs {need}", "hit", f" · {harm}: {dealt.working}"), "hit"
            )
            attack.harm = max(0, dealt.total)

    def can_attack(self, fight: Fight, unit: Combatant) -> bool:
        has_figures = not {"attack", "bonus", "hd", "damage", HIT_ON}.isdisjoint(unit.sheet.stats)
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
        if _total_to_hit(attack) is not None:
            return
        target, dice = attack.target, _damage_of(attack)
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
