"""Looking after a campaign file: check, backup and restore."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from soloterm.cli.root import FILE, main, say, show_progress
from soloterm.rules.errors import Refusal
from soloterm.rules.text import counted

if TYPE_CHECKING:
    from soloterm.store.backups import Backup


def _described(backup: "Backup") -> str:
    return f"{backup.taken.astimezone():%Y-%m-%d %H:%M:%S} ({backup.reason})"


@main.command()
@click.argument("file", type=FILE)
def check(file: Path) -> None:
    """Read a whole campaign, and say whether it is sound. Changes nothing."""
    from soloterm.actions.registry import registry
    from soloterm.archive.check import read_whole
    from soloterm.store.backups import backups_of
    from soloterm.store.campaign import Store
    from soloterm.store.errors import Damaged, FileError

    registry()  # the commands declare the state that they keep
    with closing(Store.peek(file, show_progress)) as store, closing(store.snapshot()) as copy:
        copy.inspect()
        try:
            with copy.reading() as db:
                scenes = read_whole(db)["scenes"]
        except FileError:
            raise
        except Refusal as refusal:
            raise Damaged(file, f"is damaged ({str(refusal).rstrip('.')})") from None
    say(f"{file.name} is sound: {counted(len(scenes), 'scene')}.")
    latest = next(iter(backups_of(store.path)), None)
    say(f"Last backed up {_described(latest)}." if latest else "It has no backup yet.")


@main.command()
@click.argument("file", type=FILE)
@click.option("-o", "--output", type=FILE, help="A new file. Without it, the campaign's backups.")
@click.option("--no-history", is_flag=True, help="Leave out deleted text, for a copy to share.")
def backup(file: Path, output: Path | None, no_history: bool) -> None:
    """Copy a campaign, even while it is being played.

    \b
      soloterm backup mill.solo
      soloterm backup mill.solo -o to-share.solo --no-history
    """
    from soloterm.store.campaign import Store

    with closing(Store.peek(file, show_progress)) as store, closing(store.snapshot()) as copy:
        copy.inspect()
        if no_history:
            copy.clear_history()
        say(f"Backed up to {copy.back_up(output)}")


@main.command()
@click.argument("file", type=FILE)
@click.option("--list", "listing", is_flag=True, help="Only list the backups, newest first.")
@click.option("--from", "source", metavar="N|FILE", help="A number from --list, or any copy.")
def restore(file: Path, listing: bool, source: str | None) -> None:
    """Bring back a backup, and keep what it replaces.

    \b
      soloterm restore mill.solo
      soloterm restore mill.solo --list
      soloterm restore mill.solo --from 3
    """
    from soloterm.store import backups

    campaign = file.resolve()
    numbered = {str(n): each for n, each in enumerate(backups.backups_of(campaign), 1)}
    if listing:
        lines = [f"{n:>3}  {_described(each):37} {each.path}" for n, each in numbered.items()]
        say("\n".join(lines) or f"There is no backup of {campaign}.")
        return
    if source is None or source in numbered:
        chosen = numbered[source] if source else backups.to_restore(campaign)
        path, told = chosen.path, f"its backup of {_described(chosen)}"
    elif Path(source).exists():
        path, told = Path(source).resolve(), source
    else:
        raise Refusal(f"{source} is neither a file nor the number of a backup. --list shows them.")
    kept = backups.restore(campaign, path)
    say(f"Restored {file.name} from {told}.")
    if kept:
        say(f"What it replaced is kept in {kept}")
