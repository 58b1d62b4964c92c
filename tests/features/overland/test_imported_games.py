"""A map brings an imported game only the rules of travel that it asks for."""

import pytest

from soloterm.store.models import settings
from tests.support.check_games import HEAD, play_by


def rules(game):
    return [game.view(settings.setting, key) for key in ("weather", "rations", "lost")]


@pytest.mark.parametrize(
    ("more", "line", "expected"),
    [
        ("", "Off we go.", ["off", "off", "off"]),
        ('[settings]\nweather = "on"', "Off we go.", ["on", "off", "off"]),
        ("", "/count rations 6", ["on", "on", "on"]),
    ],
)
def test_the_first_map_settles_the_rules_of_travel(game, more, line, expected):
    play_by(game, HEAD + more).play(line)
    game.play("/region Vale")
    assert rules(game) == expected
    game.play("/undo")
    assert rules(game) == ["on", "on", "on"]
