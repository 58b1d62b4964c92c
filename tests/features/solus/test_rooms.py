import json
import random
from fractions import Fraction

import pytest

from soloterm.content.bundled import Bundled
from soloterm.features.dungeons.rules import walking
from soloterm.features.solus import dungeon_generator as solus
from soloterm.rules.dice.enumeration import exact_odds
from soloterm.rules.dice.source import Dice
from tests.support.dungeons import assert_sound, new_site, typed

PLAIN_START = (6, 6, 6, 6, 1, 1, 3, 4, 1, 1, 3, 4, 3, 4)


def beyond_the_first_door(*faces, seed=1):
    site = typed(new_site("rooms"), *PLAIN_START)
    way = walking.enter(site).room.exits[0]
    site.dice = Dice(random.Random(seed), map(str, faces))
    site.outcomes = []
    room = walking.go(site, way).room
    site.dice.finish()
    assert_sound(list(site.atlas.rooms.values()))
    return site, room


def test_a_six_grows_a_side_once():
    odds = exact_odds(lambda dice: solus.room_size(dice)[0])
    assert odds == {n: Fraction(1, 6 if n < 6 else 36) for n in range(1, 13) if n != 6}


def test_a_room_takes_its_dice_in_order():
    site, room = beyond_the_first_door(6, 6, 2, 1, 3, 3, 4, 4, 1, 5, 4, 5)
    assert (room.floor.width, room.floor.height, room.name) == (7, 2, "Chapel")
    assert [way.kind for way in room.exits] == ["locked", "door"]
    assert site.outcomes == ["room", "monster"]
    assert len(site.dice.faces) == 12


def test_a_corridor_has_a_die_for_each_square():
    """The seed lays the corridor where its door has a place."""
    site, room = beyond_the_first_door(1, 1, 2, 4, 2, 2, 2, 1, 2, 2, 2, 6, 6, seed=2)
    assert (room.kind, room.floor.width * room.floor.height) == ("corridor", 7)
    assert sorted(way.kind for way in room.exits) == ["arch", "door", "portcullis"]
    assert len(site.dice.faces) == 13


def test_a_pair_adds_a_branch_that_is_a_corridor():
    site, room = beyond_the_first_door(1, 4, 4, 2, *[2] * 10)
    assert site.outcomes == ["corridor", "branch"]
    [branch] = [way for way in room.exits if way.behind]
    assert walking.go(site, branch).room.kind == "corridor"


def test_a_triple_adds_stairs_to_another_level_or_a_special():
    site, room = beyond_the_first_door(1, 2, 2, 2, *[2] * 6, 3)
    below = walking.go(site, walking.find_exit(room, "down")).room
    assert (below.level, walking.find_exit(below, "up").to) == (2, 2)
    site, room = beyond_the_first_door(1, 2, 2, 2, *[2] * 6, 4, 1, 1)
    assert [thing.name for thing in room.things] == ["Oracle chamber"]


@pytest.mark.parametrize(
    ("d66", "direction", "out"),
    [((1, 4), "portal", False), ((3, 4), "down", False), ((3, 6), "tunnel", True)],
)
def test_some_specials_add_an_exit(d66, direction, out):
    _, room = beyond_the_first_door(6, 3, 3, 1, 1, 6, 6, 1, 1, *d66)
    assert walking.find_exit(room, direction).out == out


def test_a_map_room_tells_the_truth_about_unopened_doors():
    site, _ = beyond_the_first_door(6, 3, 3, 1, 1, 6, 6, 1, 1, 2, 1)
    way = walking.back(site).room.exits[1]
    promised = way.behind
    walking.go(typed(site), way)
    assert site.outcomes[0] == promised


@pytest.mark.parametrize("name", ["feature", "special", "treasure"])
def test_the_big_tables_have_36_different_rows(name):
    assert len({row.text.split(":")[0] for row in Bundled().get(f"solus/{name}").rows}) == 36


def test_a_special_room_has_its_words_in_the_json_export(game, tmp_path):
    game.play("/set rules solus")
    game.play("/dungeon Barrow [3,3,3,3,6,6]")
    game.play(f"/export {tmp_path / 'out.json'}")
    room = json.loads((tmp_path / "out.json").read_text("utf-8"))["dungeons"][0]["rooms"][0]
    assert (
        room["text"] and room["text"].partition(": ")[2] in game.play("/room").text.splitlines()[3:]
    )
