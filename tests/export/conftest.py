import pytest

from soloterm.game import Game
from tests.support.exporting import play_a_full_campaign


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    """The path of a campaign with something of everything. Tests only read it."""
    home = tmp_path_factory.mktemp("full")
    with Game.create(home / "salt.solo", "The Salt Road", "yoma", seed=3) as game:
        play_a_full_campaign(game)
    return home / "salt.solo"
