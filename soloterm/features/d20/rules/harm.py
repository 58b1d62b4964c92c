"""Damage by its type, and all that follows from taking it."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import dying, effects, monsters, wild_shape
from soloterm.features.d20.rules.effects import CONCENTRATING, held, listed, trait
from soloterm.features.d20.rules.kept import BeastShape, Held, Lasting, Turn, Uses
from soloterm.features.d20.rules.rolls import D20Test
from soloterm.features.d20.shapes import DAMAGE_TYPES, Effect
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.source import Dice
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight

WEAPON_KINDS = ("magical", "silvered", "adamantine")
DEFENCES = ("resist", "immune", "vulnerable")
_QUALIFIERS = {f"non{kind}" for kind in WEAPON_KINDS}
_LEAST_CONCENTRATION_DC = 10
_ENDURANCE = "relentless_endurance"


class Part(NamedTuple):
    """Damage of one type."""

    amount: int
    type: str = ""


def is_understood(entry: str) -> bool:
    """Whether an entry of `resist:` is a damage type, with nothing after it but qualifiers."""
    kind, *more = entry.split()
    return kind in (*DAMAGE_TYPES, "all") and _QUALIFIERS.issuperset(more)


def _covers(sheet: Sheet, key: str, kind: str, properties: Collection[str]) -> bool:
    if key not in sheet.stats:
        return False
    passing = {f"non{each}" for each in properties} | {"nonmagical" * ("spell" in properties)}
    entries = (entry.split() for entry in listed(sheet, key) if is_understood(entry))
    return any(first in (kind, "all") and passing.isdisjoint(more) for first, *more in entries)


def _resists(sheet: Sheet, kind: str, properties: Collection[str]) -> bool:
    if _covers(sheet, "resist", kind, properties) or held(sheet, "petrified"):
        return True
    if not kind or not (sheet.conditions or "race" in sheet.stats):
        return False
    by_effect = any(kind in effect.resists for effect in effects.effects_on(sheet))
    return by_effect or kind in Figures(sheet).resistances


def _after_defences(
    sheet: Sheet, parts: Iterable[Part], properties: Collection[str], report: Report
) -> list[Part]:
    """The damage of each type that gets through. Resistance comes before vulnerability."""
    totals: dict[str, int] = {}
    for amount, kind in parts:
        totals[kind] = totals.get(kind, 0) + amount
    taken = []
    for kind, rolled in totals.items():
        amount, causes = max(0, rolled), []
        if _covers(sheet, "immune", kind, properties):
            amount, causes = 0, ["is immune to"]
        else:
            if _resists(sheet, kind, properties):
                amount, causes = amount // 2, ["resists"]
            if _covers(sheet, "vulnerable", kind, properties):
                amount, causes = amount * 2, [*causes, "is vulnerable to"]
        if causes and rolled > 0:
            report.say(
                f"{sheet.name} {' and '.join(causes)} {kind or 'damage'}: {rolled} → {amount}"
            )
        taken.append(Part(amount, kind))
    return taken


def deal(
    fight: Fight,
    unit: Combatant,
    parts: Sequence[Part],
    dice: Dice,
    report: Report,
    properties: Collection[str] = (),
    critical: bool = False,
) -> int:
    """Deal the damage of one blow, and return how much was taken."""
    sheet = unit.sheet
    taken = [part for part in _after_defences(sheet, parts, properties, report) if part.amount]
    amount, kinds = sum(part.amount for part in taken), {part.type for part in taken}
    _mention_unread_defences(fight, unit, parts, report)
    _take(fight, unit, amount, kinds, dice, report, critical)
    return amount


def _take(
    fight: Fight,
    unit: Combatant,
    amount: int,
    kinds: set[str],
    dice: Dice,
    report: Report,
    critical: bool = False,
) -> None:
    sheet, was_up = unit.sheet, unit.up
    if critical and sheet.status == "unconscious" and amount > dying.temporary_hp(sheet):
        sheet.state[dying.DeathSaves].failures += 1  # the damage fails a second
    conditions, was_a_beast = sheet.conditions, effects.beast_of(sheet)
    health.hurt(fight, unit, amount, report)
    if was_a_beast and not effects.beast_of(sheet):
        conditions = [each for each in conditions if each.name != effects.SHAPED]
        report.say(f"{unit.name} is back in their own shape")
    if was_up and sheet.status == "unconscious" and Figures(sheet).left(_ENDURANCE):
        Figures(sheet).spend(_ENDURANCE)
        sheet.conditions, unit.fell_in = conditions, 0
        _stay_up(sheet, f"{unit.name} stays up with 1 HP, by Relentless Endurance", report)
    if not amount:
        return
    if not unit.hero and was_up:
        _monster_is_hurt(fight, unit, amount, kinds, critical, dice, report)
    for holding in effects.holdings(sheet):
        if holding.effect.damage_ends and sheet.hp != 0:
            effects.lift_with_its_like(sheet, holding, report)
    if unit.up and held(sheet, CONCENTRATING):
        sheet.state[Lasting].concentration_saves.append(max(_LEAST_CONCENTRATION_DC, amount // 2))
        if not (unit.hero and report.is_read):
            keep_concentrating(fight, sheet, dice, report)
        elif not fight.live:
            report.say(owed_save(sheet))
    effects.follow_up(fight, report)


def _mention_unread_defences(
    fight: Fight, unit: Combatant, parts: Sequence[Part], report: Report
) -> None:
    """Point out a defence that was not applied, as its words or the damage's type are unknown."""
    sheet = unit.sheet
    for key in DEFENCES if report.is_read else ():
        entries = [each for each in listed(sheet, key) if not monsters.is_a_condition(each)]
        if any(not part.type for part in parts):
            entries = [each for each in entries if each != "all"]
            advice = "This damage has no type, so it counts in full"
        else:
            entries = [each for each in entries if not is_understood(each)]
            advice = "Rule on that yourself"
        if entries and monsters.is_first_time(fight, unit, f"{key} {advice}"):
            report.say(f"Note: {unit.name} has {key}: {', '.join(entries)}. {advice}.")


def _monster_is_hurt(
    fight: Fight,
    unit: Combatant,
    amount: int,
    kinds: set[str],
    critical: bool,
    dice: Dice,
    report: Report,
) -> None:
    sheet, turn = unit.sheet, unit.state[Turn]
    regeneration = trait(sheet, "Regeneration")
    if regeneration and not turn.burnt and not kinds.isdisjoint(regeneration.types):
        turn.burnt = True
        if unit.up:
            report.say(f"{unit.name} will not regenerate on its next turn")
    if unit.up:
        monsters.show_traits(fight, unit, "hurt", report)
        return
    relentless, counts = trait(sheet, "Relentless"), unit.state[Uses].counts
    if relentless and amount <= relentless.amount and relentless.name not in counts:
        counts[relentless.name] = 1
        _stay_up(sheet, f"{unit.name} is relentless, and stays up with 1 HP", report)
    elif trait(sheet, "Undead Fortitude") and not critical and "radiant" not in kinds:
        subject = f"{unit.name}'s Undead Fortitude"
        if D20Test(sheet, "con").roll(dice, report, 5 + amount, subject):
            _stay_up(sheet, f"{unit.name} stays up with 1 HP", report)
    elif monsters.rises_again(sheet) and not turn.burnt:
        if not held(sheet, "unconscious"):
            health.afflict(sheet, "unconscious", None)
        sheet.status = "up"
        report.say(f"{unit.name} will rise on its turn, unless acid or fire hurts it first")
    if not unit.up:
        monsters.show_traits(fight, unit, "death", report)


def _stay_up(sheet: Sheet, words: str, report: Report) -> None:
    sheet.status, sheet.lost = "up", (sheet.max_hp or 1) - 1
    report.say(words)


def owed_save(sheet: Sheet) -> str:
    """What a hurt caster has to roll."""
    spell = effects.concentration(sheet)
    needed = sheet.state[Lasting].concentration_saves[0]
    on = f" on {spell.name}" if spell else ""
    return f"{sheet.name} needs a con save of {needed} to keep concentrating{on}"


def concentration_save(sheet: Sheet) -> D20Test:
    return D20Test(sheet, "con", helps=["War Caster"] * effects.has(sheet, "War Caster"))


def keep_concentrating(
    fight: Fight, sheet: Sheet, dice: Dice, report: Report, edges: Collection[str] = ()
) -> None:
    """Roll each save that is owed, until one fails."""
    lasting = sheet.state[Lasting]
    owed, lasting.concentration_saves = lasting.concentration_saves, []
    for dc in owed:
        save = concentration_save(sheet)
        save.advantage, save.disadvantage = "adv" in edges, "dis" in edges
        if not save.roll(dice, report, dc, f"{sheet.name}'s save to concentrate"):
            if effects.concentration(sheet) is None:
                report.say(f"{sheet.name} is no longer concentrating")
            effects.stop_concentrating(fight, sheet, report)
            return


def heal(fight: Fight, unit: Combatant, amount: int, report: Report) -> None:
    """Give HP back. A hero who comes round in a fight lies prone until their turn."""
    if effects.beast_of(unit.sheet):
        healed = min(amount, wild_shape.lost(unit.sheet))
        unit.sheet.state[BeastShape].hp += healed
        report.say(f"{unit.name} recovers {healed} · {wild_shape.standing(unit.sheet)}")
        return
    had_fallen = unit.sheet.status == "unconscious"
    health.heal(fight, unit, amount, report)
    if had_fallen and unit.up and fight.live and unit.handle not in fight.acting:
        effects.put(fight, unit, Held(Effect("prone")), report)


class TypedHarm:
    """What /damage and /heal go through. `armour:` comes off the damage, in place of defences."""

    def armour(self, fight: Fight, unit: Combatant, options: Collection[str]) -> int:
        return 0

    def hurt(
        self,
        fight: Fight,
        unit: Combatant,
        amount: int,
        dice: Dice,
        report: Report,
        options: Collection[str] = (),
        armour: int | None = None,
    ) -> None:
        if armour is not None:
            _take(fight, unit, max(0, amount - armour), set(), dice, report)
        else:
            kind = next((each for each in options if each in DAMAGE_TYPES), "")
            deal(fight, unit, [Part(amount, kind)], dice, report, options)

    def heal(
        self, fight: Fight, unit: Combatant, amount: int, report: Report, options: Collection[str]
    ) -> None:
        heal(fight, unit, amount, report)
