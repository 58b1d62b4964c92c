import pytest
from hypothesis import settings

from soloterm.game import Game

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keep settings, backups and logs out of the real home folder."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    for name in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return home


@pytest.fixture
def game(tmp_path):
    """A new one-page campaign with seeded dice and no altered scenes."""
    with Game.create(tmp_path / "test.solo", "Test", seed=1) as opened:
        opened.play("/set altered off")
        yield opened
