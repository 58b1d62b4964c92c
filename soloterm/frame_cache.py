"""Each campaign's opening screen, kept as terminal output beside all that it depends on.

It is read before anything slow is imported, so it needs only the standard library and `folders`.
"""

import marshal
import os
import time
import zlib
from contextlib import suppress
from pathlib import Path

from soloterm import __version__, folders

Size = tuple[int, int]
Day = tuple[str, bool]
"""A date, and whether it is before five in the morning, when the last evening's play goes on."""
Frame = tuple[str, dict[Day, str], str]
"""The output in three parts. The middle one differs with the day on which it is shown."""

DAYS_KEPT = 35

_COLOUR_VARIABLES = ("TERM", "COLORTERM", "NO_COLOR", "TEXTUAL_COLOR_SYSTEM", "TEXTUAL_FILTERS")
_SQLITE_HEADER = 100
"""These bytes count the file's writes, which the clock of a coarse disk can miss."""


def _folder() -> Path:
    return folders.cache() / "frames"


def _file(campaign: Path) -> Path:
    return _folder() / f"{zlib.crc32(os.fsencode(campaign)):08x}"


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        seen = path.stat()
    except OSError:
        return ()
    return seen.st_ino, seen.st_size, seen.st_mtime_ns, seen.st_ctime_ns


def present_day() -> Day:
    now = time.localtime()
    return time.strftime("%Y-%m-%d", now), now.tm_hour < 5


def conditions(campaign: Path, size: Size) -> str:
    """All but the day that the opening screen depends on. A frame lasts while this is the same.

    Not for use during a transaction: closing a file drops the process's locks on it.
    """
    with campaign.open("rb") as file:
        header = file.read(_SQLITE_HEADER)
    files = campaign, folders.settings_file(), folders.library_file(), Path(__file__)
    stamps = [_stamp(path) for path in files]
    colours = [os.environ.get(name, "") for name in _COLOUR_VARIABLES]
    zone = time.localtime().tm_gmtoff
    return ascii((__version__, str(campaign), header, stamps, size, colours, zone))


def load(campaign: Path, size: Size) -> bytes:
    """The frame, or nothing if it is missing, damaged or out of date."""
    with suppress(OSError, zlib.error, EOFError, ValueError, TypeError, KeyError):
        saved = marshal.loads(zlib.decompress(_file(campaign).read_bytes()))  # json loads slowly
        saved_under, (before, by_day, after) = saved
        if campaign.is_file() and saved_under == conditions(campaign, size):
            return f"{before}{by_day[present_day()]}{after}".encode()
    return b""


def save(campaign: Path, saved_under: str, frame: Frame) -> None:
    """For the player's eyes alone. A write that is cut short fails zlib's checksum in `load`."""
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in _folder().iterdir():
        if old.stat().st_mtime < time.time() - DAYS_KEPT * 24 * 3600:
            old.unlink()
    private = os.open(_file(campaign), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with os.fdopen(private, "wb") as file:
        file.write(zlib.compress(marshal.dumps((saved_under, frame))))


def clear() -> None:
    """Forget every frame, since a campaign may have left one under an earlier name."""
    for file in _folder().glob("*"):
        file.unlink(missing_ok=True)
