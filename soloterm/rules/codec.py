"""Dataclasses as the JSON that a campaign file holds."""

import json
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def to_json(value: object, leave_out: set[str] | None = None) -> str:
    """Without the fields that have their default, or that are kept elsewhere (`leave_out`)."""
    shape: type = type(value)
    return _adapter(shape).dump_json(value, exclude=leave_out, exclude_defaults=True).decode()


def from_json(shape: type[T], text: str, **kept_elsewhere: object) -> T:
    """Raises ValueError for an unknown field, which the next save would otherwise drop."""
    adapter = _adapter(cast(type, shape))
    if kept_elsewhere:
        return cast(T, adapter.validate_python(json.loads(text) | kept_elsewhere, extra="forbid"))
    return cast(T, adapter.validate_json(text, extra="forbid"))
