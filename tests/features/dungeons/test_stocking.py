from fractions import Fraction

import pytest

from soloterm.features.dungeons.rules import stocking, walking
from soloterm.rules.dice.enumeration import exact_odds
from soloterm.rules.dice.source import Dice
from tests.support.dungeons import new_site, typed


@pytest.mark.parametrize(
    ("volatile", "counts", "out_of"), [(False, (4, 2, 2, 12), 20), (True, (144, 60, 52, 144), 400)]
)
def test_restocking_odds(volatile, counts, out_of):
    site = new_site("areas")
    room = walking.enter(site).room

    def restock(dice):
        room.things = []
        stocking.clear(site, room)
        site.dice, site.outcomes = dice, []
        dice.unseen = Dice
        stocking.restock(site, room, volatile)
        found = [thing.kind for thing in room.things]
        assert site.outcomes == (found or ["nothing"])
        assert room.cleared == (not found)
        return tuple(site.outcomes)

    results = [("monster",), ("treasure",), ("monster", "treasure"), ("nothing",)]
    assert exact_odds(restock) == {
        result: Fraction(count, out_of) for result, count in zip(results, counts, strict=True)
    }


@pytest.mark.parametrize(("depth", "names"), [(1, {"Rat", "Orc"}), (4, {"Ogre"}), (40, {"Dragon"})])
def test_monsters_suit_the_depth(depth, names):
    site = new_site("rooms")
    assert {stocking.monster(site, depth).name for _ in range(40)} == names


def test_clearing_leaves_a_special_in_place():
    site = typed(new_site("rooms"), 3, 3, 1, 1, 6, 6, 1, 1, 3, 4, 3, 4, 1, 1)
    room = walking.enter(site).room
    room.things.append(stocking.monster(site, 1))
    stocking.clear(site, room)
    assert [thing.name for thing in room.things] == ["Oracle chamber"]
