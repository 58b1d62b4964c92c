"""Makes a monster of a stat block's parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from soloterm.features.d20.importers.blocks import ABILITY, KIND_LINE, Block, Entry
from soloterm.features.d20.importers.english import NUMBER, NUMBERS, read_action
from soloterm.features.d20.importers.multiattack import named_in, read_multiattack
from soloterm.features.d20.importers.outcomes import DICE, TYPE, dice_of
from soloterm.features.d20.shapes import (
    CONDITIONS,
    DAMAGE_TYPES,
    SCORES,
    Action,
    Casting,
    Cost,
    Monster,
    Trait,
)
from soloterm.rules.errors import Refusal
from soloterm.rules.text import shorten

_COSTS: dict[str, Cost] = {
    "actions": "action",
    "bonus actions": "bonus",
    "reactions": "reaction",
    "legendary actions": "legendary",
}
_MOST_ENTRIES = 80
_CHALLENGES = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}
_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_PLAIN_DEFENCE = re.compile(rf"\s*(?:and )?({TYPE}|{'|'.join(CONDITIONS)})(?: damage)?[ .]*")
_SPELL_LIST = re.compile(
    r"(?i)(?:(?P<cantrips>cantrips)(?: \(at will\))?|at will|(?P<daily>[0-9])/day(?: each)?"
    r"|(?:[1-9]\w\w-)?(?P<level>[1-9])(?:st|nd|rd|th)[- ]level ?\((?P<slots>[0-9]) [^()]*\)) ?:"
)
_MOMENTS: tuple[tuple[Literal["turn", "attack", "hurt", "death"], str], ...] = (
    ("attack", r"straight toward|surprises a"),
    ("death", r"when (?:it|the [\w ]+) dies|if (?:it|the [\w ]+) dies|drops to 0 hit points"),
    ("hurt", r"(?:touches|hits) (?:it|the)|(?:when|whenever|if) the [\w ]+ (?:takes|is subjected)"),
    ("turn", r"(?:starts|ends) its turn|at the (?:start|end) of (?:each|its)|bonus action"),
    ("attack", r"\bhits\b|attack rolls|weapon attack"),
)


def monster_from(block: Block, credit: str) -> Monster:
    """Refuses a block with no hit points. Any other part that it lacks is in `missing`."""
    fields = block.fields
    hp, dice = (
        re.match(r"[0-9]{1,4}\b", fields.get("hp", "")),
        re.search(DICE, fields.get("hp", "")),
    )
    if not hp or not int(hp[0]):
        written = f" in “{shorten(fields['hp'], 30)}”" if fields.get("hp") else ""
        raise Refusal(f"it has no number of hit points{written}")
    if len(block.entries) > _MOST_ENTRIES:
        raise Refusal(f"it has more than {_MOST_ENTRIES} traits and actions")
    ac = re.match(r"[0-9]{1,2}\b", fields.get("ac", ""))
    cr = re.match(r"1/[248]\b|0?\.(?:125|25|5)\b|(?:30|[12]?[0-9])\b", fields.get("cr", ""))
    xp = re.search(r"(?i)\((?:xp )?([0-9][0-9,]{0,7})(?! or)", fields.get("cr", ""))
    initiative = re.match(r"[-+]?[0-9]{1,2}\b", fields.get("initiative", ""))
    scores = {key: score for key, score in block.scores.items() if 0 < score <= 30}
    kind = KIND_LINE.fullmatch(fields.get("kind", ""))
    immune = _defences(f"{fields.get('immunities', '')}; {fields.get('condition immunities', '')}")
    monster = Monster(
        block.name,
        ac=int(ac[0]) if ac else 10 + (scores.get("dex", 10) - 10) // 2,
        hp=int(hp[0]),
        hp_dice=dice_of(dice[0]) if dice else "",
        scores=tuple(scores.get(key, 10) for key in SCORES),
        cr=_CHALLENGES.get(f"0{cr[0].lstrip('0')}", cr[0]) if cr else "0",
        xp=int(xp[1].replace(",", "")) if xp else None,
        size=kind["size"].title() if kind else "",
        type=_type_of(kind["type"]) if kind else "",
        alignment=(kind["alignment"] or "").lower() if kind else "",
        speed=fields.get("speed", ""),
        senses=fields.get("senses", ""),
        languages=fields.get("languages", "").strip("-— "),
        initiative=int(initiative[0]) if initiative else None,
        saves=_saves(block, scores),
        skills=_bonuses(fields.get("skills", ""), r"[a-z][a-z ]*?"),
        resistances=_defences(fields.get("resistances", "")),
        immunities=tuple(each for each in immune if each not in CONDITIONS),
        vulnerabilities=_defences(fields.get("vulnerabilities", "")),
        condition_immunities=tuple(each for each in immune if each in CONDITIONS),
        about=block.text,
        credit=credit,
    )
    monster = _with_entries(monster, block.entries)
    absent = [key.upper() for key in SCORES if key not in scores]
    missing = [
        *["armor class"] * (not ac),
        *(["ability scores"] if len(absent) == len(SCORES) else absent),
        *["challenge rating"] * (not cr),
        *["saving throws"] * _has_unread_bonuses(fields.get("saves", ""), ABILITY),
        *["actions"] * (not monster.actions and not monster.casting and monster.cr != "0"),
        *(f"the attack of {action.name}" for action in monster.actions if _is_misread(action)),
        *(f"“{shorten(line, 40)}”" for line in block.stray[:3]),
    ]
    notes = (
        [Trait("Armor Class", fields["ac"])] if re.search(r"\D\d", fields.get("ac", "")[1:]) else []
    )
    notes += [Trait("Gear", fields["gear"])] if fields.get("gear") else []
    return replace(monster, missing=tuple(missing), traits=(*monster.traits, *notes))


def _is_misread(action: Action) -> bool:
    return not action.attack and bool(re.match(r"(?i)(?:melee|ranged).{0,25} attack", action.text))


def _type_of(written: str) -> str:
    kind = written.lower().strip()
    return kind.split()[-1].removesuffix("s") if kind.startswith("swarm of") else kind


def _bonuses(text: str, name: str) -> dict[str, int]:
    found = re.findall(rf"\b({name}):? ?([-+] ?[0-9]{{1,2}})\b", text.lower()[:500])
    return {key.strip(): int(bonus.replace(" ", "")) for key, bonus in found}


def _has_unread_bonuses(text: str, name: str) -> bool:
    return len(_bonuses(text, name)) < len(re.findall(r"[0-9]+", text))


def _saves(block: Block, scores: dict[str, int]) -> dict[str, int]:
    listed = _bonuses(block.fields.get("saves", ""), ABILITY)
    saves = block.saves | {key[:3]: bonus for key, bonus in listed.items()}
    return {key: bonus for key, bonus in saves.items() if bonus != (scores.get(key, 10) - 10) // 2}


def _defences(text: str) -> tuple[str, ...]:
    """Damage types and conditions, in the words that `Monster` describes."""
    found: list[str] = []
    for group in text.lower()[:500].replace("non-magical", "nonmagical").split(";"):
        qualified = re.search(
            rf"((?:(?:{'|'.join(_PHYSICAL)}),? (?:and )?)+)(?:damage )?from nonmagical "
            r"(?:attacks|weapons)(?: (?:that aren't|that are not|not made with) "
            r"(silvered|adamantine)(?: weapons)?)?\s*(?:,|$)",
            group,
        )
        if qualified:
            unless = f" non{qualified[2]}" if qualified[2] else ""
            found += [f"{kind} nonmagical{unless}" for kind in re.findall(TYPE, qualified[1])]
            group = group.replace(qualified[0], "")
        physical = re.search(
            rf"(?:(?:{'|'.join(_PHYSICAL)}),? (?:and )?)+(?:from|while|with|\().*", group
        )
        rest = group.replace(physical[0], "") if physical else group
        for piece in re.split(r"(?:,| and )(?![^()]*\))", rest):
            known = _PLAIN_DEFENCE.fullmatch(piece)
            found += [known[1] if known else piece.strip(" .-—")]
        found += [physical[0].strip()] if physical else []
    return tuple(each for each in dict.fromkeys(found) if each not in ("", "none"))


def _with_entries(monster: Monster, entries: Sequence[Entry]) -> Monster:
    traits, actions, multiattacks, legendary = list[Trait](), list[Action](), list[str](), 0
    casting = None
    for entry in _with_options_apart(entries):
        cost = _COSTS.get(entry.section)
        if entry.section == "traits" and read_action("", entry.text).attack:
            cost = "action"
        if not entry.name and cost == "legendary":
            count = re.search(r"(?i)(?:can take|uses:) (\w+)", entry.text)
            legendary = _count(count[1]) if count else 0
        elif entry.name.lower().startswith("multiattack"):
            multiattacks.append(entry.text)
        elif with_spells := _casting(entry, casting, monster):
            casting = with_spells
            if re.search(r"\([^()]*(?:only|version|level\))|\bbefore combat", entry.text):
                traits.append(Trait(entry.name, entry.text, "turn"))
        elif cost and (entry.name or not entry.text.lower().startswith("the ")):
            actions.append(_action(entry, cost, actions))
        else:
            traits.append(_trait(entry))
    text = " ".join(multiattacks)
    heads = re.search(rf"has ({NUMBER}) heads", " ".join(trait.text for trait in traits))
    counted = (
        re.sub(r"as many (\w+ attacks) as it has heads", rf"{heads[1]} \1", text) if heads else text
    )
    ways, unplayed = read_multiattack(counted, actions)
    if unplayed or counted != text:
        traits.append(Trait("Multiattack", unplayed or text, "turn"))
    has_legendary = any(action.cost == "legendary" for action in actions)
    return replace(
        monster,
        traits=tuple(traits),
        actions=tuple(actions),
        multiattack=ways,
        multiattack_text=text,
        legendary_actions=(legendary or 3) if has_legendary else 0,
        casting=casting,
    )


def _count(word: str) -> int:
    return int(word[:2]) if word.isdecimal() else NUMBERS.get(word.lower(), 0)


def _with_options_apart(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Each of a dragon's "Breath Weapons (Recharge 5-6)" becomes an action with that recharge."""
    limit = ""
    for entry in entries:
        if re.search(r"one of the following breath weapons", entry.text):
            limit = "".join(re.findall(r" ?\(.*\)", entry.name))
            _, *parts = re.split(r"\s((?:[A-Z]\w+ )+Breath)[.:] ", entry.text)
            for name, text in zip(parts[::2], parts[1::2], strict=True):
                yield Entry(entry.section, name + limit, text)
        elif limit and entry.name.endswith("Breath"):
            yield Entry(entry.section, entry.name + limit, entry.text)
        else:
            limit = ""
            yield entry


def _without_limits(name: str) -> tuple[str, int, int, int]:
    """The plain name, then the recharge, the uses and the legendary cost that it gives."""
    recharge = re.search(r"(?i)recharges?:? (?:on (?:a )?)?([2-6])(?: ?[-—] ?6)?", name)
    daily = re.search(r"(?i)([1-9]) ?/ ?(?:day|(?:short|long) rest)[^();]*", name)
    rests = re.search(r"(?i)recharges? after [^();]*rest", name)
    cost = re.search(r"(?i)(?:costs )?([1-5]) actions", name)
    for found in filter(None, (recharge, daily, rests, cost)):
        name = name.replace(found[0], "")
    name = re.sub(r" ?\([ ,;]*\)", "", re.sub(r"(?<=\()[ ,;]+|[ ,;]+(?=\))", "", name[:200]))
    uses = int(daily[1]) if daily else 1 if rests else 0
    return name.strip(" ."), int(recharge[1]) if recharge else 0, uses, int(cost[1]) if cost else 1


def _action(entry: Entry, cost: Cost, earlier: Sequence[Action]) -> Action:
    name, recharge, uses, points = _without_limits(entry.name or "Attack")
    action = read_action(name, entry.text)
    made = re.fullmatch(
        r"(?i)[\w' -]+ (?:makes (?:one|an?) (?:attack with its )?|uses (?:its )?)([\w' ]+?)"
        r"(?: attack)?\.?",
        entry.text[:200],
    )
    named, rest = named_in(made[1].lower(), earlier) if made else ([], "")
    if named and not rest.strip():
        action = Action(name, entry.text, same_as=named[0])
    if form := re.search(r" ?\(([^()]*)\)$", name):
        action = replace(action, unplayed=f"{form[1].capitalize()}. {action.unplayed}".strip())
        name = name[: form.start()]
    taken = {each.name.lower() for each in earlier}
    others = [f"{name} ({form[1] if form else cost})", f"{name} {len(earlier) + 1}"]
    name = next(each for each in (name, *others) if each.lower() not in taken)
    return replace(
        action, name=name, cost=cost, recharge=recharge, uses=uses or action.uses, points=points
    )


def _trait(entry: Entry) -> Trait:
    name, _, uses, _ = _without_limits(entry.name or "Notes")
    plain, text = re.sub(r" ?\(.*", "", name).title(), entry.text
    if plain == "Legendary Resistance":
        return Trait(plain, text, amount=uses or 3)
    if plain == "Regeneration" and (amount := re.search(r"(?i)regains ([0-9]{1,3}) hit", text)):
        stops = re.search(r"(?i)if [\w ]+ takes ([^.]*?)damage", text)
        types = [kind for kind in DAMAGE_TYPES if stops and kind in stops[1].lower()]
        return Trait(plain, text, amount=int(amount[1]), types=tuple(types))
    if plain == "Relentless" and (amount := re.search(r"takes ([0-9]{1,3}) damage or less", text)):
        return Trait(plain, text, amount=int(amount[1]))
    if plain in ("Martial Advantage", "Sneak Attack") and (dice := re.search(DICE, text)):
        return Trait(plain, text, dice=dice_of(dice[0]))
    if plain in ("Regeneration", "Relentless", "Martial Advantage", "Sneak Attack"):
        return Trait(f"{plain} (not played)", text, "turn")
    if entry.section == "other" or "(included in the attack" in text:
        return Trait(entry.name or "Lair", text)
    moments = (when for when, signs in _MOMENTS if re.search(signs, text[:600], re.IGNORECASE))
    return Trait(entry.name or name, text, next(moments, ""))


def _casting(entry: Entry, before: Casting | None, monster: Monster) -> Casting | None:
    """The monster's spellcasting with this entry's spells added, if the entry gives any."""
    text, lists = entry.text, list(_SPELL_LIST.finditer(entry.text))
    _, recharge, uses, _ = _without_limits(entry.name)
    one = re.search(r"can innately cast ([a-z ]+?)(?: \(|,| at will|\.)", text) or re.search(
        r"^The [\w -]+ casts (?:the )?((?:[A-Z][\w']+ ?)+?)(?: spell)?, (?:requiring|using)", text
    )
    if not (lists and "spell" in (entry.name + text).lower()) and (
        not one or recharge or entry.section not in ("traits", "actions")
    ):
        return None
    ability = re.search(rf"(?i)ability is ({ABILITY})|using ({ABILITY}) as", text)
    score = (ability[1] or ability[2])[:3].lower() if ability else ""
    modifier = (monster.scores[SCORES.index(score)] - 10) // 2 if score else 0
    proficiency = 2 + max(0, (int(monster.cr) - 1) // 4 if monster.cr.isdecimal() else 0)
    dc = re.search(r"(?i)save DC ([0-9]{1,2})", text)
    bonus = re.search(r"([-+][0-9]{1,2}) to hit with spell", text)
    level = re.search(r"([0-9]{1,2})\w\w[- ]level spellcaster", text)
    casting = before or Casting()
    if not before or level or (dc and int(dc[1]) > casting.dc):
        save = int(dc[1]) if dc else 8 + proficiency + modifier
        casting = replace(casting, dc=save, bonus=int(bonus[1]) if bonus else save - 8)
        casting = replace(casting, modifier=modifier, level=int(level[1]) if level else 1)
    slots, spells, innate = dict(enumerate(casting.slots, 1)), [*casting.spells], {**casting.innate}
    if one and not lists:
        innate |= dict.fromkeys(_spell_names(one[1]), uses)
    for found, following in zip(lists, [*lists[1:], None], strict=True) if lists else ():
        listed = text[found.end() : following.start() if following else None].strip()
        names = _spell_names(listed.partition("\n")[0])
        if found["level"]:
            slots[int(found["level"])] = int(found["slots"])
        if found["level"] or found["cantrips"]:
            spells += names
        else:
            innate |= dict.fromkeys(names, int(found["daily"] or 0))
    by_level = tuple(slots.get(n, 0) for n in range(1, max(slots, default=0) + 1))
    return replace(casting, slots=by_level, spells=tuple(spells), innate=innate)


def _spell_names(listed: str) -> list[str]:
    names = re.split(r", (?:and )?| and (?=[a-z]+$)(?!good)", re.sub(r" ?\([^()]*\)", "", listed))
    return [title_case(name) for each in names if (name := each.strip(" .-•"))]


def title_case(name: str) -> str:
    small = ("of", "and", "from", "the", "with", "to", "without", "or", "into", "via")
    return re.sub(
        r"[\w']+",
        lambda word: word[0] if word[0] in small and word.start() else word[0].capitalize(),
        name.lower(),
    )
