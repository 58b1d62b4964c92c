"""Which backups are a campaign's, though it be moved, copied, spelt otherwise, damaged or gone.

Each place that a campaign is played in has a folder, named after that path, so finding it needs
nothing from the file. A label in the folder lets a moved campaign find its earlier backups.
"""

import hashlib
import json
import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from soloterm import folders
from soloterm.store import drafts, files, parts
from soloterm.store.errors import FileError

_LABEL = "campaign.json"


@dataclass(frozen=True)
class _Label:
    path: str
    uid: str
    inherited: list[str]
    """The backups from before a move, each as `folder/file`."""


def _root() -> Path:
    return folders.data() / "backups"


def _named_after(path: Path) -> Path:
    """The name tells a player which campaign it is, and the hash tells namesakes apart."""
    return _root() / f"{path.stem[:40]}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}"


def _as_on_disk(path: Path) -> Path:
    """One spelling for each file, on a disk that takes `Mill` and `mill` for the same name."""
    if path.parent == path:
        return path
    folder = _as_on_disk(path.parent)
    with suppress(OSError, ValueError):
        alike = (each for each in folder.iterdir() if each.name.lower() == path.name.lower())
        return min(each for each in alike if each.samefile(path))
    return folder / path.name


def folder_of(campaign: Path) -> Path:
    """Where a campaign's next backup goes."""
    return _named_after(_as_on_disk(campaign))


def files_of(campaign: Path) -> set[Path]:
    """Every file that may be a backup of the campaign."""
    own, labels = folder_of(campaign), _labels()
    places = {own, _named_after(campaign)}  # earlier releases went by the spelling typed
    if not own.exists() and not os.path.lexists(campaign):  # so the disk cannot tell its spelling
        places |= {
            folder
            for folder, label in labels.items()
            if label.path.lower() == str(campaign).lower() and not os.path.lexists(label.path)
        }
    found = _before_move(campaign, labels)
    return found.union(*(_held(folder, labels) for folder in places))


def label(campaign: Path) -> None:
    """Note which campaign is in this place, and which backups it has brought along."""
    folder, labels = folder_of(campaign), _labels()
    uid, _ = _uid_and_revision(campaign)
    earlier = sorted(path for path in files_of(campaign) if path.parent != folder)
    new = _Label(str(_as_on_disk(campaign)), uid, [f"{p.parent.name}/{p.name}" for p in earlier])
    if uid and new != labels.get(folder):
        with suppress(OSError):  # the backups are still found by path
            folder.mkdir(parents=True, exist_ok=True)
            part = parts.beside(folder / _LABEL)
            part.write_text(json.dumps(asdict(new)), encoding="utf-8")
            part.replace(folder / _LABEL)


def _labels() -> dict[Path, _Label]:
    labels = {}
    for path in _root().glob(f"*/{_LABEL}"):
        with suppress(OSError, ValueError, TypeError):
            labels[path.parent] = _Label(**json.loads(path.read_bytes()))
    return labels


def _held(folder: Path, labels: dict[Path, _Label]) -> set[Path]:
    inherited = [_root() / name for name in labels[folder].inherited] if folder in labels else []
    return {*folder.glob("*.solo"), *filter(Path.exists, inherited)}


def _before_move(campaign: Path, labels: dict[Path, _Label]) -> set[Path]:
    """The backups made in places that this campaign has left.

    A copy is not a move: its original is still in place, or the two have both been played.
    """
    own = folder_of(campaign)
    vacated = [folder for folder, label in labels.items() if not os.path.lexists(label.path)]
    if own in labels:  # only a move back counts, from a place that it had moved to from here
        vacated = [f for f in vacated if any(p.parent == own for p in _held(f, labels))]
    uid, revision = _uid_and_revision(campaign) if vacated else ("", 0)
    found: set[Path] = set()
    for folder in vacated:
        if labels[folder].uid == uid:
            held = _held(folder, labels)
            found |= {path for path in held if _uid_and_revision(path)[1] <= revision}
    return found


def _uid_and_revision(path: Path) -> tuple[str, int]:
    """Blank for a file that is gone, unreadable or in format 1, which had no uid."""
    with suppress(FileError, sqlite3.Error, ValueError), closing(files.connect(path, 0.5)) as raw:
        (uid,) = raw.execute("SELECT coalesce(max(uid), '') FROM identity").fetchone()
        return str(uid), drafts.revision(raw)
    return "", 0
