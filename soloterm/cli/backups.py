"""Looking after a campaign file: check, backup, restore, rescue and merge."""

from contextlib import closing
from pathlib import Path

import click

from soloterm.archive.check import check as check_whole
from soloterm.archive.check import verify
from soloterm.archive.rescue import free_path
from soloterm.archive.rescue import rescue as rescue_into
from soloterm.cli.root import FILE, PlayerPath, main, say, show_progress
from soloterm.engine.paths import file_path
from soloterm.engine.registry import Call
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.rules.text import counted
from soloterm.store import backups
from soloterm.store.backups import Backup
from soloterm.store.campaign import Store


def _described(backup: Backup) -> str:
    return f"{backup.taken.astimezone():%Y-%m-%d %H:%M:%S} ({backup.reason})"


@main.command()
@click.argument("file", type=FILE)
def check(file: Path) -> None:
    """Read a whole campaign, and say whether it is sound. Changes nothing."""

    scenes = check_whole(file, show_progress)
    say(f"{file.name} is sound: {counted(scenes, 'scene')}.")
    latest = next(iter(backups.backups_of(file.resolve())), None)
    say(f"Last backed up {_described(latest)}." if latest else "It has no backup yet.")


@main.command()
@click.argument("file", type=FILE)
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    help="A new file, or a folder. Without it, the campaign's backups.",
)
@click.option("--no-history", is_flag=True, help="Leave out deleted text, for a copy to share.")
def backup(file: Path, output: str | None, no_history: bool) -> None:
    """Copy a campaign, even while it is being played.

    \b
      soloterm backup mill.solo
      soloterm backup mill.solo -o to-share.solo --no-history
    """

    to = file_path(output, file.name, Path()) if output else None
    verify(file, show_progress)
    with closing(Store.peek(file, show_progress)) as store, closing(store.snapshot()) as copy:
        if no_history:
            copy.clear_history()
        say(f"Backed up to {copy.back_up(to)}")


def _backed_up_campaigns() -> str:
    paths = backups.campaigns()
    if not paths:
        return "No campaign has a backup yet."
    rows = [f"  {path}{'' if path.exists() else '  (missing)'}" for path in paths]
    heading = "These campaigns have backups. To bring one back, run: soloterm restore PATH"
    return "\n".join([heading, *rows])


@main.command()
@click.argument("file", type=FILE, required=False)
@click.option("--list", "listing", is_flag=True, help="Only list the backups, newest first.")
@click.option(
    "--from",
    "source",
    type=PlayerPath(readable=False),
    metavar="N|FILE",
    help="A number from --list, or any copy.",
)
def restore(file: Path | None, listing: bool, source: str | None) -> None:
    """Bring back a backup, and keep what it replaces.

    With no FILE, it lists the campaigns that have backups, including any that you have deleted.

    \b
      soloterm restore mill.solo
      soloterm restore mill.solo --list
      soloterm restore mill.solo --from 3
    """

    if file is None:
        if source:
            raise Refusal("Name the campaign to restore. To list them, run: soloterm restore")
        say(_backed_up_campaigns())
        return
    campaign = file.resolve()
    numbered = {str(n): each for n, each in enumerate(backups.backups_of(campaign), 1)}
    if listing:
        lines = [f"{n:>3}  {_described(each):37} {each.path}" for n, each in numbered.items()]
        say("\n".join(lines) or f"There is no backup of {campaign}.\n{_backed_up_campaigns()}")
        return
    if source is None or source in numbered:
        chosen = numbered[source] if source else backups.to_restore(campaign, verify)
        path, told = chosen.path, f"its backup of {_described(chosen)}"
    elif Path(source).exists():
        path, told = Path(source).resolve(), source
    else:
        raise Refusal(f"{source} is neither a file nor the number of a backup. --list shows them.")
    verify(path)
    kept = backups.restore(campaign, path)
    say(f"Restored {file.name} from {told}.")
    if kept:
        say(f"What it replaced is kept in {kept}")


@main.command()
@click.argument("file", type=FILE)
@click.option("-o", "--output", type=FILE, help="The new file. Without it, NAME-rescued.solo.")
def rescue(file: Path, output: Path | None) -> None:
    """Copy what can be read of a damaged campaign to a new file.

    It says what was lost, and leaves FILE as it is.
    """

    say("\n".join(rescue_into(file.resolve(), output or free_path(file))))


@main.command()
@click.argument("file", type=FILE)
@click.argument("other", type=FILE)
@click.option("--preview", is_flag=True, help="Say what the merge would do, and change nothing.")
def merge(file: Path, other: Path, preview: bool) -> None:
    """Bring into FILE what was played only in its copy OTHER.

    FILE is backed up first, and OTHER is left as it is. It prints all that the merge did.

    \b
      soloterm merge mill.solo "mill (conflicted copy).solo"
    """

    with Game.open(file, progress=show_progress) as game:
        call = Call("merge", {"file": str(other.absolute()), "preview": preview})
        say(game.run(call, "/merge", progress=show_progress).text)
