"""`python -m scripts.fixture`: writes the saved campaign and export of an unreleased format."""

import json
import shutil
from contextlib import chdir

from soloterm.features.d20 import models
from soloterm.features.d20.shapes import Action, Damage, Spell
from soloterm.game import Game
from soloterm.store import library, schema
from tests.support.exporting import AWKWARD, exported, play_a_full_campaign
from tests.support.fixture import FOLDER, stored_shapes
from tests.support.home import temporary_home
from tests.support.ironsworn import SALTMARSH
from tests.support.playing import play

LAST_RELEASED = 3

GAME = """
source = { credit = "soloterm", terms = "MIT" }
preset = { title = "Mine", summary = "A game of the player's own." }
"""


def play_by_a_book(game):
    shutil.copy(SALTMARSH, "saltmarsh.json")
    play(game, "/import saltmarsh.json")
    play(game, "/vow Reach the far bank rank:epic", "/mark", "/clock Thaw 4 campaign:yes")
    play(game, "/count oil 3")


def use_an_imported_spell(game):
    """The fixture's fight is by other rules, so no line of play could borrow the spell."""
    spark = Spell("Spark", 0, Action("Spark", attack="ranged", damage=(Damage("1d4", "fire"),)))
    with game.store.writing() as db:
        models.keep(db, [spark])
        models.find(db, Spell, "Spark")
        library.copy_borrowed(db)


def add():
    path = FOLDER / f"{schema.FORMAT}.solo"
    assert schema.FORMAT > LAST_RELEASED, "a released format's fixture is never rewritten"
    with temporary_home() as folder, chdir(folder):
        with Game.create("mill.solo", "The Salt Road", "yoma", seed=3) as game:
            play_a_full_campaign(game)
            shutil.copy("mill.solo", "other.solo")
            with Game.open("other.solo") as other:
                other.play("/count oil 2")
            play(game, "/count oil 2", "/merge other.solo")
            game.play("/clearhistory confirm:yes")  # it holds this folder's name
            play(game, f"! {AWKWARD}", "/savefoe Gaki", "/standin soloterm/weather Winds")
            play(game, "/gear Kaede rope", "/technique Kaede Calm kind:stance cost:2 bonus:1")
            play(game, "/element Hanne kind:ship home:Gullwick", "/relate @Corin owes Hanne")
            play(game, "/alias Kaede the ronin")
            (folder / "mine.toml").write_text(GAME, "utf-8")
            (folder / "log.md").write_text("S1 *The Quay*\n? Is the ferry in?\n-> Yes\n", "utf-8")
            play(game, "/import mine.toml", "/import log.md")
            play(game, "/region The Marches terrain:forest,hills,swamp start:Ashford")
            play(game, '/hex 2,1 terrain:moor name:"Old Tor" note:Windy road:n trail:s river:se')
            play(game, "/time months Thaw 30 spring, Frost 40", "/time date:3 Thaw 1021")
            play(game, "/clock Flood 6 every:3", "/due in 9 days the debt falls due", "/time +4")
            play_by_a_book(game)
            use_an_imported_spell(game)
        path.with_suffix(".json").write_text(exported("mill.solo", "json"), "utf-8")
        shutil.copy("mill.solo", path)
    path.with_suffix(".shapes.json").write_text(json.dumps(stored_shapes(), indent=1) + "\n")


if __name__ == "__main__":
    add()
