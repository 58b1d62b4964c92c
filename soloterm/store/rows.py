"""What every row of a campaign shares, and the JSON that some of their columns hold."""

from functools import cache
from secrets import token_urlsafe
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter
from sqlmodel import Field, SQLModel

T = TypeVar("T")


def new_uid() -> str:
    return token_urlsafe(9)


class Row(SQLModel):
    """`id` numbers a row within one file, and is used again after an undo.

    `uid` is the row's own for good, and the same in every copy of the campaign. A column refers to
    a row by a foreign key. JSON, and anything outside the file, refers to it by its uid.
    """

    id: int = Field(default=None, primary_key=True)
    uid: str = Field(default_factory=new_uid, unique=True, index=True)


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def to_json(value: object) -> str:
    """A dataclass as a column holds it: without the fields that have their default."""
    shape: type = type(value)
    return _adapter(shape).dump_json(value, exclude_defaults=True).decode()


def from_json(shape: type[T], text: str) -> T:
    """Raises ValueError for an unknown field, which the next save would otherwise drop."""
    value: T = _adapter(cast(type, shape)).validate_json(text, extra="forbid")
    return value
