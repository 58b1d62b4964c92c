"""Looking for damage in the background: just after a campaign opens, and after any fault."""

import asyncio
import time
from pathlib import Path

from soloterm.actions.on_demand import loading_the_rest
from soloterm.actions.registry import registry
from soloterm.store.errors import Damaged, FileError
from soloterm.tui.app import Soloterm

_PAUSE = 0.3
"""Seconds left to the first frame, and to a line typed at once."""
_STILL = 0.05
"""Seconds after a key in which no command is loaded, so that the key shows first."""


def _look(path: Path) -> None:
    from soloterm.archive.check import back_up_or_verify  # not before the first frame

    back_up_or_verify(path)


def damage_in(path: Path) -> Damaged | None:
    """For after a failure, to tell whether the file was the cause."""
    from soloterm.archive.check import verify

    registry()  # the commands declare the state that is verified
    try:
        verify(path)
    except FileError as error:
        return error if isinstance(error, Damaged) else None
    return None


async def _load_commands(app: Soloterm) -> None:
    """Between keys, a file at a time. They declare the state that is verified."""
    for _ in loading_the_rest():
        await asyncio.sleep(0.001)
        while time.monotonic() - app.last_key_at < _STILL:
            await asyncio.sleep(_STILL)


async def watch(app: Soloterm) -> Damaged:
    """Back up and verify whenever the app asks. Damage ends the app, and is returned."""
    while True:
        await app.check_wanted.wait()
        await asyncio.sleep(_PAUSE)
        app.check_wanted.clear()
        game = app.game
        try:
            await _load_commands(app)
            await asyncio.to_thread(_look, game.path)
        except Damaged as damage:
            if game is app.game and not _holds_an_earlier_file(app):
                app.exit()
                return damage
        except FileError:
            pass  # a lock or a full disk, which the next line or backup reports
        except Exception as error:
            with app.guarded():
                raise error
            app.check_wanted.clear()  # or this fault would ask for the look that causes it


def _holds_an_earlier_file(app: Soloterm) -> bool:
    """A damaged file may have replaced the open one. The window then has the only good copy."""
    try:
        app.game.store.changed_elsewhere()
    except FileError as error:
        app.status.alarm = str(error)
        return app.is_showing_campaign
    except Exception:
        return False
    return False
