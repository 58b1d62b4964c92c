"""The files handed to $EDITOR. Each stays until its text is safe in the campaign."""

import shutil
import sys
from hashlib import sha256
from pathlib import Path
from secrets import token_hex

from sqlmodel import Session

from soloterm import folders


def folder(db: Session) -> Path:
    """Named for the campaign's uid, so that it is found after the campaign has moved."""
    uid = db.connection().exec_driver_sql("SELECT uid FROM identity").scalar()
    return folders.data() / "editing" / _digest(str(uid))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


def write(folder: Path, text: str) -> Path:
    """A new file. Its name tells which text it began as."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / f"{_digest(text)}-{token_hex(3)}.md"
    encoding = "utf-8-sig" if sys.platform == "win32" else "utf-8"  # older Notepads need the mark
    file.write_text(text and f"{text}\n", encoding=encoding)
    return file


def began_as(file: Path, text: str) -> bool:
    return file.name.startswith(_digest(text))


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace").rstrip("\n")


def left_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9a-f]*.md"))


def clear(folder: Path) -> None:
    """Remove the files, and any copies that an editor kept beside them."""
    if folder.exists():
        shutil.rmtree(folder)
