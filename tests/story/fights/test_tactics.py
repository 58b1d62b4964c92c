from fractions import Fraction
from pathlib import Path

import pytest

from soloterm.content.bundled import Bundled
from soloterm.rules import tactics
from soloterm.rules.dice.enumeration import exact_odds
from soloterm.rules.tables.rolling import Drawn
from tests.support.fights import faces
from tests.support.playing import play

TABLES = Bundled()
COLUMNS = {
    tuple(heading.split()): moves.split()
    for line in Path(__file__).with_name("style_moves.txt").read_text().splitlines()
    for heading, moves in [line.split(":")]
}


def test_all_160_cells():
    rolled = {
        (style, state): [tactics.style_move(TABLES, style, state, faces(n)).id for n in range(1, 9)]
        for style in tactics.STYLES
        for state in tactics.STATES
    }
    assert rolled == COLUMNS
    assert sum(map(len, rolled.values())) == 160


def test_every_move_has_a_meaning():
    moves = {move for column in COLUMNS.values() for move in column}
    assert len(moves) == 18
    assert all(tactics.meaning(TABLES, move) for move in moves)


@pytest.mark.parametrize(
    ("hp", "state"), [(9, "fresh"), (7, "fresh"), (6, "hurt"), (4, "hurt"), (3, "badly-hurt")]
)
def test_the_state_changes_at_exact_thirds(hp, state):
    assert tactics.state(hp, 9, alone=False) == state
    assert tactics.state(hp, 9, alone=True) == "alone"


def test_a_target_comes_from_the_list_only_when_the_move_implies_none():
    dice = faces(1)
    assert tactics.aim(TABLES, "mindless", "hold", dice).id in ("nearest", "last-to-move", "noisy")
    assert dice.next_typed() == "1"
    assert tactics.aim(TABLES, "mindless", "nearest", dice).text == ""


def test_one_page_tactics_are_kept_on_1_to_4():
    ids = ["reckless", "aid", "role", "defend", "advantage", "weak-target"]
    assert [tactics.one_page(TABLES, None, faces(n))[0].id for n in range(1, 7)] == ids
    odds = exact_odds(lambda dice: tactics.one_page(TABLES, Drawn(2, "", "aid"), dice)[0].id)
    assert odds == dict.fromkeys(ids, Fraction(2, 36)) | {"aid": Fraction(26, 36)}


@pytest.mark.parametrize(
    ("foe", "gold"), [("Kobold", 45), ("Giant Rat", 50), ("Weasel type:beast", 50)]
)
def test_an_animal_that_grabs_and_runs_takes_no_coin(game, foe, gold):
    play(game, "/hero Tam hp:9 init:1", "/count gold 50")
    play(game, f"/foe {foe} hp:5 init:30 style:sneaky", "/fight [8]", f"/flee {foe[0]}")
    assert f"{gold - 1}" in game.play("/count gold -1").text
