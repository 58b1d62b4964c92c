"""A paladin, a warlock and a monk, and the short ways to play them."""

import pytest

from soloterm.features.d20.importers.english import read_action
from soloterm.features.d20.models import D20Entry
from soloterm.features.d20.shapes import Action, Damage, Spell
from soloterm.rules.codec import to_json
from soloterm.store import library
from tests.support.fights import figure, offered
from tests.support.playing import play, refused

SWARM = """\
Swarm of Gnats
Medium swarm of Tiny beasts, unaligned
Armor Class 12
Hit Points 22 (5d8)
Speed 20 ft.
STR DEX CON INT WIS CHA
3 (-4) 13 (+1) 10 (+0) 1 (-5) 7 (-2) 1 (-5)
Challenge 1/2 (100 XP)
Actions
Bites. Melee Weapon Attack: +3 to hit, reach 0 ft., one target in the swarm's space. \
Hit: 10 (4d4) piercing damage, or 5 (2d4) piercing damage if the swarm has half of its hit points \
or fewer.
"""


@pytest.fixture
def game(game):
    play(
        game,
        "/set rules d20",
        "Oda dwarf pal 3 16 10 14 8 12 14",
        "Vex tiefling warlock level 3 8 14 14 10 10 17",
        "/hero Lin monk 3",
    )
    return game


@pytest.fixture
def fight(game):
    """Oda, Vex and Lin act in that order, and then the ogre and the orc."""
    play(game, "/foe an ogre and an orc", "/fight [20,15,10,5,2]")
    return game


def test_a_hero_needs_no_command_but_only_with_all_six_scores(game):
    assert figure(game, "Oda").hp == 28
    assert game.play("Ann wizard 3").text.startswith("Story")
    assert "Ann" not in game.play("/sheet").text


@pytest.mark.parametrize("line", ["/foe a bugbear and 2 wolves", "/fight bugbear, 2 wolves"])
def test_known_foes_can_be_listed(game, line):
    said = game.play(line).text
    assert "Bugbear (b) 27/27, Wolf 1 (w1) 11/11, Wolf 2 (w2) 11/11" in said
    assert said.count("the fight is") == 1 and "Wolf: ac 13" in said


def test_a_name_with_and_in_it_is_one_foe(game):
    assert "“Tooth and Claw”" in refused(game, "/foe Tooth and Claw")
    assert game.play("/foe Tooth and Claw like:wolf").text.startswith("Tooth and Claw (")


def test_a_swarm_at_half_its_hp_rolls_half_the_dice(game):
    play(game, SWARM, "/foe swarm of gnats", "/fight [20,15,10,5]", "/damage swarm 10")
    assert "4d4 piercing" in game.play("/attack Oda by:swarm [19,1,1,1,1]").text
    game.play("/damage swarm 1")
    said = game.play("/attack Oda by:swarm [19,1,1]").text
    assert "Oda takes 2 damage" in said and "Yours to rule" not in said


def test_the_later_wording_of_a_swarm_is_read():
    action = read_action(
        "Bites",
        "Melee Attack Roll: +3, reach 5 ft. Hit: 6 (2d4 + 1) Poison damage, or 3 (1d4 + 1) Poison "
        "damage if the swarm is Bloodied.",
    )
    assert action.weakened == "1d4+1" and action.plays_in_full


def test_a_hero_who_is_healed_lies_prone_until_their_turn(fight):
    play(fight, "/damage Vex 24")
    assert "Vex is prone" in fight.play("/act lay on hands Vex 5").text
    assert "Vex stands up" in fight.play("/done").text


def test_the_fallen_are_prone_so_a_far_attack_has_no_advantage(fight):
    fight.play("/damage Vex 24")
    assert "2 + 6 = 8" in fight.play("/attack Vex far by:ogre with:javelin [2]").text


def test_a_fiends_warlock_gains_temporary_hp_from_a_kill(fight):
    play(fight, "/done", "/damage orc 10")
    said = fight.play("/cast eldritch blast orc [15,2]").text
    assert "1d10+3" in said and "Vex has 6 temporary HP" in said


@pytest.mark.parametrize("line", ["/attack ogre smite", "/attack ogre and smite by:Oda"])
def test_a_smite_that_is_named_with_the_attack_is_spent_only_on_a_hit(fight, line):
    assert "slot" not in fight.play(f"{line} [2]").text
    fight.play("/undo")
    assert "2 left" in fight.play(f"{line} [15,3,4,4]").text
    assert figure(fight, "Ogre").hp == 59 - 6 - 8
    assert "Lin has no “smite”" in refused(fight, "/attack ogre smite by:Lin")


def test_a_flurry_is_offered_after_the_attack_and_has_a_short_command(fight):
    play(fight, "/done", "/done")
    assert not any("flurry" in line for line in offered(fight))
    fight.play("/attack ogre [2]")
    assert any("flurry" in line for line in offered(fight)[1:])
    assert "Flurry of Blows · 2 left" in fight.play("/flurry [2,2]").text


def test_a_hurt_tiefling_is_offered_a_rebuke_once(fight):
    play(fight, "/done", "/done", "/done")
    assert not any("legacy" in line for line in offered(fight))
    fight.play("/attack Vex with:greatclub [19,1,1]")
    assert any("hellish rebuke" in line for line in offered(fight))
    line = next(line for line in offered(fight) if "infernal legacy" in line)
    assert "Ogre takes 6 damage" in fight.play(f"{line} [1,2,3,2]").text
    assert not any("rebuke" in line for line in offered(fight))


def test_the_next_heros_spell_ends_a_turn_only_when_that_is_spent(fight):
    assert "turn begins" not in fight.play("/cast eldritch blast ogre [2]").text
    play(fight, "/undo", "/attack ogre [2]")
    assert "Vex's turn begins" in fight.play("/cast eldritch blast ogre [2]").text
    assert "Lin to act" in fight.play("/done").text


def test_a_second_attack_in_a_turn_is_pointed_out(fight):
    fight.play("/attack ogre [2]")
    assert "had used their action" in fight.play("/attack ogre [2]").text


def test_potions_are_gained_and_not_drunk(game):
    assert "potion of healing ×2" in game.play("Oda +2 potions of healing").text


def test_an_invocation_joins_the_feats(game):
    assert (
        "Agonizing Blast, Devil's Sight" in game.play('/hero Vex invocation:"Devil\'s Sight"').text
    )


@pytest.fixture
def wolf(game):
    """Fen, who has 24 HP and str 8, is a wolf at the start of a fight with an ogre."""
    play(game, "Fen druid 3 8 10 14 10 16 10", "/act wild shape into a wolf", "/foe ogre")
    game.play("/fight [1,1,1,20,1]")
    return game


def test_a_druid_fights_as_the_beast(wolf):
    said = wolf.play("/attack [10,3,1,1,20]").text
    assert "with Bite" in said and "+ 4 = 14" in said and "Pack Tactics" in said
    assert "vs AC 13" in wolf.play("/attack Fen by:ogre [2]").text
    assert "11, failure" in wolf.play("Fen str save 15 [10]").text
    assert "beast's shape" in refused(wolf, "/cast produce flame")
    wolf.play("/act revert")
    assert "needs a druid of level 4" in refused(wolf, "/act wild shape black bear")


def test_damage_past_the_beasts_hp_falls_on_the_druid(wolf):
    play(wolf, "/damage Fen 6", "/heal Fen 2")
    assert "wolf 7/11" in figure(wolf, "Fen").marks
    assert "own shape" in wolf.play("/damage Fen 10").text
    assert figure(wolf, "Fen").hp == 21 and not figure(wolf, "Fen").marks
    wolf.play("/undo")
    assert "wolf 7/11" in figure(wolf, "Fen").marks


def test_a_shape_outlasts_a_fight_but_not_its_hours(wolf):
    wolf.play("/endfight")
    assert "wolf 11/11" in figure(wolf, "Fen").marks
    wolf.play("/rest short")
    assert not figure(wolf, "Fen").marks


def test_an_imported_cantrip_is_offered(game):
    sting = Action("Sting", attack="ranged", damage=(Damage("3d12", "poison"),))
    library.keep(
        [
            D20Entry(
                key="spell:sting",
                kind="spell",
                name="Sting",
                data=to_json(Spell("Sting", 0, sting)),
            )
        ]
    )
    play(game, "/learn Vex sting", "/foe ogre", "/fight [1,20,1,1]")
    assert offered(game)[0] == "/cast sting o"
