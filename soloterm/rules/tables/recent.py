"""The rows of our word tables that a campaign has seen lately."""

from collections.abc import Callable
from functools import cached_property

from soloterm.rules.tables.model import Row, Table

Seen = dict[str, list[int]]
"""By table id, the totals of the rows seen, oldest first."""


class RecentRows:
    """A row is recent until five sixths of its table have come up after it.

    `load` is called only if a line rolls on such a table.
    """

    def __init__(self, load: Callable[[], Seen] = dict) -> None:
        self._load = load
        self.changed = False

    @cached_property
    def seen(self) -> Seen:
        return self._load()

    def others(self, table: Table) -> list[Row]:
        """The rows that are not recent."""
        recent = self.seen.get(table.id, [])
        return [row for row in table.rows if row.min not in recent]

    def note(self, table: Table, total: int) -> None:
        earlier = [each for each in self.seen.get(table.id, []) if each != total]
        self.seen[table.id] = [*earlier, total][-(len(table.rows) * 5 // 6) :]
        self.changed = True
