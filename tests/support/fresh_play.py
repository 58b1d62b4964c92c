"""Play for a process of its own, in which no command is loaded yet. It prints JSON."""

import asyncio
import json
import sys

from soloterm.game import Game
from soloterm.rules.errors import Refusal


def transcript(path, lines):
    """Each line's preview and reply, and the offers after it."""
    said = []
    with Game.open(path, seed=1) as game:
        for line in lines:
            preview = repr(game.preview(line))
            try:
                reply = game.play(line)
                answer = repr((reply.text, reply.outcomes, reply.offers))
            except Refusal as refusal:
                answer = str(refusal)
            said.append([line, preview, answer, repr(game.offers())])
    return said


async def modules_loaded(path):
    """Those that the screen needs to be built, and those loaded once it has answered a roll."""
    from soloterm.tui.launch import Soloterm
    from tests.support.screen import on_screen

    with Game.open(path) as game:
        Soloterm(game).get_default_screen()
        loaded = {"screen": list(sys.modules)}
        async with on_screen(game) as player:
            await player.play("2d6 [3,4]")
            await player.wait_for("→ 7")
            return loaded | {"roll": list(sys.modules)}


if __name__ == "__main__":
    what, path, *lines = sys.argv[1:]
    found = transcript(path, lines) if what == "lines" else asyncio.run(modules_loaded(path))
    print(json.dumps(found))
