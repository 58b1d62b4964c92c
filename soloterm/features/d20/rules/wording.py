"""Actions, spells and stat blocks in words."""

from collections.abc import Iterable

from soloterm.features.d20.rules import monsters
from soloterm.features.d20.shapes import SCORES, Action, Damage, Effect, Monster, Spell
from soloterm.rules.characters.layout import modifier
from soloterm.rules.text import counted

_COSTS = {
    "bonus": "bonus action",
    "reaction": "reaction",
    "legendary": "legendary",
    "hit": "on a hit",
}
_LEVELS = (
    "cantrip",
    "1st level",
    "2nd level",
    "3rd level",
    *(f"{n}th level" for n in range(4, 10)),
)


def damage_in_words(damage: Iterable[Damage]) -> str:
    return " and ".join(f"{each.dice} {each.type}".strip() for each in damage)


def _effect(effect: Effect) -> str:
    figures = {
        f"{effect.attack_bonus} on attacks": effect.attack_bonus,
        f"{effect.save_bonus} on saves": effect.save_bonus,
        f"{effect.check_bonus} on checks": effect.check_bonus,
        f"{effect.ac_bonus:+} AC": effect.ac_bonus,
        f"AC {effect.base_ac} + dex": effect.base_ac,
    }
    given = ", ".join(words for words, figure in figures.items() if figure)
    return f"{effect.name} ({given})" if given else effect.name


def outcome(action: Action) -> str:
    """What it does, apart from any attack roll: `2d4+2 piercing; DC 11 str save or prone`."""
    parts = [damage_in_words(action.damage)]
    if action.hp_pool:
        parts.append(f"{action.hp_pool} HP of creatures")
    if "shared" in action.properties:
        parts.append(f"shares {action.heal} HP, raising nobody above half")
    elif action.heal:
        parts.append(f"heals {'by the points spent' if action.heal == 'points' else action.heal}")
    parts.append(action.temp_hp and f"{action.temp_hp} temporary HP")
    parts += map(_effect, action.effects)
    parts.append(f"ends {' or '.join(action.cures)}" * bool(action.cures))
    parts.append("another action" * action.extra_action)
    said = ", ".join(filter(None, parts))
    if save := action.save:
        failure = [damage_in_words(save.damage), *map(_effect, save.effects)]
        name = f"{f'DC {save.dc} ' if save.dc else ''}{save.score} save"
        words = " and ".join(filter(None, failure))
        rolled = f"{words}, {name} for half" if save.half else f"{name} or {words}"
        said = "; ".join(filter(None, [said, rolled if words else name]))
    return f"{action.repeats} × {said}" if action.repeats > 1 else said


def in_brief(action: Action) -> str:
    """`Bite: +4, 2d4+2 piercing; DC 11 str save or prone`."""
    limits = [_COSTS.get(action.cost, ""), f"{action.uses} a day" * bool(action.uses)]
    if action.cost == "legendary" and action.points > 1:
        limits.append(f"costs {action.points}")
    if action.recharge:
        limits.append(f"recharge {action.recharge}{'-6' * (action.recharge < 6)}")
    limit = f" ({', '.join(filter(None, limits))})" if any(limits) else ""
    return f"{action.name}{limit}: {figures(action)}"


def figures(action: Action) -> str:
    """All that the rules play of it. One that they cannot play gives its own words."""
    if not action.is_played:
        return action.unplayed or action.text
    bonus = "spell attack" if action.bonus is None else f"{action.bonus:+}"
    to_hit = f"{bonus}{' ranged' * (action.attack == 'ranged')}" * bool(action.attack)
    return ", ".join(filter(None, [to_hit, outcome(action) or action.same_as]))


def routine(names: Iterable[str]) -> str:
    """`Bite, Claw ×2`."""
    listed = list(names)
    counts = {name: listed.count(name) for name in listed}
    return ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in counts.items())


def abilities(monster: Monster, with_traits: bool = True) -> list[str]:
    """A line for each thing that a monster does, with the figures and not the text."""
    lines = []
    if monster.multiattack or monster.multiattack_text:
        ways = "; or ".join(map(routine, monster.multiattack))
        lines.append(f"Multiattack: {ways or monster.multiattack_text}")
    lines += map(in_brief, monster.actions)
    if monster.casting:
        lines.append(
            f"Spells (DC {monster.casting.dc}): {', '.join(monsters.spell_names(monster))}"
        )
    if monster.traits and with_traits:
        lines.append(f"Traits: {', '.join(trait.name for trait in monster.traits)}")
    return lines


def stat_block(monster: Monster) -> list[str]:
    """A whole stat block, as paragraphs."""
    kind = f"{monster.size} {monster.type}".strip().capitalize()
    hp = f"HP {monster.hp}" + f" ({monster.hp_dice})" * bool(monster.hp_dice)
    scores = zip(SCORES, monster.scores, strict=False)
    rows = {
        "Speed": monster.speed,
        "Saves": ", ".join(f"{key} {bonus:+}" for key, bonus in monster.saves.items()),
        "Skills": ", ".join(f"{key} {bonus:+}" for key, bonus in monster.skills.items()),
        "Resists": ", ".join(monster.resistances),
        "Immune to": ", ".join((*monster.immunities, *monster.condition_immunities)),
        "Vulnerable to": ", ".join(monster.vulnerabilities),
        "Senses": monster.senses,
        "Languages": monster.languages,
        "Tactics": monsters.style_of(monster),
        "Not read from its stat block": ", ".join(monster.missing),
    }
    head = [
        ", ".join(filter(None, [kind, monster.alignment])),
        f"AC {monster.ac} · {hp} · CR {monster.cr} ({monsters.xp_of(monster):,} XP)",
        " · ".join(f"{key} {score} ({modifier(score):+})" for key, score in scores),
        *(f"{label}: {words}" for label, words in rows.items() if words),
    ]
    body = [f"{trait.name}. {trait.text}".strip() for trait in monster.traits]
    body += abilities(monster)[: bool(monster.multiattack or monster.multiattack_text)]
    if monster.legendary_actions:
        body.append(f"It has {counted(monster.legendary_actions, 'legendary action')} a round.")
    for action in monster.actions:
        body.append(in_brief(action) + _left_to_the_player(action))
    body += [line for line in abilities(monster) if line.startswith("Spells (")]
    return [each for each in ("\n".join(filter(None, head)), *body, monster.about) if each]


def _left_to_the_player(action: Action) -> str:
    return f". Yours to rule: {action.unplayed}" if action.is_played and action.unplayed else ""


def level_of(spell: Spell) -> str:
    return _LEVELS[min(spell.level, 9)]


def spell_page(spell: Spell) -> list[str]:
    """A whole spell, as paragraphs."""
    marks = ["concentration" * spell.concentration, "ritual" * spell.ritual]
    head = [level_of(spell), spell.school, spell.casting_time, spell.range, spell.duration, *marks]
    action = spell.action
    played = f"Plays as: {figures(action)}" if action.is_played else ""
    text = action.text or action.unplayed
    return [each for each in (" · ".join(filter(None, head)), played, text) if each]
