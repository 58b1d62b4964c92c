"""Turns the records of 5e-database's JSON and of Fantasy Statblocks' YAML into blocks and things.

A record's own figures for an action are not used. Its English is read, as in every other format.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from soloterm.features.d20.importers.blocks import ABILITIES, Block, Entry, tidy_name
from soloterm.features.d20.importers.lines import paragraphs, plain_words
from soloterm.features.d20.importers.outcomes import DICE, dice_of
from soloterm.features.d20.shapes import Damage, Item, Passage
from soloterm.rules.errors import Refusal

Record = Mapping[str, Any]

_SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_FIELDS = {
    "speed": ("speed",),
    "senses": ("senses",),
    "languages": ("languages",),
    "gear": ("gear",),
    "initiative": ("initiative",),
    "vulnerabilities": ("damage_vulnerabilities", "vulnerabilities"),
    "resistances": ("damage_resistances", "resistances"),
    "immunities": ("damage_immunities", "immunities"),
    "condition immunities": ("condition_immunities",),
    "cr": ("challenge_rating", "cr"),
    "hp": ("hit_points", "hp"),
}
_SECTIONS = {
    "traits": "traits",
    "special_abilities": "traits",
    "actions": "actions",
    "bonus_actions": "bonus actions",
    "reactions": "reactions",
    "legendary_actions": "legendary actions",
    "lair_actions": "other",
    "mythic_actions": "other",
    "regional_effects": "other",
}
_ALSO_READ = (
    *("name", "size", "type", "subtype", "alignment", "ac", "ac_class", "armor_class", "hit_dice"),
    *("hit_points_roll", "stats", "saves", "skillsaves", "skills", "proficiencies", "xp", "desc"),
    *("spells", "legendary_description", "modifier", "passive", "description", *_SCORES),
)
_ONLY_FOR_DISPLAY = (
    *(
        "index",
        "url",
        "image",
        "source",
        "layout",
        "columns",
        "forcecolumns",
        "columnwidth",
        "dice",
    ),
    *("columnheight", "render", "bestiary", "statblock", "tags", "aliases", "cssclass", "forms"),
    *("cssclasses", "obsidianuimode", "proficiency_bonus", "xp_in_lair", "updated_at", "token"),
)
MONSTER_KEYS = {
    *_SECTIONS,
    *_ALSO_READ,
    *_ONLY_FOR_DISPLAY,
    *(k for ks in _FIELDS.values() for k in ks),
}
_COPPER = {"cp": 1, "sp": 10, "ep": 50, "gp": 100, "pp": 1000}
_OTHER_TOOLS = {
    "D&D Beyond": {"classes", "stats", "baseHitPoints"},
    "Foundry VTT": {"items", "prototypeToken"},
    "Foundry VTT ": {"items", "token", "data"},
    "Roll20": {"attribs"},
    "Roll20 ": {"schema_version", "character"},
    "Dicecloud": {"creatures", "creatureProperties"},
    "Pathbuilder": {"success", "build"},
    "Dungeon Master's Vault": {"orcpub.entity.strict/selections"},
}


def other_tool(data: Any) -> str:
    """The name of the tool that wrote this JSON, if it is a character file of one that we know."""
    for record in (data, data.get("data"), data.get("character")) if isinstance(data, dict) else ():
        if isinstance(record, dict):
            if record.get("type") in ("character", "npc") and {"system", "items"} <= set(record):
                return "Foundry VTT"
            for tool, keys in _OTHER_TOOLS.items():
                if keys <= set(record):
                    return tool.strip()
    return ""


def words(value: Any) -> str:
    """Any value as text. A reference to another record is that record's name."""
    if isinstance(value, dict):
        if "name" in value:
            return f"{words(value['name'])} {words(value.get('desc'))}".strip()
        pairs = ((str(key).replace("_", " "), words(each)) for key, each in value.items())
        return ", ".join(f"{key} {each}".removeprefix("walk ") for key, each in pairs)
    if isinstance(value, list):
        return ", ".join(map(words, value))
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else plain_words(str(value))


def _text(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    written = "\n".join(part for part in parts if isinstance(part, str))
    return paragraphs(written)


def _description(record: Record) -> str:
    return _text(record.get("desc") or record.get("description"))


def _records(value: Any) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _part(record: Record, key: str) -> Record:
    return found if isinstance(found := record.get(key), dict) else {}


def _number(value: Any) -> float:
    found = re.match(r"[0-9]{1,7}(?:\.[0-9]+)?", str(value))
    return float(found[0]) if found else 0


def is_a_monster(record: Record) -> bool:
    has_scores = "strength" in record or isinstance(record.get("stats"), list)
    return has_scores and not {"hp", "hit_points", "ac", "armor_class"}.isdisjoint(record)


def is_of_the_database(record: Record) -> bool:
    return "index" in record and str(record.get("url", "")).startswith("/api/")


def read_record(record: Record, credit: str) -> Iterator[Block | Item | Passage]:
    """What one record holds. A mere list of links, such as an equipment category, holds nothing."""
    name, line = words(record.get("name")), getattr(record, "line", 1)
    address = re.match(r"/api/(?:[0-9]+/)?([a-z-]+)", str(record.get("url", "")))
    folder = address[1] if address else ""
    if is_a_monster(record) or folder == "monsters":
        yield monster_block(record)
    elif "casting_time" in record or folder == "spells":
        yield _spell_block(record, name, line)
    elif "rarity" in record:
        kind, _, text = _description(record).partition("\n")
        fields = {"kind": kind, "rarity": words(record["rarity"])}
        yield Block("item", name, line, fields, text=text or kind)
    elif folder == "equipment":
        yield _equipment(record, name, credit)
    elif "prof_bonus" in record and "level" in record:
        yield _level(record, credit)
    elif text := "\n".join(filter(None, [_description(record), *_facts(record)])):
        kind = re.sub(r"(?<=ss)es$|(?<![se])s$|(?<=[^i]e)s$", "", folder.replace("-", " "))
        owner = words(_part(record, "subclass").get("name") or _part(record, "class").get("name"))
        name = f"{name} ({owner})" if owner and folder == "features" else name
        yield Passage(words(record.get("full_name")) or name, kind, text, credit)
        for feature in _records(record.get("features")):
            if about := _description(feature):
                yield Passage(f"{words(feature.get('name'))} ({name})", "feature", about, credit)


def _facts(record: Record) -> Iterator[str]:
    """The figures of a class, a race or a background, as lines to read."""
    for key in ("hit_die", "saving_throws", "speed", "size", "traits", "racial_traits", "feat"):
        if record.get(key):
            yield f"{key.replace('_', ' ').capitalize()}: {words(record[key])}"
    for bonus in _records(record.get("ability_bonuses")):
        yield f"{words(bonus.get('ability_score'))} +{words(bonus.get('bonus'))}"
    if trained := words(record.get("proficiencies") or record.get("starting_proficiencies")):
        yield f"Proficiencies: {trained}"
    yield from (_description(each) for each in _records(record.get("proficiency_choices")))
    for each in [*_records(_part(record, "spellcasting").get("info")), _part(record, "feature")]:
        if each:
            yield f"{words(each.get('name'))}. {_description(each)}"


def _level(record: Record, credit: str) -> Passage:
    figures = {**_part(record, "spellcasting"), **_part(record, "class_specific")}
    lines = [f"Proficiency bonus: +{words(record['prof_bonus'])}"]
    lines += [f"Features: {words(record['features'])}"] if record.get("features") else []
    lines += [words({key: each}).capitalize() for key, each in figures.items() if each]
    name = f"{words(record.get('subclass') or record.get('class'))} {words(record['level'])}"
    return Passage(name, "level", "\n".join(lines), credit)


def monster_block(written: Record) -> Block:
    record = {str(key).lower(): value for key, value in written.items()}
    block = Block("monster", tidy_name(words(record.get("name"))), getattr(written, "line", 1))
    fields = block.fields
    for label, keys in _FIELDS.items():
        value = next((record[key] for key in keys if record.get(key) is not None), None)
        fields[label] = "; ".join(map(words, value)) if isinstance(value, list) else words(value)
    fields["initiative"] = fields["initiative"] or words(record.get("modifier"))
    fields["hp"] += f" ({words(record.get('hit_points_roll') or _hit_dice(record))})"
    fields["cr"] += f" ({words(record['xp'])} XP)" if record.get("xp") is not None else ""
    fields["ac"] = _armour(record)
    kind = f"{words(record.get('size'))} {words(record.get('type')) or 'creature'}"
    fields["kind"] = f"{kind}, {words(record.get('alignment'))}".strip(", ")
    saves, skills = _bonuses(record.get("saves")), _bonuses(record.get("skillsaves"))
    skills += _bonuses(record.get("skills"))
    for each in _records(record.get("proficiencies")):
        what, _, name = words(each.get("proficiency")).partition(": ")
        (skills if what == "Skill" else saves).append(f"{name} {_signed(each.get('value'))}")
    fields["saves"], fields["skills"] = ", ".join(saves), ", ".join(skills)
    scores = record.get("stats") or [record.get(score) for score in _SCORES]
    if isinstance(scores, list) and len(scores) == len(ABILITIES):
        block.scores = {key: int(_number(n)) for key, n in zip(ABILITIES, scores, strict=True)}
    if record.get("legendary_description"):
        block.entries.append(Entry("legendary actions", "", _text(record["legendary_description"])))
    for key, section in _SECTIONS.items():
        entries = _records(record.get(key))
        block.entries += [Entry(section, _with_usage(each), _description(each)) for each in entries]
        if record.get(key) and not (entries and len(entries) == len(record[key])):
            block.stray.append(key)
    if isinstance(spells := record.get("spells"), list):
        listed = [
            "\n".join(f"{words(key)}: {words(names)}" for key, names in each.items())
            if isinstance(each, dict)
            else _text(each)
            for each in spells
        ]
        block.entries.append(Entry("traits", "Spellcasting", "\n".join(listed)))
    block.text = _description(record)
    block.stray += [key for key, value in record.items() if value and key not in MONSTER_KEYS]
    return block


def _hit_dice(record: Record) -> str:
    """Some files leave Constitution out of the dice, which then fall short of the hit points."""
    dice = words(record.get("hit_dice"))
    bare = re.fullmatch(r"([0-9]{1,3})d([0-9]{1,3})", dice)
    hp = int(_number(record.get("hp") or record.get("hit_points")))
    rest = hp - int(bare[1]) * (int(bare[2]) + 1) // 2 if bare else 0
    return f"{dice}{rest:+}" if rest else dice


def _armour(record: Record) -> str:
    """The database lists an AC for each piece of armour in turn, and others for special cases."""
    listed = _records(record.get("armor_class"))
    if not listed:
        return words(record.get("ac") or record.get("armor_class"))
    usual = [each for each in listed if each.get("type") not in ("spell", "condition")] or listed
    others = [
        f"{words(each.get('value'))} with {words(each.get('spell') or each.get('condition'))}"
        for each in listed
        if each not in usual
    ]
    return ", ".join([words(usual[-1].get("value")), *others])


def _signed(value: Any) -> str:
    return text if (text := words(value)).startswith(("+", "-")) else f"+{text}"


def _bonuses(value: Any) -> list[str]:
    if isinstance(value, str):
        return [plain_words(value)]
    return [
        f"{words(name)} {_signed(bonus)}"
        for each in ([value] if isinstance(value, dict) else _records(value))
        for name, bonus in ([(each["name"], each.get("desc"))] if "name" in each else each.items())
    ]


def _with_usage(entry: Record) -> str:
    """An action's name as a book prints it, such as `Fire Breath (Recharge 5-6)`."""
    name, usage = words(entry.get("name")).rstrip("."), _part(entry, "usage")
    if usage.get("min_value"):
        return f"{name} (Recharge {words(usage['min_value'])}-6)"
    if usage.get("times"):
        return f"{name} ({words(usage['times'])}/Day)"
    return f"{name} (Recharges after a Short or Long Rest)" if usage.get("rest_types") else name


def _spell_block(record: Record, name: str, line: int) -> Block:
    material = f" ({words(record['material'])})" if record.get("material") else ""
    is_held = record.get("concentration") in (True, "true", "yes")
    is_a_ritual = record.get("ritual") in (True, "true", "yes")
    duration = words(record.get("duration"))
    fields = {
        "level": words(record.get("level")),
        "kind": words(record.get("school")) + " (ritual)" * is_a_ritual,
        "time": words(record.get("casting_time")),
        "range": words(record.get("range")),
        "components": words(record.get("components")) + material,
        "duration": f"Concentration, {duration.lower()}" if is_held else duration,
        "classes": words(record.get("classes")),
    }
    text, higher = _description(record), _text(record.get("higher_level"))
    return Block(
        "spell", name, line, fields, text=text + f"\nAt Higher Levels. {higher}" * bool(higher)
    )


def _equipment(record: Record, name: str, credit: str) -> Item:
    keys = ("equipment_categories", "weapon_category", "weapon_range", "armor_category")
    groups = " ".join(words(record.get(key)) for key in keys).lower()
    category = re.search(r"simple|martial|light|medium|heavy", groups)
    hurts, armour, cost = (_part(record, key) for key in ("damage", "armor_class", "cost"))
    dice = [words(each.get("damage_dice")) for each in (hurts, _part(record, "two_handed_damage"))]
    if not all(re.fullmatch(rf"{DICE}|[0-9]{{0,2}}", each) for each in dice):
        raise Refusal("its damage is not dice")
    is_a_weapon = bool(hurts or record.get("weapon_category"))
    most_dex = armour.get("max_bonus") if armour.get("dex_bonus") else 0
    is_a_shield = "shield" in groups
    contents = [
        f"{words(each.get('item'))} x{words(each.get('quantity'))}"
        for each in _records(record.get("contents"))
    ]
    mastery = f"Mastery: {words(record['mastery'])}" if record.get("mastery") else ""
    text = [_description(record), _text(record.get("special")), ", ".join(contents), mastery]
    return Item(
        name,
        "weapon" if is_a_weapon else "shield" if is_a_shield else "armor" if armour else "gear",
        category[0] if category and (is_a_weapon or armour) else "",
        Damage(dice_of(dice[0]), words(hurts.get("damage_type")).lower()) if dice[0] else None,
        two_handed=dice_of(dice[1]),
        ranged=is_a_weapon and "ranged" in groups,
        properties=tuple(words(each).lower() for each in _records(record.get("properties"))),
        ac=int(_number(armour.get("base"))),
        most_dex=int(_number(most_dex))
        if armour and not is_a_shield and most_dex is not None
        else None,
        strength=int(_number(record.get("str_minimum"))),
        noisy=record.get("stealth_disadvantage") is True,
        copper=int(_number(cost.get("quantity")) * _COPPER.get(words(cost.get("unit")), 0)),
        pounds=_number(record.get("weight")),
        text="\n".join(filter(None, text)),
        credit=credit,
    )
