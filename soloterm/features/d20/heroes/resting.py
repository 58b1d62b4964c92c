"""What a short or a long rest gives back to one hero. Each function says so in short phrases."""

import re
from collections.abc import Iterable

from soloterm.features.d20.heroes.figures import EXHAUSTION, HIT_DICE, Figures
from soloterm.features.d20.heroes.upkeep import LAYOUT, complete
from soloterm.rules.characters import upkeep
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.source import Dice
from soloterm.rules.fights.report import plus

_PLAIN_HIT_DIE = 8
_HIGHEST_RECOVERED_SLOT = 5
_SORCEROUS_RESTORATION = 4


def hit_die(figures: Figures) -> int:
    """The sides of a hero's hit die. A hero with no class has `hitdie`, or else a d8."""
    usual = figures.hero_class.hit_die if figures.hero_class else _PLAIN_HIT_DIE
    written = figures.sheet.text("hitdie").rpartition("d")[2]
    return int(written) if written.isdecimal() and 1 < int(written) <= 100 else usual


def _give_back(sheet: Sheet, key: str, amount: int | None = None) -> list[str]:
    """Add to a meter, or with no amount fill it."""
    if key not in sheet.meters or sheet.number(key) >= (most := sheet.meters[key].most):
        return []
    sheet.stats[key] = most if amount is None else min(most, sheet.number(key) + amount)
    name = re.sub(r"^slots([1-9])$", r"level \1 slots", key).replace("_", " ")
    return [f"{name} {sheet.stats[key]}/{most}"]


def long_rest(sheet: Sheet) -> list[str]:
    complete(sheet)
    said = []
    if level := sheet.number(EXHAUSTION):
        upkeep.write(sheet, LAYOUT, {EXHAUSTION: str(level - 1)}, {})
        said.append(f"exhaustion {level - 1}" if level > 1 else "no longer exhausted")
    sheet.lost = 0
    for key, bounds in sheet.meters.items():
        if key != EXHAUSTION:
            said += _give_back(sheet, key, max(1, bounds.most // 2) if key == HIT_DICE else None)
    return said


def wants_a_hit_die(sheet: Sheet, more: int | None) -> bool:
    """Whether to spend one: the player asks for `more`, or else its average is not wasted."""
    figures = Figures(sheet)
    if not (sheet.lost and sheet.max_hp and figures.left(HIT_DICE)):
        return False
    average = hit_die(figures) // 2 + figures.modifier("con")
    return bool(more) if more is not None else sheet.lost >= min(average, sheet.max_hp // 2)


def song_of_rest(resting: Iterable[Sheet]) -> int:
    """The sides of the best Song of Rest among those who rest, or 0."""
    awake = (Figures(sheet) for sheet in resting if sheet.status == "up")
    bards = [figures.level for figures in awake if figures.has("Song of Rest")]
    return 6 + 2 * sum(max(bards) >= at for at in (9, 13, 17)) if bards else 0


def _spend_hit_dice(sheet: Sheet, dice: Dice, asked: int | None, song: int) -> list[str]:
    figures, before = Figures(sheet), sheet.lost
    sides, con = hit_die(figures), figures.modifier("con")
    rolls: list[str] = []
    while wants_a_hit_die(sheet, None if asked is None else asked - len(rolls)):
        figures.spend(HIT_DICE)
        face = dice.roll(sides, f"{sheet.name}'s hit die")
        sheet.lost = max(0, sheet.lost - max(0, face + con))
        rolls.append(f"{face}{plus(con)}")
    if not rolls:
        is_out = sheet.lost and not figures.left(HIT_DICE) and asked != 0
        to_add = f"has no hit dice: add {HIT_DICE}:{figures.level}/{figures.level} with /hero"
        has_none = "no hit dice left" if HIT_DICE in sheet.stats else to_add
        is_saving = sheet.lost and asked is None
        return [has_none] if is_out else ["spends no hit die on so little"] if is_saving else []
    if song and sheet.lost:
        face = dice.roll(song, "the Song of Rest")
        sheet.lost = max(0, sheet.lost - face)
        rolls.append(f"{face} for the song")
    regained = f"regains {before - sheet.lost} (d{sides}: {', '.join(rolls)})"
    return [regained, f"hit dice left: {figures.left(HIT_DICE)}"]


def _recover_slots(sheet: Sheet, wanted: bool | None) -> list[str]:
    """Arcane or Natural Recovery. It takes the highest slots that fit."""
    figures = Figures(sheet)
    feature = figures.features.get("arcane recovery") or figures.features.get("natural recovery")
    if feature is None or wanted is False or not figures.left(feature.key):
        return []
    levels, regained = (figures.level + 1) // 2, {}
    for level in range(_HIGHEST_RECOVERED_SLOT, 0, -1):
        key = figures.slot_key(level)
        spent = sheet.meters[key].most - sheet.number(key) if key in sheet.meters else 0
        if count := min(spent, levels // level):
            regained[key], levels = count, levels - count * level
    if not regained:
        return []
    if levels and not wanted:
        return [f"keeps {feature.name}, which recover:yes would use"]
    figures.spend(feature.key)
    said = [each for key, count in regained.items() for each in _give_back(sheet, key, count)]
    return [f"{feature.name}: {', '.join(said)}"]


def short_rest(
    sheet: Sheet, dice: Dice, hit_dice: int | None, song: int, recover: bool | None
) -> list[str]:
    complete(sheet)
    figures = Figures(sheet)
    said = _spend_hit_dice(sheet, dice, hit_dice, song)
    keys = [each.key for each in figures.features.values() if each.short_rest]
    if figures.has("Font of Inspiration"):
        keys.append("bardic_inspiration")
    if figures.has("Pact Magic"):
        keys.append(figures.slot_key(min(figures.slots())))
    keys += [upkeep.key_on(sheet, LAYOUT, key) for key in sheet.lists.get("short-rest", ())]
    said += [each for key in keys for each in _give_back(sheet, key)]
    if figures.has("Sorcerous Restoration"):
        said += _give_back(sheet, "sorcery_points", _SORCEROUS_RESTORATION)
    return said + _recover_slots(sheet, recover)
