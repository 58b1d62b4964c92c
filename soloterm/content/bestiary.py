"""The foes that ship with soloterm, in families. A feature can add a family of its own."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from soloterm.content.data_files import read_data
from soloterm.rules.answer import Answer
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.stats import write_stats
from soloterm.rules.dice.source import Dice
from soloterm.rules.features import Hook
from soloterm.rules.fights.system import FightSystem
from soloterm.rules.fights.systems import system_named, system_stats
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import Drawn
from soloterm.rules.text import fold


class Family:
    """One game's foes. This base class is the common monsters, which suit most games."""

    name = FightSystem.foe_family
    file = "soloterm/bestiary.toml"
    encounter_table = ""
    """What /encounter rolls in a game whose `encounter` is this family's name."""

    def claims(self, sheet: Sheet) -> bool:
        """Whether a foe that the player has saved is of this family, and no common monster."""
        return False

    def read_techniques(self, listed: list[dict[str, Any]]) -> tuple[Any, ...]:
        """The techniques that the file lists for one foe."""
        return ()

    def teach(self, sheet: Sheet, techniques: tuple[Any, ...]) -> None:
        """Put a foe's techniques on its new sheet."""

    def announce(self, creature: Drawn, dice: Dice, tables: Tables) -> Answer | None:
        """How a meeting with one of them is told, if it takes more than the creature's name."""
        return None


FAMILIES: Hook[type[Family]] = Hook("bestiary")


@cache
def families() -> dict[str, Family]:
    """Every family by name, with the common monsters last."""
    return {family.name: family() for family in FAMILIES.all()} | {Family.name: Family()}


def family_of(sheet: Sheet) -> str:
    return next((name for name, each in families().items() if each.claims(sheet)), Family.name)


@dataclass(frozen=True, slots=True)
class Beast:
    """One kind of foe. Its Hit Dice, `hd`, let it fight under another family's rules."""

    name: str
    family: str
    hd: int
    about: str
    stats: dict[str, int | str]
    techniques: tuple[Any, ...]
    appearing: str
    """Dice for how many meet a party of four."""
    ours: bool
    """Whether we added it to a published game's foes."""
    is_animal: bool = False

    @property
    def kind(self) -> str:
        """`yoma Minion`, or for one with no rank `2 HD`."""
        return f"{self.family} {self.stats['rank']}" if "rank" in self.stats else f"{self.hd} HD"

    def sheet(self, system: str) -> Sheet:
        """A new sheet. Under rules that count health in another way, its HP come from `hd`."""
        words = {key: str(value) for key, value in self.stats.items()}
        if not system_named(system).takes_hp_of(self.family):
            words.pop("hp", None)
        sheet = Sheet(self.name)
        families()[self.family].teach(sheet, self.techniques)
        write_stats(sheet, words, system_stats(), foe=True)
        system_named(system).adapt_beast(sheet)
        return sheet


@cache
def bestiary() -> dict[str, Beast]:
    """The bundled foes that a dungeon may hold, by id."""
    return {
        beast_id: _beast(family, **fields)
        for family in families().values()
        for beast_id, fields in read_data(family.file)["foes"].items()
    }


@cache
def every_beast() -> tuple[Beast, ...]:
    """Those, and the creatures and travellers of the open land."""
    wild = read_data("overland/bestiary.toml")["foes"].values()
    return (*bestiary().values(), *(_beast(Family(), **fields) for fields in wild))


def find_beast(name: str) -> Beast | None:
    """The foe of this whole name, whatever its case and accents."""
    return next((beast for beast in every_beast() if fold(beast.name) == fold(name)), None)


def _beast(
    family: Family,
    name: str,
    about: str,
    appearing: str,
    ours: bool = False,
    animal: bool = False,
    techniques: Any = (),
    **stats: Any,
) -> Beast:
    known = family.read_techniques(techniques)
    return Beast(name, family.name, stats["hd"], about, stats, known, appearing, ours, animal)
