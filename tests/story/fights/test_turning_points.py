"""Help that a foe calls, and running from a fight that is lost."""

import pytest

from soloterm.store.models.fights import Party
from tests.support.playing import play


def first(game, *lines):
    return play(game, *lines).every_offer[0].line


def foes(game):
    return game.view(lambda db: [unit.name for unit in Party.of(db).fight.side(hero=False)])


def call_for_help(game, foe="Thug"):
    play(game, "/hero Brand hp:90", f"/foe {foe} hp:5 style:cowardly", "/fight [1,20,5]")


def test_help_arrives_in_its_round_and_only_once(game):
    call_for_help(game)
    play(game, "Does help come? [6,3]", "1d4 rounds until help comes [3]", *["/done"] * 3)
    assert foes(game) == ["Thug"]
    assert "Round 3\nHelp arrives: Thug 2 (t2) 5/5" in game.play("/done").text
    game.play("/undo")
    assert foes(game) == ["Thug"]
    play(game, *["/done"] * 5)
    assert sorted(foes(game)) == ["Thug 1", "Thug 2"]


def test_a_foe_with_a_name_of_its_own_calls_an_ally(game):
    call_for_help(game, "@Osric")
    play(game, "Does help come? [6,3]", "1d4 rounds until help comes [1]", "/done")
    assert sorted(foes(game)) == ["Osric", "Osric's ally"]


def test_a_no_settles_every_later_call_in_the_fight(game):
    call_for_help(game)
    reply = play(game, "Does help come? [1,3]", "/done", "/done [5]")
    assert reply.outcomes == ["call-help"]
    assert not [offer for offer in reply.every_offer if "help" in offer.line]


def test_help_does_not_join_a_fight_that_is_won(game):
    call_for_help(game)
    play(game, "Does help come? [6,3]", "1d4 rounds until help comes [1]", "t -5", "/done")
    assert foes(game) == ["Thug"]


def face_an_ogre(game):
    play(game, "/set rules solus", "/hero Ash hp:8 init:9", "/hero Bo hp:8 init:8")
    play(game, "/foe Ogre hp:20 init:1", "/fight")


@pytest.mark.parametrize(
    ("lines", "offer"),
    [(["Bo -7"], "/attack o"), (["Bo -8"], "/flee all"), (["Bo -8", "o -12"], "/attack o")],
)
def test_fleeing_comes_first_only_in_a_lost_fight(game, lines, offer):
    face_an_ogre(game)
    assert first(game, *lines) == offer


def test_a_party_that_fights_on_is_urged_again_only_when_it_loses_more(game):
    face_an_ogre(game)
    reply = play(game, "Ash -4", "Bo -4", "/attack o [1]")
    assert [offer.line for offer in reply.every_offer] == ["/done then:play", "/flee all"]
    assert first(game, "Bo -1") == "/flee all"


@pytest.mark.parametrize("line", ["/flee all", "/flee party"])
def test_the_whole_party_flees_in_one_line(game, line):
    face_an_ogre(game)
    assert first(game, line) == "/endfight"
    assert game.play("/endfight").text.startswith("Retreat in 1 round.")
    assert "fled" not in game.play("/changes Ash").text


def test_a_free_fight_shows_no_armour_class_of_another_game(game):
    assert "ac " not in play(game, "/hero Ash bonus:1", "/foe Goblin").text.lower()
    offers = play(game, "/fight [20,1]", "/attack g").offers
    assert offers[1].label == "if that hits, damage Goblin"


def test_a_yoma_hero_is_offered_a_technique_only_where_it_wounds_more(game):
    play(game, "/set rules yoma", "/hero Kaede hp:5 energy:12", "/foe Ogumo")
    play(game, '/technique Kaede "Iai Draw" kind:limited cost:3 wounds:2', "/fight")
    assert first(game, "o -2") == "/attack o"
    assert "with Iai Draw" in game.play(first(game, "/undo")).text
