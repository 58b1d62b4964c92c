"""Where this player's campaigns are. It opens none of them, so start-up can ask at once."""

import os
from contextlib import suppress
from pathlib import Path

from soloterm import folders


def _listed() -> list[Path]:
    try:
        lines = (folders.data() / "campaigns.txt").read_bytes().splitlines()
    except OSError:
        return []
    return [Path(os.fsdecode(line)) for line in lines if line]


def remember(path: Path) -> None:
    """Put a campaign on the list. The list is a convenience, so failing to is no error."""
    if path not in _listed():
        with suppress(OSError):
            folders.data().mkdir(parents=True, exist_ok=True)
            with (folders.data() / "campaigns.txt").open("ab") as known:
                known.write(os.fsencode(path) + b"\n")


def paths() -> list[Path]:
    """Those in soloterm's own folder and those opened elsewhere, the last written first."""
    written = {}
    for path in [*_listed(), *(folders.data() / "campaigns").glob("*.solo")]:
        with suppress(OSError, ValueError):
            modified = path.stat().st_mtime_ns
            written[path.resolve()] = modified
    return sorted(written, key=written.__getitem__, reverse=True)
