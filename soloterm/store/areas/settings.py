"""What the player has chosen for this campaign with /set: its title, its rules, and the rest."""

from sqlmodel import Field, Session, select

from soloterm.rules.settings import PRESETS, SETTINGS
from soloterm.store.query_cache import forget, per_transaction
from soloterm.store.rows import Row


class Setting(Row, table=True):
    key: str = Field(unique=True)
    value: str


_EVERY = select(Setting)


@per_transaction
def _rows(db: Session) -> dict[str, Setting]:
    return {row.key: row for row in db.exec(_EVERY)}


def chosen(db: Session, key: str) -> str | None:
    """The player's own choice, if they have made one."""
    row = _rows(db).get(key)
    return row.value if row else None


def choose(db: Session, key: str, value: str | None) -> None:
    """Keep the player's choice. None goes back to the preset's."""
    row = _rows(db).get(key)
    if value is not None:
        row = row or Setting(key=key, value=value)
        row.value = value
        db.add(row)
    elif row:
        db.delete(row)
    forget(db, _rows)


def title(db: Session) -> str:
    return chosen(db, "title") or ""


def setting(db: Session, key: str) -> str:
    """The player's own choice, else the preset's, else the default."""
    preset = PRESETS[chosen(db, "rules") or SETTINGS["rules"].values[0]]
    return chosen(db, key) or preset.settings.get(key) or SETTINGS[key].values[0]
