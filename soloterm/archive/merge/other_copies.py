"""Other copies of a campaign: whether one can be merged, and which are waiting to be."""

from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from soloterm.rules.errors import Refusal
from soloterm.store import backups, drafts
from soloterm.store.campaign import Db, Store, needs_upgrade
from soloterm.store.models.identity import identity
from soloterm.store.plain_rows import raw_of

_MOST_LOOKED_AT = 20


def refuse_unrelated(db: Db, other: Db, path: Path, other_path: Path) -> None:
    ours, theirs = identity(db), identity(other)
    if ours.uid == theirs.uid:
        return
    if ours.first_format == theirs.first_format == 1:
        raise Refusal(
            f"{other_path.name} is either another campaign, or a copy that parted from {path.name} "
            "under soloterm 0.1, which kept no record of what changed where. Nothing is merged. "
            "Export both as Markdown to compare them."
        )
    raise Refusal(
        f"{other_path.name} is another campaign, and not a copy of {path.name}. Only copies of one "
        "campaign can be merged."
    )


def holds_all_of(db: Db, other: Db) -> bool:
    """Whether the other copy is an earlier state of this campaign, or has been merged into it."""
    return drafts.has_been_at(raw_of(db), drafts.revision(raw_of(other)))


def copies_beside(path: Path) -> list[Path]:
    """Files named as a sync client names a conflicted copy: the campaign's name, and more."""
    stem = path.stem.casefold()
    with suppress(OSError):
        named = (each for each in path.parent.iterdir() if each.name.casefold().startswith(stem))
        found = [each for each in named if each != path and each.suffix == path.suffix]
        return sorted(found)[:_MOST_LOOKED_AT]
    return []


def copies_set_aside(path: Path, within: timedelta = timedelta.max) -> list[Path]:
    """What this campaign's windows held when something replaced its file, newest first."""
    kept = (each for each in backups.backups_of(path) if each.reason == backups.REPLACED)
    now = datetime.now(UTC)
    return [each.path for each in kept if now - each.taken <= within][:_MOST_LOOKED_AT]


def is_unmerged(db: Db, other_path: Path) -> bool:
    """Whether the file is a copy of this campaign with something new in it."""
    with suppress(Refusal):
        if not needs_upgrade(other_path):
            with closing(Store.peek(other_path)) as store, store.reading() as other:
                return identity(other).uid == identity(db).uid and not holds_all_of(db, other)
    return False
