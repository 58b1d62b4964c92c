import pytest

from soloterm.game import Game
from tests.support.exporting import play_a_full_campaign


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    """The path of a campaign with something of everything. Tests only read it."""
    home = tmp_path_factory.mktemp("full")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        for name in ("CONFIG", "DATA", "STATE", "CACHE"):
            patch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
        with Game.create(home / "salt.solo", "The Salt Road", "yoma", seed=3) as game:
            play_a_full_campaign(game)
    return home / "salt.solo"
