"""A hero's own bonus or penalty to AC outlasts a change of gear."""

import pytest


@pytest.mark.parametrize(
    ("ac", "gear", "bought", "then"),
    [
        (3, ["plate mail", "shield"], "two-handed sword", 4),
        (4, ["chain mail"], "shield", 3),
    ],
)
def test_ac_changes_even_if_the_new_gear_alone_gives_the_old_figure(game, ac, gear, bought, then):
    for line in ("/set rules solus", f"/hero Orm class:fighter hp:8 ac:{ac}", "/count gold 100"):
        game.play(line)
    for item in gear:
        game.play(f'/gear Orm "{item}"')
    game.play("/town")
    assert f"ac {then}" in game.play(f"Orm buys a {bought}").text


def test_a_magic_shield_is_one_better_and_takes_the_place_of_a_plain_one(game):
    for line in ("/set rules solus", "/hero Orm class:fighter hp:8 ac:8", "/gear Orm shield"):
        game.play(line)
    for line in ("/hero Pip class:thief hp:4 ac:9", '/gear Pip "shield +1" 1', "/town"):
        game.play(line)
    given = game.play("/give shield +1 to Orm").text
    assert "Orm now has ac 7" in given
    assert "Pip now has" not in given
    assert "Orm now has ac 8" in game.play("/sell shield +1").text


def test_selling_from_a_counter_takes_from_it(game):
    for line in ("/set rules solus", "/hero Orm hp:8", "/count gold 9", "/count torches 11"):
        game.play(line)
    offered = [offer.line for offer in game.play("sold off 3 torches").offers]
    assert "/count torches -3" in offered
    game.play("/town")
    assert "Sold torches ×3 for 1 gold" in game.play("sell 3 torches").text
