"""Conditions and lasting spells: what they do, how they are put on, and how they end."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from soloterm.features.d20.heroes.features import FRENZIED
from soloterm.features.d20.heroes.figures import RAGING, Figures
from soloterm.features.d20.rules.kept import BeastShape, Held, Lasting, Running, StatBlock
from soloterm.features.d20.shapes import Effect, Monster, Trait
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.fights import health
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight

CONCENTRATING = "concentrating"
SHAPED = "wild shape"
MINUTE = 10
"""In rounds. Whatever lasts no longer than this ends with the fight."""
HELPLESS = ("paralyzed", "petrified", "stunned", "unconscious")
INCAPACITATED = ("incapacitated", *HELPLESS)
SURPRISED = "surprised"
CANNOT_ACT = (*INCAPACITATED, SURPRISED)
HELD_FAST = ("grappled", "restrained")
_END_WITH_A_FIGHT = ("prone", "frightened", "charmed", SURPRISED, *HELD_FAST)
_SPELLINGS = {"paralysed": "paralyzed", "asleep": "unconscious"}

_USUAL = {
    effect.name: effect
    for effect in (
        Effect("blinded", attacks_with="disadvantage", attacked_with="advantage"),
        Effect("restrained", attacks_with="disadvantage", attacked_with="advantage"),
        Effect("invisible", attacks_with="advantage", attacked_with="disadvantage"),
        Effect("reckless", attacks_with="advantage", attacked_with="advantage"),
        Effect("poisoned", attacks_with="disadvantage"),
        Effect("prone", attacks_with="disadvantage"),
        Effect("dodging", attacked_with="disadvantage", save_advantage=("dex",)),
        Effect("blessed", attack_bonus="1d4", save_bonus="1d4"),
        Effect("baned", attack_bonus="-1d4", save_bonus="-1d4"),
        *(Effect(name, attacked_with="advantage") for name in HELPLESS),
    )
}
"""What a condition does by its name alone, whoever put it on."""


def spelt(name: str) -> str:
    """The one spelling of a condition that the rules compare."""
    key = name.casefold()
    return _SPELLINGS.get(key, key)


def held(sheet: Sheet, *names: str) -> list[str]:
    """Those of these conditions that the sheet has, as they are written on it."""
    return [each.name for each in sheet.conditions if spelt(each.name) in names]


def is_able(sheet: Sheet) -> bool:
    """Whether they can take actions and reactions."""
    return sheet.status == "up" and not (sheet.conditions and held(sheet, *CANNOT_ACT))


def effects_on(sheet: Sheet) -> list[Effect]:
    """One effect for each of the sheet's conditions, under the name that is written there."""
    found = []
    for condition in sheet.conditions:
        key = spelt(condition.name)
        if key == "dodging" and held(sheet, *INCAPACITATED, *HELD_FAST):
            continue
        own = next(
            (each.effect for each in holdings(sheet) if spelt(each.effect.name) == key), None
        )
        found.append(_joined(condition.name, own, _USUAL.get(key)))
    return found


def _joined(name: str, own: Effect | None, usual: Effect | None) -> Effect:
    if own is None or usual is None:
        effect = own or usual or Effect(name)
        return effect if effect.name == name else replace(effect, name=name)
    return replace(
        own,
        name=name,
        attacks_with=own.attacks_with or usual.attacks_with,
        attacked_with=own.attacked_with or usual.attacked_with,
        save_advantage=own.save_advantage or usual.save_advantage,
    )


def holdings(sheet: Sheet) -> list[Held]:
    """The effects that the rules have put on a sheet, and that nobody has lifted."""
    if not sheet.conditions:
        return []
    return [each for each in sheet.state[Lasting].held if held(sheet, spelt(each.effect.name))]


def beast_of(sheet: Sheet) -> Monster | None:
    """The beast whose shape a druid is in."""
    return sheet.state[BeastShape].beast if sheet.conditions and held(sheet, SHAPED) else None


def armour_class(sheet: Sheet) -> int:
    """AC as it is now, with spells such as Shield and Mage Armor."""
    if not sheet.conditions and isinstance(written := sheet.stats.get("ac"), int):
        return written
    figures, effects = Figures(sheet), effects_on(sheet)
    armour = figures.armour_class
    if beast := beast_of(sheet):
        armour = beast.ac
    elif (base := max((each.base_ac for each in effects), default=0)) and not figures.armour:
        armour = max(armour, base + figures.modifier("dex"))
    return armour + sum(each.ac_bonus for each in effects)


def listed(sheet: Sheet, key: str) -> list[str]:
    """The entries of a stat such as `immune:fire,poisoned`."""
    return [entry.strip() for entry in sheet.text(key).casefold().split(",") if entry.strip()]


def trait(sheet: Sheet, name: str) -> Trait | None:
    """A monster's trait, by the start of its name, as `Sneak Attack (1/Turn)` has more to it."""
    monster = sheet.state[StatBlock].monster or beast_of(sheet)
    return next((t for t in monster.traits if t.name.startswith(name)), None) if monster else None


def has(sheet: Sheet, name: str) -> bool:
    """Whether a monster has this trait, or a hero this feature."""
    if sheet.state[StatBlock].monster:
        return trait(sheet, name) is not None
    return bool(sheet.lists or "class" in sheet.stats or "race" in sheet.stats) and Figures(
        sheet
    ).has(name)


def is_immune(sheet: Sheet, condition: str) -> bool:
    return spelt(condition) in map(spelt, listed(sheet, "immune"))


def mark_of(unit: Combatant) -> str:
    """How an effect remembers who caused it."""
    return unit.handle or unit.name


def is_by(holding: Held, unit: Combatant) -> bool:
    return bool(holding.by) and holding.by in (unit.handle, unit.name)


def put(fight: Fight, unit: Combatant, holding: Held, report: Report) -> None:
    """Put an effect on someone, unless they are immune to it."""
    sheet, effect = unit.sheet, holding.effect
    if is_immune(sheet, effect.name):
        report.say(f"{unit.name} cannot be {effect.name}")
        return
    if effect.name == "exhaustion":
        _exhaust(sheet, report)
        return
    whose = holding.by if effect.until.startswith("user") else unit.handle
    holding = replace(holding, is_new=effect.until.endswith("end") and whose in fight.acting)
    others = [
        each
        for each in holdings(sheet)
        if (each.effect.name, each.origin, each.by) != (effect.name, holding.origin, holding.by)
    ]
    until = None
    if holding.rounds and holding.rounds <= MINUTE and not effect.until:
        until = health.last_round(fight, unit, holding.rounds)
        if holding.casting:  # the spell's own end lifts it
            until = fight.round + holding.rounds
        elif holding.rounds == MINUTE and is_by(holding, unit) and unit.handle in fight.acting:
            until -= 1  # this turn is the first of the ten
    same = [each for each in sheet.conditions if spelt(each.name) == spelt(effect.name)]
    if same and until is not None:  # of two causes of one condition, the longer one counts
        until = None if same[0].until is None else max(until, same[0].until)
    health.afflict(sheet, same[0].name if same else effect.name, until, until and holding.rounds)
    sheet.state[Lasting].held = [*others, holding]
    if report.is_read:
        report.say(f"{unit.name} {_is_or_has(effect.name)} {effect.name}{_how_long(holding)}")


def _exhaust(sheet: Sheet, report: Report) -> None:
    sheet.stats["exhaustion"] = level = min(6, sheet.number("exhaustion") + 1)
    report.say(f"{sheet.name} has exhaustion {level}")


def _end_a_frenzy(sheet: Sheet, report: Report) -> None:
    """A frenzy ends with its rage, and leaves a level of exhaustion."""
    if held(sheet, FRENZIED) and not held(sheet, RAGING):
        cure(sheet, [FRENZIED], report)
        _exhaust(sheet, report)


def _is_or_has(name: str) -> str:
    """`is blessed` and `is prone`, but `has mage armor`."""
    is_a_state = name.endswith(("ed", "ing")) or spelt(name) in (*_USUAL, "asleep")
    return "is" if is_a_state else "has"


def _how_long(holding: Held) -> str:
    effect = holding.effect
    ways = []
    if effect.save_ends and holding.score:
        ways.append(f"a DC {holding.dc} {holding.score} save")
    if effect.escape_dc:
        ways.append(f"a DC {effect.escape_dc} escape")
    if effect.damage_ends:
        ways.append("damage")
    return f" ({' or '.join(ways)} ends it)" if ways else ""


def lift(sheet: Sheet, ended: Iterable[Held], report: Report) -> None:
    """End these effects. A condition stays while something else still causes it."""
    ended = list(ended)
    if not ended:
        return
    staying = sheet.state[Lasting].held = [each for each in holdings(sheet) if each not in ended]
    gone = {spelt(each.effect.name) for each in ended} - {spelt(s.effect.name) for s in staying}
    cure(sheet, gone, report)


def cure(sheet: Sheet, names: Iterable[str], report: Report) -> list[str]:
    """Lift conditions by name, whatever caused them. Returns those that were there."""
    cured = held(sheet, *map(spelt, names))
    sheet.conditions = [each for each in sheet.conditions if each.name not in cured]
    for name in cured if sheet.status in ("up", "unconscious") else ():
        no_longer = "is no longer" if _is_or_has(name) == "is" else "no longer has"
        report.say(f"{sheet.name} {no_longer} {name}")
    return cured


def lift_with_its_like(sheet: Sheet, holding: Held, report: Report) -> None:
    """End an effect and the others of the same action, as one save ends poisoned and paralyzed."""
    cause = holding.origin, holding.by
    alike = (each for each in holdings(sheet) if (each.origin, each.by) == cause)
    lift(sheet, (each for each in alike if each.effect.name != "prone"), report)


def concentration(sheet: Sheet) -> Running | None:
    """The spell that someone is concentrating on, if the rules know of one."""
    if not held(sheet, CONCENTRATING):
        return None
    return next((each for each in sheet.state[Lasting].running if each.concentration), None)


def start(fight: Fight, unit: Combatant, running: Running, report: Report) -> None:
    """Begin a lasting spell. To concentrate on it ends the last such spell."""
    sheet = unit.sheet
    if running.concentration:
        stop_concentrating(fight, sheet, report)
        health.afflict(sheet, CONCENTRATING, None)
    if running.rounds and running.rounds <= MINUTE:
        running = replace(running, until=fight.round + running.rounds)
    lasting = sheet.state[Lasting]
    lasting.running = [*(each for each in lasting.running if each.id != running.id), running]


def end_with_its_effects(sheet: Sheet, spell_id: str) -> None:
    """Let a spell end by itself once nobody has any of its effects."""
    lasting = sheet.state[Lasting]
    lasting.running = [
        replace(each, needs_bearer=True) if each.id == spell_id else each
        for each in lasting.running
    ]


def stop_concentrating(fight: Fight, sheet: Sheet, report: Report) -> None:
    sheet.conditions = [each for each in sheet.conditions if spelt(each.name) != CONCENTRATING]
    follow_up(fight, report)


def everyone(fight: Fight) -> Iterator[Sheet]:
    """The combatants' sheets, and those of the heroes who are in no fight."""
    fighting = {id(unit.sheet) for unit in fight.combatants}
    yield from (unit.sheet for unit in fight.combatants)
    yield from (sheet for sheet in fight.party if id(sheet) not in fighting)


def follow_up(fight: Fight, report: Report) -> None:
    """End each spell and effect whose cause is gone, however that came about."""
    sheets = list(everyone(fight))
    if report.is_read or any(sheet.conditions for sheet in sheets):
        _end_spells(fight, sheets, report)
        _end_effects(fight, sheets, report)
        for sheet in sheets:
            _end_a_frenzy(sheet, report)


def _end_spells(fight: Fight, sheets: list[Sheet], report: Report) -> None:
    borne = {
        each.casting
        for sheet in sheets
        if sheet.status in ("up", "unconscious")
        for each in holdings(sheet)
    }
    for sheet in sheets:
        lasting = sheet.state[Lasting]
        if (sheet.status != "up" or held(sheet, *INCAPACITATED)) and held(sheet, CONCENTRATING):
            cure(sheet, [CONCENTRATING], Report() if concentration(sheet) else report)
        if sheet.status != "up" or held(sheet, "unconscious"):
            cure(sheet, [SHAPED], report)
        for spell in tuple(lasting.running):
            is_broken = spell.concentration and not held(sheet, CONCENTRATING)
            is_over = spell.until is not None and _has_come(fight, spell.until, sheet)
            if is_broken or is_over or (spell.needs_bearer and spell.id not in borne):
                lasting.running.remove(spell)
                cure(sheet, [CONCENTRATING] * spell.concentration, Report())
                report.say(f"{sheet.name}'s {spell.name} ends")
        if lasting.concentration_saves and not held(sheet, CONCENTRATING):
            lasting.concentration_saves = []


def _has_come(fight: Fight, round_: int, sheet: Sheet) -> bool:
    """Whether this sheet's turn in a round has begun."""
    if fight.round != round_:
        return fight.round > round_
    return any(
        u.sheet is sheet and (u.finished or u.handle in fight.acting) for u in fight.combatants
    )


def _end_effects(fight: Fight, sheets: list[Sheet], report: Report) -> None:
    running = {spell.id for sheet in sheets for spell in sheet.state[Lasting].running}
    freed: dict[str, list[str]] = {}
    for sheet in sheets:
        if not sheet.state[Lasting].held:
            continue
        present = sheet.state[Lasting].held = holdings(sheet)
        for each in present:
            causer = next((unit for unit in fight.combatants if is_by(each, unit)), None)
            if each.effect.name == "grappled" and not (causer and is_able(causer.sheet)):
                lift_with_its_like(sheet, each, report)
            elif each.casting and each.casting not in running:
                lift(sheet, [each], Report())
                if sheet.status == "up" and not held(sheet, spelt(each.effect.name)):
                    freed.setdefault(each.effect.name, []).append(sheet.name)
            elif (each.effect.name == "raging" and sheet.status != "up") or (
                fight.live and each.effect.until.startswith("user") and not _acts(causer)
            ):
                lift(sheet, [each], report)
    for name, bearers in freed.items():
        report.say(
            f"No longer {'under ' * (_is_or_has(name) == 'has')}{name}: {', '.join(bearers)}"
        )


def _acts(unit: Combatant | None) -> bool:
    return unit is not None and unit.sheet.status in ("up", "unconscious")


def _lasts_until(holding: Held, bearer: Combatant, unit: Combatant, moment: str) -> bool:
    whose, _, when = holding.effect.until.partition("-")
    return when == moment and (is_by(holding, unit) if whose == "user" else bearer is unit)


def stands_up(unit: Combatant) -> bool:
    """Whether they get up as their turn begins. A hero whom the player laid prone stays so."""
    sheet = unit.sheet
    is_felled = any(each.effect.name == "prone" for each in holdings(sheet)) or (
        not unit.hero and any(spelt(c.name) == "prone" and not c.until for c in sheet.conditions)
    )
    return is_felled and is_able(sheet) and not held(sheet, *HELD_FAST)


def at_the_next_turn(fight: Fight, bearer: Combatant, coming: Combatant) -> Combatant:
    """A copy of the bearer, without what is sure to end before `coming` acts in the next turn."""
    moments = [(coming, "start"), *((fight[handle], "end") for handle in fight.acting)]
    ending, staying = set[str](), set[str]()
    for each in holdings(bearer.sheet):
        ends = not each.is_new and any(_lasts_until(each, bearer, *at) for at in moments)
        (ending if ends else staying).add(spelt(each.effect.name))
    gone = (ending - staying) | ({"prone"} if bearer is coming and stands_up(bearer) else set())
    left = [each for each in bearer.sheet.conditions if spelt(each.name) not in gone]
    return replace(bearer, sheet=replace(bearer.sheet, conditions=left)) if gone else bearer


def end_with_the_turn(fight: Fight, unit: Combatant, moment: str, report: Report) -> None:
    """Lift whatever lasted until the `start` or the `end` of this combatant's turn."""
    for bearer in fight.combatants:
        for each in holdings(bearer.sheet):
            if not _lasts_until(each, bearer, unit, moment):
                continue
            if each.is_new:
                lasting = bearer.sheet.state[Lasting]
                lasting.held[lasting.held.index(each)] = replace(each, is_new=False)
            else:
                lift(bearer.sheet, [each], report)


def end_with_the_fight(fight: Fight, sheet: Sheet) -> None:
    """Lift from a hero whatever lasts a minute or less, or needs a foe to keep it up."""
    if sheet.state.as_stored():
        heroes = [each for each in fight.party if each is not sheet]
        _expire([sheet], heroes, MINUTE, Report(), counts_down=False)
        _end_a_frenzy(sheet, Report())


def outlast(sheets: list[Sheet], rounds: int, report: Report) -> None:
    """End whatever would be over after this long. A rest counts down the rest, by `pass_time`."""
    _expire(sheets, [], rounds, report, counts_down=False)
    follow_up(Fight(party=sheets), report)


def pass_time(sheets: list[Sheet], rounds: int, report: Report) -> None:
    """Let time pass for the whole party outside a fight. An hour is 600 rounds."""
    _expire(sheets, [], rounds, report, counts_down=True)
    follow_up(Fight(party=sheets), report)


def _expire(
    sheets: list[Sheet], others: list[Sheet], rounds: int, report: Report, counts_down: bool
) -> None:
    passed = rounds if counts_down else 0
    for sheet in sheets:
        lasting = sheet.state[Lasting]
        spell = concentration(sheet)
        lasting.running = [
            replace(each, rounds=each.rounds - passed)
            for each in lasting.running
            if each.rounds and each.rounds > rounds
        ]
        if (spell and not concentration(sheet)) or (counts_down and not spell):
            cure(sheet, [CONCENTRATING], report)
            lasting.concentration_saves = []
    running = {spell.id for sheet in (*sheets, *others) for spell in sheet.state[Lasting].running}
    for sheet in sheets:
        over = [each for each in holdings(sheet) if _is_over(each, rounds, running)]
        lift(sheet, over, report)
        sheet.state[Lasting].held = [
            replace(each, rounds=each.rounds and each.rounds - passed) for each in holdings(sheet)
        ]


def _is_over(holding: Held, rounds: int, running: set[str]) -> bool:
    effect = holding.effect
    if effect.until or effect.escape_dc or (holding.casting and holding.casting not in running):
        return True
    if holding.rounds is not None:
        return holding.rounds <= rounds
    return effect.save_ends or effect.once or effect.name in _END_WITH_A_FIGHT
