"""Bringing a campaign up from an earlier format."""

import pytest

from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.store import backups, schema
from tests.support.exporting import run
from tests.support.fixture import shape
from tests.support.playing import dump, refused, texts


def shout(raw):
    raw.execute("UPDATE entry SET text = upper(text)")


def add_a_table(raw):
    raw.execute("CREATE TABLE later(id INTEGER PRIMARY KEY)")


@pytest.fixture
def old(game):
    """A campaign that the steps in `schema.MIGRATIONS` will find out of date."""
    game.play("Rain.")
    game.close()
    return game.path


def test_migrations_run_once_after_a_backup_and_clear_the_history(old, monkeypatch):
    before, version = dump(old), schema.current_format()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, add_a_table, shout])
    for _ in range(2):
        with Game.open(old) as game:
            assert texts(game) == ["RAIN."]
            assert "nothing to undo" in refused(game, "/undo")
    assert shape(old)[0] == (version + 2,)
    (backup,) = backups.backups_of(old)
    assert (backup.reason, dump(backup.path)) == ("before-upgrade", before)


@pytest.mark.parametrize("fault", ["SELECT nothing FROM nowhere", "DELETE FROM scene"])
def test_a_failed_migration_changes_nothing(old, monkeypatch, fault):
    before = old.read_bytes()
    steps = [*schema.MIGRATIONS, add_a_table, lambda raw: raw.execute(fault)]
    monkeypatch.setattr(schema, "MIGRATIONS", steps)
    with pytest.raises(Refusal, match=r"test\.solo.*left as it is"):
        Game.open(old)
    assert old.read_bytes() == before


def test_only_reading_an_old_campaign_does_not_migrate_its_file(old, monkeypatch):
    before = old.read_bytes()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, shout])
    assert "RAIN" in run("export", old).stdout
    assert run("check", old).exit_code == 0
    assert old.read_bytes() == before
