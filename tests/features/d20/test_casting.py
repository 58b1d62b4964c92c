"""The lines that cast, attack and bring in monsters: what they mean, refuse, offer and log."""

import json

import pytest

from tests.support.exporting import exported
from tests.support.fights import figure, offered, tracker
from tests.support.playing import dump, play, refused


@pytest.fixture
def game(game):
    play(
        game,
        "/set rules d20",
        '/hero Mira class:wizard level:3 int:16 dex:14 con:10 spells:"Fire Bolt,Burning Hands,'
        'Shield,Magic Missile,Hold Person,Mage Armor,Web"',
        "/hero Brand class:fighter level:3 str:16 dex:12 gear:longsword,longbow,torch",
    )
    return game


@pytest.fixture
def fight(game):
    play(game, "/foe goblin count:2", "/foe ogre style:brute", "/fight [20,15,3,2,1]")
    return game


def test_a_monster_has_its_own_figures(game):
    said = game.play("/foe Ogre").text
    assert all(part in said for part in ("59/59", "ac 11", "+6, 2d8+4", "hard (450 XP)"))
    assert "Goblin (g) 2/2" in game.play("/foe goblin hp:roll [1,1]").text
    assert "as Thug" in game.play("/foe Sellsword").text and figure(game, "Sellsword").hp == 32


def test_lines_mean_what_they_say(fight):
    meanings = {
        "/cast burning hands g1,g2 level:2": "Goblin 1, Goblin 2: 50% to fail · 4d6 fire",
        "/c bur han goblins": "3 left) · Goblin 1, Goblin 2: 50% to fail · 3d6",
        "/cast burning hands": "Ogre: 65% to fail",
        "cast fire bolt at ogre": "75% to hit Ogre",
        "Mira casts magic missile at g2 at level 2": "Goblin 2 · 4 × 1d4+1",
        "Mira casts burning hands on g1 and g2 at 2nd level": "to fail · 4d6 fire",
        "Mira casts magic missile at g2 using a 2nd-level slot": "Goblin 2 · 4 × 1d4+1",
        "cast magic missile with a level 2 slot at g2": "Goblin 2 · 4 × 1d4+1",
        "Brand shoots the ogre": "with longbow",
        "Brand fires at g1 with advantage": "with longbow",
        "g1 shoots at Mira": "with Shortbow",
        "Brand attacks the ogre": "with longsword",
        "/cast shield": "shielded (+5 AC)",
        "/attack g2 by:b with:longbow": "with longbow · 45% to hit",
        "Brand attacks ogre with his longbow": "with longbow",
        "Brand attacks ogre with his sword": "with longsword",
        "/attack m by:o with javelin adv": "with Javelin",
        "/attack g1 with:longbow by:b dis": "with disadvantage",
        "/use Brand action surge": "Brand: Action Surge",
        "/use Brand torch": "torch",
    }
    for line, meaning in meanings.items():
        assert meaning in fight.preview(line).text, line


def test_nobody_shoots_with_a_blade(fight):
    assert "no ranged weapon" in refused(fight, "/attack g1 ranged by:Mira")


@pytest.mark.parametrize("held", ["paralyzed", "stunned", "incapacitated"])
def test_the_incapacitated_make_no_attack(fight, held):
    fight.play(f"/condition Brand {held}")
    for line in ("/attack g1 by:b", "/act longsword g1 by:b", "/act shove g1 by:b"):
        assert f"Brand is {held}, and cannot" in refused(fight, line), line


def test_a_refusal_gives_the_choices_and_spends_nothing(fight):
    fight.play("/hero Mira slots1:0")
    causes = {
        "/cast burning hands g1": "level:2 (2 left)",
        "/cast web g9": "Goblin 1",
        "/cast fireball": "not among Mira's spells: Fire Bolt",
        "/cast burnign hands": "Did you mean Burning Hands?",
        "/cast hold person o": "does not affect Ogre (giant)",
        "/cast hold person g1,g2": "at most 1 target",
        "/cast web level:1": "level 2 or higher",
        "/cast fire bolt dc:12": "has no save",
        "/cast fire bolt by:b": "no spell of a fighter",
        "/attack g1 by:b with:axe": "longsword, longbow",
    }
    for line, cause in causes.items():
        assert cause in refused(fight, line), line
    assert "Ogre is paralyzed" in fight.play("/cast hold person o anyway:yes [1]").text
    assert "slot" not in fight.play("/cast burning hands g1 free:yes").text


def test_the_log_holds_the_slot_and_the_saves_in_order_and_undo_takes_all_back(fight):
    before = dump(fight.path)
    said = fight.play("/cast burning hands g1,g2 [2,2,3,3,18]").text
    assert "0/7 · down" in said and "4/7" in said
    log = [line.split(" · ")[0] for line in tracker(fight).log[-6:]]
    assert log == [
        "Mira casts Burning Hands",
        "Burning Hands",
        "Goblin 1's dex save",
        "Goblin 2's dex save",
        "Goblin 1 takes 7 damage",
        "Goblin 2 takes 3 damage",
    ]
    assert "level 1 slot, 3 left" in tracker(fight).log[-6]
    fight.play("/undo")
    assert dump(fight.path) == before


def test_the_fight_waits_for_shield_and_for_a_concentration_save(fight):
    play(fight, "/cast web g1 [1]", "/attack m by:o [8]")
    assert (offered(fight)[:2], figure(fight, "Mira").health) == (
        ["/cast shield", "/act take the hit"],
        "14/14",
    )
    assert fight.play("/cast shield").outcomes == ["miss"]
    units = json.loads(exported(fight.path, "json"))["fight"]["combatants"]
    assert [unit["ac"] for unit in units if unit["name"] in ("Mira", "Ogre")] == [17, 11]
    fight.play("m -3")
    assert offered(fight)[0] == "/concentrate Mira"
    assert "Web ends" in fight.play("/concentrate [9]").text
    assert figure(fight, "Goblin 1").marks == ()


def test_typed_damage_meets_resistance(fight):
    fight.play("/foe o immune:fire resist:cold")
    play(fight, "/damage o 8 fire", "o -9 cold", "Ogre takes 8 fire damage", "o -1")
    assert figure(fight, "Ogre").hp == 54


def test_a_condition_of_one_round_shows_as_one(fight):
    fight.play("/condition Mira dodging 1")
    assert figure(fight, "Mira").marks == ("dodging 1",)


def test_a_long_spell_outlasts_a_fight_but_not_its_hours(game):
    play(game, "/cast mage armor", "/foe ogre", "/fight [20,1,1]", "/cast shield", "/endfight")
    assert figure(game, "Mira").marks == ("mage armor",)
    game.play("/time +1")
    assert figure(game, "Mira").marks == ()


def test_an_encounter_suits_the_party_and_says_how_hard_it_is(game):
    met = game.play("/encounter [1]")
    rating = met.text.rpartition("(")[2].rstrip(")")
    assert rating in ("easy", "medium", "hard")
    assert f"the fight is {rating}" in game.play(met.offers[0].line).text


def test_a_slot_and_a_save_by_hand_are_in_the_log_too(fight):
    play(fight, "slots1 -1 grease", "d20+dex vs 13 who:g1 [4]")
    slot, save = tracker(fight).log[-2:]
    assert slot == "Mira · slots1 3/4 — grease"
    assert save.startswith("Goblin 1") and save.endswith("failure")


@pytest.mark.parametrize("line", ["/use Mira healing potion", "Mira drinks a healing potion"])
def test_a_potion_heals_and_is_used_up(game, line):
    play(game, "/gear Mira healing potion 2", "Mira -9", f"{line} [1,2]")
    assert (figure(game, "Mira").hp, dict(figure(game, "Mira").counts)["healing potion"]) == (10, 1)
