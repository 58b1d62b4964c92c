"""Each campaign's backups, which are kept in soloterm's own folder, and how they are found.

Each place that a campaign is played in has a folder, named after that path, so finding it needs
nothing from the file. A label in the folder lets a moved campaign find its earlier backups.
"""

import hashlib
import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from soloterm import folders
from soloterm.rules.errors import Refusal
from soloterm.store import drafts, files, parts, soundness
from soloterm.store.errors import Damaged, FileError, explained
from soloterm.store.files import Raw, Verify

_LABEL = "campaign.json"
EVERY = timedelta(minutes=30)
AUTOMATIC, MANUAL = "automatic", "manual"
BEFORE_UPGRADE, BEFORE_RESTORE, REPLACED = "before-upgrade", "before-restore", "replaced"
BEFORE_MERGE = "before-merge"
_EACH, _DAILY, _MONTHLY = "%Y%m%d%H%M%S%f", "%Y%m%d", "%Y%m"
_STAMP = "%Y-%m-%dT%H-%M-%S.%fZ"


@dataclass(frozen=True)
class _Label:
    path: str
    uid: str
    inherited: list[str]
    """The backups that were made before the campaign moved, each as `folder/file`."""


def _root() -> Path:
    return folders.data() / "backups"


def _named_after(path: Path) -> Path:
    """The folder of backups for a path. The hash separates campaigns that have the same name."""
    return _root() / f"{path.stem[:40]}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}"


def _as_on_disk(path: Path) -> Path:
    """A path as the disk spells it, for disks on which `Mill` and `mill` are the same name."""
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
    places = {own, _named_after(campaign)}  # earlier releases used the typed spelling
    if not own.exists() and not os.path.lexists(campaign):  # so the disk cannot tell its spelling
        places |= {
            folder
            for folder, label in labels.items()
            if label.path.lower() == str(campaign).lower() and not os.path.lexists(label.path)
        }
    found = _before_move(campaign, labels)
    return found.union(*(_held(folder, labels) for folder in places))


def label(campaign: Path) -> None:
    """Write the label that says which campaign is at this path, and lists its earlier backups."""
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
    """The backups that were made at paths from which this campaign has been moved.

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
    """A file's uid and revision, or ("", 0) if it is gone, unreadable or in format 1."""
    with suppress(FileError, sqlite3.Error, ValueError), closing(files.connect(path, 0.5)) as raw:
        (uid,) = raw.execute("SELECT coalesce(max(uid), '') FROM identity").fetchone()
        return str(uid), drafts.revision(raw)
    return "", 0


KEPT = {AUTOMATIC: {_EACH: 5, _DAILY: 7, _MONTHLY: 12}, BEFORE_MERGE: {_EACH: 3}}
"""How many backups are kept: 5 automatic ones, and one for each of 7 days and 12 months of play.

Backups made for the other reasons are never deleted, since they may be all that is left of a copy.
"""


@dataclass(frozen=True, slots=True, order=True)
class Backup:
    taken: datetime
    reason: str
    path: Path


def backups_of(campaign: Path) -> list[Backup]:
    """A campaign's backups, newest first."""
    found = []
    for path in files_of(campaign):
        stamp, _, reason = path.stem.partition("_")
        with suppress(ValueError):  # a file that the player put there
            found.append(Backup(datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), reason, path))
    return sorted(found, reverse=True)


def campaigns() -> list[Path]:
    """Every path at which a campaign has been backed up, whether or not it is still there."""
    labels = _labels()
    return sorted({Path(each.path) for folder, each in labels.items() if _held(folder, labels)})


def _new_path(campaign: Path, reason: str) -> Path:
    return folder_of(campaign) / f"{datetime.now(UTC):{_STAMP}}_{reason}.solo"


def _inspect(path: Path) -> None:
    """Check a file's pages, text and types. `archive.check.verify` also checks what values mean."""
    with closing(files.connect(path)) as raw:
        soundness.inspect(raw, path)


def take(
    raw: Raw, campaign: Path, reason: str, to: Path | None = None, verify: Verify = _inspect
) -> Path:
    """Copy what a connection holds to the campaign's backups, or `to` a new file.

    A damaged copy is refused, unless it is the last of something that is being replaced.
    """
    path = to or _new_path(campaign, reason)
    files.refuse_taken(path)
    with explained(campaign):
        drafts.revision(raw)  # so that a lock is blamed on the campaign, and not on the copy
    try:
        is_the_last = reason in (BEFORE_RESTORE, REPLACED)
        files.write_copy(raw, path, verify=None if is_the_last else verify, like=campaign)
    except Damaged as damage:
        raise Damaged(campaign, damage.how) from None
    except FileError as error:
        raise FileError(f"No backup could be made in {path.parent}. {error}") from None
    label(campaign)
    if reason in KEPT:
        _rotate(campaign, reason, sound=path)
    return path


def of_the_file(campaign: Path, reason: str) -> Path:
    """Back up what a campaign's file holds, without the changes of an unfinished transaction."""
    with closing(files.connect(campaign)) as raw:
        return take(raw, campaign, reason)


def _revision(path: Path, verify: Verify | None = None) -> int | None:
    """A file's revision, or None if the file does not open or is damaged."""
    with suppress(FileError, sqlite3.Error):
        if verify:
            verify(path)
        with closing(files.connect(path)) as raw, explained(path):
            return drafts.revision(raw)
    return None


def automatic(
    campaign: Path, after: timedelta = timedelta(), verify: Verify = _inspect
) -> Path | None:
    """Back up a campaign that has changed, if its last backup is at least `after` old."""
    label(campaign)
    parts.delete_abandoned(campaign.parent)
    if not is_due(campaign, after):
        return None
    with closing(files.connect(campaign)) as raw, explained(campaign):
        return take(raw, campaign, AUTOMATIC, verify=verify)


def is_due(campaign: Path, after: timedelta = timedelta()) -> bool:
    """Whether a campaign has changed since its last backup, which is at least `after` old."""
    latest = next((b for b in backups_of(campaign) if b.reason != BEFORE_RESTORE), None)
    if latest and timedelta() <= datetime.now(UTC) - latest.taken < after:
        return False
    with closing(files.connect(campaign)) as raw, explained(campaign):
        return drafts.revision(raw) != (_revision(latest.path) if latest else 0)


def _rotate(campaign: Path, reason: str, sound: Path) -> None:
    """Delete the backups made for this reason that `KEPT` no longer has room for.

    The one just found `sound` stays, even if a wrong clock makes it look the oldest.
    """
    alike = [
        b for b in backups_of(campaign) if b.reason == reason and b.path.parent == sound.parent
    ]
    kept = set()
    for period, count in KEPT[reason].items():
        last = {f"{backup.taken.astimezone():{period}}": backup for backup in reversed(alike)}
        kept.update(sorted(last.values())[-count:])
    for backup in set(alike) - kept:
        if backup.path != sound:
            with suppress(OSError):  # Windows refuses while a program has it open
                backup.path.unlink()


def sound_backups(campaign: Path, verify: Verify = _inspect) -> Iterator[Backup]:
    """The undamaged backups, newest first. Each is checked again, since backups get damaged too."""
    for backup in backups_of(campaign):
        if backup.reason != BEFORE_RESTORE and _revision(backup.path, verify) is not None:
            yield backup


def to_restore(campaign: Path, verify: Verify = _inspect) -> Backup:
    """The newest undamaged backup that differs from the campaign, or else the newest of all."""
    now = _revision(campaign, verify)
    same = None
    for backup in sound_backups(campaign, verify):
        if _revision(backup.path) != now:
            return backup
        same = same or backup
    if same is None:
        raise Refusal(
            f"There is no sound backup of {campaign}. Name one with --from FILE, "
            "or save what can still be read with: soloterm rescue FILE"
        )
    return same


def restore(campaign: Path, backup: Path) -> Path | None:
    """Put a backup in the campaign's place, and return where the replaced file is kept."""
    with closing(files.connect(backup)) as raw:
        soundness.inspect(raw, backup)
        label(campaign)
        kept = _set_aside(campaign) if campaign.exists() else None
        files.write_copy(raw, campaign, replace=True, like=kept or backup)
    return kept


def _set_aside(campaign: Path) -> Path:
    with suppress(FileError, sqlite3.Error), closing(files.connect(campaign)) as raw:
        return take(raw, campaign, BEFORE_RESTORE)
    kept = _new_path(campaign, BEFORE_RESTORE)  # a file that does not open is copied as it is
    with explained(campaign):
        try:
            kept.parent.mkdir(parents=True, exist_ok=True)
            parts.create(kept, like=campaign)
            shutil.copyfile(campaign, kept)
            parts.flush(kept)
            parts.flush_folder(kept.parent)
        except OSError:  # a failing disk may be unable to read a file, yet can rename it
            return campaign.rename(campaign.with_name(f"{campaign.name}.{kept.stem}"))
    return kept
