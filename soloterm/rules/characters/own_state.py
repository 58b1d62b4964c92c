"""What a set of rules keeps for itself on a sheet, a combatant or a fight."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic_core import core_schema

from soloterm.rules.codec import from_json, to_json

T = TypeVar("T")


class OwnState(dict[Any, Any]):
    """`state[Luck]` is the one `Luck` kept here, which starts from its defaults.

    A kind is a dataclass whose fields all have defaults. Campaign files hold it under its class
    name, so never rename one. A stored kind stays as plain values until it is first asked for.
    """

    if TYPE_CHECKING:

        def __getitem__(self, kind: type[T]) -> T: ...

    def __missing__(self, kind: type[T]) -> T:
        stored = self.get(kind.__name__)
        self[kind] = value = kind() if stored is None else from_json(kind, json.dumps(stored))
        self.pop(kind.__name__, None)
        return value

    def as_stored(self) -> dict[str, Any]:
        """Plain values by class name, without the kinds that hold only their defaults."""
        plain = {}
        for kind, value in self.items():
            if isinstance(kind, str):
                plain[kind] = value
            else:
                plain[kind.__name__] = json.loads(to_json(value))
        return {name: plain[name] for name in sorted(plain) if plain[name]}

    def check(self, kinds: Iterable[type]) -> None:
        """Read all that is stored now. Raises `ValueError` for what none of `kinds` can hold."""
        known = {kind.__name__: kind for kind in kinds}
        for name, stored in self.as_stored().items():
            if name not in known:
                raise ValueError(f"no rules keep a {name}")
            from_json(known[name], json.dumps(stored))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OwnState) and self.as_stored() == other.as_stored()

    def __ne__(self, other: object) -> bool:
        return not self == other

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        return core_schema.no_info_after_validator_function(
            cls,
            handler(dict[str, dict[str, Any]]),
            serialization=core_schema.plain_serializer_function_ser_schema(cls.as_stored),
        )
