"""Finding and reading the files of `data/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the data inside the package; a checkout keeps it beside the package.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


@cache
def read_data(name: str) -> dict[str, Any]:
    """One data file, such as `yoma/bestiary.toml`."""
    return tomllib.loads((DATA / name).read_text(encoding="utf-8"))
