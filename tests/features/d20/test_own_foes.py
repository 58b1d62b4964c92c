"""Foes that no book knows, and the barbarian and the warlock who fight them."""

import pytest

from soloterm.content.bestiary import every_beast
from soloterm.story.party.views.party import tracker
from tests.support.fights import figure, offered
from tests.support.playing import play, refused


@pytest.fixture
def game(game):
    play(game, "/set rules d20", "/hero Brakka barbarian 3 str:16", "/hero Ilse warlock 3")
    return game


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("/foe beholder", "No book here has “beholder”"),
        ("/foe displacer beast cr:3 ac:13", "No book here has “displacer beast”"),
        ("/foe 3 gloomfangs", "No book here has “gloomfang”"),
        ("/foe hobgobiln", "Did you mean Hobgoblin?"),
        ("/foe 2 orcs and a bugbear chief like:bugbear", "several kinds of foe"),
        ("/foe goblin boss", "like:goblin"),
        ("/foe 2 hobgoblins and a bugbear chief", "“bugbear chief”. Add like:bugbear"),
        ("/foe 2 hobgoblins, bugbear, gloomfang", "No book here has “gloomfang”"),
    ],
)
def test_no_hp_are_made_up_for_a_foe_that_no_book_knows(game, line, said):
    assert said in refused(game, line)
    assert not game.view(tracker).combatants


def test_a_foe_can_borrow_a_monsters_figures(game):
    said = game.play("/foe 2 goblin bosses like:goblin hp:21").text
    assert "21/21" in said and "as Goblin · ac 15" in said and "guess" not in said


def test_guessed_figures_are_marked_until_they_are_given(game):
    assert "guesses its ac, bonus, damage" in game.play("/foe Flayer hp:71 cr:7").text
    assert "guessed ac, bonus, damage" in game.view(tracker).combatants[0].marks
    assert "guess" not in game.play("/foe Flayer ac:15 bonus:7 damage:2d10+4").text
    assert not game.view(tracker).combatants[0].marks
    play(game, "/fight [20,15,1]", "/damage Flayer 71")
    assert "2,900 XP" in game.play("/endfight").text


def test_every_old_school_creature_of_our_tables_has_a_stat_block(game):
    for beast in (each for each in every_beast() if each.family == "old-school"):
        assert "· cr " in game.play(f'/foe "{beast.name}"').text
        game.play("/undo")
    assert game.play("/foe stirge").text.startswith("Stirge (s) 2/2")


def test_a_monster_can_hold_its_weapon_in_both_hands(game):
    play(game, "/foe hobgoblin", "/fight [1,1,20,3]")
    assert "1d10+1 slashing" in game.play("/attack Ilse by:h two-handed [19,1]").text
    assert "no more in two hands" in refused(game, "/attack h by:Ilse with dagger two-handed")


def test_a_frenzy_gives_a_bonus_attack_and_ends_in_exhaustion(game):
    play(game, "/retire Ilse", "/foe Post hp:99 ac:10", "/fight [20,1]", "/act frenzy")
    assert "(reckless) → hit" in game.play("/attack post recklessly [1,15,4]").text
    assert not any("frenzied" in line for line in offered(game))
    play(game, "/done", "/done", "/attack post [15,4]")
    assert "frenzied greataxe" in offered(game)[0]
    assert "1d12+3 slashing: 4 + 3 · raging 2" in game.play(f"{offered(game)[0]} [15,4]").text
    game.play("/endfight")
    stats = figure(game, "Brakka").stats
    assert (stats["exhaustion"], stats["rage"]) == (1, 2)


def test_a_casters_turn_takes_one_offer(game):
    play(game, "/foe ogre", "/fight [20,15,1]", "/act rage", "/attack ogre [2]")
    assert offered(game)[:2] == ["/cast eldritch blast o by:i", "/done"]
    assert "Ilse's turn begins" in game.play(offered(game)[0]).text


def test_the_sheet_shows_the_armour_class_of_a_beasts_shape(game):
    play(game, "/hero Fen druid 3", "/act wild shape boar")
    assert figure(game, "Fen").values["ac"] == 11


def test_level_all_passes_over_a_hero_who_has_had_their_level(game):
    play(game, "/xp 1800 each", "/level Brakka", "/level all")
    assert [figure(game, name).stats["level"] for name in ("Brakka", "Ilse")] == [4, 4]
