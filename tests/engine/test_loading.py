"""Commands load when first needed: little is loaded, and play is the same as with all of them."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from soloterm.content.presets import presets
from soloterm.engine.registry import registry
from soloterm.game import Game
from soloterm.rules.features import features
from tests.support.fresh_play import transcript
from tests.support.ironsworn import SALTMARSH

ROOT = Path(__file__).parents[2]
LINES = """\
2d6
The mill is silent.
Is there a sentry?
/hero Kira hp:9 edge:3 heart:2 iron:2 shadow:1 wits:1
2d10 vs 12 [5,6]
Kira -3
momentum +20
/vow Find the carter rank:dangerous
/scene The Road
/objective travel
/region
/thread Reach the coast
/encounter
/search
/dungeon
/search
/foe Goblin hp:4
/fight
Goblin -1
/attack
/endfight
/damage Kira 9
/end
/undo
/find Kira""".splitlines()


def in_fresh_process(*args):
    command = [sys.executable, "-m", "tests.support.fresh_play", *map(str, args)]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def new_campaign(path, rules):
    with Game.create(path, "Mill", rules, seed=1) as game:
        if rules == "ironsworn":
            game.play(f"/import {SALTMARSH}")
    return path


@pytest.mark.parametrize("rules", presets())
def test_play_in_a_fresh_process_is_the_same_as_with_everything_loaded(rules, tmp_path):
    fresh = in_fresh_process("lines", new_campaign(tmp_path / "a.solo", rules), *LINES)
    registry()
    assert fresh == transcript(new_campaign(tmp_path / "b.solo", rules), LINES)


def test_the_first_screen_and_the_first_roll_load_little(tmp_path):
    with Game.create(tmp_path / "a.solo") as game:
        game.play("The mill is silent.")
    loaded = in_fresh_process("screen", game.path)

    def of(moment, *prefixes):
        return [name for name in loaded[moment] if name.startswith(prefixes)]

    unused = [each for each in features() if each.choices or each.tables]
    commands = [f"{each.package}.commands" for each in unused]
    libraries = ["lark", "pygments.lexers.", "markdown_it", "simpleeval", "yaml", "jinja2"]
    ours = [
        "archive.check",
        "archive.dump",
        "archive.merge.planning",
        "export.book",
        "importers.journals",
        "importers.tables.formats",
        "features.ironsworn.rules.schema",
    ]
    assert not of("roll", *commands, *libraries, *(f"soloterm.{name}" for name in ours))
    assert len(of("roll", "soloterm")) <= 430


@pytest.mark.parametrize(
    "work",
    [
        "from soloterm.archive.check import verify; verify(path)",
        "from soloterm.archive.rescue import rescue; assert 'saved state' in rescue(path, new)[-1]",
    ],
)
def test_a_fresh_process_reads_the_states_that_commands_declare(work, tmp_path):
    path = Path(shutil.copy(ROOT / "tests/release/formats/4.solo", tmp_path))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("REPLACE INTO state(uid, key, value) VALUES('u', 'torch', '{\"spoilt\": 1}')")
    start = "import sys, pathlib; path, new = map(pathlib.Path, sys.argv[1:]); "
    command = [sys.executable, "-c", start + work, path, tmp_path / "new.solo"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert "is damaged" in done.stderr if "verify" in work else done.returncode == 0, done.stderr
