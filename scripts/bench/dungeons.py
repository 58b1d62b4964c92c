"""A step into a new room, in a themed dungeon of 10 rooms and in one of 1,000."""

import random
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from soloterm.features.dungeons.rules.drawing import cells_of
from soloterm.features.dungeons.views import whereabouts, window
from soloterm.game import Game
from soloterm.rules.maps.geometry import Rect
from tests.support.dungeons import wander, way_on

SIZES = (10, 1000)
STEPS = 60


def step_time(game, line):
    """The line, then what the screen does after it: the offers, and the side pane's map."""
    start = time.perf_counter()
    game.play(line)
    game.offers()
    room = game.view(whereabouts).room
    x, y = cells_of(room).centre
    game.view(window, room.level, Rect(x - 18, y - 8, x + 17, y + 7))
    return time.perf_counter() - start


def medians(folder, using):
    """The two sizes take turns, and each step is undone, so that neither dungeon grows."""
    rng = random.Random(1)
    times = {size: [] for size in SIZES}
    with ExitStack() as stack:
        games = {}
        for size in SIZES:
            game = stack.enter_context(Game.create(folder / f"{using}{size}.solo", seed=1))
            game.play(f"/dungeon Deep using:{using} theme:tomb")
            game.play("/thread Find my brother")
            game.play("/element Old Meg")
            wander(game, size, rng)
            games[size] = game
        for _ in range(STEPS):
            for size, game in games.items():
                if (number := rng.randint(1, size)) != game.view(whereabouts).room.number:
                    game.play(f"/go room:{number}")
                times[size].append(step_time(game, way_on(game, rng)))
                game.play("/undo")
    return [median(times[size]) * 1000 for size in SIZES]


def measure():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for using in ("areas", "rooms"):
            small, large = medians(Path(folder), using)
            result = f"{large:.1f} ms against {small:.1f} ms: {large / small:.2f} times"
            rows.append((f"a step in 1,000 {using}, against 10", result, "at most 1.5 times"))
    return rows
