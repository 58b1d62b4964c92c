"""Small named values that belong to the campaign: its title, its settings, the deck."""

import json
from typing import Any

from sqlmodel import Field, Session, SQLModel, select

from soloterm.rules.settings import PRESETS, SETTINGS


class Memo(SQLModel, table=True):
    id: int = Field(default=None, primary_key=True)
    key: str = Field(unique=True)
    value: str


_MEMOS = select(Memo)


def _all(db: Session) -> dict[str, Memo]:
    """Every memo, read once in a transaction."""
    if "memos" not in db.info:
        db.info["memos"] = {memo.key: memo for memo in db.exec(_MEMOS)}
    memos: dict[str, Memo] = db.info["memos"]
    return memos


def recall(db: Session, key: str, default: Any = None) -> Any:
    """The JSON value kept under `key`."""
    memo = _all(db).get(key)
    return json.loads(memo.value) if memo else default


def remember(db: Session, key: str, value: Any) -> None:
    """Keep a JSON value under `key`. None forgets it."""
    memos = _all(db)
    if value is not None:
        memo = memos.setdefault(key, Memo(key=key, value=""))
        memo.value = json.dumps(value, ensure_ascii=False)
        db.add(memo)
    elif key in memos:
        db.flush()
        db.delete(memos.pop(key))
        db.flush()


def title(db: Session) -> str:
    return str(recall(db, "title", ""))


def setting(db: Session, key: str) -> str:
    """The player's own choice, else the preset's, else the default."""
    preset = PRESETS[recall(db, "rules", SETTINGS["rules"].values[0])]
    return str(recall(db, key) or preset.settings.get(key) or SETTINGS[key].values[0])
