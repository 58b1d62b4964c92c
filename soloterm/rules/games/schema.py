"""The shape of a game file. Each key is explained from docs/reference/game-file.md."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from soloterm.rules.characters.layout import SheetLayout
from soloterm.rules.features import choices_for
from soloterm.rules.games.basics import (
    DIE,
    Draws,
    FollowUp,
    Formula,
    Id,
    Name,
    Number,
    Section,
    Words,
    number_as_text,
    short_for,
)
from soloterm.rules.games.check_schema import AmendmentSection, CheckSection, with_likes_filled
from soloterm.rules.games.deck_schema import DeckSection
from soloterm.rules.games.fight_schema import FightsSection, FoeSection
from soloterm.rules.games.generator_schema import Generator
from soloterm.rules.games.rest_schema import RestSection
from soloterm.rules.games.town_schema import TownSection


class Source(Section):
    credit: Words = Field(description="This names the game and its authors.")
    terms: Words = Field(description="These are the terms on which the file may be shared.")


# What /encounter can roll: a family of the bestiary that a feature adds, an area's encounter, or
# an area's encounter with a creature.
if TYPE_CHECKING:
    Encounter = str
else:
    Encounter = Literal[(*choices_for("encounter"), "areas", "bestiary")]


class Heading(Section):
    title: Words = Field(description="An export gives the rules this name.")
    summary: Words = Field(description="Lists of games describe it in these words.")
    choice: str = Field(
        "", max_length=80, description="/begin calls the game this, in place of its title."
    )
    kind: Literal["game", "oracle", "both"] = Field(
        default="game", description="An oracle can be played with any game."
    )
    order: Number = Field(default=100, description="A lower number stands earlier in lists.")
    encounter: Encounter = Field(default="areas", description="/encounter rolls this.")
    coin: Name = Field(default="gold", description="Loot is counted in this.")
    coins_per_pip: Annotated[Number, Field(ge=0)] = Field(
        default=40, description="Each pip of a loot roll is worth this many coins."
    )
    objectives: bool = Field(
        default=False, description="Every scene is offered a roll for its objective."
    )
    beginning: str = Field(
        "", max_length=1000, description="/begin shows this in place of the ready openings."
    )
    help: str = Field("", max_length=6000, description="/help rules shows this page.")


class Counter(Section):
    start: Number = Field(default=0, description="The counter starts at this value.")
    min: Number = Field(default=0, description="The counter goes no lower than this.")
    max: Number = Field(description="The counter goes no higher than this.")

    @model_validator(mode="after")
    def _starts_within_bounds(self) -> Self:
        if not self.min <= self.start <= self.max:
            raise ValueError(f"start must be from {self.min} to {self.max}")
        return self

    def held(self, value: int) -> int:
        """The nearest value within the bounds."""
        return max(self.min, min(value, self.max))


class Lookup(Section):
    first: Number = Field(default=1, description="The first value has this place.")
    values: Annotated[list[Number], Field(min_length=1, max_length=200)] = Field(
        description="These are the values in order. A place past either end gives that end."
    )

    def at(self, place: int) -> int:
        """The value at a place. Beyond either end, the value at that end."""
        return self.values[max(0, min(place - self.first, len(self.values) - 1))]


class Die(Section):
    die: Annotated[str, Field(pattern=DIE)] = Field(description="This die is rolled, such as d6.")
    purpose: str = Field(
        "", alias="for", max_length=60, description="Manual dice ask for the die with these words."
    )
    when: Formula | None = Field(
        default=None, description="The die is rolled only if this holds, and otherwise counts as 0."
    )
    keep: Formula | None = Field(
        default=None,
        description="This many more are rolled, and the highest is kept, or below 0 the lowest.",
    )


class Rule(Section):
    """One of a procedure's rows or flags."""

    when: Formula | None = Field(
        default=None, description="The rule applies if this formula holds."
    )
    outcome: Id | None = Field(default=None, description="The rule gives this outcome.")
    set: dict[Name, Formula] = Field(
        default={}, description="The rule gives each of these counters a new value."
    )


class OutcomeSection(FollowUp):
    words: Words = Field(description="The answer reads like this.")
    yes: bool = Field(default=False, description="The outcome counts as a yes.")
    note: str = Field("", max_length=1000, description="This is shown under the answer.")


class Procedure(Section):
    """Dice, and the rows that read them."""

    dice: Annotated[dict[Name, Annotated[Die, short_for("die")]], Field(max_length=8)] = Field(
        description="These named dice are rolled in order."
    )
    let: Annotated[dict[Name, Formula], Field(max_length=20)] = Field(
        default={}, description="These named formulas are worked out in order."
    )
    rows: Annotated[list[Rule], Field(min_length=1, max_length=50)] = Field(
        description="The first row that holds is the answer."
    )
    flags: Annotated[list[Rule], Field(max_length=20)] = Field(
        default=[], description="Each flag that holds adds its outcome."
    )
    outcomes: dict[Id, Annotated[OutcomeSection, short_for("words")]] = Field(
        description="These are the outcomes by id, best first."
    )


class OracleSection(Procedure):
    source: str = Field("", max_length=100, description="This says where the oracle comes from.")
    help: Words = Field(description="/help oracles explains the oracle in these words.")
    odds: Annotated[dict[Id, Number], Field(max_length=15)] = Field(
        default={"even": 0},
        description="Formulas read the number of the odds that were asked at as `odds`.",
    )
    order: Number = Field(default=100, description="A lower number stands earlier in lists.")


class SceneTest(Procedure):
    first: Draws = Field(default=[], description="These tables are drawn before the test.")


class SceneAnswer(Section):
    label: Words = Field(description="The answer is offered in these words.")
    counter: Name = Field(description="The answer changes this counter.")
    by: Number = Field(description="The counter changes by this much.")


class SceneEnd(Section):
    question: Words = Field(description="This is asked as a scene ends.")
    answers: Annotated[list[SceneAnswer], Field(min_length=1, max_length=4)] = Field(
        description="Each of these answers is one key away."
    )


class Drawing(Section):
    draw: Annotated[Draws, Field(min_length=1)] = Field(
        description="Each of these tables is rolled in turn."
    )


class Cards(Section):
    suits: Words = Field(description="This d4 table reads clubs, diamonds, spades and hearts.")
    jokers: Annotated[int, Field(ge=0, le=2)] = Field(
        default=0, description="The deck has this many jokers."
    )


class TableRow(FollowUp):
    text: Words = Field(description="The row reads like this.")
    roll: (
        Annotated[str, Field(pattern=r"^\d{1,4}(-\d{1,4})?$"), BeforeValidator(number_as_text)]
        | None
    ) = Field(default=None, description="The row comes up on these totals, such as 1-5.")
    id: Id | None = Field(default=None, description="This id joins the answer's outcomes.")
    otherwise: Id | None = Field(
        default=None, description="The row with this id is used if there is nobody to pick."
    )


class TableSection(Section):
    name: Words | None = Field(default=None, description="Lists call the table this.")
    dice: Annotated[str, Field(pattern=r"^[1-9]?d[1-9][0-9]{0,3}$")] = Field(
        description="The table is rolled with these dice, such as 2d6."
    )
    about: str = Field("", max_length=1000, description="This says what the table is for.")
    ours: bool = Field(
        default=False, description="The game's source names this table, but does not give it."
    )
    part: bool = Field(
        default=False, description="The table is only a part of others, so lists leave it out."
    )
    rows: Annotated[
        list[Annotated[TableRow, short_for("text")]], Field(min_length=1, max_length=1000)
    ] = Field(description="These are the rows in order.")

    def row(self, row_id: str | None) -> TableRow | None:
        return next((row for row in self.rows if row_id and row.id == row_id), None)


class GameFile(Section):
    source: Source = Field(description="This gives the credit and the terms.")
    preset: Heading = Field(description="This says how the game is named and listed.")
    settings: dict[str, Any] = Field(
        default={}, description="Choosing the game makes these settings."
    )
    counters: Annotated[dict[Name, Counter], Field(max_length=10)] = Field(
        default={}, description="The oracles and the scene test share these numbers."
    )
    lookups: Annotated[dict[Name, Lookup], Field(max_length=20)] = Field(
        default={}, description="Formulas can call each of these lists by name."
    )
    oracles: Annotated[dict[Id, OracleSection], Field(max_length=10)] = Field(
        default={}, description="These answer yes/no questions."
    )
    open: Drawing | None = Field(default=None, description="This answers open questions.")
    event: Drawing | None = Field(default=None, description="This makes a random event.")
    reaction: Drawing | None = Field(default=None, description="This answers /react.")
    cards: Cards | None = Field(
        default=None, description="This is the deck for draws that start with card:."
    )
    scene: SceneTest | None = Field(default=None, description="This is rolled as a scene opens.")
    scene_end: SceneEnd | None = Field(
        default=None, description="This question is asked as a scene ends."
    )
    tables: Annotated[dict[Id, TableSection], Field(max_length=100)] = Field(
        default={}, description="These are the game's own tables."
    )
    stand_ins: Annotated[dict[str, Words], Field(max_length=100)] = Field(
        default={}, description="Each of these bundled tables gives way to the table named for it."
    )
    macros: Annotated[dict[Id, Words], Field(max_length=100)] = Field(
        default={}, description="These lines of play are added when the game is chosen."
    )
    checks: Annotated[dict[Id, CheckSection], BeforeValidator(with_likes_filled)] = Field(
        {}, max_length=30, description="These are the rolls that /check makes. F8 starts the first."
    )
    amendments: dict[Id, AmendmentSection] = Field(
        {}, max_length=20, description="These are the ways in which /amend can change a check."
    )
    decks: dict[Id, DeckSection] = Field(
        {}, max_length=10, description="These are the game's own decks, for /draw."
    )
    fights: FightsSection | None = Field(None, description="These are the rules of its fights.")
    foes: dict[Id, FoeSection] = Field(
        {}, max_length=500, description="These are the foes that /foe and /encounter bring in."
    )
    rest: RestSection = Field(
        default_factory=RestSection, description="This says how much /rest heals."
    )
    generators: dict[Id, Generator] = Field(
        {}, max_length=30, description="These are the things that /generate rolls and keeps."
    )
    town: TownSection | None = Field(
        default=None, description="These are the goods, services and hirelings of its towns."
    )
    sheet: SheetLayout | None = Field(
        default=None, description="This says what is on a hero's sheet, and how a new hero starts."
    )

    def starts(self) -> dict[str, int]:
        """Each counter, and the value that it starts at."""
        return {name: counter.start for name, counter in self.counters.items()}
