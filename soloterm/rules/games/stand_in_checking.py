"""The faults in a game file's `[stand_ins]`."""

from soloterm.rules.errors import Refusal
from soloterm.rules.games.checking import Fault
from soloterm.rules.games.schema import GameFile
from soloterm.rules.tables.model import Table, TableIndex, Tables
from soloterm.rules.tables.stand_ins import stand_in
from soloterm.rules.tables.templates import links_in, parts_of
from soloterm.rules.text import shorten


def check_stand_ins(game: GameFile, own: dict[str, Table], bundled: Tables) -> None:
    """Raise a Fault for a stand-in that is missing, does not fit, or leads back to itself."""
    fitted = []
    for table_id, name in game.stand_ins.items():
        place = ("stand_ins", table_id)
        original, theirs = bundled.get(table_id), own.get(name) or bundled.get(name)
        if original is None:
            raise Fault(place, "no bundled table has this id. Give it in full, as soloterm/npc")
        if theirs is None:
            raise Fault(place, f"there is no table {shorten(name)}")
        if name in game.stand_ins:
            raise Fault(place, f"{name} has a stand-in itself, so it cannot be one")
        try:
            fitted.append(stand_in(original, theirs))
        except Refusal as refusal:
            raise Fault(place, str(refusal).rstrip(".")) from None
    in_play = TableIndex([*own.values(), *fitted], bundled)
    for table in fitted:
        if table.id in _reached_from(table, in_play):
            raise Fault(("stand_ins", table.id), f"a loop: its stand-in leads back to {table.id}")


def _reached_from(start: Table, tables: Tables) -> set[str]:
    """The id of each table that rolling `start` may lead to."""
    reached: set[str] = set()
    waiting = [start]
    while waiting:
        for row in waiting.pop().rows:
            for link in links_in(parts_of(row.template or row.text)):
                if link.target not in reached and (table := tables.get(link.target)):
                    reached.add(link.target)
                    waiting.append(table)
    return reached
