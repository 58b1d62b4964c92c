"""The readers of 5e content. Every stat block, spell and sheet here is made up."""

import json
import random
import textwrap
from dataclasses import replace

import pytest

from soloterm.features.d20 import bundled
from soloterm.features.d20.importers.english import read_action
from soloterm.features.d20.importers.multiattack import read_multiattack
from soloterm.features.d20.importers.new_heroes import words_for
from soloterm.features.d20.importers.reading import read_text
from soloterm.features.d20.shapes import (
    Action,
    Casting,
    Damage,
    Effect,
    Growth,
    Item,
    Monster,
    Save,
    Spell,
)
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key

BITE = (
    "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 10 (2d6 + 3) piercing damage "
    "plus 3 (1d6) acid damage."
)
SPRAY = (
    "The eel spits in a 15-foot cone. Each creature in that area must make a DC 12 Dexterity "
    "saving throw, taking 14 (4d6) acid damage on a failed save, or half as much damage on a "
    "successful one."
)
MARKDOWN = f"""\
## Fen Eel
*Large monstrosity, unaligned*

**Armor Class** 13 (natural armor)
**Hit Points** 45 (6d10 + 12)
**Speed** 10 ft., swim 40 ft.

| STR | DEX | CON | INT | WIS | CHA |
|:-:|:-:|:-:|:-:|:-:|:-:|
| 17 (+3) | 14 (+2) | 15 (+2) | 3 (−4) | 12 (+1) | 5 (−3) |

**Saving Throws** Dex +4
**Skills** Stealth +6
**Damage Resistances** cold; bludgeoning, piercing, and slashing from nonmagical attacks
**Damage Immunities** acid
**Condition Immunities** prone
**Challenge** 2 (450 XP)

***Slick.*** The eel slips through any net.

### Actions
***Multiattack.*** The eel makes two bite attacks.

***Bite.*** {BITE}

***Spray (Recharge 5–6).*** {SPRAY}
"""
PLAIN = (
    MARKDOWN.replace("*", "")
    .replace("#", "")
    .replace("|:-:", "")
    .replace("|", "")
    .replace("\n\n", "\n")
)
FROM_A_PDF = "\n".join(textwrap.fill(line, 44) for line in PLAIN.splitlines()).replace(
    "Fen Eel", "FEN EEL"
)
FROM_A_WEB_PAGE = PLAIN.replace(" STR  DEX  CON  INT  WIS  CHA", "").replace(
    " 17 (+3)  14 (+2)  15 (+2)  3 (−4)  12 (+1)  5 (−3)",
    "STR\n17 (+3)\nDEX\n14 (+2)\nCON\n15 (+2)\nINT\n3 (-4)\nWIS\n12 (+1)\nCHA\n5 (-3)",
)
QUOTED = "___\n" + "".join(
    f"> {line}\n" for line in MARKDOWN.replace("\n**A", "\n- **A").split("\n")
)
HOMEBREWERY = (
    "{{monster,frame\n" + MARKDOWN.replace("** ", "** :: ").replace("*** :: ", "*** ") + "}}"
)
OF_2024 = """\
Fen Eel
Large Monstrosity, Unaligned
AC 13 Initiative +2 (12)
HP 45 (6d10 + 12)
Speed 10 ft., Swim 40 ft.
MOD SAVE MOD SAVE MOD SAVE
Str 17 +3 +3 Dex 14 +2 +4 Con 15 +2 +2
Int 3 −4 −4 Wis 12 +1 +1 Cha 5 −3 −3
Skills Stealth +6
Resistances Cold; Bludgeoning, Piercing, and Slashing from nonmagical attacks
Immunities Acid; Prone
CR 2 (XP 450; PB +2)
Traits
Slick. The eel slips through any net.
Actions
Multiattack. The eel makes two Bite attacks.
Bite. Melee Attack Roll: +5, reach 5 ft. Hit: 10 (2d6 + 3)
Piercing damage plus 3 (1d6) Acid damage.
Spray (Recharge 5–6). Dexterity Saving Throw: DC 12,
each creature in a 15-foot Cone.
Failure: 14 (4d6) Acid damage.
Success: Half damage.
"""
YAML = f"""\
name: Fen Eel
size: Large
type: monstrosity
ac: 13
hp: 45
hit_dice: 6d10 + 12
stats: [17, 14, 15, 3, 12, 5]
saves:
  - dexterity: 4
skillsaves:
  - name: "[Stealth](rules/skills.md#Stealth)"
    desc: "+6"
damage_resistances: cold; bludgeoning, piercing, and slashing from nonmagical attacks
damage_immunities: acid
condition_immunities: "[[conditions#Prone|prone]]"
cr: 2
traits:
  - name: Slick
    desc: The eel slips through any net.
actions:
  - name: Multiattack
    desc: The eel makes two bite attacks.
  - name: Bite
    desc: "{BITE}"
  - name: Spray (Recharge 5-6)
    desc: "{SPRAY}"
"""
PHYSICAL = "bludgeoning, piercing, and slashing from nonmagical weapons"
DATABASE = {
    **{"index": "fen-eel", "url": "/api/2014/monsters/fen-eel", "name": "Fen Eel", "size": "Large"},
    **{"type": "monstrosity", "armor_class": [{"type": "natural", "value": 13}], "hit_points": 45},
    **{"hit_dice": "6d10", "strength": 17, "dexterity": 14, "constitution": 15, "intelligence": 3},
    **{"wisdom": 12, "charisma": 5, "challenge_rating": 2, "damage_immunities": ["acid"]},
    "damage_resistances": ["cold", PHYSICAL],
    "condition_immunities": [{"name": "Prone"}],
    "proficiencies": [
        {"value": 4, "proficiency": {"name": "Saving Throw: DEX"}},
        {"value": 6, "proficiency": {"name": "Skill: Stealth"}},
    ],
    "special_abilities": [{"name": "Slick", "desc": "The eel slips through any net."}],
    "actions": [
        {"name": "Multiattack", "desc": "The eel makes two bite attacks."},
        {"name": "Bite", "desc": BITE},
        {"name": "Spray", "desc": SPRAY, "usage": {"min_value": 5}},
    ],
}
LAYOUTS = {
    "markdown": MARKDOWN,
    "plain": PLAIN,
    "pdf": FROM_A_PDF,
    "web page": FROM_A_WEB_PAGE,
    "quoted": QUOTED,
    "homebrewery": HOMEBREWERY,
    "2024": OF_2024,
    "yaml": YAML,
    "note": f"---\ntags: [monster]\n---\nIt lives in the fen.\n```statblock\n{YAML}```\n",
    "json": json.dumps([DATABASE]),
}
SHEET = """\
# Orsolya
**Class & Level:** Rogue 3 (Thief) | **Race:** Halfling

| AC | HP | Speed |
|---|---|---|
| 14 | 17/21 | 25 |

| Ability | Score | Modifier |
|---|---|---|
| Strength | 8 | -1 |
| Dexterity | 17 | +3 |
| Constitution | 12 | +1 |
| Intelligence | 13 | +1 |
| Wisdom | 12 | +1 |
| Charisma | 10 | +0 |

**Saving Throws:** Dex +5, Int +3, Wis +3

## Skills
| Skill | Proficient | Total |
|---|---|---|
| Stealth | yes | +7 |
| Arcana | no | +1 |
| Perception | yes | +3 |
| Athletics | no | +0 |

## Equipment
- Leather armor, rapier
- Dagger x2
- Arrows (20)
- 12 gp, 5 sp

## Backstory
She owes money in three towns.
"""


def stat_blocks(text):
    return [thing for thing in read_text(text, "").things.values() if isinstance(thing, Monster)]


def one(text):
    (thing,) = read_text(text).things.values()
    return thing


def figures(action):
    return replace(action, name="", text="")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_monster(layout):
    (eel,) = stat_blocks(LAYOUTS[layout])
    assert (eel.name, eel.ac, eel.hp, eel.hp_dice, eel.cr) == ("Fen Eel", 13, 45, "6d10+12", "2")
    assert (eel.scores, eel.type, eel.missing) == ((17, 14, 15, 3, 12, 5), "monstrosity", ())
    assert (eel.saves, eel.skills) == ({"dex": 4}, {"stealth": 6})
    physical = [f"{kind} nonmagical" for kind in ("bludgeoning", "piercing", "slashing")]
    assert eel.resistances == ("cold", *physical)
    assert (eel.immunities, eel.condition_immunities) == (("acid",), ("prone",))
    assert ([each.name for each in eel.traits], eel.multiattack) == (["Slick"], (("Bite", "Bite"),))
    bite = (Damage("2d6+3", "piercing"), Damage("1d6", "acid"))
    spray = Save("dex", 12, (Damage("4d6", "acid"),), half=True)
    assert [figures(action) for action in eel.actions] == [
        Action("", attack="melee", bonus=5, damage=bite),
        Action("", targets=0, save=spray, recharge=5),
    ]


def test_blocks_are_found_among_a_books_prose():
    second = MARKDOWN.replace("Fen Eel", "Bog Eel")
    eels = stat_blocks(f"# The fen\nIt is wet.\n\n{MARKDOWN}\n## Lore\nEels sing.\n\n{second}")
    assert [eel.name for eel in eels] == ["Fen Eel", "Bog Eel"]
    assert eels[0].actions == eels[1].actions


def test_another_games_stat_line_is_not_taken_for_5e():
    assert stat_blocks("## Bog Rat\nAC 7, HD 1\nHP 4\nAttack: bite (d6)") == []


@pytest.mark.parametrize(
    ("cut", "missing"),
    [
        ("**Armor Class** 13 (natural armor)", "armor class"),
        ("**Challenge** 2 (450 XP)", "challenge rating"),
        (" 5 (−3) |", "CHA"),
        ("+5 to hit", "the attack of Bite"),
    ],
)
def test_a_partly_read_block_names_what_is_missing(cut, missing):
    content = read_text(MARKDOWN.replace(cut, ""))
    assert content.partly_read == [f"Line 1: Fen Eel was read without {missing}."]


def test_a_block_with_no_hit_points_is_left_out():
    content = read_text(MARKDOWN.replace("45 (6d10 + 12)", "many"))
    assert not content.things
    assert "Fen Eel is left out, because it has no number of hit points" in content.left_out[0]


HIT = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) cold damage"
COLD = Action("", attack="melee", bonus=4, damage=(Damage("1d6+2", "cold"),))


@pytest.mark.parametrize(
    ("rest", "fields"),
    [
        (
            ". If the target is a creature, it must succeed on a DC 11 Strength saving throw or "
            "be knocked prone.",
            {"save": Save("str", 11, effects=(Effect("prone"),))},
        ),
        (
            ", and the target is grappled (escape DC 13). Until this grapple ends, the target is "
            "restrained.",
            {"effects": (Effect("grappled", escape_dc=13), Effect("restrained", escape_dc=13))},
        ),
        (
            ", and the target must succeed on a DC 10 Constitution saving throw or be poisoned for "
            "1 minute. The target can repeat the saving throw at the end of each of its turns, "
            "ending the effect on itself on a success.",
            {"save": Save("con", 10, effects=(Effect("poisoned", 10, save_ends=True),))},
        ),
        (
            ", and the target has the Blinded condition until the start of the eel's next turn.",
            {"effects": (Effect("blinded", until="user-start"),)},
        ),
    ],
)
def test_what_follows_a_hit_is_played(rest, fields):
    assert figures(read_action("Bite", HIT + rest)) == replace(COLD, **fields)


@pytest.mark.parametrize(
    "sentence",
    [
        "If the target is asleep, it is paralyzed.",
        "The target takes 3 (1d6) fire damage at the start of each of its turns.",
        "When the eel dies, the target must succeed on a DC 9 Wisdom saving throw or be stunned.",
        "The target is prone if it is standing in mud.",
        "The eel swims away.",
    ],
)
def test_a_proviso_is_shown_and_never_played_as_if_it_were_not_there(sentence):
    assert figures(read_action("Bite", f"{HIT}. {sentence}")) == replace(COLD, unplayed=sentence)


def test_the_damage_for_a_special_case_is_shown_and_not_added():
    action = read_action("Bite", f"{HIT}, or 9 (2d6 + 2) cold damage while it is swollen.")
    assert action.damage == COLD.damage
    assert "9 (2d6 + 2) cold damage while it is swollen" in action.unplayed


@pytest.mark.parametrize(
    ("words", "ways"),
    [
        ("three attacks: one with its bite and two with its claws", ["Bite Claw Claw"]),
        ("two melee attacks or two ranged attacks", ["Bite Bite", "Claw Claw", "Sling Sling"]),
        ("two attacks, using Claw or Sling in any combination", ["Claw Claw", "Sling Sling"]),
        ("two attacks, only one of which can be a bite", ["Bite Claw", "Claw Claw"]),
        (
            "two Claw attacks. It can replace one attack with a Bite attack",
            ["Claw Claw", "Bite Claw"],
        ),
    ],
)
def test_a_multiattack_lists_its_ways(words, ways):
    actions = [Action(name, attack="melee") for name in ("Bite", "Claw")]
    actions += [Action("Sling", attack="ranged")] * ("only one" not in words)
    found, unplayed = read_multiattack(f"The troll makes {words}.", actions)
    assert ([" ".join(way) for way in found], unplayed) == (ways, "")


def test_a_monsters_spells_and_legendary_actions_are_read():
    more = """
***Spellcasting.*** The eel is a 3rd-level spellcaster. Its spellcasting ability is Wisdom (spell
save DC 11, +3 to hit with spell attacks). It has these spells prepared:
Cantrips (at will): *fire bolt*
1st level (4 slots): *bless*, *shield of faith*
2nd level (2 slots): *web*

### Legendary Actions
The eel can take 2 legendary actions.

**Snap (Costs 2 Actions).** The eel makes one bite attack.
"""
    eel = one(MARKDOWN + more)
    assert eel.casting == Casting(
        11, 3, 1, 3, (4, 2), ("Fire Bolt", "Bless", "Shield of Faith", "Web")
    )
    assert eel.legendary_actions == 2
    assert figures(eel.actions[-1]) == Action("", cost="legendary", points=2, same_as="Bite")


def spell(kind, time, text, name="Hail Dart"):
    labels = f"Casting Time: {time}\nRange: 60 feet\nComponents: V, S\nDuration: Instantaneous"
    return f"{name}\n{kind}\n{labels}\n{text}"


@pytest.mark.parametrize(
    "text",
    [
        spell(
            "2nd-level evocation",
            "1 bonus action",
            "Each creature in a 10-foot cube must make a Dexterity saving throw. A creature takes "
            "3d8 cold damage on a failed save, or half as much damage on a successful one.\n"
            "At Higher Levels. When you cast this spell using a spell slot of 3rd level or higher, "
            "the damage increases by 1d8 for each slot level above 2nd.",
        ),
        spell(
            "Level 2 Evocation (Druid)",
            "Bonus Action",
            "Each creature in a 10-foot Cube makes a Dexterity saving throw, taking 3d8 Cold "
            "damage on a failed save or half as much damage on a successful one.\nUsing a "
            "Higher-Level Spell Slot. The damage increases by 1d8 for each spell slot level "
            "above 2.",
        ),
    ],
)
def test_a_spell_is_read_in_both_layouts(text):
    hail = one(text)
    save = Save("dex", None, (Damage("3d8", "cold"),), half=True)
    assert (hail.level, hail.school) == (2, "evocation")
    assert figures(hail.action) == Action(
        "", cost="bonus", targets=0, save=save, grows=Growth("1d8")
    )


def test_an_imported_spell_keeps_the_bundled_rules_only_while_its_text_agrees():
    def bless(die):
        words = f"Three friends add a {die} to their attacks."
        return one(spell("1st-level enchantment", "1 action", words, "Bless")).action

    assert bless("d4").effects == bundled.every(Spell)["bless"].action.effects
    assert not bless("d6").is_played


def test_a_potion_heals():
    potion = one(
        "Eel Tonic\nPotion, uncommon\nYou regain 3d4 + 1 hit points when you drink this potion."
    )
    assert (potion.rarity, potion.used_up, potion.action.heal) == ("uncommon", True, "3d4+1")


def test_a_character_sheet_gives_the_words_for_a_hero():
    (hero,) = read_text(SHEET).heroes
    words, remarks = words_for(hero)
    assert words == {
        **{"class": "rogue", "level": "3", "subclass": "Thief", "race": "Halfling", "hp": "17/21"},
        **{"str": "8", "dex": "17", "con": "12", "int": "13", "wis": "12", "cha": "10"},
        **{
            "skills": "stealth, perception",
            "expertise": "stealth",
            "saves": "wis",
            "athletics": "0",
        },
        "gear": "Leather armor x1, rapier x1, Dagger x2, Arrows x20, silver pieces x5",
    }
    assert (hero.name, hero.coins["gp"]) == ("Orsolya", 12)
    assert remarks == [
        "The sheet's athletics of 0 is kept, though the rules give -1.",
        "Not read: speed, Backstory.",
    ]


def test_the_bundled_content_is_whole():
    monsters, spells = bundled.every(Monster), bundled.every(Spell)
    assert (monsters["ogre"].hp, monsters["ogre"].ac, monsters["goblin"].hp) == (59, 11, 7)
    assert bundled.every(Item)["potion of healing"].action.heal == "2d4+2"
    for monster in monsters.values():
        count, sides, extra = (
            *map(int, monster.hp_dice.replace("d", "+").replace("-", "+-").split("+")),
            0,
        )[:3]
        assert monster.hp == count * (sides + 1) // 2 + extra, monster.name
        names = {action.name for action in monster.actions}
        assert all(names >= set(way) for way in monster.multiattack)
        assert all(name_key(name) in spells for name in (monster.casting or Casting()).spells)


def test_a_damaged_text_is_read_or_refused_and_never_crashes():
    chance = random.Random(5)
    for text in [*LAYOUTS.values(), SHEET] * 15:
        pieces = text.split(" ")
        for _ in range(6):
            noise = chance.choice(["", "\n", "(", "|", "0", "9" * 30, "**", ":", "[]", "{}", "²"])
            pieces[chance.randrange(len(pieces))] = noise
        try:
            content = read_text(" ".join(pieces))
        except Refusal:
            continue
        assert all(monster.hp > 0 for monster in content.things.values())
