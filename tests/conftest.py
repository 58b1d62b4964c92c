import pytest
from hypothesis import settings

from soloterm.game import Game
from tests.support.home import environment, temporary_home

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def shared_home():
    """Fixtures that several tests share are made before any test has its `own_home`."""
    with temporary_home():
        yield


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keep settings, backups and logs out of the real home folder."""
    home = tmp_path_factory.mktemp("home")
    for name, value in environment(home).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("SSH_CONNECTION", "tests")  # so that /copy leaves the real clipboard alone
    monkeypatch.delenv("NO_COLOR", raising=False)
    return home


@pytest.fixture
def game(tmp_path):
    """A new one-page campaign with seeded dice and no altered scenes."""
    with Game.create(tmp_path / "test.solo", "Test", seed=1) as opened:
        opened.play("/set altered off")
        yield opened
