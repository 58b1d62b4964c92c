"""The faults in how a game file's tables lead to each other."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from soloterm.rules.games.checking import Fault, Place
from soloterm.rules.games.schema import CARD, GameFile, Procedure, TableSection
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.templates import links_in, parts_of

MOST_DRAWS = 50
"""How many tables one row can lead to through `then`."""


def check_tables(game: GameFile, bundled: Tables) -> None:
    """Raise a Fault for a table that is missing, or that leads back to itself."""
    for place, names in _references(game):
        for name in names:
            table = name.removeprefix(CARD)
            if table not in game.tables and bundled.get(table) is None:
                raise Fault(place, f"there is no table {table}")
            if name.startswith(CARD) and game.cards is None:
                raise Fault(place, f"{name} needs a [cards] section")
            if name.startswith(CARD):
                _check_dice(game, table, "d13", place)
    if game.cards:
        _check_dice(game, game.cards.suits, "d4", ("cards", "suits"))
    for name, section in game.tables.items():
        _check_rows(name, section)
    _check_loops(game)


def _check_dice(game: GameFile, name: str, dice: str, place: Place) -> None:
    if name in game.tables and game.tables[name].dice.removeprefix("1") != dice:
        raise Fault(place, f"cards read {name}, so its dice must be {dice}")


def _references(game: GameFile) -> Iterator[tuple[Place, list[str]]]:
    procedures: dict[Place, Procedure] = {("oracles", key): o for key, o in game.oracles.items()}
    if game.scene:
        procedures["scene",] = game.scene
        yield ("scene", "first"), game.scene.first
    for key, drawing in (("open", game.open), ("event", game.event)):
        if drawing:
            yield (key, "draw"), drawing.draw
    if game.cards:
        yield ("cards", "suits"), [game.cards.suits]
    for place, procedure in procedures.items():
        for outcome_id, outcome in procedure.outcomes.items():
            yield (*place, "outcomes", outcome_id, "then"), outcome.then
    for name, section in game.tables.items():
        for index, row in enumerate(section.rows):
            yield ("tables", name, "rows", index), [*row.then, *_linked(row.text)]


def _linked(text: str) -> list[str]:
    return [link.target for link in links_in(parts_of(text)) if link.target]


def _check_rows(name: str, section: TableSection) -> None:
    for index, row in enumerate(section.rows):
        place = ("tables", name, "rows", index)
        if (row.pick or row.then or row.event or row.offer) and not row.id:
            raise Fault(place, "a row with pick, then, event or offer needs an id")
        first = section.row(row.id) or row
        if any(getattr(first, key) != getattr(row, key) for key in _FOLLOWING):
            raise Fault(place, f"an earlier row has the id {row.id}, and leads somewhere else")
        fallback = section.row(row.otherwise)
        if row.otherwise and (not row.pick or fallback is None or fallback.pick):
            raise Fault(place, "otherwise goes with pick, and is the id of a row that has no pick")


_FOLLOWING = ("pick", "then", "event", "offer", "otherwise")


def _check_loops(game: GameFile) -> None:
    leads: dict[str, list[str]] = {name: [] for name in game.tables}
    for place, names in _references(game):
        if place[0] == "tables":
            leads[str(place[1])] += [name.removeprefix(CARD) for name in names]
            if game.cards and any(name.startswith(CARD) for name in names):
                leads[str(place[1])].append(game.cards.suits)
    try:
        order = list(TopologicalSorter(leads).static_order())
    except CycleError as error:
        loop = error.args[1][::-1]
        raise Fault(("tables", loop[0]), f"a loop: {' → '.join(loop)}") from None
    draws: dict[str, int] = {}
    for name in order:
        rows = game.tables[name].rows if name in game.tables else []
        further = (sum(draws[each.removeprefix(CARD)] for each in row.then) for row in rows)
        draws[name] = 1 + max(further, default=0)
        if draws[name] > MOST_DRAWS:
            raise Fault(("tables", name), f"one row leads to more than {MOST_DRAWS} draws")
