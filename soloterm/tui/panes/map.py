"""The Map pane."""

from soloterm.game import Game
from soloterm.tui.panes.pane import Pane, Row, advice


class MapPane(Pane):
    NAME = "map"
    TABLES = frozenset()

    def load(self, game: Game) -> None:
        self.label("Map")

    def wanted_height(self, width: int) -> int:
        return 0

    def rows(self, width: int, height: int) -> list[Row]:
        return [advice("`/dungeon The Old Mine` enters a dungeon.", width)]
