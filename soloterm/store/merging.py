"""How the rows of each table behave when two copies of a campaign are merged.

The defaults suit most tables. Rows are matched by uid, or else by their unique column. Each column
merges on its own, but `name` goes with `key`, and `position` orders rows and never conflicts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Values = dict[str, Any]
"""One row, by column."""


@dataclass(frozen=True)
class Merging:
    same_if: tuple[str, ...] | None = None
    """Rows made on both sides become one if these columns agree. With `()` there is only one."""
    part_of: str = ""
    """The foreign key of the row that this one belongs to. The two merge as a whole, or not."""
    together: tuple[str, ...] = ()
    """Columns that make sense only with each other."""
    by_key: tuple[str, ...] = ()
    """JSON objects whose inner lists and keys merge on their own. Plain values go together."""
    quiet: tuple[str, ...] = ()
    """Columns not worth telling the player of, when both sides have changed them."""
    quiet_row: Callable[[Values], bool] = lambda row: False
    """The same, for a whole row."""
    scene_numbers: tuple[str, ...] = ()
    """Columns that name a scene without a foreign key. They are quiet too."""
    lets_go: tuple[str, ...] = ()
    """Foreign keys that are emptied, and do not bring a row back, if either side deleted it."""
    numbered: str = ""
    """A column that each copy counts for itself. New rows take the next free numbers."""
    comes_back: bool = True
    """Whether a row that was deleted here returns if the other side has changed it."""
    words: Callable[[Values], str] | None = None
    """A row in words, for the list of what both sides changed."""
