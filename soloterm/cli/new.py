"""Starting a campaign."""

from pathlib import Path

import click

from soloterm.cli.root import FILE, main, say, show_progress
from soloterm.rules.errors import Refusal
from soloterm.rules.text import MAX_NAME, clean, shorten


class PresetChoice(click.Choice[str]):
    """Reads the presets only when it is used, so that other commands start without them."""

    def __init__(self) -> None:
        self.case_sensitive = False

    @property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        from soloterm.content.presets import presets
        from soloterm.store.models.games import in_library

        return tuple(presets() | in_library())


@main.command()
@click.argument("file", type=FILE)
@click.option("--title", default="", help="The campaign's name. Without it, the file's name.")
@click.option(
    "--rules",
    type=PresetChoice(),
    help="The preset, or a game in your library, to start from. Without it, one-page.",
)
@click.option("--opening", default="", metavar="ID", help="A ready first scene, such as swordsman.")
@click.option("--from", "source", type=FILE, help="A JSON export to turn back into a campaign.")
def new(file: Path, title: str, rules: str | None, opening: str, source: Path | None) -> None:
    """Create a campaign. Never overwrites.

    \b
      soloterm new mill.solo --title "The Salt Road" --rules yoma --opening pilgrimage
      soloterm new copy.solo --from mill.json
    """
    if source is None:
        from soloterm.game import Game
        from soloterm.rules.settings import DEFAULT_PRESET

        Game.create(file, title, rules or DEFAULT_PRESET, opening).close()
    elif rules or opening:
        raise Refusal("--from restores a whole campaign, so it takes no --rules or --opening.")
    else:
        from soloterm.actions.registry import registry
        from soloterm.archive.restore import restore

        registry()  # the commands declare the state that they keep
        restore(source, file, shorten(clean(title), MAX_NAME), show_progress)
    say(f"Created {file}. Play it with: soloterm {file}")
