"""Opening the screen."""

import gc
import os
import sys
from pathlib import Path

import click

from soloterm.cli.root import FILE, main, show_progress
from soloterm.rules.errors import Refusal


def _start_up() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("The screen needs a terminal. For scripts, see: soloterm do --help")
    gc.disable()  # a quarter of start-up otherwise; the screen turns it on again
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # or it reads every installed package's metadata
    os.environ.setdefault("TEXTUAL_FPS", "120")  # the side panes follow an answer by one frame


@main.command(hidden=True)
@click.argument("file", type=FILE, required=False)
def play(file: Path | None) -> None:
    """Play the campaign in FILE, creating it if new."""
    _start_up()
    from soloterm.game import Game
    from soloterm.store import recent
    from soloterm.tui.launch import launch

    if file:
        game = Game.open(file, progress=show_progress) if file.exists() else Game.create(file)
        sys.exit(launch(game))
    campaigns = recent.campaigns()
    latest = next((campaign.path for campaign in campaigns if not campaign.problem), None)
    title = "My first campaign"
    game = (
        Game.open(latest, progress=show_progress)
        if latest
        else Game.create(recent.free_path(title), title)
    )
    sys.exit(launch(game, "/campaigns" if campaigns else ""))


@main.command("demo")
def play_demo() -> None:
    """Open a fresh copy of the demo campaign, to look round."""
    _start_up()
    from soloterm.content.demo import demo
    from soloterm.game import Game
    from soloterm.store import recent
    from soloterm.tui.launch import launch

    story = demo()
    path = recent.free_path("demo")
    with Game.create(path, f"{story.title} (demo)", story.rules, seed=story.seed) as game:
        for lines in story.parts.values():
            for line in lines:
                game.play(line)
    sys.exit(launch(Game.open(path)))
