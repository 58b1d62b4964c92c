"""The faults in a game file that its shape does not show: in its rolls, tables and stand-ins."""

import keyword
import re
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from itertools import product

from soloterm.rules.dice.enumeration import exact_odds
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.formulas import BUILT_IN, names_read, size
from soloterm.rules.games.basics import CARD, Effects
from soloterm.rules.games.procedures import Roller, functions_of
from soloterm.rules.games.schema import GameFile, Procedure, Rule, TableSection
from soloterm.rules.tables.coverage import stand_in
from soloterm.rules.tables.model import Table, TableIndex, Tables
from soloterm.rules.tables.templates import links_in, parts_of
from soloterm.rules.text import shorten

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""
MOST_WAYS = 10_000
"""How many ways one question's dice can fall. The preview counts them all."""
MOST_WORK = 4_000_000
"""For a whole file: each roll tried, times the parts of its procedure's formulas."""
_WORK_OF_A_ROLL = 20
MOST_DRAWS = 50
"""How many tables one row can lead to through `then`."""
_FOLLOWING = ("pick", "then", "event", "offer", "otherwise", "change", "condition", "draw")


class Fault(ValueError):
    """What is wrong with a game file, and where."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(cause)
        self.place = place


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Give any ValueError or Refusal this place."""
    try:
        yield
    except (ValueError, Refusal) as error:
        raise Fault(place, str(error).rstrip(".")) from None


def check_procedures(game: GameFile) -> None:
    """Raise a Fault unless every roll has a row, and every row and outcome has a roll."""
    taken = {"odds", *BUILT_IN}
    for section, names in (("counters", game.counters), ("lookups", game.lookups)):
        for name in names:
            claim(name, taken, (section, name))
    trial = _Trial(game)
    for oracle_id, oracle in game.oracles.items():
        if "even" not in oracle.odds:
            raise Fault(("oracles", oracle_id, "odds"), "it needs even, which a plain ? asks at")
        trial.run(("oracles", oracle_id), oracle, set(oracle.odds.values()), set(taken))
    if game.scene:
        trial.run(("scene",), game.scene, {0}, set(taken))
    for index, answer in enumerate(game.scene_end.answers if game.scene_end else ()):
        if answer.counter not in game.counters:
            raise Fault(("scene_end", "answers", index), f"there is no counter {answer.counter}")


def claim(name: str, taken: set[str], place: Place) -> None:
    """Add a name to those that are taken, or raise a Fault if it is among them."""
    if name in taken or keyword.iskeyword(name):
        raise Fault(place, f"the name {name} is taken")
    taken.add(name)


def _rules(place: Place, procedure: Procedure) -> Iterator[tuple[Place, Rule]]:
    for key, rules in (("rows", procedure.rows), ("flags", procedure.flags)):
        for index, rule in enumerate(rules):
            yield (*place, key, index), rule


def _formulas(
    game: GameFile, place: Place, procedure: Procedure, taken: set[str]
) -> Iterator[tuple[Place, str | None, list[str]]]:
    """Each formula in the order worked out, with the names that it may read."""
    known = ["odds", *game.counters]
    for name, die in procedure.dice.items():
        claim(name, taken, (*place, "dice", name))
        yield (*place, "dice", name, "when"), die.when, known
        yield (*place, "dice", name, "keep"), die.keep, known
        known.append(name)
    for name, formula in procedure.let.items():
        claim(name, taken, (*place, "let", name))
        yield (*place, "let", name), formula, known
        known.append(name)
    for where, rule in _rules(place, procedure):
        yield (*where, "when"), rule.when, known
        for name, formula in rule.set.items():
            if name not in game.counters:
                raise Fault((*where, "set", name), f"there is no counter {name}")
            yield (*where, "set", name), formula, known


def _check_outcomes(place: Place, procedure: Procedure) -> None:
    answers = {row.outcome for row in procedure.rows}
    for where, rule in _rules(place, procedure):
        if rule.outcome is None and "rows" in where[-2:]:
            raise Fault(where, "a row needs an outcome")
        if rule.outcome and rule.outcome not in procedure.outcomes:
            raise Fault(where, f"{rule.outcome} is not among the outcomes")
        if "flags" in where[-2:] and rule.outcome in answers:
            raise Fault(where, f"{rule.outcome} is a row's outcome, so it cannot be a flag too")
    raised = {flag.outcome for flag in procedure.flags}
    for outcome_id, outcome in procedure.outcomes.items():
        where = (*place, "outcomes", outcome_id)
        if outcome_id not in answers | raised:
            raise Fault(where, "it cannot be reached: no row or flag gives it")
        if outcome.yes and outcome_id in raised:
            raise Fault(where, "a flag cannot count as a yes")
        _check_amounts(where, outcome)


def _check_amounts(place: Place, effects: Effects) -> None:
    for name, amount in effects.worked_out.items():
        if not re.fullmatch(r"[-+]?[0-9]{1,6}", amount):
            cause = "give a whole number or dice, such as -1 or -d6. Only a check can use a formula"
            raise Fault((*place, "change", name), cause)


class _Trial:
    """Tries procedures at all their odds and counters, within one file's limit of work."""

    def __init__(self, game: GameFile) -> None:
        self._game = game
        self._work = 0

    def run(self, place: Place, procedure: Procedure, leans: set[int], taken: set[str]) -> None:
        game, cost = self._game, _WORK_OF_A_ROLL
        read: set[str] = set()
        for where, formula, known in _formulas(game, place, procedure, taken):
            if formula:
                with at(*where):
                    read |= names_read(formula, known, functions_of(game))
                cost += size(formula)
        _check_outcomes(place, procedure)
        values = [
            range(counter.min, counter.max + 1) if name in read else [counter.start]
            for name, counter in game.counters.items()
        ]
        roller = Roller(game, procedure, "")
        used: set[int] = set()
        with at(*place, "rows"):
            for lean, *counts in product(sorted(leans), *values):
                used |= self._used(
                    roller, lean, dict(zip(game.counters, counts, strict=True)), cost
                )
        for where, rule in _rules(place, procedure):
            if id(rule) not in used:
                what = rule.outcome or "it"
                raise Fault(where, f"{what} cannot be reached here: no roll comes to this test")

    def _used(self, roller: Roller, lean: int, counters: dict[str, int], cost: int) -> set[int]:
        """The identities of the rows and flags that some fall of the dice uses."""
        used: set[int] = set()
        work_before = self._work

        def once(dice: Dice) -> None:
            self._work += cost
            if self._work - work_before > MOST_WAYS * cost:
                raise ValueError(f"its dice can fall in more than {MOST_WAYS:,} ways")
            if self._work > MOST_WORK:
                raise ValueError("there are too many rolls to check: narrow a counter's bounds")
            used.update(map(id, roller.traced(lean, dice, dict(counters))[1]))

        exact_odds(once)
        return used


def check_tables(game: GameFile, bundled: Tables) -> None:
    """Raise a Fault for a table that is missing, or that leads back to itself."""
    for place, names in _references(game):
        for name in names:
            table = name.removeprefix(CARD)
            if table not in game.tables and bundled.get(table) is None:
                raise Fault(place, f"there is no table {table}")
            if name.startswith(CARD) and place[-1] == "draw" and len(place) > 2:
                raise Fault(place, "an offer rolls a table by its dice, so leave out card:")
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
    for key, drawing in (("open", game.open), ("event", game.event), ("reaction", game.reaction)):
        if drawing:
            yield (key, "draw"), drawing.draw
    if game.cards:
        yield ("cards", "suits"), [game.cards.suits]
    for place, procedure in procedures.items():
        for outcome_id, outcome in procedure.outcomes.items():
            yield (*place, "outcomes", outcome_id, "then"), outcome.then
            yield (*place, "outcomes", outcome_id, "draw"), outcome.draw
    for key, check in game.checks.items():
        for outcome_id, result in check.outcomes.items():
            yield ("checks", key, "outcomes", outcome_id, "draw"), result.draw
    for name, section in game.tables.items():
        for index, row in enumerate(section.rows):
            yield ("tables", name, "rows", index), [*row.then, *_linked(row.text)]
            yield ("tables", name, "rows", index, "draw"), row.draw


def _linked(text: str) -> list[str]:
    return [link.target for link in links_in(parts_of(text)) if link.target]


def _check_rows(name: str, section: TableSection) -> None:
    for index, row in enumerate(section.rows):
        place = ("tables", name, "rows", index)
        if (row.pick or row.then or row.event or row.offer) and not row.id:
            raise Fault(place, "a row with pick, then, event or offer needs an id")
        if (row.change or row.condition or row.draw) and not row.id:
            raise Fault(place, "a row with change, condition or draw needs an id")
        _check_amounts(place, row)
        first = section.row(row.id) or row
        if any(getattr(first, key) != getattr(row, key) for key in _FOLLOWING):
            raise Fault(place, f"an earlier row has the id {row.id}, and leads somewhere else")
        fallback = section.row(row.otherwise)
        if row.otherwise and (not row.pick or fallback is None or fallback.pick):
            raise Fault(place, "otherwise goes with pick, and is the id of a row that has no pick")


def _check_loops(game: GameFile) -> None:
    leads: dict[str, list[str]] = {name: [] for name in game.tables}
    for place, names in _references(game):
        if place[0] == "tables" and place[-1] != "draw":  # each of those waits for the player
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
        with at(*place):
            fitted.append(stand_in(original, theirs))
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
