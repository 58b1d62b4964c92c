"""Makes a spell of its labels and its description."""

import re
from dataclasses import astuple, replace
from typing import Literal

from soloterm.features.d20 import bundled
from soloterm.features.d20.importers.blocks import LEVEL_LINE, SCHOOL, Block
from soloterm.features.d20.importers.english import read_action, sentences
from soloterm.features.d20.importers.outcomes import DICE, TYPE, dice_of, rounds_in
from soloterm.features.d20.shapes import Action, Cost, Growth, Spell
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key

_HIGHER = re.compile(r"(?i)\s(?:at higher levels?|using a higher-level spell slot)[.:]*\s")
_CANTRIP_GROWS = re.compile(
    rf"(?i)\s(?:cantrip upgrade[.:]\s)?th(?:e|is) (?:spell's )?damage increases by ({DICE}) when "
    r"you reach (?:5th level|levels 5)[^.]*\.?"
)
_FOR_EACH_SLOT = (
    r" for (?P<every>each|every(?: two)?) (?:spell )?slot levels? above (?:the )?[1-9]\w*"
)
_WITH_A_SLOT = r"(?:(?:when|if) you cast this spell using [^,]*, )?"
_MORE_DICE = re.compile(
    rf"(?i){_WITH_A_SLOT}the (?:(?P<type>{TYPE}) |base |amount of )?(?:damage|healing)"
    r"(?: of the spell)?"
    rf"(?P<remark> \(.*\)| or the \w+ damage \(.*\))? increases by (?P<dice>{DICE}|[0-9]{{1,2}})"
    rf"{_FOR_EACH_SLOT}"
)
_MORE_TEMPORARY = re.compile(
    rf"(?i){_WITH_A_SLOT}you gain (?P<dice>[0-9]{{1,2}}) additional temporary hit points"
    rf"{_FOR_EACH_SLOT}"
)
_MORE_TARGETS = re.compile(
    rf"(?i){_WITH_A_SLOT}(?:you can (?:target|affect)|you create|the spell creates) one "
    rf"(?:additional|more) (?P<what>\w+){_FOR_EACH_SLOT}"
)
_AGAIN: tuple[tuple[Cost, str], ...] = (
    ("bonus", r"as a bonus action[^.]*repeat the attack"),
    (
        "action",
        r"attack again on each of your turns|(?:use your|take a magic) action to [^.]*again",
    ),
    ("action", r"use your action to make a melee spell attack|as your action on any turn"),
    (
        "free",
        r"creature[^.]*(?:enters|(?:starts|ends|start of) its turn)[^.]*must[^.]*saving throw",
    ),
    ("free", r"also makes? this sav(?:e|ing throw) when"),
)


def spell_from(block: Block, credit: str) -> Spell:
    """Refuses a block with no level or no description."""
    fields = block.fields
    kind = f"{fields.get('kind', '')} {fields.get('school', '')}".strip()
    found = LEVEL_LINE.fullmatch(kind)
    written = fields.get("level") or (found and (found["a"] or found["b"] or found["c"])) or kind
    if not (digit := re.search(r"(?i)\b[0-9](?![0-9])|cantrip", written)):
        raise Refusal("it has no level from 0 to 9")
    if not block.text:
        raise Refusal("it has no description")
    level = int(digit[0]) if digit[0].isdecimal() else 0
    time, duration = fields.get("time", ""), fields.get("duration", "")
    school = re.search(SCHOOL, kind, re.IGNORECASE)
    classes = fields.get("classes") or " ".join(re.findall(r"\((?!ritual)([^()]*)\)", kind.lower()))
    spell = Spell(
        block.name,
        level,
        replace(_action(block.name, block.text), cost=_cost(time)),
        concentration="concentration" in duration.lower(),
        ritual="ritual" in f"{kind} {time}".lower(),
        rounds=rounds_in(re.sub(r"(?i)\bone\b", "1", duration)),
        school=school[0].lower() if school else "",
        classes=tuple(re.findall(r"[a-z]+", classes.lower())),
        casting_time=time,
        range=fields.get("range", ""),
        components=fields.get("components", ""),
        duration=duration,
        credit=credit,
    )
    if spell.rounds and (spell.action.attack or spell.action.save):
        again = (cost for cost, signs in _AGAIN if re.search(signs, block.text, re.IGNORECASE))
        spell = replace(spell, again=next(again, None))
    if not spell.action.is_played:
        spell = replace(spell, action=replace(spell.action, aim=_aim(spell)))
    return _with_the_bundled_rules(spell)


def missing_from(block: Block) -> list[str]:
    labels = {"time": "casting time", "range": "range", "duration": "duration"}
    return [label for key, label in labels.items() if not block.fields.get(key)]


def _aim(spell: Spell) -> Literal["enemy", "ally", "self"]:
    """Whom a spell that is only words is most likely for."""
    opening = spell.action.text[:300].lower()
    if spell.range.lower().startswith("self") or not re.search(r"creature|humanoid", opening):
        return "self"
    return "ally" if spell.range.lower() == "touch" or " willing" in opening else "enemy"


def _cost(time: str) -> Cost:
    if "bonus" in time.lower():
        return "bonus"
    if "reaction" in time.lower():
        return "reaction"
    return "action" if "action" in time.lower() or not time else "long"


def _action(name: str, text: str) -> Action:
    body, *higher = _HIGHER.split(text, maxsplit=1)
    cantrip = _CANTRIP_GROWS.search(text)
    if cantrip:
        body, *higher = (part.strip() for part in _HIGHER.split(text.replace(cantrip[0], ""), 1))
    action = read_action(name, body, of_a_spell=True)
    if not action.is_played:
        return Action(name, text, unplayed=text)
    unplayed, grows = [action.unplayed], None
    damage = action.damage or (action.save.damage if action.save else ())
    if cantrip and damage:
        grows = Growth(dice_of(cantrip[1]))
    elif cantrip:
        unplayed.append(cantrip[0].strip())
    for sentence in sentences(" ".join(higher)):
        more = _MORE_DICE.fullmatch(sentence) or _MORE_TEMPORARY.fullmatch(sentence)
        kind = (more.groupdict().get("type") or "").lower() if more else ""
        fits = (
            damage[0].type == kind if kind and damage else damage or action.heal or action.temp_hp
        )
        if more and fits:
            grows = Growth(dice_of(more["dice"]), every=2 if "two" in more["every"] else 1)
            unplayed += [f"{sentence}."] if more.groupdict().get("remark") else []
        elif (more := _MORE_TARGETS.fullmatch(sentence)) and action.targets:
            grows = Growth(targets=1, repeats=int(action.repeats > 1))
        else:
            unplayed.append(f"{sentence}.")
    return replace(action, text=text, unplayed=" ".join(filter(None, unplayed)), grows=grows)


def _with_the_bundled_rules(spell: Spell) -> Spell:
    """Play a spell such as Bless as the bundled one is played, if its text agrees with that.

    The bundled spells say things that no reader of English finds, and an import must not lose them.
    """
    ours = bundled.every(Spell).get(name_key(spell.name))
    if ours is None or ours.level != spell.level or spell.action.plays_in_full:
        return spell
    text = _HIGHER.split(_CANTRIP_GROWS.sub("", spell.action.text))[0].lower()
    figures = str(astuple(replace(ours.action, grows=None, text="")))
    dice = [set(re.findall(r"[0-9]*d[0-9]+", words)) for words in (text, figures)]
    has_the_same_dice = {dice_of(each) for each in dice[0]} == dice[1]
    types = re.findall(rf"[0-9] ({TYPE}) damage", text)
    saves = {score[:3] for score in re.findall(r"(?:make|succeed on)s? an? (\w+) saving", text)}
    our_saves = {ours.action.save.score} if ours.action.save else set()
    has_the_same_save = saves & {"str", "dex", "con", "int", "wis", "cha"} <= our_saves
    bonuses = re.findall(r"\+([0-9]) bonus", text)
    has_the_same_bonus = all(f" {bonus}," in figures for bonus in bonuses)
    if not (has_the_same_dice and has_the_same_save and has_the_same_bonus):
        return spell
    if not all(kind in figures for kind in types):
        return spell
    is_revised = spell.casting_time[
        :1
    ].isalpha()  # 2024's say "Action", where 2014's say "1 action"
    unplayed = spell.action.text if is_revised else ours.action.unplayed
    action = replace(ours.action, text=spell.action.text, unplayed=unplayed, cost=spell.action.cost)
    return replace(spell, action=action, again=ours.again)
