"""What the player has chosen for this campaign with /set: its title, its rules, and the rest."""

from sqlmodel import Field, Session, select

from soloterm.rules.fights.state import GAME
from soloterm.rules.fights.system import FightSystem
from soloterm.rules.fights.systems import system_named
from soloterm.rules.settings import DEFAULT_PRESET, ORACLE_SETTINGS, OWN_ORACLE, SETTINGS, Preset
from soloterm.store.merging import Merging
from soloterm.store.models import games
from soloterm.store.query_cache import ask_sqlite, until_changed
from soloterm.store.rows import Row


class Setting(Row, table=True):
    MERGING = Merging(
        words=lambda row: row["value"], field_words=lambda row, path: f"“{row['value']}”"
    )

    key: str = Field(unique=True)
    value: str


@until_changed
def _values(db: Session) -> dict[str, str]:
    return dict(ask_sqlite(db, "SELECT key, value FROM setting"))


def chosen(db: Session, key: str) -> str | None:
    """The player's own choice, if they have made one."""
    return _values(db).get(key)


def choose(db: Session, key: str, value: str | None) -> None:
    """Keep the player's choice. None goes back to the preset's."""
    row = db.exec(select(Setting).where(Setting.key == key)).first()
    if value is not None:
        row = row or Setting(key=key, value=value)
        row.value = value
        db.add(row)
    elif row:
        db.delete(row)


def title(db: Session) -> str:
    return chosen(db, "title") or ""


def setting(db: Session, key: str) -> str:
    """The player's own choice, else the preset's, else the default."""
    decider = oracle_preset(db) if key in ORACLE_SETTINGS else preset(db)
    return chosen(db, key) or decider.settings.get(key) or SETTINGS[key].values[0]


def preset(db: Session) -> Preset:
    """The preset that this campaign plays by."""
    return games.named(db, chosen(db, "rules") or DEFAULT_PRESET)


def fight_system(db: Session) -> FightSystem:
    """The rules that the next fight is played by."""
    name = setting(db, "fights")
    return (preset(db).fights if name == GAME else None) or system_named(name)


def oracle_preset(db: Session) -> Preset:
    """The preset that answers questions and tests scenes: the game's, unless another was chosen."""
    other = chosen(db, "oracle-rules") or OWN_ORACLE
    return preset(db) if other == OWN_ORACLE else games.named(db, other)


def presets_in_play(db: Session) -> list[Preset]:
    """The game, and then the oracle's preset if that is another."""
    return list({each.id: each for each in (preset(db), oracle_preset(db))}.values())


def game_with_checks(db: Session) -> Preset | None:
    """The game in play, if it has checks. This does not wait for the schema of games to load."""
    return next((game for game in presets_in_play(db) if game.data.get("checks")), None)


def names_tables(value: str) -> bool:
    """Whether a value of `oracle` or `open` is a table's id, or two joined by +."""
    return "/" in value or ":" in value
