"""What one game changes in the core's questions, table rolls, encounters and help."""

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer, Reply
from soloterm.rules.answer import Answer
from soloterm.rules.features import Hook
from soloterm.rules.tables.model import Table
from soloterm.rules.tables.rolling import Drawn


class GameRules:
    """This base class changes nothing. A feature adds a subclass to `GAME_RULES`."""

    def __init__(self, play: Play) -> None:
        self.play = play

    def after_choosing_rules(self, book: str) -> None:
        """The campaign has just changed its game. `book` is the only one that it may bring in."""

    def oracle_for(self, oracle_id: str) -> str:
        """The oracle that answers when the player asks this one."""
        return oracle_id

    def open_tables(self, using: str) -> list[str]:
        """The ids of the tables that answer an open question with this `using:`, if any."""
        return []

    def offers_after_open(self, question: str, tables: list[str]) -> list[Offer]:
        """What to offer once these tables have answered an open question."""
        return []

    def roll_instead_of(self, table: Table) -> Reply | None:
        """Play something else in the place of a plain roll on this table."""
        return None

    def further_dice(self, table: Table) -> str:
        """What the preview of a roll on this table says after the table's own dice."""
        return ""

    def after_table_roll(self, table: Table, drawn: Drawn) -> Drawn:
        return drawn

    def own_foe(self) -> tuple[Answer, list[Offer]] | None:
        """A foe that /encounter meets in the place of a table's row, and the offers about it."""
        return None

    @property
    def foes_need(self) -> str:
        """The option that /foe needs, such as `rank:`, if foes do not come from the bestiary."""
        return ""


GAME_RULES: Hook[type[GameRules]] = Hook("commands")


def game_rules(play: Play) -> GameRules:
    return next(iter(GAME_RULES.of(play.features)), GameRules)(play)
