"""Each campaign's backups, which live in soloterm's own folder and not beside it."""

import hashlib
import os
import shutil
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from soloterm import folders
from soloterm.rules.errors import Refusal
from soloterm.store import drafts, files
from soloterm.store.errors import Damaged, FileError, explained
from soloterm.store.files import Raw

EVERY = timedelta(minutes=30)
KEPT = {"%Y%m%d%H%M%S%f": 5, "%Y%m%d": 7, "%Y%m": 12}
"""Of the automatic backups: the last 5, and the last of each of 7 days and 12 months of play."""

AUTOMATIC, MANUAL = "automatic", "manual"
BEFORE_UPGRADE, BEFORE_RESTORE, REPLACED = "before-upgrade", "before-restore", "replaced"
BEFORE_MERGE = "before-merge"
_STAMP = "%Y-%m-%dT%H-%M-%S.%fZ"


@dataclass(frozen=True, slots=True, order=True)
class Backup:
    taken: datetime
    reason: str
    path: Path


def folder_of(campaign: Path) -> Path:
    """The name tells a player which campaign it is, and the hash tells namesakes apart."""
    digest = hashlib.sha256(os.fsencode(campaign)).hexdigest()[:8]
    return folders.data() / "backups" / f"{campaign.stem[:40]}-{digest}"


def backups_of(campaign: Path) -> list[Backup]:
    """Newest first."""
    found = []
    for path in folder_of(campaign).glob("*.solo"):
        stamp, _, reason = path.stem.partition("_")
        with suppress(ValueError):  # a file that the player put there
            found.append(Backup(datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), reason, path))
    return sorted(found, reverse=True)


def _new_path(campaign: Path, reason: str) -> Path:
    return folder_of(campaign) / f"{datetime.now(UTC):{_STAMP}}_{reason}.solo"


def take(raw: Raw, campaign: Path, reason: str, to: Path | None = None) -> Path:
    """Copy what a connection holds to the campaign's backups, or `to` a new file."""
    path = to or _new_path(campaign, reason)
    files.refuse_taken(path)
    with explained(campaign):
        drafts.revision(raw)  # so that a lock is blamed on the campaign, and not on the copy
    try:
        files.write_copy(raw, path)
    except FileError as error:
        raise FileError(f"No backup could be made in {path.parent}. {error}") from None
    return path


def of_the_file(campaign: Path, reason: str) -> Path:
    """Back up a campaign as its file holds it, which leaves out a transaction under way."""
    with closing(files.connect(campaign)) as raw:
        return take(raw, campaign, reason)


def _revision(path: Path, inspected: bool = False) -> int | None:
    """None for a file that does not open, or is found damaged."""
    with suppress(FileError), closing(files.connect(path)) as raw, explained(path):
        if inspected:
            files.inspect(raw, path)
        return drafts.revision(raw)
    return None


def automatic(campaign: Path, after: timedelta = timedelta()) -> None:
    """Back up a campaign that has changed, if its last backup is at least `after` old."""
    latest = next(iter(backups_of(campaign)), None)
    if latest and timedelta() <= datetime.now(UTC) - latest.taken < after:
        return
    with closing(files.connect(campaign)) as raw, explained(campaign):
        if drafts.revision(raw) == (_revision(latest.path) if latest else 0):
            return
        copy = take(raw, campaign, AUTOMATIC)
        if _revision(copy, inspected=True) is None:  # it must not push a sound one out
            copy.unlink()
            raise Damaged(campaign, "is damaged")
        _rotate(campaign)


def _rotate(campaign: Path) -> None:
    automatic = [backup for backup in backups_of(campaign) if backup.reason == AUTOMATIC]
    kept = set()
    for period, count in KEPT.items():
        last = {f"{backup.taken.astimezone():{period}}": backup for backup in reversed(automatic)}
        kept.update(sorted(last.values())[-count:])
    for backup in set(automatic) - kept:
        backup.path.unlink(missing_ok=True)
    for abandoned in folder_of(campaign).glob(".soloterm-*.part"):
        if time.time() - abandoned.stat().st_mtime > EVERY.total_seconds():
            abandoned.unlink(missing_ok=True)


def to_restore(campaign: Path) -> Backup:
    """The newest sound backup that would change anything, or else the newest sound one."""
    now = _revision(campaign, inspected=True)
    same = None
    for backup in backups_of(campaign):
        if backup.reason != BEFORE_RESTORE and (was := _revision(backup.path, True)) is not None:
            if was != now:
                return backup
            same = same or backup
    if same is None:
        raise Refusal(f"There is no sound backup of {campaign}. Name one with --from FILE.")
    return same


def restore(campaign: Path, backup: Path) -> Path | None:
    """Put a backup in the campaign's place. Returns where what it replaced is kept."""
    with closing(files.connect(backup)) as raw:
        files.inspect(raw, backup)
        kept = _set_aside(campaign) if campaign.exists() else None
        files.write_copy(raw, campaign, replace=True)
    return kept


def _set_aside(campaign: Path) -> Path:
    with suppress(FileError), closing(files.connect(campaign)) as raw:
        return take(raw, campaign, BEFORE_RESTORE)
    kept = _new_path(campaign, BEFORE_RESTORE)  # what does not open is kept byte for byte
    with explained(kept):
        kept.parent.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(campaign, kept)
