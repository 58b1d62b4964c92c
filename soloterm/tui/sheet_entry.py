"""A row of an open sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rich.text import Text

from soloterm.tui.keys import Key
from soloterm.tui.styled_text import line


@dataclass(frozen=True, slots=True)
class Entry:
    """One row. `key` is a stat or an item, and is empty in a list that holds nothing.

    A game's own row is `drawn`: it brings its `label`, `value` and `keys` with it.
    """

    kind: Literal["health", "stat", "listed", "gear", "technique", "drawn"]
    heading: str
    key: str = ""
    label: Text = field(default_factory=line, compare=False)
    value: Text = field(default_factory=line, compare=False)
    keys: Mapping[str, Key] = field(default_factory=dict, compare=False)
