"""The campaigns that this player has: those in soloterm's own folder, and any opened elsewhere."""

from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from soloterm import folders, known_campaigns
from soloterm.rules.errors import Refusal
from soloterm.store import backups, drafts
from soloterm.store.campaign import Store
from soloterm.store.errors import Damaged
from soloterm.store.models import journal, settings

UNTITLED = "A new campaign"


@dataclass(frozen=True, slots=True)
class RecentCampaign:
    """A row of the list of campaigns. `problem` says why it does not open, if it does not."""

    path: Path
    title: str
    played: str = ""
    scene: str = ""
    rules: str = ""
    problem: str = ""
    damaged: bool = False


def holds(path: Path) -> bool:
    """Whether the file is in soloterm's own folder, where a player would not think to look."""
    return path.parent == (folders.data() / "campaigns").resolve()


def file_stem(title: str) -> str:
    from pathvalidate import sanitize_filename

    return "-".join(sanitize_filename(title, max_len=80).lower().split()).strip(".-") or "campaign"


def free_path(title: str) -> Path:
    """An unused file name for a new campaign in soloterm's own folder.

    A deleted campaign's name is not used again, or the new one's backups would push out its own.
    """
    stem = file_stem(title)
    names = (f"{stem}.solo" if number == 1 else f"{stem}-{number}.solo" for number in count(1))
    paths = (folders.data() / "campaigns" / name for name in names)
    return next(p for p in paths if not (p.exists() or backups.folder_of(p.resolve()).exists()))


def campaigns() -> list[RecentCampaign]:
    """Every known campaign, with the last one played first."""
    found = [summary_of(path) for path in sorted(known_campaigns.paths())]
    return sorted(found, key=lambda campaign: campaign.played, reverse=True)


def summary_of(path: Path) -> RecentCampaign:
    try:
        with closing(Store.peek(path, entries=False)) as store, store.reading() as db:
            scene = journal.last_scene(db)
            heading = scene.heading if scene else "Not begun"
            played = drafts.get(db, "played")
            return RecentCampaign(
                path, settings.title(db), played, heading, settings.setting(db, "rules")
            )
    except Refusal as refusal:
        damaged = isinstance(refusal, Damaged)
        return RecentCampaign(path, path.stem, problem=str(refusal), damaged=damaged)
    except Exception:  # one file with strange values must not keep the others from being listed
        return RecentCampaign(path, path.stem, problem=str(Damaged(path)), damaged=True)
