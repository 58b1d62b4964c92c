import gc
import shutil
from uuid import uuid4

import pytest
from hypothesis import settings

from soloterm.game import Game
from tests.support.home import environment, temporary_home

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spare the garbage collector from going through every loaded module again and again."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)


@pytest.fixture(autouse=True, scope="session")
def shared_home():
    """Fixtures that several tests share are made before any test has its `own_home`."""
    with temporary_home():
        yield


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keep settings, backups and logs out of the real home folder."""
    home = tmp_path_factory.mktemp(f"home-{uuid4().hex[:8]}", numbered=False)  # numbering is slow
    for name, value in environment(home).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("SSH_CONNECTION", "tests")  # so that /copy leaves the real clipboard alone
    monkeypatch.delenv("NO_COLOR", raising=False)
    return home


@pytest.fixture(scope="session")
def new_campaign_file(shared_home, tmp_path_factory):
    """Copying this is several times quicker than making a campaign for each test."""
    with Game.create(tmp_path_factory.mktemp("new") / "test.solo", "Test") as made:
        made.play("/set altered off")
    return made.path


@pytest.fixture
def game(tmp_path, new_campaign_file):
    """A new one-page campaign with seeded dice and no altered scenes."""
    with Game.open(shutil.copy(new_campaign_file, tmp_path), seed=1) as opened:
        yield opened
