"""Old-school spells are cast once between two nights."""

import pytest

from tests.support.playing import play, refused


@pytest.fixture
def mage(game):
    play(game, "/set rules solus", '/hero Vig hp:4 spells:"Sleep,Hold portal"', "/hero Bo hp:8")
    return game


@pytest.mark.parametrize("line", ["/cast sleep", "/cast SLE", "Vig casts sleep"])
def test_a_spell_is_spent_until_a_nights_rest(mage, line):
    assert "Vig casts Sleep." in mage.play(line).text
    mage.play("/rest short")
    assert "has cast Sleep today" in refused(mage, "/cast sleep")
    assert "casts Hold portal on the gate" in mage.play("/cast hold portal the gate").text
    assert [item.muted for item in mage.play("/cast").show.items] == [True, True]
    mage.play("/rest")
    assert "Vig casts Sleep." in mage.play("/cast sleep").text


def test_only_a_standing_hero_who_knows_the_spell_casts_it(mage):
    assert "Bo knows no spell" in refused(mage, "/cast sleep by:Bo")
    assert "Sleep" in refused(mage, "/cast fireball")
    mage.play("/damage Vig 4")
    assert "unconscious" in refused(mage, "/cast sleep")


def test_in_a_fight_the_casters_turn_can_then_end(mage):
    play(mage, "/foe Ogre", "/fight [20,1,1]")
    reply = mage.play("Vig casts sleep on the ogre")
    assert "Vig casts Sleep on" in reply.text
    assert reply.every_offer[0].line == "/done"


def test_a_rolled_magic_user_has_a_spell_to_cast(game):
    play(game, "/set rules solus", "/generate party")
    (spell,) = game.play("/cast").show.items
    assert f"casts {spell.label}." in game.play(spell.then).text
