"""Reactions to a hit. A foe takes its own, and the fight waits for a hero's choice."""

from soloterm.features.d20 import bundled
from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import abilities, effects, monsters
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.rules.kept import Held, Hit, Hits, StatBlock, Turn
from soloterm.features.d20.shapes import Action, Spell
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.names import name_key


def spells_at_hand(unit: Combatant) -> list[Spell]:
    """The spells that offers and the forecast know: those kept on the sheet, and bundled ones."""
    if not unit.hero or "spells" not in unit.sheet.lists:
        return list(unit.sheet.state[StatBlock].spells)
    imported = {name_key(each.name): each for each in unit.sheet.state[StatBlock].spells}
    known = {**bundled.every(Spell), **imported}
    return [known[key] for key in map(name_key, Figures(unit.sheet).spells) if key in known]


def _raised_by(action: Action) -> int:
    return sum(effect.ac_bonus for effect in action.effects)


def _defences(unit: Combatant, total: int) -> list[Use]:
    """The reactions that would raise their AC above this roll, and that they can pay for."""
    if unit.state[Turn].reaction or not effects.is_able(unit.sheet):
        return []
    monster = unit.sheet.state[StatBlock].monster
    spells = (each for each in spells_at_hand(unit) if each.action.cost == "reaction")
    uses = [abilities.of_casting(unit, spell) for spell in spells]
    uses += [Use(unit, a) for a in (monster.actions if monster else ()) if a.cost == "reaction"]
    armour = effects.armour_class(unit.sheet) if uses else 0
    found = [u for u in uses if armour + _raised_by(u.action) > total and not abilities.lacking(u)]
    for use in found:
        use.targets = [unit]
    return found


def answers(unit: Combatant, hit: Hit) -> list[Use]:
    """The reactions by which a hero could turn or soften this hit."""
    if not unit.hero:
        return []
    found = [] if hit.critical else _defences(unit, hit.total)
    can_react = not unit.state[Turn].reaction and effects.is_able(unit.sheet)
    if can_react and hit.action.damage and effects.has(unit.sheet, abilities.UNCANNY_DODGE.name):
        found.append(Use(unit, abilities.UNCANNY_DODGE, [unit]))
    return found


def waiting_hit(fight: Fight) -> Hit | None:
    """The hit that waits for its target's answer."""
    hit = fight.state[Hits].waiting
    if hit is None or not fight.find(hit.attacker):
        return None
    target = fight.find(hit.target)
    return hit if target and target.up else None


def parry(fight: Fight, unit: Combatant, attack: Action, total: int, report: Report) -> str:
    """Let a foe turn a hit with Shield, or a melee hit with Parry. Returns how, if it does."""
    for use in () if unit.hero else _defences(unit, total):
        if use.spell or attack.attack == "melee":
            armour = effects.armour_class(unit.sheet) + _raised_by(use.action)
            paid = abilities.pay(use)
            unit.state[Turn].reaction = True
            for effect in use.action.effects if use.spell else ():
                effects.put(fight, unit, Held(effect, use.action.name, unit.handle), Report())
            return f"{unit.name}'s {use.action.name} makes its AC {armour}" + f", {paid}" * bool(
                paid
            )
    return ""


def mention_unplayed(fight: Fight, unit: Combatant, report: Report) -> None:
    """The first time that a monster is hit, show the reactions that the player has to rule on."""
    monster = unit.sheet.state[StatBlock].monster
    for action in monster.actions if monster and unit.up and report.is_read else ():
        is_left = action.cost == "reaction" and not _raised_by(action)
        if is_left and monsters.is_first_time(fight, unit, f"reaction {action.name}"):
            words = action.text or action.unplayed
            report.say(f"Yours to rule, {unit.name}'s reaction {action.name}: {words}")
