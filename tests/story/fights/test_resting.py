"""/rest, in games that have no rest of their own."""

import pytest

from soloterm.store.models.fights import Party
from tests.support.playing import play, refused


def hp(game):
    return game.view(lambda db: [sheet.hp for sheet in Party.of(db).heroes])


@pytest.mark.parametrize(
    ("rules", "after_an_hour", "after_a_night"),
    [("one-page", 6, 9), ("solus", 3, 6), ("yoma", 3, 4)],
)
def test_each_game_heals_by_its_own_rule(game, rules, after_an_hour, after_a_night):
    play(game, f"/set rules {rules}", "/hero Ash hp:2/9 level:2", "/rest short")
    assert hp(game) == [after_an_hour]
    assert "only once" in refused(game, "/rest Short")
    game.play("/rest")
    assert hp(game) == [after_a_night]
    game.play("/rest short Ash")


def test_a_night_passes_and_only_the_named_hero_heals(game):
    play(game, "/hero Ash hp:2/9", "/hero Bo hp:1/4", "/due in 1 day the tax")
    assert "the tax" in game.play("/rest bo").text
    assert hp(game) == [2, 4]


def test_a_hungry_camp_heals_nobody(game):
    play(game, "/hero Ash hp:2/9", "/set events none", "/region Karn grow:no")
    play(game, "/hex here feature:none")
    assert "empty stomach" in game.play("/rest").text
    play(game, "/count rations 1", "/rest")
    assert hp(game) == [9]
