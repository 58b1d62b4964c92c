"""What a campaign can be set to, and what a preset is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from soloterm.rules.features import Setting, choices_for, features
from soloterm.rules.fights.state import GAME
from soloterm.rules.fights.systems import system_names

if TYPE_CHECKING:
    from soloterm.rules.characters.layout import SheetLayout
    from soloterm.rules.fights.system import FightSystem
    from soloterm.rules.games.schema import GameFile
    from soloterm.rules.oracles import Oracle
    from soloterm.rules.tables.decks import Deck

DEFAULT_PRESET = "one-page"
OWN_ORACLE = "own"
ORACLE_SETTINGS = ("oracle", "open", "altered", "weights")
"""The settings that an oracle's preset decides when it is played with another game."""


SETTINGS = {
    "rules": Setting("the game, or an oracle to play it with", (DEFAULT_PRESET,)),
    "oracle-rules": Setting(
        "whose oracle, scene tests and events the game is played with", (OWN_ORACLE,)
    ),
    "oracle": Setting("the yes/no oracle", ("one-page",)),
    "open": Setting("what answers an open question", ("cards", "prompts")),
    "reaction": Setting("the reaction procedure", ("one-page", "ladder")),
    "altered": Setting("roll for an altered scene as each one starts", ("on", "off")),
    "weights": Setting("random picks favour the threads and elements that matter", ("off", "on")),
    "fights": Setting("the fight rules", system_names()),
    "tactics": Setting("how foes decide", ("style", "one-page", "script")),
    "dungeons": Setting(
        "the generator for a new dungeon", ("areas", "areas-1.6", *choices_for("dungeons"))
    ),
    "shared-turns": Setting("foes of one name share a turn", ("off", "on")),
    **{key: setting for feature in features() for key, setting in feature.settings.items()},
    "dice": Setting("manual asks for your real dice instead of rolling", ("auto", "manual")),
    "journal": Setting("a scene's entries in the order played, or by field", ("played", "fields")),
}


def values_of(key: str, games: Mapping[str, "Preset"], oracles: Iterable[str]) -> list[str]:
    """The values that a setting can take, given the games and the oracles on offer."""
    if key == "oracle-rules":
        return [OWN_ORACLE, *(each.id for each in games.values() if each.kind != "game")]
    return list({"rules": games, "oracle": oracles}.get(key, SETTINGS[key].values))


@dataclass(frozen=True, eq=False)
class Preset:
    """A game file. What the first frame does not need is loaded when first asked for."""

    id: str
    credit: str
    title: str
    """The ruleset's name in an export."""
    summary: str
    settings: dict[str, str]
    data: dict[str, Any]
    """The whole file, as TOML gives it."""
    choice: str = ""
    """What /begin calls it, in words that a newcomer knows. Without one, it uses the title."""
    kind: Literal["game", "oracle", "both"] = "game"
    """A game has the fights, sheets and dungeons. An oracle can be played with any game."""
    order: int = 100
    """Its place in lists, lowest first."""
    encounter: str = "areas"
    """What /encounter rolls."""
    coin: str = "gold"
    """What loot is counted in, and the name of the counter that holds it."""
    coins_per_pip: int = 40
    objectives: bool = False
    """Whether every scene is offered a roll for its objective."""
    beginning: str = ""
    """How a game with a start of its own begins. /begin shows it, and offers no opening."""
    help: str = ""
    """The page that /help rules shows."""

    @staticmethod
    def of(preset_id: str, data: dict[str, Any]) -> "Preset":
        credit = f"{data['source']['credit']} ({data['source']['terms']})"
        own = {key: GAME for key in ("reaction", "fights") if key in data}
        settings = own | data.get("settings", {})
        heading = ({"encounter": "bestiary"} if "foes" in data else {}) | data["preset"]
        return Preset(id=preset_id, credit=credit, settings=settings, data=data, **heading)

    @cached_property
    def file(self) -> "GameFile":
        from soloterm.rules.games.schema import GameFile

        return GameFile.model_validate(self.data)

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        """The full id of the game's table, by the id of the bundled one whose place it takes."""
        declared: dict[str, str] = self.data.get("stand_ins", {})
        return {
            place: name if "/" in name else f"{self.id}/{name}" for place, name in declared.items()
        }

    @cached_property
    def oracles(self) -> list["Oracle"]:
        from soloterm.rules.games.procedures import oracles_of

        return oracles_of(self.id, self.file)

    @cached_property
    def decks(self) -> dict[str, "Deck"]:
        """The game's own decks, by id."""
        sections = self.file.decks if "decks" in self.data else {}
        return {deck_id: section.deck(deck_id) for deck_id, section in sections.items()}

    @cached_property
    def fights(self) -> "FightSystem | None":
        """The rules of its fights, if the file has its own."""
        if "fights" not in self.data:
            return None
        from soloterm.rules.games.fights import GameFights

        return GameFights(self.id, self.file, self.sheet)

    @cached_property
    def sheet(self) -> "SheetLayout | None":
        """The layout of a hero's sheet, if the game has one."""
        if "sheet" not in self.data:
            return None
        from soloterm.rules.characters.layout import SheetLayout

        return SheetLayout.model_validate(self.data["sheet"]).use_lookups(
            lambda: {name: lookup.at for name, lookup in self.file.lookups.items()}
        )
