"""What can go wrong with a file, in words that name the cause and the cure."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import exc

from soloterm.rules.errors import Refusal


class FileError(Refusal):
    """The file is at fault, and not the line."""


class Replaced(FileError):
    """Another copy has taken the file's place, and is now open."""


class Locked(FileError):
    pass


class Damaged(FileError):
    def __init__(self, path: Path, how: str = "is cut short or damaged") -> None:
        self.how = how
        super().__init__(
            f"{path.name} {how}, and is left as it is. "
            f"`soloterm restore {path.name}` brings back its latest backup."
        )


class Foreign(FileError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.name} is not a soloterm campaign, and is left as it is.")


_FULL = "The disk that holds {} is full. Free some space, then try again."
_READ_ONLY_FOLDER = "The folder that holds {} is read-only. Allow writing to it, then try again."
_CAUSES = {
    "SQLITE_FULL": _FULL,
    "SQLITE_READONLY_DIRECTORY": _READ_ONLY_FOLDER,
    "SQLITE_READONLY_DBMOVED": "{} has just been moved or replaced. Try again.",
    "SQLITE_READONLY": "{} is read-only. Allow writing to it, then try again.",
    "SQLITE_CANTOPEN": "{} cannot be opened. Check that you may read and write it and its folder.",
    "SQLITE_IOERR": "The disk that holds {} refused: it may be full, over quota or unplugged.",
}
_OS_CAUSES = {errno.ENOSPC: _FULL, errno.EROFS: _READ_ONLY_FOLDER}


def _file_error(path: Path, error: BaseException) -> FileError | None:
    if isinstance(error, OSError):
        cause = _OS_CAUSES.get(error.errno or 0, "{} cannot be used: {}.")
        return FileError(cause.format(path.name, error.strerror))
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith("SQLITE_BUSY"):
        return Locked(f"Another program has {path.name} locked. Try again when it has finished.")
    if code.startswith("SQLITE_CORRUPT"):
        return Damaged(path)
    if code == "SQLITE_NOTADB":
        return Foreign(path)
    known = next((cause for start, cause in _CAUSES.items() if code.startswith(start)), None)
    return FileError(known.format(path.name)) if known else None


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of the file into a message. A fault in our own SQL stays an error."""
    try:
        yield
    except (sqlite3.Error, exc.DBAPIError, OSError) as error:
        raise _file_error(path, getattr(error, "orig", error)) or error from None
