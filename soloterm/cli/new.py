"""Starting a campaign."""

from pathlib import Path

import click

from soloterm.cli.root import FILE, main, say
from soloterm.rules.settings import PRESETS


@main.command()
@click.argument("file", type=FILE)
@click.option("--title", default="", help="The campaign's name. Without it, the file's name.")
@click.option(
    "--rules",
    type=click.Choice(list(PRESETS), case_sensitive=False),
    default="one-page",
    show_default=True,
    help="The preset to start from.",
)
@click.option("--opening", default="", metavar="ID", help="A ready first scene, such as swordsman.")
def new(file: Path, title: str, rules: str, opening: str) -> None:
    """Create a campaign. Never overwrites.

    \b
      soloterm new mill.solo --title "The Salt Road" --rules yoma --opening pilgrimage
    """
    from soloterm.game import Game

    Game.create(file, title, rules, opening).close()
    say(f"Created {file}. Play it with: soloterm {file}")
