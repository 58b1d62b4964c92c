"""The `[generators]` of a game file. docs/guides/generators.md explains each key."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from soloterm.rules.games.basics import (
    Formula,
    Id,
    Name,
    Section,
    Words,
    number_as_text,
    short_for,
)

FIELD = r"^[a-z][a-z0-9_-]{0,39}$"
FieldKey = Annotated[str, Field(pattern=FIELD)]
Value = Annotated[str, Field(max_length=1000), BeforeValidator(number_as_text)]
HERO = "hero"
NAME = "name"
MOST_AT_ONCE = 12
_WAYS = ("table", "dice", "formula", "text", "one_of")


class Way(Section):
    """One way to get a value. `{size}` in its dice or its text is the value of that field."""

    table: Words | None = Field(default=None, description="The value is rolled on this table.")
    dice: Formula | None = Field(default=None, description="The value is the total of these dice.")
    formula: Formula | None = Field(default=None, description="This formula gives the value.")
    text: Value | None = Field(
        default=None, description="The value is this text, which is filled in as a table's row is."
    )
    one_of: Annotated[list[Value], Field(min_length=2, max_length=100)] | None = Field(
        default=None, description="One die chooses among these values."
    )

    @property
    def is_given(self) -> bool:
        return any(getattr(self, way) is not None for way in _WAYS)

    @model_validator(mode="after")
    def _has_one_way_at_most(self) -> Self:
        given = [way for way in _WAYS if getattr(self, way) is not None]
        if len(given) > 1:
            raise ValueError(f"it has both {given[0]} and {given[1]}, and can have only one")
        return self


class GuardedWay(Way):
    when: Formula = Field(description="The row is used if this formula holds.")


class Recipe(Way):
    """How one field is made. Its own way is used when no case or row fits."""

    by: FieldKey | None = Field(default=None, description="This field's value chooses the case.")
    cases: dict[Words, Annotated[Way, short_for("text"), BeforeValidator(number_as_text)]] = Field(
        default={}, max_length=100, description="These are the ways for the values of `by`."
    )
    rows: list[GuardedWay] = Field(
        default=[], max_length=50, description="The first row that holds gives the value."
    )
    choices: list[Words] = Field(
        default=[], max_length=100, description="A value that the player gives is one of these."
    )
    words: list[Words] = Field(
        default=[],
        max_length=200,
        description="Typed with no key, one of these or of its table's rows is this field's value.",
    )
    later: bool = Field(default=False, description="The field is rolled only when asked for.")
    to: Literal["field", "sheet", "gear", "list", "purse", "counter", "abilities", "nowhere"] = (
        Field(default="field", description="The value is kept here.")
    )

    def ways(self) -> Iterator[Way]:
        yield from (*self.cases.values(), *self.rows)
        if self.is_given:
            yield self

    @model_validator(mode="after")
    def _gives_a_value(self) -> Self:
        if bool(self.by) != bool(self.cases):
            raise ValueError("by and cases go together")
        if self.cases and self.rows:
            raise ValueError("it has both cases and rows, and can have only one")
        if not (self.is_given or self.cases) or not all(way.is_given for way in self.ways()):
            raise ValueError("it needs a table, dice, a formula, text or one_of")
        return self


class Generator(Section):
    title: str = Field(default="", max_length=60, description="The journal calls it this.")
    about: str = Field(default="", max_length=200, description="This says what it makes.")
    kind: Id | None = Field(
        default=None,
        description="The result is an element of this kind, or a hero. The default is its own id.",
    )
    like: Id | None = Field(
        default=None, description="It starts from the fields of this one of soloterm's generators."
    )
    fields: dict[
        FieldKey, Annotated[Recipe, short_for("text"), BeforeValidator(number_as_text)]
    ] = Field(default={}, max_length=50, description="These are its fields, in the order shown.")
    of: Id | None = Field(default=None, description="It makes a group with this generator.")
    members: list[dict[FieldKey, Value]] = Field(
        default=[], max_length=MOST_AT_ONCE, description="Each member is given these values."
    )
    also: list[Name] = Field(default=[], max_length=10, description="These words ask for it too.")

    @model_validator(mode="after")
    def _is_one_thing_or_a_group(self) -> Self:
        if bool(self.of) != bool(self.members):
            raise ValueError("of and members go together")
        if self.of and (self.fields or self.like or self.kind):
            raise ValueError("a group takes its fields and kind from the generator that of names")
        if not (self.of or self.like or self.fields):
            raise ValueError("it needs fields")
        return self
