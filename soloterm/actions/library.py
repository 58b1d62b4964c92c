"""The tables that a campaign can roll on."""

from soloterm.content.bundled import Bundled
from soloterm.rules.tables.model import Table
from soloterm.store.campaign import Db


class Library:
    """The bundled tables."""

    def __init__(self, db: Db) -> None:
        self._db = db

    def get(self, table_id: str) -> Table | None:
        return Bundled().get(table_id)

    def choose(self, typed: str) -> Table:
        """The table that a player means by `typed`."""
        from soloterm.rules.names import choose

        return self.get(typed) or choose(typed, Bundled().all(), lambda table: table.name, "table")
