"""The parts of a Datasworn file that play reads, under the file's own keys."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from soloterm.features.ironsworn.rules.book_text import modern_id

Id = Annotated[str, AfterValidator(modern_id)]
Ids = Annotated[tuple[Id, ...], BeforeValidator(lambda ids: [ids] if isinstance(ids, str) else ids)]
RollType = Literal["action_roll", "no_roll", "progress_roll", "special_track"]
Method = Literal[
    "player_choice", "highest", "lowest", "all", "progress_roll", "strong_hit", "weak_hit", "miss"
]


class Part(BaseModel):
    """Any object in the file. A key whose value is null counts as missing."""

    model_config = ConfigDict(defer_build=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None}


class Author(Part):
    name: str


class Source(Part):
    title: str = ""
    authors: tuple[Author, ...] = ()
    license: str = ""
    page: int | None = None

    @property
    def work(self) -> str:
        """`Title, by Author`."""
        by = ", ".join(author.name for author in self.authors)
        return ", by ".join(filter(None, [self.title, by]))

    @property
    def credit(self) -> str:
        return f"{self.work} ({self.license})" if self.license else self.work


class Item(Part):
    """Anything that has an id. `group` is the name of the collection that holds it."""

    id: Id = Field(alias="_id")
    name: str = Field(min_length=1)
    group: str = ""
    source: Source = Field(alias="_source", default_factory=Source)
    replaces: Ids = ()


def _table_ids(given: Any) -> Any:
    """The ids of the tables. Schema 0.0.10 lists ids, and later versions hold whole tables."""
    if not isinstance(given, dict | list | tuple):
        return given
    tables = given.values() if isinstance(given, dict) else given
    return [table.get("_id") if isinstance(table, dict) else table for table in tables]


TableIds = Annotated[tuple[str, ...], BeforeValidator(_table_ids)]


class Span(Part):
    """A row's faces. 0.0.10 has them on the row, and later versions under `roll`."""

    min: int | None = None
    max: int | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_roll(cls, given: Any) -> Any:
        has_roll = isinstance(given, dict) and isinstance(given.get("roll"), dict)
        return given | given["roll"] if has_roll else given

    def holds(self, total: int) -> bool:
        return self.min is not None and self.max is not None and self.min <= total <= self.max


class RollOption(Part):
    """What can be added to a roll. `using` says which other key counts, or is a special track."""

    using: str
    stat: str = ""
    condition_meter: str = ""
    control: str = ""
    option: str = ""
    assets: Ids = ()
    label: str = ""
    value: int = 0


class Condition(Part):
    text: str = ""
    method: Method | None = None
    roll_options: tuple[RollOption, ...] = ()


class Trigger(Part):
    text: str = ""
    conditions: tuple[Condition, ...] = ()


class Outcome(Part):
    text: str


class Tracks(Part):
    category: str


class Move(Item):
    roll_type: RollType
    text: str = ""
    trigger: Trigger = Field(default_factory=Trigger)
    outcomes: dict[str, Outcome] = {}
    """By `strong_hit`, `weak_hit` and `miss`."""
    oracles: TableIds = ()
    tracks: Tracks | None = None
    allow_momentum_burn: bool | None = None


class Enhancement(Part):
    """How an ability affects moves. With no `enhances`, it affects all of its `roll_type`."""

    enhances: Ids = ()
    roll_type: RollType | None = None
    trigger: Trigger = Field(default_factory=Trigger)


class Control(Part):
    """An option or a control of an asset: a name to fill in, a meter, a box to tick."""

    field_type: str
    label: str = ""
    value: int | bool | str | None = None
    min: int = 0
    max: int | None = None
    is_impact: bool = False
    disables_asset: bool = False
    controls: dict[str, "Control"] = {}
    choices: dict[str, "Choice"] = {}
    moves: dict[str, Ids] = {}
    """The moves by which a meter `suffer`s and `recover`s."""


class Attachments(Part):
    """The cards that can be fitted to another, as modules are to a ship."""

    assets: Ids = ()


class AssetChange(Part):
    """What an ability or a choice changes about its own card."""

    attachments: Attachments | None = None
    controls: dict[str, Control] = {}
    count_as_impact: bool | None = None


class Choice(RollOption):
    using: str = ""
    enhance_asset: AssetChange | None = None
    enhance_moves: tuple[Enhancement, ...] = ()
    choices: dict[str, "Choice"] = {}
    """A choice may be a group of further ones."""


class Ability(Part):
    name: str = ""
    text: str
    enabled: bool = False
    moves: dict[str, Move] = {}
    oracles: TableIds = ()
    options: dict[str, Control] = {}
    controls: dict[str, Control] = {}
    enhance_moves: tuple[Enhancement, ...] = ()
    enhance_asset: AssetChange | None = None


class Asset(Item):
    category: str = ""
    requirement: str = ""
    shared: bool = False
    attachments: Attachments | None = None
    count_as_impact: bool = False
    options: dict[str, Control] = {}
    controls: dict[str, Control] = {}
    abilities: tuple[Ability, ...]


class TextRow(Span):
    text: str


class OldSubtable(Part):
    """0.0.10 gives a truth's table no id, so it is not among the campaign's tables."""

    dice: str = "1d100"
    rows: tuple[TextRow, ...] = ()


class TruthOption(Span):
    summary: str = ""
    description: str
    quest_starter: str = ""
    oracles: TableIds = ()
    table: OldSubtable | None = None


class Truth(Item):
    dice: str = "1d100"
    your_character: str = ""
    options: tuple[TruthOption, ...] = Field(min_length=1)


class Npc(Item):
    rank: int = Field(ge=1, le=5)
    nature: str = ""
    summary: str = ""
    description: str = ""
    features: tuple[str, ...] = ()
    drives: tuple[str, ...] = ()
    tactics: tuple[str, ...] = ()
    quest_starter: str = ""
    variants: dict[str, "Npc"] = {}


class Rarity(Item):
    asset: Id
    xp_cost: int = 3
    description: str = ""


class SiteCard(Item):
    """A theme or a domain of a Delve site."""

    summary: str = ""
    description: str = ""
    features: tuple[TextRow, ...] = ()
    dangers: tuple[TextRow, ...] = ()
    name_oracle: str = ""
    """The id of a domain's table of words for its places."""


class Denizen(Span):
    npc: Id = ""
    name: str = ""
    frequency: str = ""


class Site(Item):
    rank: int = Field(ge=1, le=5)
    theme: Id
    domain: Id
    description: str = ""
    denizens: tuple[Denizen, ...] = ()


class Described(Part):
    label: str = ""
    description: str = ""


class ConditionMeter(Described):
    min: int = 0
    max: int = 5
    value: int = 5
    shared: bool = False


class Impact(Described):
    shared: bool = False
    prevents_recovery: tuple[str, ...] = ()


class ImpactGroup(Described):
    contents: dict[str, Impact] = {}


class Rules(Part):
    stats: dict[str, Described] = {}
    condition_meters: dict[str, ConditionMeter] = {}
    impacts: dict[str, ImpactGroup] = {}
    special_tracks: dict[str, Described] = {}
