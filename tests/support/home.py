"""A stand-in for the player's home, for the tests and the scripts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from soloterm import folders


def environment(home: Path | str) -> dict[str, str]:
    """The variables that move soloterm's folders, and `~`, to `home` on any system."""
    return dict.fromkeys([folders.OVERRIDE, "HOME", "USERPROFILE"], str(home))


@contextmanager
def temporary_home() -> Iterator[Path]:
    """For this process, and for those that it starts."""
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as home,
        patch.dict(os.environ, environment(home)),
    ):
        yield Path(home)
