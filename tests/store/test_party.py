import json
from pathlib import Path

from pydantic import TypeAdapter

from soloterm.rules.fights.state import Fight
from soloterm.store.rows import from_json
from tests.support.fixture import holds

SAVED = Path(__file__).with_name("saved_fight.json").read_text()
"""A fight as campaign files hold it. Never regenerate it: it stands for players' files."""


def test_a_saved_fight_is_read_without_loss():
    fight = from_json(Fight, SAVED)
    assert (fight.active.name, fight.amendable.blow.faces) == ("Kaede", (4, 5))
    assert holds(json.loads(TypeAdapter(Fight).dump_json(fight)), json.loads(SAVED))
