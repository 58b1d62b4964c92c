"""The `[town]` section of a game file: its goods, its services and its people for hire."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from soloterm.rules.games.basics import Number, Section, SheetKey, number_as_text

Label = Annotated[str, Field(pattern=r'^[^\W\d][^":\[\]]{0,59}$')]
Value = Annotated[str, Field(pattern=r'^[^\s"]{1,40}$'), BeforeValidator(number_as_text)]
SheetValues = Annotated[dict[SheetKey, Value], Field(max_length=12)]
Count = Annotated[int, Field(ge=0, le=1000, strict=True)]
Post = Literal["innkeeper", "trader", "healer"]


def _a_number_is_the_price(given: Any) -> Any:
    return {"price": given} if type(given) is int else given


class Price(Section):
    price: Annotated[int, Field(ge=0, le=1_000_000, strict=True)] = Field(
        description="One lot costs this much, in the game's coin."
    )
    lot: Annotated[Count, Field(ge=1)] = Field(default=1, description="The price buys this many.")

    def of(self, count: int) -> int:
        """What so many cost. Part of a coin is rounded up."""
        return -(-count * self.price // self.lot)


class Good(Price):
    keep: Count = Field(
        default=0, description="/buy supplies brings the party's stock up to this many."
    )
    keep_each: Count = Field(
        default=0, description="/buy supplies buys up to this many for each hero."
    )
    slot: str = Field(
        default="",
        max_length=40,
        description="Of the goods in one slot, only a hero's dearest counts.",
    )
    set: SheetValues = Field(
        default={}, description="Whoever carries it has these values on their sheet."
    )
    change: Annotated[dict[SheetKey, Number], Field(max_length=12)] = Field(
        default={}, description="Carrying it adds these amounts to numbers on the sheet."
    )
    not_with: Annotated[list[Label], Field(max_length=20)] = Field(
        default=[], description="While this is in use, these other goods do nothing."
    )
    not_for: Annotated[list[Label], Field(max_length=20)] = Field(
        default=[], description="Heroes of these classes cannot use it."
    )


class Hireling(Section):
    wage: Count = Field(description="This is paid on hiring, and again after each delve.")
    about: str = Field(default="", max_length=200, description="This says what they will do.")
    also: Annotated[list[Label], Field(max_length=20)] = Field(
        default=[], description="/hire takes these other names for them."
    )
    sheet: SheetValues = Field(default={}, description="They start with these values, as in /hero.")


Priced = BeforeValidator(_a_number_is_the_price)


class TownSection(Section):
    """A key that a game leaves out keeps its value from `data/soloterm/town.toml`."""

    goods: Annotated[dict[Label, Annotated[Good, Priced]], Field(max_length=300)] = Field(
        default={}, description="These are for sale, each with its price."
    )
    usual_goods: bool = Field(
        default=False, description="The usual goods are for sale beside the game's."
    )
    bare: SheetValues = Field(
        default={}, description="A hero who carries nothing has these values."
    )
    bed: Annotated[Price, Priced] = Field(
        Price(price=1), description="One hero's night at the inn costs this."
    )
    healing: Annotated[Price, Priced] = Field(
        Price(price=25), description="The healer asks this for each hero."
    )
    stable: str = Field(
        "in the stable", max_length=80, description="Those who cannot pay for beds sleep here."
    )
    people: dict[Post, Label] = Field(
        default={}, description="The holder of each post has this trade."
    )
    hirelings: Annotated[dict[Label, Hireling], Field(max_length=20)] = Field(
        default={}, description="These kinds of people can be hired."
    )
    xp_per_coin: Count = Field(
        0, description="Each coin brought home is worth this much XP. With 0, none is shared."
    )
    level_gain: SheetValues = Field(
        default={},
        description="A new level writes these values, in place of a roll of the hit die.",
    )

    @model_validator(mode="after")
    def _changes_start_from_a_number(self) -> Self:
        for name, good in self.goods.items():
            if unknown := [other for other in good.not_with if other not in self.goods]:
                raise ValueError(f"{name} has not_with {unknown[0]}, which is not among the goods")
            for key in good.change:
                if not self.bare.get(key, "").lstrip("-").isdecimal():
                    raise ValueError(f"{name} changes {key}, so bare needs a number for {key}")
        return self
