"""A d20 hero's sheet: what follows from class, level, scores and gear, and rests and levels."""

import json

import pytest

from soloterm.features.d20 import bundled, models
from soloterm.features.d20.heroes import classes, features, starting
from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.heroes.gear import recognise
from soloterm.features.d20.heroes.upkeep import LAYOUT
from soloterm.features.d20.shapes import Damage, Item, Spell
from soloterm.rules.characters import upkeep
from soloterm.rules.characters.sheet import Bounds, Condition, Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.names import name_key
from soloterm.store.models.fights import Party
from tests.support.fights import figure, offered
from tests.support.playing import play, refused
from tests.support.samples import SAMPLES, needs_samples


def made(calling, level=1, **words):
    sheet = Sheet("Ash")
    words = {"class": calling, "level": str(level), **{k: str(v) for k, v in words.items()}}
    LAYOUT.code.read(sheet, words, is_new=True)
    upkeep.write(sheet, LAYOUT, words, {})
    return sheet


def first_attack(sheet):
    return features.in_words(features.actions(sheet)[0])


@pytest.fixture
def game(game):
    play(game, "/set rules d20", "/hero Brand fighter 3", "/hero Mira wizard 3 8 14 12 16 12 10")
    return game


@pytest.mark.parametrize("calling", classes.classes())
def test_every_class_plays_at_every_level(calling):
    for level in range(1, 21):
        sheet = made(calling, level)
        figures = Figures(sheet)
        assert all(each.text for each in figures.features.values())
        assert all(name_key(name) in bundled.every(Spell) for name in sheet.lists.get("spells", ()))
        assert all(map(figures.can_use, figures.carried))
        assert max(sheet.number(key) for key in classes.SCORES) <= starting.HIGHEST_SCORE
        for action in features.actions(sheet):
            assert not action.meter or action.meter in sheet.meters
            assert all(parse(damage.dice) for damage in action.damage)


@needs_samples
def test_slots_and_counts_agree_with_the_published_tables():
    path = SAMPLES / "5e" / "5e-SRD-Levels.json"
    counts = {"action_surges": "action_surge", "ki_points": "ki", "rage_count": "rage"}
    counts |= {"indomitable_uses": "indomitable", "channel_divinity_charges": "channel_divinity"}
    for row in json.loads(path.read_text(encoding="utf-8")):
        if "subclass" not in row:
            figures = Figures(made(row["class"]["index"], row["level"]))
            casting, own = row.get("spellcasting", {}), row["class_specific"]
            slots = {n: casting.get(f"spell_slots_level_{n}", 0) for n in range(1, 10)}
            slots = {n: own.get(f"mystic_arcanum_level_{n}", count) for n, count in slots.items()}
            assert figures.slots() == {n: count for n, count in slots.items() if count}
            assert figures.proficiency == row["prof_bonus"]
            for theirs in counts.keys() & own.keys():
                assert figures.left(counts[theirs]) == own[theirs] % 9999


@pytest.mark.parametrize(
    ("calling", "level", "words", "hp", "armour", "attack"),
    [
        ("fighter", 1, {}, 12, 18, "longsword +4 (1d8+4 slashing)"),
        ("barbarian", 5, {}, 50, 13, "greataxe +6 (1d12+3 slashing)"),
        ("monk", 5, {}, 33, 15, "quarterstaff +6 (1d8+3 bludgeoning)"),
        ("monk", 11, {"gear": "rope"}, 69, 16, "unarmed strike +8 (1d8+4 bludgeoning)"),
        ("ranger", 2, {}, 18, 13, "longbow +6 (1d8+2 piercing)"),
        ("sorcerer", 3, {}, 23, 14, "light crossbow +3 (1d8+1 piercing)"),
        ("cleric", 3, {"race": "hill dwarf"}, 30, 17, "mace +3 (1d6+1 bludgeoning)"),
        (
            "wizard",
            1,
            {"gear": "plate, greataxe", "con": 3},
            2,
            12,
            "greataxe -1 (1d12-1 slashing)",
        ),
        (
            "paladin",
            2,
            {"gear": "+1 greatsword, +1 half plate, shield", "fighting": "great", "dex": 18},
            18,
            18,
            "+1 greatsword +5 (2d6ro<3+3 slashing)",
        ),
        ("fighter", 1, {"weapon": "1d8+3", "str": 16}, 12, 11, "weapon +5 (1d8+3)"),
        ("fighter", 1, {"weapon": "1d8", "str": 16, "ac": 17}, 12, 17, "weapon +5 (1d8+3)"),
    ],
)
def test_hit_points_armour_and_attacks(calling, level, words, hp, armour, attack):
    sheet = made(calling, level, **words)
    assert (sheet.max_hp, Figures(sheet).armour_class, first_attack(sheet)) == (hp, armour, attack)


@pytest.mark.parametrize(
    ("item", "base"),
    [
        ("Crossbow, light", "light crossbow"),
        ("chainmail", "chain mail"),
        ("Studded Leather Armor +1", "studded leather"),
        ("plate mail", "plate"),
        ("elven short swords", "shortsword"),
        ("dagger of venom", "dagger"),
        ("silver plate", None),
        ("wolf hide", None),
        ("chain", None),
        ("leather boots", None),
        ("crossbow bolts", None),
        ("scroll of shield", None),
        ("shield (stowed)", None),
    ],
)
def test_gear_is_known_by_its_name(item, base):
    assert getattr(recognise(item), "base", None) == base


def test_skills_and_saves():
    rogue = Figures(made("rogue", 5, skills="Stealth, sleight of hand, arcana", dex=18, int=10))
    assert [rogue.skill(key) for key in ("stealth", "arcana", "acrobatics")] == [10, 3, 4]
    assert [rogue.save(key) for key in ("dex", "int", "str")] == [7, 3, -1]
    assert Figures(made("bard", 2)).skill("athletics") == 0
    assert Figures(made("paladin", 6, cha=16, dex=10)).save("dex") == 3


def test_everything_follows_a_change_and_undo_takes_it_back(game):
    before = figure(game, "Mira")
    play(game, "slots1 -3", "Mira -4")
    said = game.play("/hero Mira level:5 con:14 int:+2").text
    mira = figure(game, "Mira")
    assert (mira.health, mira.shown["slots1"], mira.shown["slots3"]) == ("28/32", "1/4", "2/2")
    assert "spell DC 13 → 15" in said and mira.shown["arcana"] == "+7"
    play(game, *["/undo"] * 3)
    assert figure(game, "Mira") == before


def test_a_warlocks_slots_move_up():
    sheet = made("warlock", 2)
    upkeep.write(sheet, LAYOUT, {"level": "3"}, {})
    assert Figures(sheet).slots() == {2: 2}


def test_gear_changes_armour_unless_it_is_written(game):
    assert "AC 18 → 20" in game.play("/gear Brand plate armor").text
    assert "not proficient" in game.play("/gear Mira shield").text
    assert "AC 12 → 14" in game.play("/hero Mira proficiencies:+shields").text
    assert "AC stays 15" in play(game, "/hero Brand ac:15", "/gear Brand shield 0").text


def test_an_older_sheet_keeps_its_numbers_and_they_follow(game):
    with game.store.writing() as db:
        party = Party.of(db)
        stats = {"class": "Wizard", "level": 4, "str": 16, "athletics": 5, "slots": 1}
        party.heroes.append(Sheet("Odo", 20, stats=stats, meters={"slots": Bounds(4)}))
        party.heroes[-1].conditions.append(Condition("Exhausted"))
        party.save()

    play(game, "/hero Odo str:18 level:5")
    odo = figure(game, "Odo")
    assert (odo.max_hp, odo.stats["athletics"], odo.shown["slots"]) == (24, 7, "1/4")
    assert odo.marks == ("exhaustion 1",)
    assert "slots1" not in odo.stats and odo.shown["slots3"] == "2/2"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("skills:stealth,cooking", "cooking"),
        ("fighting:sumo", "fighting style"),
        ("scores:10,10", "six numbers"),
        ("level:21", "end at 20"),
        ("str:99", "1 to 30"),
    ],
)
def test_bad_words_are_refused(game, words, cause):
    assert cause in refused(game, f"/hero Brand {words}")


def test_what_the_rules_lack_is_said(game):
    assert "twelve classes" in game.play("/hero Tink class:artificer").text
    assert "only fighter subclass" in game.play('/hero Brand subclass:"battle master"').text
    assert "yours to apply" in game.play("/hero Brand feats:+Sentinel").text


def test_a_fresh_hero_can_change_class(game):
    game.play("/hero Brand class:rogue")
    brand = figure(game, "Brand")
    assert (brand.max_hp, brand.stats["subclass"], brand.stats["dex"]) == (24, "thief", 15)
    assert "second_wind" not in brand.stats and "chain mail" not in brand.gear


def test_a_long_rest(game):
    play(game, "/hero Brand level:8 hitdice:0/8 exhaustion:2", "Brand -9", "slots2 -2", "Mira -17")
    game.play("/rest")
    brand, mira = figure(game, "Brand"), figure(game, "Mira")
    assert (brand.hp, brand.shown["hitdice"], brand.marks) == (68, "4/8", ("exhaustion 1",))
    assert (mira.hp, mira.stats["slots2"]) == (0, 0)
    play(game, "/stabilise Mira", "/rest")
    assert (figure(game, "Mira").hp, figure(game, "Mira").stats["slots2"]) == (1, 0)


def test_a_short_rest(game):
    play(game, "Brand -16", "Brand.action_surge -1", "slots1 -3")
    assert offered(game)[0] == "/rest short"
    game.play("/rest short [3,5]")
    brand, mira = figure(game, "Brand"), figure(game, "Mira")
    assert (brand.hp, brand.stats["hitdice"], brand.stats["action_surge"]) == (24, 1, 1)
    assert (mira.stats["slots1"], mira.stats["arcane_recovery"]) == (3, 0)
    game.play("/rest short Brand dice:1 [1]")
    assert figure(game, "Brand").hp == 27


def test_exhaustion_has_levels(game):
    assert "half speed" in game.play("/condition Brand exhaustion 2").text
    play(game, "Brand -3", "/condition Brand exhaustion +2")
    assert figure(game, "Brand").health == "14/14"
    game.play("/rest")
    assert figure(game, "Brand").health == "28/28"
    game.play("/condition Brand exhaustion 6")
    assert figure(game, "Brand").status == "dead"


def test_beaten_foes_bring_a_level_by_offers_alone(game):
    play(game, "/foe Ape hp:1 xp:3601", "/fight", "/damage Ape 5")
    assert "3,601 XP, which is 1,800 each" in game.play("/endfight").text
    for _ in range(4):
        game.play(offered(game)[0])
    brand, mira = figure(game, "Brand"), figure(game, "Mira")
    assert (brand.max_hp, brand.stats["level"], brand.stats["str"]) == (36, 4, 17)
    assert (mira.stats["int"], mira.shown["slots2"]) == (18, "3/3")


@pytest.mark.parametrize(
    ("line", "item"),
    [
        ("Brand longsword +1", "+1 longsword"),
        ("+1 shield", "+1 shield"),
        ("Mira dagger +1", "dagger ×2"),
        ("Brand dagger +2", "+2 dagger"),
        ("torch +1", "torch ×6"),
    ],
)
def test_a_plus_after_a_weapon_is_magic_or_a_count(game, line, item):
    assert item in game.play(f"/gear {line}").text


def test_a_level_can_be_rolled(game):
    assert "Nobody has the XP" in refused(game, "/level")
    game.play("/level Brand roll:yes [1]")
    assert figure(game, "Brand").max_hp == 31


def test_use_plays_a_feature_and_uses_up_plain_gear(game):
    play(game, "/hero Paz paladin 1", "Brand -9", "/use second wind [1]", "/use Mira torch")
    game.play("/use lay on hands Brand 2")
    assert figure(game, "Brand").hp == 25 and "torch ×4" in figure(game, "Mira").gear
    assert figure(game, "Paz").stats["lay_on_hands"] == 3


def test_an_imported_item_counts_or_says_that_it_does_not(game):
    blade = Item("Dawn", "weapon", "martial", Damage("2d8", "radiant"), plus=2, rarity="rare")
    with game.store.writing() as db:
        models.keep(db, [blade, Item("Lucky Boots", rarity="rare")])
    said = game.play("/gear Brand Dawn, Lucky Boots").text
    assert "attacks with Dawn +6 (2d8+6 radiant)" in said and "Lucky Boots is not counted" in said
    with game.store.writing() as db:
        text = "Armor (plate), rare\nIts wearer has a +2 bonus to AC."
        models.keep(db, [Item("Old Shell", rarity="rare", text=text)])
    assert "AC 18 → 22" in game.play("/gear Brand Old Shell").text
    assert "AC 12 → 14" in game.play("/gear Mira bracers of defence").text


def test_milestones_give_no_xp(game):
    play(game, "/set levels milestone", "/foe Ape hp:1 xp:9000", "/fight", "/damage Ape 5")
    assert "XP" not in game.play("/endfight").text
    assert figure(game, "Brand").xp == 900


def test_a_generated_party_is_armed(game):
    game.play("/generate party level:2")
    sheets = game.view(lambda db: Party.of(db).heroes)[2:]
    assert [Figures(sheet).level for sheet in sheets] == [2] * 4
    assert all("potion of healing" in [a.name for a in features.actions(s)] for s in sheets)
