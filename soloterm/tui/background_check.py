"""Backing up and verifying a campaign in a process of its own.

That work loads every command and reads every table. In a thread it would slow the player's keys,
and its memory would stay with the app.
"""

import asyncio
import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import soloterm
from soloterm import faults
from soloterm.rules.errors import Refusal
from soloterm.store import backups
from soloterm.store.errors import Damaged, FileError, Locked

_PROGRAM = sys.executable, "-m", __name__
_FOLDER = Path(soloterm.__file__).parents[1]
"""The other process starts here, so that it runs this very copy of the package."""


def back_up_after_leaving(path: Path) -> None:
    """Start a backup that outlives this process and its terminal, so that quitting is quick.

    If it fails or is cut short, the check at the next launch makes it again and reports any fault.
    """
    if backups.is_due(path):
        subprocess.Popen(
            [*_PROGRAM, "back-up", str(path)],
            cwd=_FOLDER,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )


async def back_up(path: Path, *, or_verify: bool = False) -> None:
    """Back up in another process, and raise what it found. A bug there becomes a `Refusal`."""
    child = await asyncio.create_subprocess_exec(
        *(*_PROGRAM, "verify" if or_verify else "back-up", str(path)),
        cwd=_FOLDER,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    try:
        output, _ = await child.communicate()
    except asyncio.CancelledError:  # the player is leaving, which makes a backup of its own
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
        raise
    if child.returncode:
        raise FileError(f"The backup of {path.name} was interrupted. /backup makes one now.")
    kind, words = json.loads(output)
    if kind == "damage":
        raise Damaged(path, words)
    if kind:
        raise FileError(words) if kind == "file" else Refusal(words)


def _work(task: str, path: Path) -> tuple[str, str]:
    """The kind of trouble that was found, if any, and the words for it."""
    from soloterm.archive import check  # only in the other process

    try:
        (check.back_up_or_verify if task == "verify" else check.back_up)(path)
    except Damaged as damage:
        return "damage", damage.how
    except Locked:  # another program is writing, and the next backup will try again
        pass
    except Exception as error:
        return "file" if isinstance(error, FileError) else "other", faults.explain(error)
    return "", ""


if __name__ == "__main__":
    print(json.dumps(_work(sys.argv[1], Path(sys.argv[2]))))
