"""Encounters by terrain."""

import pytest

from soloterm.content.bestiary import bestiary, every_beast, find_beast
from soloterm.content.bundled import Bundled
from soloterm.features.overland.rules.hexes import TERRAINS
from tests.support.overland import wandered


@pytest.fixture
def forest(game):
    wandered(game, 1)
    return game


def lines(reply):
    return [offer.line for offer in reply.offers]


@pytest.mark.parametrize(("kind", "family"), [("encounters", "old-school"), ("yoma", "yoma")])
def test_every_terrain_names_foes_of_the_bestiary(kind, family):
    tables = [Bundled().get(f"overland/{terrain}-{kind}") for terrain in TERRAINS]
    met = [find_beast(row.text) for table in tables for row in table.rows]
    assert {beast.family for beast in met} == {family}
    wild = every_beast()[len(bestiary()) :]
    assert kind == "yoma" or all(beast in met for beast in wild)


def test_a_hex_uses_its_terrain_and_the_foe_can_be_fought(forest):
    reply = forest.play("/encounter [1,2]")
    assert "forest · 1, 2 → Brown Bear" in reply.text
    assert lines(reply) == ["/foe Brown Bear", "Do we get away from the Brown Bear?"]
    forest.play("/foe Brown Bear")
    assert "2d4" in forest.play("/sheet Brown Bear").text


def test_a_dungeon_or_a_named_procedure_does_not(forest):
    assert "forest" not in forest.play("/encounter using:areas").text
    forest.play("/dungeon Barrow")
    assert "forest" not in forest.play("/encounter").text


def test_yoma_come_with_their_scent(forest):
    forest.play("/set rules yoma")
    assert forest.play("/encounter [1,2,1]").outcomes == ("ogumo", "scent-zakki")


@pytest.mark.parametrize("rules", ["one-page", "yoma", "ironsworn"])
def test_the_players_table_wins_in_any_game(forest, tmp_path, rules):
    forest.play(f"/set rules {rules}")
    (tmp_path / "t.md").write_text("## Mine\n| d2 | Foe |\n|-|-|\n| 1-2 | wolves: hungry |\n")
    forest.play(f"/import {tmp_path / 't.md'}")
    forest.play("/standin overland/forest-encounters Mine")
    reply = forest.play("/encounter")
    assert "→ Wolf, hungry" in reply.text
    assert lines(reply)[0] == ("/foe Wolf rank:" if rules == "ironsworn" else "/foe Wolf")
