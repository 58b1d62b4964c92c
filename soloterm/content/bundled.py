"""Loads the tables of `data/`: a folder for each source, each file with its own credit.

A table is `[tables.NAME]` in any file of a folder, and its id is `FOLDER/NAME`. A row is a string,
or `{roll = "1-2", id = "outcome", text = "…"}`. A row with no `roll` takes the next total.
Its text may hold the forms of `soloterm.rules.tables.templates`, such as `{2d6}`.
A treasure's row also says what `/loot` takes: its worth as `gold`, or an `item` to carry.
An item sells for its `worth`, and a `useful` one is not offered for sale unasked.
In a table that avoids recent rows, `also = ["…"]` lists variants of the text.
"""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from soloterm.content.data_files import DATA, read_data
from soloterm.content.presets import files, preset
from soloterm.rules.errors import Refusal
from soloterm.rules.tables.coverage import first_flaw
from soloterm.rules.tables.model import Row, Table

if TYPE_CHECKING:  # the schema of games is slow to import
    from soloterm.rules.games.schema import GameFile

_ROW_KEYS = {"roll", "id", "text", "gold", "item", "worth", "useful", "also"}


@cache
def sources() -> tuple[str, ...]:
    """The folders of `data/`, and the bundled games, which may have tables too."""
    folders = {path.name for path in DATA.iterdir() if path.is_dir()} - {"presets"}
    return tuple(sorted({*files(), *folders}))


@cache
def _tables_of(source: str) -> dict[str, Table]:
    tables = {}
    if source in files():
        game = preset(source).file
        tables = {f"{source}/{name}": game_table(source, game, name) for name in game.tables}
    for path in sorted((DATA / source).glob("*.toml")):
        data = read_data(f"{source}/{path.name}")
        credit = f"{data['source']['credit']} ({data['source']['terms']})"
        group = path.stem.capitalize() if source == "soloterm" else f"{source} › {path.stem}"
        for name, fields in data.get("tables", {}).items():
            table_id = f"{source}/{name}"
            try:
                if table_id in tables:
                    raise ValueError("is defined twice")
                tables[table_id] = bundled_table(table_id, credit, {"group": group, **fields})
            except (KeyError, TypeError, ValueError, Refusal) as error:
                raise ValueError(f"data/{source}/{path.name}, [tables.{name}]: {error}") from error
    return tables


def bundled_table(table_id: str, credit: str, fields: dict[str, Any]) -> Table:
    """A table from its TOML. Raises ValueError unless it covers each roll of its dice once."""
    rows = _rows(fields["dice"], fields["rows"])
    table = Table(id=table_id, credit=credit, **{**fields, "rows": rows})
    if flaw := first_flaw(table):
        raise ValueError(flaw)
    return table


def game_table(game_id: str, game: "GameFile", name: str) -> Table:
    """One of a game file's tables. Its links to the game's other tables get their full ids."""
    section = game.tables[name]
    rows = [
        row.model_dump(include={"roll", "id", "text"}, exclude_none=True) for row in section.rows
    ]
    for row in rows:
        row["text"] = re.sub(
            r"(\{\s*table[*\d!]*:)\s*(?=[^/|}]+[|}])", rf"\g<1>{game_id}/", row["text"]
        )
    fields = section.model_dump(exclude={"rows"}) | {
        "name": section.name or name.replace("-", " ").capitalize(),
        "group": game.preset.title,
        "rows": rows,
    }
    try:
        return bundled_table(
            f"{game_id}/{name}", f"{game.source.credit} ({game.source.terms})", fields
        )
    except Refusal as refusal:
        raise ValueError(str(refusal).rstrip(".")) from None


def _rows(dice: str, written: list[Any]) -> tuple[Row, ...]:
    rows = []
    following = 11 if dice == "d66" else int(dice.partition("d")[0] or 1)
    for item in written:
        fields = {"text": item} if isinstance(item, str) else item
        if unknown := set(fields) - _ROW_KEYS:
            raise ValueError(f"a row has the unknown key {min(unknown)}")
        low, _, high = str(fields.get("roll", following)).partition("-")
        given: dict[str, Any] = {key: value for key, value in fields.items() if key != "roll"}
        given["also"] = tuple(fields.get("also", ()))
        rows.append(Row(int(low), int(high or low), **given))
        following = int(high or low) + 1
        if dice == "d66" and following % 10 == 7:
            following += 4
    return tuple(rows)


class Bundled:
    """The tables that ship with soloterm. A folder is read when first asked for."""

    def get(self, table_id: str) -> Table | None:
        source = table_id.partition("/")[0]
        return _tables_of(source).get(table_id) if source in sources() else None

    def all(self) -> list[Table]:
        return [table for source in sources() for table in _tables_of(source).values()]
