"""The `[rest]` section of a game file, which says what a rest heals."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.formulas import BUILT_IN, Formulas, names_read
from soloterm.rules.games.basics import Formula, Section

KindOfRest = Literal["short", "long", "bed"]


def _reads_only_health(formula: str) -> str:
    names_read(formula, ("lost", "max_hp", "level"), BUILT_IN)
    return formula


Healing = Annotated[Formula, AfterValidator(_reads_only_health)]


class RestSection(Section):
    short: Healing = Field(
        default="(lost + 1) // 2",
        description="A short rest heals this much. A formula can read lost, max_hp and level.",
    )
    long: Healing = Field(default="lost", description="A night's rest heals this much.")
    bed: Healing = Field(default="lost", description="A night in a town's bed heals this much.")

    def heals(self, kind: KindOfRest, sheet: Sheet) -> int:
        """The HP that one such rest gives back to this hero."""
        level = sheet.number("level", 1)
        names = {"lost": sheet.lost, "max_hp": sheet.max_hp or 0, "level": level}
        try:
            amount = Formulas(BUILT_IN).value(getattr(self, kind), names)
        except ValueError as error:
            raise Refusal(f"This game's rule for a rest fails: {error}.") from None
        return max(0, min(amount, sheet.lost))
