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
