"""Random lines from the whole registry, with undo, redo and reopening, against full dumps.

The presets take turns at the commands, so that each run is short and every command is still tried
several times. `RANDOM_STEPS=2000` in the environment makes every run that long.
"""

import json
import os
import random
from collections import Counter
from itertools import cycle
from pathlib import Path

import pytest

from soloterm.archive.restore import restore
from soloterm.content.presets import presets
from soloterm.engine.registry import registry
from soloterm.engine.reply import Listing
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.story.scenes.views import recap_lines
from tests.support.exporting import STORY, exported
from tests.support.playing import dump
from tests.support.random_lines import made_up

STEPS = int(os.environ.get("RANDOM_STEPS", 160))
NOT_STEPS = ("/clearhistory", "/undo", "/redo", "/set dice")


class Model:
    """What the campaign has been after each step, and where in that list it now stands."""

    def __init__(self, game):
        self.game, self.states, self.at = game, [dump(game.path)], 0
        self.played, self.follow_ups = Counter(), []

    def play(self, line):
        self.game.preview(line)
        steps = self.game.view(last_step)
        try:
            reply = self.game.play(line)
        except Refusal as refusal:
            assert str(refusal) and dump(self.game.path) == self.states[self.at], line
            return
        self.played[self.game.understand(line).name] += 1
        items = reply.show.items if isinstance(reply.show, Listing) else []
        self.follow_ups = [offer.line for offer in (*reply.offers, *self.game.offers())]
        self.follow_ups += [item.then for item in items[:5] if isinstance(item.then, str)]
        if self.game.view(last_step) == steps:
            assert dump(self.game.path) == self.states[self.at], line
        else:
            self.at += 1
            self.states[self.at :] = [dump(self.game.path)]

    def travel(self, by):
        line = "/undo" if by < 0 else "/redo"
        if 0 <= self.at + by < len(self.states):
            self.game.run(self.game.understand(line), line)
            self.at += by
        else:
            with pytest.raises(Refusal, match="nothing to"):
                self.game.play(line)
        assert dump(self.game.path) == self.states[self.at]


def last_step(db):
    return db.connection().exec_driver_sql("SELECT max(id) FROM step WHERE NOT undone").scalar()


@pytest.mark.parametrize("rules", presets())
def test_any_run_of_lines_can_be_undone_redone_reopened_and_exported(
    rules, tmp_path, monkeypatch, seed=1
):
    monkeypatch.chdir(tmp_path)
    Path("tables.csv").write_text("d4,Wind\n1-2,North\n3-4,[[Weather]]\n")
    rng = random.Random(f"{rules}{seed}")
    actions = [action for action in registry().in_order() if action.name != "forecast"]
    random.Random(seed).shuffle(actions)
    start = len(actions) * list(presets()).index(rules) // len(presets())
    own_first = sorted(actions[start:] + actions[:start], key=lambda a: a.feature != rules)
    in_turn, tried = cycle(own_first), set()
    model = Model(Game.create("x.solo", rules=rules, seed=seed))
    for step in range(STEPS):
        luck = rng.random()
        if luck < 0.08:
            for by in [-1] * rng.randint(1, 3) + [1] * rng.randint(0, 4):
                model.travel(by)
        elif luck < 0.1:
            model.game.close()
            model.game = Game.open("x.solo", seed=step)
            model.game.view(recap_lines)
        else:
            if luck < 0.2:
                line = rng.choice(STORY.splitlines())
            elif luck < 0.4 and model.follow_ups:
                line = rng.choice(model.follow_ups)
            else:
                line = made_up(model.game, rng, action := next(in_turn))
                if action.feature == rules or action.feature not in presets():
                    tried.add(action.name)
            if not line.startswith(NOT_STEPS):
                model.play(line)
    assert len(model.played) > len(tried) * 0.45, "too many lines are being refused"

    Path("x.json").write_text(exported("x.solo", "json"), "utf-8")
    restore(Path("x.json"), Path("copy.solo"))
    assert dump("copy.solo") == dump("x.solo")
    assert json.loads(exported("copy.solo", "json")) == json.loads(Path("x.json").read_bytes())
    for by in (-1, 1):
        for _ in range(len(model.states) + 1):
            model.travel(by)
    model.game.close()
