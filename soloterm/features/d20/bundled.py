"""The monsters, spells and items that ship with soloterm, in `data/d20/`.

`monsters.toml` holds `[[monsters]]` with the fields of a `Monster`, and so on for each kind.
"""

from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

from soloterm.content.data_files import DATA, read_data
from soloterm.features.d20.shapes import Item, Monster, Passage, Spell
from soloterm.rules.names import name_key

Thing = Monster | Spell | Item | Passage
T = TypeVar("T", Monster, Spell, Item, Passage)


def every(kind: type[T]) -> dict[str, T]:
    """The bundled things of one kind, by the `name_key` of their names."""
    return cast(dict[str, T], _read(cast(Any, kind)))


@cache
def _read(kind: Any) -> dict[str, Any]:
    plural = f"{kind.__name__.lower()}s"
    if not (DATA / "d20" / f"{plural}.toml").exists():
        return {}
    data, adapter = read_data(f"d20/{plural}.toml"), TypeAdapter(kind)
    credit = f"{data['source']['credit']} ({data['source']['terms']})"
    return {
        name_key(fields["name"]): adapter.validate_python(
            {"credit": credit, **fields}, extra="forbid"
        )
        for fields in data[plural]
    }
