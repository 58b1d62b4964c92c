import pytest

from soloterm.engine.play import Play
from soloterm.rules.dice.source import Dice
from soloterm.story.party.commands.party_state import party_state
from tests.support.playing import play


def state(game):
    return game.view(lambda db: party_state(Play(db, Dice(), game.path)))


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ([], ""),
        (["Brand -3"], ""),
        (["Brand -6"], "the party is hurt"),
        (["Brand -5", "Mira -4"], "the party is hurt"),
        (["Mira -9"], "Mira has fallen"),
        (["/count torches 0"], "the party has no light"),
        (["/count torches 0", "/gear Mira torches 1"], ""),
        (["/count torches 0", "/gear Mira hooded lantern"], ""),
        (["/count rations 1"], "the party is short of food"),
        (["/count rations 1", "/gear Mira rations 1"], ""),
    ],
)
def test_the_reason_to_turn_back(game, lines, reason):
    play(game, "/hero Brand hp:9", "/hero Mira hp:9", *lines)
    assert state(game).reason_to_turn_back == reason


def test_a_campaign_with_no_heroes_is_in_no_trouble(game):
    game.play("/count torches 0")
    assert not state(game).reason_to_turn_back
