"""The tables that a campaign can roll on: the player's own, their library's, and ours."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from soloterm.content.bundled import Bundled
from soloterm.content.presets import presets
from soloterm.rules import text
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.names import either, name_key, nearest
from soloterm.rules.settings import DEFAULT_PRESET
from soloterm.rules.tables.coverage import stand_in
from soloterm.rules.tables.model import Table
from soloterm.store import library
from soloterm.store.campaign import Db
from soloterm.store.models import settings
from soloterm.store.models import tables as stored
from soloterm.store.models.features_in_use import features_in_use

fold = lru_cache(maxsize=16_384)(text.fold)
"""Names are searched on every keystroke."""

REPLACED: Hook[Callable[[Db], dict[str, str]]] = Hook("commands")
"""By a table's id, the table or the collection that a later book has in its place."""


class TableCatalogue:
    """Looks tables up for one line. What it has read does not follow later changes."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self._read: dict[str, Table | None] = {}

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        """The id of the player's table, by the id of the bundled one whose place it takes."""
        return stored.stand_ins(self._db)

    @cached_property
    def game_stand_ins(self) -> dict[str, str]:
        """The same for the campaign's game. A player's stand-in wins over these."""
        return settings.preset(self._db).stand_ins

    @cached_property
    def own(self) -> list[Table]:
        """The player's tables, without their rows."""
        headings = stored.headings(self._db)
        return list(map(self._marked, headings)) if headings and self.replaced else headings

    @cached_property
    def replaced(self) -> dict[str, str]:
        found = REPLACED.of(features_in_use(self._db))
        return {old: new for replaced in found for old, new in replaced(self._db).items()}

    def _marked(self, table: Table) -> Table:
        successor = self.replaced.get(table.id) if table.book else None
        return replace(table, replaced_by=successor) if successor else table

    @cached_property
    def has_several_books(self) -> bool:
        return len({table.book for table in self.own} - {""}) > 1

    @cached_property
    def in_library(self) -> list[Table]:
        """Those of the library that the campaign has nothing in place of, without their rows."""
        held = library.held(stored.OwnTable).values()
        taken = {each for t in self.own for each in (t.id, name_key(t.full_name))} if held else ()
        tables = (Table(row.key, row.name, row.dice, (), group=row.section) for row in held)
        return [t for t in tables if t.id not in taken and name_key(t.full_name) not in taken]

    @cached_property
    def bundled(self) -> list[Table]:
        """The bundled tables, generators first and their parts last."""
        return sorted(Bundled().all(), key=_rank)

    @cached_property
    def of_other_games(self) -> set[str]:
        """The ids of the bundled tables that belong to a game not in play. A folder is a game's."""
        in_use = {feature.name for feature in features_in_use(self._db)}
        in_use |= {game.id for game in settings.presets_in_play(self._db)}
        others = presets().keys() - {DEFAULT_PRESET, *in_use}
        return {table.id for table in self.bundled if table.id.partition("/")[0] in others}

    @cached_property
    def _keys(self) -> dict[str, str]:
        kept = [(row.key, row.aliases) for row in library.held(stored.OwnTable).values()]
        return stored.by_alias(kept) | stored.keys_by_alias(self._db)

    def get(self, table_id: str) -> Table | None:
        """The table with this id, or that a link calls so. A stand-in comes as the bundled one."""
        if table_id not in self._read:
            self._read[table_id] = self._find(table_id)
        return self._read[table_id]

    def _find(self, table_id: str) -> Table | None:
        if bundled := Bundled().get(table_id):
            mine = self.get(self.stand_ins[table_id]) if table_id in self.stand_ins else None
            return stand_in(bundled, mine) if mine else self._in_this_game(bundled)
        key = self._keys.get(name_key(table_id))
        own = key and (
            stored.keyed(self._db, key) or library.borrow(self._db, stored.OwnTable, key)
        )
        if own:
            return self._marked(own.as_table())
        named = [] if "/" in table_id else _foremost(_called(table_id, self.bundled))
        return self.get(named[0].id) if len(named) == 1 else None

    def _in_this_game(self, bundled: Table) -> Table:
        """The game's stand-in for a bundled table, under the name that the player asks for."""
        table_id = self.game_stand_ins.get(bundled.id)
        theirs = self.get(table_id) if table_id else None
        if theirs is None:
            return bundled
        fitted = stand_in(bundled, theirs)
        return replace(fitted, name=bundled.name, group=bundled.group, part=bundled.part)

    def choose(self, typed: str) -> Table:
        """The table that a player means by `typed`, as this campaign rolls it."""
        table = self.get(self.meant(typed, [*self.own, *self.in_library, *self.bundled]).id)
        assert table is not None
        return table

    def has_one_called(self, typed: str) -> bool:
        """Whether all these are whole words in the name and the group of some table."""
        words, every = set(_words(typed)), (*self.own, *self.in_library, *self.bundled)
        return bool(words) and any(words <= set(_words(table.full_name)) for table in every)

    def meant(self, typed: str, among: Sequence[Table], what: str = "table") -> Table:
        """The one with this id or name, or else the one whose name and group fit the words best."""
        linked = self._keys.get(name_key(typed)) or self._keys.get(name_key(f"^{typed}"))
        words = _words(typed)
        tests: list[Callable[[Table], bool]] = [
            lambda table: table.id == typed,
            lambda table: name_key(table.name) == name_key(typed),
            lambda table: name_key(table.full_name) == name_key(typed),
            lambda table: table.id == linked,
            lambda table: "›" in typed and name_key(table.name_with_book) == name_key(typed),
            lambda table: _words(table.name) == words,
            lambda table: fold(table.name).startswith(f" {' '.join(words)}"),
            lambda table: _fits(words, table.name),
            lambda table: _fits(words, table.full_name),
            lambda table: _words(table.name_with_book) == words,
            lambda table: _fits(words, table.name_with_book),
        ]
        # The player's own table wins over one of ours whose name merely starts the same way.
        own = [table for table in among if _rank(table) == 0 and not table.book]
        rounds = [(test, among) for test in tests[: 6 if words else 5]]
        if words:
            rounds += [(test, own) for test in tests[6:8]] + [(test, among) for test in tests[6:]]
        for test, tables in rounds:
            found = _foremost(list(filter(test, tables)))
            if len(found) > 1:
                shortest = min(found, key=lambda table: len(table.name))
                if all(t is shortest or t.name.startswith(f"{shortest.name} ") for t in found):
                    return shortest
                names = either([self.addresses[table.id] for table in found], 4, 70)
                raise Refusal(
                    f"“{text.shorten(typed)}” could be {names}. Add a word, or press Tab."
                )
            if found:
                return found[0]
        raise Refusal(f"No {what} is called “{text.shorten(typed)}”. {self._hint(typed, among)}")

    def _hint(self, typed: str, among: Sequence[Table]) -> str:
        names = [table.name for table in among]
        if near := nearest(typed[:60], names, 70, fold):
            return f"Did you mean {self.addresses[among[names.index(near)].id]}?"
        return "/table alone lists them."

    @cached_property
    def addresses(self) -> dict[str, str]:
        """By id, the shortest of a table's names, or else its id, that means only that table."""
        everything = [*self.own, *self.in_library, *self.bundled]
        by_name: dict[str, list[Table]] = defaultdict(list)
        for table in everything:
            by_name[name_key(table.name)].append(table)
        winners = {best[0].id for best in map(_foremost, by_name.values()) if len(best) == 1}
        full_names = Counter(name_key(table.full_name) for table in everything)
        with_books = Counter(name_key(table.name_with_book) for table in everything if table.book)

        def address(table: Table) -> str:
            if table.id in winners:
                return table.name
            full = name_key(table.full_name)
            if full_names[full] == 1 and full not in by_name:
                return table.full_name
            is_alone = with_books[name_key(table.name_with_book)] == 1
            return table.name_with_book if is_alone else table.id

        return {table.id: address(table) for table in everything}


def _rank(table: Table) -> int:
    """The player's own, their replaced ones, generators, the rules' tables, generators' parts."""
    if not table.rows:  # as `TableCatalogue.own` lists them
        return 1 if table.replaced_by else 0
    return 4 if table.part else 2 if table.group == "Generators" else 3


def _foremost(tables: list[Table]) -> list[Table]:
    best = min(map(_rank, tables), default=0)
    return [table for table in tables if _rank(table) == best]


def _called(name: str, among: Sequence[Table]) -> list[Table]:
    key = name_key(name)
    return [table for table in among if name_key(table.name) == key]


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", fold(name))


def _fits(words: list[str], name: str) -> bool:
    """Whether each word starts a word of the name. Scripts without spaces match anywhere."""
    folded = fold(name)
    return all((f" {word}" if word.isascii() else word) in folded for word in words)
