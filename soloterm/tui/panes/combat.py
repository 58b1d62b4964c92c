"""The Combat pane."""

from soloterm.game import Game
from soloterm.tui.panes.pane import Pane, Row, advice


class CombatPane(Pane):
    NAME = "combat"
    TABLES = frozenset()

    def load(self, game: Game) -> None:
        self.label("Combat")

    def rows(self, width: int, height: int) -> list[Row]:
        return [advice("`/hero Kaede hp:8` adds a hero.", width)]
