"""Spells and monsters' actions, by the rules alone and with every die typed."""

from fractions import Fraction

import pytest

from soloterm.content.bundled import Bundled
from soloterm.features.d20 import bundled
from soloterm.features.d20.rules import (
    abilities,
    acting,
    attacks,
    challenge,
    choosing,
    effects,
    harm,
    monsters,
    turn_steps,
)
from soloterm.features.d20.rules.kept import Turn
from soloterm.features.d20.rules.rolls import D20Test
from soloterm.features.d20.shapes import Action, Damage, Monster, Spell, Trait
from soloterm.rules.characters.sheet import Condition
from soloterm.rules.dice.enumeration import exact_odds
from soloterm.rules.fights import forecast, turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight
from tests.support.fights import faces, sheet


def foe(monster, handle):
    monster = bundled.every(Monster)[monster] if isinstance(monster, str) else monster
    spells = (bundled.every(Spell).get(name.lower()) for name in monsters.spell_names(monster))
    return Combatant(monsters.sheet_of(monster, filter(None, spells)), handle, group=monster.name)


def table(*foes, **stats):
    """Mira (DC 13, +5) acts first, then Brand, and then the foes."""
    stats = {"hp": 30, "ac": 12, "int": 16, "level": 3, "slots1": "4/4", "slots2": "2/2"} | stats
    heroes = [sheet("Mira", **stats), sheet("Brand", hp=30, ac=12, bonus=5, damage="1d8")]
    units = [Combatant(each, each.name[0].lower(), hero=True) for each in heroes]
    units += [foe(each, f"f{place}") for place, each in enumerate(foes, 1)]
    return Fight("d20", round=1, combatants=units, acting=["m"]), *units


def cast(fight, unit, name, targets, *typed, level=0):
    use = abilities.of_casting(unit, bundled.every(Spell)[name], level)
    return play(fight, use, targets, typed)


def act(fight, unit, name, targets, *typed):
    action = next(each for each in abilities.actions_of(unit) if each.name == name)
    return play(fight, abilities.of_action(unit, action), targets, typed)


def play(fight, use, targets, typed):
    use.targets, dice, report = targets, faces(*typed), Report()
    acting.perform(fight, use, dice, report)
    dice.finish()
    assert len(dice.faces) == len(typed), "a die was rolled that the test did not expect"
    return report


def next_turn(fight, *typed):
    turns.end_turn(fight, Report(), dice := faces(*typed))
    dice.finish()


def under(unit):
    return [each.name for each in unit.sheet.conditions]


def test_an_area_rolls_its_damage_once_and_then_each_save():
    fight, mira, _, ogre, orc, hound = table("ogre", "orc", "hell hound")
    cast(fight, mira, "burning hands", [ogre, orc, hound], 1, 2, 3, 5, 13, 12, 1, level=2)
    assert [each.sheet.lost for each in (ogre, orc, hound)] == [11, 5, 0]
    assert (mira.sheet.stats["slots1"], mira.sheet.stats["slots2"]) == (4, 1)


@pytest.mark.parametrize(
    ("name", "level", "caster", "expected"),
    [
        ("fire bolt", 0, 4, ("1d10", 1)),
        ("fire bolt", 0, 5, ("2d10", 1)),
        ("fire bolt", 0, 17, ("4d10", 1)),
        ("eldritch blast", 0, 11, ("1d10", 3)),
        ("magic missile", 3, 5, ("1d4+1", 5)),
        ("spiritual weapon", 3, 5, ("1d8+3", 1)),
        ("spiritual weapon", 4, 7, ("2d8+3", 1)),
    ],
)
def test_spells_grow_with_the_slot_or_the_caster(name, level, caster, expected):
    action = abilities.of_spell(
        sheet("Mira", int=16, level=caster), bundled.every(Spell)[name], level
    )
    assert (action.damage[0].dice, action.repeats) == expected


@pytest.mark.parametrize(
    ("conditions", "score", "kind", "chance"),
    [
        ([], "dex", "save", Fraction(8, 20)),
        (["paralysed"], "dex", "save", 0),
        (["paralysed"], "wis", "save", Fraction(8, 20)),
        (["restrained"], "dex", "save", Fraction(64, 400)),
        (["dodging"], "dex", "save", Fraction(256, 400)),
        (["dodging", "grappled"], "dex", "save", Fraction(8, 20)),
        (["poisoned"], "dex", "check", Fraction(64, 400)),
        (["poisoned"], "dex", "save", Fraction(8, 20)),
        (["blessed"], "wis", "save", Fraction(21, 40)),
        (["baned"], "wis", "save", Fraction(11, 40)),
    ],
)
def test_the_odds_of_a_roll_are_those_of_its_dice(conditions, score, kind, chance):
    def test():
        pip = sheet("Pip")
        pip.conditions = [*map(Condition, conditions)]
        return D20Test(pip, score, kind)

    rolled = exact_odds(lambda dice: test().roll(dice, Report(), 13, "Pip"))
    assert rolled.get(True, 0) == chance == test().chance(13)


def test_dodging_is_lost_while_stunned():
    fight, _, brand, orc = table("orc")
    orc.sheet.conditions = [Condition("dodging"), Condition("stunned")]
    assert attacks.attack_roll(fight, choosing.usual_attack(fight, brand), orc).edge == "advantage"


@pytest.mark.parametrize(
    ("stats", "kind", "properties", "taken"),
    [
        ({"immune": "fire,poisoned"}, "fire", (), 0),
        ({"resist": "fire"}, "fire", (), 4),
        ({"resist": "fire"}, "cold", (), 9),
        ({"vulnerable": "Fire"}, "fire", (), 18),
        ({"resist": "fire", "vulnerable": "fire"}, "fire", (), 8),
        ({"resist": "slashing nonmagical nonsilvered"}, "slashing", (), 4),
        ({"resist": "slashing nonmagical nonsilvered"}, "slashing", ("silvered",), 9),
        ({"resist": "slashing nonmagical"}, "slashing", ("silvered",), 4),
        ({"resist": "slashing nonmagical"}, "slashing", ("spell",), 9),
    ],
)
def test_resistance_immunity_and_vulnerability(stats, kind, properties, taken):
    fight, mira, _ = table(**stats)
    assert harm.deal(fight, mira, [harm.Part(9, kind)], faces(), Report(), properties) == taken


def test_a_wider_critical_range_always_hits():
    fight, mira, _, golem = table("stone golem", crit=19, bonus=-9, damage="1d4")
    assert attacks.hit_chance(fight, choosing.usual_attack(fight, mira), golem) == Fraction(2, 20)
    assert "critical" in act(fight, mira, "", [golem], 19, 1, 1).outcomes


def test_hold_person_holds_until_a_later_save():
    fight, mira, brand, orc = table("orc")
    cast(fight, mira, "hold person", [orc], 12)
    assert (under(orc), under(mira)) == (["paralyzed"], ["concentrating"])
    next_turn(fight)
    next_turn(fight)
    turns.decide(fight, orc, faces(), Bundled(), report := Report())
    assert report.texts == ["Orc is paralyzed, and cannot act"]
    next_turn(fight, 12)
    assert under(orc) == ["paralyzed"]
    for typed in ((), (), (13,)):
        next_turn(fight, *typed)
    assert under(orc) == under(mira) == under(brand) == []


def test_a_melee_hit_on_the_paralyzed_is_critical():
    fight, mira, _, ghoul = table("ghoul")
    act(fight, ghoul, "Claws", [mira], 15, 1, 1, 9)
    assert (under(mira), mira.sheet.lost) == (["paralyzed"], 4)
    assert "critical" in act(fight, ghoul, "Bite", [mira], 2, 15, 1, 1, 1, 1).outcomes


@pytest.mark.parametrize("how", ["another spell", "a failed save", "stunned", "a minute"])
def test_bless_ends_with_its_concentration(how):
    fight, mira, brand, _ = table("ogre")
    cast(fight, mira, "bless", [mira, brand])
    assert under(brand) == ["blessed"]
    if how == "another spell":
        cast(fight, mira, "shield of faith", [mira])
    elif how == "a failed save":
        harm.deal(fight, mira, [harm.Part(24)], faces(), Report())
        harm.keep_concentrating(fight, mira.sheet, faces(7, 4), Report())
    elif how == "stunned":
        mira.sheet.conditions.append(Condition("stunned"))
        effects.follow_up(fight, Report())
    else:
        for _ in range(29):
            next_turn(fight)
        assert under(brand) == ["blessed"]
        next_turn(fight)
    assert under(brand) == []


def test_a_blast_that_fells_the_caster_still_meets_blessed_saves():
    fight, mira, brand, hound = table("hell hound", hp=5)
    cast(fight, mira, "bless", [mira, brand])
    act(fight, hound, "Fire Breath", [mira, brand], *[1] * 6, 1, 1, 8, 4)
    assert (mira.up, brand.sheet.lost, under(brand)) == (False, 3, [])


def test_sleep_takes_the_weakest_first_and_damage_wakes():
    fight, mira, _, orc, goblin, zombie = table("orc", "goblin", "zombie")
    cast(fight, mira, "sleep", [orc, goblin, zombie], 4, 4, 4, 4, 5)
    assert [under(each) for each in (orc, goblin, zombie)] == [[], ["unconscious"], []]
    harm.deal(fight, goblin, [harm.Part(1)], faces(), Report())
    assert under(goblin) == []


def test_guiding_bolt_helps_one_attack():
    fight, mira, brand, ogre = table("ogre")
    cast(fight, mira, "guiding bolt", [ogre], 15, 1, 1, 1, 1)
    next_turn(fight)
    act(fight, brand, "", [ogre], 2, 3)
    act(fight, brand, "", [ogre], 2)


def test_a_breath_comes_back_on_its_die():
    fight, mira, _, hound = table("hell hound")
    assert choosing.plan(fight, hound, "press", mira, faces()) == "Fire Breath"
    act(fight, hound, "Fire Breath", [mira], *[1] * 7)
    for face, planned in ((4, "Bite"), (5, "Fire Breath")):
        turn_steps.begin_turn(fight, hound, faces(face), Report())
        assert choosing.plan(fight, hound, "press", mira, faces()) == planned


@pytest.mark.parametrize(
    ("name", "move", "planned"),
    [
        ("troll", "press", ["Bite", "Claw", "Claw"]),
        ("goblin", "hold", ["Scimitar"]),
        ("goblin", "call-help", ["Scimitar"]),
        ("goblin", "cover", ["Shortbow"]),
        ("wolf", "cover", ["Dodge"]),
        ("giant spider", "trick", ["Web"]),
    ],
)
def test_a_move_chooses_among_real_actions(name, move, planned):
    fight, mira, _, unit = table(name)
    choosing.plan(fight, unit, move, mira, faces())
    assert unit.state[Turn].plan == planned


@pytest.mark.parametrize(
    ("kind", "typed", "hp"), [("slashing", [20], 1), ("slashing", [1], 0), ("radiant", [], 0)]
)
def test_undead_fortitude(kind, typed, hp):
    fight, _, _, zombie = table("zombie")
    zombie.sheet.lost = 20
    harm.deal(fight, zombie, [harm.Part(5, kind)], faces(*typed), Report())
    assert (zombie.sheet.hp, zombie.up) == (hp, bool(hp))


@pytest.mark.parametrize(("kind", "hp"), [("slashing", 10), ("fire", 0)])
def test_a_troll_rises_unless_it_is_burnt(kind, hp):
    fight, _, _, troll = table("troll")
    harm.deal(fight, troll, [harm.Part(99, kind)], faces(), Report())
    turn_steps.begin_turn(fight, troll, faces(), Report())
    assert (troll.sheet.hp, troll.up, under(troll)) == (hp, bool(hp), [])


def test_pack_tactics_need_an_ally_who_can_act():
    fight, mira, _, wolf, other = table("wolf", "wolf")
    assert attacks.attack_roll(fight, choosing.usual_attack(fight, wolf), mira).edge == "advantage"
    other.sheet.conditions = [Condition("stunned")]
    assert attacks.attack_roll(fight, choosing.usual_attack(fight, wolf), mira).edge == ""


def test_a_legend_resists_and_acts_after_a_heros_turn():
    tail = Action("Tail", attack="melee", bonus=20, damage=(Damage("5"),))
    swipe = Action("Tail Attack", cost="legendary", same_as="Tail")
    resistance = Trait("Legendary Resistance", amount=1)
    legend = Monster(
        "Wyrm", hp=99, actions=(tail, swipe), legendary_actions=1, traits=(resistance,)
    )
    fight, mira, brand, wyrm = table(legend)
    for expected in ([], ["baned"]):
        cast(fight, mira, "bane", [wyrm], 1)
        assert under(wyrm) == expected
    effects.stop_concentrating(fight, mira.sheet, Report())
    next_turn(fight, 10)
    next_turn(fight)
    assert mira.sheet.lost + brand.sheet.lost == 5


def test_words_that_no_rule_plays_are_shown():
    fight, mira, _, orc = table("orc")
    said = cast(fight, mira, "thunderwave", [orc], 1, 1, 1).texts[-1]
    assert said.startswith("Yours to rule") and "pushed" in said


@pytest.mark.parametrize(
    ("xps", "levels", "rating"),
    [
        ([50] * 4, [1] * 4, "deadly"),
        ([450], [3] * 3, "medium"),
        ([200], [3], "hard"),
        ([50], [5] * 4, "trivial"),
        ([200, 100, 100, 100], [3, 3, 3, 2], "hard"),
    ],
)
def test_how_hard_a_fight_is(xps, levels, rating):
    assert challenge.rating(xps, levels) == rating


def test_every_bundled_monster_fights_to_an_end():
    for monster in bundled.every(Monster).values():
        fight, *_ = table(monster)
        forecast.play_out(fight, [], faces())
        assert fight.decided, monster.name


def test_a_ghoul_claws_whoever_it_can_paralyze():
    fight, mira, brand, ghoul = table("ghoul", race="elf")
    assert choosing.plan(fight, ghoul, "attack", brand, faces()) == "Claws"
    assert choosing.plan(fight, ghoul, "attack", mira, faces()) == "Bite"


def test_a_webbed_foe_spends_half_of_its_turns_on_getting_free():
    fight, mira, brand, ghoul = table("ghoul")
    cast(fight, mira, "web", [ghoul], 1)
    odds = exact_odds(lambda dice: choosing.plan(fight, ghoul, "attack", brand, dice))
    assert odds == {"Escape": Fraction(1, 2), "Claws": Fraction(1, 2)}
