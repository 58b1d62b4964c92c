"""A number in a line of story is offered as damage or healing only if it could be one."""

import pytest


def offered(game, line):
    game.play("/hero Ketil hp:4/9")
    return [offer.line for offer in game.play(line).offers]


@pytest.mark.parametrize(
    "line",
    [
        "Ketil shoots kobold 2",
        "Ketil stabs the kobold for 3",
        "Ketil buys 2 healing potions",
        "Ketil finds 2 potions",
    ],
)
def test_a_foe_s_number_or_a_count_of_potions_is_not_the_hero_s_hp(game, line):
    assert not [each for each in offered(game, line) if each.startswith(("/damage", "/heal"))]


@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("ugh the kobold smacks Ketil for like 2", "/damage Ketil 2"),
        ("Ketil shot in the leg for 2", "/damage Ketil 2"),
        ("Ketil gulps potion for 3", "/heal Ketil 3"),
    ],
)
def test_harm_and_healing_in_loose_words_are_still_offered(game, line, offer):
    assert offer in offered(game, line)
